use std::fmt;

/// Why a search stopped without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The time limit.
    Time,
    /// The memory limit, or the machine's memory.
    Memory,
    /// The limit on expanded states.
    Nodes,
    /// The limit on a route's length.
    Depth,
    /// A player reached the limit on steps short of a goal.
    Steps,
    /// The engine dropped states, as a beam does, and found no goal among the rest.
    Incomplete,
    /// [`Cancel::cancel`](crate::Cancel::cancel), or Ctrl-C.
    Cancelled,
    /// The limit on a route's cost.
    Cost,
    /// The limit on files, or a full disk.
    Disk,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Time => "time",
            Self::Memory => "memory",
            Self::Nodes => "nodes",
            Self::Depth => "depth",
            Self::Steps => "steps",
            Self::Incomplete => "incomplete",
            Self::Cancelled => "cancelled",
            Self::Cost => "cost",
            Self::Disk => "disk",
        })
    }
}
