//! Additive pattern databases: for each group of tiles, the exact number of their own moves that takes them home.
//!
//! The groups share no tile and a move moves one tile, so their counts add up to a lower bound.

use puzzle_search::plugin::Failure;

use super::shape::Shape;
use super::{Places, cache};
use crate::Way;

const UNREACHED: u8 = u8::MAX;
/// What building a table takes for each entry, beside the entry: the blank's regions, and two layers of the search.
const BUILDING_BYTES: usize = 6;

#[derive(Debug)]
pub(super) struct Patterns {
    groups: Vec<Group>,
    /// Each square's image in the main diagonal, on a square board whose blank belongs on that. With its tiles renamed the
    /// goal is its own image, so the image of a board is as far from it, and gives a second estimate from the same tables.
    mirror: Option<[u8; 32]>,
    squares: usize,
}

#[derive(Debug)]
struct Group {
    /// Each tile, and the tile whose image it is.
    tiles: Vec<[u8; 2]>,
    /// By the tiles' squares, as digits with the first tile's highest.
    moves: Vec<u8>,
}

/// The home squares of each group when the blank comes first. Compact groups catch the most interference.
fn groups_from_corner(shape: Shape) -> Vec<Vec<usize>> {
    let letters = match (shape.rows, shape.cols) {
        (4, 4) => ".ccc aabb aabb aabb",
        (5, 5) => ".aabb aaabb ccdeb ccdee cddde",
        _ => "",
    };
    let letters: Vec<u8> = letters.bytes().filter(|&letter| letter != b' ').collect();
    if !letters.is_empty() {
        let group = |letter| (0..letters.len()).filter(|&square| letters[square] == letter).collect::<Vec<_>>();
        return (b'a'..=b'e').map(group).filter(|group| !group.is_empty()).collect();
    }
    // Along the short side first.
    let mut squares: Vec<_> = (1..shape.squares()).collect();
    squares.sort_by_key(|&square| if shape.cols > shape.rows { square % shape.cols } else { 0 });
    squares.rchunks(if shape.squares() <= 16 { 6 } else { 5 }).map(<[usize]>::to_vec).collect()
}

/// The home squares of each group: those for the corner nearest the blank's home, which changes places with that corner.
fn groups_of_homes(shape: Shape) -> Vec<Vec<usize>> {
    let (blank, cols) = (shape.home(0), shape.cols);
    let flipped = |at: usize, blank: usize, side: usize| if 2 * blank >= side { side - 1 - at } else { at };
    let turned = |square: usize| {
        flipped(square / cols, blank / cols, shape.rows) * cols + flipped(square % cols, blank % cols, cols)
    };
    let home = |square: usize| if turned(square) == blank { turned(0) } else { turned(square) };
    groups_from_corner(shape).into_iter().map(|group| group.into_iter().map(home).collect()).collect()
}

fn entries(shape: Shape, homes: &[usize]) -> usize {
    shape.squares().pow(homes.len() as u32)
}

/// A table depends only on these squares, so goals share it.
fn name(shape: Shape, homes: &[usize]) -> String {
    let digits: String = homes.iter().map(|home| format!("-{home}")).collect();
    format!("{}x{}-blank-{}-tiles{digits}", shape.rows, shape.cols, shape.home(0))
}

/// Fails if loading the tables, and building those that are not in the cache, would take more than `limit`.
pub(super) fn must_fit(shape: Shape, limit: u64) -> Result<(), Failure> {
    let (mut held, mut peak) = (0, 0);
    for homes in groups_of_homes(shape) {
        let entries = entries(shape, &homes);
        held += entries;
        peak = peak.max(
            held + if cache::open(&name(shape, &homes), entries).is_some() { 0 } else { BUILDING_BYTES * entries },
        );
    }
    if peak as u64 <= limit {
        return Ok(());
    }
    let (rows, cols, needed) = (shape.rows, shape.cols, peak.div_ceil(1 << 20));
    Err(Failure::new(format!(
        "the pattern tables for {rows}x{cols} need {needed} MiB, which is over the limit on memory; raise it, or use \
         `heuristic: LinearConflict`"
    )))
}

impl Patterns {
    /// Takes each table from the cache, or builds it and tries to store it there.
    pub fn load(shape: Shape, mut progress: impl FnMut(f64) -> Result<(), Failure>) -> Result<Self, Failure> {
        let squares = shape.squares();
        let tile_at = |home: usize| shape.goal.tiles()[home];
        let image = |square: usize| {
            if shape.rows == shape.cols { square % shape.cols * shape.cols + square / shape.cols } else { square }
        };
        let all_homes = groups_of_homes(shape);
        let (total, mut done) = (all_homes.iter().map(|homes| entries(shape, homes)).sum::<usize>() as f64, 0.0);

        let mut groups = Vec::new();
        for homes in &all_homes {
            let entries = entries(shape, homes);
            let report = |fraction: f64| progress((done + fraction * entries as f64) / total);
            let moves = cache::load_or_build(&name(shape, homes), entries, || build(shape, homes, report))?;
            groups.push(Group {
                tiles: homes.iter().map(|&home| [tile_at(home), tile_at(image(home))]).collect(),
                moves,
            });
            done += entries as f64;
        }
        let has_mirror = shape.rows == shape.cols && image(shape.home(0)) == shape.home(0);
        let mirror = has_mirror.then(|| std::array::from_fn(|square| image(square % squares) as u8));
        Ok(Self { groups, mirror, squares })
    }

    #[inline]
    pub fn estimate<P: Places>(&self, places: P) -> u32 {
        let (mut direct, mut mirrored) = (0, 0);
        for Group { tiles, moves } in &self.groups {
            let index = tiles.iter().fold(0, |index, tile| index * self.squares + places.square(tile[0].into()));
            direct += u32::from(moves[index]);
            if let Some(mirror) = &self.mirror {
                let square = |tile: &[u8; 2]| usize::from(mirror[places.square(tile[1].into())]);
                mirrored += u32::from(moves[tiles.iter().fold(0, |index, tile| index * self.squares + square(tile))]);
            }
        }
        direct.max(mirrored)
    }
}

/// A breadth-first search back from the goal. The other tiles move for free, so a state is the group's squares and the
/// region of free squares that holds the blank. A table keeps the least count over the regions.
fn build(
    shape: Shape,
    homes: &[usize],
    mut progress: impl FnMut(f64) -> Result<(), Failure>,
) -> Result<Vec<u8>, Failure> {
    let (squares, cols) = (shape.squares(), shape.cols);
    let bit = |square: usize| 1u32 << square;
    let around: Vec<u32> =
        (0..squares).map(|at| Way::ALL.iter().filter_map(|&way| shape.beside(at, way)).map(bit).sum()).collect();
    let (board, first_col) = (bit(squares) - 1, (0..squares).step_by(cols).map(bit).sum::<u32>());
    let region = |mut reached: u32, free: u32| loop {
        let sideways = reached << 1 & !first_col | (reached & !first_col) >> 1;
        let wider = (reached | sideways | reached << cols | reached >> cols) & free;
        if wider == std::mem::replace(&mut reached, wider) {
            return reached;
        }
    };
    let weights: Vec<usize> = (0..homes.len()).rev().map(|digit| squares.pow(digit as u32)).collect();
    let entries = weights[0] * squares;
    let reachable = (0..homes.len()).map(|placed| (squares - placed) as f64).product::<f64>();

    // A layer holds five bits for each tile's square, above the squares of the blank's region.
    let start_fields = homes.iter().enumerate().map(|(tile, &home)| (home as u64) << (32 + 5 * tile)).sum::<u64>();
    let start_region = region(bit(shape.home(0)), board - homes.iter().copied().map(bit).sum::<u32>());
    let start = homes.iter().zip(&weights).map(|(home, weight)| home * weight).sum::<usize>();
    let (mut moves, mut seen) = (vec![UNREACHED; entries], vec![0u32; entries]);
    (moves[start], seen[start]) = (0, start_region);
    let (mut layer, mut next, mut candidates, mut filled) =
        (vec![start_fields | u64::from(start_region)], Vec::new(), Vec::new(), 0.0);

    for depth in 1..UNREACHED {
        for batch in layer.chunks(4096) {
            progress(filled / reachable)?;
            for &state in batch {
                let square = |tile: usize| (state >> (32 + 5 * tile)) as usize % 32;
                let index: usize = weights.iter().enumerate().map(|(tile, weight)| square(tile) * weight).sum();
                let free = board - (0..homes.len()).map(square).map(bit).sum::<u32>();
                for (tile, weight) in weights.iter().enumerate() {
                    let (from, mut targets) = (square(tile), around[square(tile)] & state as u32);
                    while targets != 0 {
                        let to = targets.trailing_zeros() as usize;
                        targets &= targets - 1;
                        let fields = (state >> 32) ^ ((from ^ to) as u64) << (5 * tile);
                        candidates.push((
                            (index + to * weight - from * weight) as u32,
                            bit(from),
                            fields as u32,
                            free ^ bit(from) ^ bit(to),
                        ));
                    }
                }
            }
            // A loop without branches lets the cache misses overlap, and most candidates end here.
            let mut kept = 0;
            for place in 0..candidates.len() {
                let candidate = candidates[place];
                candidates[kept] = candidate;
                kept += usize::from(seen[candidate.0 as usize] & candidate.1 == 0);
            }
            candidates.truncate(kept);
            for (index, blank, fields, free) in candidates.drain(..) {
                let seen = &mut seen[index as usize];
                if *seen & blank == 0 {
                    if *seen == 0 {
                        moves[index as usize] = depth;
                        filled += 1.0;
                    }
                    let region = region(blank, free);
                    *seen |= region;
                    next.push(u64::from(fields) << 32 | u64::from(region));
                }
            }
        }
        layer.clear();
        std::mem::swap(&mut layer, &mut next);
    }
    Ok(moves)
}
