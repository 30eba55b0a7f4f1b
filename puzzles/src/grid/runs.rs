//! Straight runs along a map's rows and columns.

use super::Heading;
use crate::stops::Stops;

#[derive(Clone, Debug)]
pub(super) struct Runs {
    width: u32,
    height: u32,
    rows: Stops,
    columns: Stops,
}

/// Of a bit for each heading, those for the two ways along a row or a column.
#[inline(always)]
fn along(stops: u8, [forwards, backwards]: [Heading; 2]) -> u8 {
    (stops >> forwards as u8 & 1) | (stops >> backwards as u8 & 1) << 1
}

const ROW: [Heading; 2] = [Heading::E, Heading::W];
const COLUMN: [Heading; 2] = [Heading::S, Heading::N];

impl Runs {
    /// Each square has a bit in `stops` for each heading whose runs stop on it.
    pub fn new((width, height): (usize, usize), stops: Vec<u8>) -> Self {
        // In tiles, since a column has one square in each line of the cache.
        let mut turned = vec![0; stops.len()];
        for (band, rows) in stops.chunks(32 * width).enumerate() {
            for x in 0..width {
                let column = turned[x * height + 32 * band..].iter_mut();
                column.zip(rows.chunks_exact(width)).for_each(|(turned, row)| *turned = row[x]);
            }
        }
        let lines = |stops: &[u8], line| Stops::new(stops.iter().map(|&stops| along(stops, line)), stops.len());
        Self { width: width as u32, height: height as u32, rows: lines(&stops, ROW), columns: lines(&turned, COLUMN) }
    }

    pub fn set(&mut self, (x, y): (usize, usize), stops: u8) {
        self.rows.set(y * self.width as usize + x, along(stops, ROW));
        self.columns.set(x * self.height as usize + y, along(stops, COLUMN));
    }

    /// The steps to the next stop along a straight heading, from a square that can be left that way.
    #[inline(always)]
    pub fn steps(&self, (x, y): (u32, u32), heading: Heading) -> u32 {
        match heading {
            Heading::E | Heading::W => self.rows.steps(y * self.width + x, heading == Heading::E),
            _ => self.columns.steps(x * self.height + y, heading == Heading::S),
        }
    }
}
