//! Reads a position that is drawn with `X`, `O` and `.`.

use puzzle_search::plugin::{Failure, Line};

use super::layout::{Layout, Squares};
use super::rules::{Game, Position};

const EMPTY: &str = "._-·";
const WALLS: [char; 2] = ['|', '│'];

/// Whether a line is only a part of a frame. `empties` are the marks that the file's other rows have for an empty square.
pub(super) fn is_rule(text: &str, cols: u32, empties: &str) -> bool {
    let is_drawn = text.chars().all(|mark| "+-=_:| ".contains(mark) || ('\u{2500}'..='\u{257f}').contains(&mark));
    let is_empty_row =
        || cells(text, cols).count() == cols as usize && cells(text, cols).all(|(_, mark)| empties.contains(mark));
    is_drawn && !is_empty_row()
}

/// Whether a line is meant as a row, though it may have a wrong mark.
pub(super) fn is_row(text: &str) -> bool {
    let marks = text.chars().filter(|&mark| !" ,\"'[]".contains(mark));
    let is_known = |mark: &char| "XOxo".contains(*mark) || EMPTY.contains(*mark) || WALLS.contains(mark);
    let known = marks.clone().filter(is_known).count();
    known > 0
        && (3 * known >= 2 * marks.count()
            || (text.contains('.') && !text.contains(' ') && !text.contains(char::is_lowercase)))
}

/// Whether a line numbers or letters the columns.
pub(super) fn is_heading(text: &str, cols: u32) -> bool {
    let marks = String::from_iter(text.chars().filter(|mark| mark.is_alphanumeric())).to_lowercase();
    let numbers = |first: u32| String::from_iter((first..first + cols).map(|number| number.to_string()));
    [numbers(1), numbers(0), ('a'..='z').take(cols as usize).collect()].contains(&marks)
}

/// The marks of a row, each with its offset. Between walls a square may be left blank.
fn cells(text: &str, cols: u32) -> impl Iterator<Item = (usize, char)> {
    let is_walled = text.matches(WALLS).count() == cols as usize + 1;
    text.char_indices().filter_map(move |(at, mark)| match mark {
        _ if WALLS.contains(&mark) => {
            (is_walled && text[at + mark.len_utf8()..].trim_start().starts_with(WALLS)).then_some((at, '.'))
        }
        ' ' | ',' | '"' | '\'' | '[' | ']' => None,
        _ => Some((at, mark)),
    })
}

impl<B: Squares> Game<B> {
    /// From rows that run from the top down, of which there is at least one.
    pub(super) fn read_drawing(&self, lines: &[Line<'_>]) -> Result<Position<B>, Failure> {
        let layout @ &Layout { cols, rows, .. } = &self.layout;
        let other_size = |line: &Line<'_>, found: String| {
            let size = format!("cols: {}, rows: {}", cells(line.text, cols).count(), lines.len());
            line.error(format!("{found}; correct the drawing, or give `ConnectFour({size})`"))
        };
        for line in lines {
            if let Some((offset, _)) =
                cells(line.text, cols).find(|&(_, mark)| !"XOxo".contains(mark) && !EMPTY.contains(mark))
            {
                return Err(line.bad_character(offset, "`X`, `O` or `.`"));
            }
            let count = cells(line.text, cols).count();
            if count != cols as usize {
                return Err(other_size(line, format!("this row has {count} squares, but the board is {cols} wide")));
            }
        }
        if lines.len() != rows as usize {
            return Err(other_size(
                &lines[0],
                format!("this drawing has {} rows, but the board has {rows}", lines.len()),
            ));
        }

        let (mut crosses, mut noughts) = (B::NONE, B::NONE);
        for (line, row) in lines.iter().rev().zip(0..) {
            for ((offset, mark), col) in cells(line.text, cols).zip(0..).filter(|((_, mark), _)| !EMPTY.contains(*mark))
            {
                let square = layout.square(col, row);
                if layout.playable(crosses | noughts) & square == B::NONE {
                    return Err(line.error_at(offset, "this disc floats; draw the board with its top row first"));
                }
                let discs = if "Xx".contains(mark) { &mut crosses } else { &mut noughts };
                *discs = *discs | square;
            }
        }
        let (own, other) = match (crosses.count(), noughts.count()) {
            (x, o) if x == o => (crosses, noughts),
            (x, o) if x == o + 1 => (noughts, crosses),
            (x, o) => {
                let rule = "X begins, so it has as many discs as O, or one more";
                return Err(lines[0].error(format!("the count of discs is impossible: {x} of X and {o} of O; {rule}")));
            }
        };
        // The last disc must lie on top, and be in every line of four.
        let on_top = other & !((own | other) >> 1);
        let could_be_last = |&(_, column): &(u8, B)| !layout.has_four(other & !(on_top & column));
        if layout.has_four(own) || !layout.columns.iter().any(could_be_last) {
            return Err(lines[0].error("a move was made after a win; draw the board as it was when the game ended"));
        }
        Ok(Position::new(layout, own, other))
    }
}
