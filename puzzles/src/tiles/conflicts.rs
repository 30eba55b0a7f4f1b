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
    /// For each tile and square, what it adds to the codes of the five rows and the five columns, which have 16 bits each.
    parts: Vec<[[u64; 3]; 32]>,
    extra_moves: Vec<u8>,
}

impl Conflicts {
    pub fn new(shape: Shape) -> Self {
        let place = |square: usize| [square / shape.cols, square % shape.cols];
        let part = |tile: usize, square: usize| {
            let (home, at) = (place(shape.home(tile)), place(square));
            let is_in = |line: usize| tile != 0 && square < shape.squares() && home[line] == at[line];
            let mut part = [0; 3];
            for line in [0, 1].into_iter().filter(|&line| is_in(line)) {
                let (code, digit) = (5 * line + home[line], (at[1 - line] + 1) * BASE.pow(home[1 - line] as u32));
                part[code / 4] |= (digit as u64) << (16 * (code % 4));
            }
            part
        };
        Self {
            parts: (0..shape.squares()).map(|tile| std::array::from_fn(|square| part(tile, square))).collect(),
            extra_moves: (0..CODES).map(extra_moves).collect(),
        }
    }

    #[inline]
    pub fn extra_moves<P: Places>(&self, places: P) -> u32 {
        let mut codes = [0; 3];
        for (tile, parts) in self.parts.iter().enumerate().take(P::MOST) {
            let [first, second, third] = parts[places.square(tile)];
            codes = [codes[0] + first, codes[1] + second, codes[2] + third];
        }
        (0..10)
            .map(|code| u32::from(self.extra_moves[usize::from((codes[code / 4] >> (16 * (code % 4))) as u16)]))
            .sum()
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
