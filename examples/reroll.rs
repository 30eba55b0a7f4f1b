//! A game of chance: roll a die up to three times, and score the roll that you keep.

use puzzle_search::engines::ValueIteration;
use puzzle_search::puzzle::{Chance, Outcomes};
use puzzle_search::{Error, Moves, Puzzle, solve};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Turn {
    face: u8,
    rerolls: u8,
    is_kept: bool,
}

struct Reroll;

impl Puzzle for Reroll {
    type State = Turn;
    type Move = &'static str;
    type Cost = u32;

    fn start(&self) -> Turn {
        Turn { face: 1, rerolls: 2, is_kept: false }
    }

    fn moves(&self, &turn: &Turn, out: &mut impl Moves<&'static str, Turn>) {
        out.add("keep", Turn { is_kept: true, ..turn });
        if turn.rerolls > 0 {
            out.add("roll", Turn { rerolls: turn.rerolls - 1, ..turn });
        }
    }

    fn is_goal(&self, turn: &Turn) -> bool {
        turn.is_kept
    }

    fn chance(&self) -> Option<&impl Chance<Turn, &'static str>> {
        Some(self)
    }
}

impl Chance<Turn, &'static str> for Reroll {
    /// The position after the player's move, before the die lands.
    type After = Turn;

    fn afterstate(&self, _: &&'static str, turn: Turn) -> Turn {
        turn
    }

    fn outcomes(&self, &turn: &Turn, out: &mut impl Outcomes<Turn>) {
        if turn.is_kept {
            out.add(1.0, turn);
        } else {
            (1..=6).for_each(|face| out.add(1.0 / 6.0, Turn { face, ..turn }));
        }
    }

    fn openings(&self, out: &mut impl Outcomes<Turn>) {
        self.outcomes(&self.start(), out);
    }

    fn payoff(&self, turn: &Turn) -> f64 {
        turn.face.into()
    }
}

fn main() -> Result<(), Error> {
    let report = solve(&Reroll, ValueIteration::default())?;
    println!("{:?} scored {:?}; perfect play expects {:?}", report.moves, report.score, report.expected_score);
    assert!((report.expected_score.unwrap() - 14.0 / 3.0).abs() < 1e-6);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
