//! `Auto` on a puzzle that maximises.

use crate::Puzzle;
use crate::engine::{Choice, Claim, Context, Halt, Proof};
use crate::engines::anytime::{Improving, Track};
use crate::registry::Instance;
use crate::search::run_to_end;

pub(super) fn plan<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    threads: usize,
    context: &Context,
) -> Result<Claim<P::State>, Halt> {
    let mut search = Improving::proving(Instance { puzzle, starts }, threads, context)?;
    let claim = run_to_end(&mut search);
    let (track, reason) = match claim {
        Ok(Claim::Route(_, Proof::Unproved)) => {
            (search.best_track, "it found the best route, and no proof came in time")
        }
        Ok(_) => (search.last_track, "it was the first to finish"),
        Err(_) => (search.last_track, "it was at work when the search stopped"),
    };
    let engine = match track {
        Track::DepthFirst => "BranchAndBound".to_owned(),
        Track::Prover | Track::Weighted => "AStar".to_owned(),
        Track::Beam => format!("Beam(width: {})", search.width.min(1_000_000_000)),
    };
    context.offer_choice(Choice { engine, reason: reason.to_owned() });
    claim
}
