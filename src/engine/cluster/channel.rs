//! An encrypted connection to one peer, which carries frames.
//!
//! A frame is two Noise messages: its kind and length, and then its bytes. The length is authenticated before it is believed,
//! so a changed bit cannot make the reader wait for bytes that never come. Each message has the next nonce, so one that is
//! replayed, dropped or out of order fails as a changed one does.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use snow::StatelessTransportState;

use crate::machine::lock;

const TAG: usize = 16;
/// The kind in one byte, and the length in two.
const HEADER: usize = 3;
/// The longest that one read blocks.
const TICK: Duration = Duration::from_millis(250);

#[derive(Default)]
struct Direction {
    nonce: u64,
    ciphertext: Vec<u8>,
}

pub(crate) struct Channel {
    socket: TcpStream,
    noise: Box<StatelessTransportState>,
    outgoing: Mutex<Direction>,
    incoming: Mutex<Direction>,
}

/// Makes a socket fit for [`fill`].
pub(super) fn prepare(socket: &TcpStream) -> io::Result<()> {
    socket.set_nonblocking(false)?;
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(TICK))
}

/// Reads all of `out`, and takes the time that it waits from `patience`. Bytes that trickle in do not renew that.
pub(super) fn fill(mut socket: &TcpStream, mut out: &mut [u8], patience: &mut Duration) -> io::Result<()> {
    while !out.is_empty() {
        if patience.is_zero() {
            return Err(ErrorKind::TimedOut.into());
        }
        let began = Instant::now();
        match socket.read(out) {
            Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
            Ok(count) => out = &mut out[count..],
            Err(error) => match error.kind() {
                ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted => {}
                _ => return Err(error),
            },
        }
        // A longer wait means that this process was suspended, and the peer may have been too.
        *patience = patience.saturating_sub(began.elapsed().min(2 * TICK));
    }
    Ok(())
}

impl Channel {
    /// The most bytes in a frame, which is what Noise allows in a message.
    pub const LONGEST: usize = 65_535 - TAG;

    pub(super) fn new(socket: TcpStream, noise: StatelessTransportState) -> Self {
        Self { socket, noise: noise.into(), outgoing: Mutex::default(), incoming: Mutex::default() }
    }

    pub fn send(&self, kind: u8, bytes: &[u8]) -> io::Result<()> {
        let Direction { nonce, ciphertext } = &mut *lock(&self.outgoing);
        let ([low, high], mut len) = ((bytes.len() as u16).to_le_bytes(), 0);
        ciphertext.resize(ciphertext.len().max(HEADER + bytes.len() + 2 * TAG), 0);
        for message in [&[kind, low, high], bytes] {
            len += self.noise.write_message(*nonce, message, &mut ciphertext[len..]).map_err(io::Error::other)?;
            *nonce += 1;
        }
        (&self.socket).write_all(&ciphertext[..len])
    }

    /// Puts the next frame's bytes in `out`, and gives its kind. A frame that was changed is `InvalidData`, and one that is
    /// not whole within the `patience` is `TimedOut`.
    pub fn receive(&self, out: &mut Vec<u8>, mut patience: Duration) -> io::Result<u8> {
        let Direction { nonce, ciphertext } = &mut *lock(&self.incoming);
        let mut read = |out: &mut [u8]| {
            ciphertext.resize(out.len() + TAG, 0);
            fill(&self.socket, ciphertext, &mut patience)?;
            *nonce += 1;
            self.noise.read_message(*nonce - 1, ciphertext, out).map_err(|_| io::Error::from(ErrorKind::InvalidData))
        };
        let mut header = [0; HEADER];
        read(&mut header)?;
        let [kind, low, high] = header;
        out.resize(u16::from_le_bytes([low, high]).into(), 0);
        read(out).map(|_| kind)
    }

    /// Ends any `send` or `receive` that is blocked.
    pub fn close(&self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }
}
