//! `solve compare`: every engine on every input, each cell in a process of its own.

mod child;
mod files;
mod plots;
mod process;
mod results;
mod table;

use std::path::PathBuf;
use std::time::Duration;

pub(super) use child::{be_child, tell_parent_of_life};
use indicatif::ProgressBar;
use process::{Ended, Message, Order, Overview, SpecText};
use results::Results;

use super::args::CompareOutput;
use super::console::{ensure_writable, printable, progress_bar, save_file};
use super::record::{Record, json_line};
use super::run::Run;
use crate::Limits;
use crate::config::{Origin, Spec};
use crate::plugin::{Exit, Failure};

/// Without some limit on time, a plugin that never returns would cost more than one cell.
const DEFAULT_TIME: Duration = Duration::from_secs(30);
const DEFAULT_GAMES: u64 = 10;

/// One input, with what a first child learnt about it.
struct Subject {
    origin: Option<Origin>,
    overview: Overview,
    engines: Vec<Spec>,
    /// Why the plugin could not even load it.
    crash: Option<String>,
}

pub(super) fn compare(run: &Run<'_>, output: &CompareOutput) -> Result<Exit, Failure> {
    let console = run.console;
    ensure_writable(output.csv.as_deref())?;
    ensure_writable(output.html.as_deref())?;
    let bar = progress_bar(1);
    let mut subjects = Vec::new();
    for origin in &run.inputs {
        match survey(run, origin.clone(), &bar) {
            Ok(subject) => subjects.push(subject),
            Err(failure) if run.inputs.len() > 1 && !failure.message.is_empty() => {
                bar.suspend(|| console.fail(&failure));
                console.count(failure.exit);
            }
            Err(failure) => return Err(failure),
        }
    }

    let mut results = Results { limits: run.limits, ..Results::default() };
    let ended = run_cells(run, &subjects, &bar, &mut |record| {
        let printed = if output.json { bar.suspend(|| console.print(&json_line(&record))) } else { Ok(()) };
        results.records.push(record);
        printed
    });
    bar.finish_and_clear();

    let alarms = results.alarms();
    if !alarms.is_empty() {
        console.count(Exit::Fault);
    }
    if let Some(path) = &output.csv {
        save_file(path, &files::csv(&results))?;
    }
    if let Some(path) = &output.html {
        save_file(path, files::html(&results, &alarms).as_bytes())?;
    }
    let tables: Vec<_> = results.tables().iter().filter(|_| !output.json).map(table::Table::on_terminal).collect();
    let printed = console.print_styled(&tables.join("\n"));
    alarms.iter().for_each(|alarm| console.tell(&format!("error: {alarm}")));
    ended.and(printed).map(|()| console.worst())
}

/// Asks a child how many instances an input has and which engines fit.
fn survey(run: &Run<'_>, mut origin: Option<Origin>, bar: &ProgressBar) -> Result<Subject, Failure> {
    // Every child needs the text, and a pipe gives it only once.
    let is_stream = |origin: &Origin| {
        !matches!(origin, Origin::File(path) if path.is_file()) && !matches!(origin, Origin::Text { .. })
    };
    if let Some(stream) = origin.as_ref().filter(|origin| is_stream(origin)) {
        run.console.listen(false);
        origin =
            Some(Origin::Text { name: stream.name(), folder: PathBuf::new(), text: stream.read()?.text().to_owned() });
    }
    bar.set_message(printable(&format!("reading {}", origin.as_ref().map(Origin::name).unwrap_or_default())));
    let order = Order { is_survey: true, ..order_for(run, &origin, &run.engines, run.limits) };
    let (overview, crash) = match process::run(&order, run.console)? {
        Ended::Said(Message::Overview(overview)) => (overview, None),
        Ended::Said(Message::NeedsInput) => return survey(run, Some(Origin::StandardInput), bar),
        Ended::Said(Message::Failed(Exit::BadInput, message)) => return Err(Failure::new(message)),
        ended => (
            Overview { puzzle: run.puzzle.name().to_owned(), instances: 1, ..Overview::default() },
            Some(ended.to_string()),
        ),
    };
    let fitting = overview.fitting.iter().map(|name| Spec::new("engine", "".as_ref(), name));
    let engines = if run.engines.is_empty() { fitting.collect::<Result<_, _>>()? } else { run.engines.clone() };
    Ok(Subject { origin, overview, engines, crash })
}

fn order_for(run: &Run<'_>, origin: &Option<Origin>, engines: &[Spec], limits: Limits) -> Order {
    Order {
        is_survey: false,
        puzzle: SpecText::of(&run.puzzle),
        origin: origin.clone(),
        instance: run.instance,
        engines: engines.iter().map(SpecText::of).collect(),
        limits,
        seed: run.seed,
    }
}

fn run_cells(
    run: &Run<'_>,
    subjects: &[Subject],
    bar: &ProgressBar,
    finished: &mut dyn FnMut(Record) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let games = |subject: &Subject| if subject.overview.is_game { run.games.unwrap_or(DEFAULT_GAMES) } else { 1 };
    let instances = |subject: &Subject| run.instance.map_or(1..subject.overview.instances + 1, |only| only..only + 1);
    let cells = |subject| games(subject).saturating_mul((instances(subject).len() * subject.engines.len()) as u64);
    bar.set_length(subjects.iter().map(cells).fold(0, u64::saturating_add));

    for subject in subjects {
        let Subject { origin, overview, engines, crash } = subject;
        let blank = Record {
            puzzle: overview.puzzle.clone(),
            input: origin.as_ref().map(Origin::name),
            instance: 1,
            ..Record::default()
        };
        if let Some(crash) = crash.as_ref().filter(|_| engines.is_empty()) {
            finished(Record {
                status: "crashed".to_owned(),
                engine: "-".to_owned(),
                error: Some(crash.clone()),
                ..blank.clone()
            })?;
        }
        // Engines take turns, so that what Ctrl-C leaves is still a fair comparison.
        for (instance, game) in
            instances(subject).flat_map(|instance| (0..games(subject)).map(move |game| (instance, game)))
        {
            for engine in engines {
                let facts = run.catalog.describe_engine(engine)?;
                // Engines that nobody named all get the plugin's limits, lest one of them fill the machine in every game.
                let limits = if run.engines.is_empty() {
                    run.limits.or(overview.limits)
                } else {
                    facts.limits(run.limits, overview.limits)
                };
                let fallback = Limits::default().time(DEFAULT_TIME);
                let limits = if facts.paces_itself && overview.is_game { limits } else { limits.or(fallback) };
                let seed = run.seed.wrapping_add(game);
                let order = Order {
                    instance: Some(instance),
                    seed,
                    ..order_for(run, origin, std::slice::from_ref(engine), limits)
                };
                let cell = Record {
                    engine: facts.label,
                    instance: (instance as u64 - 1) * games(subject) + game + 1,
                    seed: overview.is_game.then_some(seed),
                    ..blank.clone()
                };
                bar.set_message(printable(&format!(
                    "{} on {} #{}",
                    cell.engine,
                    cell.input.as_ref().unwrap_or(&cell.puzzle),
                    cell.instance
                )));

                let ended = match crash {
                    Some(crash) => Ended::Died(crash.clone()),
                    None => process::run(&order, run.console)?,
                };
                let error = Some(ended.to_string());
                let Record { puzzle, engine, input, instance, seed, .. } = cell;
                let result = match ended {
                    Ended::Said(Message::Result(record)) => *record,
                    Ended::Killed { reason, seconds } => Record {
                        status: "stopped".to_owned(),
                        reason: Some(reason.to_string()),
                        seconds,
                        error,
                        ..Record::default()
                    },
                    _ => Record { status: "crashed".to_owned(), error, ..Record::default() },
                };
                finished(Record { puzzle, engine, input, instance, seed, ..result })?;
                bar.inc(1);
            }
        }
    }
    Ok(())
}
