//! Processes that search together. Each owns the states of some hashes, and `timely` carries the others to their owners.

mod link;
mod messages;
mod socket;

pub(super) use link::run;
