//! Reads a goal, moves and starts.

use std::collections::{HashMap, HashSet};

use puzzle_search::plugin::{Failure, Input, Line};

use super::Definition;
use super::definition::{MOST_MOVES, MOST_SQUARES};
use super::moves::{Form, read_move};
use super::statements::{self, EXPECTED, Key, Statement, quoted};
use crate::numbers::COMMENT_MARKS;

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
    let (mut scrambles, mut doubtful, mut has_square_cycles) = (Vec::new(), None, false);
    let mut known: HashSet<_> = goal.pieces.iter().copied().collect();
    let notes = statements::for_each(input, &known, &mut |statement| {
        let Statement { key, line, name, .. } = statement;
        if key == Key::Scramble {
            scrambles.push(statement);
        } else if key == Key::Start {
            titles.extend((!name.is_empty()).then(|| (starts.len() / goal.labels.len(), name.to_owned())));
            starts.extend(goal.labels_of(&statement)?);
        } else if key == Key::Move {
            must_be_text(line, name)?;
            if name.is_empty() || name.contains(char::is_whitespace) {
                return Err(line.error("a move needs a name of one word, as in `move F2: 1 0 2`"));
            } else if let Some(earlier) = named_on.insert(name, (line.number, names.len())).map(|(line, _)| line) {
                return Err(
                    line.error(format!("{} is already on line {earlier}; give each move its own name", quoted(name)))
                );
            } else if names.len() == MOST_MOVES {
                return Err(line.error(format!("this is more than the limit of {MOST_MOVES} moves")));
            }
            names.push(name.to_owned());
            let form = Form::of(&statement, goal.labels.len());
            has_square_cycles |= form == Form::SquareCycles;
            doubtful = doubtful.or((form == Form::Doubtful).then_some(line));
            moves.push(read_move(&statement, form, goal.labels.len())?);
        }
        Ok(())
    })?;
    if moves.is_empty() {
        return Err(input.error("there is no move; add a line such as `move swap: (0 1)`"));
    } else if let Some(line) = doubtful.filter(|_| !has_square_cycles) {
        return Err(line.error("these brackets may be cycles or the rows of a list; write cycles as `(0 1)(2 3)`, or a list without brackets"));
    }
    let has_starts = !starts.is_empty();
    for scramble in scrambles {
        let start = goal.scrambled(&scramble, |name| named_on.get(name).map(|&(_, number)| &moves[number][..]))?;
        if !has_starts {
            titles.extend((!scramble.name.is_empty()).then(|| (starts.len() / start.len(), scramble.name.to_owned())));
            starts.extend(start);
        } else if !starts.chunks(start.len()).any(|given| given == start) {
            return Err(scramble
                .line
                .error("this scramble leads from the goal to none of the starts; leave out one or the other"));
        }
    }
    if starts.is_empty() {
        starts.clone_from(&goal.labels);
    }
    known.extend(named_on.keys());
    let is_answer =
        |line: Line<'_>| ["solution", "answer", "optimal"].iter().any(|key| line.text.to_lowercase().starts_with(key));
    if let Some(&line) = notes.iter().find(|&&line| !is_answer(line) && statements::could_be_data(line, &known)) {
        return Err(statements::unexpected(line));
    }
    input.skip(notes, &format!("write {EXPECTED}, or begin a note with `#`"))?;
    let pieces = goal.pieces.into_iter().map(str::to_owned).collect();
    Ok(Definition { starts, titles, ..Definition::new(pieces, goal.labels, names, moves) })
}

/// Two words that differ only in bytes that are not UTF-8 would be taken for one.
fn must_be_text(line: Line<'_>, word: &str) -> Result<(), Failure> {
    let offset = word.contains(char::REPLACEMENT_CHARACTER).then(|| line.text.find(char::REPLACEMENT_CHARACTER));
    offset.flatten().map_or(Ok(()), |offset| Err(line.bad_character(offset, "a word")))
}

/// The letters of a word. More than any right state has are left out.
fn spelt_out(word: Line<'_>) -> impl Iterator<Item = Line<'_>> {
    statements::letters(word.text).take(MOST_SQUARES + 1).map(move |letter| statements::part(word, letter))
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
        // One piece is no puzzle, so a goal of one word has a piece for each letter.
        let words = match statement.words()[..] {
            [word] => spelt_out(word).collect(),
            ref words => words.to_vec(),
        };
        let line = statement.line;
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

    /// Where the moves of a scramble take the goal. `find` gives the move of a name.
    fn scrambled<'m>(
        &self,
        scramble: &Statement<'_>,
        find: impl Fn(&str) -> Option<&'m [u8]>,
    ) -> Result<Vec<u8>, Failure> {
        let line = scramble.parts[0];
        let mut names = line.text.split([' ', ',', ';']).filter(|name| !name.is_empty()).peekable();
        names.peek().ok_or_else(|| line.error("this scramble has no moves; write their names on its line"))?;
        names.try_fold(self.labels.clone(), |labels, name| {
            let unknown = || {
                statements::part(line, name)
                    .error_at(0, format!("no move is named {}; add it, or correct the name", quoted(name)))
            };
            let sources = find(name).or_else(|| find(&name.replace('’', "'"))).ok_or_else(unknown)?;
            Ok(sources.iter().map(|&source| labels[usize::from(source)]).collect())
        })
    }

    fn labels_of(&self, start: &Statement<'_>) -> Result<Vec<u8>, Failure> {
        let (mut words, squares) = (start.words(), self.labels.len());
        if words.len() < squares && self.pieces.iter().all(|piece| piece.chars().count() == 1) {
            words = words.into_iter().flat_map(spelt_out).collect();
        }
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
