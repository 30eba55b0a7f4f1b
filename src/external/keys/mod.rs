//! Packed states in a form that can be sorted. Each method takes many states, so nothing that calls one is generic.

mod list;
mod radix;
mod strings;
pub(super) mod varint;
mod words;

use std::ops::Range;

pub(super) use list::Key;
use list::List;
use words::Words;

use super::packed::Packed;

/// A list of states. Those that are used together are of one kind, which the packing's width decides.
#[derive(Clone, Debug)]
pub(super) enum Keys {
    Narrow(Words<u64>),
    Wide(Words<u128>),
    Strings(Packed),
}

/// Evaluates the expression with whichever kind of list these are.
macro_rules! by_kind {
    ($($list:ident = $keys:expr),+ => $body:expr) => {
        match ($($keys,)+) {
            ($(Keys::Narrow($list),)+) => $body,
            ($(Keys::Wide($list),)+) => $body,
            ($(Keys::Strings($list),)+) => $body,
            #[allow(unreachable_patterns)]
            _ => unreachable!("lists of one kind"),
        }
    };
}

/// What sorting needs beside the keys.
#[derive(Default)]
pub(super) struct Spare {
    words: Vec<u64>,
    entries: Vec<strings::Entry>,
    strings: Packed,
}

impl Keys {
    /// For the states of a packing with this `width`.
    pub fn new(width: Option<usize>) -> Self {
        match width {
            Some(width @ 1..=8) => Self::Narrow(Words { width, words: Vec::new() }),
            Some(width @ 9..=16) => Self::Wide(Words { width, words: Vec::new() }),
            _ => Self::Strings(Packed::default()),
        }
    }

    /// An empty list of the same kind.
    pub fn fresh(&self) -> Self {
        match *self {
            Self::Narrow(Words { width, .. }) | Self::Wide(Words { width, .. }) => Self::new(Some(width)),
            Self::Strings(_) => Self::new(None),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        by_kind!(list = self => list.len())
    }

    /// The bytes that it takes in memory.
    #[inline]
    pub fn size(&self) -> usize {
        by_kind!(list = self => list.size())
    }

    /// The most that these `states` would take while they are sorted, with what a growing vector leaves behind.
    pub fn sorting_size(&self, states: &Packed) -> usize {
        match self {
            Self::Narrow(_) => 3 * size_of::<u64>() * states.len(),
            Self::Wide(_) => 2 * size_of::<u128>() * states.len(),
            Self::Strings(_) => 3 * states.size() + 2 * size_of::<strings::Entry>() * states.len(),
        }
    }

    pub fn clear(&mut self) {
        by_kind!(list = self => list.clear());
    }

    #[inline]
    pub fn get(&self, place: usize) -> Key<'_> {
        by_kind!(list = self => list.key(place))
    }

    pub fn push(&mut self, key: Key<'_>) {
        by_kind!(list = self => list.push_key(key));
    }

    pub fn append(&mut self, other: &Self, places: Range<usize>) {
        by_kind!(list = self, other = other => list.append(other, places));
    }

    /// Appends packed states, which must have the width that this was made for.
    #[inline]
    pub fn read(&mut self, states: &Packed, places: Range<usize>) {
        by_kind!(list = self => list.read(states, places));
    }

    /// The states as the puzzle packed them. They may be put in `spare`.
    pub fn packed<'a>(&'a self, spare: &'a mut Packed) -> &'a Packed {
        by_kind!(list = self => list.packed(spare))
    }

    /// Sorts, and drops repeats.
    pub fn sort(&mut self, spare: &mut Spare) {
        match self {
            Self::Narrow(list) => radix::sort(&mut list.words, &mut spare.words),
            Self::Wide(list) => list.words.sort_unstable(),
            Self::Strings(list) => strings::sort(list, &mut spare.entries, &mut spare.strings),
        }
        self.drop_repeated_words();
    }

    /// As `sort`, for keys that are a few sorted stretches.
    pub fn merge(&mut self, spare: &mut Spare) {
        match self {
            Self::Narrow(list) => list.words.sort(),
            Self::Wide(list) => list.words.sort(),
            Self::Strings(list) => strings::sort(list, &mut spare.entries, &mut spare.strings),
        }
        self.drop_repeated_words();
    }

    fn drop_repeated_words(&mut self) {
        match self {
            Self::Narrow(list) => list.drop_repeats(),
            Self::Wide(list) => list.drop_repeats(),
            Self::Strings(_) => {}
        }
    }

    /// In sorted keys, the first place from `from` on whose key is not below `key`.
    pub fn first_from(&self, from: usize, key: Key<'_>) -> usize {
        by_kind!(list = self => list.first_from(from, key))
    }

    /// The same for a key that is above `key`.
    pub fn first_above(&self, from: usize, key: Key<'_>) -> usize {
        let place = self.first_from(from, key);
        place + usize::from(place < self.len() && self.get(place).cmp(&key).is_eq())
    }

    /// Those of the `few` sorted keys that these sorted keys have.
    pub fn among(&self, few: &Self) -> Self {
        let mut found = self.fresh();
        let keys = (0..few.len()).map(|place| few.get(place));
        keys.filter(|&key| self.first_from(0, key) < self.first_above(0, key)).for_each(|key| found.push(key));
        found
    }

    /// Appends to `out` the keys at `places` that `known` lacks. Both are sorted, and its last is not below any of them.
    pub fn sift(&self, places: Range<usize>, known: &Self, out: &mut Self) {
        let from = known.first_from(0, self.get(places.start));
        let last = if places.len() == 1 { from } else { known.first_from(from, self.get(places.end - 1)) };
        by_kind!(list = self, known = known, out = out => list.sift(places, known, from..last + 1, out));
    }

    /// Appends each key at `places` to the share of the process that owns it.
    pub fn deal(&self, places: Range<usize>, shares: &mut [Self]) {
        macro_rules! deal_to {
            ($list:ident, $kind:ident) => {{
                let lists =
                    shares.iter_mut().filter_map(|share| if let Self::$kind(list) = share { Some(list) } else { None });
                $list.deal(places, &mut lists.collect::<Vec<_>>())
            }};
        }
        match self {
            Self::Narrow(list) => deal_to!(list, Narrow),
            Self::Wide(list) => deal_to!(list, Wide),
            Self::Strings(list) => deal_to!(list, Strings),
        }
    }

    /// Appends the sorted keys at `places` to `out`, compressed.
    pub fn encode(&self, places: Range<usize>, out: &mut Vec<u8>) {
        by_kind!(list = self => list.encode(places, out));
    }

    /// Replaces the keys with those that `encode` wrote.
    pub fn decode(&mut self, bytes: &[u8]) {
        self.clear();
        by_kind!(list = self => list.decode(bytes));
    }

    /// Equal stretches of about `size` bytes at most, which cover all the keys.
    pub fn stretches(&self, size: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let (len, each) = (self.len(), self.len().div_ceil(self.size().div_ceil(size).max(1)).max(1));
        (0..len).step_by(each).map(move |start| start..len.min(start + each))
    }
}
