//! The group that the moves generate, by the Schreier-Sims algorithm in the form of Knuth (1991).
//!
//! A permutation is a list of squares, and `product(a, b)[square]` is `a[b[square]]`.

use std::sync::OnceLock;

use puzzle_search::puzzle::Dice;

pub(super) fn identity(squares: usize) -> Vec<u8> {
    (0..=u8::MAX).take(squares).collect()
}

/// The move that does `first` and then `second`.
pub(super) fn product(first: &[u8], second: &[u8]) -> Vec<u8> {
    second.iter().map(|&square| first[usize::from(square)]).collect()
}

pub(super) fn inverse(permutation: &[u8]) -> Vec<u8> {
    let mut inverse = vec![0; permutation.len()];
    permutation.iter().zip(0..=u8::MAX).for_each(|(&image, square)| inverse[usize::from(image)] = square);
    inverse
}

fn is_even(permutation: &[u8]) -> bool {
    let (mut rest, mut is_even) = (permutation.to_vec(), true);
    for square in 0..rest.len() {
        while let image = usize::from(rest[square])
            && image != square
        {
            rest.swap(square, image);
            is_even = !is_even;
        }
    }
    is_even
}

#[derive(Debug)]
pub(super) struct Group {
    /// For each square, the least to which moves can take its piece.
    pub orbits: Vec<u8>,
    chain: OnceLock<Vec<Level>>,
}

/// Level `k` is about the elements that fix every square before `k`.
#[derive(Debug)]
struct Level {
    generators: Vec<Vec<u8>>,
    /// For each square, an element that takes `k` there, and its inverse.
    cosets: Vec<Option<[Vec<u8>; 2]>>,
    /// How many more cosets it could have, to judge by orbits and parity alone.
    room: usize,
}

impl Group {
    pub fn new(moves: &[Vec<u8>]) -> Self {
        let mut orbits = identity(moves[0].len());
        for (square, &source) in moves.iter().flat_map(|sources| sources.iter().enumerate()) {
            let (own, other) = (orbits[square], orbits[usize::from(source)]);
            if own != other {
                orbits.iter_mut().filter(|orbit| **orbit == own.max(other)).for_each(|orbit| *orbit = own.min(other));
            }
        }
        Self { orbits, chain: OnceLock::new() }
    }

    /// `moves` are those that it was made from.
    pub fn contains(&self, moves: &[Vec<u8>], permutation: &[u8]) -> bool {
        sifts(self.chain.get_or_init(|| self.chain(moves)), 0, permutation.to_vec())
    }

    fn chain(&self, moves: &[Vec<u8>]) -> Vec<Level> {
        let squares = self.orbits.len();
        let level = |base: usize| {
            let mut cosets = vec![None; squares];
            cosets[base] = Some([identity(squares), identity(squares)]);
            let room = self.orbits[base + 1..].iter().filter(|&&orbit| orbit == self.orbits[base]).count();
            Level { generators: Vec::new(), cosets, room }
        };
        let mut levels: Vec<_> = (0..squares).map(level).collect();
        if moves.iter().all(|sources| is_even(sources)) {
            // The last two squares that could be swapped cannot be.
            levels.iter_mut().rev().filter(|level| level.room > 0).take(1).for_each(|level| level.room = 0);
        }

        // A few random elements nearly always generate the group, and each generator adds to the work of every level.
        let mut dice = Dice::new(1);
        let mut random = || {
            let drawn = (0..8 * squares + dice.below(2)).map(|_| &moves[dice.below(moves.len())]);
            drawn.fold(identity(squares), |so_far, sources| product(&so_far, sources))
        };
        for element in [random(), random(), random()].into_iter().chain(moves.iter().cloned()) {
            add(&mut levels, 0, element);
        }
        levels
    }
}

/// Whether the levels from `first` on hold an element that fixes the squares before it.
fn sifts(levels: &[Level], first: usize, mut element: Vec<u8>) -> bool {
    for (base, level) in levels.iter().enumerate().skip(first) {
        match &level.cosets[usize::from(element[base])] {
            Some(_) if usize::from(element[base]) == base => {}
            Some([_, back]) => element[base..].iter_mut().for_each(|image| *image = back[usize::from(*image)]),
            None => return false,
        }
    }
    true
}

/// Makes the levels from `base` on hold `element`, which fixes the squares before it.
fn add(levels: &mut [Level], base: usize, element: Vec<u8>) {
    if sifts(levels, base, element.clone()) {
        return;
    }
    let Level { generators, cosets, room } = &mut levels[base];
    generators.push(element);
    let known = (0..cosets.len()).filter(|&square| cosets[square].is_some());
    let mut pairs: Vec<_> = known.map(|square| (square, generators.len() - 1)).collect();
    let mut loops = Vec::new();
    while let Some((square, generator)) = pairs.pop() {
        let image = usize::from(generators[generator][square]);
        if cosets[image].is_some() {
            loops.push((square, generator, image));
        } else if let Some([there, _]) = &cosets[square] {
            let further = product(&generators[generator], there);
            cosets[image] = Some([further.clone(), inverse(&further)]);
            *room -= 1;
            pairs.extend((0..generators.len()).map(|generator| (image, generator)));
        }
    }

    // By Schreier's lemma, the ways round these loops generate the next level.
    for (square, generator, image) in loops {
        let Level { generators, cosets, .. } = &levels[base];
        if let (Some([there, _]), Some([_, back])) = (&cosets[square], &cosets[image])
            && levels[base + 1..].iter().any(|level| level.room > 0)
        {
            let round = product(back, &product(&generators[generator], there));
            add(levels, base + 1, round);
        }
    }
}
