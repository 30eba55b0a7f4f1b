//! Reads the file that `--hosts` names.

use std::net::SocketAddr;

use crate::external::Cluster;
use crate::plugin::{Failure, Input};

const EXPECTED: &str = "one host:port on each line, such as `node1:7100`, `10.0.0.1:7100` or `[fd00::1]:7100`";

/// The hosts, of which one must have this `rank`. Blank lines do not count, and `#` begins a comment.
pub(super) fn read(input: &Input, rank: usize) -> Result<Vec<String>, Failure> {
    let mut hosts: Vec<String> = Vec::new();
    for line in input.lines() {
        let host = line.text.split('#').next().unwrap_or_default().trim().to_ascii_lowercase();
        let is_name = |name: &str| name.bytes().all(|mark| mark.is_ascii_alphanumeric() || b"-._".contains(&mark));
        let is_port = |port: &str| port.parse::<u16>().is_ok_and(|port| port > 0);
        let is_named =
            host.rsplit_once(':').is_some_and(|(name, port)| !name.is_empty() && is_name(name) && is_port(port));
        match host.parse::<SocketAddr>() {
            _ if host.is_empty() => continue,
            Ok(address) if address.ip().is_unspecified() || address.port() == 0 => {
                return Err(line.error("give the one address and port at which the others reach this process"));
            }
            Err(_) if !is_named => return Err(line.error(format!("expected {EXPECTED}"))),
            _ if hosts.contains(&host) => {
                return Err(line.error(format!("{host} is listed twice; give each process a port of its own")));
            }
            _ if hosts.len() == Cluster::MOST => {
                return Err(line.error(format!("a cluster has at most {} processes", Cluster::MOST)));
            }
            _ => hosts.push(host),
        }
    }
    match hosts.len() {
        0 => Err(input.error(format!("there is no host; expected {EXPECTED}"))),
        count if rank >= count => {
            Err(input.error(format!("there is no rank {rank}; the last host has rank {}", count - 1)))
        }
        _ => Ok(hosts),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn hosts_in(text: &str) -> Result<Vec<String>, String> {
        Input::from_bytes("hosts", text).and_then(|input| read(&input, 0)).map_err(|failure| failure.to_string())
    }

    #[test]
    fn reads_a_file_as_people_save_it() {
        let text = "\u{feff}# the lab\r\n\r\n  Node-1.lab:7100\t# first\r\n[fd00::1]:7100\r\n10.0.0.2:1";
        assert_eq!(hosts_in(text).unwrap(), ["node-1.lab:7100", "[fd00::1]:7100", "10.0.0.2:1"]);
        for bad in
            ["a", "a:", ":1", "a:0", "a:65536", "a:1 b:2", "a:1,b:2", "fd00::1:7100", "0.0.0.0:1", "z:9", "me@a:1"]
        {
            assert!(hosts_in(&format!("z:9\n{bad}")).unwrap_err().starts_with("hosts, line 2: "), "{bad}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_gives_hosts_or_an_error_with_its_name(text in r"[a1:\[\]#.é\n ]{0,20}") {
            prop_assert!(hosts_in(&text).map_or_else(|error| error.starts_with("hosts"), |hosts| !hosts.is_empty()));
        }
    }
}
