//! Rules out sequences of moves that cancel or commute.
//!
//! Order sequences by their length, and then as in a dictionary. A move is ruled out only where an earlier sequence does the
//! same, so the first of those that do the same is always allowed. That is so if the move and the one before it do the same
//! as no move, one move or an earlier pair, or if it follows one move done twice and the three do the same as fewer. It also stays so
//! after further moves that commute with it.

use super::move_set::MoveSet;
use super::permutation::{Permutation, commute, identity, product};
use crate::machine::{HashMap, HashSet};
use crate::puzzle::Pruning;

/// With more moves, or more squares in all their pairs, those take too long to compare.
const MOST_MOVES: usize = 256;
const MOST_SQUARES: usize = 1 << 24;
/// Once the table has this many entries, a new history remembers only the last move.
const MOST_ENTRIES: usize = 1 << 16;
const RULED_OUT: u16 = u16::MAX;

pub(crate) struct Automaton {
    moves: usize,
    /// By history and move. A history stands for the set of moves that are ruled out.
    next: Vec<u16>,
}

impl Automaton {
    /// `None` if there are too many moves, or none.
    pub fn new(moves: &[Permutation]) -> Option<Self> {
        let squares = moves.first()?.len();
        if moves.len() > MOST_MOVES || moves.len().pow(2) * squares > MOST_SQUARES {
            return None;
        }
        let those = |is_member: &mut dyn FnMut(&[u16]) -> bool| MoveSet::new(moves.len(), |mv| is_member(&moves[mv]));
        let mut done = HashSet::from_iter([identity(squares)]);
        let useless = those(&mut |mv| !done.insert(mv.to_vec()));
        let after: Vec<_> = moves.iter().map(|first| those(&mut |mv| !done.insert(product(first, mv)))).collect();
        let commuting: Vec<_> = moves.iter().map(|first| those(&mut |mv| commute(first, mv))).collect();
        let after_twice = |twice: Permutation| those(&mut |mv| done.contains(&product(&twice, mv)));
        let after_twice: Vec<_> = moves.iter().map(|first| after_twice(product(first, first))).collect();

        // A history also knows its last move, if that may be repeated.
        let first = (useless.clone(), None);
        let (mut known, mut histories, mut next) = (vec![first.clone()], HashMap::from_iter([(first, 0)]), Vec::new());
        while let Some((set, last)) = known.get(next.len() / moves.len()).cloned() {
            for mv in 0..moves.len() {
                if set.contains(mv) {
                    next.push(RULED_OUT);
                    continue;
                }
                let has_room = known.len() * moves.len() < MOST_ENTRIES;
                let mut then = if has_room { &set } else { &useless }.clone();
                then.intersect(&commuting[mv]);
                then.add(&after[mv]);
                then.add(if has_room && last == Some(mv) { &after_twice[mv] } else { &useless });
                let repeatable = Some(mv).filter(|_| !then.contains(mv));
                let new_history = |history: &(MoveSet, _)| {
                    known.push(history.clone());
                    known.len() as u16 - 1
                };
                next.push(*histories.entry((then, repeatable)).or_insert_with_key(new_history));
            }
        }
        Some(Self { moves: moves.len(), next })
    }

    pub fn histories(&self) -> usize {
        self.next.len() / self.moves
    }
}

impl Pruning<u16> for Automaton {
    #[inline(always)]
    fn after(&self, history: u32, &mv: &u16) -> Option<u32> {
        Some(self.next[history as usize * self.moves + usize::from(mv)])
            .filter(|&next| next != RULED_OUT)
            .map(u32::from)
    }
}
