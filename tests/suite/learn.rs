//! Self-play, and its files.

use std::ops::RangeInclusive;

use puzzle_search::learn::{Trainer, Training, Weights};
use puzzle_search::puzzle::{Chance, Learnable, Outcomes};
use puzzle_search::{Error, Limits, Moves, Puzzle};

use crate::models::Casino;

fn trained(casino: &Casino, threads: usize, seed: u64, games: u64) -> Trainer<'_, Casino> {
    let mut training = Training::default();
    (training.start, training.threads) = (20.0, threads);
    let mut trainer = Trainer::new(casino, training, seed).unwrap();
    assert_eq!(trainer.train(games, Limits::default()).unwrap().games, games);
    trainer
}

#[test]
fn the_weights_approach_the_true_value_on_any_number_of_threads() {
    for (seed, threads) in [(1, 1), (2, 1), (5, 2), (7, 0)] {
        let casino = Casino::random(seed, false);
        let weights = Weights::from_bytes(&trained(&casino, threads, 1, 50_000).weights().to_bytes()).unwrap();
        let values = casino.choices[0]
            .iter()
            .enumerate()
            .map(|(choice, (reward, _))| reward + weights.evaluate(&casino, &(0, choice)));
        let (learnt, exact) =
            (values.fold(f64::MIN, f64::max), casino.plain_values()[0].iter().copied().fold(f64::MIN, f64::max));
        assert!((learnt - exact).abs() < 0.7, "{learnt} against {exact} with seed {seed}");
    }
}

#[test]
fn a_seed_repeats_and_a_checkpoint_changes_nothing() {
    let casino = Casino::random(4, true);
    let whole = trained(&casino, 1, 9, 600).checkpoint();
    let mut resumed = trained(&casino, 1, 9, 0).resume(&trained(&casino, 1, 9, 250).checkpoint()).unwrap();
    resumed.train(350, Limits::default()).unwrap();
    assert_eq!((resumed.games(), resumed.checkpoint()), (600, whole.clone()));
    assert_ne!(trained(&casino, 1, 10, 600).checkpoint(), whole);
}

#[test]
fn any_cut_or_changed_byte_is_refused_and_so_is_another_game() {
    let casino = Casino::random(4, true);
    let trainer = trained(&casino, 1, 1, 100);
    let (weights, checkpoint) = (trainer.weights().to_bytes(), trainer.checkpoint());
    let damaged = |file: &[u8]| -> Vec<Vec<u8>> {
        let changed = |at: usize| [&file[..at], &[file[at] ^ 4], &file[at + 1..]].concat();
        (0..file.len()).flat_map(|at| [file[..at].to_vec(), changed(at)]).collect()
    };
    assert!(damaged(&weights).iter().all(|file| Weights::from_bytes(file).is_err()));
    assert!(damaged(&checkpoint).iter().all(|file| trained(&casino, 1, 1, 0).resume(file).is_err()));
    assert!(Weights::from_bytes(&checkpoint).unwrap_err().to_string().contains("not a weights file"));

    let other = Casino { choices: vec![vec![]], payoffs: vec![0.0] };
    assert!(matches!(trainer.weights().must_fit(&other), Err(Error::Storage(why)) if why.contains("trained for")));
    assert!(
        matches!(trained(&other, 1, 1, 0).resume(&checkpoint), Err(Error::Storage(why)) if why.contains("trained for"))
    );
}

/// A run of so many bets, each of which is lost at these odds. To lose one ends the game with a score of -1.
struct Bets(u32, f64);

impl Puzzle for Bets {
    /// The bets that were won, until one is lost.
    type State = Option<u32>;
    type Move = ();
    type Cost = u32;

    fn start(&self) -> Option<u32> {
        Some(0)
    }
    fn moves(&self, state: &Option<u32>, out: &mut impl Moves<(), Option<u32>>) {
        out.add((), *state);
    }
    fn is_goal(&self, state: &Option<u32>) -> bool {
        state.is_none_or(|won| won == self.0)
    }
    fn chance(&self) -> Option<&impl Chance<Option<u32>, ()>> {
        Some(self)
    }
}

impl Chance<Option<u32>, ()> for Bets {
    type After = u32;

    fn afterstate(&self, (): &(), won: Option<u32>) -> u32 {
        won.unwrap()
    }
    fn outcomes(&self, won: &u32, out: &mut impl Outcomes<Option<u32>>) {
        out.add(self.1, None);
        out.add(1.0 - self.1, Some(won + 1));
    }
    fn payoff(&self, state: &Option<u32>) -> f64 {
        -f64::from(state.is_none())
    }
    fn learnable(&self) -> Option<&impl Learnable<Option<u32>, u32>> {
        Some(self)
    }
}

impl Learnable<Option<u32>, u32> for Bets {
    fn weight_count(&self) -> usize {
        self.0 as usize
    }
    fn active_weights(&self, won: &u32, out: &mut impl Extend<u32>) {
        out.extend([*won]);
    }
    fn value_range(&self) -> Option<RangeInclusive<f64>> {
        Some(-1.0..=0.0)
    }
}

/// The risk that training on a mix of bets comes to.
fn learnt_risk(bets: &[Bets], training: Training) -> f64 {
    let trainer = Trainer::new(&bets[0], training, 1).unwrap();
    let mut trainer = bets[1..].iter().try_fold(trainer, Trainer::mix).unwrap();
    trainer.train(60_000, Limits::default()).unwrap();
    -Weights::from_bytes(&trainer.weights().to_bytes()).unwrap().evaluate(&bets[0], &0)
}

#[test]
fn a_value_between_bounds_is_learnt_to_its_own_scale() {
    for odds in [0.02, 0.3, 0.9] {
        // At the full rate, a lone weight would show the luck of the last few games.
        let mut training = Training::default();
        training.rate = 0.05;
        let risk = learnt_risk(&[Bets(1, odds)], training);
        assert!((risk / odds - 1.0).abs() < 0.25, "{risk} for {odds}");
    }
    assert!((0.0..0.001).contains(&learnt_risk(&[Bets(1, 0.0)], Training::default())));
}

#[test]
fn the_games_of_a_mix_count_as_often_as_they_are_listed_and_must_share_their_weights() {
    for (bets, mean) in [(&[Bets(1, 0.1), Bets(1, 0.7)][..], 0.4), (&[Bets(1, 0.1), Bets(1, 0.7), Bets(1, 0.7)], 0.5)] {
        let risk = learnt_risk(bets, Training::default());
        assert!((risk - mean).abs() < 0.04, "{risk} for {mean}");
    }
    let (casino, bet) = (Casino::random(4, true), Bets(1, 0.5));
    let refusal = trained(&casino, 1, 1, 0).mix(&bet).err().unwrap().to_string();
    assert!(refusal.contains("must share their weights"), "{refusal}");
}

#[test]
fn annealing_lets_a_weight_that_has_settled_move_again() {
    let (safe, risky) = (Bets(1, 0.2), Bets(1, 0.8));
    let mut settled = Trainer::new(&safe, Training::default(), 1).unwrap();
    settled.train(50_000, Limits::default()).unwrap();
    let risk_soon_after = |anneal| {
        let mut training = Training::default();
        (training.anneal, training.rate) = (anneal, 0.05);
        let mut trainer = Trainer::new(&risky, training, 1).unwrap().resume(&settled.checkpoint()).unwrap();
        trainer.train(50, Limits::default()).unwrap();
        -trainer.weights().evaluate(&risky, &0)
    };
    // The second floor has fallen to 0 by now.
    let risks = [None, Some((1.0, 1000)), Some((1.0, 100_000_000))].map(risk_soon_after);
    assert!(risks[0] < 0.3 && risks[1] == risks[0] && risks[2] > 0.6, "{risks:?}");
}

#[test]
fn restarts_that_rewind_reach_an_end_that_a_game_all_but_never_sees() {
    // One game in 10^13 comes to the last bet.
    let bets = Bets(300, 0.1);
    let last_risk = |rewind| {
        let mut training = Training::default();
        (training.restarts, training.rewind) = (200, rewind);
        let mut trainer = Trainer::new(&bets, training, 1).unwrap();
        trainer.train(3000, Limits::default()).unwrap();
        -trainer.weights().evaluate(&bets, &299)
    };
    let [untrained, trained] = [None, Some(2)].map(last_risk);
    assert!(untrained == 0.5 && (0.04..0.2).contains(&trained), "{untrained} and {trained}");
}

#[test]
fn a_game_without_a_layout_does_not_take_the_weights_of_another() {
    let casino = Casino::random(4, true);
    let weights = trained(&casino, 1, 1, 10).weights();
    let count = casino.chance().and_then(|chance| chance.learnable().map(Learnable::weight_count)).unwrap();
    assert_eq!(weights.must_fit(&casino), Ok(()));
    assert!(
        matches!(weights.must_fit(&Bets(count as u32, 0.5)), Err(Error::Storage(why)) if why.contains("trained for"))
    );
}
