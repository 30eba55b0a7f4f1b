use crate::Puzzle;

/// A move with both its ends.
pub(crate) struct Step<'a, P: Puzzle> {
    pub from: &'a P::State,
    pub mv: &'a P::Move,
    pub to: &'a P::State,
}

impl<'a, P: Puzzle> Step<'a, P> {
    /// The steps of a route.
    pub fn along(states: &'a [P::State], moves: &'a [P::Move]) -> impl DoubleEndedIterator<Item = Self> {
        moves.iter().zip(states.windows(2)).map(|(mv, ends)| Self { from: &ends[0], mv, to: &ends[1] })
    }

    pub fn cost(&self, puzzle: &P) -> P::Cost {
        puzzle.cost(self.from, self.mv, self.to)
    }
}
