//! Builds a contraction hierarchy (Geisberger, Sanders, Schultes and Delling 2008).
//!
//! Nodes are taken out of the graph, the least important first, and shortcuts keep the distances between the rest. Each round takes
//! nodes of which no two are neighbours, so threads can share it, and the hierarchy does not depend on them. Once shortcuts
//! would swamp the graph, what is left stays as a *core*.

mod overlay;
mod witness;

use std::ops::Range;

use overlay::{Arc, Bypass, Overlay};
use witness::Witnesses;

use super::chunks::map_chunks;
use super::front::Front;
use super::graph::{FAR, Graph, NONE};
use super::hierarchy::Hierarchy;
use crate::Reason;
use crate::engine::{Context, Halt};
use crate::registry::thread_count;

/// About the nodes that a search for a witness may expand, when it only ranks a node and when it contracts one.
const RANKING_EFFORT: usize = 30;
const CONTRACTING_EFFORT: usize = 300;
/// A round chooses among one in this many of the nodes that are left.
const ROUND_SHARE: usize = 5;
const LEVEL_WEIGHT: f32 = 0.3;
/// A node with no more neighbours is ranked again whenever one is contracted.
const FEW_NEIGHBOURS: usize = 4;
/// A smaller graph does not repay another thread.
const NODES_A_THREAD: usize = 1024;
/// A node with more neighbours is not contracted.
const MOST_NEIGHBOURS: usize = 256;
/// The rest is a core once it has this many times the fewest arcs that it has had.
const MOST_GROWTH: f64 = 1.5;
/// So it is if contracting it at the pace of the last rounds would look at more than so many arcs for each of the graph's. That grows
/// as the rest shrinks, since a small rest is soon done.
const MOST_WORK: f64 = 1000.0;
/// The arcs that a graph counts as having at least, for that.
const FEWEST_ARCS: usize = 20_000;
/// The priority of a node that may not be contracted.
const NEVER: u64 = u64::MAX;

struct Contraction<'a> {
    context: &'a Context,
    overlay: Overlay,
    /// The nodes that are left, in order, and their arcs' count.
    left: Vec<u32>,
    arcs_left: usize,
    /// The contracted nodes, and each node's place among them.
    order: Vec<u32>,
    ranks: Vec<u32>,
    /// The longest chain of contracted nodes that leads up to each node.
    levels: Vec<u32>,
    priorities: Vec<u64>,
    are_stale: Vec<bool>,
    /// All false between rounds.
    are_in_round: Vec<bool>,
    workers: Vec<Witnesses>,
}

pub(super) fn contract(graph: &Graph, context: &Context) -> Result<Hierarchy, Halt> {
    let (nodes, mut memory) = (graph.len(), context.memory());
    let threads = thread_count(context.threads(0)).min(1 + nodes / NODES_A_THREAD);
    // Vectors have spare room, and the hierarchy is made while the arcs are still there.
    let bytes = |arcs: usize, shortcuts: usize| {
        nodes * (72 + threads * Front::BYTES_A_NODE) + 2 * arcs * size_of::<Arc>() + 16 * shortcuts
    };
    memory.set(bytes(graph.heads.len(), 0))?;
    let overlay = Overlay::new(graph);
    let mut contraction = Contraction {
        context,
        left: (0..nodes as u32).collect(),
        arcs_left: overlay.arcs.iter().map(Vec::len).sum(),
        overlay,
        order: Vec::with_capacity(nodes),
        ranks: vec![NONE; nodes],
        levels: vec![0; nodes],
        priorities: vec![NEVER; nodes],
        are_stale: vec![false; nodes],
        are_in_round: vec![false; nodes],
        workers: (0..threads).map(|_| Witnesses::new(nodes)).collect(),
    };
    let (all_arcs, mut fewest_arcs) = (contraction.arcs_left, contraction.arcs_left);
    contraction.rank(&contraction.left.clone())?;
    contraction.take_work();
    // Fading sums over the rounds.
    let (mut work, mut contracted) = (0.0, 0.0);
    loop {
        let mut round = contraction.choose_round();
        if round.is_empty() {
            break;
        }
        let bypasses = contraction.plan(&mut round)?;
        let neighbours = contraction.contract(&round, bypasses)?;
        contraction.rank(&neighbours)?;
        fewest_arcs = fewest_arcs.min(contraction.arcs_left);
        let shortcuts = contraction.overlay.shortcuts.len();
        memory.set(bytes(all_arcs + shortcuts, shortcuts))?;
        context.set_built(1.0 - (fewest_arcs as f64 / all_arcs as f64).sqrt());
        work = 0.75 * work + contraction.take_work();
        contracted = 0.75 * contracted + round.len() as f64;
        let left = contraction.left.len() as f64;
        let most_work = MOST_WORK * all_arcs.max(FEWEST_ARCS) as f64 * (nodes as f64 / left).sqrt();
        if contraction.arcs_left as f64 > MOST_GROWTH * fewest_arcs as f64 || work / contracted * left > most_work {
            break;
        }
    }
    Ok(contraction.into_hierarchy(graph))
}

/// The node's level, and the ways and the hops that its contraction adds for each that it removes.
fn priority(overlay: &Overlay, (node, level): (u32, u32), bypasses: &[Bypass]) -> u64 {
    let (arcs, each) = (&overlay.arcs[node as usize], if overlay.is_symmetric { 2.0 } else { 1.0 });
    let ways = |arc: &Arc| arc.costs.iter().filter(|&&cost| cost != FAR).count() as f32;
    let (removed, removed_hops) =
        arcs.iter().fold((0.0, 0.0), |(all, hops), arc| (all + ways(arc), hops + ways(arc) * arc.hops as f32));
    let added_hops: f32 =
        bypasses.iter().flat_map(|bypass| bypass.places).map(|place| arcs[place as usize].hops as f32).sum();
    let added = bypasses.len() as f32 / f32::max(removed, 1.0) + added_hops / f32::max(removed_hops, 1.0);
    // Ties are broken by a shuffle of the nodes, or a round would take one node of each row.
    let shuffled = node.wrapping_mul(0x9e37_79b1).rotate_left(16).wrapping_mul(0x85eb_ca6b);
    u64::from((LEVEL_WEIGHT * level as f32 + each * added).to_bits()) << 32 | u64::from(shuffled)
}

impl Contraction<'_> {
    /// Gives each of the `nodes` its priority. One with many neighbours is dear to rank and changes often, so once it has
    /// a priority it keeps that until its turn comes.
    fn rank(&mut self, nodes: &[u32]) -> Result<(), Halt> {
        let (overlay, levels, priorities) = (&self.overlay, &self.levels, &self.priorities);
        let chunks = self.chunks_of(nodes);
        let ranked = map_chunks(&mut self.workers, chunks, self.context, &|witnesses, chunk| {
            let mut bypasses = Vec::new();
            let rank = |&node: &u32| match (overlay.arcs[node as usize].len(), priorities[node as usize]) {
                (neighbours, _) if neighbours > MOST_NEIGHBOURS => (NEVER, false),
                (neighbours, old) if neighbours > FEW_NEIGHBOURS && old != NEVER => (old, true),
                _ => {
                    bypasses.clear();
                    witnesses.find(overlay, (node, RANKING_EFFORT), |_| false, &mut bypasses);
                    (priority(overlay, (node, levels[node as usize]), &bypasses), false)
                }
            };
            Ok(Vec::from_iter(nodes[chunk].iter().map(rank)))
        })?;
        for (&node, ranked) in nodes.iter().zip(ranked.into_iter().flatten()) {
            (self.priorities[node as usize], self.are_stale[node as usize]) = ranked;
        }
        Ok(())
    }

    /// The nodes of low priority that have no neighbour of a lower one.
    fn choose_round(&self) -> Vec<u32> {
        let priority = |node: u32| self.priorities[node as usize];
        let mut all = Vec::from_iter(self.left.iter().map(|&node| priority(node)).filter(|&own| own != NEVER));
        let place = all.len() / ROUND_SHARE;
        if all.is_empty() {
            return Vec::new();
        }
        let highest = *all.select_nth_unstable(place).1;
        self.left.iter().copied().filter(|&node| priority(node) <= highest && self.is_least(node)).collect()
    }

    /// Finds the shortcuts of the `round`, and drops from it each node whose priority was stale and is no longer the least around it.
    fn plan(&mut self, round: &mut Vec<u32>) -> Result<Vec<Bypass>, Halt> {
        round.iter().for_each(|&node| self.are_in_round[node as usize] = true);
        let (overlay, are_in_round) = (&self.overlay, &self.are_in_round);
        let chunks = self.chunks_of(round);
        let found = map_chunks(&mut self.workers, chunks, self.context, &|witnesses, chunk| {
            let mut bypasses = Vec::new();
            for &node in &round[chunk] {
                // As though the round's earlier nodes were gone. Two nodes could otherwise be each other's witness.
                let is_barred = |other: u32| are_in_round[other as usize] & (other < node);
                witnesses.find(overlay, (node, CONTRACTING_EFFORT), is_barred, &mut bypasses);
            }
            Ok(bypasses)
        })?;
        let (found, mut kept) = (found.concat(), Vec::new());
        let mut rest = &found[..];
        round.retain(|&node| {
            let own =
                rest.split_off(..rest.iter().take_while(|bypass| bypass.node == node).count()).unwrap_or_default();
            self.are_in_round[node as usize] = false;
            if std::mem::take(&mut self.are_stale[node as usize]) {
                self.priorities[node as usize] = priority(&self.overlay, (node, self.levels[node as usize]), own);
            }
            self.is_least(node).then(|| kept.extend(own)).is_some()
        });
        Ok(kept)
    }

    /// Each thread gets several chunks, since nodes differ in their work. The limits are tested between them, so they are short in a dense graph.
    fn chunks_of(&self, nodes: &[u32]) -> (Range<usize>, usize) {
        let longest = 512 * self.left.len() / self.arcs_left.max(1);
        (0..nodes.len(), (nodes.len() / (16 * self.workers.len())).min(longest).clamp(2, 128))
    }

    /// The arcs that searches for witnesses have looked at since this was last asked.
    fn take_work(&mut self) -> f64 {
        self.workers.iter_mut().map(|own| std::mem::take(&mut own.work)).sum::<u64>() as f64
    }

    fn is_least(&self, node: u32) -> bool {
        self.overlay.arcs[node as usize]
            .iter()
            .all(|arc| self.priorities[node as usize] < self.priorities[arc.head as usize])
    }

    /// Returns the neighbours of the `round`.
    fn contract(&mut self, round: &[u32], bypasses: Vec<Bypass>) -> Result<Vec<u32>, Halt> {
        for &node in round {
            self.ranks[node as usize] = self.order.len() as u32;
            self.order.push(node);
        }
        if self.overlay.shortcuts.end() + 2 * bypasses.len() >= NONE as usize / 2 {
            return Err(Reason::Memory.into());
        }

        let mut neighbours = Vec::new();
        for &node in round {
            self.arcs_left -= self.overlay.arcs[node as usize].len();
            for head in self.overlay.arcs[node as usize].iter().map(|arc| arc.head as usize) {
                self.levels[head] = self.levels[head].max(self.levels[node as usize] + 1);
                neighbours.push(head as u32);
            }
        }
        self.left.retain(|&node| self.ranks[node as usize] == NONE);
        neighbours.sort_unstable();
        neighbours.dedup();
        self.arcs_left -= neighbours.iter().map(|&node| self.overlay.arcs[node as usize].len()).sum::<usize>();
        bypasses.into_iter().for_each(|bypass| self.overlay.add(bypass));
        for &node in &neighbours {
            let arcs = &mut self.overlay.arcs[node as usize];
            overlay::tidy(arcs, |head| self.ranks[head as usize] != NONE);
            self.arcs_left += arcs.len();
        }
        Ok(neighbours)
    }

    fn into_hierarchy(self, graph: &Graph) -> Hierarchy {
        let Self { overlay: Overlay { mut arcs, shortcuts, sums, .. }, left, mut order, mut ranks, .. } = self;
        let core = order.len() as u32;
        left.iter().zip(core..).for_each(|(&node, rank)| ranks[node as usize] = rank);
        order.extend(left);
        let count = arcs.iter().map(Vec::len).sum();
        let (mut firsts, mut heads) = (vec![0], Vec::with_capacity(count));
        let (mut costs, mut edges) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for node in order {
            for arc in std::mem::take(&mut arcs[node as usize]) {
                heads.push(ranks[arc.head as usize]);
                costs.push(arc.costs);
                edges.push(arc.edges);
            }
            firsts.push(heads.len() as u32);
        }
        Hierarchy { sums, ranks, core, firsts, heads, costs, edges, shortcuts, may_loop: graph.has_free_edges() }
    }
}
