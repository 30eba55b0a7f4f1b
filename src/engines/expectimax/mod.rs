//! Depth-limited expectimax with a transposition table, deepened as far as a move's share of the time allows.

mod search;

use super::lookahead::Lookahead;
use super::pace::Pace;
use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Error, Halt, Memory, Player, Turn, play, require};
use crate::game_search::{self, against};
use crate::machine::hash_of;
use crate::puzzle::{Chance, if_offered};
use search::{Candidate, Entry, Plan, Search, Selection, Wanted};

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
/// With an [`Opponent`](crate::puzzle::Opponent) it is expectiminimax on [that evaluation](crate::puzzle::Opponent::evaluate). `depth` then
/// counts the moves of both sides, and `cutoff` is not used.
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
         `cutoff` end early. With an opponent it is expectiminimax, and `depth` counts plies."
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
        if puzzle.opponent().is_some() {
            return against(puzzle.opponent(), puzzle, |game| game_search::Lookahead::new(game, self.depth, 1));
        }
        let with_chance = if_offered(puzzle.chance(), |chance| -> Box<dyn Player<P>> {
            Box::new(Deepening { options: self, puzzle, chance, table: None, pace: Pace::default() })
        });
        with_chance.or_else(|| Some(Box::new(Lookahead::new(puzzle, self.depth))))
    }

    fn paces_itself(&self) -> bool {
        self.depth.is_none()
    }
}

type Table<A> = Vec<Option<Entry<A>>>;

struct Deepening<'a, P: Puzzle, C: Chance<P::State, P::Move>> {
    options: &'a Expectimax,
    puzzle: &'a P,
    chance: &'a C,
    table: Option<(Table<C::After>, Memory)>,
    pace: Pace,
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
        let selection = match self.options.depth {
            Some(_) => Selection::None,
            None if chance.is_calibrated(turn.state) => Selection::Calibrated,
            None => Selection::Plain,
        };
        let plan =
            Plan { selection, wanted, cutoff: self.options.cutoff, seed: hash_of(&(context.seed(), turn.steps_left)) };
        let mut search = Search::new((puzzle, chance), context, meter, table, plan);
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
