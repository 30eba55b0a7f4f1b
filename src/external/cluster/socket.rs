//! A connection as `timely` sees it. `timely` panics if one breaks, so this makes every break look like an orderly end.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use timely::communication::allocator::zero_copy::stream::Stream;

/// The header of a frame is six big-endian words, of which the fifth is the length. One of zeros ends the stream.
const HEADER: usize = 48;
const LENGTH_AT: usize = 32;

pub(super) struct Connection {
    pub socket: TcpStream,
    /// Whether all that will ever come has been handed on.
    pub is_read: AtomicBool,
    /// Whether all that was to go has been written.
    pub is_written: AtomicBool,
}

pub(super) struct Socket {
    connection: Arc<Connection>,
    header: [u8; HEADER],
    /// What is still to be handed on of the header and of its frame.
    header_left: usize,
    frame_left: usize,
    is_broken: bool,
    is_last_frame: bool,
}

impl Socket {
    pub fn new(connection: Arc<Connection>) -> Self {
        Self { connection, header: [0; HEADER], header_left: 0, frame_left: 0, is_broken: false, is_last_frame: false }
    }

    fn read_header(&mut self) {
        self.is_broken = self.is_broken || (&self.connection.socket).read_exact(&mut self.header).is_err();
        if self.is_broken {
            self.header = [0; HEADER];
        }
        self.frame_left = u64::from_be_bytes(std::array::from_fn(|place| self.header[LENGTH_AT + place])) as usize;
        (self.header_left, self.is_last_frame) = (HEADER, self.frame_left == 0);
    }
}

impl Read for Socket {
    /// A frame that is cut short is filled with zeros. No read spans two frames, so `timely` hands on each before the next.
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.header_left == 0 && self.frame_left == 0 {
            if self.is_last_frame {
                self.connection.is_read.store(true, SeqCst);
                return Ok(0);
            }
            self.read_header();
        }
        if self.header_left > 0 {
            let count = (&self.header[HEADER - self.header_left..]).read(out)?;
            self.header_left -= count;
            return Ok(count);
        }
        let count = self.frame_left.min(out.len());
        self.is_broken = self.is_broken || (&self.connection.socket).read_exact(&mut out[..count]).is_err();
        if self.is_broken {
            out[..count].fill(0);
        }
        self.frame_left -= count;
        Ok(count)
    }
}

impl Write for Socket {
    /// What cannot be written is dropped. The side that reads notices the break.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_broken = self.is_broken || (&self.connection.socket).write_all(bytes).is_err();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Socket {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(Self::new(Arc::clone(&self.connection)))
    }

    fn set_nonblocking(&self, _: bool) -> io::Result<()> {
        Ok(())
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        let _ = self.connection.socket.shutdown(how);
        self.connection.is_written.store(true, SeqCst);
        Ok(())
    }
}
