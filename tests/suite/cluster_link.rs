//! Two processes with a relay between them, which records their traffic and may harm it.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::time::Duration;

use puzzle_search::Error;
use puzzle_search::external::{Cluster, Count};
use puzzle_search::puzzle::Dice;

use crate::cluster::{KEY, assert_all_fail, counter, free_hosts, on_each};
use crate::tangle::Tangle;

/// Either side has sent its handshake and its greeting within this many bytes.
const OPENING: usize = 120;

#[derive(Clone, Copy, Debug)]
enum Harm {
    None,
    Flip,
    /// Sends again what it has just passed on.
    Replay,
    /// Leaves out some bytes.
    Skip,
    /// Passes on nothing more, and keeps the connection open.
    Stall,
    /// From here on, passes on a byte now and then.
    Trickle,
    Cut,
}

/// Passes on one direction, with the `harm` done after `at` bytes, and gives all that it read.
fn pass_on(mut from: &TcpStream, mut to: &TcpStream, (harm, at): (Harm, usize)) -> Vec<u8> {
    let (mut seen, mut buffer) = (Vec::new(), [0; 4096]);
    while let Ok(len @ 1..) = from.read(&mut buffer) {
        let (start, mut chunk) = (seen.len(), buffer[..len].to_vec());
        seen.extend_from_slice(&chunk);
        let place = at.saturating_sub(start);
        match (harm, (start..seen.len()).contains(&at)) {
            (Harm::Flip, true) => chunk[place] ^= 1 << (at % 8),
            (Harm::Replay, true) => chunk.extend_from_within(..),
            (Harm::Skip, true) => chunk.truncate(place),
            (Harm::Stall, _) => chunk.truncate(place),
            (Harm::Cut, true) => {
                let _ = to.write_all(&chunk[..place]);
                let _ = from.shutdown(Shutdown::Both);
                break;
            }
            (Harm::Trickle, true) => {
                let _ = to.write_all(&chunk[..place]);
                let rest = chunk[place..].iter().copied().chain(std::iter::from_fn(|| next_byte(from)));
                for byte in rest.take(100) {
                    std::thread::sleep(Duration::from_millis(100));
                    if to.write_all(&[byte]).is_err() {
                        break;
                    }
                }
                break;
            }
            _ => {}
        }
        let _ = to.write_all(&chunk);
    }
    if !matches!(harm, Harm::Stall) {
        let _ = to.shutdown(Shutdown::Write);
    }
    seen
}

fn next_byte(mut from: &TcpStream) -> Option<u8> {
    let mut byte = [0];
    from.read_exact(&mut byte).ok().map(|()| byte[0])
}

/// Counts through a relay that does each harm in one direction: towards process 0, and away from it. Also gives the traffic.
fn relayed(
    tangle: &Tangle,
    harms: [(Harm, usize); 2],
    connections: usize,
) -> (Vec<Result<Count, Error>>, [Vec<u8>; 2]) {
    let relay = TcpListener::bind("127.0.0.1:0").unwrap();
    let attempt = |_| {
        let hosts = free_hosts(2);
        let by_relay = [relay.local_addr().unwrap().to_string(), hosts[1].clone()];
        Some((hosts[0].clone(), vec![Cluster::listen(hosts, 0, KEY).ok()?, Cluster::listen(by_relay, 1, KEY).ok()?]))
    };
    let (first, clusters) = (0..10).find_map(attempt).unwrap();
    let carry = |harms: [(Harm, usize); 2]| {
        let (caller, called) = (relay.accept().unwrap().0, TcpStream::connect(&first).unwrap());
        [&caller, &called].into_iter().for_each(|socket| socket.set_nodelay(true).unwrap());
        std::thread::scope(|scope| {
            let back = scope.spawn(|| pass_on(&called, &caller, harms[1]));
            [pass_on(&caller, &called, harms[0]), back.join().unwrap()]
        })
    };
    std::thread::scope(|scope| {
        let traffic = scope.spawn(|| (1..connections).fold(carry(harms), |_, _| carry([(Harm::None, 0); 2])));
        let counts = on_each(clusters, |_, cluster| counter(cluster.timeout(Duration::from_secs(2))).count(tangle));
        (counts, traffic.join().unwrap())
    })
}

fn in_direction(direction: usize, harm: (Harm, usize)) -> [(Harm, usize); 2] {
    [0, 1].map(|each| if each == direction { harm } else { (Harm::None, 0) })
}

#[test]
fn no_state_s_bytes_are_in_the_traffic() {
    // A third of these states begin with this.
    let (tangle, telltale) = (Tangle::new(20_000, 1, Some(40)), [127; 8]);
    let has_state = |bytes: &[u8]| bytes.windows(telltale.len()).any(|window| window == telltale);
    let (counts, traffic) = relayed(&tangle, [(Harm::None, 0); 2], 1);
    assert!(counts.iter().all(|count| count.as_ref().unwrap().layers == tangle.layers()));
    assert!(traffic.iter().all(|bytes| bytes.len() > 40_000 && !has_state(bytes)));

    // The same blocks give themselves away where they are not encrypted.
    let folder = tempfile::tempdir().unwrap();
    let solver = puzzle_search::Solver::new(puzzle_search::engines::DiskBfs::default()).work_dir(&folder);
    solver.limits(puzzle_search::Limits::default().depth(5)).count(&tangle).unwrap();
    assert!(folder.path().read_dir().unwrap().any(|file| has_state(&std::fs::read(file.unwrap().path()).unwrap())));
}

/// The places are well before the end of the traffic, which is over 40,000 bytes each way.
#[test]
fn traffic_that_is_changed_replayed_or_cut_stops_both() {
    let (tangle, mut dice) = (Tangle::new(20_000, 1, Some(40)), Dice::new(1));
    let harms = [(Harm::Flip, "changed on the way"), (Harm::Replay, "changed on the way"), (Harm::Cut, "has broken")];
    for trial in 0..36 {
        let (harm, part) = harms[trial % harms.len()];
        let at = OPENING + dice.below(if trial < 12 { 300 } else { 30_000 });
        let (counts, _) = relayed(&tangle, in_direction(trial % 2, (harm, at)), 1);
        assert!(counts.iter().all(|count| matches!(count, Err(Error::LostPeer(_)))), "{harm:?} at {at}: {counts:?}");
        assert!(counts.iter().any(|count| format!("{count:?}").contains(part)), "{harm:?} at {at}: {counts:?}");
    }
}

#[test]
fn traffic_that_stalls_or_lacks_bytes_stops_both() {
    let tangle = &Tangle::new(20_000, 1, Some(40));
    std::thread::scope(|scope| {
        for (direction, at) in [(0, 10_000), (1, 25_000)] {
            for (harm, part) in [(Harm::Stall, "has not answered for 2 s"), (Harm::Trickle, ""), (Harm::Skip, "")] {
                scope.spawn(move || {
                    let (counts, _) = relayed(tangle, in_direction(direction, (harm, at)), 1);
                    assert!(
                        counts.iter().all(|count| matches!(count, Err(Error::LostPeer(_)))),
                        "{harm:?}: {counts:?}"
                    );
                    assert_all_fail(&counts[direction..=direction], part);
                });
            }
        }
    });
}

#[test]
fn a_handshake_that_is_changed_is_made_again() {
    let tangle = Tangle::new(500, 1, Some(4));
    for (direction, at) in [(0, 3), (0, 20), (0, 50), (1, 5), (1, 40)] {
        let (counts, _) = relayed(&tangle, in_direction(direction, (Harm::Flip, at)), 2);
        assert!(counts.iter().all(|count| count.as_ref().unwrap().layers == tangle.layers()));
    }
}

#[test]
fn a_recorded_run_cannot_be_played_again() {
    let tangle = Tangle::new(500, 1, Some(4));
    let (_, [recording, _]) = relayed(&tangle, [(Harm::None, 0); 2], 1);
    let hosts = free_hosts(2);
    let cluster = Cluster::listen(&hosts, 0, KEY).unwrap().timeout(Duration::from_secs(1));
    let mut impostor = TcpStream::connect(&hosts[0]).unwrap();
    let _ = impostor.write_all(&recording);
    assert_all_fail(&[counter(cluster).count(&tangle)], "did not come");
}
