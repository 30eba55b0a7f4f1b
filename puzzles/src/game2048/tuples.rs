//! N-tuple networks: a weight for each content of a few squares, shared between the board's mirror images.

use super::board::images;
#[cfg(target_arch = "x86_64")]
use super::shuffles::Shuffles;
use super::view::View;

/// Squares in one tuple.
const LONGEST: usize = 8;
const MOST_TUPLES: usize = 32;
const MOST_WEIGHTS: u64 = 1 << 29;

/// The tuples of one board, which has no more rows than columns.
#[derive(Debug)]
pub(super) struct Tuples {
    layout: String,
    /// Tiles are digits in this base. The highest digit also stands for larger tiles.
    radix: u8,
    views: Vec<View>,
    weight_count: usize,
    #[cfg(target_arch = "x86_64")]
    shuffles: Option<Shuffles>,
}

impl Tuples {
    /// Fails with the reason if the tuples do not suit the board.
    pub fn new(rows: usize, cols: usize, tuples: &[Vec<usize>]) -> Result<Self, String> {
        if !(1..=MOST_TUPLES).contains(&tuples.len()) {
            return Err(format!("`tuples` must list from 1 to {MOST_TUPLES} tuples"));
        }
        // A board of n squares all but never gets past the tile 2^n, and learning ends at 2^14.
        let radix = (rows * cols + 2).min(14) as u8;
        let (mut views, mut weight_count) = (Vec::new(), 0);
        for tuple in tuples {
            if !(1..=LONGEST).contains(&tuple.len()) || tuple.iter().any(|&square| square >= rows * cols) {
                let last = rows * cols - 1;
                return Err(format!("the tuple {tuple:?} must have 1 to {LONGEST} squares, each from 0 to {last}"));
            }
            let turned: Vec<Vec<_>> = tuple.iter().map(|&square| images(rows, cols, square).collect()).collect();
            views.extend((0..turned[0].len()).map(|image| View {
                first_weight: weight_count as u32,
                squares: turned.iter().rev().map(|square| square[image]).collect(),
            }));
            weight_count += u64::from(radix).pow(tuple.len() as u32);
        }
        if weight_count > MOST_WEIGHTS {
            return Err(format!("these tuples need {weight_count} weights, and the limit is {MOST_WEIGHTS}"));
        }
        let words = |tuple: &Vec<usize>| tuple.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
        Ok(Self {
            layout: format!("{}{}", heading(rows, cols), tuples.iter().map(words).collect::<Vec<_>>().join(", ")),
            #[cfg(target_arch = "x86_64")]
            shuffles: (rows * cols <= 32).then(|| Shuffles::new(&views, radix)).flatten(),
            radix,
            views,
            weight_count: weight_count as usize,
        })
    }

    /// The tuples that a file's layout names, if it is for this board.
    pub fn from_layout(rows: usize, cols: usize, layout: &str) -> Option<Self> {
        let tuple = |words: &str| words.split(' ').map(|square| square.parse().ok()).collect();
        let tuples: Option<Vec<_>> = layout.strip_prefix(&heading(rows, cols))?.split(", ").map(tuple).collect();
        Self::new(rows, cols, &tuples?).ok()
    }

    /// Every straight run of four squares and every 2x2 block, one of each set of mirror images, from the edge inwards.
    pub fn usual(rows: usize, cols: usize) -> Vec<Vec<usize>> {
        let mut tuples: Vec<Vec<usize>> = Vec::new();
        let sorted = |mut squares: Vec<usize>| {
            squares.sort_unstable();
            squares
        };
        for corner in 0..rows * cols {
            let (row, col) = (corner / cols, corner % cols);
            for (height, width) in [(2, 2), (1, cols.min(4)), (rows.min(4), 1)] {
                let block = (0..height * width).map(|place| corner + place / width * cols + place % width);
                let block: Vec<usize> = block.collect();
                let is_image_of = |tuple: &Vec<usize>| {
                    let image =
                        |turn| tuple.iter().filter_map(|&square| images(rows, cols, square).nth(turn)).collect();
                    (0..8).any(|turn| sorted(image(turn)) == block)
                };
                if block.len() > 2 && row + height <= rows && col + width <= cols && !tuples.iter().any(is_image_of) {
                    tuples.push(block);
                }
            }
        }
        tuples.truncate(MOST_TUPLES);
        tuples
    }

    pub fn layout(&self) -> &str {
        &self.layout
    }

    pub fn weight_count(&self) -> usize {
        self.weight_count
    }

    /// The active weights by vector instructions. False if this processor or this board has no such path.
    #[inline(always)]
    pub fn active_in_nibbles(&self, board: u128, out: &mut impl Extend<u32>) -> bool {
        #[cfg(target_arch = "x86_64")]
        if let Some(shuffles) = &self.shuffles {
            shuffles.active(board, out);
            return true;
        }
        let _ = (board, out);
        false
    }

    pub fn active(&self, tiles: &[u8], out: &mut impl Extend<u32>) {
        let digit =
            |index: u32, &square: &usize| index * u32::from(self.radix) + u32::from(tiles[square].min(self.radix - 1));
        out.extend(self.views.iter().map(|view| view.first_weight + view.squares.iter().rev().fold(0, digit)));
    }
}

fn heading(rows: usize, cols: usize) -> String {
    format!("2048 on {rows}x{cols} with tuples ")
}
