//! Boards written as rows of numbers.

use puzzle_search::plugin::{Failure, Input, Line};

/// The entries of a row, between spaces, commas, semicolons, bars, quotes or brackets.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split([' ', ',', ';', '|', '"', '[', ']', '(', ')', '{', '}']).filter(|word| !word.is_empty())
}

/// Whether a word is a number, or a common mark for an empty square.
fn is_entry(word: &str) -> bool {
    word.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()) && !word.starts_with("--")
        || matches!(word, "." | "_" | "__" | "x" | "X" | "*")
}

/// The rows of numbers, without titles, notes and rules. A line that is mostly numbers but for a slip is an error.
pub(crate) fn number_rows(input: &Input) -> impl Iterator<Item = Result<Line<'_>, Failure>> {
    input.lines().filter_map(|line| {
        let entries = words(line.text).filter(|word| is_entry(word)).count();
        let others = words(line.text).count() - entries;
        let is_note = ["#", "//"].iter().any(|mark| line.text.trim_start().starts_with(mark));
        match words(line.text).find(|word| !is_entry(word)) {
            // A lone number is a title or a count, since a row has at least two.
            _ if is_note || entries <= others || entries < 2 => None,
            Some(slip) => Some(Err(line.error(format!("`{slip}` is not a number")))),
            None => Some(Ok(line)),
        }
    })
}

/// Lines of `cols` entries, aligned to the right.
pub(crate) fn write_rows(entries: &[String], cols: usize) -> String {
    let width = entries.iter().map(String::len).max().unwrap_or(0);
    let row = |row: &[String]| row.iter().map(|entry| format!("{entry:>width$}")).collect::<Vec<_>>().join(" ");
    entries.chunks(cols).map(row).collect::<Vec<_>>().join("\n")
}
