//! Any route: `Dfs`, and what `Auto` does with it.

use puzzle_search::engines::{Auto, Dfs, Want};
use puzzle_search::puzzle::{Dice, from_fn};
use puzzle_search::{Limits, Proof, Puzzle, Solver, Status, solve};

#[test]
fn dfs_finds_a_route_exactly_where_there_is_one() {
    for seed in 0..1500 {
        let mut dice = Dice::new(seed);
        let nodes = 1 + dice.below(10);
        let edges = Vec::from_iter((0..nodes).map(|_| Vec::from_iter((0..dice.below(4)).map(|_| dice.below(nodes)))));
        let (next, is_goal) = (|&node: &usize| edges[node].clone(), |&node: &usize| node == nodes - 1);
        let (puzzle, theirs) = (from_fn(&0, next, is_goal), pathfinding::prelude::dfs(0, next, is_goal));
        assert_eq!(solve(&puzzle, Dfs::default()).unwrap().route().ok().map(|route| route.states), theirs);

        let (depth, shortest) = (seed % 5, pathfinding::prelude::bfs(&0, next, is_goal));
        for engine in
            [Dfs::default().seen(false), Dfs::default().restart_after(1), Dfs::default().seen(false).restart_after(2)]
        {
            let report = Solver::new(&engine).seed(seed).solve(&puzzle).unwrap();
            assert_eq!(
                report.status,
                if theirs.is_some() { Status::Solved } else { Status::Unsolvable },
                "{engine:?} {edges:?}"
            );
            assert!(report.states.len() <= nodes);
            let within = Solver::new(&engine).limits(Limits::default().depth(depth)).solve(&puzzle).unwrap();
            assert_eq!(
                within.status == Status::Solved,
                shortest.as_ref().is_some_and(|route| route.len() as u64 <= depth + 1)
            );
        }
    }
}

/// Forty choices between two. Only the routes that begin with the second reach a goal.
fn trap() -> impl Puzzle<State = (u32, u64), Cost = u32> {
    let choose =
        |&(made, bits): &(u32, u64)| (0..2).filter(move |_| made < 40).map(move |bit| (made + 1, 2 * bits + bit));
    from_fn(&(0, 0), choose, |&(_, bits)| bits >> 39 == 1)
}

#[test]
fn restarts_escape_a_bad_first_move_and_repeat() {
    let run = |engine: Dfs, seed| {
        Solver::new(engine).seed(seed).limits(Limits::default().nodes(20_000)).solve(&trap()).unwrap()
    };
    assert!(matches!(run(Dfs::default(), 1).status, Status::Stopped(_)));
    let [first, again, other] =
        [1, 1, 2].map(|seed| run(Dfs::default().restart_after(100), seed).route().unwrap().states);
    assert!(first == again && first != other);
}

#[test]
fn without_the_set_of_states_memory_does_not_grow() {
    let solver = |seen| Solver::new(Dfs::default().seen(seen)).limits(Limits::default().nodes(100_000));
    let [without, with] = [false, true].map(|seen| solver(seen).solve(&trap()).unwrap().effort.peak_bytes);
    assert!(without < 50_000 && with > 1_000_000, "{without} and {with}");
}

#[test]
fn auto_finds_any_route_deep_or_shallow() {
    let any = || Auto::default().want(Want::AnyRoute);
    let deep = solve(&trap(), any()).unwrap();
    assert!(deep.moves.len() == 40 && deep.chosen.unwrap().engine.starts_with("Dfs"));
    // A dive overflows here, and never comes back.
    let shallow = solve(&from_fn(&1u64, |&n| [n * 2, n + 1], |&n| n == 1001), any()).unwrap();
    assert_eq!(shallow.status, Status::Solved);
}

#[test]
fn a_limit_leaves_auto_with_a_route_where_a_proof_is_out_of_reach() {
    for limits in [Limits::default().nodes(200_000), Limits::default().memory(64 << 20).nodes(2_000_000)] {
        let report = Solver::new(Auto::default()).limits(limits).solve(&trap()).unwrap();
        assert_eq!((report.cost, report.proof), (Some(40), Proof::Unproved));
        assert!(report.lower_bound > Some(10));
    }
}
