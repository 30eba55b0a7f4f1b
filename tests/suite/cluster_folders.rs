//! A cluster's work folders: those that do not belong together, and those that go on with another number of processes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use puzzle_search::engines::{DiskAStar, DiskBfs};
use puzzle_search::external::Count;
use puzzle_search::{Engine, Error, Limits, Puzzle, Solver, Status};

use crate::cluster::{assert_all_fail, counter, together};
use crate::disk::{field, tight};
use crate::tangle::Tangle;

/// Every file under a folder but the locks, by its path within that.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in folder.read_dir().unwrap().flatten().filter(|entry| entry.file_name() != "puzzle-search.lock") {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            files.extend(contents(&entry.path()).into_iter().map(|(path, bytes)| (name.join(path), bytes)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

fn copy(from: &Path, to: &Path) {
    for (path, bytes) in contents(from) {
        fs::create_dir_all(to.join(&path).parent().unwrap()).unwrap();
        fs::write(to.join(path), bytes).unwrap();
    }
}

/// Each process has the work folder at its rank.
fn count_in(folders: &[&Path], limits: Limits, tangle: &Tangle) -> Vec<Result<Count, Error>> {
    together(folders.len(), |rank, cluster| counter(cluster).limits(limits).work_dir(folders[rank]).count(tangle))
}

#[track_caller]
fn assert_refused(folders: &[&Path], tangle: &Tangle, part: &str) {
    let all = || folders.iter().map(|folder| contents(folder)).collect::<Vec<_>>();
    let before = all();
    assert_all_fail(&count_in(folders, tight(), tangle), part);
    assert!(all() == before);
}

#[test]
fn folders_of_different_runs_are_refused_and_left_as_they_are() {
    let tangle = Tangle::new(20_000, 1, Some(4));
    let folders = [(); 5].map(|()| tempfile::tempdir().unwrap());
    let [first, second, deeper, later, alone] = folders.each_ref().map(|folder| folder.path());
    for (folders, depth) in [(&[first; 2][..], 6), (&[second; 2], 6), (&[deeper; 2], 8), (&[alone], 6)] {
        assert!(count_in(folders, tight().depth(depth), &tangle).iter().all(Result::is_ok));
    }
    copy(first, later);
    assert!(count_in(&[later; 2], tight().depth(8), &tangle).iter().all(Result::is_ok));

    for folders in [[first, second], [first, deeper], [deeper, first], [alone, first]] {
        assert_refused(&folders, &tangle, "the folders of process 0 and process 1 are from different runs");
    }
    for folders in [[first, later], [later, first]] {
        assert_refused(&folders, &tangle, "hold different checkpoints of one run");
    }
    for folder in [first, later] {
        assert!(
            count_in(&[folder; 2], tight(), &tangle).into_iter().all(|count| count.unwrap().layers == tangle.layers())
        );
    }
}

#[test]
fn copies_of_one_run_that_went_on_apart_are_refused() {
    let tangle = Tangle::new(20_000, 1, Some(4));
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [one, other] = folders.each_ref().map(|folder| folder.path());
    count_in(&[one; 2], tight().depth(3), &tangle);
    copy(one, other);
    count_in(&[one; 2], tight().depth(5), &tangle);
    count_in(&[other; 2], tight().depth(6), &tangle);
    assert_refused(&[one, other], &tangle, "hold different checkpoints of one run");
}

#[test]
fn a_damaged_share_leaves_the_others_unchanged() {
    let (folder, tangle) = (tempfile::tempdir().unwrap(), Tangle::new(20_000, 1, Some(4)));
    count_in(&[folder.path(); 2], tight().depth(6), &tangle);
    for (path, bytes) in contents(folder.path()).iter().filter(|(path, _)| path.extension().unwrap() == "states") {
        let longer = [&bytes[..], b"more than the checkpoint names"].concat();
        fs::write(folder.path().join(path), if path.starts_with("rank-1") { &bytes[..9] } else { &longer }).unwrap();
    }
    assert_refused(&[folder.path(); 2], &tangle, "is cut short");
    assert_refused(&[folder.path()], &tangle, "is cut short");
}

/// Changes the number of processes after every few states.
const SIZES: [usize; 7] = [2, 3, 1, 4, 2, 1, 3];

#[test]
fn a_count_goes_on_with_any_number_of_processes() {
    for width in [Some(4), Some(12), None] {
        let (folder, tangle) = (tempfile::tempdir().unwrap(), Tangle::new(30_000, 2, width));
        let truth = tangle.layers();
        for (depth, size) in (4..).step_by(2).zip(SIZES) {
            let counts = count_in(&vec![folder.path(); size], tight().memory(2_000_000).depth(depth), &tangle);
            let expected = &truth[..truth.len().min(depth as usize + 1)];
            let since = if depth == 4 { 0 } else { depth as usize - 2 };
            for count in counts.into_iter().map(Result::unwrap) {
                let expanded = truth.iter().take(depth as usize).skip(since).sum();
                assert_eq!((&count.layers[..], count.effort.expanded), (expected, expanded));
            }
            let folders = folder.path().read_dir().unwrap().flatten().filter(|entry| entry.path().is_dir());
            assert_eq!(folders.count(), size - 1);
        }
    }
}

/// Gives the route's cost and length, and the number of runs that it took.
fn in_slices<P: Puzzle<Cost = u32>>(engine: impl Engine + Clone, puzzle: &P, limits: Limits) -> (u32, usize, usize) {
    let folder = tempfile::tempdir().unwrap();
    for (runs, &size) in (1..100).zip(SIZES.iter().cycle()) {
        let mut ends = together(size, |_, cluster| {
            let solver = Solver::new(engine.clone()).cluster(cluster).work_dir(&folder);
            let report = solver.limits(limits).solve(puzzle).unwrap();
            (report.status == Status::Solved)
                .then(|| report.route().map(|route| (route.cost, route.moves.len())).unwrap())
        });
        ends.dedup();
        match ends[..] {
            [Some((cost, moves))] => return (cost, moves, runs),
            [None] => {}
            _ => panic!("the processes disagree: {ends:?}"),
        }
    }
    panic!("it gets no further")
}

#[test]
fn a_search_for_a_route_goes_on_with_any_number_of_processes() {
    for (seed, width) in [(1, Some(4)), (2, Some(12)), (3, None)] {
        let (tangle, limits) = (Tangle::new(20_000, seed, width), tight().memory(2_000_000));
        let (cost, _, runs) = in_slices(DiskAStar::default(), &tangle, limits.nodes(2500));
        assert!(cost == tangle.least_cost() && runs > SIZES.len(), "{cost} in {runs} runs");
        let (_, moves, runs) = in_slices(DiskBfs::default(), &tangle, limits.nodes(7000));
        assert!(moves == tangle.fewest_moves() && runs > 2, "{moves} in {runs} runs");
    }
}

#[test]
fn a_deep_narrow_search_goes_on_with_any_number_of_processes() {
    for is_reversible in [false, true] {
        let field = field((3, 700), is_reversible);
        let (_, moves, runs) = in_slices(DiskBfs::default(), &field, tight().nodes(400));
        assert!(moves == 701 && runs > 4, "{moves} in {runs} runs");
    }
}

#[test]
fn with_a_disk_each_the_folder_of_a_process_that_left_must_be_copied() {
    let tangle = Tangle::new(20_000, 1, Some(4));
    let folders = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let disks = folders.each_ref().map(|folder| folder.path());
    count_in(&disks, tight().depth(6), &tangle);
    assert_refused(&disks[..2], &tangle, "none of these has a folder `rank-2`");
    copy(disks[2], disks[1]);
    assert!(count_in(&disks[..2], tight().depth(8), &tangle).iter().all(Result::is_ok));
    assert!(!disks[1].join("rank-2").exists());
    // The third disk still has its old share, which the run has no more use for.
    for count in count_in(&disks, tight(), &tangle).into_iter().map(Result::unwrap) {
        assert_eq!((count.effort.expanded < count.states(), count.layers), (true, tangle.layers()));
    }
}

#[test]
fn a_first_checkpoint_that_was_given_up_does_not_block_a_later_run() {
    let (folder, tangle) = (tempfile::tempdir().unwrap(), Tangle::new(20_000, 1, Some(4)));
    let (folder, truth) = (folder.path(), tangle.layers());
    // A fault saves nothing, so the first checkpoint is the only one.
    let mut trapped = tangle.clone();
    trapped.trap = Some(tangle.goal);
    assert_all_fail(&count_in(&[folder; 2], tight(), &trapped), "the trap has sprung");
    // As if process 0 had been killed just before it committed the checkpoint, and process 1 just after.
    fs::rename(folder.join("puzzle-search.manifest"), folder.join("puzzle-search.next")).unwrap();
    assert_eq!(count_in(&[folder], tight().depth(6), &tangle).remove(0).unwrap().layers, truth[..7]);
    for count in count_in(&[folder; 2], tight(), &tangle).into_iter().map(Result::unwrap) {
        assert_eq!((&count.layers, count.effort.expanded), (&truth, truth[6..].iter().sum()));
    }
}

#[test]
fn a_process_that_is_still_dying_finishes_its_checkpoint_before_its_folder_is_read() {
    let tangle = Tangle::new(20_000, 1, Some(4));
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [folder, later] = folders.each_ref().map(|folder| folder.path());
    count_in(&[folder; 2], tight().depth(3), &tangle);
    copy(folder, later);
    count_in(&[later; 2], tight().depth(6), &tangle);
    // Process 0 was killed when it had written the later checkpoint, and process 1 has not yet noticed.
    let (dying, saved) = (folder.join("rank-1"), later.join("rank-1"));
    for (name, bytes) in contents(later).into_iter().filter(|(name, _)| !name.starts_with("rank-1")) {
        fs::write(folder.join(name.to_str().unwrap().replace(".manifest", ".next")), bytes).unwrap();
    }
    let lock = fs::File::open(dying.join("puzzle-search.lock")).unwrap();
    lock.lock().unwrap();
    let count = std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(std::time::Duration::from_millis(100));
            copy(&saved, &dying);
            drop(lock);
        });
        let is_in_use =
            |count: &Result<_, Error>| count.as_ref().is_err_and(|error| error.to_string().contains("in use"));
        // On a busy machine the other may take longer to die than a search waits.
        (0..60)
            .map(|_| count_in(&[folder], tight(), &tangle).remove(0))
            .find(|count| !is_in_use(count))
            .unwrap()
            .unwrap()
    });
    let truth = tangle.layers();
    assert_eq!((&count.layers, count.effort.expanded), (&truth, truth[6..].iter().sum()));
}
