//! Tells the scores that a game shows beside its board from the board's rows.

use super::separator::BARS;
use super::words::{is_rule, words};
use crate::plugin::Line;
use crate::plugin::notes::is_about_score;

/// More numbers on a line than this are a row.
const MOST_SCORES: usize = 3;

fn count_numbers(line: &Line<'_>) -> usize {
    words(line.text).filter(|word| word.contains(char::is_numeric)).count()
}

fn is_empty_frame(line: &Line<'_>) -> bool {
    line.text.matches(BARS).count() == 2 && words(line.text).next().is_none()
}

/// How many lines a panel of scores takes, if `first` begins one: `| POINTS: 412 |`, or `SCORE  BEST` above their numbers.
pub(super) fn panel<'a>(first: Line<'a>, rest: impl Iterator<Item = Line<'a>> + Clone) -> Option<usize> {
    let mut lines = std::iter::once(first).chain(rest).take(8).skip_while(is_empty_frame);
    let heading = lines.next().filter(|line| is_about_score(line.text))?;
    let names = words(heading.text).filter(|word| word.contains(char::is_alphabetic)).count();
    let mut last = heading;
    if count_numbers(&heading) == 0 {
        let mut filled = lines.clone().filter(|line| words(line.text).next().is_some() && !is_rule(line.text));
        last = filled.next().filter(|line| words(line.text).all(|word| word.parse::<u64>().is_ok()))?;
        let is_like_next = filled.next().is_some_and(|next| words(next.text).count() == count_numbers(&last));
        if is_like_next || count_numbers(&last) > names.min(MOST_SCORES) {
            return None;
        }
    } else if count_numbers(&heading) > names {
        return None;
    }
    let padding = lines.skip_while(|line| line.number <= last.number).take_while(is_empty_frame).count();
    Some(last.number - first.number + 1 + padding)
}
