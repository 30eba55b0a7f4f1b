//! One search's connections, as `timely`'s streams. Beside its bytes they carry beats, by which a lost peer is noticed.
//!
//! The threads that send and read beats never run the puzzle or touch a file, so a slow process is not taken for a lost one.

use std::io::{self, Cursor, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use super::trouble::Trouble;
use crate::engine::{Alarm, Channel, Context, Error, Gauge, Halt, Pace, Peers};
use crate::external::team::{decode, encode};

/// The kinds of frame: `timely`'s bytes; the sender's `Status`; and the same as its last frame.
const DATA: u8 = 0;
const BEAT: u8 = 1;
const END: u8 = 2;
const BETWEEN_BEATS: Duration = Duration::from_millis(100);
/// How long a process that leaves after a fault waits for the others to have heard why.
const LINGER: Duration = Duration::from_secs(2);

/// A process's alarm, its pace, and the timestamps that it has finished.
type Status = (Result<(), Trouble>, Pace, u64);

pub(super) struct Link {
    pub peers: Peers,
    pub alarm: Arc<Alarm>,
    gauge: Arc<Gauge>,
    /// The timestamps that this process has finished, and the first that some process never will.
    pub time: AtomicU64,
    lost_from: AtomicU64,
    /// The directions of all the channels that have not ended.
    open: AtomicUsize,
    has_workers: AtomicBool,
}

impl Link {
    pub fn new(peers: Peers, alarm: Arc<Alarm>, gauge: Arc<Gauge>) -> Self {
        let open = (2 * peers.channels.len()).into();
        Self { peers, alarm, gauge, time: 0.into(), lost_from: u64::MAX.into(), open, has_workers: true.into() }
    }

    /// Every process's `number`, by rank. It must be the first that is sent.
    pub fn swap(&self, number: usize) -> Result<Vec<usize>, Halt> {
        let (mut numbers, mut frame) = (vec![number; self.peers.names.len()], encode(&number));
        self.peers.channels.values().for_each(|channel| drop(channel.send(DATA, &frame)));
        for &peer in self.peers.channels.keys() {
            numbers[peer] = self.receive(peer, &mut frame).map(|_| decode(&frame))?;
        }
        Ok(numbers)
    }

    pub fn stream(self: &Arc<Self>, peer: usize) -> Option<Stream> {
        (peer != self.peers.rank).then(|| Stream { link: Arc::clone(self), peer, frame: Cursor::default() })
    }

    /// The loop of a thread for each peer, since a write to one that is frozen may block.
    pub fn beat(&self, channel: &Channel, context: &Context) {
        while self.has_workers.load(SeqCst) {
            self.send_status(channel, BEAT, self.gauge.pace(&context.effort()));
            thread::park_timeout(BETWEEN_BEATS);
        }
    }

    fn send_status(&self, channel: &Channel, kind: u8, pace: Pace) {
        let status: Status = (self.signed(self.alarm.check()), pace, self.time.load(SeqCst));
        let _ = channel.send(kind, &encode(&status));
    }

    pub fn signed<T>(&self, result: Result<T, Halt>) -> Result<T, Trouble> {
        result.map_err(|halt| Trouble::new(&halt, &self.peers.names[self.peers.rank]))
    }

    /// Fails if some process will never finish this timestamp.
    pub fn check(&self, time: u64) -> Result<(), Halt> {
        let left = || Error::LostPeer("a process has left before the end".to_owned()).into();
        if time < self.lost_from.load(SeqCst) { Ok(()) } else { Err(self.alarm.fault().unwrap_or_else(left)) }
    }

    /// Ends all work and all waiting.
    pub fn fail(&self, fault: Halt) {
        self.alarm.raise(fault);
        self.lost_from.store(0, SeqCst);
    }

    fn receive(&self, peer: usize, frame: &mut Vec<u8>) -> Result<u8, Halt> {
        let Peers { names, rank, channels, timeout } = &self.peers;
        let what = |error: io::Error| match error.kind() {
            ErrorKind::TimedOut => format!("has not answered for {} s", timeout.as_secs_f64()),
            ErrorKind::InvalidData => format!("sent data to {} that was changed on the way", names[*rank]),
            _ => "has died, or its connection has broken".to_owned(),
        };
        let lost = |error| Error::LostPeer(format!("{} {}", names[peer], what(error))).into();
        channels[&peer].receive(frame, *timeout).map_err(lost)
    }

    /// Closes the channels once the workers are gone, and says whether all ended in order. It waits for that, since closing
    /// a socket while the peer still writes could lose the last that was sent.
    pub fn hang_up(&self) -> bool {
        self.has_workers.store(false, SeqCst);
        let (began, patience) = (Instant::now(), self.alarm.fault().map_or(self.peers.timeout, |_| LINGER));
        while self.open.load(SeqCst) > 0 && began.elapsed() < patience {
            thread::sleep(Duration::from_micros(200));
        }
        let is_orderly = self.open.load(SeqCst) == 0 && self.check(0).is_ok();
        self.peers.channels.values().for_each(Channel::close);
        is_orderly
    }
}

/// What one of `timely`'s threads reads or writes. It is never given an error, at which it would panic.
#[derive(Clone)]
pub(super) struct Stream {
    link: Arc<Link>,
    peer: usize,
    frame: Cursor<Vec<u8>>,
}

impl Stream {
    /// Ends the reading thread, after the workers, which would otherwise panic with it.
    fn abandon(&self, fault: Halt) -> ! {
        self.link.fail(fault);
        self.link.open.fetch_sub(1, SeqCst);
        while self.link.has_workers.load(SeqCst) || cfg!(panic = "abort") {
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
            let kind = link.receive(self.peer, &mut frame).unwrap_or_else(|fault| self.abandon(fault));
            if kind == DATA {
                self.frame = Cursor::new(frame);
                continue;
            }
            let (alarm, pace, time): Status = decode(&frame);
            alarm.unwrap_or_else(|trouble| link.alarm.raise(trouble.into()));
            if kind == END {
                link.lost_from.fetch_min(time, SeqCst);
                link.open.fetch_sub(1, SeqCst);
                return Ok(0);
            }
            link.gauge.set_pace_of(self.peer, pace);
        }
        self.frame.read(out)
    }
}

impl Write for Stream {
    /// What cannot be written is dropped. The side that reads notices the break.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = bytes.len().min(Channel::LONGEST);
        let _ = self.link.peers.channels[&self.peer].send(DATA, &bytes[..len]);
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl timely::communication::allocator::zero_copy::stream::Stream for Stream {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(self.clone())
    }

    fn set_nonblocking(&self, _: bool) -> io::Result<()> {
        Ok(())
    }

    fn shutdown(&self, _: Shutdown) -> io::Result<()> {
        self.link.send_status(&self.link.peers.channels[&self.peer], END, Pace::default());
        self.link.open.fetch_sub(1, SeqCst);
        Ok(())
    }
}
