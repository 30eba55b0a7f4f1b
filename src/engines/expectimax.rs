//! Depth-limited expectimax with a transposition table, deepened as far as a move's share of the time allows.

use std::time::Duration;

use super::lookahead::Lookahead;
use super::pace::Pace;
use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Error, Halt, Memory, Meter, Player, Reason, Turn, play, require};
use crate::kernel::hash_of;
use crate::puzzle::{Chance, Dice, for_each_move, for_each_outcome, if_offered};

/// The search recurses, so its depth has a bound.
const DEEPEST: u32 = 64;
/// Entries in the transposition table. A larger one misses the cache more than it saves.
const TABLE_ENTRIES: usize = 1 << 16;
/// The share of a game's time that advice on one move may take.
const ADVICE_SHARE: f64 = 0.1;

/// Plays a game of chance by looking ahead: the best move at the player's turns, the mean over what chance may do, and
/// [`Chance::evaluate`] at the leaves. It proves nothing. This is expectimax (Michie 1966), and on a puzzle without
/// chance, learning real-time A* or LRTA* (Korf 1990).
///
/// With a `depth`, a seed gives the same game every time. Without one, it spreads the game's time over the moves by
/// [`Chance::time_share`], and spends it on the moves that still look best. On a puzzle without chance it minimises
/// cost and remembers the values that it backs up, so that it finds its way out of dead ends.
///
/// ```
/// use puzzle_search::{engines::Expectimax, puzzle::from_fn, solve};
///
/// let puzzle = from_fn(&0i32, |&n| [n - 1, n + 1], |&n| n == 3);
/// assert_eq!(solve(&puzzle, Expectimax::default().depth(3))?.route()?.cost, 3);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Expectimax {
    depth: Option<u32>,
    cutoff: f64,
}

impl Default for Expectimax {
    fn default() -> Self {
        Self { depth: None, cutoff: 1e-4 }
    }
}

impl Expectimax {
    /// Looks this many of the player's own moves ahead, from 1 to 64.
    #[must_use]
    pub fn depth(self, moves: u32) -> Self {
        Self { depth: Some(moves), ..self }
    }

    /// Evaluates a line at once if its probability is below this. The default is 0.0001, and 0 makes the search exact.
    #[must_use]
    pub fn cutoff(self, probability: f64) -> Self {
        Self { cutoff: probability, ..self }
    }
}

impl Engine for Expectimax {
    fn name(&self) -> &'static str {
        "Expectimax"
    }

    fn about(&self) -> &'static str {
        "Plays by looking `depth` of its own moves ahead, or as far as the game's time allows. Lines less likely than \
         `cutoff` end early."
    }

    fn validate(&self) -> Result<(), Error> {
        require(self.depth.is_none_or(|depth| (1..=DEEPEST).contains(&depth)), "`depth` must be from 1 to 64")?;
        require((0.0..=1.0).contains(&self.cutoff), "`cutoff` must be a probability from 0 to 1")
    }

    fn misfit<P: Puzzle>(&self, _: &P) -> Option<String> {
        None
    }

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        play(self, puzzle, start, context)
    }

    fn player<'a, P: Puzzle>(&'a self, puzzle: &'a P) -> Option<Box<dyn Player<P> + 'a>> {
        let with_chance = if_offered(puzzle.chance(), |chance| -> Box<dyn Player<P>> {
            Box::new(Deepening { options: self, puzzle, chance, table: None, pace: Pace::default() })
        });
        with_chance.or_else(|| Some(Box::new(Lookahead::new(puzzle, self.depth))))
    }

    fn paces_itself(&self) -> bool {
        self.depth.is_none()
    }
}

struct Entry<A> {
    after: A,
    value: f64,
    /// How likely the line was. A less likely one was cut off sooner, and so is worth less.
    probability: f32,
    depth: u32,
}

type Table<A> = Vec<Option<Entry<A>>>;

struct Deepening<'a, P: Puzzle, C: Chance<P::State, P::Move>> {
    options: &'a Expectimax,
    puzzle: &'a P,
    chance: &'a C,
    table: Option<(Table<C::After>, Memory)>,
    pace: Pace,
}

/// One of the moves to choose from.
struct Candidate<A> {
    place: usize,
    after: A,
    reward: f64,
    value: f64,
}

impl<P: Puzzle, C: Chance<P::State, P::Move>> Player<P> for Deepening<'_, P, C> {
    fn new_game(&mut self) {
        (self.table, self.pace) = (None, Pace::default());
    }

    fn choose(&mut self, turn: &Turn<'_, P>, context: &Context) -> Result<Option<usize>, Halt> {
        Ok(self.rank(turn, context, Wanted::BestMove)?.first().map(|best| best.place))
    }

    fn appraise(&mut self, turn: &Turn<'_, P>, context: &Context) -> Result<Vec<(usize, f64)>, Halt> {
        Ok(self.rank(turn, context, Wanted::EveryValue)?.iter().map(|mv| (mv.place, mv.value)).collect())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    BestMove,
    /// All from the same depth, so that they can be compared.
    EveryValue,
}

impl<P: Puzzle, C: Chance<P::State, P::Move>> Deepening<'_, P, C> {
    /// The moves that stayed in the search to its end, the best first.
    fn rank(
        &mut self,
        turn: &Turn<'_, P>,
        context: &Context,
        wanted: Wanted,
    ) -> Result<Vec<Candidate<C::After>>, Halt> {
        let (puzzle, chance) = (self.puzzle, self.chance);
        let mut meter = context.meter();
        meter.expand()?;
        meter.generate(turn.moves.len());
        let candidate = |(place, (mv, next)): (usize, &(P::Move, P::State))| {
            let after = chance.afterstate(mv, next.clone());
            let reward = chance.reward(turn.state, mv, &after);
            Candidate { place, value: reward + chance.evaluate(&after), after, reward }
        };
        let mut candidates: Vec<_> = turn.moves.iter().enumerate().map(candidate).collect();

        if self.table.is_none() {
            let bytes_each = size_of::<Option<Entry<C::After>>>() + puzzle.heap_bytes(turn.state);
            let room = context.memory_left().map_or(u64::MAX, |left| left / 2 / bytes_each as u64);
            let entries = 1 << room.clamp(1, TABLE_ENTRIES as u64).ilog2();
            let mut memory = context.memory();
            memory.set(entries * bytes_each)?;
            self.table = Some((std::iter::repeat_with(|| None).take(entries).collect(), memory));
        }
        let table = self.table.as_mut().map_or(&mut [][..], |(table, _)| table);
        let mut search = Search {
            puzzle,
            chance,
            context,
            meter,
            table,
            cutoff: self.options.cutoff,
            is_selective: self.options.depth.is_none(),
            wanted,
            seed: hash_of(&(context.seed(), turn.steps_left)),
            stack: Vec::new(),
            expanded: 0,
            give_up: (Duration::MAX, u64::MAX),
            is_abandoned: false,
            stopped: None,
            leaves: 0,
        };
        let farthest = turn.steps_left.min(DEEPEST.into()) as u32;
        match self.options.depth {
            Some(depth) if search.is_open(&candidates) => search.revalue(&mut candidates, depth.min(farthest)),
            Some(_) => {}
            None => {
                let share = match wanted {
                    Wanted::EveryValue => ADVICE_SHARE,
                    Wanted::BestMove if candidates.len() > 1 => chance.time_share(turn.state, turn.steps_left),
                    Wanted::BestMove => 0.0,
                };
                search.deepen(&mut candidates, farthest, &mut self.pace, share, turn.steps_left);
            }
        }
        if let Some(reason) = search.stopped {
            return Err(reason.into());
        }
        if candidates.iter().any(|candidate| candidate.value.is_nan()) {
            return Err(Error::BadPuzzle(format!("an evaluation or a reward after {:?} is NaN", turn.state)).into());
        }
        candidates.sort_by(|a, b| b.value.total_cmp(&a.value));
        Ok(candidates)
    }
}

struct Search<'a, P: Puzzle, C: Chance<P::State, P::Move>> {
    puzzle: &'a P,
    chance: &'a C,
    context: &'a Context,
    meter: Meter<'a>,
    table: &'a mut [Option<Entry<C::After>>],
    cutoff: f64,
    /// Whether to trade exactness for depth: two moves at an inner turn, sampled outcomes, and rare ones a move short.
    is_selective: bool,
    wanted: Wanted,
    seed: u64,
    /// The moves of the turns on the current line.
    stack: Vec<Candidate<C::After>>,
    expanded: u64,
    /// The time and the count of expansions at which to abandon this pass.
    give_up: (Duration, u64),
    is_abandoned: bool,
    stopped: Option<Reason>,
    /// Lines that the depth ended. If a pass has none, a deeper one would see no more.
    leaves: u64,
}

impl<P: Puzzle, C: Chance<P::State, P::Move>> Search<'_, P, C> {
    /// Whether a deeper search could change the answer.
    fn is_open(&self, moves: &[Candidate<C::After>]) -> bool {
        moves.len() > 1 || self.wanted == Wanted::EveryValue
    }

    /// Searches deeper and deeper while the allowance lasts and the choice is in doubt.
    fn deepen(&mut self, moves: &mut Vec<Candidate<C::After>>, farthest: u32, pace: &mut Pace, share: f64, steps: u64) {
        let allowance = pace.begin(self.context, share, steps);
        self.give_up = allowance.hard_stop();
        let (mut last_pass, mut growth) = (moves.len() as f64, 8.0);
        for depth in 2..=farthest {
            let before = self.expanded;
            if !self.is_open(moves) || !allowance.affords(self.context, before, last_pass * growth) {
                break;
            }
            moves.sort_by(|a, b| b.value.total_cmp(&a.value));
            let old: Vec<f64> = moves.iter().map(|candidate| candidate.value).collect();
            self.leaves = 0;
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
            let doubt = pace.usual_shift(best_shift) + best_shift;
            let (searched, mut shifts) = (moves.len() as f64, shifts.into_iter());
            moves.retain(|candidate| {
                let shift = shifts.next().unwrap_or(0.0);
                let is_out = best - candidate.value > 2.0 * doubt + 0.5 * shift;
                !is_out || self.wanted == Wanted::EveryValue
            });
            last_pass = pass * moves.len() as f64 / searched;
        }
        pace.end(self.context, &allowance, self.expanded);
    }

    /// Gives each move its value at `depth`. An abandoned pass changes nothing.
    fn revalue(&mut self, moves: &mut [Candidate<C::After>], depth: u32) {
        let values: Vec<f64> = moves.iter().map(|mv| mv.reward + self.mean(&mv.after, depth - 1, 1.0)).collect();
        if !self.is_abandoned {
            moves.iter_mut().zip(values).for_each(|(candidate, value)| candidate.value = value);
        }
    }

    /// The value of an afterstate with `depth` more moves to look at.
    fn mean(&mut self, after: &C::After, depth: u32, probability: f64) -> f64 {
        if depth == 0 || probability < self.cutoff {
            return self.chance.evaluate(after);
        }
        let slot = (hash_of(after) as usize).wrapping_add(depth as usize) & (self.table.len() - 1);
        if let Some(entry) = &self.table[slot]
            && entry.depth == depth
            && entry.after == *after
            && (depth == 1 || self.cutoff == 0.0 || entry.probability * 8.0 >= probability as f32)
        {
            self.leaves += 1;
            return entry.value;
        }
        let (chance, mut value) = (self.chance, 0.0);
        if let Some(samples) = chance.enough_samples(after).filter(|&samples| self.is_selective && samples > 0) {
            // Rival moves get the same rolls, so that luck does not choose between them.
            let (mut dice, odds) = (Dice::new(self.seed.wrapping_add(depth.into())), 1.0 / samples as f64);
            for state in (0..samples).filter_map(|_| chance.sample(after, &mut dice)) {
                value += odds * self.best(&state, depth, probability * odds);
            }
        } else {
            let mut likeliest = 0.0;
            for_each_outcome(chance, after, |odds, state| {
                likeliest = odds.max(likeliest);
                let is_shortened = self.is_selective && depth > 1 && odds * 4.0 < likeliest;
                value += odds * self.best(&state, depth - u32::from(is_shortened), probability * odds);
            });
        }
        if !self.is_abandoned {
            self.table[slot] = Some(Entry { after: after.clone(), value, probability: probability as f32, depth });
        }
        value
    }

    /// The value of the player's turn.
    #[inline]
    fn best(&mut self, state: &P::State, depth: u32, probability: f64) -> f64 {
        let (puzzle, chance) = (self.puzzle, self.chance);
        if !self.may_expand() || puzzle.is_goal(state) {
            return chance.evaluate_end(state);
        }
        let (mut best, mut count) = (f64::NEG_INFINITY, 0);
        if depth == 1 || probability < self.cutoff {
            for_each_move(puzzle, state, |mv, next| {
                let after = chance.afterstate(&mv, next);
                best = best.max(chance.reward(state, &mv, &after) + chance.evaluate(&after));
                count += 1;
            });
            self.leaves += u64::from(depth == 1 && count > 0);
        } else {
            (best, count) = self.best_of_inner_turn(state, depth, probability);
        }
        self.meter.generate(count);
        if count == 0 { chance.evaluate_end(state) } else { best }
    }

    fn best_of_inner_turn(&mut self, state: &P::State, depth: u32, probability: f64) -> (f64, usize) {
        let (chance, floor) = (self.chance, self.stack.len());
        for_each_move(self.puzzle, state, |mv, next| {
            let after = chance.afterstate(&mv, next);
            self.stack.push(Candidate { place: 0, reward: chance.reward(state, &mv, &after), after, value: 0.0 });
        });
        let count = self.stack.len() - floor;
        if self.is_selective && count > 2 {
            let moves = &mut self.stack[floor..];
            moves.iter_mut().for_each(|mv| mv.value = mv.reward + chance.evaluate(&mv.after));
            moves.sort_unstable_by(|a, b| b.value.total_cmp(&a.value));
            // A tie means that the evaluation cannot tell, as when a game has none.
            let kept = moves.iter().filter(|mv| mv.value >= moves[1].value).count();
            self.stack.truncate(floor + kept.max(2));
        }
        let mut best = f64::NEG_INFINITY;
        while self.stack.len() > floor {
            let Some(mv) = self.stack.pop() else { break };
            best = best.max(mv.reward + self.mean(&mv.after, depth - 1, probability));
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
