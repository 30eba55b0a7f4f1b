//! A* by a puzzle's jumps.

use std::borrow::Cow;

use super::AStar;
use super::best_first::BestFirstRun;
use crate::engine::{
    Claim, Context, Engine, Halt, Meter, Reason, add_cost, bad_cost, checked_estimate, claim_at_cost, planner_misfit,
};
use crate::puzzle::{Arithmetic, CostKind, Jumps, Key, if_offered};
use crate::registry::{Budget, Edge, EdgeSink, Estimated, Indexing, NodeId, Parent, Sieve, Space, Table};
use crate::search::Order;
use crate::{Cost, Puzzle};

/// The lower bound is reported once in this many nodes, for the progress line.
const NODES_A_REPORT: usize = 256;

/// A* by the puzzle's [`Jumps`] in place of its moves. It finds a cheapest route, or proves that there is none, and prepares nothing.
/// On a grid this is jump point search (Harabor and Grastien 2011).
///
/// The answer has every move. If the [closest](crate::Solver::closest) state is wanted, which a jump could skip, it runs [`AStar`].
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct JumpAStar {}

impl Engine for JumpAStar {
    fn name(&self) -> &'static str {
        "JumpAStar"
    }

    fn about(&self) -> &'static str {
        "A* by long moves that skip states, as in jump point search. Proves the cheapest route. Needs `Jumps`."
    }

    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        let lack = || puzzle.jumps().is_none().then(|| "needs a puzzle with the `Jumps` capability".to_owned());
        planner_misfit(puzzle).or_else(lack)
    }

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        let searched = if_offered(puzzle.jumps(), |jumps| match context.wants_closest() {
            true => AStar::default().search_from_any(puzzle, starts, context),
            false => search((puzzle, jumps), starts, context),
        });
        searched.unwrap_or(Err(Reason::Incomplete.into()))
    }
}

fn search<P: Puzzle, J: Jumps<P::State, P::Move, P::Cost>>(
    (puzzle, jumps): (&P, &J),
    starts: &[P::State],
    context: &Context,
) -> Result<Claim<P::State>, Halt> {
    let (kind, table) = (CostKind::of::<P::Cost>(), Table::new(puzzle, Indexing::CompactIds, &context));
    let mut space = JumpPoints { puzzle, jumps, table, context, meter: context.meter() };
    let mut run = BestFirstRun::of_kind(Order::Estimate, kind, context);
    for start in starts {
        run.search.paths.add_root(space.table.insert(Cow::Borrowed(start), (), &context)?.0, 0)?;
    }
    let mut go_on = || {
        while !run.search.step_as(false, &mut space, 1)? {
            if run.search.taken.is_multiple_of(NODES_A_REPORT) {
                run.prove_bound(kind, context);
            }
        }
        run.verdict()
    };
    let verdict = go_on();
    if verdict.is_err() && run.search.least.is_some() {
        run.prove_bound(kind, context);
    }
    let Some((goal, proof)) = verdict? else { return Ok(Claim::Unsolvable) };
    let paths = &run.search.paths;
    let stops = space.table.try_route_to(goal, |node| paths.parents()[node.index()])?;
    let mut states = vec![stops[0].clone()];
    stops.windows(2).for_each(|pair| jumps.expand_jump(&pair[0], &pair[1], |_, state| states.push(state)));
    let cause = "`jumps` breaks its contract, since `jumps_from` and `expand_jump` must agree with the moves";
    claim_at_cost((puzzle, starts), (states, P::Cost::from_key(paths.cost(goal)), proof), cause)
}

/// The states at which jumps have stopped.
struct JumpPoints<'a, P: Puzzle, J> {
    puzzle: &'a P,
    jumps: &'a J,
    table: Table<&'a P>,
    context: &'a Context,
    meter: Meter<'a>,
}

impl<P: Puzzle, J: Jumps<P::State, P::Move, P::Cost>> Space for JumpPoints<'_, P, J> {
    type Cost = Key;

    fn budget(&self) -> impl Budget {
        self.context
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.table.len()
    }

    #[inline(always)]
    fn is_goal(&mut self, node: NodeId) -> bool {
        self.puzzle.is_goal(&self.table.state(node))
    }

    fn batch_limit(&self) -> usize {
        1
    }

    #[inline(always)]
    fn expand(&mut self, parents: &[Parent<Key>], sink: &mut impl EdgeSink<Key>) -> Result<(), Halt> {
        let Self { jumps, table, context, meter, .. } = self;
        for &Parent { node: parent, cost: so_far, .. } in parents {
            meter.expand()?;
            let state = table.state(parent).into_owned();
            let previous = sink.parent_of(parent).map(|previous| table.state(previous).into_owned());
            let mut ended = Ok(());
            let mut store = std::convert::identity(
                #[inline(always)]
                |end, cost| -> Result<(), Halt> {
                    let cost = add_cost(P::Cost::from_key(so_far), cost, &state)?.key();
                    let (child, is_new) = match table.has_direct_room() {
                        true => table.insert_directly(Cow::Owned(end), ()),
                        false => table.insert(Cow::Owned(end), (), context)?,
                    };
                    meter.generate(1);
                    let edge = Edge { parent, child, cost };
                    Ok(if is_new { sink.add_new(edge) } else { sink.add(edge) }?)
                },
            );
            jumps.jumps_from(
                previous.as_ref(),
                &state,
                #[inline(always)]
                |end, cost| {
                    if ended.is_ok()
                        && let Err(halt) = store(end, cost)
                    {
                        ended = Err(halt);
                    }
                },
            );
            ended?;
            table.must_not_collide()?;
        }
        Ok(())
    }

    #[inline(always)]
    fn misses_cache(&self) -> bool {
        false
    }
}

impl<P: Puzzle, J: Jumps<P::State, P::Move, P::Cost>> Estimated for JumpPoints<'_, P, J> {
    #[inline(always)]
    fn kind(&self) -> CostKind {
        CostKind::of::<P::Cost>()
    }

    #[inline(always)]
    fn estimate(&mut self, node: NodeId) -> Result<Key, Halt> {
        let state = self.table.state(node);
        let estimate = checked_estimate(self.puzzle.heuristic(&state), &*state)?;
        Ok(if estimate == P::Cost::INFINITE { Key::MAX } else { estimate.key() })
    }

    /// A jump may pass over the state that dominates, so none is dropped.
    fn sift(&mut self, _: &mut Sieve, _: (NodeId, Key, u32)) -> Result<bool, Reason> {
        Ok(true)
    }

    fn heuristic(&self, node: NodeId) -> Key {
        self.puzzle.heuristic(&self.table.state(node)).key()
    }

    fn overflow(&self, node: NodeId, cost: Key, estimate: Key) -> Halt {
        bad_cost(P::Cost::from_key(cost), P::Cost::from_key(estimate), &*self.table.state(node))
    }
}
