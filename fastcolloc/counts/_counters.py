"""Counts an endless stream, batch by batch."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from .._util.aliases import Documents
from ..corpus import Corpus
from ._count_ngrams import count_ngrams
from ._count_pairs import count_pairs
from ._ngram_table import NgramCounts
from ._pair_table import PairCounts
from ._table import Table
from ._windows import WeightsLike, WindowLike, parse_window

# What a table costs to keep and to add, in rows, beyond its rows and words.
_OVERHEAD = 100

_Table = TypeVar("_Table", bound=Table)


class _Counter(Generic[_Table]):
    """Batches' tables wait until they outweigh the running total, and are then added to it.

    So each addition costs at most twice the rows that arrived since the last one.
    """

    def __init__(self, count: Callable[..., _Table]) -> None:
        self._count: Callable[..., _Table] = count
        # Counting nothing checks the options, and gives the total its settings.
        self._tables: list[_Table] = [count([])]
        self._waiting = 0

    def update(self, documents: Corpus | Documents, *, progress: bool | None = None) -> None:
        """Count a batch of whole documents. If that fails, the counter stays as it was.

        Parameters
        ----------
        documents : Corpus or iterable of token lists
            It is not kept.
        progress : bool, optional
            As in `count_ngrams`.
        """
        table = self._count(documents, progress=progress)
        waiting = self._waiting + _weight(table)
        if waiting < _weight(self._tables[0]):
            self._tables.append(table)
            self._waiting = waiting
        else:
            self._add_up([*self._tables, table])

    def result(self) -> _Table:
        """The table of all documents so far. Counting can go on afterwards."""
        if len(self._tables) > 1:
            self._add_up(self._tables)
        return self._tables[0]

    def _add_up(self, tables: list[_Table]) -> None:
        total = tables[0]._sum(tables)
        self._tables, self._waiting = [total], 0


class NgramCounter(_Counter[NgramCounts]):
    """Counts the n-grams of a stream, without keeping its text.

    It has no floor, since what is rare so far may become common: filter the result instead.

    Parameters
    ----------
    n, df, workers, memory
        As in `count_ngrams`.

    Examples
    --------
    >>> counter = NgramCounter(2)
    >>> counter.update([["new", "york"]])
    >>> counter.update([["in", "new", "york"]])
    >>> counter.result()["new", "york"]
    2
    """

    def __init__(
        self,
        n: int | tuple[int, int] = 2,
        *,
        df: bool = False,
        workers: int | None = None,
        memory: int | str | None = None,
    ) -> None:
        super().__init__(partial(count_ngrams, n=n, df=df, workers=workers, memory=memory))


class PairCounter(_Counter[PairCounts]):
    """Counts the window pairs of a stream, without keeping its text.

    Parameters
    ----------
    window, weights, workers, memory
        As in `count_pairs`.
    """

    def __init__(
        self,
        window: WindowLike = 5,
        *,
        weights: WeightsLike = "flat",
        workers: int | None = None,
        memory: int | str | None = None,
    ) -> None:
        settings = parse_window(window, weights)
        count = partial(count_pairs, window=settings.sides or "document", weights=settings.weights)
        super().__init__(partial(count, workers=workers, memory=memory))


def _weight(table: Table) -> int:
    return len(table) + len(table.vocabulary) + _OVERHEAD
