//! Retrograde analysis: the scores of a graph's positions, from its ends backwards.

use crate::Reason;
use crate::engine::{Context, Meter, Setup};
use crate::puzzle::{Score, Side, WON, before_move};
use crate::registry::reserve;

/// A move: the position that it leaves, the one that it reaches, and whether the same side is to move there.
pub(crate) type Link = (usize, usize, bool);

/// Calls its argument with each move of a graph.
pub(crate) type Links<'a> = &'a dyn Fn(&mut dyn FnMut(Link));

fn zeroes(count: usize) -> Result<Vec<u32>, Reason> {
    bytemuck::try_zeroed_vec(count).map_err(|()| Reason::Memory)
}

/// Takes the scores of the positions that have no moves, and 0 for the others, and completes them.
///
/// Positions are settled in order of their plies. One is won by its first winning move, and lost by the last of its moves. What is never
/// settled is a draw.
pub(super) fn solve(scores: &mut [Score], links: Links<'_>, meter: &mut Meter<'_>) -> Result<(), Reason> {
    let (mut open_moves, mut firsts) = (zeroes(scores.len())?, zeroes(scores.len() + 1)?);
    links(&mut |(source, target, _)| {
        open_moves[source] += 1;
        firsts[target] += 1;
    });
    for position in 1..firsts.len() {
        firsts[position] += firsts[position - 1];
    }
    meter.glance()?;
    let mut arrivals = zeroes(firsts[scores.len()] as usize)?;
    links(&mut |(source, target, keeps_turn)| {
        firsts[target] -= 1;
        arrivals[firsts[target] as usize] = (source as u32) << 1 | u32::from(keeps_turn);
    });

    let (mut settled, mut next) = (Vec::new(), 0);
    reserve(&mut settled, scores.len())?;
    settled.extend((0..scores.len() as u32).filter(|&position| scores[position as usize] != 0));
    while let Some(target) = settled.get(next).map(|&target| target as usize) {
        meter.check()?;
        for &arrival in &arrivals[firsts[target] as usize..firsts[target + 1] as usize] {
            let (source, score) = (arrival as usize >> 1, before_move(scores[target], arrival & 1 != 0));
            open_moves[source] -= 1;
            if scores[source] == 0 && (score > 0 || open_moves[source] == 0) {
                scores[source] = score;
                settled.push(source as u32);
            }
        }
        next += 1;
    }
    Ok(())
}

/// A position of a graph that may be only a part of the game.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub side: Side,
    /// Its score if the game is over.
    pub end: Option<Score>,
    /// Whether the graph has all its moves.
    pub is_expanded: bool,
}

/// The least and the greatest score of each position, whatever lies beyond the graph. Each side in turn is given all that is unknown.
///
/// It has no limits, since making the graph may have used them up, and fails only if the machine has no memory.
pub(crate) fn bounds_in_graph(
    nodes: &[Node],
    moves: &dyn Fn(&mut dyn FnMut(usize, usize)),
) -> Result<Vec<(Score, Score)>, Reason> {
    let context = Context::new(Setup::default());
    let links = |visit: &mut dyn FnMut(Link)| {
        moves(&mut |source, target| {
            if nodes[source].is_expanded && nodes[source].end.is_none() {
                visit((source, target, nodes[source].side == nodes[target].side));
            }
        });
    };
    let favouring = |side: Side| {
        let unknown = |node: &Node| if node.side == side { WON } else { -WON };
        let at_first = |node: &Node| node.end.unwrap_or(if node.is_expanded { 0 } else { unknown(node) });
        let mut scores = Vec::from_iter(nodes.iter().map(at_first));
        solve(&mut scores, &links, &mut context.meter()).map(|()| scores)
    };
    let (first, second) = (favouring(Side::First)?, favouring(Side::Second)?);
    Ok(first.into_iter().zip(second).map(|(one, other)| (one.min(other), one.max(other))).collect())
}
