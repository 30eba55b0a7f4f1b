//! The map, and which squares a seal can slide between.

use std::ops::Range;

/// A floe as it was drawn: its ice, its transmitter, and where each seal begins.
#[derive(Clone, Debug)]
pub struct Floe {
    /// The size of the drawing.
    pub(super) drawn: (usize, usize),
    /// The rows and columns of the drawing that hold any ice. Squares number this part row by row, from 1.
    pub(super) rows: Range<usize>,
    pub(super) cols: Range<usize>,
    /// The sea, row by row and column by column.
    sea_across: Ranked,
    sea_down: Ranked,
    pub(super) transmitter: u32,
    /// The father first.
    pub(super) seals: Vec<(char, u32)>,
}

/// Two squares with the same number for a way see each other across unbroken ice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Runs {
    pub across: u32,
    pub down: u32,
}

impl Floe {
    /// `lines` gives the drawing's rows, all of one length and with a father and a transmitter.
    pub(super) fn new<'a>(lines: impl Iterator<Item = &'a [u8]> + Clone) -> Self {
        let (mut drawn, mut first, mut end) = ((0, 0), (usize::MAX, usize::MAX), (0, 0));
        for (row, line) in lines.clone().enumerate() {
            drawn = (row + 1, line.len());
            let is_ice = |&mark: &u8| mark != b'.';
            if let (Some(left), Some(right)) = (line.iter().position(is_ice), line.iter().rposition(is_ice)) {
                (first, end) = ((first.0.min(row), first.1.min(left)), (row + 1, end.1.max(right + 1)));
            }
        }
        let (rows, cols) = (first.0..end.0, first.1..end.1);
        let (height, width) = (rows.len(), cols.len());
        let [mut across, mut down] = [(); 2].map(|()| vec![0u64; height * width / 64 + 1]);
        let (mut transmitter, mut seals) = (0, Vec::new());
        for (row, line) in lines.skip(rows.start).take(height).enumerate() {
            for (col, &mark) in line[cols.clone()].iter().enumerate() {
                let (by_row, by_col) = (row * width + col, col * height + row);
                match mark {
                    b'#' => {}
                    b'.' => {
                        across[by_row / 64] |= 1 << (by_row % 64);
                        down[by_col / 64] |= 1 << (by_col % 64);
                    }
                    b'*' => transmitter = by_row as u32 + 1,
                    b'D' => seals.insert(0, ('D', by_row as u32 + 1)),
                    _ => seals.push((mark.into(), by_row as u32 + 1)),
                }
            }
        }
        Self { drawn, rows, cols, sea_across: Ranked::new(across), sea_down: Ranked::new(down), transmitter, seals }
    }

    #[inline]
    pub(super) fn square_count(&self) -> usize {
        self.rows.len() * self.cols.len()
    }

    #[inline]
    pub(super) fn width(&self) -> u32 {
        (self.cols.end - self.cols.start) as u32
    }

    /// A bit for each square, row by row.
    pub(super) fn sea(&self) -> &[u64] {
        &self.sea_across.words
    }

    /// The row and column of a square.
    #[inline]
    pub(super) fn place(&self, square: u32) -> (u32, u32) {
        ((square - 1) / self.width(), (square - 1) % self.width())
    }

    /// The square at a row and column, if it is ice.
    pub(super) fn ice_at(&self, row: isize, col: isize) -> Option<u32> {
        let (row, col) = (usize::try_from(row).ok()?, usize::try_from(col).ok()?);
        let by_row = (row < self.rows.len() && col < self.cols.len()).then(|| row * self.cols.len() + col)?;
        (!self.sea_across.has(by_row)).then_some(by_row as u32 + 1)
    }

    /// A run's number counts the sea and the line ends before it, so no table grows with the map.
    #[inline]
    pub(super) fn runs(&self, square: u32) -> Runs {
        let (row, col) = self.place(square);
        let by_col = col as usize * self.rows.len() + row as usize;
        Runs { across: self.sea_across.before(square as usize - 1) + row, down: self.sea_down.before(by_col) + col }
    }
}

/// A bit set that can count its bits before any place.
#[derive(Clone, Debug)]
struct Ranked {
    words: Vec<u64>,
    before_word: Vec<u32>,
}

impl Ranked {
    fn new(words: Vec<u64>) -> Self {
        let count = |total: &mut u32, word: &u64| Some(std::mem::replace(total, *total + word.count_ones()));
        Self { before_word: words.iter().scan(0, count).collect(), words }
    }

    fn has(&self, place: usize) -> bool {
        self.words[place / 64] >> (place % 64) & 1 == 1
    }

    #[inline]
    fn before(&self, place: usize) -> u32 {
        self.before_word[place / 64] + (self.words[place / 64] & ((1 << (place % 64)) - 1)).count_ones()
    }
}
