//! All the cheapest routes, as the moves that lie on them, and a walk through each route in turn.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::best_first::{BestFirst, Frontier};
use crate::engine::Halt;
use crate::kernel::{Arrival, Batch, Goalless, Layout, NodeId, Paths, Space};

/// Runs a best-first search until a priority `is_dearer` than the first goal's cost, and returns the goals of that cost.
/// It expands those too if it `passes_goals`.
pub(crate) fn cheapest_goals<L: Layout, Sp: Space<State = L::State>, F: Frontier<L, Sp::Cost>>(
    search: &mut BestFirst<L, Sp::Cost, F>,
    (space, batch): (&mut Sp, &mut Batch<L::State, Arrival<Sp::Cost>>),
    passes_goals: bool,
    is_dearer: impl Fn(F::Priority, Sp::Cost) -> bool,
) -> Result<Vec<NodeId>, Halt> {
    let (mut goals, mut least) = (Vec::new(), None);
    while let Some((priority, id)) = search.take_next(&mut Goalless::<_, true>(space), batch)?
        && least.is_none_or(|least| !is_dearer(priority, least))
    {
        let is_goal = space.is_goal(&search.paths.table().state(id));
        if is_goal {
            goals.push(id);
            least = least.filter(|&least| least <= search.paths.cost(id)).or(Some(search.paths.cost(id)));
        }
        if passes_goals || !is_goal {
            search.paths.expand(&mut Goalless::<_, true>(space), id, batch)?;
        }
    }
    goals.retain(|&goal| least.is_some_and(|least| !Sp::beats(least, search.paths.cost(goal))));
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
    /// From what [`cheapest_goals`] has left. `moves` calls back with each cheapest move from one node to another.
    pub fn new<L: Layout<State = S>, C: Copy + PartialOrd>(
        paths: &mut Paths<L, C>,
        goals: &[NodeId],
        beats: impl Fn(C, C) -> bool,
        mut moves: impl FnMut(&Paths<L, C>, [NodeId; 2], &mut dyn FnMut(M)) -> Result<(), Halt>,
    ) -> Result<Self, Halt> {
        let mut ties = paths.take_ties();
        ties.retain(|&(node, way)| !beats(paths.cost(node), way.cost));
        ties.sort_unstable_by_key(|&(node, _)| node);
        let parent = |node: NodeId| paths.table().data()[node.index()].parent;

        let mut nodes: IndexSet<NodeId, FixedState> = goals.iter().copied().collect();
        let (goals, mut ways_in, mut bounds, mut parents) = (0..nodes.len() as u32, Vec::new(), vec![0], Vec::new());
        while let Some(&node) = nodes.get_index(bounds.len() - 1) {
            let tied = ties[ties.partition_point(|tie| tie.0 < node)..].iter().take_while(|tie| tie.0 == node);
            parents.extend(tied.filter_map(|(_, way)| way.parent).chain(parent(node)));
            parents.sort_unstable();
            parents.dedup();
            for from in parents.drain(..) {
                let number = nodes.insert_full(from).0 as u32;
                moves(paths, [from, node], &mut |mv| ways_in.push((number, mv)))?;
            }
            bounds.push(ways_in.len());
        }
        let states: Vec<_> = nodes.iter().map(|&node| paths.table().state(node).into_owned()).collect();
        let is_start: Vec<_> = nodes.iter().map(|&node| parent(node).is_none()).collect();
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
