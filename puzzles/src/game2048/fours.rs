//! Learns from a judge's boards how often a new tile is a 4, which its rules leave open.

/// How likely, before any tile is seen, the judge is to use the rate in the options, to toss a coin, or to do neither.
const PRIOR: [f64; 3] = [0.55, 0.35, 0.1];
/// The rates that stand for "neither".
const OTHER_RATES: u32 = 50;
/// An opening has no more tiles than this. A fuller first board is from a game under way.
const MOST_OPENING_TILES: usize = 4;

#[derive(Default)]
pub(super) struct Fours {
    last_sum: Option<u128>,
    twos: u32,
    fours: u32,
    /// Whether a board has come that was neither an opening nor one move on from the last.
    pub has_gap: bool,
}

pub(super) fn sum_of(exponents: &[u8]) -> u128 {
    exponents.iter().filter(|&&tile| tile > 0).map(|&tile| 1 << tile).sum()
}

impl Fours {
    /// Moves keep the sum of the tiles, so its growth is the new tile.
    pub fn observe(&mut self, exponents: &[u8]) {
        let sum = sum_of(exponents);
        let count = |exponent: u8| exponents.iter().filter(|&&tile| tile == exponent).count();
        let (twos, fours) = match self.last_sum.replace(sum).map(|last| sum.wrapping_sub(last)) {
            Some(2) => (1, 0),
            Some(4) => (0, 1),
            None if count(1) + count(2) + count(0) == exponents.len() => (count(1), count(2)),
            _ => (0, 0),
        };
        if (1..=MOST_OPENING_TILES).contains(&(twos + fours)) {
            (self.twos, self.fours) = (self.twos.saturating_add(twos as u32), self.fours.saturating_add(fours as u32));
        } else {
            self.has_gap = true;
        }
    }

    pub fn tiles(&self) -> u32 {
        self.twos.saturating_add(self.fours)
    }

    /// The posterior mean of the chance of a 4, for a judge that was `assumed` to have one. Until a tile is seen, that stands.
    pub fn estimate(&self, assumed: f64) -> f64 {
        if self.tiles() == 0 {
            return assumed;
        }
        let other = |step| ((f64::from(step) + 0.5) / f64::from(OTHER_RATES), PRIOR[2] / f64::from(OTHER_RATES));
        let rates = [(assumed, PRIOR[0]), (0.5, PRIOR[1])].into_iter().chain((0..OTHER_RATES).map(other));
        let log_odds = |odds: f64, count: u32| if count == 0 { 0.0 } else { odds.ln() * f64::from(count) };
        let log_likelihood = |rate: f64| log_odds(rate, self.fours) + log_odds(1.0 - rate, self.twos);
        // Relative to the likeliest rate, so that a long game does not underflow.
        let most = log_likelihood(f64::from(self.fours) / f64::from(self.tiles()));
        let weighed = rates.map(|(rate, prior)| (rate, prior * (log_likelihood(rate) - most).exp()));
        let (sum, total) =
            weighed.fold((0.0, 0.0), |(sum, total), (rate, weight)| (sum + rate * weight, total + weight));
        if total > 0.0 { sum / total } else { f64::from(self.fours) / f64::from(self.tiles()) }
    }
}

#[test]
fn the_estimate_finds_a_likely_rate_soon_and_any_rate_in_time() {
    let estimate = |one_in: u32, tiles: u32, assumed: f64| {
        let (mut fours, mut board) = (Fours::default(), vec![]);
        for tile in 1..=tiles {
            board.push(if tile % one_in == 0 { 2 } else { 1 });
            fours.observe(&board);
        }
        fours.estimate(assumed)
    };
    for (one_in, tiles, within) in [(10, 20, 0.01), (2, 12, 0.02), (4, 200, 0.02), (1, 40, 0.03), (4, 5000, 0.001)] {
        for assumed in [0.1, 0.0, 1.0].into_iter().take(if tiles > 20 { 3 } else { 1 }) {
            let found = estimate(one_in, tiles, assumed);
            assert!((found - 1.0 / f64::from(one_in)).abs() < within, "{found} for one in {one_in}");
        }
    }
}

#[test]
fn an_opening_counts_and_a_game_under_way_does_not() {
    let tiles = |board: &[u8]| {
        let mut fours = Fours::default();
        fours.observe(board);
        (fours.twos, fours.fours, fours.has_gap, fours.estimate(0.1) == 0.1)
    };
    assert_eq!(tiles(&[2, 0, 1, 2]), (1, 2, false, false));
    assert_eq!([tiles(&[2, 0, 3, 0]), tiles(&[1, 2, 1, 2, 1, 0])], [(0, 0, true, true); 2]);
}
