//! Klotski, as a list of rectangles. The classic board takes 116 steps.

use std::collections::HashSet;

use super::everyday::Rules;

pub struct Klotski;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    size: (i32, i32),
    corner: (i32, i32),
}

impl Piece {
    fn squares(self) -> impl Iterator<Item = (i32, i32)> {
        let ((cols, rows), (left, top)) = (self.size, self.corner);
        (left..left + cols).flat_map(move |x| (top..top + rows).map(move |y| (x, y)))
    }
}

impl Rules for Klotski {
    type State = Vec<Piece>;
    const IS_BLIND: bool = true;
    const HAS_SYMMETRY: bool = true;

    fn start(&self) -> Vec<Piece> {
        let kinds: [(_, &[_]); 4] = [
            ((2, 2), &[(1, 0)]),
            ((2, 1), &[(1, 2)]),
            ((1, 2), &[(0, 0), (0, 2), (3, 0), (3, 2)]),
            ((1, 1), &[(0, 4), (1, 3), (2, 3), (3, 4)]),
        ];
        kinds.iter().flat_map(|&(size, corners)| corners.iter().map(move |&corner| Piece { size, corner })).collect()
    }

    fn successors(&self, pieces: &Vec<Piece>) -> Vec<(Vec<Piece>, u32)> {
        let taken: HashSet<_> = pieces.iter().flat_map(|piece| piece.squares()).collect();
        let is_empty = |(x, y)| (0..4).contains(&x) && (0..5).contains(&y) && !taken.contains(&(x, y));
        let mut boards = Vec::new();
        for (place, &piece @ Piece { corner: (x, y), .. }) in pieces.iter().enumerate() {
            for corner in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)] {
                let moved = Piece { corner, ..piece };
                if moved.squares().all(|square| piece.squares().any(|own| own == square) || is_empty(square)) {
                    let mut board = pieces.clone();
                    board[place] = moved;
                    boards.push((board, 1));
                }
            }
        }
        boards
    }

    fn is_goal(&self, pieces: &Vec<Piece>) -> bool {
        pieces.iter().any(|piece| piece.size == (2, 2) && piece.corner == (1, 3))
    }

    fn canonicalize(&self, pieces: &mut Vec<Piece>) {
        pieces.sort();
    }
}
