//! What can follow an afterstate, as one list: each outcome's moves in turn.

pub(super) const GAME_OVER: u32 = u32::MAX;
/// The value of an afterstate from which no way of playing is sure to end the game.
pub(super) const ENDLESS: f64 = f64::NEG_INFINITY;

/// A move in one outcome of an afterstate, or the end of the game there.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// The move's reward, or the payoff.
    pub gain: f64,
    /// The outcome's probability on its last edge, and -1 on the others.
    pub probability: f64,
    pub target: u32,
}

impl Edge {
    /// The value of where it leads. An afterstate in progress counts as 0 until its cycle is solved.
    #[inline(always)]
    pub fn rest(&self, values: &[f64]) -> f64 {
        values.get(self.target as usize).copied().filter(|value| !value.is_nan()).unwrap_or(0.0)
    }

    #[inline(always)]
    pub fn value(&self, values: &[f64]) -> f64 {
        self.gain + self.rest(values)
    }

    /// The size of the terms of its value, which bounds their rounding.
    pub fn magnitude(&self, values: &[f64]) -> f64 {
        self.gain.abs() + self.rest(values).abs()
    }
}

/// Each outcome's probability and its moves.
pub(super) fn outcomes(edges: &[Edge]) -> impl Iterator<Item = (f64, &[Edge])> {
    edges.split_inclusive(|edge| edge.probability >= 0.0).map(|moves| (moves[moves.len() - 1].probability, moves))
}

/// The best of one outcome's moves.
pub(super) fn best<'a>(moves: &'a [Edge], values: &[f64]) -> &'a Edge {
    let is_better = |edge: &Edge, best: &Edge| edge.value(values) > best.value(values) || best.gain.is_nan();
    moves.iter().fold(&moves[0], |best, edge| if is_better(edge, best) { edge } else { best })
}

/// The mean over the outcomes of the best move in each.
#[inline(always)]
pub(super) fn back_up(edges: &[Edge], values: &[f64]) -> f64 {
    let (mut mean, mut best) = (0.0, f64::NEG_INFINITY);
    for edge in edges {
        best = best.max(edge.value(values));
        if edge.probability >= 0.0 {
            (mean, best) = (mean + edge.probability * best, f64::NEG_INFINITY);
        }
    }
    mean
}
