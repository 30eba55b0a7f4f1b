//! Finds the positions in an input.

use puzzle_search::plugin::{Failure, Input, Line};
use puzzle_search::puzzle::Opponent;

use super::columns::is_position;
use super::drawing::{is_heading, is_row, is_rule};
use super::layout::Squares;
use super::notation::mark;
use super::rules::{Game, Position};
use crate::notes::skip_notes;

/// The side that a note such as `O to move` or `Turn: X` names.
fn side_named(note: &str) -> Option<char> {
    let words = Vec::from_iter(note.split(|mark: char| !mark.is_alphabetic()).map(str::to_uppercase));
    let has = |wanted: &[&str]| words.iter().find(|word| wanted.contains(&word.as_str()));
    has(&["MOVE", "MOVES", "PLAY", "PLAYS", "TURN", "NEXT"]).and(has(&["X", "O"]))?.chars().next()
}

impl<B: Squares> Game<B> {
    /// Reads every position in the input. Columns are played from this game's start.
    pub fn read(&self, input: &Input) -> Result<Vec<Position<B>>, Failure> {
        let (input, cols, rows) = (input.without_comments(&["#", "//"]), self.layout.cols, self.layout.rows as usize);
        let has_discs = |line: &Line<'_>| line.text.contains(['X', 'O', 'x', 'o']) && is_row(line.text);
        let is_used = |&empty: &char| input.lines().filter(has_discs).any(|line| line.text.contains(empty));
        let empties = String::from_iter(['-', '_'].into_iter().filter(is_used).chain(['.']));
        let lines = Vec::from_iter(input.lines().filter(|line| !is_rule(line.text, cols, &empties)));
        let is_drawn = |place: usize| lines.get(place).is_some_and(|line| is_row(line.text));
        let heads_drawing = |place: usize| {
            let is_near = |other: usize| is_drawn(other) && lines[other].number.abs_diff(lines[place].number) <= 2;
            (is_near(place + 1) || is_near(place.wrapping_sub(1))) && is_heading(lines[place].text, cols)
        };
        let is_written = |place: usize| is_position(lines[place].text) && !is_drawn(place) && !heads_drawing(place);
        let mut styles =
            (0..lines.len()).filter(|&place| is_written(place)).filter_map(|place| self.style_of(lines[place].text));
        let usual = styles.next().filter(|&first| styles.all(|style| style == first));

        // Each note has the number of positions that come before it.
        let (mut positions, mut notes, mut place) = (Vec::new(), Vec::<(Line<'_>, usize)>::new(), 0);
        while let Some(&line) = lines.get(place) {
            let mut taken = 1;
            if is_drawn(place) {
                // A gap ends a drawing that has all its rows, and is stray before that.
                let goes_on =
                    |count: usize| count < rows || lines[place + count].number == lines[place + count - 1].number + 1;
                taken = (1..).find(|&count| !is_drawn(place + count) || !goes_on(count)).unwrap_or(1);
                positions.push(self.read_drawing(&lines[place..place + taken])?);
            } else if is_written(place) {
                positions.push(self.read_columns(line, usual)?);
            } else if !heads_drawing(place) {
                notes.push((line, positions.len()));
            }
            place += taken;
        }

        for &(note, before) in &notes {
            let near = &positions[before.saturating_sub(1)..positions.len().min(before + 1)];
            let is_true = |side: char| near.is_empty() || near.iter().any(|position| mark(self.turn(position)) == side);
            if self.may_hide_position(note.text) {
                return Err(
                    note.error("this may hold a position; put that on a line of its own, or begin a note with `#`")
                );
            } else if let Some(side) = side_named(note.text).filter(|&side| !is_true(side)) {
                return Err(note.error(format!(
                    "by the count of discs it is not {side}'s turn; X begins, so exchange the marks if O did"
                )));
            }
        }
        if positions.is_empty() {
            return Err(input.nothing_found("the columns played, as in `4453`, or a board of `X`, `O` and `.`"));
        }
        let fix = "write each position on a line of its own, and begin a note with `#`";
        skip_notes(&input, notes.into_iter().map(|(note, _)| note), [cols as usize, rows].into_iter(), fix)?;
        Ok(positions)
    }
}
