//! What a file says, and what follows from it for all its starts.

use std::collections::{HashMap, HashSet};

use super::gaps::Gaps;
use super::group::{Group, inverse};
use super::layout::Layout;
use super::pruning::Automaton;
use super::shuffle::Shuffle;

pub(super) const MOST_SQUARES: usize = 256;
pub(super) const MOST_MOVES: usize = 1 << 16;

/// A goal, the moves, and some starts.
#[derive(Debug)]
pub struct Definition {
    /// The goal's different pieces. A piece's *label* is its place here, so a goal of distinct pieces is 0, 1, 2 and so on.
    pub(super) pieces: Vec<String>,
    pub(super) goal: Vec<u8>,
    pub(super) names: Vec<String>,
    /// For each move and square, the square whose piece it receives.
    pub(super) moves: Vec<Vec<u8>>,
    /// The labels of one start after another.
    pub(super) starts: Vec<u8>,
    pub(super) titles: HashMap<usize, String>,
    pub(super) layout: Layout,
    pub(super) forwards: Vec<Shuffle>,
    pub(super) backwards: Vec<Shuffle>,
    pub(super) gaps: Option<Gaps>,
    pub(super) automaton: Option<Automaton>,
    pub(super) group: Group,
    /// Whether the inverse of each move is a move.
    pub(super) is_reversible: bool,
}

impl Definition {
    /// With no starts yet.
    pub(super) fn new(pieces: Vec<String>, goal: Vec<u8>, names: Vec<String>, moves: Vec<Vec<u8>>) -> Self {
        let known: HashSet<_> = moves.iter().collect();
        Self {
            is_reversible: moves.iter().all(|sources| known.contains(&inverse(sources))),
            starts: Vec::new(),
            titles: HashMap::new(),
            layout: Layout::in_rows(goal.len()),
            forwards: moves.iter().map(|sources| Shuffle::new(sources)).collect(),
            backwards: moves.iter().map(|sources| Shuffle::new(&inverse(sources))).collect(),
            gaps: Gaps::new(&moves).filter(|_| pieces.len() == goal.len()),
            automaton: Automaton::new(&moves),
            group: Group::new(&moves),
            pieces,
            goal,
            names,
            moves,
        }
    }

    /// How many starts there are. If the text gives none, the goal is the one start.
    pub fn start_count(&self) -> usize {
        self.starts.len() / self.goal.len()
    }

    /// A square whose piece in `labels` can never go to a square that lacks one like it.
    pub(super) fn stranded(&self, labels: &[u8]) -> Option<usize> {
        let mut wanted: Vec<_> = self.group.orbits.iter().copied().zip(self.goal.iter().copied()).collect();
        wanted.sort_unstable();
        (0..labels.len()).find(|&square| {
            let place = wanted.binary_search(&(self.group.orbits[square], labels[square]));
            place.map(|place| wanted.remove(place)).is_err()
        })
    }

    /// Whether the pieces are distinct, and no sequence of moves rearranges them as these `labels` need.
    pub(super) fn is_outside_group(&self, labels: &[u8]) -> bool {
        self.pieces.len() == self.goal.len() && self.group.excludes(&self.moves, labels)
    }
}
