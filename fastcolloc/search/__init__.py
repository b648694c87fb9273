"""Finds given words, phrases and patterns in a corpus."""

from ._matching import Matches, find_matches
from ._neighbours import DocumentGroups, Neighbours, Windows
from ._node import NodeLike, find_node, find_words, spell_node
from ._original_spellings import add_spellings, find_spellings
from ._pattern import Pattern, PatternLike, parse_pattern, pattern
from ._phrase_list import find_listed_phrases
from ._row_matching import RowMatcher
from ._row_patterns import PatternSet, count_patterns

__all__ = [
    "DocumentGroups",
    "Matches",
    "Neighbours",
    "NodeLike",
    "Pattern",
    "PatternLike",
    "PatternSet",
    "RowMatcher",
    "Windows",
    "add_spellings",
    "count_patterns",
    "find_listed_phrases",
    "find_matches",
    "find_node",
    "find_spellings",
    "find_words",
    "parse_pattern",
    "pattern",
    "spell_node",
]
