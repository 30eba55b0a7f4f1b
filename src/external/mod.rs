//! Searches that outgrow one machine's memory: sorted layers on disk, checkpoints, and the cluster.
//!
//! The engines are [`DiskBfs`](crate::engines::DiskBfs) and [`DiskAStar`](crate::engines::DiskAStar), and
//! [`Solver::count`](crate::Solver::count) counts states. They need only a [`Packing`](crate::puzzle::Packing).

// States and where they are kept.
mod budget;
mod files;
mod keys;
mod lock;
mod packed;
mod scratch;
mod store;
mod tallies;

// One step.
mod batches;
mod expansion;
mod merge;
mod mergers;
mod parcel;
mod rules;
mod tasks;
mod team;

// What a search knows, and its checkpoints.
mod folder;
mod identity;
mod manifest;
mod position;
mod reshard;
mod resume;
mod seen;
mod shares;
mod trail;

// A whole search.
#[cfg_attr(not(feature = "cluster"), path = "no_cluster.rs")]
mod cluster;
mod launch;
mod route;
mod route_layers;
mod search;
mod typed;

#[cfg(feature = "cluster")]
pub use crate::engine::Cluster;
pub(crate) use folder::has_checkpoint;
pub(crate) use identity::must_be_identifiable;
pub(crate) use rules::Method;
pub use typed::Count;
pub(crate) use typed::{count, count_routes, find_route, misfit};
