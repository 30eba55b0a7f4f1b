//! Cubes and other twisty puzzles, against published counts and plain rules.

use puzzle_search::puzzle::Dice;
use serde_json::{Value, json};

use crate::{command, finish, run};

const FOLDER: &str = "benches/data/twisty";

/// The colour of each sticker, and for each move its name and the sticker that each receives.
struct Stickers {
    goal: Vec<String>,
    moves: Vec<(String, Vec<usize>)>,
}

impl Stickers {
    /// From where the stickers lie in space. A move turns one layer.
    fn cube(side: i32) -> Self {
        let faces = [("U", 1, 1), ("D", 1, -1), ("R", 0, 1), ("L", 0, -1), ("F", 2, 1), ("B", 2, -1)];
        let (mut goal, mut places, steps) = (Vec::new(), Vec::new(), (1 - side..side).step_by(2));
        for (face, axis, sign) in faces {
            for (a, b) in steps.clone().flat_map(|a| steps.clone().map(move |b| (a, b))) {
                let mut place = [sign * side, a, b];
                place.rotate_right(axis);
                goal.push(face.to_owned());
                places.push(place);
            }
        }
        let turn = |(face, axis, sign): (&str, usize, i32), layer: i32| {
            let source = |&(mut place): &[i32; 3]| {
                if (sign * place[axis]).min(side - 1) == side - 1 - 2 * layer {
                    let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
                    (place[a], place[b]) = (-sign * place[b], sign * place[a]);
                }
                places.iter().position(|&other| other == place).unwrap()
            };
            (
                if layer == 0 { face.to_owned() } else { format!("{}{face}", layer + 1) },
                places.iter().map(source).collect(),
            )
        };
        Self { goal, moves: (0..side / 2).flat_map(|layer| faces.map(|face| turn(face, layer))).collect() }
    }

    /// The same with these reversals of neighbours.
    fn reversals(squares: usize, stretches: impl Iterator<Item = (usize, usize)>) -> Self {
        let reversal = |(number, (first, length)): (usize, (usize, usize))| {
            let mut sources = Vec::from_iter(0..squares);
            (0..length).for_each(|step| sources[(first + step) % squares] = (first + length - 1 - step) % squares);
            (format!("m{number}"), sources)
        };
        Self {
            goal: (0..squares).map(|piece| piece.to_string()).collect(),
            moves: stretches.enumerate().map(reversal).collect(),
        }
    }

    fn renumbered(&self, seed: u64) -> Self {
        let mut old = Vec::from_iter(0..self.goal.len());
        Dice::new(seed).shuffle(&mut old);
        let new = |square: usize| old.iter().position(|&other| other == square).unwrap();
        let moves = self
            .moves
            .iter()
            .map(|(name, sources)| (name.clone(), old.iter().map(|&square| new(sources[square])).collect()));
        Self { goal: old.iter().map(|&square| self.goal[square].clone()).collect(), moves: moves.collect() }
    }

    fn text(&self, rest: &str) -> String {
        let line = |(name, sources): &(String, Vec<usize>)| format!("move {name}: {sources:?}\n");
        format!("goal: {}\n{}{rest}", self.goal.join(" "), self.moves.iter().map(line).collect::<String>())
    }

    fn scramble(&self, length: usize, seed: u64) -> String {
        let mut dice = Dice::new(seed);
        Vec::from_iter((0..length).map(|_| &*self.moves[dice.below(self.moves.len())].0)).join(" ")
    }

    /// For moves of the order 4.
    fn after<'a>(&self, words: impl Iterator<Item = &'a str>) -> Vec<String> {
        let mut row = self.goal.clone();
        for word in words {
            let times = if word.ends_with('\'') { 3 } else { 1 + usize::from(word.ends_with('2')) };
            let (_, sources) = self.moves.iter().find(|(name, _)| name == word.trim_end_matches(['2', '\''])).unwrap();
            (0..times).for_each(|_| row = sources.iter().map(|&source| row[source].clone()).collect());
        }
        row
    }

    #[track_caller]
    fn assert_solves(&self, scramble: &str, report: &Value) {
        let answer = report["moves"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
        assert!(self.after(scramble.split(' ').chain(answer)) == self.goal, "{report}");
    }
}

fn reports(arguments: &[&str], input: &str) -> Vec<Value> {
    let cache = tempfile::tempdir().unwrap();
    let ran = finish(command(&[arguments, &["--json"]].concat()).env("XDG_CACHE_HOME", cache.path()), input);
    assert!(ran.status <= 1, "{}", ran.err);
    ran.reports()
}

fn from_file(name: &str, options: &str) -> String {
    format!("Permutation(moves: \"{FOLDER}/{name}.tws\", {options})")
}

#[test]
fn counts_are_those_that_are_published() {
    let layers = |puzzle: &str, input: &str| reports(&["count", "--puzzle", puzzle], input)[0]["layers"].clone();
    // OEIS A079761 and A079762, and Jaap Scherphuis's table for the skewb.
    let half = json!([1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644]);
    assert_eq!(layers(&from_file("2x2x2", ""), ""), half);
    assert_eq!(layers("Permutation", include_str!("../../../configs/permutations/cube.txt")), half);
    let quarter = json!([1, 6, 27, 120, 534, 2256, 8969, 33058, 114149, 360508, 930588, 1350852, 782536, 90280, 276]);
    assert_eq!(layers(&from_file("2x2x2", "metric: Quarter"), ""), quarter);
    assert_eq!(layers("Permutation(metric: Quarter)", include_str!("../../../configs/permutations/cube.txt")), quarter);
    assert_eq!(
        layers(&from_file("skewb", ""), ""),
        json!([1, 8, 48, 288, 1728, 10248, 59304, 315198, 1225483, 1455856, 81028, 90])
    );
}

#[test]
fn like_pieces_are_counted_as_sorted_layers_count_them() {
    let text = Stickers {
        goal: "aaaabbbbccdde".chars().map(String::from).collect(),
        ..Stickers::reversals(13, (0..13).map(|first| (first, 4)))
    };
    let count =
        |more: &[&str]| reports(&[&["count", "--puzzle", "Permutation"], more].concat(), &text.text("")).remove(0);
    let (dense, sorted) = (count(&[]), count(&["--engine", "DiskBfs"]));
    assert!(dense["layers"] == sorted["layers"] && dense["states"] == 2_702_700, "{dense} {sorted}");
}

#[test]
fn a_batch_has_the_costs_of_a_search_from_both_ends_as_its_table_grows() {
    let scrambles = Vec::from_iter(include_str!("../../../benches/data/twisty/skewb.txt").lines().take(300));
    let costs = |engine, scrambles: &[&str]| {
        let reports = reports(&["--puzzle", &from_file("skewb", ""), "--engine", engine], &scrambles.join("\n"));
        assert!(reports.iter().all(|report| report["proof"] == "cheapest"));
        Vec::from_iter(reports.iter().map(|report| report["cost"].clone()))
    };
    assert_eq!(costs("Auto", &scrambles), costs("Bidirectional", &scrambles));
}

/// These are too large for one table, and the same move all round a ring gives them symmetries, which the goal may not share.
#[test]
fn patterns_under_symmetries_give_the_costs_of_a_search_from_both_ends() {
    for seed in 0..30 {
        let mut dice = Dice::new(seed);
        let (slots, twists, step) = (12 + 2 * dice.below(4), 1 + dice.below(3), 1 + dice.below(2));
        let (kinds, is_periodic) = ([3, 4, 6, 99, 99][dice.below(5)], dice.below(2) == 0);
        let piece = |slot: usize| {
            let kind = if is_periodic || kinds == 99 { slot % kinds } else { dice.below(kinds) };
            format!("p{kind}{}", if twists > 1 && seed % 4 == 0 && kind % 2 == 0 { "+?" } else { "" })
        };
        let mut text = format!("goal: {}\norientations: {twists}\n", Vec::from_iter((0..slots).map(piece)).join(" "));
        let mut window = Vec::from_iter((0..5).map(|offset| (offset, dice.below(twists))));
        dice.shuffle(&mut window);
        window.truncate(3 + dice.below(2));
        for first in (0..slots).step_by(step) {
            let square = |&(offset, twist): &(usize, usize)| {
                format!("{}{}", (first + offset) % slots, if twist > 0 { format!("+{twist}") } else { String::new() })
            };
            text += &format!("move m{first}: ({})\n", Vec::from_iter(window.iter().map(square)).join(" "));
        }
        for _ in 0..6 {
            let moves = (0..7).map(|_| format!("m{}{}", step * dice.below(slots / step), ["", "'"][dice.below(2)]));
            text += &format!("scramble: {}\n", Vec::from_iter(moves).join(" "));
        }
        let costs = |engine| {
            let reports = reports(&["--puzzle", "Permutation(metric: Quarter)", "--engine", engine], &text);
            Vec::from_iter(reports.iter().map(|report| report["cost"].as_u64().unwrap()))
        };
        assert_eq!(costs("PatternIdaStar"), costs("Bidirectional"), "{text}");
    }
}

#[test]
fn stickers_and_pieces_in_any_order_take_the_same_search() {
    let (cube, scramble) = (Stickers::cube(3), "D' F2 U R2 U' L' B2 L D2 L U'");
    let pieces = reports(&["--puzzle", &from_file("3x3x3", "")], scramble).remove(0);
    assert!(pieces["cost"] == 11 && pieces["proof"] == "cheapest", "{pieces}");
    for cube in [cube.renumbered(1), cube.renumbered(2), cube] {
        let stickers =
            reports(&["--puzzle", "Permutation"], &cube.text(&format!("metric: half\nscramble: {scramble}"))).remove(0);
        cube.assert_solves(scramble, &stickers);
        assert_eq!((&stickers["moves"], &stickers["expanded"]), (&pieces["moves"], &pieces["expanded"]));
    }
}

#[test]
fn renumbering_the_squares_at_most_doubles_the_expansions() {
    let topspin = Stickers::reversals(13, (0..13).map(|first| (first, 4)));
    let pancakes = Stickers::reversals(24, (2..=24).map(|length| (0, length)));
    for (puzzle, engine) in
        [(&topspin, "Auto"), (&topspin, "Derived(engine: IdaStar, states: 200000)"), (&pancakes, "Auto")]
    {
        let scrambles: String = (0..8).map(|seed| format!("scramble: {}\n", puzzle.scramble(99, seed))).collect();
        let expanded = |puzzle: &Stickers| {
            let reports = reports(&["--puzzle", "Permutation", "--engine", engine], &puzzle.text(&scrambles));
            reports.iter().map(|report| report["expanded"].as_u64().unwrap()).sum::<u64>()
        };
        let counts = [expanded(puzzle), expanded(&puzzle.renumbered(1)), expanded(&puzzle.renumbered(2))];
        assert!(counts.iter().all(|a| counts.iter().all(|b| *a <= 2 * b)), "{engine}: {counts:?}");
    }
}

#[test]
fn phases_solves_a_cube_by_a_given_chain_or_its_own_and_repeats() {
    let (cube, scramble) = (Stickers::cube(3), Stickers::cube(3).scramble(99, 1));
    for (options, longest) in [
        ("metric: Half, phases: [\"U D R L F B\", \"U D R2 L2 F2 B2\"]", 22),
        ("metric: Half, phases: [\"U D R L F2 B2\", \"U D R2 L2 F2 B2\", \"<U2, D2, R2, L2, F2, B2>\"]", 32),
        ("metric: Half", 22),
        ("metric: Quarter", 36),
        // Only clockwise turns.
        ("", 60),
    ] {
        let arguments = ["--puzzle", &format!("Permutation({options})"), "--engine", "Phases", "--nodes", "400000"];
        let [report, again] =
            [(); 2].map(|()| reports(&arguments, &cube.text(&format!("scramble: {scramble}"))).remove(0));
        cube.assert_solves(&scramble, &report);
        assert!(report["cost"].as_u64() <= Some(longest) && report["proof"] == "none", "{options}: {report}");
        assert_eq!(report["moves"], again["moves"]);
    }
}

#[test]
fn large_cubes_get_some_route() {
    // The last has a label for each sticker, which takes two bytes.
    let distinct = Stickers { goal: (0..294).map(|sticker| sticker.to_string()).collect(), ..Stickers::cube(7) };
    for (cube, engine) in
        [(Stickers::cube(5), "Phases"), (Stickers::cube(7), "Auto(want: AnyRoute)"), (distinct, "Phases")]
    {
        let scramble = cube.scramble(400, 1);
        let input = cube.text(&format!("metric: half\nscramble: {scramble}"));
        let report = reports(&["--puzzle", "Permutation", "--engine", engine], &input).remove(0);
        cube.assert_solves(&scramble, &report);
        assert!(report["cost"].as_u64() < Some(2000), "{report}");
        let near =
            reports(&["--puzzle", "Permutation", "--engine", "Phases"], &cube.text("metric: half\nscramble: 2R U 2F2"));
        assert!(near[0]["cost"] == 3 && near[0]["proof"] == "cheapest", "{near:?}");
        assert_eq!(
            reports(&["--puzzle", "Permutation", "--engine", "Bfs"], &cube.text("scramble: 2R' U'"))[0]["moves"],
            json!(["U", "2R"])
        );
    }
}

#[test]
fn auto_gives_an_unproved_route_where_a_proof_is_out_of_reach() {
    let (cube, scramble) = (Stickers::cube(3), Stickers::cube(3).scramble(99, 2));
    for limit in [&[][..], &["--nodes", "2000000"]] {
        let input = cube.text(&format!("metric: half\nscramble: {scramble}"));
        let report = reports(&[&["--puzzle", "Permutation"], limit].concat(), &input).remove(0);
        cube.assert_solves(&scramble, &report);
        assert!(
            report["proof"] == "none" && report["chosen"] == "Phases" && report["cost"].as_u64() <= Some(22),
            "{report}"
        );
        assert!(report["lower_bound"].as_u64() >= Some(10), "{report}");
    }
}

#[test]
fn an_impossible_position_is_unsolvable_without_a_search() {
    let assert_impossible = |puzzle: &str, input: &str| {
        for engine in ["Auto", "Phases", "IdaStar"] {
            let report = reports(&["--puzzle", puzzle, "--engine", engine, "--nodes", "1"], input).remove(0);
            assert!(report["status"] == "unsolvable" && report["expanded"] == 0, "{report}");
        }
    };
    let twisted = "Scramble twisted\nCORNERS\n1 2 3 4 5 6 7 8\n1 0 0 0 0 0 0 0\nEnd";
    for name in ["2x2x2", "3x3x3", "4x4x4"] {
        assert_impossible(&from_file(name, ""), twisted);
    }
    assert_impossible(&from_file("3x3x3", ""), "ScrambleState swapped\nEDGES\n1 0 2 3 4 5 6 7 8 9 10 11\nEnd");

    // The first stickers of up, left and back are one corner. Turning them twists it, and swapping two mirrors it.
    for side in [3, 4, 7] {
        let (cube, face) = (Stickers::cube(side), (side * side) as usize);
        let corner = [0, 3 * face + face - side as usize, 5 * face + side as usize - 1];
        for order in [[1, 2, 0], [1, 0, 2]] {
            let mut start = cube.goal.clone();
            corner.iter().zip(order).for_each(|(&square, from)| start[square].clone_from(&cube.goal[corner[from]]));
            let input = cube.text(&format!("metric: half\nstart: {}", start.concat()));
            assert_impossible("Permutation", &input);
            let why = run(&["--puzzle", "Permutation"], input).err;
            assert!(why.contains(if order == [1, 2, 0] { "one that was twisted" } else { "no moves take" }), "{why}");
        }
    }
}

/// Only Linux takes the cache folder from the environment alone.
#[cfg(target_os = "linux")]
#[test]
fn a_cached_table_gives_the_same_report_and_a_damaged_one_is_built_again() {
    use std::os::unix::fs::MetadataExt;
    let cache = tempfile::tempdir().unwrap();
    let solve = || {
        let mut command = command(&["--puzzle", &from_file("3x3x3", ""), "--engine", "PatternIdaStar", "--json"]);
        let scrambles = "R U' F2 D L' B U2 R' D' F L2 U B'\nF D2 R' B U L2 F' D R2 B' U' L D\n".repeat(8);
        let reports = finish(command.env("XDG_CACHE_HOME", cache.path()), scrambles).reports();
        Vec::from_iter(reports.iter().map(|report| (report["moves"].clone(), report["expanded"].clone())))
    };
    let first = solve();
    let file = cache.path().join("puzzle-search").read_dir().unwrap().next().unwrap().unwrap().path();
    let (saved, inode) = (std::fs::read(&file).unwrap(), file.metadata().unwrap().ino());
    assert!(solve() == first && file.metadata().unwrap().ino() == inode);
    let mut damaged = saved.clone();
    damaged[saved.len() / 2] ^= 1;
    std::fs::write(&file, damaged).unwrap();
    assert!(solve() == first && std::fs::read(&file).unwrap() == saved);
}
