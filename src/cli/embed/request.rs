use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::{Config, Origin, Picks, Spec, parse_bytes, parse_cost, parse_count, parse_time};
use crate::engine::{Context, CostLimit, Counted, Setup};
use crate::plugin::Failure;
use crate::{Cancel, Limits, Progress};

/// What a [`Command`](super::Command) is to run. It begins as a config or as nothing, and each method overrides a part as a flag would.
///
/// A limit on memory counts all that the searching threads add to the process.
#[derive(Clone)]
pub struct Request {
    pub(super) config: Config,
    pub(super) setup: Setup,
    pub(super) denominator: u64,
}

impl Default for Request {
    fn default() -> Self {
        Self::of(Config::default())
    }
}

fn spec(name: &str, ron: &str) -> Spec {
    Spec::new(name, Path::new(""), ron)
}

impl Request {
    fn of(config: Config) -> Self {
        Self { config, setup: Setup { counted: Counted::OwnGrowth, ..Setup::default() }, denominator: 1 }
    }

    /// The config in a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Failure> {
        Config::open(path.as_ref()).map(Self::of)
    }

    /// A config as text. The files that it names are relative to the current folder.
    pub fn parse(ron: &str) -> Result<Self, Failure> {
        Config::parse("config", Path::new(""), ron.to_owned()).map(Self::of)
    }

    /// Names the puzzle with any options, as in `Name(size: 4)`. Options alone, as in `(size: 4)`, change those of the puzzle so far.
    pub fn puzzle(mut self, ron: &str) -> Result<Self, Failure> {
        let own = spec("puzzle", ron);
        self.config.puzzle = Some(self.config.puzzle.map_or(Ok(own.clone()), |base| own.applied_to(&base))?);
        Ok(self)
    }

    /// Names the engines with any options. `compare` runs them all, and the other subcommands the first.
    #[must_use]
    pub fn engines(mut self, engines: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.config.engines = engines.into_iter().map(|ron| spec("engine", ron.as_ref())).collect();
        self
    }

    /// Changes options of the engines so far, as in `(weight: 2)`. If there is none, the engine is `Auto`.
    pub fn engine_options(mut self, ron: &str) -> Result<Self, Failure> {
        if self.config.engines.is_empty() {
            self = self.engines(["Auto"]);
        }
        for engine in &mut self.config.engines {
            *engine = spec("engine", ron).applied_to(engine)?;
        }
        Ok(self)
    }

    /// Takes the input from these files or globs.
    #[must_use]
    pub fn files(mut self, patterns: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.config.inputs =
            patterns.into_iter().map(|pattern| Origin::expand(Path::new(""), pattern.as_ref())).collect();
        self
    }

    /// Takes this text as the input. Reports and errors call it by the `name`.
    #[must_use]
    pub fn text(mut self, name: &str, text: String) -> Self {
        self.config.inputs = vec![Ok(vec![Origin::Text { name: name.to_owned(), folder: PathBuf::new(), text }])];
        self
    }

    /// Keeps only the input that a reply's `input` names.
    #[must_use]
    pub fn only_input(mut self, name: &str) -> Self {
        self.config.inputs.iter_mut().flatten().for_each(|origins| origins.retain(|origin| origin.name() == name));
        self
    }

    /// Picks instances of each input, as in `3`, `3-7` or `1,4,10-`.
    pub fn instances(mut self, picks: &str) -> Result<Self, Failure> {
        self.config.instances = Some(Picks::parse(picks).map_err(Failure::new)?);
        Ok(self)
    }

    /// Sets the limit of this name from text, as in `limit("memory", "2GiB")`.
    pub fn limit(mut self, name: &str, amount: &str) -> Result<Self, Failure> {
        let limits = &mut self.config.limits;
        let read = match name {
            "time" => parse_time(amount).map(|time| limits.time = Some(time)),
            "memory" => parse_bytes(amount).map(|bytes| limits.memory = Some(bytes)),
            "disk" => parse_bytes(amount).map(|bytes| limits.disk = Some(bytes)),
            "nodes" => parse_count(amount).map(|nodes| limits.nodes = Some(nodes)),
            "depth" => parse_count(amount).map(|moves| limits.depth = Some(moves)),
            "steps" => parse_count(amount).map(|moves| limits.steps = Some(moves)),
            "cost" => parse_cost(amount).map(|most| limits.cost = Some(most)),
            _ => Err("there is no such limit".to_owned()),
        };
        read.map(|()| self).map_err(|why| Failure::new(format!("{name}: {why}")))
    }

    /// The limits so far, to read or to change.
    pub fn limits_mut(&mut self) -> &mut Limits {
        &mut self.config.limits
    }

    /// Sets the seed of the first game.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.config.seed = Some(seed);
        self
    }

    /// Sets how many games to play.
    #[must_use]
    pub fn games(mut self, games: NonZeroU64) -> Self {
        self.config.games = Some(games.get());
        self
    }

    /// Asks for a partial route where there is no whole one.
    #[must_use]
    pub fn closest(mut self, is_wanted: bool) -> Self {
        self.config.closest = is_wanted;
        self
    }

    /// Has `graph` go on from goals too.
    #[must_use]
    pub fn past_goals(mut self, is_wanted: bool) -> Self {
        self.config.past_goals = is_wanted;
        self
    }

    /// Keeps a search on disk in this folder, and resumes from it.
    #[must_use]
    pub fn work_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.config.work_dir = Some(folder.into());
        self
    }

    /// Whether a search may keep a folder, and so has a checkpoint to finish when it is cancelled.
    pub fn has_work_dir(&self) -> bool {
        self.config.work_dir.is_some()
    }

    /// Allows no engine more threads than this, where 0 is every core. With 1, only the calling thread ever calls the puzzle.
    #[must_use]
    pub fn most_threads(mut self, threads: usize) -> Self {
        self.setup.most_threads = threads;
        self
    }

    /// Says that the puzzle's integer costs count in units of one over the `denominator`, as exact fractions do. The limit on cost,
    /// the JSON and the summaries are then in whole units.
    #[must_use]
    pub fn denominator(self, denominator: NonZeroU64) -> Self {
        Self { denominator: denominator.get(), ..self }
    }

    /// Lets the caller stop the run.
    #[must_use]
    pub fn cancel(mut self, cancel: Cancel) -> Self {
        self.setup.cancel = Some(cancel);
        self
    }

    /// Calls `observer` about ten times a second, from a searching thread.
    #[must_use]
    pub fn on_progress(mut self, observer: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.setup.on_progress = Some(Arc::new(observer));
        self
    }

    /// The limits, cancellation and progress for a search that is no engine's. Its closures can count on a [`Meter`](crate::engine::Meter).
    pub fn context(&self) -> Context {
        Context::new(Setup { limits: self.config.limits, ..self.setup.clone() })
    }

    /// The limits in the puzzle's own units of cost.
    pub(super) fn limits_in_parts(&self) -> Limits {
        let in_parts = |limit| match limit {
            _ if self.denominator == 1 => limit,
            CostLimit::Integer(most) => CostLimit::Integer(most.saturating_mul(self.denominator)),
            // The float nearest to a fraction may lie just below it.
            CostLimit::Float(_) => CostLimit::Integer((limit.to_f64().next_up() * self.denominator as f64) as u64),
        };
        Limits { cost: self.config.limits.cost.map(in_parts), ..self.config.limits }
    }
}
