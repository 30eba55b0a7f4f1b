//! Breadth-first search that keeps only the most promising states of each layer.

use super::require;
use crate::engine::{Claim, Context, Engine, Error, Halt, Proof, Reason, add_cost, checked_estimate};
use crate::puzzle::{Arithmetic, canonical, for_each_move};
use crate::store::{NO_PARENT, Visited, hash_of, route_to};
use crate::{Cost, Puzzle};

/// Keeps the `width` states of each layer with the least cost plus [`Puzzle::guess`], and never one that it has kept
/// before. Its memory grows by at most `width` states a layer.
///
/// Its route is unproved. If it finds none, that proves something only if it never had to drop a state.
///
/// ```
/// use puzzle_search::{Reason, Status, engines::Beam, puzzle::from_fn, solve};
///
/// let fork = from_fn(&0, |&n| if n == 0 { vec![1, 2] } else { vec![] }, |&n| n == 3);
/// assert_eq!(solve(&fork, Beam::default().width(1))?.status, Status::Stopped(Reason::Incomplete));
/// assert_eq!(solve(&fork, Beam::default().width(2))?.status, Status::Unsolvable);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Beam {
    width: usize,
}

impl Default for Beam {
    fn default() -> Self {
        Self { width: 1000 }
    }
}

impl Beam {
    /// Keeps this many states in each layer. The default is 1,000.
    #[must_use]
    pub fn width(self, width: usize) -> Self {
        Self { width }
    }
}

impl Engine for Beam {
    fn name(&self) -> &'static str {
        "Beam"
    }

    fn about(&self) -> &'static str {
        "Keeps the `width` most promising states of each layer. Needs little memory, may miss every route, and proves nothing."
    }

    fn validate(&self) -> Result<(), Error> {
        require(self.width > 0, "`width` must be at least 1")
    }

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        // A note is a parent and the cost so far.
        let mut kept = Visited::<P::State, (u32, P::Cost)>::hashed(context);
        let mut layer = Visited::hashed(context);
        layer.make_room(1, context)?;
        let start = canonical(puzzle, start.clone());
        let _ = layer.insert(hash_of(&start), start, (NO_PARENT, P::Cost::ZERO));
        let (mut meter, mut children, mut has_dropped) = (context.meter(), Vec::new(), false);

        for depth in 0.. {
            let mut ranked = Vec::with_capacity(layer.len());
            for (id, (state, &(_, cost))) in layer.states.iter().zip(&layer.notes).enumerate() {
                if id % 64 == 63 {
                    context.check()?;
                }
                let guess = checked_estimate(puzzle.guess(state), state)?;
                if guess < P::Cost::INFINITE || puzzle.heuristic(state) < P::Cost::INFINITE {
                    ranked.push((!puzzle.is_goal(state), cost.plus(guess).map_or(u64::MAX, |sum| sum.key()), id));
                }
            }
            if ranked.len() > self.width {
                has_dropped = true;
                ranked.select_nth_unstable(self.width);
                ranked.truncate(self.width);
            }
            ranked.sort_unstable();
            let first = kept.len();
            kept.make_room(ranked.len(), context)?;
            for &(.., id) in &ranked {
                kept.other_bytes += puzzle.heap_bytes(&layer.states[id]);
                let _ = kept.insert(hash_of(&layer.states[id]), layer.states[id].clone(), layer.notes[id]);
            }
            match ranked.first() {
                Some((false, ..)) => {
                    return Ok(Claim::Route(route_to(&[&kept], first as u32, |note| note.0), Proof::Unproved));
                }
                Some(_) if context.limits().depth.is_some_and(|limit| depth >= limit) => {
                    return Err(Reason::Depth.into());
                }
                Some(_) => layer = Visited::hashed(context),
                None => break,
            }

            for parent in first..kept.len() {
                meter.expand()?;
                let (state, so_far) = (&kept.states[parent], kept.notes[parent].1);
                for_each_move(puzzle, state, |mv, next| {
                    children.push((puzzle.cost(state, &mv, &next), canonical(puzzle, next)))
                });
                meter.generate(children.len());
                layer.make_room(children.len(), context)?;
                for (step, child) in children.drain(..) {
                    let (key, note) = (hash_of(&child), (parent as u32, add_cost(so_far, step, state)?));
                    if kept.find(key, &child).is_some() {
                        continue;
                    }
                    match layer.insert(key, child, note) {
                        // With its entry in the ranking.
                        Ok(id) => layer.other_bytes += puzzle.heap_bytes(&layer.states[id as usize]) + 24,
                        Err(id) if note.1 < layer.notes[id as usize].1 => layer.notes[id as usize] = note,
                        Err(_) => {}
                    }
                }
            }
        }
        if has_dropped { Err(Reason::Incomplete.into()) } else { Ok(Claim::Unsolvable) }
    }
}
