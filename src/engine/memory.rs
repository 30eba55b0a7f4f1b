use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Reason;
use super::machine::{is_machine_full, resident_bytes, spare_bytes};

/// Growth by this much is first checked against the machine's free memory.
const LARGE_GROWTH: u64 = 4 << 20;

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

    #[cold]
    fn recharge(&mut self, bytes: u64) -> Result<(), Reason> {
        let bytes = bytes.saturating_add((bytes / 32).min(1 << 18) + 256);
        if bytes > self.bytes {
            self.ledger.charge(bytes - self.bytes)?;
        } else {
            self.ledger.charged.fetch_sub(self.bytes - bytes, Relaxed);
        }
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.ledger.charged.fetch_sub(self.bytes, Relaxed);
    }
}

/// The memory of a whole search.
#[derive(Debug)]
pub(super) struct Ledger {
    limit: Option<u64>,
    process_baseline: Option<u64>,
    charged: AtomicU64,
    /// What the process held at the last audit beyond its baseline and the charges: the input, undeclared heaps.
    uncharged: AtomicU64,
    peak: AtomicU64,
    audits: AtomicU64,
}

impl Ledger {
    pub fn new(limit: Option<u64>, process_baseline: Option<u64>) -> Self {
        let zero = || AtomicU64::new(0);
        Self { limit, process_baseline, charged: zero(), uncharged: zero(), peak: zero(), audits: zero() }
    }

    pub fn peak(&self) -> u64 {
        self.peak.load(Relaxed)
    }

    pub fn left(&self) -> Option<u64> {
        Some(self.limit?.saturating_sub(self.charged.load(Relaxed) + self.uncharged.load(Relaxed)))
    }

    fn charge(&self, bytes: u64) -> Result<(), Reason> {
        if bytes >= LARGE_GROWTH {
            self.measure_process();
            if spare_bytes().is_some_and(|spare| bytes > spare) {
                return Err(Reason::Memory);
            }
        }
        if self.left().is_some_and(|left| bytes > left) {
            return Err(Reason::Memory);
        }
        let charged = self.charged.fetch_add(bytes, Relaxed) + bytes;
        self.peak.fetch_max(charged + self.uncharged.load(Relaxed), Relaxed);
        Ok(())
    }

    fn measure_process(&self) -> u64 {
        let held = self.process_baseline.map_or(0, |baseline| resident_bytes().saturating_sub(baseline));
        self.uncharged.store(held.saturating_sub(self.charged.load(Relaxed)), Relaxed);
        self.peak.fetch_max(held, Relaxed);
        held
    }

    /// Asks the operating system, which also sees what no table declared.
    pub fn audit(&self) -> Result<(), Reason> {
        let held = self.measure_process();
        // The machine's figures cost more to read, and its reserve lasts several audits.
        let is_full = self.audits.fetch_add(1, Relaxed) % 3 == 2 && is_machine_full();
        if is_full || self.limit.is_some_and(|limit| held > limit) { Err(Reason::Memory) } else { Ok(()) }
    }
}
