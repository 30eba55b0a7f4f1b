//! A short route from any position of a permutation group.

use super::on_group::{self, EFFORT, Verdict};
use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Halt, Reason};
use crate::group_search::Task;

/// The work of a first look for the shortest route.
const GLANCE: u64 = EFFORT / 50;

/// Finds a short route from any position of a puzzle whose moves are permutations, and shortens it until the limit on time or
/// nodes. With neither it stops after a fixed effort of under a second, beside that for its tables. It needs
/// [`Permutations`](crate::puzzle::Permutations).
///
/// It solves through a chain of ever smaller subgroups (Thistlethwaite), and tries longer first phases for a shorter whole
/// (Kociemba). The chain is [the puzzle's own](crate::group::PermutationGroup::with_phases), or else is derived by dropping moves and
/// keeping only their powers. If there is none, it solves a few pieces at a time with short words (Minkwitz 1998). A puzzle of up
/// to 10<sup>11</sup> positions needs only one phase, and so usually gets a proof. `examples/rings.rs` has a puzzle that it can run.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Phases {}

impl Engine for Phases {
    fn name(&self) -> &'static str {
        "Phases"
    }

    fn about(&self) -> &'static str {
        "A short route from any position, through a chain of subgroups. Shortens it until the limit on time or nodes, or \
         else for about a second. Needs `Permutations`."
    }

    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        on_group::misfit(puzzle)
    }

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        Ok(on_group::search(puzzle, start, (0, context), &shorten)?.ok_or(Reason::Incomplete)?)
    }

    fn paces_itself(&self) -> bool {
        true
    }
}

fn shorten(task: &mut Task<'_>) -> Result<Verdict, Halt> {
    if !task.has_own_chain() && task.suits_tables() {
        if task.is_small() {
            return on_group::prove_within_reach(task, EFFORT);
        }
        // The phases would take a position that is a few moves away the long way round.
        if let Some(verdict) = Verdict::of(task.prove(GLANCE.min(task.work_left().unwrap_or(u64::MAX) / 16))?) {
            return Ok(verdict);
        }
    }
    on_group::shorten(task)
}
