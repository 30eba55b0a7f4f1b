//! Answers a judge's states, within its limits.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use super::run::Run;
use crate::engine::{Context, Halt, Setup, Turn, ask};
use crate::engines::{Expectimax, why_misfit};
use crate::plugin::{Failure, Notation};
use crate::puzzle::moves_from;
use crate::{Engine, Limits};

/// The part of the judge's time and memory that an engine gets. Start-up, the last answers and the exit need the rest.
const TIME_SHARE: f64 = 0.97;
const MEMORY_SHARE: f64 = 0.9;
/// How long a reading of the CPU time serves. Reading is a system call, and on Windows it moves only every 16 ms.
const READING_LASTS: Duration = Duration::from_micros(if cfg!(windows) { 50_000 } else { 200 });

/// The process's CPU time. Wall time fills in between readings, so a stall never counts for longer than one lasts.
fn cpu_clock() -> impl Fn() -> Duration + Send + Sync {
    let read = || (Instant::now(), ProcessTime::now().as_duration());
    let reading = Mutex::new(read());
    move || {
        let mut reading = reading.lock().unwrap_or_else(PoisonError::into_inner);
        match reading.0.elapsed() {
            age if age < READING_LASTS => reading.1 + age,
            _ => {
                *reading = read();
                reading.1
            }
        }
    }
}

/// The judge counts CPU time, and must always get an answer: an engine that reaches a limit hands over to a player that
/// looks one move ahead.
pub(super) fn answer_judge<P: Notation>(
    run: &Run<'_>,
    puzzle: &P,
    engine: &impl Engine,
    limits: Limits,
    steps_played: &mut u64,
    next_state: &mut dyn FnMut() -> Result<Option<P::State>, Failure>,
) -> Result<(), Failure> {
    let cannot_play = || {
        let name = engine.name();
        Failure::new(format!(
            "{name} cannot play this move by move; engines that can: Expectimax, Mcts, ValueIteration"
        ))
    };
    let hasty = Expectimax::default().depth(1);
    let mut player = engine.player(puzzle).filter(|_| why_misfit(&engine, puzzle).is_none()).ok_or_else(cannot_play)?;

    // An engine that does not pace itself may use all its time early, so it leaves the hasty player more.
    let time = limits.time.map(|time| time.mul_f64(if engine.paces_itself() { TIME_SHARE } else { 0.85 }));
    let memory = limits.memory.map(|bytes| (bytes as f64 * MEMORY_SHARE) as u64);
    let hidden = indicatif::ProgressBar::hidden();
    let setup = run.console.setup(Limits { time, memory, ..limits }, run.seed, &hidden);
    let mut context = Context::new(Setup { clock: Some(Arc::new(cpu_clock())), ..setup });
    player.new_game();

    while let Some(state) = next_state()? {
        let moves = moves_from(puzzle, &state);
        if moves.is_empty() || puzzle.is_goal(&state) {
            break;
        }
        let steps_left = limits.steps.map_or(u64::MAX, |steps| steps.saturating_sub(*steps_played).max(1));
        let turn = Turn { state: &state, moves: &moves, steps_left };
        let mut choice = ask(&mut *player, &turn, &context);
        if matches!(choice, Err(Halt::Stopped(_))) {
            (player, context) = (hasty.player(puzzle).ok_or_else(cannot_play)?, Context::new(Setup::default()));
            choice = ask(&mut *player, &turn, &context);
        }
        if let Err(Halt::Fault(error)) = choice {
            return Err((*error).into());
        }
        run.console.print(&(puzzle.name_move(&moves[choice.ok().flatten().unwrap_or(0)].0) + "\n"))?;
        *steps_played += 1;
    }
    Ok(())
}
