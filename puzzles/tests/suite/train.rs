//! `solve train`, on 2048.

use puzzle_search::learn::Weights;
use puzzle_search::puzzle::Learnable;
use puzzle_solve::game2048::{Bytes, Game2048};

use crate::run;

#[test]
fn training_resumes_exactly_and_its_weights_serve_only_boards_that_they_fit() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let train = |out: &str, more: &[&str]| {
        run(&[&["train", "--puzzle", "Game2048(rows: 2, cols: 3)", "--out", &path(out)], more].concat(), "")
    };
    assert!(train("whole", &["--games", "2000"]).err.contains("mean score"));
    assert_eq!(
        (train("parts", &["--games", "700"]).status, train("parts", &["--games", "2000", "--resume"]).status),
        (0, 0)
    );
    let whole = std::fs::read(path("whole")).unwrap();
    assert!(whole == std::fs::read(path("parts")).unwrap());
    std::fs::write(path("cut"), &whole[..whole.len() - 9]).unwrap();

    let play = |size: &str, file: &str| {
        run(
            &["--puzzle", &format!("Game2048({size}, weights: {:?})", path(file)), "--engine", "Expectimax(depth: 1)"],
            "",
        )
    };
    assert_eq!(play("rows: 3, cols: 2", "whole").status, 0);
    play("rows: 2, cols: 2", "whole").assert_refused(&["###/###", "2x2"]);
    play("rows: 2, cols: 3", "cut").assert_refused(&["cut short or corrupt"]);
    play("rows: 2, cols: 3", "gone").assert_refused(&["gone"]);
}

#[test]
fn training_obeys_its_limits_or_refuses_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let train = |size: usize, options: &str, more: &[&str]| {
        std::fs::write(path("run.ron"), format!("(puzzle: Game2048(rows: {size}, cols: {size}), train: ({options}))"))
            .unwrap();
        run(&[&["train", "--config", &path("run.ron"), "--out", &path("out"), "--overwrite"], more].concat(), "")
    };
    train(4, "", &["--memory", "20MiB"]).assert_refused(&["does not fit in memory"]);
    train(2, "start: 1e38", &[]).assert_refused(&["`start`"]);
    train(2, "", &["--checkpoint", &path("./out")]).assert_refused(&["is the checkpoint"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1, "nothing was saved");
    for limit in [["--time", "100ms"], ["--nodes", "1000"]] {
        assert_eq!(train(2, "detours: 4_000_000_000", &limit).status, 0);
    }
    assert_eq!(train(2, "start: 1e24", &["--games", "500"]).status, 0);
    assert_eq!(train(2, "", &["--games", "600", "--resume", "--memory", "20MiB"]).status, 0);
}

#[test]
fn a_mix_resumes_exactly_and_its_patterns_serve_every_board_that_they_fit() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let config = r####"(
        puzzle: Game2048(
            rows: 2,
            cols: 3,
            patterns: [(shape: "##/##", tiles: (0, 64), by_rate: true), (shape: "###", tiles: (2, 64))],
        ),
        mix: [(four: 0.5), (cols: 4)],
        train: (anneal: (0.2, 100_000), bonus_half_life: 5000),
    )"####;
    std::fs::write(path("mix.ron"), config).unwrap();
    let train = |out: &str, more: &[&str]| {
        let ran = run(&[&["train", "--config", &path("mix.ron"), "--out", &path(out)], more].concat(), "");
        assert_eq!(ran.status, 0, "{}", ran.err);
        (std::fs::read(path(out)).unwrap(), ran.err)
    };
    let (whole, curve) = train("whole", &["--games", "3000"]);
    let last: Vec<_> = curve.lines().rev().nth(1).unwrap().split_whitespace().collect();
    let [usual, half, wide] = [3, 4, 5].map(|column| last[column].parse::<f64>().unwrap());
    assert!(curve.contains("mix 2") && usual.min(half) > 5.0 && usual.max(half) < 6.2 && wide > 6.0, "{curve}");
    train("parts", &["--games", "1000"]);
    assert!(train("parts", &["--games", "3000", "--resume"]).0 == whole);
    assert!(train("flags", &["--games", "3000", "--mix", "(four: 0.5)", "--mix", "(cols: 4)"]).0 == whole);
    assert!(train("fewer", &["--games", "3000", "--mix", "(four: 0.5)"]).0 != whole);

    let play = |size: &str| {
        let puzzle = format!("Game2048({size}, weights: {:?})", path("whole"));
        run(&["--puzzle", &puzzle, "--engine", "Expectimax(depth: 1)"], "")
    };
    assert_eq!([play("rows: 3, cols: 2").status, play("rows: 7, cols: 9").status], [0, 0]);
    play("rows: 2, cols: 2").assert_refused(&["2x2", "###"]);
}

#[test]
fn a_bad_mix_or_pattern_is_refused_with_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let train = |options: &str, more: &str| {
        std::fs::write(path("bad.ron"), format!("(puzzle: Game2048(rows: 2, cols: 3, {options}),\n{more})")).unwrap();
        run(&["train", "--config", &path("bad.ron"), "--out", &path("out"), "--games", "1"], "")
    };
    train("", "mix: [(fours: 0.5)]").assert_refused(&["bad.ron", "line 2, column 8", "`four`"]);
    train("", "mix: [(four: 2)]").assert_refused(&["bad.ron", "line 2, column 7", "probability"]);
    train("", "mix: [(), (rows: 2,\n  fours: 0.5)]").assert_refused(&["line 3, column 3"]);
    train("tuples: [[0, 1]]", "mix: [(cols: 4)]").assert_refused(&["must share their weights", "2x3", "2x4"]);
    train("", &format!("mix: [{}]", "(), ".repeat(101))).assert_refused(&["100 entries"]);
    train("", "train: (anneal: (2, 5))").assert_refused(&["`anneal`"]);
    train("", "train: (bonus_half_life: 0)").assert_refused(&["`bonus_half_life`"]);
    for (shape, tiles, why) in [
        ("####", "(0, 8)", "does not fit"),
        ("#x", "(0, 8)", "draw it with"),
        ("..", "(0, 8)", "1 to 12 squares"),
        ("##", "(0, 11)", "rising tiles"),
        ("##", "(8, 8)", "rising tiles"),
    ] {
        train(&format!("patterns: [(shape: {shape:?}, tiles: {tiles})]"), "").assert_refused(&[why]);
    }
    train("patterns: [], tuples: []", "").assert_refused(&["keep one"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1, "nothing was saved");
}

#[test]
fn with_no_options_it_trains_the_patterns_of_the_shipped_weights() {
    let shipped = Weights::from_bytes(include_bytes!("../../weights/3x3.weights")).unwrap();
    assert_eq!(Game2048::sized(3, 3).game::<Bytes>().unwrap().layout(), shipped.layout());
    for (rows, cols) in [(2, 2), (3, 2), (4, 9), (10, 10)] {
        assert!(Game2048::sized(rows, cols).game::<Bytes>().unwrap().layout().contains("patterns"));
    }
}

#[test]
fn nothing_is_replaced_unasked_and_a_resumed_run_remembers_its_mix_and_options() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let (read, puzzle) = (|name: &str| std::fs::read(path(name)).unwrap(), "Game2048(rows: 2, cols: 3)");
    let train =
        |out: &str, more: &[&str]| run(&[&["train", "--puzzle", puzzle, "--out", &path(out)], more].concat(), "");
    std::fs::write(path("run.ron"), "(train: (lambda: 0.1), mix: [(four: 0.9), (cols: 4)])").unwrap();
    train("whole", &["--config", &path("run.ron"), "--games", "600"]);
    train("parts", &["--config", &path("run.ron"), "--games", "200"]);

    let before = (read("parts"), read("parts.checkpoint"), read("whole.checkpoint"));
    train("parts", &[]).assert_refused(&["parts.checkpoint exists", "--resume", "--overwrite"]);
    train("parts", &["--checkpoint", &path("new")]).assert_refused(&["parts exists", "--overwrite"]);
    let across = ["--resume", &path("parts.checkpoint"), "--checkpoint", &path("whole.checkpoint")];
    train("new", &across).assert_refused(&["whole.checkpoint exists"]);
    assert!(before == (read("parts"), read("parts.checkpoint"), read("whole.checkpoint")));

    assert!(train("parts", &["--resume", "--games", "600"]).err.contains("mix 2 is (cols: 4)"));
    assert!(read("parts") == read("whole"));
    assert_eq!(train("parts", &["--overwrite", "--games", "600"]).status, 0);
    assert!(read("parts") != read("whole"));
}
