//! Sorts the moves into families, each the powers of one move, and does arithmetic on sequences of such powers.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::permutation::{Permutation, commute, inverse, order, power, product};
use crate::machine::HashMap;

/// The most powers of all the families together.
const MOST_POWERS: u64 = 1 << 22;
/// Of one family, this many powers and the inverse are compared with the other moves.
const MOST_COMPARED: u32 = 1024;
/// With more families, none is known to commute.
const MOST_COMMUTING: usize = 256;

/// A power of a family's first move, which is above 0 and below its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    pub family: u16,
    pub power: u32,
}

/// For each family, the least power that is allowed, which divides its order. The order itself allows none.
pub(crate) type Subgroup = Vec<u32>;

struct Family {
    first: Permutation,
    /// For each power, the fewest moves that make it, one of those moves, and that move's own power.
    spellings: Vec<(u32, u16, u32)>,
}

pub(crate) struct Families {
    families: Vec<Family>,
    /// For each move, the turn that it is, unless it does nothing.
    turns: Vec<Option<Turn>>,
    /// By pairs of families, or empty.
    commuting: Vec<bool>,
}

impl Families {
    /// `None` if the moves' orders are too high.
    pub fn new(moves: &[Permutation]) -> Option<Self> {
        let mut unsorted: HashMap<_, _> = moves.iter().zip(0..=u16::MAX).rev().collect();
        let mut by_order: Vec<_> = moves.iter().map(|sources| (order(sources), sources)).collect();
        by_order.sort_by_key(|&(order, _)| Reverse(order));
        let (mut families, mut turns, mut powers) = (Vec::new(), HashMap::default(), 0u64);
        for (order, first) in by_order {
            if order == 1 || !unsorted.contains_key(first) {
                continue;
            }
            powers = Some(powers.saturating_add(order)).filter(|&powers| powers <= MOST_POWERS)?;
            let mut members = Vec::new();
            for (power, sources) in compared_powers(first, order as u32) {
                if let Some((sources, mv)) = unsorted.remove_entry(&sources) {
                    turns.insert(sources, Turn { family: families.len() as u16, power });
                    members.push((mv, power));
                }
            }
            families.push(Family { first: first.clone(), spellings: spellings(order as u32, &members) });
        }
        let few = if families.len() <= MOST_COMMUTING { &families[..] } else { &[] };
        let commuting = few.iter().flat_map(|a| few.iter().map(|b| commute(&a.first, &b.first))).collect();
        Some(Self { turns: moves.iter().map(|sources| turns.get(sources).copied()).collect(), families, commuting })
    }

    pub fn order(&self, family: usize) -> u32 {
        self.families[family].spellings.len() as u32
    }

    /// The subgroup with every move.
    pub fn all(&self) -> Subgroup {
        vec![1; self.families.len()]
    }

    /// The least subgroup that allows these permutations, or the place of one that is no power of a move.
    pub fn allowing(&self, permutations: &[Permutation]) -> Result<Subgroup, usize> {
        let mut subgroup = Vec::from_iter((0..self.families.len()).map(|family| self.order(family)));
        for (place, sources) in permutations.iter().enumerate().filter(|(_, sources)| order(sources) > 1) {
            let find = |(family, own): (usize, &Family)| {
                Some((family, compared_powers(&own.first, self.order(family)).find(|(_, own)| own == sources)?.0))
            };
            let (family, power) = self.families.iter().enumerate().find_map(find).ok_or(place)?;
            subgroup[family] = num_integer::gcd(subgroup[family], power);
        }
        Ok(subgroup)
    }

    /// The turns with which to search a subgroup: its moves, its least powers, and their inverses.
    pub fn turns_of(&self, subgroup: &Subgroup) -> Vec<Turn> {
        let least = subgroup.iter().zip(0..=u16::MAX).map(|(&power, family)| Turn { family, power });
        let is_allowed = |turn: &Turn| {
            let family = usize::from(turn.family);
            turn.power.is_multiple_of(subgroup[family]) && turn.power < self.order(family)
        };
        let turns = self.turns.iter().flatten().copied().chain(least).filter(is_allowed);
        let mut turns: Vec<_> = turns.flat_map(|turn| [turn, self.inverse(turn)]).collect();
        turns.sort_by_key(|turn| (turn.family, turn.power));
        turns.dedup();
        turns
    }

    pub fn permutation(&self, turn: Turn) -> Permutation {
        power(&self.families[usize::from(turn.family)].first, turn.power.into())
    }

    pub fn inverse(&self, turn: Turn) -> Turn {
        Turn { power: self.order(turn.family.into()) - turn.power, ..turn }
    }

    /// The sequence that undoes this one.
    pub fn undo<'a>(&'a self, turns: &'a [Turn]) -> impl Iterator<Item = Turn> + 'a {
        turns.iter().rev().map(|&turn| self.inverse(turn))
    }

    pub fn commute(&self, a: u16, b: u16) -> bool {
        self.commuting.get(usize::from(a) * self.families.len() + usize::from(b)) == Some(&true)
    }

    /// Adds turns to a sequence. Each merges with the last of its family, if only turns that commute with it lie between.
    pub fn append(&self, sequence: &mut Vec<Turn>, turns: impl IntoIterator<Item = Turn>) {
        for turn in turns {
            let is_in_the_way = |last: &Turn| last.family == turn.family || !self.commute(last.family, turn.family);
            match sequence.iter().rposition(is_in_the_way).filter(|&place| sequence[place].family == turn.family) {
                None => sequence.push(turn),
                Some(place) => match (sequence[place].power + turn.power) % self.order(turn.family.into()) {
                    0 => drop(sequence.remove(place)),
                    power => sequence[place].power = power,
                },
            }
        }
    }

    /// How many moves a sequence takes.
    pub fn length(&self, turns: &[Turn]) -> usize {
        let length = |turn: &Turn| self.families[usize::from(turn.family)].spellings[turn.power as usize].0 as usize;
        turns.iter().map(length).sum()
    }

    /// Those moves.
    pub fn spell(&self, turns: &[Turn]) -> Vec<u16> {
        let mut moves = Vec::new();
        for &Turn { family, mut power } in turns {
            let order = self.order(family.into());
            while power > 0 {
                let (_, mv, done) = self.families[usize::from(family)].spellings[power as usize];
                moves.push(mv);
                power = (power + order - done) % order;
            }
        }
        moves
    }
}

fn compared_powers(first: &[u16], order: u32) -> impl Iterator<Item = (u32, Permutation)> {
    let powers = std::iter::successors(Some(first.to_vec()), |so_far| Some(product(so_far, first)));
    (1..(order - 1).min(MOST_COMPARED)).zip(powers).chain([(order - 1, inverse(first))])
}

/// `members` are the family's moves with their powers.
fn spellings(order: u32, members: &[(u16, u32)]) -> Vec<(u32, u16, u32)> {
    let (mut spellings, mut open) = (vec![(u32::MAX, 0, 0); order as usize], VecDeque::from([0]));
    spellings[0].0 = 0;
    while let Some(power) = open.pop_front() {
        for &(mv, step) in members {
            let further = (power + step) % order;
            if spellings[further as usize].0 == u32::MAX {
                spellings[further as usize] = (spellings[power as usize].0 + 1, mv, step);
                open.push_back(further);
            }
        }
    }
    spellings
}
