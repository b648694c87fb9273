"""The words around one word or phrase."""

import numpy as np

from .._kernels.search.occurrences import Place, tally_windows
from .._util import checks
from .._util.aliases import Documents, Integers
from .._util.workers import Workers
from ..corpus import Corpus
from ..counts import Ranking
from ..counts._order import best_first, check_limits
from ..counts._windows import parse_sides
from ..measures._registry import MeasureLike, log_of_base, resolve
from ._node import Node, NodeLike


def collocates(
    corpus: Corpus | Documents,
    node: NodeLike,
    *,
    window: int | tuple[int, int] = 5,
    measure: MeasureLike = "log_dice",
    min_count: int = 3,
    top: int | None = None,
    base: float = 2,
    workers: int | None = None,
    progress: bool | None = None,
) -> Ranking:
    """Rank the words that occur near a word or phrase, without building a matrix.

    A token counts once, however many of the node's windows it lies in. The node's own tokens
    are left out of every count.

    Parameters
    ----------
    corpus : Corpus or iterable of token lists
    node : str or list of words
        A word, or a phrase such as "new york". In a tagged corpus, a bare form matches under
        every tag.
    window : int or (int, int)
        Tokens on each side of the node, or (left, right).
    measure, top, base
        As in `NgramCounts.rank`.
    min_count : int
        Keep the words seen this often in the windows.
    workers, progress
        As in `count_ngrams`.

    Returns
    -------
    Ranking
        One word a row. `left` and `right` count its tokens in the windows on that side; one
        that lies between two nodes can be in both. The measure's marginals are `window_tokens`,
        the number of tokens in all the windows, and the word's own count.

    Examples
    --------
    >>> corpus = Corpus.from_texts(["Strong tea, please", "I like strong tea", "The tea is strong"])
    >>> collocates(corpus, "tea", window=2, min_count=2)
       words   count  left  right  window_tokens   log_dice
    1  strong      3     2      1              7  13.263034
    """
    sides = parse_sides(window)
    resolved = resolve(measure)
    resolved.check_length(2)
    if "df" in resolved.needs:
        raise ValueError(
            f"measure {resolved.name!r} needs document frequencies, which collocates does not "
            "count. Choose another, such as 'log_dice'"
        )
    log_of_base(base)
    min_count = checks.integer("min_count", min_count, 1)
    check_limits(top, None)
    corpus = Corpus.from_tokens(corpus, workers=workers, progress=progress)
    with Workers(workers, progress, len(corpus.ids)) as threads:
        tallies = _tallies(corpus, Node(corpus, node), sides, threads)
    left_only, right_only, both_sides, in_node = (tallies[place, :-1] for place in Place)

    in_windows = left_only + right_only + both_sides
    words = np.flatnonzero(in_windows >= min_count).astype(np.int32)
    counts, own_counts = in_windows[words], corpus.vocabulary.counts[words] - in_node[words]
    window_tokens = np.full(len(words), in_windows.sum())
    total = corpus.n_tokens - int(in_node.sum())
    scores = resolved.apply(counts, (window_tokens, own_counts), total, base)
    rows = best_first(scores, counts, lambda some: words[some, None], corpus.vocabulary, top)
    words = words[rows]
    return Ranking._of(
        corpus.vocabulary,
        words[:, None],
        counts[rows],
        scores[rows],
        own_counts[rows, None],
        measure=resolved.name,
        total=total,
        extra={
            "left": left_only[words] + both_sides[words],
            "right": right_only[words] + both_sides[words],
            "window_tokens": window_tokens[rows],
        },
    )


def _tallies(corpus: Corpus, node: Node, sides: tuple[int, int], workers: Workers) -> Integers:
    """A row for each `Place`, and a column for each word and for gaps."""
    found = node.occurrences(workers)
    shape = len(Place), len(corpus.vocabulary) + 1
    # Each stripe costs a table as large as the vocabulary, which a short one would not repay.
    n_stripes = min(workers.count, len(found) * sum(sides) // (shape[0] * shape[1]) + 1)

    def tally(stripe: int) -> Integers:
        tallies = np.zeros(shape, np.int64)
        first, last = (len(found) * i // n_stripes for i in (stripe, stripe + 1))
        windows = found, first, last, node.length, *sides
        tally_windows(corpus.ids, corpus.offsets, *windows, tallies, workers.stop)
        return tallies

    total, *others = workers.map(tally, list(range(n_stripes)))
    for tallies in others:
        total += tallies
    return total
