//! `solve count --routes`.

use serde::Serialize;

use super::catalog::Catalog;
use super::count_report::{count_line, effort_in_words};
use super::reply::Reply;
use super::run::Run;
use super::spread::is_on_disk;
use super::words::{counted, printable_lines};
use crate::Error;
use crate::engine::Setup;
use crate::engines::DiskBfs;
use crate::explore::Routes;
use crate::plugin::{Exit, Failure};

#[derive(Serialize)]
struct Figures {
    /// Digits, since a reader of JSON would round a large number.
    #[serde(skip_serializing_if = "Option::is_none")]
    routes: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fewest_moves: Option<u64>,
}

pub(super) fn count_routes(catalog: &dyn Catalog, run: &Run<'_>, which: Routes, json: bool) -> Result<Exit, Failure> {
    let (console, engine) = (run.console, run.engine("DiskBfs")?);
    run.spread.validate()?;
    if run.spread.is_cluster() {
        return Err(Failure::new(
            "a count of routes runs in one process, on every core; leave out `processes` and `hosts`",
        ));
    }
    let threads = if !run.engines.is_empty() && is_on_disk(&engine) { engine.options::<DiskBfs>()?.threads } else { 0 };
    catalog.each_instance(run, &mut |visit| {
        let line = run.console.progress_line();
        let setup =
            Setup { site: run.next_site(visit.source), ..console.setup(visit.left_of(run.limits), run.seed, &line) };
        let (count, effort) = visit.instance.count_routes((which, threads), setup);
        line.finish_and_clear();
        let (count, stopped) = match count {
            Err(Error::Stopped(reason)) => (None, Some(reason)),
            count => (Some(count?), None),
        };
        console.count(if stopped.is_some() { Exit::Stopped } else { Exit::Success });
        let (routes, fewest_moves) =
            (count.as_ref().map(|count| count.routes.to_string()), count.and_then(|count| count.fewest_moves));
        let outcome = match (stopped, fewest_moves) {
            (Some(reason), _) => format!("stopped ({reason})"),
            (None, None) => "counted: no route".to_owned(),
            (None, Some(moves)) if which == Routes::All => {
                format!("counted: all routes, of {} and more", counted(moves, "move"))
            }
            (None, Some(moves)) => format!("counted: the routes of {}, which is the fewest", counted(moves, "move")),
        };
        let line = &|| count_line(visit, stopped, Figures { routes: routes.clone(), fewest_moves }, effort);
        let figure = |routes| format!("{}routes  {routes}\n", printable_lines(&visit.heading()));
        let text = &|| routes.as_ref().map(figure).unwrap_or_default();
        let summary = &format!("{outcome} ({})", effort_in_words(effort));
        run.answer(Reply { json: line, text, summary, ..Reply::BLANK }, json)?;
        console.go_on()
    })
}
