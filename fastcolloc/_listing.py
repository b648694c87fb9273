"""Results that hold arrays, make their items only when asked for, and print as a table."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, Self, TypeVar, overload

from ._util import checks
from ._util.arrays import blocks

_ITEMS_AT_A_TIME = 1024
_MOST_SHOWN = 50
_SHOWN_OF_MORE = 20

_Item = TypeVar("_Item")


class Listing(Sequence[_Item]):
    # What messages call the whole, and one item.
    _NAME: ClassVar[str]
    _ITEM: ClassVar[str]

    @abstractmethod
    def _slice(self, index: slice) -> Self: ...

    @abstractmethod
    def _items(self, block: slice) -> Iterator[_Item]: ...

    @abstractmethod
    def _aligned(self) -> list[str]:
        """A header and every item, for a terminal."""

    @overload
    def __getitem__(self, index: int) -> _Item: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> _Item | Self:
        if isinstance(index, slice):
            return self._slice(index)
        if not checks.is_integer(index):
            raise TypeError(
                f"a {self._NAME} is indexed by a number or a slice; found {checks.describe(index)}"
            )
        if not -len(self) <= index < len(self):
            raise IndexError(f"{self._ITEM} {index} is outside a {self._NAME} of {len(self):,}")
        return next(self._items(slice(index, index + 1 or None)))

    def __iter__(self) -> Iterator[_Item]:
        for block in blocks(len(self), _ITEMS_AT_A_TIME):
            yield from self._items(block)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return len(self) == len(other) and all(a == b for a, b in zip(self, other, strict=True))

    def __repr__(self) -> str:
        shown, footer = self._shown()
        return "\n".join([*shown._aligned(), *filter(None, [footer])])

    def _shown(self) -> tuple[Self, str]:
        """The items to show, and what to say below them."""
        if len(self) <= _MOST_SHOWN:
            return self, "" if len(self) else f"(no {self._ITEM}s)"
        return self[:_SHOWN_OF_MORE], f"... {len(self) - _SHOWN_OF_MORE:,} more {self._ITEM}s"
