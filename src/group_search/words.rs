//! A table of short words for the stabiliser chain (Minkwitz 1998).
//!
//! For each level and square it has words that bring the piece there to the level's base, and keep the earlier bases.

use std::collections::VecDeque;

use super::seeds::{Word, seeds};
use crate::engine::{Context, Halt, Memory, Meter, Reason};
use crate::group::{Chain, Families, Pieces, Turn};
use crate::machine::{HashSet, hash_of};
use crate::puzzle::Dice;

/// The squares of all the words in the table, which decides how many each square gets, up to `MOST_CHOICES`.
const MOST_SQUARES: usize = 1 << 23;
const MOST_CHOICES: usize = 24;
/// The squares of the short sequences that are listed, of the seeds' conjugates, and of one round of products.
const SQUARES_LISTED: usize = 1 << 21;
const SQUARES_CONJUGATED: usize = 1 << 23;
const SQUARES_A_ROUND: usize = 1 << 21;
/// In a small group, a round ends after this many tries for each word that the table needs.
const TRIES_A_WORD: usize = 100;
/// The rounds that follow once the table is full.
const LAST_ROUNDS: usize = 2;
/// Some groups need longer words than can be stored.
const LONGEST: usize = 1 << 16;

pub(super) struct Level {
    pub base: usize,
    /// By square, with their lengths, the shortest first.
    pub words: Vec<Vec<(usize, Word)>>,
    /// The squares that have any, apart from the base.
    pub reached: Vec<usize>,
}

pub(super) struct Words {
    pub levels: Vec<Level>,
    /// The most words for one square.
    pub choices: usize,
    /// How many squares still lack a word.
    missing: usize,
    /// Longer words are dropped.
    longest: usize,
    pub bytes: usize,
}

impl Words {
    pub fn new(pieces: &Pieces, families: &Families, chain: &Chain, context: &Context) -> Result<Self, Halt> {
        let (squares, open) = (pieces.goal.len(), chain.levels.iter().filter(|level| level.orbit.len() > 1));
        let missing: usize = open.clone().map(|level| level.orbit.len() - 1).sum();
        let levels =
            open.map(|level| Level { base: level.base, words: vec![Vec::new(); squares], reached: Vec::new() });
        let room = context.memory_left().map_or(MOST_SQUARES, |left| MOST_SQUARES.min((left / 16) as usize));
        let choices = (room / (missing * squares).max(1)).clamp(1, MOST_CHOICES);
        let words = Self { levels: levels.collect(), choices, missing, longest: 24, bytes: 0 };
        let mut builder = Builder { words, families, meter: context.watch(), memory: context.memory() };

        let word = |turn| Word { turns: vec![turn], element: families.permutation(turn) };
        let moves = Vec::from_iter(families.turns_of(&families.all()).into_iter().map(word));
        builder.spread(Word::empty(squares), SQUARES_LISTED.min(room) / squares, &moves, &|word, mv| {
            word.then(mv, families)
        })?;
        let most_tried = TRIES_A_WORD * missing;
        let seeds = seeds((pieces, families), &moves, most_tried, &|| context.check().is_err());
        builder.words.longest += seeds.iter().map(|seed| families.length(&seed.turns)).max().unwrap_or(0);
        for seed in &seeds {
            let most = SQUARES_CONJUGATED.min(room) / squares / seeds.len();
            builder.spread(seed.clone(), most, &moves, &|word, mv| word.conjugate(mv, families))?;
        }
        let (mut dice, mut rounds_left) = (Dice::new(1), LAST_ROUNDS);
        while rounds_left > 0 {
            let missing = builder.words.missing;
            builder.multiply((SQUARES_A_ROUND / squares).min(most_tried).max(2 * missing), &moves, &mut dice)?;
            if builder.words.missing == 0 {
                rounds_left -= 1;
            } else if 4 * builder.words.missing > 3 * missing {
                builder.words.longest += builder.words.longest / 2;
            }
            if builder.words.longest > LONGEST {
                return Err(Reason::Incomplete.into());
            }
        }
        Ok(builder.words)
    }
}

struct Builder<'a> {
    words: Words,
    families: &'a Families,
    meter: Meter<'a>,
    memory: Memory,
}

impl Builder<'_> {
    /// Offers about `most` words, breadth first from one. `step` gives a word's neighbour by a move.
    fn spread(
        &mut self,
        first: Word,
        most: usize,
        moves: &[Word],
        step: &dyn Fn(&Word, &Word) -> Word,
    ) -> Result<(), Reason> {
        let (mut seen, mut open) = (HashSet::from_iter([hash_of(&first.element)]), VecDeque::from([first]));
        while let Some(word) = open.pop_front() {
            let room = most.max(moves.len()).saturating_sub(seen.len());
            open.extend(
                moves.iter().take(room).map(|mv| step(&word, mv)).filter(|next| seen.insert(hash_of(&next.element))),
            );
            self.offer(word, false)?;
        }
        Ok(())
    }

    /// Offers products of two words of the table, and conjugates of one.
    fn multiply(&mut self, count: usize, moves: &[Word], dice: &mut Dice) -> Result<(), Reason> {
        for _ in 0..count {
            let levels = &self.words.levels;
            let first = dice.below(levels.len());
            let second = if dice.below(2) == 0 { first } else { first + dice.below(levels.len() - first) };
            let mut draw = |level: usize| {
                let level = levels.get(level)?;
                let words = &level.words[*level.reached.get(dice.below(level.reached.len()))?];
                Some(&words[dice.below(words.len()).min(dice.below(words.len()))].1)
            };
            let (Some(first), second) = (draw(first), draw(second)) else { continue };
            let mv = &moves[dice.below(moves.len())];
            let word = match (second, dice.below(8)) {
                (_, 0) => mv.then(first, self.families),
                (Some(second), 1..6) => second.then(first, self.families),
                _ => first.conjugate(mv, self.families),
            };
            self.offer(word, true)?;
        }
        Ok(())
    }

    /// Keeps a word and its inverse where they are among the shortest. If it `sifts`, so is what is left of it at later levels.
    fn offer(&mut self, mut word: Word, sifts: bool) -> Result<(), Reason> {
        self.meter.check()?;
        for number in 0..self.words.levels.len() {
            let base = self.words.levels[number].base;
            let square = usize::from(word.element[base]);
            if square == base {
                continue;
            }
            let length = self.families.length(&word.turns);
            let known = self.words.levels[number].words[square].first();
            let rest = known.filter(|(known, _)| (sifts || *known <= 4) && length + known <= self.words.longest);
            let rest = rest.map(|(_, known)| known.inverse(self.families).then(&word, self.families));
            let undoing = word.inverse(self.families);
            self.keep(number, word);
            self.keep(number, undoing);
            let Some(rest) = rest else { break };
            word = rest;
        }
        self.memory.set(self.words.bytes)
    }

    fn keep(&mut self, level: usize, word: Word) {
        let Words { levels, choices, missing, bytes, .. } = &mut self.words;
        let (level, length) = (&mut levels[level], self.families.length(&word.turns));
        let square = usize::from(word.element[level.base]);
        let words = &mut level.words[square];
        let place = words.partition_point(|(known, _)| *known <= length);
        if place == *choices || words[..place].iter().any(|(_, known)| known.element == word.element) {
            return;
        } else if words.is_empty() {
            level.reached.push(square);
            *missing = missing.saturating_sub(1);
        }
        let size = |word: &Word| 2 * word.element.len() + size_of::<Turn>() * word.turns.capacity() + 96;
        let dropped = words.iter().position(|(_, known)| known.element == word.element);
        let dropped = dropped.or((words.len() == *choices).then(|| *choices - 1));
        *bytes = *bytes + size(&word) - dropped.map_or(0, |place| size(&words.remove(place).1));
        words.insert(place, (length, word));
    }
}
