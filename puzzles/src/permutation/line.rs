//! Finds the row or ring along which the moves keep most neighbours together, however the squares are numbered.
//!
//! It begins with a likely pair of neighbours, and adds the pair that the most moves make of those so far or leave alone.

use std::cmp::Reverse;
use std::collections::BTreeMap;

const MOST_MOVES: usize = 1024;
const FIRST_PAIRS: usize = 4;

type Pair = (u16, u16);

/// Some orders of the squares that may be such a line.
pub(super) fn lines(moves: &[Vec<u16>]) -> impl Iterator<Item = Vec<u16>> {
    let squares = if moves.len() <= MOST_MOVES { moves[0].len() as u16 } else { 0 };
    let moving = |pair: Pair| {
        moves
            .iter()
            .filter(move |sources| [pair.0, pair.1].iter().all(|&square| sources[usize::from(square)] != square))
            .count()
    };
    let busiest = (0..squares).max_by_key(|&square| moving((square, square))).unwrap_or(0);
    let mut pairs: Vec<_> =
        (0..squares).filter(|&other| other != busiest).map(|other| sorted((busiest, other))).collect();
    pairs.sort_by_cached_key(|&pair| Reverse((keeping(moves, pair), moving(pair))));
    pairs.into_iter().take(FIRST_PAIRS).filter_map(|pair| grow(moves, pair))
}

fn sorted((a, b): Pair) -> Pair {
    (a.min(b), a.max(b))
}

fn image(sources: &[u16], (a, b): Pair) -> Pair {
    sorted((sources[usize::from(a)], sources[usize::from(b)]))
}

fn keeping(moves: &[Vec<u16>], pair: Pair) -> usize {
    moves.iter().filter(|sources| image(sources, pair) == pair).count()
}

fn grow(moves: &[Vec<u16>], first: Pair) -> Option<Vec<u16>> {
    // The stretches so far. Each is kept under both of its ends.
    let mut stretches: BTreeMap<_, _> = (0..moves[0].len() as u16).map(|square| (square, vec![square])).collect();
    let mut votes = BTreeMap::from([(first, 1)]);
    loop {
        votes.retain(|(a, b), _| {
            stretches.contains_key(b) && stretches.get(a).is_some_and(|stretch| stretch.last() != Some(b))
        });
        let (&(a, b), _) = votes.iter().max_by_key(|&(_, &votes)| votes)?;
        let (mut joined, second) = (stretches.remove(&a)?, stretches.remove(&b)?);
        joined.reverse();
        joined.extend(second);
        if joined.len() == moves[0].len() {
            return Some(joined);
        }
        stretches.insert(*joined.last()?, joined.iter().rev().copied().collect());
        stretches.insert(joined[0], joined);
        for pair in moves.iter().map(|sources| image(sources, (a, b))) {
            *votes.entry(pair).or_insert_with(|| keeping(moves, pair)) += 1;
        }
    }
}
