//! Tests the contracts on which pattern databases rest, in one state.

use super::projection::Projection;
use crate::puzzle::{Abstraction, Arithmetic, Dice, Labels, for_each_predecessor, if_offered};
use crate::{Cost, Puzzle};

/// A broken contract, with the values that show it.
pub(crate) enum Breach {
    Projection(String),
    Share(String),
    Labels(String),
}

type Moves<P> = [(<P as Puzzle>::Move, <P as Puzzle>::State)];

/// Tests `state` and its `moves` against the puzzle's own patterns, and against a random merger of its labels.
pub(crate) fn breach<P: Puzzle>(puzzle: &P, state: &P::State, moves: &Moves<P>, dice: &mut Dice) -> Option<Breach> {
    let of_patterns = if_offered(puzzle.abstraction(), |own| of_patterns(puzzle, own.pattern_count(), state, moves));
    let mut of_labels = || if_offered(puzzle.labels(), |labels| of_labels(puzzle, labels, state, moves, dice))?;
    of_patterns.flatten().or_else(|| of_labels().map(Breach::Labels))
}

fn of_patterns<P: Puzzle>(puzzle: &P, count: usize, state: &P::State, moves: &Moves<P>) -> Option<Breach> {
    for (mv, next) in moves {
        let (cost, mut shares) = (puzzle.cost(state, mv, next), Vec::new());
        for pattern in 0..count {
            let projection = Projection::Pattern(pattern);
            let Some((price, is_share)) = price(puzzle, &projection, state, next) else {
                let why = no_move(puzzle, &projection, state, (mv, next));
                return Some(Breach::Projection(format!("in pattern {pattern}, {why}")));
            };
            if is_share && P::Cost::ZERO.plus(price).is_none() {
                return Some(Breach::Share(format!("pattern {pattern}'s share of {mv:?} is {price}")));
            } else if is_share {
                shares.push(price);
            } else if cost.beats(price) {
                return Some(Breach::Projection(format!("{mv:?} costs {cost}, but {price} in pattern {pattern}")));
            }
        }
        let sum = shares.iter().try_fold(P::Cost::ZERO, |sum, &share| sum.plus(share));
        if sum.is_none_or(|sum| cost.beats(sum)) {
            return Some(Breach::Share(format!("{mv:?} costs {cost}, but its shares are {shares:?}")));
        }
    }
    None
}

fn of_labels<P: Puzzle>(
    puzzle: &P,
    labels: &impl Labels<P::State>,
    state: &P::State,
    moves: &Moves<P>,
    dice: &mut Dice,
) -> Option<String> {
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

    for (mv, next) in moves {
        if counts(next) != counts(state) {
            return Some(format!("{mv:?} does more than rearrange them: it gives {:?}", labels.labels(next)));
        }
        let mut copy = next.clone();
        labels.labels_mut(&mut copy).copy_from_slice(own);
        if copy != *state {
            return Some(format!("{mv:?} changes something beside them: it leads to {next:?}"));
        }
        let cost = puzzle.cost(state, mv, next);
        match price(puzzle, &projection, state, next) {
            None => {
                return Some(format!("with some labels merged, {}", no_move(puzzle, &projection, state, (mv, next))));
            }
            Some((price, _)) if cost.beats(price) => {
                return Some(format!("{mv:?} costs {cost}, but {price} with some labels merged"));
            }
            Some(_) => {}
        }
    }
    None
}

/// The least that a table pays to get from the projection of `state` to that of `next` in one move or none, and whether
/// that is a share.
fn price<P: Puzzle>(puzzle: &P, projection: &Projection, state: &P::State, next: &P::State) -> Option<(P::Cost, bool)> {
    let (from, to) = (projection.apply(puzzle, state), projection.apply(puzzle, next));
    let mut least = (from == to).then_some((P::Cost::ZERO, true));
    if let Some(reverse) = puzzle.reverse().filter(|_| least.is_none()) {
        for_each_predecessor(reverse, &to, |mv, previous| {
            if projection.apply(puzzle, &previous) == from {
                let share = projection.share(puzzle, &previous, &mv, &to);
                let price = share.unwrap_or_else(|| puzzle.cost(&previous, &mv, &to));
                least = least.filter(|&(least, _)| least <= price).or(Some((price, share.is_some())));
            }
        });
    }
    least
}

#[cold]
fn no_move<P: Puzzle>(
    puzzle: &P,
    projection: &Projection,
    state: &P::State,
    (mv, next): (&P::Move, &P::State),
) -> String {
    let (from, to) = (projection.apply(puzzle, state), projection.apply(puzzle, next));
    format!("{mv:?} leads from {from:?} to {to:?}, which has no such predecessor")
}
