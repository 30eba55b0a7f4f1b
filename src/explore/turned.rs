//! A puzzle run backwards without its help: its reachable moves are listed first, and then turned round.

use crate::engine::{Halt, Memory};
use crate::puzzle::Key;
use crate::registry::{Budget, Edge, EdgeSink, Informed, Keys, Metered, NodeId, Parent, Space, try_push};

/// The nodes of a registry, with their moves in reverse.
pub(super) struct Turned<'s, 'r> {
    forward: &'s mut Metered<'r>,
    /// Where the moves into each node begin, and where the last one's end.
    bounds: Vec<usize>,
    /// The node that each comes from, and its cost.
    sources: Vec<NodeId>,
    costs: Keys,
    _memory: Memory,
}

impl<'s, 'r> Turned<'s, 'r> {
    /// Fills the registry with each state that can be reached from its roots, through goals too.
    pub fn new(forward: &'s mut Metered<'r>) -> Result<Self, Halt> {
        let (kind, mut memory) = (forward.registry.kind(), forward.context.memory());
        let (mut ends, mut listed_costs) = (Vec::new(), Keys::new(kind));
        let (mut edges, mut parents, mut next) = (Vec::new(), Vec::new(), 0);
        while next < forward.len() {
            let batch = next..forward.len().min(next + forward.batch_limit());
            next = batch.end;
            parents.clear();
            parents.extend(batch.map(|index| Parent { node: NodeId::at(index), before: None, cost: 0 }));
            forward.expand(&parents, &mut edges)?;
            for Edge { parent, child, cost } in edges.drain(..) {
                try_push(&mut ends, (parent, child))?;
                listed_costs.push(cost)?;
            }
            // With room for the turned copy.
            let turned = size_of::<NodeId>() * ends.len() + size_of::<usize>() * forward.len();
            memory.set(size_of_val(&ends[..]) + 2 * listed_costs.size() + turned)?;
        }

        // A counting sort by child.
        let mut bounds = vec![0; forward.len() + 1];
        ends.iter().for_each(|(_, child)| bounds[child.index()] += 1);
        (1..bounds.len()).for_each(|node| bounds[node] += bounds[node - 1]);
        let (mut sources, mut costs) = (vec![NodeId::at(0); ends.len()], listed_costs.clone());
        for (index, (parent, child)) in ends.into_iter().enumerate() {
            forward.check()?;
            let place = &mut bounds[child.index()];
            *place -= 1;
            sources[*place] = parent;
            costs.set(*place, listed_costs.get(index))?;
        }
        memory.set(size_of_val(&sources[..]) + costs.size() + size_of_val(&bounds[..]))?;
        Ok(Self { forward, bounds, sources, costs, _memory: memory })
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
            for place in self.bounds[parent.index()]..self.bounds[parent.index() + 1] {
                let cost = self.forward.sum(so_far, self.costs.get(place))?;
                sink.add(Edge { parent, child: self.sources[place], cost })?;
            }
        }
        Ok(())
    }
}
