//! Pancake sorting as a whole command line. `docs/plugins.md` explains the plugin, and `docs/capabilities.md` the rest.

use std::process::ExitCode;

use puzzle_search::plugin::{Failure, Host, Notation, Plugin};
use puzzle_search::puzzle::{ByBytes, ByLabels, Labels, Packing, Reverse, for_each_move};
use puzzle_search::{App, Moves, Puzzle};

/// A stack of pancakes from the top down, by size from 1. A move turns over the top few.
struct Stack(Vec<u8>);

impl Puzzle for Stack {
    type State = Vec<u8>;
    type Move = usize;
    type Cost = u32;

    fn start(&self) -> Vec<u8> {
        self.0.clone()
    }

    fn moves(&self, stack: &Vec<u8>, out: &mut impl Moves<usize, Vec<u8>>) {
        for count in 2..=stack.len() {
            let mut next = stack.clone();
            next[..count].reverse();
            out.add(count, next);
        }
    }

    fn is_goal(&self, stack: &Vec<u8>) -> bool {
        stack.is_sorted()
    }

    /// Neighbours that differ by more than one size must be parted, and a move parts only one pair.
    fn heuristic(&self, stack: &Vec<u8>) -> u32 {
        let plate = stack.len() as u8 + 1;
        let below = stack.iter().skip(1).chain([&plate]);
        stack.iter().zip(below).filter(|&(&a, &b)| a.abs_diff(b) > 1).count() as u32
    }

    fn packing(&self) -> Option<&impl Packing<Vec<u8>>> {
        Some(&ByBytes)
    }

    fn labels(&self) -> Option<&impl Labels<Vec<u8>>> {
        Some(&ByLabels)
    }

    fn reverse(&self) -> Option<&impl Reverse<Vec<u8>, usize>> {
        Some(self)
    }
}

impl Reverse<Vec<u8>, usize> for Stack {
    fn goals(&self) -> Vec<Vec<u8>> {
        vec![(1..=self.0.len() as u8).collect()]
    }

    /// Every move undoes itself.
    fn predecessors(&self, stack: &Vec<u8>, out: &mut impl Moves<usize, Vec<u8>>) {
        for_each_move(self, stack, |count, other| out.add(count, other));
    }
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Pancakes {
    bottom_first: bool,
}

impl Plugin for Pancakes {
    const NAME: &'static str = "Pancakes";
    const ABOUT: &'static str = "Sort each line's pancakes by turning over the top few.";
    const SAMPLE: Option<&'static str> = Some("2 1");

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        for line in host.input()?.lines() {
            let mut sizes: Vec<u8> = line.text.split_whitespace().map(|word| word.parse().unwrap_or(0)).collect();
            if sizes.len() > 200 || (1..=sizes.len() as u8).any(|size| !sizes.contains(&size)) {
                return Err(line.error("expected each size from 1 up once, as in `3 1 2`"));
            }
            if self.bottom_first {
                sizes.reverse();
            }
            host.instance(&Stack(sizes))?;
        }
        Ok(())
    }
}

impl Notation for Stack {}

fn main() -> ExitCode {
    App::new().puzzle::<Pancakes>().run()
}

#[test]
fn the_puzzle_keeps_its_contracts() {
    puzzle_search::check::check(&Stack(vec![3, 6, 1, 5, 2, 4]), Default::default()).assert_sound();
}

#[test]
fn three_pancakes_can_need_three_moves() -> Result<(), puzzle_search::Error> {
    let report = puzzle_search::solve(&Stack(vec![1, 3, 2]), puzzle_search::engines::Auto::default())?;
    assert_eq!(report.route()?.cost, 3);
    Ok(())
}
