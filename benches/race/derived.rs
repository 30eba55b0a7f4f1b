//! Puzzles that race with and without derived tables.

use puzzle_search::engines::{AStar, Auto, Bfs, Bidirectional, Derived, IdaStar};
use puzzle_search::puzzle::{Abstraction, Fingerprint, Reverse, for_each_move, from_fn, with_predecessors};
use puzzle_search::{Cost, Engine, Moves, Puzzle, Solver};

use crate::hanoi::Hanoi;

/// The total cost of a batch, which shares its tables.
pub fn batch<P: Puzzle>(puzzles: &[P], engine: &str) -> f64 {
    fn total<P: Puzzle>(puzzles: &[P], engine: impl Engine) -> f64 {
        let solver = Solver::new(engine);
        puzzles.iter().map(|puzzle| solver.solve(puzzle).expect("a report").cost.expect("a route").to_f64()).sum()
    }
    match engine {
        "Auto" => total(puzzles, Auto::default()),
        "Bfs" => total(puzzles, Bfs::default()),
        "AStar" => total(puzzles, AStar::default()),
        "Bidirectional" => total(puzzles, Bidirectional::default()),
        "Derived AStar" => total(puzzles, Derived::new(AStar::default())),
        "Derived IdaStar" => total(puzzles, Derived::new(IdaStar::default())),
        _ => panic!("no engine is called {engine}"),
    }
}

/// The example's towers with `Reverse` alone, which gets them only the table of the states near the goal.
pub fn hanoi_without_patterns(discs: u32, engine: &str) -> f64 {
    let hanoi = Hanoi::new(discs);
    let neighbours = |pegs: &_| {
        let mut list = arrayvec::ArrayVec::<_, 6>::new();
        for_each_move(&hanoi, pegs, |_, next| list.push(next));
        list
    };
    let forwards = from_fn(&hanoi.start(), neighbours, |pegs| hanoi.is_goal(pegs));
    batch(&[with_predecessors(forwards, hanoi.goals(), neighbours)], engine)
}

/// The 15-puzzle with three additive patterns of five tiles and the blank. A state is the tile on each square.
pub struct Fifteen(pub Tiles);

type Tiles = [u8; 16];

const GOAL: Tiles = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
/// For each pattern, a bit for each tile that it keeps.
const KEPT: [u16; 3] = [0x00cf, 0x1331, 0xec01];
const OTHER: u8 = 16;

impl Puzzle for Fifteen {
    type State = Tiles;
    /// The tile that slides.
    type Move = u8;
    type Cost = u32;

    fn start(&self) -> Tiles {
        self.0
    }
    fn moves(&self, tiles: &Tiles, out: &mut impl Moves<u8, Tiles>) {
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap_or(0);
        let ways = [(blank > 3, -4), (blank % 4 > 0, -1), (blank % 4 < 3, 1), (blank < 12, 4)];
        for square in ways.into_iter().filter(|way| way.0).map(|way| blank.wrapping_add_signed(way.1)) {
            let mut next = *tiles;
            next.swap(blank, square);
            out.add(tiles[square], next);
        }
    }
    fn is_goal(&self, tiles: &Tiles) -> bool {
        *tiles == GOAL
    }
    fn reverse(&self) -> Option<&impl Reverse<Tiles, u8>> {
        Some(self)
    }
    fn abstraction(&self) -> Option<&impl Abstraction<Tiles, u8, u32>> {
        Some(self)
    }
    fn fingerprint(&self) -> Option<Fingerprint> {
        Some(Fingerprint::of("Fifteen"))
    }
}

impl Reverse<Tiles, u8> for Fifteen {
    fn goals(&self) -> Vec<Tiles> {
        vec![GOAL]
    }
    fn predecessors(&self, tiles: &Tiles, out: &mut impl Moves<u8, Tiles>) {
        for_each_move(self, tiles, |tile, other| out.add(tile, other));
    }
}

impl Abstraction<Tiles, u8, u32> for Fifteen {
    fn pattern_count(&self) -> usize {
        KEPT.len()
    }
    fn project(&self, pattern: usize, tiles: &Tiles) -> Tiles {
        tiles.map(|tile| if u32::from(KEPT[pattern]) >> tile & 1 == 1 { tile } else { OTHER })
    }
    fn share(&self, pattern: usize, _: &Tiles, &tile: &u8, _: &Tiles) -> Option<u32> {
        Some(u32::from(KEPT[pattern]) >> tile & 1)
    }
}
