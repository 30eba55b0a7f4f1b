//! Races a plugin's default engine against `Auto`, where the two differ in what they find and not only in time.

use std::process::Command;

use crate::program::{build, timed, values};
use crate::table::{Side, row};

pub fn race_all(is_wanted: impl Fn(&str) -> bool) {
    let crowded = ["--puzzle", "Seals", "--input", "benches/data/crowded/22x22-4.txt", "--time", "10s"];
    for (name, arguments, field) in [
        ("a crowded floe in 10 s", &crowded[..], "cost"),
        ("100 games of 2048 on 2x4", &["--puzzle", "Game2048(rows: 2, cols: 4)", "--games", "100"], "score"),
        ("20 games of 2048 on 3x3", &["--puzzle", "Game2048(rows: 3, cols: 3)", "--games", "20"], "score"),
    ] {
        let name = format!("the default engine against `Auto`, {name}");
        if is_wanted(&name) {
            let solve = build("solve");
            let sides = [&[][..], &["--engine", "Auto"]].map(|engine| {
                let (_, wall, output) = timed(Command::new(&solve).arg("--json").args(arguments).args(engine));
                let found = Vec::from_iter(values(&output).filter_map(|report| report[field].as_f64()));
                Side::timed(wall).noting(format!("{field} {:.0}", found.iter().sum::<f64>() / found.len() as f64))
            });
            row(&name, sides, "1x");
        }
    }
}
