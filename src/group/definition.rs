//! A goal and its moves, and what is worked out from them when it is first needed.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};

use super::automaton::Automaton;
use super::chain::{Chain, Patience, Stopped};
use super::families::{Families, Subgroup};
use super::lift::{Lift, Obstacle, lift};
use super::permutation::{Permutation, inverse, is_even};
use super::pieces::Pieces;
use crate::machine::{HashSet, lock};
use crate::puzzle::Pruning;

/// A goal, and moves that each rearrange the squares in a fixed way. Copies share what has been worked out.
///
/// A piece with several orientations is a square for each, as a cube's corner is three stickers. Squares with the same
/// label are interchangeable. How the squares are numbered changes no search.
///
/// ```
/// use puzzle_search::group::{Obstacle, PermutationGroup};
///
/// let rings = PermutationGroup::new(b"abcd", vec![vec![1, 2, 0, 3], vec![0, 2, 3, 1]])?;
/// assert_eq!(rings.obstacle(b"badc", &|| false), None);
/// assert_eq!(rings.obstacle(b"bacd", &|| false), Some(Obstacle::OutsideGroup));
/// # Ok::<(), puzzle_search::group::GroupError>(())
/// ```
#[derive(Clone)]
pub struct PermutationGroup {
    shared: Arc<Shared>,
    /// The chain of subgroups, if the user gave one.
    pub(crate) phases: Option<Vec<Subgroup>>,
}

struct Shared {
    goal: Vec<u16>,
    moves: Vec<Permutation>,
    is_reversible: bool,
    pieces: OnceLock<Arc<Pieces>>,
    families: OnceLock<Option<Families>>,
    automaton: OnceLock<Option<Automaton>>,
    /// `Some(None)` once it is known to be too large.
    chain: Mutex<Option<Option<Arc<Chain>>>>,
}

/// What is wrong with the description of a [`PermutationGroup`]. Moves and phases count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GroupError {
    /// It is beyond [`PermutationGroup::MOST_SQUARES`] or [`PermutationGroup::MOST_MOVES`].
    #[error("the puzzle has too many squares or moves")]
    TooLarge,
    /// This move does not name each square once.
    #[error("move {0} does not name each of the goal's squares once")]
    BadMove(usize),
    /// In this phase, the permutation at this place is not a move or a power of one.
    #[error("in phase {0}, permutation {1} is no power of a move")]
    NoPower(usize, usize),
    /// This phase has a move that those of the phase before cannot make.
    #[error("phase {0} is no subgroup of the one before it")]
    NoSubgroup(usize),
}

impl PermutationGroup {
    /// The most squares: 1,024.
    pub const MOST_SQUARES: usize = 1 << 10;
    /// The most moves: 65,536.
    pub const MOST_MOVES: usize = 1 << 16;

    /// The puzzle with these labels in its goal. A move lists, for each square, the square whose label it receives.
    pub fn new<L: Copy + Into<u16>>(goal: &[L], moves: Vec<Vec<u16>>) -> Result<Self, GroupError> {
        if goal.len() > Self::MOST_SQUARES || moves.len() > Self::MOST_MOVES {
            return Err(GroupError::TooLarge);
        } else if let Some(mv) = moves.iter().position(|sources| !is_permutation(sources, goal.len())) {
            return Err(GroupError::BadMove(mv));
        }
        let known: HashSet<_> = moves.iter().collect();
        let shared = Shared {
            is_reversible: moves.iter().all(|sources| known.contains(&inverse(sources))),
            goal: widened(goal),
            moves,
            pieces: OnceLock::new(),
            families: OnceLock::new(),
            automaton: OnceLock::new(),
            chain: Mutex::new(None),
        };
        Ok(Self { shared: Arc::new(shared), phases: None })
    }

    /// Gives [`Phases`](crate::engines::Phases) its chain of ever smaller subgroups, which it otherwise derives. Each is
    /// a list of moves or powers of moves, and these bring their own powers.
    pub fn with_phases(self, phases: &[Vec<Vec<u16>>]) -> Result<Self, GroupError> {
        let (pieces, families) = (self.pieces(), self.families().ok_or(GroupError::TooLarge)?);
        let (mut subgroups, mut last) = (Vec::new(), None::<Chain>);
        for (phase, given) in phases.iter().enumerate() {
            if let Some(place) = given.iter().position(|sources| !is_permutation(sources, self.goal().len())) {
                return Err(GroupError::NoPower(phase, place));
            }
            let moves: Vec<_> = given.iter().map(|sources| pieces.reduce(sources)).collect();
            subgroups.push(families.allowing(&moves).map_err(|place| GroupError::NoPower(phase, place))?);
            if last.is_some_and(|last| !moves.iter().all(|sources| last.contains(sources))) {
                return Err(GroupError::NoSubgroup(phase));
            }
            let mut chain = Chain::new(pieces, &moves, &|| false).map_err(|_| GroupError::TooLarge)?;
            if phase + 1 < phases.len() {
                chain.prove(&moves, &|| false).map_err(|_| GroupError::TooLarge)?;
            }
            last = Some(chain);
        }
        Ok(Self { phases: Some(subgroups), ..self })
    }

    /// The label on each square of the goal.
    pub fn goal(&self) -> &[u16] {
        &self.shared.goal
    }

    /// The moves, in the order in which they were given.
    pub fn moves(&self) -> &[Vec<u16>] {
        &self.shared.moves
    }

    /// Whether the inverse of each move is a move.
    pub fn is_reversible(&self) -> bool {
        self.shared.is_reversible
    }

    /// For [`Puzzle::pruning`](crate::Puzzle::pruning), where a move is its place in the list. It rules out the sequences that
    /// cancel or commute, among at most 256 moves.
    #[inline]
    pub fn pruning(&self) -> Option<&impl Pruning<u16>> {
        self.shared.automaton.get_or_init(|| Automaton::new(self.moves())).as_ref()
    }

    /// Why no moves solve a position, if that can be proved. It is for [`Puzzle::is_unsolvable`](crate::Puzzle::is_unsolvable),
    /// where `must_stop` is [`engine::must_stop`](crate::engine::must_stop).
    ///
    /// It may miss an obstacle among many like pieces, or if the group is larger than all the orders of 500 pieces.
    ///
    /// # Panics
    ///
    /// If the position has fewer squares than the goal.
    pub fn obstacle<L: Copy + Into<u16>>(&self, labels: &[L], must_stop: &dyn Fn() -> bool) -> Option<Obstacle> {
        match self.pieces().read(&widened(labels)).map(|labels| self.lift(&labels, must_stop)) {
            Err(square) => Some(Obstacle::Stranded(square)),
            Ok(Lift::Impossible(obstacle)) => Some(obstacle),
            Ok(_) => None,
        }
    }

    pub(crate) fn pieces(&self) -> &Arc<Pieces> {
        self.shared.pieces.get_or_init(|| Arc::new(Pieces::new(self.goal(), self.moves())))
    }

    pub(crate) fn families(&self) -> Option<&Families> {
        self.shared.families.get_or_init(|| Families::new(&self.pieces().moves)).as_ref()
    }

    /// The chain of the [`pieces`](Self::pieces). One that is stopped is dropped, since the search may need its memory.
    pub(crate) fn chain(&self, must_be_whole: bool, must_stop: Patience<'_>) -> Result<Arc<Chain>, Stopped> {
        let (mut kept, pieces) = (lock(&self.shared.chain), self.pieces());
        let build = |known: Option<Option<Arc<Chain>>>| {
            let new = || Chain::new(pieces, &pieces.moves, must_stop).map(Arc::new);
            let mut chain = known.map_or_else(new, |known| known.ok_or(Stopped))?;
            if must_be_whole && !chain.is_proved_whole {
                Arc::make_mut(&mut chain).prove(&pieces.moves, must_stop)?;
            }
            Ok(chain)
        };
        let built = build(kept.take());
        *kept = (built.is_ok() || !must_stop()).then(|| built.as_ref().ok().cloned());
        built
    }

    /// `labels` are those of the [`pieces`](Self::pieces).
    pub(crate) fn lift(&self, labels: &[u16], must_stop: Patience<'_>) -> Lift {
        let pieces = self.pieces();
        let attempt = |must_be_whole| match self.chain(must_be_whole, must_stop) {
            Ok(chain) => lift(&chain, &pieces.goal, labels, must_stop),
            // The usual obstacle in a group that is too large for a chain.
            Err(Stopped)
                if pieces.are_distinct() && !is_even(labels) && pieces.moves.iter().all(|sources| is_even(sources)) =>
            {
                Lift::Impossible(Obstacle::OutsideGroup)
            }
            Err(Stopped) => Lift::Unknown,
        };
        match attempt(false) {
            Lift::Impossible(_) => attempt(true),
            lifted => lifted,
        }
    }
}

fn widened<L: Copy + Into<u16>>(labels: &[L]) -> Vec<u16> {
    labels.iter().map(|&label| label.into()).collect()
}

fn is_permutation(sources: &[u16], squares: usize) -> bool {
    let mut is_named = vec![false; squares];
    let is_new = |&source: &u16| is_named.get_mut(usize::from(source)).is_some_and(|was| !std::mem::replace(was, true));
    sources.len() == squares && sources.iter().all(is_new)
}

impl PartialEq for PermutationGroup {
    fn eq(&self, other: &Self) -> bool {
        let is_same = || self.goal() == other.goal() && self.moves() == other.moves();
        (Arc::ptr_eq(&self.shared, &other.shared) || is_same()) && self.phases == other.phases
    }
}

impl fmt::Debug for PermutationGroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PermutationGroup").field("goal", &self.goal()).field("moves", &self.moves()).finish()
    }
}
