//! A whole puzzle in three methods.

use puzzle_search::{Moves, Puzzle, engines::Auto, solve};

/// Measure 4 litres with a jug of 3 and a jug of 5.
pub struct Jugs;

impl Puzzle for Jugs {
    type State = (u8, u8);
    type Move = &'static str;
    type Cost = u32;

    fn start(&self) -> (u8, u8) {
        (0, 0)
    }
    fn moves(&self, &(small, big): &(u8, u8), out: &mut impl Moves<&'static str, (u8, u8)>) {
        let (up, down) = (small.min(5 - big), big.min(3 - small));
        out.add("fill small", (3, big));
        out.add("fill big", (small, 5));
        out.add("empty small", (0, big));
        out.add("empty big", (small, 0));
        out.add("pour small into big", (small - up, big + up));
        out.add("pour big into small", (small + down, big - down));
    }
    fn is_goal(&self, &(_, big): &(u8, u8)) -> bool {
        big == 4
    }
}

fn main() -> Result<(), puzzle_search::Error> {
    let route = solve(&Jugs, Auto::default())?.route()?;
    println!("{}", route.moves.join("\n"));
    Ok(())
}

#[test]
fn it_takes_six_moves() -> Result<(), puzzle_search::Error> {
    assert_eq!(solve(&Jugs, Auto::default())?.route()?.cost, 6);
    Ok(())
}
