//! Long searches that are killed, interrupted or frozen, alone and on a cluster of real processes.

use std::io::Write;
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::Duration;

use puzzle_search::puzzle::Dice;
use serde_json::json;

use crate::count::{PANCAKES_10, pancakes};
use crate::unix::{signal, start, text};
use crate::{Ran, command, finish, outcome_of, run};

const COUNT: [&str; 4] = ["count", "--puzzle", "Permutation", "--json"];

fn feed(mut child: Child, input: &str) -> Child {
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child
}

fn wait_until(is_ready: impl Fn() -> bool) {
    assert!(
        (0..6000).any(|_| is_ready() || {
            sleep(Duration::from_millis(10));
            false
        }),
        "it never happened"
    );
}

fn wait_for_states(folder: &Path) {
    let size =
        || folder.read_dir().into_iter().flatten().flatten().flat_map(|file| file.metadata()).map(|file| file.len());
    wait_until(|| size().sum::<u64>() > 50_000);
}

fn children_of(parent: &Child) -> Vec<String> {
    let listed = Command::new("pgrep").args(["-P", &parent.id().to_string()]).output().unwrap();
    String::from_utf8(listed.stdout).unwrap().split_whitespace().map(str::to_owned).collect()
}

/// One whose parent has died may stay a zombie.
fn is_running(process: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", process]).output().unwrap().stdout;
    !matches!(state.trim_ascii().first(), None | Some(b'Z'))
}

/// Kills the command, or one of its processes, a little later each time, until it finishes. Each run has one of these numbers
/// of `processes`.
fn under_fire(arguments: &[&str], processes: &[&str], input: &str) -> Ran {
    let (folder, mut dice) = (tempfile::tempdir().unwrap(), Dice::new(1));
    for kills in 0.. {
        let more = ["--work-dir", text(folder.path()), "--processes", processes[dice.below(processes.len())]];
        let child = feed(start(&[arguments, &more].concat()), input);
        sleep(Duration::from_millis(dice.below(10 + 4 * kills * kills) as u64));
        let mut processes = children_of(&child);
        processes.push(child.id().to_string());
        Command::new("kill").args(["-KILL", &processes[dice.below(processes.len())]]).output().unwrap();
        let ran = outcome_of(child);
        wait_until(|| !processes.iter().any(|process| is_running(process)));
        match ran.status {
            0 if kills > 2 => return ran,
            -1 | 0 | 4 => {}
            _ => panic!("exit {}: {}", ran.status, ran.err),
        }
    }
    unreachable!()
}

#[test]
fn a_count_that_is_killed_at_random_goes_on() {
    for processes in [&["1"][..], &["3"], &["1", "2", "3", "4"]] {
        let options = ["--memory", "32MiB", "--peer-timeout", "5s"];
        let count = under_fire(&[&COUNT[..], &options].concat(), processes, &pancakes(10)).reports().remove(0);
        assert_eq!(count["layers"], json!(PANCAKES_10));
        assert!(count["expanded"].as_u64() < Some(3_628_800), "{count}");
    }
}

#[test]
fn a_search_that_is_killed_at_random_gives_the_same_route() {
    for (engine, board) in [("DiskAStar", "12 15 2 6 1 14 4 8 5 3 7 0 10 13 9 11"), ("DiskBfs", "0 5 3 2 1\n9 4 8 7 6")]
    {
        let puzzle = if engine == "DiskBfs" { "Tiles" } else { "Tiles(goal: BlankFirst)" };
        let arguments = ["--puzzle", puzzle, "--engine", engine, "--memory", "12MiB"];
        let whole = run(&arguments, board);
        assert_eq!((whole.status, under_fire(&arguments, &["1"], board).out), (0, whole.out.clone()), "{}", whole.err);
        // Among routes of one length, the choice depends on the number of processes.
        let arguments = ["--puzzle", puzzle, "--engine", engine, "--peer-timeout", "5s"];
        assert_eq!(under_fire(&arguments, &["1", "2", "3"], board).out.len(), whole.out.len());
    }
}

#[test]
fn ctrl_c_stops_every_process_and_keeps_the_layers() {
    for processes in [1, 3] {
        let (folder, number) = (tempfile::tempdir().unwrap(), processes.to_string());
        let arguments = [&COUNT[..], &["--work-dir", text(folder.path()), "--processes", &number]].concat();
        let child = feed(start(&arguments), &pancakes(13));
        wait_for_states(folder.path());
        let others = children_of(&child);
        signal(&child, "-INT");
        let ran = outcome_of(child);
        assert_eq!(
            (ran.status, others.len(), others.iter().any(|other| is_running(other))),
            (130, processes - 1, false)
        );
        let stopped = ran.reports().remove(0);
        let again = run(&[&arguments[..], &["--nodes", "0"]].concat(), pancakes(13)).reports().remove(0);
        assert_eq!((&stopped["reason"], &stopped["layers"]), (&json!("cancelled"), &again["layers"]));
    }
}

/// A limit on the size of a file fails a write as a full disk does.
#[test]
fn a_full_disk_stops_the_search_and_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = [&COUNT[..], &["--work-dir", text(folder.path()), "--memory", "12MiB"]].concat();
    let stopped = crate::under_ulimit("-f 1000", &arguments, pancakes(10));
    assert_eq!((stopped.status, &stopped.reports()[0]["reason"]), (3, &json!("disk")), "{}", stopped.err);
    let count = run(&arguments, pancakes(10)).reports().remove(0);
    assert_eq!((&count["layers"], count["expanded"].as_u64() < Some(3_628_800)), (&json!(PANCAKES_10), true));
}

#[test]
fn temporary_files_are_never_left() {
    let folder = tempfile::tempdir().unwrap();
    let mut count = command(&[&COUNT[..], &["--memory", "8MiB", "--nodes", "500000", "--engine", "DiskBfs"]].concat());
    let ran = finish(count.env("TMPDIR", folder.path()), pancakes(10));
    assert!(ran.reports()[0]["disk_bytes"].as_u64() > Some(0) && folder.path().read_dir().unwrap().count() == 0);
    finish(count.env("TMPDIR", folder.path().join("nowhere")), pancakes(10)).assert_refused(&["nowhere"]);
}

/// Starts these ranks of a cluster of three.
fn on_hosts(folder: &Path, ranks: &[u8], input: &str) -> Vec<Child> {
    let (hosts, key) = (folder.join("hosts"), folder.join("key"));
    let listeners = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    std::fs::write(&hosts, listeners.map(|listener| format!("{}\n", listener.local_addr().unwrap())).concat()).unwrap();
    std::fs::write(&key, "a key that is shared\r\n").unwrap();
    let start = |rank: &u8| {
        let mut command = command(&COUNT);
        command.args(["--hosts", text(&hosts), "--rank", &rank.to_string(), "--work-dir", text(folder)]);
        command.args(["--peer-timeout", "4s"]).env("PUZZLE_SEARCH_KEY", "a key that is shared");
        command.args(if *rank == 1 { vec!["--key-file", text(&key)] } else { Vec::new() });
        feed(command.spawn().unwrap(), input)
    };
    ranks.iter().map(start).collect()
}

#[test]
fn a_short_key_is_refused_by_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let (hosts, key) = (folder.path().join("hosts"), folder.path().join("key"));
    std::fs::write(&hosts, "127.0.0.1:7100\n127.0.0.1:7101\n").unwrap();
    std::fs::write(&key, "  fifteen letters\r\n").unwrap();
    let options = ["--hosts", text(&hosts), "--rank", "0", "--key-file", text(&key)];
    run(&[&COUNT[..], &options].concat(), pancakes(5)).assert_refused(&[text(&key), "has 15", "openssl rand -hex 32"]);
}

#[test]
fn only_the_first_host_prints() {
    let folder = tempfile::tempdir().unwrap();
    let ran: Vec<_> = on_hosts(folder.path(), &[2, 1, 0], &pancakes(8)).into_iter().map(outcome_of).collect();
    assert!(ran[..2].iter().all(|ran| (ran.status, &ran.out[..], &ran.err[..]) == (0, "", "")), "{}", ran[0].err);
    assert_eq!((ran[2].status, &ran[2].reports()[0]["states"]), (0, &json!(40_320)));
}

fn lose_a_host(how: Option<&str>, message: &str) {
    let folder = tempfile::tempdir().unwrap();
    let mut hosts = on_hosts(folder.path(), if how.is_some() { &[0, 2, 1] } else { &[0, 2] }, &pancakes(13));
    let victim = how.map(|how| {
        wait_for_states(folder.path());
        signal(&hosts[2], how);
        hosts.remove(2)
    });
    let outcomes: Vec<_> = hosts.into_iter().map(outcome_of).collect();
    victim.into_iter().for_each(|mut victim| drop((victim.kill(), victim.wait())));
    for ran in outcomes {
        assert!(ran.status == 4 && ran.err.starts_with("error: process 1 (127.0.0.1:"), "{}", ran.err);
        assert!(ran.err.contains(message) && ran.err.lines().count() == 1, "{}", ran.err);
    }
}

#[test]
fn a_host_that_never_comes_ends_the_others() {
    lose_a_host(None, "did not come within 4 s");
}

#[test]
fn a_host_that_dies_ends_the_others() {
    lose_a_host(Some("-KILL"), "has died");
}

#[test]
fn a_host_that_freezes_ends_the_others() {
    lose_a_host(Some("-STOP"), "has not answered for 4 s");
}

#[test]
fn a_frozen_process_is_not_left_behind() {
    let folder = tempfile::tempdir().unwrap();
    let options = ["--work-dir", text(folder.path()), "--processes", "3", "--peer-timeout", "3s"];
    let child = feed(start(&[&COUNT[..], &options].concat()), &pancakes(13));
    wait_for_states(folder.path());
    let others = children_of(&child);
    Command::new("kill").args(["-STOP", &others[1]]).status().unwrap();
    let ran = outcome_of(child);
    assert!(ran.status == 4 && ran.err.contains("has not answered"), "{}", ran.err);
    assert!(!others.iter().any(|other| is_running(other)));
}

/// Unless the other were held back, what it sends would pile up in its queue.
#[cfg(target_os = "linux")]
#[test]
fn memory_holds_when_one_process_is_ten_times_slower() {
    let options = ["--processes", "2", "--memory", "16MiB", "--depth", "9"];
    let child = feed(start(&[&COUNT[..], &options].concat()), &pancakes(11));
    wait_until(|| children_of(&child).len() == 1);
    let processes = [children_of(&child), vec![child.id().to_string()]].concat();
    // The program's own file does not count.
    let held_by = |process: &String| {
        let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
        status.lines().find_map(|line| line.strip_prefix("RssAnon:")?.trim().strip_suffix(" kB")?.parse::<u64>().ok())
    };
    let mut peak = None;
    for (name, millis) in [("-STOP", 900), ("-CONT", 100)].repeat(12) {
        Command::new("kill").args([name, &processes[0]]).output().unwrap();
        sleep(Duration::from_millis(millis));
        peak = peak.max(processes.iter().filter_map(held_by).max());
    }
    let ran = outcome_of(child);
    assert!(ran.status == 0 && peak.is_some_and(|kib| kib <= 16 << 10), "{peak:?} KiB; {}", ran.err);
}

#[cfg(target_os = "linux")]
#[test]
fn temporary_states_are_not_put_in_memory() {
    let mut count = command(&[&COUNT[..], &["--memory", "8MiB"]].concat());
    let mut child = feed(count.env("TMPDIR", "/dev/shm").spawn().unwrap(), &pancakes(11));
    let nameless = || {
        let links = Path::new("/proc").join(child.id().to_string()).join("fd").read_dir().unwrap();
        let files = links.flatten().filter_map(|link| link.path().read_link().ok());
        files.filter(|file| file.to_string_lossy().ends_with("(deleted)")).collect::<Vec<_>>()
    };
    wait_until(|| !nameless().is_empty());
    let files = nameless();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(files.iter().all(|file| !file.starts_with("/dev/shm")), "{files:?}");
}
