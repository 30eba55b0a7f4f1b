//! Puzzles as a newcomer writes them: states that own vectors, and very many small searches.

use puzzle_search::Puzzle;
use puzzle_search::puzzle::{Dice, from_fn, from_fn_with_heuristic};

/// The Towers of Hanoi on four pegs, with a vector for each.
pub fn hanoi(discs: u8) -> impl Puzzle {
    let successors = |pegs: &[Vec<u8>; 4]| {
        let moved = |(from, to): (usize, usize)| {
            let disc = *pegs[from].last().filter(|&disc| pegs[to].last().is_none_or(|top| top > disc))?;
            let mut next = pegs.clone();
            next[from].pop();
            next[to].push(disc);
            Some(next)
        };
        (0..16).map(|pair| (pair / 4, pair % 4)).filter_map(moved).collect::<Vec<_>>()
    };
    from_fn(&[(0..discs).rev().collect(), vec![], vec![], vec![]], successors, move |pegs| {
        pegs[3].len() == usize::from(discs)
    })
}

/// A random stack of pancakes in a vector, with the count of gaps as the heuristic.
pub fn pancakes(count: u8, seed: u64) -> impl Puzzle {
    let mut start: Vec<_> = (0..count).collect();
    Dice::new(seed).shuffle(&mut start);
    let successors = |stack: &Vec<u8>| {
        let flipped = |top: usize| {
            let mut next = stack.clone();
            next[..top].reverse();
            (next, 1u32)
        };
        (2..=stack.len()).map(flipped).collect::<Vec<_>>()
    };
    let gaps = move |stack: &Vec<u8>| {
        stack.iter().zip(stack[1..].iter().chain([&count])).filter(|&(&a, &b)| a.abs_diff(b) > 1).count() as u32
    };
    from_fn_with_heuristic(&start, successors, gaps, |stack| stack.is_sorted())
}

/// Half a million trips on a 10x10 grid with a few walls, each between two squares at most `reach` apart.
pub fn trips(reach: u32) -> impl Iterator<Item = impl Puzzle> {
    type Square = (i32, i32);
    let is_free = |&(x, y): &Square| (0..10).contains(&x) && (0..10).contains(&y) && (x % 3 != 1 || y % 4 == x % 4);
    let distance = |a: Square, b: Square| a.0.abs_diff(b.0) + a.1.abs_diff(b.1);
    let free: Vec<Square> = (0..100).map(|square| (square / 10, square % 10)).filter(is_free).collect();
    let pairs = free.iter().flat_map(|&from| free.iter().map(move |&to| (from, to)));
    let pairs: Vec<_> = pairs.filter(|&(from, to)| (1..=reach).contains(&distance(from, to))).collect();
    let steps = move |&(x, y): &Square| {
        [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter().filter(is_free).map(|next| (next, 1u32))
    };
    let mut dice = Dice::new(1);
    (0..500_000).map(move |_| {
        let (from, to) = pairs[dice.below(pairs.len())];
        from_fn_with_heuristic(&from, steps, move |&at| distance(at, to), move |&at| at == to)
    })
}
