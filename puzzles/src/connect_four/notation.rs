//! Positions and lines as text and as pictures.

use puzzle_search::plugin::{Frame, Ink, Notation};
use puzzle_search::puzzle::{Opponent, Side};

use super::layout::{Layout, Squares};
use super::rules::{Game, Position};

const RED: Ink = Ink::Colour(3);
const YELLOW: Ink = Ink::Colour(5);

pub(super) fn mark(side: Side) -> char {
    if side == Side::First { 'X' } else { 'O' }
}

impl<B: Squares> Game<B> {
    /// Each square with its row from the top and its column.
    fn squares(&self) -> impl Iterator<Item = ((usize, usize), B)> {
        let Layout { cols, rows, .. } = self.layout;
        (0..rows).flat_map(move |row| {
            (0..cols).map(move |col| ((row as usize, col as usize), self.layout.square(col, rows - 1 - row)))
        })
    }

    fn owner(&self, position: &Position<B>, square: B) -> Option<Side> {
        let side = self.turn(position);
        (position.filled & square != B::NONE).then(|| if position.own & square != B::NONE { side } else { !side })
    }

    /// The board above its columns' numbers, with a winning line in green. `label` may give a disc other text than its mark.
    fn frame(&self, position: &Position<B>, label: impl Fn(B) -> Option<String>) -> Frame {
        let (layout, rows) = (&self.layout, self.layout.rows as usize);
        let of_lines = |step: u32| (0..4).map(move |place| Layout::lines(position.other(), step) << (place * step));
        let winning = layout.steps().into_iter().flat_map(of_lines).fold(B::NONE, |all, some| all | some);
        let mut frame = Frame::new(rows + 1, layout.cols as usize);
        for (place, square) in self.squares() {
            match self.owner(position, square) {
                None => frame.paint(place, Ink::Floor, '.'),
                Some(side) => {
                    let colour = if side == Side::First { RED } else { YELLOW };
                    let ink = if winning & square != B::NONE { Ink::Goal } else { colour };
                    frame.label(place, ink, label(square).unwrap_or_else(|| mark(side).to_string()));
                }
            }
        }
        (0..layout.cols as usize).for_each(|col| frame.label((rows, col), Ink::Wall, (col + 1).to_string()));
        frame
    }
}

impl<B: Squares> Notation for Game<B> {
    fn describe(&self) -> Option<String> {
        let (Layout { cols, rows, .. }, side) = (&self.layout, mark(self.turn(&self.start)));
        Some(match self.start.discs {
            0 => format!("empty {cols}x{rows} board, {side} to move"),
            1 => format!("{cols}x{rows} board, 1 disc, {side} to move"),
            discs => format!("{cols}x{rows} board, {discs} discs, {side} to move"),
        })
    }

    fn write_answer(&self, names: &[String], _: &Position<B>) -> String {
        names.join(if self.layout.cols < 10 { "" } else { " " })
    }

    fn write_state(&self, position: &Position<B>) -> String {
        let marks = Vec::from_iter(self.squares().map(|(_, square)| self.owner(position, square).map_or('.', mark)));
        Vec::from_iter(marks.chunks(self.layout.cols as usize).map(String::from_iter)).join("\n")
    }

    fn draw_state(&self, position: &Position<B>) -> Frame {
        self.frame(position, |_| None)
    }

    /// The start, and the end with a number on each disc that was added.
    fn draw(&self, states: &[Position<B>], _: &[u8]) -> Vec<Frame> {
        let [start, .., last] = states else { return states.iter().map(|only| self.draw_state(only)).collect() };
        let ply = |square: B| states.iter().position(|state| state.filled & square != B::NONE).filter(|&ply| ply > 0);
        vec![
            self.draw_state(start).titled(format!("{} to move", mark(self.turn(start)))),
            self.frame(last, |square| ply(square).map(|ply| ply.to_string())).titled("the line"),
        ]
    }
}
