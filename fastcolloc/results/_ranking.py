"""Rows in the order of their scores."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._util import display
from .._util.aliases import Array, Floats, Ids
from .._util.arrays import read_only
from ..corpus import Vocabulary, decode_ids, get_spellings
from ..storage import Record, restore
from . import _export
from ._listing import Cells, Listing

_FIELDS = (
    "vocabulary",
    "ids",
    "counts",
    "scores",
    "word_counts",
    "measure",
    "total",
    "node_count",
    "extra",
)
_WIDEST_CELL = 60


@dataclass(frozen=True, slots=True)
class Row:
    """One row of a `Ranking`. Some rankings give it more attributes, such as `left`.

    Attributes
    ----------
    words, forms : tuple of str
        The words, with and without their tags.
    count : int or float
    score : float
    word_counts : tuple
        Each word's marginal.
    """

    words: tuple[str, ...]
    forms: tuple[str, ...]
    count: float
    score: float
    word_counts: tuple[float, ...]
    _extra: Mapping[str, Any] = field(repr=False, hash=False)

    def __getattr__(self, name: str) -> Any:
        if name != "_extra" and name in self._extra:
            return self._extra[name]
        raise AttributeError(f"a row of this ranking has no attribute {name!r}")


class Ranking(Listing[Row]):
    """Rows by falling score, then falling count, then words. It prints as a table.

    It holds arrays, and makes a row only when asked for one. A row has `words`, `forms`, `count`,
    `score` and `word_counts`; with `total`, that is enough to work out its score again. A slice
    is another ranking.

    `to_pandas`, `to_arrow` and `to_csv` export these columns: `words`, joined by spaces; `forms`,
    the same without tags, if there are any; `count`; the ranking's own columns, if any; the score,
    under the measure's name; for each slot, `word_1` and its marginal `word_count_1`, and so on;
    and `total`.
    """

    _NAME, _ITEM = "ranking", "row"
    _vocabulary: Vocabulary
    _ids: Ids
    _counts: Array
    _scores: Floats
    _word_counts: Array
    _measure: str
    _total: float
    _node_count: int | None
    _extra: dict[str, Array]

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("a Ranking comes from fc.collocations or from a table's rank method")

    @property
    def vocabulary(self) -> Vocabulary:
        """The words that `ids` refers to."""
        return self._vocabulary

    @property
    def ids(self) -> Ids:
        """Each row's word ids, padded with -1."""
        return read_only(self._ids)

    @property
    def counts(self) -> Array:
        """Each row's count."""
        return read_only(self._counts)

    @property
    def scores(self) -> Floats:
        """Each row's score."""
        return read_only(self._scores)

    @property
    def measure(self) -> str:
        """The name of the measure that gave the scores."""
        return self._measure

    @property
    def total(self) -> float:
        """The N of the formulas."""
        return self._total

    @property
    def node_count(self) -> int | None:
        """How often the node of `collocates` occurs; None for any other ranking."""
        return self._node_count

    def __len__(self) -> int:
        return len(self._scores)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Ranking):
            return NotImplemented
        return (self.measure, self.total) == (other.measure, other.total) and super().__eq__(other)

    def _to_record(self) -> Record:
        return Record({}, {name: getattr(self, f"_{name}") for name in _FIELDS})

    def _read_record(self, record: Record) -> None:
        vars(self).update({f"_{name}": record.attributes.get(name) for name in _FIELDS})

    def _slice(self, index: slice) -> "Ranking":
        fields = self._to_record().attributes
        fields |= {name: fields[name][index] for name in ("ids", "counts", "scores", "word_counts")}
        fields["extra"] = {name: column[index] for name, column in self._extra.items()}
        return restore(Ranking, Record({}, fields))

    def _format_cells(self, *, wide: bool) -> Cells:
        columns = {"count": self._counts, **self._extra}
        if wide:
            columns = {
                k: column for k, column in self._make_columns().items() if column.dtype != object
            }
        numbers = [*columns.items(), *[(self._measure, self._scores)] * (not wide)]
        header = ["", "words", *(display.printable(name) for name, _ in numbers)]
        words = _join_words(decode_ids(self._vocabulary, self._ids), self._ids)
        rows = zip(words, *(column.tolist() for _, column in numbers), strict=True)
        cells = [
            [
                str(place),
                display.shorten(display.printable(text), _WIDEST_CELL),
                *map(_format_number, values),
            ]
            for place, (text, *values) in enumerate(rows, 1)
        ]
        return Cells([header, *cells], [column != 1 for column in range(len(header))])

    def _make_columns(self) -> _export.Columns:
        ids, words = self._ids, decode_ids(self._vocabulary, self._ids)
        first = {"words": _join_words(words, ids)}
        if get_spellings(self._vocabulary).has_tags:
            first["forms"] = _join_words(decode_ids(self._vocabulary, ids, forms=True), ids)
        first |= {"count": self._counts, **self._extra}
        last: _export.Columns = {}
        for slot in range(ids.shape[1]):
            last[f"word_{slot + 1}"] = words[:, slot]
            marginals = np.ma.masked_where(ids[:, slot] < 0, self._word_counts[:, slot])
            last[f"word_count_{slot + 1}"] = marginals
        last["total"] = np.full(len(self), self._total)
        is_usable = self._measure.isidentifier() and self._measure not in first | last
        return first | {self._measure if is_usable else "score": self._scores} | last

    def _make_items(self, block: slice) -> Iterator[Row]:
        ids = self._ids[block]
        words = decode_ids(self._vocabulary, ids).tolist()
        forms = decode_ids(self._vocabulary, ids, forms=True).tolist()
        counts, scores = self._counts[block].tolist(), self._scores[block].tolist()
        word_counts = self._word_counts[block].tolist()
        extra = {name: column[block].tolist() for name, column in self._extra.items()}
        for i, n in enumerate(np.count_nonzero(ids >= 0, axis=1).tolist()):
            yield Row(
                tuple(words[i][:n]),
                tuple(forms[i][:n]),
                counts[i],
                scores[i],
                tuple(word_counts[i][:n]),
                {name: column[i] for name, column in extra.items()},
            )


def make_ranking(
    vocabulary: Vocabulary,
    ids: Ids,
    counts: Array,
    scores: Floats,
    word_counts: Array,
    *,
    measure: str,
    total: float,
    node_count: int | None = None,
    extra: Mapping[str, Array] | None = None,
) -> Ranking:
    """Of rows that are in order. `word_counts` has the shape of `ids`; `extra` is more columns."""
    values = (
        vocabulary,
        ids,
        counts,
        scores,
        word_counts,
        measure,
        total,
        node_count,
        dict(extra or {}),
    )
    return restore(Ranking, Record({}, dict(zip(_FIELDS, values, strict=True))))


def _join_words(words: Array, ids: Ids) -> Array:
    joined: Array = words[:, 0].copy()
    for slot in range(1, ids.shape[1]):
        rows = ids[:, slot] >= 0
        joined[rows] += " " + words[rows, slot]
    return joined


def _format_number(value: float | None) -> str:
    if value is None:
        return ""
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.6f}" if value == 0 or 1e-4 <= abs(value) < 1e9 else f"{value:.3e}"
