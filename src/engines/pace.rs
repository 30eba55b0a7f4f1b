//! Spreads a game's time, or its nodes, over its moves.

use std::time::Duration;

use crate::engine::Context;

/// The part of a time limit that is planned for. The rest is the margin for a slow or busy machine.
const PLANNED: f64 = 0.92;
/// What a move may expand when the game has no limit on time or nodes.
const UNLIMITED_MOVE_NODES: f64 = 5_000.0;
/// A move that overruns four times over must still stay within a limit on nodes.
const LARGEST_NODE_SHARE: f64 = 0.2;

/// What a player has learnt about its own speed in this game.
#[derive(Default)]
pub(super) struct Pace {
    /// The clock at the end of the last move.
    last_end: Option<f64>,
    /// The mean seconds from one move's thinking to the next one's, which every later move will need too.
    overhead: f64,
    moves: u32,
    /// Fading sums over the moves, in seconds.
    due: f64,
    spent: f64,
    /// Sums over the game.
    thought: f64,
    expanded: f64,
    shift: Option<f64>,
}

/// What one move may use.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    began: f64,
    /// The move's plain share of the time.
    due: f64,
    /// That share, raised to make up for moves that end early.
    seconds: f64,
    /// All the time that the game can spare.
    spare: f64,
    nodes: f64,
    spare_nodes: f64,
    seconds_per_node: f64,
}

impl Pace {
    /// The allowance of a move that deserves `share` of what is left.
    pub fn begin(&mut self, context: &Context, share: f64, steps_left: u64) -> Allowance {
        let (now, limits) = (context.elapsed().as_secs_f64(), context.limits());
        let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
        if let Some(last_end) = self.last_end {
            self.moves += 1;
            // One stall of the machine should not look like the cost of every move to come.
            let gap = (now - last_end).clamp(0.0, 4.0 * self.overhead + 1e-4);
            self.overhead += (gap - self.overhead) / f64::from(self.moves.min(500));
        }
        let moves_to_come = steps_left.min(10_000) as f64;
        let spare = limits.time.map_or(f64::INFINITY, |limit| {
            let left = (limit.as_secs_f64() * PLANNED - now).max(0.0);
            // Most games end long before their last step, so a short limit is not all set aside.
            left - (self.overhead * moves_to_come * 1.2).min(left * (1.0 - share * moves_to_come / 1e3).clamp(0.5, 1.0))
        });
        let nodes_left = |limit: u64| limit.saturating_sub(context.effort().expanded) as f64 - moves_to_come;
        let spare_nodes = limits.nodes.map_or(f64::INFINITY, nodes_left);
        let nodes = match limits.nodes {
            Some(_) => spare_nodes * share.min(LARGEST_NODE_SHARE),
            None if limits.time.is_none() && share > 0.0 => UNLIMITED_MOVE_NODES,
            None => f64::INFINITY,
        };
        let due = if share > 0.0 { spare * share } else { 0.0 };
        let boost =
            if self.spent > 0.0 && self.due.is_finite() { (self.due / self.spent).clamp(0.5, 8.0) } else { 1.0 };
        let seconds_per_node = self.thought / self.expanded.max(1.0);
        Allowance {
            began: now,
            due,
            seconds: (due * boost).min(spare / 4.0),
            spare,
            nodes,
            spare_nodes,
            seconds_per_node,
        }
    }

    /// Books a move that expanded this many states.
    pub fn end(&mut self, context: &Context, allowance: &Allowance, expanded: u64) {
        let now = context.elapsed().as_secs_f64();
        let spent = (now - allowance.began).max(0.0);
        self.last_end = Some(now);
        self.due = self.due * 0.995 + allowance.seconds.min(allowance.due * 8.0);
        self.spent = self.spent * 0.995 + spent;
        if expanded > 0 {
            self.thought += spent;
            self.expanded += expanded as f64;
        }
    }

    /// Notes how far one pass moved the best move's value, and returns how far passes usually do.
    pub fn usual_shift(&mut self, shift: f64) -> f64 {
        // A rare jump, as when a pass first sees the end of the game, is not usual.
        let blend = |usual: f64| usual + (if usual > 0.0 { shift.min(10.0 * usual) } else { shift } - usual) / 64.0;
        *self.shift.insert(self.shift.filter(|usual| usual.is_finite()).map_or(shift, blend))
    }
}

impl Allowance {
    /// The allowance of a move that turns out to matter so many times more than usual.
    pub fn times(self, stakes: f64) -> Self {
        let seconds = (self.seconds * stakes).min(self.spare / 4.0);
        Self { seconds, nodes: (self.nodes * stakes).min(self.spare_nodes * LARGEST_NODE_SHARE), ..self }
    }

    /// Whether a move that has expanded `used` states can expand about `more`.
    pub fn affords(&self, context: &Context, used: u64, more: f64) -> bool {
        let seconds = context.elapsed().as_secs_f64() - self.began + more * self.seconds_per_node;
        used as f64 + more <= self.nodes && seconds < self.seconds
    }

    /// The clock and the count of expansions at which work that overran its forecast is dropped.
    pub fn hard_stop(&self) -> (Duration, u64) {
        let seconds = self.began + (self.seconds * 4.0).min(self.spare / 3.0);
        (Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX), (self.nodes * 4.0) as u64)
    }
}
