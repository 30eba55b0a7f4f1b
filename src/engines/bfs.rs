//! Breadth-first search, a layer at a time.

use super::batch_size;
use crate::engine::{Claim, Context, Engine, Halt, Proof, Reason, add_cost};
use crate::puzzle::{Arithmetic, canonical, for_each_move};
use crate::store::{Crew, Keys, NO_PARENT, Seat, Visited, push_if, route_to, thread_count};
use crate::{Cost, Puzzle};

/// Finds a route with the fewest moves, or proves that there is none. It ignores costs and the heuristic, and stores
/// every state that it meets.
///
/// ```
/// use puzzle_search::{Proof, engines::Bfs, puzzle::from_fn, solve};
///
/// let puzzle = from_fn(&1, |&n| [n * 2, n + 1], |&n| n == 10);
/// let report = solve(&puzzle, Bfs::default().threads(2))?;
/// assert_eq!((report.moves.len(), report.proof), (4, Proof::FewestMoves));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Bfs {
    threads: usize,
}

impl Default for Bfs {
    fn default() -> Self {
        Self { threads: 1 }
    }
}

impl Bfs {
    /// Searches on this many threads. 0 means every core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads }
    }
}

impl Engine for Bfs {
    fn name(&self) -> &'static str {
        "Bfs"
    }

    fn about(&self) -> &'static str {
        "Breadth-first search. Proves the fewest moves. `threads: 0` means every core."
    }

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        if puzzle.is_goal(start) {
            return Ok(Claim::Route(vec![start.clone()], Proof::FewestMoves));
        }
        context.prove_lower_bound(P::Cost::ZERO);
        let (keys, start) = (Keys::new(puzzle, context, false), canonical(puzzle, start.clone()));
        let ends = Crew::run(thread_count(self.threads), |seat| sweep(puzzle, &keys, &start, context, seat))?;
        let shards: Vec<_> = ends.iter().map(|(shard, _)| shard).collect();
        let route = ends[0].1.map(|goal| route_to(&shards, goal, |&parent| parent));
        Ok(route.map_or(Claim::Unsolvable, |route| Claim::Route(route, Proof::FewestMoves)))
    }
}

struct Child<S> {
    key: u64,
    state: S,
    parent: u32,
}

/// A thread's states with their parents, and the goal's node if there is one.
type End<S> = (Visited<S, u32>, Option<u32>);

/// One thread's part. Its arena is its queue.
fn sweep<P: Puzzle>(
    puzzle: &P,
    keys: &Keys<'_, P>,
    start: &P::State,
    context: &Context,
    mut seat: Seat<'_, Child<P::State>>,
) -> Result<End<P::State>, Halt> {
    let shards = seat.crew_size;
    let (mut visited, mut meter) = (keys.store(context, shards)?, context.meter());
    let mut parcels: Vec<Vec<Child<P::State>>> = (0..shards).map(|_| Vec::new()).collect();
    if keys.owner(keys.of(start), shards) == seat.number {
        visited.make_room(1, context)?;
        let _ = visited.insert(keys.of(start), start.clone(), NO_PARENT);
    }
    let (mut next, mut goal, mut cheapest_move) = (0, None, P::Cost::INFINITE);
    let batch = batch_size::<P::State>(shards);

    for depth in 0.. {
        let layer_end = visited.len();
        let is_cut = context.limits().depth.is_some_and(|limit| depth >= limit);
        let is_layer_empty = next == layer_end;
        loop {
            let mut gathered = 0;
            while next < layer_end && gathered < batch && goal.is_none() && !is_cut {
                match meter.expand() {
                    // The children in hand may hold the goal. The limit will say so again.
                    Err(Reason::Nodes) if gathered > 0 => break,
                    allowed => allowed?,
                }
                let (state, parent) = (&visited.states[next], seat.node(next as u32));
                let grandparent = visited.states.get(visited.notes[next] as usize).filter(|_| seat.is_alone());
                let (mut count, mut bad_cost) = (0, None);
                for_each_move(puzzle, state, |mv, child| {
                    count += 1;
                    let cost = puzzle.cost(state, &mv, &child);
                    if P::Cost::ZERO.plus(cost).is_none() {
                        bad_cost = Some(cost);
                    } else if cost < cheapest_move {
                        cheapest_move = cost;
                    }
                    let child = canonical(puzzle, child);
                    if keys.is_dense() {
                        let key = keys.of(&child);
                        push_if(
                            &mut parcels[keys.owner(key, shards)],
                            Child { key, state: child, parent },
                            !visited.has_bit(key),
                        );
                    } else if grandparent != Some(&child) {
                        let key = keys.of(&child);
                        if shards == 1 {
                            visited.prefetch_slot(key);
                        }
                        parcels[keys.owner(key, shards)].push(Child { key, state: child, parent });
                    }
                });
                bad_cost.map(|cost| add_cost(P::Cost::ZERO, cost, state)).transpose()?;
                meter.generate(count);
                gathered += count.max(1);
                next += 1;
            }

            let votes = [
                goal.map_or(u64::MAX, u64::from),
                is_layer_empty.into(),
                (next == layer_end).into(),
                cheapest_move.key(),
            ];
            let [found, are_all_empty, are_all_done, cheapest] = seat.exchange(&mut parcels, votes)?;
            if found != u64::MAX || are_all_empty == 1 {
                return Ok((visited, found.try_into().ok()));
            }
            if is_cut {
                return Err(Reason::Depth.into());
            }

            for parcel in &mut parcels {
                visited.begin_batch(parcel, |child| child.key, context)?;
                let mut children = parcel.drain(..);
                while goal.is_none() {
                    visited.look_ahead(children.as_slice(), |child| child.key, false);
                    let Some(Child { key, state, parent }) = children.next() else { break };
                    if let Ok(id) = visited.insert(key, state, parent) {
                        visited.other_bytes += puzzle.heap_bytes(&visited.states[id as usize]);
                        goal = puzzle.is_goal(&visited.states[id as usize]).then(|| seat.node(id));
                    }
                }
            }
            if are_all_done == 1 {
                // Every route begins with this many moves from states that have been expanded.
                let bound = (depth + 1) as f64 * P::Cost::from_key(cheapest).to_f64();
                if bound < 2f64.powi(53) {
                    context.prove_lower_bound(P::Cost::from_f64(bound));
                }
                break;
            }
        }
    }
    Err(Reason::Depth.into())
}
