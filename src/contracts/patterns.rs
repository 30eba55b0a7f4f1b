//! Every move maps to a move of each pattern, on which pattern databases rest.

use super::fault::{Breach, Fault, breach};
use super::{Projection, Step};
use crate::puzzle::{Abstraction, Arithmetic, Dice, Labels, if_offered, priced_moves_into};
use crate::{Cost, Puzzle};

/// Tests a move against the puzzle's own patterns, and against a random merger of its labels. The puzzle needs `Reverse`.
pub(crate) fn test<P: Puzzle>(puzzle: &P, step: &Step<'_, P>, dice: &mut Dice) -> Result<(), Breach> {
    if_offered(puzzle.abstraction(), |own| test_patterns(puzzle, own.pattern_count(), step)).transpose()?;
    if_offered(puzzle.labels(), |labels| test_labels(puzzle, labels, step, dice)).unwrap_or(Ok(()))
}

fn test_patterns<P: Puzzle>(puzzle: &P, count: usize, step: &Step<'_, P>) -> Result<(), Breach> {
    let (mv, cost, mut shares) = (step.mv, step.cost, Vec::new());
    // The search names a bad cost itself.
    if P::Cost::ZERO.plus(cost).is_none() {
        return Ok(());
    }
    for pattern in 0..count {
        let projection = Projection::Pattern(pattern);
        let Some((price, is_share)) = price(puzzle, &projection, step) else {
            let why = no_move(puzzle, &projection, step);
            return breach(Fault::BadProjection, format_args!("in pattern {pattern}, {why}"));
        };
        if is_share && P::Cost::ZERO.plus(price).is_none() {
            return breach(Fault::BadShare, format_args!("pattern {pattern}'s share of {mv:?} is {price}"));
        } else if is_share {
            shares.push(price);
        } else if cost.beats(price) {
            return breach(Fault::BadProjection, format_args!("{mv:?} costs {cost}, but {price} in pattern {pattern}"));
        }
    }
    let sum = shares.iter().try_fold(P::Cost::ZERO, |sum, &share| sum.plus(share));
    if sum.is_none_or(|sum| cost.beats(sum)) {
        return breach(Fault::BadShare, format_args!("{mv:?} costs {cost}, but its shares are {shares:?}"));
    }
    Ok(())
}

fn test_labels<P: Puzzle>(
    puzzle: &P,
    labels: &impl Labels<P::State>,
    step: &Step<'_, P>,
    dice: &mut Dice,
) -> Result<(), Breach> {
    let &Step { from: state, mv, to: next, cost } = step;
    let own = labels.labels(state);
    let counts = |state| {
        let mut counts = [0usize; 256];
        labels.labels(state).iter().for_each(|&label| counts[usize::from(label)] += 1);
        counts
    };
    let ordinary: Vec<_> = own.iter().copied().filter(|&label| !labels.is_special(label)).collect();
    let rest = ordinary.get(dice.below(ordinary.len())).copied().unwrap_or(0);
    let coins: [u64; 4] = std::array::from_fn(|_| dice.bits());
    let is_kept = |label: u8| labels.is_special(label) || coins[usize::from(label / 64)] >> (label % 64) & 1 == 1;
    let projection = Projection::merging(is_kept, rest);

    let fail = |detail: std::fmt::Arguments<'_>| breach(Fault::BadLabels, detail);
    if counts(next) != counts(state) {
        return fail(format_args!("{mv:?} does more than rearrange them: it gives {:?}", labels.labels(next)));
    }
    let mut copy = next.clone();
    labels.labels_mut(&mut copy).copy_from_slice(own);
    if copy != *state {
        return fail(format_args!("{mv:?} changes something beside them: it leads to {next:?}"));
    }
    match price(puzzle, &projection, step) {
        None => fail(format_args!("with some labels merged, {}", no_move(puzzle, &projection, step))),
        Some((price, _)) if cost.beats(price) => {
            fail(format_args!("{mv:?} costs {cost}, but {price} with some labels merged"))
        }
        Some(_) => Ok(()),
    }
}

/// The least that a table pays to get between the projections of a step's ends in one move or none, and whether that is
/// a share.
fn price<P: Puzzle>(puzzle: &P, projection: &Projection, step: &Step<'_, P>) -> Option<(P::Cost, bool)> {
    let (from, to) = (projection.apply(puzzle, step.from), projection.apply(puzzle, step.to));
    let mut least = (from == to).then_some((P::Cost::ZERO, true));
    if least.is_none() {
        for (mv, previous, cost) in priced_moves_into(puzzle, &to) {
            if projection.apply(puzzle, &previous) == from {
                let share = projection.share(puzzle, &previous, &mv, &to);
                let price = share.unwrap_or(cost);
                least = least.filter(|&(least, _)| least <= price).or(Some((price, share.is_some())));
            }
        }
    }
    least
}

#[cold]
fn no_move<P: Puzzle>(puzzle: &P, projection: &Projection, &Step { from, mv, to, .. }: &Step<'_, P>) -> String {
    let (from, to) = (projection.apply(puzzle, from), projection.apply(puzzle, to));
    format!("{mv:?} leads from {from:?} to {to:?}, which has no such predecessor")
}
