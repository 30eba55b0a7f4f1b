//! Tuple indices by AVX2, eight at a time. The tests hold it equal to the plain code in `tuples.rs`.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::view::View;

/// Eight views, one in each 32-bit lane.
#[derive(Debug)]
struct Group {
    /// Byte shuffles that fetch a view's first four digits from the even squares and from the odd ones, then its last
    /// four likewise.
    fetch: [__m256i; 4],
    first_weights: __m256i,
}

/// A value of this type proves that the processor has AVX2.
#[derive(Debug)]
pub(super) struct Shuffles {
    groups: Vec<Group>,
    /// Views come in fours, so the last group may be half empty.
    ends_with_half: bool,
    radix: i32,
}

impl Shuffles {
    pub fn new(views: &[View], radix: u8) -> Option<Self> {
        let group = |views: &[View]| {
            // A shuffle writes 0 where its control byte has the top bit set.
            let (mut fetch, mut first_weights) = ([[0x80u8; 32]; 4], [0u32; 8]);
            for (lane, view) in views.iter().enumerate() {
                first_weights[lane] = view.first_weight;
                for (digit, square) in view.squares.iter().enumerate() {
                    fetch[digit / 4 * 2 + square % 2][lane * 4 + digit % 4] = (square / 2) as u8;
                }
            }
            // SAFETY: the sizes agree, and any bits are a valid vector of integers.
            unsafe {
                Group {
                    fetch: transmute::<[[u8; 32]; 4], [__m256i; 4]>(fetch),
                    first_weights: transmute::<[u32; 8], __m256i>(first_weights),
                }
            }
        };
        is_x86_feature_detected!("avx2").then(|| Self {
            groups: views.chunks(8).map(group).collect(),
            ends_with_half: !views.len().is_multiple_of(8),
            radix: radix.into(),
        })
    }

    #[inline(always)]
    pub fn active(&self, board: u128, out: &mut impl Extend<u32>) {
        // SAFETY: `new` makes a value only where AVX2 was detected.
        unsafe { self.active_with_avx2(board, out) }
    }

    #[target_feature(enable = "avx2")]
    fn active_with_avx2(&self, board: u128, out: &mut impl Extend<u32>) {
        let radix = self.radix;
        let bytes = _mm256_broadcastsi128_si256(_mm_set_epi64x((board >> 64) as i64, board as i64));
        let digits =
            |bytes| _mm256_min_epu8(_mm256_and_si256(bytes, _mm256_set1_epi8(15)), _mm256_set1_epi8(radix as i8 - 1));
        let (even, odd) = (digits(bytes), digits(_mm256_srli_epi16(bytes, 4)));
        let (pair, quad) = (_mm256_set1_epi16((1 | radix << 8) as i16), _mm256_set1_epi32(1 | radix.pow(2) << 16));
        let four_digits = |from_even, from_odd| {
            let fetched = _mm256_or_si256(_mm256_shuffle_epi8(even, from_even), _mm256_shuffle_epi8(odd, from_odd));
            _mm256_madd_epi16(_mm256_maddubs_epi16(fetched, pair), quad)
        };
        let indices = |Group { fetch, first_weights }: &Group| {
            let high = _mm256_mullo_epi32(four_digits(fetch[2], fetch[3]), _mm256_set1_epi32(radix.pow(4)));
            let indices = _mm256_add_epi32(_mm256_add_epi32(four_digits(fetch[0], fetch[1]), high), *first_weights);
            // SAFETY: the sizes agree, and any bits are valid integers.
            unsafe { transmute::<__m256i, [u32; 8]>(indices) }
        };
        let (whole, half) = self.groups.split_at(self.groups.len() - usize::from(self.ends_with_half));
        for group in whole {
            out.extend(indices(group));
        }
        for group in half {
            let [a, b, c, d, ..] = indices(group);
            out.extend([a, b, c, d]);
        }
    }
}
