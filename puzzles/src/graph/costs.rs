//! The costs of edges, as people write them.

use puzzle_search::plugin::{Failure, Line};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Number {
    Whole(u64),
    Real(f64),
}

impl Number {
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Real(real) => real,
        }
    }

    fn parse(text: &str) -> Option<Self> {
        if let Ok(whole @ 0..) = text.parse::<i64>() {
            return Some(Self::Whole(whole as u64));
        }
        let real = text.parse::<f64>().ok().filter(|real| real.is_finite() && *real >= 0.0)?;
        Some(if real.fract() == 0.0 && real < 1e15 { Self::Whole(real as u64) } else { Self::Real(real) })
    }
}

/// Whether a field is a number of any kind, and so no heading.
pub(super) fn is_number(field: &str) -> bool {
    field.contains(|mark: char| mark.is_ascii_digit()) && field.replace(',', ".").parse::<f64>().is_ok()
}

/// Reads one file's costs, which must all have the same decimal mark.
#[derive(Default)]
pub(super) struct CostReader {
    /// From the options. The other mark then parts thousands.
    given: Option<char>,
    seen: Option<char>,
    /// The first cost whose mark could part thousands, until another shows that it does not.
    doubt: Option<Failure>,
    is_settled: bool,
}

impl CostReader {
    pub fn new(given: Option<char>) -> Self {
        Self { given, ..Self::default() }
    }

    /// `separator` parts the fields of the line.
    pub fn read(&mut self, text: &str, line: &Line<'_>, separator: char) -> Result<Number, Failure> {
        let bad = || line.error(format!("`{text}` is no cost; write a number from 0 up, with no unit"));
        let Some(mark) = text.chars().find(|mark| ".,".contains(*mark)) else {
            return Number::parse(text).ok_or_else(bad);
        };
        let is_grouped = |whole: &str, by: char| {
            let mut groups = whole.split(by);
            groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'))
                && groups.all(|group| group.len() == 3)
        };
        if let Some(decimal) = self.given {
            let other = if decimal == '.' { ',' } else { '.' };
            let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
            let is_sound = !whole.contains(other) || is_grouped(whole, other);
            return Number::parse(&format!("{}.{fraction}", whole.replace(other, "")))
                .filter(|_| is_sound)
                .ok_or_else(bad);
        }
        let unclear = || {
            line.error(format!(
                "the mark in `{text}` may part thousands; set `Graph(decimal: '.')` or `Graph(decimal: ',')`"
            ))
        };
        if *self.seen.get_or_insert(mark) != mark || text.matches(['.', ',']).count() > 1 {
            return Err(unclear());
        }
        // Where fields are parted by semicolons, the decimal mark is often a comma.
        if (mark == ',' || separator == ';') && is_grouped(text, mark) {
            self.doubt.get_or_insert_with(unclear);
        } else {
            self.is_settled = true;
        }
        if mark == ',' { Number::parse(&text.replace(',', ".")) } else { Number::parse(text) }.ok_or_else(bad)
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.doubt.filter(|_| !self.is_settled).map_or(Ok(()), Err)
    }
}
