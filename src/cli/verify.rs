//! `solve verify`.

use serde::Deserialize;

use super::catalog::{Catalog, Job, Visit};
use super::record::json_line;
use super::run::Run;
use super::verdict::Finding;
use super::words::printable_lines;
use crate::config::Origin;
use crate::plugin::{Exit, Failure, Input};

pub(super) fn verify(catalog: &dyn Catalog, run: &Run<'_>, route: Option<Origin>, json: bool) -> Result<Exit, Failure> {
    let route =
        route.ok_or_else(|| Failure::new("no route is named; give --route FILE, or --route - for standard input"))?;
    let [origin] = &run.inputs[..] else {
        return Err(Failure::new(format!("a route is for one input, but {} are named", run.inputs.len())));
    };
    let mut finding = None;
    let replay = &mut |visit: &Visit<'_>| {
        run.console.listen(false);
        let text = route.read()?;
        let found = visit.instance.verify(&moves_in(&text)?)?;
        if found.is_unreadable {
            return Err(unreadable(&text, &found));
        }
        let (puzzle, input, instance) = (visit.puzzle_name, visit.input_name.clone(), visit.number);
        finding = Some(Finding { puzzle, input, instance, title: visit.instance.title(), ..found });
        Ok(())
    };
    let job = if matches!(route, Origin::StandardInput) { Job::Probe(replay) } else { Job::Survey(replay) };
    let instances = match catalog.load(run, origin.as_ref(), job) {
        Err(failure) if failure == Failure::quiet(Exit::BadInput) => {
            Err(Failure::new("the puzzle and the route cannot both come from standard input; give --input FILE"))
        }
        loaded => loaded,
    }?;
    if let wanted @ 2.. = run.instances.among(instances).count() {
        let input = origin.as_ref().map_or("the input".to_owned(), Origin::name);
        return Err(Failure::new(format!(
            "{input}: a route is for one instance, not {wanted}; pick it with --instance N"
        )));
    }
    // A fault has been shown already.
    let Some(finding) = finding else { return Ok(Exit::Fault) };
    run.console.count(if finding.status == "solved" { Exit::Success } else { Exit::Unsolvable });
    run.console.print(&if json { json_line(&finding) } else { printable_lines(&finding.text) })?;
    Ok(Exit::Success)
}

fn unreadable(route: &Input, found: &Finding) -> Failure {
    let written = found.illegal_move.as_deref().unwrap_or_default();
    let examples: Vec<_> = found.legal_moves.iter().flatten().take(4).map(|name| format!("`{name}`")).collect();
    let like = if examples.is_empty() { String::new() } else { format!(", such as {}", examples.join(", ")) };
    let message = format!(
        "cannot read `{written}` as move {}; write moves as the puzzle does{like}, and begin a note with `# `",
        found.length + 1
    );
    let line = route.lines().find(|line| line.text.to_lowercase().contains(&written.to_lowercase()));
    line.map_or_else(|| route.error(&message), |line| line.error(&message))
}

/// A line of `--json`, or its `moves` alone.
#[derive(Deserialize)]
#[serde(untagged)]
enum Json {
    Moves(Vec<String>),
    Report { moves: Vec<String> },
}

/// The moves in a file, without comments and code fences.
fn moves_in(input: &Input) -> Result<String, Failure> {
    let lines = |input: &Input| input.lines().map(|line| line.text).collect::<Vec<_>>().join("\n");
    let text = lines(input);
    match serde_json::from_str(&text) {
        Ok(Json::Moves(moves) | Json::Report { moves }) => Ok(moves.join("\n")),
        Err(_) if text.starts_with("{\"") => Err(input.error("expected one line of `--json`, with its `moves`")),
        Err(_) => Ok(lines(&input.without_comments(&["# "]))),
    }
}
