//! What the files of weights and checkpoints share. `docs/training.md` has their formats.

use std::io::{self, Write};

use crate::Error;
use crate::envelope::{Format, Refusal};

/// The most weights that a table may have.
pub(super) const MOST_WEIGHTS: usize = 1 << 29;
/// Begins the layout of a game that gives none.
const BY_TYPE: &str = "the type ";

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

    pub fn must_be(&self, wanted: &Self) -> Result<(), Error> {
        // Files that were written before games were named by their types have no layout.
        let is_unnamed = self.layout.is_empty() && wanted.layout.starts_with(BY_TYPE) && self.count == wanted.count;
        if self == wanted || is_unnamed {
            Ok(())
        } else {
            Err(Error::Storage(format!("it was trained for {self}, but this game needs {wanted}")))
        }
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?} ({} weights)", self.layout, self.count)
    }
}

pub(super) struct Kind {
    format: Format,
    name: &'static str,
}

pub(super) const WEIGHTS: Kind = Kind { format: Format { magic: b"PSWEIGH", latest_version: 1 }, name: "weights" };
pub(super) const CHECKPOINT: Kind =
    Kind { format: Format { magic: b"PSCHECK", latest_version: 2 }, name: "checkpoint" };

impl Kind {
    /// Writes a file: the shape, in version 2 the note, and what `rest` writes.
    pub fn write(
        &self,
        (shape, note): (&Shape, &[u8]),
        out: &mut dyn Write,
        rest: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut heading = Writer::default();
        heading.block(shape.layout.as_bytes());
        heading.number(shape.count as u64);
        if !note.is_empty() {
            heading.block(note);
        }
        self.format.write(if note.is_empty() { 1 } else { 2 }, out, |body| {
            body.write_all(&heading.0)?;
            rest(body)
        })
    }

    /// A file's shape, and a reader of what follows its heading.
    pub fn open<'a>(&self, file: &'a [u8]) -> Result<(Reader<'a>, Shape), Error> {
        let (version, body) = self.format.open(file).map_err(|refusal| match refusal {
            Refusal::OtherKind => Error::Storage(format!("this is not a {} file; `solve train` writes one", self.name)),
            Refusal::Corrupt => corrupt(),
            Refusal::Newer(version) => Error::Storage(format!(
                "it has format version {version}, which is newer than this program; upgrade the program"
            )),
        })?;
        let mut reader = Reader(body);
        reader.heading(version).map(|(shape, _)| (reader, shape))
    }
}

#[cold]
pub(super) fn corrupt() -> Error {
    Error::Storage("the file is cut short or corrupt; copy it again or train again".to_owned())
}

/// The layout and the note at the start of a checkpoint, whose checksum is not tested.
pub(crate) fn checkpoint_heading(start: &[u8]) -> Option<(String, &[u8])> {
    let (version, body) = CHECKPOINT.format.peek(start).ok()?;
    Reader(body).heading(version).ok().map(|(shape, note)| (shape.layout, note))
}

#[derive(Default)]
pub(super) struct Writer(pub Vec<u8>);

impl Writer {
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
}

pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    /// The shape and the note, with which a body begins.
    fn heading(&mut self, version: u8) -> Result<(Shape, &'a [u8]), Error> {
        let layout = String::from_utf8(self.block()?.to_vec()).map_err(|_| corrupt())?;
        let count = self.number_below(MOST_WEIGHTS + 1)?;
        Ok((Shape { layout, count }, if version > 1 { self.block()? } else { &[] }))
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8], Error> {
        self.0.split_off(..count).ok_or_else(corrupt)
    }

    #[inline]
    pub fn number(&mut self) -> Result<u64, Error> {
        leb128::read::unsigned(&mut self.0).map_err(|_| corrupt())
    }

    #[inline]
    pub fn number_below(&mut self, bound: usize) -> Result<usize, Error> {
        usize::try_from(self.number()?).ok().filter(|&number| number < bound).ok_or_else(corrupt)
    }

    pub fn float(&mut self) -> Result<f32, Error> {
        let bytes = self.take(4)?.try_into().map_err(|_| corrupt())?;
        Some(f32::from_le_bytes(bytes)).filter(|float| float.is_finite()).ok_or_else(corrupt)
    }

    pub fn block(&mut self) -> Result<&'a [u8], Error> {
        let length = self.number_below(usize::MAX)?;
        self.take(length)
    }
}
