//! Reads a puzzle in twsearch's `.tws` format, or in ksolve's `.def`, which that extends.

use std::collections::HashMap;

use puzzle_search::plugin::{Failure, Input, Line};

use super::blocks::{Block, Entry, Set, piece_name, read_block};
use super::board::MOST_SQUARES;
use super::draft::{Draft, Metric, Move, most_moves, too_many_moves};
use super::scrambles;
use super::words::{first_word, number, quoted};

const EXPECTED: &str =
    "`Name`, `Set`, `Solved`, `StartState`, `Move`, `MoveTransformation`, `MoveSequence` or `MoveAlias`";
/// Rules that would change the answers, with what to do about each.
const REFUSED: [(&str, &str); 7] = [
    ("illegal", BANDAGED),
    ("block", BANDAGED),
    (
        "ignore",
        "give pieces that may be swapped the same number in `Solved`, and `?` for an orientation that does not matter",
    ),
    ("forbiddenpairs", DERIVED),
    ("forbiddengroups", DERIVED),
    ("parallelmoves", DERIVED),
    ("movelimits", "remove it if any move may be made any number of times"),
];
const BANDAGED: &str = "here every move can always be made, so a bandaged puzzle needs a `Puzzle` of its own";
const DERIVED: &str =
    "remove it if it only rules out sequences that cancel or commute, since those are found from the moves";

/// Whether this is such a file: it has a line such as `Set EDGES 12 2`, or one that is just `End`, and no goal of our own.
pub(super) fn is_ksolve(input: &Input) -> bool {
    let is_sign = |line: Line<'_>| {
        let (word, rest) = first_word(line);
        (word.eq_ignore_ascii_case("set") && rest.text.ends_with(|mark: char| mark.is_ascii_digit()))
            || (word, rest.text) == ("End", "")
    };
    let is_goal = |line: Line<'_>| {
        line.text.split_once(':').is_some_and(|(key, _)| key.trim().to_lowercase().starts_with("goal"))
    };
    input.lines().any(is_sign) && !input.lines().any(is_goal)
}

/// The input has no comments.
pub(super) fn read(input: &Input) -> Result<Draft, Failure> {
    let draft = Draft { metric: Some(Metric::Half), ..Draft::default() };
    let (mut reader, mut lines) = (Reader { draft, sets: Vec::new(), named_on: HashMap::new() }, input.lines());
    while let Some(line) = lines.next() {
        reader.statement(line, &mut lines)?;
    }
    match reader.draft {
        Draft { goal_line: 0, .. } => Err(input.error("there is no solved state; add a block from `Solved` to `End`")),
        draft if draft.moves.is_empty() => {
            Err(input.error("there is no move, apart from rotations; add a block from `Move NAME` to `End`"))
        }
        draft => Ok(draft),
    }
}

/// Whether a move of this name turns the whole puzzle.
fn is_rotation(name: &str) -> bool {
    let is_capitals =
        |axis: &str| !axis.is_empty() && axis.chars().all(|mark| mark.is_ascii_uppercase() || mark == '_');
    matches!(name, "x" | "y" | "z") || name.strip_suffix('v').is_some_and(is_capitals)
}

struct Reader<'a> {
    draft: Draft,
    sets: Vec<Set>,
    named_on: HashMap<&'a str, usize>,
}

impl<'a> Reader<'a> {
    fn statement(&mut self, line: Line<'a>, lines: &mut dyn Iterator<Item = Line<'a>>) -> Result<(), Failure> {
        let ((word, rest), has_goal) = (first_word(line), self.draft.goal_line > 0);
        match &*word.to_ascii_lowercase() {
            "name" => Ok(()),
            "set" if has_goal => Err(line.error("this set comes after the solved state; move it up to the other sets")),
            "set" => self.set(rest),
            "solved" | "startstate" if has_goal => {
                Err(line.error(format!("there is already a solved state on line {}; keep one", self.draft.goal_line)))
            }
            "solved" | "startstate" if self.sets.is_empty() => {
                Err(line.error("no set comes before this; add a line such as `Set EDGES 12 2`"))
            }
            key @ ("solved" | "startstate") => {
                self.solved(line, &read_block(line, lines, (&self.sets, usize::from(key == "solved")))?);
                Ok(())
            }
            "move" | "movetransformation" | "movesequence" | "movealias" if !has_goal => {
                Err(line.error("no solved state comes before this move; put a block from `Solved` to `End` above it"))
            }
            key @ ("move" | "movetransformation") => {
                let name = self.new_name(rest, false)?;
                let block = read_block(line, lines, (&self.sets, usize::from(key == "move")))?;
                self.add(line, name, self.sources(&block, key == "move")?, true)
            }
            key @ ("movesequence" | "movealias") => {
                let name = self.new_name(rest, true)?;
                let effect = self.draft.names.read(first_word(rest).1, self.draft.board.goal.len())?;
                self.add(line, name, effect.sources, key == "movesequence")
            }
            key if let Some((_, fix)) = REFUSED.iter().find(|(refused, _)| *refused == key) => {
                Err(line.error(format!("{} is not supported; {fix}", quoted(word))))
            }
            _ if has_goal && let Some(start) = scrambles::block(line, lines, &self.draft)? => {
                self.draft.starts.push(start);
                Ok(())
            }
            _ => {
                Err(line
                    .error(format!("{} is not understood; expected {EXPECTED}, or `#` before a note", quoted(word))))
            }
        }
    }

    fn set(&mut self, rest: Line<'a>) -> Result<(), Failure> {
        let form = || {
            rest.error(
                "write a set as `Set EDGES 12 2`: its name, its slots and the orientations of a piece, each at least 1",
            )
        };
        let [name, slots, twists] = rest.text.split_whitespace().take(4).collect::<Vec<_>>()[..] else {
            return Err(form());
        };
        let [Some(slots @ 1..), Some(twists @ 1..)] = [slots, twists].map(number) else { return Err(form()) };
        let squares: usize = self.sets.iter().map(|set| set.slots * set.twists).sum();
        if self.sets.iter().any(|set| set.name == name) {
            return Err(rest.error(format!("there is already a set {}; give each its own name", quoted(name))));
        } else if slots.saturating_mul(twists) > MOST_SQUARES - squares {
            return Err(
                rest.error(format!("the slots times their orientations are more than the limit of {MOST_SQUARES}"))
            );
        }
        self.sets.push(Set { name: name.to_owned(), slots, twists });
        Ok(())
    }

    fn solved(&mut self, line: Line<'_>, block: &Block<'_>) {
        let board = &mut self.draft.board;
        for (number, (set, entries)) in self.sets.iter().zip(block).enumerate() {
            board.sets.push((set.name.clone(), board.slots.len()..board.slots.len() + set.slots));
            for slot in 0..set.slots {
                let (piece, twist) =
                    entries.as_ref().map_or((slot, None), |entries| (entries[slot].piece, entries[slot].twist));
                board.add_slot((number, &piece_name(piece)), set.twists, twist.unwrap_or(Some(0)));
            }
        }
        self.draft.goal_line = line.number;
    }

    fn new_name(&mut self, rest: Line<'a>, has_moves: bool) -> Result<&'a str, Failure> {
        let (name, moves) = first_word(rest);
        if name.is_empty() || moves.text.is_empty() == has_moves {
            let form = if has_moves {
                "a name and then its moves, as in `MoveSequence M R L'`"
            } else {
                "a name of one word, as in `Move R`"
            };
            return Err(rest.error(format!("this needs {form}")));
        } else if let Some(offset) = name.find(char::REPLACEMENT_CHARACTER) {
            return Err(rest.bad_character(offset, "a name"));
        }
        match self.named_on.insert(name, rest.number) {
            Some(earlier) => {
                Err(rest.error(format!("{} is already on line {earlier}; give each move its own name", quoted(name))))
            }
            None => Ok(name),
        }
    }

    /// In ksolve's own blocks a twist is listed by the slot that the piece leaves.
    fn sources(&self, block: &Block<'_>, is_by_source: bool) -> Result<Vec<u16>, Failure> {
        let mut sources = Vec::from_iter((0..self.draft.board.slots.len()).map(|slot| (slot, 0)));
        for ((name, slots), entries) in self.draft.board.sets.iter().zip(block) {
            let (entries, mut is_named) = (entries.as_deref().unwrap_or_default(), vec![false; slots.len()]);
            for (slot, &Entry { piece, word, .. }) in entries.iter().enumerate() {
                let mistake = |why: String| Err(word.error_at(0, format!("{} {why}", quoted(word.text))));
                let (first, last) = (usize::from(is_by_source), slots.len() - usize::from(!is_by_source));
                match is_named.get_mut(piece).map(|is_named| std::mem::replace(is_named, true)) {
                    None => return mistake(format!("is no slot of {name}; in this block they are {first} to {last}")),
                    Some(true) => return mistake("comes twice; a move lists each slot once".to_owned()),
                    Some(false) => {}
                }
                let Some(twist) = entries[if is_by_source { piece } else { slot }].twist.unwrap_or(Some(0)) else {
                    return mistake("has `?` for its twist; a move needs a number".to_owned());
                };
                sources[slots.start + slot] = (slots.start + piece, twist);
            }
        }
        Ok(self.draft.board.permutation(&sources))
    }

    fn add(&mut self, line: Line<'_>, name: &str, sources: Vec<u16>, is_move: bool) -> Result<(), Failure> {
        let most = most_moves(sources.len());
        if self.named_on.len() > most {
            return Err(line.error(too_many_moves(most)));
        }
        self.draft.names.insert(name, sources.clone(), is_rotation(name));
        self.draft.moves.extend((is_move && !is_rotation(name)).then(|| Move {
            name: name.to_owned(),
            sources,
            line: line.number,
        }));
        Ok(())
    }
}
