//! What an engine is, and what it runs under. This layer does not know which engines exist.

mod bound;
#[cfg(feature = "cache")]
mod cache;
mod claim;
mod clock;
mod context;
mod definition;
mod error;
mod findings;
mod game;
mod gauge;
mod growth;
mod limits;
mod machine;
mod memory;
mod meter;
mod offers;
mod patience;
mod player;
mod reason;
mod replay;
mod report;
mod schedule;
mod shelf;
#[cfg(feature = "disk")]
mod site;
mod stage;
mod starts;

#[cfg(feature = "cache")]
pub use cache::Cache;
pub use claim::{Claim, Played};
pub(crate) use clock::{Stopwatch, must_have_clock};
pub use context::Context;
pub(crate) use context::Setup;
pub use definition::Engine;
pub(crate) use definition::{broken_promise_of_chance, planner_misfit, search_from, search_from_one};
pub use error::{Error, Halt};
pub(crate) use error::{add_cost, bad_cost, catch_panic, checked_estimate, require};
#[cfg(feature = "cli")]
pub(crate) use game::ask;
pub use game::play;
pub(crate) use game::{draw_opening, play_with, roll};
#[cfg(feature = "cli")]
pub(crate) use limits::CostLimit;
pub use limits::{Cancel, Limits};
#[cfg(feature = "disk")]
pub(crate) use machine::storage;
pub(crate) use machine::{spare_bytes, thread_clock};
pub use memory::Memory;
pub(crate) use memory::{Counted, must_have_room, try_copy};
pub use meter::Meter;
pub(crate) use patience::hopeful;
pub use patience::must_stop;
pub use player::{Player, Turn};
pub use reason::Reason;
pub use replay::{Route, replay};
pub(crate) use replay::{RouteOf, first_excess, follow, overestimate, replay_from_any, without_loops};
pub use report::{Choice, Effort, LayerProgress, PartialRoute, Progress, Proof, Report, Status};
pub(crate) use schedule::{Sample, Schedule, blame, breached};
pub(crate) use shelf::Shelf;
#[cfg(feature = "disk")]
pub(crate) use {gauge::Gauge, site::Site};
#[cfg(feature = "cli")]
pub(crate) use {machine::resident_bytes, memory::fills_machine, site::Source};
