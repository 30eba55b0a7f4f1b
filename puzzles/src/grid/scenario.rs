//! Reads `.scen` files: one query a line.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use puzzle_search::plugin::{Failure, Input, Line};

use super::{Map, Trip};

/// All the queries, and each of their maps once.
pub(super) struct Scenario<'a> {
    maps: Vec<Map>,
    queries: Vec<(Line<'a>, usize, [usize; 4])>,
}

impl Scenario<'_> {
    /// Each run of queries on one map. A query fails if it is on a blocked square or off its map.
    pub fn batches(&self) -> impl Iterator<Item = impl ExactSizeIterator<Item = Result<Trip<'_>, Failure>>> {
        self.queries.chunk_by(|one, next| one.1 == next.1).map(|queries| {
            queries.iter().map(|&(line, map, [x, y, goal_x, goal_y])| {
                self.maps[map].trip((x, y), (goal_x, goal_y)).map_err(|failure| line.error(failure))
            })
        })
    }
}

fn is_gap(character: char) -> bool {
    matches!(character, ' ' | ',' | ';' | '"')
}

/// A query begins with its bucket and has many fields. Anything else is the version or a note.
fn is_query(line: &Line<'_>) -> bool {
    let mut fields = line.text.split(is_gap).filter(|field| !field.is_empty()).take(20);
    let is_number = |field: &&str| field.parse::<f64>().is_ok();
    let has_bucket = fields.next().is_some_and(|bucket| is_number(&bucket));
    fields.filter(is_number).count() >= if has_bucket { 2 } else { 6 } || (has_bucket && line.text.contains(".map"))
}

pub(super) fn is_scenario(input: &Input) -> bool {
    input.lines().take(20).any(|line| line.text.trim_start().starts_with("version") || is_query(&line))
}

/// The map's name, which may hold spaces, and then its width and height and the start and goal.
fn fields<'a>(line: &Line<'a>) -> Result<(&'a str, [usize; 6]), Failure> {
    let malformed =
        || line.error("expected 9 fields: bucket, map, width, height, start x and y, goal x and y, and length");
    let (mut rest, mut numbers) = (line.text.trim_matches(is_gap), [0; 6]);
    let mut last_field = || {
        let (before, field) = rest.rsplit_once(is_gap).ok_or_else(malformed)?;
        rest = before.trim_end_matches(is_gap);
        Ok::<_, Failure>(field)
    };
    last_field()?.parse::<f64>().map_err(|_| malformed())?;
    for number in numbers.iter_mut().rev() {
        *number = last_field()?.parse().map_err(|_| malformed())?;
    }
    let name = rest.split_once(is_gap).ok_or_else(malformed)?.1.trim_matches(is_gap);
    Ok((name, numbers))
}

/// The map at the path that a query names, from the scenario's folder or the current one, or else beside the scenario.
fn find_map(folder: &Path, name: &str) -> Option<PathBuf> {
    let named = PathBuf::from(name.replace('\\', "/"));
    let beside = folder.join(named.file_name()?);
    let has_folder = named.components().count() > 1;
    [Some(folder.join(&named)), has_folder.then_some(named), Some(beside)]
        .into_iter()
        .flatten()
        .find(|path| path.is_file())
}

pub(super) fn read(input: &Input) -> Result<Scenario<'_>, Failure> {
    let (mut scenario, mut known) = (Scenario { maps: Vec::new(), queries: Vec::new() }, HashMap::new());
    for line in input.lines().filter(is_query) {
        let (name, [width, height, x, y, goal_x, goal_y]) = fields(&line)?;
        let map = *known.entry(name).or_insert(scenario.maps.len());
        if map == scenario.maps.len() {
            let missing = || line.error(format!("there is no map at {name}, nor one of that name beside the scenario"));
            let path = find_map(input.folder(), name).ok_or_else(missing)?;
            scenario.maps.push(Map::read(&Input::open(&path).map_err(|failure| line.error(failure))?)?);
        }
        let size = scenario.maps[map].size();
        if size != (width, height) {
            return Err(
                line.error(format!("this query is for a map of {width}x{height}, but {name} is {}x{}", size.0, size.1))
            );
        }
        scenario.queries.push((line, map, [x, y, goal_x, goal_y]));
    }
    if scenario.queries.is_empty() {
        Err(input.nothing_found("a query on each line after `version 1`"))
    } else {
        Ok(scenario)
    }
}
