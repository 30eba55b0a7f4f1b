//! Every position that a game can reach, and the moves between them.

use std::borrow::Cow;

use super::game::{Game, Successor};
use super::sampler::Sampler;
use crate::engine::{Context, Halt, Memory};
use crate::puzzle::{Opponent, Score, final_score};
use crate::registry::{Indexing, NodeId, Table, reserve, try_push};
use crate::{Puzzle, Reason};

/// A move, or one of its outcomes: the position that it leads to, and two flags.
#[derive(Clone, Copy)]
pub(super) struct Edge(u32);

impl Edge {
    const MOST_POSITIONS: usize = 1 << 30;

    pub fn target(self) -> usize {
        (self.0 >> 2) as usize
    }

    pub fn keeps_turn(self) -> bool {
        self.0 & 1 != 0
    }

    /// Whether it is the last outcome of its move.
    pub fn ends_move(self) -> bool {
        self.0 & 2 != 0
    }
}

/// The positions by number, without their types. The first is where the exploring began.
pub(super) struct Graph {
    /// Where the edges of each position begin, and where the last one's end.
    firsts: Vec<u32>,
    pub edges: Vec<Edge>,
    /// Of each edge, in a game with chance.
    pub probabilities: Vec<f64>,
    /// Of the games that are over. The others have 0.
    pub scores: Vec<Score>,
}

impl Graph {
    pub fn len(&self) -> usize {
        self.scores.len()
    }

    pub fn edges_of(&self, position: usize) -> std::ops::Range<usize> {
        self.firsts[position] as usize..self.firsts[position + 1] as usize
    }
}

pub(super) struct Positions<'a, P: Puzzle, O> {
    game: Game<'a, P, O>,
    states: Table<&'a P, ()>,
    pub graph: Graph,
    memory: Memory,
}

impl<'a, P: Puzzle, O: Opponent<P::State, P::Move>> Positions<'a, P, O> {
    /// What a position and an edge take beside the state, with their shares of the work that follows.
    const BYTES_EACH: (usize, usize) = (24, 8);

    pub fn new(game: Game<'a, P, O>, start: &P::State, context: &Context) -> Result<Self, Halt> {
        let mut states = Table::new(game.puzzle, Indexing::CompactIds, &context);
        states.insert(Cow::Owned(game.stored(start.clone())), (), &context)?;
        let graph = Graph { firsts: vec![0], edges: Vec::new(), probabilities: Vec::new(), scores: Vec::new() };
        Ok(Self { game, states, graph, memory: context.memory() })
    }

    pub fn find(&self, state: &P::State) -> Option<usize> {
        self.states.find(&self.game.stored(state.clone())).map(NodeId::index)
    }

    /// Goes on until it has every position, or else more than `most`, and says which. After a stop for lack of memory it must be dropped.
    pub fn explore(&mut self, most: usize, context: &Context) -> Result<bool, Halt> {
        let (game, Graph { firsts, edges, probabilities, scores }) = (self.game, &mut self.graph);
        let (mut meter, mut sampler, mut successors) = (context.meter(), Sampler::new(), Vec::new());
        while scores.len() < self.states.len() {
            if self.states.len() > most {
                return Ok(false);
            }
            let state = self.states.state(NodeId::at(scores.len()));
            if !game.puzzle.is_goal(&state) {
                meter.expand()?;
                sampler.visit(game, &state, &meter)?;
                game.successors(&state, &mut successors)?;
                meter.generate(successors.len());
            }
            let score = if successors.is_empty() { final_score(game.opponent, &state) } else { 0 };

            let count = u32::try_from(edges.len() + successors.len()).map_err(|_| Reason::Memory)?;
            self.memory
                .set(Self::BYTES_EACH.0 * scores.len() + Self::BYTES_EACH.1 * (edges.len() + probabilities.len()))?;
            reserve(edges, successors.len())?;
            let mut listed = successors.drain(..).peekable();
            while let Some(Successor { place, probability, keeps_turn, state, .. }) = listed.next() {
                let target = self.states.insert(Cow::Owned(game.stored(state)), (), &context)?.0.index();
                if target >= Edge::MOST_POSITIONS {
                    return Err(Reason::Memory.into());
                }
                let ends_move = listed.peek().is_none_or(|next| next.place != place);
                edges.push(Edge((target as u32) << 2 | u32::from(ends_move) << 1 | u32::from(keeps_turn)));
                if game.has_chance() {
                    try_push(probabilities, probability)?;
                }
            }
            try_push(firsts, count)?;
            try_push(scores, score)?;
        }
        Ok(true)
    }
}
