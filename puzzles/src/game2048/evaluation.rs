//! The hand-written evaluation, for boards without trained weights and for tiles beyond them.

use super::board::MOST_SQUARES;

/// Below the value of any board.
pub(super) const LOST: f64 = -1e7;

/// Rewards few tiles that rise smoothly towards an edge.
///
/// A tile stands as high as its exponent squared. Each difference in height between neighbours costs that difference,
/// with empty squares at height 0, so a large tile is cheapest in a corner and beside its like. Each tile also costs
/// `merge_gain` in a form that makes every merge a gain, whatever else it disturbs.
#[inline]
pub(super) fn by_hand(tiles: &[u8; MOST_SQUARES], rows: usize, cols: usize) -> f64 {
    // Sixteen spare squares let every row be one whole vector.
    let mut heights = [0i16; MOST_SQUARES + 32];
    let mut gains = 0;
    for (height, &tile) in heights.iter_mut().zip(&tiles[..rows * cols]) {
        let tile = i16::from(tile);
        *height = tile * tile;
        gains += i32::from(if tile == 0 { 0 } else { merge_gain(tile) });
    }
    let steps = |from: usize, to: usize, count: usize| -> i32 {
        heights[from..from + count].iter().zip(&heights[to..]).map(|(a, b)| i32::from((a - b).abs())).sum()
    };
    let across_row_ends: i32 =
        (1..rows).map(|row| i32::from((heights[row * cols] - heights[row * cols - 1]).abs())).sum();
    let roughness = steps(0, cols, (rows - 1) * cols) + steps(0, 1, rows * cols - 1) - across_row_ends;
    f64::from(-2 * gains - roughness)
}

/// Half a tile's cost, chosen so that two tiles cost more than their sum by twice its height.
#[inline(always)]
fn merge_gain(tile: i16) -> i16 {
    tile * tile + 4 * tile + 6
}
