use std::any::Any;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::reason::Reason;
use crate::puzzle::add_reward;
use crate::{Cost, Puzzle};

/// Why there is no report, or no route in one. A search that merely ran out of time or memory still gives a report.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The engine cannot run this puzzle.
    #[error("{engine} {why}; engines that fit: {}", fitting.join(", "))]
    #[non_exhaustive]
    Misfit {
        /// The engine that was asked for.
        engine: &'static str,
        /// What stands in its way.
        why: String,
        /// The engines that can run the puzzle.
        fitting: Vec<&'static str>,
    },
    /// An option is out of range.
    #[error("{0}")]
    BadOption(String),
    /// A cost or an estimate was negative or NaN, or a sum of them overflowed.
    #[error("bad cost: {0}")]
    BadCost(String),
    /// The puzzle broke another contract of its traits.
    #[error("fault in the puzzle: {0}")]
    BadPuzzle(String),
    /// The engine's answer did not survive its replay.
    #[error("the answer does not replay: {0}")]
    BadAnswer(String),
    /// The puzzle or the engine panicked.
    #[error("panic in the puzzle or the engine: {0}")]
    Panic(String),
    /// An answer was asked for, as by [`Report::route`](super::Report::route), but the search was stopped.
    #[error("the search stopped without an answer ({0})")]
    Stopped(Reason),
    /// A route was asked for, but it is proved that there is none.
    #[error("the puzzle is unsolvable")]
    Unsolvable,
    /// A file or a work folder cannot be used: it is another search's or game's, in use, corrupt or unwritable.
    #[error("{0}")]
    Storage(String),
    /// A process of the cluster never came, died or stopped answering.
    #[error("{0}")]
    LostPeer(String),
}

impl Error {
    /// Fails unless the probabilities of what chance may do to `after` sum to 1.
    #[inline]
    pub(crate) fn unless_certain(total: f64, after: &dyn Debug) -> Result<(), Self> {
        if (1.0 - 1e-6..=1.0 + 1e-6).contains(&total) {
            return Ok(());
        }
        Err(Self::BadPuzzle(format!("the probabilities after {after:?} sum to {total}, not 1")))
    }
}

/// Why an engine ends without a claim. `?` converts a [`Reason`] or an [`Error`] to this, and this to an `Error`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Halt {
    /// A limit was reached, or the engine gave up.
    #[error("stopped ({0})")]
    Stopped(Reason),
    /// Something is broken.
    #[error(transparent)]
    Fault(Box<Error>),
}

impl Halt {
    /// For a caller that can only stop.
    pub(crate) fn reason(&self) -> Reason {
        if let Self::Stopped(reason) = self { *reason } else { Reason::Incomplete }
    }
}

impl From<Reason> for Halt {
    fn from(reason: Reason) -> Self {
        Self::Stopped(reason)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        match error {
            Error::Stopped(reason) => Self::Stopped(reason),
            fault => Self::Fault(Box::new(fault)),
        }
    }
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Stopped(reason) => Self::Stopped(reason),
            Halt::Fault(error) => *error,
        }
    }
}

/// `sum + cost`, where `cost` belongs to a move from `state` or is its estimate.
#[inline(always)]
pub(crate) fn add_cost<C: Cost>(sum: C, cost: C, state: &impl Debug) -> Result<C, Halt> {
    sum.plus(cost).ok_or_else(|| bad_cost(sum, cost, state))
}

/// `sum + step` along a route of `P`, whose steps may be rewards.
#[inline(always)]
pub(crate) fn add_step<P: Puzzle>(sum: P::Cost, step: P::Cost, state: &P::State) -> Result<P::Cost, Halt> {
    if P::MAXIMIZE {
        add_reward(sum, step).ok_or_else(|| bad_reward(sum, step, state))
    } else {
        add_cost(sum, step, state)
    }
}

/// The error for a `reward` at `state` that cannot be added to `sum`.
#[cold]
pub(crate) fn bad_reward<C: Cost>(sum: C, reward: C, state: &dyn Debug) -> Halt {
    Error::BadCost(if reward == C::INFINITE || !reward.to_f64().is_finite() {
        format!("a move at {state:?} has a reward that is not finite, or that `Cost` cannot hold")
    } else {
        format!("the rewards {sum} + {reward} overflow at {state:?}; a sum must fit in `Cost`, and in 62 bits")
    })
    .into()
}

/// Passes on an estimate unless it is negative or NaN.
#[inline(always)]
pub(crate) fn checked_estimate<C: Cost>(estimate: C, state: &impl Debug) -> Result<C, Halt> {
    if estimate >= C::ZERO { Ok(estimate) } else { Err(bad_cost(C::ZERO, estimate, state)) }
}

/// The error for a `cost` at `state` that cannot be added to `sum`.
#[cold]
pub(crate) fn bad_cost<C: Cost>(sum: C, cost: C, state: &dyn Debug) -> Halt {
    Error::BadCost(if cost == C::INFINITE {
        format!("a move at {state:?} has a cost that is infinite, or that `Cost` cannot hold")
    } else if cost >= C::ZERO {
        let fix = if size_of::<C>() > 8 { ", since sums must fit in 64 bits" } else { " or a wider `Cost`" };
        format!("{sum} + {cost} overflows at {state:?}; use smaller costs{fix}")
    } else {
        format!("{cost} at {state:?}; costs and estimates must be numbers from zero up")
    })
    .into()
}

/// Refuses a bad option.
#[inline]
pub(crate) fn require(holds: bool, otherwise: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::BadOption(otherwise.to_owned())) }
}

pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).map_err(panic_error)
}

fn panic_error(payload: Box<dyn Any + Send>) -> Error {
    let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    Error::Panic(message.unwrap_or("no message").to_owned())
}
