//! The child's side of `compare`.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::cells::{run_cell, survey};
use super::process::{Cell, Order};
use crate::cli::catalog::{Catalog, Job, Visit};
use crate::cli::console::Console;
use crate::cli::message::Message;
use crate::cli::record::Record;
use crate::cli::run::Run;
use crate::cli::spawn::read_order;
use crate::config::Spec;
use crate::engine::{catch_panic, fills_machine};
use crate::machine::resident_bytes;
use crate::plugin::{Exit, Failure};

/// Cells share a process for no longer than this, unless loading takes longer.
const SHARED_TIME: Duration = Duration::from_millis(100);
/// Nor do they share one that has grown by more than this, which would count against later cells.
const SHARED_GROWTH: u64 = 1 << 20;

/// The size at which the process gives itself up, since a plugin that never returns cannot be asked to stop allocating.
static MOST_BYTES: AtomicU64 = AtomicU64::new(u64::MAX);

pub(crate) fn be_child(catalog: &dyn Catalog, console: &Console) -> Result<Exit, Failure> {
    let order: Order = read_order("--child is only for `compare` itself")?;
    std::thread::spawn(|| {
        let mut full_for = 0;
        while resident_bytes() <= MOST_BYTES.load(Relaxed) && full_for < 10 {
            std::thread::sleep(Duration::from_millis(50));
            full_for = if fills_machine(resident_bytes()) { full_for + 1 } else { 0 };
        }
        Message::OutOfMemory.send();
    });

    match catch_panic(|| obey(catalog, console, &order)).unwrap_or_else(|panic| Err(panic.into())) {
        Ok(()) => {}
        Err(failure) if failure == Failure::quiet(Exit::Success) => Message::Retired.send(),
        Err(failure) if failure == Failure::quiet(Exit::BadInput) => Message::NeedsInput.send(),
        Err(failure) => Message::Failed(failure.exit, failure.message).send(),
    }
    Ok(Exit::Success)
}

fn obey(catalog: &dyn Catalog, console: &Console, order: &Order) -> Result<(), Failure> {
    let mut run = Run::new(console, order.puzzle.spec());
    (run.instances, run.limits, run.is_child) = (order.instances.clone(), order.limits, true);
    run.has_piped_input = order.has_piped_input;
    let engines: Vec<_> = order.engines.iter().map(|(engine, _)| engine.spec()).collect();
    match order.first_cell {
        None => survey(catalog, &run, order.origin.as_ref(), &engines).map(|found| Message::Overview(found).send()),
        Some(first) => {
            run.first_instance = first.instance;
            run_cells(catalog, &run, order, &engines, first)
        }
    }
}

/// Runs the cells from `first` on, in the parent's order. It retires early only once they have taken as long as loading
/// did, so that loading again never costs more than the searches do.
fn run_cells(
    catalog: &dyn Catalog,
    run: &Run<'_>,
    order: &Order,
    engines: &[Spec],
    first: Cell,
) -> Result<(), Failure> {
    let (console, began, mut loaded) = (run.console, Instant::now(), None);
    let guard_memory = |cell: Cell| {
        let most = |limit: u64| limit.saturating_add(limit / 2).saturating_add(128 << 20);
        MOST_BYTES.store(order.limits_of(cell).memory.map_or(u64::MAX, most), Relaxed);
    };
    guard_memory(first);
    let solve = &mut |visit: &Visit<'_>| {
        let (loading, size) = *loaded.get_or_insert_with(|| (began.elapsed(), process_bytes()));
        let start = if visit.number == first.instance { first } else { Cell::first_of(visit.number) };
        for cell in start.rest_of_instance(order.games, order.cells()) {
            guard_memory(cell);
            let is_peak_reset = reset_peak();
            Message::Started.send();
            let send = |record: Record| {
                console.go_on()?;
                let measured = status_bytes("VmHWM:").filter(|_| is_peak_reset);
                let peak_bytes = measured.unwrap_or(size.max(record.peak_bytes + console.baseline));
                Message::Result(Box::new(Record { peak_bytes, ..record })).send();
                Ok(())
            };
            run_cell(visit, (order, engines), cell, console, &mut |record, _| send(record))?;
            let spent = began.elapsed() - loading;
            if spent > loading && (spent > SHARED_TIME || process_bytes() > size + SHARED_GROWTH) {
                return Err(Failure::quiet(Exit::Success));
            }
        }
        Ok(())
    };
    catalog.load(run, order.origin.as_ref(), Job::Visit(solve)).map(drop)
}

/// Makes the process's peak its present size. Only Linux can.
fn reset_peak() -> bool {
    cfg!(target_os = "linux") && std::fs::write("/proc/self/clear_refs", "5").is_ok()
}

/// The size of the process as its peak is measured, which is with its code.
fn process_bytes() -> u64 {
    status_bytes("VmRSS:").unwrap_or_else(resident_bytes)
}

fn status_bytes(name: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once(name)?.1.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
