//! `solve count`.

use serde::Serialize;

use super::catalog::Catalog;
use super::count_report::{count_line, effort_in_words};
use super::figures::histogram;
use super::reply::Reply;
use super::run::Run;
use super::spread::is_on_disk;
use super::words::{counted, grouped, printable_lines};
use crate::engine::Setup;
use crate::engines::DiskBfs;
use crate::plugin::{Exit, Failure};

#[derive(Serialize)]
struct Figures<'a> {
    states: u64,
    layers: &'a [u64],
}

pub(super) fn count(catalog: &dyn Catalog, run: &Run<'_>, json: bool) -> Result<Exit, Failure> {
    let (console, engine) = (run.console, run.engine("DiskBfs")?);
    // Both engines on disk have only `threads`, and no other engine has a say.
    let is_named = !run.engines.is_empty() && is_on_disk(&engine);
    let named: Option<DiskBfs> = is_named.then(|| engine.options()).transpose()?;
    catalog.each_instance(run, &mut |visit| {
        let line = run.console.progress_line();
        // A search that has a site is one of sorted layers, which is what a user who names the engine asks for.
        let site = run.next_site(visit.source).or_else(|| is_named.then(Default::default));
        let uses_all_cores = run.spread.is_cluster() || (site.is_none() && visit.instance.has_permutations());
        let engine = named.clone().unwrap_or_else(|| DiskBfs::default().threads(usize::from(!uses_all_cores)));
        let count = visit
            .instance
            .count(engine, Setup { site, ..console.setup(visit.left_of(run.limits), run.seed, &line) })?;
        line.finish_and_clear();
        let (effort, states) = (count.effort, count.states());
        console.count(if count.stopped.is_some() { Exit::Stopped } else { Exit::Success });
        run.note_stop(count.stopped);
        let line = &|| count_line(visit, count.stopped, Figures { states, layers: &count.layers }, effort);
        let text = &|| {
            let at_least = if count.stopped.is_some() { "at least " } else { "" };
            let heading = printable_lines(&visit.heading());
            format!("{heading}states  {at_least}{}\n\n{}", grouped(states), histogram(&count.layers, None))
        };
        let outcome = count.stopped.map_or("counted".to_owned(), |reason| format!("stopped ({reason})"));
        let summary = &format!(
            "{outcome}: {} in {} ({}){}",
            counted(states, "state"),
            counted(count.layers.len() as u64, "layer"),
            effort_in_words(effort),
            run.advice_after(count.stopped),
        );
        run.answer(Reply { json: line, text, summary, ..Reply::BLANK }, json)?;
        console.go_on()
    })
}
