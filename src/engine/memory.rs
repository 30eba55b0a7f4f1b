//! The memory limit: what tables declare, and what the operating system sees.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::Reason;
use super::growth::Growth;
use crate::machine::{map_large_blocks, resident_bytes, return_free_memory, spare_bytes};

/// Growth by this much is first checked against the machine's free memory.
const LARGE_GROWTH: u64 = 4 << 20;
/// A search that holds less than this is not what fills a machine, and goes on however full that is.
const SMALL_SEARCH: u64 = 32 << 20;
/// Growth of the process that is put down to code and stacks.
const NOISE: u64 = 1 << 20;
/// Smaller blocks are too many to map one by one.
const LEAST_MAPPED: u64 = 128 << 10;
/// No search takes memory faster, in bytes a microsecond.
const FASTEST_GROWTH: u64 = 4000;
pub(super) const SHORTEST_AUDIT: Duration = Duration::from_micros(500);
pub(super) const LONGEST_AUDIT: Duration = Duration::from_millis(10);

/// Whether the machine is full, and a search that holds `bytes` is to blame.
pub(crate) fn fills_machine(bytes: u64) -> bool {
    bytes > SMALL_SEARCH && spare_bytes() == Some(0)
}

/// Fails if the machine has no room for `bytes` more, which no table declares: a route, or a vector's spare capacity.
#[inline]
pub(crate) fn must_have_room(bytes: usize) -> Result<(), Reason> {
    let is_short = bytes as u64 > SMALL_SEARCH / 2 && spare_bytes().is_some_and(|spare| bytes as u64 > spare);
    if is_short { Err(Reason::Memory) } else { Ok(()) }
}

/// A copy of a route's states, if the machine has room for one.
pub(crate) fn try_copy<S: Clone>(states: &[S]) -> Result<Vec<S>, Reason> {
    must_have_room(size_of_val(states)).map(|()| states.to_vec())
}

/// The bytes that one table holds, charged to the search's memory limit until this is dropped.
#[derive(Debug)]
pub struct Memory {
    ledger: Arc<Ledger>,
    bytes: u64,
}

impl Memory {
    pub(super) fn new(ledger: Arc<Ledger>) -> Self {
        Self { ledger, bytes: 0 }
    }

    /// Declares the table's size. Call it before growing: it fails if the limit or the machine has no room.
    #[inline]
    pub fn set(&mut self, bytes: usize) -> Result<(), Reason> {
        let bytes = bytes as u64;
        // Charging a little ahead makes most calls a comparison.
        if bytes <= self.bytes && self.bytes - bytes <= self.bytes / 4 + 256 { Ok(()) } else { self.recharge(bytes) }
    }

    /// Declares a table that exists already, and that an audit may therefore have counted.
    pub(crate) fn adopt(&mut self, bytes: usize) -> Result<(), Reason> {
        let Ledger { charged, uncharged, .. } = &*self.ledger;
        let _ = uncharged.fetch_update(Relaxed, Relaxed, |held| Some(held.saturating_sub(bytes as u64)));
        charged.fetch_add(bytes as u64, Relaxed);
        self.bytes += bytes as u64;
        self.ledger.charge(0)
    }

    /// As [`set`](Memory::set) for a table that need not grow, and does so only if `spare` bytes of the limit are then left.
    pub(crate) fn grow_if_roomy(&mut self, bytes: usize, spare: usize) -> bool {
        let wanted = (bytes as u64).saturating_sub(self.bytes);
        (wanted == 0 || self.ledger.left().is_none_or(|left| left >= wanted + spare as u64)) && self.set(bytes).is_ok()
    }

    /// The size up to which the table is paid for.
    pub(crate) fn covered(&self) -> usize {
        self.bytes.try_into().unwrap_or(usize::MAX)
    }

    #[cold]
    fn recharge(&mut self, bytes: u64) -> Result<(), Reason> {
        let bytes = bytes.saturating_add((bytes / 32).min(1 << 18) + 256);
        if bytes > self.bytes {
            self.ledger.charge(bytes - self.bytes)?;
        } else {
            self.ledger.refund(self.bytes - bytes);
        }
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.ledger.refund(self.bytes);
    }
}

/// What counts towards the limit beside the tables.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Counted {
    #[default]
    TablesOnly,
    /// What the search adds to the process, for states that may own a heap.
    OwnGrowth,
    /// All that the process holds beyond this many bytes.
    ProcessBeyond(u64),
}

/// The memory of a whole search.
#[derive(Debug)]
pub(super) struct Ledger {
    limit: Option<u64>,
    counted: Counted,
    growth: Growth,
    charged: AtomicU64,
    /// What counted at the last audit beyond the charges: the input, undeclared heaps, the allocator's own share.
    uncharged: AtomicU64,
    /// What tables have given up, and the allocator may still hold.
    freed: AtomicU64,
    peak: AtomicU64,
    audits: AtomicU64,
    /// What the machine could still give, where it says.
    spare_bytes: fn() -> Option<u64>,
}

impl Ledger {
    pub fn new(limit: Option<u64>, counted: Counted) -> Self {
        limit.into_iter().for_each(|limit| map_large_blocks((limit / 32).max(LEAST_MAPPED)));
        Self {
            limit,
            counted,
            growth: Growth::new(),
            charged: AtomicU64::new(0),
            uncharged: AtomicU64::new(0),
            freed: AtomicU64::new(0),
            peak: AtomicU64::new(0),
            audits: AtomicU64::new(0),
            spare_bytes,
        }
    }

    pub fn peak(&self) -> u64 {
        self.peak.load(Relaxed)
    }

    fn total(&self) -> u64 {
        self.charged.load(Relaxed) + self.uncharged.load(Relaxed)
    }

    pub fn left(&self) -> Option<u64> {
        Some(self.limit?.saturating_sub(self.total()))
    }

    fn refund(&self, bytes: u64) {
        self.charged.fetch_sub(bytes, Relaxed);
        if self.limit.is_some() {
            self.freed.fetch_add(bytes, Relaxed);
        }
    }

    fn charge(&self, bytes: u64) -> Result<(), Reason> {
        if let Some((left, limit)) = self.left().zip(self.limit)
            && let freed = self.freed.load(Relaxed)
            && freed > (limit / 16).max(NOISE)
            && freed.saturating_add(bytes) > left
        {
            self.review();
        }
        if bytes >= LARGE_GROWTH {
            let held = self.measure();
            if held.saturating_add(bytes) > SMALL_SEARCH && (self.spare_bytes)().is_some_and(|spare| bytes > spare) {
                return Err(Reason::Memory);
            }
        }
        let uncharged = self.uncharged.load(Relaxed);
        let most = self.limit.unwrap_or(u64::MAX).saturating_sub(uncharged);
        let add = |charged: u64| charged.checked_add(bytes).filter(|&sum| sum <= most);
        let before = self.charged.fetch_update(Relaxed, Relaxed, add).map_err(|_| Reason::Memory)?;
        self.peak.fetch_max(before + bytes + uncharged, Relaxed);
        Ok(())
    }

    /// Asks the operating system, which also sees what no table declared. Returns what the search holds.
    fn measure(&self) -> u64 {
        let tables = self.charged.load(Relaxed);
        let (seen, counted) = match self.counted {
            Counted::TablesOnly => (self.growth.bytes(tables), 0),
            Counted::OwnGrowth => {
                let grown = self.growth.bytes(tables);
                (grown, grown.saturating_sub(NOISE))
            }
            Counted::ProcessBeyond(baseline) => {
                let held = resident_bytes().saturating_sub(baseline);
                self.peak.fetch_max(held, Relaxed);
                (held, held)
            }
        };
        let charged = self.charged.load(Relaxed);
        self.uncharged.store(counted.saturating_sub(charged), Relaxed);
        seen.max(charged)
    }

    /// Gives what was freed back to the system, so that it is neither held beside new tables nor counted.
    pub fn review(&self) {
        self.freed.store(0, Relaxed);
        return_free_memory();
        if self.counted != Counted::TablesOnly {
            self.measure();
        }
    }

    /// Lets the next audit tell what this thread has taken.
    pub fn count_thread(&self) {
        if self.counted == Counted::OwnGrowth {
            self.growth.count_thread();
        }
    }

    /// Fails if the search is over its limit or fills the machine. Otherwise says how soon that could change.
    pub fn audit(&self) -> Result<Duration, Reason> {
        let held = self.measure();
        // The machine's figures cost more to read, and its reserve lasts several audits.
        let is_machine_due = self.audits.fetch_add(1, Relaxed) % 3 == 2;
        let fills_machine = is_machine_due && held > SMALL_SEARCH && (self.spare_bytes)() == Some(0);
        let total = self.total();
        if fills_machine || self.limit.is_some_and(|limit| total > limit) {
            return Err(Reason::Memory);
        }
        self.peak.fetch_max(total, Relaxed);
        let at_risk = self.left().filter(|_| self.counted != Counted::TablesOnly);
        let soonest = at_risk.map_or(LONGEST_AUDIT, |left| Duration::from_micros(left / FASTEST_GROWTH));
        Ok(soonest.clamp(SHORTEST_AUDIT, LONGEST_AUDIT))
    }
}

impl Drop for Ledger {
    /// The next search could fill what this one freed without growing, and so take that much more than its limit.
    fn drop(&mut self) {
        let was_large = self.limit.is_some_and(|limit| self.peak() > (limit / 16).max(LARGE_GROWTH));
        if self.counted == Counted::OwnGrowth && was_large {
            return_free_memory();
        }
    }
}

#[test]
fn a_full_machine_stops_only_a_large_search() {
    let mut ledger = Ledger::new(None, Counted::ProcessBeyond(u64::MAX));
    ledger.spare_bytes = || Some(0);
    let audits = || (0..3).try_for_each(|_| ledger.audit().map(drop));
    assert_eq!((ledger.charge(8 << 20), audits()), (Ok(()), Ok(())));
    assert_eq!(ledger.charge(30 << 20), Err(Reason::Memory));
    (0..30).for_each(|_| ledger.charge(1 << 20).unwrap());
    assert_eq!(audits(), Err(Reason::Memory));
}
