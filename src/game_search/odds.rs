//! Value iteration for two sides and chance: each position's odds of a win, less those of a loss.
//!
//! Where play can circle, the equations have many solutions, since a circle keeps whatever value it once had. The true one is that in which
//! the side that is ahead can always move on towards the end. So that is tested, and the circles that fail begin again from 0.

use super::positions::Graph;
use crate::Reason;
use crate::engine::Meter;

/// Sweeps end when no value changes by more than this.
const PRECISION: f64 = 1e-13;
/// Values that differ by less than this are equal.
pub(super) const TIE: f64 = 1e-9;
const MOST_RESTARTS: u32 = 1000;

pub(super) struct Odds {
    pub values: Vec<f64>,
    /// The positions that have moves, each after those that it leads to, but for circles.
    order: Vec<u32>,
    restarts: u32,
}

impl Odds {
    pub fn new(graph: &Graph) -> Self {
        let (mut order, mut is_met) = (Vec::new(), vec![false; graph.len()]);
        let mut path = vec![(0, graph.edges_of(0))];
        is_met[0] = true;
        while let Some((position, edges)) = path.last_mut() {
            let mut targets = edges.map(|edge| graph.edges[edge].target());
            match targets.find(|&target| !std::mem::replace(&mut is_met[target], true)) {
                Some(target) => path.push((target, graph.edges_of(target))),
                None => {
                    order.extend((!graph.edges_of(*position).is_empty()).then_some(*position as u32));
                    path.pop();
                }
            }
        }
        Self { values: graph.scores.iter().map(|score| score.signum().into()).collect(), order, restarts: 0 }
    }

    /// Calls `visit` with the value of each move, and its edges.
    #[inline(always)]
    fn each_move(&self, graph: &Graph, position: usize, mut visit: impl FnMut(f64, std::ops::Range<usize>)) {
        let (mut mean, mut first) = (0.0, graph.edges_of(position).start);
        for place in graph.edges_of(position) {
            let edge = graph.edges[place];
            let share = graph.probabilities[place] * self.values[edge.target()];
            mean += if edge.keeps_turn() { share } else { -share };
            if edge.ends_move() {
                visit(std::mem::take(&mut mean).clamp(-1.0, 1.0), first..place + 1);
                first = place + 1;
            }
        }
    }

    /// It can go on after a stop.
    pub fn settle(&mut self, graph: &Graph, meter: &mut Meter<'_>) -> Result<(), Reason> {
        while self.restarts < MOST_RESTARTS {
            while self.sweep(graph, meter)? > PRECISION {}
            let trapped = self.trapped(graph, meter)?;
            if trapped.is_empty() {
                return Ok(());
            }
            trapped.into_iter().for_each(|position| self.values[position as usize] = 0.0);
            self.restarts += 1;
        }
        Err(Reason::Incomplete)
    }

    /// Returns the greatest change.
    fn sweep(&mut self, graph: &Graph, meter: &mut Meter<'_>) -> Result<f64, Reason> {
        let mut change = 0f64;
        for place in 0..self.order.len() {
            meter.expand()?;
            let (position, mut best) = (self.order[place] as usize, -1f64);
            self.each_move(graph, position, |value, _| best = best.max(value));
            change = change.max((best - std::mem::replace(&mut self.values[position], best)).abs());
        }
        Ok(change)
    }

    /// The positions in which the side that is behind can keep the game going for ever, while both make only their best moves.
    fn trapped(&self, graph: &Graph, meter: &mut Meter<'_>) -> Result<Vec<u32>, Reason> {
        let mut trapped = self.order.clone();
        trapped.retain(|&position| self.values[position as usize].abs() > TIE);
        let mut is_trapped = vec![false; graph.len()];
        trapped.iter().for_each(|&position| is_trapped[position as usize] = true);
        loop {
            let before = trapped.len();
            for position in trapped.iter().map(|&position| position as usize) {
                meter.check()?;
                let (own, mut some_leave, mut all_leave) = (self.values[position], false, true);
                self.each_move(graph, position, |value, edges| {
                    if value >= own - TIE {
                        let leaves = graph.edges[edges].iter().any(|edge| !is_trapped[edge.target()]);
                        (some_leave, all_leave) = (some_leave || leaves, all_leave && leaves);
                    }
                });
                is_trapped[position] = if own > 0.0 { !some_leave } else { !all_leave };
            }
            trapped.retain(|&position| is_trapped[position as usize]);
            if trapped.len() == before {
                return Ok(trapped);
            }
        }
    }
}
