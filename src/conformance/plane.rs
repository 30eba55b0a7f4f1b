//! The points of a square, with steps of uneven cost to the right and down. Its two mirror images are alike.

use std::time::Duration;

use super::rules::{Edge, Rules};

pub(super) struct Plane {
    start: u64,
    /// The far corner.
    goal: [u64; 1],
    /// How long each expansion takes.
    delay: Duration,
}

fn node(x: u32, y: u32) -> u64 {
    u64::from(x) << 32 | u64::from(y)
}

fn point(node: u64) -> (u32, u32) {
    ((node >> 32) as u32, node as u32)
}

impl Plane {
    pub fn new((x, y): (u32, u32), last: u32) -> Self {
        Self { start: node(x, y), goal: [node(last, last)], delay: Duration::ZERO }
    }

    pub fn endless(delay: Duration) -> Self {
        Self { delay, ..Self::new((0, 0), 1 << 30) }
    }

    fn edges(&self, ends: [Option<(u64, u64)>; 2]) -> Vec<Edge> {
        if !self.delay.is_zero() {
            std::thread::sleep(self.delay);
        }
        let edge = |(from, to)| {
            let (x, y) = point(to);
            Edge { from, to, cost: (1 + (x ^ y).wrapping_mul(x + y) % 3).into(), kind: 0 }
        };
        ends.into_iter().flatten().map(edge).collect()
    }
}

impl Rules for Plane {
    fn start(&self) -> u64 {
        self.start
    }
    fn goals(&self) -> &[u64] {
        &self.goal
    }
    fn edges_from(&self, from: u64) -> Vec<Edge> {
        let ((x, y), last) = (point(from), point(self.goal[0]).0);
        self.edges([(x < last).then(|| (from, node(x + 1, y))), (y < last).then(|| (from, node(x, y + 1)))])
    }
    fn edges_into(&self, to: u64) -> Vec<Edge> {
        let (x, y) = point(to);
        self.edges([(x > 0).then(|| (node(x - 1, y), to)), (y > 0).then(|| (node(x, y - 1), to))])
    }
    fn estimate(&self, _: u64) -> f64 {
        0.0
    }
    fn canonical(&self, at: u64) -> u64 {
        let (x, y) = point(at);
        node(x.min(y), x.max(y))
    }
}
