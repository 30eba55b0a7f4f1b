//! Fringe search as an engine of your own. `docs/new-engine.md` explains it.

use std::process::ExitCode;

use puzzle_search::engine::{Claim, Context, Halt};
use puzzle_search::heuristics::Estimator;
use puzzle_search::kernel::Tree;
use puzzle_search::plugin::{Failure, Host, Notation, Plugin};
use puzzle_search::{App, Cost, Engine, Moves, Proof, Puzzle, Reason};

/// Fringe search (Björnsson, Enzenberger, Holte and Schaeffer 2005): A* with two lists in place of a priority queue.
#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fringe {}

impl Engine for Fringe {
    fn name(&self) -> &'static str {
        "Fringe"
    }

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        let (mut tree, mut memory) = (Tree::new(puzzle, start, context), context.memory());
        let estimator = Estimator::new(puzzle, context);
        // The open nodes whose cost plus heuristic is within the threshold, and the others with that sum.
        let (mut now, mut later) = (Vec::new(), Vec::new());
        let mut threshold = P::Cost::ZERO;
        loop {
            tree.relax(|node, state, cost| {
                match estimator.total(state, cost)? {
                    Some(total) if total <= threshold => now.push(node),
                    Some(total) => later.push((node, total)),
                    None => {}
                }
                Ok(())
            })?;
            memory.set(size_of_val(&now[..]) + size_of_val(&later[..]))?;

            if now.is_empty() {
                let totals = later.iter().map(|&(_, total)| total);
                let Some(least) = totals.reduce(|a, b| if b < a { b } else { a }) else { break };
                threshold = least;
                now.extend(later.extract_if(.., |&mut (_, total)| total <= least).map(|(node, _)| node));
                if !tree.is_cut() {
                    context.prove_lower_bound(threshold);
                }
            }

            while !tree.is_batch_full()
                && let Some(node) = now.pop()
            {
                if puzzle.is_goal(&tree.state(node)) {
                    let proof = if tree.is_cut() { Proof::Unproved } else { Proof::Cheapest };
                    return Ok(Claim::Route(tree.try_route_to(node)?, proof));
                }
                tree.expand(node)?;
            }
        }
        if tree.is_cut() { Err(Reason::Depth.into()) } else { Ok(Claim::Unsolvable) }
    }
}

/// A knight's way from one corner of a board to the other.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Knight {
    side: u8,
}

impl Default for Knight {
    fn default() -> Self {
        Self { side: 50 }
    }
}

impl Puzzle for Knight {
    type State = (i32, i32);
    type Move = (i32, i32);
    type Cost = u32;

    fn start(&self) -> (i32, i32) {
        (i32::from(self.side) - 1, i32::from(self.side) - 1)
    }
    fn moves(&self, &(x, y): &(i32, i32), out: &mut impl Moves<(i32, i32), (i32, i32)>) {
        for (across, down) in [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)] {
            if [x + across, y + down].iter().all(|at| (0..self.side.into()).contains(at)) {
                out.add((across, down), (x + across, y + down));
            }
        }
    }
    fn is_goal(&self, &square: &(i32, i32)) -> bool {
        square == (0, 0)
    }
    fn heuristic(&self, &(x, y): &(i32, i32)) -> u32 {
        (x + y).unsigned_abs().div_ceil(3)
    }
}

impl Notation for Knight {}

impl Plugin for Knight {
    const NAME: &'static str = "Knight";

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        host.instance(self)
    }
}

fn main() -> ExitCode {
    App::new().engine::<Fringe>().puzzle::<Knight>().run()
}

#[test]
fn it_conforms() {
    use puzzle_search::conformance::{Promise, assert_conforms};
    assert_conforms(&Fringe::default(), Promise::Cheapest);
}
