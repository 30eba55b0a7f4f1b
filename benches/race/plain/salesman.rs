//! The travelling salesman, with the cities that are still to visit in a `BTreeSet`.

use std::collections::BTreeSet;

use puzzle_search::puzzle::Dice;

use super::everyday::Rules;

pub struct Salesman {
    roads: Vec<Vec<u32>>,
    /// The shortest road into each city.
    shortest: Vec<u32>,
}

impl Salesman {
    pub fn new(cities: usize) -> Self {
        let mut dice = Dice::new(1);
        let places = Vec::from_iter((0..cities).map(|_| (1000.0 * dice.fraction(), 1000.0 * dice.fraction())));
        let from =
            |&(x, y): &(f64, f64)| Vec::from_iter(places.iter().map(|to| (to.0 - x).hypot(to.1 - y).ceil() as u32));
        let roads = Vec::from_iter(places.iter().map(from));
        let shortest =
            roads.iter().map(|own| own.iter().copied().filter(|&length| length > 0).min().unwrap_or(0)).collect();
        Self { roads, shortest }
    }
}

impl Rules for Salesman {
    /// Where the tour is, and the cities to come. It ends at city 0.
    type State = (usize, BTreeSet<usize>);
    const IS_BLIND: bool = false;

    fn start(&self) -> Self::State {
        (0, (0..self.roads.len()).collect())
    }

    fn successors(&self, (here, to_come): &Self::State) -> Vec<(Self::State, u32)> {
        let mut found = Vec::new();
        for &city in to_come.iter().skip(usize::from(to_come.len() > 1)) {
            let mut rest = to_come.clone();
            rest.remove(&city);
            found.push(((city, rest), self.roads[*here][city]));
        }
        found
    }

    fn is_goal(&self, (_, to_come): &Self::State) -> bool {
        to_come.is_empty()
    }

    fn heuristic(&self, (_, to_come): &Self::State) -> u32 {
        to_come.iter().map(|&city| self.shortest[city]).sum()
    }
}
