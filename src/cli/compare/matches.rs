//! The results of matches between engines.

use indexmap::IndexMap;

use super::table::{Entry, Table};
use crate::cli::record::Record;
use crate::cli::words::counted;
use crate::engine::Match;

/// Each pair of engines, by their places. An engine that is alone plays itself.
pub(super) fn pairings(engines: usize) -> Vec<[usize; 2]> {
    let pairs = (0..engines).flat_map(|first| (first + 1..engines).map(move |second| [first, second]));
    if engines == 1 { vec![[0, 0]] } else { pairs.collect() }
}

/// The two engines of each finished game, and the first one's points.
fn games(records: &[Record]) -> impl Iterator<Item = (&str, &str, f64)> {
    records.iter().filter_map(|record| Some((&record.engine[..], record.opponent.as_deref()?, record.score_value()?)))
}

/// Each engine's games against all others, the best score first.
fn standings(records: &[Record]) -> IndexMap<&str, Match> {
    let mut standings = IndexMap::<_, Match>::new();
    for (engine, opponent, points) in games(records) {
        standings.entry(engine).or_default().add(points);
        if opponent != engine {
            standings.entry(opponent).or_default().add(1.0 - points);
        }
    }
    standings.sort_by(|_, a, _, b| b.score().total_cmp(&a.score()));
    standings
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn interval(results: &Match) -> String {
    format!("{} to {}", percent(*results.interval().start()), percent(*results.interval().end()))
}

fn table(title: &str, note: &str, names: &[&str], rows: Vec<(Vec<&str>, Match, bool)>) -> Table {
    let row = |(names, results, is_best): (Vec<&str>, Match, bool)| {
        let counts = [results.games(), results.wins, results.draws, results.losses].map(Entry::from);
        let score = [Entry { text: percent(results.score()), is_best }, interval(&results).into()];
        vec![names.into_iter().map(Entry::from).chain(counts).chain(score).collect()]
    };
    let figures = [">games", ">won", ">drawn", ">lost", ">score", ">95% interval"];
    Table {
        title: title.to_owned(),
        note: note.to_owned(),
        headings: names.iter().chain(&figures).map(|&heading| heading.to_owned()).collect(),
        groups: rows.into_iter().map(row).collect(),
    }
}

pub(super) fn tables(records: &[Record]) -> Vec<Table> {
    let mut pairs = IndexMap::<_, Match>::new();
    games(records).for_each(|(engine, opponent, points)| pairs.entry([engine, opponent]).or_default().add(points));
    let standings = standings(records);
    let best = standings.first().map(|(_, results)| results.score());
    vec![
        table(
            "Matches",
            "Games come in pairs that begin alike, with the sides swapped. A draw is worth half of a win.",
            &["engine", "opponent"],
            pairs.into_iter().map(|(names, results)| (names.to_vec(), results, false)).collect(),
        ),
        table(
            "Summary",
            "* marks the best score.",
            &["engine"],
            standings
                .into_iter()
                .map(|(engine, results)| (vec![engine], results, Some(results.score()) == best))
                .collect(),
        ),
    ]
}

/// Who lost games by having no move.
pub(super) fn forfeits(records: &[Record]) -> Vec<String> {
    let mut counts = IndexMap::<_, u64>::new();
    for record in records {
        if let Some((reason, opponent)) = record.forfeit.as_ref().zip(record.opponent.as_ref()) {
            *counts
                .entry((if record.score_value() == Some(0.0) { &record.engine } else { opponent }, reason))
                .or_default() += 1;
        }
    }
    let line = |((engine, reason), count)| {
        format!("{engine} lost {} by stopping without a move ({reason})", counted(count, "game"))
    };
    counts.into_iter().map(line).collect()
}

/// The engine with the best score, and why.
pub(super) fn winner(records: &[Record]) -> Option<(String, String)> {
    let standings = standings(records);
    let (engine, best) = standings.first()?;
    let is_near = |other: &Match| other.interval().end() >= best.interval().start();
    let doubt = standings.get_index(1).filter(|(_, second)| is_near(second)).map_or(String::new(), |(second, _)| {
        format!(" That interval overlaps that of {second}; more --games would narrow both.")
    });
    let why = format!("Use {engine}. It had the best score, {} ({}).{doubt}", percent(best.score()), interval(best));
    Some(((*engine).to_owned(), why))
}
