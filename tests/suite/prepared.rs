//! Contraction hierarchies and landmarks, against `pathfinding`'s Dijkstra.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use puzzle_search::engines::{AStar, Auto, Contraction, LandmarkAStar};
use puzzle_search::explore::Route;
use puzzle_search::graph::from_graph;
use puzzle_search::heuristics::Landmarks;
use puzzle_search::puzzle::{Dice, Fingerprint, Network, from_fn, from_fn_with_costs, with_heuristic};
use puzzle_search::{Cancel, Cost, Error, Limits, Moves, Proof, Puzzle, Reason, Solver, Status, prepare, solve};

/// Each node's edges, as their heads and whole costs.
#[derive(Clone, Debug, Hash)]
struct Edges(Vec<Vec<(u32, u64)>>);

impl Edges {
    /// Sparse or dense, with free, parallel and one-way edges and loops, and often in several parts.
    fn random(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let nodes = 1 + dice.below([6, 30, 90][seed as usize % 3]);
        let (dearest, least, is_two_way) = ([1, 3, 100][dice.below(3)], dice.below(2), dice.below(3) == 0);
        let mut edges = vec![Vec::new(); nodes];
        for _ in 0..nodes * (1 + dice.below(8)) / 2 {
            let (tail, head, cost) = (dice.below(nodes), dice.below(nodes), (least + dice.below(dearest + 1)) as u64);
            edges[tail].push((head as u32, cost));
            edges[head].extend(is_two_way.then_some((tail as u32, cost)));
        }
        Self(edges)
    }

    /// A square of streets.
    fn town(side: u32, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let around = |node: u32| {
            [
                (node % side + 1 < side, node + 1),
                (!node.is_multiple_of(side), node.wrapping_sub(1)),
                (node + side < side * side, node + side),
                (node >= side, node.wrapping_sub(side)),
            ]
        };
        let edges =
            |node| around(node).into_iter().filter(|way| way.0).map(|way| (way.1, 1 + dice.below(9) as u64)).collect();
        Self((0..side * side).map(edges).collect())
    }

    fn nodes(&self) -> Vec<u32> {
        (0..self.0.len() as u32).collect()
    }

    fn costs_from(&self, start: u32) -> Vec<Option<u64>> {
        let found = pathfinding::prelude::dijkstra_all(&start, |&node| self.0[node as usize].clone());
        self.nodes()
            .iter()
            .map(|node| if *node == start { Some(0) } else { found.get(node).map(|way| way.1) })
            .collect()
    }

    fn trip<C>(&self, (starts, goals): (&[u32], &[u32]), price: fn(u64) -> C) -> Trip<'_, C> {
        Trip { edges: self, identity: Fingerprint::of(self), starts: starts.to_vec(), goals: goals.to_vec(), price }
    }

    /// The whole cost of a route, which must follow its edges and pass no node twice.
    fn replay<C>(&self, Route { states, moves, .. }: &Route<u32, usize, C>) -> u64 {
        assert!(
            states.len() == moves.len() + 1
                && states.iter().enumerate().all(|(place, node)| !states[..place].contains(node))
        );
        let step = |(pair, &edge): (&[u32], &usize)| {
            Some(self.0[pair[0] as usize][edge]).filter(|edge| edge.0 == pair[1]).unwrap().1
        };
        states.windows(2).zip(moves).map(step).sum()
    }
}

#[derive(Clone)]
struct Trip<'a, C> {
    edges: &'a Edges,
    identity: Fingerprint,
    starts: Vec<u32>,
    goals: Vec<u32>,
    price: fn(u64) -> C,
}

impl<C: Cost> Puzzle for Trip<'_, C> {
    type State = u32;
    type Move = usize;
    type Cost = C;

    fn start(&self) -> u32 {
        self.starts[0]
    }
    fn other_starts(&self) -> Vec<u32> {
        self.starts[1..].to_vec()
    }
    fn moves(&self, &node: &u32, out: &mut impl Moves<usize, u32>) {
        for (place, &(head, cost)) in self.edges.0[node as usize].iter().enumerate() {
            out.add_with_cost(place, head, (self.price)(cost));
        }
    }
    fn is_goal(&self, node: &u32) -> bool {
        self.goals.contains(node)
    }
    fn network(&self) -> Option<&impl Network<u32>> {
        Some(self)
    }
}

impl<C: Cost> Network<u32> for Trip<'_, C> {
    fn nodes(&self) -> Vec<u32> {
        self.edges.nodes()
    }
    fn targets(&self) -> Vec<u32> {
        self.goals.clone()
    }
    fn identity(&self) -> Option<Fingerprint> {
        Some(self.identity.clone())
    }
}

/// `price` must scale the whole costs.
fn agrees_with_dijkstra<C: Cost>(seeds: std::ops::Range<u64>, price: fn(u64) -> C, tolerance: f64) {
    let is_near = |cost: Option<C>, whole: Option<u64>| match cost.zip(whole) {
        Some((cost, whole)) => cost == price(whole) || (cost.to_f64() / price(whole).to_f64() - 1.0).abs() < tolerance,
        None => cost.is_none() && whole.is_none(),
    };
    for seed in seeds {
        let (edges, mut dice) = (Edges::random(seed), Dice::new(seed));
        let (nodes, any) = (edges.nodes(), edges.trip((&[0], &[0]), price));
        let truth = Vec::from_iter(nodes.iter().map(|&node| edges.costs_from(node)));
        let (prepared, landmarks) =
            (prepare(&any).unwrap(), Landmarks::build(&any, 1 + seed as usize % 5, Limits::default()).unwrap());
        let table = prepared.cost_table(&nodes, &nodes).unwrap();
        for (&from, &to) in nodes.iter().flat_map(|from| nodes.iter().map(move |to| (from, to))) {
            let whole = truth[from as usize][to as usize];
            assert!(is_near(table[from as usize][to as usize], whole), "seed {seed}, {from} to {to}");
            assert!(
                whole.is_none_or(|whole| landmarks.estimate(&from, &to) <= price(whole)),
                "seed {seed}, {from} to {to}"
            );
            if dice.below(nodes.len()) < 8 {
                let route = prepared.route(&from, &to).unwrap();
                assert!(
                    is_near(route.as_ref().map(|route| route.cost), whole)
                        && is_near(prepared.cost(&from, &to).unwrap(), whole)
                );
                assert_eq!(
                    route.map(|route| (route.states[0], route.states[route.moves.len()], edges.replay(&route))),
                    whole.map(|whole| (from, to, whole))
                );
            }
        }
        assert_eq!(prepared.costs_from(&0, &nodes).unwrap(), table[0]);

        let solvers = (Solver::new(Contraction::default()), Solver::new(LandmarkAStar::default().landmarks(3)));
        for _ in 0..10 {
            let [starts, goals] =
                [(); 2].map(|()| Vec::from_iter((0..=dice.below(3)).map(|_| dice.below(nodes.len()) as u32)));
            let whole = starts
                .iter()
                .flat_map(|&from| goals.iter().map(move |&to| (from, to)))
                .filter_map(|(from, to)| truth[from as usize][to as usize])
                .min();
            assert_eq!(prepared.route_between(&starts, &goals).unwrap().map(|route| edges.replay(&route)), whole);
            let trip = edges.trip((&starts, &goals), price);
            for report in [solvers.0.solve(&trip).unwrap(), solvers.1.solve(&trip).unwrap()] {
                assert_eq!(report.route().ok().map(|route| edges.replay(&route)), whole, "seed {seed}");
                assert!(report.status == Status::Unsolvable || report.proof == Proof::Cheapest);
                assert!(
                    report.states.iter().rev().skip(1).all(|node| !goals.contains(node)),
                    "a route ends at its first goal"
                );
            }
        }
    }
}

#[test]
fn whole_costs_agree_with_dijkstra() {
    agrees_with_dijkstra(0..400, |cost| cost as u32, 0.0);
    agrees_with_dijkstra(400..500, |cost| cost * ((1 << 50) + 1), 0.0);
    agrees_with_dijkstra(500..550, |cost| cost as i128, 0.0);
}

#[test]
fn float_costs_agree_with_dijkstra() {
    agrees_with_dijkstra(1000..1300, |cost| cost as f64 * 0.1, 1e-12);
    agrees_with_dijkstra(1300..1400, |cost| cost as f32 * 0.1, 1e-6);
    agrees_with_dijkstra(1400..1450, |cost| cost as f64 * 5e-324, 0.0);
}

#[test]
fn a_graph_that_will_not_contract_keeps_a_core_and_stays_right() {
    let mut dice = Dice::new(3);
    let tangle = Edges(
        (0..1500)
            .map(|_| (0..dice.below(14)).map(|_| (dice.below(1500) as u32, dice.below(50) as u64)).collect())
            .collect(),
    );
    let star = Edges(
        (0..1500)
            .map(|node| {
                if node < 300 {
                    (0..300).map(|head| (head, 1 + dice.below(99) as u64)).collect()
                } else {
                    vec![(node % 300, 1)]
                }
            })
            .collect(),
    );
    for edges in [tangle, star] {
        let any = edges.trip((&[0], &[0]), |cost| cost);
        let prepared = prepare(&any).unwrap();
        assert!(prepared.to_string().contains("with a core"), "{prepared}");
        for from in (0..1500).step_by(97) {
            let truth = edges.costs_from(from);
            assert_eq!(prepared.costs_from(&from, &edges.nodes()).unwrap(), truth);
            for to in (0..1500).step_by(41) {
                assert_eq!(prepared.route(&from, &to).unwrap().map(|route| edges.replay(&route)), truth[to as usize]);
            }
        }
    }
}

#[test]
fn any_number_of_threads_prepare_the_same_and_query_at_once() {
    let edges = Edges::town(60, 1);
    let any = edges.trip((&[0], &[0]), |cost| cost);
    let [alone, together] =
        [1, 3].map(|threads| Solver::new(Contraction::default().threads(threads)).prepare(&any).unwrap());
    assert_eq!(alone.bytes(), together.bytes());
    std::thread::scope(|scope| {
        for from in [0, 1234, 2500, 3599] {
            let (edges, alone, together) = (&edges, &alone, &together);
            scope.spawn(move || {
                for (to, whole) in (0..).zip(edges.costs_from(from)).step_by(7) {
                    let route = together.route(&from, &to).unwrap();
                    assert_eq!(
                        (route.as_ref().map(|route| route.cost), &route),
                        (whole, &alone.route(&from, &to).unwrap())
                    );
                }
            });
        }
    });
}

#[test]
fn a_cost_that_overflows_is_an_error_only_for_its_own_query() {
    let narrow = from_fn_with_costs(&0u32, |&n| (n < 9).then_some((n + 1, 100u8)), |_| false);
    let prepared = prepare(&narrow).unwrap();
    assert_eq!((prepared.cost(&3, &5), prepared.cost(&5, &3)), (Ok(Some(200)), Ok(None)));
    assert!(matches!(prepared.cost(&3, &6), Err(Error::BadCost(_))));
    let wide = from_fn_with_costs(&0u32, |&n| (n < 9).then_some((n + 1, u64::MAX / 3)), |_| false);
    let prepared = prepare(&wide).unwrap();
    assert_eq!(prepared.cost(&3, &5), Ok(Some(u64::MAX / 3 * 2)));
    assert!(matches!(prepared.route(&0, &9), Err(Error::BadCost(_))));
    let negative = from_fn_with_costs(&0u32, |&n| [(1 - n, -1)], |_| false);
    assert!(matches!(prepare(&negative), Err(Error::BadCost(_))));
}

#[test]
fn a_start_that_was_not_prepared_is_never_said_to_have_no_route() {
    let downhill = Arc::new(from_fn(&5u32, |&n| (n > 0 && n < 99).then(|| n - 1), |_| false));
    let prepared = prepare(downhill).unwrap();
    assert_eq!(
        [(5, 2), (5, 7), (99, 2), (99, 99)].map(|(from, to)| prepared.cost(&from, &to).unwrap()),
        [Some(3), None, None, Some(0)]
    );
    assert!(prepared.cost(&7, &2).unwrap_err().to_string().contains("other_starts"));
}

#[test]
fn a_petgraph_graph_is_prepared_whole() {
    let roads = petgraph::Graph::<(), f64>::from_edges([(0, 1, 2.5), (3, 2, 1.0), (2, 1, 4.0), (2, 1, 0.5)]);
    let trip = from_graph(&roads, 0.into(), 1.into(), |edge| *edge.weight());
    let route = prepare(&trip).unwrap().route(&3.into(), &1.into()).unwrap().unwrap();
    assert_eq!((route.cost, trip.edge_ids(&route)), (1.5, vec![1.into(), 3.into()]));
    let roads = petgraph::graph::UnGraph::<(), u8>::from_edges([(0, 1, 1), (3, 2, 7)]);
    let trip = from_graph(&roads, 0.into(), 1.into(), |edge| *edge.weight());
    assert_eq!(prepare(&trip).unwrap().cost(&2.into(), &3.into()), Ok(Some(7)));
}

#[test]
fn landmarks_guide_a_search_after_costs_have_risen() {
    let (edges, mut dice) = (Edges::town(40, 2), Dice::new(2));
    let landmarks = Landmarks::build(&edges.trip((&[0], &[0]), |cost| cost), 8, Limits::default()).unwrap();
    let mut jammed = edges.clone();
    jammed.0.iter_mut().flatten().for_each(|edge| edge.1 += 20 * u64::from(dice.below(20) == 0));
    let trip = jammed.trip((&[45], &[1550]), |cost| cost);
    let blind = solve(&trip, AStar::default()).unwrap();
    let guided = solve(&with_heuristic(trip, |node| landmarks.estimate(node, &1550)), AStar::default()).unwrap();
    assert_eq!((guided.cost, guided.proof), (jammed.costs_from(45)[1550], Proof::Cheapest));
    assert!(3 * guided.effort.expanded < blind.effort.expanded, "{:?} {:?}", guided.effort, blind.effort);
}

#[test]
fn preparing_obeys_each_limit_and_shows_its_progress() {
    let endless = from_fn(&0u64, |&n| [2 * n + 1, 2 * n + 2], |_| false);
    let (solver, cancel) = (Solver::new(Contraction::default()), Cancel::default());
    for (limits, reason) in [
        (Limits::default().nodes(5000), Reason::Nodes),
        (Limits::default().memory(4 << 20), Reason::Memory),
        (Limits::default().time(Duration::from_millis(30)), Reason::Time),
    ] {
        assert_eq!(solver.clone().limits(limits).prepare(&endless).err(), Some(Error::Stopped(reason)));
        assert_eq!(Landmarks::build(&endless, 4, limits).err(), Some(Error::Stopped(reason)));
    }
    let (seen, edges) = (Arc::new(Mutex::new(Vec::new())), Edges::town(400, 1));
    let watch = {
        let (seen, cancel) = (Arc::clone(&seen), cancel.clone());
        move |progress: &puzzle_search::Progress| {
            seen.lock().unwrap().push(progress.tables_built.unwrap());
            progress.tables_built.filter(|&built| built > 0.0).inspect(|_| cancel.cancel());
        }
    };
    let any = edges.trip((&[0], &[0]), |cost| cost);
    assert_eq!(solver.cancel(cancel).on_progress(watch).prepare(&any).err(), Some(Error::Stopped(Reason::Cancelled)));
    assert!(seen.lock().unwrap().last().is_some_and(|&built| built > 0.0 && built < 1.0));
}

#[test]
#[cfg(unix)]
fn the_cache_serves_the_same_graph_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let files = || Vec::from_iter(folder.path().read_dir().unwrap().map(|file| file.unwrap().path()));
    // The identity forgets the change, and that does no harm.
    let mut edges = Edges::town(150, 1);
    let cost = |edges: &Edges| {
        let trip = Trip { identity: Fingerprint::of(()), ..edges.trip((&[0], &[0]), |cost| cost) };
        let prepared = Solver::new(Contraction::default()).cache(folder.path()).prepare(&trip).unwrap();
        assert_eq!(prepared.route(&0, &22_000).unwrap().map(|route| edges.replay(&route)), edges.costs_from(0)[22_000]);
    };
    cost(&edges);
    let [file] = &files()[..] else { panic!("{:?}", files()) };
    let (whole, created) =
        (std::fs::read(file).unwrap(), || std::os::unix::fs::MetadataExt::ino(&file.metadata().unwrap()));
    let first = created();
    cost(&edges);
    assert_eq!(created(), first, "it was read, and not written again");
    std::fs::write(file, &whole[..whole.len() / 2]).unwrap();
    cost(&edges);
    assert_eq!(std::fs::read(file).unwrap(), whole);
    edges.0[0].iter_mut().for_each(|edge| edge.1 += 1);
    cost(&edges);
    assert_eq!(files().len(), 2);
}

#[test]
fn a_solver_notices_a_changed_network_even_if_its_identity_does_not() {
    let (solver, mut edges) = (Solver::new(Contraction::default()), Edges::town(8, 1));
    let old = edges.trip((&[0], &[63]), |cost| cost);
    let identity = old.identity.clone();
    assert_eq!(solver.solve(&old).unwrap().cost, edges.costs_from(0)[63]);
    edges.0[0].iter_mut().for_each(|edge| edge.1 += 5);
    let new = edges.trip((&[0], &[63]), |cost| cost);
    assert!(solver.solve(&Trip { identity, ..new.clone() }).unwrap_err().to_string().contains("`identity` leaves out"));
    assert_eq!(solver.solve(&new).unwrap().cost, edges.costs_from(0)[63]);
}

#[test]
fn auto_prepares_only_what_the_batch_will_repay() {
    let edges = Edges::town(40, 1);
    let any = edges.trip((&[0], &[0]), |cost| cost);
    let truth = edges.costs_from(0);
    let trips = |count: u32| (0..count).map(|number| Trip { goals: vec![1599 - number % 400], ..any.clone() });
    let chosen = |reports: &mut dyn Iterator<Item = Result<puzzle_search::Report<u32, usize, u64>, Error>>| {
        let mut engines = Vec::from_iter(reports.map(Result::unwrap).map(|report| {
            assert_eq!(
                (report.cost, report.proof),
                (truth[report.states[report.moves.len()] as usize], Proof::Cheapest)
            );
            report.chosen.unwrap().engine
        }));
        engines.dedup();
        engines
    };
    let solver = || Solver::new(Auto::default());
    assert_eq!(chosen(&mut solver().solve_all(trips(6))), ["AStar"]);
    assert_eq!(chosen(&mut solver().solve_all(trips(60))), ["AStar", "LandmarkAStar"]);
    assert_eq!(chosen(&mut solver().solve_all(trips(1500))), ["AStar", "Contraction"]);
    let unknowing = solver();
    assert_eq!(
        chosen(&mut trips(12_000).map(|trip| unknowing.solve(&trip))),
        ["AStar", "LandmarkAStar", "Contraction"]
    );
    let cramped = solver().limits(Limits::default().memory(300 << 10));
    assert_eq!(chosen(&mut cramped.solve_all(trips(1500)).take(20)), ["AStar"]);
}
