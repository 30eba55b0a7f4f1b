//! A state space in Graphviz's language.

use std::collections::HashSet;
use std::io::{self, Write};

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::visit::EdgeRef;

use super::console::{counted, printable};
use crate::Reason;
use crate::graph::StateSpace;
use crate::plugin::Notation;

/// Writes a graph for as long as the closure allows. Returns why it was cut and after how many states, if it was.
pub(super) type WriteDot<'a> =
    &'a dyn Fn(&mut dyn Write, &dyn Fn() -> Result<(), Reason>) -> io::Result<Option<(Reason, usize)>>;

/// Writes one graph: the route red and bold, goals green, and dead ends grey.
///
/// Each state is followed by its moves to and from those before it, so the graph is whole wherever `go_on` ends it. Returns
/// why it did, and how many states were written.
pub(super) fn write<P: Notation>(
    puzzle: &P,
    space: &StateSpace<P::State, P::Move>,
    out: &mut dyn Write,
    go_on: &dyn Fn() -> Result<(), Reason>,
) -> io::Result<Option<(Reason, usize)>> {
    let (graph, mut cut) = (&space.graph, None);
    let route: HashSet<_> = space.route.iter().flatten().copied().collect();
    let on_route: HashSet<_> = route.iter().map(|edge| graph.raw_edges()[edge.index()].source()).collect();

    writeln!(out, "digraph states {{\n  node [shape=box, style=filled, fillcolor=white, fontname=monospace];")?;
    for node in graph.node_indices() {
        if let Some(reason) = (node.index() > 0).then(|| go_on().err()).flatten() {
            writeln!(out, "  label=\"stopped ({reason}): the first {}\";", counted(node.index() as u64, "state"))?;
            cut = Some((reason, node.index()));
            break;
        }
        let style = match () {
            () if space.goals.binary_search(&node).is_ok() => ", fillcolor=palegreen, peripheries=2",
            () if on_route.contains(&node) => ", color=red, penwidth=2",
            () if space.dead_ends.binary_search(&node).is_ok() => ", fillcolor=gray85",
            () => "",
        };
        let start = if (node.index() as u64) < space.layers[0] { ", xlabel=start" } else { "" };
        writeln!(out, "  {} [label={}{style}{start}];", node.index(), quoted(&puzzle.write_state(&graph[node])))?;

        let arriving = graph.edges_directed(node, Incoming).filter(|edge| edge.source() < node);
        for edge in arriving.chain(graph.edges_directed(node, Outgoing).filter(|edge| edge.target() <= node)) {
            let label = quoted(&puzzle.name_step(&graph[edge.source()], edge.weight(), &graph[edge.target()]));
            let style = if route.contains(&edge.id()) { ", color=red, penwidth=3" } else { "" };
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
