//! How much memory the process uses, and how much the machine can spare.

/// What to assume where the system does not say.
const ASSUMED_SPARE: usize = 4 << 30;

/// The bytes of this process that are in memory now.
pub(crate) fn resident() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}

/// The default limit: three quarters of the least of free memory, the container's limit and the process's limits.
pub(crate) fn spare() -> usize {
    let limits = [
        number_after("/proc/meminfo", "MemAvailable:").map(|kib| kib.saturating_mul(1024)),
        number_after("/sys/fs/cgroup/memory.max", ""),
        number_after("/sys/fs/cgroup/memory/memory.limit_in_bytes", ""),
        // These two count reserved memory too, which runs ahead of what is touched.
        number_after("/proc/self/limits", "Max data size").map(|bytes| bytes / 2),
        number_after("/proc/self/limits", "Max address space").map(|bytes| bytes / 2),
    ];
    limits.into_iter().flatten().min().unwrap_or(ASSUMED_SPARE) / 4 * 3
}

fn number_after(path: &str, label: &str) -> Option<usize> {
    let text = std::fs::read_to_string(path).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// A size as people write it, such as `1.5 GiB`.
pub(crate) fn describe(bytes: usize) -> String {
    if bytes > 1 << 44 {
        return "over 16 TiB".to_owned();
    }
    let (unit, shift) = if bytes >= 1 << 30 { ("GiB", 30) } else { ("MiB", 20) };
    format!("{:.1} {unit}", bytes as f64 / f64::from(1 << shift))
}
