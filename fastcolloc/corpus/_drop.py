"""Takes words out of a corpus: first out of its vocabulary, and then out of its ids."""

from collections.abc import Iterable

import numpy as np

from .._util import checks
from .._util.aliases import Ids, Integers
from .._util.arrays import blocks, cumulative_offsets, make_renumberer
from ._sinks import Sink
from ._vocabulary import Vocabulary

# The new id of a word whose gap is to be closed up.
_CLOSED = -2


def without_words(
    old: Vocabulary,
    words: Iterable[str],
    min_count: int,
    max_vocabulary: int | None,
    keep_tags: Iterable[str] | None,
    close: bool,
) -> tuple[Vocabulary, Ids]:
    """The vocabulary that the arguments of `Corpus.drop` leave, and each old word's new id."""
    keep = ~old._matching(words, "words")
    keep &= old.counts >= checks.integer("min_count", min_count, 0)
    if keep_tags is not None:
        keep &= old._with_tags(checks.strings("keep_tags", keep_tags), "keep_tags")
    if max_vocabulary is not None:
        ranks = old._commonest_first(keep)[1]
        keep &= ranks < checks.integer("max_vocabulary", max_vocabulary, 0)
    if old._fixed:
        new, new_ids = old._with_counts(old.counts * keep), np.arange(len(old), dtype=np.int32)
    else:
        new, new_ids = old._commonest_first(keep)
    new_ids[~keep] = _CLOSED if checks.flag("close", close) else -1
    return new, new_ids


def rewrite(ids: Ids, offsets: Integers, new_ids: Ids, sink: Sink) -> None:
    sink.start(len(ids))
    renumber, closes = make_renumberer(new_ids), _CLOSED in new_ids
    ends, n_kept = offsets[1:], 0
    for block in blocks(max(len(ids), 1)):
        some = renumber(ids[block])
        here, ends = np.split(ends, [np.searchsorted(ends, block.stop, "right")])
        if closes:
            stays = some != _CLOSED
            some, here = some[stays], n_kept + cumulative_offsets(stays)[here - block.start]
        sink.append(some, here)
        n_kept += len(some)
