//! The CSV file and the page.

use std::collections::HashSet;

use super::advice::Advice;
use super::plots;
use super::results::Results;
use crate::cli::svg::escaped;
use crate::cli::words::{bytes, counted, grouped, number, seconds};

const COLUMNS: [&str; 25] = [
    "puzzle",
    "engine",
    "input",
    "instance",
    "seed",
    "status",
    "reason",
    "lower_bound",
    "moves",
    "cost",
    "proof",
    "score",
    "expected_score",
    "expanded",
    "generated",
    "seconds",
    "peak_bytes",
    "error",
    "warning",
    "title",
    "reward",
    "upper_bound",
    "opponent",
    "side",
    "forfeit",
];

/// The fields of `--json`, with the number of moves in place of their list.
pub(super) fn csv(results: &Results) -> Vec<u8> {
    let mut table = csv::Writer::from_writer(Vec::new());
    let _ = table.write_record(COLUMNS);
    for record in &results.records {
        let fields = serde_json::to_value(record).unwrap_or_default();
        let _ = table.write_record(COLUMNS.map(|column| match &fields[column] {
            serde_json::Value::Null => String::new(),
            serde_json::Value::Array(moves) => moves.len().to_string(),
            // A spreadsheet would run these as formulas.
            serde_json::Value::String(text)
                if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']) =>
            {
                format!("'{text}")
            }
            serde_json::Value::String(text) => text.clone(),
            number => number.to_string(),
        }));
    }
    table.into_inner().unwrap_or_default()
}

pub(super) fn html(results: &Results, alarms: &[String], advice: Option<&Advice>) -> String {
    let puzzle = escaped(results.records.first().map_or("no results", |record| &record.puzzle));
    let limits = results.limits;
    let limits = [
        limits.time.map(|time| seconds(time.as_secs_f64())),
        limits.memory.map(bytes),
        limits.nodes.map(|nodes| format!("{} states", grouped(nodes))),
        limits.depth.map(|depth| format!("depth {depth}")),
        limits.cost.map(|most| format!("cost {}", number(most.to_f64()))),
        limits.steps.map(|steps| counted(steps, "step")),
    ];
    let limits = Some(limits.into_iter().flatten().collect::<Vec<_>>().join(", ")).filter(|limits| !limits.is_empty());
    let names = results.records.iter().flat_map(|record| record.opponent.iter().chain([&record.engine]));
    let engines = counted(HashSet::<_>::from_iter(names).len() as u64, "engine");
    let count = if results.is_match() { results.records.len() } else { results.by_instance().len() };
    let instances = counted(count as u64, if results.is_game() { "game" } else { "instance" });
    let limits = limits.map_or("under the default limits".to_owned(), |limits| format!("each within {limits}"));

    let mut body = format!("<h1>{puzzle}: engines compared</h1>\n<p>{engines} on {instances}, {limits}.</p>\n");
    body.extend(alarms.iter().map(|alarm| format!("<p class=\"alarm\">{}</p>\n", escaped(alarm))));
    body.extend(advice.map(Advice::as_html));
    // The summary comes before the plots, and the long table after them.
    let (summaries, others): (Vec<_>, Vec<_>) =
        results.tables().into_iter().partition(|table| table.title == "Summary");
    body.extend(summaries.iter().map(|table| table.as_html()));
    body.extend((!results.is_match()).then(|| plots::figures(results)));
    body.extend(others.iter().map(|table| table.as_html()));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{puzzle}: engines compared</title>\n<style>\n{}</style>\n</head>\n<body>\n{body}</body>\n</html>\n",
        include_str!("page.css")
    )
}
