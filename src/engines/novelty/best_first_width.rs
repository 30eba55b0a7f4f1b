//! Best-first search by novelty, and then by the guess.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::iterated_width::{misfit_without_features, registry};
use super::partitions::{Partitions, Width};
use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Halt, Memory, Proof, Reason};
use crate::puzzle::{Dice, Key};
use crate::registry::{AnyRegistry, Child, Children, Evaluation, Informed, Instance, Metered, NodeId};
use crate::search::{Closest, Outcome, Planner, Search, run_to_end};

/// The expansions before the first restart.
const FIRST_BUDGET: usize = 65_000;
/// The part of the cost so far that is added to the guess, in one attempt after another. Each suits other puzzles.
const COST_WEIGHTS: [f64; 3] = [0.125, 0.0, 0.0625];

/// Expands first the states that show something new among those with the same [guess](Puzzle::guess): a new one of the
/// puzzle's [`Features`](crate::puzzle::Features), or else a new pair. Among equals it takes the least guess. A little of the cost so far
/// may be added to that, so that it leaves a long route that gains nothing.
///
/// This is best-first width search, BFWS (Lipovetzky and Geffner 2017). The guess leads it towards the goal, and novelty
/// takes it across the plateaus on which [`Greedy`](crate::engines::Greedy) is lost. A guess with few values suits it best. An unlucky
/// order of moves can cost it many times the usual work, so now and then it starts again, in another order and for
/// longer. Its route is unproved, but it drops no state, so it can prove that there is none.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct BestFirstWidth {}

impl Engine for BestFirstWidth {
    fn name(&self) -> &'static str {
        "BestFirstWidth"
    }

    fn about(&self) -> &'static str {
        "Best-first search by novelty among the states with the same guess, and then by the guess. For puzzles with many \
         pieces. Proves nothing about its route. Needs `Features`."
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

impl Planner for BestFirstWidth {
    #[inline]
    fn begin<'a, P: Puzzle>(
        &self,
        puzzle: &'a P,
        starts: &'a [P::State],
        context: &'a Context,
    ) -> Result<impl Search, Halt> {
        WidthSearch::new(Instance { puzzle, starts }, context)
    }
}

/// A node's turn: its width, its rank, and then the newest first. Its depth comes with it.
type Turn = (Reverse<(Width, u64)>, NodeId, u32);

pub(crate) struct WidthSearch<'a> {
    registry: Box<AnyRegistry<'a>>,
    context: &'a Context,
    dice: Dice,
    attempt: Attempt,
}

/// The search between two restarts.
struct Attempt {
    number: usize,
    budget: usize,
    /// How much of that is left.
    left: usize,
    parents: Vec<Option<NodeId>>,
    costs: Vec<Key>,
    open: BinaryHeap<Turn>,
    partitions: Partitions,
    /// A limit that has hidden something.
    cut: Option<Reason>,
    closest: Closest,
    children: Children,
    facts: Vec<u32>,
    memory: Memory,
}

impl<'a> WidthSearch<'a> {
    pub fn new<P: Puzzle>(instance: Instance<'a, P>, context: &'a Context) -> Result<Self, Halt> {
        let registry = registry(instance, Evaluation::Guess, context)?;
        let attempt = Attempt::new(&registry, 0, context.threshold(FIRST_BUDGET).max(1), context)?;
        Ok(Self { registry, context, dice: Dice::new(context.seed()), attempt })
    }
}

impl Search for WidthSearch<'_> {
    fn step(&mut self, nodes: usize) -> Result<bool, Halt> {
        let (space, attempt) = (&mut Metered::new(&mut *self.registry, self.context), &mut self.attempt);
        for _ in 0..nodes {
            if !space.registry.goals().is_empty() || attempt.open.is_empty() {
                return Ok(true);
            } else if attempt.left > 0 {
                attempt.expand_next(space, &mut self.dice)?;
                continue;
            }
            attempt.closest.offer(space.registry, space.context, &attempt.parents);
            attempt.closest = Closest::new(self.context);
            attempt.parents.truncate(space.registry.roots().len());
            space.retain(space.registry.roots().len(), &[])?;
            let budget = attempt.budget.saturating_add(attempt.budget.div_ceil(2));
            *attempt = Attempt::new(space.registry, attempt.number + 1, budget, self.context)?;
        }
        Ok(!space.registry.goals().is_empty())
    }

    fn finish(&mut self, ended: Result<(), Halt>) -> Result<Outcome, Halt> {
        let (space, attempt) = (&Metered::new(&mut *self.registry, self.context), &mut self.attempt);
        attempt.closest.offer(space.registry, space.context, &attempt.parents);
        ended?;
        match space.registry.goals().first() {
            Some(&goal) => Ok(Outcome::Route(space.registry.route(&attempt.parents, goal)?, Proof::Unproved)),
            None => attempt.cut.map_or(Ok(Outcome::Unsolvable), |reason| Err(reason.into())),
        }
    }
}

impl Attempt {
    fn new(registry: &AnyRegistry<'_>, number: usize, budget: usize, context: &Context) -> Result<Self, Halt> {
        let (mut open, mut partitions, mut facts) = (BinaryHeap::new(), Partitions::new(context), Vec::new());
        for (root, guess) in registry.roots().filter_map(|root| Some((root, registry.estimate(root)?))) {
            registry.states.facts(root, &mut facts)?;
            open.push((
                Reverse((partitions.measure(guess, &facts)?, registry.kind().to_f64(guess).to_bits())),
                root,
                0,
            ));
        }
        Ok(Self {
            number,
            budget,
            left: budget,
            parents: vec![None; registry.len()],
            costs: vec![0; registry.len()],
            open,
            partitions,
            cut: None,
            closest: Closest::new(context),
            children: Children::default(),
            facts,
            memory: context.memory(),
        })
    }

    /// Most children show nothing new, and are never expanded. So they are not stored: their parent joins the open list
    /// again in their place, and is expanded a second time if that turn ever comes.
    fn expand_next(&mut self, space: &mut Metered<'_>, dice: &mut Dice) -> Result<(), Halt> {
        let Some((Reverse((own_width, _)), node, depth)) = self.open.pop() else { return Ok(()) };
        self.left -= 1;
        if !space.context.allows_depth(depth as usize + 1) {
            self.cut = Some(Reason::Depth);
            return Ok(());
        }
        space.states().facts(node, &mut self.facts)?;
        self.partitions.set_parent(space.registry.estimate(node).unwrap_or(Key::MAX), &self.facts)?;
        space.list(node, self.costs[node.index()], &mut self.children)?;
        let Children { all, facts } = &mut self.children;
        let first = dice.below(all.len());
        all.rotate_left(first);

        let (kind, cost_weight) = (space.registry.kind(), COST_WEIGHTS[self.number % COST_WEIGHTS.len()]);
        let mut least_put_off = None::<u64>;
        for Child { place, cost, guess, is_goal, facts: own } in all.drain(..) {
            if !space.allows(cost) {
                self.cut = self.cut.or(Some(Reason::Cost));
                continue;
            } else if guess == Key::MAX && !is_goal {
                continue;
            }
            let width = self.partitions.measure(guess, &facts[own])?;
            let rank = (kind.to_f64(guess) + cost_weight * kind.to_f64(cost)).to_bits();
            if width == Width::More && own_width < Width::More && !is_goal {
                least_put_off = least_put_off.into_iter().chain([rank]).min();
            } else if let (child, true) = space.keep(place)? {
                self.parents.push(Some(node));
                self.costs.push(cost);
                self.open.push((Reverse((width, rank)), child, depth + 1));
            }
            if is_goal {
                break;
            }
        }
        self.open.extend(least_put_off.map(|rank| (Reverse((Width::PutOff, rank)), node, depth)));
        self.closest.update(space.registry, &self.parents);
        Ok(self.memory.set(self.open.capacity() * size_of::<Turn>() + 12 * self.parents.len())?)
    }
}
