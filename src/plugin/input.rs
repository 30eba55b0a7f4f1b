//! Bytes as people save them, turned into clean text.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::Failure;

/// The text of a puzzle, cleaned.
///
/// It is decoded from UTF-8, or from UTF-16 with a byte-order mark. Lines end in `\n`, tabs and no-break spaces are
/// plain spaces, and characters of no width are gone.
#[derive(Clone, Debug)]
pub struct Input {
    name: String,
    folder: PathBuf,
    text: String,
}

/// A line of an [`Input`], without its trailing spaces.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Line<'a> {
    /// Its number in the file, from 1.
    pub number: usize,
    /// Its text.
    pub text: &'a str,
    pub(super) input: &'a Input,
}

impl Input {
    /// The largest input: 512 MiB.
    pub const MOST_BYTES: u64 = 512 << 20;

    /// Reads a file.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let name = path.display().to_string();
        let unreadable = |error| {
            let hint =
                if name.contains(['\n', '\t', '\r']) { "; in a config, write `/` or `\\\\` for `\\`" } else { "" };
            Failure::new(format!("cannot read {}: {error}{hint}", name.replace('\n', "\\n")))
        };
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        let input = Self::read(&name, file, size)?;
        Ok(Self { folder: path.parent().unwrap_or(Path::new("")).to_owned(), ..input })
    }

    pub(crate) fn read(name: &str, reader: impl Read, expected_size: u64) -> Result<Self, Failure> {
        if expected_size > Self::MOST_BYTES {
            return Err(too_large(name));
        }
        let mut bytes = Vec::with_capacity(expected_size as usize + 1);
        crate::store::prefer_huge_pages(&bytes);
        let read = reader.take(Self::MOST_BYTES + 1).read_to_end(&mut bytes);
        read.map_err(|error| Failure::new(format!("cannot read {name}: {error}")))?;
        Self::from_bytes(name, bytes)
    }

    /// Cleans the contents of a file. `name` is what errors call it.
    pub fn from_bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self, Failure> {
        let bytes = bytes.into();
        if bytes.len() as u64 > Self::MOST_BYTES {
            return Err(too_large(name));
        }
        let is_plain = |chunk: &[u8]| chunk.iter().fold(true, |all, byte| all & matches!(byte, b'\n' | b' '..=b'~'));
        let text = if bytes.chunks(4096).all(is_plain) {
            String::from_utf8(bytes).map_err(Failure::new)?
        } else {
            clean(name, encoding_rs::UTF_8.decode(&bytes).0)?
        };
        Ok(Self { name: name.to_owned(), folder: PathBuf::new(), text })
    }

    pub(crate) fn in_folder(self, folder: &Path) -> Self {
        Self { folder: folder.to_owned(), ..self }
    }

    /// What errors call this input.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The folder in which to look for files that this one names.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// All the text. [`lines`](Input::lines) and [`blocks`](Input::blocks) also know where they are.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The lines, apart from blank ones and code fences.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        self.lines_of(&self.text, 1).filter(|line| !line.text.is_empty() && !line.is_fence())
    }

    pub(super) fn lines_of<'a>(&'a self, text: &'a str, first: usize) -> impl Iterator<Item = Line<'a>> + Clone {
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
        let lines = ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]));
        lines.zip(first..).map(move |(text, number)| Line { number, text: text.trim_ascii_end(), input: self })
    }

    /// A failure that names the file.
    pub fn error(&self, message: impl Display) -> Failure {
        Failure::new(format!("{}: {message}", self.name))
    }

    /// The failure for an input that holds no puzzle. `expected` describes one.
    pub fn nothing_found(&self, expected: &str) -> Failure {
        match self.lines().next() {
            None => self.error(format!("the input is empty; expected {expected}")),
            Some(line) => line.error(format!("found no puzzle from here on; expected {expected}")),
        }
    }
}

impl Line<'_> {
    /// A failure that names the file and this line.
    pub fn error(&self, message: impl Display) -> Failure {
        Failure::new(format!("{}, line {}: {message}", self.input.name, self.number))
    }

    /// A failure that also names the column of byte `offset` in [`text`](Line::text).
    pub fn error_at(&self, offset: usize, message: impl Display) -> Failure {
        let all = &self.input.text;
        let before = self.text.as_ptr().addr().checked_sub(all.as_ptr().addr()).and_then(|at| all.get(..at + offset));
        let column = before.and_then(|before| before.rsplit('\n').next()).map_or(offset, |line| line.chars().count());
        Failure::new(format!("{}, line {}, column {}: {message}", self.input.name, self.number, column + 1))
    }

    /// The failure for the character at byte `offset`, which is none of those that `expected` lists.
    pub fn bad_character(&self, offset: usize, expected: &str) -> Failure {
        let what = match self.text.get(offset..).and_then(|rest| rest.chars().next()) {
            Some(char::REPLACEMENT_CHARACTER) => "a byte that is not UTF-8 (save the file as UTF-8)".to_owned(),
            Some(found) if found.is_ascii_graphic() => format!("`{found}`"),
            Some(' ') | None => "a space".to_owned(),
            Some(found) => format!("`{}` (U+{:04X})", found.escape_debug(), found as u32),
        };
        self.error_at(offset, format!("{what} does not belong here; expected {expected}"))
    }

    pub(super) fn is_fence(&self) -> bool {
        let text = self.text.trim_ascii_start();
        text.starts_with("```") || text.starts_with("~~~")
    }
}

fn too_large(name: &str) -> Failure {
    Failure::new(format!("{name}: the input is larger than the limit of {} MiB", Input::MOST_BYTES >> 20))
}

fn clean(name: &str, decoded: Cow<'_, str>) -> Result<String, Failure> {
    let mut text = String::with_capacity(decoded.len());
    let (mut column, mut follows_return) = (0, false);
    for character in decoded.chars() {
        match character {
            '\n' if follows_return => {}
            '\n' | '\r' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => {
                text.push('\n');
                column = 0;
            }
            '\t' => {
                text.push_str(&"        "[column % 8..]);
                column += 8 - column % 8;
                if text.len() as u64 > 2 * Input::MOST_BYTES {
                    return Err(too_large(name));
                }
            }
            '\0' => {
                let line = text.matches('\n').count() + 1;
                return Err(Failure::new(format!(
                    "{name}, line {line}: a NUL byte, so this is not text; save it as UTF-8"
                )));
            }
            '\u{1a}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {}
            _ => {
                text.push(if character.is_whitespace() { ' ' } else { character });
                column += 1;
            }
        }
        follows_return = character == '\r';
    }
    Ok(text)
}
