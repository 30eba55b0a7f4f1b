//! Reads our own format: a goal, moves and starts.

use std::collections::{HashMap, HashSet};

use puzzle_search::plugin::{Failure, Input, Line};

use super::draft::{Draft, Metric, Move, most_moves, too_many_moves};
use super::moves::{Form, read_move};
use super::scrambles::scrambled;
use super::starts::{must_be_text, read_goal, read_start};
use super::statements::{self, EXPECTED, Key, Statement};
use super::words::{number, quoted};

/// A move may be made of one that is defined later, to this depth.
const MOST_PASSES: usize = 16;

pub(super) fn read(input: &Input) -> Result<Draft, Failure> {
    let mut draft = read_settings(input)?;
    let (slots, pieces) =
        (draft.board.slots.len(), Vec::from_iter(draft.board.pieces.iter().map(|piece| piece.name.clone())));
    let most = most_moves(draft.board.goal.len());
    let (mut named_on, mut made_of_others) = (HashMap::new(), Vec::new());
    let (mut scrambles, mut doubtful, mut has_square_cycles) = (Vec::new(), None, false);
    let mut known: HashSet<_> = pieces.iter().map(String::as_str).collect();
    let notes = statements::for_each(input, &known, &mut |statement| {
        let Statement { key, line, name, .. } = statement;
        if key == Key::Scramble {
            scrambles.push(statement);
        } else if key == Key::Start {
            draft.starts.push(read_start(&statement, &draft)?);
        } else if key == Key::Move {
            must_be_text(line, name)?;
            if name.is_empty() || name.contains(char::is_whitespace) {
                return Err(line.error("a move needs a name of one word, as in `move F2: 1 0 2`"));
            } else if let Some(earlier) = named_on.insert(name, line.number) {
                return Err(
                    line.error(format!("{} is already on line {earlier}; give each move its own name", quoted(name)))
                );
            } else if draft.moves.len() == most {
                return Err(line.error(too_many_moves(most)));
            }
            let (form, mut sources) = (Form::of(&statement, slots), Vec::new());
            has_square_cycles |= form == Form::SquareCycles;
            doubtful = doubtful.or((form == Form::Doubtful).then_some(line));
            if form == Form::Sequence {
                made_of_others.push((draft.moves.len(), statement));
            } else {
                sources = read_move(&statement, form, &draft.board)?;
                draft.names.insert(name, sources.clone(), false);
            }
            draft.moves.push(Move { name: name.to_owned(), sources, line: line.number });
        }
        Ok(())
    })?;
    if draft.moves.is_empty() {
        return Err(input.error("there is no move; add a line such as `move swap: (0 1)`"));
    } else if let Some(line) = doubtful.filter(|_| !has_square_cycles) {
        return Err(line.error("these brackets may be cycles or the rows of a list; write cycles as `(0 1)(2 3)`, or a list without brackets"));
    }
    compose(made_of_others, &mut draft)?;
    let has_starts = !draft.starts.is_empty();
    for Statement { line, name, parts, .. } in scrambles {
        let start = scrambled(&parts, name, &draft)?;
        if !has_starts {
            draft.starts.push(start);
        } else if !draft.starts.iter().any(|given| given.labels == start.labels) {
            return Err(
                line.error("this scramble leads from the goal to none of the starts; leave out one or the other")
            );
        }
    }
    known.extend(named_on.keys());
    let is_answer =
        |line: Line<'_>| ["solution", "answer", "optimal"].iter().any(|key| line.text.to_lowercase().starts_with(key));
    if let Some(&line) = notes.iter().find(|&&line| !is_answer(line) && statements::could_be_data(line, &known)) {
        return Err(statements::unexpected(line));
    }
    input.skip(notes, &format!("write {EXPECTED}, or begin a note with `#`"))?;
    Ok(draft)
}

/// The goal, and the other lines of which a file has only one.
fn read_settings(input: &Input) -> Result<Draft, Failure> {
    let (mut settings, mut has_others) = (HashMap::<Key, Statement<'_>>::new(), false);
    statements::for_each(input, &HashSet::new(), &mut |statement| {
        let Statement { key, line, .. } = statement;
        has_others |= key != Key::Goal;
        let is_setting = !matches!(key, Key::Move | Key::Start | Key::Scramble);
        let Some(earlier) = is_setting.then(|| settings.insert(key, statement)).flatten() else { return Ok(()) };
        Err(line.error(match (key, earlier.line.number) {
            (Key::Goal, earlier) => format!("there is already a goal on line {earlier}; a file has one, so begin a note with `#`, and give another puzzle a file of its own"),
            (_, earlier) => format!("this is already set on line {earlier}; keep one"),
        }))
    })?;
    let mut draft = Draft::default();
    match settings.get(&Key::Goal) {
        Some(goal) => read_goal(goal, settings.get(&Key::Orientations), &mut draft)?,
        None if has_others => return Err(input.error("there is no goal; add a line such as `goal: 1 2 3 4`")),
        None => return Err(input.nothing_found(EXPECTED)),
    }
    if let Some(Statement { line, parts, .. }) = settings.get(&Key::Metric) {
        draft.metric = Some(match parts[0].text.to_lowercase().split([' ', '-']).next() {
            Some("half" | "htm" | "ftm") => Metric::Half,
            Some("quarter" | "qtm") => Metric::Quarter,
            _ => {
                return Err(
                    line.error("expected `metric: half`, where any power of a move costs 1, or `metric: quarter`")
                );
            }
        });
    }
    if let Some(Statement { line, parts, .. }) = settings.get(&Key::WrongSlots) {
        let expected = || line.error("expected how many squares may be wrong at the end, as in `num_wildcards: 2`");
        draft.wrong_slots = number(parts[0].text).ok_or_else(expected)?;
    }
    Ok(draft)
}

/// Works out the moves that are made of others. Each comes with its place among the moves.
fn compose(mut open: Vec<(usize, Statement<'_>)>, draft: &mut Draft) -> Result<(), Failure> {
    let squares = draft.board.goal.len();
    // A move such as `R2` that is still to come must not be taken for a power meanwhile, except in its own line.
    let mut waiting: HashSet<_> = open.iter().map(|(_, statement)| statement.name).collect();
    for _ in 0..MOST_PASSES {
        open.retain(|(place, Statement { name, parts, .. })| {
            let waits = |word: &str| word != *name && waiting.contains(word);
            let is_ready =
                parts.len() == 1 && !parts[0].text.split([' ', ',', ';', '*', '(', ')', '[', ']', ':', '^']).any(waits);
            let Some(effect) = is_ready.then(|| draft.names.read(parts[0], squares).ok()).flatten() else {
                return true;
            };
            draft.names.insert(name, effect.sources.clone(), false);
            draft.moves[*place].sources = effect.sources;
            !waiting.remove(name)
        });
    }
    let Some((_, Statement { line, parts, .. })) = open.first() else { return Ok(()) };
    draft.names.read(parts[0], squares)?;
    Err(line.error("write a move that is made of others on one line, below those"))
}
