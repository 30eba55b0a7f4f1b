//! Any solution: clear the English board of peg solitaire, and leave the last peg in the middle.

use std::collections::BTreeSet;

use puzzle_search::engines::{Auto, Want};
use puzzle_search::{Error, Moves, Puzzle, solve};

type Hole = (i32, i32);
type Pegs = BTreeSet<Hole>;

fn is_hole((x, y): Hole) -> bool {
    x.abs().max(y.abs()) <= 3 && x.abs().min(y.abs()) <= 1
}

/// A cross of 33 holes, with a peg in all but the middle one.
pub struct Solitaire;

impl Puzzle for Solitaire {
    type State = Pegs;
    /// From where to where a peg jumps.
    type Move = (Hole, Hole);
    type Cost = u32;

    fn start(&self) -> Pegs {
        let square = (-3..=3).flat_map(|x| (-3..=3).map(move |y| (x, y)));
        square.filter(|&hole| is_hole(hole) && hole != (0, 0)).collect()
    }

    fn moves(&self, pegs: &Pegs, out: &mut impl Moves<(Hole, Hole), Pegs>) {
        for &(x, y) in pegs {
            for (dx, dy) in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
                let (over, to) = ((x + dx, y + dy), (x + 2 * dx, y + 2 * dy));
                if is_hole(to) && pegs.contains(&over) && !pegs.contains(&to) {
                    let mut next = pegs.clone();
                    next.remove(&(x, y));
                    next.remove(&over);
                    next.insert(to);
                    out.add(((x, y), to), next);
                }
            }
        }
    }

    fn is_goal(&self, pegs: &Pegs) -> bool {
        pegs.len() == 1 && pegs.contains(&(0, 0))
    }
}

fn main() -> Result<(), Error> {
    let route = solve(&Solitaire, Auto::default().want(Want::AnyRoute))?.route()?;
    for (from, to) in &route.moves {
        println!("{from:?} to {to:?}");
    }
    assert_eq!(route.moves.len(), 31);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
