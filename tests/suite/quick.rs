//! `quick` against the `pathfinding` crate.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use pathfinding::prelude as peer;
use puzzle_search::puzzle::Dice;
use puzzle_search::quick::{self, NodeRefs};

/// A state that owns a heap takes other paths through the kernel than a plain one.
type Node = Box<usize>;

struct Graph {
    edges: Vec<Vec<(usize, i64)>>,
    goals: Vec<usize>,
}

impl Graph {
    /// With loops, free moves and parallel edges.
    fn random(seed: u64, most_nodes: usize) -> Self {
        let mut dice = Dice::new(seed);
        let (nodes, dearest, degree) = (1 + dice.below(most_nodes), [2, 5, 1000][dice.below(3)], 3 + dice.below(5));
        let mut edges_from =
            |_| (0..dice.below(degree)).map(|_| (dice.below(nodes), dice.below(dearest) as i64)).collect();
        let edges = (0..nodes).map(&mut edges_from).collect();
        Self { edges, goals: (0..dice.below(3)).map(|_| dice.below(nodes)).collect() }
    }

    fn priced(&self) -> impl Fn(&usize) -> Vec<(usize, i64)> + Copy {
        |&node| self.edges[node].clone()
    }

    fn boxed(&self) -> impl Fn(&Node) -> Vec<(Node, i64)> + Copy {
        |node| self.edges[**node].iter().map(|&(to, cost)| (Box::new(to), cost)).collect()
    }

    fn next(&self) -> impl Fn(&usize) -> Vec<usize> + Copy {
        |&node| self.edges[node].iter().map(|edge| edge.0).collect()
    }

    fn is_goal(&self) -> impl Fn(&usize) -> bool + Copy {
        |node| self.goals.contains(node)
    }

    /// Admissible, and seldom consistent.
    fn heuristic(&self) -> impl Fn(&usize) -> i64 {
        let least = |node| peer::dijkstra(&node, self.priced(), self.is_goal()).map(|(_, cost)| cost);
        let estimate = |node| least(node).map_or(7, |cost| cost * (node as i64 % 3) / 2);
        let estimates: Vec<_> = (0..self.edges.len()).map(estimate).collect();
        move |&node| estimates[node]
    }

    /// The cost of a route, which must be legal and without loops.
    fn price(&self, route: &[usize]) -> i64 {
        assert_eq!(BTreeSet::from_iter(route).len(), route.len(), "{route:?}");
        let step =
            |pair: &[usize]| self.edges[pair[0]].iter().filter(|edge| edge.0 == pair[1]).map(|edge| edge.1).min();
        route.windows(2).map(|pair| step(pair).unwrap()).sum()
    }

    fn checked(&self, (route, cost): (Vec<usize>, i64)) -> i64 {
        assert_eq!((route[0], self.goals.contains(&route[route.len() - 1]), self.price(&route)), (0, true, cost));
        cost
    }
}

/// Small graphs, and a few that outgrow the cache.
fn graphs() -> impl Iterator<Item = Graph> {
    (0..1500).map(|seed| Graph::random(seed, if seed % 500 == 0 { 150_000 } else { [8, 80][seed as usize % 2] }))
}

#[test]
fn breadth_first_makes_the_same_calls_and_gives_the_same_answers() {
    for graph in graphs() {
        let (next, mut ours, mut theirs) = (graph.next(), Vec::new(), Vec::new());
        let route = quick::bfs(&0, |node| (ours.push(*node), next(node)).1, graph.is_goal());
        assert_eq!(route, peer::bfs(&0, |node| (theirs.push(*node), next(node)).1, graph.is_goal()));
        assert_eq!(ours, theirs);
        assert!(quick::bfs_reach(0, next).eq(peer::bfs_reach(0, next)));

        let mut sources = vec![Vec::new(); graph.edges.len()];
        (0..sources.len()).for_each(|from| next(&from).into_iter().for_each(|to| sources[to].push(from)));
        let starts = [0, sources.len() / 2, 0];
        let fewest =
            peer::bfs(pathfinding::NodeRefs::from_iter(&starts), next, graph.is_goal()).map(|route| route.len());
        let (from, to) = (NodeRefs::from_iter(&starts), NodeRefs::from_iter(&graph.goals));
        for route in [
            quick::bfs(from.clone(), next, graph.is_goal()),
            quick::bfs_bidirectional(from, to, next, |&to| sources[to].clone()),
        ] {
            assert_eq!(route.as_ref().map(Vec::len), fewest);
            assert!(route.is_none_or(|route| starts.contains(&route[0])
                && graph.goals.contains(route.last().unwrap())
                && graph.price(&route) >= 0));
        }
    }
}

#[test]
fn the_cheapest_routes_cost_the_same() {
    for graph in graphs() {
        let (priced, is_goal) = (graph.priced(), graph.is_goal());
        let least = peer::dijkstra(&0, priced, is_goal).map(|(_, cost)| cost);
        assert_eq!(quick::dijkstra(&0, priced, is_goal).map(|found| graph.checked(found)), least);
        assert_eq!(quick::dijkstra(&Box::new(0), graph.boxed(), |node| is_goal(node)).map(|found| found.1), least);
        if graph.edges.len() <= 80 {
            assert_eq!(quick::astar(&0, priced, graph.heuristic(), is_goal).map(|found| graph.checked(found)), least);
            assert_eq!(quick::idastar(&0, priced, graph.heuristic(), is_goal).map(|found| graph.checked(found)), least);
        }
    }
}

#[test]
fn tables_of_costs_are_the_same() {
    for graph in graphs() {
        let priced = graph.priced();
        let truth: BTreeMap<_, _> =
            peer::dijkstra_all(&0, priced).into_iter().map(|(node, way)| (node, way.1)).collect();
        let all = quick::dijkstra_all(&0, priced);
        assert_eq!(BTreeMap::from_iter(all.iter().map(|(&node, way)| (node, way.1))), truth);
        assert!(truth.iter().take(80).all(|(node, &cost)| graph.price(&quick::build_path(node, &all)) == cost));

        let reached: Vec<_> = quick::dijkstra_reach(&0, priced).collect();
        assert!(reached.is_sorted_by_key(|item| item.total_cost) && reached.len() == truth.len() + 1);
        let cost_of = |node| truth.get(&node).copied().unwrap_or(0);
        for item in &reached[1..] {
            let parent = item.parent.unwrap();
            assert_eq!([item.total_cost, cost_of(parent) + graph.price(&[parent, item.node])], [truth[&item.node]; 2]);
        }

        let (part, last) = quick::dijkstra_partial(&0, priced, graph.is_goal());
        assert_eq!(last.map(cost_of), peer::dijkstra_partial(&0, priced, graph.is_goal()).1.map(cost_of));
        let is_nearer =
            |(node, cost): &(&usize, &i64)| last.is_none_or(|last| **cost < cost_of(last) || **node == last);
        assert!(truth.iter().filter(is_nearer).all(|(node, &cost)| part[node].1 == cost));
    }
}

#[test]
fn many_routes_are_the_same() {
    for graph in (0..3000).map(|seed| Graph::random(seed, 12)) {
        let (priced, heuristic, is_goal) = (graph.priced(), &graph.heuristic(), graph.is_goal());
        let sorted = |(mut routes, cost): (Vec<Vec<usize>>, i64)| (routes.sort(), routes, cost);
        let theirs = peer::astar_bag_collect(&0, priced, heuristic, is_goal).map(sorted);
        assert_eq!(quick::astar_bag_collect(&0, priced, heuristic, is_goal).map(sorted), theirs);
        let boxed = quick::astar_bag(&Box::new(0), graph.boxed(), |node| heuristic(node), |node| is_goal(node));
        assert_eq!(boxed.map(|(routes, _)| routes.count()), theirs.map(|found| found.1.len()));

        let (mut truth, mut routes) = (Vec::new(), vec![vec![0]]);
        while let Some(route) = routes.pop() {
            let last = route[route.len() - 1];
            if is_goal(&last) {
                truth.push(graph.price(&route));
                continue;
            }
            let onward = BTreeSet::from_iter(graph.next()(&last)).into_iter().filter(|next| !route.contains(next));
            routes.extend(onward.map(|next| [&route[..], &[next]].concat()));
        }
        truth.sort_unstable();
        for k in [0, 1, 2, 9] {
            let ours = quick::yen(&0, priced, is_goal, k);
            assert_eq!(BTreeSet::from_iter(&ours).len(), ours.len());
            let costs = Vec::from_iter(ours.into_iter().map(|found| graph.checked(found)));
            assert_eq!(costs, truth[..k.min(truth.len())]);
        }
    }
}

/// Counts the calls of three closures.
#[derive(Default)]
struct Calls([Cell<u64>; 3]);

impl Calls {
    fn of<'a, N, T>(&'a self, which: usize, closure: impl Fn(&N) -> T + Copy + 'a) -> impl Fn(&N) -> T + Copy + 'a {
        move |node| (self.0[which].update(|calls| calls + 1), closure(node)).1
    }

    fn take(&self) -> [u64; 3] {
        self.0.each_ref().map(Cell::take)
    }
}

/// Runs the expression with each library as `$library`. Ours must give the same, and make no more of the `$calls`.
macro_rules! assert_as_peer {
    ($calls:expr, $library:ident => $($body:expr),+ $(,)?) => {$({
        let (theirs, most) = ({ use peer as $library; $body }, $calls.take());
        let (ours, made) = ({ use quick::prelude as $library; $body }, $calls.take());
        assert!(ours == theirs, "{}: {ours:?} against {theirs:?}", stringify!($body));
        assert!((0..3).all(|which| made[which] <= most[which]), "{}: {made:?} calls against {most:?}", stringify!($body));
    })+};
}

#[test]
fn each_search_gives_the_peers_answer_with_no_more_calls() {
    for graph in graphs() {
        let (calls, size) = (Calls::default(), graph.edges.len());
        let mut sources = vec![Vec::new(); size];
        (0..size).for_each(|from| graph.edges[from].iter().for_each(|&(to, cost)| sources[to].push((from, cost))));
        let estimates = if size <= 80 {
            Vec::from_iter(Vec::from_iter(0..size).iter().map(graph.heuristic()))
        } else {
            vec![0; size]
        };
        let (next, priced, boxed) =
            (calls.of(0, graph.next()), calls.of(0, graph.priced()), calls.of(0, graph.boxed()));
        let (heuristic, is_goal) = (calls.of(1, |&node: &usize| estimates[node]), calls.of(2, graph.is_goal()));
        let (into, end) = (calls.of(1, |&node: &usize| sources[node].clone()), size / 2);
        let previous = |node: &usize| Vec::from_iter(into(node).into_iter().map(|edge| edge.0));
        let upwards = |&node: &usize| next(&node).into_iter().filter(move |&to| to > node);
        assert_as_peer!(calls, library =>
            library::astar(&0, priced, heuristic, is_goal),
            library::astar(&Box::new(0), boxed, |node| heuristic(node), |node| is_goal(node)),
            library::dijkstra(&0, priced, is_goal),
            library::dijkstra_all(&0, priced),
            library::dijkstra_partial(&0, priced, is_goal),
            library::dijkstra_reach(&0, priced).map(|item| (item.node, item.parent, item.total_cost)).collect::<Vec<_>>(),
            library::dijkstra_bidirectional(&0, &end, priced, into),
            library::bfs(&0, next, is_goal),
            library::bfs_loop(&0, next),
            library::bfs_bidirectional(&0, &end, next, previous),
            library::dfs(0, next, is_goal),
            library::dfs_reach(0, next).collect::<Vec<_>>(),
            { let mut reach = library::dfs_reach(0, next); (reach.nth(3), reach.remaining_nodes_low_bound()) },
            library::count_paths(0, upwards, is_goal),
        );
        if size <= 80 {
            assert_as_peer!(calls, library =>
                library::fringe(&0, priced, heuristic, is_goal),
                library::astar_bag(&0, priced, heuristic, is_goal).map(|(routes, cost)| (Vec::from_iter(routes.take(50)), cost)),
                library::yen(&0, priced, is_goal, 3),
                library::yen(&0, priced, is_goal, 40),
            );
        }
        if size <= 10 {
            assert_as_peer!(calls, library => library::iddfs(0, next, is_goal), library::idastar(&0, priced, heuristic, is_goal));
        }
    }
}

#[test]
#[should_panic = "has met a loop"]
fn a_count_of_paths_refuses_a_cycle() {
    let _ = quick::count_paths(0, |&n| [(n + 1) % 3], |_| false);
}

#[test]
fn every_path_of_the_peer_is_here() {
    use puzzle_search::quick::directed::astar::{AstarSolution, astar, astar_bag, astar_bag_collect};
    use puzzle_search::quick::directed::bfs::{bfs, bfs_loop, bfs_reach};
    use puzzle_search::quick::directed::strongly_connected_components::strongly_connected_components;
    use puzzle_search::quick::directed::{
        count_paths::count_paths, dfs::dfs, dijkstra, topological_sort::topological_sort,
    };
    use puzzle_search::quick::matrix::{Matrix, directions};
    use puzzle_search::quick::undirected::connected_components::connected_components;
    use puzzle_search::quick::{
        bellman_ford, brent, grid::Grid, kuhn_munkres::kuhn_munkres, matrix, num_traits::Zero, utils,
    };

    let (next, priced) = (|&n: &u8| [(n + 1) % 3], |&n: &u8| [((n + 1) % 3, 1)]);
    let routes: AstarSolution<u8> = astar_bag(&0, priced, |_| i32::zero(), |&n| n == 2).unwrap().0;
    let found = [
        astar(&0, priced, |_| 0, |&n| n == 2).unwrap().0,
        astar_bag_collect(&0, priced, |_| 0, |&n| n == 2).unwrap().0.concat(),
        routes.flatten().collect(),
        bfs(&0, next, |&n| n == 2).unwrap(),
        bfs_loop(&0, next).unwrap()[..3].to_vec(),
        bfs_reach(0, next).collect(),
        dfs(0, next, |&n| n == 2).unwrap(),
        dijkstra::dijkstra(&0, priced, |&n| n == 2).unwrap().0,
        bellman_ford(&0, priced, |&n| n == 2).unwrap().unwrap().0,
        topological_sort(&[0], |&n| (n < 2).then_some(n + 1)).unwrap(),
    ];
    assert!(found.iter().all(|route| *route == [0, 1, 2]));
    let weights: Matrix<i32> = matrix![[1, 5], [4, 2]];
    assert_eq!((kuhn_munkres(&weights).0, quick::kuhn_munkres(&weights).0, quick::Grid::new(2, 3).size()), (9, 9, 6));
    assert_eq!((Grid::new(2, 2).size(), utils::move_in_direction((0, 0), directions::E, (2, 2))), (4, Some((0, 1))));
    assert_eq!((strongly_connected_components(&[0], next).len(), connected_components(&[0, 1, 2], next).len()), (1, 1));
    assert_eq!((brent(0u8, |n| (n + 1) % 3).0, count_paths(0, next, |&n| n == 2)), (3, 1));
}

#[test]
fn a_route_may_be_a_million_long() {
    const END: usize = 1_000_000;
    // The last move has a dearer way round.
    let priced = |&n: &usize| match n {
        END => vec![],
        _ if n == END - 1 => vec![(END, 1), (END + 1, 1)],
        _ => vec![(if n > END { END } else { n + 1 }, 1i64)],
    };
    let (heuristic, is_goal) = (|&n: &usize| END.saturating_sub(n) as i64, |&n: &usize| n == END);
    let (next, previous) = (|&n: &usize| Some(n + 1), |&n: &usize| n.checked_sub(1));
    let lengths = [
        quick::bfs(&0, next, is_goal).unwrap().len(),
        quick::bfs_bidirectional(&0, &END, next, previous).unwrap().len(),
        quick::astar(&0, priced, heuristic, is_goal).unwrap().0.len(),
        quick::fringe(&0, priced, heuristic, is_goal).unwrap().0.len(),
        quick::dfs(0, next, is_goal).unwrap().len(),
        quick::idastar(&0, priced, heuristic, is_goal).unwrap().0.len(),
        quick::astar_bag(&0, priced, heuristic, is_goal).unwrap().0.next().unwrap().len(),
        quick::build_path(&END, &quick::dijkstra_all(&0, priced)).len(),
        quick::yen(&0, priced, is_goal, 3).pop().unwrap().0.len() - 1,
    ];
    assert_eq!(lengths, [END + 1; 9]);
    assert_eq!(quick::count_paths(0, next, is_goal), 1);
}

#[test]
fn a_copy_of_an_iterator_goes_on_by_itself() {
    let mut states = quick::bfs_reach(1u64, |&n| [2 * n, 3 * n + 1]);
    let mut costs = quick::dijkstra_reach(&1u64, |&n| [(2 * n, 2), (3 * n + 1, 3)]);
    assert!(states.nth(50_000).is_some() && costs.nth(50_000).is_some() && states.remaining_nodes_low_bound() > 0);
    assert!(states.clone().take(50_000).eq(states.take(50_000)) && costs.clone().take(50_000).eq(costs.take(50_000)));
}

#[test]
fn a_search_that_tests_each_state_once_finds_the_peers_route() {
    for (seed, batch) in (0..300).zip([0, 1, 8].into_iter().cycle()) {
        let graph = Graph::random(seed, if seed < 6 { 200_000 } else { 40 });
        let successors = |node: &Node| Vec::from_iter(graph.edges[**node].iter().map(|&(next, _)| Box::new(next)));
        let (start, mut tested) = (Box::new(0), BTreeSet::new());
        let is_goal = |node: &Node| **node + 1 == graph.edges.len();
        let test = |node: &Node| {
            assert!(tested.insert(**node));
            is_goal(node)
        };
        assert_eq!(quick::bfs_distinct(&start, successors, test, batch), peer::bfs(&start, successors, is_goal));
    }
}
