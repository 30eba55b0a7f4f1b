//! The figures of a state space, as JSON and as text.

use serde::Serialize;
use serde_json::value::RawValue;

use super::outcome::word;
use super::words::{counted, grouped, printable};
use crate::graph::StateSpace;
use crate::puzzle::{Outcome, Side};

/// Deeper spaces share a bar between several depths.
const MOST_BARS: usize = 60;
const LONGEST_BAR: u64 = 50;

/// A line of `--json`.
#[derive(Default, Serialize)]
pub(super) struct Figures {
    pub puzzle: &'static str,
    pub input: Option<String>,
    pub instance: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    states: usize,
    edges: usize,
    goals: usize,
    dead_ends: usize,
    layers: Vec<u64>,
    /// Its digits, however many.
    shortest_routes: Box<RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fewest_moves: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    farthest_state: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    farthest_moves: Option<usize>,
    #[serde(flatten)]
    game: Option<Outcomes>,
}

/// Of a game with an opponent: the outcome of its start, and how many states have each winner.
#[derive(Serialize)]
struct Outcomes {
    #[serde(skip)]
    start: Option<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: Option<u32>,
    first_wins: usize,
    second_wins: usize,
    draws: usize,
}

impl Figures {
    pub fn of<S, M>(
        space: &StateSpace<S, M>,
        write_state: impl Fn(&S) -> String,
        winners: &[Option<Option<Side>>],
    ) -> Self {
        let count = |winner| winners.iter().filter(|&&own| own == Some(winner)).count();
        Self {
            game: space.outcomes.first().map(|&start| Outcomes {
                start,
                outcome: start.map(word),
                plies: start.and_then(Outcome::plies),
                first_wins: count(Some(Side::First)),
                second_wins: count(Some(Side::Second)),
                draws: count(None),
            }),
            status: match (space.stopped, space.goals.is_empty() && winners.is_empty()) {
                (Some(_), _) => "stopped",
                (None, true) => "unsolvable",
                (None, false) => "solved",
            },
            reason: space.stopped.map(|reason| reason.to_string()),
            states: space.graph.node_count(),
            edges: space.graph.edge_count(),
            goals: space.goals.len(),
            dead_ends: space.dead_ends.len(),
            layers: space.layers.clone(),
            shortest_routes: RawValue::from_string(space.shortest_routes.to_string()).unwrap_or_default(),
            fewest_moves: space.route.as_ref().map(Vec::len),
            farthest_state: space.farthest.map(|(node, _)| write_state(&space.graph[node])),
            farthest_moves: space.farthest.map(|(_, moves)| moves),
            ..Self::default()
        }
    }

    pub fn text(&self) -> String {
        let at_least = if self.reason.is_some() { "at least " } else { "" };
        let mut text = String::new();
        let kinds = match &self.game {
            Some(game) => {
                &[("first side wins", game.first_wins), ("second side wins", game.second_wins), ("draws", game.draws)][..]
            }
            None => &[("goals", self.goals), ("dead ends", self.dead_ends)],
        };
        for &(name, count) in [("states", self.states), ("edges", self.edges)].iter().chain(kinds) {
            text += &format!("{name:<16} {at_least}{}\n", grouped(count as u64));
        }
        if let Some(game) = &self.game {
            let start = game.start.map_or("unknown".to_owned(), |outcome| format!("{outcome} for the side to move"));
            return format!("{text}outcome          {start}\n\n{}", histogram(&self.layers, None));
        }
        let length = self.fewest_moves.map_or(String::new(), |moves| format!(", of {}", counted(moves as u64, "move")));
        text += &format!("shortest routes  {at_least}{}{length}\n", self.shortest_routes);
        if let Some((state, moves)) = self.farthest_state.as_ref().zip(self.farthest_moves) {
            text += &format!("farthest state   {} from a goal:\n", counted(moves as u64, "move"));
            text.extend(state.lines().map(|line| format!("{:17}{}\n", "", printable(line))));
        }
        text + "\n" + &histogram(&self.layers, self.fewest_moves)
    }
}

/// A bar for each depth.
pub(super) fn histogram(layers: &[u64], nearest_goal: Option<usize>) -> String {
    let each = layers.len().div_ceil(MOST_BARS).max(1);
    let bars: Vec<u64> = layers.chunks(each).map(|layers| layers.iter().sum()).collect();
    let most = bars.iter().copied().max().unwrap_or(1);
    let (depth_width, count_width) =
        (if each == 1 { 5 } else { 2 * layers.len().to_string().len() + 1 }, grouped(most).len().max(6));
    let mut text = format!("{:>depth_width$}  {:>count_width$}\n", "depth", "states");
    for (place, &count) in bars.iter().enumerate() {
        let (first, last) = (place * each, ((place + 1) * each).min(layers.len()) - 1);
        let depths = if first == last { first.to_string() } else { format!("{first}-{last}") };
        let bar = "█".repeat((count * LONGEST_BAR).div_ceil(most) as usize);
        let mark =
            if nearest_goal.is_some_and(|moves| (first..=last).contains(&moves)) { " <- nearest goal" } else { "" };
        text += &format!("{depths:>depth_width$}  {:>count_width$} {bar}{mark}\n", grouped(count));
    }
    text
}
