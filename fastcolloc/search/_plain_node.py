"""Splits a word or phrase that the user names into slots, and finds the words for each."""

import re
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from .._util import checks
from .._util.aliases import Ids, Token
from .._util.errors import warn
from ..corpus import (
    Vocabulary,
    explain_unknown_word,
    find_named_words,
    find_word,
    get_spellings,
    split_named_phrases,
)

PlainNode: TypeAlias = str | Sequence[str | tuple[str, str]]


def find_slots(vocabulary: Vocabulary, node: PlainNode) -> list[Ids]:
    """The ids that may fill each slot of the node. The id -1 stands for a gap."""
    return [_find_slot(vocabulary, word) for word in _split_node(vocabulary, node)]


def _split_node(vocabulary: Vocabulary, node: PlainNode) -> Sequence[Token]:
    words: Sequence[Token]
    if isinstance(node, str):
        (words,) = split_named_phrases(vocabulary, [node]).tolist()
    elif isinstance(node, tuple) and _is_tagged_word(vocabulary, node):
        return ["/".join(map(str, node))]
    elif isinstance(node, list | tuple):
        words = list(node)
        if None in words:
            raise ValueError(f"node: {explain_unknown_word(vocabulary, None)}")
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


def _find_slot(vocabulary: Vocabulary, word: Token) -> Ids:
    """The words that may fill one slot of a node."""
    if word is None:
        return np.array([-1], np.int32)
    if not len(ids := find_named_words(vocabulary, [word], "node")):
        raise ValueError(f"node: {explain_unknown_word(vocabulary, word)}")
    return ids


def warn_if_meant_as_alternatives(vocabulary: Vocabulary, node: PlainNode) -> None:
    """For a node that was not found: a list is often meant as "any of these"."""
    if isinstance(node, str) or len(words := _split_node(vocabulary, node)) < 2:
        return
    forms = get_spellings(vocabulary).forms
    slots = (_find_slot(vocabulary, word)[:1] for word in words if word is not None)
    escaped = (re.escape(forms.strings(ids)[0]).replace('"', '\\"') for ids in slots)
    query = f'"{"|".join(escaped)}"'
    warn(
        f"a list of words is a phrase, and {checks.describe(node)} never occurs as one. For any "
        f"one of them, the node is fc.pattern({query!r})"
    )
