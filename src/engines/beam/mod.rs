//! Breadth-first search that keeps only the most promising states of each layer.

mod pass;

pub(super) use pass::Pass;

use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Error, Halt, require};
use crate::registry::Instance;
use crate::search::{Planner, Search, run_to_end};

/// Keeps the `width` states of each layer with the least cost plus [`Puzzle::guess`], and never one that it has kept
/// before. Its memory grows by at most `width` states a layer. This is beam search (Lowerre 1976).
///
/// Its route is unproved. If it finds none, that proves something only if it never had to drop a state. A state that is
/// [dominated](crate::puzzle::Dominance) takes no place in a layer.
///
/// If the puzzle [maximises](Puzzle::MAXIMIZE), it goes on past its first goal for better ones. A beam that is wide enough to drop
/// nothing is then dynamic programming, and proves its route best.
///
/// ```
/// use puzzle_search::{Reason, Status, engines::Beam, puzzle::from_fn, solve};
///
/// let fork = from_fn(&0, |&n| if n == 0 { vec![1, 2] } else { vec![] }, |&n| n == 3);
/// assert_eq!(solve(&fork, Beam::default().width(1))?.status, Status::Stopped(Reason::Incomplete));
/// assert_eq!(solve(&fork, Beam::default().width(2))?.status, Status::Unsolvable);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Beam {
    width: usize,
}

impl Default for Beam {
    fn default() -> Self {
        Self { width: 1000 }
    }
}

impl Beam {
    /// Keeps this many states in each layer. The default is 1,000.
    #[must_use]
    pub fn width(self, width: usize) -> Self {
        Self { width }
    }
}

impl Engine for Beam {
    fn name(&self) -> &'static str {
        "Beam"
    }

    fn about(&self) -> &'static str {
        "Keeps the `width` most promising states of each layer. Needs little memory, may miss every route, and proves nothing."
    }

    fn validate(&self) -> Result<(), Error> {
        require(self.width > 0, "`width` must be at least 1")
    }

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        run_to_end(&mut self.begin(puzzle, starts, context)?)
    }
}

impl Planner for Beam {
    #[inline]
    fn begin<'a, P: Puzzle>(
        &self,
        puzzle: &'a P,
        starts: &'a [P::State],
        context: &'a Context,
    ) -> Result<impl Search, Halt> {
        Pass::new(&Instance { puzzle, starts }, (self.width, 1), context)
    }
}
