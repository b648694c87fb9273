"""Looks for many given patterns in a corpus at once."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np

from .._kernels.containers.trie import Trie
from .._kernels.search.trie_matcher import Matcher
from .._util.aliases import Ids, Integers
from .._util.arrays import blocks
from .._util.memory import Budget
from .._util.workers import Workers
from ..corpus import Corpus

Slots: TypeAlias = tuple[int, ...]

_POSITIONS_A_TASK = 1 << 20
_ROWS_AT_A_TIME = 1 << 15
# A node's edge, in a table that is a quarter full at worst and is copied when it grows.
_BYTES_AN_EDGE = 96


class Patterns:
    """Some slots of some rows of ids. Each distinct pattern, and each prefix of one, is a node."""

    def __init__(self, corpus: Corpus, workers: Workers, budget: Budget) -> None:
        self._corpus, self._workers = corpus, workers
        self._trie = Trie()
        self._shapes: set[int] = set()
        self._capacity = budget.working // (_BYTES_AN_EDGE + 16 * workers.count)

    @property
    def full(self) -> bool:
        return self._trie.n_nodes >= self._capacity

    def blocks(self, n_rows: int, nodes_a_row: int) -> Iterator[slice]:
        """Runs of rows that are small beside the budget."""
        return blocks(n_rows, max(min(_ROWS_AT_A_TIME, self._capacity // (4 * nodes_a_row)), 1))

    def add(self, rows: Ids, slots: Sequence[int]) -> Ids:
        """Each row's node. The slots between those named are free."""
        offsets = [slot - slots[0] for slot in slots]
        patterns = np.full((len(rows), offsets[-1] + 1), -1, np.int32)
        patterns[:, offsets] = rows[:, slots]
        self._shapes.update(np.cumsum(1 << np.array(offsets)).tolist())
        return self._trie.nodes(patterns, add=True)

    def clear(self) -> None:
        self._trie = Trie()
        self._shapes.clear()

    def tallies(self) -> Integers:
        """How often each node occurs in each thread's stripe of the corpus."""
        tallies = np.zeros((self._workers.count, self._trie.n_nodes), np.int64)
        self.sweep(tallies)
        return tallies

    def sweep(self, cursors: Integers, neighbours: Ids | None = None) -> None:
        """Run `Matcher.sweep` over each stripe, with its own row of `cursors`."""
        corpus = self._corpus
        shapes = np.zeros(max(self._shapes, default=0) + 1, np.uint8)
        shapes[list(self._shapes)] = 1
        words = np.arange(len(corpus.vocabulary), dtype=np.int32)[:, None]
        first_nodes = self._trie.nodes(words, add=False)
        matcher = Matcher(self._trie, first_nodes, shapes, corpus.ids, corpus.offsets)
        stripe_size = -(-len(corpus.ids) // len(cursors))

        def sweep(part: slice, stripe: int) -> int:
            start = stripe * stripe_size + part.start
            end = min(stripe * stripe_size + part.stop, len(corpus.ids))
            matcher.sweep(start, end, cursors[stripe], neighbours)
            return max(end - start, 0)

        self._workers.begin("Matching", len(corpus.ids))
        for part in blocks(stripe_size, _POSITIONS_A_TASK):
            done = self._workers.map(partial(sweep, part), list(range(len(cursors))))
            self._workers.advance(sum(done))


def count_patterns(
    corpus: Corpus, wanted: Sequence[tuple[Ids, Sequence[Slots]]], workers: Workers, budget: Budget
) -> list[dict[Slots, Integers]]:
    """For each array of rows, and each of its choices of slots: how often those words occur.

    It takes one sweep over the corpus, or more if the patterns do not fit the budget together.
    """
    budget.spend(sum(8 * len(rows) * len(choices) for rows, choices in wanted))
    results = [{s: np.empty(len(rows), np.int64) for s in choices} for rows, choices in wanted]
    patterns = Patterns(corpus, workers, budget)
    # Parts of the results that hold nodes, until a sweep turns those into counts.
    waiting: list[Integers] = []

    def settle() -> None:
        counts = patterns.tallies().sum(axis=0)
        workers.run(lambda part: np.copyto(part, counts[part]), waiting)
        waiting.clear()
        patterns.clear()

    for (rows, choices), result in zip(wanted, results, strict=True):
        for block in patterns.blocks(len(rows), len(choices) + rows.shape[1]):
            for slots in choices:
                result[slots][block] = patterns.add(rows[block], slots)
                waiting.append(result[slots][block])
            if patterns.full:
                settle()
    if waiting:
        settle()
    return results
