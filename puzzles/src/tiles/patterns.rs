//! Additive pattern databases: for each group of tiles, the exact number of their own moves that takes them home.
//!
//! The groups share no tile and a move moves one tile, so their counts add up to a lower bound.

use puzzle_search::heuristics::{Pattern, PatternDatabase};
use puzzle_search::plugin::Failure;

use super::group::TileGroup;
use super::shape::Shape;
use super::{Places, cache};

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

/// The groups for the corner nearest the blank's home, which changes places with that corner.
fn tile_groups(shape: Shape) -> Vec<TileGroup> {
    let (blank, cols) = (shape.home(0), shape.cols);
    let flipped = |at: usize, blank: usize, side: usize| if 2 * blank >= side { side - 1 - at } else { at };
    let turned = |square: usize| {
        flipped(square / cols, blank / cols, shape.rows) * cols + flipped(square % cols, blank % cols, cols)
    };
    let home = |square: usize| if turned(square) == blank { turned(0) } else { turned(square) };
    groups_from_corner(shape)
        .into_iter()
        .map(|group| TileGroup::new(shape, group.into_iter().map(home).collect()))
        .collect()
}

/// Fails if loading the tables, and building those that are not in the cache, would take more than `limit`.
pub(super) fn must_fit(shape: Shape, limit: u64) -> Result<(), Failure> {
    let (mut held, mut peak) = (0, 0);
    for group in tile_groups(shape) {
        let is_cached = || cache::load(&group.name(), group.entries()).is_some();
        let building = held + PatternDatabase::building_bytes(&group);
        held += group.entries();
        let is_loaded = building as u64 > limit && held as u64 <= limit && is_cached();
        peak = peak.max(if is_loaded { held } else { building });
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
        let tile_groups = tile_groups(shape);
        let (total, mut done) = (tile_groups.iter().map(TileGroup::arrangements).sum::<usize>() as f64, 0);

        let mut groups = Vec::new();
        for group in &tile_groups {
            let build = || {
                PatternDatabase::build(group, |filled| progress((done + filled) as f64 / total))
                    .inspect(|table| cache::save(&group.name(), table))
            };
            groups.push(Group {
                moves: cache::load(&group.name(), group.entries()).map_or_else(build, Ok)?.moves,
                tiles: group.homes().iter().map(|&home| [tile_at(home), tile_at(image(home))]).collect(),
            });
            done += group.arrangements();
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
