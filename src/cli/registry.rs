//! The type-level lists of puzzles and engines, and looking names up in them.

use std::marker::PhantomData;

use indexmap::IndexMap;
use ron::value::RawValue;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Puzzle;
use crate::config::Spec;
use crate::engine::{Claim, Context, Engine, Error, Halt, Player};
use crate::engines::{AnyBuiltIn, Derived, OptionsReader, Portfolio};
use crate::plugin::{Failure, Plugin};

/// A list with `Head` in front of `Tail`. The empty list is `()`.
pub struct Listed<Head, Tail>(PhantomData<fn() -> (Head, Tail)>);

/// What `solve list` says about a puzzle or an engine.
pub struct Entry {
    pub about: &'static str,
    /// The options with their defaults, as RON.
    pub defaults: String,
    pub sample: Option<&'static str>,
}

/// By name, in the order of registration. A later entry replaces one of the same name.
pub type Entries = IndexMap<&'static str, Entry>;

fn entry(about: &'static str, options: &impl Serialize, sample: Option<&'static str>) -> Entry {
    let style = ron::ser::PrettyConfig::new().compact_structs(true).compact_arrays(true);
    let options_format = ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    let defaults = options_format.to_string_pretty(options, style).ok().filter(|defaults| defaults != "()");
    Entry { about, defaults: defaults.unwrap_or_default(), sample }
}

fn names(entries: &Entries) -> Vec<&'static str> {
    entries.keys().copied().collect()
}

/// Something to do with a plugin of whatever type.
pub trait WithPlugin {
    fn call<P: Plugin>(self, plugin: P) -> Result<(), Failure>;
}

pub trait PuzzleList: 'static {
    fn entries() -> Entries;
    /// `None` if no puzzle has the spec's name.
    fn find(spec: &Spec, job: impl WithPlugin) -> Option<Result<(), Failure>>;

    fn with_plugin(spec: &Spec, job: impl WithPlugin) -> Result<(), Failure> {
        Self::find(spec, job).unwrap_or_else(|| Err(spec.unknown("puzzle", &names(&Self::entries()))))
    }
}

impl PuzzleList for () {
    fn entries() -> Entries {
        Entries::new()
    }
    fn find(_: &Spec, _: impl WithPlugin) -> Option<Result<(), Failure>> {
        None
    }
}

impl<Head: Plugin, Tail: PuzzleList> PuzzleList for Listed<Head, Tail> {
    fn entries() -> Entries {
        let mut entries = Tail::entries();
        entries.insert(Head::NAME, entry(Head::ABOUT, &Head::default(), Head::SAMPLE));
        entries
    }

    fn find(spec: &Spec, job: impl WithPlugin) -> Option<Result<(), Failure>> {
        if !spec.is_named(Head::NAME) {
            return Tail::find(spec, job);
        }
        let plugin = if spec.options_text().is_empty() { Ok(Head::default()) } else { spec.options::<Head>() };
        Some(plugin.and_then(|plugin| {
            plugin.validate().map_err(|message| spec.error(message))?;
            job.call(plugin)
        }))
    }
}

pub trait EngineList: 'static {
    /// Any one engine of the list.
    type Choice: Engine;

    fn entries() -> Entries;
    /// `None` if no engine has the spec's name.
    fn find(spec: &Spec) -> Option<Result<Self::Choice, Failure>>;
}

/// The engines of an `App` that has added none. A struct hides their list from users' compiler messages.
pub struct BuiltIn;

impl OptionsReader for Spec {
    type Error = Failure;

    fn read<E: DeserializeOwned>(&self) -> Result<E, Failure> {
        self.options()
    }
}

impl EngineList for BuiltIn {
    type Choice = AnyBuiltIn;

    fn entries() -> Entries {
        AnyBuiltIn::all().iter().map(|engine| (engine.name(), entry(engine.about(), engine, None))).collect()
    }

    fn find(spec: &Spec) -> Option<Result<AnyBuiltIn, Failure>> {
        let name = spec.name();
        let engine = AnyBuiltIn::all().into_iter().find(|engine| name.eq_ignore_ascii_case(engine.name()))?;
        Some(if spec.options_text().is_empty() { Ok(engine) } else { engine.with_options(spec) })
    }
}

impl<Head: Engine + Default + Serialize + DeserializeOwned + 'static, Tail: EngineList> EngineList
    for Listed<Head, Tail>
{
    type Choice = Either<Head, Tail::Choice>;

    fn entries() -> Entries {
        let (mut entries, engine) = (Tail::entries(), Head::default());
        entries.insert(engine.name(), entry(engine.about(), &engine, None));
        entries
    }

    fn find(spec: &Spec) -> Option<Result<Self::Choice, Failure>> {
        let engine = Head::default();
        if !spec.is_named(engine.name()) {
            return Tail::find(spec).map(|found| found.map(Either::Second));
        }
        Some(if spec.options_text().is_empty() { Ok(engine) } else { spec.options() }.map(Either::First))
    }
}

pub enum Either<A, B> {
    First(A),
    Second(B),
}

/// An engine of a list, or one that holds any of these.
pub enum AnyEngine<C> {
    Listed(C),
    Portfolio(Portfolio<Vec<AnyEngine<C>>>),
    Derived(Box<Derived<AnyEngine<C>>>),
}

macro_rules! engine_by_cases {
    ($name:ident<$($part:ident),*> $cases:tt) => {
        impl<$($part: Engine),*> Engine for $name<$($part),*> {
            engine_by_cases!($cases name() -> &'static str);
            engine_by_cases!($cases validate() -> Result<(), Error>);
            engine_by_cases!($cases paces_itself() -> bool);
            engine_by_cases!($cases misfit<P>(puzzle: &P) -> Option<String>);
            engine_by_cases!($cases search<P>(puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt>);
            engine_by_cases!($cases search_from_any<P>(puzzle: &P, starts: &[P::State], context: &Context) -> Result<Claim<P::State>, Halt>);

            fn player<'a, P: Puzzle>(&'a self, puzzle: &'a P) -> Option<Box<dyn Player<P> + 'a>> {
                engine_by_cases!(self $cases player(puzzle))
            }
        }
    };
    ($engine:ident [$($case:ident)*] $method:ident $arguments:tt) => {
        match $engine {
            $(Self::$case(engine) => engine.$method $arguments),*
        }
    };
    ($cases:tt $method:ident$(<$puzzle:ident>)?($($argument:ident: $kind:ty),*) -> $result:ty) => {
        fn $method$(<$puzzle: Puzzle>)?(&self, $($argument: $kind),*) -> $result {
            engine_by_cases!(self $cases $method($($argument),*))
        }
    };
}

engine_by_cases!(Either<A, B> [First Second]);
engine_by_cases!(AnyEngine<C> [Listed Portfolio Derived]);

/// The list's engines, and the two that can hold them.
pub fn engine_entries<E: EngineList>() -> Entries {
    let portfolio = Portfolio::new(Vec::<AnyBuiltIn>::new());
    let derived = Derived::new(&portfolio);
    let mut entries = E::entries();
    for (name, about, defaults) in [
        (portfolio.name(), portfolio.about(), "([engines]) or (stages: [engines], budget: 6000000)"),
        (derived.name(), derived.about(), "(engine) or (engine: engine, states: 6000000, landmarks: 0)"),
    ] {
        entries.entry(name).or_insert(Entry { about, defaults: defaults.to_owned(), sample: None });
    }
    entries
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DerivedFields<'a> {
    #[serde(borrow)]
    engine: &'a RawValue,
    states: Option<u64>,
    landmarks: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PortfolioFields<'a> {
    #[serde(borrow)]
    stages: Vec<&'a RawValue>,
    budget: Option<u64>,
}

pub fn parse_engine<E: EngineList>(spec: &Spec) -> Result<AnyEngine<E::Choice>, Failure> {
    let engine = match E::find(spec) {
        Some(engine) => AnyEngine::Listed(engine?),
        None if spec.is_named("Portfolio") => {
            let options = spec.compact_options();
            let fields = match options.find(['[', ':']).map(|at| &options[at..=at]) {
                Some(":") => spec.options()?,
                Some(_) => PortfolioFields { stages: spec.options::<(_,)>()?.0, budget: None },
                None => {
                    return Err(spec.error("a portfolio needs a list of engines, as in `Portfolio([AStar, Greedy])`"));
                }
            };
            let stages = fields.stages.into_iter().map(|stage| parse_engine::<E>(&spec.part(stage)));
            let portfolio = Portfolio::new(stages.collect::<Result<Vec<_>, _>>()?);
            AnyEngine::Portfolio(fields.budget.into_iter().fold(portfolio, Portfolio::budget))
        }
        None if spec.is_named("Derived") => {
            let options = spec.compact_options();
            let inside = options.strip_prefix('(').unwrap_or_default();
            let fields = match inside.find(['(', ')', ':']).map(|at| (at, &inside[at..=at])) {
                Some((_, ":")) => spec.options()?,
                Some((1.., _)) => DerivedFields { engine: spec.options::<(_,)>()?.0, states: None, landmarks: None },
                _ => return Err(spec.error("name the engine that is to use the tables, as in `Derived(IdaStar)`")),
            };
            let derived =
                Derived::new(parse_engine::<E>(&spec.part(fields.engine))?).landmarks(fields.landmarks.unwrap_or(0));
            AnyEngine::Derived(Box::new(fields.states.into_iter().fold(derived, Derived::states)))
        }
        None => return Err(spec.unknown("engine", &names(&engine_entries::<E>()))),
    };
    engine.validate().map_err(|error| spec.error(error))?;
    Ok(engine)
}
