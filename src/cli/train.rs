//! `solve train`.

use std::path::{Path, PathBuf};

use super::args::TrainOptions;
use super::catalog::{Catalog, Job, Visit};
use super::files::ensure_writable;
use super::recipe::Recipe;
use super::run::Run;
use super::training::{Plan, train_on};
use crate::Limits;
use crate::config::{Origin, Spec};
use crate::learn::{SelfPlay, Training};
use crate::plugin::{Exit, Failure, Place};

/// Each game of a mix stays loaded on the stack.
const MOST_MIXED: usize = 100;

pub(super) fn train(catalog: &dyn Catalog, mut run: Run<'_>, options: &TrainOptions) -> Result<Exit, Failure> {
    let (checkpoint, resume_from) = checkpoints(options)?;
    let flagged = options.mix.iter().map(|text| Spec::new("--mix", Path::new(""), text)).collect();
    let configured = Recipe { training: run.training.take(), mix: std::mem::take(&mut run.mix) };
    let mut given = Recipe { training: None, mix: flagged }.or(configured);
    if let Some((layout, kept)) = resume_from.as_deref().and_then(Recipe::of_checkpoint) {
        (run.trained_layout, given) = (Some(layout), given.or(kept));
    }
    // Each game of a mix reads the input again.
    let (run, input) = (&run, run.inputs[0].as_ref().map(Origin::repeatable).transpose()?);

    let train_first = &mut |visit: &Visit<'_>| {
        let default =
            if resume_from.is_some() { Recipe::default() } else { Recipe::of_game(visit.instance.default_training())? };
        let recipe = std::mem::take(&mut given).or(default);
        if let Some(extra) = recipe.mix.get(MOST_MIXED) {
            return Err(extra.error(format!("a mix may have {MOST_MIXED} entries at most")));
        }
        let mix = recipe.mix.iter().map(|entry| entry.applied_to(&run.puzzle)).collect::<Result<Vec<_>, _>>()?;
        let training = recipe.training.clone().unwrap_or_default();
        let plan = Plan {
            training: Training { threads: options.threads.unwrap_or(training.threads), ..training },
            limits: Limits { steps: run.limits.steps.or(visit.plugin_limits.steps), ..run.limits },
            out: &options.out,
            checkpoint: &checkpoint,
            resume_from: resume_from.as_deref(),
            recipe,
        };
        let first = visit.instance.self_play()?;
        let shared = (run, input.as_ref(), &first.shape()?.layout[..]);
        with_games(catalog, shared, &mix, &[], &|others| train_on(first, others, run, &plan))
    };
    catalog.load(run, input.as_ref(), Job::Survey(train_first))?;
    Ok(run.console.worst())
}

/// The checkpoint to save, and any to go on from. Fails if the run would replace work that it does not go on from.
fn checkpoints(options: &TrainOptions) -> Result<(PathBuf, Option<PathBuf>), Failure> {
    let TrainOptions { out, checkpoint: named, resume, overwrite, .. } = options;
    let resumed = resume.clone().flatten();
    let checkpoint = named.clone().or(resumed.clone()).unwrap_or_else(|| out.with_added_extension("checkpoint"));
    let is_resumed = resume.is_some() || (!overwrite && named.as_deref().is_some_and(holds_work));
    let resume_from = is_resumed.then(|| resumed.unwrap_or(checkpoint.clone()));
    ensure_writable(Some(out))?;
    ensure_writable(Some(&checkpoint))?;
    if [Some(&checkpoint), resume_from.as_ref()].into_iter().flatten().any(|path| is_same_file(path, out)) {
        let out = out.display();
        return Err(Failure::new(format!(
            "--out {out} is the checkpoint, which the weights would replace; name another file"
        )));
    }
    let (at_risk, fix) = match &resume_from {
        None if holds_work(&checkpoint) => {
            (Some(&checkpoint), "--resume goes on from it, and --overwrite begins again")
        }
        None => (Some(out), "name another file, or replace it with --overwrite"),
        Some(from) => (
            Some(&checkpoint).filter(|own| !is_same_file(own, from)),
            "resume from that, or replace it with --overwrite",
        ),
    };
    match at_risk.filter(|path| !overwrite && holds_work(path)) {
        Some(path) => Err(Failure::new(format!("{} exists; {fix}", path.display()))),
        None => Ok((checkpoint, resume_from)),
    }
}

/// Whether saving there would replace anything.
fn holds_work(path: &Path) -> bool {
    matches!(Place::of(path), Ok(Place::File(file)) if file.metadata().is_ok_and(|file| file.len() > 0))
}

/// Calls `train` with the games that are `loaded` and those of `mix`. A plugin only lends its game, so the loads nest.
fn with_games(
    catalog: &dyn Catalog,
    (run, input, layout): (&Run<'_>, Option<&Origin>, &str),
    mix: &[Spec],
    loaded: &[&dyn SelfPlay],
    train: &dyn Fn(&[&dyn SelfPlay]) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let Some((next, rest)) = mix.split_first() else { return train(loaded) };
    let (instances, trained_layout) = (run.instances.clone(), Some(layout.to_owned()));
    let own = Run { instances, limits: run.limits, trained_layout, ..Run::new(run.console, next.clone()) };
    let go_on = &mut |visit: &Visit<'_>| {
        with_games(catalog, (run, input, layout), rest, &[loaded, &[visit.instance.self_play()?]].concat(), train)
    };
    catalog.load(&own, input, Job::Survey(go_on)).map(drop)
}

/// Whether saving at one path would replace the other. Neither need exist.
fn is_same_file(a: &Path, b: &Path) -> bool {
    let (Ok(Place::File(a)), Ok(Place::File(b))) = (Place::of(a), Place::of(b)) else { return false };
    a == b || same_file::is_same_file(a, b).unwrap_or(false)
}
