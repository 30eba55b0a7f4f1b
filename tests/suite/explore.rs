//! The iterators and the graph, against brute force.

use std::collections::BTreeSet;

use puzzle_search::engines::Dijkstra;
use puzzle_search::explore::{cheapest_routes, reachable};
use puzzle_search::graph::{from_graph, state_space};
use puzzle_search::puzzle::from_fn;
use puzzle_search::{Cost, Limits, Reason, solve};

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
