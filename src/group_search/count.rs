//! Counts the positions at each depth, in two bits a position.

use super::guide::whole_bytes;
use super::kinds::Kinds;
use super::marks::Marks;
use super::pattern::{Pattern, space_of};
use super::ranking::Ranking;
use super::space::Space;
use super::sweep::Sweep;
use crate::engine::{Context, Halt, Memory};
use crate::group::{Chain, Permutation, Pieces, inverse};
use crate::machine::{HashMap, spare_bytes};

/// Like pieces have no ranking. Their coordinates serve if they have at most this many entries for each position.
const SPARSEST: f64 = 16.0;
/// Under a limit on depth or nodes few positions may be wanted, so a larger space is not laid out.
const MOST_BYTES_IF_CUT: u64 = 64 << 20;

/// Adds the layers from the position with these labels. `None`, before any work that counts, if they do not fit in memory.
pub(crate) fn count_layers(
    labels: &[u16],
    moves: &[Permutation],
    (threads, context): (usize, &Context),
    layers: &mut Vec<u64>,
) -> Result<Option<()>, Halt> {
    let pieces = Pieces::new(labels, moves);
    // The moves that differ, and then the inverses that are none of them.
    let (mut all, mut numbers) = (Vec::new(), HashMap::default());
    let mut number = |sources: Permutation| {
        *numbers.entry(sources).or_insert_with_key(|sources| {
            all.push(sources.clone());
            all.len() - 1
        })
    };
    let forwards = Vec::from_iter(pieces.moves.iter().cloned().map(&mut number));
    let backwards = Vec::from_iter(pieces.moves.iter().map(|sources| number(inverse(sources))));
    let mut memory = context.memory();
    let Some(space) = lay_out(&pieces, &all, &mut memory, context)? else { return Ok(None) };

    let (mut marks, mut unseen, mut from) = (Marks::new(&space), space.entries() - 1, 1);
    layers.push(1);
    while let Some(&last) = layers.last().filter(|_| context.allows_depth(layers.len())) {
        context.grant_all(last)?;
        let sweep = Sweep { space: &space, from, to: 3 - from, moves: [&forwards, &backwards], sizes: (last, unseen) };
        let found = sweep.run(&marks, threads, context)?;
        context.book(last, last * moves.len() as u64, 0);
        if found == 0 {
            break;
        }
        marks.retire(from);
        layers.push(found);
        (unseen, from) = (unseen - found, 3 - from);
    }
    Ok(Some(()))
}

fn lay_out(
    pieces: &Pieces,
    moves: &[Permutation],
    memory: &mut Memory,
    context: &Context,
) -> Result<Option<Space>, Halt> {
    let is_cut = context.limits().depth.is_some() || context.limits().nodes.is_some();
    let room = [context.memory_left(), spare_bytes(), is_cut.then_some(MOST_BYTES_IF_CUT)].into_iter().flatten().min();
    let room = room.map_or(u64::MAX, |room| room - room / 8).min(usize::MAX as u64 / 2);
    if moves.is_empty() {
        return Ok(None);
    } else if !pieces.are_distinct() {
        let kinds = Kinds::new(pieces);
        let whole = Pattern::whole(pieces, &kinds);
        if whole.entries() > (SPARSEST * whole.states()).min(4.0 * room as f64) {
            return Ok(None);
        }
        let Some(space) = space_of(&whole.colourings(), (pieces, moves), room, context)? else { return Ok(None) };
        memory.set(Marks::bytes_with(&space))?;
        return Ok(Some(space));
    }
    let (must_stop, fits) = (|| context.check().is_err(), |chain: &Chain| chain.log_order() < (4.0 * room as f64).ln());
    let Some(mut chain) = Chain::new(pieces, &pieces.moves, &must_stop).ok().filter(fits) else { return Ok(None) };
    let ranking = chain.prove(&pieces.moves, &must_stop).ok().and_then(|()| Ranking::new(&chain, moves.len()));
    let Some(ranking) = ranking.filter(|ranking| whole_bytes(ranking, moves.len()) <= room) else { return Ok(None) };
    memory.set(whole_bytes(&ranking, moves.len()) as usize)?;
    Ok(Some(Space::ranked(ranking, moves, context)?))
}
