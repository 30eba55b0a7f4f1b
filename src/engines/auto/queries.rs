//! What `Auto` does with a puzzle that has jumps, and with a batch of queries on one network.
//!
//! Work is counted in states, so a batch repeats. A unit is about the time of one move in a plain search.

use crate::Puzzle;
use crate::engine::{Choice, Claim, Context, Engine, Halt, Reason};
use crate::engines::prepared::answer;
use crate::engines::{JumpAStar, LandmarkAStar};
use crate::network::{Batch, Method};

/// The work of an expansion, beside that of its moves.
const EXPANSION: u64 = 4;
/// A prepared query's moves take about this share of the time of a plain one's.
const PREPARED_PACE: f64 = 0.4;
/// Landmarks take as much work as so many searches of the whole graph.
const LANDMARK_SEARCHES: f64 = 6.0;
/// A hierarchy takes as many again, and so many more for each edge that a node has beyond the two of a tree.
const SEARCHES_AN_EDGE: f64 = 55.0;
/// Fewer queries say too little of the rest, and less work is not worth a look at the graph.
const FEWEST_QUERIES: u64 = 3;
const LEAST_WORK: usize = 100_000;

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
pub(super) fn jump<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    context: &Context,
) -> Option<Result<Claim<P::State>, Halt>> {
    let (engine, reason) = (JumpAStar::default(), "the puzzle has jumps");
    let choice = || Choice { engine: engine.name().to_owned(), reason: reason.to_owned() };
    (!needs_plain_search(context))
        .then(|| attempt(context, |own| engine.search_from_any(puzzle, starts, own), choice))?
}

/// Answers from the prepared network if that pays, and otherwise by the plain `search`.
pub(super) fn plan<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    threads: usize,
    context: &Context,
    search: &dyn Fn() -> Result<Claim<P::State>, Halt>,
) -> Result<Claim<P::State>, Halt> {
    let batch = (!needs_plain_search(context)).then(|| Batch::shared(puzzle, true, context)).flatten();
    let Some(batch) = batch else { return search() };
    prepare_if_it_pays(&batch, (puzzle, starts), threads, context)?;
    let before = context.effort();
    let atlas = batch
        .atlas()
        .filter(|atlas| batch.record().has_paid() && starts.iter().all(|start| atlas.listing.covers(start)));
    let prepared = atlas.and_then(|atlas| {
        let engine = if atlas.method == Method::Contraction { "Contraction" } else { "LandmarkAStar" };
        let choice = || Choice { engine: engine.to_owned(), reason: batch.record().reason.clone() };
        attempt(context, |own| answer(&atlas, puzzle, starts, own), choice)
    });
    let pace = prepared.as_ref().map(|_| PREPARED_PACE);
    let (claim, after) = (prepared.unwrap_or_else(search), context.effort());
    let work = (EXPANSION * (after.expanded - before.expanded) + after.generated - before.generated) as f64;
    batch.record().note(work * pace.unwrap_or(1.0), pace.is_some());
    claim
}

/// A limit that stops the preparation leaves the batch as it was, and it is not tried again.
fn prepare_if_it_pays<P: Puzzle>(
    batch: &Batch<P::State, P::Move>,
    instance: (&P, &[P::State]),
    threads: usize,
    context: &Context,
) -> Result<(), Halt> {
    let (record, in_use) = (batch.record().figures, batch.atlas().map(|atlas| atlas.method));
    // If nobody has said, as many are likely to follow as there have been.
    let left = context.searches_to_come().map_or(record.queries, |to_come| to_come + 1);
    let work_left = record.prepared.map_or(record.plain, |prepared| prepared.min(record.plain)) * left as f64;
    let worth_listing = (work_left / LANDMARK_SEARCHES / EXPANSION as f64) as u64;
    let most_states = worth_listing.min(context.limits().nodes.map_or(u64::MAX, |nodes| nodes / 2));
    let is_early = record.queries < FEWEST_QUERIES || work_left < context.threshold(LEAST_WORK) as f64;
    let is_too_large = batch.listing().is_none() && most_states <= record.exceeds_states.saturating_mul(2);
    if is_early || is_too_large || in_use == Some(Method::Contraction) {
        return Ok(());
    }
    // One thread prepares, and any others go on as they were.
    if std::mem::replace(&mut batch.record().is_closed, true) {
        return Ok(());
    }
    let prepared = context.whole_preparation((false, threads), |own| {
        batch.record().figures.exceeds_states = most_states;
        let listing = batch.list(instance, most_states, own)?;
        let (nodes, edges) = (listing.len() as f64, listing.edge_count() as f64);
        let landmarks = Method::Landmarks(LandmarkAStar::default().landmarks);
        // Each with the searches that it takes, and the share of a plain query's work that it is likely to leave.
        let offers = [
            (landmarks, LANDMARK_SEARCHES, 0.2),
            (Method::Contraction, LANDMARK_SEARCHES + SEARCHES_AN_EDGE * (edges / nodes - 2.0).max(0.0), 0.02),
        ];
        let total = |&(_, searches, share): &(Method, f64, f64)| {
            searches * (EXPANSION as f64 * nodes + edges) + share * record.plain * left as f64
        };
        let offers = offers.iter().filter(|offer| Some(offer.0) != in_use && total(offer) < work_left);
        let Some(&(method, _, share)) = offers.min_by(|one, other| total(one).total_cmp(&total(other))) else {
            return Ok(());
        };
        let atlas = batch.prepare(instance, (method, most_states), own)?;
        let mut record = batch.record();
        record.figures.prepared = Some(share * record.figures.plain);
        record.reason = match context.searches_to_come() {
            Some(_) => format!("the {left} queries that were left would repay preparing {atlas}"),
            None => format!("another {left} queries would repay preparing {atlas}"),
        };
        Ok(())
    });
    if let Err(Halt::Stopped(Reason::Time | Reason::Memory)) = prepared {
        if in_use.is_none() {
            batch.forget();
        }
        context.review_memory();
        return Ok(());
    }
    batch.record().is_closed = false;
    prepared.or_else(|halt| if halt == Halt::Stopped(Reason::Nodes) { Ok(()) } else { Err(halt) })
}
