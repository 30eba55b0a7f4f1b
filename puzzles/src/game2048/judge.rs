//! Plays against a judge, and changes the game under the player as the judge shows more of itself.

use puzzle_search::plugin::{Failure, Host};

use super::board::{Layout, MOST_SOLVED_SQUARES};
use super::bytes::Bytes;
use super::fours::Fours;
use super::nibbles::{Nibbles, stays_in_nibbles};
use super::options::Game2048;
use super::text::{hear_board, hear_size};

/// How far the estimate of the chance of a 4 must move before the player starts afresh with it.
const WORTH_REVISING: f64 = 0.04;
/// The largest solved board has time to be solved once, so it waits for this many tiles.
const TILES_BEFORE_SOLVING: u32 = 24;
/// An engine that the user names may solve the game at once. A second time is for a rate that is far off.
const WORTH_SOLVING_AGAIN: f64 = 0.2;

pub(super) fn play(options: &Game2048, host: &mut impl Host) -> Result<(), Failure> {
    let Some(size) = hear_size(host.dialogue())? else { return Ok(()) };
    let squares = size.0 * size.1;
    let mut table = Match { options: options.on(size, host), squares, waiting: None, fours: Fours::default() };
    let mut is_over = false;
    while !is_over {
        let has_large_tiles = table.waiting.as_ref().is_some_and(|board| !fits_nibbles(board));
        match squares {
            ..=16 if !has_large_tiles => table.answer::<Nibbles<u64>>(host)?,
            ..=32 if !has_large_tiles => table.answer::<Nibbles<u128>>(host)?,
            _ => table.answer::<Bytes>(host)?,
        }
        is_over = table.waiting.is_none();
    }
    Ok(())
}

/// A search looks up to 64 moves ahead.
fn fits_nibbles(board: &[u8]) -> bool {
    stays_in_nibbles(board, 64)
}

/// Boards that are not a game from its opening may never show the rate, and may be past the easy moves.
fn is_worth_waiting(fours: &Fours) -> bool {
    fours.tiles() < TILES_BEFORE_SOLVING && !fours.has_gap
}

struct Match {
    options: Game2048,
    squares: usize,
    /// A board that was heard, and that calls for another game.
    waiting: Option<Vec<u8>>,
    fours: Fours,
}

impl Match {
    /// Answers boards until the game is over, or until one comes that `L` cannot hold.
    fn answer<L: Layout>(&mut self, host: &mut impl Host) -> Result<(), Failure> {
        let (assumed, is_slow_to_solve) = (self.options.four, self.squares == MOST_SOLVED_SQUARES);
        let fits = |board: &[u8]| L::HIGHEST_TILE > 15 || fits_nibbles(board);
        let (mut game, has_own_engine) = (self.options.game::<L>()?, host.names_engine());
        loop {
            game.is_opening = is_slow_to_solve && !has_own_engine && is_worth_waiting(&self.fours);
            let calls_for_change = |fours: &Fours| {
                let tiles = fours.tiles();
                let is_off_by = |gap: f64| (fours.estimate(assumed) - game.four()).abs() > gap;
                match is_slow_to_solve {
                    true if game.is_opening => !is_worth_waiting(fours) || is_off_by(WORTH_REVISING),
                    true => has_own_engine && tiles == TILES_BEFORE_SOLVING && is_off_by(WORTH_SOLVING_AGAIN),
                    // The estimate soon moves slowly, and takes as long as a hasty move.
                    false => (tiles < 64 || tiles.is_multiple_of(32)) && is_off_by(WORTH_REVISING),
                }
            };
            host.play(&game, |judge| {
                if self.waiting.is_none() {
                    self.waiting = hear_board(judge, self.squares)?;
                    self.waiting.iter().for_each(|board| self.fours.observe(board));
                }
                let board = self.waiting.take_if(|board| fits(board) && !calls_for_change(&self.fours));
                Ok(board.and_then(|board| game.board(&board)))
            })?;
            if !self.waiting.as_deref().is_some_and(fits) {
                return Ok(());
            }
            game.set_four(self.fours.estimate(assumed));
        }
    }
}
