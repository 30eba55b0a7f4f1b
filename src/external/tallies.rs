//! Sorted runs of states on disk, each state with a count.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use num_bigint::BigUint;

use super::files::{Extent, Files, Kind};
use super::keys::varint;
use crate::engine::{Context, Halt};
use crate::search::Number;

/// States in rising order of their bytes, in blocks. A record has the length that it shares with the state before it in the block,
/// the length of the rest, those bytes, and the count. A count beyond a word is 0, a length and its little-endian bytes.
#[derive(Default)]
pub(super) struct Run {
    blocks: Vec<Extent>,
    pub states: u64,
}

/// A number that is nearly always small.
#[derive(Clone, Default)]
pub(super) struct Sum {
    small: u64,
    large: Option<BigUint>,
}

impl Sum {
    #[inline(always)]
    pub fn add(&mut self, number: Number<'_>) {
        match number {
            Number::Small(more) if let (None, Some(sum)) = (&self.large, self.small.checked_add(more)) => {
                self.small = sum
            }
            _ => number.add_to(self.large.get_or_insert_with(|| self.small.into())),
        }
    }

    #[inline(always)]
    pub fn number(&self) -> Number<'_> {
        self.large.as_ref().map_or(Number::Small(self.small), Number::Large)
    }
}

pub(super) struct Writer<'a> {
    files: &'a Files,
    kind: Kind,
    block_size: usize,
    run: Run,
    block: Vec<u8>,
    last: Vec<u8>,
}

impl<'a> Writer<'a> {
    pub fn new(files: &'a Files, kind: Kind, block_size: usize) -> Self {
        Self { files, kind, block_size, run: Run::default(), block: Vec::new(), last: Vec::new() }
    }

    /// The count must not be 0.
    pub fn push(&mut self, state: &[u8], count: Number<'_>) -> Result<(), Halt> {
        let shared = state.iter().zip(&self.last).take_while(|(own, other)| own == other).count();
        varint::push(shared as u64, &mut self.block);
        varint::push((state.len() - shared) as u64, &mut self.block);
        self.block.extend_from_slice(&state[shared..]);
        match count {
            Number::Small(count) => varint::push(count, &mut self.block),
            Number::Large(count) => {
                let bytes = count.to_bytes_le();
                [0, bytes.len() as u64].into_iter().for_each(|number| varint::push(number, &mut self.block));
                self.block.extend(bytes);
            }
        }
        state.clone_into(&mut self.last);
        self.run.states += 1;
        if self.block.len() >= self.block_size { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), Halt> {
        if !self.block.is_empty() {
            self.run.blocks.push(self.files.write(self.kind, &self.block)?);
        }
        self.block.clear();
        self.last.clear();
        Ok(())
    }

    pub fn finish(mut self) -> Result<Run, Halt> {
        self.flush().map(|()| self.run)
    }
}

pub(super) struct Reader<'a> {
    blocks: std::slice::Iter<'a, Extent>,
    block: Vec<u8>,
    at: usize,
    pub state: Vec<u8>,
    pub count: Sum,
}

impl<'a> Reader<'a> {
    /// One that is before the first state.
    pub fn new(run: &'a Run) -> Self {
        Self { blocks: run.blocks.iter(), block: Vec::new(), at: 0, state: Vec::new(), count: Sum::default() }
    }

    /// Moves to the next state, and says whether there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, Halt> {
        if self.at == self.block.len() {
            let Some(extent) = self.blocks.next() else { return Ok(false) };
            extent.read(&mut self.block)?;
            self.at = 0;
        }
        let (block, at) = (&self.block[..], &mut self.at);
        let take = |at: &mut usize| {
            let len = varint::read(block, at) as usize;
            *at += len;
            &block[*at - len..*at]
        };
        self.state.truncate(varint::read(block, at) as usize);
        self.state.extend_from_slice(take(at));
        let small = varint::read(block, at);
        self.count = Sum { small, large: (small == 0).then(|| BigUint::from_bytes_le(take(at))) };
        Ok(true)
    }
}

/// The states of several runs in order, each once, with the sum of its counts.
pub(super) struct Merge<'a> {
    readers: Vec<Reader<'a>>,
    /// Each reader's state, which is moved here, after its first bytes as a word.
    heads: BinaryHeap<Reverse<(u64, Vec<u8>, usize)>>,
    pub state: Vec<u8>,
    pub count: Sum,
}

/// A word that sorts as the first bytes do.
#[inline(always)]
pub(super) fn prefix(state: &[u8]) -> u64 {
    varint::load(state, 0).swap_bytes()
}

impl<'a> Merge<'a> {
    pub fn new(runs: impl IntoIterator<Item = &'a Run>) -> Result<Self, Halt> {
        let (mut readers, mut heads) = (Vec::from_iter(runs.into_iter().map(Reader::new)), BinaryHeap::new());
        for (place, reader) in readers.iter_mut().enumerate() {
            if reader.advance()? {
                heads.push(Reverse((prefix(&reader.state), std::mem::take(&mut reader.state), place)));
            }
        }
        Ok(Self { readers, heads, state: Vec::new(), count: Sum::default() })
    }

    /// Moves to the next state, and says whether there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, Halt> {
        let Some(Reverse((first, state, _))) = self.heads.peek() else { return Ok(false) };
        let first = *first;
        self.state.clone_from(state);
        self.count = Sum::default();
        while let Some(mut head) = self.heads.peek_mut().filter(|head| head.0.0 == first && head.0.1 == self.state) {
            let Reverse((word, state, place)) = &mut *head;
            let reader = &mut self.readers[*place];
            self.count.add(reader.count.number());
            std::mem::swap(state, &mut reader.state);
            if reader.advance()? {
                std::mem::swap(state, &mut reader.state);
                *word = prefix(state);
            } else {
                PeekMut::pop(head);
            }
        }
        Ok(true)
    }

    /// Moves past the states that are less than this one, and says whether it is next.
    #[inline]
    pub fn has(&mut self, state: &[u8]) -> Result<bool, Halt> {
        let wanted = (prefix(state), state);
        while let Some(Reverse((word, head, _))) = self.heads.peek() {
            match (*word, &head[..]).cmp(&wanted) {
                std::cmp::Ordering::Less => self.advance()?,
                order => return Ok(order.is_eq()),
            };
        }
        Ok(false)
    }

    /// Writes all that is left as one run.
    pub fn into_run(mut self, mut writer: Writer<'_>, context: &Context) -> Result<Run, Halt> {
        let mut meter = context.watch();
        while self.advance()? {
            meter.check()?;
            writer.push(&self.state, self.count.number())?;
        }
        writer.finish()
    }
}
