//! Solves any position a piece at a time, by a table of short words for the stabiliser chain (Minkwitz 1998).
//!
//! For each level and square it has words that bring the piece there to the level's base, and keep the earlier bases. A beam
//! over the levels then picks among them, so that a word often solves several pieces.

use std::collections::VecDeque;

use super::quest::Quest;
use super::seeds::{Word, seeds};
use crate::engine::{Context, Halt, Memory, Meter, Reason};
use crate::group::{Chain, Families, Pieces, Turn, product};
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
/// The squares of all the positions in a beam.
const WIDEST: usize = 1 << 22;

struct Level {
    base: usize,
    /// By square, with their lengths, the shortest first.
    words: Vec<Vec<(usize, Word)>>,
    /// The squares that have any, apart from the base.
    reached: Vec<usize>,
}

pub(super) struct Words {
    levels: Vec<Level>,
    choices: usize,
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

    /// Offers ever shorter routes, from ever wider beams. `labels` are what the `element` makes of the `goal`.
    pub fn search(
        &self,
        families: &Families,
        (goal, element): (&[u16], &[u16]),
        mut quest: Quest<'_>,
    ) -> Result<(), Halt> {
        let mut offer = |turns: Option<Vec<Turn>>| match turns.map(|turns| families.spell(&turns)) {
            Some(moves) if moves.len() < quest.best => {
                quest.best = moves.len();
                (quest.offer)(moves)
            }
            _ => Ok(()),
        };
        let mut beam = Beam { words: self, families, meter: quest.context.meter(), work: 0 };
        // A beam among like pieces may find that the last ones are swapped. One that tells them apart cannot.
        offer(beam.run(&crate::group::identity(goal.len()), element, 1, 0.0)?)?;
        let (labels, mut memory) = (product(goal, element), quest.context.memory());
        let (mut width, mut dice, mut last_work) = (2, Dice::new(quest.context.seed()), beam.work);
        while beam.work + 2 * last_work < quest.effort {
            let before = beam.work;
            offer(beam.run(goal, &labels, width, 0.3 + 0.4 * dice.fraction())?)?;
            last_work = beam.work - before + 1;
            let bytes = 2 * width * (4 * goal.len() + 16 * self.levels.len() + 64 * self.choices);
            if 2 * width * goal.len() <= WIDEST && memory.grow_if_roomy(bytes, bytes) {
                width *= 2;
            }
        }
        Ok(())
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

struct Beam<'a> {
    words: &'a Words,
    families: &'a Families,
    meter: Meter<'a>,
    work: u64,
}

/// A position of the beam: its parent, and the word that leads here.
type Link<'a> = (usize, Option<&'a Word>);

impl<'a> Beam<'a> {
    /// A piece that is still unsolved is expected to cost `weight` times its level's usual word.
    fn run(&mut self, goal: &[u16], labels: &[u16], width: usize, weight: f64) -> Result<Option<Vec<Turn>>, Reason> {
        let levels = &self.words.levels;
        let usual = |level: &Level| {
            level.reached.iter().map(|&square| level.words[square][0].0).sum::<usize>() as f64
                / level.reached.len() as f64
        };
        let prices = Vec::from_iter(levels.iter().map(|level| (level.base, (16.0 * weight * usual(level)) as usize)));
        let (mut beam, mut history) = (vec![(0, labels.to_vec())], Vec::<Vec<Link<'a>>>::new());
        for (number, level) in levels.iter().enumerate() {
            let mut children = Vec::new();
            for (parent, (length, labels)) in beam.iter().enumerate() {
                self.meter.expand()?;
                let holds_it = |square: &&usize| labels[**square] == goal[level.base];
                let words = level.reached.iter().filter(holds_it).flat_map(|&square| &level.words[square]);
                let stays = (labels[level.base] == goal[level.base]).then_some((0, None));
                for (more, word) in stays.into_iter().chain(words.map(|(more, word)| (*more, Some(word)))) {
                    let source = |base: usize| word.map_or(base, |word| word.element[base].into());
                    let price =
                        |&(base, price): &(usize, usize)| price * usize::from(labels[source(base)] != goal[base]);
                    let unsolved: usize = prices[number + 1..].iter().map(price).sum();
                    children.push((16 * (length + more) + unsolved, length + more, (parent, word)));
                }
            }
            self.meter.generate(children.len());
            self.work +=
                (children.len() * (2 * (levels.len() - number) + 30) + beam.len() * (2 * goal.len() + 100)) as u64;
            children.sort_by_key(|&(score, ..)| score);
            let (mut seen, mut next, mut links) = (HashSet::default(), Vec::new(), Vec::new());
            for (_, length, (parent, word)) in children {
                let labels =
                    word.map_or_else(|| beam[parent].1.clone(), |word| product(&beam[parent].1, &word.element));
                if seen.insert(hash_of(&labels)) {
                    next.push((length, labels));
                    links.push((parent, word));
                }
                if next.len() == width {
                    break;
                }
            }
            beam = next;
            history.push(links);
        }
        let Some(mut place) = beam.iter().position(|(_, labels)| labels == goal) else { return Ok(None) };
        let (mut words, mut turns) = (Vec::new(), Vec::new());
        for links in history.iter().rev() {
            words.extend(links[place].1);
            place = links[place].0;
        }
        words.iter().rev().for_each(|word| self.families.append(&mut turns, word.turns.iter().copied()));
        Ok(Some(turns))
    }
}
