//! `solve compare`: every engine on every input, in child processes.

mod advice;
mod child;
mod files;
mod matches;
mod plots;
mod process;
mod results;
mod table;

use std::time::Duration;

pub(super) use child::be_child;
use indicatif::ProgressBar;
use process::{Cell, DEFAULT_TIME, Ended, Order, Worker, named_or_fitting};
use results::Results;

use super::args::CompareOutput;
use super::catalog::Catalog;
use super::console::{Console, printable, progress_bar};
use super::files::{ensure_writable, save};
use super::message::{Message, Overview};
use super::record::{Record, json_line};
use super::run::Run;
use super::spawn::SpecText;
use crate::Limits;
use crate::config::{Origin, Spec};
use crate::plugin::{Exit, Failure};

const DEFAULT_GAMES: u64 = 10;
/// For all of one side's moves in a game of a match.
const MATCH_TIME: Duration = Duration::from_secs(1);

/// One input, with what a first child learnt about it.
struct Subject {
    origin: Option<Origin>,
    overview: Overview,
    engines: Vec<Spec>,
    /// Why the plugin could not even load it.
    crash: Option<String>,
}

pub(super) fn compare(catalog: &dyn Catalog, run: &Run<'_>, output: &CompareOutput) -> Result<Exit, Failure> {
    let console = run.console;
    ensure_writable(output.csv.as_deref())?;
    ensure_writable(output.html.as_deref())?;
    console.has_files.set(output.csv.is_some() || output.html.is_some());
    let bar = progress_bar(1);
    let mut subjects = Vec::new();
    for origin in &run.inputs {
        match survey(run, origin.as_ref(), &bar) {
            Ok(subject) => subjects.push(subject),
            Err(failure) if run.inputs.len() > 1 && !failure.message.is_empty() => {
                bar.suspend(|| console.fail(&failure))
            }
            Err(failure) => return Err(failure),
        }
    }

    let drift = subjects.iter().map(|subject| subject.overview.drift).fold(1e-9, f64::max);
    let mut results = Results { limits: run.limits, drift, records: Vec::new() };
    let ended = run_cells(catalog, run, &subjects, &bar, &mut |record| {
        let printed = if output.json { bar.suspend(|| console.print(&json_line(&record))) } else { Ok(()) };
        results.records.push(record);
        printed
    });
    bar.finish_and_clear();

    let (alarms, advice) = (results.alarms(), advice::advise(&results));
    if !alarms.is_empty() {
        console.count(Exit::Fault);
    }
    if let Some(path) = &output.csv {
        save(console, path, &files::csv(&results));
    }
    if let Some(path) = &output.html {
        save(console, path, files::html(&results, &alarms, advice.as_ref()).as_bytes());
    }
    let tables: Vec<_> = results.tables().iter().filter(|_| !output.json).map(table::Table::on_terminal).collect();
    let printed = console.print_styled(&tables.join("\n"));
    results.warnings().iter().for_each(|warning| console.tell(&format!("warning: {warning}")));
    alarms.iter().for_each(|alarm| console.tell(&format!("error: {alarm}")));
    let advice = advice.map(|advice| advice.on_terminal()).unwrap_or_default();
    if output.json {
        console.tell_styled(&advice);
    }
    let advised = console.print_styled(if output.json { "" } else { &advice });
    ended.and(printed).and(advised).map(|()| console.worst())
}

/// Asks a child how many instances an input has and which engines fit.
fn survey(run: &Run<'_>, origin: Option<&Origin>, bar: &ProgressBar) -> Result<Subject, Failure> {
    run.console.listen(false);
    let origin = origin.map(Origin::repeatable).transpose()?;
    bar.set_message(printable(&format!("reading {}", origin.as_ref().map(Origin::name).unwrap_or_default())));
    let order = order_for(run, &origin, run.engines.iter().map(|engine| (engine, run.limits)));
    let (overview, crash) = match Worker::start(&order, run.console)?.listen(run.limits.time, run.console)? {
        Ended::Said(Message::Overview(overview)) => (overview, None),
        Ended::Said(Message::NeedsInput) => return survey(run, Some(&Origin::StandardInput), bar),
        Ended::Said(Message::Failed(Exit::BadInput, message)) => return Err(Failure::new(message)),
        ended => (
            Overview { puzzle: run.puzzle.name().to_owned(), instances: 1, ..Overview::default() },
            Some(ended.to_string()),
        ),
    };
    // Players often use all their time, so the planners go first.
    let mut engines: Vec<_> = named_or_fitting(&run.engines, &overview.fitting).into_iter().enumerate().collect();
    engines.sort_by_key(|(place, _)| overview.are_players.get(*place));
    Ok(Subject { origin, overview, engines: engines.into_iter().map(|(_, engine)| engine).collect(), crash })
}

fn order_for<'a>(run: &Run<'_>, origin: &Option<Origin>, engines: impl Iterator<Item = (&'a Spec, Limits)>) -> Order {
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

    fn instances(&self, run: &Run<'_>) -> Vec<usize> {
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

fn run_cells(
    catalog: &dyn Catalog,
    run: &Run<'_>,
    subjects: &[Subject],
    bar: &ProgressBar,
    finished: &mut dyn FnMut(Record) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let cells = |subject: &Subject| {
        let each = if subject.overview.has_opponent { subject.pairings().len() } else { subject.engines.len() };
        subject.games(run).saturating_mul((subject.instances(run).len() * each) as u64)
    };
    bar.set_length(subjects.iter().map(cells).fold(0, u64::saturating_add));

    for subject in subjects {
        let Subject { origin, overview, engines, crash } = subject;
        let (puzzle, input, games) = (&overview.puzzle, origin.as_ref().map(Origin::name), subject.games(run));
        let named = |engine: &str, instance: u64, seed: Option<u64>, record: Record| Record {
            puzzle: puzzle.clone(),
            engine: engine.to_owned(),
            input: input.clone(),
            instance,
            seed,
            ..record
        };
        if let Some(crash) = crash.as_ref().filter(|_| engines.is_empty()) {
            finished(named("-", 1, None, record_of(Ended::Died(crash.clone()))))?;
        }
        let terms = engines.iter().map(|engine| subject.terms(catalog, run, engine)).collect::<Result<Vec<_>, _>>()?;
        let mut order = Order {
            games,
            pairings: subject.pairings(),
            ..order_for(run, origin, engines.iter().zip(terms.iter().map(|terms| terms.1)))
        };
        let mut worker = None;
        for instance in subject.instances(run) {
            for cell in Cell::first_of(instance).rest_of_instance(games, order.cells()) {
                let pair = order.pairings.get(cell.engine).copied();
                let (label, number) =
                    (&terms[pair.map_or(cell.engine, |pair| pair[0])].0, (instance as u64 - 1) * games + cell.game + 1);
                bar.set_message(printable(&format!("{label} on {} #{number}", input.as_ref().unwrap_or(puzzle))));
                let ended = match crash {
                    Some(crash) => Ended::Died(crash.clone()),
                    None => run_cell(&mut worker, &mut order, cell, run.console)?,
                };
                if let Ended::Said(Message::BadInstance(message)) = ended {
                    bar.suspend(|| run.console.fail(&Failure::new(message)));
                    break;
                }
                let seed = pair.map(|_| run.seed).or(overview.is_game.then_some(run.seed.wrapping_add(cell.game)));
                let opponent = pair.map(|pair| terms[pair[1]].0.clone());
                finished(named(label, number, seed, Record { opponent, ..record_of(ended) }))?;
                bar.inc(1);
            }
        }
    }
    Ok(())
}

/// Hears of `cell` from the worker that has come to it, or from a new one.
fn run_cell(worker: &mut Option<Worker>, order: &mut Order, cell: Cell, console: &Console) -> Result<Ended, Failure> {
    let time = order.limits_of(cell).time;
    order.first_cell = Some(cell);
    let mut heard = worker.as_mut().map(|worker| worker.listen(time, console)).transpose()?;
    if matches!(heard, Some(Ended::Said(Message::Retired))) {
        (*worker, heard) = (None, None);
    }
    let ended = heard.map_or_else(|| worker.insert(Worker::start(order, console)?).listen(time, console), Ok)?;
    if !matches!(ended, Ended::Said(Message::Result(_) | Message::BadInstance(_))) {
        *worker = None;
    }
    Ok(ended)
}

/// With the fields that say what ran still blank.
fn record_of(ended: Ended) -> Record {
    let error = Some(ended.to_string());
    match ended {
        Ended::Said(Message::Result(record)) => *record,
        Ended::Killed { reason, seconds } => {
            let reason = Some(reason.to_string());
            Record { status: "stopped".to_owned(), reason, seconds, error, ..Record::default() }
        }
        _ => Record { status: "crashed".to_owned(), error, ..Record::default() },
    }
}
