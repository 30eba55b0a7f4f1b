//! The cells of one input: which engines run on it, and under what limits.

use std::time::Duration;

use super::matches;
use super::process::{Cell, DEFAULT_TIME, Order, named_or_fitting};
use crate::Limits;
use crate::cli::catalog::Catalog;
use crate::cli::message::Overview;
use crate::cli::record::Record;
use crate::cli::run::Run;
use crate::cli::spawn::SpecText;
use crate::config::{Origin, Spec};
use crate::plugin::Failure;

const DEFAULT_GAMES: u64 = 10;
/// For all of one side's moves in a game of a match.
const MATCH_TIME: Duration = Duration::from_secs(1);

/// One input, with what a survey learnt about it.
pub(super) struct Subject {
    pub origin: Option<Origin>,
    pub overview: Overview,
    pub engines: Vec<Spec>,
    /// Why the plugin could not even load it.
    pub crash: Option<String>,
}

pub(super) fn order_for<'a>(
    run: &Run<'_>,
    origin: &Option<Origin>,
    engines: impl Iterator<Item = (&'a Spec, Limits)>,
) -> Order {
    Order {
        puzzle: SpecText::of(&run.puzzle),
        origin: origin.clone(),
        instances: run.instances.clone(),
        limits: run.limits,
        engines: engines.map(|(engine, limits)| (SpecText::of(engine), limits)).collect(),
        pairings: Vec::new(),
        has_piped_input: run.has_piped_input,
        seed: run.seed,
        games: 1,
        first_cell: None,
    }
}

impl Subject {
    pub fn new(run: &Run<'_>, origin: Option<Origin>, overview: Overview, crash: Option<String>) -> Self {
        // Players often use all their time, so the planners go first.
        let mut engines: Vec<_> = named_or_fitting(&run.engines, &overview.fitting).into_iter().enumerate().collect();
        engines.sort_by_key(|(place, _)| overview.are_players.get(*place));
        Self { origin, overview, engines: engines.into_iter().map(|(_, engine)| engine).collect(), crash }
    }

    pub fn cells(&self, run: &Run<'_>) -> u64 {
        let each = if self.overview.has_opponent { self.pairings().len() } else { self.engines.len() };
        self.games(run).saturating_mul((self.instances(run).len() * each) as u64)
    }

    /// The order for its cells, and each engine's label.
    pub fn plan(&self, catalog: &dyn Catalog, run: &Run<'_>) -> Result<(Order, Vec<String>), Failure> {
        let terms = self.engines.iter().map(|engine| self.terms(catalog, run, engine));
        let (labels, limits): (Vec<_>, Vec<_>) = terms.collect::<Result<_, _>>()?;
        let order = order_for(run, &self.origin, self.engines.iter().zip(limits));
        Ok((Order { games: self.games(run), pairings: self.pairings(), ..order }, labels))
    }

    /// The `record` of a cell, with the fields that say what ran.
    pub fn named(&self, (order, labels): (&Order, &[String]), cell: Cell, record: Record) -> Record {
        let pair = order.pairings.get(cell.engine);
        Record {
            puzzle: self.overview.puzzle.clone(),
            engine: labels[pair.map_or(cell.engine, |pair| pair[0])].clone(),
            input: self.origin.as_ref().map(Origin::name),
            instance: (cell.instance as u64 - 1) * order.games + cell.game + 1,
            seed: pair.map(|_| order.seed).or(self.overview.is_game.then_some(order.seed.wrapping_add(cell.game))),
            opponent: pair.map(|pair| labels[pair[1]].clone()),
            ..record
        }
    }

    fn games(&self, run: &Run<'_>) -> u64 {
        match run.games.unwrap_or(DEFAULT_GAMES) {
            // Each opening is played from both sides.
            games if self.overview.has_opponent => games.saturating_add(games % 2),
            games if self.overview.is_game => games,
            _ => 1,
        }
    }

    fn pairings(&self) -> Vec<[usize; 2]> {
        if self.overview.has_opponent { matches::pairings(self.engines.len()) } else { Vec::new() }
    }

    pub fn instances(&self, run: &Run<'_>) -> Vec<usize> {
        match self.crash {
            Some(_) => Vec::from_iter(run.instances.first_beyond(0)),
            None => run.instances.among(self.overview.instances).collect(),
        }
    }

    /// An engine's label, and the limits of its cells.
    fn terms(&self, catalog: &dyn Catalog, run: &Run<'_>, engine: &Spec) -> Result<(String, Limits), Failure> {
        let (facts, plugin) = (catalog.describe_engine(engine)?, self.overview.limits);
        // Engines that nobody named all get the plugin's limits, lest one of them fill the machine in every game.
        let limits = if run.engines.is_empty() { run.limits.or(plugin) } else { facts.limits(run.limits, plugin) };
        if self.overview.has_opponent {
            let needs_clock = limits.nodes.is_none() && (facts.paces_itself || run.engines.is_empty());
            return Ok((
                facts.label,
                limits.or(Limits::default().time(if needs_clock { MATCH_TIME } else { DEFAULT_TIME })),
            ));
        }
        let is_paced = facts.paces_itself && self.overview.is_game;
        Ok((facts.label, if is_paced { limits } else { limits.or(Limits::default().time(DEFAULT_TIME)) }))
    }
}
