//! `solve train`.

use std::path::Path;

use super::args::TrainOptions;
use super::catalog::{Catalog, Job, Visit};
use super::files::ensure_writable;
use super::run::Run;
use super::training::{Plan, train_on};
use crate::config::{Origin, Spec};
use crate::learn::{SelfPlay, Training};
use crate::plugin::{Exit, Failure, Place};

/// Each game of a mix stays loaded on the stack.
const MOST_MIXED: usize = 100;

pub(super) fn train(catalog: &dyn Catalog, run: &Run<'_>, options: &TrainOptions) -> Result<Exit, Failure> {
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

    let flagged: Vec<_> = options.mix.iter().map(|text| Spec::new("--mix", Path::new(""), text)).collect();
    let mix = if flagged.is_empty() { &run.mix } else { &flagged };
    if let Some(extra) = mix.get(MOST_MIXED) {
        return Err(extra.error(format!("a mix may have {MOST_MIXED} entries at most")));
    }
    let mix = mix.iter().map(|entry| entry.applied_to(&run.puzzle)).collect::<Result<Vec<_>, _>>()?;
    // Each game of a mix reads the input again.
    let input = run.inputs[0].as_ref().map(|input| if mix.is_empty() { Ok(input.clone()) } else { input.repeatable() });
    let input = input.transpose()?;

    let train_first = &mut |visit: &Visit<'_>| {
        plan.limits.steps = plan.limits.steps.or(visit.plugin_limits.steps);
        let first = visit.instance.self_play()?;
        with_games(catalog, (run, input.as_ref()), &mix, &[], &|others| train_on(first, others, run, &plan))
    };
    catalog.load(run, input.as_ref(), Job::Survey(train_first))?;
    Ok(run.console.worst())
}

/// Calls `train` with the games that are `loaded` and those of `mix`. A plugin only lends its game, so the loads nest.
fn with_games(
    catalog: &dyn Catalog,
    (run, input): (&Run<'_>, Option<&Origin>),
    mix: &[Spec],
    loaded: &[&dyn SelfPlay],
    train: &dyn Fn(&[&dyn SelfPlay]) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let Some((next, rest)) = mix.split_first() else { return train(loaded) };
    let own = Run { instances: run.instances.clone(), limits: run.limits, ..Run::new(run.console, next.clone()) };
    let go_on = &mut |visit: &Visit<'_>| {
        with_games(catalog, (run, input), rest, &[loaded, &[visit.instance.self_play()?]].concat(), train)
    };
    catalog.load(&own, input, Job::Survey(go_on)).map(drop)
}

/// Whether saving at one path would replace the other. Neither need exist.
fn is_same_file(a: &Path, b: &Path) -> bool {
    let (Ok(Place::File(a)), Ok(Place::File(b))) = (Place::of(a), Place::of(b)) else { return false };
    a == b || same_file::is_same_file(a, b).unwrap_or(false)
}
