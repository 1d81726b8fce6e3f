"""The cores and the memory that this process may use."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath


def cores() -> int:
    import psutil

    process = psutil.Process()
    # macOS has no affinity.
    allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1
    quotas = [-(-quota // period) for quota, period in _cgroup_numbers("cpu.max")]
    return min([allowed, *quotas])


def spare_memory() -> int:
    """Three quarters of what is free, as for a single call without a limit."""
    import psutil

    limits = [limit for name in ("memory.max", "memory.limit_in_bytes") for (limit,) in _cgroup_numbers(name)]
    return min([int(psutil.virtual_memory().available), *limits]) // 4 * 3


def _cgroup_numbers(name: str) -> Iterator[list[int]]:
    """The numbers in a file of that name in each control group around this process, where it sets a limit."""
    for line in _text(Path("/proc/self/cgroup")).splitlines():
        _, controller, group = line.split(":", 2)
        inner = PurePosixPath(group.lstrip("/"))
        for each in inner, *inner.parents:
            words = _text(Path("/sys/fs/cgroup", controller, each, name)).split()
            if words and all(word.isdigit() for word in words):
                yield [int(word) for word in words]


def _text(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""
