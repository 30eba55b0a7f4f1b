//! The costs from many nodes to many, with one climb for each (Knopp, Sanders, Schultes, Schulz and Wagner 2007).

use super::Hierarchy;
use crate::network::front::Front;
use crate::network::graph::{FAR, NONE};
use crate::network::workspace::{End, Workspace};
use crate::puzzle::Key;

impl Hierarchy {
    /// Climbs from the `ends`, and tells `settled` of each node that a cheapest route may peak at. Only a climb forwards crosses the core.
    fn climb(&self, front: &mut Front, way: usize, ends: &[End], mut settled: impl FnMut(u32, Key)) {
        front.clear();
        ends.iter().for_each(|end| _ = front.relax(self.ranks[end.node as usize], end.cost, NONE));
        while let Some((node, so_far)) = front.pop_below(FAR) {
            if (way == 1 && node >= self.core) || self.expand(front, way, (node, so_far), |_, _| {}) {
                settled(node, so_far);
            }
        }
    }

    /// Leaves a note of the cost down to this `target`, whose ends are in the workspace, in the *bucket* of each node above it.
    pub fn fill_buckets(&self, work: &mut Workspace, target: u32) {
        let Workspace { fronts, ends, buckets, .. } = work;
        self.climb(&mut fronts[1], 1, &ends[1], |node, cost| buckets.push((node, target, cost)));
    }

    /// Call it after the last target.
    pub fn close_buckets(&self, work: &mut Workspace) {
        work.buckets.sort_unstable_by_key(|&(node, ..)| node);
        // A node's label holds where its bucket begins, and not a cost.
        let index = &mut work.fronts[1];
        index.clear();
        work.buckets.iter().enumerate().rev().for_each(|(place, &(node, ..))| index.set(node, place as Key, NONE));
    }

    /// Lowers the cost of each target in the workspace's row to that from its source.
    pub fn read_buckets(&self, work: &mut Workspace) {
        let Workspace { fronts: [front, index], ends, buckets, row, .. } = work;
        self.climb(front, 0, &ends[0], |node, so_far| {
            let bucket = buckets.iter().skip(index.cost(node).try_into().unwrap_or(usize::MAX));
            for &(_, target, rest) in bucket.take_while(|&&(owner, ..)| owner == node) {
                row[target as usize] = row[target as usize].min(self.sums.add(so_far, rest));
            }
        });
    }
}
