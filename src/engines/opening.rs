//! The first states of a search, on the stack. A game makes a million searches that end within them, and making a registry
//! for each would take longer than the search.
//!
//! An opening either reaches a goal or hands its states over. Whatever else it meets, the search proper meets again, and
//! reports. That includes an expansion for which there was no room.

use std::borrow::Cow;

use arrayvec::ArrayVec;

use crate::engine::{Context, Halt};
use crate::machine::hash_of;
use crate::puzzle::{Arithmetic, in_memory};
use crate::registry::{Expander, NodeId};
use crate::search::Queue;
use crate::{Cost, Puzzle};

const MOST_STATES: usize = 128;
/// It hands over once there is room for fewer, so that an expansion is seldom cut short.
const LEAST_ROOM: usize = 24;
const LARGEST_STATE: usize = 64;

pub(super) struct Node<S, C> {
    pub state: S,
    pub cost: C,
    parent: u8,
    pub is_expanded: bool,
}

pub(super) struct Opening<P: Puzzle> {
    pub nodes: ArrayVec<Node<P::State, P::Cost>, MOST_STATES>,
    /// A hash table of the nodes' indices plus 1.
    slots: [u8; 2 * MOST_STATES],
    most_states: usize,
}

impl<P: Puzzle> Opening<P> {
    /// Whether the states are plain and small. For any others a registry costs little beside them.
    pub const SUITS_STATES: bool = !std::mem::needs_drop::<P::State>() && size_of::<P::State>() <= LARGEST_STATE;

    /// Whether the search rests on no contract that must be sampled, and has no limit that decides its route.
    #[inline(always)]
    pub fn suits(puzzle: &P, starts: &[P::State], context: &Context) -> bool {
        let is_sampled = puzzle.symmetry().is_some()
            || in_memory(puzzle.packing()).is_some()
            || (puzzle.reverse().is_some() && context.guide().is_some());
        let is_plain = !is_sampled && puzzle.dominance().is_none();
        starts.len() == 1 && is_plain && context.limits().depth.is_none() && context.limits().cost.is_none()
    }

    #[inline(always)]
    pub fn new(context: &Context) -> Self {
        let most_states = context.threshold(MOST_STATES).max(1);
        Self { nodes: ArrayVec::new_const(), slots: [0; 2 * MOST_STATES], most_states }
    }

    /// The index of a known state, or else `None`. A new one is added if there is room, and otherwise `is_full` is set.
    #[inline(always)]
    fn meet(&mut self, state: Cow<'_, P::State>, (parent, cost): (u8, P::Cost), is_full: &mut bool) -> Option<u8> {
        let mut slot = (hash_of(&*state) >> 56) as u8;
        while let Some(index) = self.slots[usize::from(slot)].checked_sub(1) {
            if self.nodes[usize::from(index)].state == *state {
                return Some(index);
            }
            slot = slot.wrapping_add(1);
        }
        if self.nodes.len() < self.most_states.min(MOST_STATES) {
            self.nodes.push(Node { state: state.into_owned(), cost, parent, is_expanded: false });
            self.slots[usize::from(slot)] = self.nodes.len() as u8;
        } else {
            *is_full = true;
        }
        None
    }

    pub fn parent(&self, index: usize) -> Option<NodeId> {
        (index > 0).then(|| NodeId::at(self.nodes[index].parent.into()))
    }

    #[inline(always)]
    fn route_to(&self, last: usize) -> Vec<P::State> {
        let mut line = ArrayVec::<u8, MOST_STATES>::new_const();
        let mut index = last as u8;
        while index > 0 {
            line.push(index);
            index = self.nodes[usize::from(index)].parent;
        }
        line.push(0);
        line.iter().rev().map(|&index| self.nodes[usize::from(index)].state.clone()).collect()
    }

    /// A* by this `heuristic`, in the order of the search proper. Gives a cheapest route if it comes to one.
    #[inline(always)]
    pub fn best_first(
        &mut self,
        (puzzle, start): (&P, &P::State),
        context: &Context,
        heuristic: impl Fn(&P::State) -> P::Cost,
    ) -> Result<Option<Vec<P::State>>, Halt> {
        let (mut expander, mut is_full) = (Expander::without_symmetry(puzzle, context), false);
        // Each is a rank above a node's index, and the best is last.
        let mut open = ArrayVec::<u64, MOST_STATES>::new_const();
        let (mut first_new, mut improved) = (0, ArrayVec::<u8, 16>::new_const());
        self.meet(Cow::Borrowed(start), (0, P::Cost::ZERO), &mut is_full);
        loop {
            let mut new = std::mem::replace(&mut first_new, self.nodes.len())..self.nodes.len();
            while let Some(index) = improved.pop().map(usize::from).or_else(|| new.next()) {
                expander.check()?;
                let (cost, estimate) = (self.nodes[index].cost, heuristic(&self.nodes[index].state));
                match cost.plus(estimate).and_then(|total| Queue::short_rank::<P::Cost>(total, estimate)) {
                    Some(rank) if !open.is_full() => insert_sorted(&mut open, rank | index as u64),
                    None if estimate == P::Cost::INFINITE => {}
                    _ => return Ok(None),
                }
            }
            let Some(parent) = open.pop().map(|best| best as u8) else { return Ok(None) };
            let node = &self.nodes[usize::from(parent)];
            if node.is_expanded {
                continue;
            } else if puzzle.is_goal(&node.state) {
                return Ok(Some(self.route_to(parent.into())));
            } else if self.nodes.len() + LEAST_ROOM > MOST_STATES {
                return Ok(None);
            }
            expander.expand(
                &node.state.clone(),
                node.cost,
                #[inline(always)]
                |_, child, cost| {
                    let Some(index) = self.meet(child, (parent, cost), &mut is_full) else { return };
                    let known = &mut self.nodes[usize::from(index)];
                    if cost.beats(known.cost) {
                        (known.parent, known.cost, known.is_expanded) = (parent, cost, false);
                        is_full |= usize::from(index) < first_new && improved.try_push(index).is_err();
                    }
                },
            )?;
            if is_full {
                return Ok(None);
            }
            self.nodes[usize::from(parent)].is_expanded = true;
        }
    }

    /// Breadth-first search. Gives a route of the fewest moves if it comes to one. An expanded node's cost is the least of any
    /// move so far.
    #[inline(always)]
    pub fn breadth_first(
        &mut self,
        (puzzle, start): (&P, &P::State),
        context: &Context,
    ) -> Result<Option<Vec<P::State>>, Halt> {
        let (mut expander, mut is_full, mut cheapest) =
            (Expander::without_symmetry(puzzle, context), false, P::Cost::INFINITE);
        self.meet(Cow::Borrowed(start), (0, cheapest), &mut is_full);
        let mut untested = 0;
        for parent in 0.. {
            for index in std::mem::replace(&mut untested, self.nodes.len())..self.nodes.len() {
                if puzzle.is_goal(&self.nodes[index].state) {
                    return Ok(Some(self.route_to(index)));
                }
            }
            let Some(node) = self.nodes.get(usize::from(parent)).filter(|_| untested + LEAST_ROOM <= MOST_STATES)
            else {
                break;
            };
            expander.expand(
                &node.state.clone(),
                P::Cost::ZERO,
                #[inline(always)]
                |_, child, cost| {
                    cheapest = if cost < cheapest { cost } else { cheapest };
                    self.meet(child, (parent, cost), &mut is_full);
                },
            )?;
            if is_full {
                break;
            }
            let node = &mut self.nodes[usize::from(parent)];
            (node.is_expanded, node.cost) = (true, cheapest);
        }
        Ok(None)
    }
}

/// The newest of equal ranks goes last. A new node is seldom far from the best, so this searches from that end.
#[inline(always)]
fn insert_sorted(open: &mut ArrayVec<u64, MOST_STATES>, entry: u64) {
    open.push(entry);
    let (open, mut at) = (&mut open[..], 0);
    for below in (0..open.len() - 1).rev() {
        if open[below] >= entry & !0xff {
            at = below + 1;
            break;
        }
        open[below + 1] = open[below];
    }
    open[at] = entry;
}
