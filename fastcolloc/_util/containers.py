"""The limits that a Linux container, or any other control group, sets on this process."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

CGROUPS = Path("/sys/fs/cgroup")
OWN_CGROUPS = Path("/proc/self/cgroup")
# A file may be missing, and reads "max" where there is no limit.
_NO_LIMIT = (OSError, KeyError, ValueError)


def list_core_limits() -> Iterator[int]:
    """Each quota of processor time, as the number of cores that it keeps busy."""
    for folder in _list_own_groups("cpu"):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(*_NO_LIMIT):
                fields = " ".join((folder / name).read_text() for name in names).split()
                quota, period = map(int, fields)
                # Version 1 has a quota of -1 for no limit.
                if quota > 0:
                    yield math.ceil(quota / period)


def list_free_memory() -> Iterator[int]:
    """Each limit on memory, less the bytes in use that the system cannot reclaim."""
    # Past memory.high a process is not ended, but is slowed down until it hardly runs.
    limits = {"memory.max": "anon", "memory.high": "anon", "memory.limit_in_bytes": "total_rss"}
    for folder in _list_own_groups("memory"):
        for limit, in_use in limits.items():
            with suppress(*_NO_LIMIT):
                allowed = int((folder / limit).read_text())
                yield max(allowed - read_named_numbers(folder / "memory.stat")[in_use], 0)


def read_named_numbers(path: Path) -> dict[str, int]:
    """The figures in a file such as /proc/meminfo, which has a name and a number on each line."""
    pairs = re.findall(r"^(\w+):?\s+(\d+)", path.read_text("latin-1"), re.MULTILINE)
    return {name: int(number) for name, number in pairs}


def _list_own_groups(controller: str) -> Iterator[Path]:
    """The folders of this process's group and of those above it, whose limits all apply.

    A container may see its own group at the top, though its path says otherwise.
    """
    with suppress(OSError):
        for line in OWN_CGROUPS.read_text("latin-1").splitlines():
            _, controllers, path = line.split(":", 2)
            # Version 2 names no controller, and has one tree for them all.
            if not controllers or controller in controllers.split(","):
                top = CGROUPS / controller if controllers else CGROUPS
                own = PurePosixPath(path.lstrip("/"))
                yield from (top / group for group in (own, *own.parents))
