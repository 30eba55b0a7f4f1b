//! Dijkstra's search back from the goals over projected states, on every core.
//!
//! The *level* is the least distance of any state that is open or in the mail. Every nearer state has its exact distance,
//! so the search may stop in any round. Once the table is full no more children are sent, but their distances are still
//! noted. The least of those is then a bound on all that is missing, which is one move better than the level.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::signatures::{BYTES_A_STATE, Signatures};
use crate::contracts::Projection;
use crate::engine::{Context, Halt, add_cost};
use crate::kernel::{
    Expander, Indexing, Mailbox, NodeId, Outbox, Post, Shard, Table, Values, hash_of, in_rounds, shard_count,
};
use crate::{Cost, Puzzle, Reason};

/// A smaller table is not worth starting threads for.
const SMALLEST_SHARED: usize = 20_000;
/// What an open state takes in the lists, at a guess.
const OPEN_BYTES: usize = 16;

pub(super) struct Flooded {
    pub distances: Signatures,
    /// Whether it paid only its share of each move.
    pub is_additive: bool,
    /// Whether a limit of the context ended it, so that another try might get further.
    pub is_cut: bool,
}

/// What the shards are told before a round.
#[derive(Clone, Copy)]
struct Orders {
    level: f64,
    /// States nearer than this are expanded too, since no move that has been seen could improve them.
    horizon: f64,
    is_full: bool,
}

struct Part<'a, P: Puzzle> {
    table: Table<Values<P::State>, f64>,
    /// By the bits of the distance.
    open: BTreeMap<u64, Vec<NodeId>>,
    expander: Expander<'a, P>,
    orders: Orders,
    least_sent: f64,
    least_dropped: f64,
    /// The least that a move has cost, of those that cost anything.
    least_step: f64,
    is_additive: bool,
}

/// The distances of about `most_states` projections, the nearest to the `goals`.
pub(super) fn flood<P: Puzzle>(
    puzzle: &P,
    (goals, projection): (&[P::State], &Projection),
    most_states: usize,
    context: &Context,
) -> Result<Flooded, Halt> {
    let count = if most_states < context.threshold(SMALLEST_SHARED) { 1 } else { shard_count(0) };
    let mut orders = Orders { level: 0.0, horizon: 0.0, is_full: false };
    let shard = |number| Shard {
        search: Part {
            table: Table::shard(Values::new(), Indexing::Ids, count, &context),
            open: BTreeMap::new(),
            expander: Expander::of_projections(puzzle, context),
            orders,
            least_sent: f64::INFINITY,
            least_dropped: f64::INFINITY,
            least_step: f64::INFINITY,
            is_additive: true,
        },
        mailbox: Mailbox::new(number, count),
    };
    let (mut shards, mut post): (Vec<_>, _) = ((0..count).map(shard).collect(), Post::new(context));
    let Shard { search: first, mailbox } = &mut shards[0];
    for goal in goals {
        mailbox.send(&first.table, Cow::Owned(projection.apply(puzzle, goal)), 0.0, |_| true);
    }
    post.deliver(&mut shards.iter_mut().collect::<Vec<_>>())?;

    let mut radius = 0.0;
    let ended = in_rounds(
        &mut shards,
        |shard| shard.search.work(projection, &mut shard.mailbox, context),
        |shards| {
            let least = |of: &dyn Fn(&Part<'_, P>) -> f64| {
                shards.iter().map(|shard| of(&shard.search)).fold(f64::INFINITY, f64::min)
            };
            let (level, dropped) = (least(&|part| part.least_waiting()), least(&|part| part.least_dropped));
            radius = level.min(dropped);
            if level >= dropped {
                return Ok(ControlFlow::Break(()));
            }
            let step = Some(least(&|part| part.least_step)).filter(|step| step.is_finite()).unwrap_or(0.0);
            let is_full = shards.iter().map(|shard| shard.search.table.len()).sum::<usize>() > most_states;
            orders = Orders { level, horizon: level + step, is_full };
            shards.iter_mut().for_each(|shard| shard.search.orders = orders);
            post.deliver(shards)?;
            Ok(ControlFlow::Continue(()))
        },
    );
    if let Err(Halt::Fault(_) | Halt::Stopped(Reason::Cancelled)) = ended {
        ended.clone()?;
    }

    let is_additive = shards.iter().all(|shard| shard.search.is_additive);
    let tables: Vec<_> = shards.into_iter().map(|shard| shard.search.table.into_parts()).collect();
    let near = || tables.iter().flat_map(|(states, data)| states.iter().zip(data)).filter(|entry| *entry.1 < radius);
    let count = near().count();
    let (mut held, mut coming) = (context.memory(), context.memory());
    held.adopt(count * size_of::<(P::State, f64)>())?;
    coming.set(count * BYTES_A_STATE)?;
    let mut distances = Signatures::new(count, radius);
    near().for_each(|(state, &distance)| distances.insert(hash_of(state), distance));
    Ok(Flooded { distances, is_additive, is_cut: ended.is_err() })
}

impl<P: Puzzle> Part<'_, P> {
    /// The least distance that is open here, or on its way from here.
    fn least_waiting(&self) -> f64 {
        self.open.keys().next().map_or(f64::INFINITY, |&bits| f64::from_bits(bits)).min(self.least_sent)
    }

    fn work(
        &mut self,
        projection: &Projection,
        mailbox: &mut Mailbox<P::State, f64>,
        context: &Context,
    ) -> Result<(), Halt> {
        let (puzzle, known) = (self.expander.puzzle(), self.table.len());
        for batch in mailbox.received() {
            self.table.absorb(
                batch,
                (0, &context),
                |_| f64::INFINITY,
                |table, (id, is_new), distance| {
                    if is_new {
                        table.count_bytes(OPEN_BYTES + puzzle.heap_bytes(&table.state(id)));
                    }
                    if distance < table.data()[id.index()] {
                        table.data_mut()[id.index()] = distance;
                        self.open.entry(distance.to_bits()).or_default().push(id);
                    }
                },
            )?;
        }
        context.add_built((self.table.len() - known) as u64);
        context.check()?;

        self.least_sent = f64::INFINITY;
        let Some(most_bytes) = mailbox.round_size() else { return Ok(()) };
        while mailbox.size() <= most_bytes
            && let Some(mut nearest) = self.open.first_entry()
            && let distance = f64::from_bits(*nearest.key())
            && (distance <= self.orders.level || distance < self.orders.horizon)
        {
            match nearest.get_mut().pop() {
                Some(id) if self.table.data()[id.index()] == distance => self.expand(id, projection, mailbox)?,
                Some(_) => {}
                None => drop(nearest.remove()),
            }
        }
        Ok(())
    }

    fn expand(
        &mut self,
        id: NodeId,
        projection: &Projection,
        mailbox: &mut Mailbox<P::State, f64>,
    ) -> Result<(), Halt> {
        let (puzzle, state, so_far) = (self.expander.puzzle(), self.table.state(id), self.table.data()[id.index()]);
        let mut refused = Ok(P::Cost::ZERO);
        self.expander.expand_backwards(&state, P::Cost::ZERO, |mv, previous, cost| {
            let projected = projection.apply(puzzle, &previous);
            if projected == *state {
                return;
            }
            let share = projection.share(puzzle, &previous, &mv, &state);
            if let Some(bad) = share.filter(|&share| P::Cost::ZERO.plus(share).is_none()) {
                refused = add_cost(P::Cost::ZERO, bad, &*state);
                return;
            }
            self.is_additive &= share.is_some();
            let step = share.unwrap_or(cost).to_f64();
            if step > 0.0 {
                self.least_step = self.least_step.min(step);
            }
            let distance = (so_far + step).min(f64::MAX);
            if self.orders.is_full {
                self.least_dropped = self.least_dropped.min(distance);
            } else {
                self.least_sent = self.least_sent.min(distance);
                mailbox.send(&self.table, Cow::Owned(projected), distance, |_| true);
            }
        })?;
        refused.map(drop)
    }
}
