"""Counts the words around a node, for all groups of documents and for many nodes at once."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .._kernels.search import neighbours as kernel
from .._util.aliases import Integers
from .._util.arrays import cumulative_offsets, split_evenly
from .._util.workers import Workers, once_per_thread
from ..corpus import Corpus
from ._matching import Matches

_TASKS_A_THREAD = 4


class Neighbours(NamedTuple):
    """A row for each word of each part, by part: its tokens in the windows, and in the node."""

    parts: Integers
    words: Integers
    left_only: Integers
    right_only: Integers
    both_sides: Integers
    in_node: Integers

    def take(self, rows: Integers) -> "Neighbours":
        return Neighbours(*(column[rows] for column in self))


class Windows:
    """The windows around some matches, in parts that are counted apart.

    `parts` has each match's part, or -1 to leave it out; None puts all in one. The corpus must be
    compact.
    """

    def __init__(
        self,
        corpus: Corpus,
        matches: Matches,
        sides: tuple[int, int],
        parts: Integers | None = None,
        n_parts: int = 1,
    ) -> None:
        found, self.sizes = matches.rows, np.array([len(matches.rows)])
        if parts is not None:
            order, self.sizes = _sort_by_code(parts, n_parts)
            found = found.take(order, axis=0)
        self._bounds, self._sides = cumulative_offsets(self.sizes), sides
        self._arguments = corpus.ids, corpus.offsets, found, *sides
        # The last place of a table collects the gaps.
        self._table_size = len(corpus.vocabulary) + 1

    def count_neighbours(self, workers: Workers) -> Neighbours:
        """Each token counts once in a part, however many of its windows it lies in."""
        if len(self.sizes) == 1:
            return self._count_in_stripes(workers)
        get_tallies = once_per_thread(self._make_tallies)

        def count(parts: tuple[int, int]) -> Integers:
            return kernel.list_neighbours(
                *self._arguments, self._bounds, *parts, get_tallies(), workers.stop
            )

        pieces = workers.map(count, _plan_tasks(self._bounds, workers))
        no_rows = np.empty((0, len(Neighbours._fields)), np.int64)
        return Neighbours(*np.concatenate([no_rows, *pieces]).T)

    def locate_neighbours(
        self, rows: Neighbours, workers: Workers, *, by_distance: bool
    ) -> tuple[Integers, Integers]:
        """For each row, the documents in which it is in a window, and its count at each distance.

        The distance is to the nearest match on that side; the leftmost comes first.
        """
        df = np.zeros(len(rows.words), np.int64)
        counts = np.zeros((len(df), sum(self._sides) * by_distance), np.int64)
        words = rows.words, np.searchsorted(rows.parts, np.arange(len(self._bounds)))
        get_notes = once_per_thread(lambda: np.zeros((self._table_size, 2), np.int64))

        def locate(parts: tuple[int, int]) -> None:
            kernel.locate_neighbours(
                *self._arguments,
                self._bounds,
                *parts,
                *words,
                get_notes(),
                df,
                counts,
                workers.stop,
            )

        workers.run(locate, _plan_tasks(self._bounds, workers))
        return df, counts

    def _make_tallies(self) -> Integers:
        return np.zeros((len(kernel.Place), self._table_size), np.int64)

    def _count_in_stripes(self, workers: Workers) -> Neighbours:
        n_found = int(self.sizes[0])
        # Each stripe needs a table as large as the vocabulary, which a short one would not repay.
        n_worthwhile = n_found * sum(self._sides) // (len(kernel.Place) * self._table_size) + 1
        n_stripes = min(workers.count, n_worthwhile)

        def tally(stripe: tuple[int, int]) -> Integers:
            tallies = self._make_tallies()
            kernel.tally_windows(*self._arguments, *stripe, tallies, workers.stop)
            return tallies

        stripes = pairwise(n_found * i // n_stripes for i in range(n_stripes + 1))
        total, *others = workers.map(tally, list(stripes))
        for tallies in others:
            total += tallies
        words = np.flatnonzero(total[:, :-1].any(axis=0))
        return Neighbours(np.zeros_like(words), words, *total.take(words, axis=1))


class DocumentGroups:
    """The documents of a compact corpus by group. `codes` has each one's group, or -1."""

    def __init__(self, corpus: Corpus, codes: Integers, n_groups: int) -> None:
        self._corpus = corpus
        self._documents, sizes = _sort_by_code(codes, n_groups)
        self._bounds = cumulative_offsets(sizes)

    def count_words(
        self, groups: Integers, words: Integers, workers: Workers
    ) -> tuple[Integers, Integers]:
        """For rows of a group and a word, by group: the word's count there, and all its tokens."""
        corpus, bounds = self._corpus, self._bounds
        counts, n_tokens = np.zeros(len(words), np.int64), np.zeros(len(bounds) - 1, np.int64)
        documents = corpus.ids, corpus.offsets, self._documents, bounds
        rows = words, np.searchsorted(groups, np.arange(len(bounds)))
        get_tally = once_per_thread(lambda: np.zeros(len(corpus.vocabulary) + 1, np.int64))

        def count(some: tuple[int, int]) -> None:
            kernel.count_words_in_groups(
                *documents, *some, *rows, get_tally(), counts, n_tokens, workers.stop
            )

        workers.run(count, _plan_tasks(bounds, workers))
        return counts, n_tokens[groups]


def _sort_by_code(codes: Integers, n_codes: int) -> tuple[Integers, Integers]:
    """The places of the codes that are not -1, by code, and the number of each code."""
    sizes = np.bincount(codes + 1, minlength=n_codes + 1)
    # NumPy sorts 16-bit keys by radix.
    keys = codes.astype(np.int16) if n_codes < 2**15 else codes
    return np.argsort(keys, kind="stable")[sizes[0] :], sizes[1:]


def _plan_tasks(bounds: Integers, workers: Workers) -> list[tuple[int, int]]:
    return split_evenly(bounds, int(bounds[-1]) // (_TASKS_A_THREAD * workers.count) + 1)
