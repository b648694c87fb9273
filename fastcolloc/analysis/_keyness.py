"""How much more one part of a corpus uses something than the rest does."""

import numpy as np
from numpy.typing import ArrayLike

from .._util.aliases import Array, Floats, Integers
from .._util.arrays import blocks
from .._util.workers import Workers
from ..measures import log_likelihood

UNITS = ("document", "token")
# Documents this many times as long as others hold most words more often, by chance alone.
MOST_LENGTH_RATIO = 2
# What stands in for a count of 0 in a ratio.
_UNSEEN = 0.5
_ROWS_AT_A_TIME = 1 << 15


def score_keyness(
    in_part: Array, in_all: Array, part_sizes: Integers | int, total: int, workers: int | None
) -> Floats:
    """The signed G² of each row's 2x2 table: with it and without, in the part and in the rest."""
    scores, sizes = np.empty(len(in_part)), np.broadcast_to(part_sizes, len(in_part))

    def fill(block: slice) -> None:
        scores[block] = log_likelihood(in_part[block], (in_all[block], sizes[block]), total)

    with Workers(workers, size=len(scores)) as threads:
        threads.run(fill, blocks(len(scores), _ROWS_AT_A_TIME))
    return scores


def compute_log_ratios(
    count_a: Array, count_b: Array, size_a: ArrayLike, size_b: ArrayLike
) -> Floats:
    """The log2 of the rate in a over the rate in b."""
    ratios = np.maximum(count_a, _UNSEEN) * size_b / (np.maximum(count_b, _UNSEEN) * size_a)
    # In a small corpus, half an occurrence can be a higher rate than the other corpus's real one.
    # But what is absent from a corpus cannot be commoner there.
    lowest, highest = np.where(count_b == 0, 0, -np.inf), np.where(count_a == 0, 0, np.inf)
    log_ratios: Floats = np.log2(ratios).clip(lowest, highest)
    return log_ratios
