/// The most squares in a tuple.
pub(super) const MOST_DIGITS: usize = 12;

/// One place on the board where a tuple is looked up.
#[derive(Clone, Debug)]
pub(super) struct View {
    pub first_weight: u32,
    /// The ways to read those squares, of which the least index counts. Each has the lowest digit first, which is the
    /// tuple's last square. Tuples are written from the corner outwards, so the tile that changes most moves the index
    /// least, and stays in one cache line.
    pub readings: Vec<Vec<usize>>,
    /// The tile of the digit 0, which also stands for smaller tiles.
    pub lowest: u8,
    /// The tile of the highest digit, which also stands for larger tiles.
    pub highest: u8,
}

impl View {
    pub fn radix(&self) -> u32 {
        u32::from(self.highest - self.lowest) + 1
    }
}
