//! What each shortcut stands for, and turning a way of shortcuts back into the graph's edges.

use crate::network::front::Front;
use crate::network::graph::{Graph, NONE};

/// They are numbered after the graph's edges.
pub(crate) struct Shortcuts {
    pub first: u32,
    /// Of each, its two halves, and how many of the graph's edges each half stands for.
    pub halves: Vec<[u32; 4]>,
}

impl Shortcuts {
    pub fn new(edges: usize) -> Self {
        Self { first: edges as u32, halves: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.halves.len()
    }

    /// The number of the next.
    pub fn end(&self) -> usize {
        self.first as usize + self.len()
    }

    #[inline(always)]
    fn halves(&self, edge: u32) -> Option<[u32; 4]> {
        Some(self.halves[edge.checked_sub(self.first)? as usize])
    }

    #[inline(always)]
    pub fn length(&self, edge: u32) -> u32 {
        self.halves(edge).map_or(1, |[.., first, second]| first.saturating_add(second))
    }

    /// Makes the shortcut of two edges or shortcuts.
    pub fn join(&mut self, first: u32, second: u32) -> u32 {
        self.halves.push([first, second, self.length(first), self.length(second)]);
        self.end() as u32 - 1
    }

    /// Replaces the `way` with the graph's edges.
    ///
    /// Each half knows its place in the answer, so they are taken in the order of a queue. The loads of many then overlap.
    pub fn unpack(&self, way: &mut Vec<u32>, queue: &mut Vec<[u32; 2]>) {
        let mut end = 0;
        queue.clear();
        queue.extend(way.iter().map(|&edge| {
            let place = end;
            end += self.length(edge);
            [edge, place]
        }));
        way.resize(end as usize, NONE);
        queue.iter().for_each(|&[edge, place]| way[place as usize] = edge);
        queue.retain(|&[edge, _]| edge >= self.first);
        // A way of n edges has fewer than n shortcuts in all, and no branch is needed to skip an edge.
        let (mut next, mut queued) = (0, queue.len());
        queue.resize(end as usize + 2, [0; 2]);
        while next < queued {
            let [edge, place] = queue[next];
            let [first, second, length, _] = self.halves[(edge - self.first) as usize];
            for (half, place) in [(first, place), (second, place + length)] {
                (way[place as usize], queue[queued]) = (half, [half, place]);
                queued += usize::from(half >= self.first);
            }
            next += 1;
        }
    }

    /// The same for a way from `start` that may come back to a node by free edges. It leaves those loops out, whose length has no bound.
    pub fn drop_loops(&self, graph: &Graph, start: u32, way: &mut Vec<u32>, seen: &mut Front) {
        let last_node = |mut edge: u32| {
            while let Some([_, second, ..]) = self.halves(edge) {
                edge = second;
            }
            graph.heads[edge as usize]
        };
        // A node's label holds the edge that first led to it, and not a cost.
        let mut at = start;
        seen.clear();
        seen.set(start, 0, NONE);
        way.reverse();
        while let Some(edge) = way.pop() {
            let head = last_node(edge);
            match self.halves(edge) {
                _ if head == start || seen.parent(head) != NONE => at = head,
                Some([first, second, ..]) => way.extend([second, first]),
                None => seen.set(head, edge.into(), std::mem::replace(&mut at, head)),
            }
        }
        way.extend(seen.line_from(at).filter(|&node| node != start).map(|node| seen.cost(node) as u32));
        way.reverse();
    }
}
