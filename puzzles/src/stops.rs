//! Where a straight run along a map must stop, found a word of bits at a time.

/// The squares of a map, line after line, with a bit for each way along the lines. A square from which a run cannot go on must be a stop.
#[derive(Clone, Debug)]
pub(crate) struct Stops([Vec<u64>; 2]);

impl Stops {
    /// `stops_at` gives each square a bit for runs forwards, and above it one for runs backwards.
    pub fn new(mut stops_at: impl Iterator<Item = u8>, squares: usize) -> Self {
        let mut planes = [(); 2].map(|()| Vec::with_capacity(squares.div_ceil(64)));
        for _ in 0..squares.div_ceil(64) {
            let mut bytes = [0; 64];
            bytes.iter_mut().zip(&mut stops_at).for_each(|(byte, stops)| *byte = stops);
            for (way, plane) in planes.iter_mut().enumerate() {
                // The product gathers a bit of each byte in its top byte.
                let gather = |eight: &[u8; 8]| {
                    (u64::from_le_bytes(*eight) >> way & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080)
                        >> 56
                };
                plane.push(bytes.as_chunks().0.iter().rev().fold(0, |word, eight| word << 8 | gather(eight)));
            }
        }
        Self(planes)
    }

    pub fn set(&mut self, square: usize, stops: u8) {
        for (way, plane) in self.0.iter_mut().enumerate() {
            let word = &mut plane[square / 64];
            *word = *word & !(1 << (square % 64)) | u64::from(stops >> way & 1) << (square % 64);
        }
    }

    /// The steps to the next stop, from a square that can be left that way.
    #[inline(always)]
    pub fn steps(&self, square: u32, is_forwards: bool) -> u32 {
        let (plane, first) = if is_forwards { (&self.0[0], square + 1) } else { (&self.0[1], square - 1) };
        let mut word = first as usize / 64;
        let mut bits = plane[word] & if is_forwards { u64::MAX << (first % 64) } else { u64::MAX >> (63 - first % 64) };
        while bits == 0 {
            word = if is_forwards { word + 1 } else { word - 1 };
            bits = plane[word];
        }
        if is_forwards {
            word as u32 * 64 + bits.trailing_zeros() - square
        } else {
            square - word as u32 * 64 - bits.ilog2()
        }
    }
}
