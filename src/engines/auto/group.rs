//! What `Auto` does with a puzzle whose moves are permutations.

use super::contest::Want;
use super::searches;
use crate::engine::{Choice, Claim, Context, Halt, Proof};
use crate::engines::on_group::{self, Verdict, prove_within_reach};
use crate::group::PermutationGroup;
use crate::group_search::{SECOND, Task};
use crate::puzzle::{Dice, Permutations};
use crate::{Cost, Puzzle};

/// With no limit, a puzzle of up to this many positions gets its proof, and a larger one this much work towards it.
const WITHIN_REACH: f64 = 1e16;
const ATTEMPT: u64 = 4 * SECOND;
/// The race has as many positions within reach, and gets as many states for a larger puzzle.
const WITHIN_REACH_OF_RACE: f64 = 1e12;
const ATTEMPT_OF_RACE: u64 = 15_000_000;
/// The puzzle's own heuristic is compared with tables of this many entries.
const USUAL_ENTRIES: f64 = 1e8;
/// With fewer moves the search does not branch, and IDA* repeats too much.
const LEAST_MOVES: usize = 3;

/// `None` leaves the puzzle to the race.
pub(super) fn plan<P: Puzzle>(
    puzzle: &P,
    own: &impl Permutations<P::State>,
    start: &P::State,
    (threads, want): (usize, Want),
    context: &Context,
) -> Result<Option<Claim<P::State>>, Halt> {
    let group = own.group();
    let estimate = if want == Want::Cheapest { judge_heuristic(puzzle, group, start) } else { Estimate::Weaker };
    if context.wants_closest() || estimate == Estimate::Sharp {
        return Ok(None);
    }
    let race = |stage: &Context| searches::plan(puzzle, std::slice::from_ref(start), (threads, want), stage);
    let is_too_large = std::cell::Cell::new(false);
    let strategy = |task: &mut Task<'_>| {
        let verdict = if estimate == Estimate::Weaker { choose(task, group, want) } else { Ok(Verdict::Declined) };
        is_too_large.set(
            matches!(verdict, Ok(Verdict::Declined)) && task.is_solvable() && task.positions() > WITHIN_REACH_OF_RACE,
        );
        verdict
    };
    let claim = on_group::search(puzzle, start, (threads, context), &strategy)?;
    if !is_too_large.get() {
        return Ok(claim);
    }
    match context.stage(if context.is_limited() { u64::MAX } else { ATTEMPT_OF_RACE }, race) {
        Ok(Claim::Route(_, Proof::Unproved)) | Err(Halt::Stopped(_)) => {
            on_group::search(puzzle, start, (threads, context), &shorten)
        }
        settled => settled.map(Some),
    }
}

/// How the puzzle's own heuristic compares with tables.
#[derive(PartialEq)]
enum Estimate {
    Weaker,
    /// It says more than any table could, but not nearly all.
    Stronger,
    /// It says about as much as the number of positions does.
    Sharp,
}

/// A puzzle with no estimate at the start is taken to have none.
fn judge_heuristic<P: Puzzle>(puzzle: &P, group: &PermutationGroup, start: &P::State) -> Estimate {
    let (own, moves) = (puzzle.heuristic(start).to_f64(), group.moves().len());
    if own == 0.0 {
        return Estimate::Weaker;
    }
    let mut dice = Dice::new(1);
    let walk =
        std::iter::successors(Some(start.clone()), |state| on_group::child(puzzle, state, dice.below(moves)).ok());
    let most = walk.take(4 * group.goal().len()).map(|state| puzzle.heuristic(&state).to_f64()).fold(own, f64::max);
    let (pieces, log_branching) = (group.pieces(), (moves.max(3) as f64 - 1.0).ln());
    match () {
        () if most >= pieces.log_arrangements(&pieces.goal) / log_branching => Estimate::Sharp,
        () if own > 2.0 * USUAL_ENTRIES.ln() / log_branching => Estimate::Stronger,
        () => Estimate::Weaker,
    }
}

fn choose(task: &mut Task<'_>, group: &PermutationGroup, want: Want) -> Result<Verdict, Halt> {
    let suits_tables = group.moves().len() >= LEAST_MOVES && task.suits_tables();
    if !task.is_solvable() || (!suits_tables && want == Want::Cheapest) {
        return Ok(Verdict::Declined);
    } else if want != Want::Cheapest {
        let ended = task.shorten(0);
        tell(task, "Phases", "it finds a route from any position");
        return if task.best.is_none() && ended.is_ok() { Ok(Verdict::Declined) } else { Verdict::best(task, ended) };
    }
    let verdict = prove_within_reach(task, if task.positions() <= WITHIN_REACH { u64::MAX } else { ATTEMPT });
    if matches!(verdict, Ok(Verdict::Route(_, Proof::Unproved))) {
        tell(task, "Phases", "a proof is out of reach; PatternIdaStar, or a longer limit on time, goes on with it");
    } else {
        let tables = task.describe_tables().map(|tables| format!("; the heuristic is {tables}"));
        tell(task, "PatternIdaStar", &format!("the moves are permutations{}", tables.unwrap_or_default()));
    }
    verdict
}

fn shorten(task: &mut Task<'_>) -> Result<Verdict, Halt> {
    let verdict = on_group::shorten(task);
    tell(task, "Phases", "a proof is out of reach");
    verdict
}

fn tell(task: &Task<'_>, engine: &str, reason: &str) {
    task.context.offer_choice(Choice { engine: engine.to_owned(), reason: reason.to_owned() });
}
