//! Ball sort: twelve colours in fourteen tubes of four, each a vector. A ball moves onto its own colour, or into an empty tube.

use puzzle_search::puzzle::Dice;

use super::everyday::Rules;

const COLOURS: usize = 12;
const BALLS_A_TUBE: usize = 4;

/// A level, by its seed.
pub struct BallSort<const IS_BLIND: bool>(pub u64);

impl<const IS_BLIND: bool> Rules for BallSort<IS_BLIND> {
    type State = Vec<Vec<u8>>;
    const IS_BLIND: bool = IS_BLIND;
    const HAS_SYMMETRY: bool = true;

    fn start(&self) -> Self::State {
        let mut balls = Vec::from_iter((0..COLOURS * BALLS_A_TUBE).map(|ball| (ball % COLOURS) as u8));
        Dice::new(self.0).shuffle(&mut balls);
        let mut tubes = Vec::from_iter(balls.chunks(BALLS_A_TUBE).map(Vec::from));
        tubes.resize(COLOURS + 2, Vec::new());
        tubes
    }

    fn successors(&self, tubes: &Self::State) -> Vec<(Self::State, u32)> {
        let mut found = Vec::new();
        for (source, &ball) in tubes.iter().enumerate().filter_map(|(place, tube)| Some((place, tube.last()?))) {
            for (target, tube) in tubes.iter().enumerate() {
                if target != source && tube.len() < BALLS_A_TUBE && tube.last().unwrap_or(&ball) == &ball {
                    let mut after = tubes.clone();
                    after[source].pop();
                    after[target].push(ball);
                    found.push((after, 1));
                }
            }
        }
        found
    }

    fn is_goal(&self, tubes: &Self::State) -> bool {
        tubes.iter().all(|tube| tube.first().is_none_or(|&ball| *tube == [ball; BALLS_A_TUBE]))
    }

    /// Every ball must move, but for those of each colour's tallest pile on the floor of a tube.
    fn heuristic(&self, tubes: &Self::State) -> u32 {
        if IS_BLIND {
            return 0;
        }
        let mut tallest = [0; COLOURS];
        for pile in tubes.iter().filter_map(|tube| tube.chunk_by(|a, b| a == b).next()) {
            tallest[usize::from(pile[0])] = pile.len().max(tallest[usize::from(pile[0])]);
        }
        (COLOURS * BALLS_A_TUBE - tallest.iter().sum::<usize>()) as u32
    }

    fn canonicalize(&self, tubes: &mut Self::State) {
        tubes.sort();
    }
}
