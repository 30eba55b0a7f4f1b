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

use super::order::{Order, Ordered};
use super::search::{BestFirst, Frontier, Quota};
use crate::engine::{Claim, Context, Halt};
use crate::kernel::{Arrival, Expander, Mailbox, Post, Shard, in_rounds, route_across};
use crate::puzzle::canonical;
use crate::{Cost, Puzzle};

/// A shard expands at most one in this many of its open nodes in a round, so that it does not run far ahead.
const SHARE_OF_OPEN: usize = 8;

struct Part<'a, P: Puzzle> {
    search: BestFirst<Expander<'a, P>, Ordered<'a, P>>,
    /// Only a node of at most this priority could lead to a better goal than the best of any shard.
    ceiling: u64,
}

pub(super) fn search<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    context: &Context,
    order: Order,
    count: usize,
) -> Result<Claim<P::State>, Halt> {
    let shard = |number| {
        let frontier = Ordered::new(puzzle, order, context);
        let search = BestFirst::new(Expander::new(puzzle, context), frontier, order.reopens(), count);
        Shard { search: Part { search, ceiling: u64::MAX }, mailbox: Mailbox::new(number, count) }
    };
    let (mut shards, mut post): (Vec<_>, _) = ((0..count).map(shard).collect(), Post::new(context));
    let Shard { search: first, mailbox } = &mut shards[0];
    first.search.paths.add_root(canonical(puzzle, start.clone()), P::Cost::ZERO, mailbox);
    post.deliver(&mut shards.iter_mut().collect::<Vec<_>>())?;

    let (mut goal, mut cut) = (None, None);
    in_rounds(
        &mut shards,
        |shard| work(&mut shard.search, &mut shard.mailbox, context),
        |shards| {
            let searches = || shards.iter().map(|shard| &shard.search.search);
            let least = searches().filter_map(|search| search.least).min();
            goal = searches().filter_map(|search| search.goal).min();
            cut = searches().filter_map(|search| search.cut).min();
            let best = goal.map(|(priority, _)| priority);
            order.prove_bound::<P::Cost>(context, [least.into_iter().chain(best).min(), cut]);
            if least.is_none_or(|least| best.is_some_and(|best| best <= least)) {
                return Ok(ControlFlow::Break(()));
            }
            shards.iter_mut().for_each(|shard| shard.search.ceiling = best.map_or(u64::MAX, |best| best - 1));
            post.deliver(shards)?;
            Ok(ControlFlow::Continue(()))
        },
    )?;

    let tables: Vec<_> = shards.iter().map(|shard| shard.search.search.paths.table()).collect();
    let found = goal.map(|(priority, node)| (priority, route_across(&tables, node, |node| node.parent)));
    order.claim(found, cut)
}

fn work<P: Puzzle>(
    Part { search, ceiling }: &mut Part<'_, P>,
    mailbox: &mut Mailbox<P::State, Arrival<P::Cost>>,
    context: &Context,
) -> Result<(), Halt> {
    for batch in mailbox.received() {
        search.absorb(batch)?;
    }
    search.least = search.frontier.least();
    let nodes = 1 + search.frontier.len() / SHARE_OF_OPEN;
    context.check()?;
    mailbox.round_size().map_or(Ok(()), |bytes| search.expand(mailbox, Quota { ceiling: *ceiling, nodes, bytes }))
}
