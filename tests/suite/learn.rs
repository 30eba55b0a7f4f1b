//! Self-play, and its files.

use puzzle_search::Limits;
use puzzle_search::learn::{FileError, Trainer, Training, Weights};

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
    assert_eq!(Weights::from_bytes(&checkpoint).unwrap_err(), FileError::WrongKind("weights"));

    let other = Casino { choices: vec![vec![]], payoffs: vec![0.0] };
    assert!(matches!(trainer.weights().must_fit(&other), Err(FileError::WrongGame { .. })));
    assert!(matches!(trained(&other, 1, 1, 0).resume(&checkpoint), Err(FileError::WrongGame { .. })));
}
