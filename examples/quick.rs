//! Three programs that were written for the `pathfinding` crate. Only the `use` line has changed, from
//! `use pathfinding::{NodeRefs, prelude::*};`. `docs/from-pathfinding.md` explains it.

use std::collections::HashMap;

use puzzle_search::quick::*;

/// Borrowed states, and `usize` costs: the cheapest way to turn one word into another, a letter at a time.
fn ladder<'a>(words: &'a str, from: &'a str, to: &str) -> Option<(Vec<&'a str>, usize)> {
    let changes = |a: &str, b: &str| a.bytes().zip(b.bytes()).filter(|(a, b)| a != b).count();
    let neighbours = |&word: &&'a str| words.split(' ').filter(move |other| changes(word, other) == 1);
    astar(&from, |word| neighbours(word).map(|other| (other, 1)), |word| changes(word, to), |&word| word == to)
}

/// A closure that fills a memo, and a bare `1` as the cost: the three best ways from 100 to 1 by dividing or subtracting.
fn descents() -> Vec<i32> {
    let mut memo = HashMap::new();
    let smaller = |&n: &u32| {
        let list = || (2..=n / 2).filter(|d| n % d == 0).map(|d| n / d).chain((n > 1).then(|| n - 1)).collect();
        let found: &Vec<u32> = memo.entry(n).or_insert_with(list);
        found.iter().map(|&next| (next, 1)).collect::<Vec<_>>()
    };
    yen(&100, smaller, |&n| n == 1, 3).into_iter().map(|(_, cost)| cost).collect()
}

/// Several starts: the nearest of three knights goes to the corner.
fn nearest_knight() -> Option<Vec<(i32, i32)>> {
    let leaps = |&(x, y): &(i32, i32)| {
        let all = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
        all.map(|(across, down)| (x + across, y + down)).into_iter().filter(|&(x, y)| x.min(y) >= 0 && x.max(y) < 8)
    };
    bfs(NodeRefs::from_iter(&[(7, 7), (1, 1), (4, 2)]), leaps, |&square| square == (0, 0))
}

fn main() {
    println!("{:?}", ladder("cold cord card ward warm corm worm word", "cold", "warm").map(|(_, cost)| cost));
    println!("{:?}\n{:?}", descents(), nearest_knight());
}

#[test]
fn they_give_what_they_gave_before() {
    assert_eq!(
        ladder("cold cord card ward warm", "cold", "warm"),
        Some((vec!["cold", "cord", "card", "ward", "warm"], 4))
    );
    assert_eq!(descents(), [2, 3, 3]);
    assert_eq!(nearest_knight(), Some(vec![(4, 2), (2, 1), (0, 0)]));
}
