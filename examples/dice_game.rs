//! Shut the Box: a small game of chance that can be solved exactly, and learnt. `docs/chance.md` explains it.
//!
//! Nine flaps are numbered 1 to 9. Roll two dice, and shut flaps that add up to the roll. The game ends when that is not
//! possible, and the score is the sum of the flaps that are shut.

use std::path::PathBuf;
use std::process::ExitCode;

use puzzle_search::learn::Weights;
use puzzle_search::plugin::{Failure, Host, Notation, Plugin};
use puzzle_search::puzzle::{Chance, Learnable, Outcomes};
use puzzle_search::{App, Moves, Puzzle};

/// A bit for each flap, with flap 1 lowest.
type Flaps = u16;
const ALL_OPEN: Flaps = 0b1_1111_1111;

fn numbers(flaps: Flaps) -> impl Iterator<Item = u32> {
    (1..=9).filter(move |number| flaps >> (number - 1) & 1 == 1)
}

struct Game {
    weights: Option<Weights>,
}

impl Puzzle for Game {
    /// The open flaps and the roll.
    type State = (Flaps, u32);
    /// The flaps to shut.
    type Move = Flaps;
    type Cost = u32;

    const ALWAYS_HAS_CHANCE: bool = true;

    fn start(&self) -> (Flaps, u32) {
        (ALL_OPEN, 7)
    }
    fn moves(&self, &(open, roll): &(Flaps, u32), out: &mut impl Moves<Flaps, (Flaps, u32)>) {
        for shut in (1..=open).filter(|&shut| shut & !open == 0 && numbers(shut).sum::<u32>() == roll) {
            out.add(shut, (open - shut, 0));
        }
    }
    fn is_goal(&self, &(open, _): &(Flaps, u32)) -> bool {
        open == 0
    }
    fn chance(&self) -> Option<&impl Chance<(Flaps, u32), Flaps>> {
        Some(self)
    }
}

impl Chance<(Flaps, u32), Flaps> for Game {
    /// The open flaps, before the next roll.
    type After = Flaps;

    fn afterstate(&self, _: &Flaps, (open, _): (Flaps, u32)) -> Flaps {
        open
    }
    fn outcomes(&self, &open: &Flaps, out: &mut impl Outcomes<(Flaps, u32)>) {
        for roll in 2..=12u32 {
            out.add(f64::from(6 - roll.abs_diff(7)) / 36.0, (open, roll));
        }
    }
    fn openings(&self, out: &mut impl Outcomes<(Flaps, u32)>) {
        self.outcomes(&ALL_OPEN, out);
    }
    fn payoff(&self, &(open, _): &(Flaps, u32)) -> f64 {
        numbers(ALL_OPEN - open).sum::<u32>().into()
    }

    fn evaluate(&self, open: &Flaps) -> f64 {
        self.weights.as_ref().map_or_else(|| self.payoff(&(*open, 0)), |weights| weights.evaluate(self, open))
    }
    fn learnable(&self) -> Option<&impl Learnable<(Flaps, u32), Flaps>> {
        Some(self)
    }
}

/// A weight for each setting of each five neighbouring flaps.
impl Learnable<(Flaps, u32), Flaps> for Game {
    fn weight_count(&self) -> usize {
        5 * 32
    }
    fn active_weights(&self, &open: &Flaps, out: &mut impl Extend<u32>) {
        out.extend((0..5).map(|first| 32 * first + (u32::from(open) >> first & 31)));
    }
}

impl Notation for Game {
    fn name_move(&self, &shut: &Flaps) -> String {
        numbers(shut).map(|number| number.to_string()).collect::<Vec<_>>().join("+")
    }
    fn write_state(&self, &(open, roll): &(Flaps, u32)) -> String {
        format!("open {:?}, rolled {roll}", numbers(open).collect::<Vec<_>>())
    }
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ShutTheBox {
    weights: Option<PathBuf>,
}

impl Plugin for ShutTheBox {
    const NAME: &'static str = "ShutTheBox";

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        let mut game = Game { weights: None };
        if let Some(path) = &self.weights {
            let unusable = |why: &dyn std::fmt::Display| Failure::new(format!("{}: {why}", path.display()));
            let file = std::fs::read(host.path(path)).map_err(|why| unusable(&why))?;
            let weights = Weights::from_bytes(&file).map_err(|why| unusable(&why))?;
            weights.must_fit(&game).map_err(|why| unusable(&why))?;
            game.weights = Some(weights);
        }
        host.instance(&game)
    }
}

fn main() -> ExitCode {
    App::new().puzzle::<ShutTheBox>().run()
}

#[test]
fn self_play_comes_near_perfect_play() -> Result<(), puzzle_search::Error> {
    use puzzle_search::engines::{Expectimax, ValueIteration};
    use puzzle_search::learn::{Trainer, Training};

    let untrained = Game { weights: None };
    let mut trainer = Trainer::new(&untrained, Training::default(), 1)?;
    trainer.train(20_000, Default::default())?;
    let trained = Game { weights: Some(trainer.weights()) };

    let solver = puzzle_search::Solver::new(Expectimax::default().depth(1));
    let mean = |game| solver.games(game).take(2000).map(|report| report.unwrap().score.unwrap()).sum::<f64>() / 2000.0;
    let perfect = puzzle_search::solve(&untrained, ValueIteration::default())?.expected_score.unwrap();
    assert!(mean(&untrained) < perfect - 5.0 && mean(&trained) > perfect - 1.0, "{} of {perfect}", mean(&trained));
    Ok(())
}
