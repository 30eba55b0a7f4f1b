//! Fills a pattern database that is an array.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::Reason;
use crate::engine::{Context, Error, Halt, Meter};
use crate::machine::{prefer_huge_pages, prefetch};
use crate::registry::{in_rounds, thread_count};
use crate::tables::{Digit, MOST_TABLES, Placements, Places, UNREACHED};

/// A thread takes this many words of the frontier at a time.
const WORDS_A_TASK: usize = 256;

/// Appends the places of each predecessor of these labels. Returns false if a move does not cost 1.
pub(super) type Predecessors<'a> = dyn FnMut(&[u8], &mut Vec<Places>) -> bool + 'a;

impl Placements {
    /// Fills the next table by a breadth-first search back from the `goals`, on every core. Each thread gets its own
    /// `predecessors`. Gives `None` if a move does not cost 1, and otherwise the table and whether a limit cut it short.
    pub(super) fn search<'a>(
        &self,
        goals: &[Places],
        predecessors: &(dyn Fn() -> Box<Predecessors<'a>> + Sync),
        context: &Context,
    ) -> Result<Option<(Vec<u8>, bool)>, Halt> {
        let number = self.tables.len();
        let length = self.scheme.lengths().nth(number).unwrap_or(0);
        let (words, mut memory) = (length.div_ceil(64), context.memory());
        memory.set(length + 24 * words)?;
        let mut table = Vec::with_capacity(length);
        prefer_huge_pages(&table);
        table.resize(length, UNREACHED);

        let bits = || (0..words).map(|_| AtomicU64::new(0)).collect();
        let layer = Layer {
            placements: self,
            reached: bits(),
            frontier: bits(),
            next_word: AtomicUsize::new(words),
            has_other_cost: AtomicBool::new(false),
        };
        layer.reach(goals)?;
        let threads = if words > context.threshold(WORDS_A_TASK) { thread_count(context.threads(0)) } else { 1 };
        let (mut depth, mut is_whole, mut entered) = (0, false, vec![0; words]);
        let ended = in_rounds(
            &mut vec![(); threads],
            |()| layer.expand(&mut *predecessors(), &mut context.meter(), context),
            |_| {
                is_whole = !layer.turn(&mut table, &mut entered, depth);
                depth += 1;
                let is_over = is_whole || depth == UNREACHED - 1 || layer.has_other_cost.load(Relaxed);
                Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            },
        );
        if let Err(Halt::Fault(_) | Halt::Stopped(Reason::Cancelled)) = ended {
            ended.clone()?;
        }
        if !is_whole {
            table.iter_mut().for_each(|moves| *moves = depth.min(*moves));
        }
        Ok((!layer.has_other_cost.into_inner()).then_some((table, ended.is_err())))
    }
}

/// What the threads of a search share. Bits stay in the cache where the table's bytes would not.
struct Layer<'a> {
    placements: &'a Placements,
    reached: Vec<AtomicU64>,
    frontier: Vec<AtomicU64>,
    /// The first word of the frontier that no thread has taken.
    next_word: AtomicUsize,
    has_other_cost: AtomicBool,
}

impl Layer<'_> {
    fn reach(&self, states: &[Places]) -> Result<(), Halt> {
        let number = self.placements.tables.len() % MOST_TABLES;
        for index in states.iter().map(|places| places[number] as usize) {
            let lost = || Error::BadPuzzle("a move does more than rearrange the `labels`; `check` shows it".to_owned());
            let (word, bit) = (self.reached.get(index / 64).ok_or_else(lost)?, 1 << (index % 64));
            if word.load(Relaxed) & bit == 0 {
                word.fetch_or(bit, Relaxed);
            }
        }
        Ok(())
    }

    fn expand(
        &self,
        predecessors: &mut Predecessors<'_>,
        meter: &mut Meter<'_>,
        context: &Context,
    ) -> Result<(), Halt> {
        let (scheme, number) = (&self.placements.scheme, self.placements.tables.len());
        let (digits, rest) = &scheme.groups[number];
        let (mut labels, mut found) = (vec![*rest; scheme.squares], Vec::new());
        while let first = self.next_word.fetch_add(WORDS_A_TASK, Relaxed)
            && first < self.frontier.len()
        {
            let mut expanded = 0;
            for (word, bits) in self.frontier.iter().enumerate().skip(first).take(WORDS_A_TASK) {
                for index in ones(bits.load(Relaxed)).map(|bit| (64 * word + bit) as u32) {
                    meter.expand()?;
                    expanded += 1;
                    labels.fill(*rest);
                    digits.iter().fold(index, |higher, Digit { label, squares }| {
                        labels[usize::from(squares[(higher % squares.len() as u32) as usize])] = *label;
                        higher / squares.len() as u32
                    });
                    let known = found.len();
                    if !predecessors(&labels, &mut found) {
                        self.has_other_cost.store(true, Relaxed);
                        return Ok(());
                    }
                    found[known..].iter().for_each(|places| prefetch(&self.reached, places[number] as usize / 64));
                    if found.len() >= 64 {
                        self.reach(&found)?;
                        found.clear();
                    }
                }
            }
            context.add_built(expanded);
        }
        self.reach(&found)
    }

    /// Enters what was reached and is not yet `entered` at this depth, and makes it the frontier. False if that is empty.
    fn turn(&self, table: &mut [u8], entered: &mut [u64], depth: u8) -> bool {
        let mut any = 0;
        for (word, entries) in table.chunks_mut(64).enumerate() {
            let new = self.reached[word].load(Relaxed) & !entered[word] & u64::MAX >> (64 - entries.len());
            ones(new).for_each(|bit| entries[bit] = depth);
            self.frontier[word].store(new, Relaxed);
            entered[word] |= new;
            any |= new;
        }
        self.next_word.store(0, Relaxed);
        any != 0
    }
}

/// The places of the bits that are set.
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}
