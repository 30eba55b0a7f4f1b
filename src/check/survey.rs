//! What a check has seen and found.

use std::fmt::Arguments;

use super::{Checked, Finding};
use crate::contracts::{Breach, Fault};
use crate::engine::Context;
use crate::machine::{HashMap, HashSet};
use crate::puzzle::Dice;
use crate::registry::{Indexing, NodeId, Table, Values};
use crate::{Puzzle, Reason};

/// How a state was first met.
pub(super) struct Visit<P: Puzzle> {
    pub parent: Option<NodeId>,
    /// `None` at an opening, and for a state that was reached backwards.
    pub mv: Option<P::Move>,
    pub cost: P::Cost,
    pub depth: u32,
    pub is_backward: bool,
    pub is_tested: bool,
}

pub(super) struct Survey<'a, P: Puzzle> {
    pub puzzle: &'a P,
    pub context: &'a Context,
    /// As plain values, since the packing and the dense index are under test.
    pub seen: Table<Values<P::State>, Visit<P>>,
    /// Each move as its target, its source and its cost. Empty for a game of chance.
    pub edges: Vec<(NodeId, NodeId, P::Cost)>,
    pub goals: Vec<NodeId>,
    /// The state with each dense index.
    pub indexed: HashMap<usize, NodeId>,
    /// The state with each key of a game.
    pub keyed: HashMap<u64, NodeId>,
    /// What `Reverse::goals` gives.
    pub listed_goals: HashSet<P::State>,
    /// The state to blame for a panic.
    pub current: Option<NodeId>,
    /// A state whose moves a limit has kept from being recorded.
    pub unfinished: Option<NodeId>,
    pub dice: Dice,
    pub states_with_route: u64,
    pub tested: u64,
    pub moves: u64,
    pub has_skipped: bool,
    /// Faults before warnings, and each in the order of `Fault`.
    findings: Vec<Finding<P::State, P::Move>>,
}

impl<'a, P: Puzzle> Survey<'a, P> {
    pub fn new(puzzle: &'a P, context: &'a Context) -> Self {
        Self {
            puzzle,
            context,
            seen: Table::new(Values::new(), Indexing::Ids, &context),
            edges: Vec::new(),
            goals: Vec::new(),
            indexed: HashMap::default(),
            keyed: HashMap::default(),
            listed_goals: HashSet::default(),
            current: None,
            unfinished: None,
            dice: Dice::new(context.seed()),
            states_with_route: 0,
            tested: 0,
            moves: 0,
            has_skipped: false,
            findings: Vec::new(),
        }
    }

    pub fn state(&self, id: NodeId) -> P::State {
        self.seen.state(id).into_owned()
    }

    pub fn visit(&self, id: NodeId) -> &Visit<P> {
        &self.seen.data()[id.index()]
    }

    /// Whether all the moves from this state are recorded.
    pub fn is_expanded(&self, id: NodeId) -> bool {
        let visit = self.visit(id);
        visit.is_tested && !visit.is_backward && self.unfinished != Some(id)
    }

    /// A node and its ancestors, nearest first.
    pub fn line_from(&self, id: Option<NodeId>) -> impl Iterator<Item = NodeId> {
        std::iter::successors(id, |&id| self.visit(id).parent)
    }

    /// Counts a fault at a state. Only the first of its kind is written out.
    pub fn report(&mut self, fault: Fault, id: NodeId, detail: Arguments<'_>) {
        self.report_at(fault, Some(id), detail);
    }

    /// Counts the breach that a test of a state has found, if any.
    pub fn note(&mut self, id: NodeId, tested: Result<(), Breach>) {
        if let Err(Breach { fault, detail }) = tested {
            self.report(fault, id, format_args!("{detail}"));
        }
    }

    #[cold]
    pub fn report_at(&mut self, fault: Fault, id: Option<NodeId>, detail: Arguments<'_>) {
        let rank = |fault: Fault| (fault.is_warning(), fault);
        let place = self.findings.partition_point(|known| rank(known.fault) < rank(fault));
        if let Some(known) = self.findings.get_mut(place).filter(|known| known.fault == fault) {
            known.count += 1;
            return;
        }
        let mut finding =
            Finding { fault, detail: detail.to_string(), states: Vec::new(), moves: Vec::new(), count: 1 };
        for id in self.line_from(id) {
            finding.states.push(self.state(id));
            finding.moves.extend(self.visit(id).mv.clone());
        }
        finding.states.reverse();
        finding.moves.reverse();
        if id.is_some_and(|id| self.visit(id).is_backward) {
            finding.detail += " (found by going back from a goal)";
        }
        self.findings.insert(place, finding);
    }

    pub fn finish(self, stopped: Option<Reason>) -> Checked<P::State, P::Move> {
        Checked {
            findings: self.findings,
            states: self.tested,
            moves: self.moves,
            states_with_route: self.states_with_route,
            has_opponent: self.puzzle.opponent().is_some(),
            stopped: stopped.or(self.has_skipped.then_some(Reason::Incomplete)),
        }
    }
}
