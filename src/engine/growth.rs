//! What a search has added to the process, which shows the heaps that no puzzle declared.

use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::machine::{Faults, page_bytes, page_faults, resident_bytes};

/// The growth of the process since it was first measured, less what other threads caused.
///
/// A process grows by page faults, which Linux counts for each thread. So the search's share of the growth is its
/// threads' share of the faults. Elsewhere all the growth counts.
#[derive(Debug)]
pub(super) struct Growth {
    /// Tells this search from the others that a thread has worked for.
    search: u64,
    least_resident: AtomicU64,
    own_faults: AtomicU64,
    process_faults_before: OnceLock<u64>,
}

impl Growth {
    pub fn new() -> Self {
        static SEARCHES: AtomicU64 = AtomicU64::new(1);
        Self {
            search: SEARCHES.fetch_add(1, Relaxed),
            least_resident: AtomicU64::new(u64::MAX),
            own_faults: AtomicU64::new(0),
            process_faults_before: OnceLock::new(),
        }
    }

    /// Counts this thread's faults since its last call as the search's own.
    pub fn count_thread(&self) {
        thread_local! {
            static LAST: Cell<(u64, u64)> = const { Cell::new((0, 0)) };
        }
        let faults = page_faults(Faults::OfThread);
        let (search, before) = LAST.replace((self.search, faults));
        if search == self.search {
            self.own_faults.fetch_add(faults.saturating_sub(before), Relaxed);
        }
    }

    /// The growth so far, for a search whose tables have declared `table_bytes`.
    pub fn bytes(&self, table_bytes: u64) -> u64 {
        self.count_thread();
        let resident = resident_bytes();
        let grown = resident.saturating_sub(self.least_resident.fetch_min(resident, Relaxed));
        let process_faults = page_faults(Faults::OfProcess);
        let all_faults = process_faults.saturating_sub(*self.process_faults_before.get_or_init(|| process_faults));
        own_share(grown, self.own_faults.load(Relaxed), all_faults, page_bytes(), table_bytes)
    }
}

fn own_share(grown: u64, own_faults: u64, all_faults: u64, page_bytes: u64, table_bytes: u64) -> u64 {
    if own_faults >= all_faults {
        return grown;
    }
    let by_share = (grown as f64 * own_faults as f64 / all_faults as f64) as u64;
    // The share is too low if another thread faults without growing, and too high if its faults bring huge pages.
    // Only the search's tables ask for those.
    let in_small_pages = own_faults * page_bytes;
    by_share.clamp(in_small_pages, in_small_pages.saturating_add(table_bytes)).min(grown)
}

#[test]
fn other_threads_neither_add_to_a_search_nor_hide_it() {
    const MIB: u64 = 1 << 20;
    assert_eq!(own_share(100 * MIB, 0, 0, 0, 0), 100 * MIB, "no count of faults");
    assert_eq!(own_share(100 * MIB, 2560, 25_600, 4096, MIB), 10 * MIB, "another thread grows");
    assert_eq!(own_share(100 * MIB, 5, 50, 4096, 10 * MIB), 10 * MIB, "both in huge pages");
    assert_eq!(own_share(10 * MIB, 2560, 1_000_000, 4096, MIB), 10 * MIB, "another thread takes and frees");
    assert_eq!(own_share(1010 * MIB, 2560, 3060, 4096, MIB), 11 * MIB, "another thread grows in huge pages");
}
