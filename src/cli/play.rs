//! `solve play`: one game against a judge or a person.

use super::catalog::{Catalog, Job, Visit};
use super::run::Run;
use super::versus;
use crate::plugin::{Exit, Failure, no_judge};

pub(super) fn play(catalog: &dyn Catalog, run: &Run<'_>, engine_first: bool) -> Result<Exit, Failure> {
    let lacks_judge = |failure: &Failure| catalog.puzzles().keys().any(|name| *failure == no_judge(name));
    let refusal = match catalog.load(run, None, Job::Play) {
        Err(failure) if lacks_judge(&failure) => failure,
        played => return played.map(|_| Exit::Success),
    };
    let [origin] = &run.inputs[..] else {
        return Err(Failure::new(format!("a game begins from one input, but {} are named", run.inputs.len())));
    };
    let sit_down = &mut |&Visit { instance, .. }: &Visit<'_>| {
        if !instance.has_opponent() {
            return Err(refusal.clone());
        }
        let engine = run.engine(instance.default_engine())?;
        let facts = catalog.describe_engine(&engine)?;
        instance.sit_down(&engine, run.seed, &mut |game| versus::play(run, game, &facts, engine_first))
    };
    match catalog.load(run, origin.as_ref(), Job::Probe(sit_down)) {
        Err(failure) if failure == Failure::quiet(Exit::BadInput) => {
            Err(Failure::new(format!("{refusal}, or give --input FILE to play it if it has an opponent")))
        }
        played => played.map(|_| Exit::Success),
    }
}
