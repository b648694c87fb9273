"""What the two tables have in common: lookup, scores, ranking and filters."""

from abc import abstractmethod
from collections import deque
from collections.abc import ItemsView, Iterable, Iterator, Mapping, Sequence, ValuesView
from functools import partial
from itertools import chain
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from .._kernels.numeric.marginals import floats_at
from .._util import checks
from .._util.aliases import Array, Floats, Ids, Integers, Mask
from .._util.arrays import blocks
from .._util.workers import Workers, run_interruptibly
from ..corpus import Vocabulary
from ..measures._registry import Measure, MeasureLike, log_of_base, resolve
from ._filters import WordFilter, Words
from ._order import best_first, check_limits
from ._ranking import Ranking
from ._rows import Rows, parse_lengths
from ._subpatterns import check_lengths

# Few enough that a formula's temporary arrays stay in cache, and enough that threads seldom wait
# for the GIL between one NumPy call and the next.
_ROWS_AT_A_TIME = 1 << 16


def largest_total(dtype: np.dtype[Any]) -> float:
    """What counts must add up to less than. A weighted total can still be squared."""
    return 2**63 if dtype == np.int64 else 1e150


class Table(Mapping[tuple[str, ...], Any]):
    """An immutable mapping from a tuple of words to its count, with sorted arrays behind it."""

    _vocabulary: Vocabulary
    # False once rows have been left out, after which a sum of tables would not be exact.
    _whole: bool
    # The call that gives this kind of table its document frequencies.
    _SOURCE_OF_DF: ClassVar[str]

    @property
    def vocabulary(self) -> Vocabulary:
        """The corpus's words, with their counts."""
        return self._vocabulary

    @property
    @abstractmethod
    def counts(self) -> Array:
        """Each row's count, in the order of iteration: int64, or float64 where weighted."""

    @property
    @abstractmethod
    def total(self) -> Any:
        """The N of the formulas."""

    @property
    @abstractmethod
    def _lengths(self) -> Sequence[int]:
        """The numbers of words that rows may have."""

    @property
    @abstractmethod
    def _df(self) -> Array | None:
        """The number of documents that hold each row, where that is known."""

    @property
    def _has_subcounts(self) -> bool:
        return False

    @abstractmethod
    def _sections(self, size: int) -> Iterator[Rows]:
        """All rows in order, in runs of one length and of at most `size`."""

    @abstractmethod
    def _ids_at(self, rows: Integers) -> Ids:
        """The ids of some rows, padded with -1."""

    @abstractmethod
    def _marginals(self, slot: int) -> Array:
        """For each word of the vocabulary, its marginal in that slot of a row."""

    @abstractmethod
    def _count_of(self, ids: list[int]) -> Any:
        """The count of the row with these ids, or None."""

    @abstractmethod
    def _keeping(self, keep: Mask) -> Self:
        """The table of some rows."""

    @classmethod
    @abstractmethod
    def _sum(cls, tables: Sequence[Self]) -> Self:
        """The table of the joined corpora."""

    def score(self, measure: MeasureLike, *, base: float = 2, workers: int | None = None) -> Floats:
        """One score for each row, in the order of iteration.

        Parameters
        ----------
        measure : str or callable
            The name of a function in `fastcolloc.measures`, or a function like them.
        base : float
            Of the logarithm, for a measure that has one.
        workers : int, optional
            Threads for a built-in measure; all usable cores by default. Any other is called in
            this thread, once for each length.
        """
        resolved = resolve(measure)
        log_of_base(base)
        self._check_serves(resolved)
        scores, total = np.empty(len(self)), self.total

        def sections() -> Iterator[tuple[Rows, Floats]]:
            start = 0
            for rows in self._sections(_ROWS_AT_A_TIME if resolved.built_in else len(self)):
                yield rows, scores[start : start + len(rows)]
                start += len(rows)

        def fill(section: tuple[Rows, Floats]) -> None:
            rows, out = section
            marginals = [floats_at(self._marginals(k), ids) for k, ids in enumerate(rows.ids.T)]
            out[:] = resolved.apply(rows.counts, marginals, total, base, rows.df, rows.subcounts)

        # Work of size 0 stays in this thread.
        is_divided = resolved.built_in and len(self) > _ROWS_AT_A_TIME
        with Workers(workers, size=len(self) if is_divided else 0) as threads:
            deque(threads.map(fill, sections()), maxlen=0)
        return scores

    def rank(
        self,
        measure: MeasureLike = "npmi",
        *,
        top: int | None = None,
        min_count: float | None = None,
        min_score: float | None = None,
        base: float = 2,
        workers: int | None = None,
    ) -> Ranking:
        """The rows by falling score, then falling count, then words.

        Parameters
        ----------
        measure, base, workers
            As in `score`.
        top : int, optional
            Keep only this many.
        min_count, min_score : float, optional
            Keep only the rows that reach these.
        """
        check_limits(top, min_score)
        table = self if min_count is None else self.filter(min_count=min_count)
        scores = table.score(measure, base=base, workers=workers)
        rows = best_first(scores, table.counts, table._ids_at, self.vocabulary, top, min_score)
        return table._ranking(rows, scores, resolve(measure).name)

    def filter(
        self,
        mask: ArrayLike | None = None,
        *,
        min_count: float | None = None,
        min_df: int | None = None,
        n: int | tuple[int, int] | None = None,
        stopwords: Words | None = None,
        include: Words | None = None,
        exclude: Words | None = None,
        tags: Iterable[str] | None = None,
        maximal: bool = False,
    ) -> Self:
        """A table of fewer rows. Totals and marginals stay, so no score changes.

        A row must pass every option. In a tagged corpus, a bare form matches under every tag.

        Parameters
        ----------
        mask : array of bool, optional
            One value a row, in the order of iteration.
        min_count : float, optional
            Keep the rows with at least this count.
        min_df : int, optional
            Keep the rows seen in this many documents. The table must have counted them.
        n : int or (int, int), optional
            Keep the rows of this length, or of this inclusive range.
        stopwords : iterable of str, optional
            Drop the rows that begin or end with one of these, so "bank of england" stays.
        include, exclude : iterable of str, optional
            Keep only, or drop, the rows that hold any of these words.
        tags : list of str, optional
            Keep the rows whose tags fit a pattern, such as "ADJ NOUN" or "NNG|NNP NN*": `*` is
            any text, and `|` a choice. Each length of row needs a pattern.
        maximal : bool
            Of the rows that are left, drop each one that a single row, a word longer, holds and
            has the same count as.

        Examples
        --------
        >>> from fastcolloc import count_ngrams
        >>> ngrams = count_ngrams([["the", "bank", "of", "england"]], n=(2, 3))
        >>> list(ngrams.filter(stopwords=["the", "of"]))
        [('bank', 'of', 'england')]
        """
        lengths = self._lengths if n is None else self._among_lengths(n)
        words = WordFilter(self.vocabulary, lengths, stopwords, include, exclude, tags)
        maximal = checks.flag("maximal", maximal)
        keep = np.ones(len(self), np.bool_)
        if mask is not None:
            keep &= checks.mask("mask", mask, len(self), "rows")
        if min_count is not None:
            keep &= self.counts >= checks.real("min_count", min_count)
        if min_df is not None and (min_df := checks.integer("min_df", min_df, 1)) > 1:
            keep &= self._df_for("min_df") >= min_df
        table = self._where(keep)
        return (table if n is None else table._of_lengths(lengths))._refined(words, maximal)

    def _refined(self, words: WordFilter, maximal: bool) -> Self:
        table = self
        if words.active and len(self):
            parts = [words.keeps(rows.ids) for rows in self._sections(_ROWS_AT_A_TIME)]
            table = self._where(np.concatenate(parts))
        return table._maximal() if maximal else table

    def _where(self, keep: Mask) -> Self:
        return self if keep.all() else run_interruptibly(partial(self._keeping, keep), len(self))

    def _maximal(self) -> Self:
        return self

    def _ranking(
        self, rows: Integers, scores: Floats, measure: str, extra: Mapping[str, Array] | None = None
    ) -> Ranking:
        """`scores` has a value for each row of the table, and `extra` for each of `rows`."""
        ids = np.empty((len(rows), self._lengths[-1]), np.int32)
        word_counts = np.empty(ids.shape, self._marginals(0).dtype)
        counts, ranked = np.empty(len(rows), self.counts.dtype), np.empty(len(rows))
        for block in blocks(len(rows)):
            some = rows[block]
            ids[block] = self._ids_at(some)
            counts[block], ranked[block] = self.counts[some], scores[some]
            for slot, column in enumerate(ids[block].T):
                word_counts[block, slot] = self._marginals(slot)[column] * (column >= 0)
        columns = ids, counts, ranked, word_counts
        return Ranking._of(
            self.vocabulary, *columns, measure=measure, total=self.total, extra=extra
        )

    def _df_for(self, purpose: str) -> Array:
        if self._df is None:
            raise ValueError(
                f"{purpose} needs document frequencies, which this table lacks. "
                f"Count with {self._SOURCE_OF_DF}"
            )
        return self._df

    def _check_serves(self, measure: Measure) -> None:
        check_lengths(measure, self._lengths)
        if "df" in measure.needs:
            self._df_for(f"measure {measure.name!r}")
        if measure.needs_subcounts(self._lengths[-1]) and not self._has_subcounts:
            raise ValueError(
                f"measure {measure.name!r} needs the counts of sub-patterns for more than 2 "
                "words, which this table lacks. Count with count_ngrams(..., subpatterns=True)"
            )

    def _of_lengths(self, lengths: Sequence[int]) -> Self:
        return self

    def _among_lengths(self, n: Any) -> list[int]:
        if lengths := [length for length in parse_lengths(n) if length in self._lengths]:
            return lengths
        raise ValueError(
            f"n must include a length that was counted ({', '.join(map(str, self._lengths))}); "
            f"found {n!r}"
        )

    def __add__(self, other: Self) -> Self:
        """The table of both corpora, whatever their vocabularies."""
        if not isinstance(other, Table):
            return NotImplemented
        if type(other) is not type(self):
            raise TypeError(f"cannot add {type(other).__name__} to {type(self).__name__}")
        if not (self._whole and other._whole):
            raise ValueError(
                "cannot add a table that was pruned by min_count, min_df or filter: what is rare "
                "in each part may be common in the whole. Add whole tables, and filter the sum"
            )
        total = self.total + other.total
        if total >= largest_total(np.result_type(self.counts, other.counts)):
            raise OverflowError(f"the tables add up to {total:.3g}, which their counts cannot hold")
        return self._sum([self, other])

    def __radd__(self, other: int) -> Self:
        # sum() starts from 0.
        return self if checks.is_integer(other) and other == 0 else NotImplemented

    def __len__(self) -> int:
        return len(self.counts)

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        for rows in self._sections(_ROWS_AT_A_TIME):
            yield from zip(*self.vocabulary._words_at(rows.ids.T).tolist(), strict=True)

    def __getitem__(self, words: str | Sequence[str]) -> Any:
        key = (words,) if isinstance(words, str) else words
        if isinstance(key, tuple | list) and len(key) in self._lengths:
            ids = [self.vocabulary._find(word) for word in key]
            if min(ids) >= 0 and (count := self._count_of(ids)) is not None:
                return count.item()
        raise KeyError(words)

    def values(self) -> ValuesView[Any]:
        """The counts, as Python numbers."""
        return _Values(self)

    def items(self) -> ItemsView[tuple[str, ...], Any]:
        """Each tuple of words with its count."""
        return _Items(self)


# The inherited views would search the table for each row.
class _Values(ValuesView[Any]):
    _mapping: Table

    def __iter__(self) -> Iterator[Any]:
        counts = self._mapping.counts
        parts = (counts[block].tolist() for block in blocks(len(counts), _ROWS_AT_A_TIME))
        return chain.from_iterable(parts)


class _Items(ItemsView[tuple[str, ...], Any]):
    _mapping: Table

    def __iter__(self) -> Iterator[tuple[tuple[str, ...], Any]]:
        return zip(self._mapping, self._mapping.values(), strict=True)
