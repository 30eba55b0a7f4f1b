//! The few calls that only Linux answers. Those that `nix` lacks go to the C library.
#![allow(unsafe_code)]

/// Whose page faults to count.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Faults {
    OfThread,
    OfProcess,
}

/// How many pages have been touched for the first time, or 0 if the system does not say.
pub(crate) fn page_faults(whose: Faults) -> u64 {
    #[cfg(target_os = "linux")]
    {
        use nix::sys::resource::{UsageWho, getrusage};
        let who = if whose == Faults::OfThread { UsageWho::RUSAGE_THREAD } else { UsageWho::RUSAGE_SELF };
        getrusage(who).map_or(0, |usage| usage.minor_page_faults() as u64)
    }
    #[cfg(not(target_os = "linux"))]
    {
        let _ = whose;
        0
    }
}

/// The size of a page that is not huge.
pub(crate) fn page_bytes() -> u64 {
    #[cfg(target_os = "linux")]
    return nix::unistd::sysconf(nix::unistd::SysconfVar::PAGE_SIZE).ok().flatten().map_or(0, |bytes| bytes as u64);
    #[cfg(not(target_os = "linux"))]
    0
}

/// The nanoseconds at the last tick of the kernel's timer. This takes a third of the time of the precise clock.
#[inline]
pub(crate) fn coarse_clock() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return nanoseconds(nix::time::ClockId::CLOCK_MONOTONIC_COARSE);
    #[cfg(not(target_os = "linux"))]
    None
}

/// The nanoseconds for which this thread has had a core.
pub(crate) fn thread_clock() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return nanoseconds(nix::time::ClockId::CLOCK_THREAD_CPUTIME_ID);
    #[cfg(not(target_os = "linux"))]
    None
}

/// Through the C library. `rustix` finds the kernel's clock by itself, and that crashes under Valgrind.
#[cfg(target_os = "linux")]
#[inline]
fn nanoseconds(clock: nix::time::ClockId) -> Option<u64> {
    clock.now().ok().map(|time| time.tv_sec() as u64 * 1_000_000_000 + time.tv_nsec() as u64)
}

/// Has the allocator give its free pages back to the system.
pub(crate) fn return_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: this touches no memory that is in use, and any thread may call it at any time.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Has the allocator map each block of at least `bytes` by itself, from now on.
///
/// Once glibc has freed a large block, it takes blocks of up to 32 MiB from its heap. There a table that grows is copied, and
/// the old copies stay in memory.
pub(crate) fn map_large_blocks(bytes: u64) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
        static LEAST: AtomicU64 = AtomicU64::new(32 << 20);
        if bytes < LEAST.fetch_min(bytes, Relaxed) {
            // SAFETY: these take the allocator's lock, and only change where later blocks come from.
            unsafe {
                libc::mallopt(libc::M_MMAP_THRESHOLD, bytes as libc::c_int);
                libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * bytes as libc::c_int);
            }
        }
    }
    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    let _ = bytes;
}
