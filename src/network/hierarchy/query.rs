//! The cheapest route from any of some nodes to any of some others.

use super::Hierarchy;
use crate::Reason;
use crate::network::graph::{FAR, Graph, NONE};
use crate::network::workspace::{End, Found, Pace, Workspace};
use crate::puzzle::Key;

impl Hierarchy {
    /// Searches between the workspace's ends for a route that costs less than `ceiling`. Gives its cost and its peak.
    pub fn meet(&self, work: &mut Workspace, ceiling: Key, pace: &mut Pace<'_>) -> Result<Option<(Key, u32)>, Reason> {
        let (mut best, mut peak) = (ceiling, NONE);
        for (front, ends) in work.fronts.iter_mut().zip(&work.ends) {
            front.clear();
            ends.iter().for_each(|end| _ = front.relax(self.ranks[end.node as usize], end.cost, NONE));
        }
        // Each side climbs until it can do no better. In the core they need only meet in the middle.
        for is_in_core in [false, true] {
            if is_in_core && self.core_len() > 0 {
                work.fronts.iter_mut().for_each(|front| front.reopen_from(self.core));
            }
            loop {
                let [ahead, behind] = &mut work.fronts;
                let least = [ahead.least(), behind.least()];
                let way = usize::from(least[1] < least[0]);
                let is_met = || least[1 - way] == FAR || self.sums.add(least[0], least[1]) >= best;
                if least[way] >= best || (is_in_core && is_met()) {
                    break;
                }
                let (front, other) = if way == 0 { (ahead, behind) } else { (behind, ahead) };
                let Some((node, so_far)) = front.pop_below(least[way] + 1) else { continue };
                let mut join = |node: u32, cost: Key| {
                    let rest = other.cost(node);
                    if rest != FAR && self.sums.add(cost, rest) < best {
                        (best, peak) = (self.sums.add(cost, rest), node);
                    }
                };
                join(node, so_far);
                if is_in_core == (node >= self.core) {
                    pace.expand(self.arcs(node).len())?;
                    self.expand(front, way, (node, so_far), |head, cost| {
                        if is_in_core {
                            join(head, cost)
                        }
                    });
                }
            }
        }
        Ok((peak != NONE).then_some((best, peak)))
    }

    /// Puts the edges of the route that has just been found in the workspace.
    pub fn trace(&self, graph: &Graph, work: &mut Workspace, (cost, peak): (Key, u32)) -> Found {
        work.edges.clear();
        let ends: [End; 2] = [0, 1].map(|way| {
            let mut last = peak;
            for node in work.fronts[way].line_from(peak).skip(1) {
                let arc = self.arcs(node).find(|&arc| self.heads[arc] == last).expect("the arc that was relaxed");
                work.edges.push(self.edges[arc][way]);
                last = node;
            }
            if way == 0 {
                work.edges.reverse();
            }
            End::cheapest(&work.ends[way], |node| self.ranks[node as usize] == last)
        });
        if work.edges.iter().map(|&edge| u64::from(self.shortcuts.length(edge))).sum::<u64>() <= graph.len() as u64 {
            self.shortcuts.unpack(&mut work.edges, &mut work.pairs);
        } else {
            self.shortcuts.drop_loops(graph, ends[0].node, &mut work.edges, &mut work.fronts[0]);
        }
        if self.may_loop {
            self.shortcuts.drop_loops(graph, ends[0].node, &mut work.edges, &mut work.fronts[0]);
        }
        Found { cost, ends }
    }
}
