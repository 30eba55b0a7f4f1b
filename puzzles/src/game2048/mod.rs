//! 2048 on every board from 2x2 to 10x10. The score is log2 of the largest tile.
//!
//! ```
//! use puzzle_search::{engines::Expectimax, solve};
//! use puzzle_solve::game2048::{Game2048, Nibbles};
//!
//! let game = Game2048::sized(3, 3).game::<Nibbles<u64>>()?;
//! assert!(solve(&game, Expectimax::default().depth(2))?.score >= Some(6.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod bytes;
mod evaluation;
mod fours;
mod game;
mod judge;
mod life;
mod network;
mod nibbles;
mod options;
mod pattern;
mod read;
mod schedule;
mod shipped;
#[cfg(target_arch = "x86_64")]
mod shuffles;
mod text;
mod tuples;
mod view;

use std::time::Duration;

pub use board::Layout;
pub use bytes::Bytes;
pub use game::Game;
pub use nibbles::Nibbles;
use nibbles::stays_in_nibbles;
pub use options::Game2048;
pub use pattern::Pattern;
use puzzle_search::Limits;
use puzzle_search::plugin::{Failure, Host, Plugin};
use read::read_boards;

impl Game2048 {
    /// Offers the game in the quickest layout that holds it.
    fn offer_best(&self, size: (usize, usize), start: Option<&[u8]>, host: &mut impl Host) -> Result<(), Failure> {
        let (options, squares) = (self.on(size, host), size.0 * size.1);
        let steps = host.limits().steps.unwrap_or(u64::MAX).saturating_add(64 + 2);
        match squares {
            _ if !stays_in_nibbles(start.unwrap_or(&vec![0; squares]), steps) => options.offer::<Bytes>(start, host),
            ..=16 => options.offer::<Nibbles<u64>>(start, host),
            17..=32 => options.offer::<Nibbles<u128>>(start, host),
            _ => options.offer::<Bytes>(start, host),
        }
    }

    fn offer<L: Layout>(&self, start: Option<&[u8]>, host: &mut impl Host) -> Result<(), Failure> {
        let game = self.game::<L>()?;
        match start.and_then(|exponents| game.board(exponents)) {
            Some(board) => host.instance(&game.starting_from(board)),
            None => host.instance(&game),
        }
    }
}

impl Plugin for Game2048 {
    const NAME: &'static str = "Game2048";
    const ABOUT: &'static str = "2048 on `rows` by `cols` squares (2 to 10, and 4 unless set), from a random opening or \
        given boards. `four` is the chance of a 4. `weights` names a file from `train`, and `patterns` or `tuples` \
        what to train.";

    fn validate(&self) -> Result<(), String> {
        self.must_be_valid()
    }

    /// The judge's.
    fn limits(&self) -> Limits {
        Limits::default().time(Duration::from_secs(5)).memory(256_000_000).steps(10_000)
    }

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        let Some(input) = host.optional_input()? else { return self.offer_best(self.size(), None, host) };
        for board in read_boards(&input, (self.rows, self.cols))? {
            if !host.skips_instance() {
                self.offer_best(board.size, Some(&board.exponents), host)?;
            }
        }
        Ok(())
    }

    fn play(&self, host: &mut impl Host) -> Result<(), Failure> {
        judge::play(self, host)
    }
}
