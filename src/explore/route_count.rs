//! How many routes there are.

use std::fmt;

use num_bigint::BigUint;

use crate::engine::{Context, Effort, Error, Halt, Setup, catch_panic, hopeful, must_have_clock, require};
use crate::machine::HashSet;
use crate::puzzle::starts_of;
use crate::registry::{AnyRegistry, Evaluation, Indexing, Metered, Options, Registry, Role, Sampler};
use crate::search::{InMemory, Repeats, Total, count_by_layers, count_in_order};
use crate::{Limits, Puzzle};

/// Which routes [`count_routes`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Routes {
    /// Those of the fewest moves.
    Shortest,
    /// All of them, or all within the limit on depth. Without that limit, a cycle on the way to a goal is an error.
    All,
}

/// What [`count_routes`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RouteCount {
    /// How many routes there are, exactly.
    pub routes: Count,
    /// The moves of the shortest, if there is any.
    pub fewest_moves: Option<u64>,
    /// What it took.
    pub effort: Effort,
}

/// A whole number of any size: an open room has more shortest routes than a `u128` can count. `Display` writes its digits.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) BigUint);

impl Count {
    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        (&self.0).try_into().ok()
    }

    /// The same for a `u128`.
    pub fn to_u128(&self) -> Option<u128> {
        (&self.0).try_into().ok()
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Counts the sequences of moves that lead from a start to a goal, without listing them.
///
/// A route ends at its first goal, and two moves between the same states make two routes. Costs play no part. The count goes a
/// layer at a time, on every core, and holds only the last layers for as long as no state seems to lie in two. Past the limit on
/// memory it goes to disk, if the puzzle has a [`Packing`](crate::puzzle::Packing) and the feature `disk` is on. Any other
/// limit is an [`Error::Stopped`].
///
/// Under a [`Symmetry`](crate::puzzle::Symmetry) it stores one state of each class, and still counts every real route.
/// Equivalent states must then have equally many moves into each class.
///
/// ```
/// use puzzle_search::explore::{Routes, count_routes};
/// use puzzle_search::{Limits, puzzle::from_fn};
///
/// // Climb 100 stairs, one or two at a time.
/// let stairs = from_fn(&0, |&n| [n + 1, n + 2].into_iter().filter(|&n| n <= 100), |&n| n == 100);
/// assert_eq!(count_routes(&stairs, Routes::Shortest, Limits::default())?.routes.to_u64(), Some(1));
/// assert_eq!(count_routes(&stairs, Routes::All, Limits::default())?.routes.to_string(), "573147844013817084101");
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn count_routes<P: Puzzle>(puzzle: &P, which: Routes, limits: Limits) -> Result<RouteCount, Error> {
    count_routes_with(puzzle, (which, 0), Setup { limits, ..Setup::default() }).0
}

/// The same on up to so many threads. It also gives the effort of a count that fails.
pub(crate) fn count_routes_with<P: Puzzle>(
    puzzle: &P,
    how: (Routes, usize),
    setup: Setup,
) -> (Result<RouteCount, Error>, Effort) {
    let context = Context::for_puzzle(puzzle, setup);
    let counted = catch_panic(|| Ok(count(puzzle, how, &context)?)).flatten();
    let effort = context.effort();
    (counted.map(|Total { routes, fewest_moves }| RouteCount { routes: Count(routes), fewest_moves, effort }), effort)
}

fn count<P: Puzzle>(puzzle: &P, (which, threads): (Routes, usize), context: &Context) -> Result<Total, Halt> {
    must_have_clock(context.limits())?;
    require(context.limits().cost.is_none(), "a count of routes takes no limit on cost, but one on depth")?;
    if const { P::ALWAYS_HAS_CHANCE } || puzzle.chance().is_some() {
        return Err(Error::BadOption("a game of chance has no routes to count".to_owned()).into());
    }
    let (mut starts, mut seen) = (starts_of(puzzle), HashSet::default());
    starts.retain(|start| seen.insert(start.clone()));
    Sampler::visit_starts(puzzle, &starts, Role::Counting, true)?;
    let starts = hopeful(puzzle, &starts, context);
    let begin = || {
        let options =
            Options { indexing: Indexing::CompactIds, role: Role::Counting, threads, ..Options::new(Evaluation::Goal) };
        let mut registry = Box::new(Registry::new(puzzle, options, context));
        registry.add_roots(&starts, context)?;
        // Several starts may be equivalent.
        let mut counts = vec![0; registry.len()];
        registry.add(starts.to_vec(), context)?.into_iter().for_each(|root| counts[root.index()] += 1);
        Ok((registry as Box<AnyRegistry<'_>>, counts))
    };
    match count_in_memory(&begin, which == Routes::All, context) {
        #[cfg(feature = "disk")]
        Err(Halt::Stopped(crate::Reason::Memory)) if puzzle.packing().is_some() => {
            crate::external::count_routes(puzzle, &starts, which == Routes::All, context)
        }
        counted => counted,
    }
}

/// A registry that holds the starts, and how many each of its roots stands for.
type Begun<'a> = Result<(Box<AnyRegistry<'a>>, Vec<u64>), Halt>;

fn count_in_memory<'a>(begin: &dyn Fn() -> Begun<'a>, wants_all: bool, context: &Context) -> Result<Total, Halt> {
    let repeats = if wants_all && context.limits().depth.is_some() { Repeats::Counted } else { Repeats::Dropped };
    let (mut registry, starts) = begin()?;
    let mut layers = InMemory::new(Metered::new(&mut *registry, context), &starts, repeats)?;
    if let Some(total) = count_by_layers(&mut layers, wants_all, context)? {
        return Ok(total);
    }
    drop(layers);
    drop(registry);
    count_in_order(&mut Metered::new(&mut *begin()?.0, context), &starts)
}
