//! The way in from a puzzle, and the way back to its states.

use std::borrow::Cow;

use super::launch::launch;
use super::position::{Phase, Tally};
use super::route_layers::OnDisk;
use super::rules::{Method, Typed};
use super::search::Prove;
use crate::Puzzle;
use crate::contracts::permutations;
use crate::engine::{Context, Effort, Error, Halt, Reason, blame, planner_misfit};
use crate::group_search::count_layers;
use crate::heuristics::Estimator;
use crate::kernel::Store;
use crate::puzzle::{Packing, Permutations, for_each_move, if_offered, starts_of};
use crate::registry::{NodeId, Role, Sampler};
use crate::search::{Repeats, Total, count_by_layers};

/// What [`Solver::count`](crate::Solver::count) found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// How many states are at each depth, from 0. Each of these layers is whole.
    pub layers: Vec<u64>,
    /// Why deeper layers are missing. `None` if there are none, or if the limit on depth was reached.
    pub stopped: Option<Reason>,
    /// What it took, without the work of any earlier run that it went on from.
    pub effort: Effort,
}

impl Count {
    /// The states in all the layers.
    pub fn states(&self) -> u64 {
        self.layers.iter().sum()
    }
}

const NO_PACKING: &str = "needs a puzzle with a `Packing`, such as `BySerde`";

/// Why `puzzle` cannot go to disk, in words that follow an engine's name.
pub(crate) fn misfit<P: Puzzle>(puzzle: &P) -> Option<String> {
    planner_misfit(puzzle).or_else(|| puzzle.packing().is_none().then(|| NO_PACKING.to_owned()))
}

fn no_packing() -> Halt {
    Error::BadOption(format!("a search on disk {NO_PACKING}")).into()
}

#[inline(never)]
fn search<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    (method, threads): (Method, usize),
    (context, prove): (&Context, Prove<'_>),
    tally: &mut Tally,
) -> Result<(), Halt> {
    if_offered(puzzle.packing(), |packing| {
        Sampler::visit_starts(puzzle, starts, Role::OnDisk, method != Method::Count)?;
        let rules = Typed { puzzle, packing, starts, method, estimator: Estimator::new(puzzle, context) };
        launch(&rules, threads, (context, prove), tally)
    })
    .unwrap_or_else(|| Err(no_packing()))
}

/// The states of the best route, or `None` if there is no route. No start may be a goal.
pub(crate) fn find_route<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    how: (Method, usize),
    (context, prove): (&Context, Prove<'_>),
) -> Result<Option<Vec<P::State>>, Halt> {
    let mut tally = Tally::default();
    search(puzzle, starts, how, (context, prove), &mut tally)?;
    let Phase::Solved(route) = tally.phase else { return Ok(None) };
    Ok(if_offered(puzzle.packing(), |packing| route.iter().rev().map(|state| packing.unpack(state)).collect()))
}

pub(crate) fn count<P: Puzzle>(puzzle: &P, threads: usize, context: &Context) -> Result<Count, Error> {
    if puzzle.chance().is_some() {
        return Err(Error::BadOption("a count needs a puzzle without chance".to_owned()));
    }
    let (starts, mut tally) = (starts_of(puzzle), Tally::default());
    // Two bits a state leave nothing to resume from, or to share with a cluster.
    if let ([start], None) = (&starts[..], context.site()) {
        let densely = if_offered(puzzle.permutations(), |own| {
            blame(start, permutations::test(puzzle, own, start))?;
            count_layers(&own.read(start), own.group().moves(), (threads, context), &mut tally.layers)
        });
        if let Some(ended) = densely.and_then(Result::transpose) {
            return counted(tally.layers, ended, context);
        }
    }
    let ended = if puzzle.packing().is_none() && context.site().is_none() {
        count_in_memory(puzzle, starts, context, &mut tally.layers)
    } else {
        search(puzzle, &starts, (Method::Count, threads), (context, &|_, _| Ok(())), &mut tally)
    };
    counted(tally.layers, ended, context)
}

/// For states that cannot go to disk.
fn count_in_memory<P: Puzzle>(
    puzzle: &P,
    starts: Vec<P::State>,
    context: &Context,
    layers: &mut Vec<u64>,
) -> Result<(), Halt> {
    let (mut seen, mut meter, mut children) = (Store::new(puzzle, context), context.meter(), starts);
    let mut sampler = Sampler::new(puzzle, Role::Forward, false, context);
    let store = |seen: &mut Store<'_, P, ()>, states: &mut Vec<_>| {
        states.drain(..).try_for_each(|state| seen.insert(Cow::Owned(state), ()).map(drop))
    };
    store(&mut seen, &mut children)?;
    let mut layer = 0..seen.len();
    while !layer.is_empty() {
        layers.push(layer.len() as u64);
        if !context.allows_depth(layers.len()) {
            break;
        }
        for node in layer.clone().map(NodeId::at) {
            meter.expand()?;
            let state = seen.state(node);
            sampler.visit(puzzle, &state, &meter)?;
            for_each_move(puzzle, &state, |_, next| children.push(next));
            meter.generate(children.len());
            store(&mut seen, &mut children)?;
        }
        layer = layer.end..seen.len();
    }
    Ok(())
}

/// Counts the routes from the `starts`, which differ: the shortest, or all.
pub(crate) fn count_routes<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    wants_all: bool,
    context: &Context,
) -> Result<Total, Halt> {
    let count = |packing| {
        Sampler::visit_starts(puzzle, starts, Role::OnDisk, true)?;
        let rules = Typed { puzzle, packing, starts, method: Method::Bfs, estimator: Estimator::plain(puzzle) };
        let mut layers = OnDisk::new(&rules, if wants_all { Repeats::Counted } else { Repeats::Dropped }, context)?;
        Ok(count_by_layers(&mut layers, wants_all, context)?.ok_or(Reason::Incomplete)?)
    };
    if_offered(puzzle.packing(), count).unwrap_or_else(|| Err(no_packing()))
}

fn counted(mut layers: Vec<u64>, ended: Result<(), Halt>, context: &Context) -> Result<Count, Error> {
    let stopped = match ended {
        Ok(()) => None,
        Err(Halt::Stopped(reason)) => Some(reason),
        Err(Halt::Fault(error)) => return Err(*error),
    };
    // The folder may have gone deeper.
    if let Some(depth) = context.limits().depth.filter(|&depth| depth < layers.len() as u64) {
        layers.truncate(depth as usize + 1);
    }
    Ok(Count { layers, stopped, effort: context.effort() })
}
