//! Rush Hour on 6x6. A state is a vector of each car's offset along its lane, and a move slides one car any distance.

use pathfinding::prelude::{bfs_reach, dijkstra_all};
use puzzle_search::engines::Bfs;
use puzzle_search::explore::distances_to_goals;
use puzzle_search::puzzle::{ByBytes, Dice, from_fn, with_packing};
use puzzle_search::{Limits, Moves, Puzzle, Status, solve};

use crate::library::with_library;

/// From Michael Fogleman's study of Rush Hour. It can reach 541,934 states.
const LARGE_CLUSTER: &[u8; 36] = b"BB.C...D.CEE.DAAFGH.IIFGH.JKK.LLJ...";

struct Car {
    /// The square at offset 0, and the distance to the next square of the lane.
    origin: usize,
    stride: usize,
    length: usize,
}

/// The red car, `A`, comes first.
struct Board {
    cars: Vec<Car>,
    start: Vec<u8>,
}

impl Board {
    fn new(text: &[u8; 36]) -> Self {
        let (mut cars, mut start) = (Vec::new(), Vec::new());
        for name in b'A'..=b'M' {
            let squares: Vec<usize> = (0..36).filter(|&square| text[square] == name).collect();
            if let [first, second, ..] = squares[..] {
                let stride = second - first;
                let offset = first / stride % 6;
                cars.push(Car { origin: first - offset * stride, stride, length: squares.len() });
                start.push(offset as u8);
            }
        }
        Self { cars, start }
    }

    fn random(dice: &mut Dice, cars: u8) -> Self {
        let (mut text, mut name) = (*b"............AA......................", b'B');
        while name < b'A' + cars {
            let (length, is_across) = (2 + dice.below(4) / 3, dice.below(2) == 0);
            let (lane, offset) = (dice.below(6), dice.below(7 - length));
            let squares = (offset..offset + length).map(|at| if is_across { 6 * lane + at } else { 6 * at + lane });
            if !(is_across && lane == 2) && squares.clone().all(|square| text[square] == b'.') {
                squares.for_each(|square| text[square] = name);
                name += 1;
            }
        }
        Self::new(&text)
    }

    fn slides(&self, state: &[u8], mut visit: impl FnMut((u8, u8), Vec<u8>)) {
        let mut is_taken = [false; 36];
        for (car, &offset) in self.cars.iter().zip(state) {
            (0..car.length).for_each(|part| is_taken[car.origin + (usize::from(offset) + part) * car.stride] = true);
        }
        for (number, car) in self.cars.iter().enumerate() {
            let offset = usize::from(state[number]);
            let is_free = |place: usize| !is_taken[car.origin + place * car.stride];
            let back = (0..offset).rev().take_while(|&to| is_free(to));
            let forth = (offset + 1..=6 - car.length).take_while(|&to| is_free(to + car.length - 1));
            for to in back.chain(forth) {
                let mut next = state.to_vec();
                next[number] = to as u8;
                visit((number as u8, to as u8), next);
            }
        }
    }

    fn successors(&self, state: &[u8]) -> Vec<Vec<u8>> {
        let mut all = Vec::new();
        self.slides(state, |_, next| all.push(next));
        all
    }
}

impl Puzzle for Board {
    type State = Vec<u8>;
    type Move = (u8, u8);
    type Cost = u32;

    fn start(&self) -> Vec<u8> {
        self.start.clone()
    }
    fn moves(&self, state: &Vec<u8>, out: &mut impl Moves<(u8, u8), Vec<u8>>) {
        self.slides(state, |slide, next| out.add(slide, next));
    }
    fn is_goal(&self, state: &Vec<u8>) -> bool {
        state[0] == 4
    }
}

/// Solves ten thousand random boards of seven cars.
pub fn many(entrant: &str) -> usize {
    let mut dice = Dice::new(1);
    let fewest_moves = |board: Board| {
        if entrant == "Bfs" {
            return solve(&board, Bfs::default()).expect("a report").moves.len();
        }
        let successors = |state: &Vec<u8>| board.successors(state);
        with_library!(entrant, library => library::bfs(&board.start, successors, |state| board.is_goal(state)))
            .map_or(0, |route| route.len() - 1)
    };
    (0..10_000).map(|_| Board::random(&mut dice, 7)).map(fewest_moves).sum()
}

/// Searches a whole cluster, with the same closure on both sides. Gives 1 if it rightly finds no goal.
pub fn cluster(entrant: &str) -> usize {
    fn is_unsolvable(puzzle: &impl Puzzle) -> bool {
        solve(puzzle, Bfs::default()).expect("a report").status == Status::Unsolvable
    }
    let board = Board::new(LARGE_CLUSTER);
    let successors = |state: &Vec<u8>| board.successors(state);
    let puzzle = from_fn(&board.start, successors, |_| false);
    usize::from(match entrant {
        "Bfs" => is_unsolvable(&puzzle),
        "packed" => is_unsolvable(&with_packing(puzzle, ByBytes)),
        _ => with_library!(entrant, library => library::bfs(&board.start, successors, |_| false)).is_none(),
    })
}

/// The most moves that any start in the cluster needs.
pub fn hardest(entrant: &str) -> usize {
    let board = Board::new(LARGE_CLUSTER);
    if entrant == "distances" {
        let distances = distances_to_goals(&board, Limits::default()).expect("a table");
        return distances.farthest().expect("a goal").1 as usize;
    }
    // The peer takes one source, so `None` stands for a node before all the goals.
    let cluster: Vec<_> = bfs_reach(board.start(), |state| board.successors(state)).collect();
    let backwards = |node: &Option<Vec<u8>>| match node {
        None => cluster.iter().filter(|state| board.is_goal(state)).map(|goal| (Some(goal.clone()), 0)).collect(),
        Some(state) => board.successors(state).into_iter().map(|other| (Some(other), 1)).collect::<Vec<_>>(),
    };
    dijkstra_all(&None, backwards).into_values().map(|(_, cost)| cost).max().expect("a goal")
}
