//! Reads a move, as a list of squares or as cycles.

use puzzle_search::plugin::{Failure, Line};

use super::definition::MOST_SQUARES;
use super::group::identity;
use super::statements::{self, Statement, quoted};

/// How a move is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    List,
    Cycles,
    /// Cycles in square brackets, as SymPy writes them.
    SquareCycles,
    /// Square brackets around equal parts of all the squares, which may be cycles or the rows of a list.
    Doubtful,
}

impl Form {
    pub fn of(statement: &Statement<'_>, squares: usize) -> Self {
        let marks = marks(statement);
        let count = |text: &str| marks.iter().filter(|mark| mark.text == text).count();
        let groups = marks.split(|mark| matches!(mark.text, "[" | "]")).filter(|group| !group.is_empty());
        let lengths: Vec<_> = groups.map(<[_]>::len).collect();
        match lengths[..] {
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
pub(super) fn read_move(statement: &Statement<'_>, form: Form, squares: usize) -> Result<Vec<u8>, Failure> {
    let mut is_named = [false; MOST_SQUARES];
    let mut square = |word: Line<'_>, rule: &str| {
        let is_plain = word.text.bytes().all(|byte| byte.is_ascii_digit());
        match word.text.parse::<usize>().ok().filter(|_| is_plain) {
            Some(square) if square < squares && !std::mem::replace(&mut is_named[square], true) => Ok(square as u8),
            Some(square) if square < squares => Err(word.error_at(0, format!("square {square} comes twice; {rule}"))),
            _ => {
                let (text, last) = (quoted(word.text), squares - 1);
                Err(word.error_at(0, format!("{text} is no square; count the goal's squares from 0 to {last}")))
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
    let (mut sources, mut cycle) = (identity(squares), None::<Vec<u8>>);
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
                round.iter().zip(from).for_each(|(&to, &from)| sources[usize::from(to)] = from);
                cycle = None;
            }
            ("(" | "[", _) | (_, None) => return Err(mark.bad_character(0, "cycles such as `(0 1 2)(3 4)`")),
            (_, Some(round)) => round.push(square(mark, "write cycles that share no square")?),
        }
    }
    if cycle.is_some() {
        return Err(statement.line.error("the last cycle has no `)`; add it"));
    } else if sources == identity(squares) && marks.iter().any(|mark| mark.text.len() > 1) {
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
        texts.filter(|text| !text.is_empty()).map(move |text| statements::part(line, text))
    };
    statement.parts.iter().flat_map(split).take(3 * MOST_SQUARES + 3).collect()
}
