//! How much memory the process uses, and how much it may use.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The default limit on a system that does not tell its memory.
const ASSUMED_DEFAULT: usize = 3 << 30;

/// The bytes of this process that are in memory now.
pub(crate) fn resident() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}

/// Gives freed memory back to the system. Limits count what is resident, so what the allocator holds on to after one
/// piece of work would be missing for the next.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
pub fn release_free_memory() {
    // Without a fixed threshold, glibc leaves up to 64 MiB at the end of each thread's arena, out of reach of a trim.
    const OWN_MAPPING_FROM: libc::c_int = 1 << 20;
    // SAFETY: both calls take no pointer, lock the arenas that they change, and touch no memory that is in use.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, OWN_MAPPING_FROM);
        libc::malloc_trim(0);
    }
}

/// Other allocators choose for themselves when freed memory goes back to the system.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn release_free_memory() {}

/// What the machine, the container and the process's own limits leave for a piece of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MemoryBounds {
    /// The limit when none is given: three quarters of what is free.
    default: usize,
    /// No limit goes past this, where the system would end the process.
    most: usize,
}

/// The bytes that the machine or a limit allows, and how many of them are free.
struct Pool {
    total: u64,
    free: u64,
}

impl MemoryBounds {
    pub(crate) fn of_this_process() -> MemoryBounds {
        MemoryBounds::of(&system_pools().into_iter().flatten().chain(resource_limits()).collect::<Vec<_>>())
    }

    fn of(pools: &[Pool]) -> MemoryBounds {
        let least = |size: fn(&Pool) -> u64| pools.iter().map(size).min().and_then(|bytes| bytes.try_into().ok());
        MemoryBounds {
            default: least(|pool| pool.free / 4 * 3).unwrap_or(ASSUMED_DEFAULT),
            most: least(|pool| pool.total / 8 * 7).unwrap_or(usize::MAX),
        }
    }

    /// The bytes that work may use, under the limit that it was given.
    pub(crate) fn allowed(self, limit: Option<usize>) -> usize {
        limit.unwrap_or(self.default).min(self.most)
    }
}

/// The machine's memory, and the tightest limit among the process's cgroup and those that enclose it.
fn system_pools() -> Option<Vec<Pool>> {
    let (mut system, pid) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let only_the_process = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, only_the_process);
    let machine = Pool { total: system.total_memory(), free: system.available_memory() };
    let cgroups = [system.cgroup_limits(), system.process(pid).and_then(sysinfo::Process::cgroup_limits)];
    // A cgroup's own figure for free memory leaves out cached files, which make way when asked.
    let cgroups = cgroups
        .into_iter()
        .flatten()
        .map(|it| Pool { total: it.total_memory, free: it.total_memory.saturating_sub(it.rss) });
    Some(cgroups.chain([machine]).filter(|pool| pool.total > 0).collect())
}

/// `ulimit -d` and `ulimit -v`. They count reserved memory too, which runs ahead of what is touched.
#[cfg(target_os = "linux")]
fn resource_limits() -> impl Iterator<Item = Pool> {
    let limits = [rlimit::Resource::DATA, rlimit::Resource::AS].into_iter().filter_map(|it| it.get_soft().ok());
    limits.filter(|&bytes| bytes != rlimit::INFINITY).map(|bytes| Pool { total: bytes / 2, free: bytes / 2 })
}

#[cfg(not(target_os = "linux"))]
fn resource_limits() -> impl Iterator<Item = Pool> {
    std::iter::empty()
}

/// A size as people write it, such as `1.5 GiB`.
pub(crate) fn describe(bytes: usize) -> String {
    if bytes > 1 << 44 {
        return "over 16 TiB".to_owned();
    }
    let (unit, shift) = if bytes >= 1 << 30 { ("GiB", 30) } else { ("MiB", 20) };
    format!("{:.1} {unit}", bytes as f64 / f64::from(1 << shift))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GIB: usize = 1 << 30;

    fn bounds(pools: &[(u64, u64)]) -> MemoryBounds {
        let pool = |&(total, free): &(u64, u64)| Pool { total: total << 30, free: free << 30 };
        MemoryBounds::of(&pools.iter().map(pool).collect::<Vec<_>>())
    }

    #[test]
    fn a_limit_replaces_the_default_up_to_what_the_machine_has() {
        let limits = [None, Some(GIB), Some(20 * GIB), Some(usize::MAX)];
        assert_eq!(limits.map(|limit| bounds(&[(32, 4)]).allowed(limit)), [3 * GIB, GIB, 20 * GIB, 28 * GIB]);
        assert_eq!(limits.map(|limit| bounds(&[]).allowed(limit)), [3 * GIB, GIB, 20 * GIB, usize::MAX]);
    }

    #[test]
    fn the_tightest_container_counts() {
        let nested = bounds(&[(64, 60), (8, 4), (32, 32)]);
        assert_eq!([None, Some(20 * GIB)].map(|limit| nested.allowed(limit)), [3 * GIB, 7 * GIB]);
    }

    #[test]
    fn this_system_tells_its_memory() {
        let pools = system_pools().unwrap();
        assert!(!pools.is_empty() && pools.iter().all(|pool| pool.free <= pool.total && pool.total > 1 << 26));
    }
}
