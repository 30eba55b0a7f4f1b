//! A radix sort for words. On batches of children it takes half to nine tenths of the time of the standard library's sort,
//! which in turn is as quick there as `radsort`, `rdst` and `voracious_radix_sort`.

const DIGIT_BITS: u32 = 11;
/// Up to this many words, comparing them is quicker.
const FEW: usize = 256;
/// This many words fit in the cache, where a few passes from the lowest digit up are quickest.
const CACHED: usize = 1 << 16;
const MOST_PASSES: u32 = 4;

pub fn sort(words: &mut [u64], spare: &mut Vec<u64>) {
    if words.len() <= FEW {
        return words.sort_unstable();
    }
    if spare.len() < words.len() {
        *spare = Vec::new();
        spare.resize(words.len(), 0);
    }
    sort_into(words, &mut spare[..words.len()], false);
}

/// The sorted words end up in `other` if they are `wanted_there`, and otherwise where they were.
fn sort_into<'a>(mut words: &'a mut [u64], mut other: &'a mut [u64], mut wanted_there: bool) {
    let differing = words.iter().fold(0, |bits, word| bits | (word ^ words[0]));
    let (top, bits) = (u64::BITS - differing.leading_zeros(), DIGIT_BITS.min(words.len().max(2).ilog2()));
    let passes = top.div_ceil(bits);
    if words.len() <= FEW || passes == 0 {
        words.sort_unstable();
    } else if words.len() <= CACHED && passes <= MOST_PASSES {
        let bits = top.div_ceil(passes);
        for pass in 0..passes {
            distribute(words, other, pass * bits, bits);
            (words, other, wanted_there) = (other, words, !wanted_there);
        }
    } else {
        let mut start = 0;
        for end in distribute(words, other, top.saturating_sub(bits), bits).into_iter().map(|end| end as usize) {
            if end > start {
                sort_into(&mut other[start..end], &mut words[start..end], !wanted_there);
            }
            start = end;
        }
        return;
    }
    if wanted_there {
        other.copy_from_slice(words);
    }
}

/// Orders the words by one digit, and returns where those with each value end.
fn distribute(words: &[u64], out: &mut [u64], shift: u32, bits: u32) -> Vec<u32> {
    let mask = (1 << bits) - 1;
    let mut counts = vec![0u32; mask + 1];
    let places = &mut counts[..=mask];
    words.iter().for_each(|word| places[(word >> shift) as usize & mask] += 1);
    places.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    for &word in words {
        let place = &mut places[(word >> shift) as usize & mask];
        out[*place as usize] = word;
        *place += 1;
    }
    counts
}

#[test]
fn agrees_with_the_standard_sort() {
    let mut dice = crate::puzzle::Dice::new(1);
    for len in [0, 1, 257, 5000, 200_000] {
        for mask in [0, 1, 0xfff, 0xf0f0_f0f0_f0f0, 1 << 63 | 0xff, u64::MAX] {
            let mut word = || (0..4).fold(0, |word, _| word << 16 | dice.below(1 << 16) as u64);
            let mut words: Vec<_> = (0..len).map(|_| word() & mask).collect();
            let mut expected = words.clone();
            expected.sort_unstable();
            sort(&mut words, &mut Vec::new());
            assert!(words == expected, "{len} words of {mask:x}");
        }
    }
}
