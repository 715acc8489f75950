//! The memory that the process's own control group and its ancestors leave, in both versions.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::fields::field;

/// What one version of the interface calls its files and counters.
struct Names {
    limit: &'static str,
    usage: &'static str,
    /// The page cache, which counts as used but is given up on demand.
    cache: [&'static str; 2],
}

const VERSION_1: Names = Names {
    limit: "memory.limit_in_bytes",
    usage: "memory.usage_in_bytes",
    cache: ["total_active_file", "total_inactive_file"],
};
const VERSION_2: Names = Names {
    limit: "memory.max",
    usage: "memory.current",
    cache: ["active_file", "inactive_file"],
};

/// Version 1 writes "no limit" as a number near 2⁶³.
const UNLIMITED: u64 = 1 << 62;

struct Group {
    folder: PathBuf,
    names: &'static Names,
}

/// The least that any group above this process leaves, or `None` if none has a limit.
pub(super) fn room() -> Option<u64> {
    static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
        let read = |path| fs::read_to_string(path).unwrap_or_default();
        groups(&read("/proc/self/cgroup"), &read("/proc/self/mountinfo"))
    });
    GROUPS.iter().filter_map(Group::room).min()
}

impl Group {
    fn room(&self) -> Option<u64> {
        let read = |name| fs::read_to_string(self.folder.join(name)).ok();
        let number = |name| read(name)?.trim().parse::<u64>().ok();
        let limit = number(self.names.limit).filter(|&limit| limit < UNLIMITED)?;
        let counters = read("memory.stat").unwrap_or_default();
        let cache = self.names.cache.iter();
        let cache = cache.filter_map(|name| field(&counters, name)).sum();
        let held = number(self.names.usage).unwrap_or(0).saturating_sub(cache);
        Some(limit.saturating_sub(held))
    }
}

/// The process's groups and their visible ancestors, from its `cgroup` and `mountinfo` files.
fn groups(memberships: &str, mounts: &str) -> Vec<Group> {
    let lists_memory = |list: &str| list.split(',').any(|name| name == "memory");
    let own_path = |is_wanted: &dyn Fn(&str) -> bool| {
        memberships.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
            is_wanted(controllers).then_some(Path::new(path))
        })
    };
    let in_mount = |line: &str| {
        let (place, system) = line.split_once(" - ")?;
        let (own, names) = match system.split(' ').collect::<Vec<_>>()[..] {
            ["cgroup2", ..] => (own_path(&str::is_empty)?, &VERSION_2),
            ["cgroup", _, options] if lists_memory(options) => {
                (own_path(&lists_memory)?, &VERSION_1)
            }
            _ => return None,
        };
        // A container mounts only its own branch of the tree.
        let mut columns = place.split(' ').skip(3);
        let (branch, mount_point) = (columns.next()?, Path::new(columns.next()?));
        let group = |path| Group {
            folder: mount_point.join(path),
            names,
        };
        let ancestors = own.strip_prefix(branch).ok()?.ancestors();
        Some(ancestors.map(group).collect::<Vec<_>>())
    };
    mounts.lines().filter_map(in_mount).flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The room in a tree of these files, of which `mount` tells the branch and the file system.
    fn room_in(memberships: &str, mount: [&str; 2], files: &[(&str, &str)]) -> Option<u64> {
        let tree = tempfile::tempdir().unwrap();
        for (name, content) in files {
            let path = tree.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        let ([branch, system], point) = (mount, tree.path().display());
        let mounts = format!("35 24 0:30 {branch} {point} rw shared:9 - {system}\n");
        let groups = groups(memberships, &mounts);
        groups.iter().filter_map(Group::room).min()
    }

    #[test]
    fn a_job_is_bound_by_its_tightest_ancestor_and_its_cache_is_free() {
        let files = [
            ("job/step/memory.max", "max\n"),
            ("job/memory.max", "1000\n"),
            ("job/memory.current", "900\n"),
            ("job/memory.stat", "inactive_file 300\nactive_file 200\n"),
            ("other/memory.max", "10\n"),
            ("memory.max", "5000\n"),
        ];
        let mount = ["/", "cgroup2 cgroup2 rw"];
        assert_eq!(room_in("0::/job/step\n", mount, &files), Some(600));
        assert_eq!(room_in("0::/job/step\n", mount, &files[..1]), None);
    }

    #[test]
    fn version_one_is_read_inside_a_container() {
        let files = [
            ("memory.limit_in_bytes", "9223372036854771712\n"),
            ("job/memory.limit_in_bytes", "1000\n"),
            ("job/memory.usage_in_bytes", "700\n"),
            ("job/memory.stat", "active_file 1\ntotal_active_file 50\n"),
        ];
        let memberships = "5:cpu:/elsewhere\n4:memory:/box/job\n0::/\n";
        let mount = ["/box", "cgroup cgroup rw,memory"];
        assert_eq!(room_in(memberships, mount, &files), Some(350));
        assert_eq!(room_in(memberships, mount, &files[..1]), None);
    }
}
