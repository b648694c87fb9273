"""Finds a node: a word, a phrase or a pattern."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from .._util.aliases import Array
from .._util.workers import Workers
from ..corpus import Corpus, compact_corpus, get_words_in_use
from ._conditions import make_id_set
from ._matching import Matches, find_matches, find_token_runs
from ._pattern import Pattern
from ._plain_node import PlainNode, find_slots, warn_if_meant_as_alternatives

NodeLike: TypeAlias = PlainNode | Pattern


def find_node(corpus: Corpus, node: NodeLike, workers: Workers, top: int | None = None) -> Matches:
    """Where the argument `node` occurs, or its first `top` places. A phrase may overlap itself."""
    if isinstance(node, Pattern):
        return find_matches(corpus, node, workers, top)
    in_use, slots = get_words_in_use(corpus.vocabulary), []
    for whole_ids in find_slots(corpus.vocabulary, node):
        ids = in_use.from_whole(whole_ids)
        slots.append(ids[(ids >= 0) | (whole_ids < 0)])
    found = find_words(compact_corpus(corpus), slots, workers, top)
    if not len(found.rows) and top != 0:
        warn_if_meant_as_alternatives(corpus.vocabulary, node)
    return found


def find_words(
    corpus: Corpus, slots: Sequence[Array], workers: Workers, top: int | None = None
) -> Matches:
    """Every run of tokens that has one of the ids of each slot."""
    if not all(map(len, slots)):
        return Matches(np.empty((0, 3), np.int64))
    tests = list(map(make_id_set, slots))
    return find_token_runs(corpus, tests, workers, top, [corpus.ids], may_overlap=True)


def spell_node(node: NodeLike) -> str:
    """The node as one string, to label its rows."""
    if isinstance(node, str | Pattern):
        return str(node)
    return " ".join(word if isinstance(word, str) else "/".join(word) for word in node)
