//! `solve compare` on sound puzzles. `tests/outsider` has the broken ones.

use crate::run;

#[test]
fn every_engine_that_fits_runs_on_every_instance_and_a_stopped_cell_is_a_result() {
    let ran = run(&["compare", "--puzzle", "Seals", "--json", "--nodes", "2"], "D#bcd*a\n\nD*a\n");
    let reports = ran.reports();
    assert_eq!((ran.status, reports.len()), (0, 2 * 17), "{}", ran.err);
    assert!(
        reports[..17].iter().all(|cell| cell["status"] == "stopped")
            && reports[17..].iter().any(|cell| cell["cost"] == 1)
    );
    assert!(reports[15]["engine"].as_str().unwrap().starts_with("Expectimax") && ran.err.contains("engine: "));
    run(&["compare", "--config", "configs/seals.ron", "--engine", "Bfs", "--engine", "ValueIteration"], "")
        .assert_refused(&["Chance"]);
}

#[test]
fn planners_go_first_and_the_advice_is_a_line_of_a_config() {
    let engines = ["--engine", "Mcts(iterations: 5)", "--engine", "Beam(width: 1)", "--engine", "AStar"];
    let ran = run(&[&["compare", "--puzzle", "Maze"], &engines[..]].concat(), "#####\n#S.E#\n#####\n");
    assert!(["Beam", "AStar", "Mcts"].map(|name| ran.out.find(name).unwrap()).is_sorted(), "{}", ran.out);
    let advice = ran.out.lines().last().unwrap();
    let config = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&config, format!("(puzzle: Maze, text: \"S.E\",\n{advice}\n)")).unwrap();
    let report = &run(&["--config", config.path().to_str().unwrap(), "--json"], "").reports()[0];
    assert_eq!(report["proof"], "cheapest");
}

#[test]
fn engines_play_the_same_seeded_games() {
    let arguments =
        ["--puzzle", "Game2048(rows: 2, cols: 3)", "--engine", "Expectimax(depth: 2)", "--games", "4", "--seed", "7"];
    let moves = |first: &[&str]| {
        run(&[first, &arguments].concat(), "").reports().iter().map(|game| game["moves"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(moves(&["compare", "--json"]), moves(&["--json"]));
    let table = run(&[&["compare", "--engine", "Mcts(iterations: 5)"], &arguments[..]].concat(), "").out;
    assert!(table.matches("4/4").count() == 2 && table.contains('±') && table.contains("100%"), "{table}");
}

#[cfg(unix)]
#[test]
fn file_names_stay_text_in_the_table_the_page_and_the_csv() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["=1+1,\"x\".txt", "<img src=x>\u{1b}[31m.txt"] {
        std::fs::write(folder.path().join(name), "D#b*a").unwrap();
    }
    let arguments =
        ["compare", "--puzzle", "Seals", "--input", "*.txt", "--engine", "Bfs", "--csv", "a.csv", "--html", "a.html"];
    let ran = crate::finish(crate::command(&arguments).current_dir(folder.path()), "");
    let [csv, html] = ["a.csv", "a.html"].map(|name| std::fs::read_to_string(folder.path().join(name)).unwrap());
    assert!(ran.status == 0 && ran.out.contains("2*") && !ran.out.contains('\u{1b}'), "{}", ran.out);
    assert!(csv.lines().count() == 3 && csv.contains("\"'=1+1,\"\"x\"\".txt\""), "{csv}");
    assert!(html.contains("&lt;img src=x&gt;") && !html.contains("<img") && !html.contains("http"));
    assert_eq!(html.matches("<figure>").count(), 3);
}
