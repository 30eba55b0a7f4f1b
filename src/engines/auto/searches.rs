//! One puzzle's searches, as the race sees them.

use std::cell::{Cell, OnceCell, RefCell};

use super::contender::{End, Method, Runner};
use super::field::{Finder, Quote, Searches, Traits};
use super::on_disk;
use super::race::Race;
use crate::engine::{Claim, Context, Engine, Halt, Proof, Reason, replay_from_any, try_copy};
use crate::engines::best_first::{BestFirstAlone, Order};
use crate::engines::bfs::BfsAlone;
use crate::engines::bidirectional::BothEnds;
use crate::engines::held::Held;
use crate::engines::ida_star::Deepening;
use crate::engines::{Anytime, BestFirstWidth, Portfolio};
use crate::heuristics::{Guidance, Supply};
use crate::puzzle::{Abstraction, Arithmetic, Dense, if_offered};
use crate::{Cost, Puzzle};

pub(super) fn plan<P: Puzzle>(puzzle: &P, starts: &[P::State], context: &Context) -> Result<Claim<P::State>, Halt> {
    let judge = Judge { puzzle, starts, context, proved: RefCell::new(None) };
    let (may_use_disk, has_checkpoint) = on_disk::chances(puzzle, context)?;
    let (supply, guidance, may_use_disk) = (OnceCell::new(), RefCell::new(None), Cell::new(may_use_disk));
    let searches = Typed { judge: &judge, supply, guidance, may_use_disk, has_checkpoint };
    let ended = Race::run(&searches, context);
    if searches.may_use_disk.get() {
        on_disk::pass(context);
    }
    if_offered(puzzle.reverse(), |_| {
        searches
            .guidance
            .borrow()
            .iter()
            .try_for_each(|used| used.certify(puzzle, starts, judge.proved.borrow().as_ref()))
    })
    .transpose()?;
    ended?;
    if let Some(claim) = judge.proved.take() {
        return Ok(claim);
    }
    context.rely_on_heuristic();
    let is_proved = searches.best().is_some_and(|(_, is_proved)| is_proved);
    let route = context.offered_route::<P>()?.ok_or(Reason::Incomplete)?;
    Ok(Claim::Route(route.states, if is_proved { Proof::Cheapest } else { Proof::Unproved }))
}

/// Hears the claims.
struct Judge<'a, P: Puzzle> {
    puzzle: &'a P,
    starts: &'a [P::State],
    context: &'a Context,
    /// The one that settles the puzzle.
    proved: RefCell<Option<Claim<P::State>>>,
}

impl<P: Puzzle> Judge<'_, P> {
    fn hear(&self, claim: Result<Claim<P::State>, Halt>, is_informed: bool) -> End {
        let judged = claim.and_then(|claim| {
            if let Claim::Route(states, proof) = &claim {
                let route = replay_from_any(self.puzzle, self.starts, try_copy(states)?)?;
                if self.context.refusal(&route) == Some(Reason::Depth) {
                    return Ok(End::Route);
                } else if *proof != Proof::Cheapest {
                    self.context.offer_route(self.puzzle, self.starts, route.states)?;
                    return Ok(End::Route);
                }
            }
            if is_informed {
                self.context.rely_on_heuristic()
            } else {
                self.context.ignore_heuristic()
            }
            self.proved.replace(Some(claim));
            Ok(End::Proof)
        });
        judged.unwrap_or_else(End::Halt)
    }
}

struct Judged<'a, P: Puzzle> {
    search: Box<dyn Held<P::State> + 'a>,
    judge: &'a Judge<'a, P>,
    is_informed: bool,
}

impl<P: Puzzle> Runner for Judged<'_, P> {
    fn take_turn(&mut self, nodes: usize) -> Result<bool, Halt> {
        self.search.take_turn(nodes)
    }
    fn bound(&self) -> f64 {
        self.search.bound()
    }
    fn is_light(&self) -> bool {
        self.search.is_light()
    }
    fn finish(&mut self, ended: Result<(), Halt>) -> End {
        self.judge.hear(self.search.finish(ended), self.is_informed)
    }
}

struct Typed<'a, P: Puzzle> {
    judge: &'a Judge<'a, P>,
    /// Made only once the puzzle has proved hard.
    supply: OnceCell<Option<Supply<'a, P>>>,
    guidance: RefCell<Option<Guidance<'a>>>,
    /// Until it has.
    may_use_disk: Cell<bool>,
    has_checkpoint: bool,
}

impl<'a, P: Puzzle> Typed<'a, P> {
    #[inline(always)]
    fn with_supply<T>(&self, action: impl FnOnce(&Supply<'a, P>) -> T) -> Option<T> {
        let Judge { puzzle, context, .. } = *self.judge;
        if_offered(puzzle.reverse(), |_| self.supply.get_or_init(|| Supply::new(puzzle, context)).as_ref().map(action))?
    }
}

impl<'a, P: Puzzle> Searches<'a> for Typed<'a, P> {
    fn traits(&self) -> Traits {
        let puzzle = self.judge.puzzle;
        let has_own_patterns = puzzle.abstraction().is_some_and(|own| own.pattern_count() > 0);
        Traits {
            may_use_disk: self.may_use_disk.get(),
            has_checkpoint: self.has_checkpoint,
            has_reverse: puzzle.reverse().is_some(),
            has_patterns: puzzle.reverse().is_some() && (has_own_patterns || puzzle.labels().is_some()),
            has_features: puzzle.features().is_some(),
            owns_heap: std::mem::needs_drop::<P::State>(),
            dearest_move: puzzle.dearest_move().map(Cost::to_f64),
            most_states: puzzle.dense().map_or(u64::MAX, |dense| dense.index_count() as u64),
        }
    }

    fn begin(&self, method: Method, cache_shares: u64) -> Result<Box<dyn Runner + 'a>, Halt> {
        let Judge { puzzle, starts, context, .. } = *self.judge;
        let search: Box<dyn Held<P::State> + 'a> = match method {
            Method::AStar => Box::new(BestFirstAlone::new(puzzle, starts, context, Order::Estimate)),
            Method::IdaStar => Box::new(Deepening::new(puzzle, starts, context, (1, cache_shares))?),
            Method::Bfs => Box::new(BfsAlone::new(puzzle, starts, context)),
            Method::Bidirectional => {
                if_offered(puzzle.reverse(), |reverse| -> Result<Box<dyn Held<P::State> + 'a>, Halt> {
                    Ok(Box::new(BothEnds::new(puzzle, starts, reverse, context)?))
                })
                .ok_or(Reason::Incomplete)??
            }
        };
        Ok(Box::new(Judged { search, judge: self.judge, is_informed: method.is_informed() }))
    }

    fn find(&self, finder: Finder, context: &Context) -> End {
        let Judge { puzzle, starts, .. } = *self.judge;
        let claim = match finder {
            Finder::Anytime => Anytime {}.search_from_any(puzzle, starts, context),
            Finder::BestFirstWidth => if_offered(puzzle.features(), |_| {
                Portfolio::new((BestFirstWidth {},)).search_from_any(puzzle, starts, context)
            })
            .unwrap_or(Err(Reason::Incomplete.into())),
        };
        self.judge.hear(claim, true)
    }

    fn search_on_disk(&self) -> End {
        let Judge { puzzle, starts, context, .. } = *self.judge;
        self.may_use_disk.set(false);
        self.judge.hear(on_disk::search(puzzle, starts, context), true)
    }

    fn best(&self) -> Option<(f64, bool)> {
        let context = self.judge.context;
        let cost = context.offered_cost::<P::Cost>()?;
        Some((cost.to_f64(), context.lower_bound::<P::Cost>().is_some_and(|bound| !bound.beats(cost))))
    }

    fn kept_size(&self) -> Option<u64> {
        self.with_supply(Supply::kept_size)?
    }

    fn add_work(&self, work: u64) -> u64 {
        self.with_supply(|supply| supply.add_work(work)).unwrap_or(work)
    }

    fn quote(&self, states: u64) -> Quote {
        let (total_states, are_arrays) = self.with_supply(|supply| supply.quote(states)).unwrap_or_default();
        Quote { total_states, are_arrays }
    }

    fn derive(&self, states: u64) -> Result<(String, bool), Halt> {
        self.guidance.take();
        let guidance =
            self.with_supply(|supply| supply.guide(states, self.judge.starts)).ok_or(Reason::Incomplete)??;
        let told = (guidance.tables.to_string(), guidance.tables.is_whole());
        self.guidance.replace(Some(guidance));
        Ok(told)
    }
}
