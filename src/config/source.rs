//! RON text, and errors that point into it.

use std::fmt::Display;
use std::ops::Range;
use std::path::PathBuf;

use ron::extensions::Extensions;
use serde::Deserialize;

use crate::plugin::{Failure, Input};

/// The most brackets that may be open at once.
const DEEPEST_NESTING: usize = 32;

#[derive(Debug)]
pub(super) struct Source {
    pub name: String,
    pub folder: PathBuf,
    pub text: String,
}

impl Source {
    pub fn new(name: &str, folder: PathBuf, text: String) -> Result<Self, Failure> {
        let source = Self { name: name.to_owned(), folder, text };
        let mut depth = 0usize;
        for (at, byte) in code_bytes(&source.text) {
            depth = match byte {
                b'(' | b'[' | b'{' => depth + 1,
                b')' | b']' | b'}' => depth.saturating_sub(1),
                _ => depth,
            };
            if depth > DEEPEST_NESTING {
                let message = format!("brackets are nested deeper than the limit of {DEEPEST_NESTING}");
                return Err(source.error(&source.text[at..], message));
            }
        }
        Ok(source)
    }

    /// A config file, with a code fence around it and any name before its opening bracket blanked.
    pub fn config(file: &Input) -> Result<Self, Failure> {
        if file.lines().next().is_none() {
            return Err(file.nothing_found("a config such as `(puzzle: NAME, input: \"FILE\")`"));
        }
        let mut text = file.text().to_owned();
        let blank =
            |text: &mut String, range: Range<usize>| text.replace_range(range.clone(), &" ".repeat(range.len()));
        let first = text.len() - text.trim_start().len();
        if text[first..].starts_with("```") && text[first + 3..].trim_end().ends_with("```") {
            let (line_end, end) = (text[first..].find('\n').map_or(first, |end| first + end), text.trim_end().len());
            blank(&mut text, first..line_end);
            blank(&mut text, end - 3..end);
        }
        let mut in_attribute = false;
        let outside_attributes = code_bytes(&text).filter(|&(_, byte)| {
            let was_in = in_attribute || byte == b'#';
            in_attribute = was_in && byte != b']';
            !was_in && !byte.is_ascii_whitespace()
        });
        let name = outside_attributes.map(|(at, _)| at..at + identifier(&text[at..]).len()).next();
        if let Some(name) = name.filter(|name| text[name.end..].trim_start().starts_with('(')) {
            blank(&mut text, name);
        }
        Self::new(file.name(), file.folder().to_owned(), text)
    }

    /// The line and column at which `part`, a slice of this text, begins.
    pub fn place(&self, part: &str) -> (usize, usize) {
        let offset = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        let before = self.text.get(..offset).unwrap_or_default();
        (before.matches('\n').count() + 1, before.rsplit('\n').next().map_or(0, |line| line.chars().count()) + 1)
    }

    pub fn error(&self, part: &str, message: impl Display) -> Failure {
        let (line, column) = self.place(part);
        Failure::new(format!("{}, line {line}, column {column}: {message}", self.name))
    }

    /// Parses a slice of this text.
    pub fn parse<'a, T: Deserialize<'a>>(&self, part: &'a str) -> Result<T, Failure> {
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        options.from_str(part).map_err(|error| {
            let from = |place: ron::error::Position| {
                let line_start: usize = part.split_inclusive('\n').take(place.line - 1).map(str::len).sum();
                let line = &part[line_start..];
                &line[line.char_indices().nth(place.col - 1).map_or(line.len(), |(at, _)| at)..]
            };
            let (start, end) = (from(error.span.start), from(error.span.end));
            match error.code {
                ron::Error::NoSuchStructField { expected, found, .. } => {
                    self.error(last_before(part, end, &found), unknown("field", &found, expected))
                }
                ron::Error::NoSuchEnumVariant { expected, found, .. } => {
                    self.error(last_before(part, end, &found), unknown("name", &found, expected))
                }
                ron::Error::ExpectedComma => self.error(end, "expected a comma before this"),
                ron::Error::ExpectedString => self.error(end, "expected text in double quotes"),
                code @ ron::Error::InvalidEscape(_) => {
                    self.error(end, format!("{code}; in a path, write `/` or `\\\\` for `\\`"))
                }
                code @ ron::Error::Message(_) => self.error(start, code),
                code => self.error(end, code),
            }
        })
    }
}

/// The last `word` in `part` that ends by the start of `rest`, its tail.
fn last_before<'a>(part: &'a str, rest: &'a str, word: &str) -> &'a str {
    part[..part.len() - rest.len()].rfind(word).map_or(rest, |at| &part[at..])
}

/// The identifier that `text` begins with.
pub(super) fn identifier(text: &str) -> &str {
    &text[..text.find(|character: char| !character.is_alphanumeric() && character != '_').unwrap_or(text.len())]
}

/// The message for a name that is none of `known`.
pub(super) fn unknown(kind: &str, found: &str, known: &[&str]) -> String {
    let likeness = |name: &&&str| {
        let (a, b) = (found.chars().take(64).collect::<String>().to_lowercase(), name.to_lowercase());
        ((strsim::normalized_damerau_levenshtein(&a, &b) + strsim::jaro_winkler(&a, &b)) * 1e6) as u64
    };
    match known.iter().rev().max_by_key(likeness) {
        Some(nearest) => {
            format!("unknown {kind} `{found}`; did you mean `{nearest}`? The choices are {}", known.join(", "))
        }
        None => format!("unknown {kind} `{found}`; there are none here"),
    }
}

/// The bytes outside strings, characters and comments, with their offsets. Of a wide character, only the first.
fn code_bytes(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let find =
        move |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |found| from + found + end.len());
    std::iter::from_fn(move || {
        loop {
            match *bytes.get(at..)? {
                [] => return None,
                [b'/', b'/', ..] => at = find(at, "\n"),
                [b'/', b'*', ..] => {
                    let mut open = 0;
                    loop {
                        (open, at) = match bytes[at..] {
                            [b'/', b'*', ..] => (open + 1, at + 2),
                            [b'*', b'/', ..] => (open - 1, at + 2),
                            [] => return None,
                            _ => (open, at + 1),
                        };
                        if open == 0 {
                            break;
                        }
                    }
                }
                [b'r', b'#' | b'"', ..] if text[at + 1..].trim_start_matches('#').starts_with('"') => {
                    let opened = find(at, "\"");
                    at = find(opened, &format!("\"{}", &text[at + 1..opened - 1]));
                }
                [quote @ (b'"' | b'\''), ..] => {
                    at += 1;
                    while *bytes.get(at)? != quote {
                        at += if bytes[at] == b'\\' { 2 } else { 1 };
                    }
                    at += 1;
                }
                [byte, ..] => {
                    let found = (at, byte);
                    at = text.ceil_char_boundary(at + 1);
                    return Some(found);
                }
            }
        }
    })
}
