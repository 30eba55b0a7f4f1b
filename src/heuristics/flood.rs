//! A table of distances by hash: Dijkstra's search back from the goals, over projected states.
//!
//! Every state that is nearer than the least open one has its exact distance, so the search may stop at any step. Once the
//! table is full, moves are only priced. The least distance that they lead to is then a bound on all that is missing, which
//! is one move better.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::contracts::Projection;
use crate::engine::{Context, Halt};
use crate::machine::hash_of;
use crate::puzzle::{Arithmetic, Key, MoveSink, Reverse, price};
use crate::registry::{AnyRegistry, Evaluation, Metered, NodeId, Options, Registry};
use crate::search::{Costs, UniformCost};
use crate::tables::{BYTES_A_STATE, Signatures};
use crate::{Cost, Moves, Puzzle, Reason};

pub(super) struct Flooded {
    pub distances: Signatures,
    /// Whether it paid only its share of each move.
    pub is_additive: bool,
    /// Whether a limit of the context ended it, so that another try might get further.
    pub is_cut: bool,
}

/// The distances of about `most_states` projections, the nearest to the `goals`.
pub(super) fn flood<P: Puzzle>(
    puzzle: &P,
    (goals, projection): (&[P::State], &Projection),
    most_states: usize,
    context: &Context,
) -> Result<Flooded, Halt> {
    // A distance may be more than the puzzle's own type holds. Small integers take the least memory.
    if const { P::Cost::IS_INTEGER && size_of::<P::Cost>() <= 4 } {
        flood_in::<P, i64>(puzzle, (goals, projection), most_states, context)
    } else {
        flood_in::<P, f64>(puzzle, (goals, projection), most_states, context)
    }
}

fn flood_in<P: Puzzle, C: Cost>(
    puzzle: &P,
    (goals, projection): (&[P::State], &Projection),
    most_states: usize,
    context: &Context,
) -> Result<Flooded, Halt> {
    let projected = Projected::<P, C> { puzzle, projection, is_additive: AtomicBool::new(true), cost: PhantomData };
    let mut registry = Registry::new(&projected, Options { threads: 0, ..Options::new(Evaluation::Nothing) }, context);
    let goals = Vec::from_iter(goals.iter().map(|goal| projection.apply(puzzle, goal)));
    let (kind, mut radius) = (registry.kind().exact(), 0);
    let mut search = UniformCost::by_cost(kind, context);
    let ended = registry
        .add_roots(&goals, context)
        .and_then(|()| fill(&mut search, &mut registry, most_states, &mut radius, context));
    if let Err(Halt::Fault(_) | Halt::Stopped(Reason::Cancelled)) = ended {
        ended.clone()?;
    }

    let costs = search.paths.into_costs();
    drop(search.frontier);
    let near = || (0..registry.len()).map(NodeId::at).filter(|&node| costs.get(node) < radius);
    let (count, mut memory) = (near().count(), context.memory());
    memory.set(count * BYTES_A_STATE)?;
    let entry = |node| (hash_of(&*registry.states.table.state(node)), kind.to_f64(costs.get(node)));
    let radius_cost = if radius == Key::MAX { f64::INFINITY } else { kind.to_f64(radius) };
    let distances = Signatures::new(count, radius_cost, &mut near().map(entry));
    Ok(Flooded { distances, is_additive: projected.is_additive.load(Relaxed), is_cut: ended.is_err() })
}

/// Keeps `radius` at the distance below which the search has every state.
fn fill(
    search: &mut UniformCost,
    registry: &mut AnyRegistry<'_>,
    most_states: usize,
    radius: &mut Key,
    context: &Context,
) -> Result<(), Halt> {
    registry.roots().try_for_each(|root| search.paths.add_root(root, 0))?;
    let space = &mut Metered::new(registry, context);
    loop {
        let level = search.open_arrivals(space)?.unwrap_or(Key::MAX);
        let (dropped, known) = (space.registry.costs().map_or(Key::MAX, |(least, _)| least), space.registry.len());
        *radius = level.min(dropped);
        if level >= dropped {
            return Ok(());
        }
        space.only_prices = known > most_states;
        search.step(space, usize::MAX)?;
        context.add_built((space.registry.len() - known) as u64);
    }
}

/// A puzzle whose states are another's projections, and whose moves are that one's in reverse. It has no capabilities, since
/// projections keep none of the contracts of real states.
struct Projected<'a, P, C> {
    puzzle: &'a P,
    projection: &'a Projection,
    is_additive: AtomicBool,
    cost: PhantomData<C>,
}

impl<P: Puzzle, C: Cost> Puzzle for Projected<'_, P, C> {
    type State = P::State;
    /// The bits of its cost as an `f64`.
    type Move = u64;
    type Cost = C;

    fn start(&self) -> P::State {
        self.puzzle.start()
    }

    #[inline(always)]
    fn moves(&self, state: &P::State, out: &mut impl Moves<u64, P::State>) {
        let Self { puzzle, projection, .. } = *self;
        let project = |mv, previous: Cow<'_, P::State>, given| {
            let projected = projection.apply(puzzle, &previous);
            if projected != *state {
                let share = projection.share(puzzle, &previous, &mv, state);
                if share.is_none() && self.is_additive.load(Relaxed) {
                    self.is_additive.store(false, Relaxed);
                }
                let cost = share.unwrap_or_else(|| price(puzzle, (&previous, &mv, state), given));
                out.add(cost.to_f64().to_bits(), projected);
            }
        };
        puzzle.reverse().inspect(|reverse| reverse.predecessors(state, &mut MoveSink(project)));
    }

    fn is_goal(&self, _: &P::State) -> bool {
        false
    }

    fn cost(&self, _: &P::State, &bits: &u64, _: &P::State) -> C {
        C::from_f64(f64::from_bits(bits))
    }

    fn heap_bytes(&self, state: &P::State) -> usize {
        self.puzzle.heap_bytes(state)
    }
}
