//! Limits on the whole process. Each case runs in a process of its own.

use std::hash::{Hash, Hasher};
use std::process::Command;
use std::time::Duration;

use puzzle_search::engines::*;
use puzzle_search::explore::{cheapest_routes, routes_by_cost};
use puzzle_search::graph::state_space;
use puzzle_search::puzzle::{from_fn, from_fn_with_costs};
use puzzle_search::{Engine, Limits, Puzzle, Reason, Solver, Status};

const CASE: &str = "PUZZLE_SEARCH_TEST_CASE";

/// Runs the test of this name again, with `case` in its environment, and gives what it printed.
fn in_child(test: &str, case: &str, shell: &str) -> String {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{shell}; exec \"$@\""), "sh"]).arg(std::env::current_exe().unwrap());
    let output =
        command.args(["--exact", test, "--nocapture"]).env(CASE, case).env("MALLOC_ARENA_MAX", "1").output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{case} after `{shell}`: {text}");
    text
}

/// A large state makes a long route of few moves.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Heavy<const N: usize>(u64, [u8; N]);

impl<const N: usize> Hash for Heavy<N> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

#[test]
fn a_route_that_does_not_fit_is_a_stop_and_no_abort() {
    fn is_solved(puzzle: &impl Puzzle, engine: impl Engine) -> bool {
        let limits = Limits::default().nodes(200_000);
        Solver::new(engine).limits(limits).solve(puzzle).unwrap().status == Status::Solved
    }
    // 60 MB of states.
    let line = from_fn(&Heavy(0, [0; 4088]), |state| [Heavy(state.0 + 1, state.1)], |state| state.0 == 15_000);
    let is_whole = match std::env::var(CASE).as_deref() {
        Ok("Bfs") => is_solved(&line, Bfs::default()),
        Ok("AStar") => is_solved(&line, AStar::default()),
        Ok("IdaStar") => is_solved(&line, IdaStar::default()),
        Ok("Anytime") => is_solved(&line, Anytime::default()),
        Ok("Auto") => is_solved(&line, Auto::default()),
        Ok("cheapest") => cheapest_routes(&line, Limits::default()).is_ok(),
        Ok("by cost") => routes_by_cost(&line, Limits::default()).next().unwrap().is_ok(),
        Ok(_) => state_space(&line, Limits::default()).unwrap().stopped.is_none(),
        Err(_) => {
            let own_size = std::fs::metadata(std::env::current_exe().unwrap()).unwrap().len().min(100 << 20) >> 10;
            for case in ["Bfs", "AStar", "IdaStar", "Anytime", "Auto", "cheapest", "by cost", "state space"] {
                let ends = [90, 150, 190, 230, 280, 340, 900].map(|megabytes| {
                    let limit = format!("ulimit -v {}", own_size + (megabytes << 10));
                    in_child("room::a_route_that_does_not_fit_is_a_stop_and_no_abort", case, &limit)
                        .contains("whole: true")
                });
                assert!(!ends[0] && ends[6], "{case}: {ends:?}");
            }
            return;
        }
    };
    println!("whole: {is_whole}");
}

#[test]
fn auto_keeps_to_its_limit_on_memory_while_it_drops_searches() {
    if std::env::var(CASE).is_err() {
        in_child("room::auto_keeps_to_its_limit_on_memory_while_it_drops_searches", "alone", "true");
        return;
    }
    let kilobytes = |name: &str| {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix(name)).unwrap();
        line.trim_end_matches("kB").trim().parse::<u64>().unwrap()
    };
    let mix = |number: u64| number.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(23);
    let children = |state: &Heavy<120>| [1, 2, 3].map(|cost| (Heavy(mix(state.0 + cost), state.1), cost));
    let tree = from_fn_with_costs(&Heavy(0, [1; 120]), children, |_| false);
    let (before, limit) = (kilobytes("RssAnon:"), 48 << 10);
    let limits = Limits::default().memory(limit << 10).nodes(600_000).time(Duration::from_secs(60));
    let report = Solver::new(Auto::default()).limits(limits).solve(&tree).unwrap();
    assert!(matches!(report.status, Status::Stopped(Reason::Memory | Reason::Nodes)), "{}", report.status);
    // The system maps as much of the program's own file as it likes.
    let grown = kilobytes("VmHWM:") - kilobytes("RssFile:") - before;
    assert!((limit / 2..limit + limit / 5).contains(&grown), "{grown} KiB");
}
