//! Best-first search: one loop for A*, Dijkstra and greedy search, on any number of threads.

use super::{batch_size, require};
use crate::engine::{Claim, Context, Engine, Error, Halt, Meter, Proof, Reason, add_cost};
use crate::puzzle::{Arithmetic, canonical, for_each_move};
use crate::store::{Crew, Keys, Offer, Priority, Seat, Tree, prefetch, thread_count};
use crate::{Cost, Puzzle};

/// Finds a cheapest route, guided by [`Puzzle::heuristic`], or proves that there is none.
///
/// The heuristic must never overestimate. It need not be consistent: a state is expanded again when a cheaper way to it
/// turns up. With a weight above 1 the search is quicker and proves nothing, though its route costs at most that many
/// times the cheapest.
///
/// ```
/// use puzzle_search::{Proof, engines::AStar, puzzle::from_fn_with_heuristic, solve};
///
/// let puzzle = from_fn_with_heuristic(&0i32, |&n| [(n - 1, 1), (n + 1, 1)], |&n| n.abs_diff(7), |&n| n == 7);
/// let report = solve(&puzzle, AStar::default())?;
/// assert_eq!((report.cost, report.proof, report.effort.expanded), (Some(7), Proof::Cheapest, 7));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct AStar {
    weight: f64,
    threads: usize,
}

impl Default for AStar {
    fn default() -> Self {
        Self { weight: 1.0, threads: 1 }
    }
}

impl AStar {
    /// Multiplies the heuristic by this, which is 1 by default.
    #[must_use]
    pub fn weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// Searches on this many threads. 0 means every core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }
}

impl Engine for AStar {
    fn name(&self) -> &'static str {
        "AStar"
    }

    fn about(&self) -> &'static str {
        "Best-first search by cost plus heuristic. Proves the cheapest route, unless a `weight` above 1 trades that for \
         speed. `threads: 0` means every core."
    }

    fn validate(&self) -> Result<(), Error> {
        require(
            self.weight >= 0.0 && self.weight.is_finite(),
            "`weight` must be a finite number from 0 up, such as 1.5",
        )
    }

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        search(puzzle, start, context, Priority::Estimate(self.weight), thread_count(self.threads))
    }
}

/// Finds a cheapest route without a heuristic, or proves that there is none.
///
/// ```
/// use puzzle_search::{engines::Dijkstra, puzzle::from_fn_with_costs, solve};
///
/// let puzzle = from_fn_with_costs(&0, |&n| [(n + 1, 0.5), (n + 2, 1.25)], |&n| n == 4);
/// assert_eq!(solve(&puzzle, Dijkstra::default())?.cost, Some(2.0));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Dijkstra {}

impl Engine for Dijkstra {
    fn name(&self) -> &'static str {
        "Dijkstra"
    }

    fn about(&self) -> &'static str {
        "Best-first search by cost alone. Proves the cheapest route."
    }

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        context.ignore_heuristic();
        search(puzzle, start, context, Priority::Cost, 1)
    }
}

/// Always expands the state with the least [`Puzzle::guess`]. Its route is unproved, but it drops no state, so it can
/// prove that there is none.
///
/// ```
/// use puzzle_search::{Proof, engines::Greedy, puzzle::from_fn_with_heuristic, solve};
///
/// let puzzle = from_fn_with_heuristic(&0i32, |&n| [(n + 1, 1), (n + 4, 9)], |&n| n.abs_diff(4), |&n| n == 4);
/// let report = solve(&puzzle, Greedy::default())?;
/// assert_eq!((report.cost, report.proof), (Some(9), Proof::Unproved));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Greedy {}

impl Engine for Greedy {
    fn name(&self) -> &'static str {
        "Greedy"
    }

    fn about(&self) -> &'static str {
        "Best-first search by the guess alone. Often the quickest to some route, and proves nothing about it."
    }

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        search(puzzle, start, context, Priority::Guess, 1)
    }
}

const NONE: u64 = u64::MAX;

fn search<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    context: &Context,
    priority: Priority,
    threads: usize,
) -> Result<Claim<P::State>, Halt> {
    let keys = Keys::new(puzzle, context, true);
    let shards = Crew::run(threads, |seat| {
        let tree = Tree::new(puzzle, &keys, priority, context, threads)?;
        let parcels = (0..threads).map(|_| Vec::new()).collect();
        let meter = context.meter();
        let mut shard =
            Shard { puzzle, keys: &keys, context, priority, tree, parcels, meter, goal: None, cut: NONE, bound: NONE };
        let ended = shard.run(start, seat);
        shard.report_bound();
        ended.map(|()| shard)
    })?;
    let cut = shards.iter().map(|shard| shard.cut).fold(NONE, u64::min);
    let Some((key, node)) = shards.iter().filter_map(|shard| shard.goal).min() else {
        return if cut == NONE { Ok(Claim::Unsolvable) } else { Err(Reason::Depth.into()) };
    };
    let is_cheapest = key <= cut && matches!(priority, Priority::Cost | Priority::Estimate(..=1.0));
    let route = Tree::route(&shards.iter().map(|shard| &shard.tree).collect::<Vec<_>>(), node);
    Ok(Claim::Route(route, if is_cheapest { Proof::Cheapest } else { Proof::Unproved }))
}

/// One thread's part. Priorities are held as their sort keys.
struct Shard<'a, P: Puzzle> {
    puzzle: &'a P,
    keys: &'a Keys<'a, P>,
    context: &'a Context,
    priority: Priority,
    tree: Tree<'a, P>,
    /// The children for each thread.
    parcels: Vec<Vec<Offer<P::State, P::Cost>>>,
    meter: Meter<'a>,
    /// The priority and the node of the best goal that this thread has popped.
    goal: Option<(u64, u32)>,
    /// The least priority that the limit on depth cut off.
    cut: u64,
    /// The least priority in the whole crew at the last round, cuts included.
    bound: u64,
}

impl<P: Puzzle> Shard<'_, P> {
    fn run(&mut self, start: &P::State, mut seat: Seat<'_, Offer<P::State, P::Cost>>) -> Result<(), Halt> {
        let root = Offer::root(self.keys, canonical(self.puzzle, start.clone()));
        if self.keys.owner(root.key, seat.crew_size) == seat.number {
            self.parcels[0].push(root);
        }
        let (mut batch, mut best_goal) = (Vec::new(), NONE);
        let depth_limit = self.context.limits().depth.unwrap_or(u64::MAX);
        // Shrinks if states have many children.
        let mut most_parents = batch_size::<P::State>(seat.crew_size) / 8;

        for round in 0u64.. {
            for parcel in &mut self.parcels {
                self.tree.absorb(parcel, self.context, |_, _, _| {})?;
            }
            // No child is in transit now, so the crew's least priority bounds every route.
            let least = self.tree.open.least();
            let mut gathered = 0;
            if seat.is_alone() {
                self.bound = least.min(self.cut);
            }
            // One thread keeps to the least priority. Several run ahead of it, and reopen what they took too early.
            let (ceiling, count) = match seat.is_alone() {
                true if self.tree.visited.is_large() => (least, most_parents),
                true => (least, if self.tree.visited.len() < 4096 { 1 } else { 16 }),
                false => (best_goal.saturating_sub(1), most_parents.min(1 + self.tree.open.len() / 8)),
            };
            batch.clear();
            while batch.len() < count
                && let Some((id, key)) = self.tree.pop(ceiling)
            {
                prefetch(&self.tree.visited.states, id as usize);
                prefetch(&self.tree.visited.notes, id as usize);
                batch.push((id, key));
            }
            for &(id, key) in &batch {
                if self.puzzle.is_goal(&self.tree.visited.states[id as usize]) {
                    self.goal = Some(self.goal.map_or((key, seat.node(id)), |known| known.min((key, seat.node(id)))));
                    // The rest of the batch is no cheaper.
                    break;
                } else if u64::from(self.tree.depth(id)) >= depth_limit {
                    self.cut = self.cut.min(key);
                } else {
                    gathered += self.expand(id, &seat)?;
                }
            }
            if batch.len() == most_parents {
                let wanted = batch_size::<P::State>(seat.crew_size);
                most_parents = (wanted * batch.len() / gathered.max(1)).clamp(4, wanted / 4);
            }

            let votes = [least, self.goal.map_or(NONE, |(key, _)| key), self.cut, 0];
            let [least, goal, cut, _] = seat.exchange(&mut self.parcels, votes)?;
            (best_goal, self.bound) = (goal, least.min(goal).min(cut));
            if best_goal <= least {
                break;
            }
            if round % 256 == 0 {
                self.report_bound();
            }
        }
        Ok(())
    }

    /// Sends the node's children to their owners, and returns how many there were.
    #[inline(never)]
    fn expand(&mut self, id: u32, seat: &Seat<'_, Offer<P::State, P::Cost>>) -> Result<usize, Halt> {
        self.meter.expand()?;
        let Self { puzzle, keys, tree, parcels, .. } = self;
        let (visited, shards, node) = (&tree.visited, seat.crew_size, (id, seat.node(id)));
        let count = if shards > 1 {
            offer_children(*puzzle, keys, tree, node, |offer| parcels[keys.owner(offer.key, shards)].push(offer))?
        } else {
            // A local vector keeps its length in a register.
            let mut parcel = std::mem::take(&mut parcels[0]);
            let count = if keys.is_dense() {
                // A dense index is so quick to ask that most children need not be sent at all.
                let note_of = visited.dense_notes();
                offer_children(
                    *puzzle,
                    keys,
                    tree,
                    node,
                    #[inline(always)]
                    |offer| {
                        let (is_known, known) = note_of(offer.key);
                        if !is_known | offer.cost.beats(known.cost) {
                            parcel.push(offer);
                        }
                    },
                )
            } else {
                offer_children(
                    *puzzle,
                    keys,
                    tree,
                    node,
                    #[inline(always)]
                    |offer| {
                        visited.prefetch_slot(offer.key);
                        parcel.push(offer);
                    },
                )
            };
            parcels[0] = parcel;
            count?
        };
        self.meter.generate(count);
        Ok(count)
    }

    fn report_bound(&self) {
        let bound = P::Cost::from_key(self.bound);
        match self.priority {
            _ if self.bound == NONE => {}
            Priority::Cost | Priority::Estimate(..=1.0) => self.context.prove_lower_bound(bound),
            Priority::Estimate(weight) => {
                self.context.prove_lower_bound(P::Cost::from_f64(bound.to_f64() / weight * (1.0 - 1e-15)));
            }
            Priority::Guess => {}
        }
    }
}

/// Gives `send` each child of a node, which has an id in this tree and a name in the crew. Returns their number.
#[inline(always)]
fn offer_children<P: Puzzle>(
    puzzle: &P,
    keys: &Keys<'_, P>,
    tree: &Tree<'_, P>,
    (id, parent): (u32, u32),
    mut send: impl FnMut(Offer<P::State, P::Cost>),
) -> Result<usize, Halt> {
    let (state, so_far, depth) = (&tree.visited.states[id as usize], tree.cost(id), tree.depth(id) + 1);
    let (keys, mut count, mut bad_cost) = (*keys, 0, None);
    for_each_move(
        puzzle,
        state,
        #[inline(always)]
        |mv, child| {
            count += 1;
            let step = puzzle.cost(state, &mv, &child);
            let Some(cost) = so_far.plus(step) else {
                std::hint::cold_path();
                return bad_cost = Some(step);
            };
            let state = canonical(puzzle, child);
            send(Offer { key: keys.of(&state), state, parent, cost, depth });
        },
    );
    bad_cost.map_or(Ok(count), |step| add_cost(so_far, step, state).map(|_| count))
}
