//! How many ways: cover a chessboard with dominoes.

use puzzle_search::explore::{Routes, count_routes};
use puzzle_search::{Error, Limits, Moves, Puzzle};

/// How far each column is covered, from the top.
type Heights = Vec<usize>;

struct Board {
    rows: usize,
    columns: usize,
}

impl Puzzle for Board {
    type State = Heights;
    type Move = &'static str;
    type Cost = u32;

    fn start(&self) -> Heights {
        vec![0; self.columns]
    }

    /// Always covers the first free square, so that each tiling is one route.
    fn moves(&self, heights: &Heights, out: &mut impl Moves<&'static str, Heights>) {
        let Some((column, &row)) = heights.iter().enumerate().min_by_key(|&(_, row)| row) else { return };
        if row + 2 <= self.rows {
            let mut next = heights.clone();
            next[column] += 2;
            out.add("down", next);
        }
        if heights.get(column + 1) == Some(&row) {
            let mut next = heights.clone();
            next[column] += 1;
            next[column + 1] += 1;
            out.add("across", next);
        }
    }

    fn is_goal(&self, heights: &Heights) -> bool {
        heights.iter().all(|&height| height == self.rows)
    }
}

fn main() -> Result<(), Error> {
    let count = count_routes(&Board { rows: 8, columns: 8 }, Routes::All, Limits::default())?;
    println!("{} tilings", count.routes);
    assert_eq!(count.routes.to_u64(), Some(12_988_816));
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
