//! Jump point search as a specialist writes it: scans by words, an array of nodes that outlives each query, and a binary heap.
//! It gives the cost alone.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;

type Place = (i32, i32);

/// Lines of bits, with a blocked border.
struct Lines {
    bytes: Vec<u8>,
    stride: i32,
}

impl Lines {
    fn new((length, count): Place, is_free: impl Fn(Place) -> bool) -> Self {
        let mut lines = Self { bytes: vec![0; ((length + 1) * (count + 2) / 8 + 32) as usize], stride: length + 1 };
        for place in (0..count).flat_map(|line| (0..length).map(move |at| (at, line))).filter(|&place| is_free(place)) {
            let bit = lines.bit(place);
            lines.bytes[bit / 8] |= 1 << (bit % 8);
        }
        lines
    }

    fn bit(&self, (at, line): Place) -> usize {
        (72 + (line + 1) * self.stride + at) as usize
    }

    fn is_free(&self, place: Place) -> bool {
        self.bytes[self.bit(place) / 8] >> (self.bit(place) % 8) & 1 == 1
    }

    /// At least 57 squares from here on: from the lowest bit up, or going backwards from the highest down.
    #[inline(always)]
    fn word(&self, place: Place, step: i32) -> u64 {
        let bit = self.bit(place);
        let read = |first: usize| u64::from_le_bytes(*self.bytes[first..].first_chunk().expect("the border"));
        if step > 0 { read(bit / 8) >> (bit % 8) } else { read(bit / 8 - 7) << (7 - bit % 8) }
    }

    /// The steps to the goal or to a jump point, or 0 at a dead end.
    #[inline(always)]
    fn scan(&self, (at, line): Place, step: i32, goal: Place) -> i32 {
        let mut steps = 0;
        loop {
            let [above, own, below] = [-1, 0, 1].map(|side| self.word((at + steps * step, line + side), step));
            let opens = |side: u64| side & if step > 0 { !side << 1 } else { !side >> 1 };
            let stops = opens(above) | opens(below) | !own;
            let stop = if step > 0 { stops.trailing_zeros() } else { stops.leading_zeros() };
            if stop < 57 {
                let (steps, to_goal) = (steps + stop as i32, (goal.0 - at) * step);
                let is_blocked = own >> if step > 0 { stop } else { 63 - stop } & 1 == 0;
                return if line == goal.1 && (1..=steps).contains(&to_goal) {
                    to_goal
                } else {
                    steps * i32::from(!is_blocked)
                };
            }
            steps += 56;
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    cost: f64,
    query: u32,
    arrival: [i8; 2],
    is_open: bool,
}

pub struct Searcher {
    rows: Lines,
    columns: Lines,
    nodes: Vec<Node>,
    open: BinaryHeap<Reverse<(u64, Place)>>,
    query: u32,
}

impl Searcher {
    pub fn new(size: Place, is_free: impl Fn(Place) -> bool) -> Self {
        let (rows, columns) = (Lines::new(size, &is_free), Lines::new((size.1, size.0), |(y, x)| is_free((x, y))));
        Self { nodes: vec![Node::default(); rows.bytes.len() * 8], rows, columns, open: BinaryHeap::new(), query: 0 }
    }

    #[inline(always)]
    fn jump(&self, (x, y): Place, (across, down): Place, goal: Place) -> i32 {
        let along_row = |x, y| self.rows.scan((x, y), across, goal);
        let along_column = |x, y| self.columns.scan((y, x), down, (goal.1, goal.0));
        if across == 0 || down == 0 {
            return if down == 0 { along_row(x, y) } else { along_column(x, y) };
        }
        for steps in 1.. {
            let (x, y) = (x + steps * across, y + steps * down);
            if !(self.rows.is_free((x, y)) && self.rows.is_free((x - across, y)) && self.rows.is_free((x, y - down))) {
                break;
            } else if (x, y) == goal || along_row(x, y) > 0 || along_column(x, y) > 0 {
                return steps;
            }
        }
        0
    }

    #[inline(always)]
    fn reach(&mut self, place: Place, cost: f64, (across, down): Place, goal: Place) {
        let node = &mut self.nodes[self.rows.bit(place)];
        if node.query != self.query || cost < node.cost - 1e-9 {
            *node = Node { cost, query: self.query, arrival: [across as i8, down as i8], is_open: true };
            let (x, y) = (place.0.abs_diff(goal.0), place.1.abs_diff(goal.1));
            let total = cost + f64::from(x.abs_diff(y)) + SQRT_2 * f64::from(x.min(y));
            self.open.push(Reverse((total.to_bits(), place)));
        }
    }

    pub fn cost(&mut self, start: Place, goal: Place) -> Option<f64> {
        self.query += 1;
        self.open.clear();
        self.reach(start, 0.0, (0, 0), goal);
        while let Some(Reverse((_, (x, y)))) = self.open.pop() {
            let node = &mut self.nodes[self.rows.bit((x, y))];
            let (so_far, [across, down]) = (node.cost, node.arrival.map(i32::from));
            if (x, y) == goal {
                return Some(so_far);
            } else if !std::mem::take(&mut node.is_open) {
                continue;
            }
            let mut ways = arrayvec::ArrayVec::<Place, 8>::new();
            match (across, down) {
                (0, 0) => ways.extend([(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]),
                (0, _) | (_, 0) => {
                    ways.push((across, down));
                    for side in [(down, across), (-down, -across)] {
                        if self.rows.is_free((x + side.0, y + side.1))
                            && !self.rows.is_free((x + side.0 - across, y + side.1 - down))
                        {
                            ways.extend([side, (side.0 + across, side.1 + down)]);
                        }
                    }
                }
                _ => ways.extend([(across, 0), (0, down), (across, down)]),
            }
            for way in ways {
                if let steps @ 1.. = self.jump((x, y), way, goal) {
                    let cost = so_far + f64::from(steps) * if way.0 * way.1 == 0 { 1.0 } else { SQRT_2 };
                    self.reach((x + steps * way.0, y + steps * way.1), cost, way, goal);
                }
            }
        }
        None
    }
}
