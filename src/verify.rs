//! Replays moves that came from elsewhere, such as a player or another solver.
//!
//! [`replay_moves`] takes a puzzle's own moves. With the feature `cli`, `plugin::replay_text` reads them from text.

use std::fmt::{self, Debug};

use crate::engine::{Route, RouteOf, add_step};
use crate::puzzle::{Priced, is_better, moves_from, priced_moves_from, starts_of};
use crate::{Cost, Error, Puzzle};

/// What some moves come to. Each case has the legal moves that were made, and their cost.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict<S, M, C> {
    /// All are legal, and they end at a goal, or end a game with an opponent.
    Solved(Route<S, M, C>),
    /// All are legal, but they end elsewhere.
    Short(Route<S, M, C>),
    /// One is not legal.
    #[non_exhaustive]
    Illegal {
        /// The moves before it. Their last state is where it was tried.
        before: Route<S, M, C>,
        /// The move, as it was written.
        written: String,
        /// The moves that are legal there, written in the same way.
        legal: Vec<String>,
    },
}

impl<S, M, C> Verdict<S, M, C> {
    /// The moves that were legal.
    pub fn legal_part(&self) -> &Route<S, M, C> {
        let (Self::Solved(route) | Self::Short(route) | Self::Illegal { before: route, .. }) = self;
        route
    }

    /// The verdict in words, with the sum under the name `measure` and the state written by `write_state`.
    pub(crate) fn explain(&self, measure: &str, write_state: &dyn Fn(&S) -> String) -> String
    where
        C: fmt::Display,
    {
        let Route { states, moves, cost } = self.legal_part();
        let made = format!("{} move{}, {measure} {cost}", moves.len(), if moves.len() == 1 { "" } else { "s" });
        let state = || write_state(&states[moves.len()]);
        match self {
            Self::Solved(_) => format!("the route reaches a goal: {made}"),
            Self::Short(_) => format!("the route ends short of a goal, after {made}, in this state:\n{}", state()),
            Self::Illegal { written, legal, .. } => {
                let legal = if legal.is_empty() { "none".to_owned() } else { format!("`{}`", legal.join("`, `")) };
                format!(
                    "move {}, `{written}`, is illegal in this state:\n{}\nlegal moves: {legal}",
                    moves.len() + 1,
                    state()
                )
            }
        }
    }
}

impl<S: Debug, M, C: fmt::Display> fmt::Display for Verdict<S, M, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.explain("cost", &|state| format!("{state:?}")))
    }
}

/// A puzzle's verdict.
pub(crate) type VerdictOf<P> = Verdict<<P as Puzzle>::State, <P as Puzzle>::Move, <P as Puzzle>::Cost>;

/// Makes the moves from the start, or from whichever start suits them best. A bad cost or a game of chance is an error.
///
/// ```
/// use puzzle_search::{puzzle::from_moves, verify::{Verdict, replay_moves}};
///
/// let puzzle = from_moves(&1, |&n| [('d', n * 2), ('i', n + 1)], |_| 1, |&n| n == 5);
/// assert!(matches!(replay_moves(&puzzle, &['d', 'd', 'i'])?, Verdict::Solved(route) if route.cost == 3));
/// assert!(matches!(replay_moves(&puzzle, &['d', 'x'])?, Verdict::Illegal { before, .. } if before.states == [1, 2]));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn replay_moves<P: Puzzle>(puzzle: &P, moves: &[P::Move]) -> Result<Verdict<P::State, P::Move, P::Cost>, Error> {
    from_best_start(puzzle, &|mut route| {
        for wanted in moves {
            let legal = priced_moves_from(puzzle, &route.states[route.moves.len()]);
            let Some(step) = best_step::<P>(legal.iter().filter(|(mv, ..)| mv == wanted)) else {
                let legal = legal.iter().map(|(mv, ..)| format!("{mv:?}")).collect();
                return Ok(Verdict::Illegal { before: route, written: format!("{wanted:?}"), legal });
            };
            extend::<P>(&mut route, step.clone())?;
        }
        Ok(at_end(puzzle, route))
    })
}

/// Gives `replay` a route of no moves from each start. A goal beats a route that is short, which beats an illegal one.
pub(crate) fn from_best_start<P: Puzzle>(
    puzzle: &P,
    replay: &dyn Fn(RouteOf<P>) -> Result<VerdictOf<P>, Error>,
) -> Result<VerdictOf<P>, Error> {
    if puzzle.chance().is_some() {
        return Err(Error::BadOption(
            "moves alone do not say what chance did, so a game cannot be replayed".to_owned(),
        ));
    }
    let faults = |verdict: &VerdictOf<P>| match verdict {
        Verdict::Solved(_) => (0, 0),
        Verdict::Short(_) => (1, 0),
        Verdict::Illegal { before, .. } => (2, usize::MAX - before.moves.len()),
    };
    let beats = |verdict: &VerdictOf<P>, other: &VerdictOf<P>| match (verdict, other) {
        (Verdict::Solved(route), Verdict::Solved(other)) => is_better::<P>(route.cost, other.cost),
        _ => faults(verdict) < faults(other),
    };
    let from = |start| replay(Route { states: vec![start], moves: Vec::new(), cost: P::Cost::ZERO });
    let verdicts = starts_of(puzzle).into_iter().map(from).collect::<Result<Vec<_>, _>>()?;
    let best = verdicts.into_iter().reduce(|best, verdict| if beats(&verdict, &best) { verdict } else { best });
    Ok(best.expect("a puzzle has a start"))
}

/// Of several moves that have one name, the best is meant.
pub(crate) fn best_step<'a, P: Puzzle>(steps: impl Iterator<Item = &'a Priced<P>>) -> Option<&'a Priced<P>> {
    steps.reduce(|best, step| if is_better::<P>(step.2, best.2) { step } else { best })
}

pub(crate) fn extend<P: Puzzle>(route: &mut RouteOf<P>, (mv, next, cost): Priced<P>) -> Result<(), Error> {
    route.cost = add_step::<P>(route.cost, cost, &route.states[route.moves.len()])?;
    route.moves.push(mv);
    route.states.push(next);
    Ok(())
}

pub(crate) fn at_end<P: Puzzle>(puzzle: &P, route: RouteOf<P>) -> VerdictOf<P> {
    let last = &route.states[route.moves.len()];
    let is_over = puzzle.is_goal(last) || (puzzle.opponent().is_some() && moves_from(puzzle, last).is_empty());
    if is_over { Verdict::Solved(route) } else { Verdict::Short(route) }
}
