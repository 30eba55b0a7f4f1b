//! Sorts the lines into goals, moves, starts and notes, and splits them into words.

use std::collections::HashSet;

use puzzle_search::plugin::{Failure, Input, Line};

use super::definition::MOST_SQUARES;
use crate::numbers::COMMENT_MARKS;

pub(super) const EXPECTED: &str = "`goal: pieces`, `move NAME: squares`, `start: pieces` or `scramble: moves`";
/// No statement needs more words or lines, even as cycles with their brackets apart.
const MOST_WORDS: usize = 4 * MOST_SQUARES;

/// An error shows at most this much of a word.
const LONGEST_QUOTE: usize = 40;

pub(super) fn quoted(word: &str) -> String {
    let end = word.floor_char_boundary(LONGEST_QUOTE);
    format!("`{}{}`", &word[..end], if end < word.len() { "..." } else { "" })
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Key {
    Goal,
    Move,
    Start,
    Scramble,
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

pub(super) fn part<'a>(mut line: Line<'a>, text: &'a str) -> Line<'a> {
    line.text = text;
    line
}

/// Spaces separate words. Commas do if there are no spaces, so that a piece may have one in it.
fn words(line: Line<'_>) -> impl Iterator<Item = Line<'_>> {
    let text = line.text.trim();
    let separators: &[char] = if text.contains(' ') { &[' '] } else { &[',', ';'] };
    let words = text.split(separators).map(|word| word.trim_end_matches([',', ';']));
    words.filter(|word| !word.is_empty()).take(MOST_WORDS).map(move |word| part(line, word))
}

impl<'a> Statement<'a> {
    fn begun_by(line: Line<'a>) -> Option<Self> {
        let (head, body) = line.text.split_once(':')?;
        let (word, name) = head.trim().split_once(' ').unwrap_or((head.trim(), ""));
        let keys = [
            ("goal", Key::Goal),
            ("move", Key::Move),
            ("start", Key::Start),
            ("state", Key::Start),
            ("scramble", Key::Scramble),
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
            && self.key != Key::Scramble
            && (words(line).all(|word| is_data(word.text, pieces))
                || (self.key == Key::Goal && !line.text.contains(':') && is_like_last()))
    }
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
