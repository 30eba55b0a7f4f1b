//! `solve train`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::args::TrainOptions;
use super::console::{bytes, counted, ensure_writable, grouped, save_file};
use super::host::Job;
use super::run::Run;
use crate::learn::{Trainer, Training};
use crate::plugin::{Exit, Failure};
use crate::{Limits, Puzzle};

/// What to train for when no amount is given.
const DEFAULT_GAMES: u64 = 10_000;
/// The learning curve has about this many points, and more if they would be further apart than `LONGEST_POINT`.
const POINTS: u64 = 20;
const LONGEST_POINT: Duration = Duration::from_secs(20);
const CHECKPOINT_EVERY: Duration = Duration::from_secs(30);

pub(super) struct Plan {
    training: Training,
    limits: Limits,
    out: PathBuf,
    checkpoint: PathBuf,
    resume_from: Option<PathBuf>,
}

pub(super) fn train(run: &Run<'_>, options: &TrainOptions) -> Result<Exit, Failure> {
    let named = options.checkpoint.clone();
    let resumed = options.resume.clone().flatten();
    let checkpoint =
        named.clone().or(resumed.clone()).unwrap_or_else(|| options.out.with_added_extension("checkpoint"));
    let is_resumed = options.resume.is_some() || named.is_some_and(|path| path.exists());
    let resume_from = is_resumed.then(|| resumed.unwrap_or(checkpoint.clone()));
    ensure_writable(Some(&options.out))?;
    ensure_writable(Some(&checkpoint))?;
    let training = Training { threads: options.threads.unwrap_or(run.training.threads), ..run.training.clone() };
    let mut plan = Plan { training, limits: run.limits, out: options.out.clone(), checkpoint, resume_from };

    let train_first = &mut |visit: &super::host::Visit<'_>| {
        plan.limits.steps = plan.limits.steps.or(visit.plugin_limits.steps);
        visit.instance.train(run, &plan)
    };
    run.catalog.load(run, run.inputs[0].as_ref(), Job::Survey(train_first))?;
    Ok(run.console.worst())
}

pub(super) fn train_on<P: Puzzle>(puzzle: &P, run: &Run<'_>, plan: &Plan) -> Result<(), Failure> {
    let (console, limits) = (run.console, plan.limits);
    let mut trainer = Trainer::new(puzzle, plan.training.clone(), run.seed)?.cancel(console.cancel.clone());
    if let Some(path) = &plan.resume_from {
        let unusable =
            |why: &dyn std::fmt::Display| Failure::new(format!("cannot resume from {}: {why}", path.display()));
        trainer = trainer.resume(&std::fs::read(path).map_err(|why| unusable(&why))?).map_err(|why| unusable(&why))?;
        console.tell(&format!("resuming from {} after {}", path.display(), counted(trainer.games(), "game")));
    }

    // Games and moves count from the very beginning, so a resumed run ends where an unbroken one would.
    let games =
        run.games.unwrap_or(if limits.time.is_some() || limits.nodes.is_some() { u64::MAX } else { DEFAULT_GAMES });
    let (moves, time) = (limits.nodes.unwrap_or(u64::MAX), limits.time.unwrap_or(Duration::MAX));
    let (started, mut saved) = (Instant::now(), Instant::now());
    console.tell(&format!("{:>12} {:>16} {:>9} {:>11}", "games", "moves", "seconds", "mean score"));
    while trainer.games() < games && trainer.moves() < moves && started.elapsed() < time && !console.is_interrupted() {
        let stretch = Limits {
            time: Some((time / POINTS as u32).min(LONGEST_POINT).min(time.saturating_sub(started.elapsed()))),
            nodes: Some(moves.div_ceil(POINTS).min(moves - trainer.moves())),
            ..limits
        };
        let point = trainer.train(games.div_ceil(POINTS).min(games - trainer.games()), stretch)?;
        if point.games > 0 {
            let (games, moves, seconds) =
                (grouped(trainer.games()), grouped(trainer.moves()), started.elapsed().as_secs_f64());
            console.tell(&format!("{games:>12} {moves:>16} {seconds:>9.1} {:>11.3}", point.mean_score));
        }
        if saved.elapsed() >= CHECKPOINT_EVERY {
            save_file(&plan.checkpoint, &trainer.checkpoint())?;
            saved = Instant::now();
        }
    }
    save_file(&plan.checkpoint, &trainer.checkpoint())?;
    let file = trainer.weights().to_bytes();
    save_file(&plan.out, &file)?;
    let (out, size, checkpoint) = (plan.out.display(), bytes(file.len() as u64), plan.checkpoint.display());
    console.tell(&format!("saved {out} ({size}); --resume goes on from {checkpoint}"));
    Ok(())
}
