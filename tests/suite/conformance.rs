//! Every built-in planner passes the conformance kit, and faulty engines do not.

use puzzle_search::conformance::Promise::{self, Cheapest, Complete, FewestMoves, Incomplete};
use puzzle_search::conformance::assert_conforms;
use puzzle_search::engine::{Claim, Context, Halt};
use puzzle_search::engines::*;
use puzzle_search::{Engine, Proof, Puzzle, Reason};

macro_rules! conformance {
    ($($name:ident: $engine:expr, $promise:expr;)*) => {$(
        #[test]
        fn $name() {
            assert_conforms(&$engine, $promise);
        }
    )*};
}

// The `Reference` rows also test the kit's own oracle against `pathfinding`.
conformance! {
    bfs: Bfs::default(), FewestMoves;
    bfs_on_threads: Bfs::default().threads(3), FewestMoves;
    dijkstra: Dijkstra::default(), Cheapest;
    a_star: AStar::default(), Cheapest;
    a_star_on_threads: AStar::default().threads(3), Cheapest;
    weighted_a_star: AStar::default().weight(2.5), Complete;
    greedy: Greedy::default(), Complete;
    ida_star: IdaStar::default(), Cheapest;
    ida_star_on_threads: IdaStar::default().threads(3), Cheapest;
    dfs: Dfs::default(), Complete;
    dfs_with_restarts: Dfs::default().restart_after(2), Complete;
    branch_and_bound: BranchAndBound::default().threads(1), Cheapest;
    branch_and_bound_on_threads: BranchAndBound::default().threads(3), Cheapest;
    narrow_beam: Beam::default().width(3), Incomplete;
    wide_beam: Beam::default(), Complete;
    bidirectional: Bidirectional::default(), Cheapest;
    anytime: Anytime::default(), Cheapest;
    disk_bfs: DiskBfs::default(), FewestMoves;
    disk_bfs_on_threads: DiskBfs::default().threads(3), FewestMoves;
    disk_a_star: DiskAStar::default(), Cheapest;
    disk_a_star_on_threads: DiskAStar::default().threads(3), Cheapest;
    novelty: Novelty::default(), Complete;
    best_first_width: BestFirstWidth::default(), Complete;
    auto: Auto::default(), Cheapest;
    auto_for_any_route: Auto::default().want(Want::AnyRoute), Complete;
    derived: Derived::new(AStar::default()).states(7), Cheapest;
    derived_ida_star: Derived::new(IdaStar::default()).states(30), Cheapest;
    derived_landmarks: Derived::new(AStar::default()).landmarks(3), Cheapest;
    portfolio: Portfolio::new((AStar::default(), Greedy::default())).budget(6), Complete;
    reference_bfs: Reference::default().algorithm(Algorithm::Bfs), FewestMoves;
    reference_dijkstra: Reference::default().algorithm(Algorithm::Dijkstra), Cheapest;
    reference_a_star: Reference::default(), Cheapest;
    reference_fringe: Reference::default().algorithm(Algorithm::Fringe), Cheapest;
    expectimax: Expectimax::default().depth(2), Incomplete;
    paced_expectimax: Expectimax::default(), Incomplete;
    mcts: Mcts::default().iterations(8), Incomplete;
}

/// Greedy search with one fault.
#[derive(Clone, Copy)]
enum Faulty {
    GivesUp,
    Boasts,
    TakesACutForAProof,
    Hoards,
}

impl Engine for Faulty {
    fn name(&self) -> &'static str {
        "Faulty"
    }

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        let _hoard = matches!(self, Self::Hoards).then(|| vec![start.clone(); 1000]);
        match (self, Greedy::default().search(puzzle, start, context)) {
            (Self::GivesUp, _) => Err(Reason::Incomplete.into()),
            (Self::Boasts, Ok(Claim::Route(route, _))) => Ok(Claim::Route(route, Proof::Cheapest)),
            (Self::TakesACutForAProof, Err(Halt::Stopped(Reason::Depth))) => Ok(Claim::Unsolvable),
            (_, ended) => ended,
        }
    }
}

#[test]
fn the_kit_names_each_fault() {
    let complaint = |engine: Faulty, promise: Promise| {
        *std::panic::catch_unwind(|| assert_conforms(&engine, promise)).unwrap_err().downcast::<String>().unwrap()
    };
    assert!(complaint(Faulty::GivesUp, Incomplete).contains("gives up too often"));
    assert!(complaint(Faulty::GivesUp, Complete).contains("breaks its promise"));
    assert!(complaint(Faulty::Boasts, Cheapest).contains("calls a dearer route the cheapest"));
    assert!(complaint(Faulty::TakesACutForAProof, Complete).contains("unsolvable"));
    assert!(complaint(Faulty::Hoards, Complete).contains("bytes of states"));
}
