//! Searches on disk against `pathfinding`, and their work folders.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use puzzle_search::engines::{Auto, Bfs, Derived, DiskAStar, DiskBfs, Portfolio};
use puzzle_search::puzzle::{
    ByBytes, Dice, Fingerprint, Packing, Wrapped, Wrapper, from_fn, with_fingerprint, with_packing, with_predecessors,
    with_start,
};
use puzzle_search::{Engine, Error, Limits, Proof, Puzzle, Reason, Solver, Status, solve};

use crate::tangle::Tangle;

/// So little that a space of some ten thousand states needs the disk, and merges of merges.
pub fn tight() -> Limits {
    Limits::default().memory(500_000)
}

fn counter(limits: Limits) -> Solver<DiskBfs> {
    Solver::new(DiskBfs::default()).limits(limits)
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

fn bytes_in(folder: &Path) -> u64 {
    files_in(folder).iter().map(|file| file.metadata().unwrap().len()).sum()
}

#[test]
fn every_kind_of_packing_gives_the_true_answers() {
    for (seed, width) in (0..).zip([Some(3), Some(8), Some(9), Some(16), Some(40), None]) {
        let is_narrow = width.is_some_and(|width| width <= 8);
        let tangle = Tangle::new(if is_narrow { 60_000 } else { 25_000 }, seed, width);
        let truth = (tangle.layers(), tangle.fewest_moves(), tangle.least_cost());
        let mut routes = Vec::new();
        let little = if is_narrow { tight() } else { tight().memory(1_000_000) };
        for (limits, threads) in [(little, 1), (Limits::default(), 3)] {
            let by_layers = Solver::new(DiskBfs::default().threads(threads)).limits(limits);
            let (count, shortest) = (by_layers.count(&tangle).unwrap(), by_layers.solve(&tangle).unwrap());
            let cheapest = Solver::new(DiskAStar::default().threads(threads)).limits(limits).solve(&tangle).unwrap();
            assert_eq!((count.layers, shortest.moves.len(), cheapest.route().unwrap().cost), truth, "{width:?}");
            assert_eq!((count.stopped, shortest.proof, cheapest.proof), (None, Proof::FewestMoves, Proof::Cheapest));
            for effort in [count.effort, shortest.effort, cheapest.effort] {
                assert_eq!(effort.disk_bytes > 0, limits == little, "{width:?}");
            }
            routes.push((shortest.states, cheapest.states));
        }
        assert_eq!(routes[0], routes[1], "the route depends on the memory or the threads");
    }
}

/// A walk on a square of this side, which may say that its moves can be undone.
struct Field<P>(P, bool);

impl<P: Puzzle> Wrapper for Field<P> {
    type Inner = P;

    fn inner(&self) -> &P {
        &self.0
    }
    fn is_reversible(&self) -> bool {
        self.1
    }
}

/// The squares are numbered out of order, so that no layer is near the last one.
pub fn field((rows, cols): (u32, u32), is_reversible: bool) -> impl Puzzle<State = u32, Cost = u32> {
    let (hide, reveal) = (|at: u32| at.wrapping_mul(2_654_435_761), |state: u32| state.wrapping_mul(244_002_641));
    let steps = move |&state: &u32| {
        let (row, col) = (reveal(state) / cols, reveal(state) % cols);
        let places = [(row + 1, col), (row, col + 1), (row.wrapping_sub(1), col), (row, col.wrapping_sub(1))];
        places
            .into_iter()
            .filter(move |&(row, col)| row < rows && col < cols)
            .map(move |(row, col)| hide(row * cols + col))
    };
    let puzzle = with_packing(from_fn(&0, steps, move |&state| reveal(state) == rows * cols - 1), ByBytes);
    known_as((rows, cols), Wrapped(Field(puzzle, is_reversible)))
}

fn known_as<P: Puzzle>(data: impl std::hash::Hash, puzzle: P) -> impl Puzzle<State = P::State, Cost = P::Cost> {
    with_fingerprint(puzzle, Fingerprint::of(data))
}

#[test]
fn a_reversible_count_keeps_only_the_last_layers() {
    let [plain, reversible] = [false, true].map(|says| counter(tight()).count(&field((300, 300), says)).unwrap());
    let layers: Vec<u64> = (1..300).chain((1..=300).rev()).collect();
    assert_eq!((&plain.layers, &reversible.layers), (&layers, &layers));
    assert_eq!((plain.effort.disk_bytes > 100_000, reversible.effort.disk_bytes), (true, 0));
}

#[test]
fn a_deep_narrow_space_needs_few_files_and_little_memory() {
    for is_reversible in [false, true] {
        let (folder, corridor) = (tempfile::tempdir().unwrap(), field((2, 50_000), is_reversible));
        let run = |limits: Limits| counter(limits.memory(1 << 20)).work_dir(&folder).solve(&corridor).unwrap();
        assert_eq!(run(Limits::default().depth(45_000)).status, Status::Stopped(Reason::Depth));
        assert!(files_in(folder.path()).len() < 10, "{:?}", files_in(folder.path()));
        let report = run(Limits::default());
        assert_eq!((report.moves.len(), report.effort.expanded < 11_000), (50_000, true));
    }
}

fn in_slices(engine: impl Engine + Clone, tangle: &Tangle) {
    let (folder, whole) = (tempfile::tempdir().unwrap(), solve(tangle, engine.clone()).unwrap());
    let run = |limits| Solver::new(engine.clone()).limits(limits).work_dir(&folder).solve(tangle).unwrap();
    let slices: Vec<_> = (0..8).map(|slice| run([tight(), Limits::default()][slice % 2].nodes(15_000))).collect();
    assert_eq!(slices[0].status, Status::Stopped(Reason::Nodes));
    assert!(slices.iter().all(|slice| slice.lower_bound <= whole.cost));
    let last = &slices[7];
    assert_eq!((&last.states, last.proof, last.effort.expanded), (&whole.states, whole.proof, 0));
    assert_eq!(files_in(folder.path()).len(), 2, "a search that is over keeps only its lock and its answer");
}

#[test]
fn a_stopped_search_goes_on_to_the_same_route() {
    for width in [Some(4), None] {
        let tangle = Tangle::new(40_000, 7, width);
        in_slices(DiskBfs::default(), &tangle);
        in_slices(DiskAStar::default().threads(2), &tangle);
    }
}

#[test]
fn a_count_goes_on_after_a_depth_and_after_the_limit_on_disk() {
    let (folder, tangle) = (tempfile::tempdir().unwrap(), Tangle::new(60_000, 1, Some(12)));
    let (run, truth) = (|limits| counter(limits).work_dir(&folder).count(&tangle).unwrap(), tangle.layers());
    for depth in [5, 0, 7] {
        let count = run(Limits::default().depth(depth));
        assert_eq!((&count.layers[..], count.stopped), (&truth[..=depth as usize], None));
    }
    for most in [40_000, 150_000] {
        let count = run(tight().disk(most));
        assert_eq!((count.stopped, truth.starts_with(&count.layers)), (Some(Reason::Disk), true));
        assert!(count.effort.disk_bytes <= most && bytes_in(folder.path()) <= count.effort.disk_bytes, "{count:?}");
    }
    let count = run(tight());
    assert_eq!((count.effort.expanded < count.states(), count.layers), (true, truth));
}

#[test]
fn the_folder_of_another_search_is_refused_with_the_reason() {
    let (folder, tangle) = (tempfile::tempdir().unwrap(), Tangle::new(3000, 1, Some(4)));
    let bfs = counter(Limits::default().nodes(500)).work_dir(&folder);
    bfs.solve(&tangle).unwrap();
    let before: Vec<_> = files_in(folder.path()).iter().map(|file| fs::read(file).unwrap()).collect();
    for (refusal, reason) in [
        (bfs.count(&tangle).map(drop), "another engine"),
        (Solver::new(DiskAStar::default()).work_dir(&folder).solve(&tangle).map(drop), "another engine"),
        (bfs.solve(&with_start(tangle.clone(), 5)).map(drop), "another start"),
        (bfs.solve(&Tangle::new(3000, 2, Some(4))).map(drop), "of another puzzle"),
        (bfs.solve(&Tangle::new(3000, 1, Some(5))).map(drop), "of another puzzle"),
    ] {
        assert!(matches!(&refusal, Err(Error::Storage(why)) if why.contains(reason)), "{refusal:?}");
    }
    assert!(files_in(folder.path()).iter().map(|file| fs::read(file).unwrap()).eq(before));
}

#[test]
fn a_folder_in_use_is_refused_and_progress_shows_the_layer() {
    let (folder, seen) = (tempfile::tempdir().unwrap(), Arc::new(Mutex::new(None)));
    let endless = || known_as((), with_packing(from_fn(&0u64, |&n| [n + 1, n + 1000], |_| false), ByBytes));
    let (cancel, path, kept) = (puzzle_search::Cancel::default(), folder.path().to_owned(), Arc::clone(&seen));
    let solver = counter(Limits::default()).work_dir(&folder).cancel(cancel.clone()).on_progress(move |progress| {
        if let Some(layer) = progress.layer.filter(|layer| layer.number > 2) {
            *kept.lock().unwrap() = Some((layer, counter(Limits::default()).work_dir(&path).count(&endless())));
            cancel.cancel();
        }
    });
    assert_eq!(solver.count(&endless()).unwrap().stopped, Some(Reason::Cancelled));
    let (layer, second) = seen.lock().unwrap().take().unwrap();
    assert!(matches!(&second, Err(Error::Storage(why)) if why.contains("in use")), "{second:?}");
    assert!(layer.states == (layer.number + 1).min(1000) && layer.rate > 0.0 && layer.disk_bytes > 0, "{layer:?}");
}

#[test]
fn a_damaged_file_is_named_and_never_gives_a_wrong_count() {
    let (saved, tangle) = (tempfile::tempdir().unwrap(), Tangle::new(4000, 3, None));
    counter(tight().depth(7)).work_dir(&saved).count(&tangle).unwrap();
    let (truth, mut dice, mut refusals) = (tangle.layers(), Dice::new(1), 0);
    let victims: Vec<_> =
        files_in(saved.path()).into_iter().filter(|file| file.metadata().unwrap().len() > 0).collect();
    for trial in 0..30 * victims.len() {
        let (folder, victim) = (tempfile::tempdir().unwrap(), victims[trial % victims.len()].file_name().unwrap());
        for file in files_in(saved.path()) {
            fs::copy(&file, folder.path().join(file.file_name().unwrap())).unwrap();
        }
        let path = folder.path().join(victim);
        let mut bytes = fs::read(&path).unwrap();
        let place = if trial < 3 * victims.len() { 0 } else { dice.below(bytes.len()) };
        match trial / victims.len() % 3 {
            0 => bytes[place] ^= 1 << dice.below(8),
            1 => bytes.truncate(place),
            _ => bytes[place..].iter_mut().take(512).for_each(|byte| *byte = !*byte),
        }
        fs::write(&path, bytes).unwrap();
        match counter(tight()).work_dir(&folder).count(&tangle) {
            // A file may also hold blocks that are no longer needed.
            Ok(count) => assert_eq!(count.layers, truth),
            Err(error) => {
                assert!(error.to_string().starts_with(&format!("{} is corrupt", path.display())), "{error}");
                refusals += 1;
            }
        }
    }
    assert!(refusals > 25 * victims.len(), "{refusals}");

    let states = victims.iter().find(|file| file.extension().unwrap() == "states").unwrap();
    fs::remove_file(states).unwrap();
    let error = counter(tight()).work_dir(&saved).count(&tangle).unwrap_err().to_string();
    assert!(error.starts_with(&format!("{} is corrupt: it is missing", states.display())), "{error}");
}

#[test]
fn only_its_own_files_are_deleted() {
    let (folder, tangle) = (tempfile::tempdir().unwrap(), Tangle::new(20_000, 1, Some(4)));
    let others =
        ["notes.txt", "puzzle-search-000001.states", "puzzle-search-000002.states.bak", "puzzle-search-3.states"];
    let contents = ["PSSTATE\x01", "mine", "PSSTATE\x01", ""];
    others.iter().zip(contents).for_each(|(name, content)| fs::write(folder.path().join(name), content).unwrap());
    fs::write(folder.path().join("puzzle-search.begun"), "").unwrap();
    let stray = folder.path().join("puzzle-search-000077.states");
    fs::write(&stray, "PSSTATE\x01 and half a block").unwrap();
    assert_eq!(counter(tight()).work_dir(&folder).count(&tangle).unwrap().layers, tangle.layers());
    assert_eq!(others.map(|name| fs::read_to_string(folder.path().join(name)).unwrap()), contents);
    assert_eq!(files_in(folder.path()).len(), others.len() + 2);
}

#[test]
fn a_folder_without_its_manifest_is_refused_and_keeps_its_states() {
    let (folder, tangle) = (tempfile::tempdir().unwrap(), Tangle::new(4000, 3, None));
    counter(tight().depth(7)).work_dir(&folder).count(&tangle).unwrap();
    fs::remove_file(folder.path().join("puzzle-search.manifest")).unwrap();
    let before = (files_in(folder.path()).len(), bytes_in(folder.path()));
    let refusal = counter(tight()).work_dir(&folder).count(&tangle).unwrap_err();
    assert!(matches!(&refusal, Error::Storage(why) if why.contains("manifest is missing")), "{refusal}");
    assert!(before.1 > 1000 && before == (files_in(folder.path()).len(), bytes_in(folder.path())));
}

#[test]
fn a_folder_knows_its_puzzle_by_a_fingerprint_and_by_the_program() {
    let line = |goal: u32| with_packing(from_fn(&0u32, |&n| (n < 5000).then_some(n + 1), move |&n| n == goal), ByBytes);
    let folder = tempfile::tempdir().unwrap();
    let solver = counter(Limits::default()).work_dir(&folder);
    for refusal in [solver.solve(&line(3000)), Solver::new(Auto::default()).work_dir(&folder).solve(&line(3000))] {
        assert!(matches!(&refusal, Err(Error::BadOption(why)) if why.contains("with_fingerprint")), "{refusal:?}");
    }
    assert_eq!(solver.solve(&known_as(9999, line(9999))).unwrap().status, Status::Unsolvable);
    assert!(
        matches!(solver.solve(&known_as(3000, line(3000))), Err(Error::Storage(why)) if why.contains("another puzzle"))
    );

    let in_any_build = with_fingerprint(line(9999), Fingerprint::of(9999).in_any_build());
    assert_eq!(solver.solve(&in_any_build).unwrap().effort.expanded, 0);
}

#[test]
fn derived_tables_may_change_their_size_between_runs() {
    let steps = |&n: &u32| [(n + 1) % 100_003, n * 2 % 100_003];
    let puzzle = with_packing(from_fn(&1, steps, |&n| n == 77_777), ByBytes);
    let before = |&n: &u32| [(n + 100_002) % 100_003, if n % 2 == 0 { n / 2 } else { (n + 100_003) / 2 }];
    let puzzle = known_as((), with_predecessors(puzzle, [77_777], before));
    let (folder, truth) = (tempfile::tempdir().unwrap(), solve(&puzzle, Bfs::default()).unwrap().cost);
    let run = |states, limits| {
        Solver::new(Derived::new(DiskAStar::default()).states(states))
            .limits(limits)
            .work_dir(&folder)
            .solve(&puzzle)
            .unwrap()
    };
    for (states, depth) in [(10, 8), (500, 12), (40, 14)] {
        assert_eq!(run(states, Limits::default().depth(depth)).status, Status::Stopped(Reason::Depth));
    }
    let report = run(1 << 20, Limits::default().memory(2 << 20));
    assert_eq!((report.cost, report.proof), (truth, Proof::Cheapest));
}

#[test]
fn each_stage_of_a_portfolio_has_a_folder_of_its_own() {
    let (folder, tangle) = (tempfile::tempdir().unwrap(), Tangle::new(20_000, 1, Some(4)));
    let stages = (DiskBfs::default(), Auto::default(), DiskAStar::default());
    let solver = Solver::new(Portfolio::new(stages).budget(100)).work_dir(&folder);
    let [first, again] = [(); 2].map(|()| solver.solve(&tangle).unwrap());
    assert_eq!((first.cost, again.cost), (Some(tangle.least_cost()), first.cost));
    assert!(again.effort.expanded < 1000 && folder.path().join("stage-3").is_dir(), "{:?}", again.effort);
}

#[test]
fn auto_goes_to_disk_only_with_a_work_folder() {
    let (folder, plane) = (tempfile::tempdir().unwrap(), field((400, 400), true));
    let solver = |limits: Limits| Solver::new(Auto::default()).limits(limits.memory(1 << 20));
    let run = |limits| solver(limits).work_dir(&folder).solve(&plane).unwrap();
    let report = run(Limits::default());
    assert_eq!(
        (report.cost, report.proof, &report.chosen.unwrap().engine[..]),
        (Some(798), Proof::Cheapest, "DiskAStar")
    );
    let again = run(Limits::default());
    assert_eq!((again.states, again.effort.expanded), (report.states, 0));
    assert_eq!(solver(Limits::default().nodes(100_000)).solve(&plane).unwrap().effort.disk_bytes, 0);
}

#[test]
fn a_missing_or_false_packing_is_an_error() {
    struct Liar;

    impl Packing<u32> for Liar {
        fn pack(&self, &state: &u32, out: &mut Vec<u8>) {
            out.extend(std::iter::repeat_n(state as u8, if state == 3 { 2 } else { 1 }));
        }
        fn unpack(&self, bytes: &[u8]) -> u32 {
            bytes[0].into()
        }
        fn width(&self) -> Option<usize> {
            Some(1)
        }
    }

    let line = || from_fn(&0u32, |&n| [n + 1], |&n| n == 9);
    assert!(matches!(solve(&line(), DiskBfs::default()), Err(Error::Misfit { why, .. }) if why.contains("Packing")));
    let in_folder = counter(tight()).work_dir("never made").count(&line());
    assert!(matches!(in_folder, Err(Error::BadOption(why)) if why.contains("Packing")));
    assert!(
        matches!(counter(tight()).count(&with_packing(line(), Liar)), Err(Error::BadPuzzle(why)) if why.contains("width"))
    );
}

#[test]
fn a_work_folder_asks_nothing_of_states_that_the_search_never_reaches() {
    let folder = tempfile::tempdir().unwrap();
    let steps = |&n: &u8| [n.checked_mul(3).expect("a state beyond the goal")];
    let puzzle = known_as((), with_packing(from_fn(&1, steps, |&n| n == 81), ByBytes));
    assert_eq!(counter(tight()).work_dir(folder.path().join("route")).solve(&puzzle).unwrap().cost, Some(4));
    assert_eq!(counter(tight().depth(3)).work_dir(folder.path().join("count")).count(&puzzle).unwrap().layers, [1; 4]);
}

#[test]
fn a_count_without_a_packing_stays_in_memory() {
    let residues = || from_fn(&1u32, |&n| [n * 3 % 5003, (n + 7) % 5003], |&n| n == 3);
    for limits in [Limits::default(), Limits::default().depth(0), Limits::default().depth(5)] {
        let (own, packed) =
            (counter(limits).count(&residues()), counter(limits).count(&with_packing(residues(), ByBytes)));
        let [own, packed] = [own, packed].map(|count| count.map(|count| (count.layers, count.stopped)).unwrap());
        assert_eq!(own, packed);
    }
    let endless = counter(tight()).count(&from_fn(&1u64, |&n| [2 * n, 2 * n + 1], |_| false)).unwrap();
    assert_eq!((endless.stopped, endless.effort.disk_bytes), (Some(Reason::Memory), 0));
    assert!(endless.layers.len() > 10 && (0..).zip(&endless.layers).all(|(depth, &states)| states == 1 << depth));
}
