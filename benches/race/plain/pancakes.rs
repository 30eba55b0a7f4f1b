//! Sorting pancakes.

use puzzle_search::Puzzle;
use puzzle_search::puzzle::{Dice, from_fn_with_heuristic};

/// A random stack of pancakes in a vector, with the count of gaps as the heuristic.
pub fn stack(count: u8, seed: u64) -> impl Puzzle {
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
