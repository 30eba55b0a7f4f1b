//! The exact value of every afterstate that a game can reach.

use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Error, Halt, Meter, Player, Reason, Turn, play};
use crate::puzzle::{Chance, Dice, for_each_move, for_each_outcome};
use crate::store::{Visited, hash_of, reserve};

/// Sweeps end when no value moves by more than this share of the largest.
const PRECISION: f64 = 1e-13;
/// If this many sweeps do not reduce the change, some way of playing scores without bound.
const PATIENCE: u64 = 100_000;

/// Plays a game of chance perfectly, and reports the exact mean score of doing so as
/// [`expected_score`](crate::Report::expected_score).
///
/// It stores a value for every afterstate that the game can reach, one of each
/// [equivalent set](Chance::canonical_after), so it suits games with up to some hundred million. Parts of the game
/// without cycles take one pass, and the rest is swept until it settles. Values are for the game played to its end,
/// whatever the limit on steps. If some way of playing scores without bound, it stops as incomplete.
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
        Some(Box::new(Perfect { puzzle, chance: puzzle.chance()?, values: None }))
    }
}

/// A value that is not known yet is one of two NaNs.
const UNSEEN: f64 = f64::from_bits(0x7ff8_0000_0000_0001);
const IN_PROGRESS: f64 = f64::from_bits(0x7ff8_0000_0000_0002);
const GAME_OVER: u32 = u32::MAX;

struct Perfect<'a, P: Puzzle, C: Chance<P::State, P::Move>> {
    puzzle: &'a P,
    chance: &'a C,
    /// Kept from game to game, and extended if a judge sends a state that it lacks.
    values: Option<Visited<C::After, f64>>,
}

impl<P: Puzzle, C: Chance<P::State, P::Move>> Perfect<'_, P, C> {
    /// The value of each move from `state`.
    fn values_of_moves(&mut self, state: &P::State, context: &Context) -> Result<Vec<f64>, Halt> {
        // A halt leaves values half done, so they are put back only on success.
        let values = self.values.take().unwrap_or_else(|| Visited::hashed(context));
        let mut solver = Solver {
            puzzle: self.puzzle,
            chance: self.chance,
            context,
            meter: context.meter(),
            values,
            edges: Vec::new(),
            targets: Vec::new(),
            cyclic: Vec::new(),
            cyclic_edges: Vec::new(),
            is_cyclic: Vec::new(),
        };
        solver.meter.expand()?;
        solver.list_moves(state, 1.0);
        solver.find_targets()?;
        for edge in 0..solver.edges.len() {
            solver.descend(solver.edges[edge].target)?;
        }
        solver.sweep()?;
        let moves = solver.edges.iter().map(|edge| edge.value(&solver.values.notes)).collect();
        self.values = Some(solver.values);
        Ok(moves)
    }
}

impl<P: Puzzle, C: Chance<P::State, P::Move>> Player<P> for Perfect<'_, P, C> {
    fn choose(&mut self, turn: &Turn<'_, P>, context: &Context) -> Result<Option<usize>, Halt> {
        let values = self.values_of_moves(turn.state, context)?;
        let best = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        // A move that only passes ties with the best, so always taking the first might never end the game.
        let ties: Vec<_> = (0..values.len()).filter(|&place| values[place] >= best - best.abs() * 1e-11).collect();
        Ok(ties.get(Dice::new(hash_of(&(context.seed(), turn.steps_left))).below(ties.len())).copied())
    }

    fn expected_score(&mut self, state: &P::State, context: &Context) -> Result<Option<f64>, Halt> {
        Ok(self.values_of_moves(state, context)?.into_iter().reduce(f64::max))
    }
}

/// A move in one outcome of an afterstate, or the end of the game there.
#[derive(Clone, Copy)]
struct Edge {
    /// The move's reward, or the payoff.
    gain: f64,
    /// The outcome's probability on its last edge, and -1 on the others.
    probability: f64,
    target: u32,
}

impl Edge {
    #[inline(always)]
    fn value(&self, values: &[f64]) -> f64 {
        // An afterstate in progress counts as 0 until the sweeps.
        self.gain + values.get(self.target as usize).filter(|value| !value.is_nan()).unwrap_or(&0.0)
    }
}

/// The mean over the outcomes of the best move in each.
#[inline(always)]
fn back_up(edges: &[Edge], values: &[f64]) -> f64 {
    let (mut mean, mut best) = (0.0, f64::NEG_INFINITY);
    for edge in edges {
        best = best.max(edge.value(values));
        if edge.probability >= 0.0 {
            (mean, best) = (mean + edge.probability * best, f64::NEG_INFINITY);
        }
    }
    mean
}

struct Solver<'a, P: Puzzle, C: Chance<P::State, P::Move>> {
    puzzle: &'a P,
    chance: &'a C,
    context: &'a Context,
    meter: Meter<'a>,
    values: Visited<C::After, f64>,
    /// The edges of the afterstates in progress, one after another.
    edges: Vec<Edge>,
    /// The edges just listed that still need an id, with their afterstates' keys.
    targets: Vec<(usize, u64, C::After)>,
    /// The afterstates that lead to a cycle, children first, each with the end of its edges in `cyclic_edges`.
    cyclic: Vec<(u32, usize)>,
    cyclic_edges: Vec<Edge>,
    /// By id. Only as long as it needs to be.
    is_cyclic: Vec<bool>,
}

impl<P: Puzzle, C: Chance<P::State, P::Move>> Solver<'_, P, C> {
    #[inline(always)]
    fn list_moves(&mut self, state: &P::State, probability: f64) {
        let (chance, first) = (self.chance, self.edges.len());
        if !self.puzzle.is_goal(state) {
            for_each_move(self.puzzle, state, |mv, next| {
                let after = chance.afterstate(&mv, next);
                let gain = chance.reward(state, &mv, &after);
                let after = chance.canonical_after(after);
                let key = hash_of(&after);
                self.values.prefetch_slot(key);
                self.targets.push((self.edges.len(), key, after));
                self.edges.push(Edge { gain, probability: -1.0, target: GAME_OVER });
            });
        }
        match self.edges[first..].last_mut() {
            Some(last) => last.probability = probability,
            None => self.edges.push(Edge { gain: chance.payoff(state), probability, target: GAME_OVER }),
        }
    }

    #[inline(always)]
    fn find_targets(&mut self) -> Result<(), Reason> {
        self.meter.generate(self.targets.len());
        self.values.make_room(self.targets.len(), self.context)?;
        self.targets.iter().for_each(|&(_, key, _)| self.values.prefetch_known(key, true));
        for (edge, key, after) in self.targets.drain(..) {
            self.edges[edge].target = self.values.insert(key, after, UNSEEN).unwrap_or_else(|known| known);
        }
        Ok(())
    }

    #[inline(always)]
    fn has(&self, id: u32, mark: f64) -> bool {
        self.values.notes.get(id as usize).is_some_and(|value| value.to_bits() == mark.to_bits())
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
                self.values.notes[id as usize] = IN_PROGRESS;
                stack.push((id, self.edges.len(), self.edges.len()));
                let (after, mut total, mut heap_bytes) = (self.values.states[id as usize].clone(), 0.0, 0);
                for_each_outcome(self.chance, &after, |probability, state| {
                    total += probability.abs();
                    heap_bytes = self.puzzle.heap_bytes(&state);
                    if probability > 0.0 {
                        self.list_moves(&state, probability);
                    }
                });
                if !(1.0 - 1e-6..=1.0 + 1e-6).contains(&total) {
                    return Err(
                        Error::BadPuzzle(format!("the probabilities after {after:?} sum to {total}, not 1")).into()
                    );
                }
                self.values.other_bytes += heap_bytes;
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
        let value = back_up(edges, &self.values.notes);
        if !value.is_finite() {
            let after = &self.values.states[id as usize];
            return Err(Error::BadPuzzle(format!("a reward or a payoff after {after:?} is not a finite number")).into());
        }
        let loops =
            |edge: &Edge| self.has(edge.target, IN_PROGRESS) || self.is_cyclic.get(edge.target as usize) == Some(&true);
        if edges.iter().any(loops) {
            self.values.other_bytes += size_of_val(edges) + 17;
            reserve(&mut self.cyclic_edges, edges.len())?;
            self.cyclic_edges.extend(edges);
            self.cyclic.push((id, self.cyclic_edges.len()));
            self.is_cyclic.resize(self.values.len(), false);
            self.is_cyclic[id as usize] = true;
        }
        self.values.notes[id as usize] = value;
        self.edges.truncate(first);
        Ok(())
    }

    /// Settles the values that depend on a cycle.
    fn sweep(&mut self) -> Result<(), Halt> {
        if self.settle()? {
            // Values that fell began too high, and a move that only passes would have kept such a value for ever.
            // Rising from below, they reach the best that a game which ends can score.
            let largest = self.values.notes.iter().fold(0.0, |largest, value| value.abs().max(largest));
            self.cyclic.iter().for_each(|&(id, _)| self.values.notes[id as usize] -= 2.0 * largest);
            self.settle()?;
        }
        Ok(())
    }

    /// Sweeps until nothing changes. True if a value ever fell.
    fn settle(&mut self) -> Result<bool, Halt> {
        let (mut has_fallen, mut earlier_change) = (false, f64::INFINITY);
        for sweep in 1u64.. {
            let (mut first, mut change, mut largest) = (0, 0f64, 0f64);
            for &(id, end) in &self.cyclic {
                self.meter.expand()?;
                let value = back_up(&self.cyclic_edges[first..end], &self.values.notes);
                let rise = value - std::mem::replace(&mut self.values.notes[id as usize], value);
                has_fallen |= rise < -1e-9 * value.abs();
                (first, change, largest) = (end, change.max(rise.abs()), largest.max(value.abs()));
            }
            if change <= PRECISION * largest {
                break;
            }
            if sweep % PATIENCE == 0 && std::mem::replace(&mut earlier_change, change) * 0.999 <= change {
                return Err(Reason::Incomplete.into());
            }
        }
        Ok(has_fallen)
    }
}
