//! Routes as people type them, put into the puzzle's own spelling.

use std::collections::HashSet;

use super::Notation;
use crate::puzzle::moves_from;

/// The names of moves are learnt from this many states, or from as many moves.
const SAMPLED_STATES: usize = 200;
const SAMPLED_MOVES: usize = 20_000;
/// Ways to write up, down, left and right.
const COMPASSES: [[&str; 4]; 6] = [
    ["^", "v", "<", ">"],
    ["U", "D", "L", "R"],
    ["↑", "↓", "←", "→"],
    ["up", "down", "left", "right"],
    ["north", "south", "west", "east"],
    ["N", "S", "W", "E"],
];

/// The names that a puzzle gives its moves near the start, and their parts.
pub(super) struct Vocabulary {
    names: HashSet<String>,
    tokens: HashSet<String>,
    /// Every state has every move, so there are no others.
    is_whole: bool,
}

/// Runs of letters, runs of digits, and the other marks one by one, apart from what parts two moves.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|mark: char| mark.is_whitespace() || ",;".contains(mark));
        let first = rest.chars().next()?;
        let is_like =
            |mark: char| (first.is_alphabetic() && mark.is_alphabetic()) || (first.is_numeric() && mark.is_numeric());
        let length = rest.find(|mark| !is_like(mark)).unwrap_or(rest.len()).max(first.len_utf8());
        let (token, after) = rest.split_at(length);
        rest = after;
        Some(token)
    })
}

impl Vocabulary {
    /// `legal` are more names.
    pub fn of<P: Notation>(puzzle: &P, legal: &[String]) -> Self {
        let (mut states, mut names) = (vec![puzzle.start()], legal.iter().cloned().collect::<HashSet<_>>());
        let (mut next, mut moves) = (0, 0);
        while let Some(state) = states.get(next).filter(|_| moves < SAMPLED_MOVES).cloned() {
            for (mv, child) in moves_from(puzzle, &state) {
                names.extend(puzzle.name_moves(&[state.clone(), child.clone()], &[mv]));
                moves += 1;
                if states.len() < SAMPLED_STATES && !states.contains(&child) {
                    states.push(child);
                }
            }
            next += 1;
        }
        let tokens = names.iter().flat_map(|name| tokens(name)).map(str::to_owned).collect();
        Self { is_whole: next > 1 && moves == next * names.len(), names, tokens }
    }

    fn has(&self, is_mark: impl Fn(char) -> bool) -> bool {
        self.tokens.iter().any(|token| token.contains(&is_mark))
    }

    /// Whether this could name a move somewhere, as far as its parts show.
    pub fn may_name_a_move(&self, written: &str) -> bool {
        let is_letter = |token: &str| token.chars().count() == 1 && token.contains(char::is_alphabetic);
        let has_letters = tokens(written).nth(1).is_some() && self.tokens.iter().any(|token| is_letter(token));
        let is_way = |token: &str| {
            COMPASSES.iter().any(|ways| ways.contains(&token) && ways.iter().any(|&way| self.tokens.contains(way)))
        };
        let is_known = |token: &str| {
            self.tokens.contains(token)
                || is_way(token)
                || (has_letters && is_letter(token))
                || (token.contains(char::is_numeric) && self.has(char::is_numeric))
        };
        self.names.is_empty() || self.names.contains(written) || (!self.is_whole && tokens(written).all(is_known))
    }

    /// The text without what people write around moves, in the puzzle's case and with its names for the four ways.
    pub fn respell(&self, text: &str) -> String {
        let lines: Vec<_> = text.lines().map(|line| self.bare_line(line)).collect();
        let mut text = lines.join("\n");
        if !self.has(|mark| "’‘′´`".contains(mark)) {
            text = text.replace(['’', '‘', '′', '´', '`'], "'");
        }
        text = self.without_brackets(self.without_count(text.trim()));
        if let Some(ways) = self.as_ways(&text) {
            return ways;
        }
        // In a mixed text, the case may mean something.
        match (self.has(char::is_lowercase), self.has(char::is_uppercase)) {
            (false, true) if !text.contains(char::is_uppercase) => text.to_uppercase(),
            (true, false) if !text.contains(char::is_lowercase) => text.to_lowercase(),
            _ => text,
        }
    }

    /// Without a comment, a label such as `Solution:`, or a number such as `3.`.
    fn bare_line<'a>(&self, line: &'a str) -> &'a str {
        let is_free = |mark: char| !self.has(|own| own == mark);
        let line = line.split_once("//").filter(|_| is_free('/')).map_or(line, |(moves, _)| moves).trim();
        let is_label = |label: &str| {
            let is_known = |word: &str| ["solution", "moves", "route", "path", "answer"].contains(&word);
            tokens(&label.to_lowercase()).any(is_known)
        };
        let line =
            line.split_once(':').filter(|(label, _)| is_free(':') && is_label(label)).map_or(line, |(_, rest)| rest);
        let is_number =
            |word: &str| word.strip_suffix(['.', ')', ':']).is_some_and(|digits| digits.parse::<u32>().is_ok());
        let is_numbering = |word: &str| is_number(word) && word.chars().last().is_some_and(is_free);
        line.split_once(' ').filter(|(first, _)| is_numbering(first)).map_or(line, |(_, rest)| rest)
    }

    /// Without a last `(3f)` or `(12 moves)`.
    fn without_count<'a>(&self, text: &'a str) -> &'a str {
        let is_count = |inside: &str| {
            let unit = inside.trim_start_matches(char::is_numeric);
            let units = ["f", "q", "h", "s", "htm", "qtm", "stm", "move", "moves", "steps", "turns"];
            unit.len() < inside.len()
                && units.contains(&&*unit.trim_matches([' ', '*']).to_lowercase())
                && !self.names.contains(inside)
        };
        let parts = text.strip_suffix(')').and_then(|text| text.rsplit_once('('));
        parts.filter(|(_, inside)| is_count(inside)).map_or(text, |(moves, _)| moves)
    }

    /// Round brackets only group moves, unless a number repeats them. `[A, B]` may be a commutator, but a longer list is none.
    fn without_brackets(&self, text: &str) -> String {
        if self.has(|mark| "()[]".contains(mark)) {
            return text.to_owned();
        }
        let list = text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
        let unquoted = |item: &str| {
            ['\'', '"']
                .into_iter()
                .find_map(|quote| Some(item.trim().strip_prefix(quote)?.strip_suffix(quote)?.to_owned()))
        };
        if let Some(items) = list.and_then(|list| list.split(',').map(unquoted).collect::<Option<Vec<_>>>()) {
            return items.join(" ");
        }
        let text = list.filter(|list| list.matches(',').count() != 1).unwrap_or(text);
        let is_repeated = text.split(')').skip(1).any(|after| after.starts_with(char::is_numeric));
        if is_repeated { text.to_owned() } else { text.replace(['(', ')'], " ") }
    }

    /// The text in the puzzle's names, if those are the four ways and the text has nothing but other names for them.
    fn as_ways(&self, text: &str) -> Option<String> {
        let own = COMPASSES.iter().find(|ways| self.names.iter().all(|name| ways.contains(&name.as_str())))?;
        // `L` and `R` alone may be the names of anything, and points of the compass may have others between them.
        if (self.names.len() < 3 && own[0].contains(char::is_alphabetic)) || own[0] == "N" {
            return None;
        }
        let text = text.to_lowercase();
        COMPASSES.iter().find_map(|ways| {
            let (ways, mut rest, mut names) = (ways.map(str::to_lowercase), text.as_str(), Vec::new());
            loop {
                rest = rest.trim_start_matches(|mark: char| mark.is_whitespace() || ",;".contains(mark));
                if rest.is_empty() {
                    return Some(names.join(" "));
                }
                let way = ways.iter().position(|way| rest.starts_with(way))?;
                rest = &rest[ways[way].len()..];
                names.push(own[way]);
            }
        })
    }
}
