//! What a count of states and a count of routes both print.

use serde::Serialize;

use super::catalog::Visit;
use super::record::json_line;
use super::words::{bytes, counted, seconds};
use crate::{Effort, Reason};

#[derive(Serialize)]
struct Line<'a, F> {
    puzzle: &'static str,
    input: Option<&'a str>,
    instance: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(flatten)]
    figures: F,
    expanded: u64,
    generated: u64,
    seconds: f64,
    peak_bytes: u64,
    disk_bytes: u64,
}

/// A line of `--json`, with the fields of the count's own `figures`.
pub(super) fn count_line(
    visit: &Visit<'_>,
    stopped: Option<Reason>,
    figures: impl Serialize,
    effort: Effort,
) -> String {
    json_line(&Line {
        puzzle: visit.puzzle_name,
        input: visit.input_name.as_deref(),
        instance: visit.number,
        title: visit.instance.title(),
        status: if stopped.is_some() { "stopped" } else { "counted" },
        reason: stopped.map(|reason| reason.to_string()),
        figures,
        expanded: effort.expanded,
        generated: effort.generated,
        seconds: effort.elapsed.as_secs_f64(),
        peak_bytes: effort.peak_bytes,
        disk_bytes: effort.disk_bytes,
    })
}

/// For the line of summary.
pub(super) fn effort_in_words(effort: Effort) -> String {
    format!(
        "{} expanded, {}, {}, {} on disk",
        counted(effort.expanded, "state"),
        seconds(effort.elapsed.as_secs_f64()),
        bytes(effort.peak_bytes),
        bytes(effort.disk_bytes),
    )
}
