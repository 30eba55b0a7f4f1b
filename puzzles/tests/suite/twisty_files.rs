//! twsearch's and ksolve's files, scrambles in cubers' notation, and the same things in our own format.

use puzzle_search::engines::Auto;
use puzzle_search::plugin::Notation;
use puzzle_search::puzzle::Dice;
use puzzle_search::{Limits, Puzzle, Solver};
use puzzle_solve::permutation::{LongRow, Permutation};

use crate::{Ran, input, run};

const CUBE: &str = include_str!("../../../benches/data/twisty/2x2x2.tws");
/// Three pieces with three orientations, of which `T` twists the one that leaves the first slot.
const SMALL: &str = "Set A 3 3\nSolved\nA\n1 2 3\nEnd\nMove T\nA\n2 1 3\n1 0 0\nEnd\nMove S\nA\n1 3 2\nEnd\n";

fn alone(text: &str) -> Ran {
    run(&["--puzzle", "Permutation"], text)
}

/// Solves the `starts` of a puzzle that is in a file.
fn with(puzzle: &str, options: &str, starts: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("puzzle.tws");
    std::fs::write(&file, puzzle).unwrap();
    run(&["--puzzle", &format!("Permutation(moves: {file:?}, {options})")], starts)
}

#[track_caller]
fn assert_answers(ran: Ran, answers: &str) {
    assert!(ran.status == 0 && ran.out == format!("{answers}\n"), "{:?} for {answers:?}: {}", ran.out, ran.err);
}

#[test]
fn each_kind_of_block_counts_and_twists_in_its_own_way() {
    // After `T`, the first piece is in the second slot with one twist.
    let positions =
        "Scramble one\nA\n2 1 3\n0 1 0\nEnd\nScrambleState two\nA\n1 0 2\n0 1 0\nEnd\nScrambleAlg three\nT S\nS\nEnd";
    let newer = "Name in twsearch's terms\nSet A 3 3\nStartState\nA\n0 1 2\n0 0 0\nEnd\n\
        MoveTransformation T\nA\n1 0 2\n0 1 0\nEnd\nMoveTransformation S\nA\n0 2 1\nEnd";
    for puzzle in [SMALL, newer] {
        let ran = with(puzzle, "", positions);
        assert!(ran.err.contains("\"two\"") || ran.err.contains("`two`"), "{}", ran.err);
        assert_answers(ran, "T'\nT'\nT'");
    }
    assert_answers(alone(&format!("{SMALL}{positions}")), "T'\nT'\nT'");
    assert_answers(with(SMALL, "", "T2\nT3\nT4\nT2'"), "T2'\nT3\nT2\nT2");
}

#[test]
fn equal_pieces_and_free_orientations_are_solved_either_way() {
    let solved_as = |rows: &str| SMALL.replacen("1 2 3\n", rows, 1);
    assert_answers(with(&solved_as("1 2 2\n"), "", "S\nT"), "\nT'");
    assert_answers(with(&solved_as("1 2 3\n? ? 0\n"), "", "T2\nScramble s\nA\n1 2 3\n2 ? 0\nEnd"), "\n");
    assert_answers(with(&solved_as("1 2 3\n1 2 0\n"), "", "Scramble s\nA\n2 1 3\n2 2 0\nEnd"), "T'");
    with(&solved_as("1 2 3\n"), "", "Scramble s\nA\n1 2 3\n2 ? 0\nEnd").assert_refused(&["line 3", "`?`"]);
}

#[test]
fn sequences_aliases_and_rotations() {
    let puzzle = format!("{CUBE}\nMoveSequence W R U\nMoveAlias Right R\nMoveSequence x R F\nMoveSequence UFv U F\n");
    assert_answers(with(&puzzle, "", "R U R U\nRight'\nx\nUFv'"), "W2'\nR\nF' R'\nU F");
    let ran = with(&format!("{SMALL}Move y\nA\n2 3 1\nEnd").replace("1 3 2", "1 2 3"), "", "y");
    assert!(ran.status == 1 && ran.err.contains("turns the whole puzzle"), "{}", ran.err);
}

#[test]
fn scrambles_are_read_as_cubers_write_them() {
    for (written, plain) in [
        ("R U’ F2'", "R U' F2"),
        ("RU'F2R", "R U' F2 R"),
        ("3. R, U3, F^-1 (3f*)", "R U' F'"),
        ("(R U)2 // twice", "R U R U"),
        ("(R U')' F", "U R' F"),
        ("[R, U]", "R U R' U'"),
        ("[F: [R, U]]", "F R U R' U' F'"),
        ("[R, U, F]", "R U F"),
        ("Scramble 7: R*U^2", "R U2"),
        ("(R U)1500000001", "R U"),
    ] {
        assert_answers(with(CUBE, "", written), with(CUBE, "", plain).out.trim_end());
    }
    for (written, parts) in [
        ("R\nR Uw", ["line 2, column 3", "no move is named `Uw`"]),
        ("R (U F", ["column 3", "not closed"]),
        ("R U) F", ["column 4", "closes none"]),
        ("R U99999999999", ["column 3", "no move is named"]),
        ("ScrambleAlg a\nR U", ["line 1", "has no `End`"]),
        ("# Nothing yet\n", ["standard input", "no scramble"]),
        ("MaxDepth 9\nR", ["line 1", "`--depth`"]),
        (&"(".repeat(100_000), ["line 1", "limit of 64"]),
    ] {
        with(CUBE, "", written).assert_refused(&parts);
    }
    // A name with a number is no power of another.
    let numbered = "goal: a b c\nmove F: (0 1 2)\nmove F2: (0 1)\nmove T1: (1 2)\n";
    for scramble in ["F3", "T12"] {
        with(numbered, "", scramble).assert_refused(&["no move is named"]);
    }
}

#[test]
fn quarter_turns_cost_one_each_and_two_are_written_as_one_word() {
    let ran = with(CUBE, "metric: Quarter", "R2 U");
    assert!(ran.err.contains("cost 3"), "{}", ran.err);
    assert_answers(ran, "U' R2");
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("cube.tws");
    std::fs::write(&file, format!("{CUBE}\nScrambleAlg a\nR2 U\nEnd")).unwrap();
    let verify = [
        "verify",
        "--puzzle",
        "Permutation(metric: Quarter)",
        "--input",
        file.to_str().unwrap(),
        "--route",
        "-",
        "--json",
    ];
    assert_eq!(run(&verify, "U' R2").reports()[0]["cost"], 3);
}

#[test]
fn a_malformed_file_gets_its_line_and_a_fix() {
    for (from, to, parts) in [
        ("Set A 3 3", "Set A 3", ["line 1", "`Set EDGES 12 2`"]),
        ("Set A 3 3", "Set A 3 0", ["line 1", "at least 1"]),
        ("Set A 3 3", "Set A 400 3", ["line 1", "limit of 1024"]),
        ("Set A 3 3", "Set A 3 3\nSet A 1 1", ["line 2", "already a set"]),
        ("1 2 3\nEnd", "0 1 2\nEnd", ["line 4, column 1", "count from 1"]),
        ("1 2 3\nEnd", "1 2\nEnd", ["line 4", "has 2 numbers"]),
        ("1 2 3\nEnd", "1 2 3", ["line 5", "the `End` of line 2"]),
        ("2 1 3\n", "2 1\n", ["line 8", "has 2 numbers"]),
        ("2 1 3\n", "2 1 3 4\n", ["line 8", "has 4 numbers"]),
        ("2 1 3\n", "2 2 3\n", ["line 8, column 3", "comes twice"]),
        ("2 1 3\n", "2 1 4\n", ["line 8, column 5", "are 1 to 3"]),
        ("1 0 0\n", "3 0 0\n", ["line 9", "are 0 to 2"]),
        ("1 0 0\n", "? 0 0\n", ["line 8", "needs a number"]),
        ("1 0 0\n", "1 0 0\n0 0 0\n", ["line 10", "only a row"]),
        ("Move S\nA", "Move S\nB", ["line 12", "`B` is no set"]),
        ("Move S\nA\n", "Move S\n", ["line 12", "name a set"]),
        ("Move S", "Move T", ["line 11", "already on line 6"]),
        ("Move S", "Move", ["line 11", "a name of one word"]),
        ("Move S", "Mvoe S", ["line 11", "`Mvoe` is not understood"]),
        ("1 3 2\nEnd", "1 3 2", ["line 11", "has no `End`"]),
        ("Move S", "MoveSequence W T X\nMove S", ["line 11, column 18", "`X`"]),
        ("Move S", "Set B 1 1\nMove S", ["line 11", "move it up"]),
        ("Move S", "Illegal A 1 2\nMove S", ["line 11", "`Illegal` is not supported"]),
        ("Move S", "Ignore\nA\n0 0 1\nEnd\nMove S", ["line 11", "the same number"]),
        ("Move S", "Block\nA\n1 2\nEnd\nMove S", ["line 11", "bandaged"]),
    ] {
        alone(&SMALL.replacen(from, to, 1)).assert_refused(&parts);
    }
    with(SMALL, "", "Scramble s\nA\n1 1 3\nEnd").assert_refused(&["line 3", "more often"]);
    with(SMALL, "", "Scramble s\nA\n1 2 4\nEnd").assert_refused(&["line 3", "no such piece"]);
    with("Set A 3 3\nSolved\nEnd\nMove x\nEnd", "", "").assert_refused(&["puzzle.tws", "no move"]);
    with(CUBE, "phases: [\"U X\"]", "U").assert_refused(&["`phases`", "`X`"]);
    with(CUBE, "phases: [\"U\", \"U R\"]", "U").assert_refused(&["`U R`", "larger subgroup first"]);
}

#[test]
fn our_own_format_has_orientations_powers_and_moves_made_of_others() {
    // The same as `SMALL`.
    let small = "goal: 1 2 3\norientations: 3\nmove T: (0 1+1)\nmove S: 0 2 1\nmetric: half\n";
    assert_answers(alone(&format!("{small}start: 2 1+1 3")), "T'");
    assert_answers(with(small, "", "T2\n2 1+1 3\nstart: 2\n1+1 3\nscramble: T S"), "T2'\nT'\nT'\nS T'");
    assert_answers(alone(&format!("{}start: 1+2 2+1 3", small.replace("1 2 3", "1+? 2+? 3"))), "");
    for (rest, parts) in [
        ("start: 1+3 2 3", ["line 6", "from 0 to 2"]),
        ("start: 1+? 2 3", ["line 6", "give it one"]),
        ("metric: slice", ["line 6", "already set on line 5"]),
    ] {
        alone(&format!("{small}{rest}")).assert_refused(&parts);
    }
    let drawn = run(&["--puzzle", "Permutation", "--show"], small.replace("1 2 3", "a+1 b+2 c")).err;
    assert!(drawn.contains("a+1 b+2"), "{drawn}");
    alone(&small.replace(": 3\n", ": 3 3 2\n")).assert_refused(&["line 4", "another number of orientations"]);
    alone("goal: 1 2\nmove T: (0 1+1)").assert_refused(&["line 2", "`orientations: 3`"]);

    let ring = "goal: a b c d\nmove T: (0 1 2 3)\nmove S: (0 1)\n";
    assert_answers(alone(&format!("{ring}scramble: T'\nscramble: T2")), "T\nT T");
    for made in ["move X: T T", "move X: T2", "X := T^-2;", "move X: Y Y\nmove Y: T'"] {
        assert_answers(alone(&format!("{made}\n{ring}scramble: T T")), "X");
    }
    assert_answers(alone(&format!("{ring}move T': T'\nscramble: T")), "T'");
    alone(&format!("{ring}move X: Y\nmove Y: X")).assert_refused(&["line 4", "no move is named `Y`"]);
}

#[test]
fn wildcards_accept_any_piece() {
    let moves = "move T: (0 1 2 3)\nmove S: (2 3)\n";
    assert_answers(alone(&format!("goal: a ? * ?\n{moves}start: b c d a\nstart: a d c b")), "T\n");
    // A start that has only the goal's own words takes the two marks for two pieces.
    assert_answers(alone(&format!("goal: a ? * ?\n{moves}start: a * x y\nstart: a ? ? *")), "\nS");
    // One of the like pieces must end on a wildcard.
    assert_answers(alone(&format!("goal: a b ? ?\n{moves}start: a b a c\nstart: b c a a\nstart: b a a c")), "\nT\nS T");
    assert_answers(alone(&format!("goal: a b c d\n{moves}num_wildcards: 2\nstart: b a c d\nstart: c b d a")), "\nT");
    alone(&format!("goal: a b ? ?\n{moves}start: a x c d")).assert_refused(&["line 4", "fewer of `b`"]);
}

#[test]
fn a_line_of_stickers_is_a_position_and_never_moves() {
    let cube = include_str!("../../../configs/permutations/cube3.txt");
    let solved = cube.lines().find_map(|line| line.strip_prefix("goal: ")).unwrap();
    assert_answers(with(cube, "", &format!("{solved}\nU F")), "\nF' U'");
    with(cube, "", &solved[1..]).assert_refused(&["line 1", "has 53 pieces"]);
    with("goal: a b\nmove a: (0 1)\nmove b: (0 1)", "", "b a").assert_refused(&["line 1", "pieces or moves"]);
}

#[test]
fn no_damaged_file_panics_in_the_reader_or_in_the_search() {
    let own =
        "goal: a b+? ? c\norientations: 2\nmetric: half\nmove T: (0+1 1 2)\nmove S: 0 1+1 3 2\nmove X: [T, S2]'\n";
    let blocks = "Scramble s\nA\n2 1 3\n0 1 0\nEnd\nScrambleAlg a\n(T S')2\nEnd\n[T: S^-1] (3f)\n";
    let words = [
        " ",
        "\n",
        "0",
        "1",
        "2",
        "9",
        "?",
        "+",
        "'",
        "(",
        "]",
        ":",
        "^",
        "é",
        "T",
        "x",
        "End\n",
        "Move x\n",
        "99999999999999999999",
    ];
    let (mut dice, mut solved) = (Dice::new(1), 0);
    for round in 0..6000 {
        let mut texts = [[SMALL, blocks], [own, "start: c ? a+1 b\nb a c d\nT X2\n"]][round % 2].map(String::from);
        for _ in 0..1 + dice.below(2) {
            let text = &mut texts[dice.below(2)];
            let first = text.floor_char_boundary(dice.below(text.len()));
            text.replace_range(first..text.floor_char_boundary(first + dice.below(3)), words[dice.below(words.len())]);
        }
        let Ok(definition) = Permutation::default().read(&input(&texts[0]), Some(&input(&texts[1]))) else { continue };
        for puzzle in (0..).map_while(|start| definition.puzzle::<LongRow>(start)) {
            let report = Solver::new(Auto::default()).limits(Limits::default().nodes(500)).solve(&puzzle).unwrap();
            puzzle.draw_state(&puzzle.start());
            solved += usize::from(report.cost.is_some() || puzzle.explain_unsolvable().is_some());
        }
    }
    assert!(solved > 500, "{solved}");
}
