//! Learns a game's evaluation by self-play.
//!
//! A game offers [`Learnable`](crate::puzzle::Learnable). A [`Trainer`] plays it against chance and corrects the
//! weights by temporal differences. The resulting [`Weights`] answer
//! [`Chance::evaluate`](crate::puzzle::Chance::evaluate), and are small enough to embed in a program.
//! `examples/dice_game.rs` shows all of it.

mod file;
mod link;
mod options;
mod self_play;
mod table;
mod trainer;
mod weights;

pub(crate) use file::checkpoint_heading;
pub use options::Training;
pub(crate) use self_play::{SelfPlay, not_learnable};
pub use trainer::{CurvePoint, Trainer};
pub use weights::Weights;
