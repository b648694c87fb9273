"""The n-grams that set one corpus apart from another."""

from collections.abc import Iterable

import numpy as np

from .._util import checks
from .._util.aliases import Documents, Integers
from .._util.arrays import blocks, make_renumberer
from .._util.memory import Budget
from .._util.workers import SMALL_WORK, Workers
from ..corpus import Corpus, Vocabulary
from ..corpus._sinks import MemorySink
from ..counts import NgramCounts, Ranking, count_ngrams
from ..counts._filters import WordFilter, Words
from ..counts._order import best_first, check_limits
from ..counts._patterns import count_patterns
from ..counts._rows import parse_lengths
from ..measures import log_likelihood

# What stands in for a count of 0 in a ratio.
_UNSEEN = 0.5


def compare(
    a: Corpus | Documents,
    b: Corpus | Documents,
    n: int | tuple[int, int] = 2,
    *,
    min_count: int = 5,
    min_df: int = 1,
    top: int | None = None,
    stopwords: Words | None = None,
    include: Words | None = None,
    exclude: Words | None = None,
    tags: Iterable[str] | None = None,
    maximal: bool = False,
    workers: int | None = None,
    progress: bool | None = None,
    memory: int | str | None = None,
) -> Ranking:
    """Find the n-grams that one corpus uses more than another, by the size of their G².

    Parameters
    ----------
    a, b : Corpus or iterable of token lists
        Their vocabularies may differ.
    n, workers, progress, memory
        As in `count_ngrams`.
    min_count, min_df : int
        Floors on the two corpora together, so what is rare in one still has its true count there.
    top : int, optional
        Keep only this many.
    stopwords, include, exclude, tags, maximal
        As in `NgramCounts.filter`.

    Returns
    -------
    Ranking
        A score is positive where the n-gram is commoner in `a`, for its size, and negative where
        it is commoner in `b`. Rows also have `count_a`, `count_b` and `log_ratio`: log2 of the
        rate in `a` over the rate in `b`, with a half in place of a count of 0.

    Examples
    --------
    >>> a = Corpus.from_texts(["strong tea"] * 6 + ["black coffee"])
    >>> b = Corpus.from_texts(["strong tea"] * 3 + ["black coffee"] * 4)
    >>> compare(a, b)
       words         count  count_a  count_b  log_ratio  log_likelihood
    1  black coffee      5        1        4  -2.000000       -2.319869
    2  strong tea        9        6        3   1.000000        1.495067
    """
    lengths = parse_lengths(n)
    check_limits(top, None)
    maximal = checks.flag("maximal", maximal)
    a, b = (Corpus.from_tokens(corpus, workers=workers, progress=progress) for corpus in (a, b))
    for name, corpus in (("a", a), ("b", b)):
        if not corpus.n_tokens:
            raise ValueError(f"{name} must hold tokens to compare; found {corpus!r}")
    both = _joined(a, b)
    words = WordFilter(both.vocabulary, lengths, stopwords, include, exclude, tags)
    table = count_ngrams(
        both,
        n,
        min_count=min_count,
        min_df=min_df,
        workers=workers,
        progress=progress,
        memory=memory,
    )._refined(words, maximal)

    a_is_smaller = len(a.ids) <= len(b.ids)
    smaller = both[: len(a)] if a_is_smaller else both[len(a) :]
    budget = Budget(memory, small=len(both.ids) < SMALL_WORK)
    with Workers(workers, progress, len(smaller.ids)) as threads:
        in_smaller = _counts_in(smaller, table, threads, budget)
    count_a = in_smaller if a_is_smaller else table.counts - in_smaller

    scores = np.empty(len(table))
    for block in blocks(len(table)):
        marginals = table.counts[block], a.n_tokens
        scores[block] = log_likelihood(count_a[block], marginals, table.total)
    rows = best_first(np.abs(scores), table.counts, table._ids_at, table.vocabulary, top)
    count_a, count_b = count_a[rows], table.counts[rows] - count_a[rows]
    ratio = np.maximum(count_a, _UNSEEN) * b.n_tokens / (np.maximum(count_b, _UNSEEN) * a.n_tokens)
    extra = {"count_a": count_a, "count_b": count_b, "log_ratio": np.log2(ratio)}
    return table._ranking(rows, scores, "log_likelihood", extra)


def _joined(a: Corpus, b: Corpus) -> Corpus:
    """The documents of one and then of the other, over one vocabulary."""
    vocabulary, new_ids = Vocabulary._union([a.vocabulary, b.vocabulary])
    sink = MemorySink()
    sink.start(len(a.ids) + len(b.ids))
    for corpus, ids, start in zip((a, b), new_ids, (0, len(a.ids)), strict=True):
        renumber = make_renumberer(ids)
        sink.append(ids[:0], start + corpus.offsets[1:])
        for block in blocks(len(corpus.ids)):
            sink.append(renumber(corpus.ids[block]), corpus.offsets[:0])
    return Corpus._of(sink.finish(vocabulary))


def _counts_in(corpus: Corpus, table: NgramCounts, workers: Workers, budget: Budget) -> Integers:
    wanted = [(table.ids(n), [tuple(range(n))]) for n in table._lengths]
    found = count_patterns(corpus, wanted, workers, budget)
    return np.concatenate([counts for by_slots in found for counts in by_slots.values()])
