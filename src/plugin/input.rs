//! Bytes as people save them, turned into clean text.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::clean::{Clean, Unclean};
use super::{Failure, NoteLog};

/// The text of a puzzle, cleaned.
///
/// It is decoded from UTF-8, or from UTF-16 with a byte-order mark. Lines end in `\n`, tabs and no-break spaces are
/// plain spaces, and characters of no width are gone.
#[derive(Clone, Debug)]
pub struct Input {
    pub(super) name: String,
    pub(super) folder: PathBuf,
    pub(super) clean: Clean,
    /// Those that were taken out, each with the number of its line, in order.
    pub(super) comments: Vec<(usize, String)>,
    pub(crate) log: Arc<NoteLog>,
}

/// A line of an [`Input`] without its trailing spaces, or a part of one.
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
        Self::from_text(&path.display().to_string(), path.parent().unwrap_or(Path::new("")), decode_file(path)?)
    }

    /// Cleans the contents of a file. `name` is what errors call it.
    pub fn from_bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self, Failure> {
        let bytes = bytes.into();
        Self::from_text(name, Path::new(""), decode(name, &bytes[..], bytes.len() as u64)?)
    }

    pub(crate) fn from_text(name: &str, folder: &Path, text: String) -> Result<Self, Failure> {
        let clean = Clean::new(text, 2 * Self::MOST_BYTES as u32).map_err(|unclean| match unclean {
            Unclean::Binary(line) => {
                Failure::new(format!("{name}, line {line}: a NUL byte, so this is not text; save it as UTF-8"))
            }
            Unclean::TooLong => too_large(name),
        })?;
        Ok(Self { name: name.to_owned(), folder: folder.to_owned(), clean, comments: Vec::new(), log: Arc::default() })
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
        self.log.see_all();
        self.contents()
    }

    /// The same, for readers that report what they skip.
    pub(crate) fn contents(&self) -> &str {
        &self.clean.text
    }

    /// The lines, apart from blank ones and code fences.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        self.lines_of(self.text(), 1).filter(|line| !line.text.is_empty() && !line.is_fence())
    }

    pub(super) fn lines_of<'a>(&'a self, text: &'a str, first: usize) -> impl Iterator<Item = Line<'a>> + Clone {
        self.raw_lines(text, first).map(|line| line.with(line.text.trim_ascii_end()))
    }

    /// With their trailing spaces.
    pub(super) fn raw_lines<'a>(&'a self, text: &'a str, first: usize) -> impl Iterator<Item = Line<'a>> + Clone {
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
        let lines = ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]));
        lines.zip(first..).map(move |(text, number)| Line { number, text, input: self })
    }

    /// A failure that names the file.
    pub fn error(&self, message: impl Display) -> Failure {
        Failure::new(format!("{}: {message}", self.name))
    }

    /// The failure for an input that holds no puzzle. `expected` describes one.
    pub fn nothing_found(&self, expected: &str) -> Failure {
        match self.lines_of(self.contents(), 1).find(|line| !line.text.is_empty() && !line.is_fence()) {
            None => self.error(format!("the input is empty; expected {expected}")),
            Some(line) => line.error(format!("found no puzzle from here on; expected {expected}")),
        }
    }
}

impl<'a> Line<'a> {
    /// A failure that names the file and this line.
    pub fn error(&self, message: impl Display) -> Failure {
        Failure::new(format!("{}, line {}: {message}", self.input.name, self.number))
    }

    /// A failure that also names the column of byte `offset` in [`text`](Line::text).
    pub fn error_at(&self, offset: usize, message: impl Display) -> Failure {
        let clean = &self.input.clean;
        let before = clean.range_of(self.text).and_then(|range| clean.text.get(..range.start + offset));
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

    /// Another part of the same line.
    #[inline]
    pub(super) fn with(self, text: &'a str) -> Self {
        Self { text, ..self }
    }

    /// Where its tabs begin, and where it does, as offsets in the input.
    pub(super) fn tabs(&self) -> (&'a [u32], usize) {
        let range = self.input.clean.range_of(self.text).unwrap_or_default();
        (self.input.clean.tabs_in(range.clone()), range.start)
    }

    pub(super) fn is_fence(&self) -> bool {
        let text = self.text.trim_ascii_start();
        text.starts_with("```") || text.starts_with("~~~")
    }
}

fn too_large(name: &str) -> Failure {
    Failure::new(format!("{name}: the input is larger than the limit of {} MiB", Input::MOST_BYTES >> 20))
}

/// A file's text, not yet cleaned.
pub(crate) fn decode_file(path: &Path) -> Result<String, Failure> {
    let name = path.display().to_string();
    let unreadable = |error| {
        let hint = if name.contains(['\n', '\t', '\r']) { "; in a config, write `/` or `\\\\` for `\\`" } else { "" };
        Failure::new(format!("cannot read {}: {error}{hint}", name.replace('\n', "\\n")))
    };
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    decode(&name, file, size)
}

/// Reads UTF-8, or what a byte-order mark says.
pub(crate) fn decode(name: &str, reader: impl Read, expected_size: u64) -> Result<String, Failure> {
    if expected_size > Input::MOST_BYTES {
        return Err(too_large(name));
    }
    let (mut bytes, mut text) = (reader.take(Input::MOST_BYTES + 1), Vec::with_capacity(expected_size as usize + 1));
    crate::machine::prefer_huge_pages(&text);
    let mut decoder =
        DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(&mut bytes);
    decoder.read_to_end(&mut text).map_err(|error| Failure::new(format!("cannot read {name}: {error}")))?;
    if bytes.limit() == 0 { Err(too_large(name)) } else { String::from_utf8(text).map_err(Failure::new) }
}
