//! Linux: the machine, the cgroups around the process, and `ulimit -v`.

use std::fs::read_to_string;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::page_bytes;
use super::supply::Supply;

/// The bytes that this process has in memory, less the pages of files. Those are mostly its code, which comes in by the megabyte
/// as it is first run, and would use up a small limit.
pub(crate) fn resident_bytes() -> u64 {
    process_sizes().map_or(0, |[_, resident, of_files]| resident.saturating_sub(of_files))
}

/// The bytes that are mapped, those of them that are in memory, and those of them that belong to files.
fn process_sizes() -> Option<[u64; 3]> {
    let text = read_to_string("/proc/self/statm").ok()?;
    let mut pages = text.split_whitespace();
    let mut next = || Some(pages.next()?.parse::<u64>().ok()? * page_bytes());
    Some([next()?, next()?, next()?])
}

pub(super) fn supplies() -> impl Iterator<Item = Supply> {
    static CGROUPS: LazyLock<Vec<Cgroup>> = LazyLock::new(|| {
        limited_cgroups(Path::new("/sys/fs/cgroup"), &read_to_string("/proc/self/cgroup").unwrap_or_default())
    });
    CGROUPS.iter().filter_map(Cgroup::supply).chain(machine()).chain(address_space())
}

/// The number after `name` in a file of `name number` lines.
fn field(text: &str, name: &str) -> Option<u64> {
    text.lines()
        .map(str::split_whitespace)
        .find_map(|mut words| (words.next()? == name).then(|| words.next()?.parse().ok())?)
}

fn machine() -> Option<Supply> {
    let info = read_to_string("/proc/meminfo").ok()?;
    Some(Supply { free: field(&info, "MemAvailable:")? * 1024, total: field(&info, "MemTotal:")? * 1024 })
}

fn address_space() -> Option<Supply> {
    static LIMIT: LazyLock<Option<u64>> = LazyLock::new(|| {
        let limits = read_to_string("/proc/self/limits").ok()?;
        limits.split_once("Max address space")?.1.split_whitespace().next()?.parse().ok()
    });
    let total = (*LIMIT)?;
    Some(Supply { free: total.saturating_sub(process_sizes()?[0]), total })
}

/// The file names of one version of cgroups.
struct Names {
    /// Past `memory.high` the kernel does not kill, but it slows the process almost to a halt.
    limits: &'static [&'static str],
    usage: &'static str,
    /// The entries of `memory.stat` for cached files, which the kernel drops before it kills.
    cache: [&'static str; 2],
}

const V1: Names = Names {
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    cache: ["total_inactive_file", "total_active_file"],
};
const V2: Names =
    Names { limits: &["memory.max", "memory.high"], usage: "memory.current", cache: ["inactive_file", "active_file"] };

struct Cgroup {
    folder: PathBuf,
    names: &'static Names,
    limit: u64,
}

impl Cgroup {
    fn supply(&self) -> Option<Supply> {
        let stat = read_to_string(self.folder.join("memory.stat")).unwrap_or_default();
        let cache: u64 = self.names.cache.iter().filter_map(|name| field(&stat, name)).sum();
        let used = number(&self.folder.join(self.names.usage))?.saturating_sub(cache);
        Some(Supply { free: self.limit.saturating_sub(used), total: self.limit })
    }
}

fn number(file: &Path) -> Option<u64> {
    read_to_string(file).ok()?.trim().parse().ok()
}

/// The process's cgroups and their ancestors that limit memory.
fn limited_cgroups(root: &Path, membership: &str) -> Vec<Cgroup> {
    let mut found = Vec::new();
    for line in membership.lines() {
        let (mount, names, path) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", path] => (root.to_owned(), &V2, path),
            [_, kinds, path] if kinds.split(',').any(|kind| kind == "memory") => (root.join(kinds), &V1, path),
            _ => continue,
        };
        for ancestor in Path::new(path.trim_start_matches('/')).ancestors() {
            let folder = mount.join(ancestor);
            let limits = names.limits.iter().filter_map(|name| number(&folder.join(name)));
            // Version 1 writes "no limit" as a huge number.
            let limit = limits.min().filter(|&limit| limit < 1 << 60);
            found.extend(limit.map(|limit| Cgroup { folder, names, limit }));
        }
    }
    found
}

#[test]
fn the_lowest_limit_of_each_cgroup_counts_and_its_file_cache_does_not() {
    let root = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(root.path().join("outer/inner")).unwrap();
    for (file, text) in [
        ("outer/inner/memory.max", "max\n"),
        ("outer/inner/memory.high", "600000000\n"),
        ("outer/inner/memory.current", "100000000\n"),
        ("outer/memory.max", "1000000000\n"),
        ("outer/memory.high", "2000000000\n"),
        ("outer/memory.current", "700000000\n"),
        ("outer/memory.stat", "anon 1\ninactive_file 200000000\n"),
    ] {
        std::fs::write(root.path().join(file), text).unwrap();
    }
    let cgroups = limited_cgroups(root.path(), "0::/outer/inner\n");
    let spare: Vec<_> = cgroups.iter().map(|cgroup| cgroup.supply().unwrap().spare()).collect();
    assert_eq!(spare, [440_000_000, 400_000_000]);
}
