//! Reads a position that is written as the columns played.

use puzzle_search::plugin::{Failure, Line};
use puzzle_search::puzzle::moves_from;

use super::layout::Squares;
use super::rules::{Game, Position};

/// The words that may follow a position, beside numbers.
const NOTES: [&str; 10] = ["win", "wins", "loss", "lose", "loses", "draw", "in", "ply", "plies", "score"];

/// How a line parts its columns.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// `4453`, perhaps before a score.
    Joined,
    /// `4 4 5 3`.
    Parted,
}

/// Each with its offset in the line.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let words = text.split(|mark: char| " ,;:\"'[]()".contains(mark)).filter(|word| !word.is_empty());
    words.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

fn is_digits(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a line begins as a position does.
pub(super) fn is_position(text: &str) -> bool {
    words(text).next().is_some_and(|(_, word)| word.starts_with(|mark: char| mark.is_ascii_digit()))
}

impl<B: Squares> Game<B> {
    fn is_column(&self, word: &str) -> bool {
        is_digits(word) && word.parse().is_ok_and(|number| (1..=self.layout.cols).contains(&number))
    }

    /// Whether a note holds what could be several moves.
    pub(super) fn may_hide_position(&self, text: &str) -> bool {
        let mut numbers = text.split(|mark: char| !mark.is_ascii_digit());
        numbers.any(|number| number.len() > 3 && (0..number.len()).all(|at| self.is_column(&number[at..=at])))
    }

    /// `None` for one word, and for two such as `4 2`, of which the second may be a column or a score.
    pub(super) fn style_of(&self, text: &str) -> Option<Style> {
        match Vec::from_iter(words(text).map(|(_, word)| word).take(3))[..] {
            _ if self.layout.cols >= 10 => Some(Style::Parted),
            [first, _, ..] if first.len() > 1 => Some(Style::Joined),
            [_, second, third] if is_digits(second) && third.len() == 1 => Some(Style::Parted),
            [_, second] if self.is_column(second) => None,
            [_, _, ..] => Some(Style::Joined),
            _ => None,
        }
    }

    /// `usual` is the style of the file's other lines, if they agree.
    pub(super) fn read_columns(&self, line: Line<'_>, usual: Option<Style>) -> Result<Position<B>, Failure> {
        let mut words = words(line.text);
        let is_one_word = words.clone().nth(1).is_none();
        let style = self.style_of(line.text).or(is_one_word.then_some(Style::Joined)).or(usual);
        let unclear = || {
            line.error(
                "the second number may be a move or a score; join the moves, as in `44`, and put `#` before a score",
            )
        };
        if style.ok_or_else(unclear)? == Style::Parted {
            return words.try_fold(self.start, |position, word| self.play(line, &position, word));
        }
        let (offset, moves) = words.next().unwrap_or_default();
        let mut each = moves.char_indices().map(|(at, mark)| (offset + at, &moves[at..at + mark.len_utf8()]));
        let position = each.try_fold(self.start, |position, word| self.play(line, &position, word))?;

        // Each side has at most half of the squares to spare.
        let is_score = |word: &str| {
            word.parse::<i64>().is_ok_and(|score| 2 * score.unsigned_abs() <= self.layout.squares.count().into())
        };
        let is_note = |word: &str| NOTES.iter().any(|note| note.eq_ignore_ascii_case(word));
        let is_understood = |&(place, (_, word)): &(usize, (usize, &str))| {
            is_note(word) || if place == 0 { is_score(word) } else { word.parse::<f64>().is_ok() }
        };
        words.enumerate().find(|word| !is_understood(word)).map_or(Ok(position), |(_, (offset, _))| {
            Err(line.error_at(offset, "this is no score; join all the moves, as in `4453`, and begin a note with `#`"))
        })
    }

    fn play(
        &self,
        line: Line<'_>,
        position: &Position<B>,
        (offset, word): (usize, &str),
    ) -> Result<Position<B>, Failure> {
        let (cols, number) = (self.layout.cols, position.discs + 1);
        if let Some(bad) = word.find(|mark: char| !mark.is_ascii_digit()) {
            return Err(line.bad_character(offset + bad, &format!("a column from 1 to {cols}; begin a note with `#`")));
        }
        let made = moves_from(self, position).into_iter().find(|&(column, _)| word.parse() == Ok(column));
        made.map(|(_, next)| next).ok_or_else(|| {
            line.error_at(
                offset,
                match () {
                    () if word == "0" => "there is no column 0; number the columns from 1".to_owned(),
                    () if !self.is_column(word) && cols >= 10 => {
                        format!("the columns run from 1 to {cols}; put spaces between the moves")
                    }
                    () if !self.is_column(word) => {
                        format!("there is no column {word}, only {cols}; for a wider board give `ConnectFour(cols: N)`")
                    }
                    () if position.is_lost => format!("move {number} comes after a win; end the position there"),
                    () => format!("move {number} is in column {word}, which is full"),
                },
            )
        })
    }
}
