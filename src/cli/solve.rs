//! `solve` with no subcommand.

use super::args::SolveOutput;
use super::catalog::Catalog;
use super::console::Summary;
use super::files::{ensure_writable, save};
use super::record::{Record, json_line, mean_and_margin, quoted_title, written};
use super::reply::Reply;
use super::run::Run;
use super::spread::is_on_disk;
use super::totals::Totals;
use super::words::{aligned, counted};
use crate::Status;
use crate::engine::Setup;
use crate::plugin::{Exit, Failure};

/// A picture of more instances than this would be too large to look at.
const MOST_PICTURED: usize = 20;

pub(super) fn solve(catalog: &dyn Catalog, run: &Run<'_>, output: &SolveOutput) -> Result<Exit, Failure> {
    let console = run.console;
    ensure_writable(output.svg.as_deref())?;
    let (mut pictured, mut answers) = (Vec::new(), 0);
    let (mut totals, mut instances) = (Totals::default(), 0);
    // Reading the engine again for each instance would take longer than many searches do.
    let (mut last_engine, mut last_chosen) = (None::<(String, _, _)>, None);
    let line = run.console.progress_line();
    let ended = catalog.each_instance(run, &mut |visit| {
        let default = visit.instance.default_engine();
        let (_, engine, facts) = match last_engine.take().filter(|(last, ..)| last == default) {
            Some(known) => last_engine.insert(known),
            None => {
                let engine = run.engine(default)?;
                last_engine.insert((default.to_owned(), engine.clone(), catalog.describe_engine(&engine)?))
            }
        };
        let setup = console.setup(facts.limits(visit.left_of(run.limits), visit.plugin_limits), run.seed, &line);
        let wants_closest = (output.closest || run.closest) && !is_on_disk(engine);
        let (wants_advice, site) = (run.wants_advice, run.next_site(visit.source));
        let setup = Setup { wants_closest, wants_advice, site, searches_to_come: visit.to_come, ..setup };
        // An engine may hold others, or pick them.
        let may_use_disk = ["disk", "auto"].iter().any(|name| facts.label.to_ascii_lowercase().contains(name));
        if run.spread.work_dir.is_some() && !may_use_disk && run.sites.get() == 1 {
            console.tell(&format!(
                "note: {} keeps no files and cannot be resumed; DiskBfs and DiskAStar can",
                facts.label
            ));
        }
        let is_game = visit.instance.is_game();
        let games = if is_game { run.games.unwrap_or(1) } else { 1 };
        let (mut played, mut scores, description) = (0, Vec::new(), visit.description());

        visit.instance.solve(engine, setup, games, &mut |answer| {
            let record = Record {
                puzzle: visit.puzzle_name.to_owned(),
                engine: facts.label.clone(),
                input: visit.input_name.clone(),
                instance: (visit.number as u64 - 1) * games + played + 1,
                seed: is_game.then_some(run.seed.wrapping_add(played)),
                ..answer.record.divided_by(run.denominator)
            };
            instances += u64::from(played == 0);
            played += 1;
            answers += 1;
            totals.add(&record);
            scores.extend(record.score.as_ref().and_then(|score| score.as_f64()));
            console.count(match answer.status {
                Status::Solved | Status::Played => Exit::Success,
                Status::Unsolvable => Exit::Unsolvable,
                Status::Stopped(_) => Exit::Stopped,
            });

            let mut text = if output.json { json_line(&record) } else { String::new() };
            let names = record.closest.as_ref().map_or(&record.moves, |partial| &partial.moves);
            if let Some(mut lines) = (!output.json).then(|| (answer.text)(names)).flatten() {
                if let Some(partial) = &record.closest {
                    lines.insert_str(0, &format!("# {}\n", partial.summary()));
                }
                if let Some(known) = &record.known {
                    lines = [lines.trim_end_matches('\n'), known].join("\n").trim_start_matches('\n').to_owned();
                }
                // Answers of several lines need a gap between them.
                let gap = if answers > 1 && (is_game || lines.contains('\n')) { "\n" } else { "" };
                text = format!("{gap}{}\n", lines.trim_end_matches('\n'));
                text.extend(record.score.iter().map(|score| format!("score {}\n", written(score))));
            }
            let is_pictured = output.svg.is_some() && !console.is_quiet.get() && answers <= MOST_PICTURED;
            let mut frames = if output.show || is_pictured { (answer.frames)() } else { Vec::new() };
            if let Some(first) = frames.first_mut().filter(|_| record.closest.is_some()) {
                first.title = "partial route".to_owned();
            }
            let mut summary = record.summary(description.as_deref());
            summary.extend(record.warning.iter().map(|warning| format!("\nwarning: no proof, because {warning}")));
            summary.extend(record.best_so_far.iter().map(|route| format!("\nnote: {}", route.summary())));
            // A batch says it again only when the choice changes.
            if let Some((engine, why)) = record.chosen.as_ref().zip(record.chosen_because.as_ref())
                && last_chosen.replace(engine.clone()).as_ref() != Some(engine)
            {
                summary += &format!("\nnote: Auto chose `engine: {engine}`, because {why}");
            }
            if let Status::Stopped(reason) = answer.status {
                run.note_stop(Some(reason));
                summary += &run.advice_after(Some(reason).filter(|_| record.disk_bytes > 0));
            }
            if answer.status == Status::Unsolvable {
                summary.extend(visit.instance.explain_unsolvable().map(|why| format!("\nnote: {why}")));
            }
            if let Some(listener) = run.listener {
                let (json, text) = (&|| json_line(&record), &|| text.trim_start_matches('\n').to_owned());
                listener(Reply { json, text, summary: &summary, frames: answer.frames, value: answer.report });
                return console.go_on();
            }
            console.has_files.set(is_pictured);
            line.set_message("");
            line.suspend(|| {
                console.print(&text)?;
                if output.show {
                    console.tell_styled(&super::draw::on_terminal(&frames));
                    advice_lines(&answer.advice).iter().for_each(|line| console.tell(line));
                }
                let (source, title) = (visit.source(), quoted_title(record.title.as_deref()));
                let in_batch = format!("{source} #{}{title}: {summary}", record.instance);
                let is_named = run.inputs.len() > 1 || !title.is_empty();
                let alone = if is_named { format!("{source}{title}: {summary}") } else { summary };
                console.hold(Summary { alone, in_batch });
                if visit.number > 1 || games > 1 {
                    console.release(true);
                }
                Ok::<(), Failure>(())
            })?;
            if is_pictured {
                pictured.extend(frames);
            }
            console.go_on()
        })?;
        line.finish_and_clear();
        line.reset();
        if scores.len() > 1 {
            console.tell(&format!("mean score {} over {}", mean_and_margin(&scores), counted(played, "game")));
        }
        Ok(())
    });
    // The error of the last input belongs above the totals.
    let ended = ended.unwrap_or_else(|failure| {
        console.fail(&failure);
        failure.exit
    });
    let errors = console.errors.get();
    if let Some(path) = output.svg.as_deref().filter(|_| !pictured.is_empty())
        && save(console, path, super::svg::picture(&pictured).as_bytes())
        && answers > MOST_PICTURED
    {
        console.tell(&format!("{} shows the first {MOST_PICTURED} answers; --instance picks another", path.display()));
    }
    if instances > 0 && instances + errors > 1 {
        console.tell(&totals.line(errors));
    }
    Ok(ended)
}

/// The best move, and then a line for each.
fn advice_lines(advice: &[(String, String)]) -> Vec<String> {
    advice.first().map(|(best, _)| format!("best move: {best}")).into_iter().chain(aligned(advice)).collect()
}
