"""Pointwise mutual information and its relatives."""

import numpy as np
from numpy.typing import ArrayLike

from .._typing import Floats
from ._registry import WordCounts, floats, log_of_base, measure, product


def observed_over_expected(count: ArrayLike, word_counts: WordCounts, total: ArrayLike) -> Floats:
    """f / E, or NaN where a marginal is 0.

    One division of two products, which are exact while they are small: so ratios that are equal
    come out equal, and tie.
    """
    chance = product(word_counts)
    observed = floats(count) * floats(total) ** (len(word_counts) - 1)
    return observed / (chance if chance.all() else np.where(chance == 0, np.nan, chance))


@measure()
def frequency(count: ArrayLike, word_counts: WordCounts, total: ArrayLike) -> Floats:
    """The count itself.

    Parameters
    ----------
    count, word_counts, total
        The joint count, each word's marginal, and N.
    """
    return np.array(count, np.float64)


@measure("si2")
def pmi(count: ArrayLike, word_counts: WordCounts, total: ArrayLike, *, base: float = 2) -> Floats:
    """Pointwise mutual information, log(f / E). For more than two words it is also called SI2.

    Parameters
    ----------
    count, word_counts, total
        The joint count, each word's marginal, and N.
    base : float
        Of the logarithm.
    """
    log_base = log_of_base(base)
    ratio = observed_over_expected(count, word_counts, total)
    return floats(np.log2(ratio) if base == 2 else np.log(ratio) / log_base)


@measure()
def ppmi(count: ArrayLike, word_counts: WordCounts, total: ArrayLike, *, base: float = 2) -> Floats:
    """Positive PMI, max(pmi, 0).

    Parameters
    ----------
    count, word_counts, total, base
        As in `pmi`.
    """
    return floats(np.maximum(pmi(count, word_counts, total, base=base), 0))


@measure("nsi2", shortest=2)
def npmi(count: ArrayLike, word_counts: WordCounts, total: ArrayLike) -> Floats:
    """PMI over its largest possible value: from -1/(n - 1) for never to 1 for always together.

    Parameters
    ----------
    count, word_counts, total
        The joint count, each word's marginal, and N.
    """
    count, n = floats(count), len(word_counts)
    ratio = observed_over_expected(count, word_counts, total)
    # By the same steps as the ratio, so that words that are always together score exactly 1.
    largest = observed_over_expected(count, [count] * n, total)
    lowest = -1 / (n - 1)
    score = np.clip(np.log(ratio) / np.log(largest), lowest, 1)
    if (edge := (count == 0) | (count == total)).any():
        score = np.where(edge & ~np.isnan(ratio), np.where(count == 0, lowest, 1), score)
    return floats(score)


si2 = pmi
nsi2 = npmi
