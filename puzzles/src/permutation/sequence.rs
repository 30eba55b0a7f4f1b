//! Reads sequences of moves in cubers' notation, such as `R U2 R'`, `(R U)3`, `[R, U]` and `[F: R U]`.

use std::collections::{HashMap, HashSet};

use puzzle_search::group::{identity, inverse, power, product};
use puzzle_search::plugin::{Failure, Line};

use super::words::quoted;

const DEEPEST: usize = 64;
const PRIMES: [char; 6] = ['\'', '’', '‘', '′', '´', '`'];
/// What may stand between two moves, beside spaces. In square brackets a comma may mean more.
const GAPS: [char; 4] = [' ', ',', ';', '*'];

/// What is wrong, and at which byte.
pub(super) type Mistake = (usize, String);

/// The moves that have a name.
#[derive(Default)]
pub(super) struct Names {
    moves: HashMap<String, Vec<u16>>,
    /// Those that turn the whole puzzle.
    rotations: HashSet<String>,
    /// The names' lengths, the longest first.
    lengths: Vec<usize>,
    /// Whether some name could be taken for two, so that moves may not touch.
    need_gaps: bool,
}

/// What a sequence does, and what its rotations alone do.
pub(super) struct Effect {
    pub sources: Vec<u16>,
    rotation: Option<Vec<u16>>,
}

impl Effect {
    pub fn is_rotated(&self) -> bool {
        self.rotation.as_ref().is_some_and(|rotation| *rotation != identity(rotation.len()))
    }

    pub fn then(&mut self, next: &Self) {
        self.sources = product(&self.sources, &next.sources);
        if let Some(next) = &next.rotation {
            self.rotation = Some(self.rotation.as_ref().map_or_else(|| next.clone(), |own| product(own, next)));
        }
    }

    fn power(&self, times: i64) -> Self {
        let power = |sources: &Vec<u16>| if times == -1 { inverse(sources) } else { power(sources, times) };
        Self { sources: power(&self.sources), rotation: self.rotation.as_ref().map(power) }
    }
}

impl Names {
    pub fn contains(&self, name: &str) -> bool {
        self.moves.contains_key(name)
    }

    pub fn insert(&mut self, name: &str, sources: Vec<u16>, is_rotation: bool) {
        if let Err(place) = self.lengths.binary_search_by(|length| name.len().cmp(length)) {
            self.lengths.insert(place, name.len());
        }
        let mut letters = name.trim_end_matches(|mark: char| mark.is_ascii_digit() || "'^".contains(mark)).chars();
        let (first, rest) = (letters.next(), letters.as_str());
        self.need_gaps |= !first.is_some_and(char::is_alphabetic) || !["", "w", "v"].contains(&rest);
        self.rotations.extend(is_rotation.then(|| name.to_owned()));
        self.moves.insert(name.to_owned(), sources);
    }

    /// Reads a line, or a part of one, for a puzzle of this many squares.
    pub fn read(&self, line: Line<'_>, squares: usize) -> Result<Effect, Failure> {
        self.parse(line.text, squares).map_err(|(offset, message)| line.error_at(offset, message))
    }

    pub fn parse(&self, text: &str, squares: usize) -> Result<Effect, Mistake> {
        let mut parser = Parser { names: self, text, rest: text, squares };
        let effect = parser.sequence(0, false)?;
        if parser.rest.is_empty() { Ok(effect) } else { Err(parser.mistake("this bracket closes none; remove it")) }
    }

    /// Whether `name` and a number would be taken for a move that is no power of it, as `F3` is in pancakes with an `F`.
    fn has_namesake(&self, name: &str) -> bool {
        let own = &self.moves[name];
        let is_other = |(other, sources): (&String, &Vec<u16>)| {
            other
                .strip_prefix(name)
                .and_then(|digits| digits.parse().ok())
                .is_some_and(|times| power(own, times) != *sources)
        };
        self.moves.iter().any(is_other)
    }
}

struct Parser<'a> {
    names: &'a Names,
    text: &'a str,
    rest: &'a str,
    squares: usize,
}

impl<'a> Parser<'a> {
    fn mistake(&self, message: impl Into<String>) -> Mistake {
        (self.text.len() - self.rest.len(), message.into())
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    /// Up to a closing bracket, or if it `is_half` of a commutator or a conjugate, up to its comma or colon.
    fn sequence(&mut self, depth: usize, is_half: bool) -> Result<Effect, Mistake> {
        let mut effect = Effect { sources: identity(self.squares), rotation: None };
        loop {
            self.rest = self.rest.trim_start_matches(|mark| GAPS.contains(&mark) && !(is_half && mark == ','));
            if let Some((name, sources, times)) = self.named() {
                let is_rotation = !self.names.rotations.is_empty() && self.names.rotations.contains(name);
                if times == 1 && !is_rotation {
                    effect.sources = product(&effect.sources, sources);
                } else {
                    effect.then(
                        &Effect { sources: sources.to_vec(), rotation: is_rotation.then(|| sources.to_vec()) }
                            .power(times),
                    );
                }
            } else if self.rest.is_empty()
                || self.rest.starts_with([')', ']'])
                || (is_half && self.rest.starts_with([',', ':']))
            {
                return Ok(effect);
            } else if self.rest.starts_with(['(', '[']) {
                effect.then(&self.bracket(depth + 1)?);
            } else {
                // The first letters of the word may have been taken for a move.
                let is_end = |mark: char| GAPS.contains(&mark) || "()[]:".contains(mark);
                let before = &self.text[..self.text.len() - self.rest.len()];
                self.rest = &self.text[before.trim_end_matches(|mark| !is_end(mark)).len()..];
                let word = self.rest.split(is_end).next().filter(|word| !word.is_empty()).unwrap_or(self.rest);
                return Err(self.mistake(format!("no move is named {}; add it, or correct the name", quoted(word))));
            }
        }
    }

    /// A move's name, what it does and its power. The longest name that fits is meant.
    fn named(&mut self) -> Option<(&'a str, &'a [u16], i64)> {
        let names = self.names;
        names.lengths.iter().find_map(|&length| {
            let (name, rest) = self.rest.split_at_checked(length)?;
            let sources = names.moves.get(Some(name).filter(|name| !name.ends_with(' '))?)?;
            let takes_digits = || !name.ends_with(|mark: char| mark.is_ascii_digit()) && !names.has_namesake(name);
            let (times, rest) = read_power(rest, &takes_digits)?;
            let is_parted = rest.is_empty() || rest.starts_with(|mark| GAPS.contains(&mark) || "()[]:".contains(mark));
            (is_parted || (!names.need_gaps && rest.starts_with(char::is_alphabetic))).then_some(())?;
            self.rest = rest;
            Some((name, &sources[..], times))
        })
    }

    fn bracket(&mut self, depth: usize) -> Result<Effect, Mistake> {
        let (opener, is_round) = (self.mistake(""), self.rest.starts_with('('));
        if depth > DEEPEST {
            return Err(self.mistake(format!("these brackets are nested deeper than the limit of {DEEPEST}")));
        }
        self.rest = &self.rest[1..];
        let mut effect = self.sequence(depth, !is_round)?;
        let is_commutator = !is_round && self.eat(',');
        if is_commutator || (!is_round && self.eat(':')) {
            let (undoing, second) = (effect.power(-1), self.sequence(depth, true)?);
            effect.then(&second);
            // With more commas it is a list, as a program prints one.
            if is_commutator && self.eat(',') {
                effect.then(&self.sequence(depth, false)?);
            } else {
                effect.then(&undoing);
                is_commutator.then(|| effect.then(&second.power(-1)));
            }
        }
        if !self.eat(if is_round { ')' } else { ']' }) {
            return Err((opener.0, "this bracket is not closed; add its other half".to_owned()));
        }
        let (times, rest) = read_power(self.rest, &|| true).ok_or_else(|| self.mistake("this power is too large"))?;
        self.rest = rest;
        Ok(effect.power(times))
    }
}

/// Reads what follows a name or a bracket, such as `2`, `'`, `2'` or `^-1`, if anything does.
fn read_power<'a>(text: &'a str, takes_digits: &dyn Fn() -> bool) -> Option<(i64, &'a str)> {
    let (mut rest, mut times, mut has_number) = (text, 1i64, false);
    loop {
        let signed = rest.strip_prefix('^');
        let digits = signed.map_or(rest, |signed| signed.strip_prefix('-').unwrap_or(signed));
        let after = digits.trim_start_matches(|mark: char| mark.is_ascii_digit());
        if let Some(after) = rest.strip_prefix(PRIMES) {
            (rest, times) = (after, -times);
        } else if !has_number && after.len() < digits.len() && (signed.is_some() || takes_digits()) {
            let number = signed.unwrap_or(rest);
            (times, has_number) = (times * i64::from(number[..number.len() - after.len()].parse::<i32>().ok()?), true);
            rest = after;
        } else {
            return Some((times, rest));
        }
    }
}
