//! The config and the flags, merged into what one command runs.

use std::path::Path;

use super::args::RunOptions;
use super::console::Console;
use super::host::{Catalog, Job, Visit};
use crate::Limits;
use crate::config::{Config, Origin, Spec};
use crate::learn::Training;
use crate::plugin::{Exit, Failure};

pub(super) struct Run<'a> {
    pub catalog: &'a dyn Catalog,
    pub console: &'a Console,
    pub puzzle: Spec,
    /// Empty for the puzzle's default.
    pub engines: Vec<Spec>,
    /// One `None` if no input was named.
    pub inputs: Vec<Option<Origin>>,
    pub instance: Option<usize>,
    /// Instances before this one are skipped.
    pub first_instance: usize,
    pub limits: Limits,
    pub seed: u64,
    pub games: Option<u64>,
    pub training: Training,
    /// Whether this process runs cells for a `compare`.
    pub is_child: bool,
    has_several_engine_flags: bool,
}

impl<'a> Run<'a> {
    pub fn resolve(catalog: &'a dyn Catalog, console: &'a Console, flags: RunOptions) -> Result<Self, Failure> {
        let config = flags.config.as_deref().map(Config::open).transpose()?.unwrap_or_default();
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

        let RunOptions { time, memory, nodes, depth, steps, .. } = flags;
        Ok(Self {
            engines,
            inputs: if inputs.is_empty() { vec![None] } else { inputs.into_iter().map(Some).collect() },
            instance: flags.instance.map(Into::into).or(config.instance),
            limits: Limits { time, memory, nodes, depth, steps }.or(config.limits),
            seed: flags.seed.or(config.seed).unwrap_or(1),
            games: flags.games.map(Into::into).or(config.games),
            training: config.training,
            has_several_engine_flags: flags.engine.len() > 1,
            ..Self::new(catalog, console, puzzle)
        })
    }

    /// A run of `puzzle` with nothing else set.
    pub fn new(catalog: &'a dyn Catalog, console: &'a Console, puzzle: Spec) -> Self {
        Self {
            catalog,
            console,
            puzzle,
            engines: Vec::new(),
            inputs: vec![None],
            instance: None,
            first_instance: 1,
            limits: Limits::default(),
            seed: 1,
            games: None,
            training: Training::default(),
            is_child: false,
            has_several_engine_flags: false,
        }
    }

    /// The one engine of a command other than `compare`: the first that is named, or else `default`.
    pub fn engine(&self, default: &str) -> Result<Spec, Failure> {
        if self.has_several_engine_flags {
            return Err(Failure::new("--engine is given more than once; `compare` runs several engines"));
        }
        Ok(self.engines.first().cloned().unwrap_or_else(|| Spec::new("the default engine", Path::new(""), default)))
    }

    /// Calls `visit` for each wanted instance of each input. A bad input or a fault does not keep the others from
    /// running. Returns the worst result.
    pub fn each_instance(&self, visit: &mut dyn FnMut(&Visit<'_>) -> Result<(), Failure>) -> Result<Exit, Failure> {
        for origin in &self.inputs {
            match self.catalog.load(self, origin.as_ref(), Job::Visit(visit)) {
                Err(failure) if self.inputs.len() > 1 && !failure.message.is_empty() => self.console.fail(&failure),
                loaded => drop(loaded?),
            }
        }
        Ok(self.console.worst())
    }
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
