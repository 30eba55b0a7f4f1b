//! The 8-puzzle. `docs/tutorial.md` explains it.

use std::time::Duration;

use puzzle_search::check::check;
use puzzle_search::engines::{Auto, Bfs};
use puzzle_search::{Error, Limits, Moves, Puzzle, Solver, Status, solve};

/// The tiles, row by row, with 0 for the gap.
type Board = [u8; 9];

struct EightPuzzle {
    start: Board,
}

impl Puzzle for EightPuzzle {
    type State = Board;
    /// The tile that slides into the gap.
    type Move = u8;
    type Cost = u32;

    fn start(&self) -> Board {
        self.start
    }

    fn moves(&self, board: &Board, out: &mut impl Moves<u8, Board>) {
        let gap = board.iter().position(|&tile| tile == 0).unwrap();
        for square in (0..9).filter(|&square| distance(square, gap) == 1) {
            let mut next = *board;
            next.swap(square, gap);
            out.add(board[square], next);
        }
    }

    fn is_goal(&self, board: &Board) -> bool {
        *board == [1, 2, 3, 4, 5, 6, 7, 8, 0]
    }

    /// Each tile needs at least as many moves as it is far from its place.
    fn heuristic(&self, board: &Board) -> u32 {
        (0..9).filter(|&square| board[square] != 0).map(|square| distance(square, board[square] as usize - 1)).sum()
    }
}

fn distance(a: usize, b: usize) -> u32 {
    ((a / 3).abs_diff(b / 3) + (a % 3).abs_diff(b % 3)) as u32
}

fn main() -> Result<(), Error> {
    let puzzle = EightPuzzle { start: [8, 6, 7, 2, 5, 4, 3, 0, 1] };
    let report = solve(&puzzle, Auto::default())?;
    let route = report.route()?;
    println!("slide {:?}", route.moves);
    println!("{} moves, proof: {:?}, {} states expanded", route.cost, report.proof, report.effort.expanded);
    assert_eq!(route.cost, 31);

    let limits = Limits::default().time(Duration::from_secs(5)).nodes(10_000);
    let report = Solver::new(Bfs::default()).limits(limits).solve(&puzzle)?;
    match report.status {
        Status::Solved => println!("solved in {} moves", report.moves.len()),
        Status::Stopped(why) => println!("stopped ({why}): a route costs at least {:?}", report.lower_bound),
        other => println!("{other:?}"),
    }

    check(&puzzle, Limits::default()).assert_sound();
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
