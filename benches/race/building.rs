//! Races the compiler: a user's rebuild against the peer's, and a clean build against an earlier commit's.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::entrant::RUNS;
use crate::program::{timed, values};
use crate::table::{Side, row};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn cargo_build(folder: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release"]).current_dir(folder).env_remove("CARGO_TARGET_DIR");
    cargo
}

/// Edits Klotski and builds it again, in a crate of its own with Cargo's default settings.
pub fn race_rebuilds(folder: &Path) {
    let folder = &folder.join("rebuilt");
    fs::create_dir_all(folder.join("src/bin")).expect("a folder");
    let manifest = format!(
        "[package]\nname = 'rebuilt'\nedition = '2024'\n[workspace]\n[dependencies]\npathfinding = '4'\n\
         puzzle-search = {{ path = {ROOT:?}, default-features = false }}"
    );
    fs::write(folder.join("Cargo.toml"), manifest).expect("a manifest");
    fs::copy(Path::new(ROOT).join("Cargo.lock"), folder.join("Cargo.lock")).expect("the lock file");
    let module = |name| format!("#[path = {:?}] mod {name};", format!("{ROOT}/benches/race/plain/{name}.rs"));
    let rebuild = |(name, call): (&str, &str)| {
        let main = format!("fn main() {{ println!(\"{{:?}}\", everyday::{call}) }}");
        let source = format!("#![allow(unused)] {} {} {main}", module("everyday"), module("klotski"));
        fs::write(folder.join(format!("src/bin/{name}.rs")), source).expect("a program");
        timed(cargo_build(folder).args(["--bin", name])).1
    };
    let sides = [("ours", "with_auto(klotski::Klotski, 0)"), ("peer", "with_peer(&klotski::Klotski)")];
    // The first round builds the libraries too.
    let rounds = (0..=2 * RUNS).map(|_| sides.map(rebuild));
    let least = rounds.reduce(|least, next| [0, 1].map(|side| next[side].min(least[side]))).expect("a round");
    row("rebuilding Klotski with `Auto`, against with `bfs`", least.map(Side::timed), "0.25x");
}

/// Builds `HEAD` and the `baseline` commit from nothing, and then has both commands play the same games of 2048.
pub fn race_baseline(folder: &Path, baseline: &str) {
    let checkouts = ["HEAD", baseline].map(|commit| {
        let (checkout, archive) = (folder.join(format!("at {commit}")), folder.join("commit.tar"));
        fs::create_dir(&checkout).expect("a folder");
        timed(Command::new("git").args(["archive", commit, "--output"]).arg(&archive).current_dir(ROOT));
        timed(Command::new("tar").arg("-xf").arg(&archive).current_dir(&checkout));
        checkout
    });
    let builds = checkouts.each_ref().map(|checkout| Side::timed(timed(&mut cargo_build(checkout)).0));
    row(&format!("a clean release build, against {baseline}'s"), builds, "1.43x");

    let play = |checkout: &Path| {
        let arguments = ["--puzzle", "Game2048", "--engine", "Expectimax(depth: 2)", "--games", "10", "--json"];
        let (cpu, _, output) = timed(Command::new(checkout.join("target/release/solve")).args(arguments));
        let moves: usize = values(&output).filter_map(|game| game["moves"].as_array().map(Vec::len)).sum();
        cpu / moves as f64 * 1e5
    };
    let rounds = (0..RUNS).map(|_| checkouts.each_ref().map(|checkout| play(checkout)));
    let least = rounds.reduce(|least, next| [0, 1].map(|side| next[side].min(least[side]))).expect("a round");
    row(&format!("100,000 moves of 2048, against {baseline}'s"), least.map(Side::timed), "0.95x");
}
