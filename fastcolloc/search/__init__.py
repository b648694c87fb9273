"""Finds given words, phrases and patterns in a corpus."""

from ._node import NodeLike, count_neighbours, find_node
from ._phrase_list import find_listed_phrases
from ._row_patterns import PatternSet, count_patterns

__all__ = [
    "NodeLike",
    "PatternSet",
    "count_neighbours",
    "count_patterns",
    "find_listed_phrases",
    "find_node",
]
