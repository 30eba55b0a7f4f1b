//! Reads the files of the 9th DIMACS challenge: `p sp NODES ARCS`, and then `a TAIL HEAD COST` for each arc.

use puzzle_search::plugin::{Failure, Input, Line};

use super::costs::{CostReader, Number};
use super::names::Names;
use super::{AnyDigraph, Graph};

/// A node with no arc takes no line, but it does take memory. There may be so many more nodes than the file has bytes.
const SPARE_NODES: usize = 1 << 20;

pub(super) fn words<'a>(line: &Line<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    line.text.split([' ', ',', ';', '"']).filter(|word| !word.is_empty())
}

/// The lines that are no comments.
fn uncommented(input: &Input) -> impl Iterator<Item = Line<'_>> {
    input.lines().filter(|line| words(line).next().is_some_and(|first| first != "c" && !first.starts_with(['#', '%'])))
}

/// A list of edges may have nodes called `p` and `a`, but then no `p` line has a word before two numbers.
fn is_problem_line(line: &Line<'_>) -> bool {
    let words = Vec::from_iter(words(line).take(6));
    matches!(
        words[..],
        ["p", "sp" | "edge" | "col", _, _] | ["p", "aux", "sp", ..] | ["p", "max" | "min" | "asn", _, _]
    )
}

pub(super) fn is_dimacs(input: &Input) -> bool {
    uncommented(input).take(10).any(|line| is_problem_line(&line))
}

/// The problem line, and the statements below it. Other text is skipped as notes, since that line counts the statements.
pub(super) fn split(input: &Input) -> Result<(Line<'_>, impl Iterator<Item = Line<'_>>), Failure> {
    let is_statement =
        |line: &Line<'_>| words(line).next().is_some_and(|first| matches!(first.as_bytes(), [b'a'..=b'z']));
    input.skip(uncommented(input).filter(|line| !is_statement(line)), "begin a comment with `c`")?;
    let mut lines = uncommented(input).filter(is_statement);
    match lines.next() {
        Some(line) if is_problem_line(&line) => Ok((line, lines)),
        Some(line) => Err(line.error("the `p` line must come before this one")),
        None => Err(input.nothing_found("a `p` line")),
    }
}

/// Fails unless the problem line has counted what follows it. A file may have been cut short.
pub(super) fn check_count(problem: &Line<'_>, said: &str, (found, what): (usize, &str)) -> Result<(), Failure> {
    let is_right = said.parse() == Ok(found);
    if is_right { Ok(()) } else { Err(problem.error(format!("this line counts {said} {what}, but {found} follow"))) }
}

pub(super) fn read(options: &Graph, input: &Input) -> Result<AnyDigraph, Failure> {
    if options.ends.is_some() || options.cost.is_some() {
        return Err(input.error("a DIMACS file has no columns; leave out `ends` and `cost`"));
    }
    let (problem, lines) = split(input)?;
    let ["p", kind @ ("sp" | "edge" | "col"), nodes, said] = Vec::from_iter(words(&problem))[..] else {
        return Err(problem.error(
            "expected `p sp NODES ARCS`; the input is the `.gr` file, and `Graph(queries: ..)` names a `.p2p`",
        ));
    };
    let most = input.text().len() + SPARE_NODES;
    let nodes = nodes.parse().ok().filter(|nodes| (1..=most).contains(nodes));
    let names = Names::Numbers(
        nodes.ok_or_else(|| problem.error(format!("a file of this size may have from 1 to {most} nodes")))?,
    );
    let (mark, is_directed) = (if kind == "sp" { "a" } else { "e" }, options.directed.unwrap_or(kind == "sp"));
    let (mut edges, mut costs) = (Vec::new(), CostReader::new(None));
    for line in lines {
        let mut words = words(&line);
        let (tail, head, cost) = match std::array::from_fn(|_| words.next()) {
            [Some(own), Some(tail), Some(head), Some(cost), None] if own == mark => {
                (tail, head, costs.read(cost, &line, ' ')?)
            }
            [Some("e"), Some(tail), Some(head), None, _] if mark == "e" => (tail, head, Number::Whole(1)),
            _ => return Err(line.error(format!("expected `{mark} TAIL HEAD COST`, or a comment that begins with `c`"))),
        };
        let node = |name| names.find(name).map_err(|why| line.error(why));
        edges.push((node(tail)?, node(head)?, cost));
    }
    check_count(&problem, said, (edges.len(), "arcs"))?;
    let about =
        format!("{} nodes, {} {} edges", names.len(), edges.len(), if is_directed { "one-way" } else { "two-way" });
    if !is_directed {
        edges = edges.into_iter().flat_map(|(tail, head, cost)| [(tail, head, cost), (head, tail, cost)]).collect();
    }
    Ok(AnyDigraph::new(names, &edges, about))
}
