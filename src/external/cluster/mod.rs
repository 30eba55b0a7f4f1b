//! Processes that search together, as one `timely` dataflow. Each owns the states of some hashes, and has a worker for each thread.

mod dataflow;
mod driver;
mod link;
mod trouble;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};
use std::{io, thread};

use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::allocator::TcpBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{Allocator, Hooks};
use timely::worker::{Config, Worker};

use super::expansion::{Expansion, Turn};
use super::team::{Dataflow, encode};
use crate::engine::{Alarm, Cluster, Context, Error, Halt, guarded};
use crate::registry::STACK_BYTES;
use dataflow::{EXPAND, Ends, STORE};
use driver::{Driver, POLL};
use link::Link;

type Search<'a> = &'a mut dyn FnMut(&dyn Dataflow) -> Result<(), Halt>;

/// Runs the `search` as one of the cluster's processes.
pub(super) fn join(
    cluster: &Cluster,
    expansion: &Expansion<'_>,
    (context, alarm): (&Context, &Arc<Alarm>),
    search: Search<'_>,
) -> Result<(), Halt> {
    cluster.join(context.cancel(), |peers| {
        let link = &Arc::new(Link::new(peers, Arc::clone(alarm), Arc::clone(context.gauge())));
        // `timely` wants as many workers in every process, so some may have nothing to do.
        let threads = link.swap(expansion.threads())?;
        let (each, mut hooks) = (threads.iter().copied().fold(1, usize::max), Hooks::default());
        hooks.refill.limit = Some(0);
        let local = ProcessBuilder::new_typed_vector(each, hooks.refill.clone(), None);
        let streams = (0..threads.len()).map(|rank| link.stream(rank)).collect();
        let started = initialize_networking_from_sockets(local, streams, link.peers.rank, each, hooks);
        let (builders, network) = started.map_err(cannot_start)?;
        let (ended, is_orderly) = thread::scope(|scope| {
            let beat = |channel| thread::Builder::new().spawn_scoped(scope, move || link.beat(channel, context));
            let beats: Vec<_> = link.peers.channels.values().filter_map(|peer| or_fail(beat(peer), link)).collect();
            let ended = run_workers(builders, (&threads, link), (expansion, context), search);
            let is_orderly = link.hang_up();
            beats.iter().for_each(|beat| beat.thread().unpark());
            (ended, is_orderly)
        });
        if !is_orderly {
            // Dropping it would panic at a thread that was abandoned.
            std::mem::forget(network);
        }
        ended
    })
}

fn cannot_start(error: io::Error) -> Halt {
    Error::LostPeer(format!("the cluster cannot start its threads: {error}")).into()
}

fn or_fail<T>(spawned: io::Result<T>, link: &Link) -> Option<T> {
    spawned.map_err(|error| link.fail(cannot_start(error))).ok()
}

/// The first runs on this thread, and drives the others.
fn run_workers(
    mut builders: Vec<TcpBuilder>,
    (threads, link): (&[usize], &Link),
    (expansion, context): (&Expansion<'_>, &Context),
    search: Search<'_>,
) -> Result<(), Halt> {
    let run = &|number: usize, builder: TcpBuilder, drive: &mut dyn FnMut(&mut Worker, Ends) -> Result<(), Halt>| {
        // Spinning takes the core from a neighbour that has work. Without a clock, a worker would never sleep.
        let config = Config::default().idle_spin(Duration::ZERO);
        let mut worker = Worker::new(config, Allocator::Tcp(builder.build()), Some(Instant::now()));
        let ends = worker.dataflow(|scope| dataflow::build(scope, threads));
        let expand = |outbox: &mut _| match expansion.work(number, outbox) {
            Turn::LastDone => (Turn::Done, Some(encode(&link.signed(expansion.report())))),
            turn => (turn, None),
        };
        let store = |parcel: &[u8]| expansion.receive(parcel);
        let ended = EXPAND.set(&expand, || STORE.set(&store, || guarded(|| drive(&mut worker, ends))));
        if let Err(fault @ Halt::Fault(_)) = &ended {
            // The first worker leaves in order. Any other that fails would be waited for in vain.
            if number == 0 { link.alarm.raise(fault.clone()) } else { link.fail(fault.clone()) }
        }
        ended
    };
    let (first, is_over) = (builders.remove(0), &AtomicBool::new(false));
    let follow = move |worker: &mut Worker, ends: Ends| {
        drop(ends);
        worker.step_or_park_while(Some(POLL), || !is_over.load(SeqCst));
        Ok(())
    };
    thread::scope(|scope| {
        let spawn = |(number, builder)| {
            let thread = thread::Builder::new().stack_size(STACK_BYTES);
            or_fail(thread.spawn_scoped(scope, move || run(number, builder, &mut { follow })), link)
        };
        let others: Vec<_> = (1..).zip(builders).filter_map(spawn).collect();
        let ended = run(0, first, &mut |worker, ends| search(&Driver { flow: (worker, ends).into(), link, context }));
        is_over.store(true, SeqCst);
        others.iter().for_each(|other| other.thread().unpark());
        ended
    })
}
