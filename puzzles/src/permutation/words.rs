//! Parts of lines, and words in errors.

use puzzle_search::plugin::Line;

/// An error shows at most this much of a word.
const LONGEST_QUOTE: usize = 40;

pub(super) fn quoted(word: &str) -> String {
    let end = word.floor_char_boundary(LONGEST_QUOTE);
    format!("`{}{}`", &word[..end], if end < word.len() { "..." } else { "" })
}

pub(super) fn part<'a>(mut line: Line<'a>, text: &'a str) -> Line<'a> {
    line.text = text;
    line
}

/// A line's first word and the rest, both trimmed.
pub(super) fn first_word(line: Line<'_>) -> (&str, Line<'_>) {
    let text = line.text.trim();
    let (word, rest) = text.split_at(text.find(' ').unwrap_or(text.len()));
    (word, part(line, rest.trim()))
}

/// A number of plain digits.
pub(super) fn number(word: &str) -> Option<usize> {
    word.parse().ok().filter(|_| word.bytes().all(|byte| byte.is_ascii_digit()))
}
