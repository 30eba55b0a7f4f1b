//! Sliding tiles, from 2x2 to 5x5.
//!
//! ```
//! use puzzle_search::{engines::IdaStar, plugin::Input, solve};
//! use puzzle_solve::tiles::{Board, Goal, Heuristic, Rules};
//!
//! let board = Board::read(&Input::from_bytes("board", "8 6 7\n2 5 4\n3 0 1")?)?.remove(0);
//! let rules = Rules::<u64>::new(board.size(), Goal::BlankLast, Heuristic::LinearConflict, |_| Ok(()))?;
//! assert_eq!(solve(&rules.puzzle(&board)?, IdaStar::default())?.route()?.cost, 31);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arrangement;
mod cache;
mod conflicts;
mod goal;
mod group;
mod heuristic;
mod labels;
mod options;
mod patterns;
mod places;
mod read;
mod rules;
mod shape;

use std::collections::HashMap;

pub use arrangement::Arrangement;
pub use goal::Goal;
use goal::Target;
pub use heuristic::Heuristic;
pub use options::Tiles;
pub use places::Places;
use puzzle_search::plugin::{Failure, Host, Plugin};
pub use read::Board;
pub use rules::{Rules, Scramble};
use shape::Shape;

impl Tiles {
    /// `known` holds the last rules of each size, which later boards are likely to share.
    fn offer<P: Places>(
        &self,
        board: &Board,
        known: &mut HashMap<(usize, usize), Rules<P>>,
        host: &mut impl Host,
    ) -> Result<(), Failure> {
        let goal = board.goal().map(Target::Board).or(self.target()).unwrap_or_default().board(board.size())?;
        let shape = Shape::new(goal);
        let new = |heuristic, host: &_| {
            Rules::<P>::for_goal(goal, heuristic, Host::progress(host, "building pattern tables"))
        };
        // Wrong parity needs no tables.
        if self.heuristic == Heuristic::Patterns && !board.start.can_reach(&shape.goal) {
            return host.instance(&new(Heuristic::Manhattan, host)?.puzzle(board)?);
        }
        let rules = match known.remove(&board.size()).filter(|rules| rules.shape == shape) {
            Some(rules) => rules,
            None => {
                if let Some(limit) = host.limits().memory.filter(|_| self.heuristic == Heuristic::Patterns) {
                    known.clear();
                    if let Err(refusal) = patterns::must_fit(shape, limit) {
                        return host.bad_instance(refusal);
                    }
                }
                match new(self.heuristic, host) {
                    // This board has used up its time. The next ones would each begin the same tables again.
                    Err(failure) if failure.is_stop() => {
                        let mut rules = new(Heuristic::LinearConflict, host)?;
                        rules.lacks_patterns = true;
                        rules
                    }
                    rules => rules?,
                }
            }
        };
        host.instance(&known.entry(board.size()).or_insert(rules).puzzle(board)?)
    }
}

impl Plugin for Tiles {
    const NAME: &'static str = "Tiles";
    const ABOUT: &'static str = "Sliding tiles from 2x2 to 5x5, with 0 as the blank. `goal` is BlankLast, BlankFirst, Snail or \
        a board such as \"1 2 / 0 3\". \
        `heuristic` is Manhattan, LinearConflict or Patterns, which builds tables once and is by far the fastest on 4x4.";
    const SAMPLE: Option<&'static str> = Some("1 2\n3 0");

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        let (mut narrow, mut wide) = (HashMap::new(), HashMap::new());
        let boards = Board::read_for(&host.input()?, self.target())?;
        for board in boards {
            match board.size().0 * board.size().1 {
                _ if host.skips_instance() => {}
                ..=16 => self.offer::<u64>(&board, &mut narrow, host)?,
                _ => self.offer::<u128>(&board, &mut wide, host)?,
            }
        }
        Ok(())
    }
}
