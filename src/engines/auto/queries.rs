//! What `Auto` does with a puzzle that has jumps, and with a batch of queries on one network.
//!
//! Work is counted in states, so a batch repeats. A unit is about the time of one move in a plain search.

use std::sync::Arc;

use crate::engine::{Choice, Claim, Context, Effort, Engine, Halt, Reason};
use crate::engines::prepared::answer;
use crate::engines::{JumpAStar, LandmarkAStar};
use crate::network::{Atlas, Batch, Method, Record};
use crate::Puzzle;

/// The places in a [`Record`]'s arrays.
const PLAIN: usize = 0;
const LANDMARKS: usize = 1;
const HIERARCHY: usize = 2;

/// The work of an expansion, beside that of its moves.
const EXPANSION: u64 = 4;
/// The work of preparing, for each expansion and move that a search of the whole graph would take.
const PREPARING: [f64; 3] = [0.0, 10.0, 120.0];
/// The share of a plain query's work that is likely to be left.
const LEFT: [f64; 3] = [1.0, 0.15, 0.02];
/// Less work than this is not worth a look at the graph.
const LEAST_WORK: f64 = 100_000.0;

/// Jumps and prepared networks know nothing of a route's count of moves, of the states that it comes near, or of the disk.
fn needs_plain_search(context: &Context) -> bool {
    context.limits().depth.is_some() || context.wants_closest() || context.site().is_some()
}

/// What `search` claims in half of any limit on time or nodes. `None` if the race is to go on with the rest, and find some route.
fn attempt<S>(
    context: &Context,
    search: impl FnOnce(&Context) -> Result<Claim<S>, Halt>,
    choice: impl FnOnce() -> Choice,
) -> Option<Result<Claim<S>, Halt>> {
    let claim = if context.is_limited() { context.stage(u64::MAX, search) } else { search(context) };
    if let Err(Halt::Stopped(Reason::Time | Reason::Nodes | Reason::Memory)) = claim {
        return None;
    }
    context.offer_choice(choice());
    Some(claim)
}

/// The claim of [`JumpAStar`], unless the race must decide.
pub(super) fn jump<P: Puzzle>(puzzle: &P, starts: &[P::State], context: &Context) -> Option<Result<Claim<P::State>, Halt>> {
    let (engine, reason) = (JumpAStar::default(), "the puzzle has jumps");
    let choice = || Choice { engine: engine.name().to_owned(), reason: reason.to_owned() };
    (!needs_plain_search(context)).then(|| attempt(context, |own| engine.search_from_any(puzzle, starts, own), choice))?
}

/// Answers from the prepared network if that pays, and otherwise by the plain `search`.
pub(super) fn plan<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    threads: usize,
    context: &Context,
    search: &dyn Fn() -> Result<Claim<P::State>, Halt>,
) -> Result<Claim<P::State>, Halt> {
    let batch = Batch::of(puzzle, context);
    if !batch.is_shared() || needs_plain_search(context) {
        return search();
    }
    prepare_if_it_pays(&batch, (puzzle, starts), threads, context)?;
    let before = context.effort();
    let suits = |atlas: &Arc<Atlas<_, _>>| {
        quickest(&batch.record()) == place_of(atlas.method) && starts.iter().all(|start| atlas.listing.covers(start))
    };
    let prepared = batch.atlas().filter(suits).and_then(|atlas| {
        let engine = if atlas.method == Method::Contraction { "Contraction" } else { "LandmarkAStar" };
        let choice = || Choice { engine: engine.to_owned(), reason: batch.record().reason.clone() };
        Some((place_of(atlas.method), attempt(context, |own| answer(&atlas, puzzle, starts, own), choice)?))
    });
    let (place, claim) = prepared.unwrap_or_else(|| (PLAIN, search()));
    note(&mut batch.record(), place, [before, context.effort()]);
    claim
}

fn place_of(method: Method) -> usize {
    if method == Method::Contraction { HIERARCHY } else { LANDMARKS }
}

fn quickest(record: &Record) -> usize {
    let work = |place: &usize| record.works[*place].unwrap_or(f64::INFINITY);
    (PLAIN..=HIERARCHY).min_by(|one, other| work(one).total_cmp(&work(other))).unwrap_or(PLAIN)
}

fn note(record: &mut Record, place: usize, [before, after]: [Effort; 2]) {
    let work = (EXPANSION * (after.expanded - before.expanded) + after.generated - before.generated) as f64;
    record.queries += 1;
    // Batches are often sorted by length, so the latest queries say the most.
    let weight = 1.0 / record.queries.min(16) as f64;
    record.works[place] = Some(record.works[place].map_or(work, |mean| mean + (work - mean) * weight));
    if place != PLAIN {
        // Plain queries would have changed with these.
        record.works[PLAIN] = record.works[PLAIN].map(|plain| plain.max(record.works[place].unwrap_or(0.0).min(plain * 1.05)));
    }
}

/// A limit that stops the preparation only leaves the batch as it was.
fn prepare_if_it_pays<P: Puzzle>(
    batch: &Batch<P::State, P::Move>,
    instance: (&P, &[P::State]),
    threads: usize,
    context: &Context,
) -> Result<(), Halt> {
    let (works, are_tried, exceeds_states, queries) = {
        let record = batch.record();
        (record.works, record.are_tried, record.exceeds_states, record.queries)
    };
    let (Some(plain), Some(now)) = (works[PLAIN], works[quickest(&batch.record())]) else { return Ok(()) };
    // If nobody has said, as many are likely to follow as there have been.
    let left = context.searches_to_come().map_or(queries, |to_come| to_come + 1);
    let work_left = now * left as f64;
    if are_tried[HIERARCHY] || work_left < context.threshold(LEAST_WORK as usize) as f64 {
        return Ok(());
    }
    let most_states = (work_left / PREPARING[LANDMARKS] / EXPANSION as f64) as u64;
    let most_states = most_states.min(context.limits().nodes.map_or(u64::MAX, |nodes| nodes / 2));
    if batch.listing().is_none() && most_states <= exceeds_states.saturating_mul(2) {
        return Ok(());
    }
    let prepared = context.whole_preparation((false, threads), |own| {
        batch.record().exceeds_states = most_states;
        let listing = batch.list(instance, most_states, own)?;
        let whole = (EXPANSION * listing.len() as u64 + listing.edge_count() as u64) as f64;
        let total = |place: usize| PREPARING[place] * whole + (LEFT[place] * plain).min(now * LEFT[place] / LEFT[place - 1]) * left as f64;
        let best = (LANDMARKS..=HIERARCHY).filter(|&place| !are_tried[place]).min_by(|&one, &other| total(one).total_cmp(&total(other)));
        let Some(place) = best.filter(|&place| total(place) < work_left) else { return Ok(()) };
        if std::mem::replace(&mut batch.record().are_tried[place], true) {
            return Ok(());
        }
        let method = if place == HIERARCHY { Method::Contraction } else { Method::Landmarks(LandmarkAStar::default().landmarks) };
        let atlas = batch.prepare(instance, (method, most_states), own)?;
        let mut record = batch.record();
        record.works = [Some(plain), None, None];
        record.works[place] = Some(LEFT[place] * plain);
        record.reason = match context.searches_to_come() {
            Some(_) => format!("the {left} queries that were left would repay preparing {atlas}"),
            None => format!("{queries} more queries like the last would repay preparing {atlas}"),
        };
        Ok(())
    });
    match prepared {
        Err(Halt::Stopped(Reason::Nodes)) => Ok(()),
        Err(Halt::Stopped(Reason::Time | Reason::Memory)) => {
            if batch.listing().is_none() || batch.record().are_tried[LANDMARKS] && batch.atlas().is_none() {
                batch.record().are_tried = [true; 3];
                batch.forget();
            }
            context.review_memory();
            Ok(())
        }
        other => other,
    }
}
