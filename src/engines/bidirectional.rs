//! Dijkstra's search from both ends.

use super::planner_misfit;
use crate::engine::{Claim, Context, Engine, Halt, Proof, Reason, add_cost};
use crate::puzzle::{Arithmetic, Reverse, canonical, for_each_move, for_each_predecessor};
use crate::store::{Keys, Offer, Priority, Tree};
use crate::{Cost, Puzzle};

/// Searches from the start and back from the goals until the two sides meet. It proves the cheapest route, with unequal
/// costs too, or that there is none. It needs [`Reverse`], and uses no heuristic.
///
/// Where states multiply with depth it stores about the square root of what [`Dijkstra`](super::Dijkstra) would.
/// `examples/tutorial.rs` has a puzzle that it can run.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Bidirectional {}

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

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

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        let reverse = puzzle.reverse().ok_or(Reason::Incomplete)?;
        context.ignore_heuristic();
        let keys = Keys::new(puzzle, context, true);
        let side = || Tree::new(puzzle, &keys, Priority::Cost, context, 1);
        let mut sides = Sides { trees: [side()?, side()?], offers: Vec::new(), best: None };
        for (side, roots) in [(FORWARD, vec![start.clone()]), (BACKWARD, reverse.goals())] {
            sides.offers.extend(roots.into_iter().map(|root| Offer::root(&keys, canonical(puzzle, root))));
            sides.absorb(side, context)?;
        }

        let (mut meter, depth_limit) = (context.meter(), context.limits().depth.unwrap_or(u64::MAX));
        // The least cost at which the limit on depth cut each side.
        let mut cuts = [u64::MAX; 2];
        let sum = |[a, b]: [u64; 2]| P::Cost::from_key(a).plus(P::Cost::from_key(b)).unwrap_or(P::Cost::INFINITE);
        loop {
            let least = sides.trees.each_mut().map(|tree| tree.open.least());
            // A route that has not been met yet passes through an unexpanded state on each side.
            let bound = sum([0, 1].map(|side| least[side].min(cuts[side])));
            let best = sides.best.map_or(P::Cost::INFINITE, |(cost, _)| cost);
            if least.contains(&u64::MAX) || (sides.best.is_some() && !sum(least).beats(best)) {
                let Some((_, [forward, backward])) = sides.best else {
                    let is_complete = (0..2).any(|side| least[side].min(cuts[side]) == u64::MAX);
                    return if is_complete { Ok(Claim::Unsolvable) } else { Err(Reason::Depth.into()) };
                };
                let mut route = Tree::route(&[&sides.trees[FORWARD]], forward);
                route.extend(Tree::route(&[&sides.trees[BACKWARD]], backward).into_iter().rev().skip(1));
                return Ok(Claim::Route(route, if bound.beats(best) { Proof::Unproved } else { Proof::Cheapest }));
            }
            context.prove_lower_bound(if bound < best { bound } else { best });

            let side = usize::from(sides.trees[BACKWARD].open.len() < sides.trees[FORWARD].open.len());
            let tree = &mut sides.trees[side];
            for _ in 0..if tree.visited.is_large() { 64 } else { 4 } {
                let Some((parent, key)) = tree.pop(least[side]) else { break };
                let (state, so_far, depth) =
                    (&tree.visited.states[parent as usize], tree.cost(parent), tree.depth(parent));
                if u64::from(depth) >= depth_limit {
                    cuts[side] = cuts[side].min(key);
                    continue;
                }
                meter.expand()?;
                let mut bad_cost = None;
                let mut offer = |step, other| {
                    meter.generate(1);
                    let Some(cost) = so_far.plus(step) else { return bad_cost = Some(step) };
                    let state = canonical(puzzle, other);
                    sides.offers.push(Offer { key: keys.of(&state), state, parent, cost, depth: depth + 1 });
                };
                if side == FORWARD {
                    for_each_move(puzzle, state, |mv, next| offer(puzzle.cost(state, &mv, &next), next));
                } else {
                    for_each_predecessor(reverse, state, |mv, previous| {
                        offer(puzzle.cost(&previous, &mv, state), previous)
                    });
                }
                bad_cost.map(|step| add_cost(so_far, step, state)).transpose()?;
            }
            sides.absorb(side, context)?;
        }
    }
}

struct Sides<'a, P: Puzzle> {
    trees: [Tree<'a, P>; 2],
    offers: Vec<Offer<P::State, P::Cost>>,
    /// The cheapest meeting so far, and its node on each side. The first need not be the best.
    best: Option<(P::Cost, [u32; 2])>,
}

impl<P: Puzzle> Sides<'_, P> {
    fn absorb(&mut self, side: usize, context: &Context) -> Result<(), Halt> {
        let [forward, backward] = &mut self.trees;
        let (own, other) = if side == FORWARD { (forward, backward) } else { (backward, forward) };
        own.absorb(&mut self.offers, context, |own, key, id| {
            if let Some(met) = other.visited.find(key, &own.visited.states[id as usize]) {
                // An overflow here is reported when the route is replayed.
                let cost = own.cost(id).plus(other.cost(met)).unwrap_or(P::Cost::INFINITE);
                if self.best.is_none_or(|(best, _)| cost < best) {
                    self.best = Some((cost, if side == FORWARD { [id, met] } else { [met, id] }));
                }
            }
        })
    }
}
