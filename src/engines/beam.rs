//! Breadth-first search that keeps only the most promising states of each layer.

use std::borrow::Cow;

use crate::engine::{Claim, Context, Engine, Error, Halt, Proof, Reason, checked_estimate, require};
use crate::kernel::{Expander, NodeId, Store};
use crate::puzzle::Arithmetic;
use crate::{Cost, Puzzle};

/// Keeps the `width` states of each layer with the least cost plus [`Puzzle::guess`], and never one that it has kept
/// before. Its memory grows by at most `width` states a layer. This is beam search (Lowerre 1976).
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
        let (mut expander, mut kept) = (Expander::new(puzzle, context), Store::new(puzzle, context));
        let mut layer = Store::new(puzzle, context);
        layer.insert(Cow::Owned(expander.canonical(start)), Node { parent: None, cost: P::Cost::ZERO })?;
        let mut has_dropped = false;

        for depth in 0.. {
            let mut memory = context.memory();
            memory.set(layer.len() * size_of::<Rank>())?;
            let mut ranked = rank(puzzle, &layer, &mut expander)?;
            if ranked.len() > self.width {
                has_dropped = true;
                ranked.select_nth_unstable(self.width);
                ranked.truncate(self.width);
            }
            ranked.sort_unstable();
            let first = kept.len();
            for rank in &ranked {
                kept.insert(layer.state(rank.node), *layer.data(rank.node))?;
            }
            let Some(best) = kept.nth(first) else { break };
            if !ranked[0].is_short_of_goal {
                return Ok(Claim::Route(kept.route_to(best, |node| node.parent), Proof::Unproved));
            }
            if !context.allows_depth(depth + 1) {
                return Err(Reason::Depth.into());
            }
            layer = Store::new(puzzle, context);
            for parent in (first..).map_while(|index| kept.nth(index)) {
                add_children(parent, &kept, &mut layer, &mut expander)?;
            }
        }
        if has_dropped { Err(Reason::Incomplete.into()) } else { Ok(Claim::Unsolvable) }
    }
}

#[derive(Clone, Copy)]
struct Node<C> {
    /// Among the states that were kept.
    parent: Option<NodeId>,
    cost: C,
}

/// Sorts goals first, and then the most promising.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_short_of_goal: bool,
    /// The sort key of the cost plus the guess.
    total: u64,
    node: NodeId,
}

/// The states of a layer that are not dead ends.
fn rank<P: Puzzle>(
    puzzle: &P,
    layer: &Store<'_, P, Node<P::Cost>>,
    expander: &mut Expander<'_, P>,
) -> Result<Vec<Rank>, Halt> {
    let mut ranked = Vec::with_capacity(layer.len());
    for node in (0..).map_while(|index| layer.nth(index)) {
        expander.check()?;
        let state = layer.state(node);
        let guess = checked_estimate(puzzle.guess(&state), &*state)?;
        if guess < P::Cost::INFINITE || puzzle.heuristic(&state) < P::Cost::INFINITE {
            let total = layer.data(node).cost.plus(guess).map_or(u64::MAX, |sum| sum.key());
            ranked.push(Rank { is_short_of_goal: !puzzle.is_goal(&state), total, node });
        }
    }
    Ok(ranked)
}

/// Adds to `layer` the children that were never kept, each by its cheapest way.
fn add_children<P: Puzzle>(
    parent: NodeId,
    kept: &Store<'_, P, Node<P::Cost>>,
    layer: &mut Store<'_, P, Node<P::Cost>>,
    expander: &mut Expander<'_, P>,
) -> Result<(), Halt> {
    let mut stored = Ok(());
    expander.expand(&kept.state(parent), kept.data(parent).cost, |_, child, cost| {
        if stored.is_err() || kept.find(&child).is_some() {
            return;
        }
        let way = Node { parent: Some(parent), cost };
        stored = layer.insert(child, way).map(|(node, _)| {
            if cost < layer.data(node).cost {
                *layer.data_mut(node) = way;
            }
        });
    })?;
    Ok(stored?)
}
