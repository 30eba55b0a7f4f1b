//! The child's side of `compare`.

use std::io::Write;
use std::time::Duration;

use super::process::{MARK, Message, Order, Overview};
use crate::cli::console::Console;
use crate::cli::host::{Catalog, Job, Visit};
use crate::cli::record::{Record, json_line};
use crate::cli::run::Run;
use crate::engine::{catch_panic, is_machine_full, resident_bytes};
use crate::plugin::{Exit, Failure};

fn send(message: &Message) {
    let mut out = std::io::stdout().lock();
    let _ = write!(out, "\n{MARK}{}", json_line(message)).and_then(|()| out.flush());
}

/// Keeps the parent patient while a plugin shows progress.
pub(in crate::cli) fn tell_parent_of_life() {
    send(&Message::Alive);
}

pub(in crate::cli) fn be_child(catalog: &dyn Catalog, console: &Console) -> Result<Exit, Failure> {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).map_err(Failure::new)?;
    let order: Order = serde_json::from_str(&line).map_err(|_| Failure::new("--child is only for `compare` itself"))?;
    drop(line);
    std::thread::spawn(|| {
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        std::process::exit(Exit::Interrupted.status().into());
    });
    // A plugin that never returns cannot be asked to stop allocating.
    let most_bytes =
        order.limits.memory.map_or(u64::MAX, |limit| limit.saturating_add(limit / 2).saturating_add(128 << 20));
    let is_survey = order.is_survey;
    std::thread::spawn(move || {
        let mut full_for = 0;
        while (is_survey || resident_bytes() <= most_bytes) && full_for < 10 {
            std::thread::sleep(Duration::from_millis(50));
            full_for = if is_machine_full() { full_for + 1 } else { 0 };
        }
        send(&Message::OutOfMemory);
    });

    match catch_panic(|| obey(catalog, console, order)).unwrap_or_else(|panic| Err(panic.into())) {
        Ok(()) => {}
        Err(failure) if failure == Failure::quiet(Exit::BadInput) => send(&Message::NeedsInput),
        Err(failure) => send(&Message::Failed(failure.exit, failure.message)),
    }
    Ok(Exit::Success)
}

fn obey(catalog: &dyn Catalog, console: &Console, order: Order) -> Result<(), Failure> {
    let mut run = Run::new(catalog, console, order.puzzle.spec()?);
    (run.instance, run.limits, run.is_child) = (order.instance, order.limits, true);
    let engines = order.engines.iter().map(|engine| engine.spec()).collect::<Result<Vec<_>, _>>()?;

    if order.is_survey {
        let mut overview = Overview::default();
        let look = &mut |&Visit { instance, puzzle_name, plugin_limits, .. }: &Visit<'_>| {
            let fitting = instance.fitting().into_iter().map(str::to_owned).collect();
            overview = Overview {
                puzzle: puzzle_name.to_owned(),
                instances: 0,
                is_game: instance.is_game(),
                fitting,
                limits: plugin_limits,
            };
            engines.iter().try_for_each(|engine| instance.must_fit(engine))
        };
        let instances = catalog.load(&run, order.origin.as_ref(), Job::Probe(look))?;
        send(&Message::Overview(Overview { instances, ..overview }));
        return Ok(());
    }
    let solve = &mut |visit: &Visit<'_>| {
        send(&Message::Started);
        let setup = console.setup(order.limits, order.seed, &indicatif::ProgressBar::hidden());
        visit.instance.solve(&engines[0], setup, 1, &mut |answer| {
            console.go_on()?;
            let peak_bytes = peak_resident_bytes().unwrap_or(answer.record.peak_bytes + console.baseline);
            send(&Message::Result(Box::new(Record { peak_bytes, ..answer.record })));
            Ok(())
        })
    };
    catalog.load(&run, order.origin.as_ref(), Job::Probe(solve)).map(drop)
}

/// The most bytes that this process had in memory. Only Linux says.
fn peak_resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
