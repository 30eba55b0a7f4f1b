//! What one command is asked to run.

use std::path::Path;

use super::console::Console;
use crate::Limits;
use crate::config::{Origin, Picks, Spec};
use crate::learn::Training;
use crate::plugin::Failure;

pub(super) struct Run<'a> {
    pub console: &'a Console,
    pub puzzle: Spec,
    /// Empty for the puzzle's default.
    pub engines: Vec<Spec>,
    /// One `None` if no input was named.
    pub inputs: Vec<Option<Origin>>,
    pub instances: Picks,
    /// Instances before this one are skipped.
    pub first_instance: usize,
    pub limits: Limits,
    pub seed: u64,
    pub games: Option<u64>,
    pub closest: bool,
    pub past_goals: bool,
    /// For `verify`.
    pub route: Option<Origin>,
    pub training: Training,
    /// Whether this process runs cells for a `compare`.
    pub is_child: bool,
    pub has_several_engine_flags: bool,
}

impl<'a> Run<'a> {
    /// A run of `puzzle` with nothing else set.
    pub fn new(console: &'a Console, puzzle: Spec) -> Self {
        Self {
            console,
            puzzle,
            engines: Vec::new(),
            inputs: vec![None],
            instances: Picks::default(),
            first_instance: 1,
            limits: Limits::default(),
            seed: 1,
            games: None,
            closest: false,
            past_goals: false,
            route: None,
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
}
