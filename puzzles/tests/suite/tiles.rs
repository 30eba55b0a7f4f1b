use std::collections::HashMap;
use std::path::Path;

use puzzle_search::puzzle::Dice;

use crate::{Ran, command, finish, run};

fn slides(tiles: &[u8], cols: usize) -> Vec<(char, Vec<u8>)> {
    let blank = tiles.iter().position(|&tile| tile == 0).unwrap();
    let ways = [
        ('U', blank >= cols, -(cols as isize)),
        ('D', blank + cols < tiles.len(), cols as isize),
        ('L', blank % cols > 0, -1),
        ('R', (blank + 1) % cols > 0, 1),
    ];
    let slid = |(name, _, step): (char, bool, isize)| {
        let mut next = tiles.to_vec();
        next.swap(blank, blank.wrapping_add_signed(step));
        (name, next)
    };
    ways.into_iter().filter(|way| way.1).map(slid).collect()
}

fn goal_of(goal: &str, squares: u8) -> Vec<u8> {
    (0..squares).map(|square| if goal == "BlankFirst" { square } else { (square + 1) % squares }).collect()
}

fn written(boards: &[Vec<u8>], cols: usize) -> String {
    let row = |row: &[u8]| row.iter().map(|tile| format!("{tile} ")).collect::<String>() + "\n";
    boards.iter().map(|board| board.chunks(cols).map(row).collect::<String>() + "\n").collect()
}

fn with_cache(cache: &Path, arguments: &[&str], text: &str) -> Ran {
    finish(command(arguments).env("XDG_CACHE_HOME", cache).env("HOME", cache), text)
}

#[test]
fn every_heuristic_is_exact_and_parity_is_right_on_small_boards() {
    let (cache, mut dice) = (tempfile::tempdir().unwrap(), Dice::new(1));
    for (rows, cols) in [(2, 2), (2, 3), (3, 2), (2, 4), (4, 2), (3, 3)] {
        let mut goals =
            ["BlankFirst", "BlankLast"].map(|name| (name.to_owned(), goal_of(name, (rows * cols) as u8))).to_vec();
        // Any order, with the blank in the middle or on an edge, on the diagonal and off it.
        for blank in [1, rows * cols / 2] {
            let mut home: Vec<_> = (1..(rows * cols) as u8).collect();
            dice.shuffle(&mut home);
            home.insert(blank, 0);
            goals.push((format!("{:?}", home.chunks(cols).collect::<Vec<_>>()), home));
        }
        for (goal, home) in goals {
            let next = |tiles: &Vec<u8>| slides(tiles, cols).into_iter().map(|(_, next)| (next, 1u64));
            let distances: HashMap<_, _> =
                pathfinding::prelude::dijkstra_reach(&home, next).map(|item| (item.node, item.total_cost)).collect();
            let mut boards = vec![home.clone(); 30];
            boards[1..].iter_mut().for_each(|board| dice.shuffle(board));
            for heuristic in ["Manhattan", "LinearConflict", "Patterns"] {
                let puzzle = format!("Tiles(goal: {goal}, heuristic: {heuristic})");
                let reports =
                    with_cache(cache.path(), &["--puzzle", &puzzle, "--json"], &written(&boards, cols)).reports();
                assert_eq!(reports.len(), boards.len(), "{puzzle} {rows}x{cols}");
                for (board, report) in boards.iter().zip(reports) {
                    assert_eq!(report["cost"].as_u64(), distances.get(board).copied(), "{puzzle} {board:?}");
                    let step = |tiles: Vec<u8>, name: &serde_json::Value| {
                        slides(&tiles, cols).into_iter().find(|slide| *name == slide.0.to_string()).unwrap().1
                    };
                    let end = report["moves"].as_array().unwrap().iter().fold(board.clone(), step);
                    assert!(end == home || (report["status"] == "unsolvable" && report["expanded"] == 0));
                }
                let checked = with_cache(
                    cache.path(),
                    &["check", "--puzzle", &puzzle, "--nodes", "20000"],
                    &written(&[slides(&home, cols).remove(0).1], cols),
                );
                assert_eq!(checked.status, 0, "{}", checked.out);
            }
        }
    }
}

#[test]
fn large_boards_agree_with_a_search_that_has_no_heuristic() {
    let (cache, mut dice) = (tempfile::tempdir().unwrap(), Dice::new(2));
    for (rows, cols, heuristic) in [
        (3, 4, "Patterns"),
        (5, 2, "Patterns"),
        (4, 4, "LinearConflict"),
        (4, 5, "Manhattan"),
        (5, 4, "LinearConflict"),
        (5, 5, "LinearConflict"),
    ] {
        let step = |tiles: Vec<u8>, dice: &mut Dice| {
            Some(slides(&tiles, cols)).map(|mut all| all.swap_remove(dice.below(all.len())).1).unwrap()
        };
        let mut boards: Vec<_> = (0..6)
            .map(|_| (0..40).fold(goal_of("BlankLast", (rows * cols) as u8), |tiles, _| step(tiles, &mut dice)))
            .collect();
        let [one, two] = [1, 2].map(|wanted| boards[0].iter().position(|&tile| tile == wanted).unwrap());
        boards[0].swap(one, two);
        let costs = |engine| {
            let arguments = ["--puzzle", &format!("Tiles(heuristic: {heuristic})"), "--json", "--engine", engine];
            with_cache(cache.path(), &arguments, &written(&boards, cols))
                .reports()
                .iter()
                .map(|report| report["cost"].as_u64())
                .collect::<Vec<_>>()
        };
        let guided = costs("IdaStar");
        assert!(
            guided == costs("Bidirectional") && guided[0].is_none() && guided[1..6].iter().all(Option::is_some),
            "{guided:?}"
        );
    }
}

/// Only Linux takes the cache folder from the environment alone.
#[cfg(target_os = "linux")]
#[test]
fn a_damaged_or_unusable_cache_only_costs_time() {
    let cache = tempfile::tempdir().unwrap();
    let moves = |cache: &Path| {
        with_cache(cache, &["--puzzle", "Tiles(heuristic: Patterns)"], "8 6 7 2 5 4 3 0 1").out.trim().len()
    };
    std::thread::scope(|scope| (0..3).for_each(|_| drop(scope.spawn(|| assert_eq!(moves(cache.path()), 31)))));
    let tables: Vec<_> =
        std::fs::read_dir(cache.path().join("puzzle-search")).unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(tables.len(), 2, "no drafts are left");
    let whole = std::fs::read(&tables[0]).unwrap();
    let raised = [&vec![99; whole.len() - 12][..], &whole[whole.len() - 12..]].concat();
    for damaged in [&whole[..whole.len() / 2], &[], &raised, &std::fs::read(&tables[1]).unwrap()] {
        std::fs::write(&tables[0], damaged).unwrap();
        assert_eq!(moves(cache.path()), 31);
        assert!(std::fs::read(&tables[0]).unwrap() == whole);
    }
    assert_eq!(moves(&tables[0]), 31, "a file in place of the folder");
}

#[test]
fn boards_are_read_however_they_are_laid_out() {
    for (text, answer) in [
        ("1,2,3\n4,5,6\n7,_,8", "R\n"),
        ("Level 1\n3 3\n| 1 | 2 | 3 |\n| 4 | 5 | 6 |\n| 7 | 0 | 8 |", "R\n"),
        ("[[1, 2, 3], [4, 5, 0], [7, 8, 6]]", "D\n"),
        ("1 2 0 3\n1 0 3 2", "R\nD\n"),
        ("1 2 3 0\n5 6 7 4", "D\n"),
        ("1 2\n3 0\n5 4", "D\n"),
        ("1 2\n0 3\n1 0\n3 2", "R\nD\n"),
    ] {
        assert_eq!(run(&["--puzzle", "Tiles"], text).out, answer, "{text}");
    }
    for (text, parts) in [
        ("1 2 3\n4 4 0", ["line 2", "4 appears twice"]),
        ("1 2 3\n4 9 0", ["line 2", "9 is out"]),
        ("1 2 3\n4 0", ["line 2", "2 numbers"]),
        ("1 2 3\n4 S 0", ["line 2", "`S`"]),
    ] {
        run(&["--puzzle", "Tiles"], text).assert_refused(&parts);
    }
}

#[cfg(unix)]
#[test]
fn tables_that_cannot_fit_the_memory_are_refused_unbuilt() {
    let cache = tempfile::tempdir().unwrap();
    let arguments = ["--puzzle", "Tiles(heuristic: Patterns)", "--memory", "50MiB"];
    with_cache(cache.path(), &arguments, "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15").assert_refused(&["4x4", "MiB"]);
    assert_eq!(cache.path().read_dir().unwrap().count(), 0);
    assert_eq!(with_cache(cache.path(), &arguments, "1 2 3 4 5 6 7 0 8").out, "R\n");
}
