"""Sorts the tokens of a corpus into one partition for each word, on all threads."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from .._kernels.count.partition import PartitionSweep, count_words
from .._util.aliases import Ids, Integers
from .._util.arrays import cumulative_offsets
from .._util.workers import Workers

# A cursor that lies past any records, so that its word is skipped.
_SKIP = 2**62


class Partitions:
    """The tokens in `span` of the ids that follow `prefix`, tallied and ready to be scattered.

    Each thread has a stripe of the corpus, and its own place in every partition. So threads
    share nothing, and a partition's records are in the order of the corpus.
    """

    def __init__(
        self,
        ids: Ids,
        offsets: Integers,
        n_words: int,
        workers: Workers,
        *,
        span: tuple[int, int] | None = None,
        prefix: tuple[int, ...] = (),
        df: bool = False,
    ) -> None:
        start, end = span or (0, len(ids))
        # Each stripe needs a table as large as the vocabulary, which a short one would not repay.
        n_stripes = max(min(workers.count, (end - start) // (2 * n_words + 1)), 1)
        cuts = [start + (end - start) * i // n_stripes for i in range(n_stripes + 1)]
        if df:
            cuts = offsets[np.searchsorted(offsets, cuts).clip(max=len(offsets) - 1)].tolist()
        self._stripes = list(pairwise(cuts))
        self._workers = workers
        self._sweep = PartitionSweep(ids, offsets, np.array(prefix, np.int32), workers.stop)
        self._tallies = np.zeros((n_stripes, n_words), np.int64)
        documents = np.zeros((n_stripes, n_words, 2), np.int64) if df else None

        def tally(i: int) -> None:
            if documents is not None:
                self._sweep.tally(*self._stripes[i], self._tallies[i], documents[i])
            elif prefix:
                self._sweep.tally(*self._stripes[i], self._tallies[i])
            else:
                count_words(ids[slice(*self._stripes[i])], self._tallies[i], workers.stop)

        workers.run(tally, range(n_stripes))
        self.counts: Integers = self._tallies.sum(axis=0)
        self.df: Integers | None = None if documents is None else documents[:, :, 0].sum(axis=0)

    def scatter_following(self, first_word: int, sizes: Integers, records: Ids, n: int) -> Integers:
        """Fill `records` with the `n` ids after each token, and return where each word's start.

        `sizes` holds the count of each word from `first_word` on, or 0 to leave it out.
        """
        return self._scatter(self._sweep.scatter_following, first_word, sizes, records, n)

    def scatter_windows(self, words: slice, left: int, right: int) -> tuple[Ids, Integers]:
        """A record of the window around each token of some words, and where each word's start."""
        sizes = self.counts[words]
        records = np.empty((sizes.sum(), 2), np.int32)
        scatter = self._sweep.scatter_windows
        return records, self._scatter(scatter, words.start, sizes, records, left, right)

    def _scatter(
        self, kernel: Callable[..., None], first_word: int, sizes: Integers, *arguments: object
    ) -> Integers:
        bounds = cumulative_offsets(sizes)
        cursors = np.full((len(self._stripes), len(sizes) + 1), _SKIP, np.int64)
        np.copyto(cursors[0, :-1], bounds[:-1], where=sizes > 0)
        for i, tally in enumerate(self._tallies[:-1, first_word : first_word + len(sizes)]):
            np.add(cursors[i, :-1], tally, out=cursors[i + 1, :-1])
        self._workers.run(
            lambda i: kernel(*self._stripes[i], first_word, cursors[i], *arguments),
            range(len(self._stripes)),
        )
        return bounds
