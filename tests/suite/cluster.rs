//! Clusters on loopback. Most have a thread for each process; the command's tests kill and freeze real ones.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

use puzzle_search::engines::{DiskAStar, DiskBfs};
use puzzle_search::external::{Cluster, Count};
use puzzle_search::puzzle::{ByBytes, from_fn, with_packing};
use puzzle_search::{Error, Limits, Reason, Solver};

use crate::disk::tight;
use crate::tangle::Tangle;

pub const KEY: &str = "sixteen bytes ok";

pub fn free_hosts(count: usize) -> Vec<String> {
    let listeners: Vec<_> = (0..count).map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).collect();
    listeners.iter().map(|listener| listener.local_addr().unwrap().to_string()).collect()
}

/// Some other test may take a port between its being found and its being used.
fn clusters(keys: &[&str]) -> (Vec<String>, Vec<Cluster>) {
    let attempt = |_| {
        let hosts = free_hosts(keys.len());
        let all: Result<_, _> =
            keys.iter().enumerate().map(|(rank, &key)| Cluster::listen(&hosts, rank, key)).collect();
        Some((hosts, all.ok()?))
    };
    (0..10).find_map(attempt).unwrap()
}

pub fn on_each<T: Send>(clusters: Vec<Cluster>, run: impl Fn(usize, Cluster) -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let run = &run;
        let threads: Vec<_> =
            (0..).zip(clusters).map(|(rank, cluster)| scope.spawn(move || run(rank, cluster))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

pub fn together<T: Send>(size: usize, run: impl Fn(usize, Cluster) -> T + Sync) -> Vec<T> {
    on_each(clusters(&vec![KEY; size]).1, run)
}

pub fn counter(cluster: Cluster) -> Solver<DiskBfs> {
    Solver::new(DiskBfs::default()).cluster(cluster)
}

#[track_caller]
pub fn assert_all_fail(results: &[Result<Count, Error>], part: &str) {
    assert!(
        results.iter().all(|result| result.as_ref().is_err_and(|error| error.to_string().contains(part))),
        "{results:?}"
    );
}

#[test]
fn every_process_gets_the_true_answers() {
    for (size, width, limits) in [
        (1, Some(4), tight()),
        (2, Some(4), Limits::default()),
        (3, Some(12), tight()),
        (4, None, tight().memory(2_000_000)),
    ] {
        let tangle = Tangle::new(15_000, size as u32, width);
        let answers = together(size, |rank, cluster| {
            let solver = Solver::new(DiskBfs::default().threads(rank + 1)).cluster(cluster).limits(limits);
            let count = solver.count(&tangle).unwrap();
            (count.effort.expanded, count.layers, solver.solve(&tangle).unwrap().moves.len())
        });
        assert_eq!(answers, vec![(tangle.layers().iter().sum(), tangle.layers(), tangle.fewest_moves()); size]);
        let routes = together(size, |_, cluster| {
            Solver::new(DiskAStar::default()).cluster(cluster).limits(limits).solve(&tangle).unwrap().route().unwrap()
        });
        assert!(routes.iter().all(|route| *route == routes[0] && route.cost == tangle.least_cost()));
    }
}

/// The layers are wide enough to be shared among a process's workers.
#[test]
fn processes_with_unequal_threads_give_the_route_of_one_thread_each() {
    let tangle = Tangle::new(200_000, 7, Some(4));
    let run = |threads: [usize; 3]| {
        together(3, |rank, cluster| {
            let solver = Solver::new(DiskBfs::default().threads(threads[rank])).cluster(cluster);
            (solver.count(&tangle).unwrap().layers, solver.solve(&tangle).unwrap().states)
        })
    };
    let (plain, unequal) = (run([1; 3]), run([3, 1, 2]));
    assert!(plain[0].0 == tangle.layers() && plain[0].0.iter().any(|&states| states > 3 * 16_384));
    assert!(plain == unequal && plain[0].1.len() == tangle.fewest_moves() + 1);
}

/// As with a slow disk, its worker is held up for longer than the timeout.
#[test]
fn a_slow_process_is_waited_for_and_shown_as_the_slowest() {
    let slowest = Arc::new(Mutex::new(Vec::new()));
    let counts = together(3, |rank, cluster| {
        let (once, slowest) = (Once::new(), Arc::clone(&slowest));
        let moves = |&n: &u32| {
            if rank == 1 && n > 5000 {
                once.call_once(|| std::thread::sleep(Duration::from_millis(2500)));
            }
            [2 * n % 20_000, (2 * n + 1) % 20_000]
        };
        let solver = counter(cluster.timeout(Duration::from_secs(1))).on_progress(move |progress| {
            let shown = progress.layer.and_then(|layer| layer.slowest).filter(|_| rank == 0);
            slowest.lock().unwrap().extend(shown.map(|slowest| (slowest.rank, slowest.expanded < 1.0)));
        });
        solver.count(&with_packing(from_fn(&0, moves, |_| false), ByBytes)).unwrap().states()
    });
    let slowest = slowest.lock().unwrap();
    assert_eq!(counts, [20_000; 3]);
    assert!(slowest.iter().filter(|&&shown| shown == (1, true)).count() > slowest.len() / 2, "{slowest:?}");
}

#[test]
fn one_process_s_limit_stops_all_and_they_go_on_together() {
    let (folder, tangle) = (tempfile::tempdir().unwrap(), Tangle::new(60_000, 1, Some(12)));
    let run = |size: usize, limits_of: &(dyn Fn(usize) -> Limits + Sync)| {
        together(size, |rank, cluster| counter(cluster).limits(limits_of(rank)).work_dir(&folder).count(&tangle))
    };
    let stops =
        |counts: Vec<Result<Count, Error>>| counts.into_iter().map(|count| count.unwrap().stopped).collect::<Vec<_>>();
    let counts = run(3, &|_| tight().nodes(3000));
    assert!(counts.iter().flatten().all(|count| count.effort.expanded <= 3000));
    assert_eq!(stops(counts), [Some(Reason::Nodes); 3]);
    assert_eq!(stops(run(3, &|rank| if rank == 2 { tight().disk(40_000) } else { tight() })), [Some(Reason::Disk); 3]);
    assert_eq!(stops(run(3, &|rank| tight().time(Duration::from_secs(60 * rank as u64)))), [Some(Reason::Time); 3]);

    let (own, moved) = (folder.path().join("rank-1"), folder.path().join("moved"));
    std::fs::rename(&own, &moved).unwrap();
    assert_all_fail(&run(3, &|_| tight()), "the folder of process 1 lacks the checkpoint");
    std::fs::remove_dir_all(&own).and_then(|()| std::fs::rename(&moved, &own)).unwrap();

    for count in run(3, &|_| tight()).into_iter().map(Result::unwrap) {
        assert_eq!((count.effort.expanded < count.states(), count.layers), (true, tangle.layers()));
    }
}

#[test]
fn peers_that_disagree_all_say_so() {
    let tangles = [Tangle::new(500, 1, Some(4)), Tangle::new(500, 2, Some(4))];
    assert_all_fail(&together(2, |rank, cluster| counter(cluster).count(&tangles[rank])), "of another puzzle");
    let to_depth = |rank, cluster| counter(cluster).limits(Limits::default().depth(rank as u64)).count(&tangles[0]);
    assert_all_fail(&together(2, to_depth), "limit on depth");
    let in_haste = |_, cluster: Cluster| counter(cluster.timeout(Duration::from_secs(1))).count(&tangles[0]);
    assert_all_fail(&on_each(clusters(&[KEY, "sixteen bytes, but others"]).1, in_haste), "another key");
}

#[test]
fn a_short_key_is_refused_with_the_command_for_a_good_one() {
    for key in ["", &KEY[1..]] {
        let refusal = Cluster::listen(free_hosts(2), 0, key).unwrap_err();
        assert!(matches!(&refusal, Error::BadOption(why) if why.contains("openssl rand -hex 32")), "{refusal}");
    }
}

#[test]
fn a_peer_that_never_comes_is_named() {
    let tangle = Tangle::new(500, 1, Some(4));
    let (hosts, mut all) = clusters(&[KEY; 3]);
    drop(all.remove(1));
    let results = on_each(all, |_, cluster| counter(cluster.timeout(Duration::from_secs(1))).count(&tangle));
    assert_all_fail(&results, &format!("process 1 ({}) did not come within 1 s", hosts[1]));
}

#[test]
fn stray_connections_are_dropped_and_harm_nothing() {
    let tangle = Tangle::new(5000, 1, Some(4));
    let (hosts, all) = clusters(&[KEY; 2]);
    let silent: Vec<_> = (0..100).map(|_| TcpStream::connect(&hosts[0]).unwrap()).collect();
    for words in [&b"GET / HTTP/1.1\r\n\r\n"[..], &[0; 500], &[&b"PSNOISE1"[..], &[1; 48]].concat()] {
        let mut stray = TcpStream::connect(&hosts[0]).unwrap();
        stray.write_all(words).unwrap();
        // It ends only when the process hangs up.
        let _ = stray.read_to_end(&mut Vec::new());
    }
    for count in on_each(all, |_, cluster| counter(cluster).count(&tangle).unwrap()) {
        assert_eq!(count.layers, tangle.layers());
    }
    drop(silent);
}

/// The test starts its own program again for each process.
#[test]
fn a_panic_in_the_puzzle_ends_every_process() {
    if let (Ok(hosts), Ok(rank)) = (std::env::var("TEST_HOSTS"), std::env::var("TEST_RANK")) {
        let mut tangle = Tangle::new(60_000, 1, Some(4));
        tangle.trap = Some(tangle.goal);
        let cluster = Cluster::listen(hosts.split(' '), rank.parse().unwrap(), KEY).unwrap();
        return println!("{:?}", Solver::new(DiskBfs::default().threads(2)).cluster(cluster).count(&tangle));
    }
    let hosts = free_hosts(3).join(" ");
    let start = |rank: u8| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--exact", "cluster::a_panic_in_the_puzzle_ends_every_process", "--nocapture"]);
        command.env("TEST_HOSTS", &hosts).env("TEST_RANK", rank.to_string());
        command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    };
    for child in [0, 1, 2].map(start) {
        let out = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        assert!(out.contains("Err(Panic(\"process ") && out.contains("the trap has sprung"), "{out}");
    }
}
