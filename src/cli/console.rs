//! Standard output, standard error, the progress line and Ctrl-C.

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::process::Command;
use std::sync::Arc;

use anstyle::Style;
use indicatif::{ProgressBar, ProgressStyle};

use super::signals::Signals;
use super::words::{describe_progress, printable_lines};
use crate::engine::{Cache, Counted, Setup, SharedTables};
use crate::machine::resident_bytes;
use crate::plugin::{Exit, Failure};
use crate::{Cancel, Limits};

pub(super) const BOLD: Style = Style::new().bold();

/// The summary of an input's first instance, which must wait to learn whether there is a second.
pub(super) struct Summary {
    pub alone: String,
    pub in_batch: String,
}

/// Who runs the command.
enum Caller {
    Process {
        signals: Arc<Signals>,
        /// The program and the arguments that start the command again. Empty for this program.
        launcher: Vec<OsString>,
    },
    /// A program that [embeds](super::embed) the command. It keeps the streams and the signals to itself.
    Program {
        /// What it wants of every search.
        setup: Box<Setup>,
        first_failure: RefCell<Option<Failure>>,
    },
}

pub(super) struct Console {
    caller: Caller,
    pub cancel: Cancel,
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
    pub fn of_process(launcher: Vec<OsString>) -> Self {
        let cancel = Cancel::default();
        Self::new(Caller::Process { signals: Signals::catch(cancel.clone()), launcher }, cancel)
    }

    /// One that shows nothing, and keeps the first failure.
    pub fn embedded(setup: Setup) -> Self {
        let cancel = setup.cancel.clone().unwrap_or_default();
        let console = Self::new(Caller::Program { setup: Box::new(setup), first_failure: RefCell::default() }, cancel);
        Self { is_quiet: Cell::new(true), ..console }
    }

    fn new(caller: Caller, cancel: Cancel) -> Self {
        Self {
            caller,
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
        if let Caller::Process { signals, .. } = &self.caller {
            signals.listen(is_listening);
        }
    }

    /// How a command that was cancelled ends.
    pub fn exit_of_signal(&self) -> Exit {
        if let Caller::Process { signals, .. } = &self.caller { signals.exit() } else { Exit::Interrupted }
    }

    pub fn is_embedded(&self) -> bool {
        matches!(self.caller, Caller::Program { .. })
    }

    /// Of an embedded command.
    pub fn first_failure(&self) -> Option<Failure> {
        if let Caller::Program { first_failure, .. } = &self.caller { first_failure.take() } else { None }
    }

    /// What starts the command again.
    pub fn this_program(&self) -> io::Result<Command> {
        let launcher = if let Caller::Process { launcher, .. } = &self.caller { &launcher[..] } else { &[] };
        let Some((program, arguments)) = launcher.split_first() else {
            return std::env::current_exe().map(Command::new);
        };
        let mut command = Command::new(program);
        command.args(arguments);
        Ok(command)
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
        let base = match &self.caller {
            Caller::Process { .. } => Setup { counted: Counted::ProcessBeyond(self.baseline), ..Setup::default() },
            Caller::Program { setup, .. } => Setup::clone(setup),
        };
        let (cancel, tables) = (Some(self.cancel.clone()), Some(Arc::clone(&self.tables)));
        let mut setup = Setup { limits, seed, cancel, tables, ..base };
        if !line.is_hidden() && !self.is_quiet.get() {
            let line = line.clone();
            setup.on_progress = Some(Arc::new(move |progress| line.set_message(describe_progress(progress))));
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
            match &self.caller {
                Caller::Process { .. } => write_to_standard_error(&printable_lines(&format!("error: {failure}"))),
                Caller::Program { first_failure, .. } => _ = first_failure.borrow_mut().get_or_insert(failure.clone()),
            }
        }
    }

    /// A line of progress on standard error, drawn only on a terminal and cleared when dropped.
    pub fn progress_line(&self) -> ProgressBar {
        if self.is_embedded() { ProgressBar::hidden() } else { styled(ProgressBar::no_length(), "{wide_msg}") }
    }

    pub fn progress_bar(&self, length: u64) -> ProgressBar {
        let template = "[{bar:24}] {percent:>3}% {wide_msg}";
        if self.is_embedded() { ProgressBar::hidden() } else { styled(ProgressBar::new(length), template) }
    }
}

fn write_to_standard_error(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style.progress_chars("=> ")).with_finish(indicatif::ProgressFinish::AndClear)
}
