//! The one rule for titles and notes: text is skipped only where it cannot be part of the problem.

use std::sync::PoisonError;

use super::skipped::Skipped;
use super::{Failure, Input, Line};

/// A setting under one of these may change the problem.
const ROLES: &str = "start starts starting initial begin from source src entrance entry origin goal goals target targets \
    end exit finish final destination dest to state scramble shuffle blank wall walls obstacle obstacles wildcard \
    wildcards diagonal diagonals wrap";
const SIZES: &str = "size width height rows cols columns dimension dimensions";
/// A setting under one of these says something about the problem, and cannot change it.
const REMARKS: &str = "title name author by date created generated saved time note notes comment description about url \
    licence license copyright version id no number puzzle level case test game seed difficulty solution answer optimal \
    optimum shortest expected length steps";
const SCORES: &str = "score scores best high hi top points moves turn turns";
/// Further on, a line is prose.
const LOOKED_AT: usize = 400;
const QUOTED_LINES: usize = 3;
const QUOTED_BYTES: usize = 40;

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|mark: char| !mark.is_alphabetic()).filter(|word| !word.is_empty())
}

fn has_word(text: &str, list: &str) -> bool {
    words(text).any(|word| is_in(list, word))
}

fn has_prose(text: &str) -> bool {
    words(text).any(|word| word.chars().nth(1).is_some())
}

/// Whether all the words of a text are those that a game writes above its board.
pub(super) fn is_about_score(text: &str) -> bool {
    words(text).next().is_some() && words(text).all(|word| is_in(SCORES, word))
}

/// How many numbers stand in a text. A date, a time or a version counts as one.
fn count_numbers(text: &str) -> usize {
    let parts = text.split(|mark: char| mark.is_whitespace() || ",;|()[]{}".contains(mark));
    parts.filter(|part| part.contains(|mark: char| mark.is_ascii_digit())).count()
}

/// Whether a text gives a place, as `from (1, 1)` and `start at row 1, col 1` do.
fn names_a_place(text: &str) -> bool {
    let mut since_role = None;
    for word in text.split(|mark: char| !mark.is_alphanumeric() && mark != '-').filter(|word| !word.is_empty()) {
        since_role = match since_role {
            Some(1) if word.parse::<i64>().is_ok() => return true,
            Some(_) if word.parse::<i64>().is_ok() => Some(1),
            _ if is_in(ROLES, word) => Some(0),
            numbers if is_in("at is in position pos cell square point x y row col column", word) => numbers,
            _ => None,
        };
    }
    false
}

impl<'a> Line<'a> {
    /// The key and the value of a line such as `start: 1 1` or `T2 := T*T`. `None` for a line that has neither, or whose key
    /// shows it to be a remark, as `Author` and `Score` do.
    pub fn setting(&self) -> Option<(&'a str, &'a str)> {
        let (key, value) = self.text.split_once([':', '='])?;
        let (key, value) = (key.trim(), value.trim_start_matches('=').trim());
        let is_remark = (has_word(key, REMARKS) && !has_word(key, SIZES)) || has_word(key, SCORES);
        let is_remark = is_remark && !words(key).last().is_some_and(|word| is_in(ROLES, word));
        let is_setting = (1..=4).contains(&words(key).take(5).count()) && !value.is_empty() && !value.starts_with("//");
        (is_setting && !is_remark).then_some((key, value))
    }

    /// The whole numbers in it.
    pub fn numbers(&self) -> impl Iterator<Item = usize> + Clone + use<'a> {
        self.text.split(|mark: char| !mark.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
    }

    /// Whether it gives a size in words, as `width: 7` and `Size 5x7` do.
    pub fn names_size(&self) -> bool {
        let is_known = |word: &str| is_in(SIZES, word) || is_in("x by the of is board grid map", word);
        let value = self.setting().map_or(self.text, |(_, value)| value);
        has_word(self.text, SIZES) && words(value).all(is_known) && self.numbers().next().is_some()
    }

    fn may_be_part_of_problem(&self) -> bool {
        let line = self.with(&self.text[..self.text.floor_char_boundary(LOOKED_AT)]);
        let is_data = |text: &str| count_numbers(text) > 1 && !has_prose(text);
        let is_date = |text: &str| text.split(' ').any(|word| word.matches(['-', '/', ':']).count() > 1);
        let is_doubtful = |(key, value): (&str, &str)| {
            // One character is a legend, as in `Start: S`.
            let is_terse = words(value).count() <= 2 && (count_numbers(value) > 0 || has_prose(value));
            line.text.contains(":=")
                || is_in("true false yes no on off", value.trim_end_matches([',', ';']))
                || (is_data(value) && !is_date(value))
                || (key.contains('_') && is_terse)
                || (words(key).last().is_some_and(|word| is_in(ROLES, word) && !is_in("source from", word)) && is_terse)
        };
        let is_bare_data = is_data(line.text) && !is_date(line.text) && !line.text.contains([':', '=']);
        !line.names_size() && (is_bare_data || names_a_place(line.text) || line.setting().is_some_and(is_doubtful))
    }
}

impl Input {
    /// Skips lines as titles and notes, so that the summary says so. Fails at the first that may be part of the problem,
    /// such as `start: 1 1` or a row of numbers. `fix` says how to write that, and how to mark a note.
    ///
    /// Give it all the lines that you did not use, once. A plugin that reads only [`blocks`](Input::blocks) or
    /// [`tables`](Input::tables) need not call it: the command does so for the lines around those.
    ///
    /// ```
    /// use puzzle_search::plugin::Input;
    ///
    /// let read = |text: &str| {
    ///     let input = Input::from_bytes("level", text)?;
    ///     let blocks = input.blocks(|line| line.starts_with('#'), |text| text.contains('@'));
    ///     input.skip(input.notes_around(&blocks), "mark the start with `@`")
    /// };
    /// assert!(read("Level 1\nAuthor: anon\n#@ #").is_ok());
    /// assert!(read("start: 0 2\n#@ #").unwrap_err().to_string().starts_with("level, line 1"));
    /// ```
    pub fn skip<'a>(&self, notes: impl IntoIterator<Item = Line<'a>>, fix: &str) -> Result<(), Failure> {
        let skipped = Skipped::of(notes.into_iter(), fix);
        *self.log.chosen.lock().unwrap_or_else(PoisonError::into_inner) = Some(skipped.clone());
        skipped.map(drop)
    }

    /// Notes what a search for drawings or tables left, in case the plugin reads nothing else.
    pub(super) fn leave<'a>(&self, notes: impl Iterator<Item = Line<'a>>) {
        let skipped = Skipped::of(notes, "remove it, or make a comment of it");
        *self.log.left.lock().unwrap_or_else(PoisonError::into_inner) = Some(skipped);
    }
}

impl Skipped {
    fn of<'a>(notes: impl Iterator<Item = Line<'a>>, fix: &str) -> Result<Self, Failure> {
        let mut skipped = Self::default();
        for note in notes.filter(|note| note.text.contains(char::is_alphanumeric)) {
            let quote = || {
                let text = note.text.trim();
                let end = text.floor_char_boundary(QUOTED_BYTES);
                format!("`{}{}`", &text[..end], if end < text.len() { "..." } else { "" })
            };
            if note.may_be_part_of_problem() {
                return Err(note.error(format!("{} may be part of the puzzle, but is not understood; {fix}", quote())));
            }
            skipped.count += 1;
            if skipped.count <= QUOTED_LINES {
                skipped.quotes.push(format!("line {} {}", note.number, quote()));
            }
        }
        Ok(skipped)
    }
}
