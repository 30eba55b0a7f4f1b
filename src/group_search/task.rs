//! One position's search, with all that earlier searches of the same group have left for it.

use std::sync::Arc;

use super::guide::Guide;
use super::kinds::Kinds;
use super::optimal::{Deepening, Proved};
use super::pattern::{MOST_VALUES, Pattern};
use super::phases::Phases;
use super::quest::Quest;
use super::subgroups::{EASY, derive};
use super::walker::{Frame, Walker};
use super::words::Words;
use crate::engine::{Context, Halt, Reason};
use crate::group::{Lift, Permutation, PermutationGroup};

/// About a second's work.
pub(crate) const SECOND: u64 = 1_000_000_000;
/// The phases get this long for a first route, before the words take over.
const PATIENCE: u64 = 8 * SECOND;
/// With more phases than this, the words give the first route.
const FEW_PHASES: usize = 4;
/// About the work of expanding a node.
const NODE_WORK: u128 = 100;
/// With more moves, tables take too long to fill.
const MOST_MOVES: usize = 256;
/// No machine has room for a larger table.
const MOST_ENTRIES: u64 = 1 << 40;

/// What the searches of one solver share.
#[derive(Default)]
struct Kept {
    guide: Option<Guide>,
    frames: Vec<Frame>,
    /// `Some(None)` once it is known that there is no chain.
    phases: Option<Option<Phases>>,
    /// Whether they have ever found a route, once they have had a fair try.
    have_phases_served: Option<bool>,
    words: Option<Words>,
    has_patterns: Option<bool>,
}

pub(crate) struct Task<'a> {
    group: &'a PermutationGroup,
    /// The position in the labels of the group's pieces, and an element that makes it of the goal, if one was found.
    labels: Vec<u16>,
    element: Option<Permutation>,
    threads: usize,
    /// Whether the solver has searched no position of this group before.
    pub is_first: bool,
    pub context: &'a Context,
    /// Hears of each route that is shorter than the last.
    offer: &'a dyn Fn(&[u16]) -> Result<(), Halt>,
    pub best: Option<Vec<u16>>,
    deepening: Deepening,
    /// Whether the phases have found a route.
    has_phased: bool,
    kept: Kept,
}

impl<'a> Task<'a> {
    /// `None` if no moves solve the position.
    pub fn new(
        group: &'a PermutationGroup,
        labels: &[u16],
        offer: &'a dyn Fn(&[u16]) -> Result<(), Halt>,
        (threads, context): (usize, &'a Context),
    ) -> Option<Self> {
        let labels = group.pieces().read(labels).ok()?;
        let element = match group.lift(&labels, &|| context.check().is_err()) {
            Lift::Element(element) => Some(element),
            Lift::Impossible(_) => return None,
            Lift::Unknown => None,
        };
        let kept =
            context.shared_tables().and_then(|shared| shared.take_any()?.downcast::<(PermutationGroup, Kept)>().ok());
        let kept = kept.filter(|kept| kept.0 == *group).map(|kept| kept.1);
        Some(Self {
            best: (labels == group.pieces().goal).then(Vec::new),
            is_first: kept.is_none(),
            kept: kept.unwrap_or_default(),
            deepening: Deepening::default(),
            has_phased: false,
            group,
            labels,
            element,
            threads,
            context,
            offer,
        })
    }

    /// About how many positions the puzzle has.
    pub fn positions(&self) -> f64 {
        let (pieces, chain) = (self.group.pieces(), self.group.chain(false, &|| self.context.check().is_err()));
        chain.map_or(f64::INFINITY, |chain| chain.log_order()).min(pieces.log_arrangements(&pieces.goal)).exp()
    }

    pub fn is_reversible(&self) -> bool {
        self.group.is_reversible()
    }

    /// Whether the position is known to have a route.
    pub fn is_solvable(&self) -> bool {
        self.element.is_some()
    }

    /// Whether IDA* on tables is likely to do well. Tables cannot know a kind of piece that has very many copies.
    pub fn suits_tables(&mut self) -> bool {
        let (group, pieces) = (self.group, self.group.pieces());
        let has_patterns =
            || pieces.are_distinct() || Pattern::whole(pieces, &Kinds::new(pieces)).largest_group() <= MOST_VALUES;
        group.is_reversible()
            && group.moves().len() <= MOST_MOVES
            && *self.kept.has_patterns.get_or_insert_with(has_patterns)
    }

    pub fn has_own_chain(&self) -> bool {
        self.group.phases.is_some()
    }

    /// Whether one phase would do, so that a search for the shortest route is the quickest.
    pub fn is_small(&self) -> bool {
        !self.has_own_chain() && self.positions() <= EASY
    }

    /// No route has fewer moves.
    pub fn lower_bound(&self) -> usize {
        self.deepening.depth
    }

    /// The work of the proof so far.
    pub fn work(&self) -> u64 {
        self.deepening.work
    }

    /// What the proof's tables are, for a person, if there are any.
    pub fn describe_tables(&self) -> Option<String> {
        self.kept.guide.as_ref()?.describe()
    }

    /// Goes on with the proof, until that would have taken over `most_work`. The group must be reversible.
    pub fn prove(&mut self, most_work: u64) -> Result<Proved, Halt> {
        let (group, context, known) = (self.group, self.context, self.best.as_ref().map_or(usize::MAX, Vec::len));
        if known > 0 {
            let is_ranked =
                self.kept.guide.is_none() && group.pieces().are_distinct() && self.positions() <= MOST_ENTRIES as f64;
            let chain = is_ranked.then(|| group.chain(true, &|| context.check().is_err()).ok()).flatten();
            let guide = self
                .kept
                .guide
                .get_or_insert_with(|| Guide::new(Arc::clone(group.pieces()), chain.as_deref(), MOST_ENTRIES));
            guide.begin(context)?;
            let mut walker = Walker::new(context.meter());
            walker.frames = std::mem::take(&mut self.kept.frames);
            let proved =
                self.deepening.run((guide, &self.labels, &mut walker), (most_work, known), self.threads, context)?;
            self.kept.frames = walker.frames;
            match proved {
                Proved::Paused => {}
                settled => return Ok(settled),
            }
        }
        Ok(self.best.clone().filter(|best| best.len() <= self.deepening.depth).map_or(Proved::Paused, Proved::Shortest))
    }

    /// Finds a route, and shorter ones for about this much work. It may find none.
    pub fn shorten(&mut self, effort: u64) -> Result<(), Halt> {
        if self.best.as_ref().is_some_and(Vec::is_empty) {
            return Ok(());
        }
        let is_brief = effort < SECOND;
        let count = self.find_phases()?.filter(|_| !is_brief || self.kept.have_phases_served != Some(false));
        let Some(count) = count else { return self.by_words(effort) };
        // A long chain often has one phase that is too hard, and the words are nearly as short. They also take almost no nodes.
        let is_doubtful = count > FEW_PHASES && !self.has_phased;
        let needs_route = self.best.is_none() && self.context.work_left().is_some();
        let first_effort = if is_doubtful { effort.min(SECOND) / 4 } else { 0 };
        match (is_doubtful || needs_route).then(|| self.by_words(first_effort)) {
            Some(Err(Halt::Stopped(Reason::Incomplete))) | None => {}
            Some(ended) => ended?,
        }
        let has_enough = is_doubtful && is_brief && self.best.is_some();
        let patience = if has_enough { 8 * effort } else { PATIENCE };
        self.by_phases(effort, patience.min(self.work_left().map_or(u64::MAX, |left| SECOND.max(left / 2))))?;
        if self.has_phased || (has_enough && effort > 0) {
            self.kept.have_phases_served = self.kept.have_phases_served.max(Some(self.has_phased));
        }
        if self.has_phased || has_enough { Ok(()) } else { self.by_words(effort) }
    }

    /// About how much work the limits on time and nodes still allow, if there are any.
    pub fn work_left(&self) -> Option<u64> {
        let time = self.context.limits().time.map(|time| time.saturating_sub(self.context.elapsed()).as_nanos());
        let nodes = self.context.work_left().map(|(nodes, generated)| u128::from(nodes.min(generated)) * NODE_WORK);
        time.into_iter().chain(nodes).min().map(|work| work.try_into().unwrap_or(u64::MAX))
    }

    /// How many phases there are, if there is a chain of them.
    fn find_phases(&mut self) -> Result<Option<usize>, Halt> {
        let (group, context) = (self.group, self.context);
        let must_stop = || context.check().is_err();
        if self.kept.phases.is_none() {
            let chain = group.families().zip(group.chain(false, &must_stop).ok()).filter(|_| !self.is_small());
            let subgroups = chain.and_then(|(families, chain)| {
                let has_few_moves = group.moves().len() <= MOST_MOVES;
                let derived =
                    || has_few_moves.then(|| derive(group.pieces(), families, chain.log_order(), &must_stop))?;
                Some((families, group.phases.clone().or_else(derived)?))
            });
            context.check()?;
            self.kept.phases = Some(
                subgroups.map(|(families, subgroups)| Phases::new(group, families, &subgroups, context)).transpose()?,
            );
        }
        Ok(self.kept.phases.iter().flatten().next().map(Phases::len))
    }

    /// They get the `patience` in place of the `effort` until they have found a route.
    fn by_phases(&mut self, effort: u64, patience: u64) -> Result<(), Halt> {
        let Self { group, element: Some(element), kept, best, has_phased, offer, threads, context, .. } = self else {
            return Ok(());
        };
        let (Some(Some(phases)), Some(families)) = (&mut kept.phases, group.families()) else { return Ok(()) };
        let (length, patience) = (best.as_ref().map_or(usize::MAX, Vec::len), (!*has_phased).then_some(patience));
        let offer = &mut |moves: Vec<u16>| {
            *has_phased = true;
            offer(best.insert(moves))
        };
        phases.search((group, families), element, (patience, *threads), Quest { effort, best: length, offer, context })
    }

    fn by_words(&mut self, effort: u64) -> Result<(), Halt> {
        let Self { group, element: Some(element), kept, best, offer, context, .. } = self else { return Ok(()) };
        let (Some(families), Ok(chain)) = (group.families(), group.chain(false, &|| context.check().is_err())) else {
            return Ok(context.check()?);
        };
        let words = match &mut kept.words {
            Some(words) => words,
            none => none.insert(Words::new(group.pieces(), families, &chain, context)?),
        };
        let (mut memory, length) = (context.memory(), best.as_ref().map_or(usize::MAX, Vec::len));
        memory.adopt(words.bytes)?;
        let offer = &mut |moves: Vec<u16>| offer(best.insert(moves));
        words.search(families, (&group.pieces().goal, element), Quest { effort, best: length, offer, context })
    }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        if let Some(shared) = self.context.shared_tables().filter(|_| !std::thread::panicking()) {
            shared.keep_any(Box::new((self.group.clone(), std::mem::take(&mut self.kept))));
        }
    }
}
