//! Connect Four with no hooks, on a grid and on bitboards, for `AlphaBeta` and for the `minimax` crate.

use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::path::Path;

use minimax::{IterativeOptions, IterativeSearch, Strategy, Winner};
use puzzle_search::engines::AlphaBeta;
use puzzle_search::puzzle::{Opponent, Outcome, Side};
use puzzle_search::{Moves, Puzzle, solve};

/// The middle first, which makes the peer ten times as fast.
const COLUMNS: [u8; 7] = [3, 2, 4, 1, 5, 0, 6];

pub trait Board: Copy + Default + Eq + Hash + Debug + Send + Sync + 'static {
    fn has_room(&self, col: u8) -> bool;
    fn with_disc(&self, col: u8) -> Self;
    /// Whether the side that has just moved has four.
    fn is_lost(&self) -> bool;
    fn turn(&self) -> Side;

    fn open_columns(&self) -> impl Iterator<Item = u8> {
        COLUMNS.into_iter().filter(|&col| self.has_room(col))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Grid {
    cells: [[u8; 6]; 7],
    heights: [u8; 7],
    turn: Side,
    is_lost: bool,
}

impl Board for Grid {
    fn has_room(&self, col: u8) -> bool {
        self.heights[usize::from(col)] < 6
    }

    fn with_disc(&self, col: u8) -> Self {
        let (mut next, row, disc) = (*self, self.heights[usize::from(col)], 1 + self.turn as u8);
        next.cells[usize::from(col)][usize::from(row)] = disc;
        next.heights[usize::from(col)] += 1;
        let is_own =
            |x: i32, y: i32| (0..7).contains(&x) && (0..6).contains(&y) && self.cells[x as usize][y as usize] == disc;
        let run = |across, up| {
            (1..4).take_while(|step| is_own(i32::from(col) + step * across, i32::from(row) + step * up)).count()
        };
        let is_lost =
            [(1, 0), (0, 1), (1, 1), (1, -1)].iter().any(|&(across, up)| run(across, up) + run(-across, -up) >= 3);
        Self { turn: !self.turn, is_lost, ..next }
    }

    fn is_lost(&self) -> bool {
        self.is_lost
    }

    fn turn(&self) -> Side {
        self.turn
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bitboards {
    own: u64,
    other: u64,
    turn: Side,
}

impl Board for Bitboards {
    fn has_room(&self, col: u8) -> bool {
        (self.own | self.other) & 32 << (7 * col) == 0
    }

    fn with_disc(&self, col: u8) -> Self {
        let disc = ((self.own | self.other) + (1 << (7 * col))) & 63 << (7 * col);
        Self { own: self.other, other: self.own | disc, turn: !self.turn }
    }

    fn is_lost(&self) -> bool {
        [1, 6, 7, 8].iter().any(|step| {
            let pairs = self.other & self.other >> step;
            pairs & pairs >> (2 * step) != 0
        })
    }

    fn turn(&self) -> Side {
        self.turn
    }
}

struct Ours<B>(B);

impl<B: Board> Puzzle for Ours<B> {
    type State = B;
    type Move = u8;
    type Cost = u32;

    fn start(&self) -> B {
        self.0
    }
    fn moves(&self, board: &B, out: &mut impl Moves<u8, B>) {
        board.open_columns().for_each(|col| out.add(col, board.with_disc(col)));
    }
    fn is_goal(&self, board: &B) -> bool {
        board.is_lost()
    }
    fn opponent(&self) -> Option<&impl Opponent<B, u8>> {
        Some(self)
    }
}

impl<B: Board> Opponent<B, u8> for Ours<B> {
    fn turn(&self, board: &B) -> Side {
        board.turn()
    }
    fn winner(&self, last: &B) -> Option<Side> {
        last.is_lost().then(|| !last.turn())
    }
}

struct Peer<B>(PhantomData<B>);

impl<B: Board> minimax::Game for Peer<B> {
    type S = B;
    type M = u8;

    fn generate_moves(board: &B, moves: &mut Vec<u8>) -> Option<Winner> {
        if board.is_lost() {
            return Some(Winner::PlayerJustMoved);
        }
        moves.extend(board.open_columns());
        moves.is_empty().then_some(Winner::Draw)
    }
    fn apply(board: &mut B, col: u8) -> Option<B> {
        Some(board.with_disc(col))
    }
    fn get_winner(board: &B) -> Option<Winner> {
        board
            .is_lost()
            .then_some(Winner::PlayerJustMoved)
            .or_else(|| board.open_columns().next().is_none().then_some(Winner::Draw))
    }
    fn zobrist_hash(board: &B) -> u64 {
        foldhash::quality::FixedState::default().hash_one(board)
    }
    fn table_index(col: u8) -> u16 {
        col.into()
    }
    fn max_table_index() -> u16 {
        6
    }
}

impl<B: Board> minimax::Evaluator for Peer<B> {
    type G = Self;

    fn evaluate(&self, _: &B) -> minimax::Evaluation {
        0
    }
}

/// The number of the positions that are won, and a thousand for each that is lost.
pub fn run<B: Board>(entrant: &str, positions: &Path) -> f64 {
    let result = |columns: &str| {
        let board = columns.bytes().fold(B::default(), |board, digit| board.with_disc(digit - b'1'));
        if entrant != "peer" {
            let outcome = solve(&Ours(board), AlphaBeta::default().threads(1)).expect("a report").outcome;
            return outcome.expect("a proof").cmp(&Outcome::Draw);
        }
        let options = IterativeOptions::new()
            .with_table_byte_size(8 << 20)
            .with_mtdf()
            .with_double_step_increment()
            .with_countermoves();
        let mut search = IterativeSearch::new(Peer(PhantomData), options);
        search.set_max_depth(42 - columns.len() as u8);
        search.choose_move(&board);
        search.root_value().cmp(&0)
    };
    let positions = std::fs::read_to_string(positions).expect("the positions");
    positions.lines().map(|columns| [1000.0, 0.0, 1.0][(result(columns) as i32 + 1) as usize]).sum()
}
