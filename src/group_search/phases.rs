//! Solves through a chain of subgroups (Thistlethwaite), and tries longer first phases for a shorter whole (Kociemba).
//!
//! A phase takes a batch of partial routes, and extends them into the next subgroup in order of their total length. The first
//! phase never ends by itself, and hands on ever larger batches. Each later one works as long as the first took over its batch.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::guide::Guide;
use super::quest::Quest;
use super::table::Spot;
use super::walker::{Node, Tally, Visitor, Walker, estimate};
use crate::engine::{Context, Halt, Reason};
use crate::group::{
    Chain, Conjugation, Families, Permutation, PermutationGroup, Pieces, Subgroup, Turn, identity, inverse, orbits,
    product, symmetries,
};
use crate::machine::HashSet;

/// Larger tables would not fit the time of one search.
const MOST_ENTRIES: u64 = 50_000_000;
/// The work that the first tables of all the phases may take before it is repaid.
const ADVANCE: u64 = 120_000_000;
/// A batch has at most this many squares in all its partial routes.
const MOST_SQUARES: usize = 1 << 21;
const MOST_VIEWS: usize = 24;
/// The work of testing a sequence, for each square, and of finding its spot in a table.
const SQUARE_WORK: u64 = 12;
const SPOT_WORK: u64 = 400;

struct Phase {
    turns: Vec<Turn>,
    moves: Vec<Permutation>,
    /// For each turn, whether the next subgroup has it, so that no sequence of this phase need end with it.
    is_passed_on: Vec<bool>,
    /// That subgroup, or `None` for the goal.
    target: Option<Chain>,
    guide: Guide,
}

pub(super) struct Phases {
    phases: Vec<Phase>,
    /// The symmetries that give other chains.
    views: Vec<Conjugation>,
}

/// A route through the phases so far.
struct Partial {
    /// The symmetry under which the position is solved, and whether its inverse is.
    view: (usize, bool),
    element: Permutation,
    turns: Vec<Turn>,
    length: usize,
    spots: Vec<Spot>,
}

impl Phases {
    /// `subgroups` come after the whole group.
    pub fn new(
        group: &PermutationGroup,
        families: &Families,
        subgroups: &[Subgroup],
        context: &Context,
    ) -> Result<Self, Halt> {
        let (pieces, must_stop) = (group.pieces(), || context.check().is_err());
        let stopped = |_| context.check().err().unwrap_or(Reason::Incomplete);
        let permutations = |turns: &[Turn]| Vec::from_iter(turns.iter().map(|&turn| families.permutation(turn)));
        let (mut phases, mut turns) = (Vec::new(), families.turns_of(&families.all()));
        let mut log_order = group.chain(false, &must_stop).map_err(stopped)?.log_order();
        let mut add = |turns: Vec<Turn>, labels: &[u16], target: Option<Chain>, next: &[Turn]| {
            let (moves, is_passed_on) = (permutations(&turns), turns.iter().map(|turn| next.contains(turn)).collect());
            let mut guide = Guide::new(Arc::new(Pieces::new(labels, &moves)), None, MOST_ENTRIES);
            guide.advance = ADVANCE / (subgroups.len() as u64 + 1);
            phases.push(Phase { turns, moves, is_passed_on, target, guide });
        };
        for next in subgroups.iter().map(|subgroup| families.turns_of(subgroup)).filter(|next| !next.is_empty()) {
            let moves = permutations(&next);
            let chain = Chain::new(pieces, &moves, &must_stop).map_err(stopped)?;
            // The first that a user gives may be the whole group.
            if chain.log_order() < log_order - 0.5 {
                log_order = chain.log_order();
                let labels = orbits(pieces.goal.len(), &moves);
                add(std::mem::replace(&mut turns, next.clone()), &labels, Some(chain), &next);
            }
        }
        add(turns, &pieces.goal, None, &[]);

        let mut known = HashSet::default();
        let is_new = |symmetry: &Conjugation| {
            let image =
                |phase: &Phase| BTreeSet::from_iter(phase.moves.iter().map(|sources| symmetry.of_element(sources)));
            known.insert(Vec::from_iter(phases.iter().map(image)))
        };
        // To solve a position's image by this chain is to solve the position by the chain's image under the inverse symmetry.
        let views = symmetries(pieces).into_iter().map(|symmetry| symmetry.inverse(pieces)).filter(is_new);
        let views = views.take(MOST_VIEWS).map(|symmetry| symmetry.inverse(pieces)).collect();
        Ok(Self { phases, views })
    }

    pub fn len(&self) -> usize {
        self.phases.len()
    }

    /// Offers ever shorter routes from the position that this element makes of the goal. With a `patience`, it
    /// gives up if it has none after that much work.
    pub fn search(
        &mut self,
        (group, families): (&PermutationGroup, &Families),
        element: &[u16],
        (patience, threads): (Option<u64>, usize),
        quest: Quest<'_>,
    ) -> Result<(), Halt> {
        self.phases.iter_mut().try_for_each(|phase| phase.guide.begin(quest.context))?;
        let may_invert = group.is_reversible() && group.pieces().are_distinct();
        let views = (0..self.views.len()).flat_map(|view| [(view, false), (view, true)]);
        let roots = views.filter(|&(_, is_inverse)| may_invert || !is_inverse).map(|view| {
            let element = self.views[view.0].of_element(&if view.1 { inverse(element) } else { element.to_vec() });
            Partial { view, element, turns: Vec::new(), length: 0, spots: Vec::new() }
        });
        let mut search = Search {
            goal: &group.pieces().goal,
            families,
            views: &self.views,
            threads,
            work: 0,
            most_work: patience.unwrap_or(quest.effort),
            has_route: patience.is_none(),
            quest,
        };
        search.extend(&mut self.phases, roots.collect(), None)
    }
}

struct Search<'a, 'q> {
    goal: &'a [u16],
    families: &'a Families,
    views: &'a [Conjugation],
    quest: Quest<'q>,
    threads: usize,
    work: u64,
    /// Until there is a route, the work of the tables is taken from this.
    most_work: u64,
    has_route: bool,
}

impl Phase {
    /// `None` if this phase cannot solve it.
    fn locate(&self, element: &[u16]) -> Option<Vec<Spot>> {
        self.guide.locate(&product(&self.guide.pieces.goal, &self.guide.pieces.reduce(element)))
    }
}

impl Search<'_, '_> {
    fn is_spent(&self) -> bool {
        self.work > self.most_work
    }

    /// Takes a batch through these phases. The first of all has no `allowance`.
    fn extend(&mut self, phases: &mut [Phase], mut batch: Vec<Partial>, allowance: Option<u64>) -> Result<(), Halt> {
        let Some((phase, later)) = phases.split_first_mut() else { return Ok(()) };
        let (context, mut walker) = (self.quest.context, Walker::new(self.quest.context.meter()));
        let mut outlet =
            Outlet { later, allowance, found: Vec::new(), has_found: false, work: 0, handed_on: 0, halt: None };
        let (mut total, mut expected, mut is_located) = (0, 0, false);
        while total < self.quest.best && !outlet.is_done(self) {
            let (before, spent) = (outlet.work, phase.guide.spent);
            let has_grown = phase.guide.grow(&mut expected, self.threads, context)?;
            if !self.has_route {
                self.most_work = self.most_work.saturating_sub(phase.guide.spent - spent);
            }
            if has_grown || !is_located {
                self.work += SPOT_WORK * (batch.len() * phase.guide.lookups.len()) as u64;
                batch.retain_mut(|partial| {
                    context.check().is_err()
                        || phase.locate(&partial.element).map(|spots| partial.spots = spots).is_some()
                });
                context.check()?;
                batch.sort_by_cached_key(|partial| partial.length + estimate(&partial.spots));
                is_located = true;
            }
            let Some(first) = batch.first() else { break };
            total = total.max(first.length + estimate(&first.spots));
            for partial in batch.iter().take_while(|partial| partial.length + estimate(&partial.spots) <= total) {
                walker.tally = Tally::default();
                let mut extension = Extension { search: self, phase, outlet: &mut outlet, partial, total, counted: 0 };
                let (root, depth) = (Node { spots: &partial.spots, history: 0 }, total - partial.length);
                let _ = walker.walk(&phase.guide, root, (depth, depth), &mut extension)?;
                if extension.has_had_enough(walker.tally) {
                    break;
                }
            }
            outlet.halt.take().map_or(Ok(()), Err)?;
            phase.guide.earn(outlet.work - before);
            (total, expected) = (total + 1, (outlet.work - before) * (phase.turns.len() as u64 / 2).max(2));
            // A phase that can end soon will not do all of that.
            expected = if outlet.has_found { 0 } else { expected };
        }
        outlet.hand_on(self)
    }

    fn offer(&mut self, partial: &Partial) -> Result<(), Halt> {
        (self.quest.best, self.most_work, self.has_route) = (partial.length, self.quest.effort, true);
        let (view, is_inverse) = partial.view;
        let turns = if is_inverse { self.families.undo(&partial.turns).collect() } else { partial.turns.clone() };
        let original = |mv| self.views[view].original(mv);
        (self.quest.offer)(self.families.spell(&turns).into_iter().map(original).collect())
    }
}

/// What one phase has found of one batch, and where that goes.
struct Outlet<'a> {
    later: &'a mut [Phase],
    allowance: Option<u64>,
    found: Vec<Partial>,
    has_found: bool,
    /// The phase's own work, and what that was when it last handed on.
    work: u64,
    handed_on: u64,
    halt: Option<Halt>,
}

impl Outlet<'_> {
    fn is_done(&self, search: &Search<'_, '_>) -> bool {
        self.halt.is_some()
            || search.is_spent()
            || (self.has_found && self.allowance.is_some_and(|most| self.work > most))
    }

    fn hand_on(&mut self, search: &mut Search<'_, '_>) -> Result<(), Halt> {
        let allowance = self.work - std::mem::replace(&mut self.handed_on, self.work);
        let batch = std::mem::take(&mut self.found);
        if batch.is_empty() {
            Ok(())
        } else {
            search.extend(self.later, batch, Some(self.allowance.unwrap_or(allowance)))
        }
    }
}

/// The search of one partial route, to one total length.
struct Extension<'a, 's, 'q, 'o> {
    search: &'a mut Search<'s, 'q>,
    phase: &'a Phase,
    outlet: &'a mut Outlet<'o>,
    partial: &'a Partial,
    total: usize,
    /// The walker's work that has been added up.
    counted: u64,
}

impl Extension<'_, '_, '_, '_> {
    fn add_work(&mut self, work: u64) {
        self.search.work += work;
        self.outlet.work += work;
    }

    fn take(&mut self, moves: &[u16]) -> Result<(), Halt> {
        let (search, phase) = (&mut *self.search, self.phase);
        let (mut element, mut moved) = (self.partial.element.clone(), identity(search.goal.len()));
        for &mv in moves {
            let sources = &phase.moves[usize::from(mv)];
            moved.iter_mut().zip(sources).for_each(|(own, &from)| *own = element[usize::from(from)]);
            std::mem::swap(&mut element, &mut moved);
        }
        let is_goal = || product(search.goal, &element) == search.goal;
        if !phase.target.as_ref().map_or_else(is_goal, |next| next.contains(&element)) {
            return Ok(());
        }
        let mut turns = self.partial.turns.clone();
        search.families.append(&mut turns, moves.iter().map(|&mv| phase.turns[usize::from(mv)]));
        let length = search.families.length(&turns);
        let partial = Partial { view: self.partial.view, element, turns, length, spots: Vec::new() };
        self.outlet.has_found = true;
        if length >= search.quest.best {
            return Ok(());
        } else if phase.target.is_none() {
            return search.offer(&partial);
        }
        self.outlet.found.push(partial);
        let is_due = self.outlet.allowance.is_none() && self.outlet.work >= self.outlet.handed_on * 3 / 2;
        if is_due || self.outlet.found.len() * search.goal.len() > MOST_SQUARES {
            self.outlet.hand_on(search)
        } else {
            Ok(())
        }
    }
}

impl Visitor for Extension<'_, '_, '_, '_> {
    fn visit(&mut self, moves: &[u16], _: Node<'_>, tally: Tally) -> ControlFlow<()> {
        if !self.has_had_enough(tally) && moves.last().is_none_or(|&last| !self.phase.is_passed_on[usize::from(last)]) {
            self.add_work(SQUARE_WORK * self.search.goal.len() as u64);
            self.outlet.halt = self.take(moves).err();
        }
        if self.has_had_enough(tally) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn has_had_enough(&mut self, tally: Tally) -> bool {
        let uncounted = tally.work - std::mem::replace(&mut self.counted, tally.work);
        self.add_work(uncounted);
        self.total >= self.search.quest.best || self.outlet.is_done(self.search)
    }
}
