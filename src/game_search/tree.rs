//! Monte Carlo tree search for two sides, which also backs up bounds on the score (Cazenave and Saffidine 2011).

use std::ops::Range;

use super::analyst::{Analyst, Wanted};
use super::game::{Game, by_move};
use super::proof::{Narrowing, Proofs};
use super::sampler::Sampler;
use super::slots::owned_bytes;
use crate::engine::{Analysis, Context, Halt, Meter};
use crate::machine::hash_of;
use crate::puzzle::{Dice, Opponent, Score, bounds_before_move, final_score};
use crate::{Puzzle, Reason};

/// The iterations for a move and for an analysis, if nothing limits them.
const UNLIMITED_ITERATIONS: (u64, u64) = (2_000, 200_000);
/// A leaf gets its moves at this visit.
const RIPE: u32 = 3;
/// With no limit on memory the tree stops growing at this size, and its leaves are only sampled more.
const MOST_BYTES: usize = 1 << 30;
/// Finding the plies of a proved outcome may generate as many states as the tree did, and this many more.
const FINISHING_WORK: u64 = 100_000;

#[derive(Clone, Copy)]
pub(crate) struct TreeOptions {
    pub iterations: Option<u64>,
    pub exploration: f64,
    pub rollout: u64,
}

struct Node<S> {
    state: S,
    probability: f64,
    keeps_turn: bool,
    visits: u32,
    bounds: (Score, Score),
    /// Empty in a leaf.
    choices: Range<usize>,
}

/// A move. Its figures are for the side that makes it.
struct Choice {
    outcomes: Range<usize>,
    rank: i32,
    visits: f64,
    total: f64,
    bounds: (Score, Score),
}

/// The result, from -1 to 1, if the bounds leave only one.
fn result_of((least, greatest): (Score, Score)) -> Option<f64> {
    (least.signum() == greatest.signum()).then(|| least.signum().into())
}

pub(crate) struct Tree<'a, P: Puzzle, O> {
    game: Game<'a, P, O>,
    options: TreeOptions,
    nodes: Vec<Node<P::State>>,
    choices: Vec<Choice>,
    /// The nodes and the choices of the current iteration.
    path: Vec<(usize, usize)>,
    dice: Dice,
    sampler: Sampler<P::State>,
    searches: u64,
}

impl<'a, P: Puzzle, O: Opponent<P::State, P::Move>> Tree<'a, P, O> {
    pub fn new(game: Game<'a, P, O>, options: TreeOptions) -> Self {
        let (nodes, choices, path) = (Vec::new(), Vec::new(), Vec::new());
        Self { game, options, nodes, choices, path, dice: Dice::new(0), sampler: Sampler::new(), searches: 0 }
    }

    /// Samples games until the result is proved, or says why it stopped.
    fn grow(&mut self, iterations: u64, context: &Context) -> Result<(), Halt> {
        let (mut meter, mut memory) = (context.meter(), context.memory());
        let node_bytes = size_of::<Node<P::State>>() + owned_bytes(self.game.puzzle, &self.nodes[0].state);
        // A vector may double.
        let room = context.memory_left().map_or(MOST_BYTES, |left| (left / 3).min(MOST_BYTES as u64) as usize);
        for _ in 0..iterations {
            if result_of(self.nodes[0].bounds).is_some() {
                return Ok(());
            }
            meter.check()?;
            let bytes = self.nodes.len() * node_bytes + size_of_val(&self.choices[..]);
            self.iterate(bytes < room && memory.set(bytes).is_ok(), &mut meter)?;
        }
        Err(Reason::Incomplete.into())
    }

    /// Descends to a leaf, samples a game from there, and backs its result up.
    fn iterate(&mut self, may_grow: bool, meter: &mut Meter<'_>) -> Result<(), Halt> {
        let mut node = 0;
        self.path.clear();
        let mut result = loop {
            meter.expand()?;
            self.nodes[node].visits = self.nodes[node].visits.saturating_add(1);
            let Node { ref state, ref choices, visits, bounds, .. } = self.nodes[node];
            if may_grow && choices.is_empty() && visits >= RIPE && result_of(bounds).is_none() {
                self.sampler.visit(self.game, state, meter)?;
                meter.generate(self.expand(node)?);
            }
            if let Some(result) = result_of(self.nodes[node].bounds) {
                break result;
            }
            let Some(choice) = self.select(node) else { break self.roll_out(self.nodes[node].state.clone(), meter)? };
            self.path.push((node, choice));
            let (outcomes, mut left) = (self.choices[choice].outcomes.clone(), self.dice.fraction());
            let is_drawn = |&outcome: &usize| {
                left -= self.nodes[outcome].probability;
                left < 0.0
            };
            node = outcomes.clone().find(is_drawn).unwrap_or(outcomes.start);
        };
        while let Some((parent, choice)) = self.path.pop() {
            result = if self.nodes[node].keeps_turn { result } else { -result };
            let bounds = self.bounds_of_move(self.choices[choice].outcomes.clone());
            let own = &mut self.choices[choice];
            (own.visits, own.total) = (own.visits + 1.0, own.total + result);
            if std::mem::replace(&mut own.bounds, bounds) != bounds {
                self.tighten(parent);
            }
            let (least, greatest) = self.nodes[parent].bounds;
            result = result.max(least.signum().into()).min(greatest.signum().into());
            node = parent;
        }
        Ok(())
    }

    /// Gives a leaf its moves, and returns how many states they lead to.
    fn expand(&mut self, node: usize) -> Result<usize, Halt> {
        let (game, mut successors, first) = (self.game, Vec::new(), self.choices.len());
        game.successors(&self.nodes[node].state, &mut successors)?;
        let (count, mut next) = (successors.len(), self.nodes.len());
        for outcomes in by_move(&successors) {
            let (rank, outcomes) = (outcomes[0].rank, next..next + outcomes.len());
            next = outcomes.end;
            self.choices.push(Choice { outcomes, rank, visits: 0.0, total: 0.0, bounds: (0, 0) });
        }
        self.nodes.extend(successors.into_iter().map(|next| Node {
            bounds: game.bounds(&next.state),
            state: next.state,
            probability: next.probability,
            keeps_turn: next.keeps_turn,
            visits: 0,
            choices: 0..0,
        }));
        for choice in first..self.choices.len() {
            self.choices[choice].bounds = self.bounds_of_move(self.choices[choice].outcomes.clone());
        }
        self.nodes[node].choices = first..self.choices.len();
        self.tighten(node);
        Ok(count)
    }

    /// Whatever chance does.
    fn bounds_of_move(&self, outcomes: Range<usize>) -> (Score, Score) {
        let each = self.nodes[outcomes].iter().map(|next| bounds_before_move(next.bounds, next.keeps_turn));
        each.fold((Score::MAX, Score::MIN), |all, own| (all.0.min(own.0), all.1.max(own.1)))
    }

    /// Brings an expanded node's bounds up to date with those of its moves.
    fn tighten(&mut self, node: usize) {
        let Node { state, choices, bounds, .. } = &mut self.nodes[node];
        let each = self.choices[choices.clone()].iter().map(|choice| choice.bounds);
        *bounds = match each.reduce(|best, own| (best.0.max(own.0), best.1.max(own.1))) {
            Some((least, greatest)) => (least.max(bounds.0), greatest.min(bounds.1)),
            None => [final_score(self.game.opponent, state); 2].into(),
        };
    }

    /// Of the moves that could improve on the result which is certain, the one with the highest upper confidence bound.
    fn select(&self, node: usize) -> Option<usize> {
        let Node { choices, visits, bounds, .. } = &self.nodes[node];
        // Results range over 2.
        let scale = 2.0 * self.options.exploration * f64::from(*visits).ln().sqrt();
        let bound = |choice: usize| match &self.choices[choice] {
            Choice { visits: 0.0, rank, .. } => 1e300 + 1e290 * f64::from(*rank),
            Choice { visits, total, .. } => total / visits + scale / visits.sqrt(),
        };
        let open = choices.clone().filter(|&choice| self.choices[choice].bounds.1.signum() > bounds.0.signum());
        open.map(|choice| (choice, bound(choice))).min_by(|a, b| b.1.total_cmp(&a.1)).map(|best| best.0)
    }

    /// The result of random moves for the side to move, except that nobody misses a move that wins at once.
    fn roll_out(&mut self, mut state: P::State, meter: &mut Meter<'_>) -> Result<f64, Halt> {
        let (game, side) = (self.game, self.game.opponent.turn(&state));
        let mut steps = 0..self.options.rollout;
        let result = loop {
            if let Some(result) = result_of(game.bounds(&state)) {
                break result;
            } else if steps.next().is_none() {
                if let Some(score) = game.end(&state) {
                    break score.signum().into();
                }
                let value = game.evaluate(&state)?;
                break if game.has_chance() { value.clamp(-1.0, 1.0) } else { value / (1.0 + value.abs()) };
            }
            meter.expand()?;
            let mover = Some(game.opponent.turn(&state));
            let wins = |next: &P::State| game.puzzle.is_goal(next) && game.opponent.winner(next) == mover;
            match game.random_move(&state, |next| !game.has_chance() && wins(next), &mut self.dice, meter)? {
                Some(next) => state = next,
                None => break final_score(game.opponent, &state).signum().into(),
            }
        };
        Ok(if game.opponent.turn(&state) == side { result } else { -result })
    }

    /// The best move of the root: the quickest proved win, or else the most tried of those that may do best.
    fn verdict(&self, stopped: Reason) -> Analysis {
        let Node { choices, bounds, .. } = &self.nodes[0];
        let mean = |choice: &Choice| choice.total / choice.visits.max(1.0);
        let merit = |choice: &Choice| {
            let (least, greatest) = choice.bounds;
            let is_safe_bet = least == 0 || (greatest >= 0 && (bounds.0 < 0 || mean(choice) > 0.0));
            let promise = if least == 0 && mean(choice) <= 0.0 { 0.0 } else { choice.visits };
            (least.max(0), greatest.min(0), is_safe_bet, promise, choice.rank)
        };
        let moves = self.choices[choices.clone()].iter().enumerate();
        let best = moves.reduce(|best, other| if merit(other.1) > merit(best.1) { other } else { best });
        let mut analysis = Analysis::unproved(Vec::from_iter(best.map(|best| best.0)), stopped);
        analysis.evaluation = result_of(*bounds).or(best.map(|best| mean(best.1)));
        if self.game.has_chance() { analysis } else { analysis.with_scores(*bounds) }
    }
}

impl<P: Puzzle, O: Opponent<P::State, P::Move>> Analyst<P::State> for Tree<'_, P, O> {
    fn analyse(&mut self, state: &P::State, wanted: Wanted, context: &Context) -> Result<Analysis, Halt> {
        let (game, before) = (self.game, context.effort().generated);
        self.searches += 1;
        self.dice = Dice::new(hash_of(&(context.seed(), self.searches)));
        let (state, bounds) = (state.clone(), game.bounds(state));
        self.nodes = vec![Node { state, probability: 1.0, keeps_turn: true, visits: 0, bounds, choices: 0..0 }];
        self.choices.clear();
        self.expand(0)?;
        let unlimited = if wanted == Wanted::Move { UNLIMITED_ITERATIONS.0 } else { UNLIMITED_ITERATIONS.1 };
        let iterations = self.options.iterations.unwrap_or(if context.is_limited() { u64::MAX } else { unlimited });
        let mut analysis = match self.grow(iterations, context) {
            Ok(()) => self.verdict(Reason::Incomplete),
            Err(Halt::Stopped(reason)) => self.verdict(reason),
            Err(fault) => return Err(fault),
        };
        let root = self.nodes.swap_remove(0);
        (self.nodes, self.choices) = (Vec::new(), Vec::new());

        // Sampling is a poor way to show that no win is quicker.
        if !game.has_chance() && result_of(root.bounds).is_some() {
            let (mut proofs, mut known) = (Proofs::new(game, 1), Narrowing::new(root.bounds, None));
            let finished = context.stage(context.effort().generated - before + FINISHING_WORK, |stage| {
                while proofs.narrow(&root.state, &mut known, stage)? {}
                proofs.conclude(&root.state, &mut known, wanted, stage)
            });
            match finished {
                Ok(Some(solved)) => return Ok(solved),
                Err(fault @ Halt::Fault(_)) => return Err(fault),
                _ => analysis = known.improve(analysis),
            }
        }
        Ok(analysis)
    }

    fn new_game(&mut self) {
        self.searches = 0;
    }

    fn paces_itself(&self) -> bool {
        self.options.iterations.is_none()
    }
}
