/// The bytes that are free in one source of memory, and its size.
pub(super) struct Supply {
    pub free: u64,
    pub total: u64,
}

impl Supply {
    /// What is free after a reserve for everything else that lives there.
    pub fn spare(&self) -> u64 {
        let reserve = (self.total / 10).clamp(48 << 20, 1 << 30).min(self.total / 4);
        self.free.saturating_sub(reserve)
    }
}
