//! The processes of a search, which take each step together. Often there is only one, which needs no dataflow.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::batches::Outbox;
use super::expansion::{Expanded, Expansion, Turn};
use super::tasks::in_parallel;
use crate::engine::{Alarm, Context, Halt};

/// What a process has merged of the next layer.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Merged {
    pub states: u64,
    pub wants_checkpoint: bool,
}

/// The second half of a step. It gets every process's report, when all the layer's children are with their owners.
pub(super) type Merge<'a> = &'a mut dyn FnMut(Result<Vec<Expanded>, Halt>) -> Result<Merged, Halt>;

/// A cluster's dataflow. Each call is one timestamp, and gives every process the same halt if any has one. Lists are by rank.
pub(super) trait Dataflow {
    fn step(&self, workers: usize, merge: Merge<'_>) -> Result<Vec<Merged>, Halt>;
    fn all_to_all(&self, notes: Result<Vec<Vec<u8>>, Halt>) -> Result<Vec<Vec<u8>>, Halt>;
}

#[derive(Clone, Copy)]
pub(super) struct Team<'a> {
    pub rank: usize,
    pub size: usize,
    pub dataflow: Option<&'a dyn Dataflow>,
    pub context: &'a Context,
    pub alarm: &'a Alarm,
}

impl Team<'_> {
    /// Expands the layer that was begun for this many `workers`, and then merges. Gives what each process merged.
    pub fn step(&self, expansion: &Expansion<'_>, workers: usize, merge: Merge<'_>) -> Result<Vec<Merged>, Halt> {
        if let Some(dataflow) = self.dataflow {
            return dataflow.step(workers, merge);
        }
        in_parallel(&mut Vec::from_iter(0..workers), |&mut worker| {
            while expansion.work(worker, &mut Outbox::new()) == Turn::Working {}
            Ok(())
        })?;
        Ok(vec![merge(expansion.report().map(|report| vec![report]))?])
    }

    /// Sends a note to each process, and gives the note from each. Outside a step, a search may be stopped only through this,
    /// so that all its processes stop at the same place.
    pub fn all_to_all<T: Serialize + DeserializeOwned>(&self, notes: Result<Vec<T>, Halt>) -> Result<Vec<T>, Halt> {
        let Some(dataflow) = self.dataflow else { return notes };
        let notes = dataflow.all_to_all(notes.map(|notes| notes.iter().map(encode).collect()))?;
        Ok(notes.iter().map(|note| decode(note)).collect())
    }

    /// Gives every process each one's note.
    pub fn all_gather<T: Clone + Serialize + DeserializeOwned>(&self, own: Result<T, Halt>) -> Result<Vec<T>, Halt> {
        self.all_to_all(own.map(|own| vec![own; self.size]))
    }

    /// Waits for all the processes, and gives this one its own result back unless any has halted.
    pub fn barrier<T>(&self, own: Result<T, Halt>) -> Result<T, Halt> {
        self.all_gather(own.as_ref().map(drop).map_err(Halt::clone))?;
        own
    }
}

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("plain data")
}

/// Reads what another process has encoded. The link authenticates it, and the versions are the same.
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("the same call on every process")
}
