//! The indices of an n-tuple network: a weight for each content of a few squares, shared between mirror images.

use std::cmp::Reverse;

use super::board::images;
#[cfg(target_arch = "x86_64")]
use super::shuffles::Shuffles;
use super::view::View;

const MOST_WEIGHTS: u64 = 1 << 29;

/// Squares of a board with no more rows than columns, and the range of exponents that they tell apart.
#[derive(Clone, Debug)]
pub(super) struct Tuple {
    pub squares: Vec<usize>,
    pub lowest: u8,
    pub highest: u8,
    /// Whether a second table follows the first, for games in which 4s are common.
    pub is_by_rate: bool,
    /// Whether images that cover the same squares share one lookup. Their weights would be equal, so this saves both
    /// time and bytes.
    pub is_folded: bool,
}

impl Tuple {
    fn views(&self, rows: usize, cols: usize, first_weight: u32) -> Vec<View> {
        let turned: Vec<Vec<_>> = self.squares.iter().map(|&square| images(rows, cols, square).collect()).collect();
        let mut views: Vec<View> = Vec::new();
        for image in 0..turned[0].len() {
            let reading: Vec<_> = turned.iter().rev().map(|square| square[image]).collect();
            let is_same_place = |view: &&mut View| reading.iter().all(|square| view.readings[0].contains(square));
            match views.iter_mut().find(is_same_place).filter(|_| self.is_folded) {
                Some(view) if view.readings.contains(&reading) => {}
                Some(view) => view.readings.push(reading),
                None => views.push(View {
                    first_weight,
                    readings: vec![reading],
                    lowest: self.lowest,
                    highest: self.highest,
                }),
            }
        }
        views
    }
}

#[derive(Clone, Debug)]
pub(super) struct Tuples {
    views: Vec<View>,
    weight_count: usize,
    #[cfg(target_arch = "x86_64")]
    shuffles: Option<Shuffles>,
}

impl Tuples {
    /// Fails with the reason if the tables would be too large.
    pub fn new(rows: usize, cols: usize, tuples: &[Tuple], has_common_fours: bool) -> Result<Self, String> {
        let (mut views, mut weight_count) = (Vec::new(), 0);
        for tuple in tuples {
            let size = u64::from(tuple.highest - tuple.lowest + 1).pow(tuple.squares.len() as u32);
            let first_weight = weight_count + size * u64::from(tuple.is_by_rate && has_common_fours);
            views.extend(tuple.views(rows, cols, first_weight as u32));
            weight_count += size << u8::from(tuple.is_by_rate);
        }
        // Views are worked out in groups, and a group is as slow as its slowest.
        views.sort_by_key(|view| Reverse(view.readings.len()));
        if weight_count > MOST_WEIGHTS {
            return Err(format!("these tuples need {weight_count} weights, and the limit is {MOST_WEIGHTS}"));
        }
        Ok(Self {
            #[cfg(target_arch = "x86_64")]
            shuffles: (rows * cols <= 32).then(|| Shuffles::new(&views)).flatten(),
            views,
            weight_count: weight_count as usize,
        })
    }

    pub fn weight_count(&self) -> usize {
        self.weight_count
    }

    /// The active weights by vector instructions. False if this processor or this board has no such path.
    #[inline(always)]
    pub fn active_in_nibbles(&self, board: u128, out: &mut impl Extend<u32>) -> bool {
        #[cfg(target_arch = "x86_64")]
        if let Some(shuffles) = &self.shuffles {
            shuffles.active(board, out);
            return true;
        }
        let _ = (board, out);
        false
    }

    pub fn active(&self, tiles: &[u8], out: &mut impl Extend<u32>) {
        out.extend(self.views.iter().map(|view| {
            let digit = |square: usize| u32::from(tiles[square].min(view.highest).saturating_sub(view.lowest));
            let index =
                |squares: &Vec<usize>| squares.iter().rev().fold(0, |index, &at| index * view.radix() + digit(at));
            view.first_weight + view.readings.iter().map(index).fold(u32::MAX, u32::min)
        }));
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_vector_instructions_find_the_weights_that_the_plain_loop_does() {
    let mut dice = puzzle_search::puzzle::Dice::new(1);
    for (rows, cols) in [(3, 3), (4, 4), (3, 5), (4, 8)] {
        let tuple = |squares, highest, is_folded| Tuple { squares, lowest: 1, highest, is_by_rate: false, is_folded };
        let all = [tuple(vec![0, 1, cols, cols + 1], 15, true), tuple(vec![0, 1], 9, false)];
        let tuples = Tuples::new(rows, cols, &all, false).unwrap();
        for _ in 0..200 {
            let tiles = Vec::from_iter((0..rows * cols).map(|_| dice.below(16) as u8));
            let board = tiles.iter().rev().fold(0, |board, &tile| board << 4 | u128::from(tile));
            let (mut plain, mut quick) = (Vec::new(), Vec::new());
            tuples.active(&tiles, &mut plain);
            assert_eq!(tuples.active_in_nibbles(board, &mut quick), is_x86_feature_detected!("avx2"));
            assert!(quick.is_empty() || quick == plain, "{tiles:?}");
        }
    }
}
