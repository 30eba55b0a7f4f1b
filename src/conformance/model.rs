//! One puzzle type over any rules, so that an engine is compiled only once for each type of cost.

use std::fmt::Debug;
use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::rules::{Edge, Offers, Rules};
use crate::engine::Setup;
use crate::puzzle::{Abstraction, ByBytes, Dense, Features, Labels, Packing, Pruning, Reverse, Symmetry};
use crate::{Cost, Engine, Error, Moves, Proof, Puzzle, Solver, Status};

/// What a [`Boxed`] state says that it owns.
pub(super) const BOXED_BYTES: usize = 1000;

/// A report, whatever its types.
#[derive(Debug)]
pub(super) struct Outcome {
    pub status: Status,
    pub proof: Proof,
    pub moves: Vec<Edge>,
    pub cost: Option<f64>,
    pub lower_bound: Option<f64>,
    pub expanded: u64,
    /// The most [`Boxed`] states that existed at once.
    pub most_alive: usize,
}

pub(super) type Solve<'a> = &'a dyn Fn(&dyn Rules, Offers, Setup) -> Result<Outcome, Error>;

/// Runs `engine` on a model with states of type `S` and costs of type `C`.
pub(super) fn solver<S: Node, C: Cost>(
    engine: &impl Engine,
) -> impl Fn(&dyn Rules, Offers, Setup) -> Result<Outcome, Error> {
    move |rules, offers, setup| {
        let mut model = Model::<S, C> { rules, offers, token: Arc::new(()), most_alive: 0.into(), types: PhantomData };
        if engine.misfit(&model).is_some() {
            (model.offers.lacks_reverse, model.offers.lacks_features) = (false, false);
            model.offers.packing |= engine.misfit(&model).is_some();
        }
        let report = Solver::with_setup(engine, setup).solve(&model)?;
        Ok(Outcome {
            status: report.status,
            proof: report.proof,
            moves: report.moves,
            cost: report.cost.map(C::to_f64),
            lower_bound: report.lower_bound.map(C::to_f64),
            expanded: report.effort.expanded,
            most_alive: model.most_alive.into_inner(),
        })
    }
}

/// The engine, on each type of cost.
pub(super) struct Solvers<'a> {
    /// `u32`.
    pub narrow: Solve<'a>,
    /// `u64`, with [`Boxed`] states.
    pub wide: Solve<'a>,
    /// `f64`, unless the engine refuses floats.
    pub float: Option<Solve<'a>>,
}

/// The bytes of a node's number, from the lowest.
pub(super) type Plain = [u8; 8];

pub(super) trait Node: Clone + Eq + Hash + Debug + Send + Sync + AsRef<[u8]> + AsMut<[u8]> + 'static {
    fn new(number: u64, token: &Arc<()>) -> Self;

    fn number(&self) -> u64 {
        ByBytes.unpack(self.as_ref())
    }
}

impl Node for Plain {
    fn new(number: u64, _: &Arc<()>) -> Self {
        number.to_le_bytes()
    }
}

/// A state that owns something, which the kernel treats differently. Its token counts how many exist.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Boxed(Plain, Arc<()>);

impl Node for Boxed {
    fn new(number: u64, token: &Arc<()>) -> Self {
        Self(number.to_le_bytes(), Arc::clone(token))
    }
}

impl AsRef<[u8]> for Boxed {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl AsMut<[u8]> for Boxed {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

struct Model<'a, S, C> {
    rules: &'a dyn Rules,
    offers: Offers,
    token: Arc<()>,
    most_alive: AtomicUsize,
    types: PhantomData<(S, C)>,
}

impl<S: Node, C> Model<'_, S, C> {
    fn state(&self, number: u64) -> S {
        S::new(number, &self.token)
    }
}

impl<S: Node, C: Cost> Puzzle for Model<'_, S, C> {
    type State = S;
    type Move = Edge;
    type Cost = C;

    fn start(&self) -> S {
        self.state(self.rules.start())
    }
    fn other_starts(&self) -> Vec<S> {
        self.rules.other_starts().iter().map(|&start| self.state(start)).collect()
    }
    fn moves(&self, state: &S, out: &mut impl Moves<Edge, S>) {
        self.most_alive.fetch_max(Arc::strong_count(&self.token), Relaxed);
        for edge in self.rules.edges_from(state.number()) {
            if self.offers.lending {
                out.lend(edge, &self.state(edge.to));
            } else {
                out.add(edge, self.state(edge.to));
            }
        }
    }
    fn is_goal(&self, state: &S) -> bool {
        self.rules.goals().contains(&state.number())
    }
    fn cost(&self, _: &S, edge: &Edge, _: &S) -> C {
        C::from_f64(edge.cost)
    }
    fn heuristic(&self, state: &S) -> C {
        C::from_f64(self.rules.estimate(state.number()))
    }
    /// Depends on the parent's estimate, so that a wrong one shows.
    fn heuristic_after(&self, from: &S, estimate: C, _: &Edge, to: &S) -> C {
        C::from_f64(self.heuristic(to).to_f64() + (estimate.to_f64() - self.heuristic(from).to_f64()))
    }
    fn dearest_move(&self) -> Option<C> {
        self.offers.dearest_move.map(C::from_f64)
    }
    fn is_reversible(&self) -> bool {
        self.offers.is_reversible
    }
    fn heap_bytes(&self, _: &S) -> usize {
        if std::mem::needs_drop::<S>() { BOXED_BYTES } else { 0 }
    }
    fn dense(&self) -> Option<&impl Dense<S>> {
        self.offers.dense_count.map(|_| self)
    }
    fn packing(&self) -> Option<&impl Packing<S>> {
        self.offers.packing.then_some(self)
    }
    fn symmetry(&self) -> Option<&impl Symmetry<S>> {
        self.offers.symmetry.then_some(self)
    }
    fn reverse(&self) -> Option<&impl Reverse<S, Edge>> {
        (!self.offers.lacks_reverse).then_some(self)
    }
    fn features(&self) -> Option<&impl Features<S>> {
        (!self.offers.lacks_features).then_some(self)
    }
    fn labels(&self) -> Option<&impl Labels<S>> {
        self.offers.labels.map(|_| self)
    }
    fn abstraction(&self) -> Option<&impl Abstraction<S, Edge, C>> {
        self.offers.patterns.then_some(self)
    }
    fn pruning(&self) -> Option<&impl Pruning<Edge>> {
        self.offers.pruning.then_some(self)
    }
}

impl<S: Node, C: Cost> Dense<S> for Model<'_, S, C> {
    fn index_count(&self) -> usize {
        self.offers.dense_count.unwrap_or(0)
    }
    fn index(&self, state: &S) -> usize {
        self.rules.index(state.number())
    }
}

/// As decimal digits, so that the lengths differ.
impl<S: Node, C: Cost> Packing<S> for Model<'_, S, C> {
    fn pack(&self, state: &S, out: &mut Vec<u8>) {
        ByBytes.pack(&state.number().to_string(), out);
    }
    fn unpack(&self, bytes: &[u8]) -> S {
        self.state(bytes.iter().fold(0, |number, digit| 10 * number + u64::from(digit - b'0')))
    }
}

impl<S: Node, C: Cost> Symmetry<S> for Model<'_, S, C> {
    fn canonical(&self, state: &S) -> S {
        self.state(self.rules.canonical(state.number()))
    }
}

impl<S: Node, C: Cost> Reverse<S, Edge> for Model<'_, S, C> {
    fn goals(&self) -> Vec<S> {
        self.rules.goals().iter().map(|&goal| self.state(goal)).collect()
    }
    fn predecessors(&self, state: &S, out: &mut impl Moves<Edge, S>) {
        self.rules.edges_into(state.number()).into_iter().for_each(|edge| out.add(edge, self.state(edge.from)));
    }
}

/// Too few to tell the nodes apart, so novelty runs out.
impl<S: Node, C: Cost> Features<S> for Model<'_, S, C> {
    fn fact_count(&self) -> usize {
        5
    }
    fn facts(&self, state: &S, out: &mut Vec<u32>) {
        out.extend([state.number() % 2, 2 + state.number() % 3].map(|fact| fact as u32));
    }
}

impl<S: Node, C: Cost> Labels<S> for Model<'_, S, C> {
    fn labels<'s>(&self, state: &'s S) -> &'s [u8] {
        &state.as_ref()[..self.offers.labels.unwrap_or(0)]
    }
    fn labels_mut<'s>(&self, state: &'s mut S) -> &'s mut [u8] {
        &mut state.as_mut()[..self.offers.labels.unwrap_or(0)]
    }
    fn is_special(&self, label: u8) -> bool {
        self.rules.is_special(label)
    }
}

impl<S: Node, C: Cost> Abstraction<S, Edge, C> for Model<'_, S, C> {
    fn pattern_count(&self) -> usize {
        2
    }
    fn project(&self, pattern: usize, state: &S) -> S {
        self.state(self.rules.project(pattern, state.number()))
    }
    fn share(&self, pattern: usize, _: &S, edge: &Edge, _: &S) -> Option<C> {
        self.offers.shares.then(|| if self.rules.pays(pattern, edge) { C::from_f64(edge.cost) } else { C::ZERO })
    }
}

/// The history is the kind of the last move, plus 1.
impl<S: Node, C: Cost> Pruning<Edge> for Model<'_, S, C> {
    fn after(&self, history: u32, edge: &Edge) -> Option<u32> {
        let is_needless =
            history.checked_sub(1).is_some_and(|last| self.rules.is_needless_after(last as usize, edge.kind));
        (!is_needless).then_some(edge.kind as u32 + 1)
    }
}
