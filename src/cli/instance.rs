//! All that the commands do with a puzzle, behind one object-safe trait. Types are erased here, once a run.

use std::any::Any;
use std::io::Write;
use std::marker::PhantomData;

use super::dot::{WriteDot, winners};
use super::figures::Figures;
use super::outcome::{named_analyses, ranked};
use super::record::{BestSoFar, Partial, Record, cost_number};
use super::registry::{AnyEngine, EngineList, parse_engine};
use super::sitting::{Seated, Sitting};
use super::verdict::Finding;
use super::words::number;
use crate::config::Spec;
use crate::engine::{Proof, Setup, must_have_room};
use crate::engines::{DiskBfs, why_misfit};
use crate::explore::{RouteCount, Routes, count_routes_with};
use crate::external::Count;
use crate::learn::{SelfPlay, not_learnable};
use crate::plugin::{Failure, Frame, Notation, may_name_a_move, replay_text};
use crate::puzzle::{Arithmetic, Chance, Side, if_offered, moves_from};
use crate::runner::{Runner, play_match_game};
use crate::verify::Verdict;
use crate::{Effort, Engine, Error, Limits, Report, Solver, Status};

/// One report, in the forms that the commands print.
pub(super) struct Answer<'a> {
    /// With the fields that say what ran still blank.
    pub record: Record,
    pub status: Status,
    /// The route or the game from the names of its moves, or else the partial route.
    pub text: &'a dyn Fn(&[String]) -> Option<String>,
    pub frames: &'a dyn Fn() -> Vec<Frame>,
    /// Each move of a game's first turn and what it is worth, the best first, if advice was asked for.
    pub advice: Vec<(String, String)>,
    /// The `Report`.
    pub report: &'a dyn Any,
}

#[derive(serde::Serialize)]
pub(super) struct CheckVerdict {
    pub is_sound: bool,
    /// Why it did not cover every state.
    reason: Option<String>,
    /// How many states it covered.
    tested: u64,
}

pub(super) trait Instance {
    fn is_game(&self) -> bool;
    fn has_opponent(&self) -> bool;
    fn has_permutations(&self) -> bool;
    fn title(&self) -> Option<String>;
    fn describe(&self) -> Option<String>;
    fn explain_unsolvable(&self) -> Option<String>;
    fn default_engine(&self) -> &str;
    fn default_training(&self) -> &str;
    /// The registered engines that fit with their default options.
    fn fitting(&self) -> Vec<&'static str>;
    /// Fails if the engine does not fit, naming those that do.
    fn must_fit(&self, engine: &Spec) -> Result<(), Failure>;
    /// Whether the engine chooses one move at a time.
    fn is_player(&self, engine: &Spec) -> bool;
    /// The share by which rounding may change a sum of its costs.
    fn drift(&self) -> f64;
    fn verify(&self, route: &str) -> Result<Finding, Failure>;
    fn solve(
        &self,
        engine: &Spec,
        setup: Setup,
        games: u64,
        each: &mut dyn FnMut(Answer<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure>;
    /// The game of this number in a match, as the first engine saw it.
    fn play_match_game(&self, engines: [(&Spec, Setup); 2], number: u64) -> Result<Record, Failure>;
    /// Gives `play` a new game against the engine.
    fn sit_down(
        &self,
        engine: &Spec,
        seed: u64,
        play: &mut dyn FnMut(&mut dyn Sitting) -> Result<(), Failure>,
    ) -> Result<(), Failure>;
    fn self_play(&self) -> Result<&dyn SelfPlay, Error>;
    /// The account of a check, its verdict, and the `Checked`.
    fn check(&self, setup: Setup) -> (String, CheckVerdict, Box<dyn Any>);
    /// The pictures of a route that is given as text.
    fn draw_route(&self, route: &str) -> Result<Vec<Frame>, Failure>;
    fn count(&self, engine: DiskBfs, setup: Setup) -> Result<Count, Error>;
    fn count_routes(&self, how: (Routes, usize), setup: Setup) -> (Result<RouteCount, Error>, Effort);
    /// Explores the space, and gives `each` its figures, a way to write it, and the `StateSpace`.
    fn graph(
        &self,
        setup: &Setup,
        passes_goals: bool,
        each: &mut dyn FnMut(Figures, WriteDot<'_>, &dyn Any) -> Result<(), Failure>,
    ) -> Result<(), Failure>;
}

pub(super) struct Loaded<'a, P, E>(pub &'a P, pub PhantomData<E>);

impl<P: Notation, E: EngineList> Loaded<'_, P, E> {
    fn fitting_engine(&self, spec: &Spec) -> Result<AnyEngine<E::Choice>, Failure> {
        let engine = parse_engine::<E>(spec)?;
        match why_misfit(&engine, self.0) {
            Some(why) => Err(spec.error(Error::Misfit { engine: engine.name(), why, fitting: self.fitting() })),
            None => Ok(engine),
        }
    }
}

impl<P: Notation, E: EngineList> Instance for Loaded<'_, P, E> {
    fn is_game(&self) -> bool {
        self.0.chance().is_some()
    }

    fn has_opponent(&self) -> bool {
        self.0.opponent().is_some()
    }

    fn has_permutations(&self) -> bool {
        self.0.permutations().is_some()
    }

    fn title(&self) -> Option<String> {
        self.0.title()
    }

    fn describe(&self) -> Option<String> {
        self.0.describe()
    }

    fn explain_unsolvable(&self) -> Option<String> {
        self.0.explain_unsolvable()
    }

    fn default_engine(&self) -> &str {
        self.0.default_engine()
    }

    fn default_training(&self) -> &str {
        self.0.default_training()
    }

    fn fitting(&self) -> Vec<&'static str> {
        let fits = |name: &&str| {
            let engine = parse_engine::<E>(&Spec::new("", "".as_ref(), name));
            engine.is_ok_and(|engine| why_misfit(&engine, self.0).is_none())
        };
        E::entries().into_keys().filter(fits).collect()
    }

    fn must_fit(&self, spec: &Spec) -> Result<(), Failure> {
        self.fitting_engine(spec).map(drop)
    }

    fn is_player(&self, spec: &Spec) -> bool {
        parse_engine::<E>(spec).is_ok_and(|engine| engine.player(self.0).is_some())
    }

    fn drift(&self) -> f64 {
        P::Cost::DRIFT
    }

    fn verify(&self, route: &str) -> Result<Finding, Failure> {
        let finding = Finding::new(&replay_text(self.0, route)?, P::MAXIMIZE, &|state| self.0.write_state(state));
        let stop = finding.illegal_move.as_ref().zip(finding.legal_moves.as_ref());
        Ok(Finding {
            is_unreadable: stop.is_some_and(|(written, legal)| !may_name_a_move(self.0, written, legal)),
            ..finding
        })
    }

    fn solve(
        &self,
        engine: &Spec,
        setup: Setup,
        games: u64,
        each: &mut dyn FnMut(Answer<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let (puzzle, engine) = (self.0, self.fitting_engine(engine)?);
        // The position and its moves share the time.
        let wants_outcomes = setup.wants_advice && puzzle.opponent().is_some();
        let time = setup.limits.time.map(|time| if wants_outcomes { time / 2 } else { time });
        let setup = Setup { limits: Limits { time, ..setup.limits }, ..setup };
        let solver = Solver::with_setup(&engine, setup.clone());
        for (_, report) in (0..games).zip(solver.games(puzzle)) {
            let report = with_room_for_names(report?);
            let (states, moves) = match &report.closest {
                Some(partial) => (&partial.states[..], &partial.moves[..]),
                None => (&report.states[..], &report.moves[..]),
            };
            let names = if states.is_empty() { Vec::new() } else { puzzle.name_moves(states, moves) };
            let record = match &report.closest {
                Some(partial) => {
                    Record { closest: Some(Partial::new(partial, names)), ..Record::new(&report, Vec::new()) }
                }
                None => Record::new(&report, names),
            };
            let best_so_far = report.best_so_far.as_ref().map(|route| BestSoFar {
                moves: puzzle.name_moves(&route.states, &route.moves),
                cost: cost_number(route.cost),
                reward: None,
            });
            let record = Record { title: puzzle.title(), best_so_far, ..record };
            let outcomes = if_offered(puzzle.opponent().filter(|_| wants_outcomes), |_| {
                let mut player = Runner(&engine).opposed_player(puzzle, &setup.limits)?;
                let start = states.first().cloned().unwrap_or_else(|| puzzle.start());
                named_analyses(&mut *player, puzzle, &start, setup.clone()).map(ranked)
            });
            each(Answer {
                record: if P::MAXIMIZE { record.with_rewards() } else { record },
                status: report.status,
                report: &report,
                advice: outcomes.unwrap_or_else(|| Ok(advice(puzzle, &report)))?,
                text: &|names| states.last().map(|last| puzzle.write_answer(names, last)),
                frames: &|| {
                    if states.is_empty() { puzzle.draw(&[puzzle.start()], &[]) } else { puzzle.draw(states, moves) }
                },
            })?;
        }
        Ok(())
    }

    fn play_match_game(&self, [own, other]: [(&Spec, Setup); 2], number: u64) -> Result<Record, Failure> {
        let played = if_offered(self.0.opponent(), |_| {
            let (puzzle, engines) = (self.0, [self.fitting_engine(own.0)?, self.fitting_engine(other.0)?]);
            let mut first = Runner(&engines[0]).opposed_player(puzzle, &own.1.limits)?;
            let mut second = Runner(&engines[1]).opposed_player(puzzle, &other.1.limits)?;
            let game = play_match_game(puzzle, [(&mut *first, &own.1), (&mut *second, &other.1)], number)?;
            let report =
                Report::<(), (), u32> { score: Some(game.points), effort: game.effort, ..Report::new(Status::Played) };
            Ok(Record {
                side: Some(if game.side == Side::First { "first" } else { "second" }.to_owned()),
                forfeit: game.forfeit.map(|reason| reason.to_string()),
                ..Record::new(&report, puzzle.name_moves(&game.states, &game.moves))
            })
        });
        played.unwrap_or_else(|| Err(no_opponent()))
    }

    fn sit_down(
        &self,
        engine: &Spec,
        seed: u64,
        play: &mut dyn FnMut(&mut dyn Sitting) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let played = if_offered(self.0.opponent(), |opponent| {
            let engine = self.fitting_engine(engine)?;
            let player = Runner(&engine).opposed_player(self.0, &Limits::default())?;
            play(&mut Seated::new((self.0, opponent), player, seed))
        });
        played.unwrap_or_else(|| Err(no_opponent()))
    }

    fn self_play(&self) -> Result<&dyn SelfPlay, Error> {
        let game = if_offered(self.0.chance(), |chance| if_offered(chance.learnable(), |_| self.0 as &dyn SelfPlay));
        game.flatten().ok_or_else(not_learnable)
    }

    fn check(&self, setup: Setup) -> (String, CheckVerdict, Box<dyn Any>) {
        let checked = crate::check::check_with(self.0, setup);
        let account =
            checked.explain(&|state| self.0.write_state(state), &|states, moves| self.0.name_moves(states, moves));
        let reason = checked.stopped.map(|reason| reason.to_string());
        (account, CheckVerdict { is_sound: checked.is_sound(), reason, tested: checked.states }, Box::new(checked))
    }

    fn draw_route(&self, route: &str) -> Result<Vec<Frame>, Failure> {
        match replay_text(self.0, route)? {
            Verdict::Illegal { written, .. } => {
                Err(Failure::new(format!("`{written}` is no legal move in this input")))
            }
            verdict => Ok(self.0.draw(&verdict.legal_part().states, &verdict.legal_part().moves)),
        }
    }

    fn count(&self, engine: DiskBfs, setup: Setup) -> Result<Count, Error> {
        Solver::with_setup(engine, setup).count(self.0)
    }

    fn count_routes(&self, how: (Routes, usize), setup: Setup) -> (Result<RouteCount, Error>, Effort) {
        count_routes_with(self.0, how, setup)
    }

    fn graph(
        &self,
        setup: &Setup,
        passes_goals: bool,
        each: &mut dyn FnMut(Figures, WriteDot<'_>, &dyn Any) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let space = crate::graph::state_space_with(self.0, setup, passes_goals)?;
        each(
            Figures::of(&space, |state| self.0.write_state(state), &winners(self.0, &space)),
            &|out: &mut dyn Write, go_on| super::dot::write(self.0, &space, out, go_on),
            &space,
        )
    }
}

fn no_opponent() -> Failure {
    Failure::new("this instance is no game with an opponent")
}

fn advice<P: Notation>(puzzle: &P, report: &Report<P::State, P::Move, P::Cost>) -> Vec<(String, String)> {
    let Some(state) = report.states.first().filter(|_| !report.advice.is_empty()) else { return Vec::new() };
    let moves = moves_from(puzzle, state);
    let line = |&(place, value): &(usize, f64)| {
        let (mv, next) = moves.get(place)?;
        let worth = match report.expected_score {
            Some(_) => format!("perfect play expects {}", number(value)),
            None => puzzle.write_evaluation(value),
        };
        Some((puzzle.name_step(state, mv, next), worth))
    };
    report.advice.iter().filter_map(line).collect()
}

/// A route that the machine has no room to write out makes a stop for lack of memory.
fn with_room_for_names<S, M, C>(mut report: Report<S, M, C>) -> Report<S, M, C> {
    /// A name, its block of the heap, and its part of the answer.
    const NAME_BYTES: usize = 96;
    let others =
        [report.closest.as_ref().map(|route| &route.moves), report.best_so_far.as_ref().map(|route| &route.moves)];
    let moves = report.moves.len() + others.into_iter().flatten().map(Vec::len).sum::<usize>();
    if let Err(reason) = must_have_room(moves * NAME_BYTES) {
        let lower_bound = if report.proof == Proof::Cheapest { report.cost.take() } else { report.lower_bound.take() };
        return Report { lower_bound, effort: report.effort, ..Report::new(Status::Stopped(reason)) };
    }
    report
}
