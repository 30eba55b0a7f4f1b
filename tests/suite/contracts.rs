//! A puzzle that breaks a contract gets the right answer or an error that names the method, and never a wrong claim.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};

use puzzle_search::engines::*;
use puzzle_search::explore::{cheapest_routes, distances_from, distances_to_goals, reachable, routes_by_cost};
use puzzle_search::graph::state_space;
use puzzle_search::puzzle::*;
use puzzle_search::{Engine, Error, Limits, Proof, Solver, Status, solve};
use serde::{Deserialize, Serialize};

use crate::shuffles::{Offer, Shuffles};

/// A walk across a field, with every capability right but for the one named. It is the same upside down.
struct Field {
    size: (i32, i32),
    flaw: &'static str,
}

type Square = (i32, i32);

impl Field {
    fn with(flaw: &'static str) -> Self {
        Self { size: (9, 5), flaw }
    }

    fn goal(&self) -> Square {
        (self.size.0 - 1, self.size.1 / 2)
    }

    fn steps(&self, (x, y): Square) -> impl Iterator<Item = (Square, Square)> {
        let steps = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|step| (step, (x + step.0, y + step.1)));
        steps.into_iter().filter(|(_, (x, y))| (0..self.size.0).contains(x) && (0..self.size.1).contains(y))
    }
}

impl Puzzle for Field {
    type State = Square;
    type Move = Square;
    type Cost = u32;

    fn start(&self) -> Square {
        (0, 0)
    }
    fn moves(&self, &at: &Square, out: &mut impl Moves<Square, Square>) {
        self.steps(at)
            .filter(|(step, _)| self.flaw != "one way" || step.0 >= 0)
            .for_each(|(step, to)| out.add(step, to));
    }
    fn is_goal(&self, &at: &Square) -> bool {
        at == self.goal() || (self.flaw == "unlisted goal" && at == (1, 2))
    }
    fn heuristic_after(&self, _: &Square, _: u32, _: &Square, _: &Square) -> u32 {
        u32::from(self.flaw == "update")
    }
    fn is_reversible(&self) -> bool {
        true
    }
    fn packing(&self) -> Option<&impl Packing<Square>> {
        Some(self)
    }
    fn dense(&self) -> Option<&impl Dense<Square>> {
        self.flaw.contains("index").then_some(self)
    }
    fn symmetry(&self) -> Option<&impl Symmetry<Square>> {
        self.flaw.contains("mirror").then_some(self)
    }
    fn reverse(&self) -> Option<&impl Reverse<Square, Square>> {
        Some(self)
    }
    fn pruning(&self) -> Option<&impl Pruning<Square>> {
        (self.flaw == "no turns").then_some(self)
    }
}

impl Packing<Square> for Field {
    fn pack(&self, &(x, y): &Square, out: &mut Vec<u8>) {
        let kept = match self.flaw {
            "lost field" => 0,
            "lost far away" if x > 100 => y & !1,
            _ => y,
        };
        ByBytes.pack(&[x, kept], out);
    }
    fn unpack(&self, bytes: &[u8]) -> Square {
        <[i32; 2]>::into(ByBytes.unpack(bytes))
    }
}

impl Dense<Square> for Field {
    fn index_count(&self) -> usize {
        (self.size.0 * self.size.1) as usize
    }
    fn index(&self, &(x, y): &Square) -> usize {
        (match self.flaw {
            "index by the wrong side" => y * self.size.1 + x,
            "index that wraps" => x % 1000,
            _ => y * self.size.0 + x,
        }) as usize
    }
}

impl Symmetry<Square> for Field {
    fn canonical(&self, &(x, y): &Square) -> Square {
        if self.flaw == "false mirror" { (x.min(y), x.max(y)) } else { (x, y.min(self.size.1 - 1 - y)) }
    }
    fn canonicalize(&self, at: &mut Square) {
        if self.flaw != "mirror that is not in place" {
            *at = self.canonical(at);
        }
    }
}

impl Reverse<Square, Square> for Field {
    fn goals(&self) -> Vec<Square> {
        vec![self.goal()]
    }
    /// Each move has the name of the one that undoes it, which harms no search.
    fn predecessors(&self, &at: &Square, out: &mut impl Moves<Square, Square>) {
        let is_forgotten = |step: Square| self.flaw == "forgotten move" && step.0 < 0;
        self.steps(at).filter(|&(step, _)| !is_forgotten(step)).for_each(|(step, from)| out.add(step, from));
        if self.flaw == "invented move" {
            out.add((0, 0), (0, 0));
        }
    }
}

impl Pruning<Square> for Field {
    fn after(&self, history: u32, step: &Square) -> Option<u32> {
        Some(1 + step.0.unsigned_abs()).filter(|&axis| history == 0 || history == axis)
    }
}

#[track_caller]
fn assert_blames<T>(method: &str, result: Result<T, impl Into<Error>>) {
    match result.map_err(Into::into) {
        Err(Error::BadPuzzle(why)) => assert!(why.starts_with(&format!("`{method}` breaks its contract at ")), "{why}"),
        other => panic!("expected a breach of `{method}`, and got {:?}", other.map(|_| "an answer")),
    }
}

fn each_planner(puzzle: &Field, judge: impl Fn(Result<Option<u32>, Error>)) {
    fn cost(puzzle: &Field, engine: impl Engine) -> Result<Option<u32>, Error> {
        solve(puzzle, engine).map(|report| report.cost)
    }
    judge(cost(puzzle, Auto::default()));
    judge(cost(puzzle, Bfs::default()));
    judge(cost(puzzle, Bfs::default().threads(2)));
    judge(cost(puzzle, AStar::default()));
    judge(cost(puzzle, AStar::default().threads(2)));
    judge(cost(puzzle, Bidirectional::default()));
}

#[test]
fn a_sound_puzzle_raises_no_alarm() {
    for flaw in ["none", "true mirror", "true index"] {
        let field = Field { size: (60, 41), flaw };
        each_planner(&field, |cost| assert_eq!(cost, Ok(Some(79))));
        assert_eq!(solve(&field, Derived::new(IdaStar::default())).unwrap().cost, Some(79));
        assert_eq!(solve(&field, DiskBfs::default()).unwrap().cost, Some(79));
    }
}

#[test]
fn every_search_samples_the_packing_and_the_symmetry() {
    for (flaw, method) in [("lost field", "packing"), ("false mirror", "symmetry")] {
        let field = Field::with(flaw);
        each_planner(&field, |cost| assert_blames(method, cost));
        assert_blames(method, solve(&field, Beam::default()));
        assert_blames(method, solve(&field, DiskAStar::default()));
        assert_blames(method, solve(&field, Reference::default()));
        assert_blames(method, Solver::new(Bfs::default()).begin(by_ref(&field)).unwrap().advance(100));
    }
    assert_blames("symmetry", solve(&Field::with("false mirror"), IdaStar::default()));
    each_planner(&Field::with("mirror that is not in place"), |cost| assert_blames("symmetry", cost));
    assert_blames("packing", solve(&Field { size: (200, 200), flaw: "lost far away" }, Bfs::default()));
}

#[test]
fn a_search_notices_two_states_with_one_dense_index() {
    for (size, flaw) in [
        ((20, 10), "index by the wrong side"),
        ((300, 150), "index by the wrong side"),
        ((5000, 1), "index that wraps"),
    ] {
        let (field, truth) = (Field { size, flaw }, (size.0 - 1 + size.1 / 2) as u32);
        each_planner(&field, |cost| {
            if cost != Ok(Some(truth)) {
                assert_blames("dense", cost);
            }
        });
        assert_blames("dense", solve(&field, Bfs::default()));
    }
}

#[test]
fn a_search_from_the_goals_samples_reverse() {
    for flaw in ["forgotten move", "invented move", "unlisted goal"] {
        assert_blames("reverse", solve(&Field::with(flaw), Bidirectional::default()));
    }
    for flaw in ["forgotten move", "invented move"] {
        assert_blames("reverse", distances_to_goals(&Field::with(flaw), Limits::default()));
    }
    assert_blames("reverse", solve(&Field::with("forgotten move"), Derived::new(AStar::default())));
    // No claim of this engine rests on it.
    assert_eq!(solve(&Field::with("forgotten move"), AStar::default()).unwrap().cost, Some(10));
}

#[test]
fn a_search_on_disk_samples_reversibility() {
    assert_blames("is_reversible", Solver::new(DiskBfs::default()).count(&Field::with("one way")));
    assert_blames("is_reversible", solve(&Field::with("one way"), DiskBfs::default()));
}

#[test]
fn a_depth_first_search_samples_the_pruning_and_the_updates() {
    assert_blames("pruning", solve(&Field::with("no turns"), IdaStar::default()));
    assert_blames("heuristic_after", solve(&Field::with("update"), IdaStar::default()));
    // Too late for the sample, but on the route.
    let late = from_fn(&0, |&n| [n + 1], |&n| n == 90);
    assert_blames("heuristic_after", solve(&Wrapped(LastUpdate(late)), IdaStar::default()));
}

struct LastUpdate<P>(P);

impl<P: Puzzle<State = i32, Cost = u32>> Wrapper for LastUpdate<P> {
    type Inner = P;

    fn inner(&self) -> &P {
        &self.0
    }
    fn heuristic_after(&self, _: &i32, _: u32, _: &P::Move, &to: &i32) -> u32 {
        u32::from(to == 90)
    }
}

#[test]
fn tables_that_overestimate_along_the_route_are_an_error() {
    // The tables know nothing of one leap, far from both ends.
    let line = from_fn(&0, |&n| [n + 1].into_iter().chain((n == 500).then_some(800)), |&n| n == 1000);
    let line = with_predecessors(line, [1000], |&n: &i32| (n > 0).then_some(n - 1));
    assert_blames("reverse", solve(&line, Derived::new(AStar::default())));

    for (fault, offer, method) in [("hidden blank", Offer::Labels, "labels"), ("all pay", Offer::Shares, "abstraction")]
    {
        let puzzle = Shuffles { fault, has_blank: offer == Offer::Labels, ..Shuffles::line(6, offer) };
        assert_blames(method, solve(&puzzle, Derived::new(AStar::default())));
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Lit(HashSet<u8>);

impl Hash for Lit {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().map(|&lamp| 1u64 << lamp).sum::<u64>().hash(hasher);
    }
}

#[test]
fn nothing_counts_states_whose_bytes_differ_while_they_are_equal() {
    let light = |lit: &Lit| (0..8).map(|lamp| Lit(&lit.0 | &HashSet::from([lamp]))).collect::<Vec<_>>();
    let lamps = with_packing(from_fn(&Lit((0..3).collect()), light, |lit| lit.0.len() == 8), BySerde);
    let limits = Limits::default();
    assert_blames("packing", reachable(&lamps).collect::<Result<Vec<_>, _>>());
    assert_blames("packing", cheapest_routes(&lamps, limits));
    assert_blames("packing", routes_by_cost(&lamps, limits).next().unwrap());
    assert_blames("packing", distances_from(&lamps, [lamps.start()], limits));
    assert_blames("packing", distances_to_goals(&lamps, limits));
    assert_blames("packing", state_space(&lamps, limits));
    assert_blames("packing", Solver::new(DiskBfs::default()).count(&lamps));
}

/// The field with a leap from its start to its goal, or with a wall along its top edge.
struct Changed<const IS_HARDER: bool, P>(P);

impl<const IS_HARDER: bool, P: Puzzle<State = Square, Move = Square>> Wrapper for Changed<IS_HARDER, P> {
    type Inner = P;
    const RULES: Rules = if IS_HARDER { Rules::Harder } else { Rules::Changed };

    fn inner(&self) -> &P {
        &self.0
    }
    fn moves(&self, at: &Square, out: &mut impl Moves<Square, Square>) {
        let moves = moves_from(&self.0, at).into_iter().filter(|&(_, to)| !IS_HARDER || to.1 > 0);
        moves.chain((!IS_HARDER && *at == (0, 1)).then_some(((8, 1), (8, 2)))).for_each(|(mv, to)| out.add(mv, to));
    }
}

#[test]
fn a_wrapper_forwards_only_what_stays_true() {
    let field = || with_heuristic(Field::with("true mirror, true index"), |&(x, _)| 8 - x as u32);
    let (easier, harder) = (Wrapped(Changed::<false, _>(field())), Wrapped(Changed::<true, _>(field())));
    let report = solve(&easier, Auto::default()).unwrap();
    assert_eq!((report.status, report.cost, report.proof), (Status::Solved, Some(2), Proof::Cheapest));
    assert_eq!((easier.heuristic(&(0, 0)), harder.heuristic(&(0, 0)), easier.guess(&(0, 0))), (0, 8, 8));
    assert!(easier.dense().is_none() && harder.dense().is_some() && easier.packing().is_some());
    assert!(harder.symmetry().is_none() && harder.reverse().is_none() && !harder.is_reversible());
    assert!(field().symmetry().is_some() && field().reverse().is_some() && field().is_reversible());
}
