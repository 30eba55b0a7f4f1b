//! RON configs, and the names of puzzles and engines within them.

mod amounts;
mod source;
mod spec;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use amounts::{parse_bytes, parse_count, parse_time};
use ron::value::RawValue;
use serde::{Deserialize, Serialize};
use source::Source;
pub(crate) use spec::Spec;

use crate::Limits;
use crate::learn::Training;
use crate::plugin::{Failure, Input};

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

impl Origin {
    pub fn read(&self) -> Result<Input, Failure> {
        match self {
            Self::File(path) => Input::open(path),
            Self::StandardInput => Input::read("standard input", std::io::stdin(), 0),
            Self::Text { name, folder, text } => Ok(Input::from_bytes(name, text.as_str())?.in_folder(folder)),
        }
    }

    /// The `input` field of a report.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::StandardInput => "-".to_owned(),
            Self::Text { name, .. } => name.clone(),
        }
    }

    /// The files that `pattern`, relative to `folder`, names. A file with exactly that name wins over a glob.
    pub fn expand(folder: &Path, pattern: &Path) -> Result<Vec<Self>, Failure> {
        let path = folder.join(pattern);
        let glob = pattern.to_str().filter(|pattern| pattern.contains(['*', '?', '[']) && !path.exists());
        let Some(glob) = glob else {
            return Ok(vec![if pattern == Path::new("-") { Self::StandardInput } else { Self::File(path) }]);
        };
        let glob = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(glob);
        let bad_glob = |error| Failure::new(format!("{}: {error}", path.display()));
        let found = glob::glob(&glob.to_string_lossy()).map_err(bad_glob)?;
        let files: Vec<_> = found.flatten().filter(|path| !path.is_dir()).map(Self::File).collect();
        if files.is_empty() { Err(Failure::new(format!("no file matches {}", path.display()))) } else { Ok(files) }
    }
}

/// A config file, with its names not yet looked up.
#[derive(Default)]
pub(crate) struct Config {
    pub puzzle: Option<Spec>,
    /// `engine`, and then `engines`.
    pub engines: Vec<Spec>,
    /// Each may have failed to match a file, which matters only if no flag overrides them.
    pub inputs: Vec<Result<Vec<Origin>, Failure>>,
    pub instance: Option<usize>,
    pub limits: Limits,
    pub seed: Option<u64>,
    pub games: Option<u64>,
    pub training: Training,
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
    instance: Option<std::num::NonZeroUsize>,
    limits: amounts::LimitFields,
    seed: Option<u64>,
    games: Option<std::num::NonZeroU64>,
    train: Training,
}

impl Config {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        Self::parse(&Input::open(path)?)
    }

    pub fn parse(file: &Input) -> Result<Self, Failure> {
        let source = Arc::new(Source::config(file)?);
        let fields: Fields<'_> = source.parse(&source.text)?;
        let spec = |raw: &RawValue| Spec::within(&source, raw);

        let mut inputs = Vec::new();
        for raw in fields.input.into_iter().chain(fields.inputs) {
            let name: PathBuf = source.parse(raw.get_ron())?;
            let is_missing = |found: &Origin| matches!(found, Origin::File(path) if !path.exists());
            let found =
                Origin::expand(file.folder(), &name).and_then(|found| match found.iter().find(|f| is_missing(f)) {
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
            inputs.push(Ok(vec![Origin::Text {
                name: file.name().to_owned(),
                folder: file.folder().to_owned(),
                text,
            }]));
        }
        Ok(Self {
            puzzle: fields.puzzle.map(spec),
            engines: fields.engine.into_iter().chain(fields.engines).map(spec).collect(),
            inputs,
            instance: fields.instance.map(Into::into),
            limits: fields.limits.into(),
            seed: fields.seed,
            games: fields.games.map(Into::into),
            training: fields.train,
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
            match Config::parse(&Input::from_bytes("x.ron", text).unwrap()) {
                Ok(config) => config.engines.iter().for_each(|spec| drop(spec.options::<Training>())),
                Err(failure) => prop_assert!(failure.to_string().starts_with("x.ron"), "{failure}"),
            }
        }
    }
}
