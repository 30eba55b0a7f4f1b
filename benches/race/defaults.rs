//! Races the default engines that do not prove their result against `Auto`. Those that do are among the rivals in `auto`.

use std::process::Command;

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
                let (_, wall, output) = timed(Command::new(&solve).arg("--json").args(arguments).args(engine));
                let cost = values(&output).find_map(|report| report["cost"].as_f64());
                Side::timed(wall).noting(cost.map(|cost| format!("{cost} moves")).unwrap_or_default())
            });
            row(&name, sides, "1x");
        }
    }
}
