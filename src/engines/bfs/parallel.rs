//! Breadth-first search on several threads, each of which owns the states with certain hashes.
//!
//! In a round every shard absorbs the children that it was sent and then expands more of the current layer. The next
//! layer begins only in the round after all shards have finished this one, once they have absorbed its last children.
//! So whatever is absorbed lies exactly one move beyond the layer that sent it, and the first goal is a nearest one. If a
//! layer begins empty in every shard, nothing is in the mail either, and there is no route.

use std::ops::ControlFlow;

use super::bound::{is_too_dear, prove_bound};
use super::search::{BreadthFirst, Parent};
use crate::Puzzle;
use crate::engine::{Claim, Context, Halt, Proof};
use crate::kernel::{Closest, Expander, Mailbox, Outbox, Post, Shard, Table, in_rounds, route_across};
use crate::puzzle::{Arithmetic, canonical};

struct Part<'a, P: Puzzle> {
    search: BreadthFirst<&'a P, P::Cost>,
    expander: Expander<'a, P>,
    closest: Closest,
    /// Whether this round begins a layer.
    begins_layer: bool,
    /// Whether it had anything to expand in this round.
    had_work: bool,
}

pub(super) fn search<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    context: &Context,
    count: usize,
) -> Result<Claim<P::State>, Halt> {
    let shard = |number| {
        let (expander, closest) = (Expander::new(puzzle, context), Closest::new(context));
        let search = BreadthFirst::new(puzzle, &context, count);
        Shard {
            search: Part { search, expander, closest, begins_layer: true, had_work: false },
            mailbox: Mailbox::new(number, count),
        }
    };
    let (mut shards, mut post): (Vec<_>, _) = ((0..count).map(shard).collect(), Post::new(context));
    let Shard { search: first, mailbox } = &mut shards[0];
    for start in starts {
        first.search.add_root(canonical(puzzle, start.clone()), mailbox);
    }
    prove_bound::<P::Cost>(context, 0, None)?;
    post.deliver(&mut shards.iter_mut().collect::<Vec<_>>())?;

    let ended = in_rounds(
        &mut shards,
        |shard| work(&mut shard.search, &mut shard.mailbox, context),
        |shards| {
            let parts = || shards.iter().map(|shard| &shard.search);
            let cheapest_move = parts().filter_map(|part| part.search.cheapest_move()).min_by_key(|cost| cost.key());
            let moves = shards[0].search.search.depth() + 1;
            let is_answer = |part: &Part<'_, P>| {
                part.search.goal().is_some() && (part.begins_layer || !is_too_dear(context, moves, cheapest_move))
            };
            if parts().any(is_answer) || !parts().any(|part| part.had_work) {
                return Ok(ControlFlow::Break(()));
            }
            let is_layer_done = parts().all(|part| part.search.is_layer_done());
            if is_layer_done {
                prove_bound(context, moves, cheapest_move)?;
            }
            shards.iter_mut().for_each(|shard| shard.search.begins_layer = is_layer_done);
            post.deliver(shards)?;
            Ok(ControlFlow::Continue(()))
        },
    );

    if !matches!(ended, Err(Halt::Fault(_))) {
        let searches = shards.iter().map(|shard| &shard.search.search);
        Table::audit(&searches.map(|search| (search.table(), search.expanded())).collect::<Vec<_>>())?;
    }
    let goal = shards.iter().find_map(|shard| Some(shard.mailbox.name(shard.search.search.goal()?)));
    let (tables, closests): (Vec<_>, Vec<_>) = shards
        .iter_mut()
        .map(|Shard { search: part, mailbox }| (part.search.table(), (&mut part.closest, &*mailbox)))
        .unzip();
    let route_to = |node| route_across(&tables, node, |&parent| parent);
    for (table, (closest, mailbox)) in tables.iter().zip(closests) {
        closest.offer(table, context, |id| route_to(mailbox.name(id)));
    }
    match (goal, ended) {
        (_, Err(fault @ Halt::Fault(_))) => Err(fault),
        (Some(goal), _) => Ok(Claim::Route(route_to(goal)?, Proof::FewestMoves)),
        (None, ended) => ended.map(|()| Claim::Unsolvable),
    }
}

fn work<P: Puzzle>(
    part: &mut Part<'_, P>,
    mailbox: &mut Mailbox<P::State, Parent>,
    context: &Context,
) -> Result<(), Halt> {
    for batch in mailbox.received() {
        part.search.absorb(&mut part.expander, batch)?;
    }
    part.closest.update(part.search.table());
    if part.search.goal().is_some() && (part.begins_layer || context.limits().cost.is_none()) {
        return Ok(());
    }
    if part.begins_layer {
        part.search.begin_layer();
    }
    part.had_work = !part.search.is_layer_done();
    context.check()?;
    mailbox
        .round_size()
        .map_or(Ok(()), |most_bytes| part.search.expand(&mut part.expander, mailbox, most_bytes, usize::MAX))
}
