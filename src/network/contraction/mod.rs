//! Builds a contraction hierarchy (Geisberger, Sanders, Schultes and Delling 2008).
//!
//! Nodes are taken out of the graph, the least important first, and shortcuts keep the distances between the rest. Each round takes
//! nodes of which no two are neighbours, so threads can share it, and the hierarchy does not depend on them. Once shortcuts
//! would swamp the graph, what is left stays as a *core*.

mod overlay;
mod witness;

use overlay::{Arc, Bypass, Overlay};
use witness::Witnesses;

use super::chunks::map_chunks;
use super::front::Front;
use super::graph::{FAR, Graph, NONE};
use super::hierarchy::Hierarchy;
use crate::Reason;
use crate::engine::{Context, Halt};
use crate::registry::thread_count;

fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// The arcs that a search for a witness may look at, when it only ranks a node and when it contracts one.
static RANKING_EFFORT: std::sync::LazyLock<usize> = std::sync::LazyLock::new(|| knob("RE", 200.0) as usize);
static CONTRACTING_EFFORT: std::sync::LazyLock<usize> = std::sync::LazyLock::new(|| knob("CE", 5000.0) as usize);
/// A round chooses among this share of the nodes that are left.
static ROUND_SHARE: std::sync::LazyLock<f32> = std::sync::LazyLock::new(|| knob("RS", 0.3));
static LEVEL_WEIGHT: std::sync::LazyLock<f32> = std::sync::LazyLock::new(|| knob("LW", 0.3));
static HOPS_WEIGHT: std::sync::LazyLock<f32> = std::sync::LazyLock::new(|| knob("HW", 1.0));
/// A node with more neighbours is not contracted.
const MOST_NEIGHBOURS: usize = 256;
/// The rest is a core once it has this many times the fewest arcs that it has had.
const MOST_GROWTH: f64 = 1.25;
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
    workers: Vec<Witnesses>,
}

pub(super) fn contract(graph: &Graph, context: &Context) -> Result<Hierarchy, Halt> {
    let (nodes, mut memory) = (graph.len(), context.memory());
    let threads = thread_count(context.threads(0)).min(nodes.div_ceil(context.threshold(1024).max(1)));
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
        workers: (0..threads).map(|_| Witnesses::new(nodes)).collect(),
    };
    let (all_arcs, mut fewest_arcs) = (contraction.arcs_left, contraction.arcs_left);
    let mut changed = contraction.left.clone();
    while contraction.arcs_left as f64 <= MOST_GROWTH * fewest_arcs as f64 {
        contraction.rank(&changed)?;
        let round = contraction.choose_round();
        if round.is_empty() {
            break;
        }
        changed = contraction.contract(&round)?;
        fewest_arcs = fewest_arcs.min(contraction.arcs_left);
        let shortcuts = contraction.overlay.shortcuts.len();
        memory.set(bytes(all_arcs + shortcuts, shortcuts))?;
        context.set_built(1.0 - (fewest_arcs as f64 / all_arcs as f64).sqrt());
    }
    Ok(contraction.into_hierarchy(graph))
}

/// Each thread gets several chunks, since nodes differ in their work.
fn chunks_of(nodes: &[u32], threads: usize) -> (std::ops::Range<usize>, usize) {
    (0..nodes.len(), (nodes.len() / (16 * threads)).clamp(4, 128))
}

impl Contraction<'_> {
    /// Gives each of the `nodes` its priority: its level, and the arcs and hops that its contraction adds for each that it removes.
    fn rank(&mut self, nodes: &[u32]) -> Result<(), Halt> {
        let (overlay, levels, context) = (&self.overlay, &self.levels, self.context);
        let most_neighbours = context.threshold(MOST_NEIGHBOURS).max(3);
        let priority = |witnesses: &mut Witnesses, node: u32| {
            let arcs = &overlay.arcs[node as usize];
            if arcs.len() > most_neighbours {
                return NEVER;
            }
            let ways = |arc: &Arc| arc.costs.iter().filter(|&&cost| cost != FAR).count() as f32;
            let removed = arcs.iter().fold([0.0; 2], |[all, hops], arc| [all + ways(arc), hops + ways(arc) * arc.hops as f32]);
            let (mut added, ways) = ([0.0; 2], if overlay.is_symmetric { 2.0 } else { 1.0 });
            witnesses.find(overlay, (node, *RANKING_EFFORT), |_| false, |places| {
                added[0] += ways;
                added[1] += ways * places.map(|place| arcs[place as usize].hops as f32).iter().sum::<f32>();
            });
            let [by_arcs, by_hops] = [0, 1].map(|part| added[part] / removed[part].max(1.0));
            let priority = *LEVEL_WEIGHT * levels[node as usize] as f32 + by_arcs + *HOPS_WEIGHT * by_hops;
            // Ties are broken at random, or a round would take one node of each row.
            u64::from(priority.to_bits()) << 32 | u64::from(node.wrapping_mul(0x9e37_79b1).rotate_left(16).wrapping_mul(0x85eb_ca6b))
        };
        let chunks = chunks_of(nodes, self.workers.len());
        let ranked = map_chunks(&mut self.workers, chunks, context, &|witnesses, chunk| {
            Ok(Vec::from_iter(nodes[chunk].iter().map(|&node| priority(witnesses, node))))
        })?;
        nodes.iter().zip(ranked.into_iter().flatten()).for_each(|(&node, own)| self.priorities[node as usize] = own);
        Ok(())
    }

    /// The nodes of low priority that have no neighbour of a lower one.
    fn choose_round(&self) -> Vec<u32> {
        let priority = |node: u32| self.priorities[node as usize];
        let mut all = Vec::from_iter(self.left.iter().map(|&node| priority(node)).filter(|&own| own != NEVER));
        let place = (all.len() as f32 * *ROUND_SHARE) as usize;
        if all.is_empty() {
            return Vec::new();
        }
        let highest = *all.select_nth_unstable(place).1;
        let is_least = |node: u32| self.overlay.arcs[node as usize].iter().all(|arc| priority(node) < priority(arc.head));
        self.left.iter().copied().filter(|&node| priority(node) <= highest && is_least(node)).collect()
    }

    /// Returns the neighbours of the `round`.
    fn contract(&mut self, round: &[u32]) -> Result<Vec<u32>, Halt> {
        for &node in round {
            self.ranks[node as usize] = self.order.len() as u32;
            self.order.push(node);
        }
        let (overlay, ranks, context) = (&self.overlay, &self.ranks, self.context);
        let chunks = chunks_of(round, self.workers.len());
        let bypasses = map_chunks(&mut self.workers, chunks, context, &|witnesses, chunk| {
            let mut bypasses = Vec::new();
            for &node in &round[chunk] {
                // As though the round's earlier nodes were gone. Two nodes could otherwise be each other's witness.
                let is_barred = |other: u32| ranks[other as usize] < ranks[node as usize];
                witnesses.find(overlay, (node, *CONTRACTING_EFFORT), is_barred, |places| bypasses.push(Bypass { node, places }));
            }
            Ok(bypasses)
        })?;
        if self.overlay.shortcuts.end() + 2 * bypasses.iter().map(Vec::len).sum::<usize>() >= NONE as usize / 2 {
            return Err(Reason::Memory.into());
        }

        let mut is_neighbour = vec![false; self.ranks.len()];
        for &node in round {
            self.arcs_left -= self.overlay.arcs[node as usize].len();
            for head in self.overlay.arcs[node as usize].iter().map(|arc| arc.head as usize) {
                self.levels[head] = self.levels[head].max(self.levels[node as usize] + 1);
                is_neighbour[head] = true;
            }
        }
        self.left.retain(|&node| self.ranks[node as usize] == NONE);
        let neighbours = Vec::from_iter(self.left.iter().copied().filter(|&node| is_neighbour[node as usize]));
        self.arcs_left -= neighbours.iter().map(|&node| self.overlay.arcs[node as usize].len()).sum::<usize>();
        bypasses.into_iter().flatten().for_each(|bypass| self.overlay.add(bypass));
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
        if std::env::var("CH_DEBUG").is_ok() { eprintln!("nodes {} edges {} arcs {} shortcuts {} core {}", ranks.len(), graph.heads.len(), heads.len(), shortcuts.len(), ranks.len() - core as usize); }
        Hierarchy { sums, ranks, core, firsts, heads, costs, edges, shortcuts, may_loop: graph.has_free_edges() }
    }
}
