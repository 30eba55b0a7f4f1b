//! What a search by layers shows of itself while it runs.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Effort, LayerProgress, Slowest};
use crate::machine::lock;

/// How far one process has got.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Pace {
    /// The timestamps of the cluster's dataflow that it has begun.
    pub time: u64,
    /// The part of its share of the layer that it has expanded.
    pub expanded: f64,
    pub has_merged: bool,
    /// States expanded each second.
    rate: f64,
}

#[derive(Default)]
struct Shown {
    /// The layer's number and states, and the work from which the rate is measured.
    layer: Option<(u64, u64, Effort)>,
    rank: usize,
    own: Pace,
    peers: BTreeMap<usize, Pace>,
}

#[derive(Default)]
pub(crate) struct Gauge {
    /// On disk now.
    pub bytes: AtomicU64,
    pub peak_bytes: AtomicU64,
    shown: Mutex<Shown>,
}

impl Gauge {
    /// The process of this `rank` begins a layer. The rate is measured `since` some earlier work.
    pub fn show(&self, number: u64, states: u64, since: Effort, rank: usize) {
        let shown = &mut *lock(&self.shown);
        (shown.layer, shown.rank) = (Some((number, states, since)), rank);
        shown.own = Pace { time: shown.own.time, ..Pace::default() };
    }

    pub fn update(&self, change: impl FnOnce(&mut Pace)) {
        change(&mut lock(&self.shown).own);
    }

    pub fn set_pace_of(&self, peer: usize, pace: Pace) {
        lock(&self.shown).peers.insert(peer, pace);
    }

    /// This process's.
    pub fn pace(&self, now: &Effort) -> Pace {
        let Shown { layer, own, .. } = *lock(&self.shown);
        let rate = layer.map_or(0.0, |(.., since)| {
            let seconds = now.elapsed.saturating_sub(since.elapsed).as_secs_f64().max(1e-6);
            now.expanded.saturating_sub(since.expanded) as f64 / seconds
        });
        Pace { rate, ..own }
    }

    pub(super) fn read(&self, now: &Effort) -> Option<LayerProgress> {
        let (own, shown) = (self.pace(now), lock(&self.shown));
        let (number, states, _) = shown.layer?;
        let all = || shown.peers.iter().chain([(&shown.rank, &own)]);
        let slowest = all().min_by_key(|(_, pace)| (pace.time, pace.expanded.to_bits(), pace.has_merged));
        Some(LayerProgress {
            number,
            states,
            rate: all().map(|(_, pace)| pace.rate).sum(),
            disk_bytes: self.bytes.load(Relaxed),
            slowest: slowest
                .filter(|_| !shown.peers.is_empty())
                .map(|(&rank, pace)| Slowest { rank, expanded: pace.expanded }),
        })
    }
}
