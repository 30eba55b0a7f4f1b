//! One thread's walk of a puzzle, for both engines. A [`Policy`] holds what they do differently.

use std::borrow::Cow;
use std::num::NonZeroU32;

use crate::engine::{Context, Halt, Reason, must_have_room};
use crate::engines::nearest::Nearest;
use crate::puzzle::{Arithmetic, Key, canonical};
use crate::registry::{Budget, Estimator, Expander, Instance};
use crate::search::{Descent, Waiting, Walker};
use crate::{Cost, Puzzle};

pub(super) type Node<P> = Waiting<<P as Puzzle>::State, <P as Puzzle>::Cost>;

/// What a walk needs to know of a state that is no dead end.
pub(super) struct Appraisal<C> {
    /// Its heuristic, or 0. The cost so far plus this does not overflow.
    pub estimate: C,
    /// Siblings take their turns in order of this, and equals in the order of their moves.
    pub rank: Key,
}

pub(super) trait Policy<P: Puzzle> {
    /// A node is walked only if its cost plus its estimate is below this.
    fn ceiling(&self) -> Key;

    /// Whether the walk should stop for now.
    fn must_pause(&self) -> bool;

    fn appraise(
        &self,
        estimator: &Estimator<'_, P>,
        state: &P::State,
        cost: P::Cost,
    ) -> Result<Option<Appraisal<P::Cost>>, Halt>;

    /// May change the order of the children that rank the same.
    fn shuffle<T>(&mut self, _children: &mut [T]) {}

    /// Whether no earlier visit makes this one needless.
    fn is_new(&mut self, node: &Node<P>) -> Result<bool, Halt>;

    fn record(&mut self, route: Vec<P::State>, cost: Key);
}

/// A walk between its turns.
pub(super) struct Walk<P: Puzzle> {
    pub walker: Walker<P::State, P::Cost, Key>,
    /// The least total that was not below the ceiling.
    pub least_excluded: Option<Key>,
    /// The total of the node whose expansion a halt has cut short.
    unfinished: Option<Key>,
    nearest: Nearest<P>,
    children: Vec<(Key, Node<P>)>,
}

impl<P: Puzzle> Walk<P> {
    pub fn new(context: &Context) -> Self {
        let (walker, nearest) = (Walker::new(&context, 0), Nearest::new(context));
        Self { walker, least_excluded: None, unfinished: None, nearest, children: Vec::new() }
    }

    /// Forgets where it was, and begins at the starts.
    pub fn begin(
        &mut self,
        instance: Instance<'_, P>,
        policy: &mut impl Policy<P>,
        context: &Context,
    ) -> Result<(), Halt> {
        let (puzzle, mut meter) = (instance.puzzle, context.watch());
        let estimator = Estimator::new(puzzle, context);
        self.children.clear();
        for start in instance.starts {
            meter.check()?;
            let (state, cost) = (canonical(puzzle, start.clone()), P::Cost::ZERO);
            if let Some(Appraisal { estimate, rank }) = policy.appraise(&estimator, &state, cost)? {
                self.children.push((rank, Waiting { state, cost, estimate, depth: 0, history: 0 }));
            }
        }
        arrange(&mut self.children, policy);
        self.walker.restart(self.children.drain(..).map(|(_, root)| root));
        Ok(())
    }

    pub fn is_over(&self) -> bool {
        self.walker.waiting().is_empty()
    }

    /// Expands up to this many `nodes`, and says how many it did.
    pub fn advance(
        &mut self,
        puzzle: &P,
        policy: &mut impl Policy<P>,
        context: &Context,
        nodes: usize,
    ) -> Result<usize, Halt> {
        let Self { walker, least_excluded, unfinished, nearest, children } = self;
        let mut descender = Descender {
            puzzle,
            context,
            policy,
            expander: Expander::new(puzzle, context),
            estimator: Estimator::new(puzzle, context),
            nodes_left: nodes,
            least_excluded,
            unfinished,
            nearest,
            children,
        };
        let ended = walker.walk(&mut descender, u32::MAX);
        descender.nearest.offer((puzzle, context), walker.path());
        ended?;
        *descender.unfinished = None;
        Ok(nodes - descender.nodes_left)
    }

    /// The least total that the limit on depth has cut off.
    pub fn least_too_deep(&self) -> Option<Key> {
        self.walker.tally().least_too_deep
    }

    /// What any route costs that this walk has still to try, or has had to leave out.
    pub fn least_untried(&self) -> Option<Key> {
        let waiting = self.walker.waiting().iter().map(total::<P>);
        waiting.chain(self.unfinished).chain(self.least_too_deep()).chain(self.least_excluded).min()
    }
}

#[inline(always)]
fn total<P: Puzzle>(node: &Node<P>) -> Key {
    node.cost.plus(node.estimate).unwrap_or(P::Cost::INFINITE).key()
}

#[inline(always)]
fn arrange<P: Puzzle>(children: &mut [(Key, Node<P>)], policy: &mut impl Policy<P>) {
    policy.shuffle(children);
    if !children.is_sorted_by_key(|child| child.0) {
        children.sort_by_key(|child| child.0);
    }
}

/// Whether `total` is below the `ceiling`. If not, it is noted.
#[inline(always)]
fn is_below(total: Key, ceiling: Key, least_excluded: &mut Option<Key>) -> bool {
    if total >= ceiling {
        *least_excluded = Some(least_excluded.unwrap_or(total).min(total));
    }
    total < ceiling
}

/// A walk during a turn.
struct Descender<'a, P: Puzzle, K> {
    puzzle: &'a P,
    context: &'a Context,
    policy: &'a mut K,
    expander: Expander<'a, P>,
    estimator: Estimator<'a, P>,
    nodes_left: usize,
    least_excluded: &'a mut Option<Key>,
    unfinished: &'a mut Option<Key>,
    nearest: &'a mut Nearest<P>,
    children: &'a mut Vec<(Key, Node<P>)>,
}

impl<P: Puzzle, K: Policy<P>> Descent for Descender<'_, P, K> {
    type State = P::State;
    type Cost = P::Cost;
    type Total = Key;

    fn budget(&self) -> impl Budget {
        self.context
    }

    fn iteration(&self) -> Option<NonZeroU32> {
        None
    }

    /// The ceiling may fall at any time, so it is applied here and not by the walker.
    #[inline(always)]
    fn bound(&self) -> Option<Key> {
        (self.nodes_left > 0 && !self.policy.must_pause()).then_some(Key::MAX)
    }

    fn beats(cost: P::Cost, other: P::Cost) -> bool {
        cost.beats(other)
    }

    fn total(node: &Node<P>) -> Key {
        total::<P>(node)
    }

    #[inline(always)]
    fn admits(&mut self, node: &Node<P>) -> Result<bool, Halt> {
        let total = total::<P>(node);
        *self.unfinished = Some(total);
        self.expander.check()?;
        Ok(is_below(total, self.policy.ceiling(), self.least_excluded) && self.policy.is_new(node)?)
    }

    #[inline(always)]
    fn enter(&mut self, path: &[P::State], node: &Node<P>) {
        self.nearest.enter((self.puzzle, self.context), path, node);
    }

    #[inline(always)]
    fn children(
        &mut self,
        node: &Node<P>,
        path: &[P::State],
        mut visit: impl FnMut(Cow<'_, P::State>, P::Cost, P::Cost, Key, u32),
    ) -> Result<(), Halt> {
        let (parent, ceiling, mut fault) = (path.last(), self.policy.ceiling(), Ok(()));
        self.children.clear();
        self.expander.expand(
            &node.state,
            node.cost,
            #[inline(always)]
            |_, child, cost| {
                if parent == Some(&*child) {
                    return;
                }
                match self.policy.appraise(&self.estimator, &child, cost) {
                    Ok(Some(Appraisal { estimate, rank })) => {
                        let total = cost.plus(estimate).unwrap_or(P::Cost::INFINITE).key();
                        if is_below(total, ceiling, self.least_excluded) {
                            let state = child.into_owned();
                            self.children.push((rank, Waiting { state, cost, estimate, depth: 0, history: 0 }));
                        }
                    }
                    Ok(None) => {}
                    Err(halt) => fault = Err(halt),
                }
            },
        )?;
        fault?;
        self.nodes_left -= 1;
        arrange(self.children, self.policy);
        for (_, Waiting { state, cost, estimate, .. }) in self.children.drain(..) {
            visit(Cow::Owned(state), cost, estimate, 0, 0);
        }
        Ok(())
    }

    #[inline(always)]
    fn is_goal(&mut self, state: &P::State) -> bool {
        self.puzzle.is_goal(state)
    }

    fn record(&mut self, path: &[P::State], goal: &Node<P>) -> Result<(), Reason> {
        must_have_room(size_of_val(path))?;
        self.policy.record(path.iter().chain([&goal.state]).cloned().collect(), goal.cost.key());
        Ok(())
    }

    fn heap_bytes(&self, state: &P::State) -> usize {
        self.puzzle.heap_bytes(state)
    }
}
