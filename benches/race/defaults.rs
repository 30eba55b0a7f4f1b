//! Races plugins' default engines against `Auto`, where `auto` does not.

use std::process::Command;

use crate::entrant::RUNS;
use crate::program::{build, timed, values};
use crate::table::{Side, row};

pub fn race_all(is_wanted: impl Fn(&str) -> bool) {
    let crowded = ["--puzzle", "Seals", "--input", "benches/data/crowded/22x22-4.txt", "--time", "10s"];
    for (name, arguments) in [
        ("a crowded floe in 10 s", &crowded[..]),
        ("the first move of 2048 on 3x3", &["--puzzle", "Game2048(rows: 3, cols: 3)", "--steps", "1"]),
    ] {
        let name = format!("the default engine against `Auto`, {name}");
        if is_wanted(&name) {
            let solve = build("solve");
            let sides = [&[][..], &["--engine", "Auto"]].map(|engine| {
                let runs = (0..RUNS).map(|_| timed(Command::new(&solve).arg("--json").args(arguments).args(engine)));
                let (_, wall, output) = runs.min_by(|a, b| a.1.total_cmp(&b.1)).expect("a run");
                let cost = values(&output).find_map(|report| report["cost"].as_f64());
                Side::timed(wall).noting(cost.map(|cost| format!("{cost} moves")).unwrap_or_default())
            });
            row(&name, sides, "1x");
        }
    }
}
