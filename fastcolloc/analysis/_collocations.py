"""The main job in one call."""

from collections.abc import Iterable

from .._util import checks
from .._util.aliases import Documents
from ..corpus import Corpus
from ..counts import Ranking, count_ngrams
from ..counts._filters import WordFilter, Words
from ..counts._order import check_limits
from ..counts._rows import parse_lengths
from ..counts._subpatterns import LONGEST_WITH_SUBPATTERNS, check_lengths
from ..measures._registry import MeasureLike, log_of_base, resolve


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
    stopwords: Words | None = None,
    include: Words | None = None,
    exclude: Words | None = None,
    tags: Iterable[str] | None = None,
    maximal: bool = False,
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
        As in `NgramCounts.rank`. Whatever the measure needs is counted.
    stopwords, include, exclude, tags, maximal
        As in `NgramCounts.filter`.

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
    lengths = parse_lengths(n)
    check_lengths(resolved, lengths)
    check_limits(top, min_score)
    log_of_base(base)
    maximal = checks.flag("maximal", maximal)
    corpus = Corpus.from_tokens(corpus, workers=workers, progress=progress)
    words = WordFilter(corpus.vocabulary, lengths, stopwords, include, exclude, tags)
    table = count_ngrams(
        corpus,
        n,
        min_count=min_count,
        min_df=min_df,
        df="df" in resolved.takes,
        subpatterns="subcounts" in resolved.takes and lengths[-1] <= LONGEST_WITH_SUBPATTERNS,
        workers=workers,
        progress=progress,
        memory=memory,
    )
    table = table._refined(words, maximal)
    return table.rank(measure, top=top, min_score=min_score, base=base, workers=workers)
