//! Finds the renamings of the squares that turn each move into a move, as turning or mirroring a whole puzzle does.
//!
//! It backtracks over the moves' images. A pair of moves must go to a pair whose product has cycles of the same lengths,
//! which leaves few wrong choices. The images then decide where each orbit's squares go, once one of them is placed.

use super::permutation::{Permutation, for_each_cycle, identity, inverse, product};
use super::pieces::Pieces;
use crate::machine::{HashMap, hash_of};

const MOST_MOVES: usize = 128;
const MOST_SYMMETRIES: usize = 128;
/// In comparisons of pairs.
const MOST_WORK: usize = 1 << 24;

/// What a symmetry makes of each square, move and label.
#[derive(Clone)]
pub(crate) struct Conjugation {
    squares: Permutation,
    pub moves: Vec<u16>,
    labels: Vec<u16>,
}

impl Conjugation {
    pub fn identity(pieces: &Pieces) -> Self {
        let squares = identity(pieces.goal.len());
        Self { labels: squares.clone(), squares, moves: identity(pieces.moves.len()) }
    }

    /// The symmetry that undoes this one.
    pub fn inverse(&self, pieces: &Pieces) -> Self {
        let squares = inverse(&self.squares);
        let moves = identity(self.moves.len()).into_iter().map(|image| self.original(image)).collect();
        Self { labels: product(&pieces.goal, &squares), moves, squares }
    }

    /// The move that it turns into this one.
    pub fn original(&self, image: u16) -> u16 {
        self.moves.iter().position(|&own| own == image).map_or(image, |mv| mv as u16)
    }

    /// A position that is as far from the goal, by the images of the moves.
    pub fn of_position(&self, labels: &[u16]) -> Vec<u16> {
        self.rename(labels, &self.labels)
    }

    pub fn of_element(&self, element: &[u16]) -> Permutation {
        self.rename(element, &self.squares)
    }

    fn rename(&self, row: &[u16], names: &[u16]) -> Vec<u16> {
        let mut image = vec![0; row.len()];
        self.squares.iter().zip(row).for_each(|(&to, &name)| image[usize::from(to)] = names[usize::from(name)]);
        image
    }
}

/// Some of the symmetries that keep the goal, and usually all. The first changes nothing.
pub(crate) fn symmetries(pieces: &Pieces) -> Vec<Conjugation> {
    let mut numbers = HashMap::default();
    let is_new = |&(number, sources): &(usize, _)| *numbers.entry(sources).or_insert(number) == number;
    let moves: Vec<_> = pieces.moves.iter().enumerate().filter(is_new).map(|(_, sources)| sources).collect();
    let found = vec![Conjugation::identity(pieces)];
    if moves.len() > MOST_MOVES {
        return found;
    }
    let pairs = moves.iter().map(|first| moves.iter().map(|second| cycle_type(&product(first, second))).collect());
    let mut search = Search { pieces, pairs: pairs.collect(), moves, numbers, images: Vec::new(), found, work: 0 };
    search.extend();
    search.found
}

fn cycle_type(permutation: &[u16]) -> u64 {
    let mut sum = 0u64;
    for_each_cycle(permutation, |cycle| sum = sum.wrapping_add(hash_of(&cycle.len())));
    sum
}

struct Search<'a> {
    pieces: &'a Pieces,
    /// Those that differ, and their numbers among all.
    moves: Vec<&'a Permutation>,
    numbers: HashMap<&'a Permutation, usize>,
    pairs: Vec<Vec<u64>>,
    /// Of the first moves.
    images: Vec<usize>,
    found: Vec<Conjugation>,
    work: usize,
}

impl Search<'_> {
    fn extend(&mut self) {
        let mv = self.images.len();
        if mv == self.moves.len() {
            self.work += mv * self.pieces.goal.len();
            let is_new = self.images.iter().enumerate().any(|(mv, &image)| mv != image);
            return self.found.extend(is_new.then(|| self.conjugation()).flatten());
        }
        for image in 0..self.moves.len() {
            if self.work > MOST_WORK || self.found.len() == MOST_SYMMETRIES {
                return;
            }
            let fits = |(other, &its_image): (usize, &usize)| {
                self.work += 1;
                its_image != image && self.pairs[mv][other] == self.pairs[image][its_image]
            };
            if self.pairs[mv][mv] == self.pairs[image][image] && self.images.iter().enumerate().all(fits) {
                self.images.push(image);
                self.extend();
                self.images.pop();
            }
        }
    }

    fn conjugation(&self) -> Option<Conjugation> {
        let Pieces { orbits, goal, moves, .. } = self.pieces;
        let (mut squares, mut free) = (Vec::new(), Vec::from_iter(orbits));
        for orbit in orbits {
            let (place, images) = free.iter().enumerate().find_map(|(place, other)| {
                let mut seeds = other.squares.clone().filter(|_| other.squares.len() == orbit.squares.len());
                Some((place, seeds.find_map(|seed| self.follow(orbit.squares.clone(), seed))?))
            })?;
            free.remove(place);
            squares.extend(images);
        }
        // Labels that are alike must stay so. There are then as many kinds, so those that differ do too.
        let labels = product(goal, &squares);
        (product(&labels, goal) == labels).then_some(())?;
        let mut conjugation = Conjugation { squares, moves: Vec::new(), labels };
        let image = |sources: &Permutation| Some(*self.numbers.get(&conjugation.of_element(sources))? as u16);
        conjugation.moves = moves.iter().map(image).collect::<Option<_>>()?;
        Some(conjugation)
    }

    /// Where the squares of an orbit go, if its first goes to `seed`.
    fn follow(&self, orbit: std::ops::Range<usize>, seed: usize) -> Option<Vec<u16>> {
        let (mut targets, mut open) = (vec![None; orbit.len()], vec![(orbit.start, seed)]);
        targets[0] = Some(seed as u16);
        while let Some((square, target)) = open.pop() {
            for (sources, &image) in self.moves.iter().zip(&self.images) {
                let (source, its_target) = (usize::from(sources[square]), self.moves[image][target]);
                match targets[source - orbit.start].replace(its_target) {
                    None => open.push((source, its_target.into())),
                    Some(known) if known != its_target => return None,
                    Some(_) => {}
                }
            }
        }
        targets.into_iter().collect()
    }
}
