//! Tiles and 2048 in every layout of a table: read whole, or refused at the right place.

use crate::run;

/// The same cells, where "" is an empty square, in each way that people write a table.
fn layouts(rows: &[&[&str]]) -> Vec<String> {
    let joined = |empty: &str, [before, between, after]: [&str; 3], row_gap: &str| {
        let row = |row: &&[&str]| {
            let cells: Vec<_> = row.iter().map(|cell| if cell.is_empty() { empty } else { cell }).collect();
            format!("{before}{}{after}", cells.join(between))
        };
        rows.iter().map(row).collect::<Vec<_>>().join(row_gap)
    };
    let mut all = Vec::new();
    for empty in ["0", "_", "__", ".", "-", "x"] {
        all.extend(
            [" ", "   ", "\t", "\t\t", ",", ", ", ";", " | "].map(|between| joined(empty, ["", between, ""], "\n")),
        );
    }
    for empty in ["0", ""] {
        all.extend([",", ";", "\t"].map(|between| joined(empty, ["", between, ""], "\n")));
        let (rule, cols) = (format!("{}+", "+---".repeat(rows[0].len())), rows[0].len());
        let (barred, air) = (|gap: &str| joined(empty, ["| ", " | ", " |"], gap), format!("{}|", "|   ".repeat(cols)));
        all.extend([
            barred("\n"),
            format!("{rule}\n{}\n{rule}", barred(&format!("\n{rule}\n"))),
            format!("{rule}\n{air}\n{}\n{air}\n{rule}", barred(&format!("\n{air}\n{rule}\n{air}\n"))),
            format!("┌───┬───┐\n{}\n└───┴───┘", joined(empty, ["│ ", " │ ", " │"], "\n├───┼───┤\n")),
            barred("\n").replacen('\n', &format!("\n{}|\n", "|---".repeat(cols)), 1),
            joined(empty, ["[", "][", "]"], "\n"),
            joined(empty, ["\"", "\",\"", "\""], "\r\n"),
            joined(empty, ["", ",", "  # 1 2 3 4"], "\n"),
        ]);
    }
    let (height, width) = (rows.len(), rows[0].len());
    let [spaced, csv] = [" ", ","].map(|between| joined("0", ["", between, ""], "\n"));
    all.extend([
        format!("[{}]", joined("0", ["[", ", ", "]"], ", ")),
        format!("[{}]", joined("0", ["[", " ", "]"], "\n ")),
        format!("board = np.array([{}])", joined("0", ["[", ", ", "]"], ",\n    ")),
        format!("int board[{height}][{width}] = {{\n{},\n}};", joined("0", ["  {", ", ", "}"], ",\n")),
        format!("[{}]", joined("0", ["", " ", ""], "; ")),
        format!("{{\"board\": [{}]}}", joined("0", ["[", ",", "]"], ",")),
        joined("0", ["", " ", ""], " / "),
        joined("0", ["", ",", ","], "\n"),
        joined("0", ["", " ", ""], "\n\n"),
        joined("0", ["", " ", " // 8 4"], "\n"),
        joined("0", ["| ", " ", " |"], "\n"),
        format!("{height} {width}\n{spaced}"),
        format!("{height}x{width}\n\n{csv}"),
        format!("Size: {height} x {width}\nStart:\n{spaced}"),
        format!("Score: 4 Best: 8\nMove 12 of 30\n{spaced}\nGood luck!"),
        format!("Start: {spaced}"),
        format!("sep=,\n{csv}"),
        joined("0", ["", ".0,", ".0"], "\n"),
        joined("0", ["", ". ", "."], "\n"),
        format!("My board{0}\n{0}\n{csv}\n{0}", ",".repeat(width - 1)),
        spaced.replacen('\n', "\n\n", 1),
        spaced.replacen('\n', "\n# a remark\n", 1),
    ]);
    all
}

/// What the summaries say was read, and the answers.
fn read(puzzle: &str, text: &str) -> (Vec<String>, String) {
    let more: &[&str] =
        if puzzle.starts_with("Game") { &["--steps", "0", "--engine", "Expectimax(depth: 1)"] } else { &[] };
    let ran = run(&[&["--puzzle", puzzle, "--input", "-"], more].concat(), text);
    assert_eq!(ran.status, 0, "{text}\n{}", ran.err);
    let description = |line: &str| {
        Some(
            line.split_once("; ")?
                .1
                .rsplit_once(" (Expectimax")
                .or(line.split_once("; ")?.1.rsplit_once(" ("))?
                .0
                .split("; skipped")
                .next()?
                .to_owned(),
        )
    };
    (ran.err.lines().filter_map(description).collect(), ran.out)
}

#[test]
fn every_layout_reads_like_the_plain_one() {
    // With tuples of its own it does not load the built-in weights, hundreds of times.
    let game = "Game2048(tuples: [[0]])";
    let boards: [(&str, &[&[&str]], &str); 5] = [
        ("Tiles", &[&["1", "2", "3"], &["4", "", "5"], &["7", "8", "6"]], "3x3 board, goal BlankLast"),
        ("Tiles", &[&["", "1", "2", "3"], &["5", "6", "7", "4"], &["9", "10", "11", "8"]], "3x4 board, goal BlankLast"),
        (
            game,
            &[&["", "", "", ""], &["", "", "", "64"], &["", "8", "2", "4"], &["", "4", "8", "2"]],
            "4x4 board, from 7 tiles",
        ),
        (
            game,
            &[&["", "", "2", ""], &["", "", "", ""], &["2", "", "", ""], &["", "", "", ""]],
            "4x4 board, from 2 tiles",
        ),
        (game, &[&["2", "4", "", "", ""], &["1024", "", "", "", ""]], "2x5 board, from 3 tiles"),
    ];
    for (puzzle, rows, description) in boards {
        let layouts = layouts(rows);
        let plain = read(puzzle, &layouts[0]);
        assert_eq!(plain.0, [description]);
        for text in layouts {
            assert_eq!(read(puzzle, &text), plain, "\n{text}");
        }
    }
}

#[test]
fn tiles_take_their_boards_and_goals_from_labels_and_options() {
    for (puzzle, text, answers) in [
        ("Tiles", "123405786\n123456078", "RD\nRR\n"),
        ("Tiles", "123\n4_5\n786", "RD\n"),
        ("Tiles", "1 2 3\n4   5\n7 8 6", "RD\n"),
        ("Tiles", "1 2 3\n4 9 5\n7 8 6", "RD\n"),
        ("Tiles", "1,2,3,4,5,6,7,8,", "\n"),
        ("Tiles", "2\n1 2 3 4 0 5 7 8 6\n1 2 3 4 5 6 0 7 8 # two to the right\n#1 2 3 4 5 6 7 0 8", "RD\nRR\n"),
        ("Tiles", "7  1 2 3 4 0 5 7 8 6\n100  1 2 3 4 5 6 0 7 8", "RD\nRR\n"),
        ("Tiles", "1) 1 2 3 4 0 5 7 8 6\n2: 1 2 3 4 5 6 0 7 8", "RD\nRR\n"),
        ("Tiles", "2 3\n1 2 3 4 0 5", "R\n"),
        ("Tiles", "3 2\n1 2\n3 0\n5 4\n2 2\n1 2\n0 3", "D\nR\n"),
        ("Tiles", "2 3\n1 2 3\n4 0 5\n3 3\n1 2 3\n4 5 0\n7 8 6", "R\nD\n"),
        ("Tiles", "Start:\n1 2\n3 0\nGoal:\n1 2\n0 3", "L\n"),
        ("Tiles", "# goal\n1 2\n0 3\n\n# easy\n1 2\n3 0\n\n0 2\n1 3", "L\nD\n"),
        ("Tiles", "1 2 3 4 5 6 7 8 0 # start\n1 2 3 4 5 6 0 7 8 # goal", "LL\n"),
        ("Tiles", "initial_state = [1, 2, 3, 0]\ngoalState = [1, 0, 3, 2]", "U\n"),
        ("Tiles", "{\"start\": [[1, 2], [3, 0]], \"goal\": [[1, 0], [3, 2]]}", "U\n"),
        ("Tiles", "From: 123456780\nTo: 123456708\nFrom: 123456780\nTo: 123450786", "L\nU\n"),
        ("Tiles", "Reach the goal in 1 move\n1 2\n0 3", "R\n"),
        ("Tiles(goal: Snail)", "1 2 3\n8 4 5\n7 0 6", "RUL\n"),
        ("Tiles(goal: Snail)", "1 2 3 4\n12 13 14 5\n11 15 0 6\n10 9 8 7", "L\n"),
        ("Tiles(goal: Snail)", "1 2 3\n5 0 4", "L\n"),
        ("Tiles(goal: \"1 0 / 3 2\")", "1 2\n3 0", "U\n"),
        ("Tiles(goal: [1, 0, 3, 2])", "1 2\n3 0", "U\n"),
        ("Tiles(goal: Board([[1, 2, 0], [4, 5, 3]]))", "1 2 3\n4 5 0", "U\n"),
    ] {
        assert_eq!(read(puzzle, text).1, answers, "{text}");
    }
    assert_eq!(read("Tiles", "1 2 3 8 4 0 7 6 5\nGoal: 1 2 3 8 0 4 7 6 5").0, ["3x3 board, goal Snail"]);
    let ran = run(&["--puzzle", "Tiles"], "1 2 3 8 4 0 7 6 5");
    assert!(
        ran.status == 1 && ran.err.contains("the goal BlankLast; it can be solved for `Tiles(goal: Snail)`"),
        "{}",
        ran.err
    );
}

#[test]
fn columns_that_line_up_show_the_empty_cells() {
    assert_eq!(read("Game2048", "2     4\n   8  2").1, "2 0 4\n0 8 2\nscore 3\n");
    assert_eq!(read("Game2048", "        4\n  16  128").1, "  0   4\n 16 128\nscore 7\n");
    assert_eq!(read("Tiles", "1  2  3  4\n5  6  7  8\n9  10    11").1, "R\n");
}

#[test]
fn two_boards_stay_two() {
    let board = "2 0 0\n0 4 0\n0 0 8";
    let between = ["\n\n", "\nAfter a move:\n", "\n# next\n", "\n-----\n", "\n3 3\n", "\n3\n"];
    let mut texts = between.map(|between| [board, board].join(between)).to_vec();
    texts.extend([
        [board, board].join("\n,,\n").replace(' ', ","),
        "[[2,0,0],\n[0,4,0],\n[0,0,8]]\n".repeat(2),
        "{2,0,0,\n0,4,0,\n0,0,8}\n".repeat(2),
        "[[[2,0,0],[0,4,0],[0,0,8]],[[2,0,0],[0,4,0],[0,0,8]]]".to_owned(),
        "+-+-+-+\n|2| | |\n+-+-+-+\n| |4| |\n+-+-+-+\n| | |8|\n+-+-+-+\n".repeat(2),
    ]);
    for text in texts {
        assert_eq!(read("Game2048", &text).0, ["3x3 board, from 3 tiles"; 2], "{text}");
    }
    assert_eq!(read("Game2048", &"2 0 0 0 0 0 0 0 0 0 0 0 0 0 0 4\n".repeat(2)).0, ["4x4 board, from 2 tiles"; 2]);
    for (rows, boards) in [(2, 2), (4, 1)] {
        assert_eq!(read(&format!("Game2048(rows: {rows})"), "2 0 0 0\n4 0 0 0\n\n8 0 0 0\n2 0 0 0").0.len(), boards);
    }
}

#[test]
fn a_line_that_may_hold_cells_is_never_a_title() {
    for (puzzle, text, parts) in [
        ("Tiles", "1 2 3\n4 0 5\n7 8 6 is the last row of them all", ["line 3", "`is`"]),
        ("Tiles", "1 2 3\n4 0 5\n7 B G", ["line 3", "`B`"]),
        ("Tiles", "1 2 3\n4 0 5\n7 eight six", ["line 3", "`eight`"]),
        ("Tiles", "1 2 3\n4 0 5\n7", ["line 3", "2 to 5 rows"]),
        ("Tiles", "1 2 3\n4 0 5\n7 8 10", ["line 3", "10 is out"]),
        ("Tiles", "3\n1 2 3\n4 0 5", ["line 1", "3 rows of 3"]),
        ("Tiles", "4x4\n1 2 3\n4 0 5\n7 8 6", ["line 1", "4 rows of 4"]),
        ("Tiles", "1 2 3 4 0 5 7 8 6\n1 2 3 4 0 5 7 8", ["line 2", "8 numbers"]),
        ("Tiles", "Goal:\n1 2\n0 3", ["line 2", "no start"]),
        ("Tiles", "1 2 3\n4 0 5\nGoal:\n1 2\n0 3", ["line 1", "goal is 2x2"]),
        ("Tiles(goal: Snail)", "1 2\n3 0\nGoal:\n1 0\n3 2", ["line 4", "Snail"]),
        ("Tiles(goal: Snale)", "", ["`Snale`", "`Snail`"]),
        ("Tiles(goal: [1, 1, 2, 3, 4, 5, 6, 7, 0])", "", ["--puzzle", "twice"]),
        ("Game2048", "#REF!,0,0\n0,4,0\n2,8,2", ["line 1", "`#REF!`"]),
        ("Game2048", "2, 0, #N/A\n0, 4, 0\n2, 8, 2", ["line 1", "`#N/A`"]),
        ("Game2048", "#NAME?,,\n,4,\n2,8,2", ["line 1", "`#NAME?`"]),
        ("Game2048", "two,,4\n,4,\n2,8,2", ["line 1", "`two`"]),
        ("Tiles", "1 2 3\n4 0 5\nthe last row is 7, 8", ["line 3", "`the`"]),
        ("Tiles", "1 2 3\n4 0 5\n7.5 8.5 6.5", ["line 3", "`7.5`"]),
        ("Game2048", "NaN,NaN,NaN\n2,0,0\n0,4,0", ["line 1", "`NaN`"]),
        ("Game2048", "2,4,8,\n4,8,2,\n8,2,4,", ["line 1", "padding"]),
        ("Game2048", "2:,8,2\n0,4,0\n2,8,2", ["line 1", "`2:`"]),
        ("Game2048", "[[2, 8, 2:\n[0, 4, 0],\n[2, 8, 2]]", ["line 1", "`2:`"]),
        ("Game2048", "| 2 | 4 |\n|   | [ |\n| 2 | 4 |", ["line 2", "squares"]),
        ("Game2048", "NaN,,\n,4,\n2,8,2", ["line 1", "`NaN`"]),
        ("Game2048", ",,about 64\n,4,\n2,8,2", ["line 1", "`about 64`"]),
        ("Game2048", "two,,\n,4,\n2,8,2", ["line 2", "`two,,`"]),
        ("Game2048", "+---+---+\n|two|   |\n+---+---+\n| 2 |   |\n+---+---+\n| 2 | 4 |", ["line 2", "`two`"]),
        ("Game2048", "_ _ oops _\n2 0 0 0\n0 4 0 0", ["line 1", "`oops`"]),
        ("Game2048", "2 0 0 0\n0 4 0 0\n8 4 | 2 2", ["line 3", "`|`"]),
        ("Game2048", "3 5 7\n0 4 0\n2 8 2", ["line 1", "`3`"]),
        ("Game2048", "0 4 0\n2 8 2\n. . ?", ["line 3", "`?`"]),
        ("Game2048", "64\n0 4 0\n2 8 2", ["line 1", "64"]),
        ("Game2048", "4 4\n2 0 0 0\n2 8 2 0\n0 0 0 0", ["line 1", "4 rows of 4"]),
        ("Game2048", "2 2\n2 0\n4 0", ["line 1", "`rows`"]),
        ("Game2048", "2 0 0 0\n4 0 0 0\n\n8 0 0 0\n2 0 0 0", ["line 4", "another board"]),
        ("Game2048", ",,,\n,,,\n2,0,2,0\n4,4,8,2", ["line 1", "padding"]),
        ("Game2048", "2 0 0 | 0 0 2\n4 0 0 | 0 0 4\n8 0 0 | 0 0 8", ["line 1", "`|`"]),
    ] {
        run(&["--puzzle", puzzle, "--input", "-"], text).assert_refused(&parts);
    }
}
