//! Rules out sequences of moves that cancel or commute.
//!
//! Order sequences by their length, and then as in a dictionary. A move is ruled out only where an earlier sequence does the
//! same, so the first of those that do the same is always allowed. That is so if the move and the one before it do the same
//! as no move, one move or an earlier pair. It also stays so after further moves that commute with it.

use std::collections::{HashMap, HashSet};

use puzzle_search::puzzle::Pruning;

use super::group::{identity, product};

/// With more moves, their pairs take too long to compare.
const MOST_MOVES: usize = 256;
/// Once the table has this many entries, a new history remembers only the last move.
const MOST_ENTRIES: usize = 1 << 16;
const RULED_OUT: u16 = u16::MAX;

/// A bit for each move.
type MoveSet = [u64; MOST_MOVES / 64];

#[derive(Debug)]
pub(super) struct Automaton {
    moves: usize,
    /// By history and move. A history stands for the set of moves that are ruled out.
    next: Vec<u16>,
}

impl Automaton {
    pub fn new(moves: &[Vec<u8>]) -> Option<Self> {
        if moves.len() > MOST_MOVES {
            return None;
        }
        let those = |is_member: &mut dyn FnMut(&[u8]) -> bool| {
            let mut set = MoveSet::default();
            (0..moves.len()).filter(|&mv| is_member(&moves[mv])).for_each(|mv| set[mv / 64] |= 1 << (mv % 64));
            set
        };
        let mut done = HashSet::from([identity(moves[0].len())]);
        let useless = those(&mut |mv| !done.insert(mv.to_vec()));
        let after: Vec<_> = moves.iter().map(|first| those(&mut |mv| !done.insert(product(first, mv)))).collect();
        let commuting: Vec<_> = moves.iter().map(|first| those(&mut |mv| commute(first, mv))).collect();

        let (mut sets, mut histories, mut next) = (vec![useless], HashMap::from([(useless, 0)]), Vec::new());
        while let Some(&set) = sets.get(next.len() / moves.len()) {
            for mv in 0..moves.len() {
                let remembered = if sets.len() * moves.len() < MOST_ENTRIES { set } else { useless };
                let then = std::array::from_fn(|word| after[mv][word] | remembered[word] & commuting[mv][word]);
                let new_history = || {
                    sets.push(then);
                    sets.len() as u16 - 1
                };
                let is_allowed = set[mv / 64] >> (mv % 64) & 1 == 0;
                next.push(if is_allowed { *histories.entry(then).or_insert_with(new_history) } else { RULED_OUT });
            }
        }
        Some(Self { moves: moves.len(), next })
    }
}

fn commute(a: &[u8], b: &[u8]) -> bool {
    a.iter().zip(b).all(|(&in_a, &in_b)| a[usize::from(in_b)] == b[usize::from(in_a)])
}

impl Pruning<u16> for Automaton {
    #[inline(always)]
    fn after(&self, history: u32, &mv: &u16) -> Option<u32> {
        Some(self.next[history as usize * self.moves + usize::from(mv)])
            .filter(|&next| next != RULED_OUT)
            .map(u32::from)
    }
}
