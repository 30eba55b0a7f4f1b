//! Signals, devices and redirections.

use std::fs::{OpenOptions, read_to_string};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::{command, run};

const HARD_TILES: &str = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3";

/// A child inherits an ignored Ctrl-C, as in a shell's background job, but not a handler.
pub fn start(arguments: &[&str]) -> Child {
    signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, std::sync::Arc::new(true.into()))
        .unwrap();
    command(arguments).spawn().unwrap()
}

pub fn signal(child: &Child, name: &str) {
    assert!(Command::new("kill").args([name, &child.id().to_string()]).status().unwrap().success());
}

fn first_line(stream: Option<&mut impl Read>) -> String {
    BufReader::with_capacity(1, stream.unwrap()).lines().next().unwrap().unwrap()
}

pub fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// The first answer shows that the program is up and searching.
const EASY_THEN_HOPELESS: [&str; 8] = [
    "--puzzle",
    "Seals",
    "--engine",
    "IdaStar",
    "--json",
    "--input",
    "configs/seals/iceberg.txt",
    "benches/data/crowded/30x30-7.txt",
];

#[test]
fn ctrl_c_and_sigterm_still_report() {
    for (name, status) in [("-INT", 130), ("-TERM", 143)] {
        let mut child = start(&[&["--time", "60s"], &EASY_THEN_HOPELESS[..]].concat());
        assert!(first_line(child.stdout.as_mut()).contains("solved"));
        std::thread::sleep(Duration::from_millis(500));
        signal(&child, name);
        assert!(first_line(child.stdout.as_mut()).contains(r#""reason":"cancelled""#));
        assert_eq!(child.wait().unwrap().code(), Some(status));
    }
}

#[test]
fn sigterm_stops_every_subcommand() {
    let hard = ["--puzzle", "Tiles(goal: BlankFirst)", "--input", "benches/data/korf.txt", "--time", "60s"];
    for (subcommand, last_words) in
        [("count", "stopped (cancelled)"), ("graph", "cancelled"), ("check", "cancelled"), ("compare", "")]
    {
        let child = start(&[&[subcommand], &hard[..]].concat());
        std::thread::sleep(Duration::from_millis(500));
        signal(&child, "-TERM");
        let ran = crate::outcome_of(child);
        assert!(ran.status == 143 && (ran.out + &ran.err).contains(last_words), "{subcommand}: {}", ran.status);
    }
}

#[test]
fn a_limit_on_the_size_of_files_fails_a_save_and_keeps_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("picture.svg");
    std::fs::write(&picture, "old").unwrap();
    let ran = crate::under_ulimit("-f 1", &["--config", "configs/seals.ron", "--svg", text(&picture)], "");
    assert!(ran.status == 2 && ran.err.contains("cannot write"), "{}: {}", ran.status, ran.err);
    assert_eq!((read_to_string(picture).unwrap(), folder.path().read_dir().unwrap().count()), ("old".to_owned(), 1));
}

#[test]
fn a_ctrl_c_that_the_parent_ignores_stays_ignored() {
    let mut shell = Command::new("sh");
    shell.args(["-c", "trap '' INT; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_solve"), "--time", "1s"]);
    shell.args(EASY_THEN_HOPELESS).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    let mut child = shell.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    first_line(child.stdout.as_mut());
    signal(&child, "-INT");
    assert!(first_line(child.stdout.as_mut()).contains(r#""reason":"time""#));
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn training_saves_on_sigterm_even_within_a_game() {
    let folder = tempfile::tempdir().unwrap();
    let (config, out) = (folder.path().join("run.ron"), folder.path().join("out"));
    std::fs::write(&config, "(puzzle: Game2048(rows: 2, cols: 3), train: (detours: 4_000_000_000))").unwrap();
    let mut child = start(&["train", "--config", text(&config), "--out", text(&out)]);
    assert!(first_line(child.stderr.as_mut()).contains("mix 1"));
    signal(&child, "-TERM");
    assert_eq!(child.wait().unwrap().code(), Some(143));
    assert!(out.is_file() && out.with_added_extension("checkpoint").is_file());
}

#[test]
fn a_stall_longer_than_the_limit_leaves_the_perfect_player_playing() {
    let boards = "2 4\n2 0 0 0\n0 0 0 2\n4 2 0 0\n8 2 2 0\n16 8 4 2\n2 0 0 2\n32 2 4 0\n4 2 0 0\n2 64 4 2\n4 8 2 2\n";
    let arguments = |time| ["play", "--puzzle", "Game2048(four: 0)", "--engine", "ValueIteration", "--time", time];
    let began = Instant::now();
    let perfect = run(&arguments("60s"), boards).out;
    // Ample for the work, however slow the machine is.
    let limit = 3 * began.elapsed();
    assert_ne!(perfect, run(&arguments("1ns"), boards).out);

    let time = format!("{}ms", limit.as_millis());
    let mut child = start(&arguments(&time));
    child.stdin.take().unwrap().write_all(boards.as_bytes()).unwrap();
    std::thread::sleep(Duration::from_millis(100));
    signal(&child, "-STOP");
    std::thread::sleep(limit);
    signal(&child, "-CONT");
    assert_eq!(String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap(), perfect);
}

#[test]
fn a_standard_stream_is_written_where_it_stands() {
    let folder = tempfile::tempdir().unwrap();
    let (log, link) = (folder.path().join("log"), folder.path().join("link"));
    std::os::unix::fs::symlink("/dev/stdout", &link).unwrap();
    for (target, appends) in [("/dev/stdout", true), ("/dev/fd/1", false), (text(&link), true), (text(&log), true)] {
        std::fs::write(&log, "earlier\n").unwrap();
        let file = OpenOptions::new().write(true).append(appends).truncate(!appends).open(&log).unwrap();
        let arguments = ["compare", "--config", "configs/seals.ron", "--csv", target];
        assert!(command(&arguments).stdout(file).status().unwrap().success());
        let log = read_to_string(&log).unwrap();
        assert!(
            log.starts_with("earlier\n") == appends && log.contains("puzzle,engine") && log.contains("Summary"),
            "{log}"
        );
    }
}

#[test]
fn saving_follows_a_link_and_keeps_the_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("file"), folder.path().join("link"));
    std::os::unix::fs::symlink("file", &link).unwrap();
    puzzle_search::plugin::save(&link, b"one").unwrap();
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    puzzle_search::plugin::save(&link, b"two").unwrap();
    assert!(link.is_symlink() && file.metadata().unwrap().permissions().mode() & 0o777 == 0o640);
    assert_eq!((read_to_string(file).unwrap(), folder.path().read_dir().unwrap().count()), ("two".to_owned(), 2));
}

#[cfg(target_os = "linux")]
#[test]
fn one_output_that_fails_costs_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("file");
    let seals = ["--config", "configs/seals.ron"];
    let ran = run(&[&["compare", "--csv", "/dev/full", "--html", text(&file)], &seals[..]].concat(), "");
    assert!(ran.status == 2 && ran.err.contains("/dev/full") && ran.out.contains("Summary") && file.exists());

    let train = ["train", "--puzzle", "Game2048(rows: 2, cols: 2)", "--games", "9"];
    std::fs::remove_file(&file).unwrap();
    let ran = run(&[&train[..], &["--out", "/dev/full", "--checkpoint", text(&file)]].concat(), "");
    assert!(ran.status == 2 && file.exists(), "{}", ran.err);

    for flags in [&["--svg"][..], &["graph", "--dot"], &["compare", "--json", "--csv"]] {
        std::fs::remove_file(&file).unwrap();
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = command(&[flags, &[text(&file)], &seals].concat()).stdout(full).output().unwrap();
        assert!(output.status.code() == Some(2) && file.metadata().unwrap().len() > 100, "{flags:?}");
    }
}

#[test]
fn compare_reads_a_redirected_file_once() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(b"1\t2\t3\n4\t\t5\n7\t8\t6\n").unwrap();
    let arguments =
        ["compare", "--puzzle", "Tiles", "--input", "/dev/stdin", "--engine", "AStar", "--json", "--time", "1s"];
    let output = command(&arguments).stdin(file.reopen().unwrap()).output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains(r#""cost":2"#));
}

#[test]
fn ctrl_c_ends_a_dot_file_as_a_whole_graph() {
    let mut child =
        start(&["graph", "--puzzle", "Tiles(goal: BlankFirst)", "--nodes", "50000", "--json", "--dot", "/dev/stdout"]);
    child.stdin.take().unwrap().write_all(HARD_TILES.as_bytes()).unwrap();
    // The pipe then fills, so the file cannot be finished before the signal.
    assert!(first_line(child.stdout.as_mut()).contains("states"));
    signal(&child, "-INT");
    std::thread::sleep(Duration::from_millis(200));
    let output = child.wait_with_output().unwrap();
    let dot = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.code() == Some(130) && dot.contains("stopped (cancelled)") && dot.ends_with("}\n"));
}

/// Only Linux takes the cache folder from the environment alone.
#[cfg(target_os = "linux")]
#[test]
fn building_tables_counts_against_the_limit_on_time() {
    let cache = tempfile::tempdir().unwrap();
    let puzzle = "Tiles(goal: BlankFirst, heuristic: Patterns)";
    let mut solve =
        crate::command(&["--puzzle", puzzle, "--input", "benches/data/korf.txt", "--time", "20ms", "--json"]);
    let ran = crate::finish(solve.env("XDG_CACHE_HOME", cache.path()), "");
    assert_eq!(ran.reports()[0]["reason"], "time");
    assert!(ran.err.contains("without pattern tables"), "{}", ran.err);
}

#[cfg(target_os = "linux")]
#[test]
fn a_route_that_there_is_no_room_to_write_is_a_stop() {
    let row = |text: &str| format!("{text}\n");
    let (open, wall) = (row(&".".repeat(2000)), "#".repeat(1999));
    let bends = [open.clone(), row(&format!("{wall}.")), open.clone(), row(&format!(".{wall}"))].concat();
    let maze = format!("S{}{}E", &bends.repeat(500)[1..], &open[..1999]);
    let statuses = [150, 220, 300, 2000].map(|megabytes| {
        crate::under_ulimit(&format!("-v {}", megabytes << 10), &["--puzzle", "Maze", "--engine", "Bfs"], &maze).status
    });
    assert!(statuses.iter().all(|status| [0, 3].contains(status)) && statuses[3] == 0, "{statuses:?}");
}
