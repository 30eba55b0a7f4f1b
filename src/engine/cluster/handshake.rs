//! How two processes prove to each other that they hold the key, before `timely` reads anything.
//!
//! Each sends a greeting with a fresh nonce, and then an HMAC of both greetings. The caller proves itself first, so a stranger
//! that calls learns nothing that would help it to guess the key.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

const MAGIC: &[u8; 8] = b"PSCLUSTR";
/// Raise the number with any change to what processes send.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/2");
const PATIENCE: Duration = Duration::from_secs(3);

/// The magic, 32 bytes of nonce, the rank and the number of processes in 4 bytes each, and the version with zeros after it.
type Greeting = [u8; 80];
const RANK_AT: usize = 40;
const SIZE_AT: usize = 44;
const VERSION_AT: usize = 48;

pub(super) struct Credentials {
    pub key: Vec<u8>,
    pub rank: usize,
    pub size: usize,
}

pub(super) enum Refusal {
    /// It may yet come. The text, if any, says what happened.
    Absent(String),
    /// It will never do, for a reason that follows its name.
    Disagreement(String),
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => Self::Absent("it does not answer".to_owned()),
            io::ErrorKind::UnexpectedEof => Self::Absent("it hung up".to_owned()),
            _ => Self::Absent(error.to_string()),
        }
    }
}

/// Who has called.
pub(super) enum Caller {
    /// It holds the key, and has this rank.
    Peer(usize, Result<(), Refusal>),
    WrongKey,
    Stranger,
}

fn number_at(greeting: &Greeting, at: usize) -> usize {
    u32::from_le_bytes(std::array::from_fn(|place| greeting[at + place])) as usize
}

fn receive<const N: usize>(mut socket: &TcpStream) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    socket.read_exact(&mut bytes).map(|()| bytes)
}

impl Credentials {
    fn greet(&self, mut socket: &TcpStream) -> io::Result<Greeting> {
        socket.set_nonblocking(false)?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        let mut greeting = [0; 80];
        greeting[..MAGIC.len()].copy_from_slice(MAGIC);
        getrandom::fill(&mut greeting[MAGIC.len()..RANK_AT]).map_err(|error| io::Error::other(error.to_string()))?;
        greeting[RANK_AT..SIZE_AT].copy_from_slice(&(self.rank as u32).to_le_bytes());
        greeting[SIZE_AT..VERSION_AT].copy_from_slice(&(self.size as u32).to_le_bytes());
        greeting[VERSION_AT..][..VERSION.len()].copy_from_slice(VERSION.as_bytes());
        socket.write_all(&greeting).map(|()| greeting)
    }

    /// The role keeps one side's proof from serving as the other's.
    fn proof(&self, role: &str, caller: &Greeting, called: &Greeting) -> Hmac<Sha256> {
        let mac = Hmac::<Sha256>::new_from_slice(&self.key).expect("a key of any length");
        mac.chain_update(role).chain_update(caller).chain_update(called)
    }

    fn agree(&self, own: &Greeting, theirs: &Greeting) -> Result<(), Refusal> {
        if own[VERSION_AT..] != theirs[VERSION_AT..] {
            let version = String::from_utf8_lossy(&theirs[VERSION_AT..]).replace('\0', "");
            return Err(Refusal::Disagreement(format!("runs version {version}, and this is {VERSION}")));
        }
        match number_at(theirs, SIZE_AT) {
            size if size == self.size => Ok(()),
            size => Err(Refusal::Disagreement(format!("has a list of {size} hosts, and this one has {}", self.size))),
        }
    }

    /// The side that has connected to the process of this `rank`.
    pub fn call(&self, mut socket: &TcpStream, rank: usize) -> Result<(), Refusal> {
        let own = self.greet(socket)?;
        let theirs: Greeting = receive(socket)?;
        if !theirs.starts_with(MAGIC) {
            return Err(Refusal::Absent("some other program answers there".to_owned()));
        }
        socket.write_all(&self.proof("caller", &own, &theirs).finalize().into_bytes())?;
        if self.proof("called", &own, &theirs).verify_slice(&receive::<32>(socket)?).is_err() {
            return Err(Refusal::Disagreement("has another key".to_owned()));
        }
        self.agree(&own, &theirs)?;
        match number_at(&theirs, RANK_AT) {
            said if said == rank => Ok(socket.set_read_timeout(None)?),
            said => Err(Refusal::Disagreement(format!("has the rank {said}; give all the same list of hosts"))),
        }
    }

    /// The side that has accepted.
    pub fn answer(&self, mut socket: &TcpStream) -> io::Result<Caller> {
        socket.set_nonblocking(false)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        if receive(socket)? != *MAGIC {
            return Ok(Caller::Stranger);
        }
        let mut theirs: Greeting = [0; 80];
        theirs[..MAGIC.len()].copy_from_slice(MAGIC);
        socket.read_exact(&mut theirs[MAGIC.len()..])?;
        let own = self.greet(socket)?;
        if self.proof("caller", &theirs, &own).verify_slice(&receive::<32>(socket)?).is_err() {
            // A false proof tells the caller why it is refused.
            return socket.write_all(&[0; 32]).map(|()| Caller::WrongKey);
        }
        socket.write_all(&self.proof("called", &theirs, &own).finalize().into_bytes())?;
        socket.set_read_timeout(None)?;
        Ok(Caller::Peer(number_at(&theirs, RANK_AT), self.agree(&own, &theirs)))
    }
}
