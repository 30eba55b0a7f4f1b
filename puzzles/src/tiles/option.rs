//! Reads the option `goal`.

use puzzle_search::plugin::Input;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::{Board, Goal};

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected BlankLast, BlankFirst, Snail, or a board such as \"1 2 / 0 3\"")]
enum Written {
    /// A name arrives as text too.
    Text(String),
    Square(Vec<u8>),
    Rows(Vec<Vec<u8>>),
    Variant(Box<Variant>),
}

/// As a program would write it.
#[derive(Deserialize)]
enum Variant {
    Board(Written),
}

impl Written {
    fn text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Square(tiles) => format!("{tiles:?}"),
            Self::Rows(rows) => format!("{rows:?}"),
            Self::Variant(variant) => {
                let Variant::Board(board) = *variant;
                board.text()
            }
        }
    }
}

impl<'de> Deserialize<'de> for Goal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Written::deserialize(deserializer)?.text();
        if !text.contains(|mark: char| mark.is_ascii_digit()) {
            let named = Self::NAMED.into_iter().find(|named| named.to_string() == text);
            return named.ok_or_else(|| D::Error::unknown_variant(&text, &["BlankLast", "BlankFirst", "Snail"]));
        }
        match Input::from_bytes("the goal", text).and_then(|input| Board::read(&input)).map_err(D::Error::custom)?[..] {
            [ref board] => Ok(Self::Board(board.start)),
            _ => Err(D::Error::custom("the goal is one board, not several")),
        }
    }
}
