//! The arithmetic of permutations.

/// For each square, the square whose label it receives.
pub(crate) type Permutation = Vec<u16>;

/// The permutation that moves nothing.
pub fn identity(squares: usize) -> Vec<u16> {
    (0..=u16::MAX).take(squares).collect()
}

/// What `second` makes of `first`. If both are moves, that is the move which does one and then the other. `first` may also
/// be the labels of a position.
///
/// ```
/// use puzzle_search::group::{inverse, power, product};
///
/// let turn = [1, 2, 0];
/// assert_eq!(product(b"abc", &turn), b"bca");
/// assert_eq!(product(&turn, &turn), inverse(&turn));
/// assert_eq!(power(&turn, -1), inverse(&turn));
/// ```
#[inline]
pub fn product<T: Copy>(first: &[T], second: &[u16]) -> Vec<T> {
    second.iter().map(|&square| first[usize::from(square)]).collect()
}

/// The permutation that undoes this one.
pub fn inverse(permutation: &[u16]) -> Vec<u16> {
    let mut inverse = vec![0; permutation.len()];
    permutation.iter().zip(0..=u16::MAX).for_each(|(&source, square)| inverse[usize::from(source)] = square);
    inverse
}

/// The permutation done `times` times, or undone if that is negative.
pub fn power(permutation: &[u16], times: i64) -> Vec<u16> {
    let mut power = permutation.to_vec();
    for_each_cycle(permutation, |cycle| {
        let shifted = cycle.iter().cycle().skip(times.rem_euclid(cycle.len() as i64) as usize);
        cycle.iter().zip(shifted).for_each(|(&square, &source)| power[usize::from(square)] = source);
    });
    power
}

/// How often the permutation must be done to move nothing, or `u64::MAX` if that is more.
pub fn order(permutation: &[u16]) -> u64 {
    let mut order = 1u64;
    for_each_cycle(permutation, |cycle| {
        let length = cycle.len() as u64;
        order = order.saturating_mul(length / num_integer::gcd(order, length));
    });
    order
}

pub(super) fn for_each_cycle(permutation: &[u16], mut visit: impl FnMut(&[u16])) {
    let (mut is_seen, mut cycle) = (vec![false; permutation.len()], Vec::new());
    for mut square in 0..permutation.len() {
        cycle.clear();
        while !std::mem::replace(&mut is_seen[square], true) {
            cycle.push(square as u16);
            square = permutation[square].into();
        }
        if !cycle.is_empty() {
            visit(&cycle);
        }
    }
}

pub(super) fn is_even(permutation: &[u16]) -> bool {
    let mut cycles = 0;
    for_each_cycle(permutation, |_| cycles += 1);
    (permutation.len() - cycles).is_multiple_of(2)
}

pub(super) fn commute(a: &[u16], b: &[u16]) -> bool {
    a.iter().zip(b).all(|(&in_a, &in_b)| a[usize::from(in_b)] == b[usize::from(in_a)])
}

/// For each square, the least to which these moves can take its label.
pub(crate) fn orbits(squares: usize, moves: &[impl AsRef<[u16]>]) -> Vec<u16> {
    const NONE: u16 = u16::MAX;
    let (mut orbits, mut open) = (vec![NONE; squares], Vec::new());
    for least in 0..squares as u16 {
        open.push(least);
        while let Some(square) = open.pop() {
            if orbits[usize::from(square)] == NONE {
                orbits[usize::from(square)] = least;
                let sources = moves.iter().map(|sources| sources.as_ref()[usize::from(square)]);
                open.extend(sources.filter(|&source| orbits[usize::from(source)] == NONE));
            }
        }
    }
    orbits
}
