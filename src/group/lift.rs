//! Finds an element of the group that makes a position of the goal, or that there is none.
//!
//! With distinct pieces that is one pass down the chain. Like pieces leave choices, among which it backtracks.

use super::chain::{Chain, Patience};
use super::permutation::{Permutation, identity, inverse, product};
use crate::machine::HashSet;

/// The backtracking gives up once its dead ends have this many squares.
const MOST_SQUARES_TRIED: usize = 1 << 22;

/// Why no moves can solve a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// No moves take the piece on this square to a square that needs it. Squares that always move together are one piece.
    Stranded(usize),
    /// Each piece can go home, but not all at once, as when two are swapped or one is twisted.
    OutsideGroup,
}

pub(crate) enum Lift {
    Element(Permutation),
    Impossible(Obstacle),
    Unknown,
}

/// Is `Impossible` only as far as the chain is whole.
pub(super) fn lift(chain: &Chain, goal: &[u16], labels: &[u16], must_stop: Patience<'_>) -> Lift {
    // For each level so far, the labels that it was given and the next place to try.
    let (mut stack, mut dead_ends) = (Vec::with_capacity(chain.levels.len() + 1), HashSet::default());
    stack.push((labels.to_vec(), 0));
    while let depth = stack.len().saturating_sub(1)
        && let Some((labels, next)) = stack.last_mut()
    {
        let Some(level) = chain.levels.get(depth) else {
            let solution = chain.levels.iter().zip(&stack).fold(identity(goal.len()), |so_far, (level, (_, next))| {
                if *next == 1 { so_far } else { product(&so_far, &level.cosets[next - 1][0]) }
            });
            return Lift::Element(inverse(&solution));
        };
        let is_wanted = |&place: &usize| labels[usize::from(level.orbit[place])] == goal[level.base];
        if let Some(place) = (*next..level.orbit.len()).find(is_wanted) {
            *next = place + 1;
            let further = (product(labels, &level.cosets[place][0]), depth + 1);
            if dead_ends.is_empty() || !dead_ends.contains(&further) {
                stack.push((further.0, 0));
            }
        } else if dead_ends.len() * goal.len() > MOST_SQUARES_TRIED || (dead_ends.len() % 1024 == 1023 && must_stop()) {
            return Lift::Unknown;
        } else {
            dead_ends.extend(stack.pop().map(|(labels, _)| (labels, depth)));
        }
    }
    Lift::Impossible(Obstacle::OutsideGroup)
}
