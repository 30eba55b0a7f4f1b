//! Breadth-first search over the states that show a new pair of facts.

use std::borrow::Cow;

use crate::engine::{Claim, Context, Engine, Error, Halt, Memory, Proof, Reason, planner_misfit};
use crate::kernel::{Expander, HashSet, Store};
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
        let lack = || puzzle.features().is_none().then(|| "needs a puzzle with the `Features` capability".to_owned());
        planner_misfit(puzzle).or_else(lack)
    }

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        let (mut dice, mut free_states) = (Dice::new(context.seed()), 1usize);
        loop {
            let ended = if_offered(puzzle.features(), |features| {
                round(puzzle, features, start, context, free_states, &mut dice)
            });
            if let Some(claim) = ended.ok_or(Reason::Incomplete)?? {
                return Ok(claim);
            }
            free_states = free_states.saturating_mul(2).max(256);
        }
    }
}

/// One search, in which the first `free_states` need not be novel. `None` if it dropped a state and found no goal.
fn round<P: Puzzle>(
    puzzle: &P,
    features: &impl Features<P::State>,
    start: &P::State,
    context: &Context,
    free_states: usize,
    dice: &mut Dice,
) -> Result<Option<Claim<P::State>>, Halt> {
    if puzzle.is_goal(start) {
        return Ok(Some(Claim::Route(vec![start.clone()], Proof::Unproved)));
    }
    let list_facts = |state: &P::State, facts: &mut Vec<u32>| {
        facts.clear();
        features.facts(state, facts);
        let is_in_range = facts.iter().fold(0, |most, &fact| most.max(fact as usize + 1)) <= features.fact_count();
        let out_of_range = || Error::BadPuzzle(format!("a fact of {state:?} is not below `fact_count`"));
        if is_in_range { Ok(()) } else { Err(out_of_range()) }
    };
    let (mut pairs, mut kept) = (Pairs::new(features.fact_count(), context)?, Store::new(puzzle, context));
    let (mut before, mut facts, mut children) = (Vec::new(), Vec::new(), Vec::new());
    let mut expander = Expander::new(puzzle, context);
    let start = expander.canonical(start);
    list_facts(&start, &mut facts)?;
    pairs.note(&facts)?;
    kept.insert(Cow::Owned(start), None)?;

    let mut has_dropped = false;
    let (mut next, mut layer_end, mut depth) = (0, 1, 0);
    while let Some(parent) = kept.nth(next) {
        if next == layer_end {
            (layer_end, depth) = (kept.len(), depth + 1);
        }
        if !context.allows_depth(depth + 1) {
            return if has_dropped { Ok(None) } else { Err(Reason::Depth.into()) };
        }
        let state = kept.state(parent);
        expander.expand(&state, P::Cost::ZERO, |_, child, _| children.push(child.into_owned()))?;
        dice.shuffle(&mut children);
        list_facts(&state, &mut before)?;
        pairs.set_parent(&before, true);
        for child in children.drain(..) {
            expander.check()?;
            if puzzle.is_goal(&child) {
                let mut route = kept.route_to(parent, |&parent| parent);
                route.push(child);
                return Ok(Some(Claim::Route(route, Proof::Unproved)));
            }
            list_facts(&child, &mut facts)?;
            if kept.len() >= free_states && !pairs.has_new(&facts) {
                has_dropped = has_dropped || kept.find(&child).is_none();
            } else if puzzle.heuristic(&child) != P::Cost::INFINITE {
                pairs.note(&facts)?;
                kept.insert(Cow::Owned(child), Some(parent))?;
            }
        }
        pairs.set_parent(&before, false);
        next += 1;
    }
    Ok((!has_dropped).then_some(Claim::Unsolvable))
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
