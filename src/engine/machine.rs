//! What the operating system says about memory.

/// The bytes that this process has in memory.
pub(crate) fn resident_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// The most bytes that this process ever had in memory, where the system says.
#[cfg(feature = "cli")]
pub(crate) fn peak_resident_bytes() -> Option<u64> {
    Some(field(&std::fs::read_to_string("/proc/self/status").ok()?, "VmHWM:")? * 1024)
}

pub(crate) fn is_machine_full() -> bool {
    spare_bytes() == Some(0)
}

/// What is free after a reserve for everything else that lives in `total` bytes.
fn after_reserve(free: u64, total: u64) -> u64 {
    let reserve = (total / 10).clamp(48 << 20, 1 << 30).min(total / 4);
    free.saturating_sub(reserve)
}

/// The number after `name` in a file of `name number` lines.
#[cfg(any(target_os = "linux", feature = "cli"))]
fn field(text: &str, name: &str) -> Option<u64> {
    text.lines()
        .map(str::split_whitespace)
        .find_map(|mut words| (words.next()? == name).then(|| words.next()?.parse().ok())?)
}

/// The bytes that a search may still take from the machine.
#[cfg(not(target_os = "linux"))]
pub(super) fn spare_bytes() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    (system.total_memory() > 0).then(|| after_reserve(system.available_memory(), system.total_memory()))
}

#[cfg(target_os = "linux")]
pub(super) use linux::spare_bytes;

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::read_to_string;
    use std::path::{Path, PathBuf};
    use std::sync::LazyLock;

    use super::{after_reserve, field};

    /// The bytes that a search may still take from the machine, from every cgroup around it, and under `ulimit -v`.
    pub(in crate::engine) fn spare_bytes() -> Option<u64> {
        static CGROUPS: LazyLock<Vec<Cgroup>> = LazyLock::new(|| {
            limited_cgroups(Path::new("/sys/fs/cgroup"), &read_to_string("/proc/self/cgroup").unwrap_or_default())
        });
        CGROUPS.iter().filter_map(Cgroup::spare).chain(machine_spare()).chain(address_space_spare()).min()
    }

    fn machine_spare() -> Option<u64> {
        let info = read_to_string("/proc/meminfo").ok()?;
        Some(after_reserve(field(&info, "MemAvailable:")? * 1024, field(&info, "MemTotal:")? * 1024))
    }

    fn address_space_spare() -> Option<u64> {
        static LIMIT: LazyLock<Option<u64>> = LazyLock::new(|| {
            let limits = read_to_string("/proc/self/limits").ok()?;
            limits.split_once("Max address space")?.1.split_whitespace().next()?.parse().ok()
        });
        let limit = (*LIMIT)?;
        Some(after_reserve(limit.saturating_sub(memory_stats::memory_stats()?.virtual_mem as u64), limit))
    }

    /// The file names of one version of cgroups.
    struct Names {
        limit: &'static str,
        usage: &'static str,
        /// The entries of `memory.stat` for cached files, which the kernel drops before it kills.
        cache: [&'static str; 2],
    }

    const V1: Names = Names {
        limit: "memory.limit_in_bytes",
        usage: "memory.usage_in_bytes",
        cache: ["total_inactive_file", "total_active_file"],
    };
    const V2: Names = Names { limit: "memory.max", usage: "memory.current", cache: ["inactive_file", "active_file"] };

    struct Cgroup {
        folder: PathBuf,
        names: &'static Names,
        limit: u64,
    }

    impl Cgroup {
        fn spare(&self) -> Option<u64> {
            let stat = read_to_string(self.folder.join("memory.stat")).unwrap_or_default();
            let cache: u64 = self.names.cache.iter().filter_map(|name| field(&stat, name)).sum();
            let used = number(&self.folder.join(self.names.usage))?.saturating_sub(cache);
            Some(after_reserve(self.limit.saturating_sub(used), self.limit))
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
                // Version 1 writes "no limit" as a huge number.
                let limit = number(&folder.join(names.limit)).filter(|&limit| limit < 1 << 60);
                found.extend(limit.map(|limit| Cgroup { folder, names, limit }));
            }
        }
        found
    }

    #[test]
    fn a_limit_on_a_parent_cgroup_counts_and_its_file_cache_does_not() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("outer/inner")).unwrap();
        for (file, text) in [
            ("outer/inner/memory.max", "max\n"),
            ("outer/memory.max", "1000000000\n"),
            ("outer/memory.current", "700000000\n"),
            ("outer/memory.stat", "anon 1\ninactive_file 200000000\n"),
        ] {
            std::fs::write(root.path().join(file), text).unwrap();
        }
        let spare: Vec<_> = limited_cgroups(root.path(), "0::/outer/inner\n").iter().map(Cgroup::spare).collect();
        assert_eq!(spare, [Some(400_000_000)]);
    }
}
