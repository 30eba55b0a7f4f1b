//! Reads a route in a puzzle's notation, with no parser: at each state, the text must go on with the name of a legal move.

use super::Notation;
use super::spelling::Vocabulary;
use crate::Error;
use crate::engine::RouteOf;
use crate::puzzle::{Priced, moves_from, priced_moves_from};
use crate::verify::{Verdict, at_end, best_step, extend, from_best_start};

/// An illegal move is quoted up to this many characters.
const LONGEST_QUOTE: usize = 60;

/// Replays moves that are written as the puzzle [writes them](Notation::write_answer), as `solve verify` does.
///
/// White space, commas and semicolons may part the moves. They may touch only if they do in the puzzle's own answers, so
/// that `NE` is never taken for `N` and `E`. Of several names that fit, the longest is meant. If none does, the same marks
/// may stand for each other inside a name, so `m, R` is read as `m,R`. Text that does not replay as it stands is read as people
/// type it: in another case, with curly primes, brackets, comments or a count, or with other names for the four ways.
///
/// ```
/// use puzzle_search::plugin::{replay_text, with_notation};
/// use puzzle_search::{puzzle::from_moves, verify::Verdict};
///
/// let puzzle = with_notation(from_moves(&1, |&n| [("double", n * 2), ("add one", n + 1)], |_| 1, |&n| n == 3));
/// assert!(matches!(replay_text(&puzzle, "double, add one")?, Verdict::Solved(route) if route.cost == 2));
/// assert!(matches!(replay_text(&puzzle, "double\nhalve")?, Verdict::Illegal { written, .. } if written == "halve"));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn replay_text<P: Notation>(puzzle: &P, text: &str) -> Result<Verdict<P::State, P::Move, P::Cost>, Error> {
    let verdict = replay_as_written(puzzle, text)?;
    let Verdict::Illegal { legal, before, .. } = &verdict else { return Ok(verdict) };
    let respelt = replay_as_written(puzzle, &Vocabulary::of(puzzle, legal).respell(text))?;
    Ok(if respelt.legal_part().moves.len() >= before.moves.len() { respelt } else { verdict })
}

/// Whether what stopped a replay could be a move at all. If not, the route is not wrong, but unreadable.
pub(crate) fn may_name_a_move(puzzle: &impl Notation, written: &str, legal: &[String]) -> bool {
    Vocabulary::of(puzzle, legal).may_name_a_move(written)
}

fn replay_as_written<P: Notation>(puzzle: &P, text: &str) -> Result<Verdict<P::State, P::Move, P::Cost>, Error> {
    from_best_start(puzzle, &|start| {
        let spacing = Spacing::of(puzzle, &start.states[0]);
        let begin = || Reader { puzzle, spacing: &spacing, route: start.clone(), names: Vec::new(), rest: text };
        // Naming a move after all those before it takes time by the square of the length, and few notations need it.
        let mut reader = begin();
        reader.read(Naming::Alone)?;
        if puzzle.name_moves(&reader.route.states, &reader.route.moves) != reader.names {
            reader = begin();
        }
        Ok(match reader.read(Naming::InRoute)? {
            None => at_end(puzzle, reader.route),
            Some(legal) => {
                Verdict::Illegal { written: spacing.quote(reader.rest, &legal), legal, before: reader.route }
            }
        })
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Naming {
    Alone,
    InRoute,
}

struct Reader<'a, P: Notation> {
    puzzle: &'a P,
    spacing: &'a Spacing,
    route: RouteOf<P>,
    names: Vec<String>,
    rest: &'a str,
}

impl<P: Notation> Reader<'_, P> {
    /// Reads to the end, or else returns the legal moves where it is stuck.
    fn read(&mut self, naming: Naming) -> Result<Option<Vec<String>>, Error> {
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.is_empty() {
                return Ok(None);
            }
            let state = self.route.states[self.route.moves.len()].clone();
            let mut steps = priced_moves_from(self.puzzle, &state);
            for (mv, next) in self.puzzle.omitted_moves(&state) {
                let cost = self.puzzle.cost(&state, &mv, &next);
                steps.push((mv, next, cost));
            }
            let names: Vec<_> = steps.iter().map(|step| self.name(step, naming)).collect();
            // A name may begin with what would otherwise part two moves.
            let longest = loop {
                let fits = |is_loose| {
                    let fitting = names
                        .iter()
                        .filter_map(|name| Some((name, self.spacing.after(self.rest, name.trim(), is_loose)?)));
                    fitting.rev().min_by_key(|(_, rest)| rest.len())
                };
                match (fits(false).or_else(|| fits(true)), self.spacing.skip(self.rest)) {
                    (None, Some(rest)) => self.rest = rest,
                    (longest, _) => break longest,
                }
            };
            let named = steps
                .iter()
                .zip(&names)
                .filter(|&(_, name)| longest.is_some_and(|(fit, _)| fit == name))
                .map(|(step, _)| step);
            let Some(((name, rest), step)) = longest.zip(best_step::<P>(named)) else {
                return Ok((!self.rest.is_empty()).then_some(names));
            };
            self.rest = rest;
            extend::<P>(&mut self.route, step.clone())?;
            self.names.push(name.clone());
        }
    }

    /// The name that a step would have as the route's next.
    fn name(&mut self, (mv, next, _): &Priced<P>, naming: Naming) -> String {
        let RouteOf::<P> { states, moves, .. } = &mut self.route;
        let first = if naming == Naming::Alone { moves.len() } else { 0 };
        states.push(next.clone());
        moves.push(mv.clone());
        let name = self.puzzle.name_moves(&states[first..], &moves[first..]).pop();
        states.pop();
        moves.pop();
        name.unwrap_or_default()
    }
}

/// What a puzzle writes between two moves.
struct Spacing {
    may_touch: bool,
    /// Apart from white space.
    gap: String,
}

impl Spacing {
    /// Learnt from an answer that has one move twice.
    fn of<P: Notation>(puzzle: &P, start: &P::State) -> Self {
        let first = moves_from(puzzle, start).into_iter().next();
        let name = first.and_then(|(mv, next)| puzzle.name_moves(&[start.clone(), next], &[mv]).pop());
        let gap = name.and_then(|name| {
            let answer = puzzle.write_answer(&[name.clone(), name.clone()], start);
            Some(answer.trim_end().strip_prefix(&name)?.strip_suffix(name.trim_end())?.to_owned())
        });
        Self { may_touch: gap.as_deref() == Some(""), gap: gap.unwrap_or_default().trim().to_owned() }
    }

    /// The text after one thing that parts two moves, if it begins with one.
    fn skip<'a>(&self, text: &'a str) -> Option<&'a str> {
        let own = text.strip_prefix(&self.gap).filter(|_| !self.gap.is_empty());
        own.or_else(|| text.strip_prefix(|mark: char| mark.is_whitespace() || mark == ',' || mark == ';'))
    }

    /// The text after the name, if it begins with that. If it `is_loose`, the name's words may be parted by other marks.
    fn after<'a>(&self, text: &'a str, name: &str, is_loose: bool) -> Option<&'a str> {
        const MARKS: [char; 4] = [' ', '\t', ',', ';'];
        let mut words = name.split(|mark| is_loose && MARKS.contains(&mark)).filter(|word| !word.is_empty());
        let first = text.strip_prefix(words.next()?)?;
        let rest = words
            .try_fold(first, |rest, word| rest.strip_prefix(MARKS)?.trim_start_matches(MARKS).strip_prefix(word))?;
        (self.may_touch || rest.is_empty() || self.skip(rest).is_some()).then_some(rest)
    }

    /// As much of the text as looks like one move, beside the `legal` ones.
    fn quote(&self, text: &str, legal: &[String]) -> String {
        let has_spaces = legal.iter().any(|name| name.contains(' '));
        let word =
            text.split(|mark: char| mark == '\n' || (mark.is_whitespace() && !has_spaces)).next().unwrap_or(text);
        let longest = legal.iter().map(|name| name.chars().count()).max().unwrap_or(1).max(1);
        word.trim_end_matches([',', ';']).chars().take(if self.may_touch { longest } else { LONGEST_QUOTE }).collect()
    }
}
