//! `solve compare`: every engine on every input, in child processes.

mod advice;
mod cells;
mod child;
mod embedded;
mod files;
mod matches;
mod plots;
mod process;
mod results;
mod subject;
mod table;

pub(super) use child::be_child;
pub use embedded::Comparison;
pub(super) use embedded::compare_here;
use indicatif::ProgressBar;
use process::{Cell, Ended, Order, Worker};
use results::Results;
use subject::{Subject, order_for};

use super::args::CompareOutput;
use super::catalog::Catalog;
use super::console::Console;
use super::files::{ensure_writable, save};
use super::message::{Message, Overview};
use super::record::{Record, json_line};
use super::run::Run;
use super::words::printable;
use crate::config::Origin;
use crate::plugin::{Exit, Failure};

pub(super) fn compare(catalog: &dyn Catalog, run: &Run<'_>, output: &CompareOutput) -> Result<Exit, Failure> {
    let console = run.console;
    ensure_writable(output.csv.as_deref())?;
    ensure_writable(output.html.as_deref())?;
    console.has_files.set(output.csv.is_some() || output.html.is_some());
    let bar = run.console.progress_bar(1);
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
    Ok(Subject::new(run, origin, overview, crash))
}

fn run_cells(
    catalog: &dyn Catalog,
    run: &Run<'_>,
    subjects: &[Subject],
    bar: &ProgressBar,
    finished: &mut dyn FnMut(Record) -> Result<(), Failure>,
) -> Result<(), Failure> {
    bar.set_length(subjects.iter().map(|subject| subject.cells(run)).fold(0, u64::saturating_add));
    for subject in subjects {
        let Subject { origin, overview, engines, crash } = subject;
        if let Some(crash) = crash.as_ref().filter(|_| engines.is_empty()) {
            let (puzzle, input) = (overview.puzzle.clone(), origin.as_ref().map(Origin::name));
            let record = record_of(Ended::Died(crash.clone()));
            finished(Record { puzzle, engine: "-".to_owned(), input, instance: 1, ..record })?;
        }
        let ((mut order, labels), mut worker) = (subject.plan(catalog, run)?, None);
        for instance in subject.instances(run) {
            for cell in Cell::first_of(instance).rest_of_instance(order.games, order.cells()) {
                let Record { puzzle, engine, input, instance, .. } =
                    subject.named((&order, &labels), cell, Record::default());
                bar.set_message(printable(&format!("{engine} on {} #{instance}", input.unwrap_or(puzzle))));
                let ended = match crash {
                    Some(crash) => Ended::Died(crash.clone()),
                    None => run_cell(&mut worker, &mut order, cell, run.console)?,
                };
                if let Ended::Said(Message::BadInstance(message)) = ended {
                    bar.suspend(|| run.console.fail(&Failure::new(message)));
                    break;
                }
                finished(subject.named((&order, &labels), cell, record_of(ended)))?;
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
