"""Times our call and its peers in one run, and compares their answers."""

import gc
import multiprocessing
import os
import re
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from unittest import mock

import numpy as np

_ROUNDS = 5
# A call is repeated until it has had its rounds or this much time.
_SECONDS_ALLOWED = 8


class Race:
    """One row of the report: `ours(...)` once, then `peer(...)` for each rival."""

    def __init__(self, benchmark, results, *, quick):
        self._benchmark, self._results, self._quick = benchmark, results, quick

    def ours(self, work, call, *, rounds=_ROUNDS, warm_up=None):
        """Time our call, and return its answer. `warm_up` is a shorter run of a long call."""
        _, memory = with_peak_memory(warm_up or call)
        answer = self._benchmark.pedantic(call, rounds=rounds)
        seconds = self._benchmark.stats.stats.median
        self._row = {"work": work, "seconds": seconds, "MB": None if warm_up else memory}
        self._row |= {"peers": [], "notes": []}
        self._results.append(self._row)
        self._answer = answer
        return answer

    def peer(self, name, call, agrees, *, need=None, aim=None, warm_up=None):
        """Time a peer. `agrees(ours, theirs)` must be true, or raise.

        A slow peer is warmed by `warm_up`, a run on a sample; with --quick it is skipped unless
        it sets a target. `need` and `aim` are the least ratio and the one we are heading for.
        """
        if self._quick and warm_up and not need:
            return None
        answer, seconds, memory = measure_peer(call, warm_up)
        assert agrees(self._answer, answer), f"{name} gives another answer"
        self.against(name, seconds, memory=memory, need=need, aim=aim)
        return answer

    def sorting_peer(self, name, call, agrees, *, need=None, aim=None):
        """Time a peer that uses NumPy's sort, with and without AVX-512, and take the faster.

        On some processors the AVX-512 sort is several times slower than the AVX2 one. NumPy
        chooses when it is imported, so the second run is in a new process: `call` must pickle.
        """
        runs = [measure_peer(call)]
        if features := avx512_features():
            runs.append(measure_without(features, call))
            self.note(f"{name}: {runs[0][1]:.3g} s with AVX-512, {runs[1][1]:.3g} s without")
        for answer, _, _ in runs:
            assert agrees(self._answer, answer), f"{name} gives another answer"
        _, seconds, memory = min(runs, key=lambda run: run[1])
        self.against(name, seconds, memory=memory, need=need, aim=aim)

    def against(self, name, seconds, *, memory=None, need=None, aim=None):
        """Compare with a time that was measured in this run."""
        ratio = seconds / self.seconds
        targets = {"need": need, "aim": aim}
        self._row["peers"].append(
            {"name": name, "seconds": seconds, "MB": memory, "ratio": ratio, **targets}
        )

    @property
    def seconds(self):
        """Our median time."""
        return self._row["seconds"]

    @property
    def memory(self):
        """By how many MB our call made the process grow at the most."""
        return self._row["MB"]

    def note(self, text):
        """Report a figure that is no ratio."""
        self._row["notes"].append(text)


def measure_peer(call, warm_up=None):
    """The answer, the median time and the peak memory."""
    (warm_up or call)()
    times = []
    while len(times) < _ROUNDS and sum(times) < _SECONDS_ALLOWED:
        answer = None
        (answer, seconds), memory = with_peak_memory(lambda: timed(call))
        times.append(seconds)
    return answer, statistics.median(times), memory


def avx512_features():
    """NumPy's names for the AVX-512 features that it uses on this processor."""
    found = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    return [name for name in found if name.startswith(("AVX512", "X86_V4"))]


def measure_without(features, call):
    """`measure_peer` in a new process, whose NumPy does not use these processor features."""
    with (
        mock.patch.dict(os.environ, NPY_DISABLE_CPU_FEATURES=" ".join(features)),
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child,
    ):
        return child.submit(measure_peer, call).result()


def timed(call):
    start = time.perf_counter()
    answer = call()
    return answer, time.perf_counter() - start


def median_time(call, rounds=3):
    call()
    return statistics.median(timed(call)[1] for _ in range(rounds))


def status_mb(field):
    """A figure of this process from Linux, such as "VmHWM"; None elsewhere."""
    with suppress(OSError):
        return (
            int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1])
            / 976.5625
        )
    return None


def with_peak_memory(call):
    """The answer, and by how many MB the process grew at the most."""
    gc.collect()
    with suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")  # resets the high-water mark
    before = status_mb("VmRSS")
    answer = call()
    return answer, before and status_mb("VmHWM") - before


def report(results):
    lines = []
    for row in results:
        lines.append(f"{row['work']}: {_cost(row)}")
        for peer in row["peers"]:
            targets = [f"{key} {peer[key]:.3g}x" for key in ("need", "aim") if peer[key]]
            if peer["need"] and peer["ratio"] < peer["need"]:
                targets.append("MISSED")
            ratio = f"{peer['ratio']:.2f}x"
            lines.append(f"  {ratio:>9}  {peer['name']}: {', '.join([_cost(peer), *targets])}")
        lines += [f"  {'':9}  {note}" for note in row["notes"]]
    return "\n".join(lines)


def _cost(entry):
    memory = "" if entry["MB"] is None else f", +{max(entry['MB'], 0):,.0f} MB"
    return f"{entry['seconds']:.3g} s{memory}"
