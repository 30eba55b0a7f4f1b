//! The processes of a search, which take each step together. Often there is only one.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::keys::Keys;
use super::rules::Bucket;
use super::store::Run;
use crate::engine::{Context, Error, Halt, catch_panic};

/// The other processes.
pub(super) trait Peers: Sync {
    /// Gives every process each one's ballot, by rank. If any has halted, all get the same halt.
    fn vote(&self, ballot: Result<Vec<u8>, Halt>, context: &Context) -> Result<Vec<Vec<u8>>, Halt>;
    /// Fails if another process has halted or is lost, so that this one should stop working and vote.
    fn check(&self) -> Result<(), Halt>;
    /// Adds sorted `keys` to the run that has this number and bucket, on the process that owns them.
    fn send(&self, owner: usize, run: (u64, Bucket), keys: &Keys) -> Result<(), Halt>;
    /// The runs that the others had sent before the last vote.
    fn received(&self) -> Result<Vec<(Bucket, Run)>, Halt>;
}

#[derive(Clone, Copy)]
pub(super) struct Team<'a> {
    pub rank: usize,
    pub size: usize,
    pub peers: Option<&'a dyn Peers>,
    pub context: &'a Context,
}

impl Team<'_> {
    /// As [`Peers::vote`]. A search may be stopped only through this, so that all its processes stop at the same step.
    pub fn agree<T: Serialize + DeserializeOwned>(&self, own: Result<T, Halt>) -> Result<Vec<T>, Halt> {
        let Some(peers) = self.peers else { return Ok(vec![own?]) };
        let garbled = |_| Halt::from(Error::LostPeer("the processes are out of step".to_owned()));
        let ballot = own.and_then(|own| postcard::to_allocvec(&own).map_err(garbled));
        let mut all = Vec::new();
        for ballot in peers.vote(ballot, self.context)? {
            all.push(postcard::from_bytes(&ballot).map_err(garbled)?);
        }
        Ok(all)
    }

    pub fn check(&self) -> Result<(), Halt> {
        self.peers.map_or(Ok(()), Peers::check)
    }
}

/// Turns a panic in the puzzle into a halt, which a vote can carry.
pub(super) fn guarded<T>(work: impl FnOnce() -> Result<T, Halt>) -> Result<T, Halt> {
    catch_panic(work)?
}
