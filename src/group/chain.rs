//! The group that some moves generate, by the Schreier-Sims algorithm.
//!
//! Random elements fill the stabiliser chain quickly, and a permutation that sifts through it is surely in the group. Before
//! one is said to be outside, the chain is proved whole, which can take a hundred times as long.
//!
//! Here a permutation is a function, and `product(a, b)` takes a square through `b` and then `a`.

use super::permutation::{Permutation, identity, inverse, is_even, product};
use super::pieces::Pieces;
use crate::puzzle::Dice;

/// A level seems whole if this many random elements add nothing to it.
const TRIES: usize = 8;
/// So many nearly always generate a level, and each adds to the work of the proof.
const NEW_GENERATORS: usize = 3;
/// A chain may have this many squares in its permutations, which is 256 MiB. All orders of 500 pieces fit.
const MOST_ENTRIES: usize = 1 << 27;
const OUTSIDE: u16 = u16::MAX;

/// Says whether slow work must end.
pub(crate) type Patience<'a> = &'a dyn Fn() -> bool;

/// There is no more time or memory for the group.
#[derive(Debug)]
pub(crate) struct Stopped;

/// The elements that fix the bases of all earlier levels. Its generators are products of those of the level before.
#[derive(Clone)]
pub(crate) struct Level {
    pub base: usize,
    generators: Vec<Permutation>,
    /// The squares to which they take the base, which is the first.
    pub orbit: Vec<u16>,
    /// For each square, its place in the orbit.
    places: Vec<u16>,
    /// For each place, an element that takes the base there, and its inverse.
    pub cosets: Vec<[Permutation; 2]>,
    /// The longest that the orbit could be, to judge by the moves' orbits and parity alone.
    longest: usize,
}

impl Level {
    /// Takes an element's images of this base and the later ones. Returns the place of the first, and leaves the images of
    /// what the later levels must do. `None` if this level lacks the element.
    #[inline]
    pub fn sift(&self, images: &mut [u16]) -> Option<usize> {
        let (&mut own, later) = images.split_first_mut()?;
        let place = usize::from(Some(self.places[usize::from(own)]).filter(|&place| place != OUTSIDE)?);
        if place > 0 {
            let back = &self.cosets[place][1][..];
            later.iter_mut().for_each(|image| *image = back[usize::from(*image)]);
        }
        Some(place)
    }

    fn add(&mut self, generator: Permutation) {
        self.generators.push(generator);
        let mut place = 0;
        while let Some(&square) = self.orbit.get(place) {
            for generator in &self.generators {
                let image = generator[usize::from(square)];
                if self.places[usize::from(image)] == OUTSIDE {
                    let further = product(generator, &self.cosets[place][0]);
                    self.places[usize::from(image)] = self.orbit.len() as u16;
                    self.cosets.push([further.clone(), inverse(&further)]);
                    self.orbit.push(image);
                }
            }
            place += 1;
        }
    }

    /// The way to a place, on by one of this level's elements, and back. By Schreier's lemma, these generate the next level.
    fn round_trip(&self, place: usize, element: &[u16]) -> Permutation {
        let image = element[usize::from(self.orbit[place])];
        let back = &self.cosets[usize::from(self.places[usize::from(image)])][1];
        self.cosets[place][0].iter().map(|&square| back[usize::from(element[usize::from(square)])]).collect()
    }
}

/// It has a level for each piece, so an element is known by what it does to the bases.
#[derive(Clone)]
pub(crate) struct Chain {
    pub levels: Vec<Level>,
    /// Elements that generate the group, and are mixed further with each draw.
    pool: Vec<Permutation>,
    dice: Dice,
    pub is_proved_whole: bool,
}

impl Chain {
    /// `moves` are products of those of the `pieces`.
    pub fn new(pieces: &Pieces, moves: &[Permutation], must_stop: Patience<'_>) -> Result<Self, Stopped> {
        let (squares, bases) = (pieces.goal.len(), pieces.base());
        let level = |(number, &base): (usize, &usize)| {
            let (orbit, mut places) = (pieces.orbit_of(base), vec![OUTSIDE; squares]);
            let longest = orbit.twists * bases[number..].iter().filter(|later| orbit.squares.contains(later)).count();
            places[base] = 0;
            let cosets = vec![[identity(squares), identity(squares)]];
            Level { base, generators: Vec::new(), orbit: vec![base as u16], places, cosets, longest }
        };
        let mut levels: Vec<_> = bases.iter().enumerate().map(level).collect();
        if levels.len() == squares && moves.iter().all(|sources| is_even(sources)) {
            // The last two squares that could be swapped cannot be.
            levels.iter_mut().rev().filter(|level| level.longest > 1).take(1).for_each(|level| level.longest = 1);
        }
        let mut pool: Vec<_> = moves.iter().cycle().take(moves.len().max(10)).cloned().collect();
        pool.resize(pool.len().max(10), identity(squares));
        let mut chain = Self { levels, pool, dice: Dice::new(1), is_proved_whole: false };
        for drawn in 0..10 * chain.pool.len() + squares {
            if drawn % 4096 == 0 && must_stop() {
                return Err(Stopped);
            }
            chain.draw(0);
        }
        chain.fill(must_stop).map(|()| chain)
    }

    /// The logarithm of the group's order.
    pub fn log_order(&self) -> f64 {
        self.levels.iter().map(|level| (level.orbit.len() as f64).ln()).sum()
    }

    /// Whether a permutation that keeps the pieces whole is known to be in the group.
    pub fn contains(&self, element: &[u16]) -> bool {
        self.sifts(0, element)
    }

    /// Adds whatever the random elements have missed. `moves` are those that the chain was made from.
    pub fn prove(&mut self, moves: &[Permutation], must_stop: Patience<'_>) -> Result<(), Stopped> {
        while let Some((level, element)) = self.missing(moves, must_stop)? {
            self.levels[level].add(element);
            self.fill(must_stop)?;
        }
        self.is_proved_whole = true;
        Ok(())
    }

    /// A random element of a level. Those of the first come by product replacement (Celler and others 1995).
    fn draw(&mut self, level: usize) -> Permutation {
        let Self { levels, pool, dice, .. } = self;
        let Some(before) = level.checked_sub(1).map(|before| &levels[before]) else {
            let own = dice.below(pool.len());
            pool[own] = product(&pool[own], &pool[(own + 1 + dice.below(pool.len() - 1)) % pool.len()]);
            return pool[own].clone();
        };
        let [place, other] = [(); 2].map(|()| dice.below(before.orbit.len()));
        let drawn = before.generators.iter().filter(|_| dice.below(2) == 0);
        let element = drawn.fold(before.cosets[other][0].clone(), |so_far, generator| product(&so_far, generator));
        before.round_trip(place, &element)
    }

    /// Gives each level a few random generators at a time, until none seems to need more.
    fn fill(&mut self, must_stop: Patience<'_>) -> Result<(), Stopped> {
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for level in 0..self.open_levels() {
                let entries: usize = self.levels.iter().map(|level| 2 * level.orbit.len() * level.places.len()).sum();
                if entries > MOST_ENTRIES || must_stop() {
                    return Err(Stopped);
                }
                let most = self.levels[level].generators.len() + NEW_GENERATORS;
                for _ in 0..TRIES {
                    let element = self.draw(level);
                    if self.levels[level].generators.len() < most && !self.sifts(level, &element) {
                        self.levels[level].add(element);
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
    fn missing(&self, moves: &[Permutation], must_stop: Patience<'_>) -> Result<Option<(usize, Permutation)>, Stopped> {
        for level in (0..self.open_levels()).rev() {
            let elements: Box<dyn Iterator<Item = Permutation>> =
                match level.checked_sub(1).map(|before| &self.levels[before]) {
                    None => Box::new(moves.iter().cloned()),
                    Some(before) => {
                        Box::new((0..before.orbit.len()).flat_map(move |place| {
                            before.generators.iter().map(move |own| before.round_trip(place, own))
                        }))
                    }
                };
            for (tried, element) in elements.enumerate() {
                if tried % 64 == 0 && must_stop() {
                    return Err(Stopped);
                }
                if !self.sifts(level, &element) {
                    return Ok(Some((level, element)));
                }
            }
        }
        Ok(None)
    }

    /// Whether the levels from `first` on hold an element that fixes the bases before it.
    fn sifts(&self, first: usize, element: &[u16]) -> bool {
        let levels = &self.levels[first..];
        let mut images: Vec<_> = levels.iter().map(|level| element[level.base]).collect();
        levels.iter().enumerate().all(|(number, level)| level.sift(&mut images[number..]).is_some())
    }
}

/// Random elements nearly always do all the work, so this starts from a chain without them.
#[test]
fn the_proof_alone_completes_a_chain() {
    // The Mathieu group M12.
    let m12 = [
        vec![1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 11],
        vec![0, 1, 6, 9, 5, 3, 10, 2, 8, 4, 7, 11],
        vec![11, 10, 5, 7, 8, 2, 9, 3, 4, 6, 1, 0],
    ];
    let pieces = Pieces::new(&identity(12), &m12);
    let mut chain = Chain::new(&pieces, &pieces.moves, &|| false).unwrap();
    for level in &mut chain.levels {
        level.generators.clear();
        level.cosets.truncate(1);
        level.orbit.drain(1..).for_each(|square| level.places[usize::from(square)] = OUTSIDE);
    }
    while let Some((level, element)) = chain.missing(&pieces.moves, &|| false).unwrap() {
        chain.levels[level].add(element);
    }
    assert_eq!(chain.levels.iter().map(|level| level.orbit.len()).product::<usize>(), 95_040);
}
