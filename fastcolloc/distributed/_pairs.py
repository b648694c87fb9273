"""Counts window pairs on a cluster. Each shard counts its own, and tasks add up the rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from .. import counts
from .._util.aliases import Integers
from .._util.arrays import split_evenly
from .._util.memory import Budget
from .._util.workers import Workers
from ..corpus._ids import word_counts
from ..counts._count_pairs import RowBlock, count_rows, matrix_of, most_entries, table_of
from ..counts._windows import WeightsLike, Window, WindowLike, parse_window
from . import _cluster
from ._cluster import task
from ._corpus import Shard, ShardedCorpus, checked, threads_a_task

# An entry takes 12 bytes, and is there three times while two blocks are being added.
_BYTES_AN_ENTRY = 36


def count_pairs(
    corpus: ShardedCorpus,
    window: WindowLike = 5,
    *,
    weights: WeightsLike = "flat",
    workers: int | None = None,
    progress: bool | None = None,
    memory: int | str | None = None,
) -> counts.PairCounts:
    """Count the window pairs of a sharded corpus. The table is local, and equal to a local count.

    Parameters
    ----------
    corpus : ShardedCorpus
    window, weights, progress
        As in `fastcolloc.count_pairs`.
    workers, memory
        As in `count_ngrams` of this module.
    """
    settings = parse_window(window, weights)
    client = checked(corpus)._client
    threads, n_bytes = threads_a_task(workers), _cluster.task_memory(client, memory)
    n_words = len(corpus.vocabulary)
    entries = most_entries(corpus.vocabulary.counts, settings)
    share = int(entries[-1]) // (_cluster.TASKS_A_THREAD * _cluster.n_threads(client)) + 1
    ranges = split_evenly(entries, min(share, n_bytes // _BYTES_AN_ENTRY))

    def count(integer_weights: Integers | None) -> tuple[Any, Integers]:
        count_shard = task(_count_shard, n_words, settings, integer_weights, threads, n_bytes)
        counted = [count_shard(shard) for shard in corpus._shards]
        tasks = [
            _cluster.reduced(task(_add_blocks, n_words), [task(_block, *rows)(c) for c in counted])
            for rows in ranges
        ]
        focus_counts = [np.empty(0, np.int64)]

        def blocks() -> Iterator[RowBlock]:
            for block, some_counts in _cluster.results(client, tasks, "Counting", progress):
                focus_counts.append(some_counts)
                yield block

        return matrix_of(blocks(), entries[-1], Budget(None)), np.concatenate(focus_counts)

    return table_of(corpus.vocabulary, len(corpus), settings, count)


def _count_shard(
    n_words: int, window: Window, weights: Integers | None, threads: int, memory: int, shard: Shard
) -> tuple[RowBlock, Integers]:
    with Workers(threads) as workers:
        matrix, focus_counts = count_rows(
            *shard, word_counts(shard.ids, n_words), window, workers, Budget(memory), weights
        )
    return (matrix.indptr, matrix.indices, matrix.data), focus_counts


def _block(first: int, last: int, counted: tuple[RowBlock, Integers]) -> tuple[RowBlock, Integers]:
    (offsets, columns, sums), focus_counts = counted
    entries = slice(offsets[first], offsets[last])
    # Copies, so that Dask can free or spill them without the rest.
    block = (
        offsets[first : last + 1] - offsets[first],
        columns[entries].copy(),
        sums[entries].copy(),
    )
    return block, focus_counts[first:last].copy()


def _add_blocks(n_words: int, *parts: tuple[RowBlock, Integers]) -> tuple[RowBlock, Integers]:
    matrices = [sparse.csr_array(block[::-1], (len(words), n_words)) for block, words in parts]
    while len(matrices) > 1:
        matrices = [*matrices[2:], matrices[0] + matrices[1]]
    block = matrices[0].indptr, matrices[0].indices.astype(np.int32), matrices[0].data
    return block, np.sum([focus_counts for _, focus_counts in parts], axis=0)
