//! A run of training, with its learning curve, checkpoints and weights.

use std::path::Path;
use std::time::{Duration, Instant};

use super::files::{save, save_with};
use super::recipe::Recipe;
use super::run::Run;
use super::words::{bytes, counted, grouped};
use crate::Limits;
use crate::learn::{SelfPlay, Trainer, Training};
use crate::plugin::Failure;

/// What to train for when no amount is given.
const DEFAULT_GAMES: u64 = 10_000;
/// The learning curve has about this many points, and more if they would be further apart than `LONGEST_POINT`.
const POINTS: u64 = 20;
const LONGEST_POINT: Duration = Duration::from_secs(20);
const CHECKPOINT_EVERY: Duration = Duration::from_secs(30);

pub(super) struct Plan<'a> {
    pub recipe: Recipe,
    /// The recipe's, with the threads of this run.
    pub training: Training,
    pub limits: Limits,
    pub out: &'a Path,
    pub checkpoint: &'a Path,
    pub resume_from: Option<&'a Path>,
}

/// Trains on `first` and the `others` of its mix.
pub(super) fn train_on(
    first: &dyn SelfPlay,
    others: &[&dyn SelfPlay],
    run: &Run<'_>,
    plan: &Plan<'_>,
) -> Result<(), Failure> {
    let (console, limits) = (run.console, plan.limits);
    let setup = console.setup(limits, run.seed, &indicatif::ProgressBar::hidden());
    let resumed_bytes = plan.resume_from.and_then(|path| path.metadata().ok()).map_or(0, |file| file.len());
    let trainer = Trainer::within(first, plan.training.clone(), &setup, resumed_bytes as usize)?;
    let mut trainer = others.iter().try_fold(trainer, |trainer, &game| trainer.mix_any(game))?;
    if let Some(path) = plan.resume_from {
        let unusable =
            |why: &dyn std::fmt::Display| Failure::new(format!("cannot resume from {}: {why}", path.display()));
        trainer = trainer.resume(&std::fs::read(path).map_err(|why| unusable(&why))?).map_err(|why| unusable(&why))?;
        console.tell(&format!("resuming from {} after {}", path.display(), counted(trainer.games(), "game")));
    }

    for (number, entry) in (1..).zip(&plan.recipe.mix) {
        console.tell(&format!("mix {number} is {}", entry.label(entry.name())));
    }
    let note = plan.recipe.note();
    let save_checkpoint =
        |trainer: &Trainer<'_, ()>| save_with(console, plan.checkpoint, |out| trainer.write_checkpoint(&note, out));

    // Games and moves count from the very beginning, so a resumed run ends where an unbroken one would.
    let games =
        run.games.unwrap_or(if limits.time.is_some() || limits.nodes.is_some() { u64::MAX } else { DEFAULT_GAMES });
    let (moves, time) = (limits.nodes.unwrap_or(u64::MAX), limits.time.unwrap_or(Duration::MAX));
    let (started, mut saved) = (Instant::now(), Instant::now());
    let mixed: String = (1..=others.len()).map(|number| format!(" {:>11}", format!("mix {number}"))).collect();
    console.tell(&format!("{:>12} {:>16} {:>9} {:>11}{mixed}", "games", "moves", "seconds", "mean score"));
    while trainer.games() < games && trainer.moves() < moves && started.elapsed() < time && !console.is_interrupted() {
        let left = limits.time(time.saturating_sub(started.elapsed())).nodes(moves - trainer.moves());
        let stretch = Limits {
            time: left.time.min(Some((time / POINTS as u32).min(LONGEST_POINT))),
            nodes: left.nodes.min(Some(moves.div_ceil(POINTS))),
            ..limits
        };
        let scores = trainer.train_stretch(games.div_ceil(POINTS).min(games - trainer.games()), stretch, left)?;
        if scores.iter().any(|scores| scores.games > 0) {
            let (games, moves, seconds) =
                (grouped(trainer.games()), grouped(trainer.moves()), started.elapsed().as_secs_f64());
            let means = scores.iter().map(|own| if own.games > 0 { format!("{:.3}", own.mean()) } else { "-".into() });
            let means: String = means.map(|mean| format!(" {mean:>11}")).collect();
            console.tell(&format!("{games:>12} {moves:>16} {seconds:>9.1}{means}"));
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
        save(console, plan.out, &file).then(|| format!("saved {} ({})", plan.out.display(), bytes(file.len() as u64))),
        can_resume.then(|| format!("--resume goes on from {}", plan.checkpoint.display())),
    ];
    console.tell(&saved.into_iter().flatten().collect::<Vec<_>>().join("; "));
    Ok(())
}
