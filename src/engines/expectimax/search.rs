//! The search for one move.

use std::time::Duration;

use crate::Puzzle;
use crate::engine::{Context, Meter, Reason};
use crate::engines::pace::Pace;
use crate::machine::hash_of;
use crate::puzzle::{Chance, Dice, for_each_move, for_each_outcome};

/// The depth that a certain outcome uses up in a calibrated search, and what each halving of its odds adds.
const CERTAIN_DEPTH: f32 = 0.5;
const DEPTH_PER_HALVING: f32 = 0.3;
/// The part of the doubt by which a move's evaluation may trail and still be searched.
const FUTILITY: f64 = 0.25;
/// The most that a doubtful choice may multiply its allowance by.
const HIGHEST_STAKES: f64 = 8.0;

/// How far a search trades exactness for depth.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Selection {
    None,
    /// Two moves at an inner turn, sampled outcomes, and rare ones a move short.
    Plain,
    /// Values from any depths can be compared. So likely lines also go deeper, and futile moves are skipped.
    Calibrated,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    BestMove,
    /// All from the same depth, so that they can be compared.
    EveryValue,
}

pub(super) struct Plan {
    pub selection: Selection,
    pub wanted: Wanted,
    pub cutoff: f64,
    pub seed: u64,
}

/// One of the moves to choose from.
pub(super) struct Candidate<A> {
    pub place: usize,
    pub after: A,
    pub reward: f64,
    pub value: f64,
}

pub(super) struct Entry<A> {
    after: A,
    value: f64,
    /// How likely the line was. A less likely one was cut off sooner, and so is worth less.
    probability: f32,
    depth: f32,
}

pub(super) struct Search<'a, P: Puzzle, C: Chance<P::State, P::Move>> {
    puzzle: &'a P,
    chance: &'a C,
    context: &'a Context,
    meter: Meter<'a>,
    table: &'a mut [Option<Entry<C::After>>],
    plan: Plan,
    /// An inner move is skipped if its evaluation trails a searched rival by more than this.
    margin: f64,
    /// The moves of the turns on the current line.
    stack: Vec<Candidate<C::After>>,
    expanded: u64,
    /// The time and the count of expansions at which to abandon this pass.
    give_up: (Duration, u64),
    is_abandoned: bool,
    pub stopped: Option<Reason>,
    /// Lines that the depth ended. If a pass has none, a deeper one would see no more.
    leaves: u64,
}

impl<'a, P: Puzzle, C: Chance<P::State, P::Move>> Search<'a, P, C> {
    pub fn new(
        (puzzle, chance): (&'a P, &'a C),
        context: &'a Context,
        meter: Meter<'a>,
        table: &'a mut [Option<Entry<C::After>>],
        plan: Plan,
    ) -> Self {
        Self {
            puzzle,
            chance,
            context,
            meter,
            table,
            plan,
            margin: f64::INFINITY,
            stack: Vec::new(),
            expanded: 0,
            give_up: (Duration::MAX, u64::MAX),
            is_abandoned: false,
            stopped: None,
            leaves: 0,
        }
    }

    /// Whether a deeper search could change the answer.
    pub fn is_open(&self, moves: &[Candidate<C::After>]) -> bool {
        moves.len() > 1 || self.plan.wanted == Wanted::EveryValue
    }

    /// Searches deeper and deeper while the allowance lasts and the choice is in doubt.
    pub fn deepen(
        &mut self,
        moves: &mut Vec<Candidate<C::After>>,
        farthest: u32,
        pace: &mut Pace,
        share: f64,
        steps: u64,
    ) {
        let is_calibrated = self.plan.selection == Selection::Calibrated;
        let farthest = if is_calibrated { ((farthest + 1) as f32 * CERTAIN_DEPTH) as u32 } else { farthest };
        let plain_allowance = pace.begin(self.context, share, steps);
        let (mut allowance, mut last_pass, mut growth) = (plain_allowance, moves.len() as f64, 8.0);
        for depth in 2..=farthest {
            let before = self.expanded;
            if !self.is_open(moves) || !allowance.affords(self.context, before, last_pass * growth) {
                break;
            }
            moves.sort_by(|a, b| b.value.total_cmp(&a.value));
            let old: Vec<f64> = moves.iter().map(|candidate| candidate.value).collect();
            (self.leaves, self.give_up) = (0, allowance.hard_stop());
            self.revalue(moves, depth);
            if self.is_abandoned || self.leaves == 0 {
                break;
            }
            let pass = (self.expanded - before).max(1) as f64;
            growth = (pass / last_pass).clamp(2.0, 16.0);

            // How far this pass moved the values is the scale on which another could change their order.
            let shifts = moves.iter().zip(&old).map(|(candidate, old)| (candidate.value - old).abs());
            let shifts: Vec<f64> = shifts.collect();
            let best = moves.iter().map(|candidate| candidate.value).fold(f64::NEG_INFINITY, f64::max);
            let best_shift = shifts[moves.iter().position(|candidate| candidate.value == best).unwrap_or(0)];
            let usual_shift = pace.usual_shift(best_shift);
            let doubt = usual_shift + best_shift;
            if is_calibrated && usual_shift > 0.0 && self.plan.wanted == Wanted::BestMove {
                self.margin = FUTILITY * doubt;
                allowance = plain_allowance.times((doubt / (2.0 * usual_shift)).min(HIGHEST_STAKES));
            }
            let (searched, mut shifts) = (moves.len() as f64, shifts.into_iter());
            moves.retain(|candidate| {
                let shift = shifts.next().unwrap_or(0.0);
                let is_out = best - candidate.value > if is_calibrated { 3.0 } else { 2.0 } * doubt + 0.5 * shift;
                !is_out || self.plan.wanted == Wanted::EveryValue
            });
            last_pass = pass * moves.len() as f64 / searched;
        }
        pace.end(self.context, &plain_allowance, self.expanded);
    }

    /// Gives each move its value at `depth`. An abandoned pass changes nothing.
    pub fn revalue(&mut self, moves: &mut [Candidate<C::After>], depth: u32) {
        let value = |mv: &Candidate<C::After>| match depth {
            1 => mv.value,
            _ => mv.reward + self.mean(&mv.after, (depth - 1) as f32, 1.0),
        };
        let values: Vec<f64> = moves.iter().map(value).collect();
        if !self.is_abandoned {
            moves.iter_mut().zip(values).for_each(|(candidate, value)| candidate.value = value);
        }
    }

    /// The value of an afterstate with `depth` more moves to look at, and one at least.
    fn mean(&mut self, after: &C::After, depth: f32, probability: f64) -> f64 {
        let (chance, Plan { selection, cutoff, seed, .. }) = (self.chance, &self.plan);
        let (selection, is_calibrated) = (*selection, *selection == Selection::Calibrated);
        let slot = (hash_of(after) as usize).wrapping_add(if is_calibrated { 0 } else { depth as usize });
        let slot = slot & (self.table.len() - 1);
        if let Some(entry) = &self.table[slot]
            && (entry.depth == depth || (is_calibrated && entry.depth > depth))
            && entry.after == *after
            && (depth <= 1.0 || *cutoff == 0.0 || entry.probability * 8.0 >= probability as f32)
        {
            self.leaves += 1;
            return entry.value;
        }
        let mut value = 0.0;
        if let Some(samples) =
            chance.enough_samples(after).filter(|&samples| selection != Selection::None && samples > 0)
        {
            // Rival moves get the same rolls, so that luck does not choose between them.
            let (mut dice, odds) = (Dice::new(seed.wrapping_add(depth as u64)), 1.0 / samples as f64);
            for state in (0..samples).filter_map(|_| chance.sample(after, &mut dice)) {
                value += odds * self.best(&state, depth - 1.0, probability * odds);
            }
        } else {
            let mut likeliest = 0.0;
            for_each_outcome(chance, after, |odds, state| {
                likeliest = odds.max(likeliest);
                let used = match selection {
                    Selection::Calibrated => CERTAIN_DEPTH - DEPTH_PER_HALVING * (odds as f32).min(1.0).log2(),
                    Selection::Plain if odds * 4.0 < likeliest => 2.0,
                    _ => 1.0,
                };
                value += odds * self.best(&state, depth - used, probability * odds);
            });
        }
        if !self.is_abandoned {
            self.table[slot] = Some(Entry { after: after.clone(), value, probability: probability as f32, depth });
        }
        value
    }

    /// The value of the player's turn, with `depth` more moves to look at after it.
    #[inline]
    fn best(&mut self, state: &P::State, depth: f32, probability: f64) -> f64 {
        let (puzzle, chance) = (self.puzzle, self.chance);
        if !self.may_expand() || puzzle.is_goal(state) {
            return chance.evaluate_end(state);
        }
        let (mut best, mut count) = (f64::NEG_INFINITY, 0);
        if depth <= 0.0 || probability < self.plan.cutoff {
            for_each_move(puzzle, state, |mv, next| {
                let after = chance.afterstate(&mv, next);
                best = best.max(chance.reward(state, &mv, &after) + chance.evaluate(&after));
                count += 1;
            });
            self.leaves += u64::from(depth <= 0.0 && count > 0);
        } else {
            (best, count) = self.best_of_inner_turn(state, depth, probability);
        }
        self.meter.generate(count);
        if count == 0 { chance.evaluate_end(state) } else { best }
    }

    fn best_of_inner_turn(&mut self, state: &P::State, depth: f32, probability: f64) -> (f64, usize) {
        let (chance, floor) = (self.chance, self.stack.len());
        for_each_move(self.puzzle, state, |mv, next| {
            let (after, value) = (chance.afterstate(&mv, next), f64::INFINITY);
            self.stack.push(Candidate { place: 0, reward: chance.reward(state, &mv, &after), after, value });
        });
        let (count, mut second) = (self.stack.len() - floor, f64::NEG_INFINITY);
        let is_ranked = match self.plan.selection {
            Selection::None => false,
            Selection::Plain => count > 2,
            Selection::Calibrated => count > 1,
        };
        if is_ranked {
            let moves = &mut self.stack[floor..];
            moves.iter_mut().for_each(|mv| mv.value = mv.reward + chance.evaluate(&mv.after));
            moves.sort_unstable_by(|a, b| a.value.total_cmp(&b.value));
            second = moves[count - 2].value;
        }
        let mut best = f64::NEG_INFINITY;
        while self.stack.len() > floor {
            let Some(mv) = self.stack.pop() else { break };
            // A tie for second place means that the evaluation cannot tell, as when a game has none.
            let is_skipped = mv.value < second || mv.value + self.margin < best;
            if !is_skipped {
                best = best.max(mv.reward + self.mean(&mv.after, depth, probability));
            }
        }
        (best, count)
    }

    #[inline]
    fn may_expand(&mut self) -> bool {
        if self.is_abandoned {
            return false;
        }
        if let Err(reason) = self.meter.expand() {
            (self.stopped, self.is_abandoned) = (Some(reason), true);
        }
        self.expanded += 1;
        let (time, nodes) = self.give_up;
        self.is_abandoned |=
            self.expanded >= nodes || (self.expanded.is_multiple_of(64) && self.context.elapsed() >= time);
        !self.is_abandoned
    }
}
