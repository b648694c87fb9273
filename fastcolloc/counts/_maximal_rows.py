"""The filter `maximal`, for rows that are in no table."""

import numpy as np

from .._util.aliases import Ids, Integers, Mask
from ._filters import find_maximal_rows
from ._ngram_rows import Rows


def find_maximal_among(ids: Ids, counts: Integers) -> Mask:
    """As `find_maximal_rows`, for rows in any order that are padded with -1."""
    lengths = np.count_nonzero(ids >= 0, axis=1)
    places = {n: np.flatnonzero(lengths == n) for n in range(1, ids.shape[1] + 1)}
    rows = {n: Rows(ids[some, :n], counts[some]) for n, some in places.items()}
    is_maximal = np.empty(len(ids), np.bool_)
    is_maximal[np.concatenate(list(places.values()))] = find_maximal_rows(rows)
    return is_maximal
