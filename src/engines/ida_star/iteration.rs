//! One iteration over a puzzle: what its threads share, and each thread's view of it.

use std::borrow::Cow;
use std::num::NonZeroU32;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::engine::{Context, Halt, Reason, bad_cost, must_have_room};
use crate::engines::nearest::Nearest;
use crate::puzzle::{Arithmetic, Pruning, if_offered};
use crate::registry::{Budget, Estimator, Expander, Role};
use crate::search::{Descent, Waiting, Walker};
use crate::tables::Places;
use crate::{Cost, Puzzle};

pub(super) type Node<P> = Waiting<<P as Puzzle>::State, <P as Puzzle>::Cost>;
/// Its totals are sort keys.
pub(super) type PuzzleWalker<P> = Walker<<P as Puzzle>::State, <P as Puzzle>::Cost, u64>;

/// What the threads of one iteration share.
#[repr(align(128))]
pub(super) struct Iteration<S, C> {
    pub number: NonZeroU32,
    /// No route costs less, so one that costs this ends the search.
    pub proved: C,
    /// A state is walked only if the key of its cost plus heuristic is below this. 0 means quit.
    pub ceiling: AtomicU64,
    pub best: Mutex<Option<(C, Vec<S>)>>,
}

/// One thread's work in an iteration.
pub(super) struct Worker<'a, P: Puzzle> {
    puzzle: &'a P,
    context: &'a Context,
    iteration: &'a Iteration<P::State, P::Cost>,
    expander: Expander<'a, P>,
    estimator: Estimator<'a, P>,
    /// The children whose entries in the derived tables are on their way from memory, with their costs and histories.
    pending: Vec<(P::State, P::Cost, u32, Places)>,
    /// The walk stops once it has expanded this many states.
    pub nodes_left: usize,
    nearest: Nearest<P>,
}

impl<'a, P: Puzzle> Worker<'a, P> {
    pub fn new(puzzle: &'a P, context: &'a Context, iteration: &'a Iteration<P::State, P::Cost>) -> Self {
        Self {
            puzzle,
            context,
            iteration,
            expander: Expander::in_role(puzzle, context, Role::DepthFirst, true),
            estimator: Estimator::new(puzzle, context),
            pending: Vec::new(),
            nodes_left: usize::MAX,
            nearest: Nearest::new(context),
        }
    }

    /// As [`Walker::walk`].
    pub fn walk(&mut self, walker: &mut PuzzleWalker<P>, split_depth: u32) -> Result<Option<Node<P>>, Halt> {
        let ended = walker.walk(self, split_depth);
        self.nearest.offer((self.puzzle, self.context), walker.path());
        ended
    }
}

/// Whether estimates come from `heuristic_after`. Neither a canonical form nor a derived estimate is what that expects.
#[inline(always)]
pub(super) fn updates<P: Puzzle>(puzzle: &P, estimator: &Estimator<'_, P>) -> bool {
    puzzle.symmetry().is_none() && estimator.tables().is_none()
}

/// A canonical form gives the moves other meanings.
#[inline(always)]
fn pruning<P: Puzzle>(puzzle: &P) -> Option<&impl Pruning<P::Move>> {
    puzzle.pruning().filter(|_| puzzle.symmetry().is_none())
}

impl<P: Puzzle> Descent for Worker<'_, P> {
    type State = P::State;
    type Cost = P::Cost;
    type Total = u64;

    fn budget(&self) -> impl Budget {
        self.context
    }

    fn iteration(&self) -> Option<NonZeroU32> {
        Some(self.iteration.number)
    }

    #[inline(always)]
    fn bound(&self) -> Option<u64> {
        self.iteration.ceiling.load(Relaxed).checked_sub(1).filter(|_| self.nodes_left > 0)
    }

    #[inline(always)]
    fn has_history(&self) -> bool {
        pruning(self.puzzle).is_some()
    }

    #[inline(always)]
    fn beats(cost: P::Cost, other: P::Cost) -> bool {
        cost.beats(other)
    }

    fn total(node: &Node<P>) -> u64 {
        // The sum was tested when the node was made.
        node.cost.plus(node.estimate).unwrap_or(node.cost).key()
    }

    #[inline(always)]
    fn children(
        &mut self,
        node: &Node<P>,
        path: &[P::State],
        mut visit: impl FnMut(Cow<'_, P::State>, P::Cost, P::Cost, u64, u32),
    ) -> Result<(), Halt> {
        let parent = path.last();
        let (puzzle, estimator, mut refused) = (self.puzzle, &self.estimator, None);
        let placed = if_offered(puzzle.labels(), |_| estimator.tables().filter(|tables| tables.has_places())).flatten();
        let updates = updates(puzzle, estimator);
        let mut offer = std::convert::identity(
            #[inline(always)]
            |child: Cow<'_, P::State>, cost: P::Cost, estimate: P::Cost, history| match cost.plus(estimate) {
                Some(total) => visit(child, cost, estimate, total.key(), history),
                None if estimate == P::Cost::INFINITE => {}
                None => refused = Some((cost, estimate)),
            },
        );
        self.nodes_left -= 1;
        self.expander.expand(
            &node.state,
            node.cost,
            #[inline(always)]
            |mv, child, cost| {
                let history = pruning(puzzle).map_or(Some(0), |pruning| pruning.after(node.history, &mv));
                let Some(history) = history.filter(|_| parent != Some(&*child)) else { return };
                if let Some(tables) = placed {
                    let places = tables.places(puzzle, &child);
                    return self.pending.push((child.into_owned(), cost, history, places));
                }
                let estimate = match updates {
                    true => puzzle.heuristic_after(&node.state, node.estimate, &mv, &child),
                    false => estimator.heuristic(&child),
                };
                offer(child, cost, estimate, history);
            },
        )?;
        if let Some(tables) = placed {
            for (child, cost, history, places) in &self.pending {
                let estimate = Estimator::<P>::larger(puzzle.heuristic(child), tables.estimate_at(*places));
                offer(Cow::Borrowed(child), *cost, estimate, *history);
            }
            self.pending.clear();
        }
        refused.map_or(Ok(()), |(cost, estimate)| Err(bad_cost(cost, estimate, &node.state)))
    }

    #[inline(always)]
    fn is_goal(&mut self, state: &P::State) -> bool {
        self.puzzle.is_goal(state)
    }

    #[cold]
    fn record(&mut self, path: &[P::State], goal: &Node<P>) -> Result<(), Reason> {
        let Iteration { proved, ceiling, best, .. } = self.iteration;
        let Ok(mut best) = best.lock() else { return Ok(()) };
        if best.as_ref().is_none_or(|(known, _)| goal.cost < *known) {
            must_have_room(size_of_val(path))?;
            *best = Some((goal.cost, path.iter().chain([&goal.state]).cloned().collect()));
            // After a skipped bound the rest of the iteration must show that nothing is cheaper.
            ceiling.fetch_min(if proved.beats(goal.cost) { goal.cost.key() } else { 0 }, Relaxed);
        }
        Ok(())
    }

    #[inline(always)]
    fn enter(&mut self, path: &[P::State], node: &Node<P>) {
        self.nearest.enter((self.puzzle, self.context), path, node);
    }

    fn heap_bytes(&self, state: &P::State) -> usize {
        self.puzzle.heap_bytes(state)
    }
}
