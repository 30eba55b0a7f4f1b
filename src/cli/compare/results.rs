//! The finished cells: their tables, and where their proofs disagree.

use indexmap::IndexMap;

use super::matches;
use super::table::{Entry, Table};
use crate::Limits;
use crate::cli::record::{Record, mean_and_margin, quoted_title, written};
use crate::cli::words::{bytes, grouped, number, seconds};

/// More different scores than this are shown as this many thresholds.
const MOST_SCORES: usize = 10;

pub(super) struct Results {
    pub records: Vec<Record>,
    /// Those that the user gave.
    pub limits: Limits,
    /// The share by which rounding may change a cost.
    pub drift: f64,
}

impl Record {
    /// The cost, or the reward negated, so that less is always better.
    pub(super) fn loss(&self) -> Option<f64> {
        self.worth()?.as_f64().map(|worth| if self.reward.is_some() { -worth } else { worth })
    }

    pub(super) fn score_value(&self) -> Option<f64> {
        self.score.as_ref()?.as_f64()
    }

    /// Whether the cell came to an answer, which may be that there is no route.
    pub(super) fn is_finished(&self) -> bool {
        matches!(&self.status[..], "solved" | "unsolvable" | "played")
    }

    pub(super) fn is_proved(&self) -> bool {
        self.status == "unsolvable" || self.proof.as_ref().is_some_and(|proof| proof != "none")
    }

    fn outcome(&self) -> String {
        self.reason.as_ref().map_or(self.status.clone(), |reason| format!("{} ({reason})", self.status))
    }

    /// Why this cell's proof cannot stand beside the other's route.
    pub(super) fn refuted_by(&self, other: &Self, drift: f64) -> Option<String> {
        let (worth, has_rewards) = (other.worth()?, other.reward.is_some());
        let is_beaten = |claim: &&serde_json::Number| {
            let (greater, less) = if has_rewards { (worth, *claim) } else { (*claim, worth) };
            match (greater.as_i128(), less.as_i128()) {
                (Some(greater), Some(less)) => greater > less,
                _ => greater.as_f64() > less.as_f64().map(|less| less + less.abs() * drift),
            }
        };
        let beaten = |claim: &Option<serde_json::Number>| claim.as_ref().filter(is_beaten).map(written);
        let claim = match self.proof.as_deref() {
            _ if self.status == "unsolvable" => "there is no route".to_owned(),
            Some("cheapest") => format!("the cheapest route costs {}", beaten(&self.cost)?),
            Some("most_reward") => format!("the best route earns {}", beaten(&self.reward)?),
            Some("fewest_moves") if self.moves.len() > other.moves.len() => {
                format!("a route needs {} moves", self.moves.len())
            }
            _ if has_rewards => format!("no route earns more than {}", beaten(&self.upper_bound)?),
            _ => format!("any route costs at least {}", beaten(&self.lower_bound)?),
        };
        Some(format!(
            "{} proved that {claim}, but {} found one of {} moves and {} {}",
            self.engine,
            other.engine,
            other.moves.len(),
            other.measure(),
            written(worth)
        ))
    }
}

fn is_least(value: f64, among: impl Iterator<Item = f64>) -> bool {
    value <= among.fold(f64::INFINITY, f64::min) * (1.0 + 1e-9)
}

impl Results {
    pub fn is_game(&self) -> bool {
        self.records.iter().any(|record| record.seed.is_some())
    }

    pub fn is_match(&self) -> bool {
        self.records.iter().any(|record| record.opponent.is_some())
    }

    pub fn has_rewards(&self) -> bool {
        self.records.iter().any(|record| record.reward.is_some() || record.upper_bound.is_some())
    }

    /// What routes are measured by, and what the best has.
    fn measure(&self) -> (&'static str, &'static str) {
        if self.has_rewards() { ("reward", "most reward") } else { ("cost", "least cost") }
    }

    /// Whether no other of an instance's `cells` has a better route.
    pub fn has_best_route(&self, cell: &Record, cells: &[Record]) -> bool {
        let least = cells.iter().filter_map(Record::loss).fold(f64::INFINITY, f64::min);
        cell.loss().is_some_and(|loss| loss <= least + least.abs() * self.drift)
    }

    pub fn by_engine(&self) -> IndexMap<&str, Vec<&Record>> {
        let mut engines = IndexMap::<_, Vec<_>>::new();
        self.records.iter().for_each(|record| engines.entry(&record.engine[..]).or_default().push(record));
        engines
    }

    /// The cells of each instance, under its name.
    pub fn by_instance(&self) -> Vec<(String, &[Record])> {
        let groups: Vec<_> = self.records.chunk_by(|a, b| (&a.input, a.instance) == (&b.input, b.instance)).collect();
        let is_numbered = self.records.iter().any(|record| record.instance > 1);
        // The folder that all inputs share says nothing.
        let names = || self.records.iter().filter_map(|record| record.input.as_deref());
        let first = names().next().unwrap_or_default();
        let folders = first.match_indices(std::path::is_separator).map(|(at, _)| &first[..=at]);
        let shared = folders.rev().find(|folder| names().all(|name| name.starts_with(folder))).map_or(0, str::len);
        let name = |cells: &[Record]| {
            let (record, title) = (&cells[0], quoted_title(cells.iter().find_map(|cell| cell.title.as_deref())));
            let input = record.input.as_ref().map_or(&record.puzzle[..], |input| &input[shared..]);
            if is_numbered { format!("{input} #{}{title}", record.instance) } else { format!("{input}{title}") }
        };
        groups.into_iter().map(|cells| (name(cells), cells)).collect()
    }

    /// The crashes and contradictions, each of which makes the exit status 4.
    pub fn alarms(&self) -> Vec<String> {
        let mut alarms = Vec::new();
        for (name, cells) in self.by_instance() {
            for cell in cells {
                if cell.status == "crashed" {
                    alarms.push(format!(
                        "{name}: {}{} crashed: {}",
                        cell.engine,
                        cell.opponent.as_ref().map_or(String::new(), |opponent| format!(" against {opponent}")),
                        cell.error.as_deref().unwrap_or_default()
                    ));
                }
                if let Some(why) = cells.iter().find_map(|other| cell.refuted_by(other, self.drift)) {
                    alarms.push(format!(
                        "{name}: the proofs contradict each other: {why}; `check` finds the usual causes"
                    ));
                }
            }
        }
        alarms
    }

    /// The games that were forfeited, and the proofs that were withdrawn.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = matches::forfeits(&self.records);
        for (name, cells) in self.by_instance() {
            let explain = |cell: &Record| {
                Some(format!("{name}: {} has no proof, because {}", cell.engine, cell.warning.as_ref()?))
            };
            warnings.extend(cells.iter().filter_map(explain));
        }
        warnings
    }

    pub fn tables(&self) -> Vec<Table> {
        match self.records.is_empty() {
            true => Vec::new(),
            false if self.is_match() => matches::tables(&self.records),
            false if self.is_game() => vec![self.game_summary(), self.scores_reached()],
            false => vec![self.cells(), self.route_summary()],
        }
    }

    fn cells(&self) -> Table {
        let group = |(name, cells): (String, &[Record])| {
            let has_best_answer = |cell: &Record| self.has_best_route(cell, cells) || cell.status == "unsolvable";
            let row = |cell: &Record| {
                let effort = |text: String, measure: fn(&Record) -> f64| {
                    let rivals = cells.iter().filter(|cell| has_best_answer(cell)).map(measure);
                    let is_best = has_best_answer(cell) && is_least(measure(cell), rivals);
                    Entry { text: if cell.error.is_some() { "-".to_owned() } else { text }, is_best }
                };
                let bound = || match (&cell.lower_bound, &cell.upper_bound) {
                    (Some(bound), _) => format!(">= {}", written(bound)),
                    (_, Some(bound)) => format!("<= {}", written(bound)),
                    _ => "-".to_owned(),
                };
                vec![
                    name.clone().into(),
                    cell.engine.clone().into(),
                    cell.outcome().into(),
                    Entry {
                        text: cell.worth().map_or_else(bound, written),
                        is_best: cell.worth().is_some() && has_best_answer(cell),
                    },
                    cell.proof.as_deref().unwrap_or("-").into(),
                    effort(grouped(cell.expanded), |cell| cell.expanded as f64),
                    effort(seconds(cell.seconds), |cell| cell.seconds),
                    effort(bytes(cell.peak_bytes), |cell| cell.peak_bytes as f64),
                ]
            };
            cells.iter().map(row).collect()
        };
        Table {
            title: "Results".to_owned(),
            note: format!("* marks the {}, and the least effort among the engines that reached it.", self.measure().1),
            headings: [
                "input",
                "engine",
                "outcome",
                &format!(">{}", self.measure().0),
                "proof",
                ">states",
                ">time",
                ">memory",
            ]
            .map(String::from)
            .into(),
            groups: self.by_instance().into_iter().map(group).collect(),
        }
    }

    fn route_summary(&self) -> Table {
        let mut cheapest = IndexMap::<&str, usize>::new();
        for (_, cells) in self.by_instance() {
            let is_best = |cell: &&Record| self.has_best_route(cell, cells);
            cells.iter().filter(is_best).for_each(|cell| *cheapest.entry(&cell.engine).or_default() += 1);
        }
        let row = |(engine, cells): (&str, Vec<&Record>)| {
            let count = |test: fn(&Record) -> bool| cells.iter().filter(|cell| test(cell)).count();
            let mut row = vec![
                engine.into(),
                format!("{}/{}", count(Record::is_finished), cells.len()).into(),
                count(Record::is_proved).into(),
                cheapest.get(engine).copied().unwrap_or(0).into(),
            ];
            row.extend(total_effort(&cells, 1));
            vec![row]
        };
        Table {
            title: "Summary".to_owned(),
            note:
                "Answered: a route, or a proof that there is none. States and time are totals, and memory is the peak."
                    .to_owned(),
            headings: [
                "engine",
                ">answered",
                ">proved",
                &format!(">{}", self.measure().1),
                ">states",
                ">time",
                ">memory",
            ]
            .map(String::from)
            .into(),
            groups: self.by_engine().into_iter().map(row).collect(),
        }
    }

    fn game_summary(&self) -> Table {
        let engines = self.by_engine();
        let mean = |cells: &[&Record]| scores(cells).iter().sum::<f64>() / scores(cells).len() as f64;
        let best = engines.values().map(|cells| mean(cells)).fold(f64::NEG_INFINITY, f64::max);
        let row = |(engine, cells): (&&str, &Vec<&Record>)| {
            let scores = scores(cells);
            let text = if scores.is_empty() { cells[0].outcome() } else { mean_and_margin(&scores) };
            let played = format!("{}/{}", cells.iter().filter(|cell| cell.is_finished()).count(), cells.len());
            let mut row = vec![engine.into(), played.into(), Entry { text, is_best: mean(cells) == best }];
            row.extend(total_effort(cells, cells.len()));
            vec![row]
        };
        Table {
            title: "Summary".to_owned(),
            note: "* marks the best mean; ± is its 95% interval. States and time are for a mean game. A stopped game counts as it stood.".to_owned(),
            headings: ["engine", ">played", ">mean score", ">states", ">time", ">memory"].map(String::from).into(),
            groups: engines.iter().map(row).collect(),
        }
    }

    fn scores_reached(&self) -> Table {
        let mut levels = scores(&self.records.iter().collect::<Vec<_>>());
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        if levels.len() > MOST_SCORES {
            levels = (0..MOST_SCORES).map(|place| levels[place * (levels.len() - 1) / (MOST_SCORES - 1)]).collect();
        }
        let row = |(engine, cells): (&str, Vec<&Record>)| {
            let reached = |level: &f64| cells.iter().filter(|cell| cell.score_value() >= Some(*level)).count();
            let shares =
                levels.iter().map(|level| format!("{:.0}%", 100.0 * reached(level) as f64 / cells.len() as f64).into());
            vec![std::iter::once(engine.into()).chain(shares).collect()]
        };
        Table {
            title: "Games that reached each score".to_owned(),
            note: String::new(),
            headings: std::iter::once("engine".to_owned())
                .chain(levels.iter().map(|&level| format!(">{}", number(level))))
                .collect(),
            groups: self.by_engine().into_iter().map(row).collect(),
        }
    }
}

pub(super) fn scores(cells: &[&Record]) -> Vec<f64> {
    cells.iter().filter_map(|cell| cell.score_value()).collect()
}

/// The states and the time, each divided by `parts`, and the peak memory.
fn total_effort(cells: &[&Record], parts: usize) -> [Entry; 3] {
    [
        grouped(cells.iter().map(|cell| cell.expanded).sum::<u64>() / parts as u64).into(),
        seconds(cells.iter().map(|cell| cell.seconds).sum::<f64>() / parts as f64).into(),
        bytes(cells.iter().map(|cell| cell.peak_bytes).max().unwrap_or(0)).into(),
    ]
}
