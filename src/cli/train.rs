//! `solve train`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use signal_hook::consts::SIGTERM;

use super::args::TrainOptions;
use super::console::{bytes, counted, grouped};
use super::files::{ensure_writable, save, save_with};
use super::host::Job;
use super::run::Run;
use crate::learn::{Trainer, Training};
use crate::plugin::{Exit, Failure, Place};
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
    if [Some(&checkpoint), resume_from.as_ref()].into_iter().flatten().any(|path| is_same_file(path, &options.out)) {
        let out = options.out.display();
        return Err(Failure::new(format!(
            "--out {out} is the checkpoint, which the weights would replace; name another file"
        )));
    }
    let training = Training { threads: options.threads.unwrap_or(run.training.threads), ..run.training.clone() };
    let mut plan = Plan { training, limits: run.limits, out: options.out.clone(), checkpoint, resume_from };

    let train_first = &mut |visit: &super::host::Visit<'_>| {
        plan.limits.steps = plan.limits.steps.or(visit.plugin_limits.steps);
        visit.instance.train(run, &plan)
    };
    run.catalog.load(run, run.inputs[0].as_ref(), Job::Survey(train_first))?;
    Ok(run.console.worst())
}

/// Whether saving at one path would replace the other. Neither need exist.
fn is_same_file(a: &Path, b: &Path) -> bool {
    let (Ok(Place::File(a)), Ok(Place::File(b))) = (Place::of(a), Place::of(b)) else { return false };
    a == b || same_file::is_same_file(a, b).unwrap_or(false)
}

pub(super) fn train_on<P: Puzzle>(puzzle: &P, run: &Run<'_>, plan: &Plan) -> Result<(), Failure> {
    let (console, limits) = (run.console, plan.limits);
    let setup = console.setup(limits, run.seed, &indicatif::ProgressBar::hidden());
    let resumed_bytes = plan.resume_from.as_ref().and_then(|path| path.metadata().ok()).map_or(0, |file| file.len());
    let mut trainer = Trainer::within(puzzle, plan.training.clone(), &setup, resumed_bytes as usize)?;
    if let Some(path) = &plan.resume_from {
        let unusable =
            |why: &dyn std::fmt::Display| Failure::new(format!("cannot resume from {}: {why}", path.display()));
        trainer = trainer.resume(&std::fs::read(path).map_err(|why| unusable(&why))?).map_err(|why| unusable(&why))?;
        console.tell(&format!("resuming from {} after {}", path.display(), counted(trainer.games(), "game")));
    }

    // A scheduler or `timeout` ends a run with SIGTERM, which then acts as Ctrl-C does.
    let is_terminated = Arc::new(AtomicBool::new(false));
    for flag in [Arc::clone(&is_terminated), console.cancel.flag()] {
        signal_hook::flag::register(SIGTERM, flag).map_err(Failure::fault)?;
    }
    let save_checkpoint =
        |trainer: &Trainer<'_, P>| save_with(console, &plan.checkpoint, |out| trainer.write_checkpoint(out));

    // Games and moves count from the very beginning, so a resumed run ends where an unbroken one would.
    let games =
        run.games.unwrap_or(if limits.time.is_some() || limits.nodes.is_some() { u64::MAX } else { DEFAULT_GAMES });
    let (moves, time) = (limits.nodes.unwrap_or(u64::MAX), limits.time.unwrap_or(Duration::MAX));
    let (started, mut saved) = (Instant::now(), Instant::now());
    console.tell(&format!("{:>12} {:>16} {:>9} {:>11}", "games", "moves", "seconds", "mean score"));
    while trainer.games() < games && trainer.moves() < moves && started.elapsed() < time && !console.is_interrupted() {
        let left = limits.time(time.saturating_sub(started.elapsed())).nodes(moves - trainer.moves());
        let stretch = Limits {
            time: left.time.min(Some((time / POINTS as u32).min(LONGEST_POINT))),
            nodes: left.nodes.min(Some(moves.div_ceil(POINTS))),
            ..limits
        };
        let point = trainer.train_stretch(games.div_ceil(POINTS).min(games - trainer.games()), stretch, left)?;
        if point.games > 0 {
            let (games, moves, seconds) =
                (grouped(trainer.games()), grouped(trainer.moves()), started.elapsed().as_secs_f64());
            console.tell(&format!("{games:>12} {moves:>16} {seconds:>9.1} {:>11.3}", point.mean_score));
        }
        if saved.elapsed() >= CHECKPOINT_EVERY {
            save_checkpoint(&trainer);
            saved = Instant::now();
        }
    }
    let (can_resume, weights) = (save_checkpoint(&trainer), trainer.weights());
    drop(trainer);
    let file = weights.to_bytes();
    let saved = [
        save(console, &plan.out, &file).then(|| format!("saved {} ({})", plan.out.display(), bytes(file.len() as u64))),
        can_resume.then(|| format!("--resume goes on from {}", plan.checkpoint.display())),
    ];
    console.tell(&saved.into_iter().flatten().collect::<Vec<_>>().join("; "));
    if is_terminated.load(Relaxed) {
        console.count(Exit::Terminated);
    }
    Ok(())
}
