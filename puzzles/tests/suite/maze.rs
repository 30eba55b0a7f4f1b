use std::collections::HashSet;

use puzzle_search::check::check;
use puzzle_search::engines::{AStar, Bfs, Bidirectional};
use puzzle_search::puzzle::Dice;
use puzzle_search::{Limits, solve};
use puzzle_solve::maze::Maze;

use crate::{input, run};

type Cell = (i32, i32);

/// Draws a random maze with cells of a random size and markers on random sides. Also returns its fewest steps.
fn random_maze(seed: u64) -> (String, Option<u32>) {
    let mut dice = Dice::new(seed);
    let [rows, cols, high, wide] = [6, 6, 2, 4].map(|most| 1 + dice.below(most) as i32);
    let (post, in_gap) = (['+', 'o'][dice.below(2)], dice.below(2) as i32);
    let is_inside = |(row, col): Cell| (0..rows).contains(&row) && (0..cols).contains(&col);
    let ring: Vec<Cell> = (0..rows)
        .flat_map(|row| [(row, -1), (row, cols)])
        .chain((0..cols).flat_map(|col| [(-1, col), (rows, col)]))
        .collect();
    let first = dice.below(ring.len());
    let doors = [ring[first], ring[(first + 1 + dice.below(ring.len() - 1)) % ring.len()]];

    // Each passage is a cell and the one below it or to its right.
    let (mut open, mut canvas) =
        (HashSet::new(), vec![vec![' '; (cols * (wide + 1) + 3) as usize]; (rows * (high + 1) + 3) as usize]);
    let mut paint = |y: i32, x: i32, mark| canvas[(y + 1) as usize][(x + 1) as usize] = mark;
    for (row, col) in (0..=rows).flat_map(|row| (0..=cols).map(move |col| (row, col))) {
        let (y, x) = (row * (high + 1), col * (wide + 1));
        paint(y, x, post);
        for (other, exists) in [((row - 1, col), col < cols), ((row, col - 1), row < rows)] {
            let is_outer = !is_inside(other) || !is_inside((row, col));
            if doors.contains(&other) || doors.contains(&(row, col)) || dice.below(10) < if is_outer { 1 } else { 6 } {
                open.extend([(other, (row, col)), ((row, col), other)]);
            } else if exists && other.0 < row {
                (1..=wide).for_each(|step| paint(y, x + step, '-'));
            } else if exists {
                (1..=high).for_each(|step| paint(y + step, x, '|'));
            }
        }
    }
    for ((row, col), mark) in doors.into_iter().zip(['I', 'U']) {
        let along = |at: i32, cells: i32, size: i32| {
            if at < 0 { in_gap - 1 } else { at * (size + 1) + 1 - if at == cells { in_gap } else { 0 } }
        };
        paint(along(row, rows, high), along(col, cols, wide), mark);
    }
    let steps = |&(row, col): &Cell| {
        let is_allowed = |to: &Cell| {
            open.contains(&((row, col), *to)) && (is_inside(*to) || (*to == doors[1] && is_inside((row, col))))
        };
        [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
            .into_iter()
            .filter(is_allowed)
            .collect::<Vec<_>>()
    };
    let fewest =
        pathfinding::prelude::bfs(&doors[0], steps, |&cell| cell == doors[1]).map(|route| route.len() as u32 - 1);
    (canvas.iter().map(|line| String::from_iter(line) + "\n").collect(), fewest)
}

#[test]
fn drawings_of_any_cell_size_read_as_they_were_built() {
    for (text, fewest) in (0..3000).map(random_maze) {
        let maze = Maze::default().read(&input(&text)).unwrap_or_else(|failure| panic!("{failure}\n{text}")).remove(0);
        assert_eq!(solve(&maze, Bfs::default()).unwrap().cost, fewest, "\n{text}");
        assert_eq!(solve(&maze, AStar::default()).unwrap().cost, fewest, "\n{text}");
        assert_eq!(solve(&maze, Bidirectional::default()).unwrap().cost, fewest, "\n{text}");
        check(&maze, Limits::default()).assert_sound();
    }
}

#[test]
fn other_drawings_give_the_right_arrows() {
    for (puzzle, text, answer) in [
        ("Maze", "+--+--+--+\n|S       |\n+        +\n|  |G   G|\n+--+--+--+", ">v"),
        ("Maze", "+-S-+---+\n|       |\n+---+-E-+", "v>v"),
        ("Maze", " ####\nS   #\n ## #\nE   #\n ####", ">>>vv<<<"),
        ("Maze", "S    \n ### \n E ##", "vv>"),
        ("Maze", "#####\nS.#.#\n#...E\n#####", ">v>>>"),
        ("Maze(start: (0, 1), goal: (0, 0))", "o---o---o\n|       |\no---o---o", "<"),
        ("Maze(start: (0, 0), goal: (0, 0))", "+-+\n| |\n+-+", ""),
    ] {
        assert_eq!(run(&["--puzzle", puzzle], text).out, format!("{answer}\n"), "{text}");
    }
    assert_eq!(run(&["--puzzle", "Maze"], "##S\nE##").status, 1, "nothing wraps around an edge");
}

#[test]
fn a_doubtful_drawing_is_refused_at_its_place() {
    for (puzzle, text, parts) in [
        ("Maze", "+--+--+--+\nI | |\n+ +--+ +\n| U\n+--+--+--+", &["line 2", "collapsed"][..]),
        ("Maze", "#######\nS #\n# # #\n# E\n#######", &["collapsed"]),
        ("Maze", "+--+--+\nI   | U\n+--+--+", &["line 2, column 5", "between two posts"]),
        ("Maze", "+--+--+\nI     U\n+- +--+", &["line 3", "partly"]),
        ("Maze", " +--+\nI|  U\n +--+", &["line 2", "no gap"]),
        ("Maze", "+--+--+\nI  ?  U\n+--+--+", &["line 2, column 4", "`?`"]),
        ("Maze", "#####\nS S E\n#####", &["second start"]),
        ("Maze(start: (0, 0))", "###\n# E\n###", &["start", "wall"]),
        ("Maze(goal: (9, 0))", "###\nS #\n###", &["goal", "outside"]),
    ] {
        run(&["--puzzle", puzzle], text).assert_refused(parts);
    }
}
