"""What people do with counts."""

from . import _evidence  # noqa: F401 (it registers itself with the pages)
from ._association import association
from ._branching import branching_entropy
from ._by_group import check_groups
from ._coherence import coherence
from ._collocates import check_collocates, collocates
from ._collocations import check_collocations, collocations
from ._compare import check_comparison, compare
from ._find_phrases import check_phrases, phrases
from ._frequencies import frequencies
from ._keyness import UNITS
from ._keyword_in_context import concordance
from ._keywords import check_keywords, keywords
from ._merger import POLICIES, PhraseMerger
from ._sketch import check_sketch, sketch
from ._trends import SIDES, check_trends, trends
from ._vectors import check_embedding, embed

__all__ = [
    "POLICIES",
    "SIDES",
    "UNITS",
    "PhraseMerger",
    "association",
    "branching_entropy",
    "check_collocates",
    "check_collocations",
    "check_comparison",
    "check_embedding",
    "check_groups",
    "check_keywords",
    "check_phrases",
    "check_sketch",
    "check_trends",
    "coherence",
    "collocates",
    "collocations",
    "compare",
    "concordance",
    "embed",
    "frequencies",
    "keywords",
    "phrases",
    "sketch",
    "trends",
]
