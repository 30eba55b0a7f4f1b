//! Holds the one-thread loops to a [`Space`]: borrowed states, `FnMut`, costs of any ordered type, and no limits.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::best_first::{BestFirst, Frontier};
use super::bfs::BreadthFirst;
use crate::engine::Halt;
use crate::kernel::{Budget, NodeId, Reached, Space, Values};

#[derive(Clone, Copy)]
struct Unlimited;

impl Budget for Unlimited {}

/// Cuts pieces off a text until none is left.
struct Cuts<'a, F>(F, Values<&'a str>);

impl<'a, F: FnMut(&'a str) -> Vec<(&'a str, usize)>> Space for Cuts<'a, F> {
    type State = &'a str;
    type Cost = usize;
    type Layout = Values<&'a str>;
    type Budget = Unlimited;

    fn layout(&self) -> Self::Layout {
        self.1
    }
    fn budget(&self) -> Unlimited {
        Unlimited
    }
    fn zero() -> usize {
        0
    }
    fn is_goal(&mut self, text: &&'a str) -> bool {
        text.is_empty()
    }
    fn successors(
        &mut self,
        text: &&'a str,
        so_far: usize,
        mut visit: impl FnMut(Cow<'_, &'a str>, usize),
    ) -> Result<(), Halt> {
        (self.0)(text).into_iter().for_each(|(rest, cost)| visit(Cow::Owned(rest), so_far + cost));
        Ok(())
    }
}

impl<'a> Frontier<Values<&'a str>, usize> for BinaryHeap<Reverse<(usize, NodeId)>> {
    type Priority = usize;

    fn open(&mut self, node: Reached<'_, Values<&'a str>, usize>) -> Result<(), Halt> {
        self.push(Reverse((node.cost, node.id)));
        Ok(())
    }
    fn least(&mut self) -> Option<usize> {
        self.peek().map(|best| best.0.0)
    }
    fn pop(&mut self) -> Option<NodeId> {
        BinaryHeap::pop(self).map(|best| best.0.1)
    }
}

#[test]
fn both_loops_search_borrowed_states_through_a_closure_that_counts() -> Result<(), Halt> {
    let (text, mut calls) = ("abcd".to_owned(), 0);
    let mut cut = |rest| {
        calls += 1;
        (1..=str::len(rest).min(2)).map(|length| (&rest[length..], length * length)).collect()
    };

    let mut fewest = BreadthFirst::new(Cuts(&mut cut, Values::new()), 1);
    let mut batch = fewest.table().batch();
    fewest.add_root(&text, &mut batch);
    while !fewest.search_layer(&mut batch)? {}
    assert_eq!(fewest.route(), Some(vec!["abcd", "cd", ""]));

    let mut cheapest = BestFirst::new(Cuts(&mut cut, Values::new()), BinaryHeap::new(), true, 1);
    let mut batch = cheapest.paths.table().batch();
    cheapest.paths.add_root(&text, 0, &mut batch);
    while !cheapest.step(&mut batch)? {}
    assert_eq!(cheapest.goal.map(|(cost, goal)| (cost, cheapest.paths.route_to(goal).len())), Some((4, 5)));
    assert_eq!(calls, 3 + 4);
    Ok(())
}
