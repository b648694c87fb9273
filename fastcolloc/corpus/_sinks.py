"""Where ids go while a corpus is being made."""

from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import NamedTuple

import numpy as np

from .._typing import Ids, Integers
from ._vocabulary import Vocabulary

# Allocations this large go back to the system when freed, so spool and corpus do not add up.
_LARGEST_SLAB = 9 << 20


class Sources(NamedTuple):
    """Documents offsets[i] to offsets[i + 1] come from the file names[i]."""

    names: tuple[str, ...]
    offsets: Integers


class Parts(NamedTuple):
    """All that a corpus consists of."""

    ids: Ids
    offsets: Integers
    vocabulary: Vocabulary
    sources: Sources | None = None


class MemorySink(AbstractContextManager["MemorySink"]):
    """Takes blocks of provisional ids, gives them back once, and then takes the final ones."""

    def __init__(self) -> None:
        self._spooled: deque[Ids] = deque()
        self._n_spooled = 0
        self._slab: Ids = np.empty(0, np.int32)
        self._ends: list[Integers] = [np.zeros(1, np.int64)]
        self._n_ids = 0

    def __exit__(self, *_: object) -> None:
        pass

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

    def finish(self, vocabulary: Vocabulary, sources: Sources | None = None) -> Parts:
        return Parts(self._slab[: self._n_ids], np.concatenate(self._ends), vocabulary, sources)
