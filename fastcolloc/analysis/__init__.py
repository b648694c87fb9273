"""What people do with counts."""

from ._association import association
from ._branching import branching_entropy
from ._coherence import coherence
from ._collocates import check_collocates, collocates
from ._collocations import check_collocations, collocations
from ._compare import compare
from ._find_phrases import check_phrases, phrases
from ._keyword_in_context import concordance
from ._merger import POLICIES, PhraseMerger
from ._vectors import check_embedding, embed

__all__ = [
    "POLICIES",
    "PhraseMerger",
    "association",
    "branching_entropy",
    "check_collocates",
    "check_collocations",
    "check_embedding",
    "check_phrases",
    "coherence",
    "collocates",
    "collocations",
    "compare",
    "concordance",
    "embed",
    "phrases",
]
