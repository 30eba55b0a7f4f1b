//! Breadth-first search over the states that show a new pair of facts.

use std::borrow::Cow;
use std::fmt::Debug;

use crate::engine::{Claim, Context, Engine, Error, Halt, Memory, Proof, Reason, planner_misfit, search_from_one};
use crate::heuristics::Estimator;
use crate::kernel::{Closest, Expander, HashSet, Node, Store};
use crate::puzzle::{Dice, Features, if_offered};
use crate::{Cost, Puzzle};

/// A larger matrix of pairs gives way to a hash set.
const LARGEST_MATRIX_BYTES: u64 = 256 << 20;

/// Searches breadth-first, but keeps a state only if two of its [`Features`] have never held together before.
///
/// This is IW(2), iterated width (Lipovetzky and Geffner 2012). It bounds a search by the number of pairs, and solves
/// puzzles with many independent pieces far beyond the reach of an optimal engine. Its route is unproved. When the new
/// pairs run out it starts again, with the moves in another order and twice as many states kept unconditionally. A
/// round that drops nothing proves that there is no route.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Novelty {}

impl Engine for Novelty {
    fn name(&self) -> &'static str {
        "Novelty"
    }

    fn about(&self) -> &'static str {
        "Breadth-first search over the states that show a new pair of facts. For puzzles with many pieces. Proves nothing \
         about its route. Needs `Features`."
    }

    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        misfit_without_features(puzzle)
    }

    search_from_one!();

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        if let Some(goal) = starts.iter().find(|start| puzzle.is_goal(start)) {
            return Ok(Claim::Route(vec![goal.clone()], Proof::Unproved));
        }
        let (mut dice, mut free_states) = (Dice::new(context.seed()), 1usize);
        loop {
            let ended = if_offered(puzzle.features(), |features| {
                let (kept, closest) = (Store::new(puzzle, context), Closest::new(context));
                let mut round = Round { puzzle, features, context, free_states, kept, closest };
                let ended = round.search(starts, &mut dice);
                round.closest.offer(round.kept.table(), context, |id| round.kept.try_route_to(id, |node| node.parent));
                ended
            });
            if let Some(claim) = ended.ok_or(Reason::Incomplete)?? {
                return Ok(claim);
            }
            free_states = free_states.saturating_mul(2).max(256);
        }
    }
}

pub(super) fn misfit_without_features<P: Puzzle>(puzzle: &P) -> Option<String> {
    let lack = || puzzle.features().is_none().then(|| "needs a puzzle with the `Features` capability".to_owned());
    planner_misfit(puzzle).or_else(lack)
}

/// Replaces `facts` with those of `state`.
#[inline]
pub(super) fn list_facts<S: Debug>(features: &impl Features<S>, state: &S, facts: &mut Vec<u32>) -> Result<(), Error> {
    facts.clear();
    features.facts(state, facts);
    // Comparisons of 32 bits, with no early exit, become vector instructions.
    let count = u32::try_from(features.fact_count());
    let is_in_range = count.map_or(true, |count| facts.iter().fold(true, |all, &fact| all & (fact < count)));
    let out_of_range = || Error::BadPuzzle(format!("a fact of {state:?} is not below `fact_count`"));
    if is_in_range { Ok(()) } else { Err(out_of_range()) }
}

/// One search, in which the first `free_states` need not be novel.
struct Round<'a, P: Puzzle, F> {
    puzzle: &'a P,
    features: &'a F,
    context: &'a Context,
    free_states: usize,
    kept: Store<'a, P, Node<P::Cost>>,
    closest: Closest,
}

impl<P: Puzzle, F: Features<P::State>> Round<'_, P, F> {
    /// `None` if it dropped a state and found no goal.
    fn search(&mut self, starts: &[P::State], dice: &mut Dice) -> Result<Option<Claim<P::State>>, Halt> {
        let (puzzle, context, estimator) = (self.puzzle, self.context, Estimator::new(self.puzzle, self.context));
        let (mut pairs, mut expander) =
            (Pairs::new(self.features.fact_count(), context)?, Expander::new(puzzle, context));
        let (mut before, mut facts, mut children) = (Vec::new(), Vec::new(), Vec::new());
        for start in starts {
            let start = expander.canonical(start);
            list_facts(self.features, &start, &mut facts)?;
            pairs.note(&facts)?;
            self.kept.insert(Cow::Owned(start), Node { parent: None, cost: P::Cost::ZERO })?;
        }

        let (mut has_dropped, mut has_met_cost_limit) = (false, false);
        let (mut next, mut layer_end, mut depth) = (0, self.kept.len(), 0);
        while let Some(parent) = self.kept.nth(next) {
            if next == layer_end {
                (layer_end, depth) = (self.kept.len(), depth + 1);
            }
            if !context.allows_depth(depth + 1) {
                return if has_dropped { Ok(None) } else { Err(Reason::Depth.into()) };
            }
            self.closest.update(self.kept.table());
            let state = self.kept.state(parent);
            expander.expand(&state, self.kept.data(parent).cost, |_, child, cost| {
                if context.allows_cost(cost) {
                    children.push((child.into_owned(), cost))
                } else {
                    has_met_cost_limit = true
                }
            })?;
            dice.shuffle(&mut children);
            list_facts(self.features, &state, &mut before)?;
            pairs.set_parent(&before, true);
            for (child, cost) in children.drain(..) {
                expander.check()?;
                if puzzle.is_goal(&child) {
                    let mut route = self.kept.try_route_to(parent, |node| node.parent)?;
                    route.push(child);
                    return Ok(Some(Claim::Route(route, Proof::Unproved)));
                }
                list_facts(self.features, &child, &mut facts)?;
                if self.kept.len() >= self.free_states && !pairs.has_new(&facts) {
                    has_dropped = has_dropped || self.kept.find(&child).is_none();
                } else if estimator.heuristic(&child) != P::Cost::INFINITE {
                    pairs.note(&facts)?;
                    self.kept.insert(Cow::Owned(child), Node { parent: Some(parent), cost })?;
                }
            }
            pairs.set_parent(&before, false);
            next += 1;
        }
        match (has_dropped, has_met_cost_limit) {
            (true, _) => Ok(None),
            (false, true) => Err(Reason::Cost.into()),
            (false, false) => Ok(Some(Claim::Unsolvable)),
        }
    }
}

/// The pairs of facts that kept states have shown. A fact pairs with itself too.
struct Pairs {
    /// A bit for each fact of the state being expanded. All its pairs are known, so only changed facts need testing.
    parent: Vec<u64>,
    /// A row of bits for each fact, or empty if that would be too large.
    matrix: Vec<u64>,
    hashed: HashSet<(u32, u32)>,
    memory: Memory,
}

impl Pairs {
    fn new(count: usize, context: &Context) -> Result<Self, Reason> {
        let words = count.min(u32::MAX as usize).div_ceil(64);
        let room = context.memory_left().map_or(LARGEST_MATRIX_BYTES, |left| LARGEST_MATRIX_BYTES.min(left / 4));
        let matrix_words = Some(words.saturating_mul(count)).filter(|&words| words as u64 <= room / 8).unwrap_or(0);
        let mut memory = context.memory();
        memory.set(8 * (words + matrix_words))?;
        Ok(Self { parent: vec![0; words], matrix: vec![0; matrix_words], hashed: HashSet::default(), memory })
    }

    fn set_parent(&mut self, facts: &[u32], holds: bool) {
        for &fact in facts {
            let word = &mut self.parent[fact as usize / 64];
            *word = *word & !(1 << (fact % 64)) | u64::from(holds) << (fact % 64);
        }
    }

    #[inline]
    fn has_new(&self, facts: &[u32]) -> bool {
        let has = |bits: &[u64], fact: u32| bits[fact as usize / 64] >> (fact % 64) & 1 == 1;
        let words = self.parent.len();
        facts.iter().filter(|&&fact| !has(&self.parent, fact)).any(|&changed| {
            match self.matrix.get(changed as usize * words..(changed as usize + 1) * words) {
                Some(row) => !facts.iter().fold(true, |all, &other| all & has(row, other)),
                None => facts.iter().any(|&other| !self.hashed.contains(&(changed.min(other), changed.max(other)))),
            }
        })
    }

    fn note(&mut self, facts: &[u32]) -> Result<(), Reason> {
        let words = self.parent.len();
        for &changed in facts.iter().filter(|&&fact| self.parent[fact as usize / 64] >> (fact % 64) & 1 == 0) {
            if self.matrix.is_empty() {
                // Room for the old table beside the new while it grows.
                self.memory.set(8 * words + 32 * (self.hashed.len() + facts.len()))?;
                self.hashed.extend(facts.iter().map(|&other| (changed.min(other), changed.max(other))));
                continue;
            }
            for (row, column) in facts.iter().flat_map(|&other| [(changed, other), (other, changed)]) {
                self.matrix[row as usize * words + column as usize / 64] |= 1 << (column % 64);
            }
        }
        Ok(())
    }
}
