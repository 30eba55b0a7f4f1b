//! A small puzzle of labels with every capability that tables are derived from.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use puzzle_search::puzzle::{Abstraction, Dice, Fingerprint, Labels, Pruning, Reverse};
use puzzle_search::{Moves, Puzzle};

type Row = Vec<u8>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Offer {
    Reverse,
    Labels,
    Patterns,
    Shares,
}

/// A move sends each piece of a cycle on to the next square. If 0 is a blank, it must lie on the cycle's first square.
#[derive(Clone, Debug)]
pub struct Shuffles {
    pub goal: Row,
    pub start: Row,
    /// Each with its cost.
    pub cycles: Vec<(Vec<usize>, u32)>,
    pub has_blank: bool,
    pub offer: Offer,
    /// The contract that it breaks, if any.
    pub fault: &'static str,
    /// How often it was asked for predecessors.
    pub asked: Arc<AtomicU64>,
    /// Once it has been asked this often, it waits long enough for its tables to be cached.
    pub stall: u64,
}

impl Shuffles {
    /// Swaps of neighbours, from the reverse of the goal.
    pub fn line(squares: u8, offer: Offer) -> Self {
        let cycles =
            (1..squares.into()).flat_map(|square| [(vec![square - 1, square], 1), (vec![square, square - 1], 1)]);
        let (goal, start) = ((0..squares).collect(), (0..squares).rev().collect());
        let (cycles, asked) = (cycles.collect(), Arc::default());
        Self { goal, start, cycles, has_blank: false, offer, fault: "", asked, stall: u64::MAX }
    }

    /// It may have like pieces, free moves, moves that cannot be undone, and no route.
    pub fn random(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let (squares, kinds) = (3 + dice.below(4), [4, 9][dice.below(2)]);
        let (has_blank, has_costs) = (dice.below(3) == 0, dice.below(2) == 0);
        let order = |dice: &mut Dice| {
            let mut order: Vec<_> = (0..squares).collect();
            order.sort_by_cached_key(|_| dice.bits());
            order
        };
        let cycle = |dice: &mut Dice| {
            (order(dice)[..2 + dice.below(2)].to_vec(), if has_costs { dice.below(5) as u32 } else { 1 })
        };
        let cycles = (0..2 + dice.below(if has_blank { 20 } else { 4 })).map(|_| cycle(&mut dice)).collect();
        let [goal, start] = [(); 2].map(|()| order(&mut dice).iter().map(|&label| label as u8 % kinds).collect());
        let offer = [Offer::Reverse, Offer::Labels, Offer::Labels, Offer::Patterns, Offer::Shares][dice.below(5)];
        Self { goal, start, cycles, has_blank, ..Self::line(2, offer) }
    }

    fn turned(&self, row: &Row, mv: usize, is_forwards: bool) -> Option<Row> {
        let (cycle, mut other) = (&self.cycles[mv].0, row.clone());
        for (place, &from) in cycle.iter().enumerate() {
            let to = cycle[(place + 1) % cycle.len()];
            if is_forwards { other[to] = row[from] } else { other[from] = row[to] }
        }
        let before = if is_forwards { row } else { &other };
        (!self.has_blank || before[cycle[0]] == 0).then_some(other)
    }

    /// The cost to the goal from each state that has one, by `pathfinding`.
    pub fn distances(&self) -> HashMap<Row, u32> {
        let back = |row: &Row| {
            let priced = |mv: usize| Some((self.turned(row, mv, false)?, self.cycles[mv].1));
            (0..self.cycles.len()).filter_map(priced).collect::<Vec<_>>()
        };
        pathfinding::prelude::dijkstra_reach(&self.goal, back).map(|item| (item.node, item.total_cost)).collect()
    }

    fn keeps(&self, pattern: usize, label: u8) -> bool {
        label != u8::MAX && usize::from(label % 2) == pattern
    }
}

impl Puzzle for Shuffles {
    type State = Row;
    type Move = usize;
    type Cost = u32;

    fn start(&self) -> Row {
        self.start.clone()
    }
    fn moves(&self, row: &Row, out: &mut impl Moves<usize, Row>) {
        (0..self.cycles.len()).for_each(|mv| self.turned(row, mv, true).into_iter().for_each(|to| out.add(mv, to)));
    }
    fn is_goal(&self, row: &Row) -> bool {
        *row == self.goal
    }
    fn cost(&self, _: &Row, &mv: &usize, _: &Row) -> u32 {
        self.cycles[mv].1
    }
    fn reverse(&self) -> Option<&impl Reverse<Row, usize>> {
        Some(self)
    }
    fn labels(&self) -> Option<&impl Labels<Row>> {
        (self.offer == Offer::Labels).then_some(self)
    }
    fn abstraction(&self) -> Option<&impl Abstraction<Row, usize, u32>> {
        matches!(self.offer, Offer::Patterns | Offer::Shares).then_some(self)
    }
    fn pruning(&self) -> Option<&impl Pruning<usize>> {
        (!self.has_blank).then_some(self)
    }
    fn fingerprint(&self) -> Option<Fingerprint> {
        let cycles = (self.fault != "forgetful").then_some(&self.cycles);
        Some(Fingerprint::of((&self.goal, cycles, self.has_blank)))
    }
}

impl Reverse<Row, usize> for Shuffles {
    fn goals(&self) -> Vec<Row> {
        vec![self.goal.clone()]
    }
    fn predecessors(&self, row: &Row, out: &mut impl Moves<usize, Row>) {
        if self.asked.fetch_add(1, Relaxed) == self.stall {
            std::thread::sleep(Duration::from_millis(250));
        }
        (0..self.cycles.len())
            .for_each(|mv| self.turned(row, mv, false).into_iter().for_each(|from| out.add(mv, from)));
    }
}

impl Labels<Row> for Shuffles {
    fn labels<'s>(&self, row: &'s Row) -> &'s [u8] {
        row
    }
    fn labels_mut<'s>(&self, row: &'s mut Row) -> &'s mut [u8] {
        row
    }
    fn is_special(&self, label: u8) -> bool {
        self.has_blank && label == 0 && self.fault != "hidden blank"
    }
}

impl Abstraction<Row, usize, u32> for Shuffles {
    fn pattern_count(&self) -> usize {
        2
    }
    fn project(&self, pattern: usize, row: &Row) -> Row {
        row.iter()
            .map(|&label| if self.keeps(pattern, label) || self.is_special(label) { label } else { u8::MAX })
            .collect()
    }
    /// The pattern of the piece on the cycle's second square pays.
    fn share(&self, pattern: usize, from: &Row, &mv: &usize, _: &Row) -> Option<u32> {
        let (cycle, cost) = &self.cycles[mv];
        let pays = self.keeps(pattern, from[cycle[1]]) || self.fault == "all pay";
        (self.offer == Offer::Shares).then_some(if pays { *cost } else { 0 })
    }
}

/// Cycles that share no square commute, so only one order is needed.
impl Pruning<usize> for Shuffles {
    fn after(&self, history: u32, &mv: &usize) -> Option<u32> {
        let commutes = |last: usize| self.cycles[last].0.iter().all(|square| !self.cycles[mv].0.contains(square));
        let is_needless = |last: usize| commutes(last) && (mv < last || self.fault == "neither order");
        (!(history as usize).checked_sub(1).is_some_and(is_needless)).then_some(mv as u32 + 1)
    }
}
