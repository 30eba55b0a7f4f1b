//! Which engine to use.

use indexmap::IndexMap;

use super::matches;
use super::results::{Results, scores};
use crate::cli::console::BOLD;
use crate::cli::svg::escaped;
use crate::cli::words::{number, printable, seconds};

/// Times that differ by less than this share, plus this many seconds an instance, are taken for equal.
const NOISE: (f64, f64) = (0.1, 0.0005);

pub(super) struct Advice {
    /// `None` if no engine had an answer.
    pub engine: Option<String>,
    why: String,
}

#[derive(Default)]
struct Standing {
    /// What it answered, where it had the least cost, and what it proved. For a game: what it played.
    counts: [usize; 3],
    mean_score: f64,
    seconds: f64,
    expanded: u64,
    /// Whether it crashed, or another's route refuted its proof.
    is_faulty: bool,
}

/// `None` if nothing ran.
pub(super) fn advise(results: &Results) -> Option<Advice> {
    if results.is_match() {
        return matches::winner(&results.records).map(|(engine, why)| Advice { engine: Some(engine), why });
    }
    let instances = results.by_instance();
    let mut standings = IndexMap::<&str, Standing>::new();
    for (_, cells) in &instances {
        for cell in *cells {
            let standing = standings.entry(&cell.engine).or_default();
            let is_best = results.has_best_route(cell, cells) || cell.status == "unsolvable";
            for (count, holds) in standing.counts.iter_mut().zip([cell.is_finished(), is_best, cell.is_proved()]) {
                *count += usize::from(holds);
            }
            standing.seconds += cell.seconds;
            standing.expanded += cell.expanded;
            standing.is_faulty |=
                cell.status == "crashed" || cells.iter().any(|other| cell.refuted_by(other, results.drift).is_some());
        }
    }
    for (engine, cells) in results.by_engine() {
        let scores = scores(&cells);
        standings[engine].mean_score = scores.iter().sum::<f64>() / scores.len().max(1) as f64;
    }
    standings.first()?;
    standings.retain(|_, standing| !standing.is_faulty && standing.counts[0] > 0);

    let quality = |standing: &Standing| (standing.mean_score, standing.counts);
    let Some(best) = standings.values().map(quality).reduce(|a, b| if b > a { b } else { a }) else {
        let why = "No engine can be recommended: none had a sound answer within the limits.".to_owned();
        return Some(Advice { engine: None, why });
    };
    standings.retain(|_, standing| quality(standing) == best);
    let (rivals, quickest) =
        (standings.len() - 1, standings.values().map(|standing| standing.seconds).fold(f64::INFINITY, f64::min));
    standings.retain(|_, standing| standing.seconds <= quickest * (1.0 + NOISE.0) + NOISE.1 * instances.len() as f64);
    let (engine, standing) = standings.iter().min_by_key(|(_, standing)| standing.expanded)?;

    let [answered, least, proved] = standing.counts;
    let mut why = match results.is_game() {
        true => format!("Use {engine}. It had the best mean score, {}.", number(standing.mean_score)),
        false => format!(
            "Use {engine}. It answered {answered} of {}, with the best answer to {least} and a proof of {proved}, in {}.",
            instances.len(),
            seconds(standing.seconds)
        ),
    };
    if rivals > 0 {
        why += " No engine that did as well was clearly quicker.";
    }
    Some(Advice { engine: Some((*engine).to_owned()), why })
}

impl Advice {
    pub fn on_terminal(&self) -> String {
        let line = self
            .engine
            .as_ref()
            .map(|engine| format!("For the config:\n    {BOLD}engine: {},{BOLD:#}\n", printable(engine)));
        format!("\n{}\n{}", printable(&self.why), line.unwrap_or_default())
    }

    pub fn as_html(&self) -> String {
        let line =
            self.engine.as_ref().map(|engine| format!(" For the config: <code>engine: {},</code>", escaped(engine)));
        format!("<p>{}{}</p>\n", escaped(&self.why), line.unwrap_or_default())
    }
}
