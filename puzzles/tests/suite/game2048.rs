use std::collections::HashMap;
use std::io::{BufRead, BufReader, Lines, Write};

use puzzle_search::check::check;
use puzzle_search::engines::{Expectimax, ValueIteration};
use puzzle_search::puzzle::{Chance, Dice, Learnable, Symmetry, for_each_outcome, moves_from};
use puzzle_search::{Limits, Puzzle, Solver, solve};
use puzzle_solve::game2048::{Bytes, Game2048, Layout, Nibbles};

use crate::{Ran, command, run};

/// The rules, tile by tile, on exponents.
fn plain_slide(tiles: &[u8], cols: usize, way: char) -> Vec<u8> {
    let (rows, mut slid) = (tiles.len() / cols, vec![0; tiles.len()]);
    for line in 0..if "LR".contains(way) { rows } else { cols } {
        let mut squares: Vec<_> = (0..tiles.len())
            .filter(|square| line == if "LR".contains(way) { square / cols } else { square % cols })
            .collect();
        if "RD".contains(way) {
            squares.reverse();
        }
        let mut waiting = squares.iter().map(|&square| tiles[square]).filter(|&tile| tile > 0).peekable();
        for &square in &squares {
            slid[square] = waiting.next().map_or(0, |tile| tile + u8::from(waiting.next_if_eq(&tile).is_some()));
        }
    }
    slid
}

/// Holds a layout to the plain rules on random boards, and returns the active weights and the evaluation of each.
fn follows_the_rules<L: Layout>(rows: usize, cols: usize) -> Vec<(Vec<u32>, f64)> {
    let (game, mut dice) = (Game2048::sized(rows, cols).game::<L>().unwrap(), Dice::new(1));
    let trial = |_| {
        let (lowest, kinds, gaps) = (1 + dice.below(11), 1 + dice.below(4), dice.below(4));
        let tiles: Vec<u8> = (0..rows * cols)
            .map(|_| if dice.below(4) < gaps { 0 } else { (lowest + dice.below(kinds)) as u8 })
            .collect();
        let board = game.board(&tiles).unwrap();
        let mut ours: Vec<_> =
            moves_from(&game, &board).iter().map(|(way, next)| (way.letter(), game.exponents(next))).collect();
        ours.sort();
        let plain = "DLRU".chars().map(|way| (way, plain_slide(&tiles, cols, way))).filter(|(_, slid)| *slid != tiles);
        assert_eq!(ours, plain.collect::<Vec<_>>(), "{rows}x{cols} {tiles:?}");

        let mut outcomes = 0;
        for_each_outcome(&game, &board, |_, _| outcomes += 1);
        assert_eq!(outcomes, 2 * tiles.iter().filter(|&&tile| tile == 0).count());
        let mirrored =
            game.board(&tiles.chunks(cols).flat_map(|row| row.iter().rev().copied()).collect::<Vec<_>>()).unwrap();
        assert_eq!(game.canonical(&board), game.canonical(&mirrored));
        assert_eq!(game.evaluate(&board), game.evaluate(&mirrored));
        let mut active = Vec::new();
        game.active_weights(&board, &mut active);
        (active, game.evaluate(&board))
    };
    (0..100).map(trial).collect()
}

#[test]
fn all_81_boards_follow_the_plain_rules_in_every_layout() {
    for (rows, cols) in (2..=10).flat_map(|rows| (2..=10).map(move |cols| (rows, cols))) {
        let by_plain_code = follows_the_rules::<Bytes>(rows, cols);
        assert!(rows * cols > 32 || follows_the_rules::<Nibbles<u128>>(rows, cols) == by_plain_code);
        assert!(rows * cols > 16 || follows_the_rules::<Nibbles<u64>>(rows, cols) == by_plain_code);
    }
}

#[test]
fn no_tile_merges_twice() {
    let game = Game2048::sized(2, 4).game::<Nibbles<u64>>().unwrap();
    let moves = moves_from(&game, &game.board(&[1, 1, 2, 3, 1, 1, 1, 1]).unwrap());
    let left = moves.iter().find(|(way, _)| way.letter() == 'L').unwrap();
    assert_eq!(game.exponents(&left.1), [2, 2, 3, 0, 2, 2, 0, 0]);
}

#[test]
fn tiles_go_past_32768() {
    let ran =
        run(&["--puzzle", "Game2048", "--input", "-", "--steps", "2", "--json"], "32768 32768 65536\n2 4 2\n4 2 4");
    assert_eq!((&ran.reports()[0]["score"], ran.status), (&17.into(), 0));
    let played = run(&["play", "--puzzle", "Game2048"], "2 3\n2 4 8\n0 0 0\n32768 32768 2\n2 4 8\n-1\n");
    assert!(["d\nl\n", "d\nr\n"].contains(&&played.out[..]), "{}", played.out);
}

#[test]
fn perfect_play_has_the_known_expectation() {
    for (rows, cols, four, expected) in [(2, 2, 0.1, 4.045399), (2, 2, 0.5, 4.037754), (3, 2, 0.1, 5.995716)] {
        let mut options = Game2048::sized(rows, cols);
        options.four = four;
        let report = solve(&options.game::<Nibbles<u64>>().unwrap(), ValueIteration::default()).unwrap();
        assert!((report.expected_score.unwrap() - expected).abs() < 1e-6);
    }
}

#[test]
fn the_shipped_weights_play_well_and_a_seed_repeats() {
    let game = Game2048::sized(4, 4).game::<Nibbles<u64>>().unwrap();
    check(&game, Limits::default().nodes(3000)).assert_sound();
    let solver = Solver::new(Expectimax::default().depth(2)).limits(Limits::default().steps(10_000));
    let games: Vec<_> = solver.games(&game).take(6).map(Result::unwrap).collect();
    assert!(games.iter().map(|game| game.score.unwrap()).sum::<f64>() >= 6.0 * 12.8);
    assert_eq!(games[0].moves, solver.solve(&game).unwrap().moves);

    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/weights")).unwrap();
    assert!(files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>() <= 9_700_000);
}

#[test]
fn the_shipped_weights_know_both_rates() {
    let mean_score = |believed: f64| {
        let game = |four| {
            let mut options = Game2048::sized(3, 4);
            options.four = four;
            options.game::<Nibbles<u64>>().unwrap()
        };
        let (real, player, mut dice) = (game(0.5), game(believed), Dice::new(1));
        let play = |_| {
            let mut board = real.start();
            let greedy = |board: &_| {
                let slid = moves_from(&real, board).into_iter().map(|(_, slid)| slid);
                slid.max_by(|a, b| player.evaluate(a).total_cmp(&player.evaluate(b)))
            };
            while let Some(slid) = greedy(&board) {
                board = real.sample(&slid, &mut dice).unwrap();
            }
            real.payoff(&board)
        };
        (0..300).map(play).sum::<f64>() / 300.0
    };
    let (knowing, mistaken) = (mean_score(0.5), mean_score(0.1));
    assert!(knowing > 9.3 && knowing > mistaken + 0.3, "{knowing} against {mistaken}");
}

/// The mean score of perfect play on two columns after a slide, by plain recursion.
fn plain_value(slid: &[u8], four: f64, known: &mut HashMap<Vec<u8>, f64>) -> f64 {
    if let Some(&value) = known.get(slid) {
        return value;
    }
    let empties: Vec<_> = (0..slid.len()).filter(|&square| slid[square] == 0).collect();
    let mut value = 0.0;
    for (square, (tile, odds)) in empties.iter().flat_map(|&at| [(at, (1, 1.0 - four)), (at, (2, four))]) {
        let mut tiles = slid.to_vec();
        tiles[square] = tile;
        let best = plain_values(&tiles, four, known).first().map(|&(_, value)| value);
        value += odds / empties.len() as f64 * best.unwrap_or(f64::from(*tiles.iter().max().unwrap()));
    }
    known.insert(slid.to_vec(), value);
    value
}

/// Each move and its value, the best first.
fn plain_values(tiles: &[u8], four: f64, known: &mut HashMap<Vec<u8>, f64>) -> Vec<(char, f64)> {
    let slides = "LRUD".chars().map(|way| (way.to_ascii_lowercase(), plain_slide(tiles, 2, way)));
    let legal = slides.filter(|(_, slid)| slid != tiles);
    let mut values: Vec<_> = legal.map(|(way, slid)| (way, plain_value(&slid, four, known))).collect();
    values.sort_by(|a, b| b.1.total_cmp(&a.1));
    values
}

/// The move and the number on each line of the advice.
fn advice(ran: &Ran) -> Vec<(char, f64)> {
    let lines = ran.err.lines().skip_while(|line| !line.starts_with("best move: ")).skip(1);
    let number = |line: &str| line.split([' ', '%']).find_map(|word| word.parse().ok());
    let moves = lines.take_while(|line| line.starts_with(' '));
    moves.map(|line| (line.trim().chars().next().unwrap(), number(line).unwrap())).collect()
}

#[test]
fn advice_gives_the_value_of_each_move_of_a_board_that_is_named_or_piped_in() {
    let ask =
        |more: &[&str], board: &str| run(&[&["--puzzle", "Game2048", "--steps", "1", "--show"], more].concat(), board);
    let plain = plain_values(&[4, 3, 1, 0, 2, 1], 0.1, &mut HashMap::new());
    for more in [&[][..], &["--input", "-"], &["--engine", "Auto"]] {
        let ran = ask(more, "16 8\n2 0\n4 2\n");
        assert!(ran.err.contains(&format!("best move: {}", plain[0].0)), "{}", ran.err);
        assert_eq!(advice(&ran).len(), plain.len());
        for (ours, plain) in advice(&ran).iter().zip(&plain) {
            assert!(ours.0 == plain.0 && (ours.1 - plain.1).abs() < 1e-3, "{plain:?} in {}", ran.err);
        }
    }
    // After `r` the board is full, and neither new tile can merge.
    let risks = advice(&ask(&["--nodes", "20000"], "8 16 32 0\n64 128 256 512\n8 16 32 64\n2 4 2 4\n"));
    assert!(risks.len() == 2 && risks[1] == ('r', 100.0) && risks[0].1 < 100.0, "{risks:?}");
    assert!(advice(&ask(&["--nodes", "20000"], "")).len() >= 2, "a random opening");
    ask(&[], "2 3\n4 5\n").assert_refused(&["line"]);
}

#[test]
fn perfect_play_adopts_the_judges_rate() {
    let (mut rare, mut common) = (HashMap::new(), HashMap::new());
    let mut disputed = 0;
    for seed in 0..12 {
        let mut player = command(&["play", "--config", "configs/2048-judge.ron"]).spawn().unwrap();
        let (mut to, mut from) = (player.stdin.take().unwrap(), BufReader::new(player.stdout.take().unwrap()).lines());
        let (mut tiles, mut dice) = (vec![0u8; 6], Dice::new(seed));
        writeln!(to, "3 2").unwrap();
        for turn in 0.. {
            let empties: Vec<_> = (0..6).filter(|&square| tiles[square] == 0).collect();
            tiles[empties[dice.below(empties.len())]] = 2 - turn % 2;
            let values = plain_values(&tiles, 0.5, &mut common);
            let Some(&(_, best)) = values.first() else { break };
            let way = answer(&tiles, &mut to, &mut from);
            let regret = |way: char| best - values.iter().find(|mv| mv.0 == way).unwrap().1;
            if turn >= 8 {
                assert!(regret(way) < 0.01, "{way} on {tiles:?}");
                disputed += u32::from(regret(plain_values(&tiles, 0.1, &mut rare)[0].0) > 0.01);
            }
            tiles = plain_slide(&tiles, 2, way.to_ascii_uppercase());
        }
        drop(to);
        assert!(player.wait().unwrap().success());
    }
    assert!(disputed >= 3, "the two rates called for other moves {disputed} times");
}

#[test]
fn boards_from_a_game_under_way_on_2x4_get_perfect_play_at_once() {
    let mut dice = Dice::new(1);
    let mut row = |last: u32| format!("{} {} {} {last}\n", 8 << dice.below(4), 4 << dice.below(4), 2 << dice.below(3));
    let boards = (0..20).fold("2 4\n".to_owned(), |text, _| text + &row(0) + &row(2));
    let moves = |more: &[&str]| run(&[&["play", "--puzzle", "Game2048", "--time", "600s"], more].concat(), &boards).out;
    let perfect = moves(&["--engine", "ValueIteration"]);
    assert_eq!(moves(&[]), perfect);
    assert_ne!(moves(&["--engine", "Expectimax(depth: 3)"]), perfect);
}

/// Sends a board, and returns the player's move.
fn answer(tiles: &[u8], to: &mut impl Write, from: &mut Lines<impl BufRead>) -> char {
    tiles.iter().for_each(|&tile| write!(to, "{} ", (1u32 << tile) & !1).unwrap());
    writeln!(to).unwrap();
    from.next().unwrap().unwrap().parse().unwrap()
}

#[test]
fn the_judge_gets_a_legal_answer_to_each_board_even_when_time_has_run_out() {
    for (rows, cols, time) in [(3, 2, "5s"), (2, 4, "10ms"), (4, 3, "1ms"), (7, 5, "200ms")] {
        let mut player = command(&["play", "--config", "configs/2048-judge.ron", "--time", time]).spawn().unwrap();
        let (mut to, mut from) = (player.stdin.take().unwrap(), BufReader::new(player.stdout.take().unwrap()).lines());
        let (mut tiles, mut dice) = (vec![0u8; rows * cols], Dice::new(1));
        writeln!(to, "{rows} {cols}").unwrap();
        for _ in 0..200 {
            let empties: Vec<_> = (0..tiles.len()).filter(|&square| tiles[square] == 0).collect();
            tiles[empties[dice.below(empties.len())]] = 1 + dice.below(2) as u8;
            if "LRUD".chars().all(|way| plain_slide(&tiles, cols, way) == tiles) {
                break;
            }
            let slid = plain_slide(&tiles, cols, answer(&tiles, &mut to, &mut from).to_ascii_uppercase());
            assert_ne!(std::mem::replace(&mut tiles, slid), tiles);
        }
        writeln!(to, "-1").unwrap();
        assert!(player.wait().unwrap().success());
    }
    assert_eq!(run(&["play", "--puzzle", "Game2048"], "").status, 0);
    run(&["play", "--puzzle", "Game2048"], "2 2\n2 3\n0 0\n").assert_refused(&["line 2", "`3`"]);
    run(&["play", "--puzzle", "Game2048", "--engine", "Bfs"], "2 2\n").assert_refused(&["Expectimax"]);
}
