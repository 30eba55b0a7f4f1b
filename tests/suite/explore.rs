//! The iterators and the graph, against brute force.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use puzzle_search::engines::Dijkstra;
use puzzle_search::explore::{cheapest_routes, distances_from, distances_to_goals, reachable, routes_by_cost};
use puzzle_search::graph::{from_graph, state_space, state_space_past_goals};
use puzzle_search::puzzle::{Reverse, Rules, Wrapped, Wrapper, from_fn, with_other_starts};
use puzzle_search::{Cost, Error, Limits, Puzzle, Reason, solve};

use crate::models::Web;

/// Every route that repeats no node, as its edges.
fn all_routes(web: &Web<u32>, nodes: &mut Vec<usize>, edges: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) {
    let at = *nodes.last().unwrap();
    if web.goals.contains(&at) {
        return found.push(edges.clone());
    }
    for (number, &(from, to, _)) in web.edges.iter().enumerate() {
        if from == at && !nodes.contains(&to) {
            nodes.push(to);
            edges.push(number);
            all_routes(web, nodes, edges, found);
            nodes.pop();
            edges.pop();
        }
    }
}

#[test]
fn routes_and_their_counts_match_brute_force() {
    for seed in (0..4000).step_by(4) {
        let (web, mut routes) = (Web::random(seed, |cost| cost as u32), Vec::new());
        all_routes(&web, &mut vec![0], &mut Vec::new(), &mut routes);
        let cost = |route: &Vec<usize>| route.iter().map(|&edge| web.edges[edge].2).sum::<u32>();
        let least = routes.iter().map(cost).min();
        let mut cheapest: Vec<_> = cheapest_routes(&web, Limits::default()).unwrap().map(|route| route.moves).collect();
        cheapest.sort();
        assert_eq!(
            cheapest,
            Vec::from_iter(routes.iter().filter(|route| Some(cost(route)) == least).cloned()),
            "{web:?}"
        );

        let space = state_space(&web, Limits::default()).unwrap();
        let shortest = routes.iter().filter(|route| Some(route.len()) == web.fewest_moves()).count();
        assert_eq!(
            (space.shortest_routes.to_u64(), space.route.map(|route| route.len())),
            (Some(shortest as u64), web.fewest_moves())
        );
        let dead = space.graph.node_weights().filter(|&&node| web.cheapest_from(node, Cost::to_f64).is_none());
        assert_eq!(BTreeSet::from_iter(space.dead_ends.iter().map(|&node| &space.graph[node])), dead.collect());
        assert_eq!(space.layers.iter().sum::<u64>(), space.graph.node_count() as u64);
    }
}

#[test]
fn reachable_states_come_nearest_first_with_pathfindings_costs() {
    for seed in 0..200 {
        let web = Web::random(seed, |cost| cost as u32);
        let ours: Vec<_> = reachable(&web).map(Result::unwrap).collect();
        let next = |&node: &usize| web.edges.iter().filter(move |edge| edge.0 == node).map(|edge| (edge.1, edge.2));
        let theirs = pathfinding::prelude::dijkstra_reach(&0, next).map(|item| (item.node, item.total_cost));
        assert!(ours.is_sorted_by_key(|item| item.1));
        assert_eq!(
            (BTreeSet::from_iter(ours.iter().copied()), ours.len()),
            (theirs.collect(), BTreeSet::from_iter(&ours).len())
        );
    }
}

#[test]
fn route_counts_pass_128_bits_and_a_cut_graph_invents_no_dead_ends() {
    let steps = |&(x, y): &(u8, u8)| [(x + 1, y), (x, y + 1)].into_iter().filter(|&(x, y)| x <= 100 && y <= 100);
    let room = from_fn(&(0, 0), steps, |&at| at == (100, 100));
    let two_hundred_choose_100 = "90548514656103281165404177077484163874504589675413336841320";
    assert_eq!(state_space(&room, Limits::default()).unwrap().shortest_routes.to_string(), two_hundred_choose_100);
    let part = state_space(&room, Limits::default().nodes(50)).unwrap();
    assert_eq!((part.stopped, part.dead_ends.len()), (Some(Reason::Nodes), 0));
}

#[test]
fn an_undirected_graph_is_walked_both_ways() {
    let graph = petgraph::graph::UnGraph::<(), f64>::from_edges([(1, 0, 0.5), (2, 1, 0.25), (0, 2, 1.0)]);
    let puzzle = from_graph(&graph, 0.into(), 2.into(), |edge| *edge.weight());
    assert_eq!(solve(&puzzle, Dijkstra::default()).unwrap().cost, Some(0.75));
}

#[test]
fn routes_by_cost_are_all_the_routes_from_any_start_in_order() {
    for seed in (0..4000).step_by(4) {
        let web = Web::random(seed, |cost| cost as u32);
        let (starts, mut routes) = (BTreeSet::from([0, seed as usize % 7 % web.nodes]), Vec::new());
        for &start in &starts {
            let mut found = Vec::new();
            all_routes(&web, &mut vec![start], &mut Vec::new(), &mut found);
            let cost = |route: &Vec<usize>| route.iter().map(|&edge| web.edges[edge].2).sum::<u32>();
            routes.extend(found.into_iter().map(|route| (cost(&route), start, route)));
        }
        routes.sort();
        let puzzle = with_other_starts(web, starts);
        let listed = |limits| {
            let found = routes_by_cost(&puzzle, limits).map(Result::unwrap);
            let mut ours: Vec<_> = found.map(|route| (route.cost, route.states[0], route.moves)).collect();
            assert!(ours.is_sorted_by_key(|route| route.0));
            ours.sort();
            ours
        };
        assert_eq!(listed(Limits::default()), routes);

        let cheapest = cheapest_routes(&puzzle, Limits::default()).unwrap();
        let mut cheapest: Vec<_> = cheapest.map(|route| (route.cost, route.states[0], route.moves)).collect();
        cheapest.sort();
        assert_eq!(cheapest, routes[..routes.partition_point(|route| route.0 == routes[0].0)]);

        let most = routes.get(routes.len() / 2).map_or(0, |route| route.0);
        routes.retain(|route| route.0 <= most && route.2.len() <= 3);
        assert_eq!(listed(Limits::default().cost(most).depth(3)), routes);
    }
}

#[test]
fn an_endless_space_gives_its_routes_and_then_meets_a_limit() {
    let puzzle = from_fn(&0u64, |&n| [n + 1, n + 2], |&n| n == 3);
    let costs = routes_by_cost(&puzzle, Limits::default().nodes(5000)).map(|route| Ok(route?.cost));
    assert_eq!(Vec::from_iter(costs), [Ok(2), Ok(2), Ok(3), Err(Error::Stopped(Reason::Nodes))]);
}

/// A web that may hide its `Reverse`.
struct Hiding(Web<u32>, bool);

impl Wrapper for Hiding {
    type Inner = Web<u32>;
    const RULES: Rules = Rules::Same;

    fn inner(&self) -> &Web<u32> {
        &self.0
    }
    fn reverse(&self) -> Option<&impl Reverse<usize, usize>> {
        self.0.reverse().filter(|_| !self.1)
    }
}

#[test]
fn every_distance_in_a_table_is_exact_under_any_limit() {
    for seed in 0..600 {
        let (web, hides) = (Web::random(seed / 2, |cost| cost as u32), seed % 2 == 1);
        let (puzzle, sources) = (Wrapped(Hiding(web.clone(), hides)), [0, web.nodes / 2]);
        let next = |&node: &usize| web.edges.iter().filter(move |edge| edge.0 == node).map(|edge| (edge.1, edge.2));
        let reach =
            |source| pathfinding::prelude::dijkstra_reach(&source, next).map(|item| (item.node, item.total_cost));
        let mut from_sources: Vec<_> = sources.into_iter().flat_map(reach).collect();
        from_sources.sort_by_key(|&(_, cost)| std::cmp::Reverse(cost));
        let among = if hides { reach(0).map(|(node, _)| node).collect() } else { Vec::from_iter(0..web.nodes) };
        let to_goals = among.into_iter().filter_map(|node| Some((node, web.cheapest_from(node, Cost::to_f64)? as u32)));
        let truths = [from_sources.into_iter().collect::<BTreeMap<_, _>>(), to_goals.collect()];

        let free = Limits::default();
        for (limits, most) in
            [(free, u32::MAX), (free.cost(6), 6), (free.nodes(seed % 9), 0), (free.depth(seed % 4), 0)]
        {
            let tables =
                [distances_from(&puzzle, sources, limits).unwrap(), distances_to_goals(&puzzle, limits).unwrap()];
            for ((table, truth), is_backward) in tables.iter().zip(&truths).zip([false, true]) {
                assert!(table.stopped().is_some() || table.len() == truth.len(), "{web:?} {limits:?}");
                assert!(most == 0 || table.len() == truth.values().filter(|&&cost| cost <= most).count());
                assert_eq!(table.farthest().map(|(_, cost)| cost), table.iter().map(|(_, cost)| cost).max());
                for (node, cost) in table.iter() {
                    let mut route = table.route_to(&node).unwrap();
                    assert_eq!([Some(cost), Some(route.cost), table.get(&node)], [Some(truth[&node]); 3]);
                    if !is_backward {
                        route.states.reverse();
                    }
                    assert_eq!((route.states[0], route.states.get(1).copied()), (node, table.parent(&node)));
                    assert!(if is_backward { &web.goals[..] } else { &sources }.contains(route.states.last().unwrap()));
                }
            }
        }

        let space = state_space_past_goals(&web, free).unwrap();
        let steps = |node: usize| web.cheapest_from(node, |_| 1.0).map(|moves| moves as usize);
        assert_eq!(space.graph.node_count(), reach(0).count());
        let most = reach(0).filter_map(|(node, _)| steps(node)).max();
        assert_eq!(
            space.farthest.map(|(node, moves)| (steps(space.graph[node]), moves)),
            most.map(|most| (Some(most), most))
        );
    }
}

#[test]
fn a_table_that_was_stopped_while_it_grew_still_finds_its_states() {
    let tree = from_fn(&1u64, |&n| [2 * n, 2 * n + 1], |_| false);
    for millis in 1..25 {
        let table = distances_from(&tree, [1], Limits::default().time(Duration::from_millis(millis))).unwrap();
        assert_eq!(table.stopped(), Some(Reason::Time));
        assert!(table.iter().step_by(97).all(|(n, cost)| table.get(&n) == Some(cost) && cost == n.ilog2()));
    }
}

#[test]
fn a_limit_on_depth_ends_the_routes_of_an_endless_space() {
    let plane = from_fn(&(0, 0), |&(x, y)| [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)], |&at| at == (3, 3));
    let routes: Result<Vec<_>, _> = routes_by_cost(&plane, Limits::default().depth(6).nodes(1000)).collect();
    assert_eq!(routes.unwrap().len(), 20);
}
