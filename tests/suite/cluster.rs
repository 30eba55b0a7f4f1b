//! Clusters on loopback. Most have a thread for each process; the command's tests kill and freeze real ones.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::time::Duration;

use puzzle_search::engines::{DiskAStar, DiskBfs};
use puzzle_search::external::{Cluster, Count};
use puzzle_search::{Error, Limits, Reason, Solver};

use crate::disk::tight;
use crate::tangle::Tangle;

const KEY: &str = "sixteen bytes ok";

fn free_hosts(count: usize) -> Vec<String> {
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

fn on_each<T: Send>(clusters: Vec<Cluster>, run: impl Fn(usize, Cluster) -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let run = &run;
        let threads: Vec<_> =
            (0..).zip(clusters).map(|(rank, cluster)| scope.spawn(move || run(rank, cluster))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn together<T: Send>(size: usize, run: impl Fn(usize, Cluster) -> T + Sync) -> Vec<T> {
    on_each(clusters(&vec![KEY; size]).1, run)
}

fn counter(cluster: Cluster) -> Solver<DiskBfs> {
    Solver::new(DiskBfs::default()).cluster(cluster)
}

#[track_caller]
fn assert_all_fail(results: &[Result<Count, Error>], part: &str) {
    assert!(
        results.iter().all(|result| result.as_ref().is_err_and(|error| error.to_string().contains(part))),
        "{results:?}"
    );
}

#[test]
fn every_process_gets_the_true_answers() {
    for (size, width, limits) in
        [(2, Some(4), Limits::default()), (3, Some(12), tight()), (4, None, tight().memory(2_000_000))]
    {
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
    for words in [&b"GET / HTTP/1.1\r\n\r\n"[..], &[0; 500], &[&b"PSCLUSTR"[..], &[1; 104]].concat()] {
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
