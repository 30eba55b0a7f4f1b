//! Narrows the bounds on a state's score with null windows, until they meet.

use super::analyst::Wanted;
use super::crew::{SOLO_WORK, race};
use super::game::Game;
use super::prover::{Answer, Experience, test_root};
use super::table::Table;
use crate::Puzzle;
use crate::engine::{Analysis, Context, Error, Halt, move_at};
use crate::machine::HashSet;
use crate::puzzle::{Opponent, Outcome, Score, WON};
use crate::registry::thread_count;

/// The search recurses, so it looks no further than this many plies.
const HORIZON: Score = 500;
/// It looks this far at first.
const FIRST_PLIES: Score = 3;
/// The step to the next depth doubles if the last multiplied the work by less than the first of these, and halves beyond the second.
const GROWTH: (u64, u64) = (16, 128);
/// Less work than this says nothing of how it grows.
const LEAST_WORK: u64 = 32;
/// A thread is not broken off before it has made this many stores.
const LEAST_STORES: u64 = 256;

/// How far a proof about one state has got.
pub(super) struct Narrowing {
    least: Score,
    greatest: Score,
    /// The places of some moves that are proved to get `least`, one after another.
    line: Vec<usize>,
    /// Wins and losses are looked for within this many plies, which grow to the `farthest`.
    plies: Score,
    farthest: Score,
    /// By how much they last grew, and the work before that.
    step: Score,
    earlier_work: u64,
    /// The expansions so far.
    work: u64,
}

impl Narrowing {
    pub fn new((least, greatest): (Score, Score), depth: Option<u64>) -> Self {
        let farthest = depth.map_or(HORIZON, |depth| depth.min(HORIZON as u64) as Score);
        Self {
            least,
            greatest,
            line: Vec::new(),
            plies: FIRST_PLIES.min(farthest),
            farthest,
            step: FIRST_PLIES,
            earlier_work: 0,
            work: 0,
        }
    }

    /// Whether no limit on depth holds it back.
    pub fn reaches_horizon(&self) -> bool {
        self.farthest == HORIZON
    }

    /// Whether some move is proved to win.
    pub fn has_win(&self) -> bool {
        self.least > 0 && !self.line.is_empty()
    }

    /// A guess with what is proved. The guess's move gives way to one that is proved not to lose, or that is the best.
    pub fn improve(&self, mut guess: Analysis) -> Analysis {
        let (least, greatest) = guess.scores();
        let is_sure = self.least >= 0 || self.least == self.greatest;
        if is_sure && self.least >= least && !self.line.is_empty() {
            guess.line.clone_from(&self.line);
        }
        let (least, greatest) = (least.max(self.least), greatest.min(self.greatest));
        guess.evaluation.take_if(|_| least.signum() == greatest.signum());
        guess.with_scores((least, greatest))
    }

    /// The next score to test, unless the bounds have met or only a search beyond the horizon could narrow them.
    ///
    /// A short win is quick to find or to rule out, so those come first. Once there is one, it asks for a shorter, which fails
    /// only the last time. That takes less work than bisection.
    fn next_beta(&mut self) -> Option<Score> {
        let Self { least, greatest, .. } = *self;
        loop {
            let (win, no_loss) = (WON - self.plies, self.plies + 1 - WON);
            let choices = match () {
                () if least > 0 => [win.max(least + 1); 2],
                () if greatest < 0 => [no_loss.min(greatest); 2],
                () => [win, no_loss],
            };
            if let Some(beta) = choices.into_iter().find(|&beta| least < beta && beta <= greatest) {
                return Some(beta);
            } else if self.plies == self.farthest || least >= greatest {
                return None;
            }
            // In a wide game, a search that looks much too far would never come to a short win.
            self.step = match self.work / std::mem::replace(&mut self.earlier_work, self.work).max(LEAST_WORK) {
                growth if growth < GROWTH.0 => (2 * self.step).min(self.plies),
                growth if growth > GROWTH.1 => (self.step / 2).max(1),
                _ => self.step,
            };
            self.plies = (self.plies + self.step).min(self.farthest);
        }
    }
}

/// What proofs about the states of one game share.
pub(super) struct Proofs<'a, P: Puzzle, O> {
    game: Game<'a, P, O>,
    table: Table<'a, P, O>,
    /// Of each thread that has joined.
    threads: Vec<Experience<P::State>>,
    most_threads: usize,
}

impl<'a, P: Puzzle, O: Opponent<P::State, P::Move>> Proofs<'a, P, O> {
    pub fn new(game: Game<'a, P, O>, most_threads: usize) -> Self {
        Self { game, table: Table::new(game), threads: vec![Experience::new()], most_threads }
    }

    pub fn expanded(&self) -> u64 {
        self.threads.iter().map(|own| own.expanded).sum()
    }

    /// What the table says of a canonical state.
    pub fn known(&self, state: &P::State) -> (Score, Score) {
        let scratch = &mut Vec::new();
        self.table.get(self.table.tag(state, scratch), state, scratch)
    }

    /// `None` if it broke off to let the table grow. It then loses little by beginning again.
    fn test(&mut self, state: &P::State, beta: Score, context: &Context) -> Result<Option<Answer>, Halt> {
        let stored = self.threads.iter().map(|own| own.stored).sum();
        if stored >= self.table.room.due {
            self.table.grow(stored, &self.game.stored(state.clone()), context);
        }
        if self.expanded() >= SOLO_WORK {
            self.threads.resize_with(thread_count(context.threads(self.most_threads)), Experience::new);
        }
        let stores = ((self.table.room.due - stored) / self.threads.len() as u64).max(LEAST_STORES);
        let shared = (self.game, &self.table);
        race(&mut self.threads, |seat, own| test_root(shared, (seat, context.meter(), own), (state, beta), stores))
    }

    /// Does some more work on a state that has moves, or says that none would help.
    pub fn narrow(&mut self, state: &P::State, known: &mut Narrowing, context: &Context) -> Result<bool, Halt> {
        let Some(beta) = known.next_beta() else { return Ok(false) };
        let before = self.expanded();
        let tested = self.test(state, beta, context);
        known.work += self.expanded() - before;
        match tested? {
            None => {}
            Some(Answer { score, .. }) if score < known.least || score > known.greatest => {
                return Err(contradiction(state));
            }
            Some(Answer { score, place }) if score >= beta => (known.least, known.line) = (score, vec![place as usize]),
            Some(Answer { score, .. }) => known.greatest = score,
        }
        Ok(true)
    }

    /// A move that gets the `score` which is proved for a state. `None` if that lies beyond the horizon.
    fn best_move(&mut self, state: &P::State, score: Score, context: &Context) -> Result<Option<usize>, Halt> {
        let beta = if score == 0 { HORIZON + 1 - WON } else { score };
        while WON - beta.abs() <= HORIZON + 1 {
            match self.test(state, beta, context)? {
                None => {}
                Some(answer) if answer.score == score => return Ok(Some(answer.place as usize)),
                Some(answer) if score == 0 && (beta..0).contains(&answer.score) => break,
                Some(_) => return Err(contradiction(state)),
            }
        }
        Ok(None)
    }

    /// The analysis of a state whose bounds have met. `None` if they have not, or if best play goes beyond the horizon.
    pub fn conclude(
        &mut self,
        root: &P::State,
        known: &mut Narrowing,
        wanted: Wanted,
        context: &Context,
    ) -> Result<Option<Analysis>, Halt> {
        let (game, mut state, mut score, mut drawn) = (self.game, root.clone(), known.least, HashSet::default());
        if known.least != known.greatest {
            return if known.least < known.greatest { Ok(None) } else { Err(contradiction(root)) };
        }
        for ply in 0..if wanted == Wanted::Line { usize::MAX } else { 1 } {
            match game.end(&state) {
                Some(end) if end == score => break,
                None if score == 0 && !drawn.insert(state.clone()) => break,
                None if score.abs() < WON => {}
                _ => return Err(contradiction(root)),
            }
            if ply == known.line.len() {
                let Some(place) = self.best_move(&state, score, context)? else { return Ok(None) };
                known.line.push(place);
            }
            let next = move_at(game.puzzle, &state, known.line[ply])?.1;
            let keeps_turn = game.opponent.turn(&next) == game.opponent.turn(&state);
            (state, score) = (next, (score + score.signum()) * if keeps_turn { 1 } else { -1 });
        }
        Ok(Some(Analysis::solved(Outcome::from_score(known.least), known.line.clone())))
    }
}

#[cold]
fn contradiction(state: &dyn std::fmt::Debug) -> Halt {
    let cause = "`bounds`, `key`, `symmetry` or `packing` is wrong somewhere, and `check` may find where";
    Error::BadPuzzle(format!("two proofs about {state:?} contradict each other; {cause}")).into()
}
