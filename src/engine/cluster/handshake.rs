//! How two processes prove that they hold the key, and agree on keys for one connection: the Noise pattern `NNpsk0`.
//!
//! The caller proves itself first, so a stranger that calls learns nothing. That first message could be a recording, so a caller
//! counts as a peer only once it has also sent a greeting under the new keys.

use std::io::{self, ErrorKind, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use snow::{Builder, HandshakeState};

use super::channel::{Channel, fill, prepare};

const PROTOCOL: &str = "Noise_NNpsk0_25519_AESGCM_SHA256";
/// Tells a caller with a wrong key from a stranger. It is also the prologue, and so is authenticated.
const MAGIC: [u8; 8] = *b"PSNOISE1";
/// Raise the number with any change to what processes send.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/3");
const PATIENCE: Duration = Duration::from_secs(3);

/// Either message of the handshake: a fresh public key, and a tag.
type Message = [u8; 48];
/// The answer to a caller whose key is wrong.
const REFUSED: Message = [0; 48];

/// The first frame in each direction.
#[derive(Serialize, Deserialize)]
struct Greeting {
    version: String,
    rank: usize,
    size: usize,
}

pub(super) struct Credentials {
    /// A hash of the user's key, since Noise wants exactly 32 bytes.
    key: [u8; 32],
    pub rank: usize,
    size: usize,
}

pub(super) enum Refusal {
    /// It may yet come. The text, if any, says what happened.
    Absent(String),
    WrongKey,
    /// It will never do, for a reason that follows its name.
    Disagreement(String),
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::Absent(match error.kind() {
            ErrorKind::TimedOut => "it does not answer".to_owned(),
            ErrorKind::UnexpectedEof => "it hung up".to_owned(),
            ErrorKind::InvalidData => {
                "some other program answers there, or its answer is changed on the way".to_owned()
            }
            _ => error.to_string(),
        })
    }
}

/// Who has called.
pub(super) enum Caller {
    /// It holds the key, and has this rank.
    Peer(usize, Result<Channel, Refusal>),
    WrongKey,
    Stranger,
}

fn invalid<E>(_: E) -> io::Error {
    ErrorKind::InvalidData.into()
}

fn receive<const N: usize>(socket: &TcpStream) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    fill(socket, &mut bytes, &mut { PATIENCE }).map(|()| bytes)
}

fn next_message(noise: &mut HandshakeState) -> io::Result<Message> {
    let mut message = REFUSED;
    noise.write_message(&[], &mut message).map(|_| message).map_err(io::Error::other)
}

impl Credentials {
    pub fn new(key: &[u8], rank: usize, size: usize) -> Self {
        Self { key: Sha256::new().chain_update(MAGIC).chain_update(key).finalize().into(), rank, size }
    }

    fn noise(&self, is_caller: bool) -> io::Result<HandshakeState> {
        let build = || {
            let builder = Builder::new(PROTOCOL.parse()?).prologue(&MAGIC)?.psk(0, &self.key)?;
            if is_caller { builder.build_initiator() } else { builder.build_responder() }
        };
        build().map_err(io::Error::other)
    }

    /// Swaps greetings, once the handshake is over.
    fn greet(&self, socket: &TcpStream, noise: HandshakeState) -> io::Result<(Channel, Greeting)> {
        let channel = Channel::new(socket.try_clone()?, noise.into_stateless_transport_mode().map_err(invalid)?);
        let own = Greeting { version: VERSION.to_owned(), rank: self.rank, size: self.size };
        let mut bytes = postcard::to_allocvec(&own).expect("plain data");
        channel.send(0, &bytes)?;
        channel.receive(&mut bytes, PATIENCE)?;
        Ok((channel, postcard::from_bytes(&bytes).map_err(invalid)?))
    }

    fn agree(&self, Greeting { version, size, .. }: &Greeting) -> Result<(), Refusal> {
        if version != VERSION {
            Err(Refusal::Disagreement(format!("runs version {version}, and this is {VERSION}")))
        } else if *size != self.size {
            Err(Refusal::Disagreement(format!("has a list of {size} hosts, and this one has {}", self.size)))
        } else {
            Ok(())
        }
    }

    /// The side that has connected to the process of this `rank`.
    pub fn call(&self, mut socket: &TcpStream, rank: usize) -> Result<Channel, Refusal> {
        prepare(socket)?;
        let mut noise = self.noise(true)?;
        socket.write_all(&[&MAGIC[..], &next_message(&mut noise)?].concat())?;
        match receive(socket)? {
            REFUSED => return Err(Refusal::WrongKey),
            answer => noise.read_message(&answer, &mut []).map_err(invalid)?,
        };
        let (channel, theirs) = self.greet(socket, noise)?;
        self.agree(&theirs)?;
        match theirs.rank {
            said if said == rank => Ok(channel),
            said => Err(Refusal::Disagreement(format!("has the rank {said}; give all the same list of hosts"))),
        }
    }

    /// The side that has accepted.
    pub fn answer(&self, mut socket: &TcpStream) -> io::Result<Caller> {
        prepare(socket)?;
        if receive(socket)? != MAGIC {
            return Ok(Caller::Stranger);
        }
        let (call, mut noise): (Message, _) = (receive(socket)?, self.noise(false)?);
        if noise.read_message(&call, &mut []).is_err() {
            return socket.write_all(&REFUSED).map(|()| Caller::WrongKey);
        }
        socket.write_all(&next_message(&mut noise)?)?;
        let (channel, theirs) = self.greet(socket, noise)?;
        Ok(Caller::Peer(theirs.rank, self.agree(&theirs).map(|()| channel)))
    }
}
