//! Solves tic-tac-toe, and shows what each reply to a corner is worth.

use puzzle_search::puzzle::{Opponent, Outcome, Side};
use puzzle_search::{Error, Moves, Puzzle, Solver, engines::Auto, solve};

type Board = [Option<Side>; 9];
const LINES: [[usize; 3]; 8] = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

struct TicTacToe;

impl Puzzle for TicTacToe {
    type State = Board;
    type Move = usize;
    type Cost = u32;

    fn start(&self) -> Board {
        [None; 9]
    }
    fn moves(&self, board: &Board, out: &mut impl Moves<usize, Board>) {
        for square in (0..9).filter(|&square| board[square].is_none()) {
            let mut next = *board;
            next[square] = Some(self.turn(board));
            out.add(square, next);
        }
    }
    fn is_goal(&self, board: &Board) -> bool {
        self.winner(board).is_some()
    }
    fn opponent(&self) -> Option<&impl Opponent<Board, usize>> {
        Some(self)
    }
}

impl Opponent<Board, usize> for TicTacToe {
    fn turn(&self, board: &Board) -> Side {
        if board.iter().flatten().count().is_multiple_of(2) { Side::First } else { Side::Second }
    }
    fn winner(&self, board: &Board) -> Option<Side> {
        LINES.iter().find_map(|&[a, b, c]| board[a].filter(|_| board[a] == board[b] && board[b] == board[c]))
    }
}

fn main() -> Result<(), Error> {
    let report = solve(&TicTacToe, Auto::default())?;
    assert_eq!(report.outcome, Some(Outcome::Draw));
    println!("best play is a draw: {:?}", report.moves);

    let mut corner = TicTacToe.start();
    corner[0] = Some(Side::First);
    for (square, analysis) in Solver::new(Auto::default()).analyse_moves(&TicTacToe, &corner)? {
        println!("{square}: {:?}", analysis.outcome());
        assert_eq!(analysis.outcome(), Some(if square == 4 { Outcome::Draw } else { Outcome::Loss(6) }));
    }
    Ok(())
}

#[test]
fn only_the_centre_holds_against_a_corner() {
    main().unwrap();
}

#[test]
fn perfect_play_outscores_a_hasty_engine() -> Result<(), Error> {
    use puzzle_search::engines::{AlphaBeta, Mcts};

    let (perfect, hasty) = (Solver::new(AlphaBeta::default()), Solver::new(Mcts::default().iterations(10)));
    let results = perfect.play_match(&hasty, &TicTacToe, 100)?;
    println!("{} of the points, within {:?}", results.score(), results.interval());
    assert!(*results.interval().start() > 0.5);
    Ok(())
}

#[test]
fn sampling_proves_the_draw_too() {
    assert_eq!(solve(&TicTacToe, puzzle_search::engines::Mcts::default()).unwrap().outcome, Some(Outcome::Draw));
}
