use std::collections::BTreeMap;

use puzzle_search::check::check;
use puzzle_search::engines::{AStar, BestFirstWidth, Bfs};
use puzzle_search::plugin::Notation;
use puzzle_search::puzzle::{Dice, moves_from};
use puzzle_search::{Limits, Puzzle, solve};
use puzzle_solve::seals::{Floe, Herd, HugeHerd, LargeHerd, SmallHerd};

use crate::{input, run};

type Letters = BTreeMap<char, (i32, i32)>;

/// The rules, square by square.
struct Plain(Vec<Vec<char>>);

impl Plain {
    fn new(map: &str) -> Self {
        Self(map.lines().map(|line| line.chars().collect()).collect())
    }

    fn at(&self, (row, col): (i32, i32)) -> char {
        self.0.get(row as usize).and_then(|line| line.get(col as usize)).copied().unwrap_or('.')
    }

    fn start(&self) -> Letters {
        let squares = (0..self.0.len() as i32).flat_map(|row| (0..self.0[0].len() as i32).map(move |col| (row, col)));
        squares.map(|square| (self.at(square), square)).filter(|(mark, _)| mark.is_alphabetic()).collect()
    }

    fn slide(&self, herd: &Letters, seal: char, way: char) -> Option<Letters> {
        let (down, across) = [(-1, 0), (1, 0), (0, -1), (0, 1)]["UDLR".find(way)?];
        let (mut next, mut at) = (herd.clone(), *herd.get(&seal)?);
        while self.at(at) != '.' && !herd.values().any(|&other| other == (at.0 + down, at.1 + across)) {
            at = (at.0 + down, at.1 + across);
        }
        if self.at(at) == '.' {
            next.remove(&seal)
        } else {
            next.insert(seal, at)
        };
        (next != *herd).then_some(next)
    }

    fn is_won(&self, herd: &Letters) -> bool {
        herd.get(&'D').is_some_and(|&father| self.at(father) == '*')
    }

    fn fewest_moves(&self) -> Option<u32> {
        let next = |herd: &Letters| {
            herd.keys()
                .flat_map(|&seal| "UDLR".chars().filter_map(move |way| self.slide(herd, seal, way)))
                .collect::<Vec<_>>()
        };
        pathfinding::prelude::bfs(&self.start(), next, |herd| self.is_won(herd)).map(|route| route.len() as u32 - 1)
    }

    fn accepts<'a>(&self, mut moves: impl Iterator<Item = &'a str>) -> bool {
        let end =
            moves.try_fold(self.start(), |herd, name| self.slide(&herd, name.chars().next()?, name.chars().nth(2)?));
        end.is_some_and(|herd| self.is_won(&herd))
    }
}

fn random_map(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    random_floe(dice.bits(), (3 + dice.below(3), 4 + dice.below(3)), 3 + dice.below(2))
}

fn random_floe(seed: u64, (rows, cols): (usize, usize), helpers: usize) -> String {
    let mut dice = Dice::new(seed);
    let mut marks: Vec<char> =
        "D*".chars().chain(('a'..).take(helpers)).chain("..".chars().take(dice.below(3))).collect();
    marks.resize(rows * cols, '#');
    dice.shuffle(&mut marks);
    // Near an edge the transmitter is seldom within reach.
    let transmitter = marks.iter().position(|&mark| mark == '*').unwrap();
    marks.swap(transmitter, rows / 2 * cols + cols / 2);
    marks.chunks(cols).map(|row| String::from_iter(row) + "\n").collect()
}

#[test]
fn every_size_of_state_follows_the_plain_rules_with_a_sound_heuristic() {
    fn agrees<H: Herd>(map: &str, fewest: Option<u32>) {
        let floe = Floe::read(&input(map)).unwrap().remove(0);
        let puzzle = floe.puzzle::<H>().unwrap();
        for report in [solve(&puzzle, Bfs::default()).unwrap(), solve(&puzzle, AStar::default()).unwrap()] {
            assert_eq!(report.cost, fewest, "{map}");
            assert!(
                fewest.is_none()
                    || Plain::new(map)
                        .accepts(puzzle.name_moves(&report.states, &report.moves).iter().map(|name| &name[..]))
            );
        }
        let checked = check(&puzzle, Limits::default());
        assert!(checked.findings.is_empty(), "{map}{checked}");
    }
    let mut solvable = 0;
    for map in (0..700).map(random_map) {
        let fewest = Plain::new(&map).fewest_moves();
        solvable += usize::from(fewest > Some(2));
        agrees::<SmallHerd>(&map, fewest);
        agrees::<LargeHerd>(&map, fewest);
        agrees::<HugeHerd>(&map, fewest);
    }
    assert!(solvable > 20, "only {solvable} maps were of any depth");
}

#[test]
fn the_pairs_rule_out_most_floes_without_a_route_and_none_with_one() {
    let (mut solvable, mut hopeless, mut proved) = (0, 0, 0);
    for map in (0..1500).map(|seed| random_floe(seed, (6, 7), 5)) {
        let floe = Floe::read(&input(&map)).unwrap().remove(0);
        let puzzle = floe.puzzle::<SmallHerd>().unwrap();
        let next = |herd: &SmallHerd| moves_from(&puzzle, herd).into_iter().map(|(_, next)| next);
        // Our own engines would ask the pairs first.
        let has_route = pathfinding::prelude::bfs(&puzzle.start(), next, |herd| puzzle.is_goal(herd)).is_some();
        let is_ruled_out = puzzle.is_unsolvable(&puzzle.start());
        assert!(!(has_route && is_ruled_out), "{map}");
        assert_eq!(solve(&puzzle, BestFirstWidth::default()).unwrap().cost.is_some(), has_route, "{map}");
        solvable += usize::from(has_route);
        // The heuristic alone rules out many.
        if !has_route && puzzle.heuristic(&puzzle.start()) < u32::MAX {
            hopeless += 1;
            proved += usize::from(is_ruled_out);
        }
    }
    assert!(solvable > 200 && hopeless > 200 && 5 * proved > 4 * hopeless, "{solvable}, {hopeless} and {proved}");
}

#[test]
fn the_heuristic_prunes() {
    let floe = Floe::read(&input(include_str!("../../../benches/data/deep-2.txt"))).unwrap().remove(0);
    let puzzle = floe.puzzle::<SmallHerd>().unwrap();
    let (blind, guided) = (solve(&puzzle, Bfs::default()).unwrap(), solve(&puzzle, AStar::default()).unwrap());
    assert_eq!((blind.cost, guided.cost), (Some(18), Some(18)));
    assert!(2 * guided.effort.expanded < blind.effort.expanded, "{:?}", guided.effort);
}

#[test]
fn a_crowded_floe_gets_a_legal_route_that_is_called_unproved() {
    let map = include_str!("../../../configs/seals/crowded.txt");
    for engine in ["Novelty", "BestFirstWidth", "Portfolio(stages: [AStar, Novelty], budget: 1000)"] {
        let ran = run(&["--puzzle", "Seals", "--engine", engine], map);
        assert!(Plain::new(map.split_once('\n').unwrap().1).accepts(ran.out.lines()), "{}", ran.out);
        assert!(ran.err.contains("not proved"), "{}", ran.err);
    }
}

#[test]
fn maps_of_any_shape_and_full_herds_are_solved() {
    let long = format!("D{}*a", "#".repeat(200_000));
    let tall: String = long.chars().flat_map(|mark| [mark, '\n']).collect();
    assert_eq!(run(&["--puzzle", "Seals"], long).out, "D,R\n");
    assert_eq!(run(&["--puzzle", "Seals"], tall).out, "D,D\n");
    assert_eq!(run(&["--puzzle", "Seals"], "D#*abcdefghijklmno").out, "D,R\n");
    assert_eq!(run(&["--puzzle", "Seals"], "zD#*abcdefghijklmnopqrstuvwxy").out, "D,R\n");
    assert_eq!(run(&["--puzzle", "Seals"], "D#b#*a").out.lines().last(), Some("D,R"));
}
