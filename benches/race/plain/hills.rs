//! Trips between random squares of a map on which each square costs from 1 to 9 to enter. Its states are as cheap as any.

use std::sync::Arc;

use puzzle_search::puzzle::Dice;

use super::everyday::Rules;

type Square = (i32, i32);

pub struct Hills {
    side: i32,
    heights: Arc<[u32]>,
    ends: [Square; 2],
}

impl Hills {
    /// As many as make about three million expansions.
    pub fn trips(side: usize) -> impl Iterator<Item = Self> {
        let mut dice = Dice::new(1);
        let heights: Arc<[u32]> = (0..side * side).map(|_| 1 + dice.below(9) as u32).collect();
        (0..9_000_000 / (side * side)).map(move |_| {
            let ends = [(); 2].map(|()| (dice.below(side) as i32, dice.below(side) as i32));
            Self { side: side as i32, heights: Arc::clone(&heights), ends }
        })
    }
}

impl Rules for Hills {
    type State = Square;
    const IS_BLIND: bool = false;

    fn start(&self) -> Square {
        self.ends[0]
    }

    fn successors(&self, &(x, y): &Square) -> Vec<(Square, u32)> {
        let is_inside = |(x, y): &Square| (0..self.side).contains(x) && (0..self.side).contains(y);
        let around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].into_iter().filter(is_inside);
        around.map(|(x, y)| ((x, y), self.heights[(y * self.side + x) as usize])).collect()
    }

    fn is_goal(&self, square: &Square) -> bool {
        *square == self.ends[1]
    }

    fn heuristic(&self, &(x, y): &Square) -> u32 {
        x.abs_diff(self.ends[1].0) + y.abs_diff(self.ends[1].1)
    }
}
