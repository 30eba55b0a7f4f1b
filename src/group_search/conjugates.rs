//! Lists the conjugates of a word that moves few squares, by their setups' length. It follows only those squares, so a step is cheap.

use crate::group::Families;
use crate::machine::{HashSet, hash_of};

use super::seeds::Word;

/// Each square that a conjugate moves, in order, with the square whose label it receives.
pub(super) type Support = Vec<(u16, u16)>;

pub(super) struct Conjugates<'a> {
    seed: &'a Word,
    moves: &'a [Word],
    /// Those so far, each with its parent and the move before that parent's setup.
    found: Vec<(Support, usize, usize)>,
    seen: HashSet<u64>,
    /// The most that are listed.
    most: usize,
    next: usize,
}

impl<'a> Conjugates<'a> {
    /// It stops once it has made about `most_squares` squares.
    pub fn new(seed: &'a Word, moves: &'a [Word], most_squares: usize) -> Self {
        let support: Support =
            (0..).zip(seed.element.iter().copied()).filter(|(square, source)| square != source).collect();
        let (most, seen) =
            (most_squares / (support.len() * moves.len()).max(1), HashSet::from_iter([hash_of(&support)]));
        Self { seed, moves, found: vec![(support, 0, 0)], seen, most, next: 0 }
    }

    /// Goes on to the next, and gives what it moves and the length of its setup.
    pub fn advance(&mut self) -> Option<(&Support, usize)> {
        let (own, mut moved) = (self.next, Support::new());
        self.found.get(own)?;
        for (number, mv) in self.moves.iter().enumerate() {
            if self.found.len() >= self.most {
                break;
            }
            let image =
                |&(square, source): &(u16, u16)| (mv.element[usize::from(square)], mv.element[usize::from(source)]);
            moved.clear();
            moved.extend(self.found[own].0.iter().map(image));
            moved.sort_unstable();
            if self.seen.insert(hash_of(&moved)) {
                self.found.push((moved.clone(), own, number));
            }
        }
        self.next += 1;
        Some((&self.found[own].0, self.setup().count()))
    }

    fn setup(&self) -> impl Iterator<Item = &Word> {
        let places = std::iter::successors(Some(self.next - 1), |&place| Some(self.found[place].1));
        places.take_while(|&place| place > 0).map(|place| &self.moves[self.found[place].2])
    }

    /// The word of the last one.
    pub fn word(&self, families: &Families) -> Word {
        let (mut word, setup) =
            (Word::empty(self.seed.element.len()), Vec::from_iter(self.setup().map(|mv| mv.turns[0])));
        self.found[self.next - 1].0.iter().for_each(|&(square, source)| word.element[usize::from(square)] = source);
        families.append(&mut word.turns, setup.iter().chain(&self.seed.turns).copied().chain(families.undo(&setup)));
        word
    }
}
