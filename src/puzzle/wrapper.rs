//! A puzzle made from another, which keeps whatever stays true.

use std::borrow::Cow;

use super::{
    Abstraction, Chance, Dense, Dominance, Features, Fingerprint, Given, Jumps, Labels, MoveSink, Moves, Network,
    Opponent, Packing, Permutations, Pruning, Puzzle, Reverse, Subgoals, Symmetry,
};

type State<W> = <<W as Wrapper>::Inner as Puzzle>::State;
type Move<W> = <<W as Wrapper>::Inner as Puzzle>::Move;
type Cost<W> = <<W as Wrapper>::Inner as Puzzle>::Cost;

/// How a [`Wrapper`]'s moves, costs and goals compare with those of the puzzle that it wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rules {
    /// They may differ in any way.
    Changed,
    /// It only takes moves or goals away, or raises costs, or lowers rewards. The heuristic, `is_unsolvable` and the dense index stay true.
    Harder,
    /// They are the same, so every capability stays true.
    Same,
}

/// A change to another puzzle. [`Wrapped`] makes it a [`Puzzle`].
///
/// Each method is that of `Puzzle`, and by default asks the inner puzzle, if the answer is sure to stay true.
/// [`RULES`](Wrapper::RULES) decides that. To keep any other capability, override its method.
///
/// | `RULES` | what carries over |
/// | --- | --- |
/// | `Changed`, the default | the starts, moves, goals and costs that you do not override; `guess`, `heap_bytes`, `chance`, `packing` and `features`; of an `opponent`, all but its `bounds` and `key` |
/// | `Harder` | also `heuristic`, `is_unsolvable` and `dense` |
/// | `Same` | everything |
///
/// If the inner puzzle adds its moves [with their costs](Moves::add_with_cost), `cost` is not asked about them. To change
/// or filter such moves, override `moves`, list them by [`for_each_move_with_cost`](super::for_each_move_with_cost), and add each with its cost.
///
/// ```
/// use puzzle_search::puzzle::{Rules, Wrapped, Wrapper, from_fn};
/// use puzzle_search::{Puzzle, engines::Dijkstra, solve};
///
/// /// The same puzzle with a toll on each odd state.
/// struct Tolls<P>(P);
///
/// impl<P: Puzzle<State = u32, Cost = u32>> Wrapper for Tolls<P> {
///     type Inner = P;
///     const RULES: Rules = Rules::Harder;
///
///     fn inner(&self) -> &P {
///         &self.0
///     }
///     fn cost(&self, from: &u32, mv: &P::Move, to: &u32) -> u32 {
///         self.0.cost(from, mv, to) + to % 2 * 10
///     }
/// }
///
/// let puzzle = Wrapped(Tolls(from_fn(&0, |&n| [n + 3, n + 2], |&n| n == 6)));
/// assert_eq!(solve(&puzzle, Dijkstra::default())?.route()?.states, [0, 2, 4, 6]);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub trait Wrapper: Sync {
    /// The puzzle that is wrapped.
    type Inner: Puzzle;

    /// What this wrapper does to the moves, the costs and the goals.
    const RULES: Rules = Rules::Changed;

    /// That puzzle.
    fn inner(&self) -> &Self::Inner;

    /// See [`Puzzle::start`].
    fn start(&self) -> State<Self> {
        self.inner().start()
    }

    /// See [`Puzzle::other_starts`].
    fn other_starts(&self) -> Vec<State<Self>> {
        self.inner().other_starts()
    }

    /// See [`Puzzle::moves`].
    #[inline(always)]
    fn moves(&self, state: &State<Self>, out: &mut impl Moves<Move<Self>, State<Self>>) {
        self.inner().moves(state, out);
    }

    /// See [`Puzzle::is_goal`].
    fn is_goal(&self, state: &State<Self>) -> bool {
        self.inner().is_goal(state)
    }

    /// See [`Puzzle::cost`].
    fn cost(&self, from: &State<Self>, mv: &Move<Self>, to: &State<Self>) -> Cost<Self> {
        self.inner().cost(from, mv, to)
    }

    /// See [`Puzzle::dearest_move`].
    fn dearest_move(&self) -> Option<Cost<Self>> {
        self.inner().dearest_move().filter(|_| Self::RULES == Rules::Same)
    }

    /// See [`Puzzle::heuristic`].
    fn heuristic(&self, state: &State<Self>) -> Cost<Self> {
        match (Self::RULES, Self::Inner::MAXIMIZE) {
            (Rules::Changed, false) => super::Cost::ZERO,
            (Rules::Changed, true) => super::Cost::INFINITE,
            _ => self.inner().heuristic(state),
        }
    }

    /// See [`Puzzle::heuristic_after`]. The default is this wrapper's own `heuristic`, which is right whether or not
    /// you override that.
    fn heuristic_after(
        &self,
        from: &State<Self>,
        estimate: Cost<Self>,
        mv: &Move<Self>,
        to: &State<Self>,
    ) -> Cost<Self> {
        let _ = (from, estimate, mv);
        self.heuristic(to)
    }

    /// See [`Puzzle::guess`].
    fn guess(&self, state: &State<Self>) -> Cost<Self> {
        self.inner().guess(state)
    }

    /// See [`Puzzle::is_unsolvable`].
    fn is_unsolvable(&self, state: &State<Self>) -> bool {
        Self::RULES != Rules::Changed && self.inner().is_unsolvable(state)
    }

    /// See [`Puzzle::is_reversible`].
    fn is_reversible(&self) -> bool {
        Self::RULES == Rules::Same && self.inner().is_reversible()
    }

    /// See [`Puzzle::heap_bytes`].
    fn heap_bytes(&self, state: &State<Self>) -> usize {
        self.inner().heap_bytes(state)
    }

    /// See [`Puzzle::chance`].
    fn chance(&self) -> Option<&impl Chance<State<Self>, Move<Self>>> {
        self.inner().chance()
    }

    /// See [`Puzzle::opponent`].
    fn opponent(&self) -> Option<&impl Opponent<State<Self>, Move<Self>>> {
        self.inner().opponent()
    }

    /// See [`Puzzle::dense`].
    fn dense(&self) -> Option<&impl Dense<State<Self>>> {
        self.inner().dense().filter(|_| Self::RULES != Rules::Changed)
    }

    /// See [`Puzzle::packing`].
    fn packing(&self) -> Option<&impl Packing<State<Self>>> {
        self.inner().packing()
    }

    /// See [`Puzzle::symmetry`].
    fn symmetry(&self) -> Option<&impl Symmetry<State<Self>>> {
        self.inner().symmetry().filter(|_| Self::RULES == Rules::Same)
    }

    /// See [`Puzzle::dominance`].
    fn dominance(&self) -> Option<&impl Dominance<State<Self>>> {
        self.inner().dominance().filter(|_| Self::RULES == Rules::Same)
    }

    /// See [`Puzzle::reverse`].
    fn reverse(&self) -> Option<&impl Reverse<State<Self>, Move<Self>>> {
        self.inner().reverse().filter(|_| Self::RULES == Rules::Same)
    }

    /// See [`Puzzle::features`].
    fn features(&self) -> Option<&impl Features<State<Self>>> {
        self.inner().features()
    }

    /// See [`Puzzle::abstraction`].
    fn abstraction(&self) -> Option<&impl Abstraction<State<Self>, Move<Self>, Cost<Self>>> {
        self.inner().abstraction().filter(|_| Self::RULES == Rules::Same)
    }

    /// See [`Puzzle::labels`].
    fn labels(&self) -> Option<&impl Labels<State<Self>>> {
        self.inner().labels().filter(|_| Self::RULES == Rules::Same)
    }

    /// See [`Puzzle::permutations`].
    fn permutations(&self) -> Option<&impl Permutations<State<Self>>> {
        self.inner().permutations().filter(|_| Self::RULES == Rules::Same)
    }

    /// See [`Puzzle::pruning`].
    fn pruning(&self) -> Option<&impl Pruning<Move<Self>>> {
        self.inner().pruning().filter(|_| Self::RULES == Rules::Same)
    }

    /// See [`Puzzle::jumps`].
    fn jumps(&self) -> Option<&impl Jumps<State<Self>, Move<Self>, Cost<Self>>> {
        self.inner().jumps().filter(|_| Self::RULES == Rules::Same)
    }

    /// See [`Puzzle::network`].
    fn network(&self) -> Option<&impl Network<State<Self>>> {
        self.inner().network().filter(|_| Self::RULES == Rules::Same)
    }

    /// See [`Puzzle::subgoals`].
    fn subgoals(&self) -> Option<&impl Subgoals<State<Self>, Move<Self>, Cost<Self>>> {
        self.inner().subgoals().filter(|_| Self::RULES == Rules::Same)
    }

    /// See [`Puzzle::fingerprint`].
    fn fingerprint(&self) -> Option<Fingerprint> {
        self.inner().fingerprint().filter(|_| Self::RULES == Rules::Same)
    }
}

/// A [`Wrapper`] as a [`Puzzle`].
#[derive(Clone, Copy, Debug)]
pub struct Wrapped<W>(pub W);

/// Panics for a wrapper that loses the costs which come with the inner moves, or whose `cost` those would hide. Either would
/// give wrong answers in silence.
fn must_keep_given_costs<W: Wrapper>(wrapper: &W, start: &State<W>) {
    type Visit<'v, W> = &'v mut dyn FnMut(Move<W>, Cow<'_, State<W>>, Given);
    let given_by = |list: &dyn Fn(Visit<'_, W>)| {
        let mut moves = Vec::new();
        list(&mut |mv, to, given| moves.push((mv, to.into_owned(), !matches!(given, Given::Nothing))));
        moves
    };
    let inner = wrapper.inner();
    if wrapper.is_goal(start) || inner.is_goal(start) {
        return;
    }
    let mut priced = given_by(&|visit| inner.moves(start, &mut MoveSink(visit)));
    priced.retain(|&(.., has_cost)| has_cost);
    if priced.is_empty() {
        return;
    }
    for (mv, to, has_cost) in given_by(&|visit| wrapper.moves(start, &mut MoveSink(visit))) {
        assert!(
            !priced.iter().any(|(other, next, _)| (other, next) == (&mv, &to))
                || (has_cost && wrapper.cost(start, &mv, &to) == inner.cost(start, &mv, &to)),
            "the wrapped puzzle adds {mv:?} with its cost, so the wrapper must too, and cannot change it in `cost`; \
             list the moves by `for_each_move_with_cost`"
        );
    }
}

/// Implements each method by the wrapper's own.
macro_rules! forward {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {$(
        #[inline(always)]
        fn $name(&self, $($argument: $kind),*) $(-> $result)? {
            self.0.$name($($argument),*)
        }
    )*};
}

// A method that `Puzzle` gains must be forwarded too.
#[warn(clippy::missing_trait_methods)]
impl<W: Wrapper> Puzzle for Wrapped<W> {
    type State = State<W>;
    type Move = Move<W>;
    type Cost = Cost<W>;

    const MAXIMIZE: bool = W::Inner::MAXIMIZE;
    const HAS_OWN_RULES: bool = W::Inner::HAS_OWN_RULES && matches!(W::RULES, Rules::Same);

    #[inline(always)]
    fn start(&self) -> State<W> {
        let start = self.0.start();
        if const { !matches!(W::RULES, Rules::Same) } {
            must_keep_given_costs(&self.0, &start);
        }
        start
    }

    forward! {
        fn other_starts() -> Vec<State<W>>;
        fn moves(state: &State<W>, out: &mut impl Moves<Move<W>, State<W>>);
        fn is_goal(state: &State<W>) -> bool;
        fn cost(from: &State<W>, mv: &Move<W>, to: &State<W>) -> Cost<W>;
        fn dearest_move() -> Option<Cost<W>>;
        fn heuristic(state: &State<W>) -> Cost<W>;
        fn heuristic_after(from: &State<W>, estimate: Cost<W>, mv: &Move<W>, to: &State<W>) -> Cost<W>;
        fn guess(state: &State<W>) -> Cost<W>;
        fn is_unsolvable(state: &State<W>) -> bool;
        fn is_reversible() -> bool;
        fn heap_bytes(state: &State<W>) -> usize;
        fn chance() -> Option<&impl Chance<State<W>, Move<W>>>;
        fn opponent() -> Option<&impl Opponent<State<W>, Move<W>>>;
        fn dense() -> Option<&impl Dense<State<W>>>;
        fn packing() -> Option<&impl Packing<State<W>>>;
        fn symmetry() -> Option<&impl Symmetry<State<W>>>;
        fn dominance() -> Option<&impl Dominance<State<W>>>;
        fn reverse() -> Option<&impl Reverse<State<W>, Move<W>>>;
        fn features() -> Option<&impl Features<State<W>>>;
        fn abstraction() -> Option<&impl Abstraction<State<W>, Move<W>, Cost<W>>>;
        fn labels() -> Option<&impl Labels<State<W>>>;
        fn permutations() -> Option<&impl Permutations<State<W>>>;
        fn pruning() -> Option<&impl Pruning<Move<W>>>;
        fn jumps() -> Option<&impl Jumps<State<W>, Move<W>, Cost<W>>>;
        fn network() -> Option<&impl Network<State<W>>>;
        fn subgoals() -> Option<&impl Subgoals<State<W>, Move<W>, Cost<W>>>;
        fn fingerprint() -> Option<Fingerprint>;
    }
}
