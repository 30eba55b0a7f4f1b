//! The few tokens that are needed outside a whole value. `ron` reads each of them.

use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

/// `text` from its first token on, past white space, comments and attributes.
pub(super) fn skip_blank(text: &str) -> &str {
    ron::Deserializer::from_str(text).map_or(text, |lexer| lexer.remainder())
}

struct Name<'a>(&'a str);

impl<'de> Deserialize<'de> for Name<'de> {
    fn deserialize<D: Deserializer<'de>>(lexer: D) -> Result<Self, D::Error> {
        lexer.deserialize_identifier(Name(""))
    }
}

impl<'de> Visitor<'de> for Name<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a name")
    }
    fn visit_borrowed_str<E>(self, name: &'de str) -> Result<Self, E> {
        Ok(Self(name))
    }
}

/// Each field of a struct, with the text of its value.
pub(super) struct Fields<'a>(pub Vec<(&'a str, &'a RawValue)>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(lexer: D) -> Result<Self, D::Error> {
        lexer.deserialize_struct("", &[], Fields(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("options such as `(name: value)`")
    }
    fn visit_map<M: MapAccess<'de>>(mut self, mut fields: M) -> Result<Self, M::Error> {
        while let Some((Name(name), value)) = fields.next_entry()? {
            self.0.push((name, value));
        }
        Ok(self)
    }
}

/// The identifier that `text` begins with, less any `r#`, and the tokens after it.
pub(super) fn split_name(text: &str) -> (&str, &str) {
    let split = |mut lexer| {
        let lexer: &mut ron::Deserializer<'_> = &mut lexer;
        Some((Name::deserialize(&mut *lexer).ok()?.0, skip_blank(lexer.remainder())))
    };
    ron::Deserializer::from_str(text).ok().and_then(split).unwrap_or(("", skip_blank(text)))
}

/// `text` on one line, without its comments.
pub(super) fn compact(mut text: &str) -> String {
    let mut kept = String::new();
    while let Some(first) = text.chars().next() {
        let after_token = &text[first.len_utf8()..];
        let is_blank = (first.is_whitespace() || first == '/') && skip_blank(text).len() < text.len();
        let is_literal =
            text.strip_prefix('r').map_or(text, |raw| raw.trim_start_matches('#')).starts_with(['"', '\'']);
        let rest = match () {
            () if is_blank => skip_blank(text),
            () if is_literal => skip_value(text).unwrap_or(after_token),
            () => after_token,
        };
        if !is_blank {
            kept += &text[..text.len() - rest.len()];
        } else if !kept.ends_with(['(', '[']) && !rest.is_empty() && !rest.starts_with([')', ']', ',']) {
            kept.push(' ');
        }
        text = rest;
    }
    kept
}

fn skip_value(text: &str) -> Option<&str> {
    let mut lexer = ron::Deserializer::from_str(text).ok()?;
    IgnoredAny::deserialize(&mut lexer).ok().map(|_| lexer.remainder())
}

/// Whether `text` is one value.
pub(super) fn is_ron(text: &str) -> bool {
    ron::from_str::<IgnoredAny>(text).is_ok()
}

#[test]
fn comments_go_and_text_that_looks_like_them_stays() {
    let text = "(/* a /* b */ */ path: \"x //  y\", // c\n  raw: r#\"/* \" */\"#, mark: '\"' /* d */ )";
    assert_eq!(compact(text), "(path: \"x //  y\", raw: r#\"/* \" */\"#, mark: '\"')");
    assert_eq!(split_name("/* a */ r#AStar // b\n (weight: 2)"), ("AStar", "(weight: 2)"));
}
