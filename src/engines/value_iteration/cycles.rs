//! Values the afterstates that lead to a cycle: a stochastic shortest path problem.
//!
//! Only a *proper* policy, one that is sure to end the game, has a score. Where a player can circle at no cost, Bellman's
//! equations have many solutions, and the least of them is the value of the best proper policy. So values begin low and
//! only rise, and the result is then tested: it must solve the equations, and its best moves must hold a proper policy.

use super::edges::{ENDLESS, Edge, back_up, best, outcomes};
use crate::engine::{Meter, Reason};
use crate::registry::reserve;

/// Sweeps end when no value rises by more than this share of its terms.
const PRECISION: f64 = 1e-15;
/// A settled value may exceed what its moves give by this share.
const RESIDUAL: f64 = 1e-13;
/// Moves whose values differ by less than this share are equally good.
const TIE: f64 = 1e-11;
/// If this many sweeps do not reduce the change, some way of playing scores without bound.
const PATIENCE: u64 = 100_000;
const UNRANKED: u32 = u32::MAX;

/// Which of several equally good moves lead towards the end of the game.
#[derive(Default)]
pub(super) struct Ranks {
    /// By id, and 0 outside the cycles. Some outcome of each afterstate has a best move to a lower rank.
    ranks: Vec<u32>,
    highest: u32,
    /// Added to the size of every value, since one that tends to 0 would never settle to a share of itself.
    least_magnitude: f64,
}

impl Ranks {
    fn of(&self, edge: &Edge) -> u32 {
        self.ranks.get(edge.target as usize).copied().unwrap_or(0)
    }

    /// The places of the best of one outcome's moves.
    fn ties<'a>(&self, moves: &'a [Edge], values: &'a [f64]) -> impl Iterator<Item = usize> + Clone + use<'a> {
        let (best, least_magnitude) = (best(moves, values), self.least_magnitude);
        (0..moves.len()).filter(move |&place| {
            let (edge, value) = (&moves[place], moves[place].value(values));
            let magnitude = best.magnitude(values).max(edge.magnitude(values)) + least_magnitude;
            value > ENDLESS && value >= best.value(values) - TIE * magnitude
        })
    }

    /// The places of the best moves that also come nearest the end. None if every move is endless.
    pub fn choices(&self, moves: &[Edge], values: &[f64]) -> Vec<usize> {
        let ties = self.ties(moves, values);
        let lowest = ties.clone().map(|place| self.of(&moves[place])).min();
        ties.filter(|&place| Some(self.of(&moves[place])) == lowest).collect()
    }
}

#[derive(Default)]
pub(super) struct Cycles {
    /// Each afterstate's id and its part of `edges`, children first.
    members: Vec<(u32, std::ops::Range<usize>)>,
    edges: Vec<Edge>,
    /// By id. Only as long as it needs to be.
    is_member: Vec<bool>,
}

impl Cycles {
    /// What a member takes beside its edges, with its rank.
    pub const BYTES_EACH: usize = size_of::<(u32, usize, usize)>() + 5;

    #[inline(always)]
    pub fn holds(&self, id: u32) -> bool {
        self.is_member.get(id as usize) == Some(&true)
    }

    pub fn add(&mut self, id: u32, edges: &[Edge]) -> Result<(), Reason> {
        reserve(&mut self.edges, edges.len())?;
        self.members.push((id, self.edges.len()..self.edges.len() + edges.len()));
        self.edges.extend(edges);
        self.is_member.resize(self.is_member.len().max(id as usize + 1), false);
        self.is_member[id as usize] = true;
        Ok(())
    }

    fn members(&self) -> impl Iterator<Item = (usize, &[Edge])> {
        self.members.iter().map(|(id, edges)| (*id as usize, &self.edges[edges.clone()]))
    }

    /// Gives each member its value and its rank.
    pub fn solve(&self, values: &mut [f64], ranks: &mut Ranks, meter: &mut Meter<'_>) -> Result<(), Reason> {
        if self.members.is_empty() {
            return Ok(());
        }
        ranks.ranks.resize(values.len(), 0);
        self.mark_endless(values, ranks, meter)?;
        let magnitudes = self.edges.iter().map(|edge| edge.magnitude(values));
        let largest = magnitudes.filter(|magnitude| magnitude.is_finite()).fold(0.0, f64::max);
        ranks.least_magnitude = ranks.least_magnitude.max(largest * PRECISION);

        let mut start = -4.0 * largest;
        while start.is_finite() {
            self.members().for_each(|(id, _)| values[id] = if values[id] == ENDLESS { ENDLESS } else { start });
            let solves_equations = self.raise(values, ranks.least_magnitude, meter)?;
            let best_move_descends = |moves: &[Edge], ranks: &Ranks| {
                ranks.ties(moves, values).any(|place| ranks.of(&moves[place]) != UNRANKED)
            };
            if solves_equations && self.rank(values, ranks, meter, best_move_descends)? {
                let is_noise = |value: f64| value.abs() < RESIDUAL * ranks.least_magnitude;
                self.members().for_each(|(id, _)| values[id] = if is_noise(values[id]) { 0.0 } else { values[id] });
                return Ok(());
            }
            // Some value began above the truth.
            start = (16.0 * start).min(-f64::MIN_POSITIVE);
        }
        Err(Reason::Incomplete)
    }

    /// Sets each member to `ENDLESS` if it has no proper policy, and otherwise to 0.
    fn mark_endless(&self, values: &mut [f64], ranks: &mut Ranks, meter: &mut Meter<'_>) -> Result<(), Reason> {
        self.members().for_each(|(id, _)| values[id] = 0.0);
        loop {
            let mut has_changed = true;
            while std::mem::take(&mut has_changed) {
                for (id, edges) in self.members() {
                    meter.expand()?;
                    if values[id] != ENDLESS && back_up(edges, values) == ENDLESS {
                        (values[id], has_changed) = (ENDLESS, true);
                    }
                }
            }
            let any_move_descends = |moves: &[Edge], ranks: &Ranks| {
                moves.iter().any(|edge| edge.value(values) > ENDLESS && ranks.of(edge) != UNRANKED)
            };
            if self.rank(values, ranks, meter, any_move_descends)? {
                return Ok(());
            }
            self.members().filter(|&(id, _)| ranks.ranks[id] == UNRANKED).for_each(|(id, _)| values[id] = ENDLESS);
        }
    }

    /// Ranks a member once the moves of one of its outcomes `descend` to something ranked. True if all but the endless
    /// got a rank.
    fn rank(
        &self,
        values: &[f64],
        ranks: &mut Ranks,
        meter: &mut Meter<'_>,
        descend: impl Fn(&[Edge], &Ranks) -> bool,
    ) -> Result<bool, Reason> {
        self.members().for_each(|(id, _)| ranks.ranks[id] = UNRANKED);
        loop {
            let (before, mut is_complete) = (ranks.highest, true);
            for (id, edges) in self.members() {
                if ranks.ranks[id] != UNRANKED || values[id] == ENDLESS {
                    continue;
                }
                meter.expand()?;
                if outcomes(edges).any(|(_, moves)| descend(moves, ranks)) {
                    ranks.highest = ranks.highest.checked_add(1).ok_or(Reason::Memory)?;
                    ranks.ranks[id] = ranks.highest;
                } else {
                    is_complete = false;
                }
            }
            if is_complete || ranks.highest == before {
                return Ok(is_complete);
            }
        }
    }

    /// Sweeps until no value rises. False if one is then more than its moves give.
    fn raise(&self, values: &mut [f64], least_magnitude: f64, meter: &mut Meter<'_>) -> Result<bool, Reason> {
        let (mut sweeps, mut earlier_change) = (0, f64::INFINITY);
        loop {
            let (mut change, mut solves_equations) = (0f64, true);
            for (id, edges) in self.members() {
                if values[id] == ENDLESS {
                    continue;
                }
                meter.expand()?;
                let (mut sum, mut odds, mut rise, mut magnitude) = (0.0, 0.0, 0.0, least_magnitude);
                for (probability, moves) in outcomes(edges) {
                    let best = best(moves, values);
                    sum += probability * best.value(values);
                    odds += probability;
                    // Exactly 0 in a loop of equal values, which the rounding of `sum` could inflate for ever.
                    rise += probability * (best.value(values) - values[id]);
                    magnitude += probability * best.magnitude(values);
                }
                solves_equations &= rise >= -RESIDUAL * magnitude;
                if rise > PRECISION * magnitude && sum / odds > values[id] {
                    (values[id], change) = (sum / odds, change.max(rise));
                }
            }
            if change == 0.0 {
                return Ok(solves_equations);
            }
            sweeps += 1;
            if sweeps % PATIENCE == 0 && std::mem::replace(&mut earlier_change, change) * 0.999 <= change {
                return Err(Reason::Incomplete);
            }
        }
    }
}
