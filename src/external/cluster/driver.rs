//! A process's first worker, which feeds the dataflow one timestamp at a time and runs it until that is over.

use std::cell::RefCell;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_bytes::{ByteBuf, Bytes};
use timely::worker::Worker;

use super::dataflow::{Ends, Kind, MERGE, Record};
use super::link::Link;
use super::trouble::Trouble;
use crate::engine::{Context, Halt};
use crate::external::team::{Dataflow, Merge, Merged, decode, encode};

/// The longest that an idle worker sleeps.
pub(super) const POLL: Duration = Duration::from_millis(50);

pub(super) struct Driver<'a> {
    pub flow: RefCell<(&'a mut Worker, Ends)>,
    pub link: &'a Link,
    pub context: &'a Context,
}

/// Every process's report by rank, or the gravest halt among them.
fn read_all<T: DeserializeOwned>(mut records: Vec<Record>) -> Result<Vec<T>, Halt> {
    records.sort_by_key(|record| record.from);
    let all: Vec<Result<T, Trouble>> = records.iter().map(|record| decode(&record.bytes)).collect();
    match all.iter().filter_map(|report| report.as_ref().err()).max() {
        Some(gravest) => Err(gravest.clone().into()),
        None => Ok(all.into_iter().flatten().collect()),
    }
}

impl Driver<'_> {
    fn finish_timestamp<T: DeserializeOwned>(&self) -> Result<Vec<T>, Halt> {
        let (worker, Ends { layers, notes, collected }) = &mut *self.flow.borrow_mut();
        let (time, began) = (self.link.time.load(SeqCst), Instant::now());
        self.context.gauge().update(|pace| pace.time = time + 1);
        layers.advance_to(time + 1);
        notes.advance_to(time + 1);
        while collected.borrow().frontier <= time {
            self.link.check(time)?;
            worker.step_or_park(Some(POLL));
            // A process that only waits must still show progress, and be able to stop the others.
            if began.elapsed() >= POLL {
                let _ = self.link.alarm.watch(|| Ok(self.context.check()?));
            }
        }
        self.link.time.store(time + 1, SeqCst);
        read_all(collected.borrow_mut().reports.remove(&time).unwrap_or_default())
    }
}

impl Dataflow for Driver<'_> {
    fn step(&self, workers: usize, merge: Merge<'_>) -> Result<Vec<Merged>, Halt> {
        let from = self.flow.borrow().0.index();
        for to in from..from + workers {
            self.flow.borrow_mut().1.layers.send(Record { from, to, kind: Kind::Report, bytes: Vec::new() });
        }
        MERGE.set(&mut |reports| encode(&self.link.signed(merge(read_all(reports)))), || self.finish_timestamp())
    }

    fn all_to_all(&self, notes: Result<Vec<Vec<u8>>, Halt>) -> Result<Vec<Vec<u8>>, Halt> {
        let (notes, size) = (self.link.signed(notes), self.link.peers.names.len());
        let (from, each) = (self.flow.borrow().0.index(), self.flow.borrow().0.peers() / size);
        for rank in 0..size {
            let bytes = encode(&notes.as_ref().map(|notes| Bytes::new(&notes[rank])));
            self.flow.borrow_mut().1.notes.send(Record { from, to: rank * each, kind: Kind::Report, bytes });
        }
        Ok(self.finish_timestamp()?.into_iter().map(ByteBuf::into_vec).collect())
    }
}
