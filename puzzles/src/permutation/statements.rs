//! Sorts the lines into goals, moves, starts and notes, and splits them into words.

use std::collections::HashSet;

use puzzle_search::plugin::{Failure, Input, Line};

use super::board::MOST_SQUARES;
use super::words::part;
use crate::numbers::COMMENT_MARKS;

pub(super) const EXPECTED: &str = "`goal: pieces`, `move NAME: squares`, `start: pieces` or `scramble: moves`";
/// No statement needs more words or lines, even as cycles with their brackets apart.
const MOST_WORDS: usize = 4 * MOST_SQUARES;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Goal,
    Move,
    Start,
    Scramble,
    Metric,
    Orientations,
    WrongSlots,
}

/// A line such as `move F2: 1 0 2`, with any that continue it.
pub(super) struct Statement<'a> {
    pub key: Key,
    pub line: Line<'a>,
    /// What stands between the key and the colon.
    pub name: &'a str,
    /// What follows the colon, line by line.
    pub parts: Vec<Line<'a>>,
}

/// Spaces separate words. Commas do if there are no spaces, so that a piece may have one in it.
fn words(line: Line<'_>) -> impl Iterator<Item = Line<'_>> {
    let text = line.text.trim();
    let separators: &[char] = if text.contains(' ') { &[' '] } else { &[',', ';'] };
    let words = text.split(separators).map(|word| word.trim_end_matches([',', ';']));
    words.filter(|word| !word.is_empty()).take(MOST_WORDS).map(move |word| part(line, word))
}

impl<'a> Statement<'a> {
    /// One for a line that has no key.
    pub fn bare(key: Key, line: Line<'a>) -> Self {
        Self { key, line, name: "", parts: vec![line] }
    }

    pub fn begun_by(line: Line<'a>) -> Option<Self> {
        let (head, body) = line.text.split_once(':')?;
        // GAP's form. Its cycles count from 1, so only a product of moves is taken.
        if let Some(moves) =
            body.strip_prefix('=').map(str::trim).filter(|moves| names_a_move(moves) && !head.trim().contains(' '))
        {
            return Some(Self { key: Key::Move, line, name: head.trim(), parts: vec![part(line, moves)] });
        }
        let (word, name) = head.trim().split_once(' ').unwrap_or((head.trim(), ""));
        let keys = [
            ("goal", Key::Goal),
            ("move", Key::Move),
            ("start", Key::Start),
            ("state", Key::Start),
            ("scramble", Key::Scramble),
            ("metric", Key::Metric),
            ("orientations", Key::Orientations),
            ("num_wildcards", Key::WrongSlots),
        ];
        let (_, key) = keys.into_iter().find(|(key, _)| word.eq_ignore_ascii_case(key))?;
        Some(Self { key, line, name: name.trim(), parts: vec![part(line, body.trim())] })
    }

    /// Its words, without any square brackets around them all.
    pub fn words(&self) -> Vec<Line<'a>> {
        let mut parts: Vec<_> = self.parts.iter().copied().filter(|part| !part.text.is_empty()).collect();
        let brackets = parts.iter().map(|part| part.text.matches(['[', ']']).count()).sum::<usize>();
        if brackets == 2 && parts[0].text.starts_with('[') && parts[parts.len() - 1].text.ends_with(']') {
            parts[0].text = &parts[0].text[1..];
            parts.last_mut().into_iter().for_each(|last| last.text = &last.text[..last.text.len() - 1]);
        }
        parts.into_iter().flat_map(words).take(MOST_WORDS).collect()
    }

    /// Whether a line without a key goes on with this statement. Nothing yet says what a goal's pieces are, but the rows of a
    /// goal are as long as each other.
    fn goes_on_with(&self, line: Line<'_>, pieces: &HashSet<&str>) -> bool {
        let last = self.parts[self.parts.len() - 1];
        let is_like_last = || last.text.is_empty() || words(last).count() == words(line).count();
        line.number == last.number + 1
            && self.parts.len() < MOST_WORDS
            && !matches!(self.key, Key::Scramble | Key::Metric | Key::WrongSlots)
            && (words(line).all(|word| is_data(word.text, pieces))
                || (self.key == Key::Goal && !line.text.contains(':') && is_like_last()))
    }
}

/// Whether what defines a move begins with the name of another, and not with a square.
pub(super) fn names_a_move(text: &str) -> bool {
    let first = text
        .trim_start_matches(['(', '[', ' '])
        .split([' ', ',', ';', ')', ']', '(', '[', '+'])
        .next()
        .unwrap_or_default();
    first.contains(char::is_alphabetic)
}

pub(super) fn letters(word: &str) -> impl Iterator<Item = &str> {
    word.matches(|_| true)
}

/// Whether a word is a piece or several, or numbers among brackets.
fn is_data(word: &str, pieces: &HashSet<&str>) -> bool {
    pieces.contains(word.trim_matches(['[', ']']))
        || pieces.contains(word)
        || (word.len() > 3 && letters(word).all(|letter| pieces.contains(letter)))
        || word.bytes().all(|byte| byte.is_ascii_digit() || b"()[],".contains(&byte))
        || word.rsplit_once('+').is_some_and(|(piece, twist)| {
            twist.len() < 5 && !piece.is_empty() && !piece.contains('+') && is_data(piece, pieces)
        })
}

/// A line with no key is a note, unless it sets something or much of it could belong to a statement.
pub(super) fn could_be_data(line: Line<'_>, known: &HashSet<&str>) -> bool {
    let last = line.text.rsplit([':', '=']).next().unwrap_or_default();
    let all = last.split([' ', ',', ';', '*']).filter(|word| !word.is_empty()).take(MOST_WORDS);
    let (data, others) = all.partition::<Vec<_>, _>(|word| is_data(word, known));
    let is_whole_line = others.is_empty()
        && !line.text.contains([':', '='])
        && data.iter().any(|word| word.len() > 3 || known.contains(word));
    (data.len() >= 2 && data.len() >= others.len()) || is_whole_line || (line.setting().is_some() && others.len() < 2)
}

pub(super) fn unexpected(line: Line<'_>) -> Failure {
    line.error(format!("expected {EXPECTED}; begin this line with `#` if it is a note"))
}

/// Calls `each` with every statement, and returns the other lines. `pieces` are those of the goal, if they are known yet.
pub(super) fn for_each<'a>(
    input: &'a Input,
    pieces: &HashSet<&str>,
    each: &mut dyn FnMut(Statement<'a>) -> Result<(), Failure>,
) -> Result<Vec<Line<'a>>, Failure> {
    let is_comment = |line: &Line<'_>| COMMENT_MARKS.iter().any(|mark| line.text.starts_with(mark));
    let (mut open, mut notes) = (None::<Statement<'a>>, Vec::new());
    for line in input.lines().map(|line| part(line, line.text.trim())).filter(|line| !is_comment(line)) {
        if let Some(statement) = Statement::begun_by(line) {
            open.replace(statement).map(&mut *each).transpose()?;
        } else if let Some(statement) = open.as_mut().filter(|statement| statement.goes_on_with(line, pieces)) {
            statement.parts.push(line);
        } else if could_be_data(line, pieces) {
            return Err(unexpected(line));
        } else {
            notes.push(line);
        }
    }
    open.map(each).transpose().map(|_| notes)
}
