//! The dataflow, which every worker of every process builds alike. A layer is a timestamp.
//!
//! ```text
//! layers --> Expand --parcels, reports--> Merge --receipts, reports--> Collect <-- notes
//! ```
//!
//! Every edge is an exchange. `Merge` stores parcels as they come, and merges when its frontier says that the layer is whole.
//! The step is over when `Collect`'s frontier has passed it too.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use scoped_tls_hkt::scoped_thread_local;
use serde::{Deserialize, Serialize};
use timely::dataflow::channels::pact::Exchange;
use timely::dataflow::operators::{Concat, Input, Operator};
use timely::dataflow::{InputHandleVec, Scope};

use crate::external::batches::Outbox;
use crate::external::expansion::Turn;

/// `timely`'s queues have no bound, so a process sends a peer no more while about this many bytes have no receipt.
const WINDOW: usize = 512 << 10;
/// What a parcel takes beside its bytes. With many buckets, most parcels are tiny.
const RECORD_BYTES: usize = 128;

// Operators must be `'static`, and a search borrows its puzzle. So a worker lends them their work while it runs them.
scoped_thread_local!(pub(super) static EXPAND: for<'a> &'a (dyn Fn(&mut Outbox) -> (Turn, Option<Vec<u8>>) + 'a));
scoped_thread_local!(pub(super) static STORE: for<'a> &'a (dyn Fn(&[u8]) + 'a));
scoped_thread_local!(pub(super) static mut MERGE: for<'a> &'a mut (dyn FnMut(Vec<Record>) -> Vec<u8> + 'a));

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Kind {
    Parcel,
    /// For this many bytes of parcels.
    Receipt(usize),
    /// Anything else. On `layers` it is empty, and tells a worker to begin.
    Report,
}

/// Bytes from one worker to another.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    pub from: usize,
    pub to: usize,
    pub kind: Kind,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// What `Collect` has for its worker.
#[derive(Default)]
pub(super) struct Collected {
    /// The first timestamp that is not over.
    pub frontier: u64,
    pub reports: BTreeMap<u64, Vec<Record>>,
}

pub(super) struct Ends {
    pub layers: InputHandleVec<u64, Record>,
    pub notes: InputHandleVec<u64, Record>,
    pub collected: Rc<RefCell<Collected>>,
}

/// `threads` says, by rank, how many of a process's workers have work. Its first worker speaks for it.
pub(super) fn build(scope: Scope<'_, u64>, threads: &[usize]) -> Ends {
    let (from, size) = (scope.index(), threads.len());
    let each = scope.peers() / size;
    let to_all = move |bytes: Vec<u8>| {
        (0..size).map(move |rank| Record { from, to: rank * each, kind: Kind::Report, bytes: bytes.clone() })
    };
    let receivers: Vec<_> = (0..size).map(|rank| rank * each + from % each % threads[rank]).collect();
    let (window, unanswered) = (WINDOW / threads[from / each], Rc::new(RefCell::new(vec![0; size])));
    let by_address = || Exchange::new(|record: &Record| record.to as u64);
    let ((layers, begun), (notes, noted)) = (scope.new_input::<Vec<Record>>(), scope.new_input());

    let mut expand = None;
    let children = begun.unary(by_address(), "Expand", |_, info| {
        let (again, unanswered) = (expand.insert(scope.activator_for(info.address)).clone(), Rc::clone(&unanswered));
        let (mut layer, mut turn, mut outbox) = (None, Turn::Done, Outbox::new());
        move |input, output| {
            input.for_each(|time, _| (layer, turn) = (time.retain_least(0), Turn::Working));
            let Some(time) = layer.take() else { return };
            let (mut output, mut unanswered) = (output.session(&time), unanswered.borrow_mut());
            if turn == Turn::Working {
                let report;
                (turn, report) = EXPAND.with(|expand| expand(&mut outbox));
                output.give_iterator(report.into_iter().flat_map(to_all));
            }
            while let Some((owner, bytes)) = outbox.pop_front_if(|(owner, _)| unanswered[*owner] < window) {
                unanswered[owner] += RECORD_BYTES + bytes.len();
                output.give(Record { from, to: receivers[owner], kind: Kind::Parcel, bytes });
            }
            if turn == Turn::Working || turn == Turn::Blocked && outbox.is_empty() {
                turn = Turn::Working;
                again.activate();
            }
            layer = (turn == Turn::Working || !outbox.is_empty()).then(|| time.clone());
        }
    });

    let merged = children.unary_frontier(by_address(), "Merge", |_, _| {
        let (mut layer, mut reports) = (None, Vec::new());
        move |(input, frontier), output| {
            input.for_each(|time, records: &mut Vec<Record>| {
                for record in records.drain(..) {
                    if let Kind::Parcel = record.kind {
                        STORE.with(|store| store(&record.bytes));
                        let kind = Kind::Receipt(RECORD_BYTES + record.bytes.len());
                        output.session(&time).give(Record { from, to: record.from, kind, bytes: Vec::new() });
                    } else {
                        layer = time.retain_least(0);
                        reports.push(record);
                    }
                }
            });
            if let Some(time) = layer.take_if(|time| !frontier.less_equal(time)) {
                output.session(&time).give_iterator(to_all(MERGE.with(|merge| merge(std::mem::take(&mut reports)))));
            }
        }
    });

    let (ends, expand) = (Ends { layers, notes, collected: Rc::default() }, expand.expect("an operator"));
    let collected = Rc::clone(&ends.collected);
    merged.concat(noted).sink(by_address(), "Collect", move |(input, frontier)| {
        let mut collected = collected.borrow_mut();
        input.for_each(|time, records: &mut Vec<Record>| {
            for record in records.drain(..) {
                if let Kind::Receipt(bytes) = record.kind {
                    unanswered.borrow_mut()[record.from / each] -= bytes;
                    expand.activate();
                } else {
                    collected.reports.entry(*time.least().expect("a time")).or_default().push(record);
                }
            }
        });
        collected.frontier = frontier.frontier().first().copied().unwrap_or(u64::MAX);
    });
    ends
}
