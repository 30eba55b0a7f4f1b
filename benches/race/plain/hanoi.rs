//! The Towers of Hanoi on four pegs, with a vector for each.

use puzzle_search::engines::{Bfs, Bidirectional};
use puzzle_search::puzzle::{BySerde, Reverse, with_packing};
use puzzle_search::{Engine, Moves, Puzzle, solve};

use crate::library::with_library;

type Pegs = [Vec<u8>; 4];
type Move = (usize, usize);

/// If it `LENDS`, it changes one scratch state and clones none.
struct Hanoi<const LENDS: bool> {
    discs: u8,
}

fn tower(discs: u8, peg: usize) -> Pegs {
    let mut pegs = Pegs::default();
    pegs[peg] = (0..discs).rev().collect();
    pegs
}

fn legal_moves(pegs: &Pegs) -> impl Iterator<Item = Move> {
    let is_legal =
        |&(from, to): &Move| pegs[from].last().is_some_and(|disc| pegs[to].last().is_none_or(|top| top > disc));
    (0..16).map(|pair| (pair / 4, pair % 4)).filter(is_legal)
}

fn shift(pegs: &mut Pegs, (from, to): Move) {
    let disc = pegs[from].pop().expect("a legal move");
    pegs[to].push(disc);
}

fn successors(pegs: &Pegs) -> impl Iterator<Item = (Move, Pegs)> {
    legal_moves(pegs).map(|mv| {
        let mut next = pegs.clone();
        shift(&mut next, mv);
        (mv, next)
    })
}

impl<const LENDS: bool> Puzzle for Hanoi<LENDS> {
    type State = Pegs;
    type Move = Move;
    type Cost = u32;

    fn start(&self) -> Pegs {
        tower(self.discs, 0)
    }
    fn moves(&self, pegs: &Pegs, out: &mut impl Moves<Move, Pegs>) {
        if !LENDS {
            return successors(pegs).for_each(|(mv, next)| out.add(mv, next));
        }
        let mut scratch = pegs.clone();
        for (from, to) in legal_moves(pegs) {
            shift(&mut scratch, (from, to));
            out.lend((from, to), &scratch);
            shift(&mut scratch, (to, from));
        }
    }
    fn is_goal(&self, pegs: &Pegs) -> bool {
        pegs[3].len() == usize::from(self.discs)
    }
    fn reverse(&self) -> Option<&impl Reverse<Pegs, Move>> {
        Some(self)
    }
}

impl<const LENDS: bool> Reverse<Pegs, Move> for Hanoi<LENDS> {
    fn goals(&self) -> Vec<Pegs> {
        vec![tower(self.discs, 3)]
    }
    fn predecessors(&self, pegs: &Pegs, out: &mut impl Moves<Move, Pegs>) {
        successors(pegs).for_each(|((from, to), other)| out.add((to, from), other));
    }
}

pub fn run(entrant: &str, discs: u8) -> usize {
    fn ours(puzzle: &impl Puzzle, engine: impl Engine) -> usize {
        solve(puzzle, engine).expect("a report").moves.len()
    }
    let plain = Hanoi::<false> { discs };
    let next = |pegs: &Pegs| successors(pegs).map(|(_, next)| next).collect::<Vec<_>>();
    match entrant {
        "Bfs" => ours(&plain, Bfs::default()),
        "packed" => ours(&with_packing(plain, BySerde), Bfs::default()),
        "packed and lent" => ours(&with_packing(Hanoi::<true> { discs }, BySerde), Bfs::default()),
        "Bidirectional" => ours(&plain, Bidirectional::default()),
        _ => {
            let route = with_library!(entrant, library => match entrant.ends_with("bfs") {
                true => library::bfs(&plain.start(), next, |pegs| plain.is_goal(pegs)),
                false => library::bfs_bidirectional(&plain.start(), &tower(discs, 3), next, next),
            });
            route.expect("a route").len() - 1
        }
    }
}
