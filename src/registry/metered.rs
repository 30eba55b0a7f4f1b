//! A registry at work under the limits of a search.

use std::ops::Range;

use super::parallel::{Parallel, Searching};
use super::record::Record;
use super::states::{Children, Request, States, Wanted};
use super::{
    AnyRegistry, Budget, Direction, EdgeSink, Estimated, Indexing, Informed, NodeId, Parent, Sieve, Space, Unweighted,
    reserve,
};
use crate::engine::{Context, Error, Halt, Meter, Reason};
use crate::puzzle::{CostKind, Key};

/// The context hears of the work once this many nodes have been expanded.
const UNBOOKED: u64 = 256;

/// Expands batches, counts them, and samples the contracts. It hands its counts to the context when it is dropped.
///
/// A batch is counted and promised as a whole, so a limit on nodes cuts none short, and one that is cut short by another
/// limit counts for nothing. After a halt the registry still gives routes, but must not be searched again.
pub(crate) struct Metered<'r> {
    pub registry: &'r mut AnyRegistry<'r>,
    pub context: &'r Context,
    pub direction: Direction,
    /// Whether [`Space::expand`] gives no edges, and only adds to [`costs`](super::Registry::costs).
    pub only_prices: bool,
    meter: Meter<'r>,
    has_limit_on_work: bool,
    /// The registry's counts when the context last heard of them.
    booked: (u64, u64),
    searching: Option<Searching>,
}

impl<'r> Metered<'r> {
    #[inline]
    pub fn new(registry: &'r mut AnyRegistry<'r>, context: &'r Context) -> Self {
        Self {
            booked: (registry.record.expanded, registry.record.generated),
            registry,
            context,
            direction: Direction::Forward,
            only_prices: false,
            meter: context.watch(),
            has_limit_on_work: context.work_left().is_some(),
            searching: None,
        }
    }

    #[inline]
    fn book(&mut self) {
        let Record { expanded, generated, .. } = self.registry.record;
        let before = std::mem::replace(&mut self.booked, (expanded, generated));
        if expanded > before.0 {
            self.context.book(expanded - before.0, generated - before.1, 0);
        }
    }

    /// Promises the expansions, samples them, and runs `work`, which gives the number of children.
    #[inline(always)]
    fn counted(
        &mut self,
        parents: &[Parent<Key>],
        work: impl FnOnce(&mut Self) -> Result<u64, Halt>,
    ) -> Result<(), Halt> {
        if self.has_limit_on_work {
            self.context.grant_all(parents.len() as u64)?;
        }
        let due = self.registry.record.samplers[self.direction as usize].skip(parents.len());
        let generated = due.map_or(Ok(()), |due| self.sample(parents, due)).and_then(|()| work(self));
        let generated = generated.inspect_err(|_| self.context.book(0, 0, parents.len() as u64))?;
        let record = &mut self.registry.record;
        (record.expanded, record.generated) = (record.expanded + parents.len() as u64, record.generated + generated);
        if self.has_limit_on_work || record.expanded - self.booked.0 >= UNBOOKED {
            self.book();
        }
        Ok(())
    }

    #[cold]
    fn sample(&mut self, parents: &[Parent<Key>], first: usize) -> Result<(), Halt> {
        let AnyRegistry { record, states } = &mut *self.registry;
        let (now, mut due) = (self.context.expanded() + record.expanded - self.booked.0, Some(first));
        let sampler = &mut record.samplers[self.direction as usize];
        while let Some(place) = due {
            states.sample(sampler, parents[place].node, now + place as u64 + 1, self.context)?;
            due = sampler.skip(parents.len() - place - 1).map(|skipped| place + 1 + skipped);
        }
        Ok(())
    }

    /// Leaves what is `wanted` in the record.
    #[inline(always)]
    fn run(&mut self, parents: &[Parent<Key>], wanted: Wanted) -> Result<(), Halt> {
        let request = Request { direction: self.direction, wanted };
        self.counted(
            parents,
            #[inline(always)]
            |this| {
                let AnyRegistry { record, states } = &mut *this.registry;
                record.last.edges.clear();
                record.last.generated = 0;
                if parents.len() > 1 && record.threads != 1 {
                    this.share(parents, request)?;
                } else {
                    states.expand(parents, request, (&mut record.last, &mut record.known), &mut this.meter)?;
                }
                let record = &mut this.registry.record;
                record.account.cover(record.known.size() + size_of_val(&record.last.edges[..]), &this.context)?;
                Ok(record.last.generated)
            },
        )
    }

    /// Expands on as many threads as pay.
    #[inline(never)]
    fn share(&mut self, parents: &[Parent<Key>], request: Request) -> Result<(), Halt> {
        let AnyRegistry { record, states } = &mut *self.registry;
        let out = (&mut record.last, &mut record.known);
        if record.expanded < self.context.threshold(Parallel::FROM_NODES) as u64 {
            return states.expand(parents, request, out, &mut self.meter);
        }
        self.searching.get_or_insert_with(Searching::begin);
        let parallel = record.parallel.get_or_insert_with(|| Box::new(Parallel::new(record.threads)));
        parallel.expand(states, (parents, request), out, &mut self.meter)
    }

    /// Lists the moves of the nodes with these indices, and only adds to [`costs`](super::Registry::costs).
    pub fn price(&mut self, nodes: Range<usize>) -> Result<(), Halt> {
        self.run_range(nodes, &[], Wanted::Costs)
    }

    #[inline]
    fn run_range(&mut self, nodes: Range<usize>, befores: &[Option<NodeId>], wanted: Wanted) -> Result<(), Halt> {
        let mut parents = std::mem::take(&mut self.registry.record.parents);
        parents.clear();
        let parent = |index| Parent { node: NodeId::at(index), before: befores.get(index).copied().flatten(), cost: 0 };
        parents.extend(nodes.map(parent));
        let ran = self.run(&parents, wanted);
        self.registry.record.parents = parents;
        ran
    }

    /// Lists the children of one node with their facts, and stores none.
    pub fn list(&mut self, node: NodeId, cost: Key, children: &mut Children) -> Result<(), Halt> {
        let parent = Parent { node, before: None, cost };
        self.counted(&[parent], |this| {
            this.meter.expand()?;
            this.registry.states.list(parent, children, &mut this.meter)?;
            Ok(children.all.len() as u64)
        })
    }

    /// Stores the child at this place in the last [`list`](Metered::list), and gives its id and whether it is new.
    pub fn keep(&mut self, place: usize) -> Result<(NodeId, bool), Halt> {
        self.registry.states.keep(place, &mut self.registry.record.known, &mut self.meter)
    }

    /// Forgets the states from the index `first` on, but for those that are `kept`. They get the next ids, in that order.
    pub fn retain(&mut self, first: usize, kept: &[NodeId]) -> Result<(), Halt> {
        self.registry.states.retain(first, kept, &mut self.registry.record.known, &mut self.meter)
    }

    /// Makes a registry that only knew which states it holds give their ids.
    pub fn index_ids(&mut self) -> Result<(), Reason> {
        self.registry.states.reindex(Indexing::Ids, self.context)
    }

    #[inline]
    pub fn states(&self) -> &(dyn States + 'r) {
        &self.registry.states
    }

    #[inline]
    fn limit(&self) -> usize {
        self.registry.record.batch_limit(self.context.work_left().filter(|_| self.has_limit_on_work))
    }
}

impl Drop for Metered<'_> {
    #[inline]
    fn drop(&mut self) {
        self.book();
    }
}

impl Space for Metered<'_> {
    type Cost = Key;

    #[inline(always)]
    fn budget(&self) -> impl Budget {
        self.context
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.registry.len()
    }

    #[inline(always)]
    fn is_goal(&mut self, node: NodeId) -> bool {
        self.registry.record.known.is_goal(node)
    }

    #[inline]
    fn batch_limit(&self) -> usize {
        self.limit()
    }

    #[inline(always)]
    fn expand(&mut self, parents: &[Parent<Key>], sink: &mut impl EdgeSink<Key>) -> Result<(), Halt> {
        self.run(parents, if self.only_prices { Wanted::Costs } else { Wanted::AllEdges })?;
        let record = &mut self.registry.record;
        Ok(sink.add_all(&mut record.last.edges, record.known.len)?)
    }

    #[inline(always)]
    fn prefetch(&self, node: NodeId) {
        self.states().prefetch(node);
    }
}

impl Estimated for Metered<'_> {
    #[inline(always)]
    fn kind(&self) -> CostKind {
        self.registry.kind()
    }

    #[inline(always)]
    fn estimate(&mut self, node: NodeId) -> Result<Key, Halt> {
        Ok(self.registry.record.known.estimate(node))
    }

    fn sift(&mut self, sieve: &mut Sieve, applicant: (NodeId, Key, u32)) -> Result<bool, Reason> {
        self.meter.check()?;
        Ok(self.is_goal(applicant.0) || self.states().sift(sieve, applicant, self.context)?)
    }

    fn heuristic(&self, node: NodeId) -> Key {
        self.states().heuristic(node)
    }

    fn overflow(&self, node: NodeId, cost: Key, estimate: Key) -> Halt {
        self.states().overflow(node, cost, estimate)
    }
}

impl Informed for Metered<'_> {
    fn zero() -> Key {
        0
    }

    #[inline]
    fn sum(&self, cost: Key, other: Key) -> Result<Key, Halt> {
        let overflow =
            || Error::BadCost("the cost of a route overflows; use smaller costs or a wider `Cost`".to_owned());
        Ok(self.registry.kind().plus(cost, other).ok_or_else(overflow)?)
    }

    #[inline(always)]
    fn total(&mut self, node: NodeId, cost: Key) -> Result<Option<Key>, Halt> {
        let Some(estimate) = self.registry.estimate(node) else { return Ok(None) };
        self.registry.kind().plus(cost, estimate).map(Some).ok_or_else(|| self.states().overflow(node, cost, estimate))
    }

    #[inline]
    fn beats(&self, cost: Key, other: Key) -> bool {
        self.registry.kind().beats(cost, other)
    }

    fn allows(&self, cost: Key) -> bool {
        cost < self.context.ceiling(self.registry.kind())
    }

    #[inline]
    fn check(&mut self) -> Result<(), Halt> {
        Ok(self.meter.check()?)
    }
}

impl Unweighted for Metered<'_> {
    #[inline(always)]
    fn budget(&self) -> impl Budget {
        self.context
    }

    #[inline]
    fn batch_limit(&self) -> usize {
        self.limit()
    }

    #[inline]
    fn discover(&mut self, nodes: Range<usize>, parents: &mut Vec<Option<NodeId>>) -> Result<(), Halt> {
        self.run_range(nodes, parents, Wanted::NewStates)?;
        let edges = &self.registry.record.last.edges;
        reserve(parents, edges.len())?;
        parents.extend(edges.iter().map(|edge| Some(edge.parent)));
        Ok(())
    }
}
