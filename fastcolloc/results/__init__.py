"""What the analyses return, with one way to print and to export."""

from ..storage import publish as _publish
from ._branching_entropy import BranchingEntropy
from ._concordance import Concordance, Line, make_concordance
from ._export import TABLE_FORMATS
from ._listing import Listing, format_lines, write_table
from ._order import check_limits, order_best_first
from ._ranking import Ranking, Row, make_ranking
from ._word_vectors import WordVectors, make_word_vectors

__all__ = [
    "TABLE_FORMATS",
    "BranchingEntropy",
    "Concordance",
    "Line",
    "Listing",
    "Ranking",
    "Row",
    "WordVectors",
    "check_limits",
    "format_lines",
    "make_concordance",
    "make_ranking",
    "make_word_vectors",
    "order_best_first",
    "write_table",
]

# These have no name in `fastcolloc` itself, so pickles name them here.
_publish(globals(), "BranchingEntropy", "Concordance", "Line", "Row", "WordVectors")
