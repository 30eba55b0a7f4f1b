//! One puzzle's searches, as the race sees them.

use std::cell::{Cell, OnceCell, RefCell};

use super::contender::{Contestant, End, Method};
use super::contest::{FIRST_DIVE, Finder, Searches, TableSize, Traits, Want};
use super::on_disk;
use super::probe::Probe;
use super::race::Race;
use crate::engine::{Claim, Context, Halt, Proof, Reason, try_copy};
use crate::engines::anytime::Improving;
use crate::engines::best_first::ErasedSearch;
use crate::engines::bidirectional::BothEnds;
use crate::engines::depth_first::Dfs;
use crate::engines::ida_star::Deepening;
use crate::engines::novelty::WidthSearch;
use crate::engines::portfolio;
use crate::heuristics::{Guidance, Supply};
use crate::puzzle::{Abstraction, Arithmetic, Dense, if_offered};
use crate::registry::{Instance, Problem};
use crate::search::{Order, Outcome, Search};
use crate::{Cost, Puzzle};

pub(super) fn plan<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    (threads, want): (usize, Want),
    context: &Context,
) -> Result<Claim<P::State>, Halt> {
    let (may_use_disk, has_checkpoint) = on_disk::chances(puzzle, context)?;
    let searches = Typed {
        puzzle,
        starts,
        threads,
        want,
        context,
        proved: RefCell::new(None),
        supply: OnceCell::new(),
        guidance: RefCell::new(None),
        may_use_disk: Cell::new(may_use_disk),
        has_checkpoint,
    };
    let ended = Race::run(&searches, context);
    if searches.may_use_disk.get() {
        on_disk::pass(context);
    }
    let proved = searches.proved.take();
    let certify =
        |_| searches.guidance.borrow().iter().try_for_each(|used| used.certify(puzzle, starts, proved.as_ref()));
    if_offered(puzzle.reverse(), certify).transpose()?;
    ended?;
    if let Some(claim) = proved {
        return Ok(claim);
    }
    context.rely_on_heuristic();
    let is_proved = searches.best().is_some_and(|(_, is_proved)| is_proved);
    let route = context.offered_route::<P>()?.ok_or(Reason::Incomplete)?;
    Ok(Claim::Route(route.states, if is_proved { Proof::Cheapest } else { Proof::Unproved }))
}

struct Typed<'a, P: Puzzle> {
    puzzle: &'a P,
    starts: &'a [P::State],
    threads: usize,
    want: Want,
    context: &'a Context,
    /// The claim that settles the puzzle.
    proved: RefCell<Option<Claim<P::State>>>,
    /// Made only once the puzzle has proved hard.
    supply: OnceCell<Option<Supply<'a, P>>>,
    guidance: RefCell<Option<Guidance<'a>>>,
    /// Until it has.
    may_use_disk: Cell<bool>,
    has_checkpoint: bool,
}

impl<'a, P: Puzzle> Typed<'a, P> {
    fn instance(&self) -> Instance<'a, P> {
        Instance { puzzle: self.puzzle, starts: self.starts }
    }

    #[inline(always)]
    fn with_supply<T>(&self, action: impl FnOnce(&Supply<'a, P>) -> T) -> Option<T> {
        let supply = || Supply::new(self.puzzle, self.threads, self.context);
        if_offered(self.puzzle.reverse(), |_| self.supply.get_or_init(supply).as_ref().map(action))?
    }

    fn hear(&self, claim: Result<Claim<P::State>, Halt>, is_informed: bool) -> End {
        let Self { puzzle, starts, context, .. } = *self;
        let judged = claim.and_then(|claim| {
            match &claim {
                Claim::Route(states, _) if !context.allows_depth(states.len().saturating_sub(1)) => {
                    return Ok(End::Route);
                }
                Claim::Route(states, proof) if *proof != Proof::Cheapest => {
                    return context.offer_route(puzzle, starts, try_copy(states)?).map(|_| End::Route);
                }
                _ => {}
            }
            if is_informed {
                context.rely_on_heuristic()
            } else {
                context.ignore_heuristic()
            }
            self.proved.replace(Some(claim));
            Ok(End::Proof)
        });
        judged.unwrap_or_else(End::Halt)
    }
}

/// Not generic, so that the search is compiled and dropped in the library.
fn begin_improving<'a>(problem: Box<dyn Problem<'a> + 'a>, context: &'a Context) -> Result<Box<dyn Search + 'a>, Halt> {
    Ok(Box::new(Improving::new(problem, false, 1, context)?))
}

impl<'a, P: Puzzle> Searches<'a> for Typed<'a, P> {
    fn traits(&self) -> Traits {
        let puzzle = self.puzzle;
        let has_own_patterns = puzzle.abstraction().is_some_and(|own| own.pattern_count() > 0);
        Traits {
            may_use_disk: self.may_use_disk.get(),
            has_checkpoint: self.has_checkpoint,
            has_reverse: puzzle.reverse().is_some(),
            has_patterns: puzzle.reverse().is_some() && (has_own_patterns || puzzle.labels().is_some()),
            has_features: puzzle.features().is_some(),
            want: self.want,
            has_pruning: puzzle.pruning().is_some(),
            owns_heap: std::mem::needs_drop::<P::State>(),
            dearest_move: puzzle.dearest_move().map(Cost::to_f64),
            most_states: puzzle.dense().map_or(u64::MAX, |dense| dense.index_count() as u64),
        }
    }

    fn begin(&self, method: Method, cache_shares: u64) -> Result<Box<dyn Contestant + 'a>, Halt> {
        let Self { puzzle, starts, threads, context, .. } = *self;
        match method {
            Method::AStar | Method::Bfs => Probe::begin(&self.instance(), method, threads, context),
            Method::IdaStar => Ok(Box::new(Deepening::new(puzzle, starts, context, cache_shares)?)),
            Method::Bidirectional => {
                let begin = |_| Ok(Box::new(BothEnds::new(self.instance(), threads, context)?) as _);
                if_offered(puzzle.reverse(), begin).unwrap_or(Err(Reason::Incomplete.into()))
            }
        }
    }

    fn begin_finder(&self, finder: Finder) -> Result<Box<dyn Search + 'a>, Halt> {
        match finder {
            Finder::Anytime => begin_improving(Box::new(self.instance()), self.context),
            Finder::Dfs => Ok(Box::new(Dfs::default().restart_after(FIRST_DIVE).dive(self.instance(), self.context)?)),
            Finder::Greedy => ErasedSearch::begin(&self.instance(), Order::Guess, self.context),
            Finder::BestFirstWidth => {
                let begin = |_| Ok(Box::new(WidthSearch::new(self.instance(), self.context)?) as _);
                if_offered(self.puzzle.features(), begin).unwrap_or(Err(Reason::Incomplete.into()))
            }
        }
    }

    fn judge(&self, outcome: Result<Outcome, Halt>, is_informed: bool) -> End {
        self.hear(outcome.map(Outcome::into_claim), is_informed)
    }

    fn judge_finder(&self, finder: Finder, outcome: Result<Outcome, Halt>) -> End {
        let claim = outcome.map(Outcome::into_claim);
        let shorten = |claim| portfolio::finish(self.puzzle, self.starts, claim, self.context);
        let is_shortened = finder == Finder::BestFirstWidth && self.want == Want::Cheapest;
        self.hear(if is_shortened { claim.and_then(shorten) } else { claim }, true)
    }

    fn shorten_best(&self) -> Result<(), Halt> {
        let Self { puzzle, starts, context, .. } = *self;
        if let Some(route) = context.offered_route::<P>()?
            && let Claim::Route(states, _) =
                portfolio::finish(puzzle, starts, Claim::Route(route.states, Proof::Unproved), context)?
        {
            context.offer_route(puzzle, starts, states)?;
        }
        Ok(())
    }

    fn has_guess(&self) -> bool {
        self.starts.iter().any(|start| self.puzzle.guess(start) > P::Cost::ZERO)
    }

    fn search_on_disk(&self) -> End {
        self.may_use_disk.set(false);
        self.hear(on_disk::search(self.puzzle, self.starts, self.context), true)
    }

    fn best(&self) -> Option<(f64, bool)> {
        let cost = P::Cost::from_key(self.context.offered_cost()?);
        Some((cost.to_f64(), self.context.lower_bound::<P::Cost>().is_some_and(|bound| !bound.beats(cost))))
    }

    fn kept_size(&self) -> Option<u64> {
        self.with_supply(Supply::kept_size)?
    }

    fn add_work(&self, work: u64) -> u64 {
        self.with_supply(|supply| supply.add_work(work)).unwrap_or(work)
    }

    fn table_size(&self, states: u64) -> TableSize {
        let (total_states, are_arrays) = self.with_supply(|supply| supply.size(states)).unwrap_or_default();
        TableSize { total_states, are_arrays }
    }

    fn derive(&self, states: u64) -> Result<(String, bool), Halt> {
        self.guidance.take();
        let guidance = self.with_supply(|supply| supply.guide(states, self.starts)).ok_or(Reason::Incomplete)??;
        let told = (guidance.tables.to_string(), guidance.tables.is_whole());
        self.guidance.replace(Some(guidance));
        Ok(told)
    }
}
