"""Counts window pairs: takes the corpus in chunks that fit a budget, and adds each to the rows."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from .._arrays import blocks, even_ranges, offsets_of
from .._kernels.pairs import PairKernel, distinct_words
from .._kernels.partition import LARGEST_WINDOW
from .._memory import Budget, result_too_large
from .._typing import Documents, Ids, Integers
from .._workers import SMALL_WORK, Workers, per_thread
from ..corpus import Corpus
from ..corpus._vocabulary import changed_ids
from ._ngram_passes import TASKS_A_WORKER
from ._pair_table import PairCounts, csr
from ._partitions import Partitions
from ._rows import joined
from ._windows import WIDEST_WINDOW, WeightsLike, Window, WindowLike, window_of

# Keeps a position in a chunk within 32 bits.
LARGEST_CHUNK = 1 << 28
_BYTES_AN_ENTRY = 12


class _Chunk(NamedTuple):
    """The tokens in `span` are focus words. The ids around them are only context."""

    ids: Ids
    offsets: Integers
    span: tuple[int, int]
    progress: int


def count_pairs(
    corpus: Corpus | Documents,
    window: WindowLike = 5,
    *,
    weights: WeightsLike = "flat",
    workers: int | None = None,
    progress: bool | None = None,
    memory: int | str | None = None,
) -> PairCounts:
    """Count the pairs of words that occur near each other, exactly.

    Parameters
    ----------
    corpus : Corpus or iterable of token lists
    window : int, (int, int) or "document"
        Tokens on each side of the focus word, up to 1,000; or (left, right). "document" counts
        the documents that hold both words, and leaves the diagonal empty.
    weights : "flat", "harmonic", "linear" or list of float
        What a pair at distance d adds, in a side of w tokens: 1, 1/d, (w - d + 1)/w, or the
        list's d-th number.
    workers, progress, memory
        As in `count_ngrams`.

    Examples
    --------
    >>> pairs = count_pairs([["a", "b", "a"]], window=2)
    >>> pairs["a", "b"], pairs.matrix.toarray().tolist()
    (2, [[2, 2], [2, 0]])
    """
    settings = window_of(window, weights)
    corpus = Corpus.from_tokens(corpus, workers=workers, progress=progress)
    size = len(corpus.ids) * (sum(settings.sides) if settings.sides else len(corpus.ids))
    budget = Budget(memory, small=size < SMALL_WORK)
    with Workers(workers, progress, size) as threads:
        if settings.weights == "flat":
            matrix, word_counts = _count(corpus, settings, None, threads, budget)
        else:
            matrix = _count_weighted(corpus, settings, threads, budget)
    if settings.sides is None:
        marginals = word_counts, word_counts, len(corpus)
        return PairCounts._of(corpus.vocabulary, matrix, settings, marginals)
    return PairCounts._of(corpus.vocabulary, matrix, settings)


def _count_weighted(corpus: Corpus, window: Window, workers: Workers, budget: Budget) -> Any:
    total = None
    for weights, unit in window.integer_layers(int(corpus.vocabulary.counts.max(initial=0))):
        layer, _ = _count(corpus, window, weights.astype(np.int64), workers, budget)
        # In place, block by block: a second array of this size might not fit.
        values = layer.data.view(np.float64)
        for block in blocks(len(values)):
            values[block] = layer.data[block] * float(unit.numerator) / float(unit.denominator)
        layer.data = values
        total = layer if total is None else total + layer
    return total


def _count(
    corpus: Corpus, window: Window, weights: Integers | None, workers: Workers, budget: Budget
) -> tuple[Any, Integers]:
    """The matrix of integer sums, and how often each word was the focus."""
    n_words = len(corpus.vocabulary)
    left, right = window.sides or (n_words, n_words)
    own_kernel = per_thread(partial(PairKernel, n_words, left, weights, workers.stop))
    tasks = _row_ranges(corpus, left + right, workers, budget)
    no_entries = np.empty(0, np.int32), np.empty(0, np.int64)
    rows = [(np.zeros(last - first + 1, np.int64), *no_entries) for first, last in tasks]
    word_counts = np.zeros(n_words, np.int64)

    def add_chunk(chunk: _Chunk) -> None:
        partitions = Partitions(chunk.ids, chunk.offsets, n_words, workers, span=chunk.span)
        records, bounds = partitions.windows(left, right)
        np.add(word_counts, partitions.counts, out=word_counts)

        def count(i: int) -> int:
            own_bounds = bounds[tasks[i][0] : tasks[i][1] + 1]
            if n_records := int(own_bounds[-1] - own_bounds[0]):
                n_before = len(rows[i][1])
                rows[i] = own_kernel().count(chunk.ids, records, own_bounds, tasks[i][0], rows[i])
                budget.spend((len(rows[i][1]) - n_before) * _BYTES_AN_ENTRY)
            return n_records

        for n_records in workers.map(count, list(range(len(tasks)))):
            workers.advance(chunk.progress * n_records // max(len(records), 1))

    workers.begin("Counting", len(corpus.ids))
    for chunk in _chunks(corpus, window, workers, budget):
        add_chunk(chunk)
    if window.sides and not np.array_equal(word_counts, corpus.vocabulary.counts):
        raise changed_ids()
    sizes = [np.empty(0, np.int64), *(np.diff(row_offsets) for row_offsets, _, _ in rows)]
    columns, sums = ([part[k] for part in rows] or [no_entries[k - 1]] for k in (1, 2))
    rows.clear()
    matrix = csr(offsets_of(np.concatenate(sizes)), joined(columns, workers), joined(sums, workers))
    return matrix, word_counts


def _row_ranges(
    corpus: Corpus, reach: int, workers: Workers, budget: Budget
) -> list[tuple[int, int]]:
    """Ranges of rows that take about as long as each other, and whose entries fit the budget."""
    counts = corpus.vocabulary.counts
    n_pairs = offsets_of(counts * min(reach, WIDEST_WINDOW))
    by_time = even_ranges(n_pairs, max(n_pairs[-1] // (TASKS_A_WORKER * workers.count), SMALL_WORK))
    # A quarter of the budget is for the rows in the making, of which there are up to three copies.
    most_entries = budget.working // (4 * 3 * _BYTES_AN_ENTRY * workers.count)
    n_entries = offsets_of(np.minimum(counts * float(reach), len(counts)).astype(np.int64))
    by_memory = even_ranges(n_entries, max(most_entries, SMALL_WORK))
    return list(pairwise(sorted({cut for pair in by_time + by_memory for cut in pair})))


def _chunks(corpus: Corpus, window: Window, workers: Workers, budget: Budget) -> Iterator[_Chunk]:
    ids, offsets = corpus.ids, corpus.offsets
    # A record for each token and an offset for each document. Whole documents need a copy too.
    bytes_a_token = (8 if window.sides else 12) + 24 * len(offsets) / max(len(ids), 1)
    size = int(min(max(budget.working * 3 / 4 / bytes_a_token, 1), LARGEST_CHUNK))
    if window.sides is None:
        last_seen = np.zeros(len(corpus.vocabulary), np.int64)
        for first, last in even_ranges(offsets, size):
            arguments = ids, offsets[first : last + 1], first, last_seen, workers.stop
            ((distinct, ends),) = workers.map(lambda given: distinct_words(*given), [arguments])
            if np.diff(ends).max() > LARGEST_WINDOW:
                raise result_too_large()
            yield _Chunk(distinct, ends, (0, len(distinct)), int(offsets[last] - offsets[first]))
        return
    for block in blocks(len(ids), size):
        start, end = max(block.start - window.sides[0], 0), block.stop + window.sides[1]
        first, last = np.searchsorted(offsets, [block.start + 1, block.stop])
        span = block.start - start, block.stop - start
        yield _Chunk(ids[start:end], offsets[first - 1 : last + 1] - start, span, span[1] - span[0])
