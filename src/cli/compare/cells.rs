//! The work of `compare` on a loaded puzzle, in whichever process has it.

use std::any::Any;

use indicatif::ProgressBar;

use super::process::{Cell, Order, named_or_fitting};
use crate::cli::catalog::{Catalog, Job, Visit};
use crate::cli::console::Console;
use crate::cli::message::Overview;
use crate::cli::record::Record;
use crate::cli::run::Run;
use crate::config::{Origin, Spec};
use crate::engine::Setup;
use crate::plugin::Failure;

/// How many instances an input has, and which engines fit. Fails unless all the `engines` do.
pub(super) fn survey(
    catalog: &dyn Catalog,
    run: &Run<'_>,
    origin: Option<&Origin>,
    engines: &[Spec],
) -> Result<Overview, Failure> {
    let mut overview = Overview::default();
    let look = &mut |&Visit { instance, puzzle_name, plugin_limits, .. }: &Visit<'_>| {
        let fitting: Vec<_> = instance.fitting().into_iter().map(str::to_owned).collect();
        overview = Overview {
            puzzle: puzzle_name.to_owned(),
            instances: 0,
            is_game: instance.is_game(),
            has_opponent: instance.has_opponent(),
            are_players: named_or_fitting(engines, &fitting).iter().map(|engine| instance.is_player(engine)).collect(),
            fitting,
            drift: instance.drift(),
            limits: plugin_limits,
        };
        engines.iter().try_for_each(|engine| instance.must_fit(engine))
    };
    let instances = catalog.load(run, origin, Job::Probe(look))?;
    Ok(Overview { instances, ..overview })
}

/// Gives `finished` the cell's record, and its `Report` unless it is a game of a match.
pub(super) fn run_cell(
    visit: &Visit<'_>,
    (order, engines): (&Order, &[Spec]),
    Cell { game, engine, .. }: Cell,
    console: &Console,
    finished: &mut dyn FnMut(Record, &dyn Any) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let setup = |engine: usize, seed| console.setup(order.engines[engine].1, seed, &ProgressBar::hidden());
    if let Some(pair) = order.pairings.get(engine) {
        let pair = pair.map(|engine| (&engines[engine], setup(engine, order.seed)));
        return finished(visit.instance.play_match_game(pair, game)?, &());
    }
    let setup = setup(engine, order.seed.wrapping_add(game));
    // Which cells share a process depends on the clock, so none may gain from what another has prepared.
    setup.tables.iter().for_each(|tables| *tables.lock_network() = None);
    let setup = Setup { searches_to_come: Some(0), ..setup };
    visit.instance.solve(&engines[engine], setup, 1, &mut |answer| finished(answer.record, answer.report))
}
