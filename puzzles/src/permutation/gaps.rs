//! The gap heuristic (Helmert 2010), for distinct pieces and any moves that keep most neighbours together.
//!
//! A *gap* is a pair of neighbouring squares whose pieces are not neighbours in the goal. A move that makes at most `k` new
//! pairs closes at most `k` gaps, and the goal has none.

use puzzle_search::group::{PermutationGroup, identity, inverse, product};

use super::line::lines;

/// With more new pairs in a move, the bound is too weak to repay its cost.
const MOST_NEW_PAIRS: u32 = 2;

#[derive(Clone, Debug)]
pub(super) struct Gaps {
    count: Count,
    /// If the squares are not numbered along their line: the squares in its order, and each square's place in it.
    line: Option<[Vec<u8>; 2]>,
}

impl Gaps {
    /// `None` if it is not worth it.
    pub fn new(group: &PermutationGroup) -> Option<Self> {
        let squares = group.goal().len();
        if squares > 256 || group.goal() != identity(squares) {
            return None;
        }
        let narrow = |row: &[u16]| Vec::from_iter(row.iter().map(|&square| square as u8));
        let along = |line: Option<Vec<u16>>| {
            let line = line.map(|line| [inverse(&line), line]);
            let renumbered = |sources: &Vec<u16>| match &line {
                Some([places, line]) => narrow(&product(&product(places, sources), line)),
                None => narrow(sources),
            };
            let count = Count::new(&Vec::from_iter(group.moves().iter().map(renumbered)))?;
            Some(Self { count, line: line.map(|[places, line]| [narrow(&line), narrow(&places)]) })
        };
        along(None).or_else(|| {
            lines(group.moves()).filter_map(|line| along(Some(line))).min_by_key(|gaps| gaps.count.new_pairs)
        })
    }

    /// A lower bound on the moves. `labels` may go on past the last square.
    #[inline(always)]
    pub fn estimate(&self, labels: &[u8]) -> u32 {
        let Some([line, places]) = &self.line else { return self.count.estimate(labels) };
        let mut along = [0; 256];
        along.iter_mut().zip(line).for_each(|(own, &square)| *own = places[usize::from(labels[usize::from(square)])]);
        self.count.estimate(&along[..line.len()])
    }
}

/// How to count the gaps of squares that are numbered along their line.
#[derive(Clone, Copy, Debug)]
struct Count {
    /// The last square, which is also the last label.
    last: u8,
    /// Whether the first and last squares are neighbours.
    is_ring: bool,
    /// Whether each of them has a neighbour that never moves, as the plate under a stack of pancakes.
    plates: [bool; 2],
    new_pairs: u32,
}

impl Count {
    /// The best way to count, if any is worth it.
    fn new(moves: &[Vec<u8>]) -> Option<Self> {
        let last = (moves[0].len() - 1) as u8;
        let lines = [[true, true], [false, true], [true, false], [false, false]].map(|plates| (false, plates));
        let ways = lines.into_iter().chain([(true, [false; 2])]).map(|(is_ring, plates)| {
            let gaps = Self { last, is_ring, plates, new_pairs: 1 };
            // A move's new pairs are the gaps that it makes in the goal.
            Self { new_pairs: moves.iter().map(|sources| gaps.count(sources)).fold(1, u32::max), ..gaps }
        });
        ways.filter(|gaps| gaps.new_pairs <= MOST_NEW_PAIRS && last >= 2).min_by_key(|gaps| gaps.new_pairs)
    }

    #[inline(always)]
    fn estimate(&self, labels: &[u8]) -> u32 {
        (self.count(labels) + self.new_pairs - 1) >> (self.new_pairs - 1)
    }

    #[inline(always)]
    fn count(&self, labels: &[u8]) -> u32 {
        let around = if self.is_ring { self.last } else { 1 };
        let is_gap = |a: u8, b: u8| (a.abs_diff(b) != 1) & (a.abs_diff(b) != around);
        let within = match <[u8; 16]>::try_from(labels) {
            // In this form it is a few vector instructions.
            Ok(own) => {
                let next = (u128::from_le_bytes(own) >> 8).to_le_bytes();
                let gaps: [u8; 16] =
                    std::array::from_fn(|at| u8::from(is_gap(own[at], next[at]) & ((at as u8) < self.last)));
                gaps.iter().sum::<u8>()
            }
            Err(_) => labels.iter().zip(&labels[1..]).map(|(&a, &b)| u8::from(is_gap(a, b))).sum::<u8>(),
        };
        let (top, bottom) = (labels[0], labels[usize::from(self.last)]);
        u32::from(within)
            + u32::from(self.is_ring & is_gap(top, bottom))
            + u32::from(self.plates[0] & (top != 0))
            + u32::from(self.plates[1] & (bottom != self.last))
    }
}
