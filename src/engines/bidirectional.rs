//! Dijkstra's search from both ends.

use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Halt, Proof, Reason, planner_misfit};
use crate::puzzle::{Key, Reverse, if_offered};
use crate::registry::{
    AnyRegistry, Direction, Evaluation, Instance, Metered, NodeId, Options, Problem, Role, Sampler, Trail,
};
use crate::search::{Closest, Outcome, Planner, Search, UniformCost, run_to_end};

/// Searches from the start and back from the goals until the two sides meet. It proves the cheapest route, with unequal
/// costs too, or that there is none. It needs [`Reverse`], and uses no heuristic.
///
/// This is bidirectional search (Nicholson 1966), on the side with fewer open nodes (Pohl 1971).
/// Where states multiply with depth it stores about the square root of what [`Dijkstra`](super::Dijkstra) would.
/// `examples/pancakes.rs` has a puzzle that it can run.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Bidirectional {}

impl Engine for Bidirectional {
    fn name(&self) -> &'static str {
        "Bidirectional"
    }

    fn about(&self) -> &'static str {
        "Searches from the start and back from the goals. Proves the cheapest route. Needs `Reverse`."
    }

    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        let lack = || puzzle.reverse().is_none().then(|| "needs a puzzle with the `Reverse` capability".to_owned());
        planner_misfit(puzzle).or_else(lack)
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

impl Planner for Bidirectional {
    #[inline]
    fn begin<'a, P: Puzzle>(
        &self,
        puzzle: &'a P,
        starts: &'a [P::State],
        context: &'a Context,
    ) -> Result<impl Search, Halt> {
        context.ignore_heuristic();
        BothEnds::new(Instance { puzzle, starts }, 1, context)
    }
}

/// Two searches of one registry, so they meet at a node.
pub(super) struct BothEnds<'a> {
    problem: Box<dyn Problem<'a> + 'a>,
    registry: Box<AnyRegistry<'a>>,
    context: &'a Context,
    sides: Sides,
}

struct Sides {
    /// By direction.
    searches: [UniformCost; 2],
    /// The least that a route could cost if it has not been met.
    unmet: Key,
    /// The cheapest meeting so far, with the cost of its route. The first need not be the best.
    best: Option<(Key, NodeId)>,
    closest: Closest,
}

impl<'a> BothEnds<'a> {
    pub fn new<P: Puzzle>(instance: Instance<'a, P>, threads: usize, context: &'a Context) -> Result<Self, Halt> {
        let begun = if_offered(instance.puzzle.reverse(), |reverse| {
            let goals = reverse.goals();
            Sampler::visit_starts(instance.puzzle, &goals, Role::Backward, true)?;
            let options = Options { role: Role::Meeting, threads, ..Options::new(Evaluation::Nothing) };
            let mut registry = instance.typed_registry(options, context)?;
            let goals = registry.add(goals, context)?;
            Self::of(Box::new(instance), registry, &goals, context)
        });
        begun.ok_or(Reason::Incomplete)?
    }

    fn of(
        problem: Box<dyn Problem<'a> + 'a>,
        registry: Box<AnyRegistry<'a>>,
        goals: &[NodeId],
        context: &'a Context,
    ) -> Result<Self, Halt> {
        let kind = registry.kind();
        let mut searches = [(); 2].map(|()| UniformCost::by_cost(kind, context));
        for (search, roots) in searches.iter_mut().zip([&Vec::from_iter(registry.roots()), goals]) {
            search.paths.catch_up(registry.len())?;
            roots.iter().try_for_each(|&root| search.paths.add_root(root, 0))?;
        }
        Ok(Self {
            problem,
            registry,
            context,
            sides: Sides { searches, unmet: 0, best: None, closest: Closest::new(context) },
        })
    }

    /// What it has proved that any route costs.
    pub fn bound(&self) -> f64 {
        self.registry.kind().to_f64(self.sides.unmet)
    }
}

impl Search for BothEnds<'_> {
    fn step(&mut self, nodes: usize) -> Result<bool, Halt> {
        self.sides.step(&mut Metered::new(&mut *self.registry, self.context), nodes)
    }

    fn finish(&mut self, ended: Result<(), Halt>) -> Result<Outcome, Halt> {
        let (space, sides) = (&mut Metered::new(&mut *self.registry, self.context), &mut self.sides);
        let outcome = ended.and_then(|()| sides.outcome(space));
        if self.context.wants_closest() && matches!(outcome, Ok(Outcome::Unsolvable)) {
            // The side of the goals may have run out first. A limit now takes nothing from the proof.
            if let Err(fault @ Halt::Fault(_)) = sides.finish_forward(space) {
                return Err(fault);
            }
        }
        sides.closest.offer(space.registry, space.context, sides.searches[0].paths.parents());
        if let (Err(Halt::Stopped(_)), Some((_, meeting))) = (&outcome, sides.best) {
            self.problem.offer_route(&sides.route_through(space, meeting)?, self.context)?;
        }
        outcome
    }
}

impl Sides {
    fn step(&mut self, space: &mut Metered<'_>, nodes: usize) -> Result<bool, Halt> {
        let (context, kind) = (space.context, space.registry.kind());
        let sum = |[a, b]: [Option<Key>; 2]| a.zip(b).and_then(|(a, b)| kind.plus(a, b)).unwrap_or(Key::MAX);
        let end = space.registry.expanded().saturating_add(nodes as u64);
        self.open(space, Direction::Forward)?;
        self.open(space, Direction::Backward)?;
        loop {
            let best = self.best.map_or(Key::MAX, |(cost, _)| cost);
            // A route that has not been met yet passes through an unexpanded state on each side.
            self.unmet = sum(self.searches.each_ref().map(least_unexpanded));
            let (bound, least) = (self.unmet.min(best), self.searches.each_ref().map(|search| search.least));
            if bound < Key::MAX {
                context.prove_bound(kind, bound);
            }
            if least.contains(&None) || (self.best.is_some() && !kind.beats(sum(least), best)) {
                return Ok(true);
            } else if bound >= context.ceiling(kind) && context.limits().cost.is_some() {
                return Err(Reason::Cost.into());
            }
            let left @ 1.. = end - space.registry.expanded() else { return Ok(false) };
            let [forward, backward] = self.searches.each_ref().map(|search| search.frontier.len());
            let direction = if backward < forward { Direction::Backward } else { Direction::Forward };
            self.advance(space, direction, left.try_into().unwrap_or(usize::MAX))?;
        }
    }

    /// Expands a batch of one side's cheapest nodes.
    fn advance(&mut self, space: &mut Metered<'_>, direction: Direction, most: usize) -> Result<(), Halt> {
        let search = &mut self.searches[direction as usize];
        space.direction = direction;
        search.paths.catch_up(space.registry.len())?;
        search.step(space, most)?;
        self.closest.update(space.registry, self.searches[0].paths.parents());
        self.open(space, direction)
    }

    /// Opens the nodes that one side has reached. Only one that the registry held before can be a meeting.
    fn open(&mut self, space: &mut Metered<'_>, direction: Direction) -> Result<(), Halt> {
        let [own, other] = [0, 1].map(|side| &self.searches[side ^ direction as usize].paths);
        for &node in own.improved().iter().filter(|&&node| other.cost(node) < Key::MAX) {
            // An overflow here is reported when the route is replayed.
            let cost = space.registry.kind().plus(own.cost(node), other.cost(node)).unwrap_or(Key::MAX);
            self.best = self.best.filter(|&(best, _)| best <= cost).or(Some((cost, node)));
        }
        self.searches[direction as usize].open_arrivals(space).map(drop)
    }

    fn finish_forward(&mut self, space: &mut Metered<'_>) -> Result<(), Halt> {
        while self.searches[0].least.is_some() {
            self.advance(space, Direction::Forward, usize::MAX)?;
        }
        Ok(())
    }

    fn outcome(&self, space: &Metered<'_>) -> Result<Outcome, Halt> {
        let Some((cost, meeting)) = self.best else {
            let is_complete = self.searches.iter().any(|search| least_unexpanded(search).is_none());
            return if is_complete { Ok(Outcome::Unsolvable) } else { Err(Reason::Depth.into()) };
        };
        let proof = if space.registry.kind().beats(self.unmet, cost) { Proof::Unproved } else { Proof::Cheapest };
        Ok(Outcome::Route(self.route_through(space, meeting)?, proof))
    }

    fn route_through(&self, space: &Metered<'_>, meeting: NodeId) -> Result<Trail, Reason> {
        let [forward, backward] = self.searches.each_ref().map(|search| search.paths.parents());
        let rest = std::iter::successors(backward[meeting.index()], |node| backward[node.index()]);
        space.states().route(forward, meeting, &Vec::from_iter(rest))
    }
}

fn least_unexpanded(search: &UniformCost) -> Option<Key> {
    search.least.into_iter().chain(search.cut).min()
}
