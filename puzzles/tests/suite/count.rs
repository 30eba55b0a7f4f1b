//! `solve count`, and the engines on disk, on every shipped puzzle.

use std::path::Path;

use serde_json::{Value, json};

use crate::run;

pub fn pancakes(count: usize) -> String {
    let words = |numbers: Vec<usize>| numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
    let flip = |top: usize| format!("move F{top}: {}\n", words((0..top).rev().chain(top..count).collect()));
    format!("goal: {}\n{}", words((1..=count).collect()), (2..=count).map(flip).collect::<String>())
}

/// As the cayleypy project has published.
pub const PANCAKES_10: [u64; 12] = [1, 9, 72, 575, 3963, 22825, 106461, 377863, 919365, 1309756, 814678, 73232];

fn report(arguments: &[&[&str]], input: &str) -> Value {
    let ran = run(&[&arguments.concat()[..], &["--json"]].concat(), input);
    ran.reports().pop().unwrap_or_else(|| panic!("{}", ran.err))
}

#[test]
fn counts_of_routes_match_the_graphs() {
    for puzzle in [
        &["--config", "configs/seals.ron"][..],
        &["--puzzle", "Tiles", "--input", "configs/tiles/eight.txt", "--instance", "1"],
        &["--puzzle", "Maze", "--input", "configs/mazes/garden.txt"],
    ] {
        let [count, graph] = [&["count", "--routes"][..], &["graph"]].map(|command| report(&[command, puzzle], ""));
        assert_eq!(count["routes"], graph["shortest_routes"].to_string(), "{puzzle:?}");
        assert_eq!(count["fewest_moves"], graph["fewest_moves"], "{puzzle:?}");
    }
}

#[test]
fn all_routes_round_a_cycle_need_a_limit_on_depth() {
    let (all, corridor) = (["count", "--all-routes", "--puzzle", "Maze"], "#####\n#S G#\n#####\n");
    run(&all, corridor).assert_refused(&["cycle"]);
    assert_eq!(report(&[&all, &["--depth", "6"]], corridor)["routes"], "3");
    assert_eq!(run(&["count", "--routes", "--config", "configs/seals.ron", "--nodes", "2"], "").status, 3);
}

#[test]
fn published_counts_match() {
    let count =
        report(&[&["count", "--puzzle", "Permutation", "--memory", "12MiB", "--engine", "DiskBfs"]], &pancakes(10));
    assert_eq!((&count["status"], &count["states"]), (&json!("counted"), &json!(3_628_800)));
    assert_eq!(count["layers"], json!(PANCAKES_10));
    assert!(count["disk_bytes"].as_u64() > Some(0) && count["peak_bytes"].as_u64() <= Some(12 << 20), "{count}");
    // Two bits a state need no disk, unless even those do not fit.
    for (pancakes, depth, is_on_disk) in [(pancakes(10), "99", false), (pancakes(12), "7", true)] {
        let count = report(&[&["count", "--puzzle", "Permutation", "--memory", "12MiB", "--depth", depth]], &pancakes);
        assert_eq!(count["layers"][7], if is_on_disk { 3_064_788 } else { PANCAKES_10[7] });
        assert!((count["disk_bytes"] != 0) == is_on_disk && count["peak_bytes"].as_u64() <= Some(12 << 20), "{count}");
    }

    // OEIS A089484.
    let fifteen = "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 15 0";
    let count = report(&[&["count", "--puzzle", "Tiles", "--depth", "14", "--engine", "DiskBfs(threads: 2)"]], fifteen);
    assert_eq!(count["layers"], json!([1, 2, 4, 10, 24, 54, 107, 212, 446, 946, 1948, 3938, 7808, 15544, 30821]));
    assert_eq!((&count["status"], &count["disk_bytes"]), (&json!("counted"), &json!(0)));
}

#[test]
fn every_puzzle_agrees_with_the_searches_in_memory() {
    let wide_tiles = "1 2 3 4 5\n6 7 8 9 10\n11 0 12 13 15\n16 17 18 14 19\n21 22 23 24 20";
    let turn = "goal: a a a a a a a a a a a a a a a a b c d\nmove turn: (0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18)\n\
                move swap: (0 1)\nstart: d a a a a c a a a a b a a a a a a a a";
    let lake = "type octile\nheight 3\nwidth 4\nmap\nW...\nWW@.\n....";
    let ice = "#".repeat(20) + "\n";
    let large_floe = format!("a{0}b\n{1}c#d*e#f#g#h{2}D\n", "#".repeat(18), ice.repeat(14), "#".repeat(8));
    for (puzzle, input, depth) in [
        ("Tiles", "8 6 7\n2 5 4\n3 0 1", "99"),
        ("Tiles", "0 3\n2 1", "99"),
        ("Tiles", wide_tiles, "9"),
        ("Permutation", &(pancakes(7) + "start: 3 7 1 5 2 6 4"), "99"),
        ("Permutation", turn, "999"),
        ("Seals", include_str!("../../../configs/seals/iceberg.txt"), "99"),
        ("Seals", &large_floe, "5"),
        ("Maze", "#######\n#S..#.#\n#.#...#\n#...#G#\n#######", "99"),
        ("Grid(start: (0, 0), goal: (3, 2))", lake, "99"),
    ] {
        let about = ["--puzzle", puzzle, "--depth", depth];
        let (count, graph) =
            (report(&[&["count"], &about], input), report(&[&["graph", "--past-goals"], &about], input));
        assert_eq!((&count["layers"], &count["states"]), (&graph["layers"], &graph["states"]), "{input}");
        for (ours, other) in [("DiskBfs", "Bfs"), ("DiskAStar", "AStar")] {
            if ours == "DiskAStar" && puzzle.starts_with("Grid") {
                run(&["--puzzle", puzzle, "--engine", ours], input).assert_refused(&["costs are integers"]);
                continue;
            }
            let [ours, other] = [ours, other].map(|engine| report(&[&["--engine", engine], &about], input));
            let outcome = |report: &Value| (report["status"].clone(), report["moves"].as_array().unwrap().len());
            assert_eq!(outcome(&ours), outcome(&other), "{input}");
        }
        assert_eq!(run(&["check", "--puzzle", puzzle, "--nodes", "3000"], input).status, 0, "{input}");
    }
}

#[test]
fn a_batch_goes_on_in_the_folder_that_a_config_names() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("run.ron");
    let text =
        r#"(puzzle: Tiles, text: "1 2 3\n4 5 6\n7 8 0\n\n1 2 3\n4 5 0", work_dir: "states", limits: (disk: "20kB"))"#;
    std::fs::write(&config, text).unwrap();
    let count = |more: &[&str]| run(&[&["count", "--json", "--config", config.to_str().unwrap()], more].concat(), "");

    let stopped = count(&[]);
    assert_eq!((stopped.status, &stopped.reports()[0]["reason"]), (3, &json!("disk")));
    assert!(stopped.err.contains("has the last checkpoint") && folder.path().join("states/search-2").is_dir());
    let reports = count(&["--disk", "1GB"]).reports();
    assert_eq!([0, 1].map(|place| reports[place]["states"].as_u64()), [Some(181_440), Some(360)]);
    assert_eq!(reports[1]["expanded"], 0);

    count(&["--instance", "2"]).assert_refused(&["states holds a search of another puzzle"]);
    let board = folder.path().join("board");
    std::fs::write(&board, "1 2 3\n4 5 6\n7 0 8").unwrap();
    count(&["--input", board.to_str().unwrap()]).assert_refused(&["from another start"]);
}

#[test]
fn a_change_far_from_the_start_makes_another_puzzle() {
    let folder = tempfile::tempdir().unwrap();
    let count = |end: &str| {
        let maze = format!("{0}\n#S{1}G{end}#\n{0}", "#".repeat(2006), ".".repeat(2000));
        run(&["count", "--puzzle", "Maze", "--depth", "5", "--work-dir", folder.path().to_str().unwrap()], maze)
    };
    assert_eq!(count("..").status, 0);
    count(".#").assert_refused(&["of another puzzle"]);
}

#[test]
fn what_cannot_be_done_is_refused() {
    for (arguments, part) in [
        (&["count", "--puzzle", "Game2048"][..], "without chance"),
        (&["count", "--puzzle", "Tiles", "--work-dir", "Cargo.toml"], "Cargo.toml is a file"),
        (&["count", "--puzzle", "Tiles", "--processes", "0"], "at least 1"),
        (&["count", "--puzzle", "Tiles", "--rank", "1"], "--rank needs --hosts"),
        (&["count", "--puzzle", "Tiles", "--hosts", "Cargo.toml"], "--hosts needs --rank"),
        (
            &["count", "--puzzle", "Tiles", "--hosts", "Cargo.toml", "--rank", "0"],
            "Cargo.toml, line 1: expected one host",
        ),
        (&["--puzzle", "Tiles", "--processes", "2"], "only DiskBfs and DiskAStar"),
        (&["compare", "--puzzle", "Tiles", "--work-dir", "x"], "only for solving"),
    ] {
        run(arguments, "1 2\n0 3").assert_refused(&[part]);
    }
}

/// `tests/folders` says how each was made. They have one kind of block each.
#[test]
fn folders_of_format_1_go_on() {
    let eight = ["--puzzle", "Tiles", "--engine", "DiskAStar"];
    let wide = "1 2 3 4 5\n6 7 8 9 10\n11 12 13 14 15\n16 17 18 19 20\n21 22 23 24 0";
    for (name, arguments, input) in [
        ("narrow", &eight[..], "8 6 7\n2 5 4\n3 0 1"),
        ("wide", &["count", "--puzzle", "Tiles", "--depth", "10", "--processes", "2"], wide),
        ("wide", &["count", "--puzzle", "Tiles", "--depth", "10", "--processes", "3"], wide),
        ("wide", &["count", "--puzzle", "Tiles", "--depth", "10"], wide),
        ("strings", &["count", "--puzzle", "Permutation", "--depth", "3"], &pancakes(17)),
    ] {
        let (folder, stored) =
            (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/folders"));
        copy_folder(&stored.join(name), folder.path());
        let [fresh, resumed] =
            [&[][..], &["--work-dir", folder.path().to_str().unwrap()]].map(|more| report(&[arguments, more], input));
        assert_eq!((&fresh["layers"], &fresh["moves"]), (&resumed["layers"], &resumed["moves"]), "{name}");
        assert!(resumed["expanded"].as_u64() < fresh["expanded"].as_u64(), "{name}");
    }
}

fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().flatten() {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

#[test]
fn auto_goes_to_disk_when_memory_runs_out() {
    let folder = tempfile::tempdir().unwrap();
    // The least that the manual asks for. The code that the search runs is nearly as large, and must not count.
    let floe = ["--puzzle", "Seals", "--input", "benches/data/deep-1.txt", "--engine", "Auto", "--memory", "8MiB"];
    let solved = report(&[&floe, &["--work-dir", folder.path().to_str().unwrap()]], "");
    assert_eq!(
        (&solved["chosen"], &solved["cost"], &solved["proof"]),
        (&json!("DiskAStar"), &json!(13), &json!("cheapest"))
    );
}
