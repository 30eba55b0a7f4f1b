//! Jump points and graphs of corners, against `Dijkstra` on single moves, which `grid` and `maze` hold to the plain rules.

use puzzle_search::engines::{Auto, Contraction, Dijkstra, JumpAStar, LandmarkAStar};
use puzzle_search::explore::{Route, distances_from};
use puzzle_search::puzzle::{Dice, Rules, Wrapped, Wrapper, moves_from};
use puzzle_search::{Cost, Limits, Proof, Puzzle, Reason, Solver, Status, prepare, solve};
use puzzle_solve::grid::{Heading, Map, Terrain, Trip};
use puzzle_solve::maze::Maze;

use crate::{input, run};

fn is_near<C: Cost>(one: Option<C>, other: Option<C>) -> bool {
    (one.map_or(-1.0, C::to_f64) - other.map_or(-1.0, C::to_f64)).abs() < 1e-9
}

/// The cost of a route whose every move is legal.
fn replay<P: Puzzle>(
    puzzle: &P,
    Route { states, moves, cost, .. }: Route<P::State, P::Move, P::Cost>,
    ends: [&P::State; 2],
) -> P::Cost {
    assert_eq!([&states[0], &states[moves.len()]], ends);
    let step = |(pair, mv): (&[P::State], P::Move)| {
        assert!(moves_from(puzzle, &pair[0]).contains(&(mv.clone(), pair[1].clone())), "{mv:?} from {:?}", pair[0]);
        puzzle.cost(&pair[0], &mv, &pair[1]).to_f64()
    };
    assert!((states.windows(2).zip(moves).map(step).sum::<f64>() - cost.to_f64()).abs() < 1e-9);
    cost
}

/// From some of the `states` to all of them.
fn assert_prepared_agrees<P: Puzzle>(puzzle: &P, states: &[P::State], about: &str) {
    let prepared = prepare(puzzle).unwrap();
    for from in states.iter().step_by(states.len() / 6 + 1) {
        let truth = distances_from(puzzle, [from.clone()], Limits::default()).unwrap();
        for (to, cost) in states.iter().zip(prepared.costs_from(from, states).unwrap()) {
            let route = prepared.route(from, to).unwrap().map(|route| replay(puzzle, route, [from, to]));
            assert!(is_near(cost, truth.get(to)) && is_near(route, truth.get(to)), "{from:?} to {to:?}\n{about}");
        }
    }
}

/// Open, cluttered or a maze, perhaps with water, and sometimes wider or higher than a word of bits.
fn random_map(dice: &mut Dice) -> Map {
    let size = [
        (1 + dice.below(20), 1 + dice.below(20)),
        (60 + dice.below(90), 1 + dice.below(5)),
        (1 + dice.below(5), 60 + dice.below(90)),
    ][dice.below(3)];
    let (blocked, water, has_posts) =
        ([1, 10, 25, 40][dice.below(4)], [0, 0, 5, 30][dice.below(4)], dice.below(4) == 0);
    Map::from_fn(size, |(x, y)| match dice.below(100) {
        _ if has_posts && x % 2 == y % 2 => [Terrain::Land, Terrain::Blocked][x % 2],
        roll if roll < blocked => Terrain::Blocked,
        roll if roll < blocked + water => Terrain::Water,
        _ => Terrain::Land,
    })
}

fn places(map: &Map) -> Vec<(usize, usize)> {
    let (width, height) = map.size();
    (0..width * height)
        .map(|square| (square % width, square / width))
        .filter(|&place| map.square(place).is_some())
        .collect()
}

#[test]
fn jumps_and_corners_lose_no_route_on_a_grid() {
    for seed in 0..500 {
        let mut dice = Dice::new(seed);
        let map = random_map(&mut dice);
        let places = places(&map);
        for &start in places.iter().step_by(places.len() / 3 + 1) {
            let from = map.square(start).unwrap();
            let any = map.trip(start, start).unwrap();
            let truth = distances_from(&any, [from], Limits::default()).unwrap();
            for &goal in places.iter().skip(dice.below(3)).step_by(3) {
                let report = solve(&map.trip(start, goal).unwrap(), JumpAStar::default()).unwrap();
                assert!(
                    is_near(report.cost, truth.get(&map.square(goal).unwrap())),
                    "seed {seed}, {start:?} to {goal:?}"
                );
            }
        }
        if let Some(&first) = places.first() {
            let squares = Vec::from_iter(places.iter().flat_map(|&place| map.square(place)));
            assert_prepared_agrees(&map.trip(first, first).unwrap(), &squares, &format!("seed {seed}"));
        }
    }
}

#[test]
fn jumps_and_corners_lose_no_route_in_a_maze() {
    for seed in 0..600 {
        let mut dice = Dice::new(seed);
        let (rows, cols, walls) =
            (2 + dice.below(9), 2 + dice.below([9, 80][seed as usize % 2]), [3, 15, 40][dice.below(3)]);
        let mut drawing = Vec::from_iter((0..=2 * rows).map(|y| {
            let mark = |x: usize| {
                let is_wall = y % (2 * rows) == 0 || x.is_multiple_of(2 * cols) || dice.below(100) < walls;
                [['+', '-'], ['|', ' ']][y % 2][x % 2]
                    .to_string()
                    .repeat(1 + x % 2)
                    .replace(|mark| mark != '+' && !is_wall, " ")
            };
            String::from_iter((0..=2 * cols).map(mark))
        }));
        let first = dice.below(rows * cols);
        for (cell, mark) in [(first + 1, "G"), (dice.below(rows * cols), "G"), (first, "S")] {
            drawing[cell / cols % rows * 2 + 1].replace_range(cell % cols * 3 + 1..cell % cols * 3 + 2, mark);
        }
        let text = drawing.join("\n");
        let maze = Maze::default().read(&input(&text)).unwrap_or_else(|failure| panic!("{failure}\n{text}")).remove(0);
        let cells =
            Vec::from_iter((0..rows * cols).map(|cell| ((cell / cols + 1) * (cols + 2) + cell % cols + 1) as u32));
        for cell in cells.iter().step_by(3) {
            let plain = Solver::new(Dijkstra::default()).solve_from(&maze, cell).unwrap();
            assert_eq!(
                Solver::new(JumpAStar::default()).solve_from(&maze, cell).unwrap().cost,
                plain.cost,
                "from {cell}\n{text}"
            );
        }
        assert_prepared_agrees(&maze, &cells, &text);
    }
}

#[test]
fn auto_jumps_only_in_a_large_open_maze() {
    let jumps = |side: usize, is_wall: &dyn Fn(usize, usize) -> bool| {
        let mark = |row, col| match (row, col) {
            (0, 0) => 'S',
            _ if (row, col) == (side - 1, side - 1) => 'E',
            _ if is_wall(row, col) => '#',
            _ => '.',
        };
        let rows = Vec::from_iter((0..side).map(|row| String::from_iter((0..side).map(|col| mark(row, col)))));
        let maze = Maze::default().read(&input(&rows.join("\n"))).unwrap().remove(0);
        let report = solve(&maze, Auto::default()).unwrap();
        assert_eq!(report.cost, Some(2 * (side as u32 - 1)));
        report.chosen.unwrap().engine == "JumpAStar"
    };
    let (hall, pillars) = (|row, col| (row, col) == (3, 3), |row: usize, col: usize| row % 2 == 1 && col % 2 == 1);
    assert_eq!([jumps(101, &hall), jumps(9, &hall), jumps(101, &pillars)], [true, false, false]);
}

#[test]
fn a_changed_map_never_gets_a_stale_table() {
    let solvers =
        (Solver::new(Contraction::default()), Solver::new(LandmarkAStar::default()), Solver::new(Auto::default()));
    for seed in 0..40 {
        let mut dice = Dice::new(seed);
        let mut map = random_map(&mut dice);
        for _ in 0..40 {
            let place = (dice.below(map.size().0), dice.below(map.size().1));
            map.set(place, [Terrain::Land, Terrain::Land, Terrain::Blocked, Terrain::Water][dice.below(4)]);
            let (fresh, places) = (Map::from_fn(map.size(), |place| map.terrain(place)), places(&map));
            for _ in 0..places.len().min(3) {
                let [start, goal] = [(); 2].map(|()| places[dice.below(places.len())]);
                let (trip, plain) = (
                    map.trip(start, goal).unwrap(),
                    solve(&fresh.trip(start, goal).unwrap(), Dijkstra::default()).unwrap(),
                );
                for report in [solvers.0.solve(&trip), solvers.1.solve(&trip), solvers.2.solve(&trip)] {
                    assert!(is_near(report.unwrap().cost, plain.cost), "seed {seed}");
                }
            }
        }
    }
}

/// The middle row of a map that is 9 wide costs ten times as much to enter.
struct Mud<'a>(Trip<'a>);

impl<'a> Wrapper for Mud<'a> {
    type Inner = Trip<'a>;
    const RULES: Rules = Rules::Harder;

    fn inner(&self) -> &Trip<'a> {
        &self.0
    }
    fn cost(&self, from: &u32, heading: &Heading, to: &u32) -> f64 {
        self.0.cost(from, heading, to) * if (10..17).contains(to) { 10.0 } else { 1.0 }
    }
}

#[test]
fn weighted_terrain_gets_single_moves() {
    let map = Map::from_fn((9, 3), |_| Terrain::Land);
    let (muddy, round) = (Wrapped(Mud(map.trip((0, 1), (8, 1)).unwrap())), Some(6.0 + 2.0 * 2f64.sqrt()));
    assert!(is_near(solve(&muddy, Auto::default()).unwrap().cost, round));
    assert!(is_near(prepare(&muddy).unwrap().cost(&9, &17).unwrap(), round));
    assert!(solve(&muddy, JumpAStar::default()).unwrap_err().to_string().contains("`Jumps`"));
}

#[test]
fn limits_and_the_closest_square_mean_single_moves() {
    let map = Map::read(&input("......@.\n.@@@..@.\n......@.")).unwrap();
    let solver = |limits| Solver::new(Auto::default()).limits(limits);
    let (trip, walled_off) = (map.trip((0, 0), (5, 2)).unwrap(), map.trip((0, 0), (7, 1)).unwrap());
    assert_eq!(solver(Limits::default().depth(6)).solve(&trip).unwrap().proof, Proof::Cheapest);
    assert_eq!(solver(Limits::default().depth(5)).solve(&trip).unwrap().status, Status::Stopped(Reason::Depth));
    assert_eq!(solver(Limits::default().cost(6)).solve(&trip).unwrap().status, Status::Stopped(Reason::Cost));
    let closest = solver(Limits::default()).closest(true).solve(&walled_off).unwrap().closest.unwrap();
    assert_eq!(closest.states.last().copied(), map.square((5, 1)));
}

#[test]
fn a_scenario_is_prepared_if_enough_of_it_is_wanted() {
    let (folder, mut dice) = (tempfile::tempdir().unwrap(), Dice::new(1));
    let row = |y: usize| {
        String::from_iter(
            (0..128).map(|x| if (x % 8 == 0 || y.is_multiple_of(8)) && dice.below(6) > 0 { '@' } else { '.' }),
        ) + "\n"
    };
    std::fs::write(folder.path().join("rooms.map"), String::from_iter((0..128).map(row))).unwrap();
    let query =
        |number: usize| format!("0 rooms.map 128 128 {} 4 {} 124 0\n", number % 16 * 8 + 4, number / 16 % 16 * 8 + 4);
    let path = folder.path().join("rooms.scen");
    std::fs::write(&path, format!("version 1\n{}", String::from_iter((0..300).map(query)))).unwrap();
    let solve =
        |more: &[&str]| run(&[&["--puzzle", "Grid", "--json", "--input", path.to_str().unwrap()], more].concat(), "");
    let (auto, plain) = (solve(&[]), solve(&["--engine", "AStar"]));
    assert!(auto.err.contains("the 297 queries that were left would repay preparing"), "{}", auto.err);
    assert!(
        auto.reports()
            .iter()
            .zip(plain.reports())
            .all(|(one, other)| is_near(one["cost"].as_f64(), other["cost"].as_f64()))
    );
    assert!(solve(&["--instance", "1-5"]).reports().iter().all(|report| report["chosen"] == "JumpAStar"));
}
