//! Hash-distributed A*, or HDA* (Kishimoto, Fukunaga and Botea 2009), in rounds: each thread owns the states with
//! certain hashes, and sends children to their owners.
//!
//! # Why it ends rightly
//!
//! In a round, every shard first absorbs all that the last round sent it, then notes its least open priority, and only
//! then expands. So the notes describe one moment at which no child is in the mail. At such a moment the usual invariant of
//! A* holds for the shards together: every route that is better than the goals taken so far has an open node, reached at
//! its cost on that route, whose priority is at most the route's cost. Shards may run ahead of the least priority without
//! breaking this, since a node that was taken too early is opened again when the cheaper way arrives.
//!
//! The least note is therefore a lower bound. The search ends when a goal's priority is no greater, or when no shard had
//! an open node, in which case none sent anything.

use std::ops::ControlFlow;

use super::order::{Order, Ordered, Unexpanded};
use super::search::{BestFirst, Frontier, Quota};
use crate::engine::{Claim, Context, Halt, try_copy};
use crate::kernel::{Arrival, Closest, Expander, Mailbox, Outbox, Post, Shard, in_rounds, route_across};
use crate::puzzle::canonical;
use crate::{Cost, Puzzle};

/// A shard expands at most one in this many of its open nodes in a round, so that it does not run far ahead.
const SHARE_OF_OPEN: usize = 8;

struct Part<'a, P: Puzzle> {
    search: BestFirst<&'a P, P::Cost, Ordered<'a, P>>,
    expander: Expander<'a, P>,
    closest: Closest,
    /// Only a node of at most this priority could lead to a better goal than the best of any shard.
    ceiling: u64,
}

pub(super) fn search<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    context: &Context,
    order: Order,
    count: usize,
) -> Result<Claim<P::State>, Halt> {
    let shard = |number| {
        let frontier = Ordered::new(puzzle, order, context);
        let search = BestFirst::new(puzzle, &context, frontier, order.reopens(context), count);
        let (expander, closest) = (Expander::new(puzzle, context), Closest::new(context));
        Shard { search: Part { search, expander, closest, ceiling: u64::MAX }, mailbox: Mailbox::new(number, count) }
    };
    let (mut shards, mut post): (Vec<_>, _) = ((0..count).map(shard).collect(), Post::new(context));
    let Shard { search: first, mailbox } = &mut shards[0];
    for start in starts {
        first.search.paths.add_root(canonical(puzzle, start.clone()), P::Cost::ZERO, mailbox);
    }
    post.deliver(&mut shards.iter_mut().collect::<Vec<_>>())?;

    let mut left = Unexpanded::default();
    let ended = in_rounds(
        &mut shards,
        |shard| work(&mut shard.search, &mut shard.mailbox, context),
        |shards| {
            let searches = || shards.iter().map(|shard| &shard.search.search);
            let least = searches().filter_map(|search| search.least).min();
            let best = searches().filter_map(|search| search.goal).min().map(|(priority, _)| priority);
            left = Unexpanded {
                open: least.into_iter().chain(best).min(),
                too_deep: searches().filter_map(|search| search.cut).min(),
                too_dear: searches().filter_map(|search| search.frontier.too_dear).min(),
            };
            order.prove_bound::<P::Cost>(context, left);
            if least.is_none_or(|least| best.is_some_and(|best| best <= least)) {
                return Ok(ControlFlow::Break(()));
            }
            shards.iter_mut().for_each(|shard| shard.search.ceiling = best.map_or(u64::MAX, |best| best - 1));
            post.deliver(shards)?;
            Ok(ControlFlow::Continue(()))
        },
    );

    let goal = shards.iter().filter_map(|shard| shard.search.search.goal).min();
    let (tables, closests): (Vec<_>, Vec<_>) = shards
        .iter_mut()
        .map(|Shard { search: part, mailbox }| (part.search.paths.table(), (&mut part.closest, &*mailbox)))
        .unzip();
    let route_to = |node| route_across(&tables, node, |node| node.parent);
    for (table, (closest, mailbox)) in tables.iter().zip(closests) {
        closest.offer(table, context, |id| route_to(mailbox.name(id)));
    }
    let found = goal.map(|(priority, node)| route_to(node).map(|route| (priority, route))).transpose()?;
    if let (Err(Halt::Stopped(_)), Some((_, route))) = (&ended, &found) {
        context.offer_route(puzzle, starts, try_copy(route)?)?;
    }
    ended.and_then(|()| order.claim(found, left))
}

fn work<P: Puzzle>(
    Part { search, expander, closest, ceiling }: &mut Part<'_, P>,
    mailbox: &mut Mailbox<P::State, Arrival<P::Cost>>,
    context: &Context,
) -> Result<(), Halt> {
    for batch in mailbox.received() {
        search.absorb(expander, batch)?;
    }
    closest.update(search.paths.table());
    search.least = search.frontier.least();
    let nodes = 1 + search.frontier.len() / SHARE_OF_OPEN;
    context.check()?;
    let Some(bytes) = mailbox.round_size() else { return Ok(()) };
    search.expand(expander, mailbox, Quota { ceiling: *ceiling, nodes, bytes }).map(drop)
}
