//! A large A* takes the deepest of equal nodes first, and so expands about as few states as `pathfinding` does.

use std::cell::Cell;

use puzzle_search::engines::AStar;
use puzzle_search::puzzle::{Dice, from_fn_with_heuristic};
use puzzle_search::{quick, solve};

type Square = (i32, i32);

const SIDE: i32 = 1200;
const ROOM: i32 = 170;

/// From `start` to the far corner, where each step costs `unit`.
fn assert_dives(start: Square, unit: u64, is_wall: impl Fn(Square) -> bool + Sync) {
    let is_free = |&(x, y): &Square| (0..SIDE).contains(&x) && (0..SIDE).contains(&y) && !is_wall((x, y));
    let steps = |&(x, y): &Square| [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)].into_iter().filter(is_free);
    let next = |at: &Square| steps(at).map(|to| (to, unit));
    let rest = |&(x, y): &Square| (2 * (SIDE - 1) - x - y) as u64 * unit;
    let is_goal = |at: &Square| rest(at) == 0;

    let calls = Cell::new(0);
    let counted = |at: &Square| (calls.update(|calls| calls + 1), next(at)).1;
    let cost = pathfinding::prelude::astar(&start, counted, rest, is_goal).unwrap().1;
    let peer = calls.take();
    assert_eq!(quick::astar(&start, counted, rest, is_goal).unwrap().1, cost);
    let integers = solve(&from_fn_with_heuristic(&start, next, rest, is_goal), AStar::default()).unwrap();
    let (next, rest) = (|at: &Square| steps(at).map(|to| (to, 0.5)), |at: &Square| (rest(at) / unit) as f64 / 2.0);
    let floats = solve(&from_fn_with_heuristic(&start, next, rest, is_goal), AStar::default()).unwrap();
    let ours = [calls.get(), integers.effort.expanded, floats.effort.expanded];
    assert!(peer > 20_000 && ours.iter().all(|&ours| ours <= peer + peer / 4), "{ours:?} against {peer}");
}

fn is_room_wall((x, y): Square) -> bool {
    (x == ROOM && (1..=ROOM).contains(&y)) || (y == ROOM && x <= ROOM)
}

#[test]
fn after_a_room_that_must_be_filled() {
    [1, 1_000_000].into_iter().for_each(|unit| assert_dives((0, 1), unit, is_room_wall));
}

#[test]
fn among_pillars() {
    let is_pillar = |(x, y): Square| {
        let is_between = x.min(y) > ROOM + 5 && x.max(y) < SIDE - 5;
        is_between && Dice::new((x * SIDE + y) as u64).below(12) == 0
    };
    assert_dives((0, 1), 1, |at| is_room_wall(at) || is_pillar(at));
}
