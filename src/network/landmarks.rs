//! Lower bounds from the distances to and from a few nodes, by the triangle inequality (Goldberg and Harrelson 2005).

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::chunks::map_chunks;
use super::front::Front;
use super::graph::{FAR, Graph, NONE, Sums};
use super::workspace::{End, Found, Pace, Workspace};
use crate::Reason;
use crate::engine::{Context, Halt};
use crate::puzzle::Key;
use crate::registry::thread_count;

/// Distances are kept in units, of which none has more than this.
const MOST_UNITS: i32 = 1 << 27;
/// Stands for no route. A bound that rests on it exceeds any other.
const ENDLESS: i32 = 1 << 29;
/// The most landmarks.
pub(crate) const MOST_LANDMARKS: usize = 32;

/// For each landmark, its distance to a node, and minus the node's distance to it. Along any route, each rises by at most the route's cost.
pub(crate) type Lanes = [i32; 2 * MOST_LANDMARKS];

pub(super) struct LandmarkTable {
    pub sums: Sums,
    /// How many lanes each node has.
    pub width: usize,
    pub lanes: Vec<i32>,
    /// The cost of a unit, which is a power of 2.
    pub unit: f64,
}

impl LandmarkTable {
    pub fn build(graph: &Graph, count: usize, context: &Context) -> Result<Self, Halt> {
        let (nodes, threads) = (graph.len(), thread_count(context.threads(0)).min(2 * count));
        let mut memory = context.memory();
        memory.set(2 * graph.bytes() + nodes * (8 + threads * (Front::BYTES_A_NODE + 4) + count * 24))?;
        let reversed = graph.reversed();
        let ways = &[graph, &reversed][..if Graph::is_symmetric(&reversed) { 1 } else { 2 }];
        let landmarks = choose(ways, count, context)?;
        let (searches, done) = (landmarks.len() * ways.len(), AtomicUsize::new(0));
        let mut fronts = Vec::from_iter((0..threads).map(|_| Front::new(nodes)));
        let distances = map_chunks(&mut fronts, (0..searches, 1), context, &|front, search| {
            let (landmark, graph) = (landmarks[search.start / ways.len()], ways[search.start % ways.len()]);
            flood(graph, landmark, front, context)?;
            let done = done.fetch_add(1, Relaxed) + 1;
            context.set_built(done as f64 / searches as f64);
            Ok(Vec::from_iter((0..nodes as u32).map(|node| front.cost(node))))
        })?;

        let farthest = distances.iter().flatten().copied().filter(|&cost| cost != FAR).max().unwrap_or(0);
        let finest = if graph.sums.is_integer { 1.0 } else { f64::MIN_POSITIVE };
        let needed = graph.sums.to_f64(farthest).min(f64::MAX) / f64::from(MOST_UNITS);
        let unit = needed.max(finest).log2().ceil().exp2();
        let mut table = Self { sums: graph.sums, width: 2 * landmarks.len(), lanes: Vec::new(), unit };
        let mut lanes = Vec::with_capacity(nodes * table.width);
        for node in 0..nodes {
            for own in distances.chunks(ways.len()) {
                lanes.extend([table.units(own[0][node]), -table.units(own[ways.len() - 1][node])]);
            }
        }
        table.lanes = lanes;
        Ok(table)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.lanes[..])
    }

    /// Whether no number in it could make a query panic.
    pub fn is_in_range(&self) -> bool {
        self.width <= 2 * MOST_LANDMARKS && self.lanes.iter().all(|lane| (-ENDLESS..=ENDLESS).contains(lane))
    }

    /// It rounds down.
    #[inline]
    fn units(&self, cost: Key) -> i32 {
        if cost == FAR { ENDLESS } else { ((self.sums.to_f64(cost) / self.unit) as i32).min(MOST_UNITS) }
    }

    #[inline(always)]
    pub fn lanes(&self, node: u32) -> &[i32] {
        &self.lanes[node as usize * self.width..][..self.width]
    }

    /// The lanes of a node that all these `ends` lead to.
    pub fn aim(&self, ends: impl Iterator<Item = (u32, Key)>) -> Lanes {
        let mut aim = [i32::MAX / 2; 2 * MOST_LANDMARKS];
        for (node, cost) in ends {
            let rest = self.units(cost);
            aim.iter_mut().zip(self.lanes(node)).for_each(|(aim, lane)| *aim = (*aim).min(lane + rest));
        }
        aim
    }

    /// No route from the node to the one with the lanes `aim` costs less. It is [`FAR`] only if there is none.
    #[inline(always)]
    pub fn bound(&self, node: u32, aim: &[i32]) -> Key {
        let units = self.lanes(node).iter().zip(aim).fold(0, |most, (lane, aim)| most.max(aim - lane));
        // Unless a unit is 1, both distances were rounded, and sums of floats have their own errors.
        let rounded = || f64::from((units - 2).max(0)) * self.unit;
        match self.sums.is_integer {
            _ if units > 2 * MOST_UNITS => FAR,
            true if self.unit == 1.0 => units as Key,
            true => (rounded() as Key).min(FAR - 1),
            false => rounded().to_bits(),
        }
    }

    /// A* between the workspace's ends, for a route that costs less than `ceiling`.
    pub fn search(
        &self,
        graph: &Graph,
        work: &mut Workspace,
        ceiling: Key,
        pace: &mut Pace<'_>,
    ) -> Result<Option<Found>, Reason> {
        let Workspace { fronts: [front, rests], ends: [sources, targets], edges, .. } = work;
        let (sums, aim) = (graph.sums, self.aim(targets.iter().map(|end| (end.node, end.cost))));
        let (mut best, mut last) = (ceiling, NONE);
        let reach = |front: &mut Front, node: u32, cost: Key, parent: u32| {
            if sums.greatest_tie(cost) < front.cost(node) {
                front.set(node, cost, parent);
                let bound = self.bound(node, &aim);
                if bound != FAR {
                    // Of equal totals the newest goes first, which is the deepest.
                    front.open_with_turn(node, sums.add(cost, bound), !(front.touched.len() as u32));
                }
            }
        };
        front.clear();
        rests.clear();
        targets.iter().for_each(|end| _ = rests.relax(end.node, end.cost, NONE));
        sources.iter().for_each(|end| reach(front, end.node, end.cost, NONE));
        while let Some((node, so_far)) = front.pop_below(best) {
            let rest = rests.cost(node);
            if rest != FAR && sums.add(so_far, rest) < best {
                (best, last) = (sums.add(so_far, rest), node);
            }
            pace.expand(graph.edges(node).len())?;
            graph.arcs(node).for_each(|(head, cost)| reach(front, head, sums.add(so_far, cost), node));
        }
        if last == NONE {
            return Ok(None);
        }
        let mut first = last;
        edges.clear();
        for node in front.line_from(last).skip(1) {
            let edge =
                graph.edges(node).filter(|&edge| graph.heads[edge] == first).min_by_key(|&edge| graph.costs[edge]);
            edges.push(edge.expect("the edge that was relaxed") as u32);
            first = node;
        }
        edges.reverse();
        Ok(Some(Found {
            cost: best,
            ends: [End::cheapest(sources, |node| node == first), End::cheapest(targets, |node| node == last)],
        }))
    }
}

/// Dijkstra's search from one node to all.
fn flood(graph: &Graph, source: u32, front: &mut Front, context: &Context) -> Result<(), Reason> {
    let mut watch = context.watch();
    front.clear();
    front.relax(source, 0, NONE);
    while let Some((node, so_far)) = front.pop_below(FAR) {
        watch.check()?;
        graph.arcs(node).for_each(|(head, cost)| _ = front.relax(head, graph.sums.add(so_far, cost), node));
    }
    Ok(())
}

/// Nodes of the largest component, each the most edges away from those before it. Edges count in either of their `ways`.
fn choose(ways: &[&Graph], count: usize, context: &Context) -> Result<Vec<u32>, Reason> {
    let (mut hops, mut queue) = (vec![NONE; ways[0].len()], Vec::new());
    // Lowers `hops` to those from `source`, and leaves the nodes that it has lowered in `queue`.
    let spread = |source: u32, hops: &mut [u32], queue: &mut Vec<u32>| {
        queue.clear();
        queue.push(source);
        hops[source as usize] = 0;
        let mut next = 0;
        while let Some(&node) = queue.get(next) {
            for &head in ways.iter().flat_map(|graph| &graph.heads[graph.edges(node)]) {
                if hops[node as usize] + 1 < hops[head as usize] {
                    hops[head as usize] = hops[node as usize] + 1;
                    queue.push(head);
                }
            }
            next += 1;
        }
    };
    let mut largest = Vec::new();
    for node in 0..hops.len() {
        if hops[node] == NONE {
            spread(node as u32, &mut hops, &mut queue);
            if queue.len() > largest.len() {
                std::mem::swap(&mut queue, &mut largest);
            }
        }
    }
    let mut landmarks = Vec::new();
    while landmarks.len() < count.min(largest.len()) {
        context.check()?;
        landmarks.extend(largest.iter().max_by_key(|&&node| hops[node as usize]));
        if landmarks.len() == 1 {
            hops.fill(NONE);
        }
        spread(landmarks[landmarks.len() - 1], &mut hops, &mut queue);
    }
    Ok(landmarks)
}
