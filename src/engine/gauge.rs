//! What a search by layers shows of itself while it runs.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Effort, LayerProgress};

#[derive(Default)]
pub(crate) struct Gauge {
    /// On disk now.
    pub bytes: AtomicU64,
    pub peak_bytes: AtomicU64,
    layer: Mutex<Option<(LayerProgress, Effort)>>,
}

impl Gauge {
    /// The rate is measured `since` some earlier work. Each of the `processes` is taken to be as quick as this one.
    pub fn show(&self, number: u64, states: u64, since: Effort, processes: usize) {
        if let Ok(mut layer) = self.layer.lock() {
            *layer = Some((LayerProgress { number, states, rate: processes as f64, disk_bytes: 0 }, since));
        }
    }

    pub(super) fn read(&self, now: &Effort) -> Option<LayerProgress> {
        let (layer, since) = (*self.layer.lock().ok()?)?;
        let seconds = now.elapsed.saturating_sub(since.elapsed).as_secs_f64().max(1e-6);
        let rate = layer.rate * now.expanded.saturating_sub(since.expanded) as f64 / seconds;
        Some(LayerProgress { rate, disk_bytes: self.bytes.load(Relaxed), ..layer })
    }
}
