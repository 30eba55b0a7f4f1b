//! What a command asks of an `App`: its puzzles and engines, and the instances in an input.

use std::time::Duration;

use super::instance::Instance;
use super::record::quoted_title;
use super::registry::Entries;
use super::run::Run;
use super::words::printable;
use crate::Limits;
use crate::config::{Origin, Spec};
use crate::engine::Source;
use crate::plugin::{Exit, Failure};

/// The puzzles and engines of an `App`.
pub(super) trait Catalog {
    fn puzzles(&self) -> Entries;
    fn engines(&self) -> Entries;
    fn describe_engine(&self, spec: &Spec) -> Result<EngineFacts, Failure>;
    /// Runs the plugin on one input, and returns how many instances it gave before the job was done.
    fn load(&self, run: &Run<'_>, origin: Option<&Origin>, job: Job<'_>) -> Result<usize, Failure>;

    /// Calls `visit` for each wanted instance of each input. A bad input or a fault does not keep the others from
    /// running. Returns the worst result.
    fn each_instance(
        &self,
        run: &Run<'_>,
        visit: &mut dyn FnMut(&Visit<'_>) -> Result<(), Failure>,
    ) -> Result<Exit, Failure> {
        for origin in &run.inputs {
            match self.load(run, origin.as_ref(), Job::Visit(visit)) {
                Err(failure) if run.inputs.len() > 1 && !failure.message.is_empty() && !run.is_cluster_broken() => {
                    run.console.fail(&failure)
                }
                loaded => drop(loaded?),
            }
        }
        Ok(run.console.worst())
    }
}

pub(super) struct EngineFacts {
    /// Its name and the options that were given.
    pub label: String,
    pub paces_itself: bool,
}

pub(super) enum Job<'a> {
    /// Visit each wanted instance.
    Visit(&'a mut dyn FnMut(&Visit<'_>) -> Result<(), Failure>),
    /// Visit the first wanted instance, and only count the others.
    Survey(&'a mut dyn FnMut(&Visit<'_>) -> Result<(), Failure>),
    /// As `Survey`, but never wait for standard input.
    Probe(&'a mut dyn FnMut(&Visit<'_>) -> Result<(), Failure>),
    Play,
}

/// One instance of one input.
pub(super) struct Visit<'a> {
    pub instance: &'a dyn Instance,
    /// From 1.
    pub number: usize,
    pub puzzle_name: &'static str,
    pub input_name: Option<String>,
    pub plugin_limits: Limits,
    /// If the run needs to tell searches apart.
    pub source: Option<Source>,
    /// The notes of the input, with its first instance.
    pub skipped: Option<String>,
    /// How long the plugin took to build its tables.
    pub prepared_for: Duration,
    /// How many wanted instances follow, if the plugin has said.
    pub to_come: Option<u64>,
}

impl Visit<'_> {
    /// The input's name, or else the puzzle's.
    pub fn source(&self) -> &str {
        self.input_name.as_deref().unwrap_or(self.puzzle_name)
    }

    /// What is left of the limits after the preparation.
    pub fn left_of(&self, limits: Limits) -> Limits {
        Limits { time: limits.time.map(|time| time.saturating_sub(self.prepared_for)), ..limits }
    }

    /// What was read, and what was not.
    pub fn description(&self) -> Option<String> {
        let parts = [self.instance.describe(), self.skipped.as_deref().map(printable)];
        parts.into_iter().flatten().reduce(|read, skipped| format!("{read}; {skipped}"))
    }

    /// The input, the instance and what was read, for a heading.
    pub fn heading(&self) -> String {
        let number = if self.number > 1 { format!(" #{}", self.number) } else { String::new() };
        let description = self.description().map(|text| format!(" ({text})")).unwrap_or_default();
        format!("{}{number}{}{description}", self.source(), quoted_title(self.instance.title().as_deref()))
    }
}

impl EngineFacts {
    /// The user's limits, and then those of the plugin that apply to this engine.
    pub fn limits(&self, given: Limits, plugin: Limits) -> Limits {
        given.or(if self.paces_itself { plugin } else { Limits { time: None, memory: None, ..plugin } })
    }
}
