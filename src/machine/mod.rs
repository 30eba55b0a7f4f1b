//! The processor and the operating system: hashes, hints, memory, clocks, locks and files.

mod calls;
mod hashing;
mod hints;
mod mutex;
pub(crate) mod storage;
mod supply;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_family = "wasm", path = "wasm.rs")]
#[cfg_attr(not(any(target_os = "linux", target_family = "wasm")), path = "other.rs")]
mod system;

pub(crate) use calls::{
    Faults, coarse_clock, map_large_blocks, page_bytes, page_faults, return_free_memory, thread_clock,
};
pub(crate) use hashing::{HashMap, HashSet, hash_bytes, hash_of};
pub(crate) use hints::{HUGE_FROM, prefer_huge_pages, prefetch, prefetch_owned, prefetch_whole};
pub(crate) use mutex::lock;
pub(crate) use system::resident_bytes;

/// The bytes that a search may still take, where the system says.
pub(crate) fn spare_bytes() -> Option<u64> {
    system::supplies().map(|supply| supply.spare()).min()
}

#[test]
fn hints_and_calls_to_the_allocator_leave_memory_as_it_was() {
    map_large_blocks(16 << 20);
    let lists = vec![Vec::new(), vec![7u8; 100], vec![7; HUGE_FROM + 1]];
    prefetch_owned(&lists[..2].to_vec());
    for list in &lists {
        prefer_huge_pages(list);
        [0, list.len(), usize::MAX].into_iter().for_each(|index| prefetch(list, index));
    }
    return_free_memory();
    assert!(lists.iter().flatten().all(|&byte| byte == 7));
}
