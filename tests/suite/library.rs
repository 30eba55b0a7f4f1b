//! The library's tests, in one binary so that each engine is compiled once for each model.

mod answers;
mod auto;
mod check;
mod cluster;
mod cluster_folders;
mod cluster_link;
mod conformance;
mod contracts;
mod costs;
mod counting;
mod depth_first;
mod disk;
mod docs;
mod duels;
mod embed;
mod explore;
mod groups;
mod heuristics;
mod jumps;
mod known_faults;
mod layers;
mod learn;
mod limits;
mod models;
mod opponents;
mod packing;
mod planners;
mod players;
mod prepared;
mod quick;
#[cfg(target_os = "linux")]
mod room;
mod scores;
mod shuffles;
mod tangle;
mod threads;
mod ties;

/// The workspace's folder.
const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
