//! The `Engine` trait.

use super::starts::in_turn;
use super::{Claim, Context, Error, Halt, Player};
use crate::Puzzle;

/// A way to search any puzzle.
///
/// A planner implements [`search`](Engine::search) or [`search_from_any`](Engine::search_from_any). An engine that chooses one move at a time also implements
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

    /// Why this engine cannot run `puzzle`, in words that follow its name. The default refuses games of chance, and games with an opponent.
    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        planner_misfit(puzzle)
    }

    /// Searches from `start`, reporting its work to `context` and passing on with `?` any halt that comes back. The default
    /// calls [`search_from_any`](Engine::search_from_any).
    #[inline]
    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        self.search_from_any(puzzle, std::slice::from_ref(start), context)
    }

    /// Searches for a route from any of the `starts`, of which there is at least one. The default calls
    /// [`search`](Engine::search) for each in turn, and claims what holds for them all. Implement this one to search from
    /// all at once, which shares their work.
    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        in_turn(puzzle, starts, context, &|start, context| self.search(puzzle, start, context))
    }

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
    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        E::search_from_any(self, puzzle, starts, context)
    }
    fn player<'a, P: Puzzle>(&'a self, puzzle: &'a P) -> Option<Box<dyn Player<P> + 'a>> {
        E::player(self, puzzle)
    }
    fn paces_itself(&self) -> bool {
        E::paces_itself(self)
    }
}

/// Whichever of the engine's two searches suits the number of `starts`, which is not 0.
#[inline(always)]
pub(crate) fn search_from<P: Puzzle>(
    engine: &impl Engine,
    puzzle: &P,
    starts: &[P::State],
    context: &Context,
) -> Result<Claim<P::State>, Halt> {
    match starts {
        [start] => engine.search(puzzle, start, context),
        _ => engine.search_from_any(puzzle, starts, context),
    }
}

/// What a planner says in place of searching a puzzle that is always a game, which it would have refused otherwise.
#[cold]
pub(crate) fn broken_promise_of_game<P: Puzzle>() -> Halt {
    let (promise, hook) = if P::ALWAYS_HAS_CHANCE { ("CHANCE", "chance") } else { ("OPPONENT", "opponent") };
    Error::BadPuzzle(format!("`ALWAYS_HAS_{promise}` is true, but `{hook}` gives `None`")).into()
}

/// Why no planner can run `puzzle`.
pub(crate) fn planner_misfit<P: Puzzle>(puzzle: &P) -> Option<String> {
    let game = puzzle.opponent().map(|_| "with an opponent").or(puzzle.chance().map(|_| "of chance"))?;
    Some(format!("plans a whole route, which a game {game} does not allow"))
}
