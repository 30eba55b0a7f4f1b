//! Additive pattern databases: for each group of tiles, the exact number of their own moves that takes them home.
//!
//! The groups share no tile and a move moves one tile, so their counts add up to a lower bound.

use puzzle_search::plugin::Failure;

use super::rules::Shape;
use super::{Goal, Places, cache};
use crate::Way;

const UNREACHED: u8 = u8::MAX;

#[derive(Debug)]
pub(super) struct Patterns {
    groups: Vec<Group>,
    /// On a square board, each square's image in the main diagonal. The goal is its own image, so the image of a board
    /// is as far from it, and gives a second estimate from the same tables.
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
fn groups_of_homes(shape: Shape) -> Vec<Vec<usize>> {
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

impl Patterns {
    /// Takes each table from the cache, or builds it and tries to store it there.
    pub fn load(shape: Shape, mut progress: impl FnMut(f64) -> Result<(), Failure>) -> Result<Self, Failure> {
        let squares = shape.squares();
        let tile_at = |home: usize| (0..squares).find(|&tile| shape.home(tile) == home).unwrap_or(0) as u8;
        let image = |square: usize| {
            if shape.rows == shape.cols { square % shape.cols * shape.cols + square / shape.cols } else { square }
        };
        let turned = |home: usize| if shape.goal == Goal::BlankFirst { home } else { squares - 1 - home };
        let all_homes = groups_of_homes(shape);
        let size = |homes: &Vec<usize>| squares.pow(homes.len() as u32);
        let (total, mut done) = (all_homes.iter().map(size).sum::<usize>() as f64, 0.0);

        let mut groups = Vec::new();
        for homes in &all_homes {
            let (entries, homes): (_, Vec<_>) = (size(homes), homes.iter().copied().map(turned).collect());
            let digits: String = homes.iter().map(|home| format!("-{home}")).collect();
            let name = format!("{}x{}-blank-{}-tiles{digits}", shape.rows, shape.cols, shape.home(0));
            let report = |fraction: f64| progress((done + fraction * entries as f64) / total);
            let moves = cache::load_or_build(&name, entries, || build(shape, &homes, report))?;
            groups.push(Group {
                tiles: homes.iter().map(|&home| [tile_at(home), tile_at(image(home))]).collect(),
                moves,
            });
            done += entries as f64;
        }
        let mirror = (shape.rows == shape.cols).then(|| std::array::from_fn(|square| image(square % squares) as u8));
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
