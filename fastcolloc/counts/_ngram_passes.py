"""Plans the partitions of an n-gram count within a budget, and hands them to the threads."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from .._arrays import even_ranges, offsets_of
from .._kernels.ngrams import NgramKernel
from .._memory import Budget, result_too_large
from .._typing import Array, Ids, Integers
from .._workers import SMALL_WORK, Workers, per_thread
from ..corpus import Corpus
from ..corpus._vocabulary import changed_ids
from ._partitions import Partitions
from ._rows import Rows, joined

# Keeps a partition's counts within 32 bits, and each of its loops short enough for Ctrl-C.
LARGEST_PARTITION = 1 << 26
TASKS_A_WORKER = 32
# The kernel's two lists of rows.
_SCRATCH_BYTES_A_RECORD = 8


class NgramPasses:
    """One count. A partition that is too large is split by its next word, as the corpus was."""

    def __init__(
        self,
        corpus: Corpus,
        lengths: range,
        min_count: int,
        min_df: int,
        df: bool,
        workers: Workers,
        budget: Budget,
    ) -> None:
        self.corpus, self.lengths, self.workers, self.budget = corpus, lengths, workers, budget
        self.min_count, self.min_df, self.df = min_count, min_df, df
        self.own_kernel = per_thread(
            partial(
                NgramKernel,
                *(len(corpus.vocabulary), lengths[0], lengths[-1], min_count, min_df, df),
                workers.stop,
            )
        )
        widest = lengths[-1] - 1 + df
        self.capacity = budget.working // (4 * widest + _SCRATCH_BYTES_A_RECORD)
        self.buffer = np.empty(min(self.capacity, len(corpus.ids)) * widest, np.int32)
        # For each length: the pieces of its ids, its counts and its document frequencies.
        self.pieces: dict[int, list[list[Array]]] = {
            length: [[] for _ in range(2 + df)] for length in lengths
        }

    def rows(self) -> dict[int, Rows]:
        self.workers.begin("Counting", self.corpus.n_tokens)
        self.count_after((), self.corpus.n_tokens)
        del self.buffer
        return {length: self.join(length) for length in self.lengths}

    def count_after(self, prefix: tuple[int, ...], n_occurrences: int) -> None:
        """Count all n-grams that start with `prefix` and are longer."""
        corpus, length = self.corpus, len(prefix) + 1
        wanted = length in self.lengths
        partitions = Partitions(
            *(corpus.ids, corpus.offsets, len(corpus.vocabulary), self.workers),
            prefix=prefix,
            df=self.df and wanted,
        )
        if not prefix and not np.array_equal(partitions.counts, corpus.vocabulary.counts):
            raise changed_ids()
        keep = partitions.counts >= self.min_count
        if partitions.df is not None:
            keep &= partitions.df >= self.min_df
        if wanted:
            ids = np.empty((np.count_nonzero(keep), length), np.int32)
            ids[:, :-1], ids[:, -1] = prefix, np.flatnonzero(keep)
            df = () if partitions.df is None else (partitions.df[keep],)
            self.collect(length, (ids, partitions.counts[keep], *df))
        sizes = partitions.counts * (keep & (length < self.lengths[-1]))
        self.workers.advance(n_occurrences - int(sizes.sum()))
        for first, last, fits in self.passes(sizes):
            if fits:
                self.count_words(partitions, prefix, first, sizes[first:last])
            else:
                self.count_after((*prefix, first), int(sizes[first]))

    def passes(self, sizes: Integers) -> Iterator[tuple[int, int, bool]]:
        """Ranges of words whose records fit the buffer together, and single words that do not."""
        offsets = offsets_of(sizes)
        too_large = np.append(
            np.flatnonzero(sizes > min(self.capacity, LARGEST_PARTITION)), len(sizes)
        )
        last = 0
        while offsets[last] < offsets[-1]:
            first = int(np.searchsorted(offsets, offsets[last], "right")) - 1
            barrier = int(too_large[np.searchsorted(too_large, first)])
            full = int(np.searchsorted(offsets, offsets[first] + self.capacity, "right")) - 1
            last = max(min(full, barrier), first + 1)
            yield first, last, barrier > first

    def count_words(
        self, partitions: Partitions, prefix: tuple[int, ...], first_word: int, sizes: Integers
    ) -> None:
        n_following = self.lengths[-1] - len(prefix) - 1
        n_records, width = int(sizes.sum()), n_following + self.df
        records: Ids = self.buffer[: n_records * width].reshape(n_records, width)
        bounds = partitions.following(first_word, sizes, records, n_following)

        def count(task: tuple[int, int]) -> dict[int, tuple[Array, ...]]:
            first, last = task
            found = self.own_kernel().count(
                records, bounds[first : last + 1], prefix, first_word + first, self.budget.room
            )
            if found is None:
                raise result_too_large()
            self.budget.spend(sum(array.nbytes for arrays in found.values() for array in arrays))
            return found

        size = max(n_records // (TASKS_A_WORKER * self.workers.count), SMALL_WORK)
        tasks = even_ranges(bounds, size)
        for (first, last), found in zip(tasks, self.workers.map(count, tasks), strict=True):
            for length, arrays in found.items():
                self.collect(length, arrays)
            self.workers.advance(int(bounds[last] - bounds[first]))

    def collect(self, length: int, arrays: tuple[Array, ...]) -> None:
        for pieces, array in zip(self.pieces[length], arrays, strict=True):
            pieces.append(array)

    def join(self, length: int) -> Rows:
        if not self.pieces[length][0]:
            no_counts = [np.empty(0, np.int64)] * (1 + self.df)
            self.collect(length, (np.empty((0, length), np.int32), *no_counts))
        ids, counts, *df = (joined(pieces, self.workers) for pieces in self.pieces[length])
        return Rows(ids, counts, df[0] if df else None)
