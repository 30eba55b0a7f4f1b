//! A map whose squares differ in cost: `Puzzle::cost` and a dense index.

use puzzle_search::engines::Dijkstra;
use puzzle_search::puzzle::Dense;
use puzzle_search::{Error, Moves, Puzzle, solve};

const SIDE: usize = 4;
type Square = (usize, usize);

struct Hills {
    heights: [[u32; SIDE]; SIDE],
}

impl Puzzle for Hills {
    type State = Square;
    type Move = char;
    type Cost = u32;

    fn start(&self) -> Square {
        (0, 0)
    }

    fn moves(&self, &(x, y): &Square, out: &mut impl Moves<char, Square>) {
        let steps = [('>', x + 1, y), ('v', x, y + 1), ('<', x.wrapping_sub(1), y), ('^', x, y.wrapping_sub(1))];
        for (way, x, y) in steps {
            if x < SIDE && y < SIDE {
                out.add(way, (x, y));
            }
        }
    }

    fn is_goal(&self, &square: &Square) -> bool {
        square == (SIDE - 1, SIDE - 1)
    }

    /// A step costs the height of the square that it leads to.
    fn cost(&self, _from: &Square, _way: &char, &(x, y): &Square) -> u32 {
        self.heights[y][x]
    }

    fn dense(&self) -> Option<&impl Dense<Square>> {
        Some(self)
    }
}

impl Dense<Square> for Hills {
    fn index_count(&self) -> usize {
        SIDE * SIDE
    }

    fn index(&self, &(x, y): &Square) -> usize {
        y * SIDE + x
    }
}

fn main() -> Result<(), Error> {
    let hills = Hills { heights: [[1, 9, 1, 1], [1, 9, 1, 9], [1, 1, 1, 9], [9, 9, 2, 1]] };
    let route = solve(&hills, Dijkstra::default())?.route()?;
    println!("{} costs {}", String::from_iter(&route.moves), route.cost);
    assert_eq!(route.cost, 7);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
