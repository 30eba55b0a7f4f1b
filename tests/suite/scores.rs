//! Rewards and dominance, against brute force.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::mpsc::channel;

use puzzle_search::check::{Fault, check};
use puzzle_search::engines::*;
use puzzle_search::puzzle::{Dice, Dominance, Symmetry, by_ref, for_each_move_with_cost, with_other_starts};
use puzzle_search::verify::{Verdict, replay_moves};
use puzzle_search::{Cost, Engine, Error, Limits, Moves, Proof, Puzzle, Reason, Report, Solver, Status, solve};

/// A place, and the fuel that is left.
type Car = (usize, i32);

/// Roads that each burn some fuel, so every trip ends. A road is its end, its fuel, and what it costs or earns.
#[derive(Clone, Debug)]
struct Trip<C, const MAXIMIZE: bool> {
    roads: Vec<Vec<(usize, i32, C)>>,
    goals: Vec<usize>,
    fuel: i32,
    /// By place, how far the heuristic is from the truth, or `None` for one that says nothing.
    slack: Vec<Option<f64>>,
    /// Which of two cars in one place is said to dominate: that with more fuel, or with less.
    more_is_better: Option<bool>,
    of: fn(f64) -> C,
}

impl<C: Cost, const MAXIMIZE: bool> Trip<C, MAXIMIZE> {
    fn random(seed: u64, of: fn(f64) -> C) -> Self {
        let mut dice = Dice::new(seed);
        let (places, least) = (2 + dice.below(7), if MAXIMIZE { -4.0 } else { 0.0 });
        let road =
            |dice: &mut Dice| (dice.below(places), 1 + dice.below(3) as i32, of(least + dice.below(100) as f64 / 10.0));
        let roads = (0..places).map(|_| (0..1 + dice.below(4)).map(|_| road(&mut dice)).collect()).collect();
        let is_informed = dice.below(3) > 0;
        let slack = (0..places)
            .map(|_| [None, Some(0.0), Some(0.0), Some(3.0)][dice.below(4)].filter(|_| is_informed))
            .collect();
        let goals = (0..1 + dice.below(2)).map(|_| 1 + dice.below(places - 1)).collect();
        Self {
            roads,
            goals,
            fuel: dice.below(10) as i32,
            slack,
            more_is_better: seed.is_multiple_of(2).then_some(true),
            of,
        }
    }

    /// By trying every route.
    fn best_from(&self, car: &Car) -> Option<f64> {
        if self.is_goal(car) {
            return Some(0.0);
        }
        let roads = self.roads[car.0].iter().filter(|road| road.1 <= car.1);
        let totals = roads.filter_map(|&(to, fuel, worth)| Some(worth.to_f64() + self.best_from(&(to, car.1 - fuel))?));
        totals.reduce(if MAXIMIZE { f64::max } else { f64::min })
    }
}

impl<C: Cost, const MAXIMIZE: bool> Puzzle for Trip<C, MAXIMIZE> {
    type State = Car;
    type Move = usize;
    type Cost = C;
    const MAXIMIZE: bool = MAXIMIZE;

    fn start(&self) -> Car {
        (0, self.fuel)
    }
    fn moves(&self, &(place, left): &Car, out: &mut impl Moves<usize, Car>) {
        for (number, &(to, fuel, worth)) in self.roads[place].iter().enumerate().filter(|(_, road)| road.1 <= left) {
            if MAXIMIZE {
                out.add_with_reward(number, (to, left - fuel), worth)
            } else {
                out.add_with_cost(number, (to, left - fuel), worth)
            }
        }
    }
    fn is_goal(&self, car: &Car) -> bool {
        self.goals.contains(&car.0)
    }
    /// Never wrong, and seldom consistent.
    fn heuristic(&self, car: &Car) -> C {
        match (self.slack[car.0].zip(self.slack[car.0].and_then(|_| self.best_from(car))), MAXIMIZE) {
            (Some((slack, best)), true) => (self.of)(best + slack),
            (Some((slack, best)), false) => (self.of)((best - slack).max(0.0)),
            (None, true) => C::INFINITE,
            (None, false) => C::ZERO,
        }
    }
    fn dominance(&self) -> Option<&impl Dominance<Car>> {
        self.more_is_better.map(|_| self)
    }
}

impl<C: Cost, const MAXIMIZE: bool> Dominance<Car> for Trip<C, MAXIMIZE> {
    fn key(&self, car: &Car) -> impl Hash + Eq {
        car.0
    }
    fn dominates(&self, car: &Car, other: &Car) -> bool {
        car.1 == other.1 || Some(car.1 > other.1) == self.more_is_better
    }
}

fn is_near(found: Option<f64>, truth: Option<f64>) -> bool {
    found.zip(truth).map_or(found == truth, |(found, truth)| (found - truth).abs() < 1e-6)
}

/// Whatever the report says is true, and it has a proof if it `must_prove`.
fn assert_true<P: Puzzle>(
    puzzle: &P,
    report: &Report<P::State, P::Move, P::Cost>,
    truth: Option<f64>,
    must_prove: bool,
    case: &dyn Debug,
) {
    let found = report.cost.map(Cost::to_f64);
    let is_proved = report.status == Status::Unsolvable
        || report.proof == if P::MAXIMIZE { Proof::MostReward } else { Proof::Cheapest };
    assert!(if is_proved { is_near(found, truth) } else { !must_prove }, "{report:?} against {truth:?} for {case:?}");
    assert!(
        report.warning.is_none()
            && if P::MAXIMIZE { report.lower_bound.is_none() } else { report.upper_bound.is_none() }
    );
    let is_beyond = |bound: Option<P::Cost>, sign: f64| {
        bound.zip(truth).is_some_and(|(bound, truth)| sign * (bound.to_f64() - truth) > 1e-6)
    };
    assert!(
        !is_beyond(report.lower_bound, 1.0) && !is_beyond(report.upper_bound, -1.0),
        "{report:?} against {truth:?} for {case:?}"
    );
    if found.is_some() {
        let mut sum = 0.0;
        for (mv, ends) in report.moves.iter().zip(report.states.windows(2)) {
            for_each_move_with_cost(puzzle, &ends[0], |own, next, worth| {
                sum += if (&own, &next) == (mv, &ends[1]) { worth.to_f64() } else { 0.0 }
            });
        }
        assert!(is_near(Some(sum), found) && report.states.len() == report.moves.len() + 1, "{report:?} for {case:?}");
    }
}

fn against_brute_force<C: Cost, const MAXIMIZE: bool>(engine: impl Engine, must_prove: bool, of: fn(f64) -> C) {
    for seed in 0..500 {
        let trip = Trip::<C, MAXIMIZE>::random(seed, of);
        let others = if seed % 5 == 0 { vec![(1, 4), (trip.goals[0], 0)] } else { Vec::new() };
        let bests = others.iter().chain([&trip.start()]).filter_map(|start| trip.best_from(start)).collect::<Vec<_>>();
        let truth = bests.into_iter().reduce(if MAXIMIZE { f64::max } else { f64::min });
        let (puzzle, free) = (with_other_starts(by_ref(&trip), others), Limits::default());
        for limits in [free, free.nodes(seed % 12), free.depth(seed % 4)] {
            let report = Solver::new(&engine).limits(limits).solve(&puzzle).unwrap();
            assert_true(&puzzle, &report, truth, must_prove && limits == free, &(engine.name(), seed, limits));
            assert!(limits != free || !matches!(report.status, Status::Stopped(_)) || engine.name() == "Beam");
        }
    }
}

macro_rules! engines {
    ($($name:ident: $engine:expr, $proves_rewards:expr, $proves_costs:expr;)*) => {$(
        #[test]
        fn $name() {
            against_brute_force::<i32, true>($engine, $proves_rewards, |worth| worth.round() as i32);
            against_brute_force::<f64, true>($engine, $proves_rewards, |worth| worth);
            against_brute_force::<i32, false>($engine, $proves_costs, |worth| worth.round() as i32);
        }
    )*};
}

engines! {
    auto: Auto::default(), true, true;
    a_star: AStar::default(), true, true;
    branch_and_bound: BranchAndBound::default(), true, true;
    anytime: Anytime::default(), true, true;
    wide_beam: Beam::default(), true, false;
    narrow_beam: Beam::default().width(1), false, false;
}

#[test]
fn the_other_planners_maximise_too() {
    let whole = |worth: f64| worth.round() as i32;
    against_brute_force::<i32, true>(Dijkstra::default(), true, whole);
    against_brute_force::<i32, true>(IdaStar::default(), true, whole);
    against_brute_force::<i32, true>(Bfs::default(), false, whole);
    against_brute_force::<i32, true>(Greedy::default(), false, whole);
    against_brute_force::<i32, true>(Dfs::default(), false, whole);
    against_brute_force::<i32, true>(Portfolio::new((AStar::default(), Dfs::default())).budget(3), false, whole);
}

/// Items of a weight and a value. A state is the next item and the room that is left.
struct Knapsack {
    items: Vec<(u32, u64)>,
    room: u32,
    has_bound: bool,
    has_dominance: bool,
}

impl Knapsack {
    /// Values follow weights closely, which makes it hard.
    fn random(count: usize, has_bound: bool, has_dominance: bool) -> Self {
        let mut dice = Dice::new(count as u64);
        let mut items = Vec::from_iter(
            (0..count).map(|_| 10 + dice.below(90) as u32).map(|weight| (weight, u64::from(weight) + 10)),
        );
        items.sort_unstable();
        Self { items, room: 25 * count as u32 + 1, has_bound, has_dominance }
    }

    fn by_table(&self) -> u64 {
        let mut best = vec![0; self.room as usize + 1];
        for &(weight, value) in &self.items {
            (weight as usize..best.len())
                .rev()
                .for_each(|room| best[room] = best[room].max(best[room - weight as usize] + value));
        }
        best[self.room as usize]
    }
}

impl Puzzle for Knapsack {
    type State = (usize, u32);
    type Move = bool;
    type Cost = u64;
    const MAXIMIZE: bool = true;

    fn start(&self) -> (usize, u32) {
        (0, self.room)
    }
    fn moves(&self, &(next, room): &(usize, u32), out: &mut impl Moves<bool, (usize, u32)>) {
        out.add(false, (next + 1, room));
        if let Some(left) = room.checked_sub(self.items[next].0) {
            out.add_with_reward(true, (next + 1, left), self.items[next].1);
        }
    }
    fn is_goal(&self, state: &(usize, u32)) -> bool {
        state.0 == self.items.len()
    }
    fn heuristic(&self, &(next, room): &(usize, u32)) -> u64 {
        let densest = self.items.get(next).filter(|_| self.has_bound);
        densest.map_or(u64::INFINITE, |&(weight, value)| u64::from(room) * value / u64::from(weight))
    }
    fn dominance(&self) -> Option<&impl Dominance<(usize, u32)>> {
        self.has_dominance.then_some(self)
    }
}

impl Dominance<(usize, u32)> for Knapsack {
    fn key(&self, state: &(usize, u32)) -> impl Hash + Eq {
        state.0
    }
    fn dominates(&self, state: &(usize, u32), other: &(usize, u32)) -> bool {
        state.1 >= other.1
    }
}

#[test]
fn large_knapsacks_agree_with_a_table() {
    for (has_bound, has_dominance) in [(false, false), (false, true), (true, false), (true, true)] {
        let sack = Knapsack::random(28, has_bound, has_dominance);
        let by_auto = [1, 3].map(|threads| solve(&sack, Auto::default().threads(threads)).unwrap());
        assert_eq!((&by_auto[0].moves, by_auto[0].effort.expanded), (&by_auto[1].moves, by_auto[1].effort.expanded));
        let by_threads = [1, 4].map(|threads| solve(&sack, BranchAndBound::default().threads(threads)).unwrap());
        let in_little_memory =
            Solver::new(BranchAndBound::default()).limits(Limits::default().memory(1 << 20)).solve(&sack);
        for report in by_auto.into_iter().chain(by_threads).chain([in_little_memory.unwrap()]) {
            assert_eq!((report.route().unwrap().reward(), report.proof), (sack.by_table(), Proof::MostReward));
        }
    }
}

#[test]
fn a_dominance_saves_work_in_each_engine_that_uses_it() {
    fn saves(engine: impl Engine) {
        let [plain, dominated] = [false, true].map(|has| solve(&Knapsack::random(24, true, has), &engine).unwrap());
        assert!(plain.cost == dominated.cost && dominated.effort.expanded < plain.effort.expanded, "{}", engine.name());
    }
    saves(AStar::default());
    saves(Dijkstra::default());
    saves(Beam::default().width(100_000));
    saves(BranchAndBound::default().threads(1));
    saves(Auto::default());
}

#[test]
fn a_stopped_search_has_its_best_route_and_a_bound() {
    let (sack, limits) = (Knapsack::random(200, true, false), Limits::default().nodes(3000));
    let (sender, rewards) = channel();
    let solver = Solver::new(BranchAndBound::default()).limits(limits);
    let watched = solver.solve_and_watch(&sack, move |route| sender.send(route.reward()).unwrap()).unwrap();
    let rewards = Vec::from_iter(rewards);
    assert!(rewards.is_sorted_by(|a, b| a < b) && rewards.last() == watched.cost.as_ref(), "{rewards:?}");

    let mut held = Solver::new(BranchAndBound::default()).begin(by_ref(&sack)).unwrap();
    assert_eq!(held.advance(3000).unwrap(), None);
    let progress = held.progress();
    assert!(progress.best_reward < progress.upper_bound && (progress.best_cost, progress.lower_bound) == (None, None));
    for report in [watched, held.stop().unwrap(), Solver::new(Auto::default()).limits(limits).solve(&sack).unwrap()] {
        assert_eq!((report.status, report.proof), (Status::Solved, Proof::Unproved));
        assert!((report.cost.unwrap()..=report.upper_bound.unwrap()).contains(&sack.by_table()));
        assert!(
            matches!(replay_moves(&sack, &report.moves), Ok(Verdict::Solved(route)) if Some(route.reward()) == report.cost)
        );
    }
    let stopped = Solver::new(AStar::default()).limits(limits).solve(&sack).unwrap();
    assert!(stopped.status == Status::Stopped(Reason::Nodes) && stopped.upper_bound >= Some(sack.by_table()));
}

/// Steps from 0 to 3 that each earn `reward`, with this `bound`. It may have a move back.
struct Line<C> {
    reward: f64,
    bound: C,
    has_way_back: bool,
}

impl<C: Cost> Puzzle for Line<C> {
    type State = i8;
    type Move = ();
    type Cost = C;
    const MAXIMIZE: bool = true;

    fn start(&self) -> i8 {
        0
    }
    fn moves(&self, &at: &i8, out: &mut impl Moves<(), i8>) {
        let outwards = if at < 0 { at - 1 } else { at + 1 };
        [outwards, -outwards].into_iter().for_each(|next| out.add_with_reward((), next, self.reward));
        if self.has_way_back {
            out.add((), 0);
        }
    }
    fn is_goal(&self, at: &i8) -> bool {
        at.abs() == 3
    }
    fn heuristic(&self, _: &i8) -> C {
        self.bound
    }
    fn symmetry(&self) -> Option<&impl Symmetry<i8>> {
        Some(self)
    }
}

impl<C: Cost> Symmetry<i8> for Line<C> {
    fn canonical(&self, at: &i8) -> i8 {
        -at.abs()
    }
}

#[test]
fn what_cannot_be_proved_is_not() {
    let line = |reward, bound: u8| Line { reward, bound, has_way_back: false };
    let report = solve(&line(5.0, 15), Auto::default()).unwrap();
    assert_eq!((report.cost, report.proof, report.states[0]), (Some(15), Proof::MostReward, 0));
    let report = solve(&line(5.0, 14), Auto::default()).unwrap();
    assert_eq!((report.proof, report.upper_bound), (Proof::Unproved, None));
    assert!(report.warning.unwrap().contains("gives 14 at the start, but the route from there earns 15"));

    for reward in [-1.0, 0.5, 100.0, f64::NAN] {
        assert!(
            matches!(solve(&line(reward, u8::INFINITE), Auto::default()), Err(Error::BadCost(why)) if why.contains("reward"))
        );
    }
    let unbounded = Line { reward: 1.0, bound: f32::NAN, has_way_back: false };
    assert!(matches!(solve(&unbounded, Auto::default()), Err(Error::BadCost(_))));
    assert!(
        matches!(solve(&line(1.0, 9), Expectimax::default()), Err(Error::Misfit { fitting, .. }) if fitting.contains(&"BranchAndBound"))
    );
    assert!(matches!(solve(&line(1.0, 9), AStar::default().weight(2.0)), Err(Error::BadOption(_))));
    assert!(matches!(
        Solver::new(Auto::default()).limits(Limits::default().cost(3)).solve(&line(1.0, 9)),
        Err(Error::BadOption(_))
    ));
    assert!(puzzle_search::explore::cheapest_routes(&line(1.0, 9), Limits::default()).is_err());
}

#[test]
fn check_names_a_low_bound_and_a_cycle_that_earns() {
    let faults =
        |line: Line<i32>| Vec::from_iter(check(&line, Limits::default()).findings.iter().map(|finding| finding.fault));
    assert_eq!(faults(Line { reward: 5.0, bound: 15, has_way_back: false }), []);
    assert_eq!(faults(Line { reward: -5.0, bound: 0, has_way_back: true }), []);
    assert_eq!(faults(Line { reward: 5.0, bound: 14, has_way_back: false }), [Fault::BoundTooLow]);
    assert_eq!(faults(Line { reward: 5.0, bound: i32::INFINITE, has_way_back: true }), [Fault::RewardCycle]);
}

#[test]
fn check_passes_a_true_dominance_and_catches_each_false_one_that_changes_an_answer() {
    fn test<C: Cost, const MAXIMIZE: bool>(of: fn(f64) -> C) {
        let mut changed = 0;
        for seed in 0..600 {
            let trip = Trip::<C, MAXIMIZE> { more_is_better: Some(true), ..Trip::random(seed, of) };
            check(&trip, Limits::default()).assert_sound();
            let wrong = Trip { more_is_better: Some(false), ..trip };
            let found = [solve(&wrong, AStar::default()), solve(&wrong, BranchAndBound::default())];
            if found.iter().any(|report| {
                !is_near(report.as_ref().unwrap().cost.map(Cost::to_f64), wrong.best_from(&wrong.start()))
            }) {
                changed += 1;
                assert_eq!(
                    check(&wrong, Limits::default()).findings.first().map(|finding| finding.fault),
                    Some(Fault::BadDominance),
                    "{wrong:?}"
                );
            }
        }
        assert!(changed > 0);
    }
    test::<i32, true>(|worth| worth.round() as i32);
    test::<f64, true>(|worth| worth);
    test::<i32, false>(|worth| (worth - 3.0).max(0.0).round() as i32);
}
