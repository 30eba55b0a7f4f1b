//! The plugin's options.

use puzzle_search::plugin::Input;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::goal::Target;
use super::{Arrangement, Board, Goal, Heuristic};

/// The `Tiles` plugin and its options.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Options", into = "Options")]
#[non_exhaustive]
pub struct Tiles {
    /// The order to reach, for boards whose input gives none.
    pub goal: Goal,
    /// Any board to reach, in place of `goal`. A config writes it as the `goal`: `"1 2 / 0 3"` or `[[1, 2], [0, 3]]`.
    pub goal_board: Option<Arrangement>,
    /// The estimate that guides the search.
    pub heuristic: Heuristic,
    /// Whether a config has named the goal, even if that is the default.
    is_goal_named: bool,
}

/// As a config has them, with one `goal` for a name or a board.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Tiles", default, deny_unknown_fields)]
struct Options {
    #[serde(deserialize_with = "given", serialize_with = "or_default")]
    goal: Option<Target>,
    heuristic: Heuristic,
}

/// A goal is written without `Some`, in any format.
fn given<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Target>, D::Error> {
    Target::deserialize(deserializer).map(Some)
}

fn or_default<S: Serializer>(goal: &Option<Target>, serializer: S) -> Result<S::Ok, S::Error> {
    goal.unwrap_or_default().serialize(serializer)
}

impl Tiles {
    /// The goal that the user has chosen, if any.
    pub(super) fn target(&self) -> Option<Target> {
        let named = (self.is_goal_named || self.goal != Goal::default()).then_some(Target::Named(self.goal));
        self.goal_board.map(Target::Board).or(named)
    }
}

impl From<Options> for Tiles {
    fn from(Options { goal, heuristic }: Options) -> Self {
        match goal {
            None => Self { heuristic, ..Self::default() },
            Some(Target::Named(goal)) => Self { goal, goal_board: None, heuristic, is_goal_named: true },
            Some(Target::Board(board)) => Self { goal_board: Some(board), heuristic, ..Self::default() },
        }
    }
}

impl From<Tiles> for Options {
    fn from(tiles: Tiles) -> Self {
        Self { goal: tiles.target(), heuristic: tiles.heuristic }
    }
}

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

impl<'de> Deserialize<'de> for Target {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Written::deserialize(deserializer)?.text();
        if !text.contains(|mark: char| mark.is_ascii_digit()) {
            let named = Goal::ALL.into_iter().map(Self::Named).find(|named| named.to_string() == text);
            return named.ok_or_else(|| D::Error::unknown_variant(&text, &["BlankLast", "BlankFirst", "Snail"]));
        }
        match Input::from_bytes("the goal", text).and_then(|input| Board::read(&input)).map_err(D::Error::custom)?[..] {
            [ref board] => Ok(Self::Board(board.start)),
            _ => Err(D::Error::custom("the goal is one board, not several")),
        }
    }
}
