//! The line that ends a batch.

use indexmap::IndexMap;

use super::record::Record;
use super::words::{counted, grouped, number, seconds};

#[derive(Default)]
pub(super) struct Totals {
    /// The answers of each status, in the order in which those first came.
    statuses: IndexMap<String, u64>,
    /// Whole costs are summed apart, so that their sum is exact.
    whole_cost: i128,
    other_cost: f64,
    has_worth: bool,
    has_rewards: bool,
    expanded: u64,
    seconds: f64,
}

impl Totals {
    pub fn add(&mut self, record: &Record) {
        *self.statuses.entry(record.status.clone()).or_default() += 1;
        self.has_worth |= record.worth().is_some();
        self.has_rewards |= record.reward.is_some();
        match record.worth() {
            Some(cost) if let Some(whole) = cost.as_i128() => self.whole_cost += whole,
            cost => self.other_cost += cost.and_then(|cost| cost.as_f64()).unwrap_or(0.0),
        }
        self.expanded += record.expanded;
        self.seconds += record.seconds;
    }

    /// `errors` counts the inputs and instances that gave no answer.
    pub fn line(&self, errors: u64) -> String {
        let mut counts: Vec<_> =
            self.statuses.iter().map(|(status, &count)| format!("{} {status}", grouped(count))).collect();
        counts.extend((errors > 0).then(|| counted(errors, "error")));
        let measure = if self.has_rewards { "reward" } else { "cost" };
        let cost = match self.other_cost {
            _ if !self.has_worth => String::new(),
            0.0 => format!("; {measure} {}", self.whole_cost),
            other => format!("; {measure} {}", number(other + self.whole_cost as f64)),
        };
        format!(
            "total: {}{cost} ({} expanded, {})",
            counts.join(", "),
            counted(self.expanded, "state"),
            seconds(self.seconds)
        )
    }
}
