//! Random games with an opponent, and their outcomes by plain minimax.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use puzzle_search::puzzle::Outcome::{self, Draw, Loss, Win};
use puzzle_search::puzzle::{Chance, Dice, Opponent, Outcomes, Packing, Side, Symmetry};
use puzzle_search::{Moves, Puzzle};

/// A position, perhaps with its sides exchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct At {
    pub node: usize,
    pub is_flipped: bool,
    /// How many different hashes there are.
    hashes: usize,
}

impl Hash for At {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.node % self.hashes).hash(hasher);
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub side: Side,
    /// What chance may make of each move, with equal odds. Without chance, the first.
    pub moves: Vec<Vec<usize>>,
    pub is_goal: bool,
    pub winner: Option<Side>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Hooks {
    pub rank: bool,
    pub bounds: bool,
    pub key: bool,
    pub symmetry: bool,
    pub packing: bool,
    pub weak_hash: bool,
}

#[derive(Clone, Debug)]
pub struct Duel {
    pub nodes: Vec<Node>,
    pub outcomes: Vec<Outcome>,
    pub has_chance: bool,
    pub hooks: Hooks,
}

/// What a move is worth to its maker.
pub fn before(outcome: Outcome, keeps_turn: bool) -> Outcome {
    match (outcome, keeps_turn) {
        (Win(plies), true) | (Loss(plies), false) => Win(plies + 1),
        (Loss(plies), true) | (Win(plies), false) => Loss(plies + 1),
        (Draw, _) => Draw,
    }
}

fn noise(of: usize, salt: u64) -> Dice {
    Dice::new(of as u64 * 8 + salt)
}

impl Duel {
    /// Moves lead up to `reach` nodes on, or with `has_cycles` sometimes back.
    pub fn random(seed: u64, size: usize, reach: usize, has_cycles: bool) -> Self {
        let mut dice = Dice::new(seed);
        let (ends, widest, draws) = (3 + dice.below(size.min(60)), 2 + dice.below(4), dice.below(2));
        let node = |node: usize| {
            let count = if node > 0 && dice.below(ends) == 0 { 0 } else { 1 + dice.below(widest) };
            let mut target = || match dice.below(4) {
                0 if has_cycles => Some(node - dice.below(node.min(reach) + 1)),
                _ => Some(node + 1 + dice.below(reach)).filter(|&target| target < size),
            };
            let moves = (0..count).map(|_| Vec::from_iter((0..3).filter_map(|_| target())));
            let moves = moves.filter(|outcomes| !outcomes.is_empty()).collect();
            let sides = [Some(Side::First), Some(Side::Second), None];
            let side = sides[dice.below(2)].unwrap();
            Node { side, moves, is_goal: node > 0 && dice.below(ends) == 0, winner: sides[dice.below(2 + draws)] }
        };
        let nodes = Vec::from_iter((0..size).map(node));
        let [rank, bounds, key, symmetry, packing] = [(); 5].map(|()| dice.below(3) == 0);
        Self::of(nodes, Hooks { rank, bounds, key, symmetry, packing, weak_hash: false })
    }

    /// Minimax to ever greater depths, with a draw at the horizon, until that changes nothing.
    pub fn of(nodes: Vec<Node>, hooks: Hooks) -> Self {
        let mut duel = Self { outcomes: vec![Draw; nodes.len()], nodes, has_chance: false, hooks };
        loop {
            let deeper = Vec::from_iter(duel.nodes.iter().map(|node| {
                let worth = |to: &Vec<usize>| before(duel.outcomes[to[0]], duel.nodes[to[0]].side == node.side);
                let end = node.winner.map_or(Draw, |winner| if winner == node.side { Win(0) } else { Loss(0) });
                node.moves.iter().filter(|_| !node.is_goal).map(worth).max().unwrap_or(end)
            }));
            if std::mem::replace(&mut duel.outcomes, deeper) == duel.outcomes {
                return duel;
            }
        }
    }

    pub fn at(&self, node: usize) -> At {
        At { node, is_flipped: false, hashes: if self.hooks.weak_hash { 3 } else { usize::MAX } }
    }

    /// What the move at this place is worth.
    pub fn worth(&self, from: usize, place: usize) -> Outcome {
        let to = self.nodes[from].moves[place][0];
        before(self.outcomes[to], self.nodes[to].side == self.nodes[from].side)
    }
}

fn seen_from(at: &At, side: Side) -> Side {
    if at.is_flipped { !side } else { side }
}

impl Puzzle for Duel {
    type State = At;
    type Move = usize;
    type Cost = u32;

    fn start(&self) -> At {
        At { is_flipped: self.hooks.symmetry, ..self.at(0) }
    }
    fn moves(&self, at: &At, out: &mut impl Moves<usize, At>) {
        for (place, outcomes) in self.nodes[at.node].moves.iter().enumerate() {
            out.add(place, if self.has_chance { *at } else { At { node: outcomes[0], ..*at } });
        }
    }
    fn is_goal(&self, at: &At) -> bool {
        self.nodes[at.node].is_goal
    }
    fn opponent(&self) -> Option<&impl Opponent<At, usize>> {
        Some(self)
    }
    fn chance(&self) -> Option<&impl Chance<At, usize>> {
        self.has_chance.then_some(self)
    }
    fn symmetry(&self) -> Option<&impl Symmetry<At>> {
        self.hooks.symmetry.then_some(self)
    }
    fn packing(&self) -> Option<&impl Packing<At>> {
        self.hooks.packing.then_some(self)
    }
}

impl Opponent<At, usize> for Duel {
    fn turn(&self, at: &At) -> Side {
        seen_from(at, self.nodes[at.node].side)
    }
    fn winner(&self, at: &At) -> Option<Side> {
        let node = &self.nodes[at.node];
        assert!(node.is_goal || node.moves.is_empty(), "the game is not over");
        node.winner.map(|winner| seen_from(at, winner))
    }
    fn rank(&self, _: &At, _: &usize, to: &At) -> i32 {
        if self.hooks.rank { noise(to.node, 0).bits() as i32 } else { 0 }
    }
    fn bounds(&self, at: &At) -> RangeInclusive<Outcome> {
        let (truth, mut dice) = (self.outcomes[at.node], noise(at.node, 1));
        let mut other =
            || [Loss(dice.below(9) as u32), Loss(700), Draw, Win(700), Win(dice.below(9) as u32)][dice.below(5)];
        if self.hooks.bounds { truth.min(other())..=truth.max(other()) } else { Outcome::ANY }
    }
    /// Some differ only in their highest bits.
    fn key(&self, at: &At) -> Option<u64> {
        self.hooks
            .key
            .then(|| (2 * at.node as u64 + u64::from(at.is_flipped)).rotate_right(self.nodes.len() as u32 % 20))
    }
    fn evaluate(&self, at: &At) -> f64 {
        2.0 * noise(at.node, 2).fraction() - 1.0
    }
}

impl Chance<At, usize> for Duel {
    type After = (At, usize);

    fn afterstate(&self, &place: &usize, at: At) -> (At, usize) {
        (at, place)
    }
    fn outcomes(&self, &(at, place): &(At, usize), out: &mut impl Outcomes<At>) {
        let nodes = &self.nodes[at.node].moves[place];
        nodes.iter().for_each(|&node| out.add(1.0 / nodes.len() as f64, At { node, ..at }));
    }
    fn payoff(&self, _: &At) -> f64 {
        7.0
    }
}

impl Symmetry<At> for Duel {
    fn canonical(&self, at: &At) -> At {
        At { is_flipped: noise(at.node, 3).below(2) == 0, ..*at }
    }
}

impl Packing<At> for Duel {
    fn pack(&self, at: &At, out: &mut Vec<u8>) {
        out.extend((2 * at.node as u32 + u32::from(at.is_flipped)).to_le_bytes());
    }
    fn unpack(&self, bytes: &[u8]) -> At {
        let number = u32::from_le_bytes(bytes.try_into().unwrap()) as usize;
        At { is_flipped: number % 2 == 1, ..self.at(number / 2) }
    }
    fn width(&self) -> Option<usize> {
        self.nodes.len().is_multiple_of(2).then_some(4)
    }
}
