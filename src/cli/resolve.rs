//! Merges the config and the flags.

use std::path::Path;

use super::args::RunOptions;
use super::catalog::Catalog;
use super::console::Console;
use super::run::Run;
use crate::Limits;
use crate::config::{Config, Origin, Spec};
use crate::plugin::Failure;

pub(super) fn resolve<'a>(catalog: &dyn Catalog, console: &'a Console, flags: RunOptions) -> Result<Run<'a>, Failure> {
    let config = flags.config.as_deref().map(Config::open).transpose()?.unwrap_or_default();
    merge(catalog, console, config, flags)
}

pub(super) fn merge<'a>(
    catalog: &dyn Catalog,
    console: &'a Console,
    config: Config,
    flags: RunOptions,
) -> Result<Run<'a>, Failure> {
    let spread = flags.spread.or(&config);
    let here = Path::new("");
    let puzzle = flags.puzzle.map(|text| Spec::new("--puzzle", here, &text)).or(config.puzzle);
    let puzzle = puzzle.map_or_else(|| only_puzzle(catalog), Ok)?;

    let flagged = flags.engine.iter().map(|text| Spec::new("--engine", here, text));
    let engines = if flags.engine.is_empty() { config.engines } else { flagged.collect() };
    for engine in &engines {
        catalog.describe_engine(engine)?;
    }

    let flagged = flags.input.iter().map(|pattern| Origin::expand(here, pattern));
    let inputs = if flags.input.is_empty() { config.inputs } else { flagged.collect() };
    let inputs = inputs.into_iter().collect::<Result<Vec<_>, _>>()?.concat();

    let RunOptions { time, memory, nodes, depth, steps, disk, cost, .. } = flags;
    Ok(Run {
        engines,
        inputs: if inputs.is_empty() { vec![None] } else { inputs.into_iter().map(Some).collect() },
        instances: flags.instance.or(config.instances).unwrap_or_default(),
        limits: Limits { time, memory, nodes, depth, steps, disk, cost }.or(config.limits),
        seed: flags.seed.or(config.seed).unwrap_or(1),
        games: flags.games.map(Into::into).or(config.games),
        closest: config.closest,
        past_goals: config.past_goals,
        route: config.route,
        training: config.training,
        mix: config.mix,
        spread,
        has_several_engine_flags: flags.engine.len() > 1,
        ..Run::new(console, puzzle)
    })
}

fn only_puzzle(catalog: &dyn Catalog) -> Result<Spec, Failure> {
    match catalog.puzzles().into_keys().collect::<Vec<_>>()[..] {
        [only] => Ok(Spec::new("the puzzle", Path::new(""), only)),
        ref names => Err(Failure::new(format!(
            "no puzzle is named; give --config FILE, or --puzzle with one of {} (see --help)",
            names.join(", ")
        ))),
    }
}
