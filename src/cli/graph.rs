//! `solve graph`.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use serde::Serialize;
use serde_json::value::RawValue;

use super::console::{counted, grouped, printable_lines, progress_line};
use super::files::{ensure_writable, finish, unwritable};
use super::record::json_line;
use super::run::Run;
use crate::Reason;
use crate::graph::StateSpace;
use crate::plugin::{Exit, Failure, Output};

/// The part of the time limit that is kept for writing the DOT file.
const WRITING_SHARE: f64 = 0.2;
/// Deeper spaces share a bar between several depths.
const MOST_BARS: usize = 60;
const LONGEST_BAR: u64 = 50;

/// Writes a graph for as long as the closure allows. Returns why it was cut and after how many states, if it was.
pub(super) type WriteDot<'a> =
    &'a dyn Fn(&mut dyn Write, &dyn Fn() -> Result<(), Reason>) -> io::Result<Option<(Reason, usize)>>;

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
    let (console, mut limits) = (run.console, run.limits);
    ensure_writable(dot_file)?;
    let mut dot = dot_file.map(|path| (path, None));
    if dot.is_some() {
        limits.time = limits.time.map(|time| time.mul_f64(1.0 - WRITING_SHARE));
        console.has_files.set(true);
    }
    let ended = run.each_instance(&mut |visit| {
        let (line, started) = (progress_line(), Instant::now());
        visit.instance.graph(&console.setup(limits, run.seed, &line), &mut |figures, write_dot| {
            let (puzzle, input) = (visit.puzzle_name, visit.input_name.clone());
            let figures = Figures { puzzle, input, instance: visit.number, ..figures };
            line.finish_and_clear();
            console.count(match figures.status {
                "stopped" => Exit::Stopped,
                "unsolvable" => Exit::Unsolvable,
                _ => Exit::Success,
            });
            console.print(&if json {
                json_line(&figures)
            } else {
                printable_lines(&visit.title()) + &figures.text()
            })?;
            if let Some(reason) = &figures.reason {
                console.tell(&format!("stopped ({reason}): the figures cover only part of the space"));
            }
            let Some((path, file)) = &mut dot else { return Ok(()) };
            // The figures may have run late, and writing still gets its share.
            let end = run.limits.time.map(|limit| limit.max(started.elapsed() + limit.mul_f64(WRITING_SHARE)));
            let go_on = || match () {
                () if console.is_interrupted() => Err(Reason::Cancelled),
                () if end.is_some_and(|end| started.elapsed() >= end) => Err(Reason::Time),
                () => Ok(()),
            };
            match opened(file, path).and_then(|file| write_dot(file, &go_on)) {
                Ok(None) => {}
                Ok(Some((reason, states))) => {
                    console.count(Exit::Stopped);
                    let states = counted(states as u64, "state");
                    console.tell(&format!("stopped ({reason}): {} has only the first {states}", path.display()));
                }
                Err(error) => {
                    console.fail(&unwritable(path, &error));
                    console.has_files.set(false);
                    dot = None;
                }
            }
            Ok(())
        })?;
        console.go_on()
    });
    if let Some((path, Some(file))) = dot
        && let Err(error) = finish(file)
    {
        console.fail(&unwritable(path, &error));
    }
    ended
}

/// The file is opened for its first graph, so that a bad input leaves an old one as it was.
fn opened<'a>(file: &'a mut Option<BufWriter<Output>>, path: &Path) -> io::Result<&'a mut BufWriter<Output>> {
    match file {
        Some(file) => Ok(file),
        None => Ok(file.insert(BufWriter::new(Output::open(path)?))),
    }
}
