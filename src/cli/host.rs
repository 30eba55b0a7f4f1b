//! Lets a plugin load its puzzles, and hands them to a command with their types erased.

use std::cell::Cell;
use std::io::IsTerminal;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::catalog::{Catalog, EngineFacts, Job, Visit};
use super::instance::{Instance, Loaded};
use super::judge::answer_judge;
use super::message::Message;
use super::registry::{EngineList, Entries, Entry, PuzzleList, WithPlugin, engine_entries, parse_engine};
use super::run::Run;
use super::sources::Sources;
use crate::config::{Origin, Spec};
use crate::engine::fills_machine;
use crate::plugin::{Dialogue, Exit, Failure, Host, Input, Notation, NoteLog, Plugin, no_judge, sealed};
use crate::{Engine, Limits, Reason};

pub(super) struct Typed<P, E>(pub PhantomData<(P, E)>);

impl<P: PuzzleList, E: EngineList> Catalog for Typed<P, E> {
    fn puzzles(&self) -> Entries {
        P::entries()
    }

    fn engines(&self) -> Entries {
        engine_entries::<E>()
    }

    fn describe_engine(&self, spec: &Spec) -> Result<EngineFacts, Failure> {
        describe_engine::<E>(spec)
    }

    fn load(&self, run: &Run<'_>, origin: Option<&Origin>, job: Job<'_>) -> Result<usize, Failure> {
        Loader::<E>::run(run, origin, job, |loader| P::with_plugin(&run.puzzle, loader))
    }
}

/// One puzzle that needs no plugin.
pub(super) struct Single<'a, P, E> {
    pub name: &'static str,
    pub puzzle: &'a P,
    pub engines: PhantomData<E>,
}

impl<P: Notation, E: EngineList> Catalog for Single<'_, P, E> {
    fn puzzles(&self) -> Entries {
        Entries::from([(self.name, Entry { about: "", defaults: String::new(), sample: None })])
    }

    fn engines(&self) -> Entries {
        engine_entries::<E>()
    }

    fn describe_engine(&self, spec: &Spec) -> Result<EngineFacts, Failure> {
        describe_engine::<E>(spec)
    }

    fn load(&self, run: &Run<'_>, origin: Option<&Origin>, job: Job<'_>) -> Result<usize, Failure> {
        match () {
            () if !run.puzzle.is_named(self.name) => Err(run.puzzle.unknown("puzzle", &[self.name])),
            () if !run.puzzle.label("").is_empty() => Err(run.puzzle.error(format!("{} has no options", self.name))),
            () if matches!(job, Job::Play) => Err(no_judge(self.name)),
            () => Loader::<E>::run(run, origin, job, |loader| {
                loader.puzzle_name = self.name;
                loader.instance(self.puzzle)?;
                loader.finish()
            }),
        }
    }
}

fn describe_engine<E: EngineList>(spec: &Spec) -> Result<EngineFacts, Failure> {
    let engine = parse_engine::<E>(spec)?;
    Ok(EngineFacts { label: spec.label(engine.name()), paces_itself: engine.paces_itself() })
}

struct Loader<'a, 'job, E> {
    run: &'a Run<'a>,
    origin: Option<Origin>,
    job: Job<'job>,
    puzzle_name: &'static str,
    plugin_limits: Limits,
    /// Of the input, once it is read.
    notes: Option<Arc<NoteLog>>,
    sources: Sources,
    /// The time that the next instance has used already.
    prepared_for: Cell<Duration>,
    given: usize,
    /// The number of the last instance that the plugin has announced.
    expected: usize,
    visited: usize,
    /// Of a survey, which fails only if no instance can be run.
    first_refusal: Option<Failure>,
    dialogue: Dialogue,
    steps_played: u64,
    engines: PhantomData<E>,
}

impl<E: EngineList> WithPlugin for &mut Loader<'_, '_, E> {
    fn call<P: Plugin>(self, plugin: P) -> Result<(), Failure> {
        (self.puzzle_name, self.plugin_limits) = (P::NAME, plugin.limits());
        if matches!(self.job, Job::Play) {
            return plugin.play(self);
        }
        plugin.load(self)?;
        self.finish()
    }
}

impl<'a, 'job, E> Loader<'a, 'job, E> {
    /// Returns how many instances `load` gave.
    fn run(
        run: &'a Run<'a>,
        origin: Option<&Origin>,
        job: Job<'job>,
        load: impl FnOnce(&mut Self) -> Result<(), Failure>,
    ) -> Result<usize, Failure> {
        let mut loader = Self {
            run,
            origin: origin.cloned(),
            job,
            puzzle_name: "",
            plugin_limits: Limits::default(),
            notes: None,
            sources: Sources::default(),
            prepared_for: Cell::default(),
            given: 0,
            expected: 0,
            visited: 0,
            first_refusal: None,
            dialogue: Dialogue::default(),
            steps_played: 0,
            engines: PhantomData,
        };
        let loaded = load(&mut loader);
        run.console.release(loader.given > 1);
        loaded.map(|()| loader.given)
    }

    /// Fails if an instance that was asked for is not there.
    fn finish(&mut self) -> Result<(), Failure> {
        let input = self.origin.as_ref().map_or(self.puzzle_name.to_owned(), Origin::name);
        match self.run.instances.first_beyond(self.given) {
            _ if let Some(refusal) = self.first_refusal.take().filter(|_| self.visited == 0) => Err(refusal),
            None => Ok(()),
            Some(1) => Err(Failure::new(format!("{input}: the input is empty, or holds no puzzle"))),
            Some(wanted) => Err(Failure::new(format!("{input}: there is no instance {wanted}, only {}", self.given))),
        }
    }

    fn wants_next(&self) -> bool {
        self.run.instances.contains(self.given + 1)
            && self.given + 1 >= self.run.first_instance
            && !(matches!(self.job, Job::Survey(_) | Job::Probe(_)) && self.visited > 0)
    }

    fn visit(&mut self, instance: &dyn Instance) -> Result<(), Failure> {
        if let Some(origin) = self.origin.as_ref().filter(|_| self.notes.is_none()) {
            return Err(Failure::new(format!("{} takes no input, but {} is given", self.puzzle_name, origin.name())));
        }
        let skipped = self.notes.as_deref().map_or(Ok(None), NoteLog::summary)?.filter(|_| self.visited == 0);
        self.run.console.release(true);
        self.run.console.go_on()?;
        self.run.console.listen(true);
        self.given += 1;
        self.visited += 1;
        let (Job::Visit(visit) | Job::Survey(visit) | Job::Probe(visit)) = &mut self.job else {
            return Err(Failure::fault("under `play`, a plugin must call `Host::play`, not `Host::instance`"));
        };
        let input_name = self.origin.as_ref().map(Origin::name);
        let Self { puzzle_name, plugin_limits, given: number, .. } = *self;
        let prepared_for = self.prepared_for.take();
        let source = self.run.needs_sites().then(|| self.sources.of(&self.run.puzzle.label(puzzle_name), number));
        let to_come = (number <= self.expected).then(|| self.run.instances.count_in(number + 1..=self.expected) as u64);
        match visit(&Visit {
            instance,
            number,
            puzzle_name,
            input_name,
            plugin_limits,
            source,
            skipped,
            prepared_for,
            to_come,
        }) {
            visited if self.run.is_child || self.run.is_cluster_broken() => visited,
            Err(fault) if fault.exit == Exit::Fault && !fault.message.is_empty() => {
                self.run.console.fail(&fault);
                Ok(())
            }
            visited => visited,
        }
    }
}

impl<E> sealed::Sealed for Loader<'_, '_, E> {}

impl<E: EngineList> Host for Loader<'_, '_, E> {
    fn input(&mut self) -> Result<Input, Failure> {
        let origin = self.origin.get_or_insert(Origin::StandardInput);
        if matches!(origin, Origin::StandardInput) {
            if self.run.console.is_embedded() {
                return Err(Failure::new(format!("{} needs an input", self.puzzle_name)));
            } else if matches!(self.job, Job::Probe(_)) || self.run.is_child {
                return Err(Failure::quiet(Exit::BadInput));
            }
            self.run.console.listen(false);
            if std::io::stdin().is_terminal() {
                self.run.console.tell("Type or paste the puzzle, and end with Ctrl-D (Ctrl-Z on Windows).");
            }
        }
        let input = origin.read()?;
        self.notes = Some(input.log.clone());
        if self.run.needs_sites() {
            self.sources.add_input(input.contents());
        }
        Ok(input)
    }

    fn optional_input(&mut self) -> Result<Option<Input>, Failure> {
        if self.origin.is_some() {
            return self.input().map(Some);
        }
        // Advice on a random opening would look like advice on a position that was piped in.
        let piped = (self.run.wants_advice && self.run.has_piped_input).then(|| self.input()).transpose()?;
        let piped = piped.filter(|input| !input.contents().trim().is_empty());
        self.origin.take_if(|_| piped.is_none());
        Ok(piped)
    }

    fn starts(&mut self) -> Result<Option<Input>, Failure> {
        if self.run.needs_start {
            return self.input().map(Some);
        }
        Ok(self.input_unless_typed()?.filter(|input| !input.contents().is_empty()))
    }

    fn input_unless_typed(&mut self) -> Result<Option<Input>, Failure> {
        let input = (self.origin.is_some() || self.run.has_piped_input).then(|| self.input()).transpose()?;
        let is_file = matches!(self.origin, Some(Origin::File(_)));
        Ok(input.filter(|input| !input.contents().trim().is_empty() || (is_file && input.contents().is_empty())))
    }

    fn instance(&mut self, puzzle: &impl Notation) -> Result<(), Failure> {
        if self.skips_instance() { Ok(()) } else { self.visit(&Loaded::<_, E>(puzzle, PhantomData)) }
    }

    fn expect_instances(&mut self, count: usize) {
        self.expected = self.given.saturating_add(count);
    }

    fn bad_instance(&mut self, failure: Failure) -> Result<(), Failure> {
        if self.skips_instance() {
            return Ok(());
        }
        self.given += 1;
        if !matches!(self.job, Job::Visit(_)) {
            self.first_refusal.get_or_insert(failure);
            return Ok(());
        }
        self.visited += 1;
        self.run.console.release(true);
        if self.run.is_child {
            Message::BadInstance(failure.message).send();
        } else {
            self.run.console.fail(&failure);
        }
        self.run.console.go_on()
    }

    fn skips_instance(&mut self) -> bool {
        let skips = !self.wants_next();
        self.given += usize::from(skips);
        skips
    }

    fn limits(&self) -> Limits {
        self.run.limits.or(self.plugin_limits)
    }

    fn names_engine(&self) -> bool {
        !self.run.engines.is_empty()
    }

    fn path(&self, name: &Path) -> PathBuf {
        let path = self.run.puzzle.folder().join(name);
        if self.run.needs_sites() {
            self.sources.add_file(&path);
        }
        path
    }

    fn trained_layout(&self) -> Option<&str> {
        self.run.trained_layout.as_deref()
    }

    fn progress(&self, label: &str) -> impl FnMut(f64) -> Result<(), Failure> {
        let bar = self.run.console.progress_bar(1000).with_message(label.to_owned());
        let (began, before, label) = (Instant::now(), self.prepared_for.get(), label.to_owned());
        move |done| {
            self.run.console.listen(true);
            if self.run.is_child {
                Message::Alive.send();
            }
            bar.set_position((done * 1000.0) as u64);
            self.run.console.go_on()?;
            // `compare` times the searches alone, and holds its children to the limit on memory itself.
            if self.run.is_child || !matches!(self.job, Job::Visit(_)) {
                return Ok(());
            }
            self.prepared_for.set(before + began.elapsed());
            let (Limits { time, memory, .. }, held) = (self.run.limits, self.run.console.held_bytes());
            let reason = match () {
                () if time.is_some_and(|time| self.prepared_for.get() >= time) => Reason::Time,
                () if memory.is_some_and(|memory| held > memory) || fills_machine(held) => Reason::Memory,
                () => return Ok(()),
            };
            Err(Failure { exit: Exit::Stopped, message: format!("stopped ({reason}) while {label}") })
        }
    }

    fn dialogue(&mut self) -> &mut Dialogue {
        &mut self.dialogue
    }

    fn play<P: Notation>(
        &mut self,
        puzzle: &P,
        mut next_state: impl FnMut(&mut Dialogue) -> Result<Option<P::State>, Failure>,
    ) -> Result<(), Failure> {
        let engine = parse_engine::<E>(&self.run.engine(puzzle.default_engine())?)?;
        let limits = self.limits();
        let next_state = &mut || next_state(&mut self.dialogue);
        answer_judge(self.run, puzzle, &engine, limits, &mut self.steps_played, next_state)
    }
}
