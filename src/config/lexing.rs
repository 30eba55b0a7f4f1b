//! The few tokens that are needed outside a whole value. `ron` reads each of them.

use serde::Deserialize;
use serde::de::{Deserializer as _, IgnoredAny, Visitor};

/// `text` from its first token on, past white space, comments and attributes.
pub(super) fn skip_blank(text: &str) -> &str {
    ron::Deserializer::from_str(text).map_or(text, |lexer| lexer.remainder())
}

/// The identifier that `text` begins with, less any `r#`, and the tokens after it.
pub(super) fn split_name(text: &str) -> (&str, &str) {
    struct Name;

    impl<'de> Visitor<'de> for Name {
        type Value = &'de str;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a name")
        }
        fn visit_borrowed_str<E>(self, name: &'de str) -> Result<&'de str, E> {
            Ok(name)
        }
    }
    let split = |mut lexer| {
        let lexer: &mut ron::Deserializer<'_> = &mut lexer;
        Some((lexer.deserialize_identifier(Name).ok()?, skip_blank(lexer.remainder())))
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
