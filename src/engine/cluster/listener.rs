//! Answers every connection for as long as the process is in a cluster. Peers are kept, and strangers are dropped.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::channel::Channel;
use super::handshake::{Caller, Credentials, Refusal};
use crate::machine::lock;

const POLL: Duration = Duration::from_millis(10);
/// Beyond this many callers that have not proved themselves, the oldest is dropped. A peer would call again.
const MOST_UNPROVED: usize = 64;

#[derive(Default)]
struct Calls {
    /// The latest call from each rank.
    by_rank: Mutex<BTreeMap<usize, Result<Channel, Refusal>>>,
    has_met_wrong_key: AtomicBool,
    is_closed: AtomicBool,
}

pub(super) struct Listener {
    calls: Arc<Calls>,
    acceptor: Option<JoinHandle<()>>,
}

impl Listener {
    pub fn open(listener: TcpListener, credentials: Arc<Credentials>) -> io::Result<Self> {
        listener.set_nonblocking(true)?;
        let calls = Arc::<Calls>::default();
        let shared = Arc::clone(&calls);
        let acceptor = thread::Builder::new().spawn(move || accept(&listener, &credentials, &shared))?;
        Ok(Self { calls, acceptor: Some(acceptor) })
    }

    /// The connection of the process with this rank, if it has called.
    pub fn take(&self, rank: usize) -> Result<Channel, Refusal> {
        let note =
            if self.calls.has_met_wrong_key.load(Relaxed) { "a process with another key was refused" } else { "" };
        lock(&self.calls.by_rank).remove(&rank).unwrap_or_else(|| Err(Refusal::Absent(note.to_owned())))
    }
}

/// Frees the port.
impl Drop for Listener {
    fn drop(&mut self) {
        self.calls.is_closed.store(true, Relaxed);
        if let Some(acceptor) = self.acceptor.take() {
            acceptor.thread().unpark();
            let _ = acceptor.join();
        }
    }
}

/// Each caller gets a thread, so that one that says nothing delays no other.
fn accept(listener: &TcpListener, credentials: &Arc<Credentials>, calls: &Arc<Calls>) {
    let mut unproved = VecDeque::<Weak<TcpStream>>::new();
    while !calls.is_closed.load(Relaxed) {
        let Ok((socket, _)) = listener.accept() else {
            thread::park_timeout(POLL);
            continue;
        };
        unproved.retain(|socket| socket.strong_count() > 0);
        if unproved.len() >= MOST_UNPROVED
            && let Some(oldest) = unproved.pop_front().and_then(|oldest| oldest.upgrade())
        {
            let _ = oldest.shutdown(Shutdown::Both);
        }
        let (socket, credentials, calls) = (Arc::new(socket), Arc::clone(credentials), Arc::clone(calls));
        unproved.push_back(Arc::downgrade(&socket));
        let _ = thread::Builder::new().spawn(move || match credentials.answer(&socket) {
            Ok(Caller::Peer(rank, channel)) => drop(lock(&calls.by_rank).insert(rank, channel)),
            Ok(Caller::WrongKey) => calls.has_met_wrong_key.store(true, Relaxed),
            Ok(Caller::Stranger) | Err(_) => {}
        });
    }
}
