//! A replay's verdict without its types: a line of `verify --json`.

use serde::Serialize;
use serde_json::Number;

use super::record::cost_number;
use crate::Cost;
use crate::verify::Verdict;

#[derive(Default, Serialize)]
pub(super) struct Finding {
    pub puzzle: &'static str,
    pub input: Option<String>,
    pub instance: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub status: &'static str,
    /// These are of the legal moves that were made.
    pub length: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reward: Option<Number>,
    pub state: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub illegal_move: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legal_moves: Option<Vec<String>>,
    #[serde(skip)]
    pub text: String,
    /// The illegal move is nothing like the puzzle's moves.
    #[serde(skip)]
    pub is_unreadable: bool,
}

impl Finding {
    pub fn new<S, M, C: Cost>(verdict: &Verdict<S, M, C>, maximizes: bool, write_state: &dyn Fn(&S) -> String) -> Self {
        let route = verdict.legal_part();
        let (status, illegal_move, legal_moves) = match verdict {
            Verdict::Solved(_) => ("solved", None, None),
            Verdict::Short(_) => ("short", None, None),
            Verdict::Illegal { written, legal, .. } => ("illegal", Some(written.clone()), Some(legal.clone())),
        };
        Self {
            status,
            length: route.moves.len(),
            cost: cost_number(route.cost).filter(|_| !maximizes),
            reward: cost_number(route.cost).filter(|_| maximizes),
            state: write_state(&route.states[route.moves.len()]),
            illegal_move,
            legal_moves,
            text: verdict.explain(if maximizes { "reward" } else { "cost" }, write_state),
            ..Self::default()
        }
    }
}
