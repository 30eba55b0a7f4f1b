//! Alpha-beta to a depth, with the game's evaluation at the leaves. With chance it is expectiminimax, pruned as in Star1 (Ballard 1983).

use super::analyst::{Analyst, Wanted};
use super::crew::{SHOWN_PLIES, SOLO_WORK, Seat, race};
use super::game::{Game, Successor, by_move};
use super::room::Room;
use super::slots::{Entry, Slots};
use crate::engine::{Analysis, Context, Halt, Meter, Setup};
use crate::puzzle::{Opponent, Score, WON, final_score};
use crate::registry::thread_count;
use crate::{Puzzle, Reason};

/// The search recurses, so it looks no further than this many plies.
pub(crate) const DEEPEST: u32 = 200;
/// Without chance, evaluations lie within this, and wins and losses beyond it.
const GREATEST_EVALUATION: f64 = 1e12;
/// With no limit and no depth, it stops deepening after this many expansions.
const UNLIMITED_WORK: u64 = 10_000;
/// From this depth on, it is worth evaluating moves to order them, and telling other threads of them.
const HIGH: u32 = 3;

/// The least and the greatest score that are proved for a canonical state.
pub(super) type Known<'a, S> = &'a (dyn Fn(&S) -> (Score, Score) + Sync);

#[derive(Clone, Copy)]
struct Estimate {
    least: f64,
    greatest: f64,
    /// `u16::MAX` if no line was cut short.
    depth: u16,
    /// Of the best move, among those of the stored state.
    place: u16,
}

impl Entry for Estimate {
    fn worth(self) -> u32 {
        self.depth.into()
    }
}

pub(crate) struct Lookahead<'a, P: Puzzle, O> {
    game: Game<'a, P, O>,
    table: Slots<'a, P, Estimate>,
    room: Room,
    depth: Option<u32>,
    most_threads: usize,
    expanded: u64,
}

impl<'a, P: Puzzle, O: Opponent<P::State, P::Move>> Lookahead<'a, P, O> {
    pub fn new(game: Game<'a, P, O>, depth: Option<u32>, most_threads: usize) -> Self {
        Self { game, table: Slots::empty(game.puzzle), room: Room::default(), depth, most_threads, expanded: 0 }
    }

    /// The lesser of its own depth and the limit on depth.
    pub(super) fn farthest(&self, context: &Context) -> Option<u64> {
        [self.depth.map(u64::from), context.limits().depth].into_iter().flatten().min()
    }

    /// Looks ever deeper. The first ply takes no notice of the limits, so there is always a move.
    pub(super) fn deepen(
        &mut self,
        root: &P::State,
        known: Known<'_, P::State>,
        context: &Context,
    ) -> Result<Analysis, Halt> {
        let farthest = self.farthest(context).map(|depth| depth.clamp(1, DEEPEST.into()) as u32);
        let (unlimited, began) = (Context::new(Setup::default()), self.expanded);
        let mut analysis = Analysis::unproved(Vec::new(), Reason::Depth);
        for depth in 1..=farthest.unwrap_or(DEEPEST) {
            // The next pass will take a few times the work so far.
            let stores = 2 * (self.expanded - began);
            if depth > 1 && stores >= self.room.due {
                let entries =
                    self.room.enlarge(stores, Slots::<P, Estimate>::bytes_each(self.game.puzzle, root), context);
                _ = entries.map(|entries| self.table.grow(entries));
            }
            let is_shared = depth > 1 && self.expanded - began >= SOLO_WORK;
            let threads = if is_shared { thread_count(context.threads(self.most_threads)) } else { 1 };
            let first = analysis.line.first().copied();
            let (value, place, is_cut) =
                match self.pass((root, first), depth, known, threads, if depth == 1 { &unlimited } else { context }) {
                    Ok(found) => found,
                    Err(Halt::Stopped(reason)) => return Ok(Analysis { stopped: Some(reason), ..analysis }),
                    Err(fault) => return Err(fault),
                };
            let is_decided =
                if self.game.has_chance() { value.abs() >= 1.0 } else { value.abs() > GREATEST_EVALUATION };
            analysis.line = vec![place];
            analysis.evaluation = (self.game.has_chance() || !is_decided).then_some(value + 0.0);
            let has_no_end = farthest.is_none() && !context.is_limited();
            if is_decided || !is_cut || (has_no_end && self.expanded - began >= UNLIMITED_WORK) {
                return Ok(Analysis { stopped: Some(Reason::Incomplete), ..analysis });
            }
        }
        Ok(analysis)
    }

    /// The value, the best move, and whether any line was cut short.
    fn pass(
        &mut self,
        (root, first): (&P::State, Option<usize>),
        depth: u32,
        known: Known<'_, P::State>,
        threads: usize,
        context: &Context,
    ) -> Result<(f64, usize, bool), Halt> {
        let mut expanded = vec![0; threads];
        let found = race(&mut expanded, |seat, expanded| {
            let (game, table, meter) = (self.game, &self.table, context.meter());
            let mut pass = Pass { game, table, known, seat, meter, expanded, scratch: Vec::new(), cuts: 0 };
            let mut levels = Vec::from_iter((0..depth).map(|_| Vec::new()));
            let best = pass.best(root, (f64::NEG_INFINITY, f64::INFINITY), first, 0, &mut levels);
            best.map(|(value, place)| Some((value, place, pass.cuts > 0))).or_else(|halt| halt.map_or(Ok(None), Err))
        });
        self.expanded += expanded.iter().sum::<u64>();
        Ok(found?.ok_or(Reason::Incomplete)?)
    }
}

impl<P: Puzzle, O: Opponent<P::State, P::Move>> Analyst<P::State> for Lookahead<'_, P, O> {
    fn analyse(&mut self, state: &P::State, _: Wanted, context: &Context) -> Result<Analysis, Halt> {
        self.deepen(state, &|_| (-WON, WON), context)
    }

    fn new_game(&mut self) {
        *self = Self::new(self.game, self.depth, self.most_threads);
    }

    fn paces_itself(&self) -> bool {
        self.depth.is_none()
    }
}

/// One thread's search to one depth, which is the number of its levels. It fails with `None` once another thread has the answer.
struct Pass<'a, P: Puzzle, O> {
    game: Game<'a, P, O>,
    table: &'a Slots<'a, P, Estimate>,
    known: Known<'a, P::State>,
    seat: Seat<'a>,
    meter: Meter<'a>,
    expanded: &'a mut u64,
    scratch: Vec<u8>,
    /// Counts the lines that the depth ended.
    cuts: u64,
}

type Levels<S> = [Vec<Successor<S>>];

/// A win or a loss that is so many plies further off. An evaluation stays as it is.
fn later(value: f64, plies: f64) -> f64 {
    if value.abs() > GREATEST_EVALUATION { value - plies * value.signum() } else { value }
}

impl<P: Puzzle, O: Opponent<P::State, P::Move>> Pass<'_, P, O> {
    fn value_of(&self, score: Score) -> f64 {
        let sign = f64::from(score.signum());
        if self.game.has_chance() { sign } else { sign * GREATEST_EVALUATION + f64::from(score) }
    }

    /// Exact within the window, and otherwise a bound.
    fn value(
        &mut self,
        state: &P::State,
        (alpha, beta): (f64, f64),
        ply: usize,
        levels: &mut Levels<P::State>,
    ) -> Result<f64, Option<Halt>> {
        let (bounds, depth) = (self.game.bounds(state), levels.len());
        let known = if (depth > 1 || ply == 1) && bounds.0 < bounds.1 { (self.known)(state) } else { bounds };
        let [least, greatest] = [bounds.0.max(known.0), bounds.1.min(known.1)].map(|score| self.value_of(score));
        if least >= greatest || least >= beta {
            return Ok(least);
        } else if greatest <= alpha {
            return Ok(greatest);
        } else if depth == 0 && !self.game.has_moves(state) {
            return Ok(self.value_of(final_score(self.game.opponent, state)));
        } else if depth == 0 {
            self.cuts += 1;
            self.meter.check().map_err(Halt::from)?;
            return Ok(self
                .game
                .evaluate(state)?
                .clamp(-GREATEST_EVALUATION, GREATEST_EVALUATION)
                .clamp(least, greatest));
        }

        let hash = self.table.hash(state, &mut self.scratch);
        let stored = self.table.get(hash, state, &mut self.scratch);
        if let Some(Estimate { least, greatest, depth: own, .. }) = stored
            && usize::from(own) >= depth
            && (least >= beta || greatest <= alpha || least == greatest)
        {
            self.cuts += u64::from(own < u16::MAX);
            return Ok(if least >= beta { least } else { greatest });
        }
        let (cuts, first) = (self.cuts, stored.map(|stored| stored.place.into()));
        let (value, place) = self.best(state, (alpha, beta), first, ply, levels)?;
        let value = value.clamp(least, greatest);
        let estimate = Estimate {
            least: if value > alpha { value } else { least },
            greatest: if value < beta { value } else { greatest },
            depth: if self.cuts == cuts { u16::MAX } else { depth as u16 },
            place: place as u16,
        };
        self.table.put(hash, state, estimate, &mut self.scratch);
        Ok(value)
    }

    /// The value and the place of the best move. That at place `first` is tried first.
    fn best(
        &mut self,
        state: &P::State,
        (alpha, beta): (f64, f64),
        first: Option<usize>,
        ply: usize,
        levels: &mut Levels<P::State>,
    ) -> Result<(f64, usize), Option<Halt>> {
        if self.seat.is_recalled(0) {
            return Err(None);
        }
        self.meter.expand().map_err(Halt::from)?;
        *self.expanded += 1;
        let is_high = levels.len() >= HIGH as usize;
        let [successors, deeper @ ..] = levels else { unreachable!("a search has some depth") };
        self.list(state, first, is_high, successors)?;

        let is_shared = is_high && !self.seat.is_alone() && ply < SHOWN_PLIES;
        let (mut best, mut put_off) = (None::<(f64, usize)>, Vec::new());
        let (mut moves, mut has_put_off) = (by_move(successors), false);
        while let Some(outcomes) = moves.next().or_else(|| put_off.pop().inspect(|_| has_put_off = true)) {
            let floor = best.map_or(alpha, |best| best.0.max(alpha));
            if is_shared {
                let hash = self.table.hash(&outcomes[0].state, &mut self.scratch);
                if best.is_some() && !has_put_off && self.seat.is_taken(ply, hash) {
                    put_off.insert(0, outcomes);
                    continue;
                }
                self.seat.enter(ply, hash);
            }
            let value = self.mean(outcomes, (floor, beta), ply + 1, deeper)?;
            if is_shared {
                self.seat.leave(ply);
            }
            if best.is_none_or(|best| value > best.0) {
                best = Some((value, outcomes[0].place));
            }
            if value >= beta {
                break;
            }
        }
        Ok(best.unwrap_or_else(|| (self.value_of(final_score(self.game.opponent, state)), 0)))
    }

    /// Lists the successors in the order in which to try them.
    fn list(
        &mut self,
        state: &P::State,
        first: Option<usize>,
        is_high: bool,
        successors: &mut Vec<Successor<P::State>>,
    ) -> Result<(), Halt> {
        let game = self.game;
        successors.clear();
        game.successors(state, successors)?;
        self.meter.generate(successors.len());
        successors.iter_mut().for_each(|next| game.make_stored(&mut next.state));
        if is_high && !game.has_chance() && successors.iter().all(|next| next.rank == 0) {
            for next in successors.iter_mut() {
                let (least, greatest) = game.bounds(&next.state);
                let value = if least == greatest { self.value_of(least) } else { game.evaluate(&next.state)? };
                // The bits of a float, less its sign, are in the order of its size.
                next.rank = (value.abs() as f32).to_bits() as i32 * next.for_mover(value.signum()) as i32;
            }
        }
        successors.sort_by_key(|next| (Some(next.place) != first, std::cmp::Reverse(next.rank)));
        Ok(())
    }

    /// The value of a move for its maker. Each outcome is searched only as far as it could bring the mean into the window.
    fn mean(
        &mut self,
        outcomes: &[Successor<P::State>],
        (alpha, beta): (f64, f64),
        ply: usize,
        levels: &mut Levels<P::State>,
    ) -> Result<f64, Option<Halt>> {
        let (mut sum, mut rest) = (0.0, outcomes.iter().map(|next| next.probability).sum::<f64>());
        for next in outcomes {
            rest = (rest - next.probability).max(0.0);
            let (low, high) = ((alpha - sum - rest) / next.probability, (beta - sum + rest) / next.probability);
            let window = if next.keeps_turn { [low, high] } else { [-high, -low] }.map(|bound| later(bound, -1.0));
            let value = next.for_mover(later(self.value(&next.state, window.into(), ply, levels)?, 1.0));
            sum += next.probability * value;
            if value <= low {
                return Ok(alpha.min(sum + rest));
            } else if value >= high {
                return Ok(beta.max(sum - rest));
            }
        }
        Ok(sum)
    }
}
