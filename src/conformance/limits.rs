//! Stops an engine in every way, on a space that has no end.

use std::sync::Arc;
use std::time::Duration;

use super::model::{BOXED_BYTES, Solve};
use super::plane::Plane;
use super::rules::Offers;
use crate::engine::Setup;
use crate::registry::thread_count;
use crate::{Cancel, Limits, Reason, Status};

const MEMORY_LIMIT: usize = 4_000_000;

pub(super) fn are_obeyed(solve: Solve<'_>) {
    let run = |delay: Duration, setup: Setup, reasons: &[Reason]| {
        let setup = Setup { limits: setup.limits.steps(u64::MAX), ..setup };
        let outcome = solve(&Plane::endless(delay), Offers::default(), setup);
        match outcome {
            Ok(outcome) if reasons.iter().any(|&reason| outcome.status == Status::Stopped(reason)) => outcome,
            _ => panic!("the engine should stop for {}: {outcome:?}", reasons[0]),
        }
    };
    let under = |limits| Setup { limits, ..Setup::default() };
    // The limit on nodes is also a net, in case the one under test fails.
    let (fast, slow) = (Duration::ZERO, Duration::from_millis(1));
    let (long, short) = (Limits::default().nodes(100_000), Limits::default().nodes(5000));

    let expanded = run(fast, under(short), &[Reason::Nodes]).expanded;
    assert!((4000..=5000).contains(&expanded), "the engine expands {expanded} states under a limit of 5000");

    run(fast, under(long.depth(9)), &[Reason::Depth]);

    // An engine that needs no memory runs into the net.
    let held = run(fast, under(long.memory(MEMORY_LIMIT as u64)), &[Reason::Memory, Reason::Nodes]).most_alive;
    let bytes = held * BOXED_BYTES;
    assert!(
        bytes <= MEMORY_LIMIT / 10 * 11,
        "the engine holds {bytes} bytes of states under a limit of {MEMORY_LIMIT}"
    );

    // Each expansion sleeps, so their count shows an overshoot without timing anything.
    let expanded = run(slow, under(short.time(30 * slow)), &[Reason::Time]).expanded;
    let most_threads = thread_count(0).max(8) as u64;
    let most = 33 * most_threads;
    assert!(expanded <= most, "the engine makes {expanded} expansions of a millisecond under a limit of 30 ms");

    let cancel = Cancel::default();
    let setup =
        Setup { cancel: Some(cancel.clone()), on_progress: Some(Arc::new(move |_| cancel.cancel())), ..under(short) };
    run(slow, setup, &[Reason::Cancelled]);
}
