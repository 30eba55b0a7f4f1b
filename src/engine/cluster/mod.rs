//! A process's place in a cluster, and its connections to the others.

mod channel;
mod handshake;
mod listener;

use std::collections::BTreeMap;
use std::fmt;
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

pub(crate) use channel::Channel;
use handshake::{Credentials, Refusal};
use listener::Listener;

use super::{Cancel, Error, Halt, Reason};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const SHORTEST_TIMEOUT: Duration = Duration::from_secs(1);
/// A shorter key could be guessed from one recorded handshake.
const SHORTEST_KEY: usize = 16;
/// The longest that one try at connecting takes, and the pause before the next.
const ONE_TRY: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_millis(200);

/// This process's place in a cluster, for [`Solver::cluster`](crate::Solver::cluster). Needs the feature `cluster`.
///
/// Every process runs the same searches in the same order, with `DiskBfs`, `DiskAStar` or a count, and gets the same answer.
/// The limits on memory and disk are for each process. All traffic is encrypted and authenticated with the key.
///
/// ```no_run
/// use puzzle_search::puzzle::{ByBytes, from_fn, with_packing};
/// use puzzle_search::{Solver, engines::DiskBfs, external::Cluster};
///
/// let (rank, key) = (std::env::var("RANK")?.parse()?, std::fs::read("cluster.key")?);
/// let cluster = Cluster::listen(["10.0.0.1:7100", "10.0.0.2:7100"], rank, key)?;
/// let puzzle = with_packing(from_fn(&1u32, |&n| [n.wrapping_mul(3), n ^ 1], |_| false), ByBytes);
/// let count = Solver::new(DiskBfs::default()).cluster(cluster).work_dir("states").count(&puzzle)?;
/// println!("{} states", count.states());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Cluster {
    hosts: Vec<String>,
    credentials: Arc<Credentials>,
    listener: Listener,
    timeout: Duration,
    /// Set when a peer is lost, so that later searches do not wait for it.
    is_broken: AtomicBool,
}

/// One search's connections.
pub(crate) struct Peers {
    /// This process's rank, and every process's name.
    pub rank: usize,
    pub names: Vec<String>,
    /// By rank.
    pub channels: BTreeMap<usize, Channel>,
    pub timeout: Duration,
}

impl Cluster {
    /// The most processes.
    pub(crate) const MOST: usize = 1024;

    /// Listens at `hosts[rank]`, and only there. Each host is a `host:port`, and all the processes must have the same `key`,
    /// of at least 16 bytes.
    pub fn listen(
        hosts: impl IntoIterator<Item = impl Into<String>>,
        rank: usize,
        key: impl Into<Vec<u8>>,
    ) -> Result<Self, Error> {
        let (hosts, key): (Vec<String>, _) = (hosts.into_iter().map(Into::into).collect(), key.into());
        Self::check_key(&key, "the cluster's key")?;
        let Some(own) = hosts.get(rank) else {
            return Err(Error::BadOption(format!(
                "there is no rank {rank} among {} hosts; ranks count from 0",
                hosts.len()
            )));
        };
        let cannot = |why: &dyn fmt::Display| Error::BadOption(format!("process {rank} cannot listen at {own}: {why}"));
        let addresses: Vec<_> = own.to_socket_addrs().map_err(|error| cannot(&error))?.collect();
        if addresses.iter().any(|address| address.ip().is_unspecified() || address.port() == 0) {
            return Err(cannot(&"give the one address and port at which the others reach it"));
        }
        let listener = TcpListener::bind(&addresses[..]).map_err(|error| cannot(&error))?;
        Self::with_listener(listener, hosts, rank, key)
    }

    /// Refuses a short key. The message calls it by `name`.
    pub(crate) fn check_key(key: &[u8], name: &str) -> Result<(), Error> {
        if key.len() >= SHORTEST_KEY {
            return Ok(());
        }
        Err(Error::BadOption(format!(
            "{name} is too short: it needs at least {SHORTEST_KEY} bytes, and has {}; make a key with \
             `(umask 077; openssl rand -hex 32 > cluster.key)`, and give it to every host",
            key.len()
        )))
    }

    pub(crate) fn with_listener(
        listener: TcpListener,
        hosts: Vec<String>,
        rank: usize,
        key: Vec<u8>,
    ) -> Result<Self, Error> {
        if hosts.len() > Self::MOST {
            return Err(Error::BadOption(format!("a cluster has at most {} processes", Self::MOST)));
        }
        let credentials = Arc::new(Credentials::new(&key, rank, hosts.len()));
        let listener = Listener::open(listener, Arc::clone(&credentials))
            .map_err(|error| Error::BadOption(format!("process {rank} cannot listen: {error}")))?;
        Ok(Self { hosts, credentials, listener, timeout: DEFAULT_TIMEOUT, is_broken: false.into() })
    }

    /// Sets how long to wait for a peer to come, or for one that is silent. The default is 30 seconds, and the least is 1.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: timeout.max(SHORTEST_TIMEOUT), ..self }
    }

    pub(crate) fn rank(&self) -> usize {
        self.credentials.rank
    }

    fn size(&self) -> usize {
        self.hosts.len()
    }

    /// This process's rank, the number of processes, and how many of them have this one's host.
    pub(crate) fn place(&self) -> (usize, usize, usize) {
        let machine = |rank: usize| self.hosts[rank].rsplit_once(':').map(|(machine, _)| machine);
        (self.rank(), self.size(), (0..self.size()).filter(|&rank| machine(rank) == machine(self.rank())).count())
    }

    pub(crate) fn is_broken(&self) -> bool {
        self.is_broken.load(Relaxed)
    }

    fn name(&self, rank: usize) -> String {
        format!("process {rank} ({})", self.hosts[rank])
    }

    /// Connects to the others for one search.
    pub(crate) fn join(
        &self,
        cancel: Option<&Cancel>,
        search: impl FnOnce(Peers) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        if self.is_broken.swap(true, Relaxed) {
            return Err(
                Error::LostPeer("the cluster has lost a process, or is busy with another search".to_owned()).into()
            );
        }
        let names = (0..self.size()).map(|rank| self.name(rank)).collect();
        let ended = search(Peers { rank: self.rank(), names, channels: self.connect(cancel)?, timeout: self.timeout });
        self.is_broken
            .store(matches!(&ended, Err(Halt::Fault(error)) if matches!(**error, Error::LostPeer(_))), Relaxed);
        ended
    }

    /// Calls each process of lower rank, and waits for the others to call. No limit cuts this short, since the others
    /// would then wait in vain.
    fn connect(&self, cancel: Option<&Cancel>) -> Result<BTreeMap<usize, Channel>, Halt> {
        let (began, mut pause) = (Instant::now(), PAUSE);
        let (mut channels, mut last_trouble) = (BTreeMap::new(), String::new());
        while let Some(missing) = (0..self.size()).find(|&rank| rank != self.rank() && !channels.contains_key(&rank)) {
            if cancel.is_some_and(Cancel::is_cancelled) {
                return Err(Reason::Cancelled.into());
            }
            let called = if missing < self.rank() { self.call(missing) } else { self.listener.take(missing) };
            match called {
                Ok(channel) => {
                    channels.insert(missing, channel);
                    pause = PAUSE;
                }
                Err(Refusal::WrongKey) => {
                    return Err(Error::BadOption(format!("{} has another key", self.name(missing))).into());
                }
                Err(Refusal::Disagreement(why)) => {
                    return Err(Error::BadOption(format!("{} {why}", self.name(missing))).into());
                }
                Err(Refusal::Absent(why)) => {
                    last_trouble = if why.is_empty() { last_trouble } else { format!(": {why}") };
                    if began.elapsed() >= self.timeout {
                        let (name, seconds) = (self.name(missing), self.timeout.as_secs_f64());
                        return Err(
                            Error::LostPeer(format!("{name} did not come within {seconds} s{last_trouble}")).into()
                        );
                    }
                    std::thread::sleep(pause);
                    pause = LONGEST_PAUSE.min(pause + pause / 8);
                }
            }
        }
        Ok(channels)
    }

    /// A handshake that was changed on the way looks like a wrong key, so that must show twice.
    fn call(&self, rank: usize) -> Result<Channel, Refusal> {
        match self.call_once(rank) {
            Err(Refusal::WrongKey) => self.call_once(rank),
            called => called,
        }
    }

    fn call_once(&self, rank: usize) -> Result<Channel, Refusal> {
        let mut refusal = Refusal::Absent("it has no address".to_owned());
        for address in self.hosts[rank].to_socket_addrs()? {
            match TcpStream::connect_timeout(&address, ONE_TRY) {
                Ok(socket) => return self.credentials.call(&socket, rank),
                Err(error) => refusal = error.into(),
            }
        }
        Err(refusal)
    }
}

/// It leaves out the key.
impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cluster").field("hosts", &self.hosts).field("rank", &self.rank()).finish_non_exhaustive()
    }
}
