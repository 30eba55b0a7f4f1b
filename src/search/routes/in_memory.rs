//! Layers of counts in a registry.

use super::{Counts, Layer, Layers, Number, Repeats};
use crate::engine::{Halt, Reason};
use crate::puzzle::Key;
use crate::registry::{Account, Edge, EdgeSink, Metered, NodeId, Parent, Space, reserve};

/// How many edges ahead of its turn a child's count is loaded.
const AHEAD: usize = 12;

pub(crate) struct InMemory<'r> {
    space: Metered<'r>,
    repeats: Repeats,
    newest: Span,
    /// The layer before, whose room the next one takes.
    spare: Counts,
    account: Account,
}

/// The counts of the nodes from the index `first` on. One whose count is 0 is not in the layer.
struct Span {
    first: usize,
    counts: Counts,
}

/// Adds each parent's count to its children's.
struct Passing<'a> {
    parents: &'a Span,
    children: Span,
    has_repeats: bool,
}

impl EdgeSink<Key> for Passing<'_> {
    fn add(&mut self, edge: Edge<Key>) -> Result<(), Reason> {
        self.add_all(&mut [edge], edge.child.index() + 1)
    }

    fn add_all(&mut self, edges: &mut [Edge<Key>], len: usize) -> Result<(), Reason> {
        let Span { first, counts } = &mut self.children;
        counts.grow_to(len.saturating_sub(*first))?;
        for (place, edge) in edges.iter().enumerate() {
            edges.get(place + AHEAD).inspect(|soon| counts.prefetch(soon.child.index().wrapping_sub(*first)));
            match edge.child.index().checked_sub(*first) {
                Some(child) => counts.add(child, self.parents.counts.get(edge.parent.index() - self.parents.first)),
                None => self.has_repeats = true,
            }
        }
        Ok(())
    }
}

impl<'r> InMemory<'r> {
    /// The `space` holds only the starts, of which each root stands for the number in `starts`.
    pub fn new(space: Metered<'r>, starts: &[u64], repeats: Repeats) -> Result<Self, Reason> {
        let mut counts = Counts::default();
        starts.iter().try_for_each(|&count| counts.push(Number::Small(count)))?;
        Ok(Self {
            space,
            repeats,
            newest: Span { first: 0, counts },
            spare: Counts::default(),
            account: Account::default(),
        })
    }

    /// Takes the goals out of the newest layer, since a route ends at its first.
    fn close_layer(&mut self, has_repeats: bool) -> Layer {
        let (Span { first, counts }, goals) = (&mut self.newest, self.space.registry.goals());
        let mut layer = Layer { has_repeats, kept: self.space.len() as u64, ..Layer::default() };
        for goal in &goals[goals.partition_point(|goal| goal.index() < *first)..] {
            counts.get(goal.index() - *first).add_to(&mut layer.routes);
            counts.set_to_zero(goal.index() - *first);
        }
        Layer { is_empty: (0..counts.len()).all(|place| counts.is_zero(place)), ..layer }
    }
}

impl Span {
    fn nodes(&self) -> impl Iterator<Item = NodeId> {
        (0..self.counts.len()).filter(|&place| !self.counts.is_zero(place)).map(|place| NodeId::at(self.first + place))
    }
}

impl Layers for InMemory<'_> {
    fn repeats(&self) -> Repeats {
        self.repeats
    }

    fn first(&mut self) -> Result<Layer, Halt> {
        Ok(self.close_layer(false))
    }

    fn next(&mut self) -> Result<Layer, Halt> {
        let first = if self.repeats == Repeats::Counted { 0 } else { self.space.len() };
        let children = Span { first, counts: std::mem::take(&mut self.spare) };
        let mut passing = Passing { parents: &self.newest, children, has_repeats: false };
        let (mut nodes, mut batch) = (self.newest.nodes(), Vec::new());
        loop {
            batch.clear();
            batch.extend(nodes.by_ref().take(self.space.batch_limit()).map(|node| Parent {
                node,
                before: None,
                cost: 0,
            }));
            if batch.is_empty() {
                break;
            }
            self.space.expand(&batch, &mut passing)?;
            let size = |span: &Span| span.counts.size_with(span.counts.len());
            self.account.cover(size(&self.newest) + size(&passing.children), &self.space.context)?;
        }
        drop(nodes);
        let Passing { children, has_repeats, .. } = passing;
        self.spare = std::mem::replace(&mut self.newest, children).counts;
        self.spare.clear();
        Ok(self.close_layer(has_repeats))
    }

    fn forget(&mut self) -> Result<(), Halt> {
        let mut kept = Vec::new();
        reserve(&mut kept, self.newest.counts.len())?;
        kept.extend(self.newest.nodes());
        for node in &kept {
            self.spare.push(self.newest.counts.get(node.index() - self.newest.first))?;
        }
        self.newest.first = 0;
        std::mem::swap(&mut self.newest.counts, &mut self.spare);
        self.spare.clear();
        self.space.retain(0, &kept)
    }
}
