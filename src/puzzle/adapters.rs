//! Ready changes to a puzzle, each of which keeps all its other capabilities.

use std::borrow::Cow;

use super::{Fingerprint, MoveSink, Moves, Packing, Puzzle, Reverse, Rules, Wrapped, Wrapper};

/// The items of a wrapper whose first field is a puzzle `P`, and whose rules and heuristic are that puzzle's.
macro_rules! same_heuristic {
    () => {
        type Inner = P;
        const RULES: $crate::puzzle::Rules = $crate::puzzle::Rules::Same;

        fn inner(&self) -> &P {
            &self.0
        }

        #[inline(always)]
        fn heuristic_after(&self, from: &P::State, estimate: P::Cost, mv: &P::Move, to: &P::State) -> P::Cost {
            self.0.heuristic_after(from, estimate, mv, to)
        }
    };
}

pub(crate) use same_heuristic;

/// A borrowed puzzle as a puzzle, so that another adapter does not take the original.
pub fn by_ref<P: Puzzle>(puzzle: &P) -> impl Puzzle<State = P::State, Move = P::Move, Cost = P::Cost> {
    struct ByRef<'a, P>(&'a P);

    impl<P: Puzzle> Wrapper for ByRef<'_, P> {
        same_heuristic!();
    }

    Wrapped(ByRef(puzzle))
}

/// The puzzle from this start alone. A game that lists its [openings](super::Chance::openings) still begins at those.
///
/// ```
/// use puzzle_search::puzzle::{by_ref, from_fn, with_start};
/// use puzzle_search::{engines::Bfs, solve};
///
/// let puzzle = from_fn(&1, |&n| [n * 2, n + 1], |&n| n == 10);
/// assert_eq!(solve(&with_start(by_ref(&puzzle), 5), Bfs::default())?.route()?.states, [5, 10]);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn with_start<P: Puzzle>(
    puzzle: P,
    start: P::State,
) -> impl Puzzle<State = P::State, Move = P::Move, Cost = P::Cost> {
    struct WithStart<P: Puzzle>(P, P::State);

    impl<P: Puzzle> Wrapper for WithStart<P> {
        same_heuristic!();

        fn start(&self) -> P::State {
            self.1.clone()
        }
        fn other_starts(&self) -> Vec<P::State> {
            Vec::new()
        }
    }

    Wrapped(WithStart(puzzle, start))
}

/// The puzzle with these [starts](Puzzle::other_starts) beside its own.
///
/// ```
/// use puzzle_search::puzzle::{from_fn, with_other_starts};
/// use puzzle_search::{engines::Bfs, solve};
///
/// let puzzle = with_other_starts(from_fn(&1, |&n| [n * 2], |&n| n == 20), [3, 5]);
/// assert_eq!(solve(&puzzle, Bfs::default())?.route()?.states, [5, 10, 20]);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn with_other_starts<P: Puzzle>(
    puzzle: P,
    starts: impl IntoIterator<Item = P::State>,
) -> impl Puzzle<State = P::State, Move = P::Move, Cost = P::Cost> {
    struct WithOtherStarts<P: Puzzle>(P, Vec<P::State>);

    impl<P: Puzzle> Wrapper for WithOtherStarts<P> {
        same_heuristic!();

        fn other_starts(&self) -> Vec<P::State> {
            self.1.clone()
        }
    }

    let starts = puzzle.other_starts().into_iter().chain(starts).collect();
    Wrapped(WithOtherStarts(puzzle, starts))
}

/// The puzzle with [`Reverse`], from all its `goals` and the states that have a move to a given one.
///
/// Each predecessor's own moves give the name and the cost of its move, and one that has no such move is left out. That
/// takes an expansion for each predecessor, which your own `Reverse` would save.
///
/// ```
/// use puzzle_search::puzzle::{from_fn, with_predecessors};
/// use puzzle_search::{engines::Bidirectional, solve};
///
/// let forwards = from_fn(&1, |&n| [n * 2, n + 1], |&n| n == 10);
/// let puzzle = with_predecessors(forwards, [10], |&n| [n / 2, n - 1]);
/// assert_eq!(solve(&puzzle, Bidirectional::default())?.route()?.states, [1, 2, 4, 5, 10]);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn with_predecessors<P: Puzzle, I: IntoIterator<Item = P::State>>(
    puzzle: P,
    goals: impl IntoIterator<Item = P::State>,
    predecessors: impl Fn(&P::State) -> I + Sync,
) -> impl Puzzle<State = P::State, Move = P::Move, Cost = P::Cost> {
    struct WithPredecessors<P: Puzzle, F>(P, Vec<P::State>, F);

    impl<P: Puzzle, F: Fn(&P::State) -> I + Sync, I: IntoIterator<Item = P::State>> Wrapper for WithPredecessors<P, F> {
        same_heuristic!();

        fn reverse(&self) -> Option<&impl Reverse<P::State, P::Move>> {
            Some(self)
        }
    }

    impl<P: Puzzle, F: Fn(&P::State) -> I + Sync, I: IntoIterator<Item = P::State>> Reverse<P::State, P::Move>
        for WithPredecessors<P, F>
    {
        fn goals(&self) -> Vec<P::State> {
            self.1.clone()
        }
        fn predecessors(&self, state: &P::State, out: &mut impl Moves<P::Move, P::State>) {
            for previous in (self.2)(state) {
                let keep_if_it_arrives = |mv, next: Cow<'_, P::State>, given| {
                    if *next == *state {
                        out.take_lent(mv, &previous, given);
                    }
                };
                self.0.moves(&previous, &mut MoveSink(keep_if_it_arrives));
            }
        }
    }

    Wrapped(WithPredecessors(puzzle, goals.into_iter().collect(), predecessors))
}

/// The puzzle with its states stored by `packing`.
///
/// ```
/// use puzzle_search::puzzle::{ByBytes, from_fn, with_packing};
/// use puzzle_search::{engines::Bfs, solve};
///
/// let words = from_fn(&String::new(), |word| [format!("{word}a"), format!("{word}b")], |word| word == "abba");
/// assert_eq!(solve(&with_packing(words, ByBytes), Bfs::default())?.route()?.cost, 4);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn with_packing<P: Puzzle>(
    puzzle: P,
    packing: impl Packing<P::State>,
) -> impl Puzzle<State = P::State, Move = P::Move, Cost = P::Cost> {
    struct WithPacking<P, K>(P, K);

    impl<P: Puzzle, K: Packing<P::State>> Wrapper for WithPacking<P, K> {
        same_heuristic!();

        fn packing(&self) -> Option<&impl Packing<P::State>> {
            Some(&self.1)
        }
    }

    Wrapped(WithPacking(puzzle, packing))
}

/// The puzzle with another [heuristic](Puzzle::heuristic), which is also its guess.
///
/// ```
/// use puzzle_search::puzzle::{from_fn, with_heuristic};
/// use puzzle_search::{engines::AStar, solve};
///
/// let line = from_fn(&0i32, |&n| [n - 1, n + 1], |&n| n == 7);
/// assert_eq!(solve(&with_heuristic(line, |n| n.abs_diff(7)), AStar::default())?.effort.expanded, 7);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn with_heuristic<P: Puzzle>(
    puzzle: P,
    heuristic: impl Fn(&P::State) -> P::Cost + Sync,
) -> impl Puzzle<State = P::State, Move = P::Move, Cost = P::Cost> {
    struct WithHeuristic<P, H>(P, H);

    impl<P: Puzzle, H: Fn(&P::State) -> P::Cost + Sync> Wrapper for WithHeuristic<P, H> {
        type Inner = P;
        const RULES: Rules = Rules::Same;

        fn inner(&self) -> &P {
            &self.0
        }
        fn heuristic(&self, state: &P::State) -> P::Cost {
            (self.1)(state)
        }
        fn guess(&self, state: &P::State) -> P::Cost {
            (self.1)(state)
        }
    }

    Wrapped(WithHeuristic(puzzle, heuristic))
}

/// The puzzle with this [`Fingerprint`], which lets it use a work folder and share its derived tables.
///
/// ```
/// use puzzle_search::Puzzle;
/// use puzzle_search::puzzle::{Fingerprint, from_fn, with_fingerprint};
///
/// let reach = |goal: u32| with_fingerprint(from_fn(&1, |&n| [n * 2, n + 1], move |&n| n == goal), Fingerprint::of(goal));
/// assert_ne!(reach(10).fingerprint(), reach(11).fingerprint());
/// ```
pub fn with_fingerprint<P: Puzzle>(
    puzzle: P,
    fingerprint: Fingerprint,
) -> impl Puzzle<State = P::State, Move = P::Move, Cost = P::Cost> {
    struct WithFingerprint<P>(P, Fingerprint);

    impl<P: Puzzle> Wrapper for WithFingerprint<P> {
        same_heuristic!();

        fn fingerprint(&self) -> Option<Fingerprint> {
            Some(self.1.clone())
        }
    }

    Wrapped(WithFingerprint(puzzle, fingerprint))
}
