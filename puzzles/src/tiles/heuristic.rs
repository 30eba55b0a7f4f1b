use serde::{Deserialize, Serialize};

/// A lower bound on the moves that are left. Each is at least as strong as the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Heuristic {
    /// The sum of the tiles' distances from home.
    Manhattan,
    /// That, and two moves for each tile that must leave its home row or column to let others pass.
    #[default]
    LinearConflict,
    /// Additive pattern databases, built on first use and kept in the user's cache folder.
    Patterns,
}
