//! Numbers the squares of an orbit by the moves alone, which also shows which squares are one piece.
//!
//! A breadth-first search from any square numbers its orbit, and the moves in that numbering are a *code*. The least code
//! does not depend on how the user numbered the squares. Two squares with the same code are moved alike by every sequence of
//! moves, so they are stickers of one piece, even if they lie in different orbits.

use std::cmp::Ordering;

use super::permutation::{Permutation, orbits};

/// Orbits on which the moves act alike.
pub(super) struct Class {
    /// For each number and move, the number of the square whose label it receives.
    pub code: Vec<u16>,
    /// The squares in order of their numbers, from each sticker of the first piece.
    pub numberings: Vec<Vec<u16>>,
}

/// The classes in order of their codes.
pub(super) fn classes(squares: usize, moves: &[Permutation]) -> Vec<Class> {
    let (least, mut classes) = (orbits(squares, moves), Vec::new());
    for orbit in (0..squares as u16).filter(|&square| least[usize::from(square)] == square) {
        let mut best = Class { code: Vec::new(), numberings: Vec::new() };
        for seed in (orbit..squares as u16).filter(|&square| least[usize::from(square)] == orbit) {
            best.consider(seed, squares, moves);
        }
        classes.push(best);
    }
    classes.sort_by(|a, b| (a.code.len(), &a.code).cmp(&(b.code.len(), &b.code)));
    classes.dedup_by(|twin, class| {
        let is_twin = twin.code == class.code;
        if is_twin {
            class.numberings.append(&mut twin.numberings);
        }
        is_twin
    });
    classes
}

impl Class {
    /// Keeps the numbering from `seed` unless its code is greater.
    fn consider(&mut self, seed: u16, squares: usize, moves: &[Permutation]) {
        const NONE: u16 = u16::MAX;
        let (mut numbers, mut numbering, mut code) = (vec![NONE; squares], vec![seed], Vec::new());
        let mut order = if self.numberings.is_empty() { Ordering::Less } else { Ordering::Equal };
        numbers[usize::from(seed)] = 0;
        let mut next = 0;
        while let Some(&square) = numbering.get(next) {
            for sources in moves {
                let source = sources[usize::from(square)];
                let number = &mut numbers[usize::from(source)];
                if *number == NONE {
                    *number = numbering.len() as u16;
                    numbering.push(source);
                }
                order = order.then_with(|| (*number).cmp(&self.code[code.len()]));
                if order == Ordering::Greater {
                    return;
                }
                code.push(*number);
            }
            next += 1;
        }
        if order == Ordering::Less {
            *self = Self { code, numberings: Vec::new() };
        }
        self.numberings.push(numbering);
    }

    /// The numbers of each piece's stickers in the first orbit, in rising order.
    pub fn pieces(&self, squares: usize) -> Vec<Vec<usize>> {
        let first = &self.numberings[0];
        let mut numbers = vec![None; squares];
        first.iter().enumerate().for_each(|(number, &square)| numbers[usize::from(square)] = Some(number));
        let piece = |number: usize| {
            let stickers = self.numberings.iter().filter_map(|other| numbers[usize::from(other[number])]);
            stickers.clone().all(|sticker| sticker >= number).then(|| {
                let mut stickers: Vec<_> = stickers.collect();
                stickers.sort_unstable();
                stickers
            })
        };
        (0..first.len()).filter_map(piece).collect()
    }
}
