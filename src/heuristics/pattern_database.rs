//! The one builder of pattern databases that are arrays: a breadth-first search back from the goals, over sets of bits.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::engine::{Context, Error, Halt, Meter, Setup};
use crate::machine::{prefer_huge_pages, prefetch};
use crate::registry::{in_rounds, thread_count};
use crate::tables::UNREACHED;

/// A thread takes this many words of the frontier at a time, and the threads meet after this many.
const WORDS_A_TASK: usize = 256;
const WORDS_A_ROUND: usize = 256 * WORDS_A_TASK;
/// A pattern is asked about this many entries at a time, so that the cache misses of their predecessors overlap.
const BATCH: usize = 32;

/// The abstract states of a [`PatternDatabase`], whose moves each cost 1.
///
/// A state is an entry of the table and one of that entry's *variants*. The entry keeps the least distance of any of them, so
/// they suit what matters to the moves but is not worth a larger table, such as the place of a blank. Most patterns have one.
pub trait Pattern: Sync {
    /// The length of the table.
    fn entries(&self) -> usize;

    /// How many variants an entry has, from 1 to 64.
    fn variants(&self) -> usize {
        1
    }

    /// The entry and the variant of each goal.
    fn goals(&self) -> Vec<(usize, u8)>;

    /// Appends the entry and the variant of each state that is one move before any of `states`.
    ///
    /// Each of those is an entry, with a bit for each variant of it that is meant. If free moves lead to it from its other
    /// variants, set their bits too, and append their predecessors as well.
    fn predecessors(&self, states: &mut [(usize, u64)], out: &mut Vec<(usize, u8)>);
}

/// The fewest moves from each entry of a [`Pattern`] to a goal, for a puzzle that numbers its own abstract states.
///
/// ```
/// use puzzle_search::{Error, heuristics::{Pattern, PatternDatabase}};
///
/// /// One piece on a ring of six squares.
/// struct Ring;
///
/// impl Pattern for Ring {
///     fn entries(&self) -> usize { 6 }
///     fn goals(&self) -> Vec<(usize, u8)> { vec![(0, 0)] }
///     fn predecessors(&self, states: &mut [(usize, u64)], out: &mut Vec<(usize, u8)>) {
///         out.extend(states.iter().flat_map(|&(square, _)| [((square + 1) % 6, 0), ((square + 5) % 6, 0)]));
///     }
/// }
///
/// assert_eq!(PatternDatabase::build(&Ring, |_entries_filled| Ok::<(), Error>(()))?.moves, [0, 1, 2, 3, 2, 1]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternDatabase {
    /// By entry. 255 means that no goal can be reached, and 254 that it is at least that far.
    pub moves: Vec<u8>,
}

impl PatternDatabase {
    /// Fills the table on every core. `progress` hears how many entries are filled, many times a second, and its error ends the work.
    pub fn build<E: From<Error>>(
        pattern: &impl Pattern,
        mut progress: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut heard = Ok(());
        let (database, ended) = Self::search(pattern, &Context::new(Setup::default()), &mut |filled| {
            heard = progress(filled);
            heard.is_ok()
        })
        .map_err(Error::from)?;
        ended.map_err(Error::from)?;
        heard.map(|()| database)
    }

    /// The memory that building takes, with the table's own.
    pub fn building_bytes(pattern: &dyn Pattern) -> usize {
        pattern.entries() + 3 * size_of::<u64>() * word_count(pattern)
    }

    /// Searches while the `context` allows and it `goes_on`, and says how that ended. A table that was cut short has lower bounds.
    pub(super) fn search(
        pattern: &dyn Pattern,
        context: &Context,
        goes_on: &mut dyn FnMut(usize) -> bool,
    ) -> Result<(Self, Result<(), Halt>), Halt> {
        let (words, mut memory) = (word_count(pattern), context.memory());
        memory.set(Self::building_bytes(pattern))?;
        let mut moves = Vec::with_capacity(pattern.entries());
        prefer_huge_pages(&moves);
        moves.resize(pattern.entries(), UNREACHED);

        let search = Search::new(pattern)?;
        search.reach(&pattern.goals())?;
        let threads = if words > context.threshold(WORDS_A_TASK) { thread_count(context.threads(0)) } else { 1 };
        let (mut depth, mut filled, mut is_whole) = (0, 0, false);
        let ended = in_rounds(
            &mut vec![(); threads],
            |()| search.expand(&mut context.meter(), context),
            |_| {
                if !search.begin_round() {
                    is_whole = !search.begin_layer(&mut moves, depth, &mut filled);
                    depth += 1;
                }
                let is_over = is_whole || depth == UNREACHED - 1 || !goes_on(filled);
                Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            },
        );
        if !is_whole {
            moves.iter_mut().for_each(|moves| *moves = depth.min(*moves));
        }
        Ok((Self { moves }, ended))
    }
}

/// An entry has a power of two of bits, so that they lie in one word.
fn word_count(pattern: &dyn Pattern) -> usize {
    pattern.entries().saturating_mul(pattern.variants().next_power_of_two()).div_ceil(64)
}

/// What the threads share: three bits for each state, which stay in the cache where bytes would not.
struct Search<'a> {
    pattern: &'a dyn Pattern,
    entries: usize,
    /// The logarithm of the bits that an entry has.
    shift: u32,
    reached: Vec<AtomicU64>,
    /// Those that were reached before this layer began.
    entered: Vec<AtomicU64>,
    frontier: Vec<AtomicU64>,
    /// The first word of the frontier that no thread has taken, and the end of this round's.
    next_word: AtomicUsize,
    round_end: AtomicUsize,
}

impl<'a> Search<'a> {
    fn new(pattern: &'a dyn Pattern) -> Result<Self, Error> {
        if !(1..=64).contains(&pattern.variants()) {
            return Err(Error::BadPuzzle("an entry of a pattern must have from 1 to 64 variants".to_owned()));
        }
        let words = word_count(pattern);
        let bits = || {
            let mut bits = Vec::with_capacity(words);
            prefer_huge_pages(&bits);
            bits.resize_with(words, AtomicU64::default);
            bits
        };
        Ok(Self {
            pattern,
            entries: pattern.entries(),
            shift: pattern.variants().next_power_of_two().ilog2(),
            reached: bits(),
            entered: bits(),
            frontier: bits(),
            next_word: AtomicUsize::new(words),
            round_end: AtomicUsize::new(words),
        })
    }

    fn reach(&self, states: &[(usize, u8)]) -> Result<(), Error> {
        let shift = self.shift;
        states.iter().for_each(|&(entry, _)| prefetch(&self.reached, (entry << shift) / 64));
        for &(entry, variant) in states {
            if entry >= self.entries || usize::from(variant) >> shift > 0 {
                return Err(Error::BadPuzzle(format!("a pattern has no entry {entry} with a variant {variant}")));
            }
            let index = entry << shift | usize::from(variant);
            let (word, bit) = (&self.reached[index / 64], 1 << (index % 64));
            if word.load(Relaxed) & bit == 0 {
                word.fetch_or(bit, Relaxed);
            }
        }
        Ok(())
    }

    /// The entries that have bits in this word of a set, each with those bits.
    fn entries_in(&self, word: usize, mut bits: u64) -> impl Iterator<Item = (usize, u64)> {
        let (shift, mask) = (self.shift, u64::MAX >> (64 - (1 << self.shift)));
        std::iter::from_fn(move || {
            let first_bit = (bits != 0).then(|| bits.trailing_zeros() >> shift << shift)?;
            let variants = bits >> first_bit & mask;
            bits ^= variants << first_bit;
            Some(((64 * word + first_bit as usize) >> shift, variants))
        })
    }

    /// One thread's part of a round.
    fn expand(&self, meter: &mut Meter<'_>, context: &Context) -> Result<(), Halt> {
        let (mut states, mut found, end) = (Vec::new(), Vec::new(), self.round_end.load(Relaxed));
        while let first = self.next_word.fetch_add(WORDS_A_TASK, Relaxed)
            && first < end
        {
            states.clear();
            for word in first..end.min(first + WORDS_A_TASK) {
                states.extend(self.entries_in(word, self.frontier[word].load(Relaxed)));
            }
            for batch in states.chunks_mut(BATCH) {
                batch.iter().try_for_each(|_| meter.expand())?;
                found.clear();
                self.pattern.predecessors(batch, &mut found);
                self.reach(&found)?;
            }
            if self.shift > 0 {
                states.iter().for_each(|&(entry, variants)| self.close(entry, variants));
            }
            context.add_built(states.len() as u64);
        }
        Ok(())
    }

    /// Keeps variants that have been expanded out of later layers. Only the thread that has their word writes it.
    fn close(&self, entry: usize, variants: u64) {
        let (word, first_bit) = (&self.entered[(entry << self.shift) / 64], (entry << self.shift) % 64);
        word.store(word.load(Relaxed) | variants << first_bit, Relaxed);
    }

    /// Goes on to the next part of the frontier. False if there is none.
    fn begin_round(&self) -> bool {
        let first = self.round_end.load(Relaxed);
        self.next_word.store(first, Relaxed);
        self.round_end.store(self.frontier.len().min(first + WORDS_A_ROUND), Relaxed);
        first < self.frontier.len()
    }

    /// Enters what was reached in the last layer at this depth, and makes it the frontier. False if that is empty.
    fn begin_layer(&self, moves: &mut [u8], depth: u8, filled: &mut usize) -> bool {
        let mut any = 0;
        for (word, ((reached, entered), frontier)) in
            self.reached.iter().zip(&self.entered).zip(&self.frontier).enumerate()
        {
            let old = entered.load(Relaxed);
            let new = reached.load(Relaxed) & !old;
            for (entry, _) in self.entries_in(word, new) {
                *filled += usize::from(moves[entry] == UNREACHED);
                moves[entry] = depth.min(moves[entry]);
            }
            frontier.store(new, Relaxed);
            entered.store(old | new, Relaxed);
            any |= new;
        }
        self.round_end.store(0, Relaxed);
        self.begin_round();
        any != 0
    }
}
