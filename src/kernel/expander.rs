//! The one expansion: generate, price, catch overflow, canonicalise.

use std::borrow::Cow;

use super::{Role, Sampler, Space};
use crate::engine::{Context, Halt, Meter, bad_cost};
use crate::puzzle::{Arithmetic, MoveSink, Receiver, Reverse, Symmetry};
use crate::{Cost, Puzzle, Reason};

/// A state with this many children has the limits tested among them, this often.
const CHILDREN_A_CHECK: usize = 32;

/// Lists the children of states for one thread, and counts that work against the limits. In a sample of the states it
/// also tests the contracts of the puzzle's packing and symmetry, of any derived tables, and of a `Reverse` that it uses.
pub struct Expander<'a, P> {
    puzzle: &'a P,
    context: &'a Context,
    meter: Meter<'a>,
    uses_symmetry: bool,
    /// For moves, and for predecessors.
    samplers: [Sampler; 2],
}

impl<'a, P: Puzzle> Expander<'a, P> {
    /// An expander with a [`Meter`] of its own.
    #[inline]
    pub fn new(puzzle: &'a P, context: &'a Context) -> Self {
        Self::in_role(puzzle, context, Role::Forward, true)
    }

    /// One that gives each child as it is.
    pub(crate) fn without_symmetry(puzzle: &'a P, context: &'a Context) -> Self {
        Self::in_role(puzzle, context, Role::Forward, false)
    }

    /// The same for projections, which keep none of the contracts of real states.
    pub(crate) fn of_projections(puzzle: &'a P, context: &'a Context) -> Self {
        Self { samplers: [Sampler::idle(), Sampler::idle()], ..Self::without_symmetry(puzzle, context) }
    }

    #[inline(always)]
    pub(crate) fn in_role(puzzle: &'a P, context: &'a Context, role: Role, uses_symmetry: bool) -> Self {
        let sampler = |role| Sampler::new(puzzle, role, uses_symmetry, context);
        let samplers = [sampler(role), sampler(Role::Backward)];
        Self { puzzle, context, meter: context.meter(), uses_symmetry, samplers }
    }

    #[inline(always)]
    pub(crate) fn puzzle(&self) -> &'a P {
        self.puzzle
    }

    /// The form in which searches store `state`: its canonical one, if the puzzle has a symmetry.
    #[inline]
    pub fn canonical(&self, state: &P::State) -> P::State {
        let symmetry = self.puzzle.symmetry().filter(|_| self.uses_symmetry);
        symmetry.map_or_else(|| state.clone(), |symmetry| symmetry.canonical(state))
    }

    /// Calls `visit` with each move from `state`, the child in [canonical](Expander::canonical) form, and `so_far` plus
    /// the move's cost. A child that the puzzle [lends](crate::Moves::lend) is borrowed.
    ///
    /// It fails if a limit is reached, if a cost is negative or overflows, or if a contract is broken. Some
    /// children may have been visited by then.
    #[inline(always)]
    pub fn expand(
        &mut self,
        state: &P::State,
        so_far: P::Cost,
        visit: impl FnMut(P::Move, Cow<'_, P::State>, P::Cost),
    ) -> Result<(), Halt> {
        self.expand_towards::<false>(state, so_far, visit)
    }

    /// As [`expand`](Expander::expand), over the moves into `state`. There are none without [`Reverse`].
    #[inline(always)]
    pub fn expand_backwards(
        &mut self,
        state: &P::State,
        so_far: P::Cost,
        visit: impl FnMut(P::Move, Cow<'_, P::State>, P::Cost),
    ) -> Result<(), Halt> {
        self.expand_towards::<true>(state, so_far, visit)
    }

    /// Fails if the search must stop. Call it before each estimate that is made outside an expansion.
    #[inline(always)]
    pub fn check(&mut self) -> Result<(), Reason> {
        self.meter.check()
    }

    #[inline(always)]
    fn expand_towards<const BACKWARDS: bool>(
        &mut self,
        state: &P::State,
        so_far: P::Cost,
        visit: impl FnMut(P::Move, Cow<'_, P::State>, P::Cost),
    ) -> Result<(), Halt> {
        self.meter.expand()?;
        self.samplers[usize::from(BACKWARDS)].visit(self.puzzle, state, &self.meter)?;
        let mut sink = MoveSink(Expansion::<P, _, BACKWARDS> {
            puzzle: self.puzzle,
            uses_symmetry: self.uses_symmetry,
            meter: &mut self.meter,
            state,
            so_far,
            visit,
            count: 0,
            refused_step: None,
            allowed: Ok(()),
        });
        if !BACKWARDS {
            self.puzzle.moves(state, &mut sink);
        } else if let Some(reverse) = self.puzzle.reverse() {
            reverse.predecessors(state, &mut sink);
        }
        let Expansion { count, refused_step, allowed, .. } = sink.0;
        self.meter.generate(count);
        match refused_step {
            Some(step) => Err(bad_cost(so_far, step, state)),
            None => Ok(allowed?),
        }
    }
}

/// One expansion in progress. The puzzle cannot be interrupted, so a failure is kept until it returns.
struct Expansion<'e, 'a, P: Puzzle, V, const BACKWARDS: bool> {
    puzzle: &'a P,
    uses_symmetry: bool,
    meter: &'e mut Meter<'a>,
    state: &'e P::State,
    so_far: P::Cost,
    visit: V,
    count: usize,
    /// The cost of a move that could not be added.
    refused_step: Option<P::Cost>,
    allowed: Result<(), Reason>,
}

impl<P: Puzzle, V, const BACKWARDS: bool> Receiver<P::Move, P::State> for Expansion<'_, '_, P, V, BACKWARDS>
where
    V: FnMut(P::Move, Cow<'_, P::State>, P::Cost),
{
    #[inline(always)]
    fn receive(&mut self, mv: P::Move, child: Cow<'_, P::State>) {
        self.count += 1;
        if self.count >= CHILDREN_A_CHECK {
            std::hint::cold_path();
            if self.count.is_multiple_of(CHILDREN_A_CHECK) && self.allowed.is_ok() {
                self.allowed = self.meter.glance();
            }
            if self.allowed.is_err() {
                return;
            }
        }
        let (from, to) = if BACKWARDS { (&*child, self.state) } else { (self.state, &*child) };
        let step = self.puzzle.cost(from, &mv, to);
        let Some(cost) = self.so_far.plus(step) else {
            std::hint::cold_path();
            self.refused_step = Some(step);
            return;
        };
        // One call of `visit`, since each is inlined. A plain form is lent for the reason that `MoveSink` gives.
        let form;
        let child = match self.puzzle.symmetry().filter(|_| self.uses_symmetry) {
            Some(symmetry) if const { std::mem::needs_drop::<P::State>() } => Cow::Owned(symmetry.canonical(&child)),
            Some(symmetry) => {
                form = symmetry.canonical(&child);
                Cow::Borrowed(&form)
            }
            None => child,
        };
        (self.visit)(mv, child, cost);
    }
}

/// A puzzle whose moves run the other way.
pub(crate) struct Backwards<'e, 'a, P>(pub &'e mut Expander<'a, P>);

/// The items that the two directions share, given a way to the expander.
macro_rules! puzzle_as_space {
    ($space:ident => $expander:expr, $expand:ident) => {
        type State = P::State;
        type Cost = P::Cost;
        type Budget = &'a Context;

        #[inline(always)]
        fn budget(&$space) -> &'a Context {
            $expander.context
        }

        #[inline(always)]
        fn zero() -> P::Cost {
            P::Cost::ZERO
        }

        #[inline(always)]
        fn beats(cost: P::Cost, other: P::Cost) -> bool {
            cost.beats(other)
        }

        #[inline(always)]
        fn is_goal(&mut $space, state: &P::State) -> bool {
            $expander.puzzle.is_goal(state)
        }

        #[inline(always)]
        fn successors(
            &mut $space,
            state: &P::State,
            so_far: P::Cost,
            mut visit: impl FnMut(Cow<'_, P::State>, P::Cost),
        ) -> Result<(), Halt> {
            $expander.$expand(
                state,
                so_far,
                #[inline(always)]
                move |_, child, cost| visit(child, cost),
            )
        }

        #[inline(always)]
        fn check(&mut $space) -> Result<(), Reason> {
            $expander.meter.check()
        }
    };
}

impl<'a, P: Puzzle> Space for Expander<'a, P> {
    puzzle_as_space!(self => self, expand);
}

impl<'a, P: Puzzle> Space for Backwards<'_, 'a, P> {
    puzzle_as_space!(self => self.0, expand_backwards);
}
