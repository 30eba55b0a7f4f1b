//! A puzzle that maximises, as one that minimises. Engines only ever see the latter.
//!
//! Each state carries the *rank* of what has been earned so far, which is lower for a greater reward. The move into a goal costs
//! that rank, and all others are free. The heuristic is the rank of the reward so far plus the bound. So the cheapest route is the one
//! that earns the most, rewards may be negative, and the bound need not be consistent.
//!
//! Two ways to one state that have earned differently are two states here. A [`Dominance`] drops the poorer.

use std::borrow::Cow;
use std::fmt;
use std::hash::Hash;
use std::sync::OnceLock;

use super::{Error, Halt, Route, bad_reward};
use crate::puzzle::{Amount, Arithmetic, Dominance, Features, Key, MoveSink, Symmetry, add_reward, price, starts_of};
use crate::{Cost, Moves, Puzzle};

/// The rank of the whole number 0.
const MIDDLE: i128 = 1 << 62;
/// The rank of a bound that says nothing.
const UNBOUNDED: Key = 0;
/// That of a start which is a goal, beside other starts. It needs a move to pay for its rank.
const UNPAID: Key = Key::MAX;

/// `None` for a whole number that is too far from 0, and for NaN.
#[inline(always)]
fn rank_of(reward: Amount) -> Option<Key> {
    match reward {
        Amount::Integer(whole) => (whole.unsigned_abs() < MIDDLE as u128).then(|| (MIDDLE - whole) as Key),
        // Adding 0 turns a negative zero into the other.
        Amount::Float(value) => (!value.is_nan()).then(|| flip((value + 0.0).to_bits())),
    }
}

/// Makes the bits of floats sort from the greatest down. It is its own inverse.
#[inline(always)]
fn flip(bits: u64) -> u64 {
    if bits >> 63 == 0 { bits ^ (u64::MAX >> 1) } else { bits }
}

/// The reward of a rank, or [`Cost::INFINITE`] if a `C` cannot hold it.
#[inline(always)]
pub(crate) fn reward_of<C: Cost>(rank: Key) -> C {
    C::from_amount(match (rank, C::IS_INTEGER) {
        (UNBOUNDED, _) => return C::INFINITE,
        (_, true) => Amount::Integer(MIDDLE - i128::from(rank)),
        (_, false) => Amount::Float(f64::from_bits(flip(rank))),
    })
}

/// A state, with the rank of what was earned on the way to it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Earning<S> {
    state: S,
    rank: Key,
}

/// Errors name the puzzle's own state.
impl<S: fmt::Debug> fmt::Debug for Earning<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state.fmt(f)
    }
}

/// The route of a [`Regret`].
pub(crate) type RankedRoute<S, M> = Route<Earning<S>, Option<M>, Key>;

/// The same route in the puzzle's own terms.
pub(crate) fn rewarded_route<S, M, C: Cost>(route: RankedRoute<S, M>) -> Route<S, M, C> {
    let cost = reward_of(route.states[route.moves.len()].rank);
    let paid = route.states.into_iter().filter(|earning| earning.rank != UNPAID);
    let states = paid.map(|earning| earning.state).collect();
    Route { states, moves: route.moves.into_iter().flatten().collect(), cost }
}

pub(crate) struct Regret<'a, P> {
    pub puzzle: &'a P,
    /// A reward or a bound that has no rank. An engine is stopped by a cost that it cannot add, and this is the true error.
    fault: OnceLock<Halt>,
}

impl<'a, P: Puzzle> Regret<'a, P> {
    pub fn new(puzzle: &'a P) -> Self {
        Self { puzzle, fault: OnceLock::new() }
    }

    pub fn check(&self) -> Result<(), Halt> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    /// The `starts`, where nothing has been earned.
    pub fn begin_at(&self, starts: &[P::State]) -> Vec<Earning<P::State>> {
        let begin = |start: &P::State| {
            let is_unpaid = starts.len() > 1 && self.puzzle.is_goal(start);
            Earning { state: start.clone(), rank: if is_unpaid { UNPAID } else { Self::nothing() } }
        };
        starts.iter().map(begin).collect()
    }

    fn nothing() -> Key {
        rank_of(P::Cost::ZERO.amount()).unwrap_or(UNBOUNDED)
    }

    /// The rank of what has been earned plus the `estimate`, unless that is infinite.
    #[inline(always)]
    fn rank_with(&self, earning: &Earning<P::State>, estimate: P::Cost) -> Option<Key> {
        let total = match (reward_of::<P::Cost>(earning.rank).amount(), estimate.amount()) {
            _ if estimate == P::Cost::INFINITE => return None,
            (Amount::Integer(earned), Amount::Integer(more)) => {
                Amount::Integer(earned.saturating_add(more).max(1 - MIDDLE))
            }
            (Amount::Float(earned), Amount::Float(more)) if !more.is_nan() => Amount::Float(earned + more),
            _ => {
                let why = format!("the bound or the guess at {earning:?} is not a number");
                self.fault.get_or_init(|| Error::BadCost(why).into());
                return None;
            }
        };
        rank_of(total)
    }
}

impl<P: Puzzle> Puzzle for Regret<'_, P> {
    type State = Earning<P::State>;
    /// `None` pays for a start that is a goal.
    type Move = Option<P::Move>;
    type Cost = Key;

    fn start(&self) -> Self::State {
        self.begin_at(&starts_of(self.puzzle)).swap_remove(0)
    }

    fn other_starts(&self) -> Vec<Self::State> {
        self.begin_at(&starts_of(self.puzzle)).split_off(1)
    }

    #[inline(always)]
    fn moves(&self, Earning { state, rank }: &Self::State, out: &mut impl Moves<Self::Move, Self::State>) {
        if *rank == UNPAID {
            std::hint::cold_path();
            return out.add_with_cost(None, Earning { state: state.clone(), rank: Self::nothing() }, Self::nothing());
        }
        let earned = reward_of::<P::Cost>(*rank);
        let pass_on = std::convert::identity(
            #[inline(always)]
            |mv, next: Cow<'_, P::State>, given| {
                let reward = price(self.puzzle, (state, &mv, &next), given);
                let (rank, cost) = match add_reward(earned, reward).and_then(|total| rank_of(total.amount())) {
                    Some(rank) => (rank, if self.puzzle.is_goal(&next) { rank } else { 0 }),
                    None => {
                        self.fault.get_or_init(|| bad_reward(earned, reward, state));
                        (*rank, Key::INFINITE)
                    }
                };
                out.add_with_cost(Some(mv), Earning { state: next.into_owned(), rank }, cost);
            },
        );
        self.puzzle.moves(state, &mut MoveSink(pass_on));
    }

    #[inline(always)]
    fn is_goal(&self, earning: &Self::State) -> bool {
        earning.rank != UNPAID && self.puzzle.is_goal(&earning.state)
    }

    #[inline(always)]
    fn heuristic(&self, earning: &Self::State) -> Key {
        if self.puzzle.is_goal(&earning.state) {
            return 0;
        }
        self.rank_with(earning, self.puzzle.heuristic(&earning.state)).unwrap_or(UNBOUNDED)
    }

    /// With nothing better to go by, the state that has earned the most looks best.
    #[inline(always)]
    fn guess(&self, earning: &Self::State) -> Key {
        if self.puzzle.is_goal(&earning.state) {
            return 0;
        }
        self.rank_with(earning, self.puzzle.guess(&earning.state)).unwrap_or(earning.rank)
    }

    fn is_unsolvable(&self, earning: &Self::State) -> bool {
        self.puzzle.is_unsolvable(&earning.state)
    }

    fn heap_bytes(&self, earning: &Self::State) -> usize {
        self.puzzle.heap_bytes(&earning.state)
    }

    fn symmetry(&self) -> Option<&impl Symmetry<Self::State>> {
        self.puzzle.symmetry().map(|_| self)
    }

    fn dominance(&self) -> Option<&impl Dominance<Self::State>> {
        Some(self)
    }

    fn features(&self) -> Option<&impl Features<Self::State>> {
        self.puzzle.features().map(|_| self)
    }
}

impl<P: Puzzle> Symmetry<Earning<P::State>> for Regret<'_, P> {
    fn canonical(&self, earning: &Earning<P::State>) -> Earning<P::State> {
        let form = self.puzzle.symmetry().map_or_else(|| earning.state.clone(), |own| own.canonical(&earning.state));
        Earning { state: form, rank: earning.rank }
    }

    fn canonicalize(&self, earning: &mut Earning<P::State>) {
        self.puzzle.symmetry().inspect(|own| own.canonicalize(&mut earning.state));
    }
}

impl<P: Puzzle> Dominance<Earning<P::State>> for Regret<'_, P> {
    #[inline(always)]
    fn key(&self, Earning { state, rank }: &Earning<P::State>) -> impl Hash + Eq {
        self.puzzle.dominance().filter(|_| *rank != UNPAID).map(|own| own.key(state)).ok_or(state)
    }

    #[inline(always)]
    fn dominates(&self, earning: &Earning<P::State>, other: &Earning<P::State>) -> bool {
        self.puzzle.dominance().is_none_or(|own| own.dominates(&earning.state, &other.state))
    }

    #[inline(always)]
    fn standing(&self, earning: &Earning<P::State>, _: Key) -> Key {
        earning.rank
    }
}

impl<P: Puzzle> Features<Earning<P::State>> for Regret<'_, P> {
    fn fact_count(&self) -> usize {
        self.puzzle.features().map_or(0, Features::fact_count)
    }

    fn facts(&self, earning: &Earning<P::State>, out: &mut Vec<u32>) {
        self.puzzle.features().inspect(|own| own.facts(&earning.state, out));
    }
}

#[test]
fn ranks_fall_as_rewards_rise_and_give_them_back() {
    fn agree<C: Cost>(rising: &[C]) {
        let ranks = Vec::from_iter(rising.iter().map(|reward| rank_of(reward.amount()).unwrap()));
        assert!(ranks.is_sorted_by(|a, b| a > b) && ranks.iter().all(|rank| (1..Key::MAX - 1).contains(rank)));
        assert_eq!(Vec::from_iter(ranks.into_iter().map(reward_of::<C>)), rising);
    }
    agree::<i64>(&[1 - (1 << 62), -1, 0, 1, (1 << 62) - 1]);
    agree::<u8>(&[0, 1, 254]);
    agree::<f32>(&[f32::MIN, -0.1, 0.0, 1e-45, f32::MAX]);
    agree::<f64>(&[f64::NEG_INFINITY, f64::MIN, -5e-324, 0.0, 5e-324, 0.1, f64::MAX]);
    assert_eq!((rank_of((1u64 << 62).amount()), rank_of((-0f64).amount())), (None, rank_of(0f64.amount())));
}
