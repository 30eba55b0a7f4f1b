//! Ctrl-C, SIGTERM and SIGXFSZ.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::Cancel;
use crate::plugin::Exit;

/// `timeout` and some shells send one signal twice.
const ECHO: Duration = Duration::from_millis(300);

pub(super) struct Signals {
    cancel: Cancel,
    /// Whether something is polling `cancel`. If not, a signal has nothing to report and ends the process.
    is_listening: AtomicBool,
    /// When the first came, and the exit that it calls for.
    first: OnceLock<(Instant, Exit)>,
}

impl Signals {
    pub fn catch(cancel: Cancel) -> Arc<Self> {
        let signals = Arc::new(Self { cancel, is_listening: AtomicBool::new(false), first: OnceLock::new() });
        let own = Arc::clone(&signals);
        // This fails if the program has its own handler, or if its parent ignores Ctrl-C. Either then stays so.
        let _ = ctrlc::try_set_handler(move || own.hear(Exit::Interrupted));
        #[cfg(unix)]
        {
            use signal_hook::consts::{SIGTERM, SIGXFSZ};
            // Once SIGXFSZ is caught, a write past the limit on a file's size fails as it would on a full disk.
            let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
            let (own, (ready, wait)) = (Arc::clone(&signals), std::sync::mpsc::channel::<()>());
            // If the system refuses the thread, SIGTERM still ends the process.
            let _ = std::thread::Builder::new().stack_size(64 << 10).spawn(move || {
                let caught = signal_hook::iterator::Signals::new([SIGTERM]);
                drop(ready);
                caught.into_iter().for_each(|mut caught| caught.forever().for_each(|_| own.hear(Exit::Terminated)));
            });
            let _ = wait.recv();
        }
        signals
    }

    fn hear(&self, exit: Exit) {
        let is_repeat = self.first.get_or_init(|| (Instant::now(), exit)).0.elapsed() > ECHO;
        if is_repeat || !self.is_listening.load(SeqCst) {
            std::process::exit(exit.status().into());
        }
        self.cancel.cancel();
    }

    pub fn listen(&self, is_listening: bool) {
        self.is_listening.store(is_listening, SeqCst);
    }

    /// How a command that was cancelled ends. The signal may have gone to another process of its cluster.
    pub fn exit(&self) -> Exit {
        self.first.get().map_or(Exit::Interrupted, |&(_, exit)| exit)
    }
}
