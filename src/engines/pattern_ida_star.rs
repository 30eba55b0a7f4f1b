//! Shortest routes in a permutation group.

use super::on_group::{self, Verdict};
use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Halt, Reason};
use crate::group_search::Task;
use crate::puzzle::Permutations;

/// Proves the shortest route of a puzzle whose moves are permutations, however long that takes. It needs
/// [`Permutations`], and the inverse of each move must be a move.
///
/// This is IDA* on pattern databases (Korf 1997), which it chooses from the puzzle's pieces and symmetries. They take two
/// bits an entry, and grow whenever the searches of one [`Solver`](crate::Solver) have cost as much as larger ones will. A
/// small puzzle ends with a table of all its positions. `examples/rings.rs` has a puzzle that it can run.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct PatternIdaStar {
    threads: usize,
}

impl PatternIdaStar {
    /// Uses at most this many threads. The default, 0, is every core. The route and the counts do not depend on it.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads }
    }
}

impl Engine for PatternIdaStar {
    fn name(&self) -> &'static str {
        "PatternIdaStar"
    }

    fn about(&self) -> &'static str {
        "IDA* on tables that it derives from a puzzle's pieces, and enlarges as they repay it. Proves the shortest route. \
         `threads: 0` means every core. Needs `Permutations`."
    }

    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        let is_one_way = puzzle.permutations().is_some_and(|own| !own.group().is_reversible());
        on_group::misfit(puzzle)
            .or_else(|| is_one_way.then(|| "needs the inverse of each move to be a move".to_owned()))
    }

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        Ok(on_group::search(puzzle, start, (self.threads, context), &prove)?.ok_or(Reason::Incomplete)?)
    }
}

fn prove(task: &mut Task<'_>) -> Result<Verdict, Halt> {
    let proved = task.is_reversible().then(|| task.prove(u64::MAX)).transpose()?;
    Ok(proved.and_then(Verdict::of).unwrap_or(Verdict::Declined))
}
