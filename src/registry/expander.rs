//! The one expansion: generate, price, catch overflow, canonicalise.

use std::borrow::Cow;

use super::{Role, Sampler};
use crate::engine::{Context, Halt, Meter, bad_cost};
use crate::puzzle::{Given, MoveSink, Receiver, Reverse, Symmetry, price};
use crate::{Cost, Puzzle, Reason};

/// A state with this many children has the limits tested among them, this often.
const CHILDREN_A_CHECK: usize = 32;

/// Lists the children of states for one thread, and counts that work against the limits. In a sample of the states it
/// also tests the contracts of the puzzle's packing and symmetry, of any derived tables, and of a `Reverse` that it uses.
pub struct Expander<'a, P> {
    puzzle: &'a P,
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

    #[inline(always)]
    pub(crate) fn in_role(puzzle: &'a P, context: &'a Context, role: Role, uses_symmetry: bool) -> Self {
        let sampler = |role| Sampler::new(puzzle, role, uses_symmetry, context);
        let samplers = [sampler(role), sampler(Role::Backward)];
        Self { puzzle, meter: context.meter(), uses_symmetry, samplers }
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
        list_children::<P, BACKWARDS>((self.puzzle, self.uses_symmetry), state, so_far, &mut self.meter, visit)
            .map(drop)
    }
}

/// Visits the children of a state, or its predecessors, and gives their number. Every planner's moves pass through here.
#[inline(always)]
pub(super) fn list_children<P: Puzzle, const BACKWARDS: bool>(
    (puzzle, uses_symmetry): (&P, bool),
    state: &P::State,
    so_far: P::Cost,
    meter: &mut Meter<'_>,
    visit: impl FnMut(P::Move, Cow<'_, P::State>, P::Cost),
) -> Result<usize, Halt> {
    let mut sink = MoveSink(Expansion::<P, _, BACKWARDS> {
        puzzle,
        uses_symmetry,
        meter,
        state,
        so_far,
        visit,
        count: 0,
        refused_step: None,
        allowed: Ok(()),
    });
    if !BACKWARDS {
        puzzle.moves(state, &mut sink);
    } else if let Some(reverse) = puzzle.reverse() {
        reverse.predecessors(state, &mut sink);
    }
    let Expansion { count, refused_step, allowed, meter, .. } = sink.0;
    meter.generate(count);
    match refused_step {
        Some(step) => Err(bad_cost(so_far, step, state)),
        None => Ok(allowed.map(|()| count)?),
    }
}

/// One expansion in progress. The puzzle cannot be interrupted, so a failure is kept until it returns.
struct Expansion<'e, 'a, P: Puzzle, V, const BACKWARDS: bool> {
    puzzle: &'e P,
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
    fn receive(&mut self, mv: P::Move, child: Cow<'_, P::State>, given: Given) {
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
        // An engine gets a puzzle that maximises as one with costs. Only a list or a count of its states comes here.
        let step = if P::MAXIMIZE { P::Cost::ONE } else { price(self.puzzle, (from, &mv, to), given) };
        let Some(cost) = self.so_far.plus(step) else {
            std::hint::cold_path();
            self.refused_step = Some(step);
            return;
        };
        // One call of `visit`, since each is inlined. A plain form is lent for the reason that `MoveSink` gives.
        let form;
        let child = match (self.puzzle.symmetry().filter(|_| self.uses_symmetry), child) {
            (None, child) => child,
            (Some(symmetry), Cow::Owned(mut child)) => {
                symmetry.canonicalize(&mut child);
                Cow::Owned(child)
            }
            (Some(symmetry), lent) if const { std::mem::needs_drop::<P::State>() } => {
                Cow::Owned(symmetry.canonical(&lent))
            }
            (Some(symmetry), lent) => {
                form = symmetry.canonical(&lent);
                Cow::Borrowed(&form)
            }
        };
        (self.visit)(mv, child, cost);
    }
}
