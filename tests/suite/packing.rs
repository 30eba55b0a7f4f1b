//! Packed states, lent children, and the adapters.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt::Debug;

use puzzle_search::engines::*;
use puzzle_search::explore::reachable;
use puzzle_search::puzzle::{ByBytes, BySerde, Packing, by_ref, with_heuristic, with_packing, with_start};
use puzzle_search::{Engine, Moves, Puzzle, solve};
use serde::{Deserialize, Serialize};

use crate::models::Plane;

#[test]
fn the_ready_packings_append_these_bytes_and_read_them_back() {
    fn packs<S: PartialEq + Debug>(packing: impl Packing<S>, state: S, bytes: &[u8], width: Option<usize>) {
        let mut out = vec![9];
        packing.pack(&state, &mut out);
        assert_eq!((out[0], &out[1..], packing.unpack(bytes), packing.width()), (9, bytes, state, width));
    }
    packs(ByBytes, -2i16, &[254, 255], Some(2));
    packs(ByBytes, [1u16, 258], &[1, 0, 2, 1], Some(4));
    packs(ByBytes, vec![1u32, 2], &[1, 0, 0, 0, 2, 0, 0, 0], None);
    packs(ByBytes, Box::<[u8]>::default(), &[], None);
    packs(ByBytes, "é".to_owned(), &[0xc3, 0xa9], None);
    packs(BySerde, (BTreeSet::from([7u8, 3]), Some(300u32)), &[2, 3, 7, 1, 0xac, 2], None);
}

thread_local! {
    static CLONES: Cell<usize> = const { Cell::new(0) };
}

#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Row(Vec<u8>);

impl Clone for Row {
    fn clone(&self) -> Self {
        CLONES.set(CLONES.get() + 1);
        Self(self.0.clone())
    }
}

/// Sorts seven things from their reverse by swapping neighbours, which takes 21 moves. It lends every child.
struct Swaps {
    is_packed: bool,
}

impl Puzzle for Swaps {
    type State = Row;
    type Move = usize;
    type Cost = u32;

    fn start(&self) -> Row {
        Row((0..7).rev().collect())
    }
    fn moves(&self, row: &Row, out: &mut impl Moves<usize, Row>) {
        let mut scratch = Row(row.0.clone());
        for place in 1..7 {
            scratch.0.swap(place - 1, place);
            out.lend(place, &scratch);
            scratch.0.swap(place - 1, place);
        }
    }
    fn is_goal(&self, row: &Row) -> bool {
        row.0.is_sorted()
    }
    fn heap_bytes(&self, _: &Row) -> usize {
        32
    }
    fn packing(&self) -> Option<&impl Packing<Row>> {
        self.is_packed.then_some(&BySerde)
    }
}

#[test]
fn a_packing_keeps_the_route_halves_the_memory_and_clones_only_a_sample_of_lent_children() {
    fn gains(engine: impl Engine) {
        let [(plain, plain_clones), (packed, packed_clones)] =
            [false, true].map(|is_packed| (solve(&Swaps { is_packed }, &engine).unwrap(), CLONES.take()));
        assert_eq!((plain.cost, packed.cost), (Some(21), Some(21)));
        assert!(plain_clones >= 5039 && packed_clones < 500, "{plain_clones} and {packed_clones} clones");
        assert!(2 * packed.effort.peak_bytes < plain.effort.peak_bytes, "{:?} and {:?}", plain.effort, packed.effort);
    }
    gains(Bfs::default());
    gains(Dijkstra::default());
    assert!(reachable(&Swaps { is_packed: true }).count() == 5040 && CLONES.take() < 500);
}

#[test]
fn an_adapter_changes_one_thing_and_forwards_the_rest() {
    let plane = Plane { side: 9, goal: (8, 8), is_guided: true, is_symmetric: true };
    let adapted = with_packing(with_start(by_ref(&plane), (2, 1)), BySerde);
    assert_eq!((adapted.start(), adapted.heuristic(&(0, 0)), adapted.guess(&(0, 0))), ((2, 1), 16, 16));

    let adapted = with_heuristic(adapted, |_| 3);
    let updated = adapted.heuristic_after(&(0, 0), 3, &(1, 0), &(1, 0));
    assert_eq!((adapted.heuristic(&(0, 0)), adapted.guess(&(0, 0)), updated), (3, 3, 3));
    assert_eq!(adapted.cost(&(1, 1), &(1, 0), &(2, 1)), plane.cost(&(1, 1), &(1, 0), &(2, 1)));
    assert!(adapted.packing().is_some() && adapted.symmetry().is_some() && adapted.reverse().is_some());
    assert!(adapted.features().is_some() && adapted.dense().is_none() && adapted.chance().is_none());
}
