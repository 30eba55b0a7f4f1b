use std::time::Duration;

use crate::Cost;
use crate::puzzle::{CostKind, Key};

/// What one search or one game may use. The default is no limit, though a search always stops before the machine's
/// memory runs out.
///
/// ```
/// use std::time::Duration;
///
/// let limits = puzzle_search::Limits::default().time(Duration::from_secs(10)).memory(1 << 30);
/// assert_eq!(limits.nodes, None);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Limits {
    /// Wall time.
    pub time: Option<Duration>,
    /// Bytes in the engine's tables, with what their states own on the heap.
    pub memory: Option<u64>,
    /// States expanded.
    pub nodes: Option<u64>,
    /// Moves in a route.
    pub depth: Option<u64>,
    /// Moves that a player makes in one game.
    pub steps: Option<u64>,
    /// Bytes in a search's files.
    pub disk: Option<u64>,
    pub(crate) cost: Option<CostLimit>,
}

/// A limit for any type of cost. Neither form holds all the other's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum CostLimit {
    Integer(u64),
    /// The bits of an `f64`.
    Float(u64),
}

impl CostLimit {
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Integer(most) => most as f64,
            Self::Float(bits) => f64::from_bits(bits),
        }
    }

    /// The least sort key of a `C` that is beyond the limit.
    pub fn ceiling<C: Cost>(self) -> Key {
        self.ceiling_of(CostKind::of::<C>())
    }

    #[inline]
    pub fn ceiling_of(self, kind: CostKind) -> Key {
        match (self, self.to_f64()) {
            (Self::Integer(most), _) if kind.is_integer => most.saturating_add(1),
            (_, most @ 0.0..) if kind.is_integer => (most as u64).saturating_add(1),
            (_, most @ 0.0..) => kind.above(most.abs().to_bits()),
            _ => 0,
        }
    }
}

impl Limits {
    /// Sets the time limit.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Sets the memory limit.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Sets the most bytes that a search may have on disk at once.
    #[must_use]
    pub fn disk(self, bytes: u64) -> Self {
        Self { disk: Some(bytes), ..self }
    }

    /// Sets the most states to expand.
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Sets the most moves in a route.
    #[must_use]
    pub fn depth(self, moves: u64) -> Self {
        Self { depth: Some(moves), ..self }
    }

    /// Sets the most moves in a game.
    #[must_use]
    pub fn steps(self, moves: u64) -> Self {
        Self { steps: Some(moves), ..self }
    }

    /// Sets the most that a route may cost, in any type of cost. With no route within it, a search is stopped for
    /// [`Reason::Cost`](crate::Reason::Cost) and reports the bound that it proved.
    #[must_use]
    pub fn cost<C: Cost>(self, most: C) -> Self {
        let is_exact = C::IS_INTEGER && most >= C::ZERO;
        let limit = if is_exact { CostLimit::Integer(most.key()) } else { CostLimit::Float(most.to_f64().to_bits()) };
        Self { cost: Some(limit), ..self }
    }

    /// Takes each limit that is not set from `fallback`.
    #[must_use]
    pub fn or(self, fallback: Self) -> Self {
        Self {
            time: self.time.or(fallback.time),
            memory: self.memory.or(fallback.memory),
            nodes: self.nodes.or(fallback.nodes),
            depth: self.depth.or(fallback.depth),
            steps: self.steps.or(fallback.steps),
            disk: self.disk.or(fallback.disk),
            cost: self.cost.or(fallback.cost),
        }
    }
}
