//! The one table of the built-in engines.

#[cfg(feature = "reference")]
use super::Reference;
use super::{
    AStar, AlphaBeta, Anytime, Auto, Beam, BestFirstWidth, Bfs, Bidirectional, BranchAndBound, Contraction, Dfs,
    Dijkstra, Expectimax, Greedy, IdaStar, JumpAStar, LandmarkAStar, Mcts, Novelty, PatternIdaStar, Phases, Retrograde,
    ValueIteration,
};
#[cfg(feature = "disk")]
use super::{DiskAStar, DiskBfs};
use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Error, Halt, Player, Regret, broken_promise_of_game, play};
use crate::puzzle::{is_always_game, is_game};

/// Something that reads options of any type, such as a config.
#[cfg(feature = "cli")]
pub(crate) trait OptionsReader {
    type Error;

    fn read<E: serde::de::DeserializeOwned>(&self) -> Result<E, Self::Error>;
}

macro_rules! built_in_engines {
    ($($(#[$condition:meta])* $engine:ident),*) => {
        /// Any built-in engine but `Portfolio` and `Derived`, which hold others.
        #[cfg_attr(feature = "cli", derive(serde::Serialize), serde(untagged))]
        pub enum AnyBuiltIn {
            $($(#[$condition])* $engine($engine)),*
        }

        impl AnyBuiltIn {
            /// Each with its default options, in the order in which they are listed to users.
            pub(crate) fn all() -> Vec<Self> {
                vec![$($(#[$condition])* Self::$engine($engine::default())),*]
            }

            /// The same engine with other options.
            #[cfg(feature = "cli")]
            pub(crate) fn with_options<R: OptionsReader>(&self, reader: &R) -> Result<Self, R::Error> {
                match self {
                    $($(#[$condition])* Self::$engine(_) => reader.read().map(Self::$engine)),*
                }
            }
        }

        /// Evaluates the expression with whichever engine this is.
        macro_rules! by_case {
            ($any:expr, $name:ident => $body:expr) => {
                match $any {
                    $($(#[$condition])* AnyBuiltIn::$engine($name) => $body),*
                }
            };
        }
    };
}

built_in_engines!(
    Bfs,
    Dijkstra,
    AStar,
    Greedy,
    IdaStar,
    Dfs,
    BranchAndBound,
    Beam,
    Bidirectional,
    JumpAStar,
    LandmarkAStar,
    Contraction,
    Novelty,
    BestFirstWidth,
    Anytime,
    PatternIdaStar,
    Phases,
    #[cfg(feature = "disk")]
    DiskBfs,
    #[cfg(feature = "disk")]
    DiskAStar,
    #[cfg(feature = "reference")]
    Reference,
    AlphaBeta,
    Retrograde,
    Expectimax,
    Mcts,
    ValueIteration,
    Auto
);

impl Engine for AnyBuiltIn {
    fn name(&self) -> &'static str {
        by_case!(self, engine => engine.name())
    }
    fn about(&self) -> &'static str {
        by_case!(self, engine => engine.about())
    }
    fn validate(&self) -> Result<(), Error> {
        by_case!(self, engine => engine.validate())
    }
    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        by_case!(self, engine => engine.misfit(puzzle))
    }
    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        if const { is_always_game::<P>() } {
            is_game(puzzle).then_some(()).ok_or_else(broken_promise_of_game::<P>)?;
            return play(self, puzzle, start, context);
        }
        by_case!(self, engine => engine.search(puzzle, start, context))
    }
    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        if const { is_always_game::<P>() } {
            return Err(broken_promise_of_game::<P>());
        }
        by_case!(self, engine => engine.search_from_any(puzzle, starts, context))
    }
    fn player<'a, P: Puzzle>(&'a self, puzzle: &'a P) -> Option<Box<dyn Player<P> + 'a>> {
        by_case!(self, engine => engine.player(puzzle))
    }
    fn paces_itself(&self) -> bool {
        by_case!(self, engine => engine.paces_itself())
    }
}

/// As [`Engine::misfit`], but for the puzzle that the engine would be given.
#[inline(always)]
pub(crate) fn why_misfit<P: Puzzle>(engine: &impl Engine, puzzle: &P) -> Option<String> {
    if const { P::MAXIMIZE } {
        let regret = Regret::new(puzzle);
        let why = if engine.player(&regret).is_some() {
            "cannot play"
        } else {
            engine.misfit(&regret).map(|_| "cannot search")?
        };
        Some(format!("{why} this puzzle, which maximises a reward"))
    } else {
        engine.misfit(puzzle)
    }
}

/// The built-in engines that can run `puzzle`.
#[cold]
pub(crate) fn fitting<P: Puzzle>(puzzle: &P) -> Vec<&'static str> {
    AnyBuiltIn::all().iter().filter(|&engine| why_misfit(engine, puzzle).is_none()).map(Engine::name).collect()
}
