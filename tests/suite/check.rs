//! One broken puzzle for each fault that `check` finds.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use puzzle_search::check::{Fault, check};
use puzzle_search::puzzle::{Dense, Features, Packing, Reverse, Symmetry, from_fn, from_fn_with_heuristic};
use puzzle_search::{Limits, Moves, Puzzle, Reason};

use crate::models::{Casino, Plane, Web};

/// A walk from 0 to -6 or 6, with every capability right but for the one named.
struct Walk(&'static str);

impl Puzzle for Walk {
    type State = i32;
    type Move = i32;
    type Cost = f64;

    fn start(&self) -> i32 {
        0
    }
    fn moves(&self, &at: &i32, out: &mut impl Moves<i32, i32>) {
        assert!(self.0 != "panic" || at != 3, "tripped");
        let is_blocked = |to: i32| to.abs() > 6 || (self.0 == "lopsided moves" && at == -3 && to == -2);
        if self.0 == "shortcut from a goal" && at == 6 {
            out.add(-6, 0);
        }
        [1, -1].into_iter().filter(|step| !is_blocked(at + step)).for_each(|step| out.add(step, at + step));
    }
    fn is_goal(&self, &at: &i32) -> bool {
        at == 6 || (at == -6 && self.0 != "lopsided goal")
    }
    fn cost(&self, &from: &i32, _: &i32, _: &i32) -> f64 {
        match (self.0, from) {
            ("negative", 2 | -2) => -1.0,
            ("lopsided cost", -2) => 3.0,
            _ => 1.0,
        }
    }
    fn heuristic(&self, &at: &i32) -> f64 {
        match (self.0, at.abs()) {
            ("overestimate", 4) => 2.5,
            ("inconsistent", 2) => 0.0,
            ("nan", 2) => f64::NAN,
            (_, distance) => f64::from(6 - distance),
        }
    }
    fn heuristic_after(&self, _: &i32, estimate: f64, _: &i32, to: &i32) -> f64 {
        if self.0 == "stale update" { estimate } else { self.heuristic(to) }
    }
    fn is_reversible(&self) -> bool {
        self.0 != "lopsided moves"
    }
    fn packing(&self) -> Option<&impl Packing<i32>> {
        Some(self)
    }
    fn is_unsolvable(&self, _: &i32) -> bool {
        self.0 == "despair"
    }
    fn dense(&self) -> Option<&impl Dense<i32>> {
        Some(self)
    }
    fn symmetry(&self) -> Option<&impl Symmetry<i32>> {
        Some(self)
    }
    fn reverse(&self) -> Option<&impl Reverse<i32, i32>> {
        (!self.0.starts_with("lopsided")).then_some(self)
    }
    fn features(&self) -> Option<&impl Features<i32>> {
        Some(self)
    }
}

impl Dense<i32> for Walk {
    fn index_count(&self) -> usize {
        if self.0 == "overflow" { 12 } else { 13 }
    }
    fn index(&self, &at: &i32) -> usize {
        (if self.0 == "collision" { at.abs() } else { at + 6 }) as usize
    }
}

impl Packing<i32> for Walk {
    fn pack(&self, &at: &i32, out: &mut Vec<u8>) {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        if self.0 == "overwrites" {
            out.clear();
        }
        out.push(if self.0 == "lossy" { at.abs() } else { at } as u8);
        out.push(if self.0 == "unsteady" { CALLS.fetch_add(1, Relaxed) as u8 } else { 0 });
    }
    fn unpack(&self, bytes: &[u8]) -> i32 {
        (bytes[0] as i8).into()
    }
    fn width(&self) -> Option<usize> {
        Some(if self.0 == "width" { 1 } else { 2 })
    }
}

impl Symmetry<i32> for Walk {
    fn canonical(&self, at: &i32) -> i32 {
        at.abs()
    }
}

impl Reverse<i32, i32> for Walk {
    fn goals(&self) -> Vec<i32> {
        if self.0 == "missing goal" { vec![6] } else { vec![6, -6] }
    }
    fn predecessors(&self, &at: &i32, out: &mut impl Moves<i32, i32>) {
        let is_listed = |step: &i32| (at - step).abs() <= 6 && (self.0 != "missing predecessor" || at != 4);
        [1, -1].into_iter().filter(is_listed).for_each(|step| out.add(step, at - step));
        if self.0 == "false predecessor" && at == 4 {
            out.add(4, 0);
        }
    }
}

impl Features<i32> for Walk {
    fn fact_count(&self) -> usize {
        if self.0 == "fact" { 6 } else { 7 }
    }
    fn facts(&self, at: &i32, out: &mut Vec<u32>) {
        out.push(at.unsigned_abs());
    }
}

fn faults(puzzle: &impl Puzzle) -> Vec<Fault> {
    check(puzzle, Limits::default().nodes(5000)).findings.iter().map(|finding| finding.fault).collect()
}

#[test]
fn each_broken_contract_is_found_and_no_other() {
    use Fault::*;
    for (flaw, expected) in [
        ("none", &[][..]),
        ("panic", &[Panic]),
        ("negative", &[BadCost]),
        ("nan", &[BadCost]),
        ("overestimate", &[Overestimate, Inconsistent]),
        ("despair", &[Overestimate]),
        ("inconsistent", &[Inconsistent]),
        ("collision", &[DenseCollision]),
        ("overflow", &[DenseOverflow]),
        ("lopsided moves", &[BadSymmetry]),
        ("shortcut from a goal", &[Irreversible]),
        ("lopsided goal", &[BadSymmetry]),
        ("lopsided cost", &[BadSymmetry]),
        ("missing goal", &[BadReverse]),
        ("missing predecessor", &[BadReverse]),
        ("false predecessor", &[BadReverse]),
        ("fact", &[IndexOutOfRange]),
        ("lossy", &[BadPacking]),
        ("overwrites", &[BadPacking]),
        ("unsteady", &[BadPacking]),
        ("width", &[BadPacking]),
        ("stale update", &[BadUpdate]),
    ] {
        assert_eq!(faults(&Walk(flaw)), expected, "{flaw}");
        assert_eq!(check(&Walk(flaw), Limits::default()).is_sound(), matches!(flaw, "none" | "inconsistent"));
    }
}

#[test]
fn a_finding_shows_its_state_its_moves_and_the_likely_mistake() {
    let checked = check(&Walk("missing predecessor"), Limits::default());
    assert_eq!((&checked.findings[0].states[..], &checked.findings[0].moves[..]), (&[0, 1, 2, 3][..], &[1, 1, 1][..]));
    assert_eq!((checked.states, checked.stopped), (13, None));
    let text = checked.to_string();
    assert!(
        ["state: 3", "1 1 1", Fault::BadReverse.likely_mistake(), "every reachable state"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
}

#[test]
fn moves_that_differ_between_calls_are_found() {
    let calls = AtomicU32::new(0);
    assert_eq!(faults(&from_fn(&0, |&n| [(n + calls.fetch_add(1, Relaxed)) % 9], |_| false)), [Fault::UnstableMoves]);
}

#[test]
fn a_hash_that_sees_more_than_eq_is_found() {
    #[derive(Clone, Debug, Hash)]
    #[allow(clippy::derived_hash_with_manual_eq, reason = "the fault under test")]
    struct Counted(i32, u32);
    impl PartialEq for Counted {
        fn eq(&self, other: &Self) -> bool {
            self.0 == other.0
        }
    }
    impl Eq for Counted {}
    let ring = from_fn(&Counted(0, 0), |at| [Counted((at.0 + 1) % 300, at.1 + 1)], |_| false);
    assert_eq!(faults(&ring), [Fault::HashDisagreesWithEq]);
}

#[test]
fn bad_probabilities_scores_and_sums_are_found() {
    let game = |odds: [f64; 2], payoff| Casino {
        choices: vec![vec![(0.0, vec![(odds[0], 1), (odds[1], 1)])], vec![]],
        payoffs: vec![0.0, payoff],
    };
    assert_eq!(faults(&game([0.5, 0.5], 1.0)), []);
    assert_eq!(faults(&game([0.5, 0.4], 1.0)), [Fault::BadProbabilities]);
    assert_eq!(faults(&game([1.5, -0.5], 1.0)), [Fault::BadProbabilities]);
    assert_eq!(faults(&game([0.5, 0.5], f64::NAN)), [Fault::BadScore]);
    assert_eq!(faults(&Web::new(&[(0, 1, u32::MAX - 1), (1, 2, 5)], 2)), [Fault::BadCost]);
}

#[test]
fn sound_puzzles_raise_no_false_alarm_and_a_partial_check_says_so() {
    for seed in 0..200 {
        check(&Web::random(seed, |cost| cost), Limits::default()).assert_sound();
    }
    let partial =
        check(&Plane { is_guided: true, is_symmetric: true, ..Plane::endless() }, Limits::default().nodes(3000));
    assert_eq!((partial.findings.len(), partial.states, partial.stopped), (0, 3000, Some(Reason::Nodes)));
    assert!(partial.states_with_route > 100, "it looks near the goal too");
}

#[test]
fn an_engine_finds_the_route_that_exposes_an_overestimate_in_a_huge_space() {
    let plain = |factor: u32| {
        let steps = |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].map(|to| (to, 1u32));
        let heuristic = move |&(x, y): &(i32, i32)| factor * (x.abs_diff(900) + y.abs_diff(700));
        check(&from_fn_with_heuristic(&(0, 0), steps, heuristic, |&at| at == (900, 700)), Limits::default().nodes(9000))
    };
    assert!(plain(1).findings.is_empty() && plain(1).states_with_route > 1600);
    let finding = &plain(20).findings[0];
    assert_eq!((finding.fault, finding.moves.len()), (Fault::Overestimate, 1599));
}
