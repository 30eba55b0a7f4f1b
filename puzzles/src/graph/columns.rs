//! Finds the heading of a list of pairs of nodes, and the columns that it names.

use puzzle_search::plugin::{Failure, Input, Line, Record};

use super::costs::is_number;

const FIRST_ENDS: &str = "from source src start origin tail u node1 nodea a s";
const SECOND_ENDS: &str = "to target dst dest destination goal end head v node2 nodeb b t";
pub(super) const COSTS: &str =
    "cost weight w length len distance dist time traveltime duration minutes seconds km miles price";
/// A column of numbers under one of these is no cost, and no node.
pub(super) const LABELS: &str = " id key index edgeid osmid fid gid row no query";
/// Titles may take so many rows.
const MOST_TITLES: usize = 10;

/// A heading in lower case, and without what parts its words.
pub(super) fn key(heading: &str) -> String {
    heading.to_lowercase().replace(|mark: char| !mark.is_alphanumeric(), "")
}

pub(super) fn is_among(keys: &str, key: &str) -> bool {
    keys.split(' ').any(|known| known == key)
}

/// The one column whose heading is one of these `keys`, perhaps with `node` or `id` after it. Of several, the earliest key decides.
fn find_end(headings: &[String], keys: &str) -> Option<usize> {
    let is_like = |heading: &String, known: &str| {
        key(heading)
            .strip_prefix(known)
            .is_some_and(|rest| rest.is_empty() || (known.len() > 1 && is_among("node id nodeid", rest)))
    };
    keys.split(' ').find_map(|known| headings.iter().position(|heading| is_like(heading, known)))
}

/// The shape of a list.
pub(super) struct Columns<'a> {
    /// The line with the headings, or else the first row.
    pub line: Line<'a>,
    /// Empty if there are none.
    pub headings: Vec<String>,
    /// The fields of the first row below them.
    pub first_row: Vec<String>,
    pub ends: [usize; 2],
    /// The rows above the list.
    pub titles: Vec<Line<'a>>,
}

impl<'a> Columns<'a> {
    /// `None` if there are no rows of two fields. `given` are the headings of the two ends. `is_node` tells a heading from a name, if the nodes are known.
    pub fn of(
        input: &'a Input,
        given: Option<&(String, String)>,
        is_node: &dyn Fn(&str) -> bool,
    ) -> Result<Option<Self>, Failure> {
        let mut rows: Vec<(Line<'a>, Vec<String>)> = Vec::new();
        input.records(|record| {
            if rows.len() <= MOST_TITLES {
                rows.push((record.line, record.fields.iter().map(|&field| field.to_owned()).collect()));
            }
            Ok(())
        })?;
        let filled = |fields: &[String]| fields.iter().filter(|field| !field.is_empty()).count();
        let named_ends = |fields: &[String]| match given {
            Some((first, second)) => {
                [first, second].map(|name| fields.iter().position(|field| key(field) == key(name)))
            }
            None => [FIRST_ENDS, SECOND_ENDS].map(|keys| find_end(fields, keys)),
        };
        let is_words = |fields: &[String]| !fields.iter().any(|field| is_number(field));
        let Some(first) = rows.iter().position(|(_, fields)| filled(fields) > 1) else { return Ok(None) };
        // A title may have a comma in it, but a row above the headings that has as many fields as they have is no title.
        let headed = rows.iter().enumerate().find_map(|(place, (_, fields))| {
            let [Some(from), Some(to)] = named_ends(fields) else { return None };
            // `a,b` is more likely an edge.
            let is_terse =
                given.is_none() && fields[from].len() == 1 && filled(fields) == 2 && key(&fields[from]) != "u";
            let is_below_titles = rows[..place].iter().all(|(_, title)| filled(title) != filled(fields));
            (is_words(fields) && is_below_titles && !is_terse && !(is_node(&fields[from]) && is_node(&fields[to])))
                .then_some((place, [from, to]))
        });
        if let (Some((first, second)), None) = (given, headed) {
            return Err(rows[0].0.error(format!("found no headings `{first}` and `{second}` here")));
        }
        let fields = &rows[first].1;
        let offset = fields.iter().take_while(|field| field.is_empty()).count();
        let is_heading = filled(fields) > 2 && is_words(fields) && !is_node(&fields[offset]);
        let is_no_end = |heading: &String| is_among(COSTS, &key(heading)) || is_among(LABELS, &key(heading));
        if headed.is_none() && is_heading && (filled(fields) > 3 || fields[offset..offset + 2].iter().any(is_no_end)) {
            let fix = "head them `from` and `to`, or for edges set `Graph(ends: (\"first\", \"second\"))`";
            return Err(rows[first].0.error(format!("these headings do not say which columns hold the nodes; {fix}")));
        }
        let (place, ends) = headed.unwrap_or((first, [offset, offset + 1]));
        let has_headings = headed.is_some() || is_heading;
        Ok(Some(Self {
            line: rows[place].0,
            headings: if has_headings { rows[place].1.clone() } else { Vec::new() },
            first_row: rows.get(place + usize::from(has_headings)).map(|row| row.1.clone()).unwrap_or_default(),
            ends,
            titles: rows[..place].iter().map(|row| row.0).collect(),
        }))
    }

    /// Calls `visit` with each row of the list, and with the names of its two nodes.
    pub fn each_row(
        &self,
        input: &'a Input,
        mut visit: impl FnMut(&Record<'a, '_>, [&str; 2]) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut notes = self.titles.clone();
        input.records(|record @ Record { line, fields, .. }| {
            // Files that were joined repeat their headings.
            if line.number < self.line.number || *fields == self.headings {
                return Ok(());
            } else if let [text] = fields
                && text.contains(' ')
            {
                notes.push(line);
                return Ok(());
            } else if let Some(note) = notes.get(self.titles.len()) {
                return Err(note.error("this row among the others does not name two nodes; begin a note with `#`"));
            }
            let (count, most) =
                (fields.len(), if self.headings.is_empty() { self.first_row.len() } else { self.headings.len() });
            if count > most || (count < most && self.headings.is_empty()) {
                let fix = if count > most { "; put a field in quotes if it holds the separator" } else { "" };
                return Err(
                    line.error(format!("this row has {count} fields, but line {} has {most}{fix}", self.line.number))
                );
            }
            match self.ends.map(|column| fields.get(column).filter(|name| !name.is_empty())) {
                [Some(first), Some(second)] => visit(&record, [first, second]),
                _ => Err(line.error("this row does not name two nodes; begin a note with `#`")),
            }
        })?;
        input.skip(notes, "begin a note with `#`")
    }
}
