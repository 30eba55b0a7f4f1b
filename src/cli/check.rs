//! `solve check`.

use super::catalog::Catalog;
use super::record::json_line;
use super::reply::Reply;
use super::run::Run;
use super::words::printable_lines;
use crate::plugin::{Exit, Failure};

pub(super) fn check(catalog: &dyn Catalog, run: &Run<'_>) -> Result<Exit, Failure> {
    catalog.each_instance(run, &mut |visit| {
        let line = run.console.progress_line();
        let (account, verdict, checked) =
            visit.instance.check(run.console.setup(visit.left_of(run.limits), run.seed, &line));
        line.finish_and_clear();
        run.console.count(if verdict.is_sound { Exit::Success } else { Exit::Fault });
        let text = &|| printable_lines(&format!("{}:\n{account}", visit.heading()));
        run.answer(Reply { json: &|| json_line(&verdict), text, value: &*checked, ..Reply::BLANK }, false)?;
        run.console.go_on()
    })
}
