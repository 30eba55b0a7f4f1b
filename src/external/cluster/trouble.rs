//! A halt in a form that can be sent.

use serde::{Deserialize, Serialize};

use crate::engine::{Error, Halt, Reason};

/// A longer message is cut short, so that it fits in a frame.
const LONGEST_TEXT: usize = 32 << 10;
const REASONS: [Reason; 8] = {
    use Reason::*;
    [Incomplete, Depth, Cost, Nodes, Time, Memory, Disk, Cancelled]
};
const FAULTS: [fn(String) -> Error; 6] = {
    use Error::*;
    [LostPeer, BadOption, Storage, BadCost, BadPuzzle, Panic]
};

/// Each number is a place in the list of its kind. The gravest is the greatest.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Trouble {
    Stopped(usize),
    Fault(usize, String),
}

impl Trouble {
    /// `sender` names the process, unless the halt names one because it came from there.
    pub fn new(halt: &Halt, sender: &str) -> Self {
        let error = match halt {
            Halt::Stopped(reason) => return Self::Stopped(REASONS.iter().position(|own| own == reason).unwrap_or(0)),
            Halt::Fault(error) => &**error,
        };
        let signed = |text: &str| if text.starts_with("process ") { text.into() } else { format!("{sender}: {text}") };
        let (kind, text) = match error {
            Error::LostPeer(text) => (0, text.clone()),
            Error::BadOption(text) => (1, text.clone()),
            Error::Storage(text) => (2, signed(text)),
            Error::BadCost(text) => (3, signed(text)),
            Error::BadPuzzle(text) => (4, signed(text)),
            Error::Panic(text) => (5, signed(text)),
            other => (4, signed(&other.to_string())),
        };
        Self::Fault(kind, text[..text.floor_char_boundary(LONGEST_TEXT)].to_owned())
    }
}

impl From<Trouble> for Halt {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::Stopped(reason) => REASONS[reason].into(),
            Trouble::Fault(kind, text) => FAULTS[kind](text).into(),
        }
    }
}
