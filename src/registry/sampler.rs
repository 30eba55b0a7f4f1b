//! Tests the contracts that a search rests on, in a sample of the states that it expands.

use super::backward;
use crate::Puzzle;
use crate::contracts::reverse::Matching;
use crate::contracts::{Breach, Step, estimates, packing, pruning, reverse, symmetry};
use crate::engine::{Context, Halt, Meter, Sample, Schedule, blame};
use crate::machine::hash_of;
use crate::puzzle::{Dice, Packing, Priced, if_offered, in_memory, priced_moves_from, priced_moves_into};

/// A test of a pruning follows this many sequences from the first state, and from each later one.
const PRUNING_WIDTHS: (usize, usize) = (256, 32);
/// It takes about as long as this many other tests.
const PRUNING_WEIGHT: u64 = 64;

/// The expansions in which a depth-first search looks for new states to test.
const LONGEST_OPENING: u64 = 4096;

/// What a search does with its states, which decides the contracts that it rests on. Beside those named here, it rests on
/// the symmetry if it applies that, and on any derived tables.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// It stores them: the packing.
    Forward,
    /// It stores them, and expects to meet a search from the goals: also `Reverse`.
    Meeting,
    /// It lists their predecessors: the same.
    Backward,
    /// It only walks them: the pruning, and `heuristic_after`.
    DepthFirst,
    /// It keeps them on disk: the packing, and `is_reversible`.
    OnDisk,
    /// It counts the routes through them: the packing, and that equivalent states have equally many moves.
    Counting,
}

/// Counts one thread's expansions down to its next test.
#[derive(Clone, Copy)]
pub(crate) struct Sampler {
    role: Role,
    uses_symmetry: bool,
    left: u64,
}

impl Sampler {
    #[inline(always)]
    pub fn new<P: Puzzle>(puzzle: &P, role: Role, uses_symmetry: bool, context: &Context) -> Self {
        let mut sampler = Self { role, uses_symmetry, left: 0 };
        if role == Role::Forward && !sampler.changes_states(puzzle) && !is_guided(puzzle, context) {
            sampler.left = u64::MAX;
        }
        sampler
    }

    /// Call with each state that is expanded.
    #[inline(always)]
    pub fn visit<P: Puzzle>(&mut self, puzzle: &P, state: &P::State, meter: &Meter<'_>) -> Result<(), Halt> {
        if self.skip(1).is_none() {
            Ok(())
        } else {
            self.sample(puzzle, state, meter.expanded_in_all(), meter.context())
        }
    }

    /// Passes over `count` expansions, or says after how many of them it is time to [`sample`](Sampler::sample).
    #[inline(always)]
    pub fn skip(&mut self, count: usize) -> Option<usize> {
        let Some(left) = self.left.checked_sub(count as u64) else {
            return Some(std::mem::take(&mut self.left) as usize);
        };
        self.left = left;
        None
    }

    /// Tests the first few `starts`. A search packs them and takes their canonical forms before it expands anything.
    #[inline(always)]
    pub fn visit_starts<P: Puzzle>(
        puzzle: &P,
        starts: &[P::State],
        role: Role,
        uses_symmetry: bool,
    ) -> Result<(), Halt> {
        let sampler = Self { role, uses_symmetry, left: 0 };
        if !sampler.changes_states(puzzle) {
            return Ok(());
        }
        let count = Schedule::default().next(0, !sampler.kind::<P>(), 1).0.map_or(0, |sample| sample.moves);
        starts.iter().take(count).try_for_each(|start| blame(start, sampler.test_stored(puzzle, start)))
    }

    /// Whether what is stored of a state is something else: its bytes, or its canonical form.
    #[inline(always)]
    fn changes_states<P: Puzzle>(&self, puzzle: &P) -> bool {
        self.packing(puzzle).is_some() || (self.uses_symmetry && puzzle.symmetry().is_some())
    }

    #[inline(always)]
    fn packing<'p, P: Puzzle>(&self, puzzle: &'p P) -> Option<&'p (impl Packing<P::State> + use<'p, P>)> {
        match self.role {
            Role::DepthFirst => None,
            Role::OnDisk => puzzle.packing(),
            _ => in_memory(puzzle.packing()),
        }
    }

    fn kind<P>(&self) -> usize {
        std::any::type_name::<P>().as_ptr().addr() + 2 * self.role as usize + usize::from(self.uses_symmetry)
    }

    /// Tests the state that is expanded after `now` others, if that is due.
    #[cold]
    #[inline(never)]
    pub fn sample<P: Puzzle>(&mut self, puzzle: &P, state: &P::State, now: u64, context: &Context) -> Result<(), Halt> {
        let schedule = &context.schedules[self.role as usize];
        let weight = if self.role == Role::DepthFirst && puzzle.pruning().is_some() { PRUNING_WEIGHT } else { 1 };
        // A depth-first search meets its first states again and again. Its opening is of different ones, unless it has few.
        let is_early = self.role == Role::DepthFirst && schedule.is_in_opening() && now < LONGEST_OPENING;
        if is_early && !context.note_walked(hash_of(state)) {
            return Ok(());
        }
        let sample;
        (sample, self.left) = schedule.next(now, self.kind::<P>(), weight);
        sample.map_or(Ok(()), |sample| {
            schedule.afford(context.elapsed(), &mut || self.test(puzzle, state, sample, context))
        })
    }

    fn test<P: Puzzle>(&self, puzzle: &P, state: &P::State, sample: Sample, context: &Context) -> Result<(), Halt> {
        let mut dice = Dice::new(sample.number);
        let some_of = |mut moves: Vec<Priced<P>>, dice: &mut Dice| {
            if moves.len() > sample.moves {
                dice.shuffle(&mut moves);
                moves.truncate(sample.moves);
            }
            moves
        };
        let backward = if_offered(puzzle.reverse().filter(|_| self.role == Role::Backward), |_| {
            let previous = some_of(priced_moves_into(puzzle, state), &mut dice);
            // No engine asks a goal for its moves.
            for priced @ (_, from, _) in previous.iter().filter(|(_, from, _)| !puzzle.is_goal(from)) {
                context.check()?;
                blame(state, reverse::test_predecessor(puzzle, &Step::entering(state, priced), Matching::ByCost))?;
                blame(from, self.test_stored(puzzle, from))?;
            }
            Ok::<_, Halt>(puzzle.is_goal(state))
        });
        if backward.transpose()? == Some(true) {
            return Ok(());
        }
        for priced @ (_, to, _) in &some_of(priced_moves_from(puzzle, state), &mut dice) {
            context.check()?;
            blame(to, self.test_stored(puzzle, to))?;
            if sample.moves > 1 {
                self.test_twins(puzzle, to, context)?;
            }
            self.test_step(puzzle, &Step::leaving(state, priced), &mut dice, context)?;
        }
        let is_pruned = self.role == Role::DepthFirst && puzzle.symmetry().is_none();
        let widest = if sample.number == 0 && sample.moves > 1 { PRUNING_WIDTHS.0 } else { PRUNING_WIDTHS.1 };
        let tested = if_offered(puzzle.pruning().filter(|_| is_pruned), |own| {
            pruning::test(puzzle, own, state, widest, &|| context.check().is_err())
        });
        blame(state, tested.unwrap_or(Ok(())))
    }

    fn test_stored<P: Puzzle>(&self, puzzle: &P, state: &P::State) -> Result<(), Breach> {
        if_offered(self.packing(puzzle), |own| packing::test(own, state)).transpose()?;
        let test = |own| {
            symmetry::test(puzzle, own, state)?;
            if self.role == Role::Counting { symmetry::test_numbers(puzzle, own, state) } else { Ok(()) }
        };
        if_offered(puzzle.symmetry().filter(|_| self.uses_symmetry), test).unwrap_or(Ok(()))
    }

    /// Compares the bytes of a state with those that it had when another move led to it.
    fn test_twins<P: Puzzle>(&self, puzzle: &P, state: &P::State, context: &Context) -> Result<(), Halt> {
        let tested = if_offered(self.packing(puzzle), |own| {
            let earlier = context.swap_packed(hash_of(state), packing::bytes_of(own, state))?;
            (own.unpack(&earlier) == *state).then(|| packing::test_twin(own, &earlier, state))
        });
        blame(state, tested.flatten().unwrap_or(Ok(())))
    }

    fn test_step<P: Puzzle>(
        &self,
        puzzle: &P,
        step: &Step<'_, P>,
        dice: &mut Dice,
        context: &Context,
    ) -> Result<(), Halt> {
        let is_guided = is_guided(puzzle, context);
        if is_guided || matches!(self.role, Role::Meeting | Role::Backward) {
            backward::test_step(puzzle, step, is_guided, dice)?;
        }
        match self.role {
            Role::DepthFirst if puzzle.symmetry().is_none() => blame(step.from, estimates::test_update(puzzle, step)),
            // Only a count, which applies no symmetry, goes on from a goal.
            Role::OnDisk if puzzle.is_reversible() && !(self.uses_symmetry && puzzle.is_goal(step.to)) => {
                blame(step.from, reverse::test_undoing(puzzle, step))
            }
            _ => Ok(()),
        }
    }
}

#[inline(always)]
fn is_guided<P: Puzzle>(puzzle: &P, context: &Context) -> bool {
    puzzle.reverse().is_some() && context.guide().is_some()
}
