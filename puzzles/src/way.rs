/// One of the four ways on a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Way {
    /// Towards the first row.
    Up,
    /// Towards the first column.
    Left,
    /// Towards the last column.
    Right,
    /// Towards the last row.
    Down,
}

impl Way {
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];

    /// `U`, `L`, `R` or `D`.
    pub fn letter(self) -> char {
        ['U', 'L', 'R', 'D'][self as usize]
    }

    #[inline]
    pub(crate) fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    /// The change of row and column.
    #[inline]
    pub(crate) fn step(self) -> (isize, isize) {
        [(-1, 0), (0, -1), (0, 1), (1, 0)][self as usize]
    }
}
