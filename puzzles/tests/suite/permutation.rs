use std::collections::HashMap;

use puzzle_search::check::check;
use puzzle_search::engines::{AStar, Derived, IdaStar};
use puzzle_search::puzzle::{Dice, moves_from};
use puzzle_search::{Limits, Puzzle, Solver, Status, solve};
use puzzle_solve::permutation::{Definition, LongRow, ShortRow};

use crate::{command, finish, input, run};

type Row = Vec<usize>;

fn apply(sources: &Row, row: &Row) -> Row {
    sources.iter().map(|&source| row[source]).collect()
}

fn text(goal: &Row, moves: &[Row], starts: &[Row]) -> String {
    let words = |row: &Row| row.iter().map(|word| format!(" {word}")).collect::<String>() + "\n";
    let moves = moves.iter().enumerate().map(|(name, sources)| format!("move m{name}:{}", words(sources)));
    let starts = starts.iter().map(|start| format!("start:{}", words(start)));
    format!("goal:{}", words(goal)) + &moves.chain(starts).collect::<String>()
}

/// A random order of some of the `squares`. Moves like these often commute, repeat, or make a small group.
fn random_move(dice: &mut Dice, squares: &Row, length: usize) -> Row {
    let (mut from, mut sources) = (squares.clone(), Row::from_iter(0..length));
    dice.shuffle(&mut from);
    from.truncate(2 + dice.below(squares.len() - 1));
    let mut to = from.clone();
    dice.shuffle(&mut to);
    to.iter().zip(from).for_each(|(&to, from)| sources[to] = from);
    sources
}

#[test]
fn random_puzzles_get_the_cost_of_a_plain_search_or_no_route() {
    let (mut solved, mut refused) = (0, 0);
    for seed in 0..300 {
        let mut dice = Dice::new(seed);
        // At most seven squares move, among as many as 300.
        let length = [4, 6, 7, 7, 16, 17, 40, 300][dice.below(8)];
        let mut squares = Row::from_iter(0..length);
        dice.shuffle(&mut squares);
        squares.truncate(7);
        let kinds = [3, 300, 300][dice.below(3)];
        let goal: Row = (0..length).map(|square| square % kinds).collect();
        let moves: Vec<_> = (0..1 + dice.below(5)).map(|_| random_move(&mut dice, &squares, length)).collect();
        let starts: Vec<_> = (0..3).map(|_| apply(&random_move(&mut dice, &squares, length), &goal)).collect();
        let text = text(&goal, &moves, &starts);
        let definition = Definition::read(&input(&text)).unwrap();

        for (number, start) in starts.iter().enumerate() {
            let next = |row: &Row| moves.iter().map(|sources| apply(sources, row)).collect::<Vec<_>>();
            let fewest = pathfinding::prelude::bfs(start, next, |row| *row == goal).map(|route| route.len() - 1);
            let long = definition.puzzle::<LongRow>(number).unwrap();
            let report = solve(&long, AStar::default()).unwrap();
            assert_eq!(report.cost.map(|cost| cost as usize), fewest, "{text}");
            let end = report.moves.iter().fold(start.clone(), |row, &mv| apply(&moves[usize::from(mv)], &row));
            assert!(fewest.is_none() || end == goal, "{text}");
            if kinds > length - 1 {
                assert_eq!(long.is_unsolvable(&long.start()), fewest.is_none(), "{text}");
            }
            if let Some(short) = definition.puzzle::<ShortRow>(number) {
                let engine = Derived::new(IdaStar::default()).states(300);
                assert_eq!(solve(&short, engine).unwrap().cost, report.cost, "{text}");
                check(&short, Limits::default().nodes(50)).assert_sound();
            }
            *if fewest.is_some() { &mut solved } else { &mut refused } += 1;
        }
    }
    assert!(solved > 200 && refused > 200, "{solved} and {refused}");
}

#[test]
fn the_shipped_cube_has_the_published_counts_of_states() {
    let definition = Definition::read(&input(include_str!("../../../configs/permutations/cube.txt"))).unwrap();
    let cube = definition.puzzle::<LongRow>(0).unwrap();
    let next = |row: &LongRow| moves_from(&cube, row).into_iter().map(|(_, next)| (next, 1));
    let mut counts = HashMap::new();
    for item in pathfinding::prelude::dijkstra_reach(&cube.start(), next).take_while(|item| item.total_cost < 6) {
        *counts.entry(item.total_cost).or_insert(0) += 1;
    }
    assert_eq!([0, 1, 2, 3, 4, 5].map(|depth| counts[&depth]), [1, 9, 54, 321, 1847, 9992]);
}

#[test]
fn a_start_outside_a_huge_group_is_refused_without_a_search() {
    // Turning the row, and a cycle of three, are both even on an odd number of squares.
    let goal = Row::from_iter(0..101);
    let moves = [(1..101).chain([0]).collect(), [1, 2, 0].into_iter().chain(3..101).collect()];
    let starts = [[1, 0, 2, 3], [1, 0, 3, 2]].map(|first| first.into_iter().chain(4..101).collect());
    let definition = Definition::read(&input(&text(&goal, &moves, &starts))).unwrap();
    let solver = Solver::new(AStar::default()).limits(Limits::default().nodes(1));
    let statuses = [0, 1].map(|start| solver.solve(&definition.puzzle::<LongRow>(start).unwrap()).unwrap().status);
    assert!(matches!(statuses, [Status::Unsolvable, Status::Stopped(_)]), "{statuses:?}");

    let ran = run(&["--puzzle", "Permutation"], text(&goal, &moves, &starts[..1]));
    assert!(ran.status == 1 && ran.err.contains("outside the group"), "{}", ran.err);
}

#[test]
fn cycles_send_pieces_forwards_and_lists_name_their_sources() {
    let answer = |text: &str| run(&["--puzzle", "Permutation"], text).out;
    assert_eq!(answer("goal: a b c\nmove r: (0 1 2)\nstart: b c a\nstart: c a b"), "r\nr r\n");
    assert_eq!(answer("goal: a b c\nmove r: 1 2 0\nstart: b c a\nstart: c a b"), "r r\nr\n");
    assert_eq!(answer("Goal: [1, 2, 3]\nMove r: (0,1,2)  # turn\nStart: [2, 3, 1]"), "r\n");
    assert_eq!(answer("start: . # .\nmove r: (0 1 2)\ngoal: . . #"), "r\n");
    assert_eq!(answer("goal:\n1 2\n3 4\nmove x: (0 3)\nstart:\n4 2\n3 1"), "x\n");
    assert_eq!(answer("goal: a b\nmove x: (0 1)"), "\n");
}

#[test]
fn a_mistake_gets_its_line_and_a_fix() {
    for (rest, parts) in [
        ("move x: (0 1)\nstart: a b d", ["line 3", "no piece `d`"]),
        ("move x: (0 1)\nstart: a b b", ["line 3", "fewer of `c`"]),
        ("move x: (0 1)\nstart: a b", ["line 3", "has 2 pieces"]),
        ("move x: 1 2 3", ["line 2", "from 0 to 2"]),
        ("move x: 1 0", ["line 2", "lists 2 squares"]),
        ("move x: 1 1 0", ["line 2", "comes twice"]),
        ("move x: (0 1)(1 2)", ["line 2", "share no square"]),
        ("move x: (0 1", ["line 2", "no `)`"]),
        ("move x: (0 1)\nmove x: (1 2)", ["line 3", "already on line 2"]),
        ("move x: (0 1)\nstrat: b a c", ["line 3", "`start: pieces`"]),
        ("move x: (0 1)\nmvoe y: (1 2)", ["line 3", "`move NAME: squares`"]),
        ("goal: c b a", ["line 2", "already a goal"]),
        ("start: b a c", ["no move", "add a line"]),
    ] {
        run(&["--puzzle", "Permutation"], format!("goal: a b c\n{rest}")).assert_refused(&parts);
    }
    run(&["--puzzle", "Permutation"], text(&Row::from_iter(0..1025), &[], &[])).assert_refused(&["limit of 1024"]);
    run(&["--puzzle", "Permutation(layout: \"0 5\")"], "goal: a b\nmove x: 1 0").assert_refused(&["square 5"]);
}

#[test]
fn auto_derives_tables_repeats_and_names_an_engine_that_runs() {
    let reports = |engine: &str| {
        let cache = tempfile::tempdir().unwrap();
        let arguments = ["--puzzle=Permutation", "--input=benches/data/topspin.txt", "--instance=1", "--json"];
        finish(command(&arguments).args(["--engine", engine]).env("XDG_CACHE_HOME", cache.path()), "").reports()
    };
    let [first, second] = [(); 2].map(|()| reports("Auto").remove(0));
    assert!(["moves", "expanded", "chosen"].iter().all(|&field| first[field] == second[field]), "{first} {second}");
    assert!(first["chosen_because"].as_str().unwrap().contains("a table of"), "{first}");
    let named = reports(first["chosen"].as_str().unwrap()).remove(0);
    assert!(named["cost"] == first["cost"] && named["proof"] == "cheapest" && first["proof"] == "cheapest", "{named}");
}

#[test]
fn the_test_of_the_group_gives_way_to_a_limit() {
    use puzzle_search::engines::Bfs;
    use puzzle_search::{Limits, Reason, Solver, Status};
    // Every move puts the pairs of squares in an even order, and the start swaps two.
    let goal: Vec<_> = (0..126).map(|piece| piece.to_string()).collect();
    let cycle = |first: usize| (first..126).step_by(2).map(|square| square.to_string()).collect::<Vec<_>>().join(" ");
    let moves = format!("move turn: ({})({})\nmove three: (0 2 4)(1 3 5)\nmove flip: (0 1)", cycle(0), cycle(1));
    let text = format!("goal: {}\n{moves}\nstart: 2 3 0 1 {}", goal.join(" "), goal[4..].join(" "));
    let definition = Definition::read(&crate::input(&text)).unwrap();
    let puzzle = definition.puzzle::<LongRow>(0).unwrap();
    let status = |limits| Solver::new(Bfs::default()).limits(limits).solve(&puzzle).unwrap().status;
    assert_eq!(status(Limits::default().time(std::time::Duration::ZERO)), Status::Stopped(Reason::Time));
    assert_eq!(status(Limits::default()), Status::Unsolvable);
}
