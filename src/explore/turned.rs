//! A puzzle run backwards without its help: its reachable moves are listed first, and then turned round.

use crate::engine::{Halt, Memory};
use crate::puzzle::Key;
use crate::registry::{Budget, Edge, EdgeSink, Informed, Metered, NodeId, Parent, Space};

/// The nodes of a registry, with their moves in reverse.
pub(super) struct Turned<'s, 'r> {
    forward: &'s mut Metered<'r>,
    /// Where the moves into each node begin, and where the last one's end.
    bounds: Vec<usize>,
    /// The node that each comes from, and its cost.
    moves: Vec<(NodeId, Key)>,
    _memory: Memory,
}

impl<'s, 'r> Turned<'s, 'r> {
    /// Fills the registry with each state that can be reached from its roots, through goals too.
    pub fn new(forward: &'s mut Metered<'r>) -> Result<Self, Halt> {
        let (mut edges, mut parents, mut next, mut memory) = (Vec::new(), Vec::new(), 0, forward.context.memory());
        while next < forward.len() {
            let batch = next..forward.len().min(next + forward.batch_limit());
            next = batch.end;
            parents.clear();
            parents.extend(batch.map(|index| Parent { node: NodeId::at(index), before: None, cost: 0 }));
            forward.expand(&parents, &mut edges)?;
            // With room for the turned copy.
            memory.set(2 * size_of_val(&edges[..]))?;
        }

        // A counting sort by child.
        let mut bounds = vec![0; forward.len() + 1];
        edges.iter().for_each(|edge| bounds[edge.child.index()] += 1);
        (1..bounds.len()).for_each(|node| bounds[node] += bounds[node - 1]);
        let mut moves = vec![(NodeId::at(0), 0); edges.len()];
        for Edge { parent, child, cost } in edges {
            forward.check()?;
            bounds[child.index()] -= 1;
            moves[bounds[child.index()]] = (parent, cost);
        }
        memory.set(size_of_val(&moves[..]) + size_of_val(&bounds[..]))?;
        Ok(Self { forward, bounds, moves, _memory: memory })
    }

    pub fn goals(&self) -> Vec<NodeId> {
        self.forward.registry.goals().to_vec()
    }
}

impl Space for Turned<'_, '_> {
    type Cost = Key;

    fn budget(&self) -> impl Budget {
        self.forward.context
    }

    fn len(&self) -> usize {
        self.forward.len()
    }

    fn is_goal(&mut self, _: NodeId) -> bool {
        false
    }

    fn batch_limit(&self) -> usize {
        64
    }

    /// Each state has counted as a node already.
    fn expand(&mut self, parents: &[Parent<Key>], sink: &mut impl EdgeSink<Key>) -> Result<(), Halt> {
        for &Parent { node: parent, cost: so_far, .. } in parents {
            self.forward.check()?;
            for &(child, cost) in &self.moves[self.bounds[parent.index()]..self.bounds[parent.index() + 1]] {
                sink.add(Edge { parent, child, cost: self.forward.sum(so_far, cost)? })?;
            }
        }
        Ok(())
    }
}
