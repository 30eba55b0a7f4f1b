//! A registry without its boundary, for steps that are too short to repay crossing that.
//!
//! While plain states lie in the cache, a step of one node takes some tens of nanoseconds. There is then no batch to
//! erase the types for, and a search's loop may be compiled for the puzzle. It leaves the registry as
//! [`Metered`](super::Metered) would, so a search can change between the two at any step.

use std::borrow::Cow;

use super::expander::list_children;
use super::record::Record;
use super::states::States;
use super::{Budget, Edge, EdgeSink, Estimated, NodeId, Parent, Registry, Sieve, Space, Table, Typed};
use crate::Puzzle;
use crate::engine::{Context, Halt, Meter, Reason};
use crate::puzzle::{Arithmetic, CostKind, Key};

pub(crate) struct Direct<'r, 'a, P: Puzzle> {
    record: &'r mut Record,
    typed: &'r mut Typed<'a, P>,
    context: &'r Context,
    meter: Meter<'r>,
}

impl<'r, 'a, P: Puzzle> Direct<'r, 'a, P> {
    /// Whether a puzzle's states are plain. Any other spends so long in the allocator that the boundary is free.
    pub const IS_PLAIN: bool = !Table::<&P>::OWNS_HEAP;

    /// Whether it is quicker than batches just now.
    #[inline(always)]
    pub fn suits(registry: &Registry<Typed<'a, P>>) -> bool {
        !registry.states.table.is_packed() && !registry.states.table.is_large()
    }

    #[inline(always)]
    pub fn new(registry: &'r mut Registry<Typed<'a, P>>, context: &'r Context) -> Self {
        Self { record: &mut registry.record, typed: &mut registry.states, context, meter: context.meter() }
    }

    /// Whether it no longer [`suits`](Direct::suits).
    #[inline(always)]
    pub fn is_outgrown(&self) -> bool {
        self.typed.table.is_large()
    }

    /// Evaluates the states that no open list has asked about. Call it before the registry is used in any other way.
    #[inline(always)]
    pub fn evaluate_new(&mut self) -> Result<(), Halt> {
        self.typed.table.must_not_collide()?;
        if self.record.known.len == self.typed.table.len() {
            return Ok(());
        }
        self.typed.evaluate_new(&mut self.record.known, &mut self.meter)
    }

    /// Stores the children of a node, and tells `stored` each one's cost, its id and whether it is new.
    #[inline(always)]
    fn store_children(
        &mut self,
        (node, so_far): (NodeId, Key),
        mut stored: impl FnMut(Key, NodeId, bool) -> Result<(), Reason>,
    ) -> Result<(), Halt> {
        let (record, Typed { rules, table, .. }, context) = (&mut *self.record, &mut *self.typed, self.context);
        let (state, mut ended) = (table.state(node).into_owned(), Ok(()));
        self.meter.expand()?;
        record.samplers[0].visit(rules.puzzle, &state, &self.meter)?;
        let store = std::convert::identity(
            #[inline(always)]
            |_, child: Cow<'_, P::State>, cost: P::Cost| {
                if ended.is_ok() {
                    ended = table.make_room(&context).and_then(
                        #[inline(always)]
                        |()| {
                            let (child, is_new) = table.insert_directly(child, ());
                            stored(cost.key(), child, is_new)
                        },
                    );
                }
            },
        );
        let rules = (rules.puzzle, rules.uses_symmetry);
        let children = list_children::<P, false>(rules, &state, P::Cost::from_key(so_far), &mut self.meter, store)?;
        (record.expanded, record.generated) = (record.expanded + 1, record.generated + children as u64);
        ended?;
        table.must_not_collide()
    }
}

impl<P: Puzzle> Space for Direct<'_, '_, P> {
    type Cost = Key;

    #[inline(always)]
    fn budget(&self) -> impl Budget {
        self.context
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.typed.table.len()
    }

    #[inline(always)]
    fn is_goal(&mut self, node: NodeId) -> bool {
        self.record.known.is_goal(node)
    }

    fn batch_limit(&self) -> usize {
        1
    }

    #[inline(always)]
    fn expand(&mut self, parents: &[Parent<Key>], sink: &mut impl EdgeSink<Key>) -> Result<(), Halt> {
        for &Parent { node: parent, cost, .. } in parents {
            self.store_children(
                (parent, cost),
                #[inline(always)]
                |cost, child, is_new| {
                    if is_new {
                        sink.add_new(Edge { parent, child, cost })
                    } else {
                        sink.add(Edge { parent, child, cost })
                    }
                },
            )?;
        }
        Ok(())
    }

    #[inline(always)]
    fn misses_cache(&self) -> bool {
        false
    }
}

impl<P: Puzzle> Estimated for Direct<'_, '_, P> {
    #[inline(always)]
    fn kind(&self) -> CostKind {
        CostKind::of::<P::Cost>()
    }

    /// New nodes must be asked about in order.
    #[inline(always)]
    fn estimate(&mut self, node: NodeId) -> Result<Key, Halt> {
        if node.index() < self.record.known.len {
            return Ok(self.record.known.estimate(node));
        }
        self.meter.check()?;
        let value = self.typed.rules.evaluate(&self.typed.table.state(node))?;
        self.record.known.push(value)?;
        Ok(value.estimate)
    }

    #[inline(never)]
    fn sift(&mut self, sieve: &mut Sieve, applicant: (NodeId, Key, u32)) -> Result<bool, Reason> {
        Ok(self.is_goal(applicant.0) || self.typed.sift(sieve, applicant, self.context)?)
    }

    fn heuristic(&self, node: NodeId) -> Key {
        self.typed.heuristic(node)
    }

    fn overflow(&self, node: NodeId, cost: Key, estimate: Key) -> Halt {
        self.typed.overflow(node, cost, estimate)
    }
}
