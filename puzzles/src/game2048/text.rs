//! Boards from a judge, as text and as pictures.

use puzzle_search::plugin::{Dialogue, Failure, Frame, Ink, Notation};

use super::Game;
use super::board::{Layout, MOST_SOLVED_SQUARES, SIDES};
use super::read::exponent;
use crate::Way;

/// The judge's first line, or `None` if the game is over before it.
pub(super) fn hear_size(judge: &mut Dialogue) -> Result<Option<(usize, usize)>, Failure> {
    let mut sides = [0; 2];
    for side in &mut sides {
        let Some(word) = judge.word()?.filter(|&word| word != "-1") else { return Ok(None) };
        let message = format!("`{word}` is not a number of rows or columns from 2 to 10");
        *side = word.parse().ok().filter(|side| SIDES.contains(side)).ok_or_else(|| judge.error(message))?;
    }
    Ok(Some(sides.into()))
}

/// The judge's next board, or `None` at `-1` or the end of input.
pub(super) fn hear_board(judge: &mut Dialogue, squares: usize) -> Result<Option<Vec<u8>>, Failure> {
    let mut exponents = Vec::with_capacity(squares);
    while exponents.len() < squares {
        let Some(word) = judge.word()?.filter(|&word| word != "-1") else { return Ok(None) };
        exponents.push(exponent(word).map_err(|message| judge.error(message))?);
    }
    Ok(Some(exponents))
}

fn tile(exponent: u8) -> String {
    if exponent == 0 { "0".to_owned() } else { (1u128 << exponent.min(127)).to_string() }
}

impl<L: Layout> Notation for Game<L> {
    fn describe(&self) -> Option<String> {
        let (rows, cols) = self.size();
        let tiles = self.given_start().map(|board| self.exponents(&board).into_iter().filter(|&tile| tile > 0).count());
        let tiles = tiles.map(|count| format!(", from {count} tile{}", if count == 1 { "" } else { "s" }));
        Some(format!("{rows}x{cols} board{}", tiles.unwrap_or_default()))
    }

    fn default_training(&self) -> &str {
        &self.recipe
    }

    fn default_engine(&self) -> &str {
        let (rows, cols) = self.size();
        if rows * cols <= MOST_SOLVED_SQUARES && !self.is_opening { "ValueIteration" } else { "Expectimax" }
    }

    fn name_move(&self, way: &Way) -> String {
        way.letter().to_ascii_lowercase().to_string()
    }

    fn write_evaluation(&self, value: f64) -> String {
        self.evaluation_in_words(value)
    }

    fn write_state(&self, board: &L::Board) -> String {
        let tiles: Vec<_> = self.exponents(board).into_iter().map(tile).collect();
        crate::numbers::write_rows(&tiles, self.size().1)
    }

    fn draw_state(&self, board: &L::Board) -> Frame {
        let (rows, cols) = self.size();
        let mut frame = Frame::new(rows, cols);
        for (square, exponent) in self.exponents(board).into_iter().enumerate() {
            match exponent {
                0 => frame.paint((square / cols, square % cols), Ink::Floor, '.'),
                _ => frame.label((square / cols, square % cols), Ink::Heat(exponent), tile(exponent)),
            }
        }
        frame
    }
}
