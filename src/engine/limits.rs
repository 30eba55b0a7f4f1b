use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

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

    /// Takes each limit that is not set from `fallback`.
    #[must_use]
    pub fn or(self, fallback: Self) -> Self {
        Self {
            time: self.time.or(fallback.time),
            memory: self.memory.or(fallback.memory),
            nodes: self.nodes.or(fallback.nodes),
            depth: self.depth.or(fallback.depth),
            steps: self.steps.or(fallback.steps),
        }
    }
}

/// Stops a search from another thread. Clones share one switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Asks every search that holds this switch to stop and report.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Cancel::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// The switch itself, for a signal handler.
    #[cfg(feature = "cli")]
    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0)
    }
}
