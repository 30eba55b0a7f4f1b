//! Perfect play if the game is small, and a lookahead otherwise.

use std::sync::LazyLock;

use crate::Puzzle;
use crate::engine::{Choice, Context, Engine, Halt, Player, Reason, Turn, roll};
use crate::engines::{Expectimax, ValueIteration};
use crate::machine::{HashSet, hash_of};
use crate::puzzle::{Chance, Dice, moves_from};

/// The random games from which the size is guessed have this many moves in all.
const SAMPLED_MOVES: usize = 12_000;
const LONGEST_SAMPLE: usize = 400;
/// Perfect play is tried if random games seem to pass through no more positions than this. Good play meets many more.
const MOST_POSITIONS: u64 = 400_000;
/// What perfect play may generate, which takes some seconds.
const BUDGET: u64 = 150_000_000;

static LOOKAHEAD: LazyLock<Expectimax> = LazyLock::new(Expectimax::default);

pub(super) fn new<'a, P: Puzzle>(puzzle: &'a P, chance: &'a impl Chance<P::State, P::Move>) -> Box<dyn Player<P> + 'a> {
    Box::new(Chooser { puzzle, chance, way: Way::Undecided })
}

enum Way<'a, P> {
    Undecided,
    Perfect(Box<dyn Player<P> + 'a>),
    /// With the reason.
    Lookahead(Box<dyn Player<P> + 'a>, &'static str),
}

struct Chooser<'a, P, C> {
    puzzle: &'a P,
    chance: &'a C,
    way: Way<'a, P>,
}

impl<P: Puzzle, C: Chance<P::State, P::Move>> Chooser<'_, P, C> {
    /// Plays random games, and counts how often their second halves meet. Among `n` positions, `k` draws repeat about
    /// `k² / 2n` times. This work is not the game's, so that each game of a series is what it would be alone.
    fn looks_small(&self, start: &P::State, context: &Context) -> Result<bool, Halt> {
        let (mut dice, mut seen, mut own) = (Dice::new(1), HashSet::default(), Vec::new());
        let (mut moves_left, mut draws, began) = (SAMPLED_MOVES, 0, context.elapsed());
        let is_late = || context.limits().time.is_some_and(|limit| context.elapsed() > began + limit / 20);
        while moves_left > 0 && !is_late() {
            let mut state = start.clone();
            while own.len() < LONGEST_SAMPLE && !self.puzzle.is_goal(&state) && !is_late() {
                context.check()?;
                let moves = moves_from(self.puzzle, &state);
                let drawn = dice.below(moves.len());
                let Some((mv, next)) = moves.into_iter().nth(drawn) else { break };
                let after = self.chance.afterstate(&mv, next);
                state = roll(self.chance, &after, &mut dice)?;
                own.push(hash_of(&self.chance.canonical_after(after)));
            }
            moves_left = moves_left.saturating_sub(own.len() + 1);
            // A game that goes round in circles says nothing by meeting itself.
            let late: HashSet<_> = own.split_off(own.len() / 2).into_iter().collect();
            draws += late.len();
            seen.extend(late);
            own.clear();
        }
        let (draws, repeats) = (draws as u64, (draws - seen.len()) as u64);
        Ok(draws * draws <= 2 * repeats * MOST_POSITIONS)
    }

    /// Puts a question to the player that suits the game.
    fn ask<T>(
        &mut self,
        state: &P::State,
        context: &Context,
        question: &dyn Fn(&mut dyn Player<P>, &Context) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let puzzle = self.puzzle;
        let lookahead = |why| LOOKAHEAD.player(puzzle).map(|player| Way::Lookahead(player, why));
        let tell = |engine: &str, why: &str| context.offer_choice(Choice { engine: engine.into(), reason: why.into() });
        loop {
            let next = match &mut self.way {
                Way::Undecided => match self.looks_small(state, context)? {
                    true => ValueIteration {}.player(puzzle).map(Way::Perfect),
                    false => lookahead("random games seldom meet, so the game is too large for perfect play"),
                },
                Way::Perfect(player) => match context.stage(BUDGET, |stage| question(&mut **player, stage)) {
                    Err(Halt::Stopped(Reason::Incomplete)) => lookahead("the game has no perfect play that ends"),
                    Err(Halt::Stopped(reason)) if reason != Reason::Cancelled => {
                        context.review_memory();
                        lookahead("perfect play was tried, and the game proved too large for it")
                    }
                    answer => {
                        tell("ValueIteration", "the game is small enough for perfect play");
                        return answer;
                    }
                },
                Way::Lookahead(player, why) => {
                    tell("Expectimax", why);
                    return question(&mut **player, context);
                }
            };
            self.way = next.ok_or(Reason::Incomplete)?;
        }
    }
}

impl<P: Puzzle, C: Chance<P::State, P::Move>> Player<P> for Chooser<'_, P, C> {
    fn choose(&mut self, turn: &Turn<'_, P>, context: &Context) -> Result<Option<usize>, Halt> {
        self.ask(turn.state, context, &|player, context| player.choose(turn, context))
    }

    fn appraise(&mut self, turn: &Turn<'_, P>, context: &Context) -> Result<Vec<(usize, f64)>, Halt> {
        self.ask(turn.state, context, &|player, context| player.appraise(turn, context))
    }

    fn new_game(&mut self) {
        if let Way::Perfect(player) | Way::Lookahead(player, _) = &mut self.way {
            player.new_game();
        }
    }

    fn expected_score(&mut self, state: &P::State, context: &Context) -> Result<Option<f64>, Halt> {
        self.ask(state, context, &|player, context| player.expected_score(state, context))
    }
}
