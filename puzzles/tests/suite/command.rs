//! Configs, flags, output and exit statuses.

use std::io::{BufRead, BufReader};

use crate::{command, run};

const CROWDED: [&str; 6] = ["--puzzle", "Seals", "--input", "benches/data/crowded/30x30-7.txt", "--engine", "Bfs"];

fn with_config(text: &str, more: &[&str]) -> crate::Ran {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("floe.txt"), "D#b*a").unwrap();
    std::fs::write(folder.path().join("run.ron"), text).unwrap();
    run(&[&["--config", folder.path().join("run.ron").to_str().unwrap()], more].concat(), "")
}

#[test]
fn every_shipped_config_runs_draws_and_passes_its_check() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("answer.svg");
    for (name, summary) in [
        ("seals", "6 moves"),
        ("maze", "69 moves"),
        ("tiles", "proved cheapest"),
        ("grid", "proved cheapest"),
        ("2048", "played"),
        ("pancakes", "3 solved"),
        ("topspin", "3 solved"),
        ("cube", "Auto chose"),
    ] {
        let config = format!("configs/{name}.ron");
        let ran = run(&["--config", &config, "--show", "--svg", picture.to_str().unwrap()], "");
        assert!(ran.status == 0 && ran.err.lines().last().unwrap().contains(summary), "{name}: {}", ran.err);
        assert!(ran.err.lines().count() > 8 && !ran.err.contains('\u{1b}'), "a drawing without colour");
        assert!(std::fs::read_to_string(&picture).unwrap().ends_with("</svg>\n"));
        let checked = run(&["check", "--config", &config, "--nodes", "5000"], "");
        assert!(
            checked.status == 0 && checked.out.contains("no fault found") && !checked.out.contains("warning"),
            "{}",
            checked.out
        );
    }
}

#[test]
fn a_config_may_be_written_in_many_ways_and_flags_override_it() {
    for text in [
        "(puzzle: Seals, input: \"floe.txt\")",
        "\u{feff}// note\r\nConfig(\r\npuzzle: seals(),\r\ninputs: [\"*.txt\"], engine: /* c */ ASTAR (weight: 1) // d\r\n)",
        "```ron\n#![enable(implicit_some)]\nRun(puzzle: Seals, text: r#\"D#b*a\"#, limits: (time: 10, memory: \"1 GB\", nodes: 1e6))\n```",
        "#![enable(explicit_struct_names)]\nr#Config /* a */ (r#puzzle: r#Seals, input: \"floe.txt\", limits: Limits(depth: 9))",
        "(puzzle: Seals // a\n, input: \"floe.txt\", engine: Portfolio /* b: */ (/* [ */ stages: [AStar /* c */ ()]))",
        "(\r\u{a0}\u{a0}puzzle: Seals, // from a web page\r\u{a0}\u{a0}input: \"floe.txt\"\u{200b})\u{1a}",
    ] {
        let ran = with_config(text, &["--json"]);
        assert_eq!(ran.reports().first().map(|report| &report["cost"]), Some(&2.into()), "{text}: {}", ran.err);
        let overridden =
            &with_config(text, &["--json", "--engine", "/* a */ bfs(/* b */) // c", "--depth", "1"]).reports()[0];
        assert_eq!(
            [&overridden["engine"], &overridden["reason"], &overridden["lower_bound"]],
            [&"Bfs".into(), &"depth".into(), &serde_json::json!(1)]
        );
    }
}

#[test]
fn a_mistake_in_a_config_gets_its_place_and_the_nearest_name() {
    for (field, parts) in [
        ("engine: AStr", ["line 2, column 9", "`AStar`"]),
        ("engine: AStar(wieght: 2)", ["line 2, column 15", "`weight`"]),
        ("engine: Portfolio([Bfs, Novelti])", ["line 2, column 25", "`Novelty`"]),
        ("engine: Reference(algorithm: Fring)", ["line 2, column 30", "`Fringe`"]),
        ("engine: Beam(width: 0)", ["line 2, column 9", "`width`"]),
        ("engine: Bidirectional", ["line 2, column 9", "Bfs, Dijkstra"]),
        ("limts: ()", ["line 2, column 1", "`limits`"]),
        ("limits: (time: \"soon\")", ["line 2", "soon"]),
        ("seed: 1 games: 2", ["line 2, column 9", "comma"]),
        ("text: \"D*a\"", ["line 2, column 7", "keep one"]),
        ("inputs: [\"C:\\new\"]", ["line 2, column 10", "write `/`"]),
        (&format!("engine: {}", "Portfolio([".repeat(100_000)), ["line 2", "nested past the limit"]),
    ] {
        with_config(&format!("(puzzle: Seals, input: \"floe.txt\",\n{field})"), &[])
            .assert_refused(&[&["run.ron"], &parts[..]].concat());
    }
    with_config("(puzzle: Seals,\ntext: \"\nD#*a\n#?##\")", &[]).assert_refused(&["run.ron, line 4", "`?`"]);
    run(&["--puzzle", "Mazes"], "").assert_refused(&["`Maze`"]);
    run(&["--puzzle", "Game2048(four: NaN)"], "").assert_refused(&["`four`"]);
    run(&["--config", "configs/seals.ron", "--svg", "no/such/folder.svg"], "").assert_refused(&["cannot write"]);
}

#[test]
fn the_worst_instance_sets_the_exit_status() {
    let status = |text: &str| run(&["--puzzle", "Seals", "--engine", "Bfs", "--depth", "2"], text).status;
    let (solved, unsolvable, too_deep) = ("D*a\n\n", "D*#\n\n", "D#bcd*a\n\n");
    assert_eq!(
        [status(solved), status(&[unsolvable, solved].concat()), status(&[too_deep, unsolvable].concat())],
        [0, 1, 3]
    );
}

#[test]
fn a_hopeless_search_is_stopped_and_not_called_unsolvable() {
    for (flag, amount, reason) in
        [("--time", "100ms", "time"), ("--memory", "50MiB", "memory"), ("--nodes", "1_000", "nodes")]
    {
        let ran = run(&[&CROWDED[..], &["--json", flag, amount]].concat(), "");
        let report = &ran.reports()[0];
        assert_eq!((ran.status, &report["status"], &report["reason"]), (3, &"stopped".into(), &reason.into()));
        assert!(
            reason != "memory" || (25 << 20..55 << 20).contains(&report["peak_bytes"].as_u64().unwrap()),
            "{report}"
        );
    }
}

#[test]
fn each_summary_says_what_was_read_and_in_a_batch_which_instance() {
    let summaries = |more: &[&str], text: &str| run(&[&["--puzzle", "Maze"], more].concat(), text).err;
    let (one, two) = ("####\n#SE#\n####\n", "####\n#SE#\n####\n\nS.E\n");
    assert!(summaries(&[], one).starts_with("solved: 1 move, cost 1, proved cheapest; 3x4 maze, (1, 1) to (1, 2) ("));
    let batch = summaries(&[], two);
    assert_eq!(
        batch.lines().map(|line| line.split_once(':').unwrap().0).collect::<Vec<_>>(),
        ["- #1", "note", "- #2", "total"]
    );
    assert!(summaries(&["--instance", "1"], two).starts_with("- #1: solved"));
}

#[test]
fn a_config_keeps_its_strings_and_a_glob_skips_dotfiles() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("a\u{a0}b.txt", "D*a"), ("a b.txt", "D#b*a"), ("._a b.txt", "\0"), (".own.floe", "D*a")] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let costs = |input: &str| {
        let config = folder.path().join("run.ron");
        std::fs::write(&config, format!("(puzzle: Seals, input: \"{input}\")")).unwrap();
        let ran = run(&["--config", config.to_str().unwrap(), "--json"], "");
        assert_eq!(ran.status, 0, "{}", ran.err);
        ran.reports().iter().map(|report| report["cost"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(["a\u{a0}b.txt", "*.txt", "./*.txt", ".*.floe"].map(costs), [&[1][..], &[2, 1], &[2, 1], &[1]]);
}

#[test]
fn a_dot_file_is_cut_at_the_time_limit() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let more = ["--time", "200ms", "--dot", file.path().to_str().unwrap()];
    let ran = run(&[&["graph", "--puzzle", "Tiles", "--input", "configs/tiles/fifteen.txt"], &more[..]].concat(), "");
    let dot = std::fs::read_to_string(file.path()).unwrap();
    assert!(ran.status == 3 && ran.err.contains("has only the first") && dot.ends_with("\";\n}\n"), "{}", ran.err);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let mut child = command(&["--puzzle", "Game2048(rows: 2, cols: 2)", "--games", "1e9", "--json"])
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    assert!(BufReader::new(child.stdout.take().unwrap()).lines().next().is_some());
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn graph_has_the_published_figures_of_the_eight_puzzle() {
    let figures =
        &run(&["graph", "--puzzle", "Tiles", "--input", "configs/tiles/eight.txt", "--json"], "").reports()[0];
    // 241,920 moves each way, less the two from the goal.
    let counts =
        ["states", "edges", "goals", "dead_ends", "shortest_routes"].map(|field| figures[field].as_u64().unwrap());
    assert_eq!((counts, figures["layers"].as_array().unwrap().len()), ([181_440, 483_838, 1, 0, 40], 32));

    let file = tempfile::NamedTempFile::new().unwrap();
    let ran = run(&["graph", "--puzzle", "Seals", "--dot", file.path().to_str().unwrap()], "D#b*a");
    let dot = std::fs::read_to_string(file.path()).unwrap();
    assert!(
        ran.out.contains("nearest goal")
            && dot.lines().filter(|line| line.contains("->") && line.contains("red")).count() == 2,
        "{dot}"
    );
}

#[test]
fn help_list_and_completions_cover_everything() {
    for subcommand in ["compare", "play", "check", "graph", "train", "list", "completions"] {
        assert!(run(&[subcommand, "--help"], "").out.contains(&format!("  solve {subcommand}")));
        assert!(run(&["completions", "bash"], "").out.contains(subcommand));
    }
    let list = run(&["list"], "").out;
    assert_eq!(list.matches("Fits:").count(), 8, "{list}");
    assert!(
        list.contains("AStar(weight: 1.0, threads: 1)")
            && list.contains("Fits: Expectimax, Mcts, ValueIteration, Auto."),
        "{list}"
    );
}
