//! Faulty jumps, subgoals and targets are caught. The plugins' tests have the sound ones.

use puzzle_search::check::{Fault, check};
use puzzle_search::engines::{Auto, JumpAStar};
use puzzle_search::puzzle::{Fingerprint, Jumps, Network, Subgoals};
use puzzle_search::{Error, Limits, Moves, Puzzle, solve};

/// A line from 0 to 20 with a goal at 13, and a subgoal at every fifth place.
#[derive(Clone, Copy, PartialEq)]
enum Line {
    Sound,
    JumpsOverTheGoal,
    JumpsTooCheaply,
    LacksALink,
    LacksATarget,
}

impl Puzzle for Line {
    type State = u32;
    type Move = ();
    type Cost = u32;

    fn start(&self) -> u32 {
        0
    }
    fn moves(&self, &at: &u32, out: &mut impl Moves<(), u32>) {
        out.add((), 20.min(at + 1));
    }
    fn is_goal(&self, &at: &u32) -> bool {
        at == 13
    }
    fn jumps(&self) -> Option<&impl Jumps<u32, (), u32>> {
        Some(self)
    }
    fn network(&self) -> Option<&impl Network<u32>> {
        Some(self)
    }
    fn subgoals(&self) -> Option<&impl Subgoals<u32, (), u32>> {
        Some(self)
    }
}

impl Jumps<u32, (), u32> for Line {
    fn jumps_from(&self, _: Option<&u32>, &at: &u32, mut add: impl FnMut(u32, u32)) {
        let end = if at < 13 && *self != Self::JumpsOverTheGoal { 13 } else { 20 };
        add(end, if *self == Self::JumpsTooCheaply { 1 } else { end - at });
    }
    fn expand_jump(&self, &from: &u32, &to: &u32, mut add: impl FnMut((), u32)) {
        (from + 1..=to).for_each(|at| add((), at));
    }
}

impl Network<u32> for Line {
    fn nodes(&self) -> Vec<u32> {
        vec![0]
    }
    fn targets(&self) -> Vec<u32> {
        Vec::from_iter((*self != Self::LacksATarget).then_some(13))
    }
    fn identity(&self) -> Option<Fingerprint> {
        None
    }
}

impl Subgoals<u32, (), u32> for Line {
    fn all_subgoals(&self) -> Vec<u32> {
        vec![0, 5, 10, 15, 20]
    }
    fn links_from(&self, &at: &u32, mut add: impl FnMut(u32, u32)) {
        if at < 20 && (at != 5 || *self != Self::LacksALink) {
            add(at + 5 - at % 5, 5 - at % 5);
        }
    }
    fn links_into(&self, &at: &u32, mut add: impl FnMut(u32, u32)) {
        add(at - at % 5, at % 5);
    }
    fn direct_link(&self, &from: &u32, &to: &u32) -> Option<u32> {
        to.checked_sub(from).filter(|_| from / 5 == to / 5)
    }
    fn expand_link(&self, from: &u32, to: &u32, add: impl FnMut((), u32)) {
        self.expand_jump(from, to, add);
    }
}

#[test]
fn check_names_each_fault() {
    let faults =
        |line: Line| Vec::from_iter(check(&line, Limits::default()).findings.iter().map(|finding| finding.fault));
    assert_eq!(faults(Line::Sound), []);
    assert_eq!([Line::JumpsOverTheGoal, Line::JumpsTooCheaply].map(faults), [[Fault::BadJumps]; 2]);
    assert_eq!([Line::LacksALink, Line::LacksATarget].map(faults), [[Fault::BadSubgoals], [Fault::BadNetwork]]);
}

#[test]
fn a_jump_at_the_wrong_cost_gives_no_proof() {
    assert!(matches!(solve(&Line::JumpsTooCheaply, JumpAStar::default()), Err(Error::BadPuzzle(_))));
    let report = solve(&Line::Sound, Auto::default()).unwrap();
    assert_eq!((report.cost, report.effort.expanded, &report.chosen.unwrap().engine[..]), (Some(13), 1, "JumpAStar"));
}
