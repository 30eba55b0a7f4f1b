//! Reads the goal and the starts of our own format, which are rows of pieces.

use std::collections::HashSet;

use puzzle_search::plugin::{Failure, Line};

use super::board::{MOST_SQUARES, Placed};
use super::draft::{Draft, Start};
use super::statements::{Key, Statement, letters};
use super::words::{number, part, quoted};

const WILDCARDS: [&str; 2] = ["?", "*"];
/// A line of this many pieces is no sequence of moves that happen to have their names.
const SURELY_PIECES: usize = 12;

/// Two words that differ only in bytes that are not UTF-8 would be taken for one.
pub(super) fn must_be_text(line: Line<'_>, word: &str) -> Result<(), Failure> {
    let offset = word.contains(char::REPLACEMENT_CHARACTER).then(|| line.text.find(char::REPLACEMENT_CHARACTER));
    offset.flatten().map_or(Ok(()), |offset| Err(line.bad_character(offset, "a word")))
}

/// The letters of a word. More than any right state has are left out.
fn spelt_out(word: Line<'_>) -> impl Iterator<Item = Line<'_>> {
    letters(word.text).take(MOST_SQUARES + 1).map(move |letter| part(word, letter))
}

/// Parts a word such as `3+1` into what it names and its twist, which is `None` for `3+?`. `twists` gives the orientations
/// of what is named.
pub(super) fn twisted<'a>(word: Line<'a>, twists: impl Fn(&str) -> usize) -> Result<(&'a str, Option<usize>), Failure> {
    let (name, twist) = word.text.rsplit_once('+').unwrap_or((word.text, "0"));
    match (twist, number(twist)) {
        ("?", _) => Ok((name, None)),
        (_, Some(twist)) if twist < twists(name) => Ok((name, Some(twist))),
        _ => Err(word.error_at(
            0,
            format!("{} has no such orientation; count them from 0 to {}", quoted(word.text), twists(name) - 1),
        )),
    }
}

/// Gives the draft its board.
pub(super) fn read_goal(
    goal: &Statement<'_>,
    orientations: Option<&Statement<'_>>,
    draft: &mut Draft,
) -> Result<(), Failure> {
    // One piece is no puzzle, so a goal of one word has a piece for each letter.
    let words = match goal.words()[..] {
        [word] => spelt_out(word).collect(),
        ref words => words.to_vec(),
    };
    if words.is_empty() {
        return Err(goal.line.error("this goal has no pieces; write them as in `goal: 1 2 3 4`"));
    }
    let counts =
        orientations.map_or(Ok(vec![1; words.len()]), |statement| read_orientations(statement, words.len()))?;
    if counts.iter().fold(0, |sum: usize, &count| sum.saturating_add(count)) > MOST_SQUARES {
        let what = if orientations.is_some() { "pieces times orientations" } else { "pieces" };
        return Err(goal.line.error(format!("this goal has more than the limit of {MOST_SQUARES} {what}")));
    }
    let (has_twists, board) = (counts.iter().any(|&count| count > 1), &mut draft.board);
    for (word, twists) in words.into_iter().zip(counts) {
        must_be_text(word, word.text)?;
        let (name, twist) = if has_twists { twisted(word, |_| twists)? } else { (word.text, Some(0)) };
        // Wildcards of different orientations cannot be one piece.
        let (set, twist) = if WILDCARDS.contains(&name) { (twists - 1, None) } else { (0, twist) };
        if board.piece((set, name), false).is_some_and(|piece| board.pieces[piece].twists != twists) {
            return Err(
                word.error_at(0, "an earlier piece of this name has another number of orientations; rename one")
            );
        }
        board.add_slot((set, name), twists, twist);
    }
    draft.wildcards =
        (0..board.pieces.len()).filter(|&piece| WILDCARDS.contains(&&*board.pieces[piece].name)).collect();
    draft.goal_line = goal.line.number;
    Ok(())
}

fn read_orientations(statement: &Statement<'_>, slots: usize) -> Result<Vec<usize>, Failure> {
    let count = |word: &Line<'_>| {
        let bad = || word.error_at(0, format!("{} is no number of orientations; give 1 or more", quoted(word.text)));
        number(word.text).filter(|&count| count > 0).ok_or_else(bad)
    };
    match statement.words().iter().map(count).collect::<Result<Vec<_>, _>>()? {
        counts if counts.len() == slots => Ok(counts),
        counts if counts.len() == 1 => Ok(vec![counts[0]; slots]),
        counts => Err(statement
            .line
            .error(format!("this has {} numbers; give one for all {slots} squares, or one for each", counts.len()))),
    }
}

impl<'a> Statement<'a> {
    /// The words of a start, or their letters if the pieces may touch.
    pub fn pieces(&self, draft: &Draft) -> Vec<Line<'a>> {
        let (words, board) = (self.words(), &draft.board);
        let may_touch =
            board.slots.len() == board.goal.len() && board.pieces.iter().all(|piece| piece.name.chars().count() == 1);
        if words.len() < board.slots.len() && may_touch {
            words.into_iter().flat_map(spelt_out).collect()
        } else {
            words
        }
    }
}

/// Whether a line with no key is a position, and not a sequence of moves.
pub(super) fn is_position(line: Line<'_>, draft: &Draft) -> Result<bool, Failure> {
    let (words, board) = (Statement::bare(Key::Start, line).pieces(draft), &draft.board);
    let is_piece = |word: &Line<'_>| {
        [word.text, word.text.split('+').next().unwrap_or_default()]
            .iter()
            .any(|name| board.piece((0, name), false).is_some())
    };
    let (are_pieces, is_sequence) =
        (words.iter().all(is_piece), || draft.names.parse(line.text, board.goal.len()).is_ok());
    if are_pieces && words.len() == board.slots.len() && words.len() < SURELY_PIECES && is_sequence() {
        return Err(line.error("this may be pieces or moves; begin it with `start:` or `scramble:`"));
    }
    let is_long = words.len() >= SURELY_PIECES.max(board.slots.len() / 2);
    Ok((are_pieces && is_long)
        || ((are_pieces || words.len() == board.slots.len() && !draft.wildcards.is_empty()) && !is_sequence()))
}

pub(super) fn read_start(start: &Statement<'_>, draft: &Draft) -> Result<Start, Failure> {
    let (words, board) = (start.pieces(draft), &draft.board);
    let mut fills_wildcard = false;
    let place = |(slot, &word): (usize, &Line<'_>)| -> Result<Placed, Failure> {
        let twists = board.slots.get(slot).map_or(usize::MAX, |squares| squares.len());
        let (name, twist) =
            if board.slots.len() < board.goal.len() { twisted(word, |_| twists)? } else { (word.text, Some(0)) };
        let fits = |piece: &usize| twists == usize::MAX || board.pieces[*piece].twists == twists;
        let mut wildcards = draft.wildcards.iter().copied().filter(fits);
        let named = board.piece((0, name), twist.is_none()).filter(|piece| !WILDCARDS.contains(&name) || fits(piece));
        let mistake = |why: String| Err(word.error_at(0, why));
        fills_wildcard |= named.is_none();
        match named.or_else(|| wildcards.next()) {
            None => mistake(format!(
                "the goal on line {} has no piece {}; correct one of them",
                draft.goal_line,
                quoted(name)
            )),
            Some(piece) if !fits(&piece) => {
                mistake(format!("this square is for pieces of {twists} orientations; move this one"))
            }
            Some(piece) if twist.is_none() && twists > 1 && !board.pieces[piece].is_free => {
                mistake("the goal asks for this piece's orientation; give it one".to_owned())
            }
            Some(piece) => Ok((piece, twist.unwrap_or(0))),
        }
    };
    let (placed, slots) = (words.iter().enumerate().map(place).collect::<Result<Vec<_>, _>>()?, board.slots.len());
    if placed.len() != slots {
        let fix = "a start has each piece of the goal, and each start its own `start:`";
        return Err(start
            .line
            .error(format!("this start has {} pieces, but the goal has {slots}; {fix}", placed.len())));
    }
    let (surplus, name) = (board.surplus(&placed), |piece: usize| quoted(&board.pieces[piece].name));
    let missing = (0..surplus.len()).find(|piece| surplus[*piece] < 0 && !draft.wildcards.contains(piece));
    let spare = surplus.iter().position(|&surplus| surplus > 0);
    match missing.zip(spare) {
        Some((fewer, more)) if draft.wildcards.contains(&more) => Err(start
            .line
            .error(format!("this start has fewer of {} than the goal has; is one misspelt?", name(fewer)))),
        Some((fewer, more)) => Err(start.line.error(format!(
            "this start has more of {} than the goal has, and fewer of {}; change one into the other",
            name(more),
            name(fewer)
        ))),
        None => {
            let title = (!start.name.is_empty()).then(|| start.name.to_owned());
            // `?` and `*` have different labels, which one goal would tell apart.
            let kinds = HashSet::<_>::from_iter(draft.wildcards.iter().map(|&piece| board.pieces[piece].twists));
            let has_many_goals = spare.is_some() || (fills_wildcard && kinds.len() < draft.wildcards.len());
            Ok(Start { labels: board.labels(&placed), title, is_rotated: false, has_many_goals })
        }
    }
}
