//! The registry's side that is compiled for each puzzle.

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

use super::batch::Fresh;
use super::expander::list_children;
use super::inline::Access;
use super::states::{Expanded, Known, Request, Span, States, Value, Wanted};
use super::{
    Batch, Direction, Edge, Estimator, Evaluation, Indexing, NodeId, Options, Parent, Sampler, Sieve, Table, Trail,
};
use crate::engine::{Context, Halt, Meter, Reason, bad_cost, checked_estimate};
use crate::puzzle::{Arithmetic, CostKind, Key, canonical, if_offered};
use crate::{Cost, Puzzle};

/// How many parents ahead of its turn a parent is loaded.
const AHEAD: usize = 4;

/// A puzzle's states.
pub(crate) struct Typed<'a, P: Puzzle> {
    pub(super) rules: Rules<'a, P>,
    pub table: Table<&'a P>,
    /// Each child comes with the tag that [`Expanded::resolve`] takes.
    batch: Batch<P::State, u32>,
    lanes: Vec<Lane<P::State>>,
    /// Children that were listed with their facts, and not stored.
    pub(super) listed: Vec<P::State>,
}

/// On cache lines of its own, so that no two threads write to one.
#[repr(align(128))]
struct Lane<S>(Mutex<(Batch<S, u32>, Fresh<S>)>);

/// How the states are expanded and evaluated.
pub(super) struct Rules<'a, P> {
    pub puzzle: &'a P,
    estimator: Estimator<'a, P>,
    pub evaluation: Evaluation,
    pub uses_symmetry: bool,
}

impl<'a, P: Puzzle> Rules<'a, P> {
    #[inline(always)]
    pub fn evaluate(&self, state: &P::State) -> Result<Value, Halt> {
        let estimate = match self.evaluation {
            Evaluation::Nothing => return Ok(Value { estimate: 0, is_goal: false }),
            Evaluation::Goal => 0,
            Evaluation::Heuristic => key_of(checked_estimate(self.estimator.heuristic(state), state)?),
            Evaluation::Guess => self.guess(state)?,
        };
        Ok(Value { estimate, is_goal: self.puzzle.is_goal(state) })
    }

    #[inline(never)]
    fn guess(&self, state: &P::State) -> Result<Key, Halt> {
        let guess = checked_estimate(self.estimator.guess(state), state)?;
        // Only the heuristic proves a dead end.
        let is_dead = guess == P::Cost::INFINITE && self.heuristic(state) == Key::MAX;
        Ok(if is_dead { Key::MAX } else { guess.key().min(CostKind::of::<P::Cost>().greatest()) })
    }

    #[inline(never)]
    fn heuristic(&self, state: &P::State) -> Key {
        key_of(self.estimator.heuristic(state))
    }

    /// Expands parents until the batch is full, and says how many.
    #[inline(always)]
    fn expand(
        &self,
        access: Access<'_, &'a P>,
        (parents, request): (&[Parent<Key>], Request),
        (batch, out): (&mut Batch<P::State, u32>, &mut Expanded),
        meter: &mut Meter<'_>,
    ) -> Result<usize, Halt> {
        if request.direction == Direction::Forward {
            return self.expand_towards::<false>(access, parents, request.wanted, batch, out, meter);
        }
        let backwards = |_| self.expand_towards::<true>(access, parents, request.wanted, batch, out, meter);
        if_offered(self.puzzle.reverse(), backwards).unwrap_or(Ok(parents.len()))
    }

    /// The one copy of the puzzle's moves, for every search and thread.
    #[inline(never)]
    fn expand_towards<const BACKWARDS: bool>(
        &self,
        mut access: Access<'_, &'a P>,
        parents: &[Parent<Key>],
        wanted: Wanted,
        batch: &mut Batch<P::State, u32>,
        out: &mut Expanded,
        meter: &mut Meter<'_>,
    ) -> Result<usize, Halt> {
        let rules = (self.puzzle, self.uses_symmetry && wanted != Wanted::Costs);
        for (place, &Parent { node: parent, before, cost: so_far }) in parents.iter().enumerate() {
            meter.expand()?;
            let table = access.table();
            parents.get(place + AHEAD).inspect(|soon| table.prefetch(soon.node.index()));
            let before = table.worth_comparing(before);
            out.generated += access.beside(
                parent,
                #[inline(always)]
                |state, mut access| {
                    list_children::<P, BACKWARDS>(
                        rules,
                        state,
                        P::Cost::from_key(so_far),
                        meter,
                        #[inline(always)]
                        |_, child, cost| {
                            let (cost, wants_all) = (cost.key(), wanted == Wanted::AllEdges);
                            if !wants_all {
                                out.costs.add(Span { least: cost, greatest: cost });
                                if wanted == Wanted::Costs {
                                    return;
                                }
                            }
                            if let Some(table) = access.direct() {
                                let (len, (child, is_new)) = (out.edges.len(), table.insert_directly(child, ()));
                                out.edges.push(Edge { parent, child, cost });
                                out.edges.truncate(len + usize::from(wants_all | is_new));
                            } else if before.as_ref() != Some(&*child) {
                                let tag = if wants_all { out.edges.len() } else { parent.index() };
                                let child = batch.add(access.table(), child, tag as u32).unwrap_or(parent);
                                if wants_all {
                                    out.edges.push(Edge { parent, child, cost });
                                }
                            }
                        },
                    )
                },
            )? as u64;
            if batch.is_full(access.table()) {
                return Ok(place + 1);
            }
        }
        Ok(parents.len())
    }
}

#[inline(always)]
fn key_of<C: Cost>(estimate: C) -> Key {
    if estimate == C::INFINITE { Key::MAX } else { estimate.key().min(Key::MAX - 1) }
}

impl<'a, P: Puzzle> Typed<'a, P> {
    #[inline(always)]
    pub(super) fn new(puzzle: &'a P, options: &Options, context: &Context) -> Self {
        let Options { evaluation, indexing, uses_symmetry, .. } = *options;
        Self {
            rules: Rules { puzzle, estimator: Estimator::new(puzzle, context), evaluation, uses_symmetry },
            table: Table::new(puzzle, indexing, &context),
            batch: Batch::default(),
            lanes: Vec::new(),
            listed: Vec::new(),
        }
    }

    /// Stores a state that may not be in its canonical form yet.
    #[inline(always)]
    pub(super) fn add(&mut self, state: P::State, known: &mut Known, meter: &mut Meter<'_>) -> Result<NodeId, Halt> {
        let state = if self.rules.uses_symmetry { canonical(self.rules.puzzle, state) } else { state };
        Ok(self.store(state, known, meter)?.0)
    }

    pub(super) fn store(
        &mut self,
        state: P::State,
        known: &mut Known,
        meter: &mut Meter<'_>,
    ) -> Result<(NodeId, bool), Halt> {
        let stored = self.table.insert(Cow::Owned(state), (), &meter.context())?;
        self.table.make_room(&meter.context())?;
        self.evaluate_new(known, meter).map(|()| stored)
    }

    pub(super) fn evaluate_new(&self, known: &mut Known, meter: &mut Meter<'_>) -> Result<(), Halt> {
        let new = (known.len..self.table.len()).map(NodeId::at);
        match self.rules.evaluation {
            Evaluation::Nothing => known.len = self.table.len(),
            // So short a test is worth a loop of its own.
            Evaluation::Goal => {
                for node in new {
                    meter.check()?;
                    if self.rules.puzzle.is_goal(&self.table.state(node)) {
                        known.add_goal(node)?;
                    }
                }
                known.len = self.table.len();
            }
            Evaluation::Heuristic | Evaluation::Guess => {
                for node in new {
                    meter.check()?;
                    known.push(self.rules.evaluate(&self.table.state(node))?)?;
                }
            }
        }
        Ok(())
    }
}

#[expect(private_interfaces, reason = "only the registry calls these")]
impl<P: Puzzle> States for Typed<'_, P> {
    fn expand(
        &mut self,
        mut parents: &[Parent<Key>],
        request: Request,
        (out, known): (&mut Expanded, &mut Known),
        meter: &mut Meter<'_>,
    ) -> Result<(), Halt> {
        while !parents.is_empty() {
            let access = Access::Exclusive(&mut self.table);
            parents = &parents[self.rules.expand(access, (parents, request), (&mut self.batch, out), meter)?..];
            let resolve = |tag, child, is_new| out.resolve(request.wanted, tag, child, is_new);
            self.table.absorb(&mut self.batch, &meter.context(), || (), resolve)?;
            self.evaluate_new(known, meter)?;
        }
        Ok(())
    }

    fn as_dyn(&mut self) -> &mut dyn States {
        self
    }

    fn add_lanes(&mut self, count: usize) {
        self.lanes.resize_with(count, || Lane(Mutex::new((Batch::default(), Fresh::new()))));
    }

    fn expand_in_lane(
        &self,
        lane: usize,
        mut parents: &[Parent<Key>],
        request: Request,
        (out, values): (&mut Expanded, &mut Vec<Value>),
        meter: &mut Meter<'_>,
    ) -> Result<usize, Halt> {
        let (batch, fresh) = &mut *self.lanes[lane].0.lock().unwrap_or_else(PoisonError::into_inner);
        if values.is_empty() {
            fresh.clear();
        }
        while !parents.is_empty() {
            parents =
                &parents[self.rules.expand(Access::Shared(&self.table), (parents, request), (batch, out), meter)?..];
            self.table.sift(batch, fresh, |tag, child, is_new| out.resolve(request.wanted, tag, child, is_new));
            for place in values.len()..fresh.len() {
                meter.check()?;
                values.push(self.rules.evaluate(&self.table.fresh_state(fresh, place))?);
            }
        }
        Ok(fresh.size)
    }

    fn merge(
        &mut self,
        lane: usize,
        count: usize,
        ids: &mut Vec<(NodeId, bool)>,
        context: &Context,
    ) -> Result<(), Halt> {
        let (_, fresh) = self.lanes[lane].0.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.table.merge(fresh, count, ids, &context)
    }

    fn owns_heap(&self) -> bool {
        Table::<&P>::OWNS_HEAP && !self.table.is_packed()
    }

    fn give_back(&mut self, first: usize, lane: usize) -> usize {
        self.table.give_back(first, &mut self.lanes[lane].0.get_mut().unwrap_or_else(PoisonError::into_inner).1)
    }

    fn clear_lane(&self, lane: usize) {
        self.lanes[lane].0.lock().unwrap_or_else(PoisonError::into_inner).1.clear();
    }

    fn index_size(&self) -> usize {
        self.table.index_size()
    }

    fn reindex(&mut self, indexing: Indexing, context: &Context) -> Result<(), Reason> {
        if_offered(self.rules.puzzle.dense(), |_| self.table.reindex(indexing, &context)).unwrap_or(Ok(()))
    }

    fn retain(&mut self, first: usize, kept: &[NodeId], known: &mut Known, meter: &mut Meter<'_>) -> Result<(), Halt> {
        if first == 0 && kept.is_sorted() && self.table.suits_sweep() {
            self.table.keep_only(kept, &meter.context())?;
            known.truncate(0)?;
            return self.evaluate_new(known, meter);
        }
        let heap_bytes = kept.first().map_or(0, |&node| self.rules.puzzle.heap_bytes(&self.table.state(node)));
        let mut copies = meter.context().memory();
        copies.set(kept.len() * (size_of::<P::State>() + heap_bytes))?;
        let states = self.table.try_states(kept)?;
        self.table.truncate(first);
        known.truncate(first)?;
        states.into_iter().try_for_each(|state| self.store(state, known, meter).map(drop))
    }

    fn sample(&self, sampler: &mut Sampler, node: NodeId, now: u64, context: &Context) -> Result<(), Halt> {
        sampler.sample(self.rules.puzzle, &self.table.state(node), now, context)
    }

    fn audit(&self, expanded: usize) -> Result<(), Halt> {
        self.table.audit(expanded)
    }

    fn prefetch(&self, node: NodeId) {
        self.table.prefetch(node.index());
    }

    fn has_dominance(&self) -> bool {
        self.rules.puzzle.dominance().is_some()
    }

    fn sift(
        &self,
        sieve: &mut Sieve,
        (node, cost, tag): (NodeId, Key, u32),
        context: &Context,
    ) -> Result<bool, Reason> {
        sieve.admit(self.rules.puzzle, (&self.table.state(node), cost, tag), context)
    }

    fn heuristic(&self, node: NodeId) -> Key {
        self.rules.heuristic(&self.table.state(node))
    }

    fn guess(&self, node: NodeId) -> Key {
        self.rules.puzzle.guess(&self.table.state(node)).key()
    }

    fn overflow(&self, node: NodeId, cost: Key, estimate: Key) -> Halt {
        bad_cost(P::Cost::from_key(cost), P::Cost::from_key(estimate), &self.table.state(node))
    }

    fn route(&self, parents: &[Option<NodeId>], last: NodeId, rest: &[NodeId]) -> Result<Trail, Reason> {
        let mut states = self.table.try_route_to(last, |node| parents[node.index()])?;
        if !rest.is_empty() {
            states.try_reserve_exact(rest.len()).map_err(|_| Reason::Memory)?;
            states.append(&mut self.table.try_states(rest)?);
        }
        Ok(Trail::new(states))
    }

    fn offer_closest(&self, route: Trail, context: &Context) {
        context.offer_closest(self.rules.puzzle, route.into_states());
    }
}
