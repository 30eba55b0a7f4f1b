//! One position's search, with all that earlier searches of the same group have left for it.

use std::sync::Arc;

use super::guide::Guide;
use super::kinds::Kinds;
use super::optimal::{Deepening, Proved};
use super::pattern::{MOST_VALUES, Pattern};
use super::phases::{Phases, Quest};
use super::subgroups::{EASY, derive};
use super::words::Words;
use crate::engine::{Context, Halt, Memory, Reason};
use crate::group::{Lift, Permutation, PermutationGroup};

/// About a second's work.
pub(crate) const SECOND: u64 = 1_000_000_000;
/// The phases get this long for a first route, before the words take over.
const PATIENCE: u64 = 8 * SECOND;
/// With more phases than this, the words give a first route sooner.
const FEW_PHASES: usize = 4;
/// No machine has room for a larger table.
const MOST_ENTRIES: u64 = 1 << 40;

/// What the searches of one solver share.
struct Kept {
    group: PermutationGroup,
    guide: Option<Guide>,
    /// `Some(None)` once it is known that there is no chain.
    phases: Option<Option<Phases>>,
    words: Option<Words>,
    has_patterns: Option<bool>,
}

pub(crate) struct Task<'a> {
    group: &'a PermutationGroup,
    /// The position in the labels of the group's pieces, and an element that makes it of the goal, if one was found.
    labels: Vec<u16>,
    element: Option<Permutation>,
    threads: usize,
    pub context: &'a Context,
    /// Hears of each route that is shorter than the last.
    offer: &'a dyn Fn(&[u16]) -> Result<(), Halt>,
    pub best: Option<Vec<u16>>,
    deepening: Deepening,
    /// Only `None` while the task is dropped.
    kept: Option<Box<Kept>>,
    memory: Option<Memory>,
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
        let kept = context.shared_tables().and_then(|shared| shared.take_any()?.downcast::<Kept>().ok());
        let new =
            || Box::new(Kept { group: group.clone(), guide: None, phases: None, words: None, has_patterns: None });
        let kept = Some(kept.filter(|kept| kept.group == *group).unwrap_or_else(new));
        let (best, deepening) = ((labels == group.pieces().goal).then(Vec::new), Deepening::default());
        Some(Self { group, labels, element, threads, context, offer, best, deepening, kept, memory: None })
    }

    fn kept(&mut self) -> &mut Kept {
        self.kept.as_mut().expect("a live task")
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

    /// Whether tables can know every piece, which they cannot if very many are alike.
    pub fn has_patterns(&mut self) -> bool {
        let pieces = self.group.pieces();
        *self.kept().has_patterns.get_or_insert_with(|| {
            pieces.are_distinct() || Pattern::whole(pieces, &Kinds::new(pieces)).largest_group() <= MOST_VALUES
        })
    }

    /// Whether one phase would do, so that a search for the shortest route is the quickest.
    pub fn is_small(&self) -> bool {
        self.group.phases.is_none() && self.positions() <= EASY
    }

    /// No route has fewer moves.
    pub fn lower_bound(&self) -> usize {
        self.deepening.depth
    }

    /// The work of the proof so far.
    pub fn work(&self) -> u64 {
        self.deepening.work
    }

    /// What the proof's tables are, for a person.
    pub fn describe_tables(&mut self) -> String {
        self.kept().guide.as_ref().map_or("no table".to_owned(), Guide::describe)
    }

    /// Goes on with the proof, until that would have taken over `most_work`. The group must be reversible.
    pub fn prove(&mut self, most_work: u64) -> Result<Proved, Halt> {
        let (group, context, known) = (self.group, self.context, self.best.as_ref().map_or(usize::MAX, Vec::len));
        if known > 0 {
            let is_ranked =
                self.kept().guide.is_none() && group.pieces().are_distinct() && self.positions() <= MOST_ENTRIES as f64;
            let chain = is_ranked.then(|| group.chain(true, &|| context.check().is_err()).ok()).flatten();
            let kept = self.kept.as_mut().expect("a live task");
            let guide = kept.guide.get_or_insert_with(|| Guide::new(Arc::clone(group.pieces()), chain, MOST_ENTRIES));
            guide.begin(context)?;
            match self.deepening.run((guide, &self.labels), (most_work, known), self.threads, context)? {
                Proved::Paused => {}
                settled => return Ok(settled),
            }
        }
        Ok(self.best.clone().filter(|best| best.len() <= self.deepening.depth).map_or(Proved::Paused, Proved::Shortest))
    }

    /// Finds a route, and shorter ones for about this much work. It may find none.
    pub fn shorten(&mut self, effort: u64) -> Result<(), Halt> {
        let (group, context, is_small) = (self.group, self.context, self.is_small());
        let must_stop = || context.check().is_err();
        let (Some(families), Ok(chain)) = (group.families(), group.chain(false, &must_stop)) else {
            return Ok(context.check()?);
        };
        let Self { element: Some(element), kept: Some(kept), best, offer, threads, memory, .. } = self else {
            return Ok(());
        };
        if best.as_ref().is_some_and(Vec::is_empty) {
            return Ok(());
        } else if kept.phases.is_none() {
            let derived = || derive(group.pieces(), families, chain.log_order(), &must_stop).filter(|_| !is_small);
            let subgroups = group.phases.clone().or_else(derived);
            context.check()?;
            kept.phases =
                Some(subgroups.map(|subgroups| Phases::new(group, families, &subgroups, context)).transpose()?);
        }
        let mut run = |effort: u64, search: &mut dyn FnMut(Quest<'_>) -> Result<(), Halt>| {
            let length = best.as_ref().map_or(usize::MAX, Vec::len);
            let mut has_found = false;
            let offer = &mut |moves: Vec<u16>| {
                has_found = true;
                offer(best.insert(moves))
            };
            search(Quest { effort: (effort, effort.max(PATIENCE)), best: length, offer, threads: *threads, context })?;
            Ok::<_, Halt>(has_found)
        };
        let (phases, words) = (kept.phases.as_mut().and_then(Option::as_mut), &mut kept.words);
        let mut by_words = |quest: Quest<'_>| {
            let words = match words {
                Some(words) => words,
                None => words.insert(Words::new(group.pieces(), families, &chain, context)?),
            };
            memory.insert(context.memory()).adopt(words.bytes)?;
            words.search(families, (&group.pieces().goal, element), quest)
        };
        let Some(phases) = phases else { return run(effort, &mut by_words).map(drop) };
        let is_slow = phases.len() > FEW_PHASES && context.is_limited();
        let has_route = is_slow && allow_incomplete(run(0, &mut by_words))?;
        let by_phases = &mut |quest: Quest<'_>| phases.search(group, families, element, quest);
        if run(if has_route { effort.max(PATIENCE) } else { effort }, by_phases)? {
            Ok(())
        } else {
            run(effort, &mut by_words).map(drop)
        }
    }
}

fn allow_incomplete(found: Result<bool, Halt>) -> Result<bool, Halt> {
    if found == Err(Reason::Incomplete.into()) { Ok(false) } else { found }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        if let Some((shared, kept)) =
            self.context.shared_tables().zip(self.kept.take()).filter(|_| !std::thread::panicking())
        {
            shared.keep_any(kept);
        }
    }
}
