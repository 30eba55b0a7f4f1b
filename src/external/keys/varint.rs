//! Numbers of 1 to 9 bytes. The first byte's trailing zeros give the length, so reading one takes no branch.

/// The room that writing needs.
pub const LONGEST: usize = 9;

/// Returns how many bytes the number takes. It may overwrite later ones.
#[inline(always)]
pub fn write(number: u64, out: &mut [u8; LONGEST]) -> usize {
    if number >> 56 != 0 {
        out[0] = 0;
        out[1..].copy_from_slice(&number.to_le_bytes());
        return LONGEST;
    }
    // Multiplying by 37 and shifting divides by 7.
    let extra = ((number | 1).ilog2() * 37) >> 8;
    out[..8].copy_from_slice(&((2 * number + 1) << extra).to_le_bytes());
    extra as usize + 1
}

pub fn push(number: u64, out: &mut Vec<u8>) {
    let mut bytes = [0; LONGEST];
    let len = write(number, &mut bytes);
    out.extend_from_slice(&bytes[..len]);
}

/// Reads the number at `at`, and moves on.
#[inline(always)]
pub fn read(bytes: &[u8], at: &mut usize) -> u64 {
    let word = load(bytes, *at);
    if word as u8 == 0 {
        *at += LONGEST;
        return load(bytes, *at - 8);
    }
    let len = word.trailing_zeros() + 1;
    *at += len as usize;
    word << (64 - 8 * len) >> (64 - 7 * len)
}

/// Eight bytes as a little-endian word. Those past the end are 0.
#[inline(always)]
pub fn load(bytes: &[u8], at: usize) -> u64 {
    let rest = &bytes[at..];
    match rest.first_chunk() {
        Some(&word) => u64::from_le_bytes(word),
        None => rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

#[test]
fn every_length_comes_back() {
    let numbers: Vec<u64> = (0..64).flat_map(|bit| [(1 << bit) - 1, 1 << bit]).chain([u64::MAX]).collect();
    let (mut bytes, mut at) = (Vec::new(), 0);
    numbers.iter().for_each(|&number| push(number, &mut bytes));
    for number in numbers {
        let (before, bits) = (at, (number | 1).ilog2() as usize + 1);
        assert_eq!((read(&bytes, &mut at), at - before), (number, bits.div_ceil(7).min(LONGEST)));
    }
    assert_eq!(at, bytes.len());
}
