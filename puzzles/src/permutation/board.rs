//! The slots of a puzzle and the pieces in them, as squares with labels. A slot has a square for each orientation.

use std::collections::HashMap;
use std::ops::Range;

use puzzle_search::group::PermutationGroup;

pub(super) const MOST_SQUARES: usize = PermutationGroup::MOST_SQUARES;

/// A kind of piece. All that are alike are one.
#[derive(Debug)]
pub(super) struct Piece {
    pub name: String,
    pub twists: usize,
    /// Whether its orientation does not matter. It then has one label, and otherwise one for each orientation.
    pub is_free: bool,
    first_label: usize,
}

#[derive(Debug, Default)]
pub(super) struct Board {
    /// The squares of each slot.
    pub slots: Vec<Range<usize>>,
    /// The names and the slots of the sets, if the file has any.
    pub sets: Vec<(String, Range<usize>)>,
    pub pieces: Vec<Piece>,
    pub goal: Vec<u16>,
    /// The pieces by their set, their name and whether they are free.
    numbers: HashMap<(usize, String, bool), usize>,
    /// By label.
    owners: Vec<usize>,
}

/// A piece in a slot, and its orientation.
pub(super) type Placed = (usize, usize);

impl Board {
    /// Adds a slot that has this piece in the goal. With no `twist`, any will do.
    pub fn add_slot(&mut self, (set, name): (usize, &str), twists: usize, twist: Option<usize>) {
        let is_free = twist.is_none() && twists > 1;
        let piece = *self.numbers.entry((set, name.to_owned(), is_free)).or_insert(self.pieces.len());
        if piece == self.pieces.len() {
            self.pieces.push(Piece { name: name.to_owned(), twists, is_free, first_label: self.owners.len() });
            self.owners.extend(std::iter::repeat_n(piece, if is_free { 1 } else { twists }));
        }
        self.slots.push(self.goal.len()..self.goal.len() + twists);
        self.goal.extend(self.labels(&[(piece, twist.unwrap_or(0))]));
    }

    /// The piece of this name. If some copies are free and others not, `is_free` says which is meant.
    pub fn piece(&self, (set, name): (usize, &str), is_free: bool) -> Option<usize> {
        let find = |is_free| self.numbers.get(&(set, name.to_owned(), is_free)).copied();
        find(is_free).or_else(|| find(!is_free))
    }

    /// Whether a label takes two bytes of a row. All the low ones then come first.
    pub fn is_wide(&self) -> bool {
        self.owners.len() > 256
    }

    /// Whether one set ends before this slot, and another begins with it.
    pub fn begins_later_set(&self, slot: usize) -> bool {
        slot > 0 && self.sets.iter().any(|(_, slots)| slots.start == slot)
    }

    /// The labels of some slots with these pieces.
    pub fn labels(&self, placed: &[Placed]) -> Vec<u16> {
        let of_slot = |&(piece, twist): &Placed| {
            let &Piece { twists, is_free, first_label, .. } = &self.pieces[piece];
            (0..twists).map(move |square| (first_label + if is_free { 0 } else { (twist + square) % twists }) as u16)
        };
        placed.iter().flat_map(of_slot).collect()
    }

    /// What a position has in a slot.
    pub fn placed(&self, labels: &[u16], slot: usize) -> Placed {
        let label = usize::from(labels[self.slots[slot].start]);
        (self.owners[label], label - self.pieces[self.owners[label]].first_label)
    }

    /// The same as text, such as `3` or `3+1`.
    pub fn write(&self, (piece, twist): Placed) -> String {
        let name = &self.pieces[piece].name;
        if twist == 0 { name.clone() } else { format!("{name}+{twist}") }
    }

    /// The move of the squares in which each slot gets the piece of another, with a twist added.
    pub fn permutation(&self, sources: &[(usize, usize)]) -> Vec<u16> {
        let of_slot = |&(source, twist): &(usize, usize)| {
            let Range { start, end } = self.slots[source];
            (0..end - start).map(move |square| (start + (square + twist) % (end - start)) as u16)
        };
        sources.iter().flat_map(of_slot).collect()
    }

    /// For each piece, how many more of it these are than the goal has.
    pub fn surplus(&self, placed: &[Placed]) -> Vec<isize> {
        let mut surplus = vec![0; self.pieces.len()];
        placed.iter().for_each(|&(piece, _)| surplus[piece] += 1);
        (0..self.slots.len()).for_each(|slot| surplus[self.placed(&self.goal, slot).0] -= 1);
        surplus
    }

    /// Where a slot is, in the words of its file.
    pub fn place_of(&self, slot: usize) -> String {
        match self.sets.iter().find(|(_, slots)| slots.contains(&slot)) {
            Some((name, slots)) => format!("in slot {} of {name}", slot - slots.start + 1),
            None => format!("on square {slot}"),
        }
    }
}
