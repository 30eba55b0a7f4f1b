//! What `Auto` has learnt from the queries of a batch.

#[derive(Default)]
pub(crate) struct Record {
    pub figures: Figures,
    /// Whether a thread is preparing the network, or a limit has stopped that.
    pub is_closed: bool,
    /// Why the last preparation was thought to pay.
    pub reason: String,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Figures {
    pub queries: u64,
    /// Fading means of the work of a plain query, and of a prepared one.
    pub plain: f64,
    pub prepared: Option<f64>,
    /// The graph is known to have more states than this.
    pub exceeds_states: u64,
}

impl Record {
    pub fn note(&mut self, work: f64, was_prepared: bool) {
        let figures = &mut self.figures;
        figures.queries += 1;
        let mean = if was_prepared { figures.prepared.get_or_insert(work) } else { &mut figures.plain };
        // Batches are often sorted by length, so the latest queries say the most.
        *mean += (work - *mean) / figures.queries.min(16) as f64;
    }

    /// Whether prepared queries are still the better. A puzzle's own heuristic may beat landmarks, and a hierarchy may be mostly core.
    pub fn has_paid(&self) -> bool {
        self.figures.prepared.is_some_and(|prepared| prepared <= 2.0 * self.figures.plain)
    }
}
