//! The Towers of Hanoi on four pegs, with no heuristic of its own. Two additive patterns give it one.
//!
//! `cargo run --release --example hanoi 14` moves 14 discs.

use puzzle_search::puzzle::{Abstraction, Reverse, for_each_move};
use puzzle_search::{Moves, Puzzle, engines::Auto, solve};

/// A bit for each disc on each peg. The lowest bit is the smallest disc.
type Pegs = [u16; 4];
/// From one peg to another.
type Move = (usize, usize);

/// The discs that there are, as bits.
pub struct Hanoi(u16);

impl Hanoi {
    /// From 1 to 16 discs.
    pub fn new(discs: u32) -> Self {
        Self(u16::MAX >> (16 - discs))
    }
}

impl Puzzle for Hanoi {
    type State = Pegs;
    type Move = Move;
    type Cost = u32;

    fn start(&self) -> Pegs {
        [self.0, 0, 0, 0]
    }

    fn moves(&self, pegs: &Pegs, out: &mut impl Moves<Move, Pegs>) {
        let tops = pegs.map(u16::trailing_zeros);
        for from in 0..4 {
            for to in (0..4).filter(|&to| tops[from] < tops[to]) {
                let disc = |peg| if peg == from || peg == to { 1 << tops[from] } else { 0 };
                out.add((from, to), std::array::from_fn(|peg| pegs[peg] ^ disc(peg)));
            }
        }
    }

    fn is_goal(&self, pegs: &Pegs) -> bool {
        pegs[3] == self.0
    }

    fn reverse(&self) -> Option<&impl Reverse<Pegs, Move>> {
        Some(self)
    }

    fn abstraction(&self) -> Option<&impl Abstraction<Pegs, Move, u32>> {
        Some(self)
    }
}

impl Reverse<Pegs, Move> for Hanoi {
    fn goals(&self) -> Vec<Pegs> {
        vec![[0, 0, 0, self.0]]
    }

    fn predecessors(&self, pegs: &Pegs, out: &mut impl Moves<Move, Pegs>) {
        for_each_move(self, pegs, |(from, to), other| out.add((to, from), other));
    }
}

impl Abstraction<Pegs, Move, u32> for Hanoi {
    fn pattern_count(&self) -> usize {
        2
    }

    /// One pattern has the three smallest discs, and the other has the rest.
    fn project(&self, pattern: usize, pegs: &Pegs) -> Pegs {
        pegs.map(|discs| discs & [0b111, !0b111][pattern])
    }

    /// A move takes one disc, so only one pattern sees it, and that one can pay for it all.
    fn share(&self, _: usize, _: &Pegs, _: &Move, _: &Pegs) -> Option<u32> {
        Some(1)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let discs = std::env::args().nth(1).map_or(Some(12), |word| word.parse().ok());
    let discs = discs.filter(|discs| (1..=16).contains(discs)).ok_or("give a number of discs from 1 to 16")?;
    let report = solve(&Hanoi::new(discs), Auto::default())?;
    println!("{discs} discs take {} moves", report.route()?.cost);
    report.chosen.inspect(|choice| println!("Auto chose {}, because {}", choice.engine, choice.reason));
    Ok(())
}

#[test]
fn the_patterns_keep_their_contracts() {
    puzzle_search::check::check(&Hanoi::new(6), Default::default()).assert_sound();
}

#[test]
fn twelve_discs_take_81_moves() -> Result<(), puzzle_search::Error> {
    let report = solve(&Hanoi::new(12), Auto::default())?;
    assert_eq!((report.route()?.cost, report.proof), (81, puzzle_search::Proof::Cheapest));
    Ok(())
}
