//! The rules of 2048, and what its players need to know.

use std::ops::RangeInclusive;

use puzzle_search::learn::Weights;
use puzzle_search::puzzle::{Chance, Dice, Learnable, Outcomes, Symmetry};
use puzzle_search::{Moves, Puzzle};

use super::board::Layout;
use super::evaluation::{LOST, fixed_heuristic};
use super::network::{Aim, Learner, Network};
use super::schedule::Schedule;
use crate::Way;

/// One game of 2048 on boards stored by `L`. [`Game2048::game`](super::Game2048::game) makes one.
#[derive(Debug)]
pub struct Game<L: Layout> {
    layout: L,
    /// As stored: no more rows than columns.
    rows: usize,
    cols: usize,
    is_transposed: bool,
    four: f64,
    start: Option<L::Board>,
    /// What training would learn.
    trained: Network,
    /// How, as a config.
    pub(super) recipe: String,
    /// What evaluates boards, if not the fixed heuristic.
    evaluator: Option<(Network, Weights)>,
    schedule: Schedule,
    /// Whether a judge has yet to show its chance of a 4, so that perfect play should wait.
    pub(super) is_opening: bool,
}

impl<L: Layout> Game<L> {
    /// Any `evaluator` must fit its network.
    pub(super) fn new(
        size: (usize, usize),
        four: f64,
        trained: Network,
        evaluator: Option<(Network, Weights)>,
    ) -> Self {
        let (rows, cols, is_transposed) = (size.0.min(size.1), size.0.max(size.1), size.0 > size.1);
        let (layout, schedule) = (L::new(rows, cols), Schedule::new(rows * cols, four));
        let recipe = "()".to_owned();
        Self {
            layout,
            rows,
            cols,
            is_transposed,
            four,
            start: None,
            trained,
            recipe,
            evaluator,
            schedule,
            is_opening: false,
        }
    }

    pub(super) fn four(&self) -> f64 {
        self.four
    }

    /// Changes the chance of a 4 for a player, without reading the weights again.
    pub(super) fn set_four(&mut self, four: f64) {
        (self.four, self.schedule) = (four, Schedule::new(self.rows * self.cols, four));
        if let Some((network, weights)) = &mut self.evaluator
            && let Some(revised) = Network::from_layout(self.rows, self.cols, weights.layout(), four)
        {
            *network = revised;
        }
    }

    /// What a value of a move from the start means, for a person.
    pub(super) fn evaluation_in_words(&self, value: f64) -> String {
        let fixed_heuristic = |value: f64| format!("{value:.1} by the fixed heuristic");
        let Some((network, _)) = &self.evaluator else { return fixed_heuristic(value) };
        match network.aim {
            aim if network.on(&self.layout).is_won(&self.start()) => {
                let (win, scale) = aim.win();
                fixed_heuristic((value - win) / scale)
            }
            Aim::Life => format!("{value:.1} moves of life"),
            Aim::Risk => {
                let percent = if value < 0.0 { -100.0 * value } else { 0.0 };
                // Three digits that count.
                let places = (2.0 - percent.max(1e-4).log10().floor()) as usize;
                format!("{percent:.places$}% risk of losing soon")
            }
        }
    }

    #[inline(always)]
    fn learner(&self) -> Learner<'_, L> {
        self.trained.on(&self.layout)
    }

    /// Begins every game on `board`, not at a random opening.
    #[must_use]
    pub fn starting_from(self, board: L::Board) -> Self {
        Self { start: Some(board), ..self }
    }

    pub(super) fn given_start(&self) -> Option<L::Board> {
        self.start
    }

    /// The rows and columns as the player sees them.
    pub fn size(&self) -> (usize, usize) {
        if self.is_transposed { (self.cols, self.rows) } else { (self.rows, self.cols) }
    }

    /// Where a square, numbered row by row as the player sees it, is stored.
    fn stored(&self, square: usize) -> usize {
        if self.is_transposed { square % self.rows * self.cols + square / self.rows } else { square }
    }

    /// The board with these exponents, row by row with 0 for empty, or `None` if `L` cannot hold it.
    pub fn board(&self, exponents: &[u8]) -> Option<L::Board> {
        let mut tiles = [0; super::board::MOST_SQUARES];
        if exponents.len() != self.rows * self.cols || exponents.iter().any(|&tile| tile > L::HIGHEST_TILE) {
            return None;
        }
        exponents.iter().enumerate().for_each(|(square, &tile)| tiles[self.stored(square)] = tile);
        Some(self.layout.pack(&tiles[..exponents.len()]))
    }

    /// A board's exponents, row by row.
    pub fn exponents(&self, board: &L::Board) -> Vec<u8> {
        let tiles = self.layout.unpack(board);
        (0..self.rows * self.cols).map(|square| tiles[self.stored(square)]).collect()
    }

    fn sum(&self, board: &L::Board) -> f64 {
        let tiles = self.layout.unpack(board);
        tiles[..self.rows * self.cols]
            .iter()
            .filter(|&&tile| tile > 0)
            .map(|&tile| (1u128 << tile.min(127)) as f64)
            .sum()
    }
}

impl<L: Layout> Puzzle for Game<L> {
    type State = L::Board;
    type Move = Way;
    type Cost = u32;

    const ALWAYS_HAS_CHANCE: bool = true;

    fn start(&self) -> L::Board {
        self.start.unwrap_or_else(|| self.layout.pack(&[1, 1]))
    }

    #[inline(always)]
    fn moves(&self, board: &L::Board, out: &mut impl Moves<Way, L::Board>) {
        use Way::{Down, Left, Right, Up};
        let ways = if self.is_transposed { [Up, Down, Left, Right] } else { [Left, Right, Up, Down] };
        for (way, slid) in ways.into_iter().zip(self.layout.slides(board)) {
            if slid != *board {
                out.add(way, slid);
            }
        }
    }

    #[inline]
    fn is_goal(&self, _: &L::Board) -> bool {
        false
    }

    fn chance(&self) -> Option<&impl Chance<L::Board, Way>> {
        Some(self)
    }

    fn symmetry(&self) -> Option<&impl Symmetry<L::Board>> {
        Some(self)
    }
}

impl<L: Layout> Symmetry<L::Board> for Game<L> {
    fn canonical(&self, board: &L::Board) -> L::Board {
        self.layout.canonical(board)
    }
}

/// The places of the set bits.
#[inline(always)]
fn bits(mut set: u128) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (set != 0).then(|| set.trailing_zeros())?;
        set &= set - 1;
        Some(bit)
    })
}

impl<L: Layout> Chance<L::Board, Way> for Game<L> {
    type After = L::Board;

    #[inline(always)]
    fn afterstate(&self, _: &Way, slid: L::Board) -> L::Board {
        slid
    }

    #[inline(always)]
    fn outcomes(&self, after: &L::Board, out: &mut impl Outcomes<L::Board>) {
        let empties = self.layout.empties(after);
        let share = 1.0 / f64::from(empties.count_ones());
        for (tile, odds) in [(1, 1.0 - self.four), (2, self.four)] {
            for bit in bits(if odds > 0.0 { empties } else { 0 }) {
                out.add(odds * share, self.layout.place(after, bit, tile));
            }
        }
    }

    fn payoff(&self, last: &L::Board) -> f64 {
        self.layout.unpack(last)[..self.rows * self.cols].iter().fold(0, |highest, &tile| tile.max(highest)).into()
    }

    fn openings(&self, out: &mut impl Outcomes<L::Board>) {
        if self.start.is_none() {
            puzzle_search::puzzle::for_each_outcome(self, &self.layout.pack(&[]), |first_odds, first| {
                puzzle_search::puzzle::for_each_outcome(self, &first, |odds, board| out.add(first_odds * odds, board));
            });
        }
    }

    #[inline(always)]
    fn evaluate(&self, after: &L::Board) -> f64 {
        match &self.evaluator {
            Some((network, weights)) => weights.evaluate(&network.on(&self.layout), after),
            None => fixed_heuristic(&self.layout.unpack(after), self.rows, self.cols),
        }
    }

    #[inline]
    fn evaluate_end(&self, last: &L::Board) -> f64 {
        match &self.evaluator {
            Some((network, _)) => network.on(&self.layout).end_value(last, self.payoff(last)),
            None => LOST + self.payoff(last) / 16.0,
        }
    }

    #[inline]
    fn sample(&self, after: &L::Board, dice: &mut Dice) -> Option<L::Board> {
        let empties = self.layout.empties(after);
        let bit = bits(empties).nth(dice.below(empties.count_ones() as usize))?;
        Some(self.layout.place(after, bit, if dice.fraction() < self.four { 2 } else { 1 }))
    }

    #[inline]
    fn enough_samples(&self, after: &L::Board) -> Option<usize> {
        // The heuristic values only a merge that it sees, so seeing far matters more than where a small tile lands.
        if self.evaluator.as_ref().is_some_and(|(network, _)| !network.on(&self.layout).is_won(after)) {
            return None;
        }
        match self.layout.empties(after).count_ones() {
            0..=3 => None,
            4..=7 => Some(3),
            8..=13 => Some(2),
            _ => Some(1),
        }
    }

    fn is_calibrated(&self, board: &L::Board) -> bool {
        let judges_risk = |network: &Network| network.aim == Aim::Risk && !network.on(&self.layout).is_won(board);
        self.evaluator.as_ref().is_some_and(|(network, _)| judges_risk(network))
    }

    #[inline(always)]
    fn canonical_after(&self, after: L::Board) -> L::Board {
        self.layout.canonical(&after)
    }

    fn time_share(&self, board: &L::Board, steps_left: u64) -> f64 {
        let empties = self.layout.empties(board).count_ones();
        self.schedule.share(self.sum(board), self.payoff(board), empties, steps_left)
    }

    fn learnable(&self) -> Option<&impl Learnable<L::Board, L::Board>> {
        Some(self)
    }
}

impl<L: Layout> Learnable<L::Board, L::Board> for Game<L> {
    fn weight_count(&self) -> usize {
        self.learner().weight_count()
    }
    #[inline(always)]
    fn active_weights(&self, after: &L::Board, out: &mut impl Extend<u32>) {
        self.learner().active_weights(after, out);
    }
    fn layout(&self) -> String {
        self.learner().layout()
    }
    #[inline(always)]
    fn value_range(&self) -> Option<RangeInclusive<f64>> {
        self.learner().value_range()
    }
    #[inline(always)]
    fn bonus(&self, after: &L::Board) -> f64 {
        self.learner().bonus(after)
    }
    #[inline(always)]
    fn known_value(&self, after: &L::Board) -> Option<f64> {
        self.learner().known_value(after)
    }
    fn discount(&self) -> f64 {
        self.learner().discount()
    }
    fn final_value(&self, last: &L::Board) -> Option<f64> {
        self.learner().final_value(last)
    }
}
