use std::f64::consts::SQRT_2;

/// A step on a grid. North is towards the first row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the points of the compass")]
pub enum Heading {
    N,
    NE,
    E,
    SE,
    S,
    SW,
    W,
    NW,
}

impl Heading {
    pub(super) const ALL: [Self; 8] = [Self::N, Self::NE, Self::E, Self::SE, Self::S, Self::SW, Self::W, Self::NW];
    pub(super) const STRAIGHT: [Self; 4] = [Self::N, Self::E, Self::S, Self::W];

    /// The change of x and y.
    #[inline(always)]
    pub(super) fn step(self) -> (isize, isize) {
        [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)][self as usize]
    }

    #[inline(always)]
    pub(super) fn is_diagonal(self) -> bool {
        self as u8 % 2 == 1
    }

    #[inline(always)]
    pub(super) fn cost(self) -> f64 {
        static COSTS: [f64; 2] = [1.0, SQRT_2];
        COSTS[self as usize % 2]
    }

    /// After so many eighths of a turn, clockwise.
    #[inline(always)]
    pub(super) fn turned(self, eighths: usize) -> Self {
        Self::ALL[(self as usize + eighths) % 8]
    }

    /// Whether its bit is set.
    #[inline(always)]
    pub(super) fn is_among(self, headings: u8) -> bool {
        headings >> self as u8 & 1 == 1
    }
}
