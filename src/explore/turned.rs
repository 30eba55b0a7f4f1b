//! A puzzle run backwards without its help: its reachable moves are listed first, and then turned round.

use std::borrow::Cow;

use crate::engine::{Context, Halt, Memory};
use crate::kernel::{Expander, Node, NodeId, Outbox, Role, Sampler, Table, reserve};
use crate::puzzle::{Dense, starts_of};
use crate::{Cost, Moves, Puzzle};

/// A puzzle whose states are the indices of another's, and whose moves are that one's in reverse.
pub(super) struct Turned<C> {
    pub goals: Vec<u32>,
    /// Where the moves into each state begin, and where the last one's end.
    bounds: Vec<usize>,
    /// The state that each comes from, and its cost.
    moves: Vec<(u32, C)>,
    _memory: Memory,
}

/// Puts each state that can be reached from the starts, through goals too, into the empty `table`.
pub(super) fn turn<P: Puzzle>(
    puzzle: &P,
    table: &mut Table<&P, Node<P::Cost>>,
    context: &Context,
) -> Result<Turned<P::Cost>, Halt> {
    let (mut expander, mut batch) = (Expander::without_symmetry(puzzle, context), table.batch());
    let starts = starts_of(puzzle);
    Sampler::visit_starts(puzzle, &starts, Role::Forward, false)?;
    for start in starts {
        batch.send(table, Cow::Owned(start), Node { parent: None, cost: P::Cost::ZERO }, |_| true);
    }
    // Each move's target, source and cost.
    let (mut edges, mut goals, mut next, mut sent) = (Vec::new(), Vec::new(), 0, 0);
    let mut memory = context.memory();
    while next < table.len() || !batch.is_empty() {
        if next == table.len() || batch.size() > table.batch_size() {
            // With room for the turned copy.
            memory.set((edges.len() + sent) * (size_of::<(u32, u32, P::Cost)>() + size_of::<(u32, P::Cost)>()))?;
            reserve(&mut edges, std::mem::take(&mut sent))?;
            let unreached = |_| Node { parent: None, cost: P::Cost::INFINITE };
            table.absorb(&mut batch, (0, &context), unreached, |_, (to, _), way: Node<P::Cost>| {
                edges.extend(way.parent.map(|from| (to.index() as u32, from.index() as u32, way.cost)));
            })?;
            continue;
        }
        let (id, state) = (NodeId::at(next), table.state(NodeId::at(next)));
        goals.extend(puzzle.is_goal(&state).then_some(next as u32));
        expander.expand(&state, P::Cost::ZERO, |_, child, cost| {
            batch.send(table, child, Node { parent: Some(id), cost }, |_| true);
            sent += 1;
        })?;
        next += 1;
    }

    // A counting sort by target.
    let mut bounds = vec![0; table.len() + 1];
    edges.iter().for_each(|&(to, ..)| bounds[to as usize] += 1);
    (1..bounds.len()).for_each(|state| bounds[state] += bounds[state - 1]);
    let mut moves = vec![(0, P::Cost::ZERO); edges.len()];
    for (to, from, cost) in edges {
        expander.check()?;
        bounds[to as usize] -= 1;
        moves[bounds[to as usize]] = (from, cost);
    }
    memory.set(size_of_val(&moves[..]) + size_of_val(&bounds[..]))?;
    Ok(Turned { goals, bounds, moves, _memory: memory })
}

impl<C: Cost> Puzzle for Turned<C> {
    type State = u32;
    /// The sort key of its cost.
    type Move = u64;
    type Cost = C;

    fn start(&self) -> u32 {
        0
    }
    #[inline(always)]
    fn moves(&self, &state: &u32, out: &mut impl Moves<u64, u32>) {
        for &(from, cost) in &self.moves[self.bounds[state as usize]..self.bounds[state as usize + 1]] {
            out.add(cost.key(), from);
        }
    }
    fn is_goal(&self, _: &u32) -> bool {
        false
    }
    fn cost(&self, _: &u32, &key: &u64, _: &u32) -> C {
        C::from_key(key)
    }
    fn dense(&self) -> Option<&impl Dense<u32>> {
        Some(self)
    }
}

impl<C: Cost> Dense<u32> for Turned<C> {
    fn index_count(&self) -> usize {
        self.bounds.len() - 1
    }
    fn index(&self, &state: &u32) -> usize {
        state as usize
    }
}
