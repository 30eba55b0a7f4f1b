//! Reads a goal, moves and starts.

use std::collections::{HashMap, HashSet};

use puzzle_search::plugin::{Failure, Input, Line};

use super::Definition;
use super::definition::{MOST_MOVES, MOST_SQUARES};
use super::group::identity;
use super::statements::{self, EXPECTED, Key, Statement};
use crate::numbers::COMMENT_MARKS;

/// An error shows at most this much of a word.
const LONGEST_QUOTE: usize = 40;

fn quoted(word: &str) -> String {
    let end = word.floor_char_boundary(LONGEST_QUOTE);
    format!("`{}{}`", &word[..end], if end < word.len() { "..." } else { "" })
}

impl Definition {
    /// Reads the whole input as one definition.
    pub fn read(input: &Input) -> Result<Self, Failure> {
        // Any word is a piece, so what looks like a comment after others may be none.
        read(&input.without_comments(&COMMENT_MARKS)).or_else(|failure| read(input).map_err(|_| failure))
    }
}

fn read(input: &Input) -> Result<Definition, Failure> {
    let goal = Goal::read(input)?;
    let (mut names, mut moves, mut named_on) = (Vec::new(), Vec::new(), HashMap::new());
    let (mut starts, mut titles) = (Vec::new(), HashMap::new());
    statements::for_each(input, &goal.pieces.iter().copied().collect(), &mut |statement| {
        let Statement { key, line, name, .. } = statement;
        if key == Key::Start {
            titles.extend((!name.is_empty()).then(|| (starts.len() / goal.labels.len(), name.to_owned())));
            starts.extend(goal.labels_of(&statement)?);
        } else if key == Key::Move {
            must_be_text(line, name)?;
            if name.is_empty() || name.contains(char::is_whitespace) {
                return Err(line.error("a move needs a name of one word, as in `move F2: 1 0 2`"));
            } else if let Some(earlier) = named_on.insert(name, line.number) {
                return Err(
                    line.error(format!("{} is already on line {earlier}; give each move its own name", quoted(name)))
                );
            } else if names.len() == MOST_MOVES {
                return Err(line.error(format!("this is more than the limit of {MOST_MOVES} moves")));
            }
            names.push(name.to_owned());
            moves.push(read_move(&statement, goal.labels.len())?);
        }
        Ok(())
    })?;
    if moves.is_empty() {
        return Err(input.error("there is no move; add a line such as `move swap: (0 1)`"));
    } else if starts.is_empty() {
        starts.clone_from(&goal.labels);
    }
    let pieces = goal.pieces.into_iter().map(str::to_owned).collect();
    Ok(Definition { starts, titles, ..Definition::new(pieces, goal.labels, names, moves) })
}

/// Two words that differ only in bytes that are not UTF-8 would be taken for one.
fn must_be_text(line: Line<'_>, word: &str) -> Result<(), Failure> {
    let offset = word.contains(char::REPLACEMENT_CHARACTER).then(|| line.text.find(char::REPLACEMENT_CHARACTER));
    offset.flatten().map_or(Ok(()), |offset| Err(line.bad_character(offset, "a word")))
}

#[derive(Default)]
struct Goal<'a> {
    pieces: Vec<&'a str>,
    by_piece: HashMap<&'a str, u8>,
    labels: Vec<u8>,
    line: usize,
}

impl<'a> Goal<'a> {
    fn read(input: &'a Input) -> Result<Self, Failure> {
        let (mut goal, mut has_others) = (Self::default(), false);
        statements::for_each(input, &HashSet::new(), &mut |statement| {
            has_others |= statement.key != Key::Goal;
            if statement.key == Key::Goal { goal.take(&statement) } else { Ok(()) }
        })?;
        match goal.line {
            0 if has_others => Err(input.error("there is no goal; add a line such as `goal: 1 2 3 4`")),
            0 => Err(input.nothing_found(EXPECTED)),
            _ => Ok(goal),
        }
    }

    fn take(&mut self, statement: &Statement<'a>) -> Result<(), Failure> {
        let (line, words) = (statement.line, statement.words());
        if self.line > 0 {
            let fix = "a file has one, so begin a note with `#`, and give another puzzle a file of its own";
            return Err(line.error(format!("there is already a goal on line {}; {fix}", self.line)));
        } else if words.is_empty() {
            return Err(line.error("this goal has no pieces; write them as in `goal: 1 2 3 4`"));
        } else if words.len() > MOST_SQUARES {
            return Err(line.error(format!("this goal has more than the limit of {MOST_SQUARES} pieces")));
        }
        self.line = line.number;
        for word in words {
            must_be_text(word, word.text)?;
            self.labels.push(*self.by_piece.entry(word.text).or_insert_with(|| {
                self.pieces.push(word.text);
                (self.pieces.len() - 1) as u8
            }));
        }
        Ok(())
    }

    fn labels_of(&self, start: &Statement<'_>) -> Result<Vec<u8>, Failure> {
        let (words, squares) = (start.words(), self.labels.len());
        let label = |word: &Line<'_>| {
            let stranger =
                || format!("the goal on line {} has no piece {}; correct one of them", self.line, quoted(word.text));
            self.by_piece.get(word.text).copied().ok_or_else(|| word.error_at(0, stranger()))
        };
        let labels = words.iter().map(label).collect::<Result<Vec<_>, _>>()?;
        if labels.len() != squares {
            let fix = "a start has each piece of the goal, and each start its own `start:`";
            return Err(start
                .line
                .error(format!("this start has {} pieces, but the goal has {squares}; {fix}", labels.len())));
        }
        let mut spare = [0isize; MOST_SQUARES];
        for (&own, &wanted) in labels.iter().zip(&self.labels) {
            spare[usize::from(own)] += 1;
            spare[usize::from(wanted)] -= 1;
        }
        let piece =
            |sign| spare.iter().position(|spare| spare.signum() == sign).map(|label| quoted(self.pieces[label]));
        match piece(1).zip(piece(-1)) {
            Some((more, fewer)) => Err(start.line.error(format!(
                "this start has more of {more} than the goal has, and fewer of {fewer}; change one into the other"
            ))),
            None => Ok(labels),
        }
    }
}

/// For each square, the square whose piece it receives.
fn read_move(statement: &Statement<'_>, squares: usize) -> Result<Vec<u8>, Failure> {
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
    if !marks.iter().any(|mark| mark.text == "(") {
        let numbers = marks.into_iter().filter(|mark| !matches!(mark.text, "[" | "]"));
        let sources = numbers.map(|word| square(word, "a list has each once")).collect::<Result<Vec<_>, _>>()?;
        let fix = "list one for each, or put a cycle in brackets, as in `(0 1)`";
        let short = || format!("this move lists {} squares, but the goal has {squares}; {fix}", sources.len());
        return if sources.len() == squares { Ok(sources) } else { Err(statement.line.error(short())) };
    }

    let (mut sources, mut cycle) = (identity(squares), None::<Vec<u8>>);
    for &mark in &marks {
        match (mark.text, &mut cycle) {
            ("(", None) => cycle = Some(Vec::new()),
            (")", Some(round)) => {
                let from = round.last().into_iter().chain(&*round);
                round.iter().zip(from).for_each(|(&to, &from)| sources[usize::from(to)] = from);
                cycle = None;
            }
            ("(", _) | (_, None) => return Err(mark.bad_character(0, "cycles such as `(0 1 2)(3 4)`")),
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
    statement.parts.iter().flat_map(split).take(3 * MOST_SQUARES + 1).collect()
}
