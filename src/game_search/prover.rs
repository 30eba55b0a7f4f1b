//! Alpha-beta with a null window: whether a state's score is at least some `beta`.
//!
//! `beta` is a win or a loss in so many plies, and never a draw. It comes one ply nearer with each move, so a search ends even where
//! positions repeat, and no bound depends on the path to its state. A draw is proved when no line was cut short.

use super::crew::{SHOWN_PLIES, Seat};
use super::game::Game;
use super::history::{History, baseline, fold, mark};
use super::sampler::Sampler;
use super::table::{Table, Tag};
use crate::Puzzle;
use crate::engine::{Halt, Meter};
use crate::puzzle::{Opponent, Score, WON, before_move, bounds_before_move, final_score, for_each_move};

/// About how many of a ply's latest states its usual work is the mean of.
const SMOOTHING: u64 = 16;
/// Where states usually take this many expansions, all the moves are looked up before any is searched.
const LOOK_UP_WORK: u64 = 16;
/// Where they take this many, threads avoid searching the same one.
const SHARED_WORK: u64 = 32;

/// A move whose worth is open.
struct Child<S> {
    state: S,
    rank: i32,
    place: u32,
    mark: u64,
    keeps_turn: bool,
}

/// What one thread keeps of each ply.
struct Level<S> {
    children: Vec<Child<S>>,
    /// A moving mean of the expansions that a state here takes, times `SMOOTHING`.
    usual_work: u64,
}

/// What one thread keeps from one search to the next.
pub(super) struct Experience<S> {
    levels: Vec<Level<S>>,
    history: History,
    sampler: Sampler<S>,
    /// Whether the game has ever ranked a move.
    is_ranked: bool,
    scratch: Vec<u8>,
    tags: Vec<Tag>,
    pub expanded: u64,
    pub stored: u64,
}

impl<S: Clone + Eq + std::fmt::Debug> Experience<S> {
    pub fn new() -> Self {
        let (levels, history, sampler, scratch) = (Vec::new(), History::default(), Sampler::new(), Vec::new());
        Self { levels, history, sampler, is_ranked: false, scratch, tags: Vec::new(), expanded: 0, stored: 0 }
    }
}

/// A bound on a state's score: a lower one if it reaches `beta`, and otherwise an upper one.
#[derive(Clone, Copy)]
pub(super) struct Answer {
    pub score: Score,
    /// The move that has it.
    pub place: u32,
}

impl Answer {
    #[inline(always)]
    fn raise(&mut self, score: Score, place: u32) {
        if score > self.score {
            *self = Self { score, place };
        }
    }

    /// Whether a move with these bounds must be searched. If not, it counts here.
    #[inline(always)]
    fn is_open(&mut self, (least, greatest): (Score, Score), beta: Score, place: u32) -> bool {
        let is_open = least < beta && beta <= greatest;
        if !is_open {
            self.raise(if least >= beta { least } else { greatest }, place);
        }
        is_open
    }
}

/// The search was given up: another thread has the answer, the table is to grow, or there is a halt.
struct Recalled;

struct Prover<'a, P: Puzzle, O> {
    game: Game<'a, P, O>,
    table: &'a Table<'a, P, O>,
    seat: Seat<'a>,
    meter: Meter<'a>,
    own: Experience<P::State>,
    /// The count of stores at which the table is to grow.
    most_stored: u64,
    halt: Option<Halt>,
}

/// One thread's part in a test of `root`, which has moves. It is `None` if the thread was recalled.
pub(super) fn test_root<P: Puzzle, O: Opponent<P::State, P::Move>>(
    (game, table): (Game<'_, P, O>, &Table<'_, P, O>),
    (seat, meter, kept): (Seat<'_>, Meter<'_>, &mut Experience<P::State>),
    (root, beta): (&P::State, Score),
    stores: u64,
) -> Result<Option<Answer>, Halt> {
    let mut own = std::mem::replace(kept, Experience::new());
    let mut levels = std::mem::take(&mut own.levels);
    let plies = (WON - beta.abs()) as usize + 2;
    levels.resize_with(plies.max(levels.len()), || Level { children: Vec::new(), usual_work: 0 });
    let mut prover =
        Prover { game, table, seat, meter, most_stored: own.stored.saturating_add(stores), own, halt: None };
    let answer = prover
        .begin(root, beta, 0, &mut levels[0].children)
        .and_then(|best| prover.test_children(best, beta, 0, &mut levels));
    *kept = Experience { levels, ..prover.own };
    prover.halt.map_or(Ok(answer.ok()), Err)
}

/// The `beta` of the state after a move.
#[inline(always)]
fn after_move(beta: Score, keeps_turn: bool) -> Score {
    let nearer = beta + beta.signum();
    if keeps_turn { nearer } else { 1 - nearer }
}

impl<P: Puzzle, O: Opponent<P::State, P::Move>> Prover<'_, P, O> {
    /// Tests a canonical state.
    fn test(
        &mut self,
        state: &P::State,
        beta: Score,
        ply: usize,
        levels: &mut [Level<P::State>],
    ) -> Result<Score, Recalled> {
        let tag = self.table.tag(state, &mut self.own.scratch);
        // The entry is on its way while the moves are listed.
        self.table.prefetch(tag);
        loop {
            match self.test_once((tag, state), beta, ply, levels) {
                Err(Recalled) if self.seat.ends_recall(ply) => {}
                tested => return tested,
            }
        }
    }

    #[inline(always)]
    fn test_once(
        &mut self,
        (tag, state): (Tag, &P::State),
        beta: Score,
        ply: usize,
        levels: &mut [Level<P::State>],
    ) -> Result<Score, Recalled> {
        let before = self.own.expanded;
        let closed = self.begin(state, beta, ply, &mut levels[0].children)?;
        if closed.score >= beta || levels[0].children.is_empty() {
            return Ok(closed.score);
        }
        match self.table.get(tag, state, &mut self.own.scratch) {
            (least, _) if least >= beta => return Ok(least),
            (_, greatest) if greatest < beta => return Ok(greatest),
            _ => {}
        }
        let is_shown = self.is_shown(ply, &levels[0]);
        if is_shown {
            self.seat.enter(ply, tag.bits());
        }
        let tested = self.test_children(closed, beta, ply, levels);
        if is_shown {
            self.seat.leave(ply);
        }
        let (score, work, usual) = (tested?.score, self.own.expanded - before, &mut levels[0].usual_work);
        *usual = *usual - *usual / SMOOTHING + work;
        self.table.put((tag, state), score, score < beta, work, &mut self.own.scratch);
        self.own.stored += 1;
        if self.own.stored >= self.most_stored {
            self.seat.recall_all();
        }
        if is_shown {
            self.seat.finish(ply, tag.bits());
        }
        Ok(score)
    }

    /// Whether a state at this ply is worth telling other threads about.
    #[inline(always)]
    fn is_shown(&self, ply: usize, level: &Level<P::State>) -> bool {
        !self.seat.is_alone() && ply < SHOWN_PLIES && level.usual_work >= SMOOTHING * SHARED_WORK
    }

    /// Improves on `best` by the open moves of the first level.
    #[inline(always)]
    fn test_children(
        &mut self,
        mut best: Answer,
        beta: Score,
        ply: usize,
        levels: &mut [Level<P::State>],
    ) -> Result<Answer, Recalled> {
        let [Level { children, usual_work }, deeper @ ..] = levels else { unreachable!("each ply has a level") };
        if ply == 0 || (*usual_work >= SMOOTHING * LOOK_UP_WORK && children.len() > 1) {
            self.look_up(children, beta, &mut best);
        }
        let is_shared = children.len() > 1 && self.is_shown(ply + 1, &deeper[0]);
        // The moves before `tried` have failed, and those from `fresh` on have been put off once.
        let (mut tried, mut fresh, mut rivals) = (0, children.len(), 0);
        while best.score < beta && tried < children.len() {
            let first = (tried + 1..fresh)
                .fold(tried, |first, other| if children[other].rank > children[first].rank { other } else { first });
            children.swap(tried, first);
            let Child { state, keeps_turn, place, mark, .. } = &mut children[tried];
            self.game.make_stored(state);
            if is_shared
                && (1..fresh).contains(&tried)
                && self.seat.is_taken(ply + 1, self.table.tag(state, &mut self.own.scratch).bits())
            {
                fresh -= 1;
                children.swap(tried, fresh);
                continue;
            }
            let score = before_move(self.test(state, after_move(beta, *keeps_turn), ply + 1, deeper)?, *keeps_turn);
            best.raise(score, *place);
            if !self.own.is_ranked && score >= beta && rivals > 0 {
                self.own.history.reward(*mark, rivals as i32);
                children[..rivals].iter().for_each(|rival| self.own.history.reward(rival.mark, -1));
            } else if !self.own.is_ranked && score > 2 - WON {
                // A move that loses at once says nothing about the same move elsewhere.
                children[rivals].mark = *mark;
                rivals += 1;
            }
            tried += 1;
        }
        Ok(best)
    }

    /// Drops the moves that the table decides. One may be known to do already, which is an enhanced transposition cutoff.
    #[inline(never)]
    fn look_up(&mut self, children: &mut Vec<Child<P::State>>, beta: Score, best: &mut Answer) {
        let (table, Experience { tags, scratch, .. }) = (self.table, &mut self.own);
        tags.clear();
        for child in children.iter_mut() {
            self.game.make_stored(&mut child.state);
            let tag = table.tag(&child.state, scratch);
            table.prefetch(tag);
            tags.push(tag);
        }
        let mut tags = tags.iter();
        children.retain(|child| {
            let known = tags.next().map_or((-WON, WON), |&tag| table.get(tag, &child.state, scratch));
            best.is_open(bounds_before_move(known, child.keeps_turn), beta, child.place)
        });
    }

    /// Counts a state, and expands it.
    #[inline(always)]
    fn begin(
        &mut self,
        state: &P::State,
        beta: Score,
        ply: usize,
        children: &mut Vec<Child<P::State>>,
    ) -> Result<Answer, Recalled> {
        if self.seat.is_recalled(ply) {
            return Err(Recalled);
        }
        let counted = self.meter.expand().map_err(Halt::from);
        if let Err(halt) = counted.and_then(|()| self.own.sampler.visit(self.game, state, &self.meter)) {
            self.halt = Some(halt);
            self.seat.recall_all();
            return Err(Recalled);
        }
        self.own.expanded += 1;
        Ok(self.expand(state, beta, children))
    }

    /// Lists the moves whose worth is open, and returns the best of the others.
    #[inline(never)]
    fn expand(&mut self, from: &P::State, beta: Score, children: &mut Vec<Child<P::State>>) -> Answer {
        let (game @ Game { puzzle, opponent }, own) = (self.game, &mut self.own);
        let (side, is_ranked, is_last_ply) = (opponent.turn(from), own.is_ranked, beta >= WON - 1 || beta <= 2 - WON);
        let (mut best, mut count, mut first_folds) = (Answer { score: -WON, place: 0 }, 0, [0; 3]);
        children.clear();
        for_each_move(
            puzzle,
            from,
            #[inline(always)]
            |mv, state| {
                let place = count;
                count += 1;
                if best.score >= beta {
                    return;
                }
                let keeps_turn = opponent.turn(&state) == side;
                let mut bounds = game.bounds(&state);
                if is_last_ply && bounds.0 < bounds.1 {
                    // Only a game that is over for lack of moves could still count.
                    bounds = match game.has_moves(&state) {
                        true => (bounds.0.max(1 - WON), bounds.1.min(WON - 1)),
                        false => [final_score(opponent, &state); 2].into(),
                    };
                }
                let mark = if is_ranked { 0 } else { fold(&state) };
                if !is_ranked && let Some(first) = first_folds.get_mut(place as usize) {
                    *first = mark;
                }
                if best.is_open(bounds_before_move(bounds, keeps_turn), beta, place) {
                    children.push(Child { rank: opponent.rank(from, &mv, &state), state, place, mark, keeps_turn });
                }
            },
        );
        self.meter.generate(count as usize);
        if !is_ranked && best.score < beta && children.len() > 1 {
            let baseline = baseline(from, &first_folds[..count.min(3) as usize]);
            for child in children {
                own.is_ranked |= child.rank != 0;
                child.mark = mark(child.mark ^ baseline, side);
                child.rank = child.rank.saturating_add(own.history.merit(child.mark));
            }
        }
        if count == 0 { Answer { score: final_score(opponent, from), place: 0 } } else { best }
    }
}
