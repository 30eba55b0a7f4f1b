//! Wall time, which bare WebAssembly does not have.

use std::time::Duration;
#[cfg(not(feature = "wasm-bindgen"))]
use std::time::Instant;

#[cfg(feature = "wasm-bindgen")]
use web_time::Instant;

use super::{Error, Limits};
use crate::machine::coarse_clock;

const HAS_CLOCK: bool = cfg!(any(feature = "wasm-bindgen", not(all(target_family = "wasm", target_os = "unknown"))));

/// Stays at zero where there is no clock.
#[derive(Clone, Copy)]
pub(crate) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    #[inline]
    pub fn start() -> Self {
        Self(HAS_CLOCK.then(Instant::now))
    }

    #[inline]
    pub fn elapsed(self) -> Duration {
        self.0.map_or(Duration::ZERO, |started| started.elapsed())
    }

    /// A number that changes every few milliseconds. Where the system has a coarse clock, it is cheaper than `elapsed`.
    #[inline]
    pub fn tick(self) -> u64 {
        coarse_clock().unwrap_or_else(|| self.elapsed().as_millis() as u64)
    }
}

/// Refuses a limit on time that nothing could enforce.
#[inline]
pub(crate) fn must_have_clock(limits: &Limits) -> Result<(), Error> {
    if HAS_CLOCK || limits.time.is_none() {
        return Ok(());
    }
    Err(Error::BadOption("this target has no clock; limit the nodes, or turn on the feature `wasm-bindgen`".to_owned()))
}
