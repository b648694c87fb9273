"""Where ids go while a corpus is being made."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from typing import TypeAlias

import numpy as np

from .._util.aliases import Ids, Integers
from .._util.arrays import BLOCK
from .._util.files import PathLike, check_path
from ..storage import ArrayFile, Record, open_writer

# Allocations this large go back to the system when freed, so spool and corpus do not add up.
_LARGEST_SLAB = 9 << 20


class MemorySink:
    """Takes blocks of provisional ids, gives them back once, and then takes the final ones."""

    def __init__(self) -> None:
        self._spooled: deque[Ids] = deque()
        self._n_spooled = 0
        self._slab: Ids = np.empty(0, np.int32)
        self._ends: list[Integers] = [np.zeros(1, np.int64)]
        self._n_ids = 0

    def spool(self, block: Ids) -> None:
        if len(block) > len(self._slab):
            size = _LARGEST_SLAB if 16 * self._n_spooled > _LARGEST_SLAB else self._n_spooled
            self._slab = np.empty(max(len(block), size), np.int32)
        kept, self._slab = self._slab[: len(block)], self._slab[len(block) :]
        kept[:] = block
        self._spooled.append(kept)
        self._n_spooled += len(block)

    def unspool(self) -> Iterator[Ids]:
        while self._spooled:
            yield self._spooled.popleft()

    def start(self, most_ids: int) -> None:
        self._slab = np.empty(most_ids, np.int32)

    def append(self, ids: Ids, ends: Integers) -> None:
        self._slab[self._n_ids : self._n_ids + len(ids)] = ids
        self._n_ids += len(ids)
        self._ends.append(ends.copy())

    def finish(self) -> tuple[Ids, Integers]:
        """The ids, and the offsets of the documents."""
        return self._slab[: self._n_ids], np.concatenate(self._ends)


class FileSink:
    """The same for a corpus that goes straight to disk. Its spools are files without names."""

    def __init__(self, path: str, stack: ExitStack) -> None:
        self._output = stack.enter_context(ExitStack())
        self._writer = self._output.enter_context(open_writer(path))
        # Beside the output: the system's temporary folder may be small, or in memory.
        folder = os.path.dirname(os.path.realpath(path))
        self._blocks = stack.enter_context(TemporaryFile(dir=folder))  # noqa: SIM115
        self._ends = stack.enter_context(TemporaryFile(dir=folder))  # noqa: SIM115
        self._sizes: list[int] = []

    def spool(self, block: Ids) -> None:
        self._blocks.write(block.data)
        self._sizes.append(block.nbytes)

    def unspool(self) -> Iterator[Ids]:
        self._blocks.seek(0)
        for size in self._sizes:
            yield np.frombuffer(self._blocks.read(size), np.int32)

    def start(self, most_ids: int) -> None:
        self.append(np.empty(0, np.int32), np.zeros(1, np.int64))

    def append(self, ids: Ids, ends: Integers) -> None:
        self._writer.append("ids", ids)
        self._ends.write(ends.astype(np.int64, copy=False).data)

    def finish(self, kind: str, rest: Record) -> ArrayFile:
        """Write the offsets and the rest of the corpus, and map the file."""
        self._ends.seek(0)
        while ends := self._ends.read(8 * BLOCK):
            self._writer.append("offsets", np.frombuffer(ends, np.int64))
        self._writer.finish(kind, rest)
        return self._writer.commit_and_map(self._output.close)


Sink: TypeAlias = MemorySink | FileSink


@contextmanager
def open_sink(out: PathLike | None) -> Iterator[Sink]:
    with ExitStack() as stack:
        yield MemorySink() if out is None else FileSink(check_path("out", out), stack)
