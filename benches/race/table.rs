//! The one table that the races print, which is that of `docs/performance.md`.

use std::sync::Once;

/// One side of a race.
#[derive(Clone, Default)]
pub struct Side {
    pub seconds: f64,
    /// The peak, if it is known.
    pub bytes: Option<f64>,
    /// Anything else that is worth saying.
    pub note: String,
}

impl Side {
    pub fn timed(seconds: f64) -> Self {
        Self { seconds, ..Self::default() }
    }

    pub fn noting(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    fn written(&self) -> String {
        let time = match self.seconds {
            ..0.1 => format!("{:.1} ms", 1000.0 * self.seconds),
            _ => format!("{:.2} s", self.seconds),
        };
        let memory = self.bytes.map(|bytes| format!("{:.0} MB", bytes / 1e6));
        let parts = [Some(time), memory, Some(self.note.clone()).filter(|note| !note.is_empty())];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

/// Prints how many times as fast the `first` was.
pub fn row(name: &str, [first, second]: [Side; 2], target: &str) {
    static HEADING: Once = Once::new();
    HEADING.call_once(|| println!("| race | first | second | speed | target |\n| --- | --- | --- | --- | --- |"));
    let speed = second.seconds / first.seconds;
    println!("| {name} | {} | {} | {speed:.2}x | {target} |", first.written(), second.written());
}
