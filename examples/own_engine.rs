//! Depth-first search as an engine of your own. `docs/new-engine.md` explains it.

use std::collections::HashSet;
use std::process::ExitCode;

use puzzle_search::engine::{Claim, Context, Halt};
use puzzle_search::plugin::{Failure, Host, Notation, Plugin};
use puzzle_search::puzzle::moves_from;
use puzzle_search::{App, Cost, Engine, Moves, Proof, Puzzle, Reason};

#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Dfs {
    /// Try the moves in the order of the puzzle's guess.
    guided: bool,
}

impl Engine for Dfs {
    fn name(&self) -> &'static str {
        "Dfs"
    }

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        let (mut meter, mut memory) = (context.meter(), context.memory());
        let (mut seen, mut route, mut is_cut) = (HashSet::new(), Vec::new(), false);
        let mut waiting = vec![(start.clone(), 0)];

        while let Some((state, depth)) = waiting.pop() {
            let bytes_each = size_of::<(P::State, usize)>() + puzzle.heap_bytes(&state);
            memory.set(bytes_each * (3 * seen.len() + waiting.len() + route.len()))?;
            if !seen.insert(state.clone()) {
                continue;
            }
            route.truncate(depth);
            route.push(state.clone());
            if puzzle.is_goal(&state) {
                return Ok(Claim::Route(route, Proof::Unproved));
            }
            if context.limits().depth == Some(depth as u64) {
                is_cut = true;
                continue;
            }
            meter.expand()?;
            let mut moves = moves_from(puzzle, &state);
            meter.generate(moves.len());
            if self.guided {
                moves.sort_by(|a, b| puzzle.guess(&a.1).to_f64().total_cmp(&puzzle.guess(&b.1).to_f64()));
            }
            waiting.extend(moves.into_iter().rev().map(|(_, next)| (next, depth + 1)));
        }
        if is_cut { Err(Reason::Depth.into()) } else { Ok(Claim::Unsolvable) }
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
    App::new().engine::<Dfs>().puzzle::<Knight>().run()
}

#[test]
fn it_proves_no_more_than_it_saw() {
    use puzzle_search::{Limits, Solver, Status};
    let status =
        |side, limits| Solver::new(Dfs { guided: true }).limits(limits).solve(&Knight { side }).unwrap().status;
    assert_eq!(status(8, Limits::default()), Status::Solved);
    assert_eq!(status(2, Limits::default()), Status::Unsolvable);
    assert_eq!(status(8, Limits::default().depth(2)), Status::Stopped(Reason::Depth));
}
