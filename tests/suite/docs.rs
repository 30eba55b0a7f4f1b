//! The manual's code is cut from `examples/`, which the tests compile and run, and its links lead somewhere.

use std::fs::{read_dir, read_to_string};
use std::path::{Path, PathBuf};

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let all = read_dir(Path::new(crate::ROOT).join(folder)).unwrap().map(|file| file.unwrap().path());
    all.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    [files("", "md"), files("docs", "md")]
        .concat()
        .into_iter()
        .map(|page| (page.clone(), read_to_string(page).unwrap()))
}

#[test]
fn every_block_of_rust_stands_in_an_example() {
    let squeezed = |code: &str| code.split_whitespace().collect::<Vec<_>>().join(" ");
    let examples: Vec<_> =
        files("examples", "rs").iter().map(|file| squeezed(&read_to_string(file).unwrap())).collect();
    let mut blocks = 0;
    for (page, text) in pages() {
        for block in text.split("```rust\n").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            assert!(examples.iter().any(|example| example.contains(&squeezed(block))), "{}:\n{block}", page.display());
            blocks += 1;
        }
    }
    assert!(blocks > 5);
}

/// The name by which a link points at a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
}

#[test]
fn every_local_link_leads_to_a_file_and_its_heading() {
    for (page, text) in pages() {
        let targets = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for target in targets.filter(|target| !target.starts_with("http")) {
            let (name, heading) = target.split_once('#').unwrap_or((target, ""));
            let file = if name.is_empty() { page.clone() } else { page.with_file_name(name) };
            let has_heading =
                || read_to_string(&file).unwrap().lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            assert!(file.exists() && (heading.is_empty() || has_heading()), "{}: {target}", page.display());
        }
    }
}
