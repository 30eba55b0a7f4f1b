//! `solve graph`.

use std::io::{self, BufWriter};
use std::path::Path;
use std::time::Instant;

use super::catalog::Catalog;
use super::files::{ensure_writable, finish, unwritable};
use super::record::json_line;
use super::reply::Reply;
use super::run::Run;
use super::words::{counted, printable_lines};
use crate::Reason;
use crate::plugin::{Exit, Failure, Output};

/// The part of the time limit that is kept for writing the DOT file.
const WRITING_SHARE: f64 = 0.2;

pub(super) fn graph(
    catalog: &dyn Catalog,
    run: &Run<'_>,
    json: bool,
    dot_file: Option<&Path>,
) -> Result<Exit, Failure> {
    let (console, mut limits) = (run.console, run.limits);
    ensure_writable(dot_file)?;
    let mut dot = dot_file.map(|path| (path, None));
    if dot.is_some() {
        limits.time = limits.time.map(|time| time.mul_f64(1.0 - WRITING_SHARE));
        console.has_files.set(true);
    }
    let ended = catalog.each_instance(run, &mut |visit| {
        let (line, started) = (run.console.progress_line(), Instant::now());
        visit.instance.graph(
            &console.setup(visit.left_of(limits), run.seed, &line),
            run.past_goals,
            &mut |mut figures, write_dot, value| {
                (figures.puzzle, figures.input, figures.instance) =
                    (visit.puzzle_name, visit.input_name.clone(), visit.number);
                figures.title = visit.instance.title();
                line.finish_and_clear();
                console.count(match figures.status {
                    "stopped" => Exit::Stopped,
                    "unsolvable" => Exit::Unsolvable,
                    _ => Exit::Success,
                });
                let text = &|| printable_lines(&visit.heading()) + &figures.text();
                let reply = Reply { json: &|| json_line(&figures), text, value, ..Reply::BLANK };
                run.answer(reply, json)?;
                if let Some(reason) = &figures.reason {
                    console.tell(&format!("stopped ({reason}): the figures cover only part of the space"));
                }
                let Some((path, file)) = &mut dot else { return Ok(()) };
                // The figures may have run late, and writing still gets its share.
                let end = run.limits.time.map(|limit| limit.max(started.elapsed() + limit.mul_f64(WRITING_SHARE)));
                let go_on = || match () {
                    () if console.is_interrupted() => Err(Reason::Cancelled),
                    () if end.is_some_and(|end| started.elapsed() >= end) => Err(Reason::Time),
                    () => Ok(()),
                };
                match opened(file, path).and_then(|file| write_dot(file, &go_on)) {
                    Ok(None) => {}
                    Ok(Some((reason, states))) => {
                        console.count(Exit::Stopped);
                        let states = counted(states as u64, "state");
                        console.tell(&format!("stopped ({reason}): {} has only the first {states}", path.display()));
                    }
                    Err(error) => {
                        console.fail(&unwritable(path, &error));
                        console.has_files.set(false);
                        dot = None;
                    }
                }
                Ok(())
            },
        )?;
        console.go_on()
    });
    if let Some((path, Some(file))) = dot
        && let Err(error) = finish(file)
    {
        console.fail(&unwritable(path, &error));
    }
    ended
}

/// The file is opened for its first graph, so that a bad input leaves an old one as it was.
fn opened<'a>(file: &'a mut Option<BufWriter<Output>>, path: &Path) -> io::Result<&'a mut BufWriter<Output>> {
    match file {
        Some(file) => Ok(file),
        None => Ok(file.insert(BufWriter::new(Output::open(path)?))),
    }
}
