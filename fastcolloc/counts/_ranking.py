"""Rows in the order of their scores."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, overload

import numpy as np

from .. import _checks, _display
from .._arrays import blocks, frozen
from .._typing import Array, Floats, Ids
from ..corpus import Vocabulary

_ROWS_AT_A_TIME = 1024
_MOST_ROWS_SHOWN = 50
_ROWS_SHOWN_OF_MORE = 20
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


class Ranking(Sequence[Row]):
    """Rows by falling score, then falling count, then words. It prints as a table.

    It holds arrays, and makes a row only when asked for one. A row has `words`, `forms`, `count`,
    `score` and `word_counts`; with `total`, that is enough to work out its score again. A slice
    is another ranking.
    """

    _vocabulary: Vocabulary
    _ids: Ids
    _counts: Array
    _scores: Floats
    _word_counts: Array
    _measure: str
    _total: float
    _extra: dict[str, Array]

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("a Ranking comes from fc.collocations or from a table's rank method")

    @classmethod
    def _of(
        cls,
        vocabulary: Vocabulary,
        ids: Ids,
        counts: Array,
        scores: Floats,
        word_counts: Array,
        *,
        measure: str,
        total: float,
        extra: Mapping[str, Array] | None = None,
    ) -> "Ranking":
        """`word_counts` has the shape of `ids`. `extra` holds further columns, by name."""
        self = cls.__new__(cls)
        self._vocabulary, self._ids, self._counts, self._scores = vocabulary, ids, counts, scores
        self._word_counts, self._measure, self._total = word_counts, measure, total
        self._extra = dict(extra or {})
        return self

    @property
    def vocabulary(self) -> Vocabulary:
        """The words that `ids` refers to."""
        return self._vocabulary

    @property
    def ids(self) -> Ids:
        """Each row's word ids, padded with -1."""
        return frozen(self._ids)

    @property
    def counts(self) -> Array:
        """Each row's count."""
        return frozen(self._counts)

    @property
    def scores(self) -> Floats:
        """Each row's score."""
        return frozen(self._scores)

    @property
    def measure(self) -> str:
        """The name of the measure that gave the scores."""
        return self._measure

    @property
    def total(self) -> float:
        """The N of the formulas."""
        return self._total

    def __len__(self) -> int:
        return len(self._scores)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> "Ranking": ...
    def __getitem__(self, index: int | slice) -> "Row | Ranking":
        if isinstance(index, slice):
            return self._of(
                self._vocabulary,
                self._ids[index],
                self._counts[index],
                self._scores[index],
                self._word_counts[index],
                measure=self._measure,
                total=self._total,
                extra={name: column[index] for name, column in self._extra.items()},
            )
        if not _checks.is_integer(index):
            raise TypeError(
                f"a ranking is indexed by a number or a slice; found {_checks.describe(index)}"
            )
        if not -len(self) <= index < len(self):
            raise IndexError(f"row {index} is outside a ranking of {len(self):,}")
        return next(self._rows(slice(index, index + 1 or None)))

    def __iter__(self) -> Iterator[Row]:
        for block in blocks(len(self), _ROWS_AT_A_TIME):
            yield from self._rows(block)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Ranking):
            return NotImplemented
        same_kind = (self.measure, self.total, len(self)) == (
            other.measure,
            other.total,
            len(other),
        )
        return same_kind and all(a == b for a, b in zip(self, other, strict=True))

    def __repr__(self) -> str:
        shown = self if len(self) <= _MOST_ROWS_SHOWN else self[:_ROWS_SHOWN_OF_MORE]
        header = ["", "words", "count", *self._extra, _display.printable(self._measure)]
        cells = [
            [
                str(place),
                _display.shortened(_display.printable(" ".join(row.words)), _WIDEST_CELL),
                *map(_number, [row.count, *row._extra.values(), row.score]),
            ]
            for place, row in enumerate(shown, 1)
        ]
        lines = _display.aligned([header, *cells], [column != 1 for column in range(len(header))])
        if len(shown) < len(self):
            lines.append(f"... {len(self) - len(shown):,} more rows")
        return "\n".join(lines if len(self) else [*lines, "(no rows)"])

    def _rows(self, block: slice) -> Iterator[Row]:
        ids = self._ids[block]
        words = self._vocabulary._words_at(ids).tolist()
        forms = self._vocabulary._words_at(ids, forms=True).tolist()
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


def _number(value: float) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.6f}" if value == 0 or 1e-4 <= abs(value) < 1e9 else f"{value:.3e}"
