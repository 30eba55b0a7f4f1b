//! macOS, Windows and the other systems that `sysinfo` knows.

use std::sync::{LazyLock, Mutex};

use sysinfo::{MemoryRefreshKind, System};

use super::supply::Supply;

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
