//! A puzzle in terms of its pieces, whatever squares and labels it was given in.
//!
//! The squares are numbered anew, orbit by orbit and piece by piece. A label is the first square that shows the same piece
//! in the same way, so pieces whose stickers have like colours become distinct. Whatever cannot be unsolved is left out.

use std::cmp::Reverse;
use std::ops::Range;

use super::move_set::MoveSet;
use super::orbit::{Class, classes};
use super::permutation::{Permutation, product};
use crate::machine::HashMap;

/// Slots among which pieces move. Each has a square for each orientation.
pub(crate) struct Orbit {
    pub squares: Range<usize>,
    pub twists: usize,
}

impl Orbit {
    pub fn slots(&self) -> usize {
        self.squares.len() / self.twists
    }

    /// The first square of each slot.
    pub fn firsts(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        self.squares.clone().step_by(self.twists)
    }

    /// The first square of this square's slot.
    pub fn first_of(&self, square: usize) -> usize {
        square - (square - self.squares.start) % self.twists
    }
}

pub(crate) struct Pieces {
    pub orbits: Vec<Orbit>,
    pub moves: Vec<Permutation>,
    pub goal: Vec<u16>,
    /// For each square, the given squares of its piece, as they are seen from it.
    views: Vec<Vec<u16>>,
    /// For each orbit, the labels by what those squares show.
    labels: Vec<HashMap<Vec<u16>, u16>>,
    /// The given squares that always show the same, with what that is.
    constants: Vec<(u16, u16)>,
    /// For each given square that is first in a view, or on its piece and in its orbit, the new one.
    renumbered: Vec<u16>,
}

impl Pieces {
    pub fn new(goal: &[u16], moves: &[Permutation]) -> Self {
        let mut pieces = Self {
            orbits: Vec::new(),
            moves: Vec::new(),
            goal: Vec::new(),
            views: Vec::new(),
            labels: Vec::new(),
            constants: Vec::new(),
            renumbered: vec![0; goal.len()],
        };
        classes(goal.len(), moves).iter().for_each(|class| pieces.add(class, goal));
        let reduced = moves.iter().map(|sources| pieces.reduce(sources)).collect();
        Self { moves: reduced, ..pieces }
    }

    fn add(&mut self, class: &Class, goal: &[u16]) {
        let view = |number: usize| Vec::from_iter(class.numberings.iter().map(|numbering| numbering[number]));
        let shown = Vec::from_iter((0..class.numberings[0].len()).map(|number| product(goal, &view(number))));
        if shown.iter().all(|labels| *labels == shown[0]) {
            let mut squares = class.numberings.concat();
            squares.sort_unstable();
            squares.dedup();
            return self.constants.extend(squares.into_iter().map(|square| (square, goal[usize::from(square)])));
        }
        let slots = class.pieces(goal.len());
        let is_plain = |stickers: &Vec<usize>| stickers.iter().all(|&sticker| shown[sticker] == shown[stickers[0]]);
        let twists = if slots.iter().all(is_plain) { 1 } else { slots[0].len() };
        let (first, mut labels) = (self.goal.len(), HashMap::default());
        for stickers in &slots {
            let slot = self.goal.len();
            for (twist, &number) in stickers.iter().enumerate() {
                let square = (slot + twist % twists) as u16;
                self.renumbered[usize::from(class.numberings[0][number])] = square;
                if twist < twists {
                    self.goal.push(*labels.entry(shown[number].clone()).or_insert(square));
                    self.views.push(view(number));
                }
            }
        }
        self.labels.push(labels);
        self.orbits.push(Orbit { squares: first..self.goal.len(), twists });
    }

    /// The given square for which a new one stands.
    pub fn origin(&self, square: usize) -> usize {
        self.views[square][0].into()
    }

    /// A product of the given moves, on the new squares.
    pub fn reduce(&self, element: &[u16]) -> Permutation {
        self.views.iter().map(|view| self.renumbered[usize::from(element[usize::from(view[0])])]).collect()
    }

    /// The new labels of a position. Fails with a given square whose piece no moves can bring there, or not so often.
    pub fn read(&self, given: &[u16]) -> Result<Vec<u16>, usize> {
        if let Some(&(square, _)) = self.constants.iter().find(|&&(square, label)| given[usize::from(square)] != label)
        {
            return Err(square.into());
        }
        let (mut labels, mut shown) = (Vec::with_capacity(self.goal.len()), Vec::new());
        let mut spare = vec![0u16; self.goal.len()];
        self.goal.iter().for_each(|&label| spare[usize::from(label)] += 1);
        for (orbit, known) in self.orbits.iter().zip(&self.labels) {
            for square in orbit.squares.clone() {
                shown.clear();
                shown.extend(self.views[square].iter().map(|&sticker| given[usize::from(sticker)]));
                let label = known.get(&shown).filter(|&&label| spare[usize::from(label)] > 0);
                let &label = label.ok_or_else(|| self.origin(square))?;
                spare[usize::from(label)] -= 1;
                labels.push(label);
            }
        }
        Ok(labels)
    }

    /// Whether every position is one element of the group.
    pub fn are_distinct(&self) -> bool {
        self.goal.iter().enumerate().all(|(square, &label)| usize::from(label) == square)
    }

    /// The moves that do anything to this square.
    pub fn moves_of(&self, square: usize) -> MoveSet {
        MoveSet::new(self.moves.len(), |mv| usize::from(self.moves[mv][square]) != square)
    }

    /// The first square of each slot, so that each lies near those before it, and leaves many moves that disturb none of them.
    pub fn by_nearness(&self) -> Vec<usize> {
        let mut rest: Vec<_> =
            self.orbits.iter().flat_map(Orbit::firsts).map(|square| (square, self.moves_of(square))).collect();
        let mut used = MoveSet::new(self.moves.len(), |_| false);
        let (mut order, mut last) = (Vec::new(), used.clone());
        let distance = |moves: &MoveSet, used: &_, last: &_| (moves.beyond(used), Reverse(moves.shared(last)));
        while let Some(place) = (0..rest.len()).min_by_key(|&place| distance(&rest[place].1, &used, &last)) {
            let (square, moves) = rest.remove(place);
            used.add(&moves);
            order.push(square);
            last = moves;
        }
        order
    }

    /// The order in which to solve the slots. Like pieces come last and together, where a wrong choice among them shows soon.
    pub fn base(&self) -> Vec<usize> {
        let mut copies = vec![0; self.goal.len()];
        self.goal.iter().for_each(|&label| copies[usize::from(label)] += 1);
        let choices = |&square: &usize| match copies[usize::from(self.goal[square])] {
            1 => 0,
            _ => self.orbit_of(square).squares.end,
        };
        let mut base = self.by_nearness();
        base.sort_by_key(choices);
        base
    }

    pub fn orbit_of(&self, square: usize) -> &Orbit {
        &self.orbits[self.orbits.partition_point(|orbit| orbit.squares.end <= square)]
    }

    /// The logarithm of the number of ways to lay out pieces that have these labels, to judge by their orbits alone.
    pub fn log_arrangements(&self, labels: &[u16]) -> f64 {
        let mut sum = 0.0;
        for orbit in &self.orbits {
            let mut copies = HashMap::default();
            for (slot, first) in orbit.firsts().enumerate() {
                let stickers = &labels[first..first + orbit.twists];
                let alike = stickers.iter().filter(|&&label| label == stickers[0]).count();
                let copies = copies.entry(stickers.iter().min()).and_modify(|copies| *copies += 1).or_insert(1);
                sum += (((slot + 1) * orbit.twists) as f64 / (*copies * alike) as f64).ln();
            }
        }
        sum
    }
}
