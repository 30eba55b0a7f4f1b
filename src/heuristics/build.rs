//! Decides which tables a puzzle gets and how large, and builds them.

use super::flood::flood;
use super::groups::Alphabet;
use super::placements::Group;
use crate::contracts::Projection;
use crate::engine::{Context, Error, Halt, Setup, catch_panic, must_have_clock};
use crate::machine::spare_bytes;
use crate::puzzle::{Abstraction, Dice, Labels, Reverse, if_offered, priced_moves_into};
use crate::registry::{Role, Sampler, backward};
use crate::tables::{BYTES_A_STATE, Database, Kind, MOST_TABLES, Placements, Scheme, Tables};
use crate::{Limits, Puzzle};

/// The most states in a table unless the user says otherwise, which takes some seconds to build.
pub(crate) const DEFAULT_STATES: u64 = 6_000_000;
/// A cautious guess at how many states a second a table gains.
const STATES_A_SECOND: f64 = 1e6;
/// How many states of a walk back from a goal stand for the puzzle.
const SAMPLED_STATES: usize = 64;

/// All that decides a puzzle's tables, beside its rules.
#[derive(Clone, Debug, PartialEq, Hash)]
pub(super) struct Plan {
    /// The most states in one table.
    pub states: u64,
    /// The arrays that suit its labels, if any do.
    pub scheme: Option<Scheme>,
}

/// Tables, and whether a limit cut them short of their plan.
pub(super) type Built = (Tables, bool);

impl Tables {
    /// Builds tables of at most about `states` states each, on every core. They are smaller if the `limits` on time, memory
    /// or nodes call for that. The puzzle needs [`Reverse`].
    pub fn build<P: Puzzle>(puzzle: &P, states: u64, limits: Limits) -> Result<Self, Error> {
        must_have_clock(&limits)?;
        let context = Context::for_puzzle(puzzle, Setup { limits, ..Setup::default() });
        let build = || {
            let lack = || Error::BadOption("derived tables need a puzzle with the `Reverse` capability".to_owned());
            let builder = Builder::new(puzzle, 0).ok_or_else(lack)?;
            Ok(builder.build(&builder.plan(states, &context), &context)?.0)
        };
        catch_panic(build).flatten()
    }
}

pub(super) struct Builder<'a, P: Puzzle> {
    pub puzzle: &'a P,
    pub goals: Vec<P::State>,
    /// Those that the library chose, if the puzzle has no patterns of its own.
    alphabet: Option<Alphabet>,
    /// The most that build a table. 0 means every core.
    threads: usize,
}

impl<'a, P: Puzzle> Builder<'a, P> {
    /// `None` without [`Reverse`].
    pub fn new(puzzle: &'a P, threads: usize) -> Option<Self> {
        let mut builder = Self { puzzle, goals: puzzle.reverse()?.goals(), alphabet: None, threads };
        if let Some(goal) = builder.goals.first().filter(|_| builder.pattern_count() == 0) {
            builder.alphabet = if_offered(puzzle.labels(), |labels| {
                let moved = priced_moves_into(puzzle, goal);
                let moved: Vec<_> = moved.iter().map(|(_, state, _)| labels.labels(state)).collect();
                let goals: Vec<_> = builder.goals.iter().map(|goal| labels.labels(goal)).collect();
                Alphabet::new(&goals, &moved, &|label| labels.is_special(label))
            });
            builder.alphabet.take_if(|alphabet| alphabet.len() < 2);
        }
        Some(builder)
    }

    pub fn pattern_count(&self) -> usize {
        self.puzzle.abstraction().map_or(0, Abstraction::pattern_count)
    }

    /// About how many tables it will get.
    pub fn table_count(&self) -> usize {
        self.pattern_count().max(if self.alphabet.is_some() { MOST_TABLES } else { 1 })
    }

    /// The states of a random walk back from a goal, which is the same every time.
    pub fn sample(&self) -> Vec<P::State> {
        let mut dice = Dice::new(1);
        let step = |state: &P::State| {
            let previous = priced_moves_into(self.puzzle, state);
            let drawn = dice.below(previous.len());
            previous.into_iter().nth(drawn).map(|(_, previous, _)| previous)
        };
        std::iter::successors(self.goals.first().cloned(), step).take(SAMPLED_STATES).collect()
    }

    /// Tables of at most `states` each, within half of what is left of each limit.
    pub fn plan(&self, states: u64, context: &Context) -> Plan {
        let (limits, tables) = (context.limits(), self.table_count());
        // Powers of two, so that small changes in what is left do not make another plan.
        let stepped = |most: u64| 1 << most.max(1).ilog2();
        let by_time = limits.time.map(|time| time.saturating_sub(context.elapsed()).as_secs_f64() * STATES_A_SECOND);
        let by_nodes = limits.nodes.map(|nodes| nodes.saturating_sub(context.effort().expanded));
        let by_work = by_time.map(|states| states as u64).into_iter().chain(by_nodes);
        let states = by_work.map(|most| stepped(most / 2 / tables as u64)).fold(states, u64::min);
        let bytes = context.memory_left().into_iter().chain(spare_bytes()).min().map_or(u64::MAX, |left| left / 2);

        // A search's vectors and index may be half empty. A state that owns a heap need not say so.
        let owned = self.goals.first().map_or(0, |goal| self.puzzle.heap_bytes(goal));
        let owned = if std::mem::needs_drop::<P::State>() { owned.max(64) } else { 0 };
        let bytes_each = (2 * size_of::<P::State>() + owned + 48 + tables * BYTES_A_STATE) as u64;
        let scheme = self.alphabet.as_ref().and_then(|alphabet| alphabet.scheme(states, bytes));
        let states = scheme.as_ref().map_or(states, |scheme| scheme.most_states());
        Plan { states: states.min(stepped(bytes / bytes_each)), scheme }
    }

    pub fn build(&self, plan: &Plan, context: &Context) -> Result<Built, Halt> {
        Sampler::visit_starts(self.puzzle, &self.goals, Role::Backward, true)?;
        backward::test_states(self.puzzle, self.sample(), true, context)?;
        let placed = if_offered(self.puzzle.labels(), |labels| {
            plan.scheme.clone().map(|scheme| self.place(labels, scheme, context)).transpose()
        });
        if let Some(built) = placed.transpose()?.flatten().flatten() {
            return Ok(built);
        }
        let states = plan.states.try_into().unwrap_or(usize::MAX);
        let projections = match (self.pattern_count(), &self.alphabet) {
            (0, None) => vec![Projection::Whole],
            (0, Some(alphabet)) => alphabet.merges(self.group_size(alphabet, states, context)?),
            (count, _) => (0..count).map(Projection::Pattern).collect(),
        };
        let (count, mut memory) = (projections.len(), context.memory());
        let (mut databases, mut is_cut) = (Vec::new(), false);
        for (number, projection) in projections.into_iter().enumerate() {
            let flooded = context.preparation((number, count), (plan.states, self.threads), |context| {
                flood(self.puzzle, (&self.goals, &projection), states, context)
            })?;
            is_cut |= flooded.is_cut;
            memory.adopt(size_of_val(&flooded.distances.slots[..]))?;
            databases.push(Database { projection, distances: flooded.distances, is_additive: flooded.is_additive });
        }
        Ok((Tables(Kind::Hashed(databases)), is_cut))
    }

    /// How many labels a table of `states` can keep. Labels that are tied to each other, as a cube's stickers are, have far
    /// fewer arrangements than a count would say, so this tries.
    fn group_size(&self, alphabet: &Alphabet, states: usize, context: &Context) -> Result<usize, Halt> {
        let (mut size, mut last) = (1, 1.0);
        while size + 1 < alphabet.len() {
            let tried = context.preparation((0, 8), (0, self.threads), |context| {
                flood(self.puzzle, (&self.goals, &alphabet.merges(size)[0]), states, context)
            })?;
            let found = tried.distances.len as f64;
            if tried.distances.radius.is_finite() {
                return Ok((size - 1).max(1));
            } else if found * (found / last) > 4.0 * states as f64 {
                break;
            }
            (size, last) = (size + 1, found.max(1.0));
        }
        Ok(size)
    }

    /// `None` if some move does not cost 1.
    fn place(&self, labels: &impl Labels<P::State>, scheme: Scheme, context: &Context) -> Result<Option<Built>, Halt> {
        let (puzzle, count, states) = (self.puzzle, scheme.groups.len(), scheme.most_states());
        let (mut placements, mut memory, mut is_cut) = (Placements::new(scheme), context.memory(), false);
        for number in 0..count {
            let search = |context: &Context| Group::new(puzzle, labels, &self.goals, &placements).build(context);
            let Some((table, was_cut)) = context.preparation((number, count), (states, self.threads), search)? else {
                return Ok(None);
            };
            is_cut |= was_cut;
            memory.adopt(table.len())?;
            placements.tables.push(table);
        }
        Ok(Some((Tables(Kind::Placed(placements)), is_cut)))
    }
}
