//! `solve graph`.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::Path;

use petgraph::visit::EdgeRef;
use serde::Serialize;
use serde_json::value::RawValue;

use super::console::{counted, ensure_writable, grouped, printable, printable_lines, progress_line, save_file};
use super::record::json_line;
use super::run::Run;
use crate::graph::StateSpace;
use crate::plugin::{Exit, Failure, Notation};

/// Deeper spaces share a bar between several depths.
const MOST_BARS: usize = 60;
const LONGEST_BAR: u64 = 50;

/// A line of `--json`.
#[derive(Default, Serialize)]
pub(super) struct Figures {
    puzzle: &'static str,
    input: Option<String>,
    instance: usize,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    states: usize,
    edges: usize,
    goals: usize,
    dead_ends: usize,
    layers: Vec<u64>,
    /// Its digits, however many.
    shortest_routes: Box<RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fewest_moves: Option<usize>,
}

impl Figures {
    pub fn of<S, M>(space: &StateSpace<S, M>) -> Self {
        Self {
            status: match (space.stopped, space.goals.is_empty()) {
                (Some(_), _) => "stopped",
                (None, true) => "unsolvable",
                (None, false) => "solved",
            },
            reason: space.stopped.map(|reason| reason.to_string()),
            states: space.graph.node_count(),
            edges: space.graph.edge_count(),
            goals: space.goals.len(),
            dead_ends: space.dead_ends.len(),
            layers: space.layers.clone(),
            shortest_routes: RawValue::from_string(space.shortest_routes.to_string()).unwrap_or_default(),
            fewest_moves: space.route.as_ref().map(Vec::len),
            ..Self::default()
        }
    }

    fn text(&self) -> String {
        let at_least = if self.reason.is_some() { "at least " } else { "" };
        let mut text = String::new();
        for (name, count) in
            [("states", self.states), ("edges", self.edges), ("goals", self.goals), ("dead ends", self.dead_ends)]
        {
            text += &format!("{name:<16} {at_least}{}\n", grouped(count as u64));
        }
        let length = self.fewest_moves.map_or(String::new(), |moves| format!(", of {}", counted(moves as u64, "move")));
        text += &format!("shortest routes  {at_least}{}{length}\n\n", self.shortest_routes);

        let each = self.layers.len().div_ceil(MOST_BARS);
        let bars: Vec<u64> = self.layers.chunks(each).map(|layers| layers.iter().sum()).collect();
        let most = bars.iter().copied().max().unwrap_or(1);
        let (depth_width, count_width) =
            (if each == 1 { 5 } else { 2 * self.layers.len().to_string().len() + 1 }, grouped(most).len().max(6));
        text += &format!("{:>depth_width$}  {:>count_width$}\n", "depth", "states");
        for (place, &count) in bars.iter().enumerate() {
            let (first, last) = (place * each, ((place + 1) * each).min(self.layers.len()) - 1);
            let depths = if first == last { first.to_string() } else { format!("{first}-{last}") };
            let bar = "█".repeat((count * LONGEST_BAR).div_ceil(most) as usize);
            let mark = if self.fewest_moves.is_some_and(|moves| (first..=last).contains(&moves)) {
                " <- nearest goal"
            } else {
                ""
            };
            text += &format!("{depths:>depth_width$}  {:>count_width$} {bar}{mark}\n", grouped(count));
        }
        text
    }
}

pub(super) fn graph(run: &Run<'_>, json: bool, dot_file: Option<&Path>) -> Result<Exit, Failure> {
    let (console, mut dot) = (run.console, String::new());
    ensure_writable(dot_file)?;
    let ended = run.each_instance(&mut |visit| {
        let line = progress_line();
        let figures = visit.instance.graph(&console.setup(run.limits, run.seed, &line), dot_file.map(|_| &mut dot))?;
        let figures =
            Figures { puzzle: visit.puzzle_name, input: visit.input_name.clone(), instance: visit.number, ..figures };
        line.finish_and_clear();
        console.count(match figures.status {
            "stopped" => Exit::Stopped,
            "unsolvable" => Exit::Unsolvable,
            _ => Exit::Success,
        });
        console.print(&if json { json_line(&figures) } else { printable_lines(&visit.title()) + &figures.text() })?;
        if let Some(reason) = &figures.reason {
            console.tell(&format!("stopped ({reason}): the figures cover only part of the space"));
        }
        console.go_on()
    });
    if let Some(path) = dot_file.filter(|_| !dot.is_empty()) {
        save_file(path, dot.as_bytes())?;
    }
    ended
}

/// Adds one graph in Graphviz's language: the route red and bold, goals green, and dead ends grey.
pub(super) fn write_dot<P: Notation>(puzzle: &P, space: &StateSpace<P::State, P::Move>, dot: &mut String) {
    let graph = &space.graph;
    let route: HashSet<_> = space.route.iter().flatten().copied().collect();
    let mut styles = vec![""; graph.node_count()];
    space.dead_ends.iter().for_each(|node| styles[node.index()] = ", fillcolor=gray85");
    route.iter().for_each(|&edge| styles[graph.raw_edges()[edge.index()].source().index()] = ", color=red, penwidth=2");
    space.goals.iter().for_each(|node| styles[node.index()] = ", fillcolor=palegreen, peripheries=2");

    *dot += "digraph states {\n  node [shape=box, style=filled, fillcolor=white, fontname=monospace];\n";
    for (node, style) in graph.node_indices().zip(styles) {
        let start = if node.index() == 0 { ", xlabel=start" } else { "" };
        let _ =
            writeln!(dot, "  {} [label={}{style}{start}];", node.index(), quoted(&puzzle.write_state(&graph[node])));
    }
    for edge in graph.edge_references() {
        let (label, style) = (
            quoted(&puzzle.name_move(edge.weight())),
            if route.contains(&edge.id()) { ", color=red, penwidth=3" } else { "" },
        );
        let _ = writeln!(dot, "  {} -> {} [label={label}{style}];", edge.source().index(), edge.target().index());
    }
    *dot += "}\n";
}

fn quoted(text: &str) -> String {
    // Graphviz reads HTML entities even inside quotes.
    let escaped = |line| printable(line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", text.lines().map(escaped).collect::<Vec<_>>().join("\\n"))
}
