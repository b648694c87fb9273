"""Chooses rows by their words, their tags and the longer rows that hold them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import TypeAlias

import numpy as np

from .._kernels.containers.trie import Trie
from .._util import checks
from .._util.aliases import Ids, Mask
from .._util.arrays import blocks
from .._util.errors import Message, Option
from ..corpus import Vocabulary, get_words_in_use, select_tags, select_words, warn_of_unknown_tags
from ..search import PatternLike, RowMatcher
from ._ngram_rows import Rows

Words: TypeAlias = Iterable[str | tuple[str, str]]


class WordFilter:
    """The options `stopwords`, `include`, `exclude`, `tags` and `pattern`, ready to apply."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        lengths: Sequence[int],
        stopwords: Words | None,
        include: Words | None,
        exclude: Words | None,
        tags: Iterable[str] | None,
        pattern: PatternLike | None = None,
    ) -> None:
        in_use = get_words_in_use(vocabulary)

        def mark(words: Words | None, name: str) -> Mask | None:
            if words is None:
                return None
            ids = in_use.from_whole(select_words(vocabulary, words, name))
            marks = np.zeros(len(in_use.vocabulary), np.bool_)
            marks[ids[ids >= 0]] = True
            return marks

        self._stopwords = mark(stopwords, "stopwords")
        self._include = mark(include, "include")
        self._exclude = mark(exclude, "exclude")
        self._tags = None if tags is None else _parse_tag_patterns(vocabulary, lengths, tags)
        self._pattern = None if pattern is None else RowMatcher(in_use.vocabulary, pattern, lengths)
        options = stopwords, include, exclude, tags, pattern
        self.is_active = any(option is not None for option in options)

    def keeps(self, ids: Ids) -> Mask:
        """Which rows pass. They have one length, and the ids of the words in use."""
        columns = ids.T.astype(np.intp, order="C")
        keep = np.ones(len(ids), np.bool_)
        if self._stopwords is not None:
            keep &= ~(self._stopwords[columns[0]] | self._stopwords[columns[-1]])
        if self._include is not None:
            keep &= self._include[columns].any(axis=0)
        if self._exclude is not None:
            keep &= ~self._exclude[columns].any(axis=0)
        if self._tags is not None:
            fits = [
                np.all([slot[words] for slot, words in zip(pattern, columns, strict=True)], axis=0)
                for pattern in self._tags
                if len(pattern) == len(columns)
            ]
            keep &= np.any(fits, axis=0)
        if self._pattern is not None:
            keep[keep] = self._pattern.match(ids[keep])
        return keep


def find_maximal_rows(rows: Mapping[int, Rows]) -> Mask:
    """Which rows are held by no row that is a word longer and has the same count."""
    parts = [
        ~_find_absorbed(rows[n], rows[n + 1]) if n + 1 in rows else np.ones(len(rows[n]), np.bool_)
        for n in rows
    ]
    return np.concatenate(parts)


def _find_absorbed(shorter: Rows, longer: Rows) -> Mask:
    trie = Trie()
    nodes = trie.nodes(shorter.ids, add=True)
    # No row is more frequent than its parts, so only the most frequent holder can match. The
    # last entry is for the parts that are not in the table.
    most = np.zeros(trie.n_nodes + 1, np.int64)
    for block in blocks(len(longer)):
        for part in (longer.ids[block, :-1], longer.ids[block, 1:]):
            np.maximum.at(most, trie.nodes(part, add=False), longer.counts[block])
    absorbed: Mask = most[nodes] == shorter.counts
    return absorbed


def _parse_tag_patterns(
    vocabulary: Vocabulary, lengths: Sequence[int], tags: Iterable[str]
) -> list[list[Mask]]:
    """For each pattern and each of its slots, the words that fit."""
    patterns = [pattern.split() for pattern in checks.strings("tags", tags)]
    in_use = get_words_in_use(vocabulary).vocabulary
    fitting = cache(lambda slot: select_tags(in_use, [slot], "tags"))
    masks = [list(map(fitting, pattern)) for pattern in patterns]
    for length in lengths:
        if length not in map(len, patterns):
            example = " ".join(["*"] * length)
            raise ValueError(
                Message(
                    Option("tags"),
                    " must have a pattern for each length of row, with a space between its slots; "
                    f"found none of {length}. Add one ({example!r} keeps any tags), or choose "
                    "lengths with ",
                    Option("n", ...),
                )
            )
    warn_of_unknown_tags(vocabulary, [slot for pattern in patterns for slot in pattern], "tags")
    return masks
