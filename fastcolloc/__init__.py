"""Exact, fast collocations, n-gram counts and PMI for large corpora."""

try:
    from ._kernels.containers import word_table as _word_table  # noqa: F401
except ImportError as error:
    raise ImportError(
        "fastcolloc's compiled kernels are missing. If this is a checkout, build it with "
        "`pip install -e .`; if you installed it already, start Python in another folder"
    ) from error

from . import measures, plot
from .analysis import (
    PhraseMerger,
    association,
    branching_entropy,
    coherence,
    collocates,
    collocations,
    compare,
    concordance,
    embed,
    frequencies,
    keywords,
    phrases,
    sketch,
    trends,
)
from .corpus import Corpus, Vocabulary
from .counts import (
    NgramCounter,
    NgramCounts,
    PairCounter,
    PairCounts,
    count_dependencies,
    count_ngrams,
    count_pairs,
)
from .readers import read
from .results import Ranking
from .search import pattern
from .storage import load, save
from .storage import publish as _publish

__version__ = "0.2.0"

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
    "count_dependencies",
    "count_ngrams",
    "count_pairs",
    "embed",
    "frequencies",
    "keywords",
    "load",
    "measures",
    "pattern",
    "phrases",
    "plot",
    "read",
    "save",
    "sketch",
    "trends",
]

_publish(globals())
