use std::fmt::Display;
use std::io::{BufRead, Read};

use super::Failure;

/// A judge's line may not be longer than this.
const LONGEST_LINE: u64 = 1 << 20;

/// What a judge sends on standard input, word by word. It never waits for more than the line that it needs.
#[derive(Debug, Default)]
pub struct Dialogue {
    line: String,
    /// The bytes of `line` that are used up.
    used: usize,
    line_number: usize,
}

impl Dialogue {
    /// The next word, or `None` at the end of input.
    pub fn word(&mut self) -> Result<Option<&str>, Failure> {
        let is_gap = |character: char| character.is_whitespace() || character == '\u{feff}';
        loop {
            let rest = self.line[self.used..].trim_start_matches(is_gap);
            if !rest.is_empty() {
                let start = self.line.len() - rest.len();
                self.used = start + rest.find(is_gap).unwrap_or(rest.len());
                return Ok(Some(&self.line[start..self.used]));
            }
            self.line.clear();
            self.used = 0;
            let read = std::io::stdin().lock().take(LONGEST_LINE).read_line(&mut self.line);
            if matches!(read, Ok(0)) {
                return Ok(None);
            }
            self.line_number += 1;
            if read.map_err(|error| self.error(error))? as u64 == LONGEST_LINE {
                return Err(self.error("the line is longer than the limit of 1 MiB"));
            }
        }
    }

    /// A failure that names the line last read.
    pub fn error(&self, message: impl Display) -> Failure {
        Failure::new(format!("standard input, line {}: {message}", self.line_number))
    }
}
