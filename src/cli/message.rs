//! What a child of `compare` or of `--processes` tells its parent.

use std::io::Write;

use serde::{Deserialize, Serialize};

use super::record::{Record, json_line};
use crate::Limits;
use crate::plugin::Exit;

/// Begins each message, since a plugin may print too.
const MARK: &str = "\u{1e}cell ";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Overview {
    pub puzzle: String,
    pub instances: usize,
    pub is_game: bool,
    pub has_opponent: bool,
    pub fitting: Vec<String>,
    /// Whether each of the engines that were named, or else each that fits, chooses one move at a time.
    pub are_players: Vec<bool>,
    /// The share by which rounding may change a cost.
    pub drift: f64,
    /// The plugin's.
    pub limits: Limits,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Message {
    /// Still loading, which keeps the parent patient.
    Alive,
    /// Loaded, and the clock runs.
    Started,
    Overview(Overview),
    Result(Box<Record>),
    /// In place of all the cells of an instance.
    BadInstance(String),
    /// The next cell needs a new process.
    Retired,
    NeedsInput,
    OutOfMemory,
    Failed(Exit, String),
    /// A process of a cluster gives its address.
    Listening(String),
}

impl Message {
    pub fn within(line: &[u8]) -> Option<Self> {
        serde_json::from_slice(line.strip_prefix(MARK.as_bytes())?).ok()
    }

    pub fn send(&self) {
        let mut out = std::io::stdout().lock();
        let _ = write!(out, "\n{MARK}{}", json_line(self)).and_then(|()| out.flush());
    }
}
