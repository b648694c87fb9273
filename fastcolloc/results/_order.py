"""The order of a ranking: falling score, then falling count, then words."""

from collections.abc import Callable
from functools import partial

import numpy as np

from .._util import checks
from .._util.aliases import Array, Floats, Ids, Integers
from .._util.arrays import make_sort_keys
from .._util.workers import run_interruptibly
from ..corpus import Vocabulary, get_spellings


def check_limits(top: int | None = None, min_score: float | None = None) -> None:
    """Refuse a bad `top` or `min_score`, before the work that they limit."""
    if top is not None:
        checks.integer("top", top, 0)
    if min_score is not None:
        checks.real("min_score", min_score)


def order_best_first(
    scores: Floats,
    counts: Array,
    ids_at: Callable[[Integers], Ids],
    vocabulary: Vocabulary,
    top: int | None = None,
    min_score: float | None = None,
) -> Integers:
    """The indices of the best rows, in order. NaN comes last."""
    check_limits(top, min_score)
    order = partial(_sort_rows, scores, counts, ids_at, vocabulary, top, min_score)
    return run_interruptibly(order, len(scores))


def _sort_rows(
    scores: Floats,
    counts: Array,
    ids_at: Callable[[Integers], Ids],
    vocabulary: Vocabulary,
    top: int | None,
    min_score: float | None,
) -> Integers:
    keys = -scores
    if top is not None and 0 < top < len(keys):
        # Only the rows that reach the last place, ties included, need sorting.
        last = -np.partition(keys, top - 1)[top - 1]
        if not np.isnan(last):
            min_score = last if min_score is None else max(min_score, last)
    if top == 0:
        rows = np.empty(0, np.int64)
    elif min_score is None:
        rows = np.argsort(keys)
    else:
        rows = np.flatnonzero(scores >= min_score)
        rows = rows[np.argsort(keys[rows])]

    keys = keys[rows]
    ties_with_previous = np.append(False, (keys[1:] == keys[:-1]) | np.isnan(keys[:-1]))[
        : len(keys)
    ]
    if ties_with_previous.any():
        tied = np.flatnonzero(ties_with_previous | np.append(ties_with_previous[1:], False))
        by_score = np.cumsum(~ties_with_previous[tied])
        by_count = np.unique(-counts[rows[tied]], return_inverse=True)[1]
        by_words = _rank_by_spelling(ids_at(rows[tied]), vocabulary)
        rows[tied] = rows[tied][np.argsort(make_sort_keys([by_score, by_count, *by_words.T]))]
    return rows[:top]


def _rank_by_spelling(ids: Ids, vocabulary: Vocabulary) -> Ids:
    """Each word's place, from 1, in the order of code points; 0 for the padding."""
    places = np.zeros(len(vocabulary) + 1, np.int32)
    places[ids] = 1
    words = np.flatnonzero(places[:-1])
    places[words[get_spellings(vocabulary).take(words).argsort()]] = np.arange(1, len(words) + 1)
    places[-1] = 0
    return places[ids]
