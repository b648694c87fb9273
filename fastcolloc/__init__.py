"""Exact, fast collocations, n-gram counts and PMI for large corpora."""

try:
    from ._kernels.containers import word_table as _word_table  # noqa: F401
except ImportError as error:
    raise ImportError(
        "fastcolloc's compiled kernels are missing. If this is a checkout, build it with "
        "`pip install -e .`; if you installed it already, start Python in another folder"
    ) from error

from . import measures, plot
from .analysis._association import association
from .analysis._branching import branching_entropy
from .analysis._coherence import coherence
from .analysis._collocates import collocates
from .analysis._collocations import collocations
from .analysis._compare import compare
from .analysis._concordance import concordance
from .analysis._phrases import PhraseMerger
from .analysis._vectors import embed
from .corpus import Corpus, Vocabulary
from .counts import (
    NgramCounter,
    NgramCounts,
    PairCounter,
    PairCounts,
    Ranking,
    count_ngrams,
    count_pairs,
)
from .readers import read
from .storage import load, save

__version__ = "0.1.0"

__all__ = [
    "Corpus",
    "NgramCounter",
    "NgramCounts",
    "PairCounter",
    "PairCounts",
    "PhraseMerger",
    "Ranking",
    "Vocabulary",
    "association",
    "branching_entropy",
    "coherence",
    "collocates",
    "collocations",
    "compare",
    "concordance",
    "count_ngrams",
    "count_pairs",
    "embed",
    "load",
    "measures",
    "plot",
    "read",
    "save",
]
