//! The other functions of `quick`, on a square of land where each step has a random cost.

use puzzle_search::puzzle::Dice;

use crate::library::with_library;

type Square = (i32, i32);

/// The entrant names the function. Small lands are searched so often that each race takes about as long.
pub fn run(entrant: &str, side: usize) -> usize {
    let (mut dice, last) = (Dice::new(1), side as i32 - 1);
    let tolls: Vec<u32> = (0..side * side).map(|_| 100 + dice.below(900) as u32).collect();
    let steps = |&(x, y): &Square| {
        let is_inside = move |(x, y): &Square| (0..=last).contains(x) && (0..=last).contains(y);
        [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter().filter(is_inside)
    };
    let priced = |square: &Square| steps(square).map(|(x, y)| ((x, y), tolls[x as usize * side + y as usize]));
    let into = |&(x, y): &Square| {
        let toll = tolls[x as usize * side + y as usize];
        steps(&(x, y)).map(move |previous| (previous, toll))
    };
    let level = |square: &Square| steps(square).map(|next| (next, 100u32));
    let (start, end) = ((0, 0), (last, last));
    let (heuristic, is_goal) = (|&(x, y): &Square| 100 * (2 * last - x - y) as u32, |&at: &Square| at == end);

    let function = entrant.split(' ').nth(1).expect("a function");
    let search = |_| {
        with_library!(entrant, library => match function {
            "bfs_reach" => library::bfs_reach(start, steps).count(),
            "bfs_bidirectional" => library::bfs_bidirectional(&start, &end, steps, steps).expect("a route").len(),
            "dfs_reach" => library::dfs_reach(start, steps).count(),
            "iddfs" => library::iddfs(start, steps, is_goal).expect("a route").len(),
            "count_paths" => library::count_paths(start, |&(x, y)| steps(&(x, y)).filter(move |&next| next > (x, y)), is_goal),
            "dijkstra_bidirectional" => library::dijkstra_bidirectional(&start, &end, priced, into).expect("a route").1 as usize,
            "fringe" => library::fringe(&start, priced, heuristic, is_goal).expect("a route").1 as usize,
            "dijkstra" => library::dijkstra(&start, priced, is_goal).expect("a route").1 as usize,
            "dijkstra_all" => library::dijkstra_all(&start, priced)[&end].1 as usize,
            "dijkstra_reach" => library::dijkstra_reach(&start, priced).map(|item| item.total_cost as usize).sum(),
            "astar" => library::astar(&start, priced, heuristic, is_goal).expect("a route").1 as usize,
            "astar_bag" => library::astar_bag(&start, level, heuristic, is_goal).expect("routes").0.take(100).count(),
            "idastar" => library::idastar(&start, level, heuristic, is_goal).expect("a route").1 as usize,
            "yen" => library::yen(&start, priced, is_goal, 5).iter().map(|(_, cost)| *cost as usize).sum(),
            _ => panic!("no function is called {function}"),
        })
    };
    let work = side
        * side
        * match function {
            "yen" | "fringe" => 2 * side,
            "iddfs" => 20,
            _ => 1,
        };
    (0..(4_000_000 / work).max(1)).map(search).sum()
}
