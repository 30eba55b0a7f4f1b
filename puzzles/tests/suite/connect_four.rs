//! Connect Four against plain rules, and a game with an opponent under the command.

use std::collections::HashMap;

use puzzle_search::check::check;
use puzzle_search::engines::{AlphaBeta, Mcts};
use puzzle_search::plugin::Notation;
use puzzle_search::puzzle::Outcome::{self, Draw, Loss, Win};
use puzzle_search::puzzle::{Dice, Opponent, moves_from};
use puzzle_search::{Limits, Puzzle, Solver, solve};
use puzzle_solve::connect_four::{Game, Position, Squares};
use serde_json::json;

use crate::{input, run};

/// The columns, each from its foot up. The first side's discs are `true`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Plain {
    columns: Vec<Vec<bool>>,
    rows: usize,
}

impl Plain {
    fn moves(&self) -> Vec<(u8, Self)> {
        let disc = |col: i32, row: i32| self.columns.get(col as usize)?.get(row as usize).copied();
        let is_line = |col, row, (across, up): (i32, i32)| {
            (1..4).all(|step| disc(col + step * across, row + step * up) == disc(col, row))
        };
        let mut discs =
            (0..).zip(&self.columns).flat_map(|(col, column)| (0..column.len() as i32).map(move |row| (col, row)));
        if discs.any(|(col, row)| [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().any(|way| is_line(col, row, way))) {
            return vec![(0, self.clone())];
        }
        let drop = |col: usize| {
            let mut next = self.clone();
            next.columns[col].push(self.columns.concat().len().is_multiple_of(2));
            (col as u8 + 1, next)
        };
        (0..self.columns.len()).filter(|&col| self.columns[col].len() < self.rows).map(drop).collect()
    }

    /// A game that is lost has only the move 0.
    fn outcome(&self, known: &mut HashMap<Self, Outcome>) -> Outcome {
        if let Some(&outcome) = known.get(self) {
            return outcome;
        }
        let worth = |(column, next): &(u8, Self)| match (*column > 0).then(|| next.outcome(known)) {
            None => Loss(0),
            Some(Win(plies)) => Loss(plies + 1),
            Some(Loss(plies)) => Win(plies + 1),
            Some(Draw) => Draw,
        };
        let outcome = self.moves().iter().map(worth).max().unwrap_or(Draw);
        known.insert(self.clone(), outcome);
        outcome
    }
}

/// Plays random games in which nobody wins while another move is left, and compares all that the last few squares allow.
fn agrees_with_plain_rules<B: Squares>(cols: usize, rows: usize, games: u64) {
    fn compare<B: Squares>(
        game: &Game<B>,
        at: &Position<B>,
        plain: &Plain,
        known: &HashMap<Plain, Outcome>,
        dice: &mut Dice,
    ) {
        let (truth, mut moves) = (known[plain], moves_from(game, at));
        assert!(game.is_goal(at) || game.bounds(at).contains(&truth), "{truth}\n{}", game.write_state(at));
        moves.sort_by_key(|mv| mv.0);
        let plain_moves = Vec::from_iter(plain.moves().into_iter().filter(|mv| mv.0 > 0));
        assert!(
            moves.iter().map(|mv| mv.0).eq(plain_moves.iter().map(|mv| mv.0)) && game.is_goal(at) == moves.is_empty()
        );
        for _ in 0..moves.len().min(2) {
            let place = dice.below(moves.len());
            compare(game, &moves[place].1, &plain_moves[place].1, known, dice);
        }
    }

    let game = Game::<B>::new(cols as u32, rows as u32).unwrap();
    for mut dice in (0..games).map(Dice::new) {
        let (mut at, mut plain) = (game.start(), Plain { columns: vec![Vec::new(); cols], rows });
        for _ in 0..(cols * rows).saturating_sub(8 + dice.below(2)) {
            let mut moves = moves_from(&game, &at);
            dice.shuffle(&mut moves);
            let Some((column, next)) = moves.into_iter().find(|(_, next)| !game.is_goal(next)) else { break };
            (at, plain) = (next, plain.moves().into_iter().find(|mv| mv.0 == column).unwrap().1);
        }
        let mut known = HashMap::new();
        assert_eq!(
            solve(&game.starting_at(at), AlphaBeta::default()).unwrap().outcome,
            Some(plain.outcome(&mut known))
        );
        compare(&game, &at, &plain, &known, &mut dice);
        assert_eq!(game.read(&input(&game.write_state(&at))).unwrap(), [at]);
    }
}

#[test]
fn boards_of_every_shape_agree_with_plain_rules() {
    for (cols, rows) in [(7, 6), (4, 4), (5, 5), (6, 5), (5, 6), (8, 7), (3, 7), (8, 2), (1, 7), (7, 1)] {
        agrees_with_plain_rules::<u64>(cols, rows, 40);
    }
    for (cols, rows) in [(7, 6), (9, 6), (8, 8), (12, 3), (4, 31), (2, 9)] {
        agrees_with_plain_rules::<u128>(cols, rows, 15);
    }
}

#[test]
fn the_hooks_are_true_in_every_position_of_a_small_board() {
    let checked = check(&Game::<u64>::new(4, 4).unwrap(), Limits::default().nodes(1_000_000));
    checked.assert_sound();
    // John Tromp's count of the positions.
    assert_eq!((checked.stopped, checked.states), (None, 161_029));
    for (cols, rows) in [(7, 6), (5, 5), (6, 4)] {
        check(&Game::<u64>::new(cols, rows).unwrap(), Limits::default().nodes(150_000)).assert_sound();
    }
}

/// John Tromp's table of small boards.
#[test]
fn small_boards_have_their_published_outcomes() {
    let outcome =
        |cols, rows| solve(&Game::<u64>::new(cols, rows).unwrap(), AlphaBeta::default()).unwrap().outcome.unwrap();
    assert_eq!([outcome(4, 4), outcome(5, 4), outcome(5, 5), outcome(7, 4), outcome(4, 6)], [Draw; 5]);
    assert!(outcome(6, 4) < Draw);
}

/// The start of A212693 in the OEIS.
#[test]
fn a_count_has_the_published_positions_of_each_ply() {
    let report = run(&["count", "--puzzle", "ConnectFour", "--depth", "8", "--json"], "").reports().remove(0);
    assert_eq!(report["layers"], json!([1, 7, 49, 238, 1120, 4263, 16422, 54859, 184_275]));
}

#[test]
fn more_thought_wins_a_match() {
    let (game, shallow) = (Game::<u64>::new(7, 6).unwrap(), Solver::new(AlphaBeta::default().depth(1)));
    assert!(Solver::new(AlphaBeta::default().depth(6)).play_match(&shallow, &game, 30).unwrap().score() > 0.7);
    let [patient, hasty] = [1000, 20].map(|iterations| Solver::new(Mcts::default().iterations(iterations)));
    assert!(patient.play_match(&hasty, &game, 20).unwrap().score() > 0.7);
}

const DRAWN: &str = ".......\n.......\n.......\n.......\n...O...\n..OXX..\n";

#[test]
fn a_position_reads_as_people_write_it() {
    let game = Game::<u64>::new(7, 6).unwrap();
    let clean = game.read(&input("4453")).unwrap();
    assert_eq!(game.write_state(&clean[0]), DRAWN.trim_end());
    let each_row = |change: &dyn Fn(Vec<String>) -> String| {
        String::from_iter(DRAWN.lines().map(|row| change(row.chars().map(String::from).collect()) + "\n"))
    };
    let walled = each_row(&|row| format!("| {} |", row.join(" | ").replace('.', " ")));
    for text in [
        "4453 -2",
        "4453 2 183042 9120",
        "\"4453\",win 21",
        "4 4 5 3",
        "[4, 4, 5, 3]",
        "Openings\n4453 # the usual",
        DRAWN,
        &DRAWN.to_lowercase().replace('.', "_"),
        &DRAWN.replace('.', "-"),
        &DRAWN.replace('\n', "\n\n"),
        &format!("X to move\n1 2 3 4 5 6 7\n{}", each_row(&|row| row.join(" "))),
        &format!("{}=========\n 1234567", each_row(&|row| format!("|{}|", row.concat()))),
        &walled.replace('\n', "\n+---+---+---+---+---+---+---+\n"),
    ] {
        assert_eq!(game.read(&input(text)).as_ref(), Ok(&clean), "{text}");
    }
    assert_eq!(game.read(&input(&format!("{DRAWN}\n{DRAWN}4453"))).unwrap(), [clean[0]; 3]);
    let read = |text| game.read(&input(text)).unwrap();
    assert_eq!([read("4 2\n44 1"), read("4 2\n4 4 1")], [read("4\n44"), read("42\n441")]);
    let wide = Game::<u128>::new(12, 2).unwrap();
    assert_eq!(wide.write_state(&wide.read(&input("12 1 12")).unwrap()[0]), "...........X\nO..........X");
}

#[test]
fn a_wrong_position_is_refused_with_its_place() {
    let with_foot = |foot: &str| ".......\n".repeat(6 - foot.lines().count()) + foot;
    for (text, parts) in [
        ("44\n4444444".to_owned(), ["line 2, column 7", "full"]),
        ("12121212".to_owned(), ["column 8", "after a win"]),
        ("448".to_owned(), ["column 3", "no column 8"]),
        ("3302".to_owned(), ["column 3", "from 1"]),
        ("44a3".to_owned(), ["column 3", "`a`"]),
        ("4 2".to_owned(), ["line 1", "a move or a score"]),
        ("4453 2121".to_owned(), ["column 6", "no score"]),
        ("12 positions\n44".to_owned(), ["line 1", "no score"]),
        ("44\nmoves: 4453".to_owned(), ["line 2", "may hold a position"]),
        (with_foot("X......\n.O....."), ["line 5, column 1", "floats"]),
        (with_foot("XX....."), ["line 1", "2 of X and 0 of O"]),
        (with_foot("O......"), ["line 1", "X begins"]),
        (with_foot("OOO....\nXXXX..O"), ["line 1", "after a win"]),
        (with_foot("...R..."), ["line 6, column 4", "`R`"]),
        (with_foot("...X...."), ["line 6", "8 squares"]),
        (DRAWN[8..].to_owned(), ["5 rows", "rows: 5"]),
        (DRAWN.repeat(2), ["12 rows", "rows: 12"]),
        (format!("{DRAWN}O to move"), ["line 7", "not O's turn"]),
    ] {
        run(&["--puzzle", "ConnectFour"], &text).assert_refused(&parts);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    let from_file =
        || run(&["--puzzle", "ConnectFour(cols: 2, rows: 2)", "--input", file.path().to_str().unwrap()], "");
    from_file().assert_refused(&["empty"]);
    std::fs::write(&file, "\n").unwrap();
    assert!(from_file().err.contains("empty 2x2 board"));
    run(&["--puzzle", "ConnectFour(cols: 20, rows: 6)"], "1").assert_refused(&["does not fit"]);
    run(&["--puzzle", "ConnectFour", "--engine", "Bfs"], "1").assert_refused(&["an opponent", "AlphaBeta"]);
}

#[test]
fn the_command_gives_an_outcome_or_else_an_unproved_move() {
    let ran = run(&["--puzzle", "ConnectFour", "--json"], "4455\n44553\n1212121");
    let fields = |report: &serde_json::Value| {
        json!([report["status"], report["outcome"], report["plies"], report["moves"].as_array().unwrap().len()])
    };
    let wanted = [json!(["solved", "win", 3, 3]), json!(["solved", "loss", 2, 2]), json!(["solved", "loss", 0, 0])];
    assert_eq!((ran.status, Vec::from_iter(ran.reports().iter().map(fields))), (0, wanted.into()));
    assert_eq!(run(&["--puzzle", "ConnectFour"], "121212").out, "1\nwin in 1 ply\n");
    assert!(run(&["--puzzle", "ConnectFour(cols: 4, rows: 4)"], "").out.ends_with("\ndraw\n"));

    let ran = run(&["--puzzle", "ConnectFour", "--json", "--nodes", "20000"], "");
    let report = &ran.reports()[0];
    assert_eq!(
        (ran.status, &report["proof"], &report["moves"], &report["outcome"]),
        (3, &json!("none"), &json!(["4"]), &json!(null))
    );
    assert!(report["at_best"]["plies"].as_u64() > Some(8) && ran.err.contains("best move so far 4, not proved"));

    let advice = run(&["--puzzle", "ConnectFour", "--steps", "1", "--show", "--nodes", "20000"], "12121").err;
    assert!(advice.contains("best move: 1") && advice.matches("loss in 2 plies").count() == 6, "{advice}");
}

#[test]
fn a_person_can_play_ask_and_take_back() {
    let start = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&start, "4455").unwrap();
    let play = |flags: &[&str], typed: &str| {
        let start = start.path().to_str().unwrap();
        let ran =
            run(&[&["play", "--puzzle", "ConnectFour", "--input", start, "--nodes", "20000"], flags].concat(), typed);
        assert_eq!(ran.status, 0, "{}", ran.err);
        ran.out
    };
    let out = play(&[], "9\nundo\n?\n1\nundo\n3\n2\n6\n");
    for part in
        ["`9` is not a legal move", "You have made no move", "3  win in 3 plies", "6  win in 3 plies", "Auto plays"]
    {
        assert!(out.contains(part), "{part}: {out}");
    }
    assert!(play(&[], "3\nswap\n").contains("Auto wins") && play(&[], "3\n6\n2\n").ends_with("You win.\n"));
    assert!(play(&["--engine-first", "--engine", "Mcts"], "1\n").ends_with("Mcts wins.\n"));
    assert!(!play(&[], "quit\n3\n").contains("plays"));
}

#[test]
fn compare_plays_matches_with_the_sides_swapped() {
    let engines = ["--engine", "AlphaBeta(depth: 1)", "--engine", "AlphaBeta(depth: 6)"];
    let compare = |flags: &[&str]| {
        run(&[&["compare", "--puzzle", "ConnectFour", "--games", "19"], &engines[..], flags].concat(), "")
    };
    let games = compare(&["--json"]).reports();
    assert_eq!(games.len(), 20);
    for pair in games.chunks(2) {
        let [first, second] =
            [0, 1].map(|game| json!([pair[game]["moves"][0], pair[game]["moves"][1], pair[game]["opponent"]]));
        assert!(first == second && (&pair[0]["side"], &pair[1]["side"]) == (&json!("first"), &json!("second")));
    }
    let percent = 100.0 - 5.0 * games.iter().map(|game| game["score"].as_f64().unwrap()).sum::<f64>();
    let out = compare(&[]).out;
    assert!(out.contains(&format!("Use AlphaBeta(depth: 6). It had the best score, {percent:.0}% (")), "{out}");
    assert!(
        compare(&["--engine", "Retrograde", "--nodes", "50000"]).err.contains("Retrograde lost 40 games by stopping")
    );
}

#[test]
fn a_graph_is_coloured_by_outcome() {
    let dot = tempfile::NamedTempFile::new().unwrap();
    let flags = ["graph", "--puzzle", "ConnectFour(cols: 2, rows: 4)", "--json", "--dot", dot.path().to_str().unwrap()];
    let (report, dot) = (run(&flags, "121212").reports().remove(0), std::fs::read_to_string(&dot).unwrap());
    // X wins in the first column, and otherwise O fills it.
    assert_eq!(
        json!([report["outcome"], report["plies"], report["first_wins"], report["second_wins"], report["draws"]]),
        json!(["win", 1, 2, 0, 2])
    );
    assert_eq!(["lightskyblue", "gray85", "penwidth=3"].map(|style| dot.matches(style).count()), [2, 2, 2]);
}
