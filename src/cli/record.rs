//! A report without its types: a line of `--json`.

use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::outcome::{described, word};
use super::words::{bytes, counted, number, printable, seconds};
use crate::engine::PartialRoute;
use crate::puzzle::{Amount, Outcome};
use crate::{Cost, Report, Status};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub puzzle: String,
    pub engine: String,
    pub input: Option<String>,
    pub instance: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lower_bound: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upper_bound: Option<Number>,
    pub moves: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Number>,
    /// In place of the cost, if the puzzle maximises.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reward: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_so_far: Option<BestSoFar>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closest: Option<Partial>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_score: Option<f64>,
    /// Of a game with an opponent, for the side to move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plies: Option<u32>,
    /// The bounds on an outcome that is not proved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_worst: Option<Bound>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_best: Option<Bound>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evaluation: Option<f64>,
    /// All of those in words.
    #[serde(skip)]
    pub known: Option<String>,
    /// In a match: the other engine, this one's side, and the limit that left the loser without a move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// What `Auto` ran, and why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chosen: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chosen_because: Option<String>,
    pub expanded: u64,
    pub generated: u64,
    pub seconds: f64,
    pub peak_bytes: u64,
    pub disk_bytes: u64,
    /// Under `compare`, what became of a cell whose status is `crashed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Bound {
    outcome: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: Option<u32>,
}

/// The route that a stopped search had found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct BestSoFar {
    pub moves: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reward: Option<Number>,
}

impl BestSoFar {
    pub fn summary(&self) -> String {
        let worth = match &self.reward {
            Some(reward) => format!("earns {}, and is not proved best", written(reward)),
            None => {
                format!("costs {}, and is not proved cheapest", self.cost.as_ref().map(written).unwrap_or_default())
            }
        };
        format!("the best route so far {worth}: {}", printable(&self.moves.join(" ")))
    }
}

/// A route that reaches no goal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Partial {
    pub partial: bool,
    pub moves: Vec<String>,
    pub cost: Option<Number>,
    /// Null if the puzzle says that no goal can be reached from there.
    pub guess: Option<Number>,
}

impl Partial {
    pub fn new<S, M, C: Cost>(route: &PartialRoute<S, M, C>, moves: Vec<String>) -> Self {
        let guess = cost_number(route.guess).filter(|_| route.guess < C::INFINITE);
        Self { partial: true, moves, cost: cost_number(route.cost), guess }
    }

    pub fn summary(&self) -> String {
        let mut text = format!("partial route, which reaches no goal: {}", counted(self.moves.len() as u64, "move"));
        text.extend(self.cost.iter().map(|cost| format!(", cost {}", written(cost))));
        text.extend(self.guess.iter().map(|guess| format!(", to a state whose guess is {}", written(guess))));
        text
    }
}

/// With the digits that it prints, so an `f32` gains none.
pub(super) fn cost_number<C: Cost>(cost: C) -> Option<Number> {
    match cost.amount() {
        Amount::Integer(whole) => Number::from_i128(whole),
        Amount::Float(_) => Number::from_f64(cost.to_string().parse().ok()?),
    }
}

/// A title as it follows an instance's number.
pub(super) fn quoted_title(title: Option<&str>) -> String {
    title.map(|title| format!(" \"{}\"", printable(title))).unwrap_or_default()
}

impl Record {
    pub fn new<S, M, C: Cost>(report: &Report<S, M, C>, moves: Vec<String>) -> Self {
        let score = |score: f64| {
            if score == score as i64 as f64 { Some((score as i64).into()) } else { Number::from_f64(score) }
        };
        let open = report.bounds.as_ref().filter(|_| report.outcome.is_none());
        let bound = |outcome: &Outcome| Bound { outcome: word(*outcome).to_owned(), plies: outcome.plies() };
        Self {
            outcome: report.outcome.map(|outcome| word(outcome).to_owned()),
            plies: report.outcome.and_then(Outcome::plies),
            at_worst: open.map(|bounds| bound(bounds.start())),
            at_best: open.map(|bounds| bound(bounds.end())),
            evaluation: report.evaluation,
            known: report.bounds.as_ref().map(|bounds| described(bounds, report.evaluation)),
            status: report.status.to_string(),
            reason: if let Status::Stopped(reason) = report.status { Some(reason.to_string()) } else { None },
            lower_bound: report.lower_bound.and_then(cost_number),
            upper_bound: report.upper_bound.and_then(cost_number),
            moves,
            cost: report.cost.and_then(cost_number),
            proof: (report.cost.is_some() || report.bounds.is_some()).then(|| report.proof.to_string()),
            warning: report.warning.clone(),
            score: report.score.and_then(score),
            expected_score: report.expected_score,
            chosen: report.chosen.as_ref().map(|choice| choice.engine.clone()),
            chosen_because: report.chosen.as_ref().map(|choice| choice.reason.clone()),
            expanded: report.effort.expanded,
            generated: report.effort.generated,
            seconds: report.effort.elapsed.as_secs_f64(),
            peak_bytes: report.effort.peak_bytes,
            disk_bytes: report.effort.disk_bytes,
            ..Self::default()
        }
    }

    /// The same for a puzzle that maximises, whose sums are rewards.
    pub fn with_rewards(self) -> Self {
        let best_so_far = self.best_so_far.map(|route| BestSoFar { cost: None, reward: route.cost, ..route });
        Self { cost: None, reward: self.cost, best_so_far, ..self }
    }

    /// The same in whole units, if the puzzle counts in parts of one.
    pub fn divided_by(mut self, denominator: u64) -> Self {
        let mut sums = vec![&mut self.cost, &mut self.reward, &mut self.lower_bound, &mut self.upper_bound];
        sums.extend(self.best_so_far.iter_mut().flat_map(|route| [&mut route.cost, &mut route.reward]));
        sums.extend(self.closest.iter_mut().flat_map(|route| [&mut route.cost, &mut route.guess]));
        for sum in sums.into_iter().filter(|_| denominator > 1) {
            *sum = sum.as_ref().and_then(|sum| Number::from_f64(sum.as_f64()? / denominator as f64));
        }
        self
    }

    /// The route's cost or its reward.
    pub fn worth(&self) -> Option<&Number> {
        self.cost.as_ref().or(self.reward.as_ref())
    }

    /// What that is called.
    pub fn measure(&self) -> &'static str {
        if self.reward.is_some() { "reward" } else { "cost" }
    }

    /// `description` says what was read.
    pub fn summary(&self, description: Option<&str>) -> String {
        let moves = counted(self.moves.len() as u64, "move");
        let mut outcome = self.status.clone();
        outcome.extend(self.reason.iter().map(|reason| format!(" ({reason})")));
        if let Some(worth) = self.worth() {
            let proof = match self.proof.as_deref() {
                Some("cheapest") => "proved cheapest",
                Some("fewest_moves") => "proved fewest moves",
                Some("most_reward") => "proved best",
                _ if self.reward.is_some() => "not proved best",
                _ => "not proved shortest",
            };
            outcome += &format!(": {moves}, {} {}, {proof}", self.measure(), written(worth));
        }
        if let Some(known) = &self.known {
            let best = self.moves.first().filter(|_| self.outcome.is_none());
            outcome +=
                &best.map_or(":".to_owned(), |best| format!(": best move so far {}, not proved;", printable(best)));
            outcome += &format!(" {known} for the side to move");
        }
        let lead = if self.worth().is_some() { ";" } else { ":" };
        outcome
            .extend(self.lower_bound.iter().map(|bound| format!("{lead} any route costs at least {}", written(bound))));
        outcome
            .extend(self.upper_bound.iter().map(|bound| format!("{lead} no route earns more than {}", written(bound))));
        outcome.extend(self.score.iter().map(|score| format!(": score {} after {moves}", written(score))));
        outcome.extend(self.expected_score.iter().map(|&mean| format!(", perfect play expects {}", number(mean))));
        outcome.extend(description.map(|description| format!("; {description}")));
        let effort = [counted(self.expanded, "state") + " expanded", seconds(self.seconds), bytes(self.peak_bytes)];
        let on_disk = if self.disk_bytes > 0 { format!(", {} on disk", bytes(self.disk_bytes)) } else { String::new() };
        format!("{outcome} ({}, {}{on_disk})", self.engine, effort.join(", "))
    }
}

/// A number as people read it.
pub(super) fn written(value: &Number) -> String {
    value.as_f64().filter(|_| value.is_f64()).map_or_else(|| value.to_string(), number)
}

pub(super) fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default() + "\n"
}

/// The mean of some scores and the half-width of its 95% interval, which takes at least two.
pub(super) fn mean_and_margin(scores: &[f64]) -> String {
    let count = scores.len() as f64;
    let mean = scores.iter().sum::<f64>() / count;
    if scores.len() < 2 {
        return number(mean);
    }
    let freedom = count - 1.0;
    let t = distrs::StudentsT::ppf(0.975, freedom);
    let variance = scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / freedom;
    format!("{mean:.3} ± {:.3}", t * (variance / count).sqrt())
}

#[test]
fn the_interval_follows_students_t() {
    assert_eq!(mean_and_margin(&[1.0, 2.0, 3.0]), "2.000 ± 2.484");
    let alternating: Vec<f64> = (0..20).map(|game| f64::from(game % 2) * 10.0).collect();
    assert_eq!(mean_and_margin(&alternating), "5.000 ± 2.401"); // t = 2.093
}
