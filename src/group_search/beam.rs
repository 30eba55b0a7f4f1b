//! Solves any position by a table of words, a level at a time. A beam picks among the words, so that one often solves several pieces.

use super::quest::Quest;
use super::seeds::Word;
use super::words::{Level, Words};
use crate::engine::{Halt, Meter, Reason};
use crate::group::{Families, Turn, identity, product};
use crate::machine::{HashSet, hash_of};
use crate::puzzle::Dice;

/// The squares of all the positions in a beam.
const WIDEST: usize = 1 << 22;

impl Words {
    /// Offers ever shorter routes, from ever wider beams. The position is what the `element` makes of the `goal`.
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
        offer(beam.run(&identity(goal.len()), element, 1, 0.0)?)?;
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
