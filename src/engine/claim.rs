//! What an engine returns.

use super::{Analysis, Proof, Reason};

/// What an engine says that it found. The runner replays it before anyone believes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Claim<S> {
    /// The states from the start to a goal, or their canonical forms, and what the search proved about them.
    Route(Vec<S>, Proof),
    /// A complete search found no goal. After any cut, halt with [`Reason::Incomplete`] instead.
    Unsolvable,
    /// A game of chance, as [`play`](super::play) recorded it.
    Game(Played<S>),
    /// What is known of the start of a game with an opponent and no chance.
    Outcome(Analysis),
}

/// The record of a game of chance. Only [`play`](super::play) makes one, so its moves are legal.
#[derive(Clone, Debug)]
pub struct Played<S> {
    pub(crate) states: Vec<S>,
    /// Each move's place among the moves of its state.
    pub(crate) choices: Vec<usize>,
    pub(crate) score: f64,
    pub(crate) expected_score: Option<f64>,
    /// What [`Player::appraise`](super::Player::appraise) said of the first turn, if it was asked.
    pub(crate) advice: Vec<(usize, f64)>,
    pub(crate) stopped: Option<Reason>,
}
