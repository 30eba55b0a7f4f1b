//! `verify`, limits on cost, partial routes and batches, from the command line.

use serde_json::{Value, json};

use crate::{Ran, run};

const BOARDS: &str = "1 2 3 4 5 6 7 0 8\n1 2 3 4 5 6 0 7 8\n1 2 3 4 5 6 8 7 0\n8 6 7 2 5 4 3 0 1\n";

fn pick(report: &Value, fields: &[&str]) -> Value {
    fields.iter().map(|&field| report[field].clone()).collect()
}

/// Runs a config that has these fields.
fn configured(arguments: &[&str], fields: &str, stdin: &str) -> Ran {
    let config = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&config, format!("({fields})")).unwrap();
    run(&[arguments, &["--config", config.path().to_str().unwrap()]].concat(), stdin)
}

#[test]
fn every_puzzle_verifies_its_own_answer_as_text_and_as_json() {
    for name in ["seals", "maze", "tiles", "grid"] {
        let config = format!("configs/{name}.ron");
        let with = |arguments: &[&str], stdin: &str| {
            run(&[arguments, &["--config", &config, "--instance", "1"]].concat(), stdin)
        };
        let (text, line) = (with(&["--engine", "Greedy"], "").out, with(&["--engine", "Greedy", "--json"], ""));
        let report = &line.reports()[0];
        for route in [&text, &format!("\u{feff}{}", text.replace('\n', "\r\n")), &line.out] {
            let ran = with(&["verify", "--route", "-", "--json"], route);
            assert_eq!((ran.status, &ran.reports()[0]["cost"]), (0, &report["cost"]), "{name}: {}", ran.err);
        }
        let ran = with(&["verify", "--route", "-"], report["moves"][0].as_str().unwrap());
        assert!(ran.status == 1 && ran.out.contains("short of a goal, after 1 move"), "{name}: {}", ran.out);
    }
}

#[test]
fn an_illegal_move_comes_with_the_state_and_the_legal_moves() {
    let verify =
        |route| configured(&["verify", "--route", "-", "--json"], "puzzle: Tiles, text: \"1 2 3 4 5 6 0 7 8\"", route);
    let ran = verify("RDR");
    let seen = pick(&ran.reports()[0], &["status", "length", "illegal_move", "state", "legal_moves"]);
    assert_eq!((ran.status, seen), (1, json!(["illegal", 1, "D", "1 2 3\n4 5 6\n7 0 8", ["U", "L", "R"]])));
    assert_eq!([verify("R, R").status, verify("RRL").status, verify("").status], [0, 1, 1]);

    run(&["verify", "--puzzle", "Tiles", "--route", "-"], "U").assert_refused(&["both come from standard input"]);
    run(&["verify", "--puzzle", "Game2048", "--route", "-"], "U").assert_refused(&["chance"]);
    configured(&["verify", "--route", "-"], &format!("puzzle: Tiles, text: {BOARDS:?}"), "R")
        .assert_refused(&["--instance"]);
}

#[test]
fn a_helper_may_drown_in_a_way_that_no_search_takes() {
    for way in ["U", "D", "L"] {
        let ran = configured(&["verify", "--route", "-"], "puzzle: Seals, text: \"bD#*a\"", &format!("b,{way}\nD,R\n"));
        assert_eq!((ran.status, ran.out.trim_end()), (0, "the route reaches a goal: 2 moves, cost 2"));
    }
}

#[test]
fn a_move_of_two_words_may_be_parted_by_any_mark_on_its_line() {
    let status = |route| configured(&["verify", "--route", "-"], "puzzle: Seals, text: \"bD#*a\"", route).status;
    assert_eq!(["b, U\nD, R", "b;U\nD\tR", "b U D R", "b\nU\nD,R", "bU DR", "b,U d,R"].map(status), [0, 0, 0, 1, 2, 1]);
}

#[test]
fn no_route_within_the_cost_is_a_stop_with_a_bound() {
    for engine in ["Bfs", "Bfs(threads: 2)", "Dijkstra", "AStar", "IdaStar", "Bidirectional", "Anytime"] {
        let within =
            |cost| run(&["--puzzle", "Tiles", "--engine", engine, "--json", "--cost", cost], "4 1 3 7 2 6 5 8 0");
        let (enough, short) = (within("8"), within("7.5"));
        assert_eq!((enough.status, &enough.reports()[0]["cost"]), (0, &json!(8)), "{engine}");
        let seen = pick(&short.reports()[0], &["status", "reason", "lower_bound"]);
        assert_eq!((short.status, seen), (3, json!(["stopped", "cost", 8])), "{engine}");
    }
    assert_eq!(configured(&[], "puzzle: Maze, text: \"S..E\", limits: (cost: 2)", "").status, 3);
}

#[test]
fn a_partial_route_is_marked_and_is_never_the_moves() {
    let fields = "puzzle: Maze, text: \"S..#E\", engine: AStar, closest: true";
    let (text, line) = (configured(&[], fields, ""), configured(&["--json"], fields, ""));
    assert!(text.status == 1 && text.out.starts_with("# partial route") && text.out.ends_with(">>\n"), "{}", text.out);
    let closest = json!({"partial": true, "moves": [">", ">"], "cost": 2, "guess": 2});
    assert_eq!(pick(&line.reports()[0], &["status", "moves", "closest"]), json!(["unsolvable", [], closest]));
}

#[test]
fn a_partial_route_is_given_only_on_request() {
    // The first two expand nothing, so their closest state is the start.
    for (fields, status) in [
        ("puzzle: Tiles, text: \"2 1 3 4 5 6 7 8 0\"", 1),
        ("puzzle: Maze, text: \"S...E\", engine: AStar, limits: (cost: 1)", 3),
        ("puzzle: Maze, text: \"S..#E\", engine: AStar", 1),
    ] {
        let (text, line) = (configured(&[], fields, ""), configured(&["--json"], fields, ""));
        assert_eq!((text.status, &text.out[..], line.reports()[0].get("closest")), (status, "", None), "{fields}");
    }
}

#[test]
fn an_exact_engine_that_is_stopped_shows_its_route_but_has_not_solved() {
    let grid = ["--config", "configs/grid.ron", "--instance", "1", "--engine", "Bidirectional"];
    let with = |more: &[&str]| run(&[&grid, more].concat(), "");
    let nodes = (with(&["--json"]).reports()[0]["expanded"].as_u64().unwrap() - 1).to_string();
    let (text, line) = (with(&["--nodes", &nodes]), with(&["--nodes", &nodes, "--json"]));
    assert!(text.status == 3 && text.out.is_empty() && text.err.contains("the best route so far"), "{}", text.err);
    let report = &line.reports()[0];
    assert_eq!(pick(report, &["status", "moves", "cost"]), json!(["stopped", [], null]));
    let route = report["best_so_far"]["moves"].to_string();
    let ran = run(&[&["verify", "--route", "-", "--json"], &grid[..4]].concat(), &route);
    assert_eq!((ran.status, &ran.reports()[0]["cost"]), (0, &report["best_so_far"]["cost"]));
}

#[test]
fn a_stopped_anytime_gives_its_best_route_and_its_bound() {
    let ran = run(&["--config", "configs/tiles.ron", "--engine", "Anytime", "--nodes", "30000", "--json"], "");
    let report = &ran.reports()[0];
    assert_eq!((ran.status, pick(report, &["status", "proof"])), (0, json!(["solved", "none"])));
    assert!((40..=58).contains(&report["lower_bound"].as_u64().unwrap()) && report["cost"].as_u64() >= Some(58));
}

#[test]
fn ranges_pick_instances_and_a_batch_ends_with_totals() {
    let numbers = |ran: Ran| Vec::from_iter(ran.reports().iter().map(|report| report["instance"].as_u64().unwrap()));
    let picked = |range| run(&["--puzzle", "Tiles", "--json", "--instance", range], BOARDS);
    assert_eq!(["2-3", "3-", "4,1-2"].map(picked).map(numbers), [vec![2, 3], vec![3, 4], vec![1, 2, 4]]);
    assert_eq!(numbers(configured(&["--json"], "puzzle: Tiles, instance: \"2-3\"", BOARDS)), [2, 3]);
    assert_eq!(numbers(configured(&["--json"], "puzzle: Tiles, instance: 2", BOARDS)), [2]);
    ["3-2", "0-2", "5-6"].map(picked).iter().for_each(|ran| ran.assert_refused(&["instance"]));

    let summaries = run(&["--puzzle", "Tiles", "--cost", "5"], BOARDS).err;
    let totals = summaries.lines().last().unwrap();
    assert!(totals.starts_with("total: 2 solved, 1 unsolvable, 1 stopped; cost 3 "), "{totals}");
}

#[test]
fn a_graph_goes_on_past_goals_and_names_the_farthest_state() {
    let figures = |more: &[&str]| {
        let ran = run(&[&["graph", "--puzzle", "Maze", "--json"], more].concat(), "S.E....");
        pick(&ran.reports()[0], &["states", "farthest_moves", "farthest_state"])
    };
    assert_eq!([figures(&[]), figures(&["--past-goals"])], [json!([3, 2, "(0, 0)"]), json!([7, 4, "(0, 6)"])]);
}
