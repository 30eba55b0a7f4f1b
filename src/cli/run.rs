//! What one command is asked to run.

use std::cell::Cell;
use std::io::IsTerminal;
use std::path::Path;
use std::sync::Arc;

use super::console::Console;
use super::reply::Reply;
use super::spread::Spread;
use crate::config::{Origin, Picks, Spec};
use crate::engine::{Site, Source};
use crate::learn::Training;
use crate::plugin::Failure;
use crate::{Limits, Reason};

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
    /// Whether the user asks what each move of a game's position is worth.
    pub wants_advice: bool,
    /// False if the puzzle's own start will do, as for a count.
    pub needs_start: bool,
    /// Whether standard input may hold an input that nobody has to type.
    pub has_piped_input: bool,
    /// For `verify`.
    pub route: Option<Origin>,
    pub training: Option<Training>,
    /// For `train`: the layout of the weights, if a checkpoint or the first game of a mix has settled it.
    pub trained_layout: Option<String>,
    /// For `train`: the other games, each a whole puzzle or changes to this one's options.
    pub mix: Vec<Spec>,
    pub spread: Spread,
    /// What all its searches share of their sites.
    pub site: Site,
    /// How many searches have been given a site.
    pub sites: Cell<u64>,
    /// Whether this process runs cells for a `compare`.
    pub is_child: bool,
    pub has_several_engine_flags: bool,
    /// A program that embeds the command, and gets its answers.
    pub listener: Option<&'a dyn Fn(Reply<'_>)>,
    /// The puzzle's costs count in units of one over this.
    pub denominator: u64,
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
            wants_advice: false,
            needs_start: true,
            has_piped_input: !console.is_embedded() && !std::io::stdin().is_terminal(),
            route: None,
            training: None,
            trained_layout: None,
            mix: Vec::new(),
            spread: Spread::default(),
            site: Site::default(),
            sites: Cell::new(0),
            is_child: false,
            has_several_engine_flags: false,
            listener: None,
            denominator: 1,
        }
    }

    /// Prints an answer and its summary, or gives them to the program that embeds the command.
    pub fn answer(&self, reply: Reply<'_>, as_json: bool) -> Result<(), Failure> {
        match self.listener {
            Some(listener) => listener(reply),
            None => self.console.print(&if as_json { reply.json() } else { reply.text() })?,
        }
        self.console.tell(reply.summary);
        Ok(())
    }

    /// Whether searches must be told apart, for a folder or for peers.
    pub fn needs_sites(&self) -> bool {
        self.spread.work_dir.is_some() || self.spread.is_cluster()
    }

    /// Where the next search runs. The first of a batch has the work folder itself, and later ones a folder within it.
    pub fn next_site(&self, source: Option<Source>) -> Option<Arc<Site>> {
        self.sites.update(|sites| sites + 1);
        let own_folder = |folder: &Path| match self.sites.get() {
            1 => folder.to_owned(),
            number => folder.join(format!("search-{number}")),
        };
        self.needs_sites().then(|| {
            Arc::new(Site { work_dir: self.spread.work_dir.as_deref().map(own_folder), source, ..self.site.clone() })
        })
    }

    /// Ctrl-C on any process of a cluster ends the whole batch on all.
    pub fn note_stop(&self, reason: Option<Reason>) {
        if reason == Some(Reason::Cancelled) && self.spread.is_cluster() {
            self.console.cancel.cancel();
        }
    }

    /// What to add to the summary of a search on disk that was stopped.
    pub fn advice_after(&self, reason: Option<Reason>) -> String {
        let (Some(reason), Some(folder)) = (reason, &self.spread.work_dir) else { return String::new() };
        let run = match reason {
            Reason::Time | Reason::Nodes | Reason::Cancelled => "the same command",
            Reason::Memory | Reason::Disk => "a run with more room",
            _ => "a run with a higher limit",
        };
        format!("\nnote: {} has the last checkpoint, and {run} goes on from there", folder.display())
    }

    /// Whether a process is lost, so that no later search could run.
    pub fn is_cluster_broken(&self) -> bool {
        self.site.cluster.as_ref().is_some_and(|cluster| cluster.is_broken())
    }

    /// The one engine of a command other than `compare`: the first that is named, or else `default`.
    pub fn engine(&self, default: &str) -> Result<Spec, Failure> {
        if self.has_several_engine_flags {
            return Err(Failure::new("--engine is given more than once; `compare` runs several engines"));
        }
        Ok(self.engines.first().cloned().unwrap_or_else(|| Spec::new("the default engine", Path::new(""), default)))
    }
}
