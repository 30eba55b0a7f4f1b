//! The `Engine` trait.

use super::{Claim, Context, Error, Halt, Player};
use crate::Puzzle;

/// A way to search any puzzle.
///
/// A planner implements [`search`](Engine::search). An engine that chooses one move at a time also implements
/// [`player`](Engine::player), and its `search` is one call to [`play`](super::play). An engine holds options only: whatever it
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
        planner_misfit(puzzle)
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

/// What a planner says in place of searching a puzzle that always has chance, which it would have refused otherwise.
#[cold]
pub(crate) fn broken_promise_of_chance() -> Halt {
    Error::BadPuzzle("`ALWAYS_HAS_CHANCE` is true, but `chance` gives `None`".to_owned()).into()
}

/// Why no planner can run `puzzle`.
pub(crate) fn planner_misfit<P: Puzzle>(puzzle: &P) -> Option<String> {
    puzzle.chance().map(|_| "plans a whole route, which a game of chance does not allow".to_owned())
}
