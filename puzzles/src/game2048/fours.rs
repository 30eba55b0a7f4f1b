//! Learns from a judge's boards how often a new tile is a 4, which its rules leave open.

#[derive(Default)]
pub(super) struct Fours {
    last_sum: Option<u128>,
    tiles: f64,
    fours: f64,
}

pub(super) fn sum_of(exponents: &[u8]) -> u128 {
    exponents.iter().filter(|&&tile| tile > 0).map(|&tile| 1 << tile).sum()
}

impl Fours {
    /// Moves keep the sum of the tiles, so its growth is the new tile.
    pub fn observe(&mut self, exponents: &[u8]) {
        let sum = sum_of(exponents);
        if let Some(tile @ (2 | 4)) = self.last_sum.replace(sum).map(|last| sum.wrapping_sub(last)) {
            self.tiles += 1.0;
            self.fours += f64::from(tile == 4);
        }
    }

    /// The observed chance of a 4, if it is more than five standard deviations from `assumed`.
    pub fn revised(&self, assumed: f64) -> Option<f64> {
        let deviation = (self.tiles * (assumed * (1.0 - assumed)).max(0.09)).sqrt();
        (self.tiles >= 40.0 && (self.fours - self.tiles * assumed).abs() > 5.0 * deviation)
            .then(|| self.fours / self.tiles)
    }
}

#[test]
fn only_a_clear_difference_revises_the_chance() {
    let revised = |one_in: u32| {
        let (mut fours, mut board) = (Fours::default(), vec![1]);
        for tile in 0..=200 {
            board.push(if tile % one_in == 0 { 2 } else { 1 });
            fours.observe(&board);
        }
        fours.revised(0.1)
    };
    assert_eq!([10, 7, 2].map(revised), [None, None, Some(0.5)]);
}
