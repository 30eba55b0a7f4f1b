//! Starts a child, hears its answers, and never leaves it behind.

use std::fmt;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::cli::console::Console;
use crate::cli::message::Message;
use crate::cli::spawn::{KillOnDrop, SpecText};
use crate::config::{Origin, Picks, Spec};
use crate::plugin::Failure;
use crate::{Limits, Reason};

/// Without some limit on time, a plugin that never returns would cost more than one cell.
pub(super) const DEFAULT_TIME: Duration = Duration::from_secs(30);
/// How long past its limit a search may run, at the least, before it is killed.
const GRACE: Duration = Duration::from_secs(2);
/// How long a plugin may take to load without showing progress, on top of the time limit.
const LOADING: Duration = Duration::from_secs(30);

/// What a child is to do: one line on its standard input.
#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    pub puzzle: SpecText,
    pub origin: Option<Origin>,
    /// The user's choice of instances, and limits.
    pub instances: Picks,
    pub limits: Limits,
    /// Each with the limits of its cells.
    pub engines: Vec<(SpecText, Limits)>,
    /// In a game with an opponent, the two engines of each cell of a game. Otherwise a cell has one.
    pub pairings: Vec<[usize; 2]>,
    pub has_piped_input: bool,
    pub seed: u64,
    pub games: u64,
    /// `None` asks only for an overview, and whether the engines fit.
    pub first_cell: Option<Cell>,
}

impl Order {
    /// How many cells each game has.
    pub fn cells(&self) -> usize {
        if self.pairings.is_empty() { self.engines.len() } else { self.pairings.len() }
    }

    /// The limits of a cell. Two engines each have their own time, and share the memory.
    pub fn limits_of(&self, cell: Cell) -> Limits {
        let Some(pair) = self.pairings.get(cell.engine) else { return self.engines[cell.engine].1 };
        let [own, other] = pair.map(|engine| self.engines[engine].1);
        let time = own.time.zip(other.time).map(|(own, other)| own.saturating_add(other));
        Limits { time, ..own }
    }
}

pub(super) fn named_or_fitting(named: &[Spec], fitting: &[String]) -> Vec<Spec> {
    if named.is_empty() {
        fitting.iter().map(|name| Spec::new("engine", "".as_ref(), name)).collect()
    } else {
        named.to_vec()
    }
}

/// One engine, or one pairing of two, on one instance or game.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Cell {
    pub instance: usize,
    pub game: u64,
    pub engine: usize,
}

impl Cell {
    pub fn first_of(instance: usize) -> Self {
        Self { instance, game: 0, engine: 0 }
    }

    /// This cell and the later ones of its instance. Engines take turns, so that what Ctrl-C leaves is still fair.
    pub fn rest_of_instance(self, games: u64, engines: usize) -> impl Iterator<Item = Self> {
        let of_game = move |game| (0..engines).map(move |engine| Self { game, engine, ..self });
        (self.game..games).flat_map(of_game).skip(self.engine)
    }
}

pub(super) enum Ended {
    Said(Message),
    Killed { reason: Reason, seconds: f64 },
    Died(String),
}

impl fmt::Display for Ended {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Said(Message::Failed(_, message)) | Self::Died(message) => f.write_str(message),
            Self::Said(_) => f.write_str("the plugin gave no result"),
            Self::Killed { reason, .. } => write!(f, "killed: the plugin or the engine ran past the limit on {reason}"),
        }
    }
}

/// A child at work on an order.
pub(super) struct Worker {
    child: KillOnDrop,
    /// The child ends when this pipe closes.
    _stdin: ChildStdin,
    messages: Receiver<Message>,
    last_words: Receiver<String>,
}

impl Worker {
    pub fn start(order: &Order, console: &Console) -> Result<Self, Failure> {
        console.listen(true);
        console.go_on()?;
        let cannot_start = |error: std::io::Error| Failure::fault(format!("cannot start a child process: {error}"));
        let mut command = console.this_program().map_err(cannot_start)?;
        command.args(["compare", "--child"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = KillOnDrop(command.spawn().map_err(cannot_start)?);
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.0.stdin.take(), child.0.stdout.take(), child.0.stderr.take())
        else {
            return Err(Failure::fault("cannot talk to a child process"));
        };

        let (sender, messages) = channel();
        std::thread::spawn(move || {
            BufReader::new(stdout)
                .split(b'\n')
                .map_while(Result::ok)
                .filter_map(|line| Message::within(&line))
                .try_for_each(|message| sender.send(message).ok())
        });
        let (sender, last_words) = channel();
        std::thread::spawn(move || sender.send(tail_of(stderr)));
        let _ = stdin.write_all(crate::cli::record::json_line(order).as_bytes());
        Ok(Self { child, _stdin: stdin, messages, last_words })
    }

    /// Waits for the next answer, which may take `time` once the child has loaded.
    pub fn listen(&mut self, time: Option<Duration>, console: &Console) -> Result<Ended, Failure> {
        let Self { child, messages, last_words, .. } = self;
        let time = time.unwrap_or(DEFAULT_TIME);
        let (mut since, mut patience) = (Instant::now(), LOADING.saturating_add(time));
        loop {
            let message = messages.recv_timeout(Duration::from_millis(20));
            console.go_on()?;
            let killed = |reason| Ok(Ended::Killed { reason, seconds: since.elapsed().as_secs_f64() });
            match message {
                Ok(Message::Alive) => since = Instant::now(),
                Ok(Message::Started) => (since, patience) = (Instant::now(), time.saturating_add(GRACE.max(time / 4))),
                Ok(Message::OutOfMemory) => return killed(Reason::Memory),
                Ok(message) => return Ok(Ended::Said(message)),
                Err(RecvTimeoutError::Timeout) if since.elapsed() > patience => return killed(Reason::Time),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        let words = last_words.recv_timeout(GRACE).unwrap_or_default();
        // A terminal's Ctrl-C reaches the child too, and perhaps first.
        std::thread::sleep(Duration::from_millis(20));
        console.go_on()?;
        let _ = child.0.kill();
        let status = child.0.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        Ok(Ended::Died(format!("the process died ({status}) {words}").trim_end().to_owned()))
    }
}

/// The end of what a stream says, on one line.
fn tail_of(mut stream: impl Read) -> String {
    let (mut tail, mut chunk) = (Vec::new(), [0; 4096]);
    while let Ok(count @ 1..) = stream.read(&mut chunk) {
        tail.extend(&chunk[..count]);
        tail.drain(..tail.len().saturating_sub(300));
    }
    String::from_utf8_lossy(&tail).split_whitespace().collect::<Vec<_>>().join(" ")
}
