//! Answers every connection for as long as the process is in a cluster. Peers are kept, and strangers are dropped.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::handshake::{Caller, Credentials, Refusal};
use crate::external::files::lock;

const POLL: Duration = Duration::from_millis(10);
/// Beyond this many callers that have not proved themselves, the oldest is dropped. A peer would call again.
const MOST_UNPROVED: usize = 64;

#[derive(Default)]
struct Hall {
    /// The latest call from each rank.
    calls: Mutex<BTreeMap<usize, Result<TcpStream, Refusal>>>,
    has_met_wrong_key: AtomicBool,
    is_closed: AtomicBool,
}

pub(super) struct Door {
    hall: Arc<Hall>,
    porter: Option<JoinHandle<()>>,
}

impl Door {
    pub fn open(listener: TcpListener, credentials: Arc<Credentials>) -> io::Result<Self> {
        listener.set_nonblocking(true)?;
        let hall = Arc::<Hall>::default();
        let shared = Arc::clone(&hall);
        let porter = thread::Builder::new().spawn(move || accept(&listener, &credentials, &shared))?;
        Ok(Self { hall, porter: Some(porter) })
    }

    /// The connection of the process with this rank, if it has called.
    pub fn take(&self, rank: usize) -> Result<TcpStream, Refusal> {
        let note =
            if self.hall.has_met_wrong_key.load(Relaxed) { "a process with another key was refused" } else { "" };
        lock(&self.hall.calls).remove(&rank).unwrap_or_else(|| Err(Refusal::Absent(note.to_owned())))
    }
}

/// Frees the port.
impl Drop for Door {
    fn drop(&mut self) {
        self.hall.is_closed.store(true, Relaxed);
        if let Some(porter) = self.porter.take() {
            porter.thread().unpark();
            let _ = porter.join();
        }
    }
}

/// Each caller gets a thread, so that one that says nothing delays no other.
fn accept(listener: &TcpListener, credentials: &Arc<Credentials>, hall: &Arc<Hall>) {
    let mut unproved = VecDeque::<Weak<TcpStream>>::new();
    while !hall.is_closed.load(Relaxed) {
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
        let (socket, credentials, hall) = (Arc::new(socket), Arc::clone(credentials), Arc::clone(hall));
        unproved.push_back(Arc::downgrade(&socket));
        let _ = thread::Builder::new().spawn(move || match credentials.answer(&socket) {
            Ok(Caller::Peer(rank, agreed)) => {
                lock(&hall.calls).insert(rank, agreed.and_then(|()| Ok(socket.try_clone()?)));
            }
            Ok(Caller::WrongKey) => hall.has_met_wrong_key.store(true, Relaxed),
            Ok(Caller::Stranger) | Err(_) => {}
        });
    }
}
