//! One search or one game, from the test of the engine's options to the report.

use super::certify::{ReportOf, conclude};
use super::rewards::{conclude_rewards, set_up};
use crate::Puzzle;
use crate::engine::{
    Claim, Context, Engine, Error, Halt, Limits, Player, Regret, Report, Setup, Status, catch_panic, draw_opening,
    hopeful, must_have_clock, play_with, require, search_from,
};
use crate::engines::{fitting, why_misfit};
use crate::puzzle::{Dice, if_offered, openings_of, starts_of};
use crate::registry::{Role, Sampler};

/// The states to generate for the closest route of a puzzle that is known to be unsolvable. Its space may be endless.
const HOPELESS_BUDGET: u64 = 6_000_000;

pub(crate) struct Runner<'a, E>(pub &'a E);

impl<'a, E: Engine> Runner<'a, E> {
    #[inline]
    pub fn must_fit<P: Puzzle>(&self, puzzle: &P, limits: &Limits) -> Result<(), Error> {
        self.0.validate()?;
        must_have_clock(limits)?;
        let misfit = |why| Err(Error::Misfit { engine: self.0.name(), why, fitting: fitting(puzzle) });
        why_misfit(self.0, puzzle).map_or(Ok(()), misfit)
    }

    /// The engine's player for a game with an opponent.
    pub fn opposed_player<P: Puzzle>(&self, puzzle: &'a P, limits: &Limits) -> Result<Box<dyn Player<P> + 'a>, Error> {
        require(puzzle.opponent().is_some(), "this needs a game with the `Opponent` capability")?;
        self.must_fit(puzzle, limits)?;
        self.0.player(puzzle).ok_or_else(|| Error::BadOption(format!("{} cannot play move by move", self.0.name())))
    }

    pub fn run<P: Puzzle>(
        &self,
        puzzle: &'a P,
        starts: Option<&[P::State]>,
        player: &mut Option<Box<dyn Player<P> + 'a>>,
        setup: Setup,
    ) -> Result<ReportOf<P>, Error> {
        self.must_fit(puzzle, &setup.limits)?;
        if const { P::MAXIMIZE } {
            self.maximize(puzzle, starts, setup)
        } else {
            self.plan_or_play(puzzle, starts, player, setup)
        }
    }

    fn maximize<P: Puzzle>(&self, puzzle: &P, starts: Option<&[P::State]>, setup: Setup) -> Result<ReportOf<P>, Error> {
        let (regret, context) = (Regret::new(puzzle), Context::for_puzzle(puzzle, set_up(puzzle, setup)?));
        let search = || {
            let starts = starts.map_or_else(|| regret.begin_at(&starts_of(puzzle)), |starts| regret.begin_at(starts));
            let claim = Runner(self.0).plan(&regret, &starts, &mut None, &context);
            conclude_rewards((&regret, &starts), claim, &context)
        };
        catch_panic(search).flatten()
    }

    #[inline(always)]
    fn plan_or_play<P: Puzzle>(
        &self,
        puzzle: &'a P,
        starts: Option<&[P::State]>,
        player: &mut Option<Box<dyn Player<P> + 'a>>,
        setup: Setup,
    ) -> Result<ReportOf<P>, Error> {
        let context = Context::for_puzzle(puzzle, setup);
        let mut report = Report::new(Status::Unsolvable);
        let search = || {
            if let Some(played) =
                if_offered(puzzle.chance(), |_| self.play(puzzle, starts, player, &context, &mut report))
            {
                return played;
            }
            if let Some(analysed) =
                if_offered(puzzle.opponent(), |_| self.play(puzzle, starts, player, &context, &mut report))
            {
                return analysed;
            }
            let (start, mut others);
            let starts = match starts {
                Some(starts) => starts,
                None => {
                    (start, others) = ([puzzle.start()], puzzle.other_starts());
                    if !others.is_empty() {
                        others.insert(0, start[0].clone());
                    }
                    if others.is_empty() { &start[..] } else { &others }
                }
            };
            conclude((puzzle, starts), self.plan(puzzle, starts, player, &context), Vec::new(), &context, &mut report)
        };
        catch_panic(search).flatten().inspect_err(|_| *player = None)?;
        Ok(report)
    }

    fn plan<P: Puzzle>(
        &self,
        puzzle: &'a P,
        starts: &[P::State],
        player: &mut Option<Box<dyn Player<P> + 'a>>,
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        Sampler::visit_starts(puzzle, starts, Role::Forward, true)?;
        let mut search = |starts: &[P::State], context: &Context| match (starts, self.player(puzzle, player)) {
            ([start], Some(player)) => play_with(player, puzzle, &[(1.0, start.clone())], context, &mut Vec::new()),
            _ => search_from(self.0, puzzle, starts, context),
        };
        match &*hopeful(puzzle, starts, context) {
            [] if context.wants_closest() && !starts.is_empty() => {
                match context.stage(HOPELESS_BUDGET, |stage| search(starts, stage)) {
                    Err(fault @ Halt::Fault(_)) => Err(fault),
                    _ => Ok(Claim::Unsolvable),
                }
            }
            [] => Ok(Claim::Unsolvable),
            starts => search(starts, context),
        }
    }

    /// The engine's player, if it has one. It is `kept` for the next game.
    #[inline(always)]
    fn player<'k, P: Puzzle>(
        &self,
        puzzle: &'a P,
        kept: &'k mut Option<Box<dyn Player<P> + 'a>>,
    ) -> Option<&'k mut (dyn Player<P> + 'a)> {
        if kept.is_none() {
            *kept = self.0.player(puzzle);
        }
        kept.as_deref_mut()
    }

    fn play<P: Puzzle>(
        &self,
        puzzle: &'a P,
        starts: Option<&[P::State]>,
        player: &mut Option<Box<dyn Player<P> + 'a>>,
        context: &Context,
        report: &mut ReportOf<P>,
    ) -> Result<(), Error> {
        let openings = match starts {
            Some([]) => return Err(Error::BadOption("a game needs a state to begin at".to_owned())),
            Some(starts) => starts.iter().map(|start| (1.0 / starts.len() as f64, start.clone())).collect(),
            None => openings_of(puzzle),
        };
        let start = draw_opening(&openings, &mut Dice::new(context.seed()));
        let mut made = Vec::new();
        let claim = match self.player(puzzle, player) {
            Some(player) => play_with(player, puzzle, &openings, context, &mut made),
            None => self.0.search(puzzle, &start, context),
        };
        conclude((puzzle, &[start]), claim, made, context, report)
    }
}
