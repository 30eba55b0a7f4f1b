//! The loops in which every player plays.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::{Analysis, Claim, Context, Engine, Error, Halt, Played, Player, Proof, Reason, Turn};
use crate::Puzzle;
use crate::puzzle::{
    Chance, Dice, Opponent, Outcome, Side, final_score, for_each_move, if_offered, legal_moves, moves_from,
};

/// A player proves nothing, so on a puzzle without chance it needs some limit on steps to end.
const DEFAULT_WALK_STEPS: u64 = 1_000_000;

/// Plays one game with the engine's [`player`](Engine::player), or has it [analyse](Player::analyse) a game with an opponent and no chance.
/// This is the whole of such an engine's `search`.
pub fn play<P: Puzzle>(
    engine: &impl Engine,
    puzzle: &P,
    start: &P::State,
    context: &Context,
) -> Result<Claim<P::State>, Halt> {
    let no_player = || Error::BadAnswer(format!("{} calls `play`, but its `player` returns `None`", engine.name()));
    let mut player = engine.player(puzzle).ok_or_else(no_player)?;
    play_with(&mut *player, puzzle, &[(1.0, start.clone())], context, &mut Vec::new())
}

/// Plays one game from one of `openings`, drawn by its probability. The moves of a game of chance are added to `made`.
pub(crate) fn play_with<P: Puzzle>(
    player: &mut dyn Player<P>,
    puzzle: &P,
    openings: &[(f64, P::State)],
    context: &Context,
    made: &mut Vec<P::Move>,
) -> Result<Claim<P::State>, Halt> {
    player.new_game();
    let mut dice = Dice::new(context.seed());
    let start = draw_opening(openings, &mut dice);
    let played = if_offered(puzzle.chance(), |chance| {
        play_game(player, (puzzle, chance), (openings, start.clone()), dice, context, made)
    });
    let analysed =
        || if_offered(puzzle.opponent(), |own| analyse(player, (puzzle, own), &start, context).map(Claim::Outcome));
    played.or_else(analysed).unwrap_or_else(|| walk(player, puzzle, start, context))
}

/// Asks about a position of a game with an opponent, unless the game is over.
pub(crate) fn analyse<P: Puzzle>(
    player: &mut dyn Player<P>,
    (puzzle, opponent): (&P, &impl Opponent<P::State, P::Move>),
    state: &P::State,
    context: &Context,
) -> Result<Analysis, Halt> {
    let moves = legal_moves(puzzle, state);
    if moves.is_empty() {
        return Ok(Analysis::solved(Outcome::from_score(final_score(opponent, state)), Vec::new()));
    }
    let turn = Turn { state, moves: &moves, steps_left: u64::MAX };
    let analysis = player.analyse(&turn, context)?;
    analysis.line.first().map_or(Ok(()), |&place| must_be_move(place, &turn)).map(|()| analysis)
}

/// Plays a game of chance from `start`, which is one of `openings`.
fn play_game<P: Puzzle>(
    player: &mut dyn Player<P>,
    (puzzle, chance): (&P, &impl Chance<P::State, P::Move>),
    (openings, start): (&[(f64, P::State)], P::State),
    mut dice: Dice,
    context: &Context,
    made: &mut Vec<P::Move>,
) -> Result<Claim<P::State>, Halt> {
    let mut expected_score = Some(0.0);
    for (probability, opening) in openings {
        let Some(value) = player.expected_score(opening, context)? else {
            expected_score = None;
            break;
        };
        expected_score = expected_score.map(|sum| sum + probability * value);
    }

    let (states, choices, advice) = (vec![start], Vec::new(), Vec::new());
    let mut game = Played { states, choices, score: 0.0, expected_score, advice, stopped: None };
    let (mut memory, mut bytes, mut moves) = (context.memory(), 0, Vec::new());
    for steps_left in (1..=context.limits().steps.unwrap_or(u64::MAX)).rev() {
        let state = &game.states[game.choices.len()];
        list_moves(puzzle, state, &mut moves);
        if moves.is_empty() || puzzle.is_goal(state) {
            break;
        }
        bytes += size_of::<(P::State, P::Move, usize)>() + puzzle.heap_bytes(state);
        let turn = Turn { state, moves: &moves, steps_left };
        let choice = memory.set(bytes).map_err(Halt::from).and_then(|()| {
            if context.wants_advice() && game.choices.is_empty() {
                game.advice = ask_for_advice(player, &Turn { steps_left: u64::MAX, ..turn }, context)?;
            }
            match game.advice.first() {
                Some(&(best, _)) if game.choices.is_empty() => Ok(Some(best)),
                _ => ask(player, &turn, context),
            }
        });
        let choice = match choice.and_then(|choice| choice.ok_or(Reason::Incomplete.into())) {
            Ok(choice) => choice,
            Err(Halt::Stopped(reason)) => {
                game.stopped = Some(reason);
                break;
            }
            Err(fault) => return Err(fault),
        };
        let (mv, next) = moves.swap_remove(choice);
        let after = chance.afterstate(&mv, next);
        game.score += chance.reward(state, &mv, &after);
        game.states.push(roll(chance, &after, &mut dice)?);
        game.choices.push(choice);
        made.push(mv);
        context.set_steps(game.choices.len() as u64);
    }
    let last = &game.states[game.choices.len()];
    game.score = match puzzle.opponent() {
        Some(_) if !legal_moves(puzzle, last).is_empty() => 0.0,
        Some(opponent) => opponent.winner(last).map_or(0.0, |side| if side == Side::First { 1.0 } else { -1.0 }),
        None => game.score + chance.payoff(last),
    };
    Ok(Claim::Game(game))
}

/// Plays a puzzle without chance. Loops are erased as they close, so the route holds no state twice.
fn walk<P: Puzzle>(
    player: &mut dyn Player<P>,
    puzzle: &P,
    start: P::State,
    context: &Context,
) -> Result<Claim<P::State>, Halt> {
    let mut route = IndexSet::with_hasher(FixedState::default());
    route.insert(start);
    let (mut memory, mut moves) = (context.memory(), Vec::new());
    let steps = context.limits().steps.unwrap_or(DEFAULT_WALK_STEPS);
    let mut least_guess = None;
    for step in 0.. {
        let state = route.last().ok_or(Reason::Incomplete)?;
        if puzzle.is_goal(state) {
            break;
        }
        if context.wants_closest() && least_guess.is_none_or(|least| puzzle.guess(state) < least) {
            least_guess = Some(puzzle.guess(state));
            context.offer_closest(puzzle, route.iter().cloned().collect());
        }
        if step == steps {
            return Err(Reason::Steps.into());
        }
        if !context.allows_depth(route.len()) {
            return Err(Reason::Depth.into());
        }
        context.set_steps(step);
        memory.set(route.capacity() * (size_of::<P::State>() + puzzle.heap_bytes(state) + 24))?;
        list_moves(puzzle, state, &mut moves);
        let turn = Turn { state, moves: &moves, steps_left: steps - step };
        let length = match if moves.is_empty() { None } else { ask(player, &turn, context)? } {
            Some(choice) => route.insert_full(moves.swap_remove(choice).1).0 + 1,
            None => route.len() - 1,
        };
        route.truncate(length);
    }
    Ok(Claim::Route(route.into_iter().collect(), Proof::Unproved))
}

/// The move at a place that an engine gave, and the state that it leads to.
pub(crate) fn move_at<P: Puzzle>(puzzle: &P, state: &P::State, place: usize) -> Result<(P::Move, P::State), Error> {
    let missing = || Error::BadPuzzle(format!("the moves of {state:?} differ between calls"));
    moves_from(puzzle, state).into_iter().nth(place).ok_or_else(missing)
}

fn list_moves<P: Puzzle>(puzzle: &P, state: &P::State, moves: &mut Vec<(P::Move, P::State)>) {
    moves.clear();
    for_each_move(puzzle, state, |mv, next| moves.push((mv, next)));
}

/// Asks for a move, and makes sure that it is one.
pub(crate) fn ask<P: Puzzle>(
    player: &mut dyn Player<P>,
    turn: &Turn<'_, P>,
    context: &Context,
) -> Result<Option<usize>, Halt> {
    context.check()?;
    ask_even_late(player, turn, context)
}

/// The same even after a limit has been reached, since a player may have a move ready.
pub(crate) fn ask_even_late<P: Puzzle>(
    player: &mut dyn Player<P>,
    turn: &Turn<'_, P>,
    context: &Context,
) -> Result<Option<usize>, Halt> {
    player.choose(turn, context)?.map(|choice| must_be_move(choice, turn).map(|()| choice)).transpose()
}

fn ask_for_advice<P: Puzzle>(
    player: &mut dyn Player<P>,
    turn: &Turn<'_, P>,
    context: &Context,
) -> Result<Vec<(usize, f64)>, Halt> {
    context.check()?;
    let advice = player.appraise(turn, context)?;
    advice.iter().try_for_each(|&(place, _)| must_be_move(place, turn))?;
    Ok(advice)
}

fn must_be_move<P: Puzzle>(place: usize, turn: &Turn<'_, P>) -> Result<(), Halt> {
    if place < turn.moves.len() {
        return Ok(());
    }
    Err(Error::BadAnswer(format!("the player chose move {place} of {}", turn.moves.len())).into())
}

/// One of `openings`, which is never empty, drawn by its probability.
pub(crate) fn draw_opening<S: Clone>(openings: &[(f64, S)], dice: &mut Dice) -> S {
    let mut left = dice.fraction();
    let drawn = openings.iter().find(|(probability, _)| {
        left -= probability;
        left < 0.0
    });
    drawn.unwrap_or(&openings[openings.len() - 1]).1.clone()
}

/// The state in which a move ends, once any chance has acted.
#[inline]
pub(crate) fn after_chance<P: Puzzle>(
    puzzle: &P,
    mv: &P::Move,
    next: P::State,
    dice: &mut Dice,
) -> Result<P::State, Error> {
    match puzzle.chance() {
        Some(chance) => roll(chance, &chance.afterstate(mv, next), dice),
        None => Ok(next),
    }
}

/// Lets chance act.
#[inline]
pub(crate) fn roll<S, M, C: Chance<S, M>>(chance: &C, after: &C::After, dice: &mut Dice) -> Result<S, Error> {
    chance.sample(after, dice).ok_or_else(|| Error::BadPuzzle(format!("the afterstate {after:?} has no outcome")))
}
