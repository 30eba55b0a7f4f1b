//! What a line of a table's file is: a row, a rule, a size or prose.

use super::Size;
use super::separator::{BARS, CLOSERS, OPENERS, QUOTES, Separator, between, is_delimiter, is_gap};
use crate::plugin::Line;

pub(super) type IsCell<'a> = &'a dyn Fn(&str) -> bool;

pub(super) fn is_bracket(character: char) -> bool {
    OPENERS.contains(&character) || CLOSERS.contains(&character)
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|mark| is_gap(mark) || is_bracket(mark) || QUOTES.contains(&mark)).filter(|word| !word.is_empty())
}

fn is_integer(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a line is drawn between or around rows, as `+---+---+` and `|:--|--:|` are.
pub(super) fn is_rule(text: &str) -> bool {
    let is_box = |mark: char| ('\u{2500}'..='\u{257f}').contains(&mark);
    // A slip in a long one must not make it a title, which would part its table in two.
    let slips = usize::from(text.len() > 8 && text.contains("-+") && !text.contains(' '));
    text.chars().filter(|&mark| !"+-=_:| ".contains(mark) && !is_box(mark)).count() <= slips
        && (["---", "===", "+-", "+=", ":-", "-:", "|-|", "|--|"].iter().any(|part| text.contains(part))
            || (text.contains("___") && !text.contains(' '))
            || text.contains(|mark| is_box(mark) && !BARS.contains(&mark)))
}

/// Whether a word is cells with nothing between them, as in `1234_5786`.
fn is_run_of_cells(word: &str, is_cell: IsCell<'_>) -> bool {
    word.contains(char::is_alphanumeric) && word.matches(|_| true).all(is_cell)
}

/// Whether a line may hold cells. It errs towards yes: a title that is taken for a row is an error that names it, but a row
/// that is taken for a title is another puzzle.
pub(super) fn may_be_row(text: &str, is_cell: IsCell<'_>) -> bool {
    let (mut count, mut marks, mut numbers, mut run, mut has_run, mut has_prose) = (0, 0, 0, 0, false, false);
    for word in words(text) {
        count += 1;
        if word.parse::<f64>().is_ok() || (is_cell(word) && word.contains(char::is_alphanumeric)) {
            (numbers, run) = (numbers + 1, run + 1);
            has_run |= run == 3 || (run == 2 && count == 2);
        } else if is_cell(word) {
            marks += 1;
        } else {
            let is_letter = word.chars().map(char::is_alphabetic);
            has_prose |= !word.starts_with('#') && is_letter.clone().zip(is_letter.skip(1)).any(|(a, b)| a && b);
            run = 0;
        }
    }
    let (cells, delimiters) = (numbers + marks, text.matches(is_delimiter).count());
    let has_empty_cell =
        between(text.trim_ascii(), &BARS).is_some_and(|row| row.split(BARS).any(|cell| cell.trim_ascii().is_empty()));
    match count {
        _ if has_empty_cell => true,
        _ if text.matches('-').count() > 1 && is_dashed(text, is_cell) => true,
        0 | 1 if delimiters > 1 || text.contains(',') => !has_prose,
        0 => false,
        1 => words(text).all(|word| is_integer(word) || is_run_of_cells(word, is_cell)),
        _ => has_run || (numbers > 1 && 2 * numbers > count) || (cells > 0 && !has_prose),
    }
}

/// Parts `Goal: 1 2 3`, `2) 1 2 3` or `goal = array([` into a label and what follows.
pub(super) fn split_label<'a>(text: &'a str, is_cell: IsCell<'_>) -> Option<(&'a str, &'a str)> {
    // NumPy ends every number with a point.
    let is_numbering =
        |(first, rest): &(&str, &str)| first.strip_suffix(['.', ')']).is_some_and(is_integer) && !rest.ends_with('.');
    let numbered = text.split_once(' ').filter(is_numbering);
    let named = || text.find([':', '=']).map(|at| text.split_at(at + 1));
    let (label, rest) = numbered.or_else(named).unwrap_or(("", text));
    let name = label.trim_end_matches([':', '=', '.', ')', ' ']);
    if !label.is_empty() && !name.contains(char::is_alphanumeric) {
        return None;
    }
    if is_cell(name) && !label.is_empty() && rest.starts_with([',', ';']) {
        return None;
    }
    if !is_integer(name) && !label.ends_with('=') && may_be_row(name, is_cell) {
        return None;
    }
    // The name of a function or a macro.
    let call =
        rest.trim_ascii_start().trim_start_matches(|mark: char| mark.is_ascii_alphabetic() || ".!_".contains(mark));
    let is_call = call.starts_with(OPENERS) && (!label.is_empty() || call[1..].starts_with(OPENERS));
    let rest = if is_call { call } else { rest.trim_ascii_start() };
    let holds_cells = match words(rest).take(2).collect::<Vec<_>>()[..] {
        [] => is_call,
        // Shorter ones are scores and dates.
        [word] if !rest.contains(is_delimiter) => word.len() >= 9 && is_run_of_cells(word, is_cell),
        _ => may_be_row(rest, is_cell) && (is_call || !rest.contains(':')),
    };
    (holds_cells && rest.len() < text.len()).then_some((label, rest))
}

fn size<'a>(line: Line<'a>, first: &str, second: Option<&str>) -> Option<Size<'a>> {
    let number = |word: &str| Some(word.trim_ascii()).filter(|word| is_integer(word))?.parse().ok();
    Some(Size { line, first: number(first)?, second: second.map_or(Some(None), |word| number(word).map(Some))? })
}

/// A line of one number, or of two close together, which may be a size or a row.
pub(super) fn bare_size(line: Line<'_>) -> Option<Size<'_>> {
    let text = line.text.trim_ascii();
    match text.split_once([',', ';', ' ']) {
        _ if line.tabs().0.len() > 1 && Separator::Tabs.suits(line) => None,
        Some((_, second)) if second.starts_with("  ") && line.tabs().0.is_empty() => None,
        Some((first, second)) => size(line, first, Some(second)),
        None => size(line, text, None),
    }
}

/// A line that can only be a size, such as `3x4` or `size: 3`.
pub(super) fn named_size(line: Line<'_>) -> Option<Size<'_>> {
    let text = line.text.trim_ascii();
    let is_name = |name: &str| ["size", "n"].iter().any(|known| name.trim_ascii().eq_ignore_ascii_case(known));
    let named = text.split_once([':', '=']).filter(|(name, _)| is_name(name)).map(|(_, numbers)| numbers);
    let sides = named.unwrap_or(text).split_once(['x', 'X', '×']);
    let sides = sides.and_then(|(first, second)| size(line, first, Some(second)));
    // `7 x 8` may be a row with an empty square.
    let sides = sides.filter(|size| named.is_some() || !text.contains(' ') || size.second == Some(size.first));
    sides.or_else(|| bare_size(line.with(named?)))
}

/// A line that gives a size, if it is no row.
pub(crate) fn size_line(line: Line<'_>) -> Option<Size<'_>> {
    named_size(line).or_else(|| bare_size(line))
}

/// Whether dashes part the cells of a row, as in `4-_-5`, and of each row if slashes part several.
pub(super) fn is_dashed(text: &str, is_cell: IsCell<'_>) -> bool {
    let is_row = |row: &str| row.contains('-') && row.split('-').all(|cell| !cell.is_empty() && is_cell(cell));
    text.split('/').all(|row| is_row(row.trim_ascii()))
}
