//! Which moves of a game deserve the time.

use super::network::COMMON_FOURS;

/// The sum of the tiles in one entry of the schedule.
const STRIDE: f64 = 16.0;
/// Each more large tile that the board must hold raises a move's claim by this factor.
const CROWDING: f64 = 1.45;
/// What is left of the claims of a stretch that few games live through, so that its time does not go unused.
const LONG_SHOT: f64 = 0.2;

/// The tiles sum to a number whose binary digits are the fewest tiles that can make it. So the board is tightest, and
/// a mistake likeliest to end the game, just before a new largest tile, and this is known in advance.
#[derive(Debug)]
pub(super) struct Schedule {
    squares: usize,
    /// The mean new tile.
    growth: f64,
    /// The sum from which moves are a long shot.
    long_shot: f64,
    /// The claims of all the moves before each sum, up to the largest tile that this board often reaches.
    claims_before: Vec<f64>,
}

impl Schedule {
    pub fn new(squares: usize, four: f64) -> Self {
        let top = match squares {
            14 => 13,
            _ => squares.min(14),
        };
        // With many 4s, these boards seldom get past half of their top tile.
        let is_cramped = four >= COMMON_FOURS && (10..=14).contains(&squares);
        let long_shot = if is_cramped { f64::from(1 << (top - 1)) + 4.0 * STRIDE } else { f64::INFINITY };
        let (growth, mut total) = (2.0 + 2.0 * four, 0.0);
        let claims_before = (0..=((1 << top) / STRIDE as usize + 4)).map(|entry| {
            let before = total;
            total += claim(entry as f64 * STRIDE, long_shot) * STRIDE / growth;
            before
        });
        Self { squares, growth, long_shot, claims_before: claims_before.collect() }
    }

    pub fn share(&self, sum: f64, score: f64, empties: u32, steps_left: u64) -> f64 {
        let (next_tile, steps) = (2f64.powf(score + 1.0), steps_left as f64);
        if sum + 4.0 * steps < next_tile {
            return 0.0;
        }
        // The largest tile comes some moves after the sum allows it, and those moves are the tightest of all.
        let overdue = sum >= next_tile;
        let own = claim(if overdue { next_tile - STRIDE } else { sum }, self.long_shot);
        let entry = |sum: f64| ((sum / STRIDE) as usize).min(self.claims_before.len() - 1);
        let planned = self.claims_before[entry(sum + self.growth * steps)] - self.claims_before[entry(sum)];
        let is_on_schedule = entry(next_tile) + 1 < self.claims_before.len();
        // Past the schedule, or near its end, keep enough for a game that goes on.
        let unplanned = if is_on_schedule { 60.0 } else { ((next_tile - sum) / self.growth).max(100.0) };
        let tightness = match empties as usize * 16 / self.squares {
            0..=1 => 1.6,
            2..=3 => 1.2,
            4..=5 => 0.8,
            _ => 0.5,
        };
        tightness * own / (planned + own * unplanned.min(steps).max(4.0))
    }
}

/// The weight of a move at this sum. Tiles below 32 come and go too fast to count.
fn claim(sum: f64, long_shot: f64) -> f64 {
    CROWDING.powi(((sum / 32.0) as u64).count_ones() as i32) * if sum < long_shot { 1.0 } else { LONG_SHOT }
}
