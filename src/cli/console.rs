//! Standard output, standard error, the progress line and Ctrl-C.

use std::cell::{Cell, RefCell};
use std::io::{ErrorKind, Write};
use std::sync::Arc;

use anstyle::Style;
use indicatif::{ProgressBar, ProgressStyle};
use unicode_width::UnicodeWidthStr;

use super::signals::Signals;
use crate::engine::{Cache, Counted, Setup, SharedTables};
use crate::machine::resident_bytes;
use crate::plugin::{Exit, Failure};
use crate::{Cancel, Limits, Progress};

pub(super) const BOLD: Style = Style::new().bold();

/// The summary of an input's first instance, which must wait to learn whether there is a second.
pub(super) struct Summary {
    pub alone: String,
    pub in_batch: String,
}

pub(super) struct Console {
    pub cancel: Cancel,
    pub signals: Arc<Signals>,
    /// What the process held before it read anything.
    pub baseline: u64,
    /// The worst result so far, which outlives an early return such as for a closed pipe.
    worst: Cell<Exit>,
    /// Whether files are still to be saved, so that the command must outlive its standard output.
    pub has_files: Cell<bool>,
    is_output_lost: Cell<bool>,
    /// Whether only errors are shown, because another process prints the results.
    pub is_quiet: Cell<bool>,
    /// How many errors have been shown.
    pub errors: Cell<u64>,
    held: RefCell<Option<Summary>>,
    /// The derived tables that the command's searches share.
    tables: Arc<SharedTables>,
}

impl Console {
    pub fn new() -> Self {
        let cancel = Cancel::default();
        Self {
            signals: Signals::catch(cancel.clone()),
            cancel,
            baseline: resident_bytes(),
            worst: Cell::new(Exit::Success),
            has_files: Cell::new(false),
            is_output_lost: Cell::new(false),
            is_quiet: Cell::new(false),
            errors: Cell::new(0),
            held: RefCell::new(None),
            tables: Arc::new(SharedTables::with_cache(Cache::of_user().map(Cache::into_folder))),
        }
    }

    /// From now on the first Ctrl-C or SIGTERM only sets `cancel`, or, with `false`, ends the process again.
    pub fn listen(&self, is_listening: bool) {
        self.signals.listen(is_listening);
    }

    pub fn is_interrupted(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// Fails after Ctrl-C or SIGTERM.
    pub fn go_on(&self) -> Result<(), Failure> {
        if self.is_interrupted() { Err(Failure::quiet(Exit::Interrupted)) } else { Ok(()) }
    }

    pub fn count(&self, exit: Exit) {
        self.worst.set(self.worst.get().max(exit));
    }

    pub fn worst(&self) -> Exit {
        self.worst.get()
    }

    /// What the process has taken since it started.
    pub fn held_bytes(&self) -> u64 {
        resident_bytes().saturating_sub(self.baseline)
    }

    /// What a search needs in order to obey the limits and Ctrl-C, and to show its progress on `line`.
    pub fn setup(&self, limits: Limits, seed: u64, line: &ProgressBar) -> Setup {
        let (cancel, counted) = (Some(self.cancel.clone()), Counted::ProcessBeyond(self.baseline));
        let mut setup =
            Setup { limits, seed, cancel, counted, tables: Some(Arc::clone(&self.tables)), ..Setup::default() };
        if !line.is_hidden() && !self.is_quiet.get() {
            let line = line.clone();
            setup.on_progress = Some(Arc::new(move |progress| line.set_message(describe(progress))));
        }
        setup
    }

    /// Writes to standard output and flushes. If that is lost, the command ends, unless it has files to save.
    pub fn print(&self, text: &str) -> Result<(), Failure> {
        self.print_to(&mut std::io::stdout().lock(), text)
    }

    /// As `print`, with the colours removed unless a terminal wants them.
    pub fn print_styled(&self, text: &str) -> Result<(), Failure> {
        self.print_to(&mut anstream::stdout(), text)
    }

    fn print_to(&self, out: &mut impl Write, text: &str) -> Result<(), Failure> {
        if !self.is_output_lost.get()
            && !self.is_quiet.get()
            && let Err(error) = out.write_all(text.as_bytes()).and_then(|()| out.flush())
        {
            self.is_output_lost.set(true);
            // A reader that has seen enough is no failure.
            if error.kind() != ErrorKind::BrokenPipe {
                self.fail(&Failure::new(format!("cannot write to standard output: {error}")));
            }
        }
        if self.is_output_lost.get() && !self.has_files.get() { Err(Failure::quiet(Exit::Success)) } else { Ok(()) }
    }

    /// Writes a line to standard error.
    pub fn tell(&self, text: &str) {
        self.tell_styled(&printable_lines(text));
    }

    pub fn tell_styled(&self, text: &str) {
        if !self.is_quiet.get() {
            write_to_standard_error(text);
        }
    }

    pub fn hold(&self, summary: Summary) {
        self.held.replace(Some(summary));
    }

    /// Tells the summary that is held, if any.
    pub fn release(&self, is_batch: bool) {
        if let Some(summary) = self.held.take() {
            self.tell(if is_batch { &summary.in_batch } else { &summary.alone });
        }
    }

    /// Shows a failure, and counts it.
    pub fn fail(&self, failure: &Failure) {
        self.count(failure.exit);
        if !failure.message.is_empty() {
            self.errors.update(|errors| errors + 1);
            write_to_standard_error(&printable_lines(&format!("error: {failure}")));
        }
    }
}

fn write_to_standard_error(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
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
    if let Some(fraction) = progress.tables_built {
        let (bar, percent) = ("=".repeat((23.0 * fraction) as usize) + ">", (100.0 * fraction) as u32);
        return format!("[{bar:24}] {percent:>3}% building tables, {}", bytes(effort.peak_bytes));
    }
    let reached = match progress.lower_bound {
        Some(bound) => format!(", cost at least {}", number(bound)),
        None if let Some(bound) = progress.upper_bound => format!(", reward at most {}", number(bound)),
        None if progress.steps > 0 => format!(", move {}", grouped(progress.steps)),
        None => String::new(),
    };
    let best = progress
        .best_cost
        .or(progress.best_reward)
        .map(|cost| format!(", best route {}", number(cost)))
        .unwrap_or_default();
    let (time, memory) = (seconds(effort.elapsed.as_secs_f64()), bytes(effort.peak_bytes));
    if let Some(layer) = progress.layer {
        let (states, rate, disk) = (grouped(layer.states), grouped(layer.rate as u64), bytes(layer.disk_bytes));
        let number = grouped(layer.number);
        let slowest = layer.slowest.map_or(String::new(), |slowest| {
            format!(" slowest rank {} at {:.0}%,", slowest.rank, (100.0 * slowest.expanded).floor())
        });
        return format!(
            "{time}, layer {number}: {states} states,{slowest} {rate}/s, {disk} on disk, {memory}{reached}"
        );
    }
    format!("{time}, {} states expanded, {memory}{best}{reached}", grouped(effort.expanded))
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

/// A line for each name and its text, with the texts under each other.
pub(super) fn aligned(pairs: &[(String, String)]) -> Vec<String> {
    let widest = pairs.iter().map(|(name, _)| printable(name).width()).max().unwrap_or(0);
    let line = |(name, text): &(String, String)| {
        let name = printable(name);
        format!("  {name}{}  {}", " ".repeat(widest - name.width()), printable(text))
    };
    pairs.iter().map(line).collect()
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
