//! The exact value of every afterstate that a game can reach.

mod cycles;
mod edges;

use std::borrow::Cow;

use cycles::{Cycles, Ranks};
use edges::{ENDLESS, Edge, GAME_OVER, back_up};

use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Error, Halt, Meter, Player, Reason, Turn, play};
use crate::game_search::{Tablebase, against};
use crate::machine::hash_of;
use crate::puzzle::{Chance, Dice, for_each_move, for_each_outcome, if_offered};
use crate::registry::{Batch, Indexing, NodeId, Table, Values};

/// Plays a game of chance perfectly, and reports the exact mean score of doing so as
/// [`expected_score`](crate::Report::expected_score).
///
/// This is value iteration (Bellman 1957). It stores a value for every afterstate that the game can reach, one of each
/// [equivalent set](Chance::canonical_after), so it suits games with up to some hundred million. Parts of the game
/// without cycles take one pass, and the rest is swept until it settles. Values are for the game played to its end,
/// whatever the limit on steps, so only ways of playing that are sure to end it count. If there is none, or they score
/// without bound, it stops as incomplete.
///
/// With an [`Opponent`](crate::puzzle::Opponent) too, it plays both sides, and endless play is a draw. The expected score is the first
/// side's odds of a win, less those of a loss.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct ValueIteration {}

impl Engine for ValueIteration {
    fn name(&self) -> &'static str {
        "ValueIteration"
    }

    fn about(&self) -> &'static str {
        "Works out every position of a small game of chance. Plays perfectly, and reports the exact expected score."
    }

    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        puzzle.chance().is_none().then(|| "needs a game with the `Chance` capability".to_owned())
    }

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        play(self, puzzle, start, context)
    }

    fn player<'a, P: Puzzle>(&'a self, puzzle: &'a P) -> Option<Box<dyn Player<P> + 'a>> {
        if puzzle.chance().is_some() && puzzle.opponent().is_some() {
            return against(puzzle.opponent(), puzzle, Tablebase::new);
        }
        if_offered(puzzle.chance(), |chance| -> Box<dyn Player<P>> {
            Box::new(Perfect { puzzle, chance, values: None, ranks: Ranks::default() })
        })
    }
}

/// A value that is not known yet is one of two NaNs.
const UNSEEN: f64 = f64::from_bits(0x7ff8_0000_0000_0001);
const IN_PROGRESS: f64 = f64::from_bits(0x7ff8_0000_0000_0002);

struct Perfect<'a, P: Puzzle, C: Chance<P::State, P::Move>> {
    puzzle: &'a P,
    chance: &'a C,
    /// Kept from game to game, and extended if a judge sends a state that it lacks.
    values: Option<Table<Values<C::After>, f64>>,
    ranks: Ranks,
}

/// What perfect play makes of one state.
struct Solved {
    value: f64,
    /// The places of the moves that it may make.
    choices: Vec<usize>,
    /// The value of each move.
    moves: Vec<f64>,
}

impl<P: Puzzle, C: Chance<P::State, P::Move>> Perfect<'_, P, C> {
    fn solve(&mut self, state: &P::State, context: &Context) -> Result<Solved, Halt> {
        // A halt leaves values half done, so they are put back only on success.
        let values = self.values.take().unwrap_or_else(|| Table::new(Values::new(), Indexing::Ids, &context));
        let mut ranks = std::mem::take(&mut self.ranks);
        let mut solver = Solver {
            puzzle: self.puzzle,
            chance: self.chance,
            context,
            meter: context.meter(),
            values,
            edges: Vec::new(),
            targets: Batch::default(),
            cycles: Cycles::default(),
        };
        solver.meter.expand()?;
        solver.list_moves(state, 1.0);
        solver.find_targets()?;
        for edge in 0..solver.edges.len() {
            solver.descend(solver.edges[edge].target)?;
        }
        solver.cycles.solve(solver.values.data_mut(), &mut ranks, &mut solver.meter)?;
        let value = back_up(&solver.edges, solver.values.data());
        let choices = ranks.choices(&solver.edges, solver.values.data());
        let moves = solver.edges.iter().map(|edge| edge.value(solver.values.data())).collect();
        (self.values, self.ranks) = (Some(solver.values), ranks);
        if value == ENDLESS { Err(Reason::Incomplete.into()) } else { Ok(Solved { value, choices, moves }) }
    }
}

impl<P: Puzzle, C: Chance<P::State, P::Move>> Player<P> for Perfect<'_, P, C> {
    fn choose(&mut self, turn: &Turn<'_, P>, context: &Context) -> Result<Option<usize>, Halt> {
        let choices = self.solve(turn.state, context)?.choices;
        Ok(choices.get(Dice::new(hash_of(&(context.seed(), turn.steps_left))).below(choices.len())).copied())
    }

    fn expected_score(&mut self, state: &P::State, context: &Context) -> Result<Option<f64>, Halt> {
        Ok(Some(self.solve(state, context)?.value))
    }

    fn appraise(&mut self, turn: &Turn<'_, P>, context: &Context) -> Result<Vec<(usize, f64)>, Halt> {
        let Solved { choices, moves, .. } = self.solve(turn.state, context)?;
        let mut ranked: Vec<_> = moves.into_iter().enumerate().collect();
        // Of equal moves, some may never end the game.
        ranked.sort_by(|a, b| choices.contains(&b.0).cmp(&choices.contains(&a.0)).then(b.1.total_cmp(&a.1)));
        Ok(ranked)
    }
}

#[derive(Clone, Copy)]
struct Target {
    edge: usize,
    /// What the afterstate is taken to own: as much as the state that it was made from.
    heap_bytes: usize,
}

struct Solver<'a, P: Puzzle, C: Chance<P::State, P::Move>> {
    puzzle: &'a P,
    chance: &'a C,
    context: &'a Context,
    meter: Meter<'a>,
    values: Table<Values<C::After>, f64>,
    /// The edges of the afterstates in progress, one after another.
    edges: Vec<Edge>,
    /// The afterstates of the edges just listed, which still need an id.
    targets: Batch<C::After, Target>,
    cycles: Cycles,
}

impl<P: Puzzle, C: Chance<P::State, P::Move>> Solver<'_, P, C> {
    #[inline(always)]
    fn list_moves(&mut self, state: &P::State, probability: f64) {
        let (chance, first) = (self.chance, self.edges.len());
        if !self.puzzle.is_goal(state) {
            for_each_move(self.puzzle, state, |mv, next| {
                let target = Target { edge: self.edges.len(), heap_bytes: self.puzzle.heap_bytes(&next) };
                let after = chance.afterstate(&mv, next);
                let gain = chance.reward(state, &mv, &after);
                let known = self.targets.add(&self.values, Cow::Owned(chance.canonical_after(after)), target);
                self.meter.generate(1);
                self.edges.push(Edge {
                    gain,
                    probability: -1.0,
                    target: known.map_or(GAME_OVER, |id| id.index() as u32),
                });
            });
        }
        match self.edges[first..].last_mut() {
            Some(last) => last.probability = probability,
            None => self.edges.push(Edge { gain: chance.payoff(state), probability, target: GAME_OVER }),
        }
    }

    #[inline(always)]
    fn find_targets(&mut self) -> Result<(), Halt> {
        let mut owned_bytes = 0;
        self.values.absorb(
            &mut self.targets,
            &self.context,
            || UNSEEN,
            #[inline(always)]
            |target, id, is_new| {
                self.edges[target.edge].target = id.index() as u32;
                owned_bytes += if is_new { target.heap_bytes } else { 0 };
            },
        )?;
        self.values.count_bytes(owned_bytes);
        Ok(())
    }

    #[inline(always)]
    fn has(&self, id: u32, mark: f64) -> bool {
        self.values.data().get(id as usize).is_some_and(|value| value.to_bits() == mark.to_bits())
    }

    /// Values all that `root` leads to, depth first, and notes what depends on a cycle.
    fn descend(&mut self, root: u32) -> Result<(), Halt> {
        // For each afterstate in progress: its id, its first edge, and its next edge to follow.
        let mut stack: Vec<(u32, usize, usize)> = Vec::new();
        let (mut next, mut memory) = (Some(root).filter(|&root| self.has(root, UNSEEN)), self.context.memory());
        loop {
            if let Some(id) = next {
                self.meter.expand()?;
                memory.set(size_of::<Edge>() * (self.edges.capacity() + stack.capacity()))?;
                self.values.data_mut()[id as usize] = IN_PROGRESS;
                stack.push((id, self.edges.len(), self.edges.len()));
                let (after, mut total) = (self.values.state(NodeId::at(id as usize)).into_owned(), 0.0);
                for_each_outcome(self.chance, &after, |probability, state| {
                    total += probability.abs();
                    if probability > 0.0 {
                        self.list_moves(&state, probability);
                    }
                });
                Error::unless_certain(total, &after)?;
                self.find_targets()?;
            }
            let Some((id, first, cursor)) = stack.last_mut() else { return Ok(()) };
            let unseen = self.edges[*cursor..].iter().position(|edge| self.has(edge.target, UNSEEN));
            next = unseen.map(|skipped| {
                *cursor += skipped + 1;
                self.edges[*cursor - 1].target
            });
            if next.is_none() {
                self.finish(*id, *first)?;
                stack.pop();
            }
        }
    }

    #[inline(always)]
    fn finish(&mut self, id: u32, first: usize) -> Result<(), Halt> {
        let edges = &self.edges[first..];
        let value = back_up(edges, self.values.data());
        if !value.is_finite() && edges.iter().all(|edge| edge.rest(self.values.data()) != ENDLESS) {
            let after = self.values.state(NodeId::at(id as usize));
            return Err(Error::BadPuzzle(format!("a reward or a payoff after {after:?} is not a finite number")).into());
        }
        if edges.iter().any(|edge| self.has(edge.target, IN_PROGRESS) || self.cycles.holds(edge.target)) {
            self.values.count_bytes(size_of_val(edges) + Cycles::BYTES_EACH);
            self.cycles.add(id, edges)?;
        }
        self.values.data_mut()[id as usize] = value;
        self.edges.truncate(first);
        Ok(())
    }
}
