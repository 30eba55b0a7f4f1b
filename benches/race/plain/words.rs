//! Word ladders over made-up words, with `&str` states and a map of each word's neighbours.

use std::collections::{BTreeSet, HashMap};

use puzzle_search::engines::{AStar, Bfs};
use puzzle_search::puzzle::{Dice, from_fn, from_fn_with_heuristic};
use puzzle_search::solve;

use crate::library::with_library;

type Word = &'static str;

fn differences(a: Word, b: Word) -> u32 {
    a.bytes().zip(b.bytes()).filter(|(a, b)| a != b).count() as u32
}

/// Two thousand ladders among 6,000 words of five letters, each of which has about five neighbours.
pub fn run(entrant: &str) -> usize {
    let (mut dice, mut words) = (Dice::new(1), BTreeSet::<Word>::new());
    while words.len() < 6000 {
        words.insert((0..5).map(|_| char::from(b"aeilnorst"[dice.below(9)])).collect::<String>().leak());
    }
    let changed = |word: Word| {
        let changes = (0..5).flat_map(|place| "aeilnorst".chars().map(move |letter| (place, letter)));
        let spelt = changes.map(|(place, letter)| format!("{}{letter}{}", &word[..place], &word[place + 1..]));
        spelt.filter_map(|other| words.get(&other[..]).copied()).filter(|&other| other != word).collect()
    };
    let neighbours: HashMap<Word, Vec<Word>> = words.iter().map(|&word| (word, changed(word))).collect();
    let list: Vec<Word> = words.into_iter().collect();

    let steps = |word: &Word| neighbours[word].iter().copied();
    let priced = |word: &Word| steps(word).map(|next| (next, 1));
    let ladder = |_| {
        let (from, to) = (list[dice.below(list.len())], list[dice.below(list.len())]);
        let (heuristic, is_goal) = (|&word: &Word| differences(word, to), |&word: &Word| word == to);
        match entrant {
            "Bfs" => solve(&from_fn(&from, steps, is_goal), Bfs::default()).expect("a report").states.len(),
            "AStar" => {
                let puzzle = from_fn_with_heuristic(&from, priced, heuristic, is_goal);
                solve(&puzzle, AStar::default()).expect("a report").states.len()
            }
            "peer bfs" | "quick bfs" => {
                with_library!(entrant, library => library::bfs(&from, steps, is_goal)).map_or(0, |route| route.len())
            }
            _ => with_library!(entrant, library => library::astar(&from, priced, heuristic, is_goal))
                .map_or(0, |(route, _)| route.len()),
        }
    };
    (0..2000).map(ladder).sum()
}
