//! Breadth-first search over the states that show a new pair of facts.

use std::ops::Range;

use super::pairs::Pairs;
use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Halt, Memory, Proof, Reason, planner_misfit};
use crate::puzzle::{Dice, Key, if_offered};
use crate::registry::{
    AnyRegistry, Budget, Child, Children, Evaluation, Indexing, Informed, Instance, Metered, NodeId, Options, Problem,
    Unweighted,
};
use crate::search::{BreadthFirst, Closest, Outcome, Planner, Search, run_to_end};

/// Searches breadth-first, but keeps a state only if two of its [`Features`](crate::puzzle::Features) have never held together before.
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

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        run_to_end(&mut self.begin(puzzle, starts, context)?)
    }
}

impl Planner for Novelty {
    #[inline]
    fn begin<'a, P: Puzzle>(
        &self,
        puzzle: &'a P,
        starts: &'a [P::State],
        context: &'a Context,
    ) -> Result<impl Search, Halt> {
        NoveltySearch::new(registry(Instance { puzzle, starts }, Evaluation::Heuristic, context)?, context)
    }
}

pub(super) fn misfit_without_features<P: Puzzle>(puzzle: &P) -> Option<String> {
    let lack = || puzzle.features().is_none().then(|| "needs a puzzle with the `Features` capability".to_owned());
    planner_misfit(puzzle).or_else(lack)
}

/// The registry of a search by novelty. Nothing is compiled for a puzzle without features.
#[inline]
pub(super) fn registry<'a, P: Puzzle>(
    instance: Instance<'a, P>,
    evaluation: Evaluation,
    context: &Context,
) -> Result<Box<AnyRegistry<'a>>, Halt> {
    let options = Options { indexing: Indexing::CompactIds, ..Options::new(evaluation) };
    if_offered(instance.puzzle.features(), |_| instance.registry(options, context)).ok_or(Reason::Incomplete)?
}

struct NoveltySearch<'a> {
    registry: Box<AnyRegistry<'a>>,
    context: &'a Context,
    search: BreadthFirst,
    round: Round,
}

/// One search, in which the first `free_states` need not be novel.
struct Round {
    free_states: usize,
    dice: Dice,
    pairs: Pairs,
    /// Of each stored state.
    costs: Vec<Key>,
    /// How many of those are no dead ends.
    live: usize,
    has_dropped: bool,
    has_met_cost_limit: bool,
    closest: Closest,
    children: Children,
    facts: Vec<u32>,
    memory: Memory,
}

impl Round {
    fn new(registry: &AnyRegistry<'_>, free_states: usize, dice: Dice, context: &Context) -> Result<Self, Halt> {
        let (mut pairs, mut facts) = (Pairs::new(registry.states.fact_count(), context)?, Vec::new());
        for root in registry.roots() {
            registry.states.facts(root, &mut facts)?;
            pairs.note(&facts)?;
        }
        Ok(Self {
            free_states,
            dice,
            pairs,
            costs: vec![0; registry.len()],
            live: registry.len(),
            has_dropped: false,
            has_met_cost_limit: false,
            closest: Closest::new(context),
            children: Children::default(),
            facts,
            memory: context.memory(),
        })
    }

    /// Stores the novel children of a node, up to the first goal.
    fn expand(&mut self, space: &mut Metered<'_>, node: NodeId, parents: &mut Vec<Option<NodeId>>) -> Result<(), Halt> {
        space.list(node, self.costs[node.index()], &mut self.children)?;
        let Children { all, facts } = &mut self.children;
        self.has_met_cost_limit |= all.extract_if(.., |child| !space.allows(child.cost)).count() > 0;
        self.dice.shuffle(all);
        space.states().facts(node, &mut self.facts)?;
        self.pairs.set_parent(&self.facts, true);
        for Child { place, cost, is_goal, facts: own, .. } in all.drain(..) {
            if !is_goal && self.live >= self.free_states && !self.pairs.has_new(&facts[own.clone()]) {
                self.has_dropped = self.has_dropped || !space.states().is_stored(place);
            } else if let (child, true) = space.keep(place)? {
                parents.push(Some(node));
                self.costs.push(cost);
                if is_goal {
                    break;
                } else if space.registry.estimate(child).is_some() {
                    self.live += 1;
                    self.pairs.note(&facts[own])?;
                }
            }
        }
        self.pairs.set_parent(&self.facts, false);
        Ok(self.memory.set(size_of_val(&self.costs[..]))?)
    }
}

/// The space of the novel states.
struct Novel<'s, 'r>(&'s mut Metered<'r>, &'s mut Round);

impl Unweighted for Novel<'_, '_> {
    fn budget(&self) -> impl Budget {
        self.0.context
    }

    fn batch_limit(&self) -> usize {
        1
    }

    fn discover(&mut self, nodes: Range<usize>, parents: &mut Vec<Option<NodeId>>) -> Result<(), Halt> {
        for node in nodes.map(NodeId::at) {
            if self.0.registry.estimate(node).is_some() {
                self.1.expand(self.0, node, parents)?;
            }
        }
        Ok(())
    }
}

impl<'a> NoveltySearch<'a> {
    fn new(registry: Box<AnyRegistry<'a>>, context: &'a Context) -> Result<Self, Halt> {
        let round = Round::new(&registry, 1, Dice::new(context.seed()), context)?;
        Ok(Self { search: BreadthFirst::new(registry.len()), registry, context, round })
    }
}

impl Search for NoveltySearch<'_> {
    fn step(&mut self, nodes: usize) -> Result<bool, Halt> {
        let (space, round) = (&mut Metered::new(&mut *self.registry, self.context), &mut self.round);
        for _ in 0..nodes {
            if !space.registry.goals().is_empty() {
                return Ok(true);
            }
            let has_next = self.search.has_next();
            if has_next && (!round.has_dropped || self.context.allows_depth(self.search.depth() as usize + 1)) {
                self.search.step(&mut Novel(space, round), 1)?;
                round.closest.update(space.registry, self.search.parents());
            } else if round.has_dropped {
                round.closest.offer(space.registry, space.context, self.search.parents());
                self.search = BreadthFirst::new(space.registry.roots().len());
                round.closest = Closest::new(self.context);
                space.retain(space.registry.roots().len(), &[])?;
                let free_states = round.free_states.saturating_mul(2).max(256);
                // The old pairs go first, so that two sets never coexist.
                round.pairs = Pairs::new(0, self.context)?;
                *round = Round::new(space.registry, free_states, round.dice.clone(), self.context)?;
            } else {
                return Ok(true);
            }
        }
        Ok(!space.registry.goals().is_empty())
    }

    fn finish(&mut self, ended: Result<(), Halt>) -> Result<Outcome, Halt> {
        let (space, parents) = (&Metered::new(&mut *self.registry, self.context), self.search.parents());
        self.round.closest.offer(space.registry, space.context, parents);
        ended?;
        match space.registry.goals().first() {
            Some(&goal) => Ok(Outcome::Route(space.registry.route(parents, goal)?, Proof::Unproved)),
            None if self.round.has_met_cost_limit => Err(Reason::Cost.into()),
            None => Ok(Outcome::Unsolvable),
        }
    }
}
