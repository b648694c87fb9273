"""How many sliding windows hold chosen words: what coherence and association both count."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from .._kernels.count.sliding_windows import WindowCounter
from .._util import checks
from .._util.aliases import Ids, Integers
from .._util.arrays import blocks
from .._util.workers import Workers
from ..corpus import (
    Corpus,
    Vocabulary,
    compact_corpus,
    explain_unknown_word,
    get_spellings,
    get_words_in_use,
    respell_named_words,
)
from ..encoding import Spellings, merge_spellings

WINDOWS_A_TASK = 1 << 20
# Wider than any document, so that each is one window.
_WHOLE_DOCUMENT = 2**62


def parse_width(width: Any) -> int:
    if not isinstance(width, str):
        return checks.integer("width", width, 2)
    if width != "document":
        raise ValueError(f"width must be a number of tokens or 'document'; found {width!r}")
    return _WHOLE_DOCUMENT


def check_word_list(name: str, words: Any) -> list[Any]:
    if isinstance(words, str | bytes | Mapping) or not isinstance(words, Iterable):
        raise TypeError(
            f"{name} must be a list of words, such as ['cup', 'tea']; "
            f"found {checks.describe(words)}"
        )
    listed = list(words)
    if any(word is None for word in listed):
        raise TypeError(f"{name} holds None, which is no word")
    return listed


def respell_targets(vocabulary: Vocabulary, words: Spellings) -> tuple[Spellings, Ids]:
    """The distinct words as the corpus spells them, and the place of each of `words` there."""
    distinct, (places,) = merge_spellings([respell_named_words(vocabulary, words)])
    return distinct, places


def find_targets(vocabulary: Vocabulary, words: Spellings) -> tuple[Ids, Integers]:
    """For each word in use, which of `words` it is or -1; and those of `words` that are absent.

    A bare form matches under every tag.
    """
    vocabulary = get_words_in_use(vocabulary).vocabulary
    spellings = get_spellings(vocabulary)
    targets = spellings.encode(words.table)
    if spellings.has_tags:
        by_form = spellings.forms.encode(words.table)
        if (both := (targets >= 0) & (by_form >= 0) & (targets != by_form)).any():
            at = int(both.argmax())
            raise ValueError(
                f"both {vocabulary[at]!r} and its bare form {vocabulary.forms[at]!r} are named, "
                "and the form matches under every tag. Give that word always with a tag, or never"
            )
        targets = np.maximum(targets, by_form)
    present = np.zeros(len(words), np.bool_)
    present[targets[(targets >= 0) & (vocabulary.counts > 0)]] = True
    return targets, np.flatnonzero(~present)


def explain_absent(vocabulary: Vocabulary, word: str) -> str:
    if word in vocabulary:
        return f"{word!r} does not occur in the corpus"
    return explain_unknown_word(vocabulary, word)


def count_windows(
    corpus: Corpus, counter: WindowCounter, workers: int | None, progress: bool | None
) -> tuple[int, Integers, Integers]:
    """The number of windows, how many hold each target, and the joint counts."""
    ids, offsets = compact_corpus(corpus).ids, corpus.offsets
    with Workers(workers, progress, len(ids)) as threads:

        def count(block: slice) -> tuple[int, Integers, Integers]:
            first, last = np.searchsorted(offsets, [block.start + 1, block.stop])
            own = offsets[first - 1 : last + 1]
            return counter.count(ids, own, block.start, block.stop, threads.stop)

        tasks = list(blocks(len(ids), WINDOWS_A_TASK))
        sums: list[Any] = [0, 0, 0]
        threads.begin("Counting", len(ids))
        for block, counts in zip(tasks, threads.map(count, tasks), strict=True):
            sums = [total + part for total, part in zip(sums, counts, strict=True)]
            threads.advance(block.stop - block.start)
    return sums[0], sums[1], sums[2]
