//! Closures as the spaces that the loops search.

use std::borrow::Cow;
use std::hash::Hash;
use std::ops::Range;

use crate::Reason;
use crate::engine::Halt;
use crate::registry::{
    Budget, Edge, EdgeSink, Indexing, Inline, NodeId, Table, Unlimited, Unweighted, Values, reserve, try_push,
};

/// Each state once, with the children that wait to be looked up.
pub(super) type States<N, C> = Inline<Values<N>, C>;

/// With no limits, a search halts only if it can store no more.
#[inline(always)]
pub(super) fn unhalted<T, E>(result: Result<T, E>) -> T {
    result.unwrap_or_else(|_| panic!("the search has no room for more states"))
}

#[inline(always)]
pub(super) fn states_of<N: Eq + Hash + Clone, C: Copy>(starts: impl IntoIterator<Item = N>) -> States<N, C> {
    let mut states = Inline::new(Values::new(), &Unlimited);
    for start in starts {
        unhalted(states.table.insert(Cow::Owned(start), (), &Unlimited));
    }
    states
}

/// A table that holds one state.
#[inline(always)]
pub(super) fn table_of<N: Eq + Hash + Clone, T>(start: N, data: T) -> Table<Values<N>, T> {
    let mut table = Table::new(Values::new(), Indexing::Ids, &Unlimited);
    unhalted(table.insert(Cow::Owned(start), data, &Unlimited));
    table
}

/// Calls `visit` with a state that it may keep. A plain one is lent, for the reason that `MoveSink` gives.
#[inline(always)]
pub(super) fn hand_over<N: Clone>(state: N, visit: impl FnOnce(Cow<'_, N>)) {
    if const { std::mem::needs_drop::<N>() } { visit(Cow::Owned(state)) } else { visit(Cow::Borrowed(&state)) }
}

/// Moves without costs. A goal is caught as it is generated, and halts the search before it is stored. So no state is
/// expanded after the goal's parent.
pub(super) struct Unpriced<'s, N: Eq + Hash + Clone, FN, FS> {
    pub states: &'s mut States<N, ()>,
    pub successors: FN,
    pub success: FS,
    /// With its parent.
    pub goal: Option<(NodeId, N)>,
}

/// Gives each new state its parent.
pub(super) struct Discoveries<'p>(pub &'p mut Vec<Option<NodeId>>);

impl EdgeSink<()> for Discoveries<'_> {
    #[inline(always)]
    fn add(&mut self, _: Edge<()>) -> Result<(), Reason> {
        Ok(())
    }

    #[inline(always)]
    fn add_new(&mut self, edge: Edge<()>) -> Result<(), Reason> {
        try_push(self.0, Some(edge.parent))
    }

    /// A child is as likely to be new as not, so this does not branch on that.
    #[inline(always)]
    fn add_all(&mut self, edges: &mut [Edge<()>], len: usize) -> Result<(), Reason> {
        let mut next = self.0.len();
        reserve(self.0, len + 1 - next)?;
        self.0.resize(len + 1, None);
        for edge in edges {
            self.0[next] = Some(edge.parent);
            next += usize::from(edge.child.index() == next);
        }
        self.0.pop();
        Ok(())
    }
}

impl<N, FN, IN, FS> Unpriced<'_, N, FN, FS>
where
    N: Eq + Hash + Clone,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = N>,
    FS: FnMut(&N) -> bool,
{
    /// Expands one node. Its children may wait to be looked up.
    #[inline(always)]
    pub fn expand(&mut self, node: NodeId, sink: &mut Discoveries<'_>) -> Result<(), Halt> {
        let before = sink.0[node.index()];
        self.states.expand(
            node,
            sink,
            #[inline(always)]
            |state, offspring| {
                let before = offspring.worth_comparing(before);
                for child in (self.successors)(state) {
                    if (self.success)(&child) {
                        self.goal = Some((node, child));
                        return Err(Reason::Cancelled.into());
                    } else if before.as_ref() != Some(&child) {
                        hand_over(
                            child,
                            #[inline(always)]
                            |child| offspring.add(child, ()),
                        );
                    }
                }
                Ok(())
            },
        )?;
        if self.states.is_due() { self.states.flush(sink, &Unlimited) } else { Ok(()) }
    }
}

impl<N, FN, IN, FS> Unweighted for Unpriced<'_, N, FN, FS>
where
    N: Eq + Hash + Clone,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = N>,
    FS: FnMut(&N) -> bool,
{
    #[inline(always)]
    fn budget(&self) -> impl Budget {
        Unlimited
    }

    #[inline(always)]
    fn batch_limit(&self) -> usize {
        usize::MAX
    }

    #[inline(always)]
    fn discover(&mut self, nodes: Range<usize>, parents: &mut Vec<Option<NodeId>>) -> Result<(), Halt> {
        for node in nodes.map(NodeId::at) {
            self.expand(node, &mut Discoveries(parents))?;
        }
        self.states.flush(&mut Discoveries(parents), &Unlimited)
    }
}
