//! Dominance: build robots that mine ore, clay and obsidian, so as to crack the most geodes in the time.
//!
//! The problem is Eric Wastl's, from day 19 of Advent of Code 2022.

use std::hash::Hash;

use puzzle_search::check::check;
use puzzle_search::engines::Auto;
use puzzle_search::puzzle::Dominance;
use puzzle_search::{Error, Limits, Moves, Puzzle, solve};

/// Ore, clay and obsidian.
pub type Stock = [u32; 3];
const GEODE: usize = 3;

/// The geodes are not here: they are the reward.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Factory {
    /// The time that is left.
    pub minutes: u32,
    /// How many robots mine each material.
    pub robots: Stock,
    /// What has been mined and not spent.
    pub stock: Stock,
}

/// The rules of one factory.
pub struct Blueprint {
    /// The price of a robot for ore, clay, obsidian and geodes.
    pub prices: [Stock; 4],
    /// The time at the start.
    pub minutes: u32,
}

impl Blueprint {
    /// Waits until it can pay for a robot, and builds it, if there is time for that to be of use.
    fn build(&self, factory: &Factory, kind: usize) -> Option<Factory> {
        let mut next = factory.clone();
        while next.minutes > 1 {
            let can_pay = (0..3).all(|ore| next.stock[ore] >= self.prices[kind][ore]);
            next.minutes -= 1;
            (0..3).for_each(|ore| next.stock[ore] += next.robots[ore]);
            if can_pay {
                (0..3).for_each(|ore| next.stock[ore] -= self.prices[kind][ore]);
                if kind != GEODE {
                    next.robots[kind] += 1;
                }
                return Some(next);
            }
        }
        None
    }
}

impl Puzzle for Blueprint {
    type State = Factory;
    /// The kind of robot to build next, if any.
    type Move = Option<usize>;
    type Cost = u32;
    const MAXIMIZE: bool = true;

    fn start(&self) -> Factory {
        Factory { minutes: self.minutes, robots: [1, 0, 0], stock: [0; 3] }
    }

    fn moves(&self, factory: &Factory, out: &mut impl Moves<Option<usize>, Factory>) {
        for kind in (0..=GEODE).rev() {
            let has_enough = kind < GEODE && self.prices.iter().all(|price| factory.robots[kind] >= price[kind]);
            if !has_enough && let Some(next) = self.build(factory, kind) {
                // A geode robot cracks one in each minute that is left.
                let geodes = if kind == GEODE { next.minutes } else { 0 };
                out.add_with_reward(Some(kind), next, geodes);
            }
        }
        out.add(None, Factory::default());
    }

    fn is_goal(&self, factory: &Factory) -> bool {
        factory.minutes == 0
    }

    fn dominance(&self) -> Option<&impl Dominance<Factory>> {
        Some(self)
    }
}

impl Dominance<Factory> for Blueprint {
    fn key(&self, factory: &Factory) -> impl Hash + Eq {
        (factory.minutes, factory.robots)
    }

    /// With the same time and the same robots, more of everything is never worse.
    fn dominates(&self, factory: &Factory, other: &Factory) -> bool {
        (0..3).all(|ore| factory.stock[ore] >= other.stock[ore])
    }
}

fn main() -> Result<(), Error> {
    let blueprint = Blueprint { prices: [[4, 0, 0], [2, 0, 0], [3, 14, 0], [2, 0, 7]], minutes: 24 };
    check(&blueprint, Limits::default()).assert_sound();
    let report = solve(&blueprint, Auto::default())?;
    println!("{} geodes, after {} states", report.route()?.reward(), report.effort.expanded);
    assert_eq!(report.route()?.reward(), 9);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
