//! A state space in Graphviz's language.

use std::collections::HashSet;
use std::io::{self, Write};

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::words::{counted, printable};
use crate::graph::StateSpace;
use crate::plugin::Notation;
use crate::puzzle::{Opponent, Outcome, Side};
use crate::{Puzzle, Reason};

/// Writes a graph for as long as the closure allows. Returns why it was cut and after how many states, if it was.
pub(super) type WriteDot<'a> =
    &'a dyn Fn(&mut dyn Write, &dyn Fn() -> Result<(), Reason>) -> io::Result<Option<(Reason, usize)>>;

/// Who wins from each state of a game with an opponent, if that is known. A draw has no winner.
pub(super) fn winners<P: Puzzle>(puzzle: &P, space: &StateSpace<P::State, P::Move>) -> Vec<Option<Option<Side>>> {
    let winner = |(outcome, state): (&Option<Outcome>, _)| {
        let side = puzzle.opponent()?.turn(state);
        outcome.map(|outcome| outcome.plies().map(|_| if outcome > Outcome::Draw { side } else { !side }))
    };
    space.outcomes.iter().zip(space.graph.node_weights()).map(winner).collect()
}

/// Writes one graph: the route red and bold, goals green, and dead ends grey. A game's states have the colour of their winner instead, and
/// its best moves are bold.
///
/// Each state is followed by its moves to and from those before it, so the graph is whole wherever `go_on` ends it. Returns
/// why it did, and how many states were written.
pub(super) fn write<P: Notation>(
    puzzle: &P,
    space: &StateSpace<P::State, P::Move>,
    out: &mut dyn Write,
    go_on: &dyn Fn() -> Result<(), Reason>,
) -> io::Result<Option<(Reason, usize)>> {
    let (graph, mut cut, winners) = (&space.graph, None, winners(puzzle, space));
    let is_best_move = |source: NodeIndex, target: NodeIndex| {
        let [from, to] = [source, target]
            .map(|node| Some((winners.get(node.index()).copied()??, space.outcomes[node.index()]?.plies())));
        from.is_some() && from == to.map(|(winner, plies)| (winner, plies.map(|plies| plies + 1)))
    };
    let route: HashSet<_> = space.route.iter().flatten().filter(|_| winners.is_empty()).copied().collect();
    let on_route: HashSet<_> = route.iter().map(|edge| graph.raw_edges()[edge.index()].source()).collect();

    writeln!(out, "digraph states {{\n  node [shape=box, style=filled, fillcolor=white, fontname=monospace];")?;
    for node in graph.node_indices() {
        if let Some(reason) = (node.index() > 0).then(|| go_on().err()).flatten() {
            writeln!(out, "  label=\"stopped ({reason}): the first {}\";", counted(node.index() as u64, "state"))?;
            cut = Some((reason, node.index()));
            break;
        }
        let style = match () {
            () if let Some(winner) = winners.get(node.index()) => match winner {
                Some(Some(Side::First)) => ", fillcolor=lightskyblue",
                Some(Some(Side::Second)) => ", fillcolor=lightsalmon",
                Some(None) => ", fillcolor=gray85",
                None => "",
            },
            () if space.goals.binary_search(&node).is_ok() => ", fillcolor=palegreen, peripheries=2",
            () if on_route.contains(&node) => ", color=red, penwidth=2",
            () if space.dead_ends.binary_search(&node).is_ok() => ", fillcolor=gray85",
            () => "",
        };
        let start = if (node.index() as u64) < space.layers[0] { ", xlabel=start" } else { "" };
        let mut label = puzzle.write_state(&graph[node]).trim_end_matches('\n').to_owned();
        label.extend(space.outcomes.get(node.index()).copied().flatten().map(|outcome| format!("\n{outcome}")));
        writeln!(out, "  {} [label={}{style}{start}];", node.index(), quoted(&label))?;

        let arriving = graph.edges_directed(node, Incoming).filter(|edge| edge.source() < node);
        for edge in arriving.chain(graph.edges_directed(node, Outgoing).filter(|edge| edge.target() <= node)) {
            let label = quoted(&puzzle.name_step(&graph[edge.source()], edge.weight(), &graph[edge.target()]));
            let style = match () {
                () if route.contains(&edge.id()) => ", color=red, penwidth=3",
                () if is_best_move(edge.source(), edge.target()) => ", penwidth=3",
                () => "",
            };
            writeln!(out, "  {} -> {} [label={label}{style}];", edge.source().index(), edge.target().index())?;
        }
    }
    writeln!(out, "}}")?;
    out.flush().map(|()| cut)
}

fn quoted(text: &str) -> String {
    // Graphviz reads HTML entities even inside quotes.
    let escaped = |line| printable(line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", text.lines().map(escaped).collect::<Vec<_>>().join("\\n"))
}
