//! Chooses which labels each pattern keeps. Labels that the same moves shift stay together, since they get in each
//! other's way the most. Where the moves do not show that, neighbours in the goal do.

use crate::contracts::Projection;
use crate::group::{Pieces, identity};
use crate::tables::{Digit, MOST_TABLES, Scheme};

/// An array may have this many entries for each state that it holds. The rest put two labels on one square.
const SPARSEST: f64 = 12.0;
/// A choice that needs more room than this is not considered, so that an index fits in 32 bits.
const LONGEST: f64 = (1u64 << 31) as f64;

/// The labels of a puzzle's goals.
pub(super) struct Alphabet {
    /// Those of the first goal.
    goal: Vec<u8>,
    special: Vec<u8>,
    /// The others that move, each once, with neighbours next to each other.
    ordinary: Vec<u8>,
    /// For each square, the least that a label on it can reach.
    orbits: Vec<usize>,
    /// Whether all the goals have the same labels.
    is_uniform: bool,
}

impl Alphabet {
    /// `moved` are the predecessors of the first goal. There must be a goal.
    pub fn new(goals: &[&[u8]], moved: &[&[u8]], is_special: &dyn Fn(u8) -> bool) -> Self {
        let goal = goals[0].to_vec();
        let sorted = |labels: &[u8]| {
            let mut sorted = labels.to_vec();
            sorted.sort_unstable();
            sorted
        };
        let is_uniform = goals.iter().chain(moved).all(|other| sorted(other) == sorted(&goal));
        let mut is_met = [false; 256];
        let labels = goals.iter().copied().flatten().copied();
        let labels = labels.filter(|&label| !std::mem::replace(&mut is_met[usize::from(label)], true));
        let (special, mut ordinary): (Vec<_>, Vec<_>) = labels.partition(|&label| is_special(label));

        // Without special labels every state has the same moves, and distinct labels show what those do. A label's
        // orbit takes in its square in every goal.
        let mut orbits = vec![0; goal.len()];
        if is_uniform && ordinary.len() == goal.len() {
            orbits = (0..goal.len()).collect();
            for (square, label) in moved.iter().chain(goals).flat_map(|labels| labels.iter().enumerate()) {
                let home = goal.iter().position(|own| own == label).unwrap_or(square);
                let (least, most) = (orbits[square].min(orbits[home]), orbits[square].max(orbits[home]));
                orbits.iter_mut().filter(|orbit| **orbit == most).for_each(|orbit| *orbit = least);
            }
            let moves = |square: &usize| orbits.iter().filter(|&&orbit| orbit == orbits[*square]).count() > 1;
            let squares = Vec::from_iter((0..goal.len()).filter(moves));
            let squares = if goals.len() == 1 { by_nearness(squares, &goal, moved) } else { squares };
            ordinary = squares.into_iter().map(|square| goal[square]).collect();
        }
        Self { goal, special, ordinary, orbits, is_uniform }
    }

    /// How many labels there are to choose from.
    pub fn len(&self) -> usize {
        self.ordinary.len()
    }

    /// Groups of `size` ordinary labels, spread evenly. They cover all the labels if a few groups can.
    fn groups(&self, size: usize) -> Vec<Vec<u8>> {
        let labels = &self.ordinary;
        // The last label has no choice.
        let count = if size + 1 >= labels.len() { 1 } else { (labels.len() / size + 1).min(MOST_TABLES) };
        let first = |group: usize| group * (labels.len() - size) / (count - 1).max(1);
        (0..count).map(|group| [&self.special, &labels[first(group)..][..size]].concat()).collect()
    }

    /// The label that stands for all that are not `kept`.
    fn rest(&self, kept: &[u8]) -> u8 {
        self.ordinary.iter().chain(&self.goal).copied().find(|label| !kept.contains(label)).unwrap_or(0)
    }

    /// The projections that each keep `size` ordinary labels.
    pub fn merges(&self, size: usize) -> Vec<Projection> {
        let merge = |kept: &Vec<u8>| Projection::merging(|label| kept.contains(&label), self.rest(kept));
        self.groups(size).iter().map(merge).collect()
    }

    /// The largest arrays of at most `states` each and `bytes` in all, if each label lies on one square.
    pub fn scheme(&self, states: u64, bytes: u64) -> Option<Scheme> {
        let is_single = |label: &u8| self.goal.iter().filter(|&own| own == label).count() == 1;
        if !self.is_uniform || self.goal.len() > 256 || !self.goal.iter().all(is_single) {
            return None;
        }
        let digit = |&label: &u8| {
            let orbit = self.goal.iter().position(|&own| own == label).map(|home| self.orbits[home]);
            let squares = (0..=u8::MAX).zip(&self.orbits).filter(|&(_, &own)| Some(own) == orbit);
            Digit { label, squares: squares.map(|(square, _)| square).collect() }
        };
        let of_size = |size| {
            let group = |kept: &Vec<u8>| (kept.iter().map(digit).collect(), self.rest(kept));
            Scheme { squares: self.goal.len(), groups: self.groups(size).iter().map(group).collect() }
        };
        let fits = |scheme: &Scheme| {
            let length = |digits: &[Digit]| digits.iter().map(|digit| digit.squares.len() as f64).product::<f64>();
            let is_small = |(digits, _): &(Vec<Digit>, u8)| {
                Scheme::arrangements(digits) <= states as f64 && length(digits) <= LONGEST.min(SPARSEST * states as f64)
            };
            // Building one takes three bits an entry more.
            let lengths = || scheme.groups.iter().map(|(digits, _)| length(digits));
            scheme.groups.iter().all(is_small)
                && lengths().sum::<f64>() + lengths().fold(0.0, f64::max) * 0.4 <= bytes as f64
        };
        (1..self.len()).map(of_size).take_while(fits).last()
    }
}

/// One square of each piece, in an order that follows from the moves. If the `squares` are as good as they stand, it keeps them.
fn by_nearness(squares: Vec<usize>, goal: &[u8], moved: &[&[u8]]) -> Vec<usize> {
    let mut homes = [0; 256];
    goal.iter().zip(0..).for_each(|(&label, square)| homes[usize::from(label)] = square);
    let moves = Vec::from_iter(
        moved.iter().map(|labels| Vec::from_iter(labels.iter().map(|&label| homes[usize::from(label)]))),
    );
    let pieces = Pieces::new(&identity(goal.len()), &moves);
    let derived = Vec::from_iter(pieces.by_nearness().into_iter().map(|square| pieces.origin(square)));
    let shift_both = |pair: &[usize]| {
        moves.iter().filter(|sources| pair.iter().all(|&square| usize::from(sources[square]) != square)).count()
    };
    let closeness = |squares: &[usize]| squares.windows(2).map(shift_both).sum::<usize>();
    if derived.len() == squares.len() && closeness(&squares) >= closeness(&derived) { squares } else { derived }
}
