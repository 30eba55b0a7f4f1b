//! Tests a puzzle against the contracts of its traits.
//!
//! A search only samples the contracts that it rests on. This tests them all, in every state that it meets. Put it in a test:
//!
//! ```
//! use puzzle_search::{Limits, check::{Fault, check}, puzzle::from_fn_with_heuristic};
//!
//! let steps = |&n: &u32| [(n.min(9) + 1, 1u32)];
//! check(&from_fn_with_heuristic(&0, steps, |n| 10 - n, |&n| n == 10), Limits::default()).assert_sound();
//!
//! let doubled = check(&from_fn_with_heuristic(&0, steps, |n| 2 * (10 - n), |&n| n == 10), Limits::default());
//! assert_eq!(doubled.findings[0].fault, Fault::Overestimate);
//! ```

mod capabilities;
mod dominance;
mod estimates;
mod finding;
mod outcomes;
mod queries;
mod route;
mod survey;
mod walk;
mod ways;

use std::time::Duration;

pub use finding::{Checked, Finding};
use survey::Survey;

pub use crate::contracts::Fault;
use crate::engine::{Context, Setup, catch_panic};
use crate::puzzle::if_offered;
use crate::{Limits, Puzzle, Reason};

/// Explores a puzzle within `limits`, and reports the first state that shows each kind of [`Fault`].
///
/// It goes breadth-first at first and then dives at random, so that a large space is sampled at depth too. If it has
/// met no goal by then, an engine looks for a route, along which the heuristic can be tested. With no
/// limit on nodes or time it stops after 200,000 states or 10 seconds. Without one on memory it stays under 1 GiB.
pub fn check<P: Puzzle>(puzzle: &P, limits: Limits) -> Checked<P::State, P::Move> {
    check_with(puzzle, Setup { limits, ..Setup::default() })
}

pub(crate) fn check_with<P: Puzzle>(puzzle: &P, mut setup: Setup) -> Checked<P::State, P::Move> {
    if setup.limits.nodes.is_none() && setup.limits.time.is_none() {
        setup.limits = setup.limits.nodes(200_000).time(Duration::from_secs(10));
    }
    setup.limits.memory.get_or_insert(1 << 30);
    let context = Context::for_puzzle(puzzle, setup.clone());
    let mut survey = Survey::new(puzzle, &context);
    let stopped = catch_panic(|| {
        let stopped = survey.explore(|| route::find(puzzle, &setup, &context)).err().map(|halt| halt.reason());
        judge(&mut survey, &setup).err().or(stopped)
    });
    let stopped = stopped.unwrap_or_else(|panic| {
        survey.report_at(Fault::Panic, survey.current, format_args!("{panic}"));
        Some(Reason::Incomplete)
    });
    survey.finish(stopped)
}

/// The tests that need to know the best routes.
fn judge<P: Puzzle>(survey: &mut Survey<'_, P>, setup: &Setup) -> Result<(), Reason> {
    if survey.puzzle.opponent().is_some() {
        let opponent = survey.puzzle.opponent().filter(|_| survey.puzzle.chance().is_none());
        return if_offered(opponent, |own| outcomes::judge(survey, own)).unwrap_or(Ok(()));
    }
    let (puzzle, mut into) = (survey.puzzle, std::mem::take(&mut survey.edges));
    into.sort_unstable_by_key(|&(target, ..)| target);
    let onwards =
        ways::best_ways::<P>(&into, survey.seen.len(), survey.goals.iter().copied(), |node| !(node.index() as u64));
    estimates::judge(survey, &onwards);
    if !P::MAXIMIZE && puzzle.chance().is_none() {
        queries::judge(survey, &onwards, setup);
    }
    let is_testable = onwards.are_settled && puzzle.chance().is_none();
    if_offered(puzzle.dominance().filter(|_| is_testable), |own| dominance::judge(survey, own, into, &onwards));
    Ok(())
}
