//! What `compare` and `--processes` share: a child process, and the order that it is given.

use std::io;
use std::path::PathBuf;
use std::process::Child;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::config::Spec;
use crate::plugin::{Exit, Failure};

pub(super) struct KillOnDrop(pub Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Reads a line of JSON from standard input. The process then ends when that closes, so it cannot outlive even a parent
/// that is killed.
pub(super) fn read_order<T: DeserializeOwned>(otherwise: &str) -> Result<T, Failure> {
    let mut line = String::new();
    io::stdin().read_line(&mut line).map_err(Failure::new)?;
    let order = serde_json::from_str(&line).map_err(|_| Failure::new(otherwise))?;
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(Exit::Interrupted.status().into());
    });
    Ok(order)
}

/// A [`Spec`] that can be sent.
#[derive(Serialize, Deserialize)]
pub(super) struct SpecText {
    name: String,
    #[serde(with = "crate::config::any_path")]
    folder: PathBuf,
    text: String,
}

impl SpecText {
    pub fn of(spec: &Spec) -> Self {
        Self { name: spec.source_name().to_owned(), folder: spec.folder().to_owned(), text: spec.text_in_place() }
    }

    pub fn spec(&self) -> Spec {
        Spec::new(&self.name, &self.folder, &self.text)
    }
}
