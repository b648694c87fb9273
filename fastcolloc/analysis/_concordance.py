"""Keyword-in-context lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .._listing import Listing
from .._util import checks, display
from .._util.aliases import Documents, Integers
from .._util.arrays import concatenate_ranges, cumulative_offsets
from .._util.workers import Workers
from ..corpus import Corpus
from ..counts._windows import parse_sides
from ._node import Node, NodeLike

_WIDEST_WORD = 40


@dataclass(frozen=True, slots=True)
class Line:
    """One occurrence of a node. `str(line)` is its text.

    Attributes
    ----------
    document, position : int
        The node starts at `corpus[document][position]`.
    left, node, right : tuple of str
        The tokens, with None for a gap.
    """

    document: int
    position: int
    left: tuple[str | None, ...]
    node: tuple[str, ...]
    right: tuple[str | None, ...]

    def __str__(self) -> str:
        return _text((*self.left, *self.node, *self.right))


class Concordance(Listing[Line]):
    """A node's lines in the order of the corpus, made when asked for. It prints aligned."""

    _NAME, _ITEM = "concordance", "line"

    def __init__(self, corpus: Corpus, found: Integers, length: int, sides: tuple[int, int]):
        self._corpus, self._found, self._length, self._sides = corpus, found, length, sides

    def __len__(self) -> int:
        return len(self._found)

    def _slice(self, index: slice) -> "Concordance":
        return Concordance(self._corpus, self._found[index], self._length, self._sides)

    def _aligned(self) -> list[str]:
        cells = [
            [
                str(line.document),
                str(line.position),
                *(_text(part, _WIDEST_WORD) for part in (line.left, line.node, line.right)),
            ]
            for line in self
        ]
        header = ["document", "position", "left", "node", "right"]
        return display.align_columns([header, *cells], [True, True, True, False, False])

    def _items(self, block: slice) -> Iterator[Line]:
        corpus = self._corpus
        starts, documents = self._found[block].T
        positions = starts - corpus.offsets[documents]
        n_left = np.minimum(positions, self._sides[0])
        ends = np.minimum(starts + self._length + self._sides[1], corpus.offsets[documents + 1])
        sizes = ends - starts + n_left
        ids = corpus.ids[concatenate_ranges(starts - n_left, sizes)]
        words = tuple(corpus.vocabulary._words_at(ids).tolist())
        edges = cumulative_offsets(sizes)
        columns = np.stack([documents, positions, edges[:-1], edges[:-1] + n_left, edges[1:]])
        for document, position, first, start, last in columns.T.tolist():
            end = start + self._length
            yield Line(document, position, words[first:start], words[start:end], words[end:last])


def concordance(
    corpus: Corpus | Documents,
    node: NodeLike,
    *,
    window: int | tuple[int, int] = 5,
    top: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> Concordance:
    """Show each occurrence of a word or phrase with the tokens around it.

    For lines that can be quoted, read the corpus with `lowercase=False, punctuation="keep"`.

    Parameters
    ----------
    corpus, node, window, workers, progress
        As in `collocates`.
    top : int, optional
        Stop after this many lines.

    Returns
    -------
    sequence of lines
        It prints aligned, with a dot for a gap. A line has `document` and `position`, and `left`,
        `node` and `right`: tuples of tokens, with None for a gap.

    Examples
    --------
    >>> lines = concordance(Corpus.from_texts(["Strong tea, please", "I like strong tea"]), "tea")
    >>> lines
    document  position           left  node  right
           0         1         strong  tea   · please
           1         3  i like strong  tea
    >>> lines[0].right
    (None, 'please')
    """
    sides = parse_sides(window)
    top = None if top is None else checks.integer("top", top, 0)
    corpus = Corpus.from_tokens(corpus, workers=workers, progress=progress)
    sought = Node(corpus, node)
    with Workers(workers, progress, len(corpus.ids)) as threads:
        return Concordance(corpus, sought.occurrences(threads, top), sought.length, sides)


def _text(tokens: Sequence[str | None], widest: int | None = None) -> str:
    words = (display.GAP if token is None else display.printable(token) for token in tokens)
    return " ".join(word if widest is None else display.shorten(word, widest) for word in words)
