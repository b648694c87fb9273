"""Splits a word or phrase that the user names into slots, and finds the words for each."""

import unicodedata
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from .._util import checks
from .._util.aliases import Ids
from ..corpus import Vocabulary, explain_unknown_word, find_named_words, find_word, get_spellings

PlainNode: TypeAlias = str | Sequence[str | tuple[str, str]]


def find_slots(vocabulary: Vocabulary, node: PlainNode) -> list[Ids]:
    """The ids that may fill each slot of the node. The id -1 stands for a gap."""
    return [_find_slot(vocabulary, word) for word in _split_node(vocabulary, node)]


def _split_node(vocabulary: Vocabulary, node: PlainNode) -> Sequence[str | tuple[str, str]]:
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
            "node must be a word, a phrase such as 'new york', or a list of words, or come from "
            f"fc.pattern; found {checks.describe(node)}"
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
