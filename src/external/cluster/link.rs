//! One search's connections. A thread of its own runs `timely`'s channels, so that however long the search is busy, batches
//! are stored and the peers hear that this process is alive.

use std::io::Write;
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use timely::bytes::arc::Bytes;
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::allocator::TcpBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{Allocator, Bytesable, Hooks, Pull, Push};

use super::messages::{Mail, Message, Peer, Trouble, append_batch};
use super::socket::{Connection, Socket};
use crate::engine::{Context, Error, Halt};
use crate::external::files::lock;
use crate::external::keys::Keys;
use crate::external::rules::Bucket;
use crate::external::store::{Run, Store};
use crate::external::team::{Peers, guarded};

/// `timely`'s queues have no bound, so no more batches than this go to a peer before it has stored one.
const WINDOW: usize = 4;
/// A peer hears this many times within the timeout that this process is alive.
const BEATS: u32 = 10;
const POLL: Duration = Duration::from_millis(50);
/// How long a process that leaves waits for the others to have heard why.
const LINGER: Duration = Duration::from_secs(2);

enum Frame {
    Outgoing(Vec<u8>),
    Incoming(Bytes),
}

impl Frame {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Outgoing(bytes) => bytes,
            Self::Incoming(bytes) => bytes,
        }
    }
}

impl Bytesable for Frame {
    fn from_bytes(bytes: Bytes) -> Self {
        Self::Incoming(bytes)
    }
    fn length_in_bytes(&self) -> usize {
        self.bytes().len()
    }
    fn into_bytes<W: Write>(&self, writer: &mut W) {
        writer.write_all(self.bytes()).expect("room for the length that was given");
    }
}

struct Link<'a> {
    names: &'a [String],
    rank: usize,
    timeout: Duration,
    store: &'a Store,
    connections: Vec<Option<Arc<Connection>>>,
    outbox: Sender<(usize, Vec<u8>)>,
    network_thread: OnceLock<Thread>,
    mail: Mutex<Mail>,
    has_news: Condvar,
    /// Whether the mail has an alarm.
    is_alarmed: AtomicBool,
    is_closing: AtomicBool,
}

/// Runs `search` over `sockets`, which are by rank.
pub(crate) fn run(
    sockets: Vec<Option<TcpStream>>,
    (names, rank, timeout): (&[String], usize, Duration),
    store: &Store,
    search: &mut dyn FnMut(&dyn Peers) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let connection = |socket| Arc::new(Connection { socket, is_read: false.into(), is_written: false.into() });
    let connections: Vec<_> = sockets.into_iter().map(|socket| socket.map(connection)).collect();
    let mut hooks = Hooks::default();
    hooks.refill.limit = Some(1);
    let inner = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
    let sockets = connections.iter().map(|connection| connection.clone().map(Socket::new)).collect();
    let (mut builders, threads) = initialize_networking_from_sockets(inner, sockets, rank, 1, hooks)
        .map_err(|error| Error::LostPeer(format!("the cluster cannot start its threads: {error}")))?;
    let builder = builders.remove(0);

    let (outbox, outgoing) = channel();
    let link = &Link {
        names,
        rank,
        timeout,
        store,
        connections,
        outbox,
        network_thread: OnceLock::new(),
        mail: Mutex::new(Mail { peers: names.iter().map(|_| Peer::default()).collect(), ..Mail::default() }),
        has_news: Condvar::new(),
        is_alarmed: false.into(),
        is_closing: false.into(),
    };
    let ended = thread::scope(|scope| {
        let network_thread = scope.spawn(move || {
            if let Err(halt) = guarded(|| {
                link.carry(builder, &outgoing);
                Ok(())
            }) {
                link.lose(rank, Trouble::new(&halt, &names[rank]));
            }
        });
        link.network_thread.get_or_init(|| network_thread.thread().clone());
        let ended = guarded(|| search(link));
        let fault = ended.as_ref().err().filter(|halt| matches!(halt, Halt::Fault(_)));
        link.tell_all(&Message::Goodbye(fault.map(|fault| Trouble::new(fault, &names[rank]))));
        link.is_closing.store(true, SeqCst);
        network_thread.thread().unpark();
        ended
    });
    link.hang_up();
    drop(threads);
    ended
}

impl Link<'_> {
    fn others(&self) -> impl Iterator<Item = (usize, &Connection)> {
        self.connections.iter().enumerate().filter_map(|(rank, connection)| Some((rank, connection.as_deref()?)))
    }

    fn tell(&self, rank: usize, message: &Message, rest: &[u8]) {
        let _ = self.outbox.send((rank, message.to_bytes(self.rank, rest)));
        self.network_thread.get().inspect(|network_thread| network_thread.unpark());
    }

    fn tell_all(&self, message: &Message) {
        self.others().for_each(|(rank, _)| self.tell(rank, message, &[]));
    }

    /// The loop of the network thread.
    fn carry(&self, builder: TcpBuilder, outgoing: &Receiver<(usize, Vec<u8>)>) {
        let mut allocator = Allocator::Tcp(builder.build());
        let (mut pushers, mut puller) = allocator.allocate::<Frame>(0);
        let mut last_look = Instant::now();
        let mut heard_at = vec![last_look; self.names.len()];
        loop {
            // Both are read first, so that whatever came before them is dealt with in this turn.
            let is_closing = self.is_closing.load(SeqCst);
            let ended: Vec<_> = self.others().filter(|(_, connection)| connection.is_read.load(SeqCst)).collect();
            allocator.receive();
            while let Some(frame) = puller.recv() {
                if let Some((sender, message, rest)) = Message::from_bytes(frame.bytes()) {
                    self.receive(sender, message, rest);
                    heard_at[sender] = Instant::now();
                }
            }
            for (rank, _) in ended {
                self.lose(
                    rank,
                    Trouble::LostPeer(format!("{} has died, or its connection has broken", self.names[rank])),
                );
            }
            if last_look.elapsed() >= self.timeout / BEATS {
                self.tell_all(&Message::Beat);
                self.look_for_silence(&mut heard_at, last_look);
                last_look = Instant::now();
            }
            outgoing.try_iter().for_each(|(rank, bytes)| pushers[rank].send(Frame::Outgoing(bytes)));
            allocator.release();
            allocator.events().borrow_mut().clear();
            if is_closing {
                return;
            }
            thread::park_timeout(POLL);
        }
    }

    fn look_for_silence(&self, heard_at: &mut [Instant], last_look: Instant) {
        // If this process was suspended itself, the others may have been too.
        if last_look.elapsed() > self.timeout / 2 {
            heard_at.fill(Instant::now());
        }
        for (rank, connection) in self.others().filter(|&(rank, _)| heard_at[rank].elapsed() > self.timeout) {
            let (name, seconds) = (&self.names[rank], self.timeout.as_secs_f64());
            self.lose(rank, Trouble::LostPeer(format!("{name} has not answered for {seconds} s")));
            let _ = connection.socket.shutdown(Shutdown::Both);
        }
    }

    fn receive(&self, sender: usize, message: Message, rest: &[u8]) {
        let mut mail = lock(&self.mail);
        match message {
            Message::Beat => return,
            Message::Batch { number, bucket, blocks, lasts } => {
                let run = mail.runs.entry((sender, number, bucket)).or_insert_with(|| self.store.run());
                if let Err(halt) = append_batch((&blocks, &lasts, rest), run, self.store) {
                    self.raise(&mut mail, Trouble::new(&halt, &self.names[self.rank]));
                    mail.refusal.get_or_insert(halt);
                }
                return self.tell(sender, &Message::Receipt, &[]);
            }
            Message::Receipt => mail.peers[sender].on_the_way -= 1,
            Message::Vote(ballot) => {
                ballot.clone().err().into_iter().for_each(|trouble| self.raise(&mut mail, trouble));
                mail.peers[sender].votes.push_back(ballot);
            }
            Message::Alarm(trouble) => self.raise(&mut mail, trouble),
            Message::Goodbye(fault) => {
                drop(mail);
                let left = || Trouble::LostPeer(format!("{} has left before the end", self.names[sender]));
                return self.lose(sender, fault.unwrap_or_else(left));
            }
        }
        self.has_news.notify_all();
    }

    fn raise(&self, mail: &mut Mail, trouble: Trouble) {
        mail.alarm.get_or_insert(trouble);
        self.is_alarmed.store(true, SeqCst);
        self.has_news.notify_all();
    }

    /// It matters only if more is needed from that process.
    fn lose(&self, rank: usize, trouble: Trouble) {
        let mut mail = lock(&self.mail);
        let trouble = mail.peers[rank].gone.get_or_insert(trouble).clone();
        self.raise(&mut mail, trouble);
    }

    fn wait<'m>(&self, mail: MutexGuard<'m, Mail>) -> MutexGuard<'m, Mail> {
        self.has_news.wait_timeout(mail, POLL).unwrap_or_else(PoisonError::into_inner).0
    }

    /// Closing a socket while a peer still writes to it could lose the last that was sent.
    fn hang_up(&self) {
        let began = Instant::now();
        let is_done =
            |(_, connection): (_, &Connection)| connection.is_read.load(SeqCst) && connection.is_written.load(SeqCst);
        while !self.others().all(is_done) && began.elapsed() < LINGER {
            thread::sleep(Duration::from_micros(200));
        }
        self.others().for_each(|(_, connection)| drop(connection.socket.shutdown(Shutdown::Both)));
    }
}

impl Peers for Link<'_> {
    fn vote(&self, ballot: Result<Vec<u8>, Halt>, context: &Context) -> Result<Vec<Vec<u8>>, Halt> {
        let own = ballot.map_err(|halt| Trouble::new(&halt, &self.names[self.rank]));
        self.tell_all(&Message::Vote(own.clone()));
        let (mut mail, mut has_warned, began) = (lock(&self.mail), own.is_err(), Instant::now());
        mail.peers[self.rank].votes.push_back(own);
        while mail.peers.iter().any(|peer| peer.votes.is_empty()) {
            let is_missed = |(rank, peer): &(usize, &Peer)| peer.votes.is_empty() || *rank == self.rank;
            let gone = mail.peers.iter().enumerate().filter(is_missed).filter_map(|(_, peer)| peer.gone.clone());
            if let Some(trouble) = gone.max() {
                return Err(trouble.into());
            }
            mail = self.wait(mail);
            // A process that only waits must still be able to stop the others.
            if !has_warned
                && began.elapsed() >= POLL
                && let Err(reason) = context.check()
            {
                self.tell_all(&Message::Alarm(Trouble::new(&reason.into(), "")));
                has_warned = true;
            }
        }
        let ballots: Vec<_> = mail.peers.iter_mut().filter_map(|peer| peer.votes.pop_front()).collect();
        match ballots.iter().filter_map(|ballot| ballot.as_ref().err()).max() {
            Some(gravest) => Err(gravest.clone().into()),
            None => Ok(ballots.into_iter().flatten().collect()),
        }
    }

    fn check(&self) -> Result<(), Halt> {
        let alarm = self.is_alarmed.load(SeqCst).then(|| lock(&self.mail).alarm.clone()).flatten();
        alarm.map_or(Ok(()), |trouble| Err(trouble.into()))
    }

    fn send(&self, owner: usize, run: (u64, Bucket), keys: &Keys) -> Result<(), Halt> {
        let (batch, blocks) = Message::batch(run, keys, self.store.block_size());
        let mut mail = lock(&self.mail);
        while mail.peers[owner].on_the_way >= WINDOW && mail.alarm.is_none() {
            mail = self.wait(mail);
        }
        mail.peers[owner].on_the_way += 1;
        drop(mail);
        self.check().map(|()| self.tell(owner, &batch, &blocks))
    }

    fn received(&self) -> Result<Vec<(Bucket, Run)>, Halt> {
        let mut mail = lock(&self.mail);
        let runs = std::mem::take(&mut mail.runs).into_iter().map(|((.., bucket), run)| (bucket, run));
        mail.refusal.clone().map_or_else(|| Ok(runs.collect()), Err)
    }
}
