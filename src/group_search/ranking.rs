//! Numbers the elements of a group without gaps, by their places in each level of its stabiliser chain.
//!
//! The first levels give a row, and the others a column. A move takes a row to a row, and leaves over an element of the
//! columns' subgroup, which does the same to every column of that row. So there are only as many maps of the columns as
//! there are columns.

use std::ops::Range;

use crate::engine::{Context, Reason};
use crate::group::{Chain, Level, Permutation, inverse, product};

const MOST_COLUMNS: f64 = 8192.0;

pub(super) struct Ranking {
    /// The chain's levels that have a choice.
    levels: Vec<Level>,
    /// How many of those give the row.
    split: usize,
    pub rows: usize,
    pub columns: usize,
}

impl Ranking {
    /// The one whose moves take the least room. The chain must be whole. `None` if the group is too large.
    pub fn new(chain: &Chain, moves: usize) -> Option<Self> {
        let levels: Vec<_> = chain.levels.iter().filter(|level| level.orbit.len() > 1).cloned().collect();
        let size = |levels: &[Level]| levels.iter().map(|level| level.orbit.len() as f64).product();
        let (split, rows, columns) = (0..=levels.len())
            .map(|split| (split, size(&levels[..split]), size(&levels[split..])))
            .filter(|&(_, rows, columns): &(_, f64, f64)| columns <= MOST_COLUMNS && rows < f64::from(u32::MAX))
            .min_by_key(|&(_, rows, columns)| move_bytes(rows as u64, columns as u64, moves))?;
        Some(Self { levels, split, rows: rows as usize, columns: columns as usize })
    }

    /// The bytes of its moves.
    pub fn bytes(&self, moves: usize) -> u64 {
        move_bytes(self.rows as u64, self.columns as u64, moves)
    }

    /// The row and the column of a position whose pieces are distinct. `None` if it is outside the group.
    pub fn rank(&self, labels: &[u16]) -> Option<(u32, u16)> {
        let places = inverse(labels);
        let images = &mut Vec::from_iter(self.bases().map(|base| places[base]));
        Some((self.sift(images, 0..self.split)?, self.sift(images, self.split..self.levels.len())? as u16))
    }

    /// By row and move: the next row, and the map of the columns.
    pub fn steps(&self, moves: &[Permutation], context: &Context) -> Result<(Vec<u32>, Vec<u16>), Reason> {
        let (undoings, mut meter) = (Vec::from_iter(moves.iter().map(|sources| inverse(sources))), context.watch());
        let count = self.rows * moves.len();
        let (mut rows, mut maps, mut moved) = (Vec::with_capacity(count), Vec::with_capacity(count), Vec::new());
        for row in 0..self.rows {
            meter.check()?;
            let images = self.images(row, 0..self.split);
            for undoing in &undoings {
                moved.clear();
                moved.extend(images.iter().map(|&image| undoing[usize::from(image)]));
                rows.push(self.sift(&mut moved, 0..self.split).expect("a whole chain"));
                maps.push(self.sift(&mut moved, self.split..self.levels.len()).expect("a whole chain") as u16);
            }
        }
        Ok((rows, maps))
    }

    /// By map and column, the next column.
    pub fn maps(&self) -> Vec<u16> {
        let levels = self.split..self.levels.len();
        let mut maps = Vec::with_capacity(self.columns * self.columns);
        maps.extend(0..self.columns as u16);
        let columns = Vec::from_iter((0..self.columns).map(|column| self.images(column, levels.clone())));
        // An element is one of a level's cosets, after an element of the later levels, whose maps are known.
        for level in self.levels[levels.clone()].iter().rev() {
            let later = maps.len();
            for [coset, _] in &level.cosets[1..] {
                let after = |images: &Vec<u16>| {
                    let moved = &mut product(coset, images);
                    self.sift(moved, levels.clone()).expect("a whole chain") as u16
                };
                let (map, first) = (Vec::from_iter(columns.iter().map(after)), maps.len());
                maps.extend_from_within(..later);
                maps[first..].iter_mut().for_each(|column| *column = map[usize::from(*column)]);
            }
        }
        maps
    }

    fn bases(&self) -> impl Iterator<Item = usize> {
        self.levels.iter().map(|level| level.base)
    }

    /// Where the element with this number in these levels takes the bases.
    fn images(&self, mut number: usize, levels: Range<usize>) -> Vec<u16> {
        let mut images: Vec<_> = self.bases().map(|base| base as u16).collect();
        for Level { cosets, .. } in self.levels[levels].iter().rev() {
            let [coset, _] = &cosets[number % cosets.len()];
            images.iter_mut().for_each(|image| *image = coset[usize::from(*image)]);
            number /= cosets.len();
        }
        images
    }

    /// An element's number in these levels. It leaves the images of what the later levels must do.
    #[inline]
    fn sift(&self, images: &mut [u16], levels: Range<usize>) -> Option<u32> {
        let mut number = 0;
        for (depth, level) in levels.clone().zip(&self.levels[levels]) {
            number = number * level.orbit.len() as u32 + level.sift(&mut images[depth..])? as u32;
        }
        Some(number)
    }
}

fn move_bytes(rows: u64, columns: u64, moves: usize) -> u64 {
    6 * rows * moves as u64 + 2 * columns * columns
}
