//! Tells a board that is labelled as a goal from one to solve.

use puzzle_search::plugin::{Failure, Line, Table};

/// These make a goal of a board if they begin or end its label.
const STRONG: [&str; 4] = ["goal", "goals", "target", "targets"];
/// These do only if they are all that it says, or if another board is labelled as a start.
const WEAK: [&str; 24] = [
    "end",
    "ending",
    "final",
    "finish",
    "finished",
    "solved",
    "solution",
    "desired",
    "wanted",
    "destination",
    "dest",
    "to",
    "after",
    "objective",
    "ziel",
    "zielzustand",
    "objetivo",
    "objectif",
    "obiettivo",
    "meta",
    "doel",
    "цель",
    "目标",
    "目標",
];
const FILLERS: [&str; 18] = [
    "the",
    "a",
    "is",
    "our",
    "my",
    "state",
    "states",
    "board",
    "boards",
    "position",
    "configuration",
    "config",
    "grid",
    "puzzle",
    "matrix",
    "array",
    "node",
    "layout",
];
const STARTS: [&str; 12] = [
    "start", "starting", "initial", "init", "begin", "from", "source", "before", "input", "current", "inicial", "given",
];

/// The label's words in lower case, also those of `goalState` and `goal_state`, less the fillers.
fn words(label: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(label.chars()).zip(label.chars()) {
        spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    let words = spaced.split(|mark: char| !mark.is_alphabetic());
    words.filter(|word| !word.is_empty() && !FILLERS.contains(word)).map(str::to_owned).collect()
}

/// Whether a label says nothing but "goal", as a comment beside a board must.
pub(super) fn is_only_goal(label: &str) -> bool {
    let words = words(label);
    !words.is_empty() && words.iter().all(|word| STRONG.contains(&&word[..]) || WEAK.contains(&&word[..]))
}

pub(super) fn is_goal(label: &str) -> bool {
    let words = words(label);
    let is_in = |list: &[&str], word: Option<&String>| word.is_some_and(|word| list.contains(&&word[..]));
    let introduces = label.trim_end_matches(['*', '"', ' ']).ends_with([':', '=']);
    let has_start = words.iter().any(|word| is_in(&STARTS, Some(word)));
    is_only_goal(label) || is_in(&STRONG, words.first()) || (introduces && !has_start && is_in(&STRONG, words.last()))
}

/// Whether it labels all the boards under it, and not only the first.
pub(super) fn is_plural(label: &str) -> bool {
    let label = label.to_lowercase();
    ["goals", "targets", "states", "boards"].iter().any(|plural| label.contains(plural))
}

fn mentions(label: &str, list: &[&str]) -> bool {
    words(label).iter().any(|word| list.contains(&&word[..]))
}

fn is_start(label: &str) -> bool {
    mentions(label, &STARTS) && !mentions(label, &STRONG) && !is_goal(label)
}

/// Whether a label is one slip from "goal" or "target", and no other word, as `Gaol` is.
fn is_misspelt(label: &str) -> bool {
    let is_near = |word: &str, known: &str| word.starts_with(&known[..1]) && strsim::osa_distance(word, known) == 1;
    matches!(&words(label)[..], [word] if STRONG.iter().any(|known| is_near(word, known)))
}

/// Leaves a label only on the tables that are goals, and returns the notes that say nothing about a board's role. A label that
/// may or may not mean a goal is refused, since the board would be solved for another.
pub(super) fn settle<'a>(tables: &mut [Table<'a>], mut notes: Vec<Line<'a>>) -> Result<Vec<Line<'a>>, Failure> {
    let first_line = |table: &Table<'_>| table.rows[0].line().number;
    let last_line = |table: &Table<'_>| table.rows[table.rows.len() - 1].line().number;
    let between = |from: usize, to: usize| {
        &notes[notes.partition_point(|note| note.number <= from)
            ..notes.partition_point(|note| note.number < to.max(from + 1))]
    };
    let has_role = |label: &str| is_start(label) || is_only_goal(label);
    let below = |table: &Table<'_>| between(last_line(table), last_line(table) + 3).first().copied();
    let mut above = 0;
    for table in tables.iter_mut() {
        // A remark may stand between a label and its board.
        let label = between(above, first_line(table)).iter().rfind(|note| has_role(note.text));
        if let Some(label) = label.filter(|_| !table.label.is_some_and(|own| is_start(own) || is_goal(own))) {
            table.label = Some(label.text);
        }
        above = last_line(table);
    }
    if let [first, .., last] = &*tables
        && let Some(caption) = below(last).filter(|note| has_role(note.text))
    {
        let has_captions = !first.label.is_some_and(has_role) && below(first).is_some_and(|note| has_role(note.text));
        if has_captions {
            tables.iter_mut().for_each(|table| table.label = below(table).map(|note| note.text));
        } else if mentions(caption.text, &STRONG) {
            return Err(caption.error("no board follows this label; put each label above its board"));
        }
    }

    let has_start = tables.iter().any(|table| table.label.is_some_and(is_start));
    let is_marked = |table: &Table<'_>| table.rows[0].line().comment().is_some_and(is_only_goal);
    let has_goal = tables.iter().any(|table| table.label.is_some_and(is_goal) || is_marked(table));
    let is_pair = tables.len() == 2;
    let mut used = Vec::new();
    for (place, table) in tables.iter_mut().enumerate() {
        let Some(label) = table.label.take() else { continue };
        let hints =
            mentions(label, &STRONG) || words(label).iter().any(|word| word != "to" && WEAK.contains(&&word[..]));
        let hints = hints && !mentions(label, &STARTS);
        if is_goal(label) {
            table.label = Some(label);
        } else if hints && has_start && !has_goal {
            table.label = Some("goal");
        } else if !is_start(label) {
            let is_odd_one = is_pair && has_start && !has_goal && !label.contains(char::is_numeric);
            if is_misspelt(label) || is_odd_one || (is_pair && place == 1 && !has_goal && mentions(label, &STRONG)) {
                let message =
                    format!("the label `{label}` may mean that this board is the goal; write `Goal:` or `Start:`");
                return Err(table.rows[0].line().error(message));
            }
            continue;
        }
        used.push(label.trim().as_ptr());
    }
    used.sort_unstable();
    notes.retain(|note| used.binary_search(&note.text.trim().as_ptr()).is_err());
    Ok(notes)
}
