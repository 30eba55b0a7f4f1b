//! Very many short searches on grids, as a game makes.

use puzzle_search::engines::{AStar, Bfs};
use puzzle_search::puzzle::{Dense, Dice, from_fn, from_fn_with_heuristic};
use puzzle_search::{Moves, Puzzle, solve};

use crate::library::with_library;

type Square = (i32, i32);

fn distance(a: Square, b: Square) -> u32 {
    a.0.abs_diff(b.0) + a.1.abs_diff(b.1)
}

fn around(&(x, y): &Square) -> std::array::IntoIter<Square, 4> {
    [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter()
}

/// A million trips on a 10x10 grid with a few walls: between random squares, or of one step.
pub fn tiny(entrant: &str, is_one_step: bool) -> usize {
    let is_free = |&(x, y): &Square| (0..10).contains(&x) && (0..10).contains(&y) && (x % 3 != 1 || y % 4 == x % 4);
    let free: Vec<Square> = (0..100).map(|square| (square / 10, square % 10)).filter(is_free).collect();
    let steps = |square: &Square| around(square).filter(is_free);
    let priced = |square: &Square| steps(square).map(|next| (next, 1u32));
    let mut dice = Dice::new(1);
    let trip = |_| {
        let from = free[dice.below(free.len())];
        let to = if is_one_step { steps(&from).next().expect("a step") } else { free[dice.below(free.len())] };
        let (heuristic, is_goal) = (|&at: &Square| distance(at, to), |&at: &Square| at == to);
        let route = match entrant {
            "Bfs" => solve(&from_fn(&from, steps, is_goal), Bfs::default()).expect("a report").states,
            "AStar" => {
                let puzzle = from_fn_with_heuristic(&from, priced, heuristic, is_goal);
                solve(&puzzle, AStar::default()).expect("a report").states
            }
            "peer bfs" | "quick bfs" => {
                with_library!(entrant, library => library::bfs(&from, steps, is_goal)).expect("a route")
            }
            _ => {
                with_library!(entrant, library => library::astar(&from, priced, heuristic, is_goal)).expect("a route").0
            }
        };
        route.len() - 1
    };
    (0..1_000_000).map(trip).sum()
}

/// Ten steps on an open map.
struct Hop {
    side: i32,
    from: Square,
    to: Square,
    is_dense: bool,
}

impl Hop {
    fn steps(&self, square: &Square) -> impl Iterator<Item = Square> + use<> {
        let side = self.side;
        around(square).filter(move |(x, y)| (0..side).contains(x) && (0..side).contains(y))
    }
}

impl Puzzle for Hop {
    type State = Square;
    type Move = ();
    type Cost = u32;

    fn start(&self) -> Square {
        self.from
    }
    fn moves(&self, square: &Square, out: &mut impl Moves<(), Square>) {
        self.steps(square).for_each(|next| out.add((), next));
    }
    fn is_goal(&self, square: &Square) -> bool {
        *square == self.to
    }
    fn heuristic(&self, square: &Square) -> u32 {
        distance(*square, self.to)
    }
    fn dense(&self) -> Option<&impl Dense<Square>> {
        self.is_dense.then_some(self)
    }
}

impl Dense<Square> for Hop {
    fn index_count(&self) -> usize {
        (self.side * self.side) as usize
    }
    fn index(&self, &(x, y): &Square) -> usize {
        (x * self.side + y) as usize
    }
}

/// Half a million hops on a map with this side.
pub fn hops(entrant: &str, side: usize) -> usize {
    let mut dice = Dice::new(1);
    let cost = |_| {
        let from = (dice.below(side - 5) as i32, dice.below(side - 5) as i32);
        let hop = Hop { side: side as i32, from, to: (from.0 + 5, from.1 + 5), is_dense: entrant == "dense" };
        if !entrant.ends_with(" astar") {
            return solve(&hop, AStar::default()).expect("a report").moves.len();
        }
        let priced = |square: &Square| hop.steps(square).map(|next| (next, 1));
        let (heuristic, is_goal) = (|at: &Square| hop.heuristic(at), |at: &Square| hop.is_goal(at));
        let found = with_library!(entrant, library => library::astar(&from, priced, heuristic, is_goal));
        found.expect("a route").1 as usize
    };
    (0..500_000).map(cost).sum()
}
