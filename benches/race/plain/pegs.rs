//! English peg solitaire: any solution, and the number of solutions.

use puzzle_search::engines::{Auto, Dfs, Want};
use puzzle_search::explore::{Routes, count_routes};
use puzzle_search::puzzle::{ByBytes, Packing, Symmetry, for_each_move, moves_from};
use puzzle_search::{Limits, Moves, Puzzle, solve};

use crate::library::with_library;
use crate::peg_solitaire::Solitaire;

/// Solves the example's puzzle a hundred times, and gives the sum of the jumps.
pub fn any(entrant: &str) -> usize {
    let jumps = |_| match entrant {
        "Auto" => solve(&Solitaire, Auto::default().want(Want::AnyRoute)).expect("a report").moves.len(),
        "Dfs" => solve(&Solitaire, Dfs::default()).expect("a report").moves.len(),
        _ => {
            let next = |pegs: &_| moves_from(&Solitaire, pegs).into_iter().map(|(_, next)| next);
            let route = with_library!(entrant, library => library::dfs(Solitaire.start(), next, |pegs| Solitaire.is_goal(pegs)));
            route.expect("a route").len() - 1
        }
    };
    (0..100).map(jumps).sum()
}

/// Seven rows of eight bits.
const HOLES: u64 = 0x1c_1c_7f_7f_7f_1c_1c;
const MIDDLE: u64 = 1 << 27;

struct Bitboard;

impl Puzzle for Bitboard {
    type State = u64;
    type Move = ();
    type Cost = u32;

    fn start(&self) -> u64 {
        HOLES ^ MIDDLE
    }
    #[inline(always)]
    fn moves(&self, &pegs: &u64, out: &mut impl Moves<(), u64>) {
        let free = HOLES & !pegs;
        for step in [1, 8] {
            let mut lines = (pegs & free >> (2 * step) | free & pegs >> (2 * step)) & pegs >> step;
            while lines != 0 {
                out.add((), pegs ^ (1 | 1 << step | 1 << (2 * step)) << lines.trailing_zeros());
                lines &= lines - 1;
            }
        }
    }
    fn is_goal(&self, &pegs: &u64) -> bool {
        pegs == MIDDLE
    }
    fn symmetry(&self) -> Option<&impl Symmetry<u64>> {
        Some(self)
    }
}

impl Symmetry<u64> for Bitboard {
    #[inline(always)]
    fn canonical(&self, &pegs: &u64) -> u64 {
        let flip = |board: u64| board.swap_bytes() >> 8;
        let transpose = |board: u64| {
            let swap = |board: u64, (mask, shift): (u64, u32)| {
                let moved = mask & (board ^ board << shift);
                board ^ moved ^ moved >> shift
            };
            [(0x0f0f_0f0f_0000_0000, 28), (0x3333_0000_3333_0000, 14), (0x5500_5500_5500_5500, 7)]
                .into_iter()
                .fold(board, swap)
        };
        let mirrored = flip(transpose(flip(transpose(pegs))));
        [pegs, mirrored, transpose(pegs), transpose(flip(pegs))]
            .map(|board| board.min(flip(board)))
            .into_iter()
            .fold(u64::MAX, u64::min)
    }
}

/// One sorted layer at a time, as people write it. The sums wrap, which does no harm to a result that fits.
fn by_sorting() -> u64 {
    let mut layer = vec![(Bitboard.start(), 1u64)];
    for _ in 1..Bitboard.start().count_ones() {
        let mut next = Vec::new();
        for (pegs, routes) in layer {
            for_each_move(&Bitboard, &pegs, |(), child| next.push((Bitboard.canonical(&child), routes)));
        }
        next.sort_unstable_by_key(|entry| entry.0);
        let sum = |same: &[(u64, u64)]| (same[0].0, same.iter().fold(0, |sum, entry| entry.1.wrapping_add(sum)));
        layer = next.chunk_by(|a, b| a.0 == b.0).map(sum).collect();
    }
    layer.iter().find(|entry| entry.0 == MIDDLE).map_or(0, |entry| entry.1)
}

/// [`ByBytes`], for the disk alone.
struct Spilled;

impl Packing<u64> for Spilled {
    const IN_MEMORY: bool = false;

    fn pack(&self, pegs: &u64, out: &mut Vec<u8>) {
        ByBytes.pack(pegs, out);
    }
    fn unpack(&self, bytes: &[u8]) -> u64 {
        ByBytes.unpack(bytes)
    }
}

/// The entrant is `own`, `count_routes` or `on disk`.
pub fn count(entrant: &str) -> u64 {
    let limits = if entrant == "on disk" { Limits::default().memory(64 << 20) } else { Limits::default() };
    let routes = match entrant {
        "own" => Some(by_sorting()),
        _ => count_routes(&puzzle_search::puzzle::with_packing(Bitboard, Spilled), Routes::Shortest, limits)
            .expect("a count")
            .routes
            .to_u64(),
    };
    assert_eq!(routes, Some(40_861_647_040_079_968));
    31
}
