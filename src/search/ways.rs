//! All the cheapest routes, as the moves that lie on them, and a walk through each route in turn.

use super::{BestFirst, Costs, Opens, Paths};
use crate::engine::Halt;
use crate::registry::{Informed, NodeId};

/// Runs a best-first search until its priorities pass the first goal's cost, and gives the goals of that cost.
pub(crate) fn cheapest_goals<S: Informed, K: Costs<Cost = S::Cost>, F: Opens<S, Cost = S::Cost>>(
    search: &mut BestFirst<K, F>,
    space: &mut S,
) -> Result<Vec<NodeId>, Halt> {
    let (mut goals, mut least) = (Vec::new(), None);
    search.paths.ties = Some(Vec::new());
    while let Some((priority, node)) = search.take_next(space)?
        && least.is_none_or(|least| !space.beats(least, priority))
    {
        if space.is_goal(node) {
            goals.push(node);
            least = least.filter(|&least| least <= search.paths.cost(node)).or(Some(search.paths.cost(node)));
        } else {
            search.expand(space, node)?;
        }
    }
    goals.retain(|&goal| least.is_some_and(|least| !space.beats(least, search.paths.cost(goal))));
    Ok(goals)
}

/// The nodes from which a goal is reached at the least cost, numbered anew from 0 with the goals first.
#[derive(Clone, Debug)]
pub(crate) struct Ways<S, M> {
    states: Vec<S>,
    is_start: Vec<bool>,
    /// Whether a route may pass through a start on its way from another.
    has_several_starts: bool,
    /// The moves into each node, with the node that they come from.
    ways_in: Vec<(u32, M)>,
    /// Where each node's ways begin, and where the last one's end.
    bounds: Vec<usize>,
    goals: std::ops::Range<u32>,
    /// A walk back from a goal: each node, and the place of the next of its ways to try.
    line: Vec<(u32, usize)>,
    is_on_line: Vec<bool>,
}

impl<S: Clone, M: Clone> Ways<S, M> {
    /// From what [`cheapest_goals`] has left. `moves` calls back with each cheapest move from one node to another, given with their costs.
    pub fn of_paths<K: Costs>(
        paths: &mut Paths<K>,
        goals: &[NodeId],
        state: impl Fn(NodeId) -> S,
        mut moves: impl FnMut([(NodeId, K::Cost); 2], &mut dyn FnMut(M)) -> Result<(), Halt>,
    ) -> Result<Self, Halt> {
        let mut ties = paths.ties.take().unwrap_or_default();
        ties.retain(|tie| !paths.beats(paths.cost(tie.child), tie.cost));
        ties.sort_unstable_by_key(|tie| tie.child);
        let (parent, mut parents) = (|node: NodeId| paths.parents()[node.index()], Vec::new());
        let ways_in = |node: NodeId, add: &mut dyn FnMut(NodeId, M)| {
            let tied = ties[ties.partition_point(|tie| tie.child < node)..].iter().take_while(|tie| tie.child == node);
            parents.extend(tied.map(|tie| tie.parent).chain(parent(node)));
            parents.sort_unstable();
            parents.dedup();
            let ends = |from| [from, node].map(|end| (end, paths.cost(end)));
            parents.drain(..).try_for_each(|from| moves(ends(from), &mut |mv| add(from, mv)))
        };
        Self::new(goals, state, |node| parent(node).is_none(), ways_in)
    }

    /// `moves_into` calls back with each cheapest move into a node, and the node that it comes from. Routes follow that order.
    pub fn new(
        goals: &[NodeId],
        state: impl Fn(NodeId) -> S,
        is_start: impl Fn(NodeId) -> bool,
        mut moves_into: impl FnMut(NodeId, &mut dyn FnMut(NodeId, M)) -> Result<(), Halt>,
    ) -> Result<Self, Halt> {
        let (mut nodes, mut numbers) = (Vec::new(), Vec::new());
        let mut number = |node: NodeId, nodes: &mut Vec<NodeId>| {
            numbers.resize(numbers.len().max(node.index() + 1), u32::MAX);
            if numbers[node.index()] == u32::MAX {
                numbers[node.index()] = nodes.len() as u32;
                nodes.push(node);
            }
            numbers[node.index()]
        };
        goals.iter().for_each(|&goal| _ = number(goal, &mut nodes));
        let (goals, mut ways_in, mut bounds) = (0..nodes.len() as u32, Vec::new(), vec![0]);
        while let Some(&node) = nodes[..].get(bounds.len() - 1) {
            moves_into(node, &mut |from, mv| ways_in.push((number(from, &mut nodes), mv)))?;
            bounds.push(ways_in.len());
        }
        let states: Vec<_> = nodes.iter().map(|&node| state(node)).collect();
        let is_start: Vec<_> = nodes.iter().map(|&node| is_start(node)).collect();
        let has_several_starts = is_start.iter().filter(|&&is_start| is_start).count() > 1;
        let is_on_line = vec![false; states.len()];
        Ok(Self { states, is_start, has_several_starts, ways_in, bounds, goals, line: Vec::new(), is_on_line })
    }

    /// Moves on to the next route that visits no state twice, if there is one.
    pub fn advance(&mut self) -> Option<()> {
        loop {
            let node = match self.line.last_mut() {
                None => self.goals.next()?,
                Some((node, next)) => {
                    let is_end = self.is_start[*node as usize] && !self.has_several_starts;
                    if is_end || *next == self.bounds[*node as usize + 1] {
                        self.is_on_line[*node as usize] = false;
                        self.line.pop();
                        continue;
                    }
                    *next += 1;
                    self.ways_in[*next - 1].0
                }
            };
            if !std::mem::replace(&mut self.is_on_line[node as usize], true) {
                self.line.push((node, self.bounds[node as usize]));
                if self.is_start[node as usize] {
                    return Some(());
                }
            }
        }
    }

    /// Of the current route.
    pub fn states(&self) -> Vec<S> {
        self.line.iter().rev().map(|&(node, _)| self.states[node as usize].clone()).collect()
    }

    /// Of the current route.
    pub fn moves(&self) -> Vec<M> {
        self.line.iter().rev().skip(1).map(|&(_, next)| self.ways_in[next - 1].1.clone()).collect()
    }
}
