//! Derived tables against true distances, and how they are shared and cached.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use puzzle_search::check::{Fault, check};
use puzzle_search::engines::*;
use puzzle_search::heuristics::Tables;
use puzzle_search::{Cost, Error, Limits, Proof, Solver, Status, solve};

use crate::models::{Plane, Web};
use crate::shuffles::{Offer, Shuffles};

#[test]
fn no_table_of_any_kind_or_size_overestimates() {
    let mut estimated = [[0; 2]; 4];
    for seed in 0..150 {
        let puzzle = Shuffles::random(seed);
        let distances = puzzle.distances();
        for states in [1, 8, 40, 1000] {
            let tables = Tables::build(&puzzle, states, Limits::default()).unwrap();
            for (row, &distance) in &distances {
                let estimate = tables.estimate(&puzzle, row);
                assert!(estimate <= distance, "{tables} says {estimate}, not {distance}, at {row:?} of {puzzle:?}");
                if states == 1000 {
                    estimated[puzzle.offer as usize][0] += estimate;
                    estimated[puzzle.offer as usize][1] += distance;
                }
            }
        }
    }
    let [whole, labels, patterns, shares] = estimated.map(|[sum, truth]| f64::from(sum) / f64::from(truth));
    assert!(whole == 1.0 && labels > 0.7 && patterns > 0.5 && shares > 0.3, "{estimated:?}");
}

#[test]
fn a_table_of_all_states_is_exact_with_float_costs_and_knows_the_dead_ends() {
    for seed in 0..100 {
        let web = Web::random(seed, |cost| cost);
        let [part, whole] = [5, 100].map(|states| Tables::build(&web, states, Limits::default()).unwrap());
        for node in 0..web.nodes {
            let truth = web.cheapest_from(node, Cost::to_f64).unwrap_or(f64::INFINITY);
            assert!(part.estimate(&web, &node) <= truth, "{seed}");
            assert!((truth * 0.99999..=truth).contains(&whole.estimate(&web, &node)), "{seed}");
        }
    }
}

#[test]
fn tables_that_are_large_enough_for_threads_are_exact_too() {
    let puzzle = Shuffles { cycles: vec![((0..8).collect(), 2), (vec![0, 1], 1)], ..Shuffles::line(8, Offer::Reverse) };
    let tables = Tables::build(&puzzle, 50_000, Limits::default()).unwrap();
    assert!(puzzle.distances().iter().all(|(row, &distance)| tables.estimate(&puzzle, row) == distance));
    // Seven of eight labels say where the last one is.
    let puzzle = Shuffles { cycles: vec![((0..8).collect(), 1), (vec![0, 1], 1)], offer: Offer::Labels, ..puzzle };
    let tables = Tables::build(&puzzle, 200_000, Limits::default()).unwrap();
    assert!(puzzle.distances().iter().all(|(row, &distance)| tables.estimate(&puzzle, row) == distance), "{tables}");
}

#[test]
fn informed_engines_prove_the_true_cost_with_tables() {
    for seed in 0..150 {
        let puzzle = Shuffles::random(seed);
        let (truth, states) = (puzzle.distances().get(&puzzle.start).copied(), [6, 30, 200][seed as usize % 3]);
        let reports = [
            solve(&puzzle, Derived::new(AStar::default()).states(states)),
            solve(&puzzle, Derived::new(IdaStar::default().threads(1 + seed as usize % 2)).states(states)),
        ];
        for report in reports.map(Result::unwrap) {
            assert_eq!(report.cost, truth, "{puzzle:?}");
            assert!(report.proof == Proof::Cheapest || report.status == Status::Unsolvable, "{report:?}");
        }
    }
}

#[test]
fn each_kind_of_table_saves_expansions() {
    let puzzle = |offer| Shuffles { start: vec![3, 6, 0, 5, 1, 4, 2], ..Shuffles::line(7, offer) };
    let blind = solve(&puzzle(Offer::Reverse), AStar::default()).unwrap().effort.expanded;
    for (offer, states) in [(Offer::Reverse, 3000), (Offer::Labels, 900), (Offer::Patterns, 900), (Offer::Shares, 900)]
    {
        let report = solve(&puzzle(offer), Derived::new(AStar::default()).states(states)).unwrap();
        assert!(report.cost == Some(12) && report.effort.expanded < blind / 2, "{offer:?}: {report:?}");
    }
}

#[test]
fn tables_keep_to_the_limits_and_report_their_progress() {
    let tables = Tables::build(&Plane::endless(), u64::MAX, Limits::default().memory(8 << 20)).unwrap();
    assert!((10_000..4 << 20).contains(&tables.bytes()), "{tables}");

    let fractions = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&fractions);
    let solver = Solver::new(Derived::new(AStar::default()).states(5000))
        .on_progress(move |progress| heard.lock().unwrap().extend(progress.tables_built));
    solver.solve(&Shuffles { stall: 1000, ..Shuffles::line(7, Offer::Reverse) }).unwrap();
    let fractions = fractions.lock().unwrap();
    assert!(fractions.is_sorted() && fractions.iter().any(|&done| done > 0.0 && done < 1.0), "{fractions:?}");
}

#[test]
fn check_finds_each_broken_contract_and_no_table_is_built_on_one() {
    (0..40).for_each(|seed| check(&Shuffles::random(seed), Limits::default()).assert_sound());
    for (fault, offer, has_blank, expected) in [
        ("hidden blank", Offer::Patterns, true, Fault::BadProjection),
        ("all pay", Offer::Shares, false, Fault::BadShare),
        ("hidden blank", Offer::Labels, true, Fault::BadLabels),
        ("neither order", Offer::Reverse, false, Fault::BadPruning),
    ] {
        let puzzle = Shuffles { fault, has_blank, ..Shuffles::line(6, offer) };
        let faults: Vec<_> = check(&puzzle, Limits::default()).findings.iter().map(|found| found.fault).collect();
        assert_eq!(faults, [expected]);
        let built = Tables::build(&puzzle, 100, Limits::default());
        assert_eq!(matches!(built, Err(Error::BadPuzzle(_))), expected != Fault::BadPruning, "{built:?}");
    }
}

/// Solves the puzzle rightly, and says whether that took new tables.
fn builds(solver: &Solver<Derived<AStar>>, puzzle: &Shuffles) -> bool {
    puzzle.asked.store(0, Relaxed);
    assert_eq!(solver.solve(puzzle).unwrap().cost, puzzle.distances().get(&puzzle.start).copied());
    puzzle.asked.load(Relaxed) > 600
}

#[test]
fn a_batch_shares_its_tables_until_the_rules_change() {
    let solver = Solver::new(Derived::new(AStar::default()));
    for fault in ["", "forgetful"] {
        let mut puzzle = Shuffles { fault, ..Shuffles::line(6, Offer::Reverse) };
        assert!(builds(&solver, &puzzle));
        puzzle.start.swap(0, 3);
        assert!(!builds(&solver, &puzzle));
        puzzle.cycles.push((vec![0, 5], 1));
        assert!(builds(&solver, &puzzle));
    }
}

#[test]
fn slow_tables_are_cached_and_a_damaged_or_stale_file_is_never_used() {
    let files = |folder: &Path| folder.read_dir().unwrap().map(|file| file.unwrap().path()).collect::<Vec<_>>();
    for offer in [Offer::Reverse, Offer::Labels] {
        let folder = tempfile::tempdir().unwrap();
        let anew =
            |puzzle: &Shuffles| builds(&Solver::new(Derived::new(AStar::default())).cache(folder.path()), puzzle);
        let puzzle = Shuffles { stall: 500, ..Shuffles::line(6, offer) };
        assert!(anew(&puzzle) && !anew(&puzzle));

        let [path] = &files(folder.path())[..] else { panic!("one file") };
        let (whole, quick) = (std::fs::read(path).unwrap(), Shuffles { stall: u64::MAX, ..puzzle.clone() });
        for place in [0, 7, 8, 100, whole.len() - 900, whole.len() - 5, whole.len() - 1] {
            let mut damaged = whole.clone();
            damaged[place] ^= 4;
            for bytes in [&damaged[..], &whole[..place]] {
                std::fs::write(path, bytes).unwrap();
                assert!(anew(&quick), "{offer:?} at {place}");
            }
        }

        // Another puzzle's tables under this one's name.
        let mut other = puzzle.clone();
        other.cycles.push((vec![0, 5], 1));
        assert!(anew(&other));
        let theirs = files(folder.path()).into_iter().find(|theirs| theirs != path).unwrap();
        std::fs::write(theirs, &whole).unwrap();
        assert!(anew(&other) && !anew(&other));
    }
}
