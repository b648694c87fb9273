"""Keyword-in-context lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .._util import display
from .._util.aliases import Integers
from .._util.arrays import concatenate_ranges, cumulative_offsets
from ..corpus import Corpus, decode_ids, get_contents
from ..storage import Record, restore
from ._cells import Cells
from ._columns import Columns, Selection, join_tokens, pack_texts
from ._listing import Listing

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
        return _format_tokens((*self.left, *self.node, *self.right))


class Concordance(Listing[Line]):
    """A node's lines in the order of the corpus, made when asked for. It prints aligned.

    It exports the columns `document`, `position`, `left`, `node` and `right`, and `source` if the
    corpus was read from files.
    """

    _NAME, _ITEM = "concordance", "line"
    _corpus: Corpus
    # The node of line i is corpus.ids[starts[i]:ends[i]].
    _starts: Integers
    _ends: Integers
    _documents: Integers
    _sides: tuple[int, int]

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("a Concordance comes from fc.concordance")

    def __len__(self) -> int:
        return len(self._starts)

    def _to_record(self) -> Record:
        places = {"starts": self._starts, "ends": self._ends, "documents": self._documents}
        return Record(places, {"corpus": self._corpus, "sides": self._sides})

    def _read_record(self, record: Record) -> None:
        self._corpus, self._sides = record.attributes["corpus"], record.attributes["sides"]
        self._starts, self._ends = record.arrays["starts"], record.arrays["ends"]
        self._documents = record.arrays["documents"]

    def _take(self, rows: Selection) -> "Concordance":
        places = self._starts[rows], self._ends[rows], self._documents[rows]
        return make_concordance(self._corpus, *places, self._sides)

    def _format_cells(self, *, wide: bool) -> Cells:
        header = ["document", "position", "left", "node", "right"]
        rows = [
            [
                str(line.document),
                str(line.position),
                *(
                    _format_tokens(part, _WIDEST_WORD)
                    for part in (line.left, line.node, line.right)
                ),
            ]
            for line in self
        ]
        return Cells([header, *rows], [True, True, True, False, False])

    def _make_columns(self) -> Columns:
        corpus, starts, ends, documents = self._corpus, self._starts, self._ends, self._documents
        firsts = np.maximum(starts - self._sides[0], corpus.offsets[documents])
        lasts = np.minimum(ends + self._sides[1], corpus.offsets[documents + 1])
        columns: Columns = {
            "document": documents,
            "position": starts - corpus.offsets[documents],
            "left": join_tokens(corpus, firsts, starts),
            "node": join_tokens(corpus, starts, ends),
            "right": join_tokens(corpus, ends, lasts),
        }
        if (sources := get_contents(corpus).sources) is not None:
            names, offsets = sources
            files = np.searchsorted(offsets, documents, "right") - 1
            columns["source"] = pack_texts(names)[files]
        return columns

    def _make_items(self, block: slice) -> Iterator[Line]:
        corpus = self._corpus
        starts, ends, documents = self._starts[block], self._ends[block], self._documents[block]
        firsts = np.maximum(starts - self._sides[0], corpus.offsets[documents])
        sizes = np.minimum(ends + self._sides[1], corpus.offsets[documents + 1]) - firsts
        ids = corpus.ids[concatenate_ranges(firsts, sizes)]
        words = tuple(decode_ids(corpus.vocabulary, ids).tolist())
        # Where each line, and the node in it, lie among `words`.
        offsets = cumulative_offsets(sizes)
        shift = offsets[:-1] - firsts
        places = offsets[:-1], starts + shift, ends + shift, offsets[1:]
        rows = np.stack([documents, starts - corpus.offsets[documents], *places], axis=1)
        for document, position, first, start, end, last in rows.tolist():
            yield Line(document, position, words[first:start], words[start:end], words[end:last])


def make_concordance(
    corpus: Corpus, starts: Integers, ends: Integers, documents: Integers, sides: tuple[int, int]
) -> Concordance:
    places = {"starts": starts, "ends": ends, "documents": documents}
    return restore(Concordance, Record(places, {"corpus": corpus, "sides": sides}))


def _format_tokens(tokens: Sequence[str | None], widest: int | None = None) -> str:
    words = (display.GAP if token is None else display.printable(token) for token in tokens)
    return " ".join(word if widest is None else display.shorten(word, widest) for word in words)
