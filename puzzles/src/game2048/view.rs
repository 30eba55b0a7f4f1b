/// One image of one tuple.
#[derive(Debug)]
pub(super) struct View {
    pub first_weight: u32,
    /// The lowest digit of the index first, which is the tuple's last square. Tuples are written from the corner
    /// outwards, so the tile that changes most moves the index least, and stays in one cache line.
    pub squares: Vec<usize>,
}
