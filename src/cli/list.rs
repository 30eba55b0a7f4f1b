//! `solve list`.

use std::path::{Path, PathBuf};

use super::catalog::{Catalog, Job, Visit};
use super::console::{BOLD, Console};
use super::registry::Entry;
use super::run::Run;
use super::words::printable;
use crate::config::{Origin, Spec};
use crate::plugin::{Exit, Failure};

const WIDTH: usize = 100;

pub(super) fn list(catalog: &dyn Catalog, console: &Console) -> Result<Exit, Failure> {
    let mut text = format!("{BOLD}Puzzles{BOLD:#}\n");
    for (name, entry) in catalog.puzzles() {
        text += &described(name, &entry);
        text += &wrapped(
            &engines_for(catalog, console, name, entry.sample)
                .unwrap_or_else(|| "Which engines fit depends on the input: `compare` runs all that do.".to_owned()),
        );
    }
    text += &format!("\n{BOLD}Engines{BOLD:#}\n");
    text.extend(catalog.engines().iter().map(|(name, entry)| described(name, entry)));
    console.print_styled(&text).map(|()| Exit::Success)
}

/// Loads the puzzle with its default options and asks the engines.
fn engines_for(catalog: &dyn Catalog, console: &Console, name: &str, sample: Option<&str>) -> Option<String> {
    let run = Run::new(console, Spec::new("", Path::new(""), name));
    let text = |text: &str| Origin::Text { name: String::new(), folder: PathBuf::new(), text: text.to_owned() };
    let mut found = None;
    let note = &mut |Visit { instance, .. }: &Visit<'_>| {
        found =
            Some(format!("Default engine: {}. Fits: {}.", instance.default_engine(), instance.fitting().join(", ")));
        Ok(())
    };
    catalog.load(&run, sample.map(text).as_ref(), Job::Probe(note)).ok()?;
    found
}

fn described(name: &str, entry: &Entry) -> String {
    format!("\n  {BOLD}{}{BOLD:#}{}\n{}", printable(name), printable(&entry.defaults), wrapped(entry.about))
}

fn wrapped(paragraph: &str) -> String {
    let indent = "      ";
    let options = textwrap::Options::new(WIDTH).initial_indent(indent).subsequent_indent(indent).break_words(false);
    let words: Vec<_> = paragraph.split_whitespace().map(printable).collect();
    textwrap::fill(&words.join(" "), options.word_splitter(textwrap::WordSplitter::NoHyphenation)) + "\n"
}
