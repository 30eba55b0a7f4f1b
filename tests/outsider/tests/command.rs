//! The whole command line, through an outsider's binary.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

fn start(arguments: &str, input: &str) -> Child {
    // A child inherits an ignored Ctrl-C, as in a shell's background job, but not a handler.
    signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, std::sync::Arc::new(true.into()))
        .unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_outsider"));
    command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.envs(arguments.contains("Coins").then_some(("COINS", "1"))).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child
}

/// The exit status, standard output and standard error.
fn run(arguments: &str, input: &str) -> (i32, String, String) {
    let output = start(arguments, input).wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn every_subcommand_works() {
    assert_eq!(run("--engine Portfolio([Bfs,Gloomy])", "fine").1, "3\n3\n");
    assert_eq!(run("compare --engine AStar --engine Reference", "fine\nchatter").0, 0);
    assert!(run("graph --json", "fine").1.contains(r#""states":7"#));
    assert!(run("list", "").1.contains("Gloomy"));
    assert_eq!([run("check", "fine").0, run("check", "overestimate").0, run("--json", "panic").0], [0, 4, 4]);
}

#[test]
fn a_puzzle_that_maximises_is_reported_in_rewards() {
    let (status, report, _) = run("--puzzle Coins --json", "");
    assert!(status == 0 && report.contains(r#""reward":17"#) && report.contains("most_reward"), "{report}");
    let (status, report, _) = run("--puzzle Coins --json --engine AStar --nodes 1", "");
    assert!(status == 3 && report.contains("upper_bound") && !report.contains("lower_bound"), "{report}");
    let (status, verdict, _) = run("verify --puzzle Coins --json --route -", "5 2 6");
    assert!(status == 0 && verdict.contains(r#""reward":13"#), "{verdict}");
    let (status, _, advice) = run("compare --puzzle Coins --json --engine Bfs --engine BranchAndBound", "");
    assert!(status == 0 && advice.contains("engine: BranchAndBound"), "{advice}");
    assert_eq!([run("compare --puzzle Coins", "").0, run("check --puzzle Coins", "").0], [0, 0]);
}

#[test]
fn a_crash_or_a_hang_costs_one_cell() {
    let (status, cells, errors) = run("compare --engine Bfs --json --time 100ms", "panic\nabort\nhang\nfine");
    let statuses: Vec<_> =
        cells.lines().map(|cell| cell.split(r#""status":""#).nth(1).unwrap().split('"').next().unwrap()).collect();
    assert_eq!((status, statuses), (4, vec!["crashed", "crashed", "stopped", "solved"]));
    assert!(errors.contains("as asked"), "{errors}");
}

#[test]
fn proofs_that_contradict_each_other_are_a_fault() {
    for (engines, input) in
        [("--engine AStar --engine Dijkstra", "overestimate"), ("--engine Gloomy --engine Greedy", "fine")]
    {
        let (status, _, errors) = run(&format!("compare {engines}"), input);
        assert!(status == 4 && errors.contains("contradict"), "{errors}");
    }
}

#[test]
fn a_withdrawn_proof_says_why() {
    let (status, report, summary) = run("--json", "inflated");
    assert!(status == 0 && report.contains(r#""proof":"none","warning":"the heuristic overestimates"#), "{report}");
    assert!(
        summary.contains("gives 9 at the start") && run("compare --engine AStar", "inflated").2.contains("gives 9")
    );
}

#[test]
fn compare_does_not_load_a_long_file_for_each_cell() {
    let [input, log] = ["input", "log"].map(|name| std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
    std::fs::write(&input, "fine\n".repeat(200)).unwrap();
    std::fs::write(&log, "").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_outsider"));
    command
        .args(["compare", "--json", "--engine", "Bfs", "--engine", "AStar", "--input"])
        .arg(input)
        .env("LOAD_LOG", &log);
    assert_eq!(String::from_utf8(command.output().unwrap().stdout).unwrap().matches("solved").count(), 400);
    assert!(log.metadata().unwrap().len() < 40);
}

#[cfg(target_os = "linux")]
#[test]
fn no_child_outlives_ctrl_c_or_a_kill() {
    use std::fs::read_to_string;
    let pause = || std::thread::sleep(std::time::Duration::from_millis(50));
    for (signal, status) in [("-INT", Some(130)), ("-KILL", None)] {
        let mut parent = start("compare --engine Bfs --json --time 500s", "fine\nhang");
        assert!(BufReader::new(parent.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap().contains("solved"));
        let parent_line = format!("PPid:\t{}\n", parent.id());
        let statuses = || std::fs::read_dir("/proc").unwrap().flatten().map(|process| process.path().join("status"));
        let find_child = |_| {
            pause();
            statuses().find(|file| read_to_string(file).is_ok_and(|status| status.contains(&parent_line)))
        };
        let child = (0..200).find_map(find_child).unwrap();

        Command::new("kill").args([signal, &parent.id().to_string()]).status().unwrap();
        assert_eq!(parent.wait().unwrap().code(), status);
        let is_gone = |_| {
            pause();
            read_to_string(&child).map_or(true, |status| status.contains("zombie"))
        };
        assert!((0..200).any(is_gone));
    }
}

#[test]
fn the_lines_around_a_drawing_are_reported_or_refused() {
    let (status, _, summary) = run("--puzzle Drawn", "Level one\n####");
    assert!(status == 0 && summary.contains("skipped line 1 `Level one`"), "{summary}");
    let (status, _, error) = run("--puzzle Drawn", "####\nstart: 1 1");
    assert!(status == 2 && error.contains("line 2"), "{error}");
}

#[test]
fn a_work_folder_knows_a_puzzle_without_a_fingerprint_by_its_input() {
    let folder = format!("{}/folder-{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    let solve = |input| run(&format!("--engine DiskBfs --work-dir {folder}"), input);
    let [first, again, other] = ["fine", "fine", "also fine"].map(solve);
    std::fs::remove_dir_all(&folder).unwrap();
    assert_eq!((first.0, again.0, other.0), (0, 0, 2), "{}", other.2);
}
