//! The registry itself: a puzzle's states, and all that is known of them without their type.

use super::parallel::Parallel;
use super::states::{Expanded, Known, Span, States};
use super::{Account, NodeId, Options, Parent, Role, Sampler, Trail, Typed};
use crate::Puzzle;
use crate::engine::{Context, Halt, Reason};
use crate::puzzle::{CostKind, Key};

/// A batch may have this many nodes, and one more for each so many that have been expanded. So a search that ends within
/// one wastes little.
const SMALLEST_BATCH: usize = 8;
const BATCH_SHARE: u64 = 32;
/// About the most children of a batch. Their edges then stay in the cache.
const MOST_CHILDREN: u64 = 8192;

/// Each state once. It does not borrow its context, so it can outlive that. A search works through
/// [`Metered`](super::Metered).
pub(crate) struct Registry<S: States + ?Sized> {
    pub(super) record: Record,
    pub states: S,
}

/// The registry of any puzzle.
pub(crate) type AnyRegistry<'a> = Registry<dyn States + 'a>;

pub(super) struct Record {
    pub kind: CostKind,
    /// How many of the first states are starts.
    pub roots: usize,
    pub known: Known,
    /// Of the last batch, but for its span of costs, which is of all the batches that gave one.
    pub last: Expanded,
    /// Room for the parents of a batch.
    pub parents: Vec<Parent<Key>>,
    pub expanded: u64,
    pub generated: u64,
    /// By direction.
    pub samplers: [Sampler; 2],
    pub account: Account,
    pub threads: usize,
    /// Made once a batch is large enough to share.
    pub parallel: Option<Box<Parallel>>,
}

impl Record {
    fn new(kind: CostKind, samplers: [Sampler; 2], threads: usize) -> Self {
        Self {
            kind,
            roots: 0,
            known: Known::new(kind),
            last: Expanded::new(),
            parents: Vec::new(),
            expanded: 0,
            generated: 0,
            samplers,
            account: Account::default(),
            threads,
            parallel: None,
        }
    }

    /// How many nodes the next batch may have, if at most so many states are `left` to expand and to generate.
    #[inline]
    pub fn batch_limit(&self, left: Option<(u64, u64)>) -> usize {
        let share = SMALLEST_BATCH as u64 + self.expanded / BATCH_SHARE;
        if left.is_none() && (self.generated + 1).saturating_mul(share) <= MOST_CHILDREN * (self.expanded + 1) {
            return share as usize;
        }
        let (nodes_left, children_left) = left.unwrap_or((u64::MAX, u64::MAX));
        let branching = self.generated.div_ceil(self.expanded.max(1)).max(1);
        share.min(nodes_left).min(MOST_CHILDREN.min(children_left) / branching).max(1) as usize
    }
}

impl<'a, P: Puzzle> Registry<Typed<'a, P>> {
    /// One that holds no state yet.
    #[inline(always)]
    pub fn new(puzzle: &'a P, options: Options, context: &Context) -> Self {
        let sampler = |role| Sampler::new(puzzle, role, options.uses_symmetry, context);
        let samplers = [sampler(options.role), sampler(Role::Backward)];
        let record = Record::new(CostKind::of::<P::Cost>(), samplers, context.threads(options.threads));
        Self { record, states: Typed::new(puzzle, &options, context) }
    }

    /// Stores the states at which a search begins, before any other.
    #[inline]
    pub fn add_roots(&mut self, starts: &[P::State], context: &Context) -> Result<(), Halt> {
        let mut meter = context.watch();
        for start in starts {
            self.states.add(start.clone(), &mut self.record.known, &mut meter)?;
            self.record.roots = self.record.known.len;
        }
        Ok(())
    }

    /// Notes the cost of a move that was made before this registry was.
    pub fn note_cost(&mut self, cost: Key) {
        self.record.last.costs.add(Span { least: cost, greatest: cost });
    }

    /// Stores other states, and gives their nodes.
    pub fn add(&mut self, states: Vec<P::State>, context: &Context) -> Result<Vec<NodeId>, Halt> {
        let mut meter = context.watch();
        states.into_iter().map(|state| self.states.add(state, &mut self.record.known, &mut meter)).collect()
    }
}

impl<S: States + ?Sized> Drop for Registry<S> {
    #[inline]
    fn drop(&mut self) {
        if let Some(parallel) = &mut self.record.parallel {
            parallel.drop_states(self.states.as_dyn());
        }
    }
}

impl<S: States + ?Sized> Registry<S> {
    #[inline]
    pub fn kind(&self) -> CostKind {
        self.record.kind
    }

    /// How many states it holds.
    #[inline]
    pub fn len(&self) -> usize {
        self.record.known.len
    }

    /// The nodes of the starts.
    #[inline]
    pub fn roots(&self) -> impl ExactSizeIterator<Item = NodeId> + use<S> {
        (0..self.record.roots).map(NodeId::at)
    }

    /// The goals that have been met, in order.
    #[inline]
    pub fn goals(&self) -> &[NodeId] {
        &self.record.known.goals
    }

    /// The node's heuristic or guess, or `None` for a dead end.
    #[inline(always)]
    pub fn estimate(&self, node: NodeId) -> Option<Key> {
        Some(self.record.known.estimate(node)).filter(|&estimate| estimate < Key::MAX)
    }

    /// Whether any estimate so far was not 0.
    pub fn has_estimates(&self) -> bool {
        self.record.known.has_estimates
    }

    /// The least and the greatest cost that were met where edges were not wanted.
    pub fn costs(&self) -> Option<(Key, Key)> {
        let span = self.record.last.costs;
        (span.least <= span.greatest).then_some((span.least, span.greatest))
    }

    /// How many states it has expanded.
    #[inline]
    pub fn expanded(&self) -> u64 {
        self.record.expanded
    }

    /// The share of the children that were new, leaving out one of each state's for the way back.
    pub fn new_share(&self) -> f64 {
        self.len() as f64 / self.record.generated.saturating_sub(self.record.expanded).max(1) as f64
    }
}

impl AnyRegistry<'_> {
    /// The states from a root to `last`.
    #[inline]
    pub fn route(&self, parents: &[Option<NodeId>], last: NodeId) -> Result<Trail, Reason> {
        self.states.route(parents, last, &[])
    }
}
