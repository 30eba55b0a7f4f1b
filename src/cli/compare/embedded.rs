//! `compare` within the caller's process, whose puzzle no child could have.

use std::any::Any;

use super::advice::advise;
use super::cells::{run_cell, survey};
use super::files;
use super::process::Cell;
use super::results::Results;
use super::subject::Subject;
use super::table::Table;
use crate::cli::catalog::{Catalog, Job, Visit};
use crate::cli::record::{Record, json_line};
use crate::cli::reply::Reply;
use crate::cli::run::Run;
use crate::cli::words::printable_lines;
use crate::plugin::Failure;

/// How the engines did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The engine to use, as a config would name it. `None` if none had a sound answer.
    pub best: Option<String>,
    /// The crashes, and the proofs that contradict each other.
    pub alarms: Vec<String>,
    /// The tables, the warnings and the advice, as on a terminal without colours.
    pub text: String,
    /// The page that `--html` saves.
    pub html: String,
}

pub(crate) fn compare_here(catalog: &dyn Catalog, run: &Run<'_>) -> Result<Comparison, Failure> {
    let mut results = Results { limits: run.limits, drift: 1e-9, records: Vec::new() };
    for origin in &run.inputs {
        let subject = Subject::new(run, origin.clone(), survey(catalog, run, origin.as_ref(), &run.engines)?, None);
        let (order, labels) = subject.plan(catalog, run)?;
        results.drift = results.drift.max(subject.overview.drift);
        let mut finished = |cell, record: Record, value: &dyn Any| {
            run.console.go_on()?;
            let record = subject.named((&order, &labels), cell, record.divided_by(run.denominator));
            let (json, summary) = (&|| json_line(&record), &record.summary(None));
            run.answer(Reply { json, summary, value, ..Reply::BLANK }, true).map(|()| results.records.push(record))
        };
        let run_cells = &mut |visit: &Visit<'_>| {
            Cell::first_of(visit.number).rest_of_instance(order.games, order.cells()).try_for_each(|cell| {
                let finished = &mut |record, value: &dyn Any| finished(cell, record, value);
                match run_cell(visit, (&order, &subject.engines), cell, run.console, finished) {
                    Err(failure) if !failure.message.is_empty() => {
                        let error = Some(failure.message);
                        finished(Record { status: "crashed".to_owned(), error, ..Record::default() }, &())
                    }
                    ran => ran,
                }
            })
        };
        catalog.load(run, origin.as_ref(), Job::Visit(run_cells))?;
    }

    let (alarms, advice) = (results.alarms(), advise(&results));
    let mut text = Vec::from_iter(results.tables().iter().map(Table::on_terminal)).join("\n");
    text.extend(results.warnings().iter().map(|warning| printable_lines(&format!("warning: {warning}"))));
    text.extend(alarms.iter().map(|alarm| printable_lines(&format!("error: {alarm}"))));
    text.extend(advice.iter().map(|advice| advice.on_terminal()));
    Ok(Comparison {
        html: files::html(&results, &alarms, advice.as_ref()),
        best: advice.and_then(|advice| advice.engine),
        alarms,
        text: anstream::adapter::strip_str(&text).to_string(),
    })
}
