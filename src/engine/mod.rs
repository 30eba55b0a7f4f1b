//! What an engine is, what it runs under, and how its claims are certified.
//!
//! Using an engine needs none of this: see [`solve`] and [`Solver`].

mod bound;
mod clock;
mod context;
mod error;
mod game;
mod limits;
mod machine;
mod memory;
mod meter;
mod replay;
mod report;
mod runner;

pub(crate) use clock::{Stopwatch, must_have_clock};
pub use context::Context;
pub(crate) use context::Setup;
pub use error::{Error, Halt};
pub(crate) use error::{add_cost, catch_panic, checked_estimate};
#[cfg(feature = "cli")]
pub(crate) use game::ask;
pub use game::{Played, Player, Turn, play};
pub(crate) use game::{draw_opening, roll};
pub use limits::{Cancel, Limits};
#[cfg(feature = "cli")]
pub(crate) use machine::{is_machine_full, resident_bytes};
pub use memory::Memory;
pub use meter::Meter;
pub(crate) use replay::{Replay, overestimate, replay};
pub use report::{Effort, Progress, Proof, Reason, Report, Status};
pub use runner::{Solver, solve};

use crate::Puzzle;

/// A way to search any puzzle.
///
/// A planner implements [`search`](Engine::search). An engine that chooses one move at a time also implements
/// [`player`](Engine::player), and its `search` is one call to [`play`]. An engine holds options only: whatever it
/// learns belongs to one search.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an engine",
    note = "pass a value such as `AStar::default()`, or write `impl Engine for {Self}` with `name` and `search`"
)]
pub trait Engine: Sync {
    /// The name in configs and reports.
    fn name(&self) -> &'static str;

    /// What the engine does and what its options mean, for `solve list`.
    fn about(&self) -> &'static str {
        ""
    }

    /// Refuses options that make no sense, with [`Error::BadOption`].
    fn validate(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Why this engine cannot run `puzzle`, in words that follow its name. The default refuses games of chance.
    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        crate::engines::planner_misfit(puzzle)
    }

    /// Searches from `start`, reporting its work to `context` and passing on with `?` any halt that comes back.
    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt>;

    /// A fresh player, if this engine chooses one move at a time.
    fn player<'a, P: Puzzle>(&'a self, puzzle: &'a P) -> Option<Box<dyn Player<P> + 'a>> {
        let _ = puzzle;
        None
    }

    /// Whether the engine uses whatever time it is given. Only such engines get a plugin's default time limit.
    fn paces_itself(&self) -> bool {
        false
    }
}

impl<E: Engine> Engine for &E {
    fn name(&self) -> &'static str {
        E::name(self)
    }
    fn about(&self) -> &'static str {
        E::about(self)
    }
    fn validate(&self) -> Result<(), Error> {
        E::validate(self)
    }
    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        E::misfit(self, puzzle)
    }
    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        E::search(self, puzzle, start, context)
    }
    fn player<'a, P: Puzzle>(&'a self, puzzle: &'a P) -> Option<Box<dyn Player<P> + 'a>> {
        E::player(self, puzzle)
    }
    fn paces_itself(&self) -> bool {
        E::paces_itself(self)
    }
}

/// What an engine says that it found. The runner replays it before anyone believes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Claim<S> {
    /// The states from the start to a goal, or their canonical forms, and what the search proved about them.
    Route(Vec<S>, Proof),
    /// A complete search found no goal. After any cut, halt with [`Reason::Incomplete`] instead.
    Unsolvable,
    /// A game of chance, as [`play`] recorded it.
    Game(Played<S>),
}
