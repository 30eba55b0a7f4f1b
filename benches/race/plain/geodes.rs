//! The best score, against the two searches that people write for it: branch and bound, and layers with dominance.

use std::collections::HashMap;
use std::hash::Hash;

use puzzle_search::engines::{AStar, Auto, BranchAndBound};
use puzzle_search::puzzle::{Dominance, for_each_move_with_cost};
use puzzle_search::{Cost, Moves, Puzzle, solve};

use crate::geodes::{Blueprint, Factory, Stock};

/// The example's puzzle, with one of the things that make it quick.
struct Geodes {
    blueprint: Blueprint,
    help: Help,
}

#[derive(Clone, Copy, PartialEq)]
enum Help {
    /// The geodes if ore were free, and every kind of robot could be built at once.
    TightBound,
    /// Those from a new geode robot in every minute.
    LooseBound,
    Dominance,
}

impl Puzzle for Geodes {
    type State = Factory;
    type Move = Option<usize>;
    type Cost = u32;
    const MAXIMIZE: bool = true;

    fn start(&self) -> Factory {
        self.blueprint.start()
    }
    fn moves(&self, factory: &Factory, out: &mut impl Moves<Option<usize>, Factory>) {
        self.blueprint.moves(factory, out);
    }
    fn is_goal(&self, factory: &Factory) -> bool {
        factory.minutes == 0
    }
    fn heuristic(&self, &Factory { minutes, mut robots, mut stock }: &Factory) -> u32 {
        let ([.., for_obsidian, for_geode], mut geodes) = (self.blueprint.prices, 0);
        match self.help {
            Help::Dominance => return u32::INFINITE,
            Help::LooseBound => return minutes * minutes.saturating_sub(1) / 2,
            Help::TightBound => {}
        }
        for left in (0..minutes).rev() {
            let (geode, obsidian) = (u32::from(stock[2] >= for_geode[2]), u32::from(stock[1] >= for_obsidian[1]));
            stock[1] = stock[1] + robots[1] - obsidian * for_obsidian[1];
            stock[2] = stock[2] + robots[2] - geode * for_geode[2];
            (robots[1], robots[2], geodes) = (robots[1] + 1, robots[2] + obsidian, geodes + geode * left);
        }
        geodes
    }
    fn dominance(&self) -> Option<&impl Dominance<Factory>> {
        (self.help == Help::Dominance).then_some(self)
    }
}

impl Dominance<Factory> for Geodes {
    fn key(&self, factory: &Factory) -> impl Hash + Eq {
        self.blueprint.key(factory)
    }
    fn dominates(&self, factory: &Factory, other: &Factory) -> bool {
        self.blueprint.dominates(factory, other)
    }
}

impl Geodes {
    fn by_recursion(&self, factory: &Factory, geodes: u32, best: &mut u32) {
        *best = geodes.max(*best);
        for_each_move_with_cost(self, factory, |_, next, reward| {
            if geodes + reward + self.heuristic(&next) > *best {
                self.by_recursion(&next, geodes + reward, best);
            }
        });
    }

    /// A layer for each minute, and in it a front for each set of robots.
    fn by_layers(&self) -> u32 {
        let mut layers = vec![HashMap::<Stock, Vec<(Stock, u32)>>::new(); self.blueprint.minutes as usize + 1];
        layers[self.blueprint.minutes as usize].insert(self.start().robots, vec![([0; 3], 0)]);
        let beats = |a: &(Stock, u32), b: &(Stock, u32)| a.1 >= b.1 && (0..3).all(|ore| a.0[ore] >= b.0[ore]);
        for minutes in (1..=self.blueprint.minutes).rev() {
            for (robots, front) in std::mem::take(&mut layers[minutes as usize]) {
                for (stock, geodes) in front {
                    for_each_move_with_cost(self, &Factory { minutes, robots, stock }, |_, next, reward| {
                        let (new, front) = (
                            (next.stock, geodes + reward),
                            layers[next.minutes as usize].entry(next.robots).or_default(),
                        );
                        if !front.iter().any(|old| beats(old, &new)) {
                            front.retain(|old| !beats(&new, old));
                            front.push(new);
                        }
                    });
                }
            }
        }
        layers[0][&[0; 3]][0].1
    }
}

/// `help` is `tight`, `loose` or `dominance`. Short searches are repeated.
pub fn run(entrant: &str, help: &str, minutes: u32) -> u32 {
    let (help, repeats) = match help {
        "tight" => (Help::TightBound, 200),
        "loose" => (Help::LooseBound, if minutes > 32 { 1 } else { 10 }),
        _ => (Help::Dominance, 1),
    };
    let best = |prices| {
        let puzzle = Geodes { blueprint: Blueprint { prices, minutes }, help };
        let report = match entrant {
            "Auto" => solve(&puzzle, Auto::default()),
            "AStar" => solve(&puzzle, AStar::default()),
            "BranchAndBound" => solve(&puzzle, BranchAndBound::default().threads(1)),
            "BranchAndBound 2" => solve(&puzzle, BranchAndBound::default().threads(2)),
            _ if help == Help::Dominance => return puzzle.by_layers(),
            _ => {
                let mut best = 0;
                puzzle.by_recursion(&puzzle.start(), 0, &mut best);
                return best;
            }
        };
        report.expect("a report").cost.expect("a route")
    };
    let blueprints = [[[4, 0, 0], [2, 0, 0], [3, 14, 0], [2, 0, 7]], [[2, 0, 0], [3, 0, 0], [3, 8, 0], [3, 0, 12]]];
    (0..repeats).flat_map(|_| std::hint::black_box(blueprints).map(best)).sum()
}
