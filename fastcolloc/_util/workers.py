"""The threads and the progress bar of one call."""

import mmap
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, Self, TypeVar

import numpy as np

from . import checks, containers
from .aliases import Array, Integers
from .arrays import cumulative_offsets

# Work on fewer items than this is over before threads would have started.
SMALL_WORK = 1 << 15
_MOST_WORKERS = 1024
_SECONDS_BEFORE_BAR = 1.0
_BYTES_FOR_A_THREAD = 16 << 20

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


def count_usable_cores() -> int:
    """The cores that this process may run on, or fewer if its container has a quota."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([allowed or 1, *containers.list_core_limits()])


class Workers:
    """A context that runs tasks on threads, and stops them when it is left early.

    The pool lives for one call, because a longer-lived one would hang after `fork`. Even a single
    worker gets a thread: the calling thread must stay free to notice Ctrl-C. `size` is the
    number of items of the work, where that is known; small work runs in the calling thread.
    """

    def __init__(
        self, workers: int | None = None, progress: bool | None = False, size: int | None = None
    ) -> None:
        if workers is not None:
            workers = min(checks.integer("workers", workers, 1), _MOST_WORKERS)
        self._unsized = size is None
        self._inline = size is not None and size < SMALL_WORK
        self._wanted = 1 if self._inline else workers
        self.stop = np.zeros(1, np.int32)
        self._progress = progress if progress is None else checks.flag("progress", progress)
        self._started = time.monotonic()
        self._pool: ThreadPoolExecutor | None = None
        self._pending: deque[Future[Any]] = deque()
        self._bar: Any = None
        self._bar_options: dict[str, Any] = {}

    @property
    def count(self) -> int:
        """The number of threads. Finding it reads files, which small work need not wait for."""
        if self._wanted is None:
            self._wanted = count_usable_cores()
        return self._wanted

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop[0] = 1
        # Newest first: a task may wait for an earlier one, so none may run once that is cancelled.
        while self._pending and self._pending.pop().cancel():
            pass
        self._pending.clear()
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)
        self._close_bar()

    def map(
        self, function: Callable[[_Task], _Result], tasks: Iterable[_Task]
    ) -> Iterator[_Result]:
        """The results in order.

        A list is queued at once. Any other iterable is read by the calling thread, only a little
        ahead of the results.
        """
        if self._unsized and not isinstance(tasks, list):
            # Work of unknown size comes in short tasks, and a single one needs no thread.
            stream = iter(tasks)
            head = list(islice(stream, 2))
            if len(head) < 2:
                yield from map(function, head)
                return
            tasks = chain(head, stream)
            del head
        if self._inline:
            yield from map(function, tasks)
            return
        ahead = len(tasks) if isinstance(tasks, list) else 2 * self.count
        if self._pool is None:
            self._pool = ThreadPoolExecutor(self.count, "fastcolloc")
        pending: deque[Future[_Result]] = deque()
        self._pending = pending
        for task in tasks:
            with _starting_a_thread():
                pending.append(self._pool.submit(function, task))
            if len(pending) > ahead:
                yield _wait_for(pending.popleft())
        while pending:
            yield _wait_for(pending.popleft())

    def run(self, function: Callable[[_Task], object], tasks: Iterable[_Task]) -> None:
        """Run tasks for their effect."""
        deque(self.map(function, list(tasks)), maxlen=0)

    def begin(self, description: str, total: int | None, unit: str = "tokens") -> None:
        """Start a phase of the work, with a bar of its own."""
        self._close_bar()
        self._bar_options = {"desc": description, "total": total, "unit": f" {unit}", "initial": 0}
        self.advance(0)

    def advance(self, amount: int) -> None:
        if self._bar is not None:
            self._bar.update(amount)
            return
        self._bar_options["initial"] += amount
        if self._wants_bar():
            from tqdm.auto import tqdm

            self._bar = tqdm(**self._bar_options, unit_scale=True, leave=False)

    def _wants_bar(self) -> bool:
        if self._progress is not None:
            return self._progress
        if time.monotonic() - self._started < _SECONDS_BEFORE_BAR:
            return False
        return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())

    def _close_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


def concatenate_on_threads(pieces: list[Any], workers: Workers) -> Array:
    """Concatenate arrays on all threads. Empties the list, to free each piece once it is copied."""
    if len(pieces) == 1:
        return np.asarray(pieces.pop())
    offsets = cumulative_offsets([len(piece) for piece in pieces])
    whole = np.empty((offsets[-1], *pieces[0].shape[1:]), pieces[0].dtype)

    def move(indices: Integers) -> None:
        for i in indices:
            whole[offsets[i] : offsets[i + 1]], pieces[i] = pieces[i], None

    workers.run(move, np.array_split(np.arange(len(pieces)), min(len(pieces), 8 * workers.count)))
    pieces.clear()
    return whole


def once_per_thread(make: Callable[[], _Result]) -> Callable[[], _Result]:
    """A function that gives each thread its own result of `make`, made when first asked for."""
    made: dict[int, _Result] = {}

    def get() -> _Result:
        thread = threading.get_ident()
        if thread not in made:
            made[thread] = make()
        return made[thread]

    return get


def run_interruptibly(function: Callable[[], _Result], size: int) -> _Result:
    """Make a long call that cannot be stopped, such as a sort, and abandon it on Ctrl-C."""
    if size < SMALL_WORK:
        return function()
    future: Future[_Result] = Future()

    def run() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    with _starting_a_thread():
        threading.Thread(target=run, name="fastcolloc", daemon=True).start()
    return _wait_for(future)


@contextmanager
def _starting_a_thread() -> Iterator[None]:
    no_room = MemoryError(
        "cannot start a thread: the process has no memory left, or may have no more threads. "
        "Raise its limits, or ask for fewer workers"
    )
    try:
        # `Thread.start` hangs if the new thread gets its stack and then runs out of memory, so
        # check first that there is room for both.
        mmap.mmap(-1, _BYTES_FOR_A_THREAD, access=mmap.ACCESS_COPY).close()
    except OSError as error:
        raise no_room from error
    try:
        yield
    except RuntimeError as error:
        # Python has no error of its own for a stack or a lock that cannot be allocated.
        if not str(error).startswith(("can't start new thread", "can't allocate lock")):
            raise
        raise no_room from error


def _wait_for(future: Future[_Result]) -> _Result:
    # On Windows, Ctrl-C cannot interrupt a wait that has no timeout.
    while not future.done():
        wait([future], timeout=0.1)
    return future.result()
