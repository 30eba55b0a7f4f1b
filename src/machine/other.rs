//! macOS, Windows and the other systems that `sysinfo` knows.

use std::sync::{LazyLock, Mutex};

use sysinfo::{MemoryRefreshKind, System};

use super::supply::Supply;

/// The bytes that this process has in memory.
pub(crate) fn resident_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

pub(super) fn supplies() -> impl Iterator<Item = Supply> {
    machine().into_iter()
}

fn machine() -> Option<Supply> {
    // Made once, since on macOS each `System` takes a reference to a Mach port.
    static SYSTEM: LazyLock<Option<Mutex<System>>> = LazyLock::new(|| System::new().ok().map(Mutex::new));
    let mut system = SYSTEM.as_ref()?.lock().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let total = system.total_memory();
    // Apple's "available" counts active pages, this search's among them, so it never runs low.
    let free = if cfg!(target_vendor = "apple") {
        total.saturating_sub(system.used_memory())
    } else {
        system.available_memory()
    };
    (total > 0).then_some(Supply { free, total })
}
