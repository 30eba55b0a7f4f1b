//! Finds the shortcuts that a node's contraction needs. A way past the node needs none if a *witness* avoids it at no more cost.

use super::overlay::{Bypass, Overlay};
use crate::network::front::Front;
use crate::network::graph::{FAR, NONE};
use crate::puzzle::Key;

/// A neighbour that a way through the node leads to.
struct Target {
    head: u32,
    place: u32,
    /// The most that a witness may cost.
    most: Key,
    /// The most that it may cost before its last arc.
    reach: Key,
}

pub(super) struct Witnesses {
    front: Front,
    /// By a neighbour's place, its cheapest arc in that does not come from the node.
    last_arcs: Vec<Key>,
    targets: Vec<Target>,
    /// The arcs that it has looked at.
    pub work: u64,
}

impl Witnesses {
    pub fn new(nodes: usize) -> Self {
        Self { front: Front::new(nodes), last_arcs: Vec::new(), targets: Vec::new(), work: 0 }
    }

    /// Adds a bypass for each pair of the node's arcs that has no witness. Each search expands about `effort` nodes like this one at most,
    /// and passes no node that `is_barred`. One that gives up only costs a needless shortcut.
    #[inline(always)]
    pub fn find(
        &mut self,
        overlay: &Overlay,
        (node, effort): (u32, usize),
        is_barred: impl Fn(u32) -> bool,
        bypasses: &mut Vec<Bypass>,
    ) {
        let (arcs, sums) = (&overlay.arcs[node as usize], overlay.sums);
        if arcs.len() < 2 {
            return;
        }
        let effort = effort * arcs.len().max(4);
        self.last_arcs.clear();
        self.last_arcs.extend(arcs.iter().map(|arc| match &overlay.arcs[arc.head as usize] {
            others if others.len() > effort => 0,
            others => others.iter().filter(|other| other.head != node).map(|other| other.costs[1]).min().unwrap_or(FAR),
        }));
        for (from, source) in arcs.iter().enumerate().filter(|(_, arc)| arc.costs[1] != FAR) {
            self.targets.clear();
            for (place, arc) in arcs.iter().enumerate().skip(if overlay.is_symmetric { from } else { 0 }) {
                if place != from && arc.costs[0] != FAR {
                    let most = sums.greatest_tie(sums.add(source.costs[1], arc.costs[0]));
                    let reach = sums.subtract(sums.greatest_tie(most), self.last_arcs[place]);
                    self.targets.push(Target { head: arc.head, place: place as u32, most, reach });
                }
            }
            if !self.targets.is_empty() {
                self.search(overlay, source.head, effort, |other| other == node || is_barred(other));
                for target in self.targets.iter().filter(|target| self.front.cost(target.head) > target.most) {
                    bypasses.push(Bypass { node, places: [from as u32, target.place] });
                }
            }
        }
    }

    /// Leaves only targets that may have no witness.
    #[inline(always)]
    fn search(&mut self, overlay: &Overlay, source: u32, mut effort: usize, is_barred: impl Fn(u32) -> bool) {
        let Self { front, targets, work, .. } = self;
        targets.sort_unstable_by_key(|target| target.reach);
        let most = targets.iter().map(|target| target.most).max().unwrap_or(0);
        front.clear();
        front.relax(source, 0, NONE);
        loop {
            while targets.pop_if(|farthest| front.cost(farthest.head) <= farthest.most).is_some() {}
            let Some(reach) = targets.last().map(|farthest| farthest.reach) else { return };
            let Some((tail, so_far)) = front.pop_below(reach + 1) else { return };
            let arcs = &overlay.arcs[tail as usize];
            let Some(left) = effort.checked_sub(arcs.len()) else { return };
            (effort, *work) = (left, *work + arcs.len() as u64);
            for arc in arcs.iter().filter(|arc| arc.costs[0] != FAR) {
                let cost = overlay.sums.add(so_far, arc.costs[0]);
                if cost <= most && cost < front.cost(arc.head) && !is_barred(arc.head) {
                    front.set(arc.head, cost, tail);
                    if cost <= reach {
                        front.open(arc.head, cost);
                    }
                }
            }
        }
    }
}
