//! RON configs, and the names of puzzles and engines within them.

mod amounts;
mod lexing;
mod picks;
mod source;
mod spec;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub(crate) use amounts::{parse_bytes, parse_cost, parse_count, parse_time};
pub(crate) use picks::Picks;
use ron::value::RawValue;
use serde::{Deserialize, Serialize};
use source::Source;
pub(crate) use spec::Spec;

use crate::Limits;
use crate::learn::Training;
use crate::plugin::{Failure, Input, Place, decode, decode_file};

/// Where a puzzle's text comes from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Origin {
    File(#[serde(with = "any_path")] PathBuf),
    StandardInput,
    Text {
        name: String,
        #[serde(with = "any_path")]
        folder: PathBuf,
        text: String,
    },
}

/// Serialises a path even if it is not Unicode.
pub(crate) mod any_path {
    use std::ffi::OsString;
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        path.as_os_str().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        OsString::deserialize(deserializer).map(PathBuf::from)
    }
}

const STANDARD_INPUT: &str = "standard input";

fn decode_standard_input() -> Result<String, Failure> {
    decode(STANDARD_INPUT, std::io::stdin(), 0)
}

impl Origin {
    pub fn read(&self) -> Result<Input, Failure> {
        match self {
            Self::File(path) => Input::open(path),
            Self::StandardInput => Input::from_text(STANDARD_INPUT, Path::new(""), decode_standard_input()?),
            Self::Text { name, folder, text } => Input::from_text(name, folder, text.clone()),
        }
    }

    /// An origin that any process can read, any number of times. A stream is read now.
    pub fn repeatable(&self) -> Result<Self, Failure> {
        let text = match self {
            Self::File(path) if !matches!(Place::of(path), Ok(Place::File(_))) => decode_file(path)?,
            Self::StandardInput => decode_standard_input()?,
            _ => return Ok(self.clone()),
        };
        Ok(Self::Text { name: self.name(), folder: PathBuf::new(), text })
    }

    /// The `input` field of a report.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::StandardInput => "-".to_owned(),
            Self::Text { name, .. } => name.clone(),
        }
    }

    /// A file relative to `folder`, or standard input for `-`.
    pub fn named(folder: &Path, name: &Path) -> Self {
        if name == Path::new("-") { Self::StandardInput } else { Self::File(folder.join(name)) }
    }

    /// The files that `pattern`, relative to `folder`, names. A file with exactly that name wins over a glob, and
    /// as in a shell only a dot matches a leading dot.
    pub fn expand(folder: &Path, pattern: &Path) -> Result<Vec<Self>, Failure> {
        let path = folder.join(pattern);
        let glob = pattern.to_str().filter(|pattern| pattern.contains(['*', '?', '[']) && !path.exists());
        let Some(glob) = glob else {
            return Ok(vec![Self::named(folder, pattern)]);
        };
        let glob = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(glob);
        let bad_glob = |error| Failure::new(format!("{}: {error}", path.display()));
        let found = glob::glob(&glob.to_string_lossy()).map_err(bad_glob)?;
        // `glob_with` takes this option too, but then finds no dotfile at all, and panics on a name that is not Unicode.
        let shell = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
        let parts: Vec<_> = glob.iter().flat_map(|part| glob::Pattern::new(&part.to_string_lossy())).collect();
        let is_asked_for =
            |name: Cow<'_, str>| !name.starts_with('.') || parts.iter().any(|part| part.matches_with(&name, shell));
        let is_wanted = |path: &PathBuf| !path.is_dir() && path.iter().all(|name| is_asked_for(name.to_string_lossy()));
        let files: Vec<_> = found.flatten().filter(is_wanted).map(Self::File).collect();
        if files.is_empty() { Err(Failure::new(format!("no file matches {}", path.display()))) } else { Ok(files) }
    }
}

/// A config file, with its names not yet looked up.
#[derive(Clone, Default)]
pub(crate) struct Config {
    pub puzzle: Option<Spec>,
    /// `engine`, and then `engines`.
    pub engines: Vec<Spec>,
    /// Each may have failed to match a file, which matters only if no flag overrides them.
    pub inputs: Vec<Result<Vec<Origin>, Failure>>,
    pub instances: Option<Picks>,
    pub limits: Limits,
    pub seed: Option<u64>,
    pub games: Option<u64>,
    pub closest: bool,
    pub past_goals: bool,
    pub route: Option<Origin>,
    pub training: Option<Training>,
    pub mix: Vec<Spec>,
    pub work_dir: Option<PathBuf>,
    pub processes: Option<usize>,
    pub hosts: Option<PathBuf>,
    pub key_file: Option<PathBuf>,
    pub peer_timeout: Option<Duration>,
}

#[derive(Default, Deserialize)]
#[serde(rename = "Config", default, deny_unknown_fields)]
struct Fields<'a> {
    #[serde(borrow)]
    puzzle: Option<&'a RawValue>,
    engine: Option<&'a RawValue>,
    engines: Vec<&'a RawValue>,
    input: Option<&'a RawValue>,
    inputs: Vec<&'a RawValue>,
    text: Option<&'a RawValue>,
    instance: Option<amounts::Instances>,
    limits: amounts::LimitFields,
    seed: Option<u64>,
    games: Option<std::num::NonZeroU64>,
    closest: bool,
    past_goals: bool,
    route: Option<PathBuf>,
    train: Option<Training>,
    mix: Vec<&'a RawValue>,
    work_dir: Option<PathBuf>,
    processes: Option<usize>,
    hosts: Option<PathBuf>,
    key_file: Option<PathBuf>,
    peer_timeout: Option<amounts::Time>,
}

impl Config {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        Self::parse(&path.display().to_string(), path.parent().unwrap_or(Path::new("")), decode_file(path)?)
    }

    pub fn parse(name: &str, folder: &Path, text: String) -> Result<Self, Failure> {
        let source = Arc::new(Source::config(name, folder, text)?);
        let fields: Fields<'_> = source.parse_whole()?;
        let spec = |raw: &RawValue| Spec::within(&source, raw);

        let mut inputs = Vec::new();
        for raw in fields.input.into_iter().chain(fields.inputs) {
            let pattern: PathBuf = source.parse(raw.get_ron())?;
            let is_missing = |found: &Origin| matches!(found, Origin::File(path) if !path.exists());
            let found = Origin::expand(folder, &pattern).and_then(|found| match found.iter().find(|f| is_missing(f)) {
                Some(missing) => missing.read().map(|_| Vec::new()),
                None => Ok(found),
            });
            inputs.push(found.map_err(|failure| spec(raw).error(failure)));
        }
        if let Some(raw) = fields.text {
            if !inputs.is_empty() {
                return Err(spec(raw).error("both `text` and an input file are given; keep one"));
            }
            // Blank lines in front make the lines of an error those of the config.
            let text =
                "\n".repeat(source.place(raw.trim().get_ron()).0 - 1) + &source.parse::<String>(raw.get_ron())?;
            inputs.push(Ok(vec![Origin::Text { name: name.to_owned(), folder: folder.to_owned(), text }]));
        }
        Ok(Self {
            puzzle: fields.puzzle.map(spec),
            engines: fields.engine.into_iter().chain(fields.engines).map(spec).collect(),
            inputs,
            instances: fields.instance.map(|instances| instances.0),
            limits: fields.limits.into(),
            seed: fields.seed,
            games: fields.games.map(Into::into),
            closest: fields.closest,
            past_goals: fields.past_goals,
            route: fields.route.map(|name| Origin::named(folder, &name)),
            training: fields.train,
            mix: fields.mix.into_iter().map(spec).collect(),
            work_dir: fields.work_dir.map(|name| folder.join(name)),
            processes: fields.processes,
            hosts: fields.hosts.map(|name| folder.join(name)),
            key_file: fields.key_file.map(|name| folder.join(name)),
            peer_timeout: fields.peer_timeout.map(|time| time.0),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

        #[test]
        fn any_damage_to_a_config_gives_a_config_or_an_error_with_its_name(
            at in 0..150usize, cut in 0..6usize, insert in r##"[(){}\[\]"'/*r#\\é:,a1\n ]{0,6}"##,
        ) {
            let mut text = br#"Named(puzzle: Count(to: 3), /* note */ engines: [AStar(weight: 1.5), Portfolio([Bfs])], text: "1 2", limits: (time: "1s", nodes: 1_000), seed: 4) // the end"#.to_vec();
            text.splice(at..at + cut, insert.bytes());
            match Config::parse("x.ron", Path::new(""), String::from_utf8_lossy(&text).into_owned()) {
                Ok(config) => config.engines.iter().for_each(|spec| drop((spec.label(""), spec.options::<Training>()))),
                Err(failure) => prop_assert!(failure.to_string().starts_with("x.ron"), "{failure}"),
            }
        }
    }
}
