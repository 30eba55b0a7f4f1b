//! Costs that come with their moves.

use puzzle_search::check::{Fault, check};
use puzzle_search::engines::*;
use puzzle_search::puzzle::*;
use puzzle_search::verify::replay_moves;
use puzzle_search::{Engine, Error, Limits, Moves, Proof, Puzzle, explore, solve};

/// Edges with their costs. Those that cost 1 are added without one.
struct Roads {
    edges: Vec<(usize, usize, usize)>,
    goal: usize,
    forgets_costs_backwards: bool,
}

impl Roads {
    fn random(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let towns = 2 + dice.below(12);
        let edges = (0..3 * towns).map(|_| (dice.below(towns), dice.below(towns), dice.below(6))).collect();
        Self { edges, goal: towns - 1, forgets_costs_backwards: false }
    }

    fn least_from(&self, town: usize) -> Option<u16> {
        let next =
            |&town: &usize| self.edges.iter().filter(move |edge| edge.0 == town).map(|edge| (edge.1, edge.2 as u16));
        pathfinding::prelude::dijkstra(&town, next, |&town| town == self.goal).map(|(_, cost)| cost)
    }
}

impl Puzzle for Roads {
    type State = usize;
    type Move = usize;
    type Cost = u16;

    fn start(&self) -> usize {
        0
    }
    fn moves(&self, &town: &usize, out: &mut impl Moves<usize, usize>) {
        for (road, &(_, to, cost)) in self.edges.iter().enumerate().filter(|(_, edge)| edge.0 == town) {
            match cost {
                1 => out.add(road, to),
                2 => out.lend_with_cost(road, &to, 2.0),
                _ => out.add_with_cost(road, to, cost),
            }
        }
    }
    fn is_goal(&self, &town: &usize) -> bool {
        town == self.goal
    }
    fn heuristic(&self, &town: &usize) -> u16 {
        self.least_from(town).filter(|_| town.is_multiple_of(2)).unwrap_or(0)
    }
    fn reverse(&self) -> Option<&impl Reverse<usize, usize>> {
        Some(self)
    }
    fn packing(&self) -> Option<&impl Packing<usize>> {
        Some(&ByBytes)
    }
}

impl Reverse<usize, usize> for Roads {
    fn goals(&self) -> Vec<usize> {
        vec![self.goal]
    }
    fn predecessors(&self, &town: &usize, out: &mut impl Moves<usize, usize>) {
        for (road, &(from, _, cost)) in self.edges.iter().enumerate().filter(|(_, edge)| edge.1 == town) {
            out.add_with_cost(road, from, if self.forgets_costs_backwards { 1 } else { cost });
        }
    }
}

#[test]
fn everything_that_reads_a_cost_finds_it() {
    fn assert_cheapest(roads: &impl Puzzle<Cost = u16>, engine: impl Engine, least: Option<u16>) {
        let report = solve(roads, &engine).unwrap();
        assert_eq!((report.cost, report.proof == Proof::Cheapest), (least, least.is_some()), "{}", engine.name());
    }
    for roads in (0..150).map(Roads::random) {
        let (least, free) = (roads.least_from(0), Limits::default());
        assert_cheapest(&roads, Auto::default(), least);
        assert_cheapest(&roads, IdaStar::default(), least);
        assert_cheapest(&roads, Bidirectional::default(), least);
        assert_cheapest(&roads, Derived::new(AStar::default()).states(5), least);
        assert_cheapest(&roads, DiskAStar::default(), least);
        let sources =
            |&town: &usize| Vec::from_iter(roads.edges.iter().filter(|edge| edge.1 == town).map(|edge| edge.0));
        assert_cheapest(&with_predecessors(by_ref(&roads), [roads.goal], sources), Bidirectional::default(), least);
        check(&roads, free).assert_sound();

        let shortened = solve(&roads, Portfolio::new((Dfs::default(),))).unwrap();
        let first = explore::cheapest_routes(&roads, free).unwrap().next();
        let replayed = first.map(|route| replay_moves(&roads, &route.moves).unwrap().legal_part().cost);
        let by_cost = explore::routes_by_cost(&roads, free).next().map(|route| route.unwrap().cost);
        assert_eq!([shortened.cost, replayed, by_cost], [least; 3]);
    }
}

#[test]
fn a_cost_that_is_lost_or_does_not_fit_is_an_error() {
    let roads = |cost, forgets_costs_backwards| Roads {
        edges: vec![(0, 1, cost), (1, 3, 4)],
        goal: 3,
        forgets_costs_backwards,
    };
    assert!(
        matches!(solve(&roads(1 << 16, false), Dijkstra::default()), Err(Error::BadCost(why)) if why.contains("cannot hold"))
    );
    let mut refused = 0;
    for forgetful in (0..150).map(|seed| Roads { forgets_costs_backwards: true, ..Roads::random(seed) }) {
        match solve(&forgetful, Bidirectional::default()) {
            Ok(report) => assert_eq!(report.cost, forgetful.least_from(0)),
            Err(error) => refused += u32::from(error.to_string().contains("in `predecessors`")),
        }
    }
    assert!(refused > 20);
    assert_eq!(check(&roads(5, true), Limits::default()).findings[0].fault, Fault::BadReverse);

    /// Doubles the costs: rightly, by `cost` alone, or by listing the moves without them.
    struct Doubled(Roads, u8);

    impl Wrapper for Doubled {
        type Inner = Roads;

        fn inner(&self) -> &Roads {
            &self.0
        }
        fn moves(&self, town: &usize, out: &mut impl Moves<usize, usize>) {
            match self.1 {
                0 => for_each_move_with_cost(&self.0, town, |road, to, cost| out.add_with_cost(road, to, 2 * cost)),
                1 => self.0.moves(town, out),
                _ => for_each_move(&self.0, town, |road, to| out.add(road, to)),
            }
        }
        fn cost(&self, from: &usize, road: &usize, to: &usize) -> u16 {
            self.0.cost(from, road, to) * if self.1 == 1 { 2 } else { 1 }
        }
    }

    let [right, by_cost, dropped] =
        [0, 1, 2].map(|way| solve(&Wrapped(Doubled(roads(5, false), way)), Dijkstra::default()));
    assert_eq!(right.unwrap().cost, Some(18));
    assert!(
        [by_cost, dropped]
            .iter()
            .all(|wrong| matches!(wrong, Err(Error::Panic(why)) if why.contains("for_each_move_with_cost")))
    );
}
