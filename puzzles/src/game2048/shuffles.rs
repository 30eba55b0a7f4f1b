//! Tuple indices by AVX2, eight at a time. The tests hold it equal to the plain code in `tuples.rs`.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::view::{MOST_DIGITS, View};

/// For each four digits, byte shuffles that fetch them from the even squares and from the odd ones.
type Reading = [[__m256i; 2]; MOST_DIGITS / 4];

/// Up to eight views, one in each 32-bit lane.
#[derive(Clone, Debug)]
struct Group {
    views: usize,
    readings: Vec<Reading>,
    /// Whether a view has more than eight digits.
    is_long: bool,
    /// In every byte of the lane.
    lowest: __m256i,
    highest: __m256i,
    /// The factors that join digits in twos, those in fours, and those in eights.
    factors: [__m256i; 3],
    first_weights: __m256i,
}

impl Group {
    fn new(views: &[View]) -> Self {
        let lanes = |lane: &dyn Fn(&View) -> u32| {
            let lanes: [u32; 8] = std::array::from_fn(|place| views.get(place).map_or(0, lane));
            // SAFETY: the sizes agree, and any bits are a valid vector of integers.
            unsafe { transmute::<[u32; 8], __m256i>(lanes) }
        };
        let fetch = |reading: usize, first_digit: usize, parity: usize| {
            lanes(&|view| {
                let squares = &view.readings[reading % view.readings.len()];
                let square = |digit| squares.get(first_digit + digit).filter(|&square| square % 2 == parity);
                // A shuffle writes 0 where its control byte has the top bit set.
                u32::from_le_bytes([0, 1, 2, 3].map(|digit| square(digit).map_or(0x80, |square| (square / 2) as u8)))
            })
        };
        let reading = |reading| std::array::from_fn(|four| [0, 1].map(|parity| fetch(reading, 4 * four, parity)));
        Self {
            views: views.len(),
            readings: (0..views.iter().map(|view| view.readings.len()).fold(0, usize::max)).map(reading).collect(),
            is_long: views.iter().any(|view| view.readings[0].len() > 8),
            lowest: lanes(&|view| u32::from_le_bytes([view.lowest; 4])),
            highest: lanes(&|view| u32::from_le_bytes([view.highest; 4])),
            factors: [
                lanes(&|view| (1 | view.radix() << 8) * 0x1_0001),
                lanes(&|view| 1 | view.radix().pow(2) << 16),
                lanes(&|view| view.radix().pow(4)),
            ],
            first_weights: lanes(&|view| view.first_weight),
        }
    }

    /// `even` and `odd` have the tiles of those squares, a byte each, in both halves.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn indices(&self, even: __m256i, odd: __m256i) -> [u32; 8] {
        let [two, four, eight] = self.factors;
        let four_digits = |[from_even, from_odd]: [__m256i; 2]| {
            let tiles = _mm256_or_si256(_mm256_shuffle_epi8(even, from_even), _mm256_shuffle_epi8(odd, from_odd));
            let digits = _mm256_subs_epu8(_mm256_min_epu8(tiles, self.highest), self.lowest);
            _mm256_madd_epi16(_mm256_maddubs_epi16(digits, two), four)
        };
        let join = |low, high| _mm256_add_epi32(low, _mm256_mullo_epi32(high, eight));
        let mut least = _mm256_set1_epi32(-1);
        for &[low, middle, high] in &self.readings {
            let above = if self.is_long { join(four_digits(middle), four_digits(high)) } else { four_digits(middle) };
            least = _mm256_min_epu32(least, join(four_digits(low), above));
        }
        // SAFETY: the sizes agree, and any bits are valid integers.
        unsafe { transmute::<__m256i, [u32; 8]>(_mm256_add_epi32(least, self.first_weights)) }
    }
}

/// A value of this type proves that the processor has AVX2.
#[derive(Clone, Debug)]
pub(super) struct Shuffles(Vec<Group>);

impl Shuffles {
    pub fn new(views: &[View]) -> Option<Self> {
        is_x86_feature_detected!("avx2").then(|| Self(views.chunks(8).map(Group::new).collect()))
    }

    #[inline(always)]
    pub fn active(&self, board: u128, out: &mut impl Extend<u32>) {
        // SAFETY: `new` makes a value only where AVX2 was detected.
        unsafe { self.active_with_avx2(board, out) }
    }

    #[target_feature(enable = "avx2")]
    fn active_with_avx2(&self, board: u128, out: &mut impl Extend<u32>) {
        let bytes = _mm256_broadcastsi128_si256(_mm_set_epi64x((board >> 64) as i64, board as i64));
        let tiles = |bytes| _mm256_and_si256(bytes, _mm256_set1_epi8(15));
        let (even, odd) = (tiles(bytes), tiles(_mm256_srli_epi16(bytes, 4)));
        for group in &self.0 {
            let indices = group.indices(even, odd);
            if group.views == 8 { out.extend(indices) } else { out.extend(indices[..group.views].iter().copied()) }
        }
    }
}
