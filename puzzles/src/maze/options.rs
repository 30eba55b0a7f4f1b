use serde::{Deserialize, Serialize};

/// The `Maze` plugin and its options.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Maze {
    /// The row and column of the cell to start in, from 0. It overrides a marker.
    pub start: Option<(usize, usize)>,
    /// The row and column of the cell to reach, from 0. It overrides the markers.
    pub goal: Option<(usize, usize)>,
    /// The character that is a wall in a drawing of blocks, in place of `#`. A matrix of 0 and 1 needs it.
    pub wall: Option<char>,
}
