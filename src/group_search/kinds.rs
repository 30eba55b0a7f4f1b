//! What patterns are made of: the kinds of piece, a way to measure their orientation, and the sets that the moves keep together.

use crate::group::{MoveSet, Orbit, Pieces, orbits};
use crate::machine::HashSet;

/// Sets of pieces are looked for among this many moves.
const MOST_MOVES_TRIED: usize = 64;

/// Pieces that are interchangeable.
pub(super) struct Kind {
    pub orbit: usize,
    /// Its labels, which are as many as its orientations.
    pub labels: Vec<u16>,
    /// The label whose place gives its orientation.
    pub reference: u16,
    pub copies: usize,
    /// The moves that disturb any copy in the goal.
    pub moves: MoveSet,
}

pub(super) struct Kinds {
    pub all: Vec<Kind>,
    /// Sets of kinds, each of one orbit, that many moves keep in the same slots.
    pub sets: Vec<Vec<usize>>,
}

impl Kinds {
    pub fn new(pieces: &Pieces) -> Self {
        let (squares, mut all, mut kind_of) = (pieces.goal.len(), Vec::<Kind>::new(), Vec::new());
        let mut partitions = Vec::new();
        for (number, orbit) in pieces.orbits.iter().enumerate() {
            let classes = orienting_classes(pieces, orbit);
            for first in orbit.firsts() {
                let mut labels = pieces.goal[first..first + orbit.twists].to_vec();
                labels.sort_unstable();
                labels.dedup();
                let kind = kind_of.get(usize::from(labels[0])).copied().unwrap_or(all.len());
                kind_of.resize(first + orbit.twists, kind);
                if let Some(kind) = all.get_mut(kind) {
                    kind.copies += 1;
                    kind.moves.add(&pieces.moves_of(first));
                } else {
                    let reference =
                        (first..first + orbit.twists).min_by_key(|&square| classes[square]).unwrap_or(first);
                    let (reference, moves) = (pieces.goal[reference], pieces.moves_of(first));
                    all.push(Kind { orbit: number, labels, reference, copies: 1, moves });
                }
            }
            partitions.extend((orbit.twists > 1).then_some(classes));
        }
        partitions.extend(pieces.moves.iter().take(MOST_MOVES_TRIED).map(|sources| orbits(squares, &[sources])));

        let (mut sets, mut known) = (Vec::new(), HashSet::default());
        for classes in &partitions {
            let mut members = vec![Vec::new(); squares];
            classes.iter().zip(&kind_of).for_each(|(&class, &kind)| members[usize::from(class)].push(kind));
            for mut set in members.into_iter().filter(|set| set.len() > 1) {
                set.sort_unstable();
                set.dedup();
                let slots = pieces.orbits[all[set[0]].orbit].slots();
                let copies: usize = set.iter().map(|&kind| all[kind].copies).sum();
                if set.len() > 1 && 2 * copies <= slots && known.insert(set.clone()) {
                    sets.push(set);
                }
            }
        }
        Self { all, sets }
    }
}

/// The orbits of the squares under many moves that together twist no piece of this orbit in its slot. Orientations that are
/// measured by those change with few moves, which makes their pattern's distances long.
fn orienting_classes(pieces: &Pieces, orbit: &Orbit) -> Vec<u16> {
    let (squares, mut kept) = (pieces.goal.len(), Vec::new());
    for sources in pieces.moves.iter().take(if orbit.twists > 1 { MOST_MOVES_TRIED } else { 0 }) {
        kept.push(sources);
        let classes = orbits(squares, &kept);
        if orbit.firsts().any(|first| classes[first + 1..first + orbit.twists].contains(&classes[first])) {
            kept.pop();
        }
    }
    orbits(squares, &kept)
}
