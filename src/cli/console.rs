//! Standard output, standard error, the progress line and Ctrl-C.

use std::cell::Cell;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::engine::{Setup, resident_bytes};
use crate::plugin::{Exit, Failure, save};
use crate::{Cancel, Limits, Progress};

pub(super) struct Console {
    pub cancel: Cancel,
    /// Whether something is polling `cancel`. If not, Ctrl-C has nothing to report and ends the process.
    is_listening: Arc<AtomicBool>,
    /// What the process held before it read anything.
    pub baseline: u64,
    /// The worst result so far, which outlives an early return such as for a closed pipe.
    worst: Cell<Exit>,
}

impl Console {
    pub fn new() -> Self {
        let (cancel, is_listening) = (Cancel::default(), Arc::new(AtomicBool::new(false)));
        let console = Self {
            cancel: cancel.clone(),
            is_listening: Arc::clone(&is_listening),
            baseline: resident_bytes(),
            worst: Cell::new(Exit::Success),
        };
        let mut first_signal = None;
        // Without a handler, as when the program has set its own, Ctrl-C merely loses the report.
        let _ = ctrlc::set_handler(move || {
            // `timeout` and some shells send one Ctrl-C twice.
            let is_repeat = first_signal.get_or_insert_with(Instant::now).elapsed() > Duration::from_millis(300);
            if is_repeat || !is_listening.load(SeqCst) {
                std::process::exit(Exit::Interrupted.status().into());
            }
            cancel.cancel();
        });
        console
    }

    /// From now on the first Ctrl-C only sets `cancel`, or, with `false`, ends the process again.
    pub fn listen(&self, is_listening: bool) {
        self.is_listening.store(is_listening, SeqCst);
    }

    pub fn is_interrupted(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// Fails after Ctrl-C.
    pub fn go_on(&self) -> Result<(), Failure> {
        if self.is_interrupted() { Err(Failure::quiet(Exit::Interrupted)) } else { Ok(()) }
    }

    pub fn count(&self, exit: Exit) {
        self.worst.set(self.worst.get().max(exit));
    }

    pub fn worst(&self) -> Exit {
        self.worst.get()
    }

    /// What a search needs in order to obey the limits and Ctrl-C, and to show its progress on `line`.
    pub fn setup(&self, limits: Limits, seed: u64, line: &ProgressBar) -> Setup {
        let (cancel, process_baseline) = (self.cancel.clone(), Some(self.baseline));
        let mut setup = Setup { limits, seed, cancel, process_baseline, ..Setup::default() };
        if !line.is_hidden() {
            let line = line.clone();
            setup.on_progress = Some(Arc::new(move |progress| line.set_message(describe(progress))));
        }
        setup
    }

    /// Writes to standard output and flushes. A closed pipe ends the command quietly.
    pub fn print(&self, text: &str) -> Result<(), Failure> {
        let mut out = std::io::stdout().lock();
        written(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
    }

    /// As `print`, with the colours removed unless a terminal wants them.
    pub fn print_styled(&self, text: &str) -> Result<(), Failure> {
        written(anstream::stdout().write_all(text.as_bytes()))
    }

    /// Writes a line to standard error.
    pub fn tell(&self, text: &str) {
        self.tell_styled(&printable_lines(text));
    }

    pub fn tell_styled(&self, text: &str) {
        let _ = anstream::stderr().write_all(text.as_bytes());
    }

    pub fn fail(&self, failure: &Failure) {
        if !failure.message.is_empty() {
            self.tell(&format!("error: {failure}"));
        }
    }
}

fn written(result: std::io::Result<()>) -> Result<(), Failure> {
    result.map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Failure::quiet(Exit::Success),
        _ => Failure::new(format!("cannot write to standard output: {error}")),
    })
}

/// A line of progress on standard error, drawn only on a terminal and cleared when dropped.
pub(super) fn progress_line() -> ProgressBar {
    styled(ProgressBar::no_length(), "{wide_msg}")
}

pub(super) fn progress_bar(length: u64) -> ProgressBar {
    styled(ProgressBar::new(length), "[{bar:24}] {percent:>3}% {wide_msg}")
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style.progress_chars("=> ")).with_finish(indicatif::ProgressFinish::AndClear)
}

fn describe(progress: &Progress) -> String {
    let effort = progress.effort;
    let reached = match progress.lower_bound {
        Some(bound) => format!(", cost at least {}", number(bound)),
        None if progress.steps > 0 => format!(", move {}", grouped(progress.steps)),
        None => String::new(),
    };
    let (time, memory) = (seconds(effort.elapsed.as_secs_f64()), bytes(effort.peak_bytes));
    format!("{time}, {} states expanded, {memory}{reached}", grouped(effort.expanded))
}

/// Fails before the work if its result could not be saved at `path`.
pub(super) fn ensure_writable(path: Option<&Path>) -> Result<(), Failure> {
    let Some(path) = path.filter(|path| path.is_dir() || path.is_file() || !path.exists()) else { return Ok(()) };
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let probe = if path.is_dir() { Err(ErrorKind::IsADirectory.into()) } else { tempfile::tempfile_in(folder) };
    probe.map(drop).map_err(|error| unwritable(path, &error))
}

pub(super) fn save_file(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    save(path, contents).map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &std::io::Error) -> Failure {
    Failure::new(format!("cannot write {}: {}", path.display(), error.kind()))
}

/// Text with anything that could command a terminal spelt out.
pub(super) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// Each line printable, and ended.
pub(super) fn printable_lines(text: &str) -> String {
    text.lines().map(|line| printable(line) + "\n").collect()
}

pub(super) fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

/// "1 move", "2 moves".
pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

pub(super) fn bytes(count: u64) -> String {
    bytesize::ByteSize(count).display().iec().to_string()
}

pub(super) fn seconds(seconds: f64) -> String {
    match seconds * 1e3 {
        millis @ ..1.0 => format!("{millis:.2} ms"),
        millis @ ..1e3 => format!("{millis:.1} ms"),
        _ => format!("{seconds:.2} s"),
    }
}

/// Up to six decimals, and no more than it needs.
pub(super) fn number(value: f64) -> String {
    if value != 0.0 && value.abs() < 1e-4 {
        return format!("{value:.3e}");
    }
    format!("{value:.6}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
