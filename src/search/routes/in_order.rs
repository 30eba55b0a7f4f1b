//! Counts all the routes where a state may lie at several depths. A state passes its count on once all its parents have, which is
//! Kahn's topological order (1962).

use std::collections::VecDeque;

use super::layers::endless;
use super::{Counts, Number, Total};
use crate::engine::{Halt, Reason};
use crate::puzzle::Key;
use crate::registry::{Account, Edge, Metered, NodeId, Parent, Space, reserve};

/// The `space` holds only the starts, of which each root stands for the number in `starts`. It expands each state twice, and keeps no moves.
pub(crate) fn count_in_order(space: &mut Metered<'_>, starts: &[u64]) -> Result<Total, Halt> {
    let (mut account, mut total) = (Account::default(), Total::default());
    let mut waiting = count_moves_in(space, &mut account, &mut total.fewest_moves)?;
    let (mut counts, mut passed) = (Counts::default(), Counts::default());
    let fixed_bytes = 2 * size_of_val(&waiting[..]);
    account.cover(fixed_bytes + counts.size_with(space.len()), &space.context)?;
    counts.grow_to(space.len())?;
    starts.iter().enumerate().for_each(|(root, &count)| counts.add(root, Number::Small(count)));

    let mut ready: VecDeque<_> = space.registry.roots().filter(|root| waiting[root.index()] == 0).collect();
    let (mut batch, mut edges) = (Vec::new(), Vec::new());
    while !ready.is_empty() {
        batch.clear();
        passed.clear();
        for node in ready.drain(..ready.len().min(space.batch_limit())) {
            if space.is_goal(node) {
                counts.get(node.index()).add_to(&mut total.routes);
            } else {
                passed.push(counts.get(node.index()))?;
                batch.push(Parent { node, before: None, cost: 0 });
            }
            counts.set_to_zero(node.index());
        }
        expand(space, &batch, &mut edges)?;
        let mut place = 0;
        for &Edge { parent, child, .. } in &edges {
            place += batch[place..].iter().take_while(|other| other.node != parent).count();
            counts.add(child.index(), passed.get(place));
            waiting[child.index()] -= 1;
            ready.extend((waiting[child.index()] == 0).then_some(child));
        }
        account.cover(fixed_bytes + counts.size_with(space.len()), &space.context)?;
    }
    // A cycle that leads to no goal does no harm.
    if space.registry.goals().iter().any(|goal| waiting[goal.index()] > 0) { Err(endless()) } else { Ok(total) }
}

fn expand(space: &mut Metered<'_>, batch: &[Parent<Key>], edges: &mut Vec<Edge<Key>>) -> Result<(), Halt> {
    edges.clear();
    if batch.is_empty() { Ok(()) } else { space.expand(batch, edges) }
}

/// Meets every state, breadth first, and gives the number of moves into each.
fn count_moves_in(
    space: &mut Metered<'_>,
    account: &mut Account,
    fewest_moves: &mut Option<u64>,
) -> Result<Vec<u32>, Halt> {
    let (mut moves_in, mut batch, mut edges) = (vec![0u32; space.len()], Vec::new(), Vec::new());
    let (mut layer, mut depth) = (0..space.len(), 0);
    while !layer.is_empty() {
        let nodes = layer.start..layer.end.min(layer.start + space.batch_limit());
        layer.start = nodes.end;
        batch.clear();
        for node in nodes.map(NodeId::at) {
            if space.is_goal(node) {
                fewest_moves.get_or_insert(depth);
            } else {
                batch.push(Parent { node, before: None, cost: 0 });
            }
        }
        expand(space, &batch, &mut edges)?;
        account.cover(size_of::<u32>() * space.len(), &space.context)?;
        let more = space.len() - moves_in.len();
        reserve(&mut moves_in, more)?;
        moves_in.resize(space.len(), 0);
        for edge in &edges {
            let count = &mut moves_in[edge.child.index()];
            *count = count.checked_add(1).ok_or(Reason::Memory)?;
        }
        if layer.is_empty() {
            (layer.end, depth) = (space.len(), depth + 1);
        }
    }
    Ok(moves_in)
}
