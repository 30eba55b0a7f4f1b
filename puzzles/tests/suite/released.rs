//! What releases stored still opens. `tests/released` says how each file was made.

use std::path::Path;

use crate::run;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released");

#[test]
fn its_weights_play_the_same_game() {
    let puzzle = format!("Game2048(rows: 2, cols: 3, weights: {:?})", Path::new(FOLDER).join("2x3.weights"));
    let game = &run(&["--puzzle", &puzzle, "--engine", "Expectimax(depth: 1)", "--json"], "").reports()[0];
    let moves: String = game["moves"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect();
    assert_eq!(moves, "lrudllulduulud");
}

#[test]
fn its_checkpoint_gives_its_weights_and_is_saved_as_it_was() {
    // A checkpoint says what it was trained with, so the options need not.
    for puzzle in ["Game2048(rows: 2, cols: 3, tuples: [[0, 1, 3], [0, 1, 2]])", "Game2048(rows: 2, cols: 3)"] {
        let folder = tempfile::tempdir().unwrap();
        let [out, checkpoint] = ["2x3.weights", "2x3.saved"].map(|name| folder.path().join(name));
        std::fs::copy(Path::new(FOLDER).join("2x3.saved"), &checkpoint).unwrap();
        let files = ["--out", out.to_str().unwrap(), "--resume", checkpoint.to_str().unwrap()];
        let ran = run(&[&["train", "--puzzle", puzzle, "--games", "300", "--seed", "99"], &files[..]].concat(), "");
        assert!(ran.err.contains("after 300 games"), "{}", ran.err);
        for file in [out, checkpoint] {
            let released = std::fs::read(Path::new(FOLDER).join(file.file_name().unwrap())).unwrap();
            assert!(std::fs::read(&file).unwrap() == released, "{}", file.display());
        }
    }
}

/// Only Linux takes the cache folder from the environment alone.
#[cfg(target_os = "linux")]
#[test]
fn its_pattern_table_is_used_and_not_built_again() {
    use std::os::unix::fs::MetadataExt;
    let (cache, name) = (tempfile::tempdir().unwrap(), "2x3-blank-5-tiles-2-4-1-3-0.table");
    let table = cache.path().join("puzzle-search").join(name);
    std::fs::create_dir(table.parent().unwrap()).unwrap();
    std::fs::copy(Path::new(FOLDER).join(name), &table).unwrap();
    let before = table.metadata().unwrap().ino();

    let mut command = crate::command(&["--puzzle", "Tiles(heuristic: Patterns)"]);
    assert_eq!(crate::finish(command.env("XDG_CACHE_HOME", cache.path()), "4 5 0\n1 2 3").out.trim().len(), 21);
    assert_eq!((table.metadata().unwrap().ino(), table.parent().unwrap().read_dir().unwrap().count()), (before, 1));
}

#[cfg(target_os = "linux")]
#[test]
fn its_derived_tables_are_used_under_a_longer_name() {
    let (cache, name) = (tempfile::tempdir().unwrap(), "ec9176b5.derived");
    let (folder, released) = (cache.path().join("puzzle-search"), std::fs::read(Path::new(FOLDER).join(name)).unwrap());
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join(name), &released).unwrap();

    let engine = "Derived(engine: IdaStar, states: 12000)";
    let mut command =
        crate::command(&["--config", "configs/topspin.ron", "--instance", "1", "--engine", engine, "--json"]);
    assert_eq!(crate::finish(command.env("XDG_CACHE_HOME", cache.path()), "").reports()[0]["cost"], 9);
    let [file] = &folder.read_dir().unwrap().flatten().collect::<Vec<_>>()[..] else { panic!("one file") };
    assert!(file.file_name().len() == 32 + ".derived".len() && std::fs::read(file.path()).unwrap() == released);
}

#[test]
fn its_tile_goals_still_cast_to_numbers() {
    use puzzle_solve::tiles::Goal;
    assert_eq!([Goal::BlankLast as u8, Goal::BlankFirst as u8], [0, 1]);
}
