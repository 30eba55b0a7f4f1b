//! The maps and the road network that get many queries, the same on every run.

use puzzle_search::puzzle::Dice;
use puzzle_solve::grid::{Map, Terrain};

const SIDE: usize = 512;

fn map_of(is_free: &[bool]) -> Map {
    Map::from_fn((SIDE, SIDE), |(x, y)| if is_free[y * SIDE + x] { Terrain::Land } else { Terrain::Blocked })
}

/// A maze that is dug depth-first, with passages one square wide.
pub fn maze() -> Map {
    let (mut dice, mut is_free, mut trail) = (Dice::new(1), vec![false; SIDE * SIDE], vec![(1, 1)]);
    while let Some(&(x, y)) = trail.last() {
        is_free[y * SIDE + x] = true;
        let around = [(x + 2, y), (x, y + 2), (x.wrapping_sub(2), y), (x, y.wrapping_sub(2))];
        let fresh = Vec::from_iter(around.into_iter().filter(|&(x, y)| x < SIDE && y < SIDE && !is_free[y * SIDE + x]));
        match fresh.get(dice.below(fresh.len())) {
            Some(&next) => {
                is_free[(y + next.1) / 2 * SIDE + (x + next.0) / 2] = true;
                trail.push(next);
            }
            None => drop(trail.pop()),
        }
    }
    map_of(&is_free)
}

/// A map with this many in a hundred squares blocked at random.
pub fn scattered(percent: usize) -> Map {
    let mut dice = Dice::new(1);
    map_of(&Vec::from_iter((0..SIDE * SIDE).map(|_| dice.below(100) >= percent)))
}

/// The tail, the head and the time of each edge of a country of `side` by `side` junctions.
///
/// They lie near the points of a grid. Every 8th line is a main road and every 64th a motorway. Of the streets between, two in five
/// are missing, and one in twenty is one-way.
pub fn roads(side: usize) -> Vec<(u32, u32, u32)> {
    let mut dice = Dice::new(1);
    let places = Vec::from_iter(
        (0..side * side).map(|node| [node % side, node / side].map(|at| (100 * at + dice.below(70)) as f64)),
    );
    let mut edges = Vec::new();
    for (node, [x, y]) in places.iter().enumerate() {
        let (col, row) = (node % side, node / side);
        for (other, line) in
            [(col + 1 < side).then_some((node + 1, row)), (row + 1 < side).then_some((node + side, col))]
                .into_iter()
                .flatten()
        {
            let speed = [(64, 110), (8, 60), (1, 30)].into_iter().find(|(gap, _)| line % gap == 0).expect("a class").1;
            let time =
                (x - places[other][0]).hypot(y - places[other][1]) * 360.0 / (speed + dice.below(speed / 3)) as f64;
            let ways = [(node as u32, other as u32, time as u32), (other as u32, node as u32, time as u32)];
            match if speed == 30 { dice.below(100) } else { 99 } {
                ..40 => {}
                one_way @ ..43 => edges.push(ways[one_way % 2]),
                _ => edges.extend(ways),
            }
        }
    }
    edges
}
