"""Finds one word or phrase, and counts the words around it."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from .._kernels.search.occurrences import Place, find_occurrences, tally_windows
from .._util import checks
from .._util.aliases import Ids, Integers
from .._util.arrays import blocks
from .._util.workers import Workers
from ..corpus import (
    Corpus,
    Vocabulary,
    compact_corpus,
    explain_unknown_word,
    find_named_words,
    find_word,
    get_spellings,
    get_words_in_use,
)

NodeLike: TypeAlias = str | Sequence[str | tuple[str, str]]


class Occurrences(NamedTuple):
    """A row for each occurrence, in order, with its start in the ids and its document."""

    places: Integers
    length: int


class Neighbours(NamedTuple):
    """For each word in use: its tokens in the windows of a node, and in the node itself."""

    left_only: Integers
    right_only: Integers
    both_sides: Integers
    in_node: Integers


def find_node(
    corpus: Corpus, node: NodeLike, workers: Workers, top: int | None = None
) -> Occurrences:
    """Where the argument `node` occurs, or its first `top` places."""
    vocabulary, in_use = corpus.vocabulary, get_words_in_use(corpus.vocabulary)
    named = (
        in_use.from_whole(_find_slot(vocabulary, word)) for word in _split_node(vocabulary, node)
    )
    slots = [ids[ids >= 0] for ids in named]
    parts = [np.empty((0, 2), np.int64)]
    if not all(map(len, slots)):
        return Occurrences(parts[0], len(slots))
    corpus = compact_corpus(corpus)
    allowed = np.zeros((len(slots), len(corpus.vocabulary)), np.uint8)
    for row, ids in zip(allowed, slots, strict=True):
        row[ids] = 1
    # The sweep looks for the rarest slot, and checks the others only where it finds that.
    anchor = int(np.argmin([corpus.vocabulary.counts[ids].sum() for ids in slots]))
    lowest, highest = slots[anchor][[0, -1]].tolist()

    def search(block: slice) -> tuple[Integers, int]:
        sought = allowed, anchor, lowest, highest - lowest + 1
        found = find_occurrences(corpus.ids, corpus.offsets, block.start, block.stop, *sought)
        return found, block.stop - block.start

    workers.begin("Searching", len(corpus.ids))
    n_found = 0
    for found, n_searched in workers.map(search, blocks(len(corpus.ids))):
        workers.advance(n_searched)
        parts.append(found)
        n_found += len(found)
        if top is not None and n_found >= top:
            break
    return Occurrences(np.concatenate(parts)[:top], len(slots))


def count_neighbours(
    corpus: Corpus, found: Occurrences, sides: tuple[int, int], workers: Workers
) -> Neighbours:
    """Each token counts once, however many of the windows it lies in."""
    corpus, n_found = compact_corpus(corpus), len(found.places)
    # The last column collects the gaps.
    shape = len(Place), len(corpus.vocabulary) + 1
    # Each stripe needs a table as large as the vocabulary, which a short one would not repay.
    n_stripes = min(workers.count, n_found * sum(sides) // (shape[0] * shape[1]) + 1)

    def tally(stripe: int) -> Integers:
        tallies = np.zeros(shape, np.int64)
        first, last = (n_found * i // n_stripes for i in (stripe, stripe + 1))
        windows = found.places, first, last, found.length, *sides
        tally_windows(corpus.ids, corpus.offsets, *windows, tallies, workers.stop)
        return tallies

    total, *others = workers.map(tally, list(range(n_stripes)))
    for tallies in others:
        total += tallies
    return Neighbours(*(total[place, :-1] for place in Place))


def _split_node(vocabulary: Vocabulary, node: NodeLike) -> Sequence[str | tuple[str, str]]:
    if isinstance(node, str):
        words = node.split()
        # A token may hold white space, or be nothing else.
        if words != [node] and len(find_named_words(vocabulary, [node], "node")):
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
    word = find_word(vocabulary, node)
    return word >= 0 and bool(get_spellings(vocabulary).is_tagged(np.array([word]))[0])


def _find_slot(vocabulary: Vocabulary, word: str | tuple[str, str]) -> Ids:
    """The words that may fill one slot of a node."""
    ids = find_named_words(vocabulary, [word], "node")
    if not len(ids) and isinstance(word, str):
        # Text is put in NFC when it is read, but some keyboards and files give another form.
        ids = find_named_words(vocabulary, [unicodedata.normalize("NFC", word)], "node")
    if not len(ids):
        raise ValueError(f"node: {explain_unknown_word(vocabulary, word)}")
    return ids
