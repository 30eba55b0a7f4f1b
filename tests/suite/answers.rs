//! Types of cost, held searches, routes that a stop must not lose, and replays.

use std::sync::mpsc::channel;
use std::time::Duration;

use puzzle_search::engine::Resumable;
use puzzle_search::engines::{AStar, Anytime, Beam, Bfs, Bidirectional, Dijkstra, Greedy, IdaStar, Novelty};
use puzzle_search::plugin::{Notation, replay_text};
use puzzle_search::puzzle::{Dice, from_fn_with_costs};
use puzzle_search::verify::Verdict;
use puzzle_search::{Cost, Engine, Error, Limits, Moves, Proof, Puzzle, Reason, Solver, Status, solve};

use crate::models::{Plane, Web};

#[test]
fn every_type_of_cost_adds_up_and_refuses_what_it_cannot_hold() {
    fn sums<C: Cost>(two: C, three: C, negative: Option<C>, greatest: C) {
        assert_eq!(two.plus(three).map(C::to_f64), Some(5.0));
        assert!(negative.is_none_or(|negative| three.plus(negative).is_none()));
        assert!(C::ZERO.plus(greatest).is_some() && greatest.plus(greatest).is_none());
    }
    sums(2u8, 3, None, 254);
    sums(2i16, 3, Some(-1), i16::MAX - 1);
    sums(2usize, 3, None, usize::MAX - 1);
    sums(2i128, 3, Some(-1), (u64::MAX - 1).into());
    sums(2f32, 3.0, Some(-1.0), f32::MAX);

    let line = |cost| solve(&from_fn_with_costs(&0, move |&n| [(n + 1, cost)], |&n| n == 3), Dijkstra::default());
    assert_eq!(line(2).unwrap().cost, Some(6));
    assert!(matches!(line(-1), Err(Error::BadCost(_))));
}

#[test]
fn rounding_of_f32_costs_neither_withdraws_a_proof_nor_passes_a_limit() {
    for seed in 0..300 {
        let web = Web::random(seed, |cost| cost as f32);
        let Some(truth) = web.cheapest_from(0, Cost::to_f64) else { continue };
        let report =
            Solver::new(AStar::default()).limits(Limits::default().cost(truth * (1.0 + 1e-6))).solve(&web).unwrap();
        assert!(report.proof == Proof::Cheapest && (f64::from(report.cost.unwrap()) - truth).abs() <= truth * 1e-6);
    }
    let mut chain = Web::new(&Vec::from_iter((0..1000).map(|node| (node, node + 1, 0.1f32))), 1000);
    chain.estimates = (0..=1000).map(|node| (1000 - node) as f32 * 0.1).collect();
    assert_eq!(solve(&chain, AStar::default()).unwrap().proof, Proof::Cheapest);
}

#[test]
fn a_held_search_keeps_to_each_budget_and_does_no_work_twice() {
    fn in_frames(engine: impl Resumable, plane: Plane, budget: u64) {
        let (name, solver) = (engine.name(), Solver::new(engine));
        let (whole, mut search, mut before) = (solver.solve(&plane).unwrap(), solver.begin(plane).unwrap(), 0);
        let report = loop {
            let ended = search.advance(budget).unwrap();
            let expanded = search.progress().effort.expanded;
            assert!(expanded - std::mem::replace(&mut before, expanded) <= budget);
            if let Some(report) = ended {
                break report;
            }
        };
        assert_eq!((report.status, report.proof, report.cost), (whole.status, whole.proof, whole.cost));
        assert!(
            report.effort.expanded <= whole.effort.expanded + whole.effort.expanded / 100,
            "{name}: {:?}, {:?}",
            report.effort,
            whole.effort
        );
        assert_eq!(search.advance(1), Ok(Some(report)));
    }
    for (side, goal, budget) in [(9, (5, 6), 1), (250, (240, 230), 37), (20, (50, 50), 5)] {
        let plane = Plane { side, goal, is_guided: true, ..Plane::default() };
        in_frames(Bfs::default(), plane, budget);
        in_frames(Dijkstra::default(), plane, budget);
        in_frames(AStar::default(), plane, budget);
        in_frames(Greedy::default(), plane, budget);
        in_frames(Beam::default(), plane, budget);
        in_frames(Novelty::default(), plane, budget);
        in_frames(puzzle_search::engines::BestFirstWidth::default(), plane, budget);
    }
    let plane = Plane { side: 9, goal: (5, 6), is_guided: true, ..Plane::default() };
    in_frames(IdaStar::default(), plane, 3);
    in_frames(Bidirectional::default(), plane, 3);
    // Its searches take other turns in frames, so the counts differ.
    let mut anytime = Solver::new(Anytime::default()).begin(plane).unwrap();
    let report = std::iter::repeat_with(|| anytime.advance(3).unwrap()).flatten().next().unwrap();
    assert_eq!((report.cost, report.proof), (solve(&plane, Dijkstra::default()).unwrap().cost, Proof::Cheapest));
}

#[test]
fn an_engine_with_no_search_is_an_error() {
    struct Idle;
    impl Engine for Idle {
        fn name(&self) -> &'static str {
            "Idle"
        }
    }
    assert!(solve(&Plane::endless(), Idle).unwrap_err().to_string().contains("search"));
}

#[test]
fn a_held_search_counts_only_its_own_time_and_can_move_to_another_thread() {
    let solver = Solver::new(Dijkstra::default()).limits(Limits::default().time(Duration::from_secs(60))).closest(true);
    let mut search = solver.begin(Plane::endless()).unwrap();
    assert_eq!(search.advance_for(Duration::from_millis(1)), Ok(None));
    assert_eq!(search.advance(50), Ok(None));
    let before = search.progress().effort;
    std::thread::sleep(Duration::from_millis(2));
    assert_eq!(search.progress().effort, before);
    let report = std::thread::spawn(|| search.stop()).join().unwrap().unwrap();
    assert_eq!(report.route(), Err(Error::Stopped(Reason::Cancelled)));
    assert!(report.closest.is_some() && report.lower_bound > Some(Cost::ZERO));
}

#[test]
fn an_engine_that_is_stopped_keeps_the_route_that_it_has_found() {
    fn keeps(engine: impl Engine) {
        let (mut solver, mut kept) = (Solver::new(engine), 0);
        for web in (0..200).map(|seed| Web::random(seed, |cost| cost)) {
            let (Some(truth), mut best) = (web.cheapest_from(0, Cost::to_f64), None) else { continue };
            for nodes in 0..40 {
                solver = solver.limits(Limits::default().nodes(nodes));
                let report = solver.solve(&web).unwrap();
                let cost = report.cost.or(report.best_so_far.as_ref().map(|route| route.cost));
                assert!(best.is_none() || cost.is_some_and(|cost| Some(cost) <= best), "{nodes} {web:?}");
                assert_eq!(report.status == Status::Solved, report.proof == Proof::Cheapest);
                if report.best_so_far.is_some() {
                    assert_eq!((report.route(), report.cost), (Err(Error::Stopped(Reason::Nodes)), None));
                    assert!(report.lower_bound.unwrap() <= truth * (1.0 + 1e-9));
                    kept += 1;
                }
                best = cost;
            }
        }
        assert!(kept > 0);
    }
    keeps(Bidirectional::default());
    keeps(IdaStar::default());
}

#[test]
fn a_closest_route_ends_before_a_goal_that_was_met() {
    let mut web = Web::new(&[(0, 1, 1u32), (1, 4, 9), (1, 2, 1), (2, 3, 1), (3, 4, 1)], 4);
    web.estimates = vec![4, 3, 2, 1, 0];
    let report = Solver::new(AStar::default()).limits(Limits::default().nodes(3)).closest(true).solve(&web).unwrap();
    assert_eq!(report.status, Status::Stopped(Reason::Nodes));
    assert_eq!((report.best_so_far.unwrap().states, report.closest.unwrap().states), (vec![0, 1, 4], vec![0, 1]));
}

/// A square of land whose steps have random costs, with a weak heuristic.
fn land(side: usize) -> Web<u32> {
    let mut dice = Dice::new(1);
    let steps = (0..side * side).flat_map(|from| [(from, from + 1), (from, from + side)]);
    let inside = steps.filter(|&(from, to)| to < side * side && (to != from + 1 || to % side > 0));
    let mut web =
        Web::new(&Vec::from_iter(inside.map(|(from, to)| (from, to, 1 + dice.below(20) as u32))), side * side - 1);
    web.estimates = (0..side * side).map(|node| (2 * side - 2 - node / side - node % side) as u32).collect();
    web
}

#[test]
fn anytime_shows_each_better_route_and_ends_with_the_best() {
    let web = land(50);
    let truth = web.cheapest_from(0, Cost::to_f64).unwrap() as u32;
    for (limits, proof) in [(Limits::default().nodes(6000), Proof::Unproved), (Limits::default(), Proof::Cheapest)] {
        let ((to_routes, routes), (to_progress, progress)) = (channel(), channel());
        let solver = Solver::new(Anytime::default()).limits(limits);
        let solver = solver.on_progress(move |progress| to_progress.send(progress.best_cost).unwrap());
        let report = solver.solve_and_watch(&web, move |route| to_routes.send(route.cost).unwrap()).unwrap();
        let (costs, shown) = (Vec::from_iter(routes), Vec::from_iter(progress.try_iter().flatten()));
        assert!(costs.len() > 1 && costs.is_sorted_by(|a, b| a > b), "{costs:?}");
        assert!(costs.iter().all(|&cost| shown.contains(&cost.into())), "{costs:?} {shown:?}");
        assert_eq!((report.cost, report.proof), (costs.last().copied(), proof));
        assert!(if proof == Proof::Cheapest {
            report.cost == Some(truth)
        } else {
            (98..=truth).contains(&report.lower_bound.unwrap())
        });
    }
}

#[test]
fn an_unproved_route_keeps_its_bound_unless_the_heuristic_is_caught_out() {
    let mut web = land(6);
    let report = solve(&web, AStar::default().weight(3.0)).unwrap();
    assert!(report.lower_bound.is_some_and(|bound| f64::from(bound) <= web.cheapest_from(0, Cost::to_f64).unwrap()));
    web.estimates.iter_mut().for_each(|estimate| *estimate *= 100);
    assert_eq!(solve(&web, AStar::default().weight(3.0)).unwrap().lower_bound, None);
}

/// Adds 1, 2 or 12 up to 15, and writes this between two moves.
struct Sums(&'static str);

impl Puzzle for Sums {
    type State = u32;
    type Move = u32;
    type Cost = u32;

    fn start(&self) -> u32 {
        0
    }
    fn moves(&self, sum: &u32, out: &mut impl Moves<u32, u32>) {
        [1, 2, 12].into_iter().filter(|step| sum + step <= 15).for_each(|step| out.add(step, sum + step));
    }
    fn is_goal(&self, &sum: &u32) -> bool {
        sum == 15
    }
}

impl Notation for Sums {
    fn write_answer(&self, names: &[String], _: &u32) -> String {
        names.join(self.0)
    }
}

#[test]
fn moves_touch_only_where_the_puzzle_writes_them_so() {
    let read = |gap, text| match replay_text(&Sums(gap), text).unwrap() {
        Verdict::Solved(route) => format!("solved {:?}", route.moves),
        Verdict::Illegal { before, written, legal, .. } => format!("{:?} {written} {legal:?}", before.moves),
        short => format!("short {:?}", short.legal_part().moves),
    };
    assert_eq!(read("\n", " 12,1;\n\n2,"), "solved [12, 1, 2]");
    assert_eq!(read("\n", "12 12 3"), r#"[12] 12 ["1", "2"]"#);
    assert_eq!(read("", "1212"), "solved [12, 1, 2]");
    assert_eq!(read(" -> ", "2 -> 1->12"), "solved [2, 1, 12]");
    assert_eq!(read(" ", ""), "short []");
    assert_eq!(read("", "12 2 1 é1"), "[12, 2, 1] é []");

    let mut dice = Dice::new(1);
    for _ in 0..2000 {
        let text: String =
            (0..dice.below(9)).map(|_| ['1', '2', ' ', ',', 'é', '\u{2003}', '-', '>'][dice.below(8)]).collect();
        let verdict = replay_text(&Sums(["", " ", "->"][dice.below(3)]), &text).unwrap();
        assert!(verdict.legal_part().moves.len() <= text.matches(['1', '2']).count());
    }
}

#[test]
fn the_closest_route_ends_at_the_least_guess() {
    fn closest(engine: impl Engine) {
        let mut solver = Solver::new(engine).closest(true);
        for seed in 0..150 {
            let mut web = Web::random(seed, |cost| cost as u32);
            web.goals.clear();
            web.estimates = (0..web.nodes).map(|node| (node as u32 + 5) * 7 % 11).collect();
            let least = puzzle_search::explore::reachable(&web).map(|found| web.estimates[found.unwrap().0]).min();
            let report = solver.solve(&web).unwrap();
            let partial = report.closest.unwrap();
            assert_eq!((report.status, report.moves.len(), partial.states[0]), (Status::Unsolvable, 0, 0));
            assert_eq!([partial.guess, web.estimates[*partial.states.last().unwrap()]].map(Some), [least; 2]);
            assert_eq!(partial.cost, partial.moves.iter().map(|&edge| web.edges[edge].2).sum::<u32>());
        }
        let mut line = Web::new(&[(0, 1, 2u32), (1, 2, 2), (2, 3, 2), (3, 4, 2)], 4);
        line.estimates = vec![4, 3, 2, 1, 0];
        for most in 0..8 {
            solver = solver.limits(Limits::default().cost(most));
            assert!(solver.solve(&line).unwrap().closest.unwrap().cost <= most);
        }
    }
    (1..3).for_each(|threads| closest(Bfs::default().threads(threads)));
    (1..3).for_each(|threads| closest(AStar::default().threads(threads)));
    closest(IdaStar::default());
    closest(Bidirectional::default());
    closest(Beam::default());
    closest(Novelty::default());
    closest(Anytime::default());
    assert_eq!(solve(&Web::new(&[(0, 1, 1u32)], 2), AStar::default()).unwrap().closest, None);
}
