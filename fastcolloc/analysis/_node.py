"""The word or phrase that a query is about, and the places where it occurs."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from .._kernels.search.occurrences import find
from .._util import checks
from .._util.aliases import Integers, Mask
from .._util.arrays import blocks
from .._util.workers import Workers
from ..corpus import Corpus, Vocabulary

NodeLike: TypeAlias = str | Sequence[str | tuple[str, str]]


class Node:
    """For each slot of the argument `node`, the words that may fill it."""

    def __init__(self, corpus: Corpus, node: NodeLike) -> None:
        self._corpus = corpus
        vocabulary = corpus.vocabulary
        self._allowed = np.stack([_named(vocabulary, word) for word in _words_of(vocabulary, node)])
        self.length = len(self._allowed)

    def occurrences(self, workers: Workers, top: int | None = None) -> Integers:
        """The (start, document) of each occurrence, or of the first few, in order."""
        parts, n_found = [np.empty((0, 2), np.int64)], 0
        for part in self._parts(workers):
            parts.append(part)
            n_found += len(part)
            if top is not None and n_found >= top:
                break
        return np.concatenate(parts)[:top]

    def _parts(self, workers: Workers) -> Iterator[Integers]:
        corpus, allowed = self._corpus, self._allowed.view(np.uint8)
        choices = [np.flatnonzero(slot) for slot in self._allowed]
        # The sweep looks for the rarest slot, and checks the others only where it finds that.
        anchor = int(np.argmin([corpus.vocabulary.counts[words].sum() for words in choices]))
        lowest, highest = choices[anchor][[0, -1]].tolist()

        def search(block: slice) -> tuple[Integers, int]:
            sought = allowed, anchor, lowest, highest - lowest + 1
            found = find(corpus.ids, corpus.offsets, block.start, block.stop, *sought)
            return found, block.stop - block.start

        workers.begin("Searching", len(corpus.ids))
        for found, n_searched in workers.map(search, blocks(len(corpus.ids))):
            workers.advance(n_searched)
            yield found


def _words_of(vocabulary: Vocabulary, node: NodeLike) -> Sequence[str | tuple[str, str]]:
    if isinstance(node, str):
        words = node.split()
        # A token may hold white space, or be nothing else.
        if words != [node] and vocabulary._matching([node], "node").any():
            return [node]
    elif isinstance(node, tuple) and _is_tagged_word(vocabulary, node):
        return ["/".join(map(str, node))]
    elif isinstance(node, list | tuple):
        words = list(node)
    else:
        raise TypeError(
            "node must be a word, a phrase such as 'new york', or a list of words; "
            f"found {checks.describe(node)}"
        )
    if not words:
        raise ValueError(f"node must hold at least one word; found {node!r}")
    return words


def _is_tagged_word(vocabulary: Vocabulary, node: object) -> bool:
    """Whether a tuple is a (form, tag) of the corpus, and so no phrase of two words."""
    word, suffixes = vocabulary._find(node), vocabulary._spellings.suffixes
    return word >= 0 and suffixes is not None and bool(suffixes[word])


def _named(vocabulary: Vocabulary, word: str | tuple[str, str]) -> Mask:
    matches = vocabulary._matching([word], "node")
    if not matches.any() and isinstance(word, str):
        # Text is put in NFC when it is read, but some keyboards and files give another form.
        matches = vocabulary._matching([unicodedata.normalize("NFC", word)], "node")
    if not matches.any():
        raise ValueError(f"node: {vocabulary._explain_unknown(word)}")
    return matches
