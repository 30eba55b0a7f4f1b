//! The fixed heuristic, for boards without trained weights and for tiles beyond them.

use super::board::MOST_SQUARES;

/// Below the value of any board.
pub(super) const LOST: f64 = -1e7;

/// Rewards few tiles that rise smoothly towards an edge.
///
/// A tile stands as high as its exponent squared. Each difference in height between neighbours costs that difference,
/// with empty squares at height 0, so a large tile is cheapest in a corner and beside its like. Each tile also has
/// a cost of its own, which makes every merge a gain.
#[inline]
pub(super) fn fixed_heuristic(tiles: &[u8; MOST_SQUARES], rows: usize, cols: usize) -> f64 {
    let mut heights = [0i16; MOST_SQUARES];
    let mut costs = 0;
    for (height, &tile) in heights.iter_mut().zip(&tiles[..rows * cols]) {
        let tile = i16::from(tile);
        *height = tile * tile;
        costs += i32::from(if tile == 0 { 0 } else { half_cost(tile) });
    }
    let steps = |from: usize, to: usize, count: usize| -> i32 {
        heights[from..from + count].iter().zip(&heights[to..]).map(|(a, b)| i32::from((a - b).abs())).sum()
    };
    let across_row_ends: i32 =
        (1..rows).map(|row| i32::from((heights[row * cols] - heights[row * cols - 1]).abs())).sum();
    let roughness = steps(0, cols, (rows - 1) * cols) + steps(0, 1, rows * cols - 1) - across_row_ends;
    f64::from(-2 * costs - roughness)
}

/// Chosen so that merging two tiles saves the height of the new one: `2 * half_cost(t) - half_cost(t + 1)` is its square.
#[inline(always)]
fn half_cost(tile: i16) -> i16 {
    tile * tile + 4 * tile + 6
}
