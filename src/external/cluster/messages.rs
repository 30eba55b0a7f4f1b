//! What processes send each other, and what one has received.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use crate::engine::{Error, Halt, Reason};
use crate::external::files::Kind;
use crate::external::keys::Keys;
use crate::external::rules::Bucket;
use crate::external::store::{Run, Shape, Store};

/// Ends every message. One that a broken connection has cut short ends in a zero.
const WHOLE: u8 = 1;

#[derive(Serialize, Deserialize)]
pub(super) enum Message {
    /// Says only that the sender is alive.
    Beat,
    /// More of a run. The blocks themselves follow the message.
    Batch {
        number: u64,
        bucket: Bucket,
        blocks: Vec<(usize, Shape)>,
        lasts: Vec<u8>,
    },
    /// A batch is stored, so another may come.
    Receipt,
    Vote(Result<Vec<u8>, Trouble>),
    /// The sender wants to stop, and has voted already.
    Alarm(Trouble),
    /// The sender's search has ended, perhaps in a fault.
    Goodbye(Option<Trouble>),
}

impl Message {
    pub fn to_bytes(&self, sender: usize, rest: &[u8]) -> Vec<u8> {
        let mut bytes = postcard::to_allocvec(&(sender, self)).expect("plain data");
        bytes.reserve_exact(rest.len() + 1);
        bytes.extend_from_slice(rest);
        bytes.push(WHOLE);
        bytes
    }

    /// The sender, the message, and the bytes that follow it.
    pub fn from_bytes(bytes: &[u8]) -> Option<(usize, Self, &[u8])> {
        let ((sender, message), rest) = postcard::take_from_bytes(bytes.strip_suffix(&[WHOLE])?).ok()?;
        Some((sender, message, rest))
    }

    /// A batch of sorted `keys`, and its blocks.
    pub fn batch((number, bucket): (u64, Bucket), keys: &Keys, block_size: usize) -> (Self, Vec<u8>) {
        let (mut bytes, mut blocks, mut last_keys) = (Vec::new(), Vec::new(), keys.fresh());
        for stretch in keys.stretches(block_size) {
            let before = bytes.len();
            keys.encode(stretch.clone(), &mut bytes);
            last_keys.push(keys.get(stretch.end - 1));
            blocks.push((bytes.len() - before, Shape::of(keys, stretch.len())));
        }
        let mut lasts = Vec::new();
        last_keys.encode(0..last_keys.len(), &mut lasts);
        (Self::Batch { number, bucket, blocks, lasts }, bytes)
    }
}

/// Adds a batch's blocks to `run`.
pub(super) fn append_batch(
    (blocks, lasts, mut bytes): (&[(usize, Shape)], &[u8], &[u8]),
    run: &mut Run,
    store: &Store,
) -> Result<(), Halt> {
    let mut last_keys = store.keys();
    last_keys.decode(lasts);
    for (place, &(len, shape)) in blocks.iter().enumerate() {
        store.add_block(run, Kind::Open, &bytes[..len], last_keys.get(place), shape)?;
        bytes = &bytes[len..];
    }
    Ok(())
}

/// A halt that can be sent. The gravest is the greatest.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Trouble {
    /// Its place in `REASONS`.
    Stopped(usize),
    LostPeer(String),
    BadOption(String),
    Storage(String),
    BadCost(String),
    BadPuzzle(String),
    Panic(String),
}

const REASONS: [Reason; 8] = {
    use Reason::*;
    [Incomplete, Depth, Cost, Nodes, Time, Memory, Disk, Cancelled]
};

impl Trouble {
    /// `sender` names the process, unless the halt names one because it came from there.
    pub fn new(halt: &Halt, sender: &str) -> Self {
        let error = match halt {
            Halt::Stopped(reason) => {
                return Self::Stopped(REASONS.iter().position(|known| known == reason).unwrap_or(0));
            }
            Halt::Fault(error) => &**error,
        };
        let signed =
            |text: &str| if text.starts_with("process ") { text.to_owned() } else { format!("{sender}: {text}") };
        match error {
            Error::LostPeer(text) => Self::LostPeer(text.clone()),
            Error::BadOption(text) => Self::BadOption(text.clone()),
            Error::Storage(text) => Self::Storage(signed(text)),
            Error::BadCost(text) => Self::BadCost(signed(text)),
            Error::Panic(text) => Self::Panic(signed(text)),
            Error::BadPuzzle(text) => Self::BadPuzzle(signed(text)),
            other => Self::BadPuzzle(signed(&other.to_string())),
        }
    }
}

impl From<Trouble> for Halt {
    fn from(trouble: Trouble) -> Self {
        Self::from(match trouble {
            Trouble::Stopped(place) => Error::Stopped(REASONS[place % REASONS.len()]),
            Trouble::LostPeer(text) => Error::LostPeer(text),
            Trouble::BadOption(text) => Error::BadOption(text),
            Trouble::Storage(text) => Error::Storage(text),
            Trouble::BadCost(text) => Error::BadCost(text),
            Trouble::BadPuzzle(text) => Error::BadPuzzle(text),
            Trouble::Panic(text) => Error::Panic(text),
        })
    }
}

/// What is known of one peer.
#[derive(Default)]
pub(super) struct Peer {
    pub votes: VecDeque<Result<Vec<u8>, Trouble>>,
    /// Batchs that were sent to it, and have no receipt yet.
    pub on_the_way: usize,
    /// Why it will send no more.
    pub gone: Option<Trouble>,
}

#[derive(Default)]
pub(super) struct Mail {
    /// By rank, with this process too.
    pub peers: Vec<Peer>,
    /// By sender, number and bucket.
    pub runs: BTreeMap<(usize, u64, Bucket), Run>,
    /// The first reason to stop work.
    pub alarm: Option<Trouble>,
    /// Why a batch could not be stored.
    pub refusal: Option<Halt>,
}
