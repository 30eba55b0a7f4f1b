//! The moves and the goal are those of the group, which is all that its engines search.

use std::borrow::Cow;

use super::fault::{Breach, Fault, breach};
use crate::group::product;
use crate::puzzle::{MoveSink, Permutations, price};
use crate::{Cost, Puzzle};

pub(crate) fn test<P: Puzzle>(puzzle: &P, own: &impl Permutations<P::State>, state: &P::State) -> Result<(), Breach> {
    let (group, labels) = (own.group(), own.read(state));
    let fail = |detail: std::fmt::Arguments<'_>| breach(Fault::BadPermutations, detail);
    if labels.len() != group.goal().len() {
        return fail(format_args!("it has {} labels, and the group's goal has {}", labels.len(), group.goal().len()));
    } else if puzzle.is_goal(state) != (labels == group.goal()) {
        return fail(format_args!(
            "`is_goal` is {}, and the group's goal is {:?}",
            puzzle.is_goal(state),
            group.goal()
        ));
    }
    let (mut count, mut tested) = (0, Ok(()));
    let test_move = |mv, next: Cow<'_, P::State>, given| {
        if let Some(sources) = group.moves().get(count).filter(|_| tested.is_ok()) {
            let (found, cost) = (own.read(&next), price(puzzle, (state, &mv, &next), given));
            if !found.iter().eq(sources.iter().map(|&source| &labels[usize::from(source)])) {
                let wanted = product(&labels, sources);
                tested = fail(format_args!("{mv:?} gives {found:?}, but move {count} of the group gives {wanted:?}"));
            } else if cost != P::Cost::ONE {
                tested = fail(format_args!("{mv:?} costs {cost}, not 1"));
            }
        }
        count += 1;
    };
    puzzle.moves(state, &mut MoveSink(test_move));
    if count != group.moves().len() {
        return fail(format_args!("it has {count} moves, and the group has {}", group.moves().len()));
    }
    tested
}
