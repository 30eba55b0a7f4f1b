//! The group that the moves generate, by the Schreier-Sims algorithm.
//!
//! Random elements fill the stabiliser chain quickly, and a permutation that sifts through it is surely in the group. Before
//! one is said to be outside, the chain is proved whole, which can take a hundred times as long.
//!
//! A permutation is a list of squares, and `product(a, b)[square]` is `a[b[square]]`.

use std::sync::Mutex;

use puzzle_search::engine::must_stop;
use puzzle_search::puzzle::Dice;

/// A level seems whole if this many random elements add nothing to it.
const TRIES: usize = 8;
/// So many nearly always generate a level, and each adds to the work of the proof.
const NEW_GENERATORS: usize = 3;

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
    chain: Mutex<Option<Chain>>,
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
        Self { orbits, chain: Mutex::new(None) }
    }

    /// Whether a permutation is proved to be outside. `moves` are those that the group was made from.
    ///
    /// It gives up when the search must stop. The chain is then dropped, since the search may need its memory.
    pub fn excludes(&self, moves: &[Vec<u8>], permutation: &[u8]) -> bool {
        let mut kept = self.chain.lock().expect("no panic while the chain grew");
        let decide = |chain: Option<Chain>| {
            let mut chain = chain.map_or_else(|| Chain::new(&self.orbits, moves), Ok)?;
            while !chain.sifts(0, permutation) {
                let Some((base, element)) = chain.missing(moves)? else { return Ok((chain, true)) };
                chain.levels[base].add(element);
                chain.fill()?;
            }
            Ok((chain, false))
        };
        let Ok::<_, Stopped>((chain, is_outside)) = decide(kept.take()) else { return false };
        *kept = Some(chain);
        is_outside
    }

    /// Whether [`excludes`](Group::excludes) has proved that already.
    pub fn has_excluded(&self, permutation: &[u8]) -> bool {
        let chain = self.chain.lock().expect("no panic while the chain grew");
        chain.as_ref().is_some_and(|chain| chain.is_proved_whole && !chain.sifts(0, permutation))
    }
}

/// The search has no more time or memory for the group.
#[derive(Debug)]
struct Stopped;

fn go_on() -> Result<(), Stopped> {
    if must_stop() { Err(Stopped) } else { Ok(()) }
}

/// Level `k` is about the elements that fix every square before `k`. Its generators are products of those of the level before.
#[derive(Debug)]
struct Level {
    generators: Vec<Vec<u8>>,
    /// The squares to which they take `k`.
    orbit: Vec<usize>,
    /// For each of those, an element that takes `k` there, and its inverse. They are empty for the other squares.
    cosets: Vec<[Vec<u8>; 2]>,
    /// The longest that the orbit could be, to judge by the moves' orbits and parity alone.
    longest: usize,
}

impl Level {
    fn add(&mut self, generator: Vec<u8>) {
        self.generators.push(generator);
        let mut place = 0;
        while let Some(&square) = self.orbit.get(place) {
            for generator in &self.generators {
                let image = usize::from(generator[square]);
                if self.cosets[image][0].is_empty() {
                    let further = product(generator, &self.cosets[square][0]);
                    self.cosets[image] = [further.clone(), inverse(&further)];
                    self.orbit.push(image);
                }
            }
            place += 1;
        }
    }

    /// The way to `square`, on by one of this level's elements, and back. By Schreier's lemma, these generate the next level.
    fn round_trip(&self, square: usize, element: &[u8]) -> Vec<u8> {
        product(&self.cosets[usize::from(element[square])][1], &product(element, &self.cosets[square][0]))
    }
}

#[derive(Debug)]
struct Chain {
    levels: Vec<Level>,
    /// Elements that generate the group, and are mixed further with each draw.
    pool: Vec<Vec<u8>>,
    dice: Dice,
    is_proved_whole: bool,
}

impl Chain {
    fn new(orbits: &[u8], moves: &[Vec<u8>]) -> Result<Self, Stopped> {
        go_on()?;
        let squares = orbits.len();
        let level = |base: usize| {
            let mut cosets = vec![<[Vec<u8>; 2]>::default(); squares];
            cosets[base] = [identity(squares), identity(squares)];
            let longest = orbits[base..].iter().filter(|&&orbit| orbit == orbits[base]).count();
            Level { generators: Vec::new(), orbit: vec![base], cosets, longest }
        };
        let mut levels: Vec<_> = (0..squares).map(level).collect();
        if moves.iter().all(|sources| is_even(sources)) {
            // The last two squares that could be swapped cannot be.
            levels.iter_mut().rev().filter(|level| level.longest > 1).take(1).for_each(|level| level.longest = 1);
        }
        let pool = moves.iter().cycle().take(moves.len().max(10)).cloned().collect();
        let mut chain = Self { levels, pool, dice: Dice::new(1), is_proved_whole: false };
        for drawn in 1..=10 * chain.pool.len() + squares {
            chain.draw(0);
            if drawn % 4096 == 0 {
                go_on()?;
            }
        }
        chain.fill().map(|()| chain)
    }

    /// A random element for the level `base`. Those of the first come by product replacement (Celler and others 1995).
    fn draw(&mut self, base: usize) -> Vec<u8> {
        let Self { levels, pool, dice, .. } = self;
        let Some(before) = base.checked_sub(1).map(|before| &levels[before]) else {
            let own = dice.below(pool.len());
            pool[own] = product(&pool[own], &pool[(own + 1 + dice.below(pool.len() - 1)) % pool.len()]);
            return pool[own].clone();
        };
        let [square, other] = [(); 2].map(|()| before.orbit[dice.below(before.orbit.len())]);
        let drawn = before.generators.iter().filter(|_| dice.below(2) == 0);
        let element = drawn.fold(before.cosets[other][0].clone(), |so_far, generator| product(&so_far, generator));
        before.round_trip(square, &element)
    }

    /// Gives each level a few random generators at a time, until none seems to need more.
    fn fill(&mut self) -> Result<(), Stopped> {
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for base in 0..self.open_levels() {
                go_on()?;
                let most = self.levels[base].generators.len() + NEW_GENERATORS;
                for _ in 0..TRIES {
                    let element = self.draw(base);
                    if self.levels[base].generators.len() < most && !self.sifts(base, &element) {
                        self.levels[base].add(element);
                        has_grown = true;
                    }
                }
            }
        }
        Ok(())
    }

    /// After this many levels, all are as large as they can be.
    fn open_levels(&self) -> usize {
        self.levels.iter().rposition(|level| level.orbit.len() < level.longest).map_or(0, |last| last + 1)
    }

    /// An element that some level lacks, with that level. `None` proves the chain whole.
    fn missing(&mut self, moves: &[Vec<u8>]) -> Result<Option<(usize, Vec<u8>)>, Stopped> {
        let unproved = if self.is_proved_whole { 0 } else { self.open_levels() };
        for base in (0..unproved).rev() {
            let elements: Box<dyn Iterator<Item = Vec<u8>>> =
                match base.checked_sub(1).map(|before| &self.levels[before]) {
                    None => Box::new(moves.iter().cloned()),
                    Some(before) => Box::new(before.orbit.iter().flat_map(move |&square| {
                        before.generators.iter().map(move |own| before.round_trip(square, own))
                    })),
                };
            for (tried, element) in elements.enumerate() {
                if tried % 64 == 0 {
                    go_on()?;
                }
                if !self.sifts(base, &element) {
                    return Ok(Some((base, element)));
                }
            }
        }
        self.is_proved_whole = true;
        Ok(None)
    }

    /// Whether the levels from `first` on hold an element that fixes the squares before it.
    fn sifts(&self, first: usize, element: &[u8]) -> bool {
        let mut element = element.to_vec();
        for (base, level) in self.levels.iter().enumerate().skip(first) {
            let [_, back] = &level.cosets[usize::from(element[base])];
            if back.is_empty() {
                return false;
            } else if usize::from(element[base]) != base {
                element[base..].iter_mut().for_each(|image| *image = back[usize::from(*image)]);
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::{Chain, Group};

    /// Random elements nearly always do all the work, so this starts from a chain without them.
    #[test]
    fn the_proof_alone_completes_a_chain() {
        // The Mathieu group M12.
        let m12 = [
            vec![1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 11],
            vec![0, 1, 6, 9, 5, 3, 10, 2, 8, 4, 7, 11],
            vec![11, 10, 5, 7, 8, 2, 9, 3, 4, 6, 1, 0],
        ];
        let mut chain = Chain::new(&Group::new(&m12).orbits, &m12).unwrap();
        for level in &mut chain.levels {
            level.generators.clear();
            level.orbit.drain(1..).for_each(|square| level.cosets[square] = Default::default());
        }
        while let Some((base, element)) = chain.missing(&m12).unwrap() {
            chain.levels[base].add(element);
        }
        assert_eq!(chain.levels.iter().map(|level| level.orbit.len()).product::<usize>(), 95_040);
    }
}
