//! Reads a move, as a list of squares or as cycles. A square may have the twist of the piece that arrives there, as in `2+1`.

use puzzle_search::plugin::{Failure, Line};

use super::board::{Board, MOST_SQUARES};
use super::starts::twisted;
use super::statements::{Statement, names_a_move};
use super::words::{number, part, quoted};

/// How a move is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    List,
    Cycles,
    /// Cycles in square brackets, as SymPy writes them.
    SquareCycles,
    /// Square brackets around equal parts of all the squares, which may be cycles or the rows of a list.
    Doubtful,
    /// Other moves, one after another.
    Sequence,
}

impl Form {
    pub fn of(statement: &Statement<'_>, squares: usize) -> Self {
        let marks = marks(statement);
        let count = |text: &str| marks.iter().filter(|mark| mark.text == text).count();
        let groups = marks.split(|mark| matches!(mark.text, "[" | "]")).filter(|group| !group.is_empty());
        let lengths: Vec<_> = groups.map(<[_]>::len).collect();
        match lengths[..] {
            _ if names_a_move(statement.parts[0].text) => Self::Sequence,
            _ if count("(") > 0 => Self::Cycles,
            _ if count("[") < 2 => Self::List,
            [first, _, ..] if first * lengths.len() == squares && lengths.iter().all(|&length| length == first) => {
                Self::Doubtful
            }
            _ => Self::SquareCycles,
        }
    }
}

/// For each square, the square whose piece it receives.
pub(super) fn read_move(statement: &Statement<'_>, form: Form, board: &Board) -> Result<Vec<u16>, Failure> {
    let sources = read_slots(statement, form, board)?;
    let differ =
        |&(slot, &(source, _)): &(usize, &(usize, usize))| board.slots[slot].len() != board.slots[source].len();
    match sources.iter().enumerate().find(differ) {
        Some((slot, (source, _))) => Err(statement.line.error(format!(
            "this moves a piece from square {source} to square {slot}, which has another number of orientations; correct it or `orientations`"
        ))),
        None => Ok(board.permutation(&sources)),
    }
}

/// For each slot, the slot whose piece it receives and the twist that is added.
fn read_slots(statement: &Statement<'_>, form: Form, board: &Board) -> Result<Vec<(usize, usize)>, Failure> {
    let (squares, mut is_named) = (board.slots.len(), [false; MOST_SQUARES]);
    let mut square = |word: Line<'_>, rule: &str| {
        let twists =
            |name: &str| number(name).and_then(|slot| board.slots.get(slot)).map_or(usize::MAX, |own| own.len());
        let (name, twist) = if squares < board.goal.len() { twisted(word, twists)? } else { (word.text, Some(0)) };
        match number(name).zip(twist) {
            Some((square, twist)) if square < squares && !std::mem::replace(&mut is_named[square], true) => {
                Ok((square, twist))
            }
            Some((square, _)) if square < squares => {
                Err(word.error_at(0, format!("square {square} comes twice; {rule}")))
            }
            _ => {
                let (text, last) = (quoted(word.text), squares - 1);
                let twists =
                    if word.text.contains('+') { ", and allow twists by a line such as `orientations: 3`" } else { "" };
                Err(word.error_at(0, format!("{text} is no square; count the goal's squares from 0 to {last}{twists}")))
            }
        }
    };
    let marks = marks(statement);
    if form == Form::List {
        let numbers = marks.into_iter().filter(|mark| !matches!(mark.text, "[" | "]"));
        let sources = numbers.map(|word| square(word, "a list has each once")).collect::<Result<Vec<_>, _>>()?;
        let fix = "list one for each, or put a cycle in brackets, as in `(0 1)`";
        let short = || format!("this move lists {} squares, but the goal has {squares}; {fix}", sources.len());
        return if sources.len() == squares { Ok(sources) } else { Err(statement.line.error(short())) };
    }

    let is_opener = |mark: &Line<'_>| matches!(mark.text, "(" | "[");
    let unmoved = Vec::from_iter((0..squares).map(|square| (square, 0)));
    let (mut sources, mut cycle) = (unmoved.clone(), None::<Vec<(usize, usize)>>);
    let marks = match &marks[..] {
        [first, cycles @ .., last]
            if is_opener(first) && cycles.first().is_some_and(is_opener) && matches!(last.text, ")" | "]") =>
        {
            cycles
        }
        all => all,
    };
    for &mark in marks {
        match (mark.text, &mut cycle) {
            ("(" | "[", None) => cycle = Some(Vec::new()),
            (")" | "]", Some(round)) => {
                let from = round.last().into_iter().chain(&*round);
                round.iter().zip(from).for_each(|(&(to, twist), &(from, _))| sources[to] = (from, twist));
                cycle = None;
            }
            ("(" | "[", _) | (_, None) => return Err(mark.bad_character(0, "cycles such as `(0 1 2)(3 4)`")),
            (_, Some(round)) => round.push(square(mark, "write cycles that share no square")?),
        }
    }
    if cycle.is_some() {
        return Err(statement.line.error("the last cycle has no `)`; add it"));
    } else if sources == unmoved && marks.iter().any(|mark| mark.text.len() > 1) {
        return Err(statement.line.error("these cycles move nothing; put spaces between their squares, as in `(1 2)`"));
    }
    Ok(sources)
}

/// The brackets of a move, and what stands between them, spaces and commas. More than any right move has are left out.
fn marks<'a>(statement: &Statement<'a>) -> Vec<Line<'a>> {
    let split = |&line: &Line<'a>| {
        let chunks = line.text.split([' ', ',', ';']).flat_map(|word| word.split_inclusive(['(', ')', '[', ']']));
        let texts = chunks.flat_map(|chunk| {
            let (word, bracket) = chunk.split_at(chunk.len() - usize::from(chunk.ends_with(['(', ')', '[', ']'])));
            [word, bracket]
        });
        texts.filter(|text| !text.is_empty()).map(move |text| part(line, text))
    };
    statement.parts.iter().flat_map(split).take(3 * MOST_SQUARES + 3).collect()
}
