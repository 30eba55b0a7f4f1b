use std::fmt::{self, Debug, Display};

use crate::Reason;
use crate::contracts::Fault;

/// One state that shows a [`Fault`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding<S, M> {
    /// What is wrong.
    pub fault: Fault,
    /// The values that show it.
    pub detail: String,
    /// The states from the start to the one that shows it, which is last. Only that one if it was reached backwards from
    /// a goal, and none if `start` itself panicked.
    pub states: Vec<S>,
    /// The moves between those states.
    pub moves: Vec<M>,
    /// How often this kind of fault was seen.
    pub count: u64,
}

/// What [`check`](super::check) found, and how much it covered. `Display` explains both.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use = "call `assert_sound`, or read the findings"]
pub struct Checked<S, M> {
    /// At most one for each kind of fault, the gravest first.
    pub findings: Vec<Finding<S, M>>,
    /// The states that were tested.
    pub states: u64,
    /// The moves that were tested.
    pub moves: u64,
    /// The states with a known route to a goal, which are those where an overestimate can show. In a game with an opponent, those
    /// of whose outcome something is known.
    pub states_with_route: u64,
    /// Why it did not cover every reachable state. `None` if it did.
    pub stopped: Option<Reason>,
    pub(super) has_opponent: bool,
}

impl<S: Debug, M: Debug> Checked<S, M> {
    /// Whether there is no finding other than warnings.
    pub fn is_sound(&self) -> bool {
        self.findings.iter().all(|finding| finding.fault.is_warning())
    }

    /// Panics with the findings unless [`is_sound`](Checked::is_sound).
    #[track_caller]
    pub fn assert_sound(&self) {
        assert!(self.is_sound(), "{self}");
    }

    /// The whole account, with the caller's way to write a state and a route.
    pub(crate) fn explain(&self, state: &dyn Fn(&S) -> String, moves: &dyn Fn(&[S], &[M]) -> Vec<String>) -> String {
        let mut text = String::new();
        for finding in &self.findings {
            let level = if finding.fault.is_warning() { "warning" } else { "fault" };
            text += &format!("{level}: {} ({} seen)\n  {}\n", finding.fault, finding.count, finding.detail);
            if let Some(last) = finding.states.last() {
                let names = moves(&finding.states, &finding.moves);
                text += &format!("  state: {}\n", state(last).replace('\n', "\n         "));
                text += &format!(
                    "  moves from the start: {}\n",
                    if names.is_empty() { "none".to_owned() } else { names.join(" ") }
                );
            }
            text += &format!("  likely mistake: {}\n", finding.fault.likely_mistake());
        }
        let reach =
            self.stopped.map_or("every reachable state".to_owned(), |reason| format!("part of the space ({reason})"));
        let verdict = if self.is_sound() { "no fault found" } else { "faults found" };
        let known = if self.has_opponent { "a known bound on their outcome" } else { "a known route to a goal" };
        text + &format!(
            "{verdict}; covered {reach}: {} states and {} moves, {} of the states with {known}",
            self.states, self.moves, self.states_with_route
        )
    }
}

impl<S: Debug, M: Debug> Display for Checked<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            &self
                .explain(&|state| format!("{state:?}"), &|_, moves| moves.iter().map(|mv| format!("{mv:?}")).collect()),
        )
    }
}
