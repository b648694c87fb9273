"""Finds the phrases of a corpus in one call."""

from collections.abc import Iterable
from typing import Any

from .._util import checks
from .._util.aliases import Documents
from .._util.errors import Message, Option
from .._util.memory import Budget
from .._util.workers import SMALL_WORK, Workers
from ..corpus import Corpus, compact_corpus
from ..counts import (
    NgramOptions,
    WordFilter,
    Words,
    apply_filter,
    count_ngrams,
    order_rows,
    rank_rows,
)
from ..results import Ranking, check_limits
from ._phrase_score import MEASURE, PhraseScorer
from ._phrase_sweep import ContextSweeper, Parts


def phrases(
    corpus: Corpus | Documents,
    n: int | tuple[int, int] = (2, 5),
    *,
    min_count: int = 5,
    min_df: int = 1,
    top: int | None = None,
    min_score: float | None = None,
    stopwords: Words | None = None,
    include: Words | None = None,
    exclude: Words | None = None,
    tags: Iterable[str] | None = None,
    maximal: bool = False,
    workers: int | None = None,
    progress: bool | None = None,
    memory: int | str | None = None,
) -> Ranking:
    """Find idioms, terms and names, with no need of a tagger or a stop list.

    The score is a weighted sum of terms, each of which is a column of the ranking:

    - `split`: how well the n-gram's weakest joint holds.
    - `pull`: how strongly its ends are tied to their neighbours, as a fragment's are.
    - `spread`: how many stretches of the corpus use it.
    - `edges`: how unlike function words its first and last words are.

    It is a heuristic, which later releases may improve. For a measure with a fixed, published
    formula, use `collocations`.

    Parameters
    ----------
    corpus, min_count, min_df, workers, progress, memory
        As in `count_ngrams`.
    n : int or (int, int)
        One length, or an inclusive range, from 2 to 16.
    top, min_score
        As in `NgramCounts.rank`. Either saves time.
    stopwords, include, exclude, tags, maximal
        As in `NgramCounts.filter`. No filter changes a score.

    Examples
    --------
    >>> texts = ["Salt and pepper, and the oil", "Add the salt and pepper to the egg and the oil"]
    >>> phrases(Corpus.from_texts(texts), min_count=2, top=1)[0].words
    ('salt', 'and', 'pepper')
    """
    lengths = check_phrases(n, min_count, min_df, top, min_score)
    maximal = checks.flag("maximal", maximal)
    corpus = Corpus.from_tokens(corpus, workers=workers, progress=progress)
    words = WordFilter(corpus.vocabulary, lengths, stopwords, include, exclude, tags)
    running: dict[str, Any] = {"workers": workers, "progress": progress, "memory": memory}
    frequent = count_ngrams(corpus, (2, lengths[-1]), min_count=min_count, min_df=min_df, **running)
    candidates = apply_filter(frequent.filter(n=n), words, maximal)
    compact = compact_corpus(corpus)
    budget = Budget(memory, small=len(corpus.ids) < SMALL_WORK)
    with Workers(workers, progress, len(corpus.ids)) as threads:
        parts = Parts.make_single(compact)
        bigrams = count_ngrams(compact, 2, min_count=2, **running)
        sweeper = ContextSweeper(compact, bigrams, parts, threads, budget)
        del bigrams
        scorer = PhraseScorer(candidates, lengths, frequent, sweeper, parts, threads, budget)
        scorer.score_best(top, min_score)
    best = order_rows(candidates, scorer.scores, top, min_score)
    terms = {name: values[best] for name, values in scorer.terms.items()}
    return rank_rows(candidates, best, scorer.scores, MEASURE, terms)


def check_phrases(
    n: int | tuple[int, int] = (2, 5),
    min_count: int = 5,
    min_df: int = 1,
    top: int | None = None,
    min_score: float | None = None,
) -> range:
    """Refuse what can be refused without a corpus. Returns the lengths."""
    lengths = NgramOptions.parse(n, min_count, min_df, False).lengths
    if lengths[0] < 2:
        raise ValueError(
            Message(Option("n"), f" must be 2 or more, as a phrase has several words; found {n!r}")
        )
    check_limits(top, min_score)
    return lengths
