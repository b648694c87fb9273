"""Measures the share of a call's time that only one thread can use, on Linux.

That share limits what more cores can do: with a tenth, 16 cores are at most 6.4 times as fast as
one. It is measured without many cores, and without any help from the code under test.

The call is given several threads but only one core, so its time is the sum of all its work.
Meanwhile a process on another core keeps asking the system which threads are ready to run. A
moment at which just one is ready is serial: no other core could have helped. That covers the
calling thread's own work, a thread that holds the GIL, and a last long task. A thread that is woken
only to find the GIL taken does not count as ready.

A thread that works beside the others can still become the limit once they have more cores. So the
share of the processor time that the calling thread used is measured too, and the larger counts.

It does not see threads that compete for memory bandwidth, nor work that is repeated for each
thread. The benchmark's controls, whose share is known, show how large the error is.
"""

import multiprocessing
import os
import sys
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

WORKERS = 4
_SECONDS = 2
# A thread that runs for less than this between two waits has done no work.
_LEAST_NANOSECONDS = 100_000


class Shares(NamedTuple):
    one_thread_ready: float
    calling_thread: float


def measure_shares(call):
    """Repeat `call`, which should use WORKERS threads, for a few seconds."""
    own_core, other_core = sorted(os.sched_getaffinity(0))[:2]
    context = multiprocessing.get_context("spawn")
    pipe, other_end = context.Pipe()
    sampler = context.Process(target=_sample, args=(os.getpid(), other_core, other_end))
    sampler.start()
    try:
        with _confined_to(own_core):
            call()
            pipe.recv()
            pipe.send("start")
            started, thread, process = time.perf_counter(), time.thread_time(), time.process_time()
            while time.perf_counter() - started < _SECONDS:
                call()
            calling_thread = (time.thread_time() - thread) / (time.process_time() - process)
            pipe.send("stop")
            return Shares(pipe.recv(), calling_thread)
    finally:
        sampler.kill()
        sampler.join()


@contextmanager
def _confined_to(core):
    """All threads of this process, and those that they start, run on one core."""

    def set_cores(cores):
        for thread in Path("/proc/self/task").iterdir():
            with suppress(ProcessLookupError):
                os.sched_setaffinity(int(thread.name), cores)

    before, interval = os.sched_getaffinity(0), sys.getswitchinterval()
    set_cores({core})
    # A thread that waits for the GIL wakes once an interval to ask for it, and then looks ready.
    sys.setswitchinterval(_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(interval)
        set_cores(before)


def _sample(process, core, pipe):
    os.sched_setaffinity(0, {core})
    pipe.send("ready")
    pipe.recv()
    moments, histories = [time.perf_counter()], defaultdict(list)
    while not pipe.poll():
        for thread in Path(f"/proc/{process}/task").iterdir():
            with suppress(OSError, IndexError):  # the thread has ended
                state = (thread / "stat").read_bytes().rpartition(b") ")[2][:1]
                run_time = int((thread / "schedstat").read_bytes().split()[0])
                histories[thread.name].append((len(moments) - 1, state == b"R", run_time))
        moments.append(time.perf_counter())

    n_ready = np.zeros(len(moments) - 1, int)
    for history in histories.values():
        looks, is_ready, run_times = np.array(history).T
        edges = np.flatnonzero(np.diff(is_ready, prepend=0, append=0))
        for first, end in edges.reshape(-1, 2):
            if run_times[min(end, len(looks) - 1)] - run_times[first] >= _LEAST_NANOSECONDS:
                n_ready[looks[first:end]] += 1
    # Looking takes longer while there are more threads, so each look is weighted by its time.
    pipe.send(float(np.average(n_ready <= 1, weights=np.diff(moments))))
