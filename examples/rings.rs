//! Two rings of beads that cross in two places. Each move is a fixed permutation, so the puzzle offers its group.

use puzzle_search::engines::{Auto, Phases};
use puzzle_search::group::{PermutationGroup, identity, inverse, product};
use puzzle_search::puzzle::Permutations;
use puzzle_search::{Moves, Puzzle, solve};

struct Rings {
    group: PermutationGroup,
    start: Vec<u16>,
}

impl Puzzle for Rings {
    type State = Vec<u16>;
    type Move = &'static str;
    type Cost = u32;

    fn start(&self) -> Vec<u16> {
        self.start.clone()
    }
    fn moves(&self, beads: &Vec<u16>, out: &mut impl Moves<&'static str, Vec<u16>>) {
        for (name, sources) in ["L", "L'", "R", "R'"].into_iter().zip(self.group.moves()) {
            out.add(name, product(beads, sources));
        }
    }
    fn is_goal(&self, beads: &Vec<u16>) -> bool {
        beads == self.group.goal()
    }
    fn permutations(&self) -> Option<&impl Permutations<Vec<u16>>> {
        Some(&self.group)
    }
}

/// Rings of `length` beads that share beads 0 and 2, with all the beads in reverse order.
fn reversed(length: u16) -> Result<Rings, Box<dyn std::error::Error>> {
    let goal = identity(2 * usize::from(length) - 2);
    let turn = |ring: Vec<u16>| {
        let mut sources = goal.clone();
        ring.iter().zip(ring.iter().cycle().skip(1)).for_each(|(&from, &to)| sources[usize::from(to)] = from);
        [sources.clone(), inverse(&sources)]
    };
    let (left, right) = ((0..length).collect(), [2, length, 0].into_iter().chain(length + 1..2 * length - 2).collect());
    let group = PermutationGroup::new(&goal, [turn(left), turn(right)].concat())?;
    Ok(Rings { group, start: goal.into_iter().rev().collect() })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let small = solve(&reversed(6)?, Auto::default())?;
    println!("10 beads: {} ({:?})", small.route()?.moves.join(" "), small.proof);
    let large = solve(&reversed(20)?, Phases::default())?;
    println!("38 beads: {} moves ({:?})", large.route()?.cost, large.proof);
    Ok(())
}

#[test]
fn it_is_sound_and_agrees_with_a_plain_search() {
    use puzzle_search::{Limits, check::check, engines::Bfs};
    let rings = reversed(6).unwrap();
    check(&rings, Limits::default().nodes(500)).assert_sound();
    assert_eq!(solve(&rings, Auto::default()).unwrap().cost, solve(&rings, Bfs::default()).unwrap().cost);
    main().unwrap();
}
