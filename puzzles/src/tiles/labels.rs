//! Tells a board that is labelled as a goal from one to solve.

/// These make a goal of a board if they begin or end its label.
const STRONG: [&str; 4] = ["goal", "goals", "target", "targets"];
/// These do only if they are all that it says.
const WEAK: [&str; 11] =
    ["end", "ending", "final", "finish", "finished", "solved", "solution", "desired", "wanted", "destination", "to"];
const FILLERS: [&str; 14] = [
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
];
const STARTS: [&str; 6] = ["start", "starting", "initial", "init", "begin", "from"];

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
