"""The two tables, the drivers that count them, and rankings of their rows."""

from ._count_ngrams import count_ngrams
from ._count_pairs import count_pairs
from ._counters import NgramCounter, PairCounter
from ._ngram_table import NgramCounts
from ._pair_table import PairCounts
from ._ranking import Ranking

__all__ = [
    "NgramCounter",
    "NgramCounts",
    "PairCounter",
    "PairCounts",
    "Ranking",
    "count_ngrams",
    "count_pairs",
]
