use puzzle_search::check::check;
use puzzle_search::engines::{AStar, Bidirectional, IdaStar, Reference};
use puzzle_search::puzzle::Dice;
use puzzle_search::{Limits, Proof, solve};
use puzzle_solve::grid::Map;

use crate::{input, run};

#[test]
fn costs_match_the_plain_rules() {
    for seed in 0..200 {
        let mut dice = Dice::new(seed);
        let (width, height) = (1 + dice.below(24), 1 + dice.below(24));
        let mut rows: Vec<Vec<u8>> =
            (0..height).map(|_| (0..width).map(|_| b"......GS@TWW"[dice.below(12)]).collect()).collect();
        let [start, goal] = [(); 2].map(|()| (dice.below(width), dice.below(height)));
        (rows[start.1][start.0], rows[goal.1][goal.0]) = (b".W"[dice.below(2)], b".W"[dice.below(2)]);

        let steps = |&(x, y): &(usize, usize)| {
            let (rows, allowed): (_, &[u8]) = (&rows, if rows[y][x] == b'W' { b".GSW" } else { b".GS" });
            let is_free = move |x: usize, y: usize| {
                rows.get(y).and_then(|row| row.get(x)).is_some_and(|mark| allowed.contains(mark))
            };
            let around = (0..9).map(move |way| ((x + way % 3).wrapping_sub(1), (y + way / 3).wrapping_sub(1)));
            let allowed =
                around.filter(move |&(to_x, to_y)| is_free(to_x, to_y) && is_free(x, to_y) && is_free(to_x, y));
            allowed.map(move |to| (to, if to.0 != x && to.1 != y { 1_414_213_562_373u64 } else { 1_000_000_000_000 }))
        };
        let plain = pathfinding::prelude::dijkstra(&start, steps, |&at| at == goal).map(|found| found.1 as f64 / 1e12);

        let text = format!(
            "type octile\nheight {height}\nwidth {width}\nmap\n{}",
            String::from_utf8(rows.join(&b'\n')).unwrap()
        );
        let map = Map::read(&input(&text)).unwrap();
        let trip = map.trip(start, goal).unwrap();
        for report in
            [solve(&trip, AStar::default()), solve(&trip, Bidirectional::default()), solve(&trip, IdaStar::default())]
        {
            assert!((report.unwrap().cost.unwrap_or(-1.0) - plain.unwrap_or(-1.0)).abs() < 1e-9, "{text}");
        }
        assert!(check(&trip, Limits::default()).findings.is_empty());
    }
}

#[test]
fn a_scenario_finds_its_map_and_names_a_bad_line() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my level.map"), "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n").unwrap();
    let solve = |queries: &str| {
        let path = folder.path().join("all.scen");
        std::fs::write(&path, format!("version 1\n0\tmaps\\old/my level.map\t3\t2\t0\t0\t2\t0\t4\n{queries}")).unwrap();
        run(&["--puzzle", "Grid", "--input", path.to_str().unwrap()], "")
    };
    assert_eq!(solve("0 my level.map 3 2 2 1 0 1 2\n").out, "S E E N\nW W\n");
    let ran = solve("0 my level.map 3 2 1 0 0 1 2\n0 my level.map 3 2 2 1 0 1 2\n");
    assert_eq!((ran.status, &ran.out[..]), (2, "S E E N\nW W\n"), "a blocked query costs no other");
    assert!(ran.err.contains("line 3: the start (1, 0) is a blocked") && ran.err.contains("#3: solved"), "{}", ran.err);
    let path = folder.path().join("all.scen");
    let ran = run(&["compare", "--puzzle", "Grid", "--input", path.to_str().unwrap(), "--json"], "");
    assert!(ran.status == 2 && ran.err.matches("blocked").count() == 1, "{}", ran.err);
    assert!(ran.reports().iter().all(|cell| cell["instance"] != 2) && ran.reports().last().unwrap()["cost"] == 2.0);
    solve("0 my level.map 4 2 0 0 0 1 2\n").assert_refused(&["line 3", "4x2"]);
    solve("0 my level.map 3 2 0 0\n").assert_refused(&["line 3", "9 fields"]);
    solve("0 gone.map 3 2 0 0 0 1 2\n").assert_refused(&["line 3", "gone.map"]);

    std::fs::create_dir_all(folder.path().join("maps/old")).unwrap();
    std::fs::write(folder.path().join("maps/old/my level.map"), "...\n...\n").unwrap();
    assert_eq!(solve("").out, "E E\n", "the path that it names comes first");
}

#[test]
fn the_peer_breaks_ties_between_float_sums_as_it_would_between_integers() {
    let map = Map::read(&input(&(".".repeat(500) + "\n").repeat(500))).unwrap();
    for goal in [(499, 499), (499, 250), (123, 499)] {
        let report = solve(&map.trip((0, 0), goal).unwrap(), Reference::default()).unwrap();
        assert_eq!((report.effort.expanded, report.proof), (499, Proof::Cheapest));
    }
}
