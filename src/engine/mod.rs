//! What an engine is, and what it runs under. This layer does not know which engines exist.

mod alarm;
mod analysis;
mod bound;
#[cfg(feature = "cache")]
mod cache;
mod cancel;
mod claim;
mod clock;
#[cfg_attr(not(feature = "cluster"), path = "no_cluster.rs")]
mod cluster;
mod context;
mod definition;
mod error;
mod findings;
mod game;
mod gauge;
mod growth;
mod limits;
mod memory;
mod meter;
mod offers;
mod patience;
mod player;
mod priced_claim;
mod reason;
mod regret;
mod replay;
mod report;
mod schedule;
mod shared_tables;
mod site;
mod stage;
mod starts;

pub(crate) use alarm::{Alarm, guarded};
pub use analysis::Analysis;
#[cfg(feature = "cache")]
pub use cache::Cache;
pub use cancel::Cancel;
pub use claim::{Claim, Played};
pub(crate) use clock::{Stopwatch, must_have_clock};
#[cfg(feature = "cluster")]
pub use cluster::Cluster;
#[cfg(not(feature = "cluster"))]
pub(crate) use cluster::Cluster;
#[cfg(feature = "cluster")]
pub(crate) use cluster::{Channel, Peers};
pub use context::Context;
pub(crate) use context::Setup;
pub use definition::Engine;
pub(crate) use definition::{broken_promise_of_game, planner_misfit, search_from};
pub use error::{Error, Halt};
pub(crate) use error::{add_cost, add_step, bad_cost, bad_reward, catch_panic, checked_estimate, require};
pub use game::play;
pub(crate) use game::{after_chance, analyse, ask, ask_even_late, draw_opening, move_at, play_with, roll};
pub(crate) use gauge::{Gauge, Pace};
pub(crate) use limits::CostLimit;
pub use limits::Limits;
pub use memory::Memory;
pub(crate) use memory::{Counted, fills_machine, must_have_room, try_copy};
pub use meter::Meter;
pub(crate) use patience::hopeful;
pub use patience::must_stop;
pub use player::{Player, Turn};
pub(crate) use priced_claim::claim_at_cost;
pub use reason::Reason;
pub(crate) use regret::{Earning, RankedRoute, Regret, reward_of, rewarded_route};
pub(crate) use replay::{
    Pricing, RouteOf, first_excess, follow, overestimate, replay_from_any, replay_priced, without_loops,
};
pub use replay::{Route, replay};
pub use report::{Choice, Effort, LayerProgress, PartialRoute, Progress, Proof, Report, Slowest, Status};
pub(crate) use schedule::{Sample, Schedule, blame, breached};
pub(crate) use shared_tables::{Guide, Kept, SharedTables};
pub(crate) use site::{Site, Source};
