"""How much memory a count may use."""

import os
import re
from contextlib import suppress
from pathlib import Path

from . import checks

SMALLEST_BUDGET = 16 * 10**6
# What is assumed to be free where the system does not say, or the work is too small to ask.
_ASSUMED_FREE = 8 << 30
_SIZE = re.compile(r"\s*(\d+\.?\d*|\.\d+)\s*(?:([kmgt])(i?))?b?\s*", re.IGNORECASE)
_CGROUPS = Path("/sys/fs/cgroup")


class Budget:
    """The bytes that a count may work in, and those that the machine has left for its result."""

    def __init__(self, memory: int | str | None, *, small: bool = False) -> None:
        free = _ASSUMED_FREE if small else free_memory()
        wanted = free // 4 if memory is None else min(parse_size(memory), free // 2)
        self.working = max(wanted, SMALLEST_BUDGET)
        # A result is made in pieces and then joined, so for a moment there are two of it.
        self.largest_result = self.room = max(free - self.working, 0) // 2

    def spend(self, n_bytes: int) -> None:
        """Account for a piece of the result."""
        self.room -= n_bytes
        if self.room < 0:
            raise result_too_large()


def require_room(n_bytes: int) -> None:
    """Refuse work on counts that takes at least this much, before the system ends the process."""
    if n_bytes > SMALLEST_BUDGET and n_bytes > free_memory():
        raise result_too_large()


def result_too_large() -> MemoryError:
    return MemoryError(
        "the counts do not fit in the free memory. Keep fewer: raise min_count for n-grams, "
        "or take out rare words first with corpus.drop(min_count=...)"
    )


def parse_size(memory: int | str) -> int:
    if checks.is_integer(memory):
        n_bytes = int(memory)
    elif isinstance(memory, str) and (match := _SIZE.fullmatch(memory)):
        number, prefix, binary = match.groups()
        power = "kmgt".index(prefix.lower()) + 1 if prefix else 0
        n_bytes = int(float(number) * (1024 if binary else 1000) ** power)
    else:
        error = ValueError if isinstance(memory, str) else TypeError
        raise error(
            "memory must be a number of bytes or a size such as '2GB' or '512MiB'; "
            f"found {checks.describe(memory)}"
        )
    if n_bytes < SMALLEST_BUDGET:
        raise ValueError(f"memory must be '16MB' or more; found {memory!r}")
    return n_bytes


def free_memory() -> int:
    """The bytes that this process can still use, on its machine and within its limits."""
    return min([_free_on_machine(), *_free_in_cgroups(), *_free_addresses()])


def _free_on_machine() -> int:
    with suppress(OSError, KeyError):
        return _numbers_in(Path("/proc/meminfo"))["MemAvailable"] * 1024
    with suppress(AttributeError, ValueError, OSError):
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
    return _ASSUMED_FREE


def _free_in_cgroups() -> list[int]:
    """Each limit less the memory in use that the kernel cannot reclaim."""
    places = [(_CGROUPS / "memory", "memory.limit_in_bytes", "total_rss")]
    own = Path()
    with suppress(OSError):
        if match := re.search(r"^0::/(.*)", Path("/proc/self/cgroup").read_text(), re.MULTILINE):
            own = Path(match[1])
    places += [(_CGROUPS / group, "memory.max", "anon") for group in (own, *own.parents)]
    free = []
    for folder, limit, used in places:
        with suppress(OSError, KeyError, ValueError):  # "max" is no limit
            allowed = int((folder / limit).read_text())
            free.append(max(allowed - _numbers_in(folder / "memory.stat")[used], 0))
    return free


def _free_addresses() -> list[int]:
    """What `ulimit -v` leaves, if it is set."""
    with suppress(OSError, KeyError):
        limits = Path("/proc/self/limits").read_text()
        if match := re.search(r"^Max address space +(\d+)", limits, re.MULTILINE):
            in_use = _numbers_in(Path("/proc/self/status"))["VmSize"] * 1024
            return [max(int(match[1]) - in_use, 0)]
    return []


def _numbers_in(path: Path) -> dict[str, int]:
    pairs = re.findall(r"^(\w+):?\s+(\d+)", path.read_text("latin-1"), re.MULTILINE)
    return {name: int(number) for name, number in pairs}
