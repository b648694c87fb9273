"""The words around one word or phrase."""

import numpy as np

from .._util import checks
from .._util.aliases import Documents
from .._util.workers import Workers
from ..corpus import Corpus, compact_corpus, get_words_in_use
from ..counts import parse_sides
from ..measures import dice, log_dice
from ..results import Ranking, check_limits, make_ranking, order_best_first
from ..scoring import Measure, MeasureLike, log_of_base, resolve_measure
from ..search import NodeLike, Windows, find_node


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
        the number of tokens in all the windows, and the word's own count. "log_dice" and "dice"
        take the ranking's `node_count` in place of `window_tokens`, and a count of at most that.

    Examples
    --------
    >>> corpus = Corpus.from_texts(["Strong tea, please", "I like strong tea", "The tea is strong"])
    >>> collocates(corpus, "tea", window=2, min_count=2)
       words   count  left  right  window_tokens   log_dice
    1  strong      3     2      1              7  14.000000
    """
    sides, resolved = check_collocates(window, measure, min_count, top, base)
    corpus = Corpus.from_tokens(corpus, workers=workers, progress=progress)
    with Workers(workers, progress, len(corpus.ids)) as threads:
        found = find_node(corpus, node, threads)
        near = Windows(compact_corpus(corpus), found, sides).count_neighbours(threads)
    in_use, node_count = get_words_in_use(corpus.vocabulary), len(found.rows)
    left_only, right_only, both_sides, in_node = dense = np.zeros((4, len(in_use.vocabulary)), int)
    dense[:, near.words] = near[2:]

    in_windows = left_only + right_only + both_sides
    words = np.flatnonzero(in_windows >= min_count).astype(np.int32)
    counts, own_counts = in_windows[words], in_use.vocabulary.counts[words] - in_node[words]
    window_tokens = np.full(len(words), in_windows.sum())
    total = corpus.n_tokens - int(in_node.sum())
    if getattr(resolved.function, "func", resolved.function) in (dice, log_dice):
        # Dice has no N to offset the size of the windows, and is defined on the node's own count.
        marginals = np.full(len(words), node_count), own_counts
        scores = resolved.apply(np.minimum(counts, node_count), marginals, total, base)
    else:
        scores = resolved.apply(counts, (window_tokens, own_counts), total, base)
    rows = order_best_first(
        scores, counts, lambda some: words[some, None], in_use.vocabulary, top, workers=workers
    )
    words = words[rows]
    return make_ranking(
        corpus.vocabulary,
        in_use.to_whole(words)[:, None],
        counts[rows],
        scores[rows],
        own_counts[rows, None],
        measure=resolved.name,
        total=total,
        node_count=node_count,
        settings={"node": node, "window": sides},
        extra={
            "left": left_only[words] + both_sides[words],
            "right": right_only[words] + both_sides[words],
            "window_tokens": window_tokens[rows],
        },
    )


def check_collocates(
    window: int | tuple[int, int] = 5,
    measure: MeasureLike = "log_dice",
    min_count: int = 3,
    top: int | None = None,
    base: float = 2,
) -> tuple[tuple[int, int], Measure]:
    """Refuse what can be refused without a corpus. Returns the window's sides and the measure."""
    sides, resolved = parse_sides(window), resolve_measure(measure)
    resolved.check_length(2)
    resolved.refuse_if_it_needs_df("which collocates does not count", "'log_dice'")
    log_of_base(base)
    checks.integer("min_count", min_count, 1)
    check_limits(top)
    return sides, resolved
