//! Reads a file of queries: a DIMACS `.p2p`, or a list with a start and a goal on each row.

use puzzle_search::Cost;
use puzzle_search::plugin::{Failure, Input, Line};

use super::columns::Columns;
use super::{Digraph, dimacs};

/// The start and the goal. A query fails by itself if it names no node.
type Query = Result<[u32; 2], Failure>;

pub(super) fn read<C: Cost>(input: &Input, graph: &Digraph<C>) -> Result<Vec<Query>, Failure> {
    let mut queries = Vec::new();
    let mut add = |line: &Line<'_>, ends: [&str; 2]| {
        let [start, goal] = ends.map(|name| graph.names.find(name).map_err(|why| line.error(why)));
        queries.push(start.and_then(|start| Ok([start, goal?])));
        queries.len()
    };
    let nothing = || input.nothing_found("a start and a goal on each line");
    if dimacs::is_dimacs(input) {
        let ((problem, lines), mut count) = (dimacs::split(input)?, 0);
        let ["p", "aux", "sp", "p2p", said] = Vec::from_iter(dimacs::words(&problem))[..] else {
            return Err(problem.error("expected `p aux sp p2p QUERIES`, as in a `.p2p` file"));
        };
        for line in lines {
            let ["q", start, goal] = Vec::from_iter(dimacs::words(&line))[..] else {
                return Err(line.error("expected `q START GOAL`, or a comment that begins with `c`"));
            };
            count = add(&line, [start, goal]);
        }
        dimacs::check_count(&problem, said, (count, "queries"))?;
    } else {
        let columns = Columns::of(input, None, &|name| graph.names.find(name).is_ok())?.ok_or_else(nothing)?;
        // The first of three could be a start, or the query's number.
        if columns.headings.is_empty() && columns.first_row.len() > columns.ends[1] + 1 {
            return Err(columns
                .line
                .error("a list with more than a start and a goal needs headings, such as `from,to,note`"));
        }
        columns.each_row(input, |record, ends| Ok(_ = add(&record.line, ends)))?;
    }
    if queries.is_empty() { Err(nothing()) } else { Ok(queries) }
}
