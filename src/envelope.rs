//! The envelope of every binary file: seven bytes that name its kind, a byte for its version, a body, and a little-endian
//! CRC-32 of all that.

use std::fs::File;
use std::io::{self, BufReader, Read, Take, Write};

use crc32fast::Hasher;

const CHECKSUM_BYTES: usize = 4;

/// A kind of file.
pub(crate) struct Format {
    pub magic: &'static [u8; 7],
    /// Versions count from 1.
    pub latest_version: u8,
}

/// Why a file cannot be opened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Refusal {
    OtherKind,
    /// It is cut short, or fails its checksum.
    Corrupt,
    /// A later program wrote it, in this version.
    Newer(u8),
}

impl Format {
    /// Writes a file whose body need not be in memory.
    pub fn write(
        &self,
        version: u8,
        out: &mut dyn Write,
        body: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut file = Summed { stream: out, checksum: Hasher::new() };
        file.write_all(self.magic)?;
        file.write_all(&[version])?;
        body(&mut file)?;
        file.stream.write_all(&file.checksum.finalize().to_le_bytes())
    }

    /// The file with this body.
    pub fn seal(&self, version: u8, body: &[u8]) -> Vec<u8> {
        let mut file = Vec::new();
        self.write(version, &mut file, |out| out.write_all(body)).expect("a vector takes any bytes");
        file
    }

    /// A file's version and body.
    pub fn open<'a>(&self, file: &'a [u8]) -> Result<(u8, &'a [u8]), Refusal> {
        if file.is_empty() || !self.magic.starts_with(&file[..file.len().min(self.magic.len())]) {
            return Err(Refusal::OtherKind);
        }
        match file.split_last_chunk::<CHECKSUM_BYTES>() {
            Some((content, checksum)) if crc32fast::hash(content).to_le_bytes() == *checksum => self.peek(content),
            _ => Err(Refusal::Corrupt),
        }
    }

    /// The version, and what follows it, in the first bytes of a file. The checksum is not tested.
    pub fn peek<'a>(&self, start: &'a [u8]) -> Result<(u8, &'a [u8]), Refusal> {
        match start.strip_prefix(self.magic) {
            Some([version, body @ ..]) if (1..=self.latest_version).contains(version) => Ok((*version, body)),
            Some([version, ..]) => Err(Refusal::Newer(*version)),
            _ => Err(Refusal::Corrupt),
        }
    }

    /// What `parse` makes of a large file of the latest version. `None` unless it reads the whole body, and that is sound.
    pub fn read<T>(&self, file: File, parse: impl FnOnce(&mut Body) -> Option<T>) -> Option<T> {
        let content_bytes = file.metadata().ok()?.len().checked_sub(CHECKSUM_BYTES as u64)?;
        let mut body = Summed { stream: BufReader::new(file), checksum: Hasher::new() }.take(content_bytes);
        let (mut head, mut written) = ([0; 8], [0; CHECKSUM_BYTES]);
        body.read_exact(&mut head).ok()?;
        self.peek(&head).ok().filter(|&(version, _)| version == self.latest_version)?;
        let parsed = parse(&mut body).filter(|_| body.limit() == 0)?;
        let Summed { mut stream, checksum } = body.into_inner();
        stream.read_exact(&mut written).ok()?;
        (checksum.finalize().to_le_bytes() == written).then_some(parsed)
    }
}

/// A body that is being read. Its `limit` is the bytes that are left.
pub(crate) type Body = Take<Summed<BufReader<File>>>;

/// A stream, with the checksum of what has passed through it.
pub(crate) struct Summed<S> {
    stream: S,
    checksum: Hasher,
}

impl<S: Read> Read for Summed<S> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.stream.read(bytes).inspect(|&count| self.checksum.update(&bytes[..count]))
    }
}

impl<S: Write> Write for Summed<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes).inspect(|&count| self.checksum.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

#[test]
fn every_cut_and_every_changed_bit_is_refused() {
    let format = Format { magic: b"PSTRIAL", latest_version: 2 };
    let read = |bytes: &[u8]| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        format.read(file.reopen().unwrap(), |body| io::read_to_string(body).ok())
    };
    let file = format.seal(2, b"body");
    assert_eq!((format.open(&file), read(&file).as_deref()), (Ok((2, &b"body"[..])), Some("body")));
    for place in 0..8 * file.len() {
        let mut changed = file.clone();
        changed[place / 8] ^= 1 << (place % 8);
        for damaged in [&changed[..], &file[..place / 8]] {
            assert!(format.open(damaged).is_err() && read(damaged).is_none());
        }
    }
    assert_eq!(format.open(&format.seal(3, b"body")), Err(Refusal::Newer(3)));
}
