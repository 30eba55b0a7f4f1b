//! Solves a position if the limits allow, and otherwise finds a good move.

use super::analyst::{Analyst, Wanted};
use super::game::Game;
use super::lookahead::Lookahead;
use super::proof::{Narrowing, Proofs};
use super::tablebase::Tablebase;
use super::tree::{Tree, TreeOptions};
use crate::engine::{Analysis, Choice, Context, Halt};
use crate::machine::{HashSet, hash_of};
use crate::puzzle::{Dice, Opponent};
use crate::{Puzzle, Reason};

/// A proof that has expanded this many states begins to ask whether positions repeat.
const FIRST_DOUBT: u64 = 1000;
/// A game that repeats is explored alongside the proof, up to this many positions.
const MOST_POSITIONS: usize = 20_000_000;
/// A game with chance gets perfect play if it has no more positions than this.
const MOST_POSITIONS_WITH_CHANCE: usize = 3_000_000;
/// The most moves of a random game.
const LONGEST_SAMPLE: usize = 200;

/// What random games have shown.
#[derive(Clone, Copy, Default)]
struct Signs {
    moves: u64,
    repeats: bool,
    has_evaluation: bool,
}

pub(crate) struct Solver<'a, P: Puzzle, O> {
    game: Game<'a, P, O>,
    most_threads: usize,
    proofs: Proofs<'a, P, O>,
    /// `None` once the game has proved too large.
    tablebase: Option<Tablebase<'a, P, O>>,
    lookahead: Lookahead<'a, P, O>,
    /// For a game that has no evaluation. Only `Auto` has it, and says what it chose.
    tree: Option<Tree<'a, P, O>>,
    signs: Signs,
}

impl<'a, P: Puzzle, O: Opponent<P::State, P::Move>> Solver<'a, P, O> {
    pub fn new(game: Game<'a, P, O>, depth: Option<u32>, most_threads: usize, tree: Option<TreeOptions>) -> Self {
        Self {
            game,
            most_threads,
            proofs: Proofs::new(game, most_threads),
            tablebase: Some(Tablebase::new(game)),
            lookahead: Lookahead::new(game, depth, most_threads),
            tree: tree.map(|options| Tree::new(game, options)),
            signs: Signs::default(),
        }
    }

    fn tell(&self, context: &Context, engine: &str, reason: &str) {
        if self.tree.is_some() {
            context.offer_choice(Choice { engine: engine.to_owned(), reason: reason.to_owned() });
        }
    }

    /// Plays random games until they have had so many `moves` in all. This work is not the search's.
    fn sample_games(&mut self, root: &P::State, moves: u64, context: &Context) -> Result<(), Halt> {
        let (game, signs, mut meter) = (self.game, &mut self.signs, context.watch());
        let mut dice = Dice::new(signs.moves);
        while signs.moves < moves {
            let (mut next, mut met) = (Some(root.clone()), HashSet::default());
            while let Some(state) =
                next.take().filter(|state| !game.puzzle.is_goal(state) && met.len() < LONGEST_SAMPLE)
            {
                signs.moves += 1;
                signs.has_evaluation |= game.evaluate(&state)? != 0.0;
                meter.expand()?;
                if !met.insert(hash_of(&game.stored(state.clone()))) {
                    signs.repeats = true;
                    break;
                }
                next = game.random_move(&state, |_| false, &mut dice, &mut meter)?;
            }
        }
        Ok(())
    }

    /// Whether the tablebase has the state, once it has had up to `most` positions.
    fn tabulate(&mut self, state: &P::State, most: usize, context: &Context) -> Result<bool, Halt> {
        match self.tablebase.as_mut().map(|tablebase| tablebase.build(state, most, context)) {
            None => Ok(false),
            Some(Err(Halt::Stopped(Reason::Memory | Reason::Incomplete))) => Ok(self.give_up_tablebase(context)),
            Some(built) => built,
        }
    }

    fn give_up_tablebase(&mut self, context: &Context) -> bool {
        self.tablebase = None;
        context.review_memory();
        false
    }

    fn look_up(&mut self, state: &P::State, wanted: Wanted, context: &Context) -> Result<Analysis, Halt> {
        match self.game.has_chance() {
            true => self.tell(context, "ValueIteration", "the game is small enough for perfect play"),
            false => self.tell(context, "Retrograde", "the game is small, and can repeat a position or is very long"),
        }
        self.tablebase.as_mut().ok_or(Reason::Incomplete)?.analyse(state, wanted, context)
    }

    /// Goes on with a proof. Only retrograde analysis can show that endless play is the best for both sides.
    fn prove(
        &mut self,
        state: &P::State,
        known: &mut Narrowing,
        wanted: Wanted,
        context: &Context,
    ) -> Result<Analysis, Halt> {
        self.tell(context, "AlphaBeta", "the game has an opponent and no chance");
        let is_whole = known.reaches_horizon();
        while self.proofs.narrow(state, known, context)? {
            let work = self.proofs.expanded();
            if !is_whole || work < FIRST_DOUBT || self.tablebase.is_none() {
                continue;
            } else if !self.signs.repeats {
                self.sample_games(state, (work / 100).min(10_000), context)?;
            }
            if self.signs.repeats {
                let most = usize::try_from(work).map_or(MOST_POSITIONS, |work| work.min(MOST_POSITIONS));
                if self.tabulate(state, most, context)? {
                    return self.look_up(state, wanted, context);
                } else if most == MOST_POSITIONS {
                    self.give_up_tablebase(context);
                }
            }
        }
        match self.proofs.conclude(state, known, wanted, context)? {
            Some(solved) => Ok(solved),
            None if !is_whole => Err(Reason::Depth.into()),
            None if self.tabulate(state, usize::MAX, context)? => self.look_up(state, wanted, context),
            None => Err(Reason::Incomplete.into()),
        }
    }

    /// A move from one of so many `shares` of what is left, with no proof.
    fn guess(&mut self, state: &P::State, wanted: Wanted, shares: u64, context: &Context) -> Result<Analysis, Halt> {
        if self.tree.is_some()
            && !self.signs.has_evaluation
            && let Err(fault @ Halt::Fault(_)) = self.sample_games(state, LONGEST_SAMPLE as u64, context)
        {
            return Err(fault);
        }
        let is_blind = self.tree.is_some() && !self.signs.has_evaluation;
        if is_blind {
            self.tell(context, "Mcts", "the game was not solved within the limits, and has no evaluation");
        } else {
            let engine = if self.game.has_chance() { "Expectimax" } else { "AlphaBeta" };
            self.tell(context, engine, "the game was not solved within the limits, and has an evaluation");
        }
        context.share(shares, |share| match self.tree.as_mut().filter(|_| is_blind) {
            Some(tree) => tree.analyse(state, wanted, share),
            None => self.lookahead.deepen(state, &|state| self.proofs.known(state), share),
        })
    }

    fn has_perfect_odds(&mut self, state: &P::State, context: &Context) -> Result<bool, Halt> {
        match context.share(2, |share| self.tabulate(state, MOST_POSITIONS_WITH_CHANCE, share)) {
            Ok(false) => Ok(self.give_up_tablebase(context)),
            Err(Halt::Stopped(_)) => Ok(false),
            built => built,
        }
    }
}

/// The analysis, or why there is none.
fn unless_stopped(ended: Result<Analysis, Halt>) -> Result<Result<Analysis, Reason>, Halt> {
    if let Err(Halt::Stopped(reason)) = ended { Ok(Err(reason)) } else { ended.map(Ok) }
}

impl<P: Puzzle, O: Opponent<P::State, P::Move>> Analyst<P::State> for Solver<'_, P, O> {
    /// Under a limit the proof has the first quarter. A guess then has the rest if a move is wanted, and otherwise the second quarter.
    fn analyse(&mut self, state: &P::State, wanted: Wanted, context: &Context) -> Result<Analysis, Halt> {
        if self.tablebase.as_ref().is_some_and(|tablebase| tablebase.knows(state)) {
            return self.look_up(state, wanted, context);
        } else if self.game.has_chance() {
            return match self.has_perfect_odds(state, context)? {
                true => self.look_up(state, wanted, context),
                false => self.guess(state, wanted, 1, context),
            };
        }
        let mut known = Narrowing::new(self.game.bounds(state), self.lookahead.farthest(context));
        let stopped = match unless_stopped(context.share(4, |share| self.prove(state, &mut known, wanted, share)))? {
            Ok(solved) => return Ok(solved),
            Err(reason) => reason,
        };
        let goes_on = wanted == Wanted::Line && matches!(stopped, Reason::Time | Reason::Nodes);
        // A win is played by its proof, so the lookahead need only be there.
        let shares = if known.has_win() {
            u64::MAX
        } else if goes_on {
            3
        } else {
            1
        };
        let guess = self.guess(state, wanted, shares, context)?;
        if guess.stopped.is_none() {
            return Ok(guess);
        } else if !goes_on {
            // A guess that saw to the end of its depth or of the game says nothing of why the proof stopped.
            let reason =
                guess.stopped.filter(|own| !matches!(own, Reason::Depth | Reason::Incomplete)).unwrap_or(stopped);
            return Ok(known.improve(Analysis { stopped: Some(reason), ..guess }));
        }
        let choice = context.take_choice();
        Ok(unless_stopped(self.prove(state, &mut known, wanted, context))?.unwrap_or_else(|reason| {
            choice.into_iter().for_each(|choice| context.offer_choice(choice));
            known.improve(Analysis { stopped: Some(reason), ..guess })
        }))
    }

    fn expected_result(&mut self, state: &P::State, context: &Context) -> Result<Option<f64>, Halt> {
        if !self.game.has_chance() || !self.has_perfect_odds(state, context)? {
            return Ok(None);
        }
        Ok(self.look_up(state, Wanted::Move, context)?.evaluation)
    }

    fn new_game(&mut self) {
        (self.proofs, self.signs) = (Proofs::new(self.game, self.most_threads), Signs::default());
        self.lookahead.new_game();
        self.tablebase.iter_mut().for_each(Analyst::new_game);
        self.tree.iter_mut().for_each(Analyst::new_game);
    }

    fn paces_itself(&self) -> bool {
        self.lookahead.paces_itself()
    }
}
