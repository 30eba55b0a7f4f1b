//! Reads a list of edges: two nodes on each row, and perhaps a cost and whether the edge is one-way.

use indexmap::IndexSet;
use puzzle_search::plugin::{Failure, Input};

use super::columns::{COSTS, Columns, LABELS, is_among, key};
use super::costs::{CostReader, Number};
use super::names::{Names, normal, plain, twins};
use super::{AnyDigraph, Graph};

const ONE_WAY: &str = "yes y true t 1 directed";
const TWO_WAY: &str = " no n false f 0 undirected";

/// The column of the costs, unless each edge costs 1.
fn cost_column(options: &Graph, columns: &Columns<'_>, directions: Option<usize>) -> Result<Option<usize>, Failure> {
    let Columns { line, headings, first_row, ends, .. } = columns;
    let others = || (0..headings.len()).filter(|column| !ends.contains(column) && Some(*column) != directions);
    let listed =
        |columns: &[usize]| Vec::from_iter(columns.iter().map(|&column| format!("`{}`", headings[column]))).join(", ");
    match options.cost.as_deref() {
        Some("") => return Ok(None),
        Some(name) => {
            let missing = || line.error(format!("found no heading `{name}` here, for the cost"));
            return others().find(|&column| key(&headings[column]) == key(name)).ok_or_else(missing).map(Some);
        }
        None if headings.is_empty() && first_row.len() > ends[1] + 2 => {
            return Err(
                line.error("a list with more than two nodes and a cost needs headings, such as `from,to,cost,name`")
            );
        }
        None if headings.is_empty() => return Ok(Some(ends[1] + 1).filter(|&column| column < first_row.len())),
        None => {}
    }
    let named = |keys| Vec::from_iter(others().filter(|&column| is_among(keys, &key(&headings[column]))));
    let may_be_cost = |&column: &usize| {
        let has_digit = |field: &String| field.is_empty() || field.contains(|mark: char| mark.is_ascii_digit());
        let (key, first) = (key(&headings[column]), first_row.get(column));
        is_among(COSTS, &key)
            || (!is_among(LABELS, &key) && first.is_none_or(has_digit) && !is_among("name label ref note notes", &key))
    };
    match (&named("cost weight")[..], &Vec::from_iter(others().filter(may_be_cost))[..]) {
        (&[column], _) | ([], &[column]) => Ok(Some(column)),
        (_, []) => Ok(None),
        (_, several) => Err(line.error(format!(
            "any of {} may be the cost; name one, as in `Graph(cost: \"{}\")`, or set `cost: \"\"` if each edge costs 1",
            listed(several),
            headings[several[0]]
        ))),
    }
}

/// The column that says which edges are one-way, as OpenStreetMap and Gephi write it.
fn direction_column(Columns { headings, first_row, .. }: &Columns<'_>) -> Option<usize> {
    let is_gephi_s = |column: usize| first_row.get(column).is_some_and(|field| key(field).ends_with("directed"));
    let keys = headings.iter().map(|heading| key(heading)).enumerate();
    { keys }
        .find(|(column, key)| is_among("oneway directed", key) || (key == "type" && is_gephi_s(*column)))
        .map(|(column, _)| column)
}

pub(super) fn read(options: &Graph, input: &Input) -> Result<AnyDigraph, Failure> {
    let nothing = || input.nothing_found("a DIMACS file, or an edge on each line, such as `Ayr,Perth,92`");
    let columns = Columns::of(input, options.ends.as_ref(), &|_| false)?.ok_or_else(nothing)?;
    let directions = direction_column(&columns);
    let cost_column = cost_column(options, &columns, directions)?;
    let (mut names, mut costs) = (IndexSet::<Box<str>>::new(), CostReader::new(options.decimal));
    let (mut edges, mut lines, mut one_way) = (Vec::new(), Vec::new(), 0);
    let mut first_lines = Vec::new();
    columns.each_row(input, |record, ends| {
        let field = |column: usize| record.fields.get(column).copied().unwrap_or_default();
        let [tail, head] = ends.map(normal).map(|name| {
            let node = names.get_index_of(&*name).unwrap_or_else(|| names.insert_full(name.into()).0);
            first_lines.resize(names.len(), record.line.number);
            node as u32
        });
        let cost = match cost_column.map(field) {
            Some("") => return Err(record.line.error("this edge has no cost")),
            Some(cost) => costs.read(cost, &record.line, record.separator)?,
            None => Number::Whole(1),
        };
        let ways = match (options.directed, directions.map(|column| field(column).to_lowercase()).as_deref()) {
            (Some(is_directed), _) => [true, !is_directed],
            (None, Some("-1" | "reverse")) => [false, true],
            (None, Some(said)) if is_among(ONE_WAY, plain(said)) => [true, false],
            (None, Some(said)) if is_among(TWO_WAY, plain(said)) => [true, true],
            (None, Some(said)) => {
                return Err(record
                    .line
                    .error(format!("`{said}` does not say whether the edge is one-way; write yes or no")));
            }
            (None, None) => [true, false],
        };
        edges.extend(
            [(tail, head, cost), (head, tail, cost)]
                .into_iter()
                .zip(ways)
                .filter_map(|(edge, is_there)| is_there.then_some(edge)),
        );
        lines.push(record.line.number);
        one_way += usize::from(ways != [true; 2]);
        Ok(())
    })?;
    costs.finish()?;
    if lines.is_empty() {
        return Err(columns.line.error("no edge follows these headings"));
    }
    check_first_row(&columns, &names, &edges, lines.len())?;

    let error_at = |line: usize, message: &str| Failure::new(format!("{}, line {line}: {message}", input.name()));
    if let Some([first, second]) = (!options.exact_names).then(|| twins(&names)).flatten() {
        let doubt = format!("`{}` may be the `{}` of line {}", names[second], names[first], first_lines[first]);
        return Err(error_at(
            first_lines[second],
            &format!("{doubt}; spell them alike, or set `Graph(exact_names: true)`"),
        ));
    }

    let is_unsaid = options.directed.is_none() && directions.is_none();
    let ways = match one_way {
        _ if is_unsaid => "edges".to_owned(),
        0 => "two-way edges".to_owned(),
        all if all == lines.len() => "one-way edges".to_owned(),
        some => format!("edges, {some} of them one-way"),
    };
    let by = match cost_column.map(|column| columns.headings.get(column)) {
        Some(Some(heading)) => format!(", by `{heading}`"),
        Some(None) => String::new(),
        None => ", each at 1".to_owned(),
    };
    let about = format!("{} nodes, {} {ways}{by}", names.len(), lines.len());
    let graph = AnyDigraph::new(Names::Words(names), &edges, about);
    let is_two_way = |&(tail, head, _): &(u32, u32, Number)| match &graph {
        AnyDigraph::Whole(graph) => graph.is_two_way(tail, head),
        AnyDigraph::Real(graph) => graph.is_two_way(tail, head),
    };
    match is_unsaid.then(|| edges.iter().zip(lines).find(|(edge, _)| !is_two_way(edge))).flatten() {
        Some((_, line)) => Err(error_at(
            line,
            "no row leads back at the same cost, so this edge may be one-way; set `Graph(directed: true)` or \
             `Graph(directed: false)`",
        )),
        None => Ok(graph),
    }
}

/// Fails if the first row may not be what it was taken for.
fn check_first_row(
    columns: &Columns<'_>,
    names: &IndexSet<Box<str>>,
    edges: &[(u32, u32, Number)],
    rows: usize,
) -> Result<(), Failure> {
    let fix = "put headings such as `from,to,cost` above the edges";
    if let Some(heading) = columns
        .ends
        .iter()
        .filter_map(|&end| columns.headings.get(end))
        .find(|heading| names.contains(heading.as_str()))
    {
        return Err(columns
            .line
            .error(format!("this may be a row of headings, or an edge of the node `{heading}`; {fix}")));
    }
    // Contests put the counts of the nodes and the edges first.
    let numbers = Vec::from_iter(columns.first_row.iter().flat_map(|field| field.parse::<usize>()));
    let is_within = |count: usize| {
        let is_below = |node: u32| names[node as usize].parse().is_ok_and(|number: usize| number <= count);
        edges[edges.len() / rows..].iter().all(|&(tail, head, _)| is_below(tail) && is_below(head))
    };
    match numbers[..] {
        [nodes, count]
            if columns.headings.is_empty()
                && columns.first_row.len() == 2
                && count + 1 == rows
                && count > 0
                && is_within(nodes) =>
        {
            Err(columns.line.error(format!(
                "this may be an edge, or the counts of the nodes and the edges; remove the counts, or {fix}"
            )))
        }
        _ => Ok(()),
    }
}
