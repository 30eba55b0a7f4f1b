//! What the operating system says about memory.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_family = "wasm", path = "wasm.rs")]
#[cfg_attr(not(any(target_os = "linux", target_family = "wasm")), path = "other.rs")]
mod system;

/// The bytes that are free in one source of memory, and its size.
struct Supply {
    free: u64,
    total: u64,
}

impl Supply {
    /// What is free after a reserve for everything else that lives there.
    fn spare(&self) -> u64 {
        let reserve = (self.total / 10).clamp(48 << 20, 1 << 30).min(self.total / 4);
        self.free.saturating_sub(reserve)
    }
}

/// The bytes that this process has in memory.
pub(crate) fn resident_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// The bytes that a search may still take, where the system says.
pub(super) fn spare_bytes() -> Option<u64> {
    system::supplies().map(|supply| supply.spare()).min()
}

pub(crate) fn is_machine_full() -> bool {
    spare_bytes() == Some(0)
}
