//! Pig, a game with both chance and an opponent. Roll a die as often as you dare, and hold to bank the sum. A 1 loses the sum and the turn.
//!
//! ```sh
//! cargo run --release --example pig -- play
//! cargo run --release --example pig -- --engine ValueIteration
//! ```

use std::process::ExitCode;

use puzzle_search::plugin::Notation;
use puzzle_search::puzzle::{Chance, Opponent, Outcomes, Side};
use puzzle_search::{App, Moves, Puzzle};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Table {
    side: Side,
    /// The points of the side to move, and of the other.
    own: u8,
    other: u8,
    /// What this turn has rolled so far.
    sum: u8,
}

impl Table {
    fn pass(self, banked: u8) -> Self {
        Self { side: !self.side, own: self.other, other: self.own + banked, sum: 0 }
    }
}

struct Pig {
    target: u8,
}

impl Puzzle for Pig {
    type State = Table;
    type Move = &'static str;
    type Cost = u32;
    const ALWAYS_HAS_OPPONENT: bool = true;

    fn start(&self) -> Table {
        Table::default()
    }
    fn moves(&self, &table: &Table, out: &mut impl Moves<&'static str, Table>) {
        out.add("roll", table);
        if table.sum > 0 {
            out.add("hold", table.pass(table.sum));
        }
    }
    fn is_goal(&self, table: &Table) -> bool {
        table.own + table.sum >= self.target
    }
    fn chance(&self) -> Option<&impl Chance<Table, &'static str>> {
        Some(self)
    }
    fn opponent(&self) -> Option<&impl Opponent<Table, &'static str>> {
        Some(self)
    }
}

impl Chance<Table, &'static str> for Pig {
    /// The table, and whether the die is rolling.
    type After = (Table, bool);

    fn afterstate(&self, &mv: &&'static str, table: Table) -> (Table, bool) {
        (table, mv == "roll")
    }
    fn outcomes(&self, &(table, is_rolling): &(Table, bool), out: &mut impl Outcomes<Table>) {
        if !is_rolling {
            return out.add(1.0, table);
        }
        out.add(1.0 / 6.0, table.pass(0));
        (2..=6).for_each(|face| out.add(1.0 / 6.0, Table { sum: table.sum + face, ..table }));
    }
    /// Only the winner counts.
    fn payoff(&self, _: &Table) -> f64 {
        0.0
    }
}

impl Opponent<Table, &'static str> for Pig {
    fn turn(&self, table: &Table) -> Side {
        table.side
    }
    fn winner(&self, last: &Table) -> Option<Side> {
        Some(last.side)
    }
    fn evaluate(&self, table: &Table) -> f64 {
        // A turn that has not begun is worth about 8 points, and the sum of one that has may yet be lost.
        let lead =
            f64::from(table.own) + f64::from(table.sum).max(8.0 + 0.6 * f64::from(table.sum)) - f64::from(table.other);
        ((lead - 4.0) / 50.0).tanh()
    }
}

impl Notation for Pig {
    fn write_state(&self, Table { side, own, other, sum }: &Table) -> String {
        format!("{side:?} has {own} and has rolled {sum}; {:?} has {other}", !*side)
    }
}

fn main() -> ExitCode {
    App::new().run_on("Pig", &Pig { target: 100 })
}

/// Neller and Presser (2004) give 53.06% for the side that begins.
#[test]
fn perfect_play_has_the_published_odds() {
    let report = puzzle_search::solve(&Pig { target: 100 }, puzzle_search::engines::ValueIteration::default()).unwrap();
    assert_eq!((5000.0 * (1.0 + report.expected_score.unwrap())).round(), 5306.0);
}
