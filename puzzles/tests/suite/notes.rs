//! Text around a puzzle is understood, refused at its line, or skipped aloud. It never changes the puzzle in silence.

use crate::{Ran, run};

const RING: &str = "goal: 1 2 3 4\nmove T: (0 1 2 3)\nmove S: (0 1)\n";
const MAZE: &str = "#######\n#S  # #\n# # # #\n# #  E#\n#######\n";
const START: &str = "4 1 3\n7 2 6\n5 8 0\n";
const GOAL: &str = "1 2 3\n4 0 6\n7 5 8\n";
const BOARD: &str = "2 0 4 8\n0 16 0 2\n4 0 0 32\n0 2 0 64\n";

fn solve(puzzle: &str, text: &str) -> Ran {
    let more: &[&str] =
        if puzzle.starts_with("Game") { &["--steps", "0", "--engine", "Expectimax(depth: 1)"] } else { &["--json"] };
    run(&[&["--puzzle", puzzle, "--input", "-"], more].concat(), text)
}

#[track_caller]
fn assert_costs(puzzle: &str, text: &str, costs: &[u64]) {
    let ran = solve(puzzle, text);
    let found: Vec<_> = ran.reports().iter().map(|report| report["cost"].as_f64().map(|cost| cost as u64)).collect();
    assert_eq!(found, costs.iter().copied().map(Some).collect::<Vec<_>>(), "{text}\n{}", ran.err);
}

#[test]
fn a_line_that_may_be_part_of_any_puzzle_is_refused() {
    let map = "type octile\nheight 1\nwidth 3\nmap\n...\n";
    let puzzles = [
        ("Permutation", RING),
        ("Maze", MAZE),
        ("Tiles", START),
        ("Game2048", BOARD),
        ("Seals", "D#*a\n"),
        ("Grid(start: (0, 0), goal: (2, 0))", map),
    ];
    for (puzzle, clean) in puzzles {
        for line in ["exit = (4, 9)", "from 4,9 to 4,5", "num_blanks: 2", "wrap: true", "U2 := U*U", "Goal: top left"] {
            solve(puzzle, &format!("{line}\n\n{clean}")).assert_refused(&["line "]);
        }
        for note in
            ["Level 3: the long way", "Author: anon", "Saved 2024-01-02 12:30", "Score: 412", "Best found so far"]
        {
            let ran = solve(puzzle, &format!("{note}\n\n{clean}"));
            assert!(
                ran.status == 0 && ran.err.contains(&format!("skipped line 1 `{note}`")),
                "{puzzle}, {note}: {}",
                ran.err
            );
        }
        assert!(!solve(puzzle, clean).err.contains("skipped"), "{puzzle}");
    }
}

#[test]
fn permutations_as_people_write_them() {
    for (text, costs) in [
        ("goal: 1 2 3 4\nmove F2: [[0, 1], [2], [3]]\nmove F4: [[0, 3], [1, 2]]\nstart: 4 3 2 1", &[1][..]),
        ("goal: a b c d\nmove T: [[0, 1, 2, 3]]\nstart: b c d a", &[1]),
        ("goal: a b c d\nmove X: ((0, 3), (1, 2))\nmove Y: [(0, 1)]\nstart: d c b a", &[1]),
        ("goal: UUFFRR\nmove y: (0 2 4)(1 3 5)\nstart: FFRRUU\nstate: RR UU FF", &[1, 2]),
        (&format!("{RING}scramble: T\nscramble: S"), &[3, 1]),
        (&format!("{RING}scramble: T\nstart: 4 1 2 3\nSolution: T T T"), &[3]),
    ] {
        assert_costs("Permutation", text, costs);
    }
    for line in [
        "move X: [[0, 3], [1, 2]]",
        "T2 = T T",
        "move T2 = T*T",
        "alg: T S",
        "T S T",
        "4123",
        "metric: STM",
        "scramble: T U",
    ] {
        solve("Permutation", &format!("{RING}\n{line}\n")).assert_refused(&["line 5"]);
    }
    solve("Permutation", &format!("{RING}scramble: T\nstart: 2 1 3 4"))
        .assert_refused(&["line 4", "none of the starts"]);
}

#[test]
fn a_goal_of_tiles_is_known_by_its_label_or_the_label_is_refused() {
    for text in [
        format!("Initial matrix:\n{START}\nFinal matrix:\n{GOAL}"),
        format!("Type the start state matrix\n{START}\nType the goal state matrix\n{GOAL}"),
        format!("{START}Initial state\n\n{GOAL}Goal state\n"),
        format!("{START}\nGoal state\n(the blank is zero)\n{GOAL}"),
        format!("Before\n{START}After\n{GOAL}"),
    ] {
        assert_costs("Tiles", &text, &[6]);
    }
    for text in [
        format!("Start:\n{START}\nGaol:\n{GOAL}"),
        format!("{START}\nTraget\n{GOAL}"),
        format!("Start:\n{START}\nAim:\n{GOAL}"),
        format!("{START}\nNow type the goal please\n{GOAL}"),
        format!("{START}\n{GOAL}Goal\n"),
    ] {
        solve("Tiles", &text).assert_refused(&["label"]);
    }
    assert_costs("Tiles", &format!("Easy:\n{GOAL}\nHard:\n{START}"), &[2, 8]);
    assert_costs("Tiles", "1-2-3/4-_-5/7-8-6\n1-2-3/4-_-5\n", &[2, 1]);
    assert_costs("Tiles", "1-2-3\n4-_-5\n7-8-6\n", &[2]);
    solve("Tiles(goal: BlankLast)", &format!("{START}Goal:\n{GOAL}")).assert_refused(&["line 5", "not the option's"]);
    let rows: Vec<_> =
        (0..9).map(|row| (1..=9).map(|col| format!("{:3}", (9 * row + col) % 81)).collect::<String>()).collect();
    solve("Tiles", &rows.join("\n")).assert_refused(&["9x9"]);
}

#[test]
fn a_maze_is_held_to_the_lines_around_it() {
    for (puzzle, text, costs) in [
        ("Maze", format!("2\n5 7\n{MAZE}3 6\n######\n#S  E#\n######\n0 0\n"), &[6, 3][..]),
        ("Maze(wall: '1')", "2 3\nS 0 E\n1 1 1\n3 2\nS 1\n0 1\n0 E\n".to_owned(), &[2, 3]),
        ("Maze", format!("2x3\n{MAZE}"), &[6]),
        ("Maze", format!("width: 7\nheight: 5\nstart: (1, 1)\ngoal: (5, 3)\n{MAZE}"), &[6]),
        ("Maze", "3 5\nS #  \n  #  \n    E\n".to_owned(), &[6]),
        ("Maze", "3 4\nS   \n### \nE   \n".to_owned(), &[8]),
        ("Maze", "#####\n#####\n     \n#####\n#####\n".to_owned(), &[4]),
        ("Maze", "#####\n     \n#####\n".to_owned(), &[4]),
        ("Maze", "# #\n# #\n# #\n".to_owned(), &[2]),
    ] {
        assert_costs(puzzle, &text, costs);
    }
    for (text, part) in [
        (format!("6 7\n{MAZE}"), "5 rows of 7"),
        (format!("width: 9\n{MAZE}"), "size"),
        (format!("start: 3 1\n{MAZE}"), "Maze(start:"),
        (format!("1 1\n3 3\n5 7\n{MAZE}"), "line 1"),
        ("S # #      \n#          \n          #\n#       # E\n".to_owned(), "spaces"),
        ("#####\n\n#####\n".to_owned(), "blank line"),
    ] {
        solve("Maze", &text).assert_refused(&[part]);
    }
}

#[test]
fn a_2048_board_is_found_among_scores_and_padding() {
    let (plain, sized) = (solve("Game2048", BOARD).out, "Game2048(rows: 4, cols: 4)");
    let csv = "2,,4,8\n,16,,2\n4,,,32\n,2,,64\n";
    for (puzzle, text) in [
        (
            "Game2048",
            format!("┌─────────────┐\n│             │\n│ POINTS: 412 │\n│ TURNS:   57 │\n└─────────────┘\n{BOARD}"),
        ),
        ("Game2048", format!("| SCORE | BEST |\n|-------|------|\n|   512 | 1024 |\n\n{BOARD}")),
        ("Game2048", format!("Score\n256\n{BOARD}")),
        ("Game2048", "___2 ____ ___4 ___8\n____ __16 ____ ___2\n___4 ____ ____ __32\n____ ___2 ____ __64\n".to_owned()),
        (sized, csv.replace('\n', ",\n")),
        (sized, csv.replace('\n', ",\n").replace(',', "\t")),
        (sized, format!("{csv},,,\n,,,\n")),
        (sized, format!(",,,,\n,{}", csv.trim_end().replace('\n', "\n,"))),
    ] {
        let ran = solve(puzzle, &text);
        assert_eq!(ran.out, plain, "{text}\n{}", ran.err);
    }
    assert_eq!(
        solve("Game2048", "|__2_|_16_|\n|____|____|\n|__4_|____|\n").out,
        solve("Game2048", "2 16\n0 0\n4 0\n").out
    );
    for text in [csv.replace('\n', ",\n"), format!("{csv},,,\n,,,\n"), "2,0,0,4,2,0,8,0,0\n".repeat(2)] {
        solve("Game2048", &text).assert_refused(&["`rows` and `cols`"]);
    }
    assert_eq!(
        solve("Game2048(rows: 3, cols: 3)", &"2,0,0,4,2,0,8,0,0\n".repeat(3)).err.matches("3x3 board").count(),
        3
    );
}

#[test]
fn the_stations_of_a_warehouse_are_land() {
    assert_costs("Grid(start: (0, 0), goal: (4, 0))", "type octile\nheight 1\nwidth 5\nmap\nESer.\n", &[4]);
}

#[test]
fn a_route_is_read_as_people_type_it_and_what_is_no_move_is_bad_input() {
    let rings = "goal: 1 2 3 4 5 6\nmove L: (0 1 2 3)\nmove L': (3 2 1 0)\nmove R: (2 3 4 5)\nmove R': (5 4 3 2)\nstart: 3 6 4 2 1 5";
    let tiles = "1 2 3\n0 4 5\n7 8 6";
    for (puzzle, text, status, routes) in [
        (
            "Permutation",
            rings,
            0,
            &["L R’ L", "l r' l", "(L R') L // last", "L R' L (3f*)", "Solution: [L, R', L]", "1. L\n2. R'\n3. L"][..],
        ),
        ("Permutation", rings, 2, &["(L R')2", "[L, R]", "L r' L", "L R2", "L R' L and done"]),
        ("Tiles", tiles, 0, &["rrd", "right, right, down", "→→↓", "['R', 'R', 'D']"]),
        ("Tiles", tiles, 1, &["rrr", "L", "R"]),
        ("Tiles", tiles, 2, &["4 5 6", "RRX"]),
        ("Maze", MAZE, 0, &["RRDDRR", "E E S S E E"]),
        ("Maze", MAZE, 1, &["^", "uu"]),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("puzzle.txt");
        std::fs::write(&file, text).unwrap();
        for route in routes {
            let ran = run(&["verify", "--puzzle", puzzle, "--input", file.to_str().unwrap(), "--route", "-"], route);
            assert_eq!(ran.status, status, "{route}: {}{}", ran.out, ran.err);
        }
    }
}
