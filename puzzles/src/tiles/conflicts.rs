//! Linear conflicts. Tiles in their home line cannot pass each other, so all but a longest rising run of them must step
//! out and back. Those steps are across the line and not counted by the Manhattan distance, so rows and columns add.

use super::Places;
use super::shape::Shape;

/// A line's code has a digit in this base for each tile that belongs in it: its place along the line plus 1, or 0 if it
/// is elsewhere.
const BASE: usize = 6;
const CODES: usize = BASE.pow(5);

#[derive(Debug)]
pub(super) struct Conflicts {
    /// For each tile and square, what it adds to the codes of its home row and its home column.
    parts: Vec<[[u16; 2]; 32]>,
    /// Each tile's home row and column.
    lines: Vec<[u8; 2]>,
    extra_moves: Vec<u8>,
}

impl Conflicts {
    pub fn new(shape: Shape) -> Self {
        let place = |square: usize| [square / shape.cols, square % shape.cols];
        let part = |tile: usize, square: usize| {
            let (home, at) = (place(shape.home(tile)), place(square));
            let is_in = |line: usize| tile != 0 && square < shape.squares() && home[line] == at[line];
            [0, 1]
                .map(|line| if is_in(line) { ((at[1 - line] + 1) * BASE.pow(home[1 - line] as u32)) as u16 } else { 0 })
        };
        Self {
            parts: (0..shape.squares()).map(|tile| std::array::from_fn(|square| part(tile, square))).collect(),
            lines: (0..shape.squares()).map(|tile| place(shape.home(tile)).map(|line| line as u8)).collect(),
            extra_moves: (0..CODES).map(extra_moves).collect(),
        }
    }

    #[inline]
    pub fn extra_moves<P: Places>(&self, places: P) -> u32 {
        let mut codes = [[0u16; 8]; 2];
        for (tile, (parts, lines)) in self.parts.iter().zip(&self.lines).enumerate().take(P::MOST) {
            let [in_row, in_col] = parts[places.square(tile)];
            codes[0][usize::from(lines[0]) % 8] += in_row;
            codes[1][usize::from(lines[1]) % 8] += in_col;
        }
        codes.iter().flat_map(|codes| &codes[..5]).map(|&code| u32::from(self.extra_moves[usize::from(code)])).sum()
    }
}

fn extra_moves(code: usize) -> u8 {
    let places = [0, 1, 2, 3, 4].map(|digit| code / BASE.pow(digit) % BASE);
    // The longest rising run that ends at each tile.
    let mut longest = [0; 5];
    for tile in (0..5).filter(|&tile| places[tile] != 0) {
        longest[tile] =
            1 + (0..tile).filter(|&other| places[other] < places[tile]).map(|other| longest[other]).max().unwrap_or(0);
    }
    2 * (places.iter().filter(|&&place| place != 0).count() as u8 - longest.into_iter().max().unwrap_or(0))
}
