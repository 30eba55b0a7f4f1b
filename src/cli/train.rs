//! `solve train`.

use std::path::Path;

use super::args::TrainOptions;
use super::catalog::{Catalog, Job, Visit};
use super::files::ensure_writable;
use super::run::Run;
use super::training::Plan;
use crate::learn::Training;
use crate::plugin::{Exit, Failure, Place};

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

    let train_first = &mut |visit: &Visit<'_>| {
        plan.limits.steps = plan.limits.steps.or(visit.plugin_limits.steps);
        visit.instance.train(run, &plan)
    };
    catalog.load(run, run.inputs[0].as_ref(), Job::Survey(train_first))?;
    Ok(run.console.worst())
}

/// Whether saving at one path would replace the other. Neither need exist.
fn is_same_file(a: &Path, b: &Path) -> bool {
    let (Ok(Place::File(a)), Ok(Place::File(b))) = (Place::of(a), Place::of(b)) else { return false };
    a == b || same_file::is_same_file(a, b).unwrap_or(false)
}
