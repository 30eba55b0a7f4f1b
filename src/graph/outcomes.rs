//! The outcomes of the states of a game with an opponent.

use petgraph::graph::DiGraph;

use crate::game_search::{Node, bounds_in_graph};
use crate::puzzle::{Opponent, Outcome, final_score};
use crate::{Puzzle, Reason};

/// The graph has all the moves of its first `expanded` nodes.
pub(super) fn outcomes<P: Puzzle>(
    graph: &DiGraph<P::State, P::Move>,
    (puzzle, opponent): (&P, &impl Opponent<P::State, P::Move>),
    expanded: usize,
) -> Result<Vec<Option<Outcome>>, Reason> {
    let nodes = graph.node_indices().map(|node| {
        let (state, is_expanded) = (&graph[node], node.index() < expanded);
        let is_over = puzzle.is_goal(state) || (is_expanded && graph.neighbors(node).next().is_none());
        Node { side: opponent.turn(state), end: is_over.then(|| final_score(opponent, state)), is_expanded }
    });
    let moves = |visit: &mut dyn FnMut(usize, usize)| {
        graph.raw_edges().iter().for_each(|edge| visit(edge.source().index(), edge.target().index()));
    };
    let bounds = bounds_in_graph(&Vec::from_iter(nodes), &moves)?;
    Ok(bounds.into_iter().map(|(least, greatest)| (least == greatest).then(|| Outcome::from_score(least))).collect())
}
