//! One search's connections, as `timely`'s streams. Beside its bytes they carry beats, by which a lost peer is noticed.
//!
//! The threads that send and read beats never run the puzzle or touch a file, so a slow process is not taken for a lost one.

use std::io::{self, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::trouble::Trouble;
use crate::engine::{Channel, Context, Error, Gauge, Halt, Pace};
use crate::external::alarm::Alarm;
use crate::external::files::lock;

/// The kinds of frame: `timely`'s bytes; the sender's pace and alarm; and its last, with the time and any fault.
const DATA: u8 = 0;
const BEAT: u8 = 1;
const END: u8 = 2;
const BETWEEN_BEATS: Duration = Duration::from_millis(100);
/// How long a process that leaves after a fault waits for the others to have heard why.
const LINGER: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Link {
    pub name: String,
    /// Each peer's name and channel, by rank.
    peers: Vec<Option<(String, Channel)>>,
    timeout: Duration,
    pub alarm: Arc<Alarm>,
    gauge: Arc<Gauge>,
    /// The timestamps that this process has finished, and the fault that it ends with.
    pub time: AtomicU64,
    pub fault: OnceLock<Trouble>,
    /// The first timestamp that some peer will never finish, and why.
    loss: Mutex<Option<(u64, Halt)>>,
    /// Counts the directions of all the channels that have ended, and those of them that ended in order.
    ended: AtomicUsize,
    ended_well: AtomicUsize,
    has_no_workers: AtomicBool,
}

impl Link {
    pub fn new(
        channels: Vec<Option<Channel>>,
        names: Vec<String>,
        timeout: Duration,
        (alarm, gauge): (&Arc<Alarm>, &Arc<Gauge>),
    ) -> Self {
        let name = names[channels.iter().position(Option::is_none).expect("this process")].clone();
        let peers = names.into_iter().zip(channels).map(|(name, channel)| Some((name, channel?))).collect();
        Self { name, peers, timeout, alarm: Arc::clone(alarm), gauge: Arc::clone(gauge), ..Self::default() }
    }

    pub fn channels(&self) -> impl Iterator<Item = &Channel> {
        self.peers.iter().flatten().map(|(_, channel)| channel)
    }

    /// Every process's `number`, by rank. It must be the first that is sent.
    pub fn swap(&self, number: usize) -> Result<Vec<usize>, Halt> {
        self.channels().for_each(|channel| drop(channel.send(DATA, &encode(&number))));
        let of = |peer: usize, mut frame: Vec<u8>| self.receive(peer, &mut frame).map(|_| decode(&frame));
        (0..).zip(&self.peers).map(|(rank, peer)| peer.as_ref().map_or(Ok(number), |_| of(rank, Vec::new()))).collect()
    }

    pub fn streams(self: &Arc<Self>) -> Vec<Option<Stream>> {
        (0..).zip(&self.peers).map(|(rank, peer)| peer.as_ref().map(|_| Stream::new(self, rank))).collect()
    }

    /// The loop of a thread for each peer, since a write to one that is frozen may block.
    pub fn beat(&self, channel: &Channel, context: &Context) {
        while !self.has_no_workers.load(SeqCst) {
            let alarm = self.alarm.check().err().map(|halt| Trouble::new(&halt, &self.name));
            let _ = channel.send(BEAT, &encode(&(self.gauge.pace(&context.effort()), alarm)));
            thread::park_timeout(BETWEEN_BEATS);
        }
    }

    /// Fails if some peer will never finish this timestamp.
    pub fn check(&self, time: u64) -> Result<(), Halt> {
        lock(&self.loss).clone().filter(|&(first, _)| first <= time).map_or(Ok(()), |(_, halt)| Err(halt))
    }

    /// Ends all work and all waiting.
    pub fn fail(&self, halt: Halt) {
        self.lose_from(0, halt.clone());
        self.alarm.raise(halt);
    }

    fn lose_from(&self, time: u64, halt: Halt) {
        let mut loss = lock(&self.loss);
        *loss = loss.take().filter(|&(first, _)| first <= time).or(Some((time, halt)));
    }

    fn peer(&self, rank: usize) -> &(String, Channel) {
        self.peers[rank].as_ref().expect("another process")
    }

    fn receive(&self, peer: usize, frame: &mut Vec<u8>) -> Result<u8, Halt> {
        let ((name, channel), seconds) = (self.peer(peer), self.timeout.as_secs_f64());
        let why = |error: io::Error| match error.kind() {
            ErrorKind::TimedOut => format!("{name} has not answered for {seconds} s"),
            ErrorKind::InvalidData => format!("{name} sent {} data that was changed on the way", self.name),
            _ => format!("{name} has died, or its connection has broken"),
        };
        channel.receive(frame, self.timeout).map_err(|error| Error::LostPeer(why(error)).into())
    }

    fn count_end(&self, is_well: bool) {
        self.ended_well.fetch_add(is_well.into(), SeqCst);
        self.ended.fetch_add(1, SeqCst);
    }

    /// Closes the channels once the workers are gone, and says whether all ended in order. It waits for that, since closing
    /// a socket while the peer still writes could lose the last that was sent.
    pub fn hang_up(&self) -> bool {
        self.has_no_workers.store(true, SeqCst);
        let (began, directions) = (Instant::now(), 2 * self.channels().count());
        let patience = if self.fault.get().is_some() { LINGER } else { self.timeout };
        while self.ended.load(SeqCst) < directions && began.elapsed() < patience {
            thread::sleep(Duration::from_micros(200));
        }
        self.channels().for_each(Channel::close);
        self.ended_well.load(SeqCst) == directions
    }
}

pub(super) fn encode(value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("plain data")
}

pub(super) fn decode<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("authentic bytes from the same version")
}

/// What one of `timely`'s threads reads or writes. It is never given an error, at which it would panic.
pub(super) struct Stream {
    link: Arc<Link>,
    peer: usize,
    frame: io::Cursor<Vec<u8>>,
}

impl Stream {
    fn new(link: &Arc<Link>, peer: usize) -> Self {
        Self { link: Arc::clone(link), peer, frame: io::Cursor::default() }
    }

    /// Ends the reading thread, after the workers, which would otherwise panic with it.
    fn abandon(&self, halt: Halt) -> ! {
        self.link.fail(halt);
        self.link.count_end(false);
        while !self.link.has_no_workers.load(SeqCst) || cfg!(panic = "abort") {
            thread::sleep(BETWEEN_BEATS);
        }
        // Unlike `panic!`, this prints nothing.
        std::panic::resume_unwind(Box::new(()))
    }
}

impl Read for Stream {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.frame.position() == self.frame.get_ref().len() as u64 {
            let (link, mut frame) = (&self.link, std::mem::take(&mut self.frame).into_inner());
            match link.receive(self.peer, &mut frame).unwrap_or_else(|halt| self.abandon(halt)) {
                DATA => self.frame = io::Cursor::new(frame),
                BEAT => {
                    let (pace, alarm): (Pace, Option<Trouble>) = decode(&frame);
                    link.gauge.set_pace_of(self.peer, pace);
                    alarm.into_iter().for_each(|trouble| link.alarm.raise(trouble.into()));
                }
                _ => {
                    let (time, fault): (u64, Option<Trouble>) = decode(&frame);
                    let left = Error::LostPeer(format!("{} has left before the end", link.peer(self.peer).0));
                    link.lose_from(time, fault.clone().map_or(left.into(), Halt::from));
                    fault.into_iter().for_each(|fault| link.alarm.raise(fault.into()));
                    link.count_end(true);
                    return Ok(0);
                }
            }
        }
        self.frame.read(out)
    }
}

impl Write for Stream {
    /// What cannot be written is dropped. The side that reads notices the break.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = bytes.len().min(Channel::LONGEST);
        let _ = self.link.peer(self.peer).1.send(DATA, &bytes[..len]);
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl timely::communication::allocator::zero_copy::stream::Stream for Stream {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(Self::new(&self.link, self.peer))
    }

    fn set_nonblocking(&self, _: bool) -> io::Result<()> {
        Ok(())
    }

    fn shutdown(&self, _: Shutdown) -> io::Result<()> {
        let last = encode(&(self.link.time.load(SeqCst), self.link.fault.get()));
        self.link.count_end(self.link.peer(self.peer).1.send(END, &last).is_ok());
        Ok(())
    }
}
