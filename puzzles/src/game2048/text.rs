//! Boards as text and as pictures.

use puzzle_search::plugin::{Dialogue, Failure, Frame, Ink, Input, Notation};

use super::board::Layout;
use super::{Game, MOST_SOLVED_SQUARES, SIDES};
use crate::Way;
use crate::numbers::{number_rows, words};

/// A board as it was read.
pub(super) struct Board {
    pub size: (usize, usize),
    pub exponents: Vec<u8>,
}

fn exponent(word: &str) -> Result<u8, String> {
    match word.parse::<u64>() {
        Ok(0) => Ok(0),
        Ok(tile) if tile > 1 && tile.is_power_of_two() => Ok(tile.ilog2() as u8),
        _ if matches!(word, "." | "_" | "-") => Ok(0),
        _ => Err(format!("`{word}` is not a tile; write 0 for an empty square, or 2, 4, 8 and so on")),
    }
}

/// Reads rows of tiles, perhaps under the judge's line of rows and columns. `rows` is the option, if it is set.
pub(super) fn read_board(input: &Input, rows: Option<usize>) -> Result<Board, Failure> {
    let mut lines: Vec<_> = number_rows(input).take(SIDES.end() + 2).collect::<Result<_, _>>()?;
    let first = *lines.first().ok_or_else(|| input.nothing_found("rows of tiles, with 0 for an empty square"))?;
    let cols = lines.last().map_or(0, |last| words(last.text).count());
    let header: Vec<_> = words(first.text).take(3).map(str::parse::<usize>).collect();
    if let [Ok(rows_said), Ok(cols_said)] = header[..] {
        let is_row = cols == 2 && words(first.text).all(|word| exponent(word).is_ok());
        match ((rows_said, cols_said) == (lines.len() - 1, cols), is_row) {
            (true, true) if rows == Some(lines.len()) => {}
            (true, true) if rows == Some(rows_said) => drop(lines.remove(0)),
            (true, true) => {
                return Err(first.error("this may be the board's size or its first row; set `rows` to say which"));
            }
            (true, false) => drop(lines.remove(0)),
            (false, false) if lines.len() > 1 => {
                let found = format!("{} rows of {cols} follow", lines.len() - 1);
                return Err(first.error(format!("this line says {rows_said} rows of {cols_said}, but {found}")));
            }
            (false, _) => {}
        }
    }
    if !SIDES.contains(&lines.len()) || !SIDES.contains(&cols) {
        return Err(first.error("a board has 2 to 10 rows and 2 to 10 columns"));
    }
    let mut exponents = Vec::new();
    for line in &lines {
        let count = words(line.text).count();
        if count != cols {
            return Err(line.error(format!("this row has {count} squares, but the last has {cols}")));
        }
        for word in words(line.text) {
            exponents.push(exponent(word).map_err(|message| line.error(message))?);
        }
    }
    if exponents.iter().all(|&tile| tile == 0) {
        return Err(first.error("the board is empty; put a tile on it, or give no input for a random opening"));
    }
    Ok(Board { size: (lines.len(), cols), exponents })
}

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
    fn default_engine(&self) -> &str {
        let (rows, cols) = self.size();
        if rows * cols <= MOST_SOLVED_SQUARES { "ValueIteration" } else { "Expectimax" }
    }

    fn name_move(&self, way: &Way) -> String {
        way.letter().to_ascii_lowercase().to_string()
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
