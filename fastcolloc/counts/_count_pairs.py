"""Counts window pairs: takes the corpus in chunks that fit a budget, and adds each to the rows."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .._kernels.count.pairs import PairKernel, distinct_words
from .._kernels.count.partition import LARGEST_WINDOW
from .._util.aliases import Documents, Ids, Integers
from .._util.arrays import blocks, cumulative_offsets, split_evenly
from .._util.memory import Budget, result_too_large
from .._util.workers import SMALL_WORK, Workers, once_per_thread
from ..corpus import Corpus, Vocabulary
from ..corpus._vocabulary import changed_ids
from ._ngram_passes import TASKS_A_WORKER
from ._pair_table import PairCounts, csr
from ._partitions import Partitions
from ._windows import WIDEST_WINDOW, WeightsLike, Window, WindowLike, parse_window

# Keeps a position in a chunk within 32 bits.
LARGEST_CHUNK = 1 << 28
_BYTES_AN_ENTRY = 12
# The allocator reuses a block this small. A larger one is fresh memory, which is zeroed first.
_MOST_ENTRIES_A_BLOCK = 1 << 18

# Some rows of the matrix: their offsets, and their entries' sorted columns and sums.
RowBlock: TypeAlias = tuple[Integers, Ids, Integers]


class _Chunk(NamedTuple):
    """The tokens in `span` are focus words. The ids around them are only context."""

    ids: Ids
    offsets: Integers
    span: tuple[int, int]
    # How much of the corpus it stands for.
    size: int
    is_last: bool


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
    settings = parse_window(window, weights)
    corpus = Corpus.from_tokens(corpus, workers=workers, progress=progress)
    size = len(corpus.ids) * (sum(settings.sides) if settings.sides else len(corpus.ids))
    budget = Budget(memory, small=size < SMALL_WORK)
    with Workers(workers, progress, size) as threads:
        arrays = corpus.ids, corpus.offsets, corpus.vocabulary.counts
        count = partial(count_rows, *arrays, settings, threads, budget)
        return table_of(corpus.vocabulary, len(corpus), settings, count)


def table_of(
    vocabulary: Vocabulary,
    n_documents: int,
    window: Window,
    count: Callable[[Integers | None], tuple[Any, Integers]],
) -> PairCounts:
    """`count` takes integer weights, or None, and returns what `count_rows` does."""
    if window.weights == "flat":
        matrix, focus_counts = count(None)
        marginals = None if window.sides else (focus_counts, focus_counts, n_documents)
        return PairCounts._of(vocabulary, matrix, window, marginals)
    total = None
    for weights, unit in window.integer_layers(int(vocabulary.counts.max(initial=0))):
        layer, _ = count(weights.astype(np.int64))
        # In place, block by block: a second array of this size might not fit.
        values = np.require(layer.data, requirements="W").view(np.float64)
        for block in blocks(len(values)):
            values[block] = layer.data[block] * float(unit.numerator) / float(unit.denominator)
        layer.data = values
        total = layer if total is None else total + layer
    return PairCounts._of(vocabulary, total, window)


def count_rows(
    ids: Ids,
    offsets: Integers,
    word_counts: Integers,
    window: Window,
    workers: Workers,
    budget: Budget,
    weights: Integers | None,
) -> tuple[Any, Integers]:
    """The matrix of integer sums, and how often each word was the focus."""
    n_words = len(word_counts)
    left, right = window.sides or (n_words, n_words)
    own_kernel = once_per_thread(partial(PairKernel, n_words, left, weights, workers.stop))
    tasks = _row_ranges(word_counts, window, workers, budget)
    rows = [_empty_rows(last - first) for first, last in tasks]
    focus_counts = np.zeros(n_words, np.int64)

    def with_chunk(chunk: _Chunk) -> Iterator[RowBlock]:
        """Takes the blocks of `rows` one by one, and gives each with the chunk's pairs added."""
        partitions = Partitions(chunk.ids, chunk.offsets, n_words, workers, span=chunk.span)
        records, bounds = partitions.windows(left, right)
        np.add(focus_counts, partitions.counts, out=focus_counts)
        # Weights are as large as the words' counts allow: more occurrences could overflow a sum.
        if weights is not None and (focus_counts > word_counts).any():
            raise changed_ids()
        earlier = rows[::-1]
        rows.clear()

        def count(task: tuple[int, int, RowBlock]) -> RowBlock:
            first, last, block = task
            if bounds[first] == bounds[last]:
                return block
            new = own_kernel().count(chunk.ids, records, bounds[first : last + 1], first, block)
            budget.spend((len(new[1]) - len(block[1])) * _BYTES_AN_ENTRY)
            return new

        stream = ((first, last, earlier.pop()) for first, last in tasks)
        for (first, last), block in zip(tasks, workers.map(count, stream), strict=True):
            workers.advance(chunk.size * int(bounds[last] - bounds[first]) // max(len(records), 1))
            yield block

    workers.begin("Counting", len(ids))
    finished: Iterable[RowBlock] = rows
    for chunk in _chunks(ids, offsets, n_words, window, workers, budget):
        # The last chunk's blocks go straight to their place in the matrix.
        finished = with_chunk(chunk)
        if not chunk.is_last:
            rows += list(finished)
    matrix = matrix_of(finished, most_entries(word_counts, window)[-1], budget)
    if window.sides and not np.array_equal(focus_counts, word_counts):
        raise changed_ids()
    return matrix, focus_counts


def matrix_of(rows: Iterable[RowBlock], at_most: int, budget: Budget) -> Any:
    """Stack blocks of rows as they come, so that each can be freed at once.

    The arrays start as large as they could need to be. What is never written takes no memory.
    """
    capacity = min(at_most, budget.largest_result // _BYTES_AN_ENTRY)
    columns, sums = np.empty(capacity, np.int32), np.empty(capacity, np.int64)
    row_offsets, size = [np.zeros(1, np.int64)], 0
    for block in rows:
        if size + len(block[1]) > capacity:
            raise changed_ids() if capacity == at_most else result_too_large()
        row_offsets.append(block[0][1:].astype(np.int64) + size)
        columns[size : size + len(block[1])], sums[size : size + len(block[1])] = block[1:]
        size += len(block[1])
    columns.resize(size, refcheck=False)
    sums.resize(size, refcheck=False)
    return csr(np.concatenate(row_offsets), columns, sums)


def most_entries(word_counts: Integers, window: Window) -> Integers:
    """The offsets of the rows, were no context word ever to occur twice in one."""
    reach = sum(window.sides) if window.sides else len(word_counts)
    return cumulative_offsets(
        np.minimum(word_counts * float(reach), len(word_counts)).astype(np.int64)
    )


def _empty_rows(n_rows: int) -> RowBlock:
    return np.zeros(n_rows + 1, np.int64), np.empty(0, np.int32), np.empty(0, np.int64)


def _row_ranges(
    word_counts: Integers, window: Window, workers: Workers, budget: Budget
) -> list[tuple[int, int]]:
    """Ranges of rows that take about as long as each other, and whose entries fit the budget."""
    n_pairs = cumulative_offsets(word_counts * sum(window.sides or [WIDEST_WINDOW]))
    by_time = split_evenly(
        n_pairs, max(n_pairs[-1] // (TASKS_A_WORKER * workers.count), SMALL_WORK)
    )
    # A quarter of the budget is for rows in the making: up to three blocks a thread.
    n_entries = budget.working // (4 * 3 * _BYTES_AN_ENTRY * workers.count)
    n_entries = max(min(n_entries, _MOST_ENTRIES_A_BLOCK), SMALL_WORK)
    by_memory = split_evenly(most_entries(word_counts, window), n_entries)
    return list(pairwise(sorted({cut for pair in by_time + by_memory for cut in pair})))


def _chunks(
    ids: Ids, offsets: Integers, n_words: int, window: Window, workers: Workers, budget: Budget
) -> Iterator[_Chunk]:
    # A record for each token and an offset for each document. Whole documents need a copy too.
    bytes_a_token = (8 if window.sides else 12) + 24 * len(offsets) / max(len(ids), 1)
    size = int(min(max(budget.working * 3 / 4 / bytes_a_token, 1), LARGEST_CHUNK))
    if window.sides is None:
        last_seen = np.zeros(n_words, np.int64)
        for first, last in split_evenly(offsets, size):
            arguments = ids, offsets[first : last + 1], first, last_seen, workers.stop
            ((distinct, ends),) = workers.map(lambda given: distinct_words(*given), [arguments])
            if np.diff(ends).max() > LARGEST_WINDOW:
                raise result_too_large()
            yield _Chunk(
                distinct,
                ends,
                (0, len(distinct)),
                int(offsets[last] - offsets[first]),
                last == len(offsets) - 1,
            )
        return
    for block in blocks(len(ids), size):
        start, end = max(block.start - window.sides[0], 0), block.stop + window.sides[1]
        first, last = np.searchsorted(offsets, [block.start + 1, block.stop])
        span = block.start - start, block.stop - start
        yield _Chunk(
            ids[start:end],
            offsets[first - 1 : last + 1] - start,
            span,
            span[1] - span[0],
            block.stop == len(ids),
        )
