//! Depth-first search under a guide's tables.
//!
//! A lookup is usually a miss of the cache, so it expands a block of nodes at a time, prefetches for all their children, and
//! then reads. Those that are left go on to the next lookup. Nodes are still visited in the order of their moves.

use std::ops::ControlFlow;

use super::guide::{Branch, Guide};
use super::table::{Spot, Table};
use crate::engine::{Meter, Reason};
use crate::machine::prefetch;

/// A block has about this many children.
const BLOCK: usize = 512;
/// With more moves of rows than this, those miss the cache too.
const CACHED_STEPS: usize = 1 << 17;
/// The work of one lookup, and of a block beside its lookups.
const LOOKUP_WORK: u64 = 7;
const BLOCK_WORK: u64 = 60;

/// Where a walk begins, or a node that it has reached.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub spots: &'a [Spot],
    pub history: u16,
}

/// A lower bound on the moves from a position with these spots.
pub(super) fn estimate(spots: &[Spot]) -> usize {
    spots.iter().map(|spot| spot.distance.into()).max().unwrap_or(0)
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub expanded: u64,
    pub generated: u64,
    pub work: u64,
}

/// Hears of the nodes at the end of a walk.
pub(super) trait Visitor {
    fn visit(&mut self, moves: &[u16], node: Node<'_>, tally: Tally) -> ControlFlow<()>;

    /// Asked before each block.
    fn has_had_enough(&mut self, _: Tally) -> bool {
        false
    }
}

/// The children of one block.
#[derive(Default)]
pub(super) struct Frame {
    /// Each child's parent in the frame before, and its move.
    links: Vec<(u32, Branch)>,
    /// By lookup and child.
    spots: Vec<Vec<Spot>>,
    /// The children that no table has ruled out, and how many of them have been expanded.
    alive: Vec<u32>,
    done: usize,
}

pub(super) struct Walker<'a> {
    meter: Meter<'a>,
    /// A later walker may take these over, to save their allocation.
    pub frames: Vec<Frame>,
    /// Of the node that is being visited.
    moves: Vec<u16>,
    spots: Vec<Spot>,
    pub tally: Tally,
}

impl<'a> Walker<'a> {
    pub fn new(meter: Meter<'a>) -> Self {
        Self { meter, frames: Vec::new(), moves: Vec::new(), spots: Vec::new(), tally: Tally::default() }
    }

    /// Visits the nodes `levels` below the root that may lie on a route of exactly `depth` moves from it.
    pub fn walk(
        &mut self,
        guide: &Guide,
        root: Node<'_>,
        (levels, depth): (usize, usize),
        visitor: &mut dyn Visitor,
    ) -> Result<ControlFlow<()>, Reason> {
        let block = BLOCK.div_ceil(guide.pieces.moves.len().max(1));
        self.frames.resize_with(self.frames.len().max(levels + 1), Frame::default);
        let first = &mut self.frames[0];
        first.links.splice(.., [(0, Branch { mv: 0, history: root.history })]);
        first.alive.splice(.., (estimate(root.spots) <= depth).then_some(0));
        first.spots.resize_with(root.spots.len(), Vec::new);
        first.spots.iter_mut().zip(root.spots).for_each(|(spots, &spot)| drop(spots.splice(.., [spot])));
        first.done = 0;

        let mut level = 0;
        loop {
            let frame = &mut self.frames[level];
            if frame.done == frame.alive.len() {
                let Some(above) = level.checked_sub(1) else { return Ok(ControlFlow::Continue(())) };
                level = above;
            } else if level == levels {
                let child = frame.alive[frame.done] as usize;
                frame.done += 1;
                self.trace(level, child);
                let frame = &self.frames[level];
                self.spots.splice(.., frame.spots.iter().map(|spots| spots[child]));
                let node = Node { spots: &self.spots, history: frame.links[child].1.history };
                if visitor.visit(&self.moves, node, self.tally).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            } else if visitor.has_had_enough(self.tally) {
                return Ok(ControlFlow::Break(()));
            } else {
                self.expand(guide, level, block, depth - level - 1)?;
                level += 1;
            }
        }
    }

    /// Lists the moves to a node.
    fn trace(&mut self, level: usize, mut node: usize) {
        self.moves.resize(level, 0);
        for (frame, mv) in self.frames[1..=level].iter().zip(&mut self.moves).rev() {
            let (parent, branch) = frame.links[node];
            (node, *mv) = (parent as usize, branch.mv);
        }
    }

    /// Fills the next frame with the children of the next block, and keeps those within `left` moves of the goal.
    fn expand(&mut self, guide: &Guide, level: usize, block: usize, left: usize) -> Result<(), Reason> {
        let [parents, frame] = &mut self.frames[level..level + 2] else { unreachable!("two frames") };
        let block = &parents.alive[parents.done..parents.alive.len().min(parents.done + block)];
        parents.done += block.len();
        frame.links.clear();
        for &parent in block {
            self.meter.expand()?;
            let branches = &guide.branches[usize::from(parents.links[parent as usize].1.history)];
            frame.links.extend(branches.iter().map(|&branch| (parent, branch)));
        }
        let children = frame.links.len();
        self.meter.generate(children);
        self.tally.expanded += block.len() as u64;
        self.tally.generated += children as u64;
        self.tally.work += BLOCK_WORK + children as u64;
        frame.alive.clear();
        frame.alive.extend(0..children as u32);
        frame.done = 0;
        frame.spots.resize_with(guide.lookups.len(), Vec::new);

        let left = left.try_into().unwrap_or(u16::MAX);
        for ((lookup, spots), parents) in guide.lookups.iter().zip(&mut frame.spots).zip(&parents.spots) {
            self.tally.work += LOOKUP_WORK * frame.alive.len() as u64;
            spots.resize(spots.len().max(children), Spot::default());
            let table = &guide.tables[lookup.table];
            step(table, &lookup.symmetry.moves, (&frame.links, parents), &frame.alive, spots);
            let kept = read(table, left, &mut frame.alive, spots);
            frame.alive.truncate(kept);
        }
        // Each of them is then on a shortest route, and the first has the one that the history is sure to allow.
        if guide.whole().is_some_and(|table| left <= table.radius) {
            frame.alive.truncate(1);
        }
        Ok(())
    }
}

/// Moves the parents' spots to the children's, and prefetches those. They keep their parents' distances for now.
#[inline(never)]
fn step(
    table: &Table,
    moves: &[u16],
    (links, parents): (&[(u32, Branch)], &[Spot]),
    alive: &[u32],
    spots: &mut [Spot],
) {
    let (space, words, row_words) = (&table.space, &table.marks.words[..], table.marks.row_words);
    let (maps, spots) = (&space.maps[..], &mut spots[..links.len()]);
    if space.next_rows.len() > CACHED_STEPS {
        for &child in alive {
            let (parent, branch) = links[child as usize];
            prefetch(
                &space.next_rows,
                parents[parent as usize].row as usize * space.moves + usize::from(moves[usize::from(branch.mv)]),
            );
        }
    }
    for &child in alive {
        let (parent, branch) = links[child as usize];
        let from = parents[parent as usize];
        let (row, map) = space.step(from.row as usize, moves[usize::from(branch.mv)].into());
        let column = maps[map + usize::from(from.column)];
        prefetch(words, row * row_words + usize::from(column / 32));
        spots[child as usize] = Spot { row: row as u32, column, distance: from.distance };
    }
}

/// Gives the spots their own distances, moves the children within `left` to the front, and returns how many those are.
#[inline(never)]
fn read(table: &Table, left: u16, alive: &mut [u32], spots: &mut [Spot]) -> usize {
    let mut kept = 0;
    for place in 0..alive.len() {
        let child = alive[place];
        let spot = &mut spots[child as usize];
        spot.distance = table.distance_beside(spot.distance, table.marks.get(spot.row as usize, spot.column));
        alive[kept] = child;
        kept += usize::from(spot.distance <= left);
    }
    kept
}
