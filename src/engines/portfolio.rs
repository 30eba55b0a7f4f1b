//! Engines in turn, and then a search for short cuts.

use super::shorten::shorten;
use crate::Puzzle;
use crate::engine::{
    Claim, Context, Engine, Error, Halt, Proof, Reason, broken_promise_of_game, planner_misfit, replay_from_any,
    require,
};
use crate::puzzle::is_always_game;

/// About a second's work.
const DEFAULT_BUDGET: u64 = 6_000_000;

/// Tries engines in turn until one answers, and shortens the route if it is unproved.
///
/// Every stage but the last stops once it has generated its budget of states, so a run repeats whatever the machine's
/// speed. It also leaves half of any limit on time or nodes to the stages after it. The proof is that of the stage that
/// answered, or `Cheapest` if the route costs no more than an earlier stage's lower bound. A stage whose route is beyond
/// the limit on depth or cost has not answered.
///
/// ```
/// use puzzle_search::engines::{AStar, Greedy, Portfolio};
/// use puzzle_search::{Proof, puzzle::from_fn, solve};
///
/// let puzzle = from_fn(&1, |&n| [n * 2, n + 1], |&n| n == 10);
/// let report = solve(&puzzle, Portfolio::new((AStar::default(), Greedy::default())))?;
/// assert_eq!(report.proof, Proof::Cheapest);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Portfolio<S> {
    stages: S,
    budget: u64,
}

impl<S: Stages> Portfolio<S> {
    /// A portfolio of a tuple of up to five engines, or of a `Vec` of one kind.
    pub fn new(stages: S) -> Self {
        Self { stages, budget: DEFAULT_BUDGET }
    }

    /// Sets how many states each stage but the last may generate. The default, 6 million, takes about a second.
    #[must_use]
    pub fn budget(self, generated: u64) -> Self {
        Self { budget: generated, ..self }
    }
}

impl<S: Stages> Engine for Portfolio<S> {
    fn name(&self) -> &'static str {
        "Portfolio"
    }

    fn about(&self) -> &'static str {
        "Tries engines in turn, each but the last until it has generated `budget` states, and shortens an unproved route."
    }

    fn validate(&self) -> Result<(), Error> {
        require(self.stages.count() > 0, "a portfolio needs at least one engine")?;
        (0..self.stages.count()).try_for_each(|stage| self.stages.validate_stage(stage))
    }

    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        planner_misfit(puzzle)
            .or_else(|| (0..self.stages.count()).find_map(|stage| self.stages.misfit_of_stage(stage, puzzle)))
    }

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        if const { is_always_game::<P>() } {
            return Err(broken_promise_of_game::<P>());
        }
        let mut stopped = Reason::Incomplete;
        for stage in 0..self.stages.count() {
            context.rely_on_heuristic();
            let search = |context: &Context| self.stages.search_stage(stage, puzzle, starts, context);
            let claim =
                if stage + 1 < self.stages.count() { context.stage(self.budget, search) } else { search(context) };
            match claim.and_then(|claim| finish(puzzle, starts, claim, context)) {
                Err(Halt::Stopped(reason)) if reason != Reason::Cancelled => stopped = reason,
                ended => return ended,
            }
        }
        Err(stopped.into())
    }
}

/// Shortens an unproved route. One that is then beyond a limit is no answer.
pub(super) fn finish<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    claim: Claim<P::State>,
    context: &Context,
) -> Result<Claim<P::State>, Halt> {
    let Claim::Route(states, mut proof) = claim else { return Ok(claim) };
    let mut route = replay_from_any(puzzle, starts, states)?;
    if proof == Proof::Unproved {
        route = context.side_search(DEFAULT_BUDGET, |side| shorten(puzzle, route, side))?;
        // The bound may come from any stage.
        context.rely_on_heuristic();
        if context.lower_bound::<P::Cost>().is_some_and(|bound| route.cost <= bound) {
            proof = Proof::Cheapest;
        }
    }
    context.refusal(&route).map_or(Ok(Claim::Route(route.states, proof)), |reason| Err(reason.into()))
}

/// The engines of a [`Portfolio`]: a tuple of up to five, or a `Vec`. Sealed.
#[diagnostic::on_unimplemented(
    note = "give a tuple of engines, as in `Portfolio::new((AStar::default(), Greedy::default()))`"
)]
pub trait Stages: sealed::Indexed {}

impl<S: sealed::Indexed> Stages for S {}

mod sealed {
    use crate::Puzzle;
    use crate::engine::{Claim, Context, Engine, Error, Halt, search_from};

    pub trait Indexed: Sync {
        fn count(&self) -> usize;
        fn validate_stage(&self, stage: usize) -> Result<(), Error>;
        fn misfit_of_stage<P: Puzzle>(&self, stage: usize, puzzle: &P) -> Option<String>;
        fn search_stage<P: Puzzle>(
            &self,
            stage: usize,
            puzzle: &P,
            starts: &[P::State],
            context: &Context,
        ) -> Result<Claim<P::State>, Halt>;
    }

    /// `$pick!(self, stage, engine => expression)` evaluates the expression with that stage's engine.
    macro_rules! indexed {
        ($pick:ident $($field:tt)*) => {
            fn validate_stage(&self, stage: usize) -> Result<(), Error> {
                $pick!(self, stage, engine => engine.validate(), $($field)*)
            }
            fn misfit_of_stage<P: Puzzle>(&self, stage: usize, puzzle: &P) -> Option<String> {
                $pick!(self, stage, engine => Some(format!("holds {}, which {}", engine.name(), engine.misfit(puzzle)?)), $($field)*)
            }
            fn search_stage<P: Puzzle>(
                &self,
                stage: usize,
                puzzle: &P,
                starts: &[P::State],
                context: &Context,
            ) -> Result<Claim<P::State>, Halt> {
                $pick!(self, stage, engine => search_from(engine, puzzle, starts, context), $($field)*)
            }
        };
    }

    macro_rules! by_index {
        ($stages:expr, $stage:expr, $engine:ident => $body:expr,) => {{
            let $engine = &$stages[$stage];
            $body
        }};
    }

    macro_rules! by_field {
        ($stages:expr, $stage:expr, $engine:ident => $body:expr, $($field:tt)*) => {
            match $stage {
                $($field => {
                    let $engine = &$stages.$field;
                    $body
                })*
                _ => unreachable!("stages are counted"),
            }
        };
    }

    impl<E: Engine> Indexed for Vec<E> {
        fn count(&self) -> usize {
            self.len()
        }
        indexed!(by_index);
    }

    macro_rules! tuples {
        ($(($($kind:ident $field:tt)*))*) => {$(
            impl<$($kind: Engine),*> Indexed for ($($kind,)*) {
                fn count(&self) -> usize {
                    [$($field),*].len()
                }
                indexed!(by_field $($field)*);
            }
        )*};
    }

    tuples!((A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4));
}
