//! Hints to the processor and the kernel. Neither changes what any memory holds.
#![allow(unsafe_code)]

use std::hash::{Hash, Hasher};

/// The size from which a vector asks for huge pages.
pub(crate) const HUGE_FROM: usize = 4 << 20;

/// Starts to load `items[index]` into the cache. An index out of range is harmless.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    prefetch_at(items.as_ptr().wrapping_add(index));
}

#[inline(always)]
fn prefetch_at<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch accepts any address and never faults, and every x86-64 processor has SSE.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: `prfm` accepts any address, never faults and writes nothing.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{0}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// Starts to load a value that may span a few lines of the cache.
#[inline(always)]
pub(crate) fn prefetch_whole<T>(value: &T) {
    let first = std::ptr::from_ref(value).cast::<u8>();
    let last = size_of::<T>().clamp(1, 256) - 1;
    (0..last).step_by(64).chain([last]).for_each(|offset| prefetch_at(first.wrapping_add(offset)));
}

/// Starts to load the blocks that `value` owns on the heap. Its `Hash` says where they are.
#[inline(always)]
pub(crate) fn prefetch_owned(value: &impl Hash) {
    struct Prefetcher;

    impl Hasher for Prefetcher {
        #[inline(always)]
        fn write(&mut self, bytes: &[u8]) {
            // An empty vector points nowhere, and finding that out is slow.
            if !bytes.is_empty() {
                prefetch(bytes, 0);
            }
        }
        #[inline(always)]
        fn write_usize(&mut self, _: usize) {}
        fn finish(&self) -> u64 {
            0
        }
    }

    value.hash(&mut Prefetcher);
}

/// Asks Linux to back a large vector with huge pages, which saves most page faults and TLB misses.
pub(crate) fn prefer_huge_pages<T>(items: &Vec<T>) {
    let bytes = items.capacity() * size_of::<T>();
    #[cfg(target_os = "linux")]
    if bytes >= HUGE_FROM {
        // Whole pages, outwards: advice on part of a mapping splits it, and `realloc` would then have to copy.
        let lead = items.as_ptr().addr() % 4096;
        let first_page = items.as_ptr().cast::<libc::c_void>().wrapping_byte_sub(lead).cast_mut();
        // SAFETY: this advice changes neither the contents nor the validity of any page, and a bad range only fails.
        unsafe { libc::madvise(first_page, lead + bytes + size_of::<usize>(), libc::MADV_HUGEPAGE) };
    }
    let _ = bytes;
}
