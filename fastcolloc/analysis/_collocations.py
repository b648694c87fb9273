"""The main job in one call."""

from .. import _checks
from .._typing import Documents
from ..corpus import Corpus
from ..counts import Ranking, count_ngrams
from ..counts._rows import length_range
from ..measures._registry import MeasureLike, resolve


def collocations(
    corpus: Corpus | Documents,
    n: int | tuple[int, int] = 2,
    *,
    measure: MeasureLike = "npmi",
    min_count: int = 5,
    min_df: int = 1,
    top: int | None = None,
    min_score: float | None = None,
    base: float = 2,
    workers: int | None = None,
    progress: bool | None = None,
    memory: int | str | None = None,
) -> Ranking:
    """Find the n-grams whose words belong together: count, filter and rank in one call.

    Parameters
    ----------
    corpus, n, min_count, min_df, workers, progress, memory
        As in `count_ngrams`.
    measure, top, min_score, base
        As in `NgramCounts.rank`.

    Examples
    --------
    >>> documents = [["new", "york", "is", "big"], ["new", "york", "is"], ["it", "is", "big"]]
    >>> collocations(documents, min_count=2, top=2)
       words     count      npmi
    1  new york      2  1.000000
    2  is big        2  0.748070
    """
    # Whatever can be refused is refused before the long part.
    resolved = resolve(measure)
    for length in length_range(n):
        resolved.check_length(length)
    if top is not None:
        _checks.integer("top", top, 0)
    table = count_ngrams(
        corpus,
        n,
        min_count=min_count,
        min_df=min_df,
        df="df" in resolved.takes,
        workers=workers,
        progress=progress,
        memory=memory,
    )
    return table.rank(measure, top=top, min_score=min_score, base=base)
