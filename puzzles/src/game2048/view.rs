/// The most squares in a tuple.
pub(super) const MOST_DIGITS: usize = 12;

/// One image of one tuple.
#[derive(Clone, Debug)]
pub(super) struct View {
    pub first_weight: u32,
    /// The lowest digit of the index first, which is the tuple's last square. Tuples are written from the corner
    /// outwards, so the tile that changes most moves the index least, and stays in one cache line.
    pub squares: Vec<usize>,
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
