//! The search with which `Auto` begins, and which it carries on: breadth-first while that is the same as A*, and then A*.

use super::contender::{Contestant, Method};
use crate::engine::{Context, Halt, Proof};
use crate::engines::best_first::BestFirstRun;
use crate::engines::bfs::BreadthFirstRun;
use crate::registry::{AnyRegistry, Evaluation, Metered, Problem, Space};
use crate::search::{Order, Outcome, Search};

pub(super) struct Probe<'a> {
    registry: Box<AnyRegistry<'a>>,
    context: &'a Context,
    way: Way,
}

enum Way {
    BreadthFirst(Layered),
    BestFirst(Box<BestFirstRun>),
}

/// A breadth-first search that also proves its route cheapest, if all moves cost the same.
struct Layered {
    run: BreadthFirstRun,
    /// Whether A* takes over once they do not, or once an estimate is not 0.
    may_hand_over: bool,
    /// Once it has a goal, the index of the next state whose moves might be cheaper.
    unpriced: Option<usize>,
}

impl<'a> Probe<'a> {
    /// If the `method` is `Bfs` it stays breadth-first.
    pub fn begin(
        problem: &dyn Problem<'a>,
        method: Method,
        threads: usize,
        context: &'a Context,
    ) -> Result<Box<dyn Contestant + 'a>, Halt> {
        let may_hand_over = method != Method::Bfs;
        let evaluation = if may_hand_over { Evaluation::Heuristic } else { Evaluation::Goal };
        let registry = problem.registry(BreadthFirstRun::options(evaluation, threads), context)?;
        let layered = Layered { run: BreadthFirstRun::new(registry.len(), context), may_hand_over, unpriced: None };
        let mut probe = Self { registry, context, way: Way::BreadthFirst(layered) };
        if probe.registry.has_estimates() || (may_hand_over && probe.registry.states.has_dominance()) {
            probe.hand_over(Handover { reached: probe.registry.len(), expanded: 0, step: 0 })?;
        }
        Ok(Box::new(probe))
    }

    fn hand_over(&mut self, Handover { reached, expanded, step }: Handover) -> Result<(), Halt> {
        let Way::BreadthFirst(layered) = &self.way else { return Ok(()) };
        let mut run = Box::new(BestFirstRun::empty(Order::Estimate, &self.registry, self.context));
        run.search.suit_threads(&self.context);
        run.search.paths.adopt(&layered.run.search.parents()[..reached], step, expanded)?;
        run.search.taken = expanded;
        Metered::new(&mut *self.registry, self.context).index_ids()?;
        self.way = Way::BestFirst(run);
        Ok(())
    }
}

/// How much of a breadth-first search A* can use: the first states that were reached and expanded, and what each move cost.
#[derive(Clone, Copy)]
struct Handover {
    reached: usize,
    expanded: usize,
    step: u64,
}

impl Layered {
    /// Says whether the search is over, unless it is time for A*.
    fn step(&mut self, space: &mut Metered<'_>, nodes: usize) -> Result<Result<bool, Handover>, Halt> {
        let end = space.registry.expanded().saturating_add(nodes as u64);
        loop {
            let is_over = self.unpriced.is_some() || self.run.is_over(space.registry, space.context)?;
            let (rest, left) = (self.run.search.rest_of_layer(), (end - space.registry.expanded()) as usize);
            let so_far = |run: &BreadthFirstRun, space: &Metered<'_>| Handover {
                reached: run.search.parents().len(),
                expanded: run.search.rest_of_layer().start,
                step: space.registry.costs().map_or(0, |(least, _)| least),
            };
            let before = so_far(&self.run, space);
            if is_over {
                // Another route's first moves are all among those of the layers so far.
                let first = *self.unpriced.get_or_insert(if before.step > 0 { rest.start } else { rest.end });
                let count @ 1.. = left.min(rest.end - first).min(space.batch_limit()) else {
                    return Ok(Ok(first == rest.end));
                };
                space.price(first..first + count)?;
                self.unpriced = Some(first + count);
            } else if left == 0 {
                return Ok(Ok(false));
            } else {
                self.run.expand(space, left)?;
            }
            if !has_equal_costs(space.registry) && (self.may_hand_over || is_over) {
                // The last batch has dropped edges that A* needs.
                return Ok(if self.may_hand_over { Err(before) } else { Ok(true) });
            } else if space.registry.has_estimates() {
                return Ok(Err(so_far(&self.run, space)));
            }
        }
    }
}

fn has_equal_costs(registry: &AnyRegistry<'_>) -> bool {
    registry.costs().is_none_or(|(least, greatest)| least == greatest)
}

impl Search for Probe<'_> {
    fn step(&mut self, nodes: usize) -> Result<bool, Halt> {
        let mut space = Metered::new(&mut *self.registry, self.context);
        let stepped = match &mut self.way {
            Way::BestFirst(run) => return run.step(&mut space, nodes),
            Way::BreadthFirst(layered) => layered.step(&mut space, nodes)?,
        };
        drop(space);
        stepped.or_else(|handover| self.hand_over(handover).map(|()| false))
    }

    fn finish(&mut self, ended: Result<(), Halt>) -> Result<Outcome, Halt> {
        let (registry, context) = (&*self.registry, self.context);
        match (&mut self.way, ended) {
            (Way::BestFirst(run), ended) => run.finish(registry, context, ended),
            (Way::BreadthFirst(Layered { run, unpriced: Some(_), .. }), Err(Halt::Stopped(_))) => {
                context.prove_bound(registry.kind(), run.bound(registry));
                run.finish(registry, context, Ok(()), Proof::FewestMoves)
            }
            (Way::BreadthFirst(Layered { run, .. }), ended) => run.finish(
                registry,
                context,
                ended,
                if has_equal_costs(registry) { Proof::Cheapest } else { Proof::FewestMoves },
            ),
        }
    }
}

impl Contestant for Probe<'_> {
    fn method(&self) -> Method {
        if matches!(self.way, Way::BreadthFirst(_)) { Method::Bfs } else { Method::AStar }
    }

    fn bound(&self) -> f64 {
        self.registry.kind().to_f64(match &self.way {
            Way::BreadthFirst(layered) => layered.run.bound(&self.registry),
            Way::BestFirst(run) => run.search.least.unwrap_or(0),
        })
    }

    fn new_share(&self) -> f64 {
        self.registry.new_share()
    }
}
