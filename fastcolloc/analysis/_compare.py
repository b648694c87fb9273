"""The n-grams that set one corpus apart from another."""

from collections.abc import Iterable

import numpy as np

from .._util import checks
from .._util.aliases import Documents, Floats, Integers
from .._util.arrays import blocks
from .._util.errors import warn
from .._util.memory import Budget
from .._util.workers import SMALL_WORK, Workers
from ..corpus import Corpus, concatenate_corpora, get_spellings, get_words_in_use
from ..counts import (
    NgramCounts,
    WordFilter,
    Words,
    apply_filter,
    count_ngrams,
    order_rows,
    parse_lengths,
    rank_rows,
)
from ..measures import log_likelihood
from ..results import Ranking, check_limits
from ..search import count_patterns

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
        These apply to the two corpora together, so what is rare in one keeps its true count there.
    top : int, optional
        Keep only this many.
    stopwords, include, exclude, tags, maximal
        As in `NgramCounts.filter`.

    Returns
    -------
    Ranking
        A score is positive where the n-gram is commoner in `a`, for its size, and negative where
        it is commoner in `b`. Rows also have `count_a`, `count_b` and `log_ratio`: log2 of the
        rate in `a` over the rate in `b`, with a half in place of a count of 0, and 0 where
        that half would turn the sign.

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
    check_limits(top)
    maximal = checks.flag("maximal", maximal)
    a, b = (Corpus.from_tokens(corpus, workers=workers, progress=progress) for corpus in (a, b))
    for name, corpus in (("a", a), ("b", b)):
        if not corpus.n_tokens:
            raise ValueError(f"{name} must hold tokens to compare; found {corpus!r}")
    _warn_if_one_has_tags(a, b)
    with Workers(workers, size=len(a.ids) + len(b.ids)) as threads:
        both = concatenate_corpora([a, b], threads)
    words = WordFilter(both.vocabulary, lengths, stopwords, include, exclude, tags)
    table = count_ngrams(
        both,
        n,
        min_count=min_count,
        min_df=min_df,
        workers=workers,
        progress=progress,
        memory=memory,
    )
    table = apply_filter(table, words, maximal)

    a_is_smaller = len(a.ids) <= len(b.ids)
    smaller = both[: len(a)] if a_is_smaller else both[len(a) :]
    budget = Budget(memory, small=len(both.ids) < SMALL_WORK)
    with Workers(workers, progress, len(smaller.ids)) as threads:
        in_smaller = _count_rows_in(smaller, table, lengths, threads, budget)
    count_a = in_smaller if a_is_smaller else table.counts - in_smaller

    scores = np.empty(len(table))
    for block in blocks(len(table)):
        marginals = table.counts[block], a.n_tokens
        scores[block] = log_likelihood(count_a[block], marginals, table.total)
    rows = order_rows(table, np.abs(scores), top, workers=workers)
    count_a, count_b = count_a[rows], table.counts[rows] - count_a[rows]
    log_ratios = _compute_log_ratios(count_a, count_b, a.n_tokens, b.n_tokens)
    extra = {"count_a": count_a, "count_b": count_b, "log_ratio": log_ratios}
    return rank_rows(table, rows, scores, "log_likelihood", extra, workers=workers)


def _compute_log_ratios(count_a: Integers, count_b: Integers, size_a: int, size_b: int) -> Floats:
    ratios = np.maximum(count_a, _UNSEEN) * size_b / (np.maximum(count_b, _UNSEEN) * size_a)
    # In a small corpus, half an occurrence can be a higher rate than the other corpus's real one.
    # But what is absent from a corpus cannot be commoner there.
    lowest, highest = np.where(count_b == 0, 0, -np.inf), np.where(count_a == 0, 0, np.inf)
    log_ratios: Floats = np.log2(ratios).clip(lowest, highest)
    return log_ratios


def _warn_if_one_has_tags(a: Corpus, b: Corpus) -> None:
    in_a, in_b = (get_spellings(get_words_in_use(c.vocabulary).vocabulary) for c in (a, b))
    if in_a.is_tagged().any() != in_b.is_tagged().any():
        warn(
            "only one of the corpora is tagged, so they have no word in common: a has "
            f"{in_a.strings(slice(3))}, and b has {in_b.strings(slice(3))}. Read both alike"
        )


def _count_rows_in(
    corpus: Corpus, table: NgramCounts, lengths: range, workers: Workers, budget: Budget
) -> Integers:
    wanted = [table.ids(n) for n in lengths]
    return np.concatenate(count_patterns(corpus, wanted, workers, budget))
