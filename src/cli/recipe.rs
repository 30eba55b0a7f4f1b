//! How a game is trained: its options and its mix. A checkpoint keeps them, so that a resumed run goes on in the same way.

use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::spawn::SpecText;
use crate::config::{Config, Spec};
use crate::learn::{Training, checkpoint_heading};
use crate::plugin::Failure;

/// No layout and recipe take more of a checkpoint.
const LONGEST_HEADING: u64 = 4 << 20;

#[derive(Default)]
pub(super) struct Recipe {
    pub training: Option<Training>,
    /// Each a whole puzzle, or changes to the first one's options.
    pub mix: Vec<Spec>,
}

#[derive(Serialize, Deserialize)]
struct Note {
    train: Option<Training>,
    mix: Vec<SpecText>,
}

impl Recipe {
    /// From a game's [`default_training`](crate::plugin::Notation::default_training).
    pub fn of_game(text: &str) -> Result<Self, Failure> {
        let Config { training, mix, .. } = Config::parse("the default training", Path::new(""), text.to_owned())?;
        Ok(Self { training, mix })
    }

    /// A checkpoint's layout and recipe. Whatever is wrong with the file is reported when it is resumed.
    pub fn of_checkpoint(path: &Path) -> Option<(String, Self)> {
        let mut start = Vec::new();
        // A pipe can be read only once.
        std::fs::File::open(path.is_file().then_some(path)?)
            .ok()?
            .take(LONGEST_HEADING)
            .read_to_end(&mut start)
            .ok()?;
        let (layout, note) = checkpoint_heading(&start)?;
        let recipe = |Note { train, mix }| Self { training: train, mix: mix.iter().map(SpecText::spec).collect() };
        Some((layout, serde_json::from_slice(note).map_or_else(|_| Self::default(), recipe)))
    }

    /// Takes each part that is not given from `fallback`.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            training: self.training.or(fallback.training),
            mix: if self.mix.is_empty() { fallback.mix } else { self.mix },
        }
    }

    /// As a checkpoint keeps it. Empty if there is nothing to keep.
    pub fn note(&self) -> Vec<u8> {
        let note = Note { train: self.training.clone(), mix: self.mix.iter().map(SpecText::of).collect() };
        if note.train.is_none() && note.mix.is_empty() {
            Vec::new()
        } else {
            serde_json::to_vec(&note).unwrap_or_default()
        }
    }
}
