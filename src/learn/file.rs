//! The envelope of both file formats: a magic number, a version, a body and a checksum.

use std::io::{self, Write};

use crc32fast::Hasher;

/// The most weights that a table may have.
pub(super) const MOST_WEIGHTS: usize = 1 << 29;
/// Begins the layout of a game that gives none.
const BY_TYPE: &str = "the type ";

/// Why a file of weights, or a checkpoint, cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// It is some other kind of file.
    #[error("this is not a {0} file; `solve train` writes one")]
    WrongKind(&'static str),
    /// A later version wrote it.
    #[error("it has format version {0}, which is newer than this program; upgrade the program")]
    Newer(u8),
    /// Its checksum or its structure is wrong.
    #[error("the file is cut short or corrupt; copy it again or train again")]
    Corrupt,
    /// It belongs to another game, or to another size of this one.
    #[error("it was trained for {found}, but this game needs {wanted}")]
    #[non_exhaustive]
    WrongGame {
        /// The file's layout and size.
        found: String,
        /// The game's layout and size.
        wanted: String,
    },
}

/// What a table is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub layout: String,
    pub count: usize,
}

impl Shape {
    pub fn of<S, A, G: crate::puzzle::Learnable<S, A>>(game: &G) -> Self {
        // Only some compilers write a type's lifetimes.
        let by_type = || BY_TYPE.to_owned() + &std::any::type_name::<G>().replace("'_, ", "").replace("<'_>", "");
        let layout = Some(game.layout()).filter(|layout| !layout.is_empty()).unwrap_or_else(by_type);
        Self { layout, count: game.weight_count() }
    }

    pub fn must_be(&self, wanted: &Self) -> Result<(), FileError> {
        // Files that were written before games were named by their types have no layout.
        let is_unnamed = self.layout.is_empty() && wanted.layout.starts_with(BY_TYPE) && self.count == wanted.count;
        if self == wanted || is_unnamed {
            Ok(())
        } else {
            Err(FileError::WrongGame { found: self.to_string(), wanted: wanted.to_string() })
        }
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?} ({} weights)", self.layout, self.count)
    }
}

pub(super) struct Kind {
    magic: &'static [u8; 7],
    name: &'static str,
    /// Version 2 has a note after the shape.
    latest_version: u8,
}

pub(super) const WEIGHTS: Kind = Kind { magic: b"PSWEIGH", name: "weights", latest_version: 1 };
pub(super) const CHECKPOINT: Kind = Kind { magic: b"PSCHECK", name: "checkpoint", latest_version: 2 };

/// The layout and the note at the start of a checkpoint, whose checksum is not tested.
#[cfg(feature = "cli")]
pub(crate) fn checkpoint_heading(start: &[u8]) -> Option<(String, &[u8])> {
    Reader(start).heading(&CHECKPOINT).ok().map(|(shape, note)| (shape.layout, note))
}

#[derive(Default)]
pub(super) struct Writer(pub Vec<u8>);

impl Writer {
    pub fn begin(kind: &Kind, shape: &Shape, note: &[u8]) -> Self {
        let mut writer = Self([&kind.magic[..], &[if note.is_empty() { 1 } else { 2 }]].concat());
        writer.block(shape.layout.as_bytes());
        writer.number(shape.count as u64);
        if !note.is_empty() {
            writer.block(note);
        }
        writer
    }

    pub fn number(&mut self, number: u64) {
        // A vector takes any bytes.
        let _ = leb128::write::unsigned(&mut self.0, number);
    }

    pub fn float(&mut self, float: f32) {
        self.0.extend(float.to_le_bytes());
    }

    pub fn block(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.0.extend(bytes);
    }

    /// Sends on what it holds, so that a large file need not be in memory. `finish_into` must end it.
    pub fn drain_into(&mut self, out: &mut dyn Write, checksum: &mut Hasher) -> io::Result<()> {
        checksum.update(&self.0);
        out.write_all(&self.0).map(|()| self.0.clear())
    }

    pub fn finish_into(mut self, out: &mut dyn Write, mut checksum: Hasher) -> io::Result<()> {
        self.drain_into(out, &mut checksum)?;
        out.write_all(&checksum.finalize().to_le_bytes())
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.0.extend(crc32fast::hash(&self.0).to_le_bytes());
        self.0
    }
}

pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn open(kind: &Kind, file: &'a [u8]) -> Result<(Self, Shape), FileError> {
        if file.is_empty() || !kind.magic.starts_with(&file[..file.len().min(kind.magic.len())]) {
            return Err(FileError::WrongKind(kind.name));
        }
        let (body, checksum) = file.split_last_chunk().ok_or(FileError::Corrupt)?;
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return Err(FileError::Corrupt);
        }
        let mut reader = Self(body);
        reader.heading(kind).map(|(shape, _)| (reader, shape))
    }

    /// The shape and the note, with which a file begins.
    pub fn heading(&mut self, kind: &Kind) -> Result<(Shape, &'a [u8]), FileError> {
        let version =
            self.take(kind.magic.len() + 1)?.strip_prefix(kind.magic).ok_or(FileError::WrongKind(kind.name))?[0];
        if !(1..=kind.latest_version).contains(&version) {
            return Err(FileError::Newer(version));
        }
        let layout = String::from_utf8(self.block()?.to_vec()).map_err(|_| FileError::Corrupt)?;
        let count = self.number_below(MOST_WEIGHTS + 1)?;
        Ok((Shape { layout, count }, if version > 1 { self.block()? } else { &[] }))
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8], FileError> {
        self.0.split_off(..count).ok_or(FileError::Corrupt)
    }

    #[inline]
    pub fn number(&mut self) -> Result<u64, FileError> {
        leb128::read::unsigned(&mut self.0).map_err(|_| FileError::Corrupt)
    }

    #[inline]
    pub fn number_below(&mut self, bound: usize) -> Result<usize, FileError> {
        usize::try_from(self.number()?).ok().filter(|&number| number < bound).ok_or(FileError::Corrupt)
    }

    pub fn float(&mut self) -> Result<f32, FileError> {
        let bytes = self.take(4)?.try_into().map_err(|_| FileError::Corrupt)?;
        Some(f32::from_le_bytes(bytes)).filter(|float| float.is_finite()).ok_or(FileError::Corrupt)
    }

    pub fn block(&mut self) -> Result<&'a [u8], FileError> {
        let length = self.number_below(usize::MAX)?;
        self.take(length)
    }
}
