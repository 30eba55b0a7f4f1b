//! How a puzzle's moves, states and answers are written.

use std::fmt::Display;

use super::Frame;
use crate::Puzzle;
use crate::puzzle::{Wrapped, Wrapper, same_heuristic};

/// How a puzzle's answers are written and drawn. Every method has a default, so `impl Notation for Mine {}` is enough.
///
/// `states` always has one more entry than `moves`.
#[diagnostic::on_unimplemented(
    message = "the command line cannot write the answers of `{Self}`",
    note = "add `impl Notation for {Self} {{}}`; all its methods have defaults"
)]
pub trait Notation: Puzzle {
    /// The engine to use when none is named, as it would be written in a config. The default is `Auto`.
    fn default_engine(&self) -> &str {
        "Auto"
    }

    /// How `solve train` learns this game where neither the user nor a checkpoint says: a config with `train` and `mix`, such
    /// as `(train: (lambda: 0.6), mix: [(odds: 0.5)])`.
    fn default_training(&self) -> &str {
        "()"
    }

    /// The instance's own name, such as that of a level in a collection. Reports show it beside the number.
    fn title(&self) -> Option<String> {
        None
    }

    /// What was read, in a few words for the summary line, such as `7x7 maze, (1, 1) to (5, 5)`. A user then sees at once
    /// if the input was taken for another puzzle.
    fn describe(&self) -> Option<String> {
        None
    }

    /// Why there is no route and what the user might change, for when an engine has proved that.
    fn explain_unsolvable(&self) -> Option<String> {
        None
    }

    /// One move as text. The default is its `Debug` form, without the quotes of a string or a character.
    fn name_move(&self, mv: &Self::Move) -> String {
        debug_name(mv)
    }

    /// The same, for a move whose name depends on the states at its ends.
    fn name_step(&self, from: &Self::State, mv: &Self::Move, to: &Self::State) -> String {
        let _ = (from, to);
        self.name_move(mv)
    }

    /// All the moves of a route as text. Override it when a move's name depends on the moves before it.
    fn name_moves(&self, states: &[Self::State], moves: &[Self::Move]) -> Vec<String> {
        let name = |(step, mv)| match states.get(step..step + 2) {
            Some([from, to]) => self.name_step(from, mv, to),
            _ => self.name_move(mv),
        };
        moves.iter().enumerate().map(name).collect()
    }

    /// Legal moves that [`Puzzle::moves`] leaves out because no search needs them. `verify` accepts these too, at the cost that [`Puzzle::cost`] gives.
    fn omitted_moves(&self, state: &Self::State) -> Vec<(Self::Move, Self::State)> {
        let _ = state;
        Vec::new()
    }

    /// The answer for standard output, from the moves' names and the last state. The default is a move a line, or a
    /// game of chance's last state. A game's score or outcome is printed after it.
    fn write_answer(&self, names: &[String], last: &Self::State) -> String {
        if self.chance().is_some() { self.write_state(last) } else { names.join("\n") }
    }

    /// A state as text, for `check`, `graph` and the default drawing. The default is its `Debug` form.
    fn write_state(&self, state: &Self::State) -> String {
        format!("{state:?}")
    }

    /// What a move of a game is worth, from its value on the scale of [`evaluate`](crate::puzzle::Chance::evaluate).
    fn write_evaluation(&self, value: f64) -> String {
        format!("{value:.6}")
    }

    /// A picture of one state.
    fn draw_state(&self, state: &Self::State) -> Frame {
        Frame::from_text(&self.write_state(state))
    }

    /// The pictures for `--show` and `--svg`. The default is each state under the move that led to it, or a dozen of
    /// them spread evenly over a game or a very long route.
    fn draw(&self, states: &[Self::State], moves: &[Self::Move]) -> Vec<Frame> {
        let names = self.name_moves(states, moves);
        let gaps = if self.chance().is_some() || moves.len() > 200 { moves.len().min(11) } else { moves.len() };
        let frame = |step: usize| {
            let title = step.checked_sub(1).map_or("start".to_owned(), |last| format!("{step}: {}", names[last]));
            self.draw_state(&states[step]).titled(title)
        };
        (0..=gaps).map(|gap| frame(gap * moves.len() / gaps.max(1))).collect()
    }
}

/// Any puzzle with the default [`Notation`], so that one made of closures or adapters can go to the command line.
pub fn with_notation<P: Puzzle>(puzzle: P) -> impl Notation<State = P::State, Move = P::Move, Cost = P::Cost> {
    Wrapped(Named(puzzle, |_: &P::State, mv: &P::Move, _: &P::State| debug_name(mv)))
}

/// The same with a name for each move, from the states before and after it. Only the moves of an answer are ever named.
///
/// ```
/// use puzzle_search::plugin::{Notation, with_move_names};
/// use puzzle_search::{engines::Bfs, puzzle::from_fn, solve};
///
/// let numbers = from_fn(&1, |&n| [n * 3, n + 1], |&n| n == 4);
/// let puzzle = with_move_names(numbers, |from, to| format!("+{}", to - from));
/// let route = solve(&puzzle, Bfs::default())?.route()?;
/// assert_eq!(puzzle.name_moves(&route.states, &route.moves), ["+2", "+1"]);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn with_move_names<P: Puzzle, N: Display>(
    puzzle: P,
    name: impl Fn(&P::State, &P::State) -> N + Sync,
) -> impl Notation<State = P::State, Move = P::Move, Cost = P::Cost> {
    Wrapped(Named(puzzle, move |from: &P::State, _: &P::Move, to: &P::State| name(from, to).to_string()))
}

fn debug_name(mv: &impl std::fmt::Debug) -> String {
    format!("{mv:?}").trim_matches(['"', '\'']).to_owned()
}

struct Named<P, F>(P, F);

impl<P: Puzzle, F: Sync> Wrapper for Named<P, F> {
    same_heuristic!();
}

impl<P: Puzzle, F: Fn(&P::State, &P::Move, &P::State) -> String + Sync> Notation for Wrapped<Named<P, F>> {
    fn name_step(&self, from: &P::State, mv: &P::Move, to: &P::State) -> String {
        (self.0.1)(from, mv, to)
    }
}
