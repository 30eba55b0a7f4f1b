//! Sort coloured balls into tubes: a symmetry, a packing, a guess and features.

use puzzle_search::check::check;
use puzzle_search::engines::{Auto, BestFirstWidth};
use puzzle_search::puzzle::{BySerde, Features, Packing, Symmetry};
use puzzle_search::{Error, Limits, Moves, Puzzle, solve};

const HEIGHT: usize = 3;
const COLOURS: usize = 3;

/// The colours in each tube, from the bottom up.
type Tubes = Vec<Vec<u8>>;

struct BallSort(Tubes);

impl Puzzle for BallSort {
    type State = Tubes;
    type Move = (usize, usize);
    type Cost = u32;

    fn start(&self) -> Tubes {
        self.0.clone()
    }

    /// A ball goes into an empty tube, or onto a ball of its colour.
    fn moves(&self, tubes: &Tubes, out: &mut impl Moves<(usize, usize), Tubes>) {
        for (from, &ball) in tubes.iter().enumerate().filter_map(|(from, tube)| Some((from, tube.last()?))) {
            for (to, tube) in tubes.iter().enumerate() {
                if to != from && tube.len() < HEIGHT && tube.last().is_none_or(|&top| top == ball) {
                    let mut next = tubes.clone();
                    next[from].pop();
                    next[to].push(ball);
                    out.add((from, to), next);
                }
            }
        }
    }

    fn is_goal(&self, tubes: &Tubes) -> bool {
        tubes.iter().all(|tube| tube.is_empty() || *tube == [tube[0]; HEIGHT])
    }

    /// About two moves for each ball that lies on another colour.
    fn guess(&self, tubes: &Tubes) -> u32 {
        2 * tubes.iter().flat_map(|tube| tube.windows(2)).filter(|pair| pair[0] != pair[1]).count() as u32
    }

    fn packing(&self) -> Option<&impl Packing<Tubes>> {
        Some(&BySerde)
    }

    fn symmetry(&self) -> Option<&impl Symmetry<Tubes>> {
        Some(self)
    }

    fn features(&self) -> Option<&impl Features<Tubes>> {
        Some(self)
    }
}

/// The order of the tubes does not matter.
impl Symmetry<Tubes> for BallSort {
    fn canonical(&self, tubes: &Tubes) -> Tubes {
        let mut sorted = tubes.clone();
        self.canonicalize(&mut sorted);
        sorted
    }

    fn canonicalize(&self, tubes: &mut Tubes) {
        tubes.sort();
    }
}

/// A fact is "this colour lies in this tube at this height".
impl Features<Tubes> for BallSort {
    fn fact_count(&self) -> usize {
        self.0.len() * HEIGHT * COLOURS
    }

    fn facts(&self, tubes: &Tubes, out: &mut Vec<u32>) {
        for (number, tube) in tubes.iter().enumerate() {
            for (height, &colour) in tube.iter().enumerate() {
                out.push(((number * HEIGHT + height) * COLOURS + usize::from(colour)) as u32);
            }
        }
    }
}

fn main() -> Result<(), Error> {
    let puzzle = BallSort(vec![vec![0, 1, 2], vec![1, 2, 0], vec![2, 0, 1], vec![], vec![]]);
    check(&puzzle, Limits::default()).assert_sound();
    let shortest = solve(&puzzle, Auto::default())?.route()?;
    let any = solve(&puzzle, BestFirstWidth::default())?.route()?;
    println!("{:?} is shortest, and {:?} will do", shortest.moves, any.moves);
    assert!(shortest.cost <= any.cost);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
