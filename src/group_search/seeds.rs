//! Short sequences that move few pieces. Their conjugates make the last levels of a table of words short.

use crate::group::{Families, Orbit, Permutation, Pieces, Turn, identity, inverse, order, power, product};
use crate::machine::HashMap;
use crate::puzzle::Dice;

/// The sequences that are tried in each of the rounds.
const TRIES: usize = 25_000;
const ROUNDS: usize = 3;
const SEEDS_AN_ORBIT: usize = 4;
/// A power of a sequence may have this many turns.
const LONGEST_POWER: u64 = 1 << 13;

/// A sequence, and what it does.
#[derive(Clone)]
pub(super) struct Word {
    pub turns: Vec<Turn>,
    pub element: Permutation,
}

impl Word {
    pub fn empty(squares: usize) -> Self {
        Self { turns: Vec::new(), element: identity(squares) }
    }

    pub fn then(&self, other: &Self, families: &Families) -> Self {
        let mut turns = Vec::with_capacity(self.turns.len() + other.turns.len());
        turns.extend_from_slice(&self.turns);
        families.append(&mut turns, other.turns.iter().copied());
        Self { turns, element: product(&self.element, &other.element) }
    }

    pub fn inverse(&self, families: &Families) -> Self {
        Self { turns: families.undo(&self.turns).collect(), element: inverse(&self.element) }
    }

    /// This, after the `setup` and before its undoing.
    pub fn conjugate(&self, setup: &Self, families: &Families) -> Self {
        setup.then(self, families).then(&setup.inverse(families), families)
    }

    fn commutator(&self, other: &Self, families: &Families) -> Self {
        other.conjugate(self, families).then(&other.inverse(families), families)
    }
}

/// For each orbit, a few words that move little but that orbit. They are commutators and powers, and commutators of those.
pub(super) fn seeds(
    (pieces, families): (&Pieces, &Families),
    moves: &[Word],
    most_tried: usize,
    must_stop: &dyn Fn() -> bool,
) -> Vec<Word> {
    let mut pool = Pool { pieces, families, shortest: HashMap::default(), words: Vec::new() };
    let (mut dice, mut seeds) = (Dice::new(1), Vec::<Word>::new());
    let draw = |dice: &mut Dice| &moves[dice.below(moves.len())];
    let walk = |dice: &mut Dice, most: usize| {
        (0..dice.below(most)).fold(draw(dice).clone(), |word, _| word.then(draw(dice), families))
    };
    for _ in 0..ROUNDS {
        for tried in 0..TRIES.min(most_tried) {
            if tried % 256 == 0 && must_stop() {
                return seeds;
            }
            let seed = seeds.get(dice.below(seeds.len())).filter(|_| dice.below(3) == 0);
            let kind = dice.below(8);
            let word = match (seed, kind) {
                (Some(seed), 0..4) => seed.commutator(&walk(&mut dice, 3), families),
                (Some(seed), _) => {
                    seed.then(&seed.inverse(families).conjugate(&walk(&mut dice, 4), families), families)
                }
                (None, 0) => walk(&mut dice, 14),
                (None, _) => {
                    // Two moves that commute often turn one slice between them.
                    let (first, second) = (draw(&mut dice), draw(&mut dice));
                    let is_slice = families.commute(first.turns[0].family, second.turns[0].family);
                    let own = if is_slice { first.then(second, families) } else { first.clone() };
                    own.commutator(&draw(&mut dice).conjugate(&walk(&mut dice, 2), families), families)
                }
            };
            pool.add_with_powers(word, kind == 0 || dice.below(16) == 0);
        }
        seeds = pool.best();
    }
    seeds
}

struct Pool<'a> {
    pieces: &'a Pieces,
    families: &'a Families,
    /// The place of the shortest word of each shape.
    shortest: HashMap<Shape, usize>,
    words: Vec<(Shape, Word)>,
}

/// For each orbit, how many pieces leave their slots, and how many are only twisted.
type Shape = Vec<[usize; 2]>;

impl Pool<'_> {
    fn add_with_powers(&mut self, word: Word, has_powers: bool) {
        let order = if has_powers { order(&word.element) } else { 1 };
        for times in
            [2, 3, 5].into_iter().filter(|&prime| order > prime && order % prime == 0).map(|prime| order / prime)
        {
            if times.saturating_mul(word.turns.len() as u64) <= LONGEST_POWER {
                let (families, length) = (self.families, times as usize * self.families.length(&word.turns));
                self.add(power(&word.element, times as i64), length, || {
                    let mut turns = Vec::new();
                    (0..times).for_each(|_| families.append(&mut turns, word.turns.iter().copied()));
                    turns
                });
            }
        }
        self.add(word.element, self.families.length(&word.turns), || word.turns);
    }

    /// The `turns` take at most `length` moves.
    fn add(&mut self, element: Permutation, length: usize, turns: impl FnOnce() -> Vec<Turn>) {
        let of_orbit = |orbit: &Orbit| {
            let mut counts = [0; 2];
            for first in orbit.firsts().filter(|&first| usize::from(element[first]) != first) {
                counts[usize::from(orbit.first_of(element[first].into()) == first)] += 1;
            }
            counts
        };
        let shape: Shape = self.pieces.orbits.iter().map(of_orbit).collect();
        let place = *self.shortest.entry(shape.clone()).or_insert(self.words.len());
        match self.words.get_mut(place) {
            None => self.words.push((shape, Word { turns: turns(), element })),
            Some((_, known)) if length < self.families.length(&known.turns) => {
                *known = Word { turns: turns(), element }
            }
            Some(_) => {}
        }
    }

    fn best(&self) -> Vec<Word> {
        let price = |&place: &usize| {
            let (shape, word) = &self.words[place];
            shape.as_flattened().iter().sum::<usize>().pow(2) * self.families.length(&word.turns)
        };
        let (mut places, mut chosen) = (Vec::from_iter(0..self.words.len()), Vec::new());
        places.sort_by_key(price);
        for orbit in 0..self.pieces.orbits.len() {
            let moving = places.iter().filter(|&&place| self.words[place].0[orbit] != [0, 0]);
            chosen.extend(moving.take(SEEDS_AN_ORBIT).copied());
        }
        chosen.sort_unstable();
        chosen.dedup();
        chosen.into_iter().map(|place| self.words[place].1.clone()).collect()
    }
}
