//! The cheapest route: four people cross a bridge at night, at most two at a time, with one torch.

use puzzle_search::engines::Auto;
use puzzle_search::{Error, Moves, Proof, Puzzle, solve};

/// The minutes that each person needs. A pair walks at the pace of the slower.
const MINUTES: [u32; 4] = [1, 2, 5, 10];

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Banks {
    is_across: [bool; 4],
    torch_is_across: bool,
}

struct Bridge;

impl Puzzle for Bridge {
    type State = Banks;
    /// Who crosses. One who goes alone is named twice.
    type Move = (usize, usize);
    type Cost = u32;

    fn start(&self) -> Banks {
        Banks::default()
    }

    fn moves(&self, banks: &Banks, out: &mut impl Moves<(usize, usize), Banks>) {
        let has_torch = |&person: &usize| banks.is_across[person] == banks.torch_is_across;
        for a in (0..4).filter(has_torch) {
            for b in (a..4).filter(has_torch) {
                let mut next = banks.clone();
                next.torch_is_across = !banks.torch_is_across;
                next.is_across[a] = next.torch_is_across;
                next.is_across[b] = next.torch_is_across;
                out.add_with_cost((a, b), next, MINUTES[a].max(MINUTES[b]));
            }
        }
    }

    fn is_goal(&self, banks: &Banks) -> bool {
        banks.is_across == [true; 4]
    }

    /// The slowest person who is left must still cross.
    fn heuristic(&self, banks: &Banks) -> u32 {
        (0..4).filter(|&person| !banks.is_across[person]).map(|person| MINUTES[person]).max().unwrap_or(0)
    }
}

fn main() -> Result<(), Error> {
    let report = solve(&Bridge, Auto::default())?;
    let route = report.route()?;
    println!("{:?} takes {} minutes", route.moves, route.cost);
    assert_eq!((route.cost, report.proof), (17, Proof::Cheapest));
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
