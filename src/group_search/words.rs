//! A table of short words for the stabiliser chain (Minkwitz 1998).
//!
//! For each level and square it has words that bring the piece there to the level's base, and keep the earlier bases.

use std::collections::{BTreeMap, VecDeque};

use super::conjugates::Conjugates;
use super::seeds::{Word, seeds};
use crate::engine::{Context, Halt, Memory, Meter, Reason};
use crate::group::{Chain, Families, Pieces, Turn};
use crate::machine::{HashSet, hash_of};
use crate::puzzle::Dice;

/// The squares of all the words in the table, which decides how many each square gets, up to `MOST_CHOICES`.
const MOST_SQUARES: usize = 1 << 23;
const MOST_CHOICES: usize = 24;
/// The squares of the short sequences that are listed.
const SQUARES_LISTED: usize = 1 << 21;
/// The squares that are followed for the conjugates of all the seeds, and at least for those of one.
const SQUARES_CONJUGATED: (usize, usize) = (1 << 25, 1 << 22);
/// The squares and turns of all the products of one round.
const WORK_A_ROUND: usize = 1 << 23;
/// In a small group, a round ends after this many tries for each word that the table needs.
const TRIES_A_WORD: usize = 100;
/// Once the table is full, it gets a round, and another for each so many levels.
const LEVELS_A_ROUND: usize = 16;
/// Some groups need longer words, or more bytes in all, than can be stored.
const LONGEST: usize = 1 << 20;
const MOST_BYTES: usize = 1 << 30;

pub(super) struct Level {
    pub base: usize,
    /// By square, with their lengths, the shortest first.
    pub words: Vec<Vec<(usize, Word)>>,
    /// The squares that have any, apart from the base.
    pub reached: Vec<usize>,
    /// How many there are to be.
    wanted: usize,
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
        let levels = open.map(|level| Level {
            base: level.base,
            words: vec![Vec::new(); squares],
            reached: Vec::new(),
            wanted: level.orbit.len() - 1,
        });
        let room = context.memory_left().map_or(MOST_SQUARES, |left| MOST_SQUARES.min((left / 16) as usize));
        let choices = (room / (missing * squares).max(1)).clamp(1, MOST_CHOICES);
        let words = Self { levels: levels.collect(), choices, missing, longest: 24, bytes: 0 };
        let mut builder = Builder { words, families, meter: context.watch(), memory: context.memory(), work: 0 };

        let word = |turn| Word { turns: vec![turn], element: families.permutation(turn) };
        let (moves, most_tried) =
            (Vec::from_iter(families.turns_of(&families.all()).into_iter().map(word)), TRIES_A_WORD * missing);
        let seeds = seeds((pieces, families), &moves, most_tried, &|| context.check().is_err());
        builder.words.longest += seeds.iter().map(|seed| families.length(&seed.turns)).max().unwrap_or(0);
        builder.list(SQUARES_LISTED.min(room) / squares, &moves)?;
        for seed in &seeds {
            let most = (SQUARES_CONJUGATED.0 / seeds.len()).max(SQUARES_CONJUGATED.1).min(moves.len() * room / 4);
            builder.conjugate(Conjugates::new(seed, &moves, most), families.length(&seed.turns))?;
        }
        let (mut dice, mut rounds_left) = (Dice::new(1), 1 + builder.words.levels.len() / LEVELS_A_ROUND);
        while rounds_left > 0 {
            let missing = builder.words.missing;
            (0..builder.words.levels.len()).rev().try_for_each(|level| builder.fill(level))?;
            builder.multiply(most_tried, &moves, &mut dice)?;
            if builder.words.missing == 0 {
                rounds_left -= 1;
            } else if 4 * builder.words.missing > 3 * missing {
                builder.words.longest += builder.words.longest / 4;
            }
            if builder.words.missing > 0 && (builder.words.longest > LONGEST || builder.words.bytes > MOST_BYTES) {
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
    /// The squares and turns of the words that were offered.
    work: usize,
}

impl Builder<'_> {
    /// Offers about `most` of the shortest sequences.
    fn list(&mut self, most: usize, moves: &[Word]) -> Result<(), Reason> {
        let (mut seen, mut open) = (HashSet::default(), VecDeque::from(moves.to_vec()));
        while let Some(word) = open.pop_front() {
            let longer = moves.iter().take(most.saturating_sub(seen.len())).map(|mv| word.then(mv, self.families));
            open.extend(longer.filter(|next| seen.insert(hash_of(&next.element))));
            self.offer(word, false)?;
        }
        Ok(())
    }

    /// Keeps those conjugates of a seed of this length that are among the shortest words of their square.
    fn conjugate(&mut self, mut conjugates: Conjugates<'_>, length: usize) -> Result<(), Reason> {
        let mut level_of = vec![usize::MAX; self.words.levels.first().map_or(0, |level| level.words.len())];
        self.words.levels.iter().enumerate().for_each(|(number, level)| level_of[level.base] = number);
        while let Some((support, setup)) = conjugates.advance() {
            self.meter.check()?;
            let first =
                support.iter().map(|&(square, source)| (level_of[usize::from(square)], usize::from(source))).min();
            let Some((level, square)) = first else { break };
            // A setup often merges with the seed.
            if self.words.levels[level].words[square]
                .get(self.words.choices - 1)
                .is_none_or(|&(worst, _)| length + 2 * setup <= worst)
            {
                self.keep(level, conjugates.word(self.families));
                self.memory.set(self.words.bytes)?;
            }
        }
        Ok(())
    }

    /// Gives a level's squares that lack a word the shortest that is one of this level or a later one, and then one of its own.
    fn fill(&mut self, number: usize) -> Result<(), Reason> {
        while let [level, ..] = &self.words.levels[number..]
            && level.reached.len() < level.wanted
        {
            self.meter.glance()?;
            let mut shortest = BTreeMap::new();
            for (later, other) in self.words.levels.iter().enumerate().skip(number) {
                for &its_square in &other.reached {
                    let (length, first) = &other.words[its_square][0];
                    for &square in &level.reached {
                        let target = usize::from(first.element[square]);
                        let way = (length + level.words[square][0].0, later, its_square, square);
                        if target != level.base && level.words[target].is_empty() && way.0 <= self.words.longest {
                            let known = shortest.entry(target).or_insert(way);
                            *known = way.min(*known);
                        }
                    }
                }
            }
            let word = |(_, later, its_square, square): (usize, usize, usize, usize)| {
                self.words.levels[later].words[its_square][0].1.then(&level.words[square][0].1, self.families)
            };
            let words = Vec::from_iter(shortest.into_values().map(word));
            if words.is_empty() {
                break;
            }
            words.into_iter().for_each(|word| self.keep(number, word));
        }
        self.memory.set(self.words.bytes)
    }

    /// Offers at most `count` products of two words of the table, and conjugates of one.
    fn multiply(&mut self, count: usize, moves: &[Word], dice: &mut Dice) -> Result<(), Reason> {
        self.work = 0;
        for tried in 0..count {
            if self.work > WORK_A_ROUND && tried > self.words.missing {
                break;
            }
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
            self.work += word.element.len() + word.turns.len();
            if length > self.words.longest {
                break;
            }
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
