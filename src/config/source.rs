//! RON text, and errors that point into it.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use ron::extensions::Extensions;
use serde::Deserialize;

use super::lexing::{is_ron, skip_blank, split_name};
use crate::plugin::{Failure, Input};

#[derive(Debug)]
pub(super) struct Source {
    pub name: String,
    pub folder: PathBuf,
    pub text: String,
    /// The bytes at the start of the text that the user wrote elsewhere, and that places do not count.
    pub lead: usize,
    /// The line and column at which the rest begins.
    pub origin: (usize, usize),
}

impl Source {
    pub fn new(name: &str, folder: &Path, text: String) -> Self {
        Self { name: name.to_owned(), folder: folder.to_owned(), text, lead: 0, origin: (1, 1) }
    }

    /// A config file. Its strings stay as they are, unless only the cleaning that a puzzle's input gets makes it RON, as
    /// when a web page has indented it with no-break spaces.
    pub fn config(name: &str, folder: &Path, decoded: String) -> Result<Self, Failure> {
        let mut text = without_fence(decoded.clone());
        if !is_ron(&text) {
            let cleaned = Input::from_text(name, folder, decoded)?;
            if cleaned.lines().next().is_none() {
                return Err(cleaned.nothing_found("a config such as `(puzzle: NAME, input: \"FILE\")`"));
            }
            text = without_fence(cleaned.text().to_owned());
        }
        Ok(Self::new(name, folder, text))
    }

    /// Parses all the text as a struct, which may have any name or none.
    pub fn parse_whole<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Failure> {
        let lexer = ron::Deserializer::from_str(&self.text).map_err(|error| self.explain(&self.text, error))?;
        let fields = Some(split_name(&self.text).1).filter(|rest| rest.starts_with('('));
        self.parse_with(
            lexer.extensions() - Extensions::EXPLICIT_STRUCT_NAMES,
            fields.unwrap_or(skip_blank(&self.text)),
        )
    }

    /// The line and column at which `part`, a slice of this text, begins.
    pub fn place(&self, part: &str) -> (usize, usize) {
        let offset = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        let before = self.text.get(self.lead..offset).unwrap_or_default();
        let (column, last_line) = before.rsplit_once('\n').map_or((self.origin.1, before), |(_, line)| (1, line));
        (self.origin.0 + before.matches('\n').count(), column + last_line.chars().count())
    }

    pub fn error(&self, part: &str, message: impl Display) -> Failure {
        let (line, column) = self.place(part);
        Failure::new(format!("{}, line {line}, column {column}: {message}", self.name))
    }

    /// Parses a slice of this text.
    pub fn parse<'a, T: Deserialize<'a>>(&self, part: &'a str) -> Result<T, Failure> {
        self.parse_with(Extensions::empty(), part)
    }

    fn parse_with<'a, T: Deserialize<'a>>(&self, extensions: Extensions, part: &'a str) -> Result<T, Failure> {
        let options = ron::Options::default().with_default_extension(extensions | Extensions::IMPLICIT_SOME);
        options.from_str(part).map_err(|error| self.explain(part, error))
    }

    fn explain(&self, part: &str, error: ron::error::SpannedError) -> Failure {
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
            ron::Error::ExceededRecursionLimit => self.error(end, "brackets are nested past the limit"),
            code => self.error(end, code),
        }
    }
}

/// Blanks a code fence around all of `text`, so that the rest keeps its place.
fn without_fence(mut text: String) -> String {
    let (first, end) = (text.len() - text.trim_start().len(), text.trim_end().len());
    if text[first..].starts_with("```") && text[first + 3..].trim_end().ends_with("```") {
        let line_end = text[first..].find('\n').map_or(first, |length| first + length);
        for range in [first..line_end, end - 3..end] {
            text.replace_range(range.clone(), &" ".repeat(range.len()));
        }
    }
    text
}

/// The last `word` in `part` that ends by the start of `rest`, its tail.
fn last_before<'a>(part: &'a str, rest: &'a str, word: &str) -> &'a str {
    part[..part.len() - rest.len()].rfind(word).map_or(rest, |at| &part[at..])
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
