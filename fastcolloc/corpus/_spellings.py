"""Lists of words, held as UTF-8 bytes rather than as Python strings."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from .._kernels.containers.word_table import WordTable
from .._kernels.text import packed_words
from .._kernels.text.token_encoder import TokenEncoder, decode
from .._util import checks
from .._util.aliases import Array, Bytes, Ids, Integers, Token
from .._util.arrays import blocks, cumulative_offsets

_ALL = slice(None)


class Spellings:
    """Word i is text[offsets[i]:offsets[i + 1]]. Its last suffixes[i] bytes are "/TAG".

    `suffixes` is None where no word has a tag.
    """

    def __init__(self, text: Bytes, offsets: Integers, suffixes: Integers | None = None) -> None:
        self.text, self.offsets, self.suffixes = text, offsets, suffixes

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __reduce__(self) -> tuple[Any, ...]:
        return Spellings, (self.text, self.offsets, self.suffixes)

    def same_as(self, other: "Spellings") -> bool:
        return self is other or (
            np.array_equal(self.offsets, other.offsets) and np.array_equal(self.text, other.text)
        )

    @cached_property
    def table(self) -> WordTable:
        """Finds a word's id. Only for words that are all different."""
        table = WordTable()
        self.encode(table, add=True)
        return table

    def encode(self, table: WordTable, *, add: bool = False) -> Ids:
        """These words' ids in a table; -1 for one that is not there and is not added."""
        ids = np.empty(len(self), np.int32)
        for block in blocks(len(self)):
            ids[block] = table.encode(
                self.text, self.offsets[block.start : block.stop + 1], add=add
            )
        return ids

    def strings(self, ids: Array | slice = _ALL) -> list[str]:
        return decode(self.text, *self._bounds(ids))

    def tokens(self, ids: Array | slice = _ALL) -> Sequence[Token]:
        """The words as they would be given: a tagged one as (form, tag)."""
        if self.suffixes is None:
            return self.strings(ids)
        some = self.take(ids)
        pairs = zip(some.forms().strings(), some.tags().strings(), self.suffixes[ids], strict=True)
        return [(form, tag) if suffix else form for form, tag, suffix in pairs]

    def take(self, ids: Array | slice) -> "Spellings":
        suffixes = None if self.suffixes is None else self.suffixes[ids]
        return Spellings(*packed_words.gather(self.text, *self._bounds(ids)), suffixes)

    def forms(self) -> "Spellings":
        if self.suffixes is None:
            return self
        starts, ends = self._bounds(_ALL)
        return Spellings(*packed_words.gather(self.text, starts, ends - self.suffixes))

    def tags(self) -> "Spellings":
        """Each word's tag; empty where it has none."""
        ends = self.offsets[1:]
        starts = ends if self.suffixes is None else ends - np.maximum(self.suffixes - 1, 0)
        return Spellings(*packed_words.gather(self.text, starts, ends))

    def argsort(self) -> Integers:
        """The order of the words by code point."""
        return packed_words.argsort(self.text, self.offsets)

    def _bounds(self, ids: Array | slice) -> tuple[Integers, Integers]:
        starts, ends = self.offsets[:-1][ids], self.offsets[1:][ids]
        return np.ascontiguousarray(starts), np.ascontiguousarray(ends)


class Numbers(Spellings):
    """The words "0", "1", "2" and so on, spelt out when first needed."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.suffixes = None

    def __len__(self) -> int:
        return self._size

    def __reduce__(self) -> tuple[Any, ...]:
        return Numbers, (self._size,)

    @cached_property
    def offsets(self) -> Integers:  # type: ignore[override]
        sizes = np.ones(self._size, np.int8)
        for power in range(1, 10):
            sizes[10**power :] += 1
        return cumulative_offsets(sizes)

    @cached_property
    def text(self) -> Bytes:  # type: ignore[override]
        text = np.empty(self.offsets[-1], np.uint8)
        for block in blocks(self._size):
            numbers = np.arange(block.start, block.stop, dtype=np.int32)
            places = self.offsets[1:][block] - 1
            while numbers.size:
                numbers, digits = np.divmod(numbers, 10)
                text[places] = digits + ord("0")
                more = np.searchsorted(numbers, 1)
                numbers, places = numbers[more:], places[more:] - 1
        return text


def merge(
    lists: Sequence[Spellings], table: WordTable | None = None
) -> tuple[Spellings, list[Ids]]:
    """The distinct words in the order met, and for each list its words' places among them.

    A `table` of just the first list's words is taken over, which saves making it again.
    """
    places = [] if table is None else [np.arange(len(table), dtype=np.int32)]
    table = WordTable() if table is None else table
    places += [spellings.encode(table, add=True) for spellings in lists[len(places) :]]
    suffixes = None
    for spellings, ids in zip(lists, places, strict=True):
        if spellings.suffixes is not None:
            suffixes = np.zeros(len(table), np.int64) if suffixes is None else suffixes
            np.maximum.at(suffixes, ids, spellings.suffixes)
    text, offsets, _ = table.contents()
    return Spellings(text, offsets, suffixes), places


def spell(given: Iterable[Any], name: str = "words") -> tuple[Spellings, Ids]:
    """The distinct words among some tokens, and each token's place among them (-1 for None)."""
    encoder = token_encoder(name)
    places = encoder.encode(given)
    return collect_spellings(encoder)[0], places


def token_encoder(name: str | None = None) -> TokenEncoder:
    """An encoder that explains bad input: in the argument `name`, or else in documents."""

    def as_token(token: object, document: int) -> Token:
        match token:
            case [str(form), str(tag)]:
                return form, tag
        place = name or f"document {document:,}"
        hint = "; for integer ids use Corpus.from_ids" if checks.is_integer(token) else ""
        raise TypeError(
            f"{place} holds {checks.describe(token)}, but a token must be a str, a (form, tag) "
            f"pair of them, or None for a gap{hint}"
        )

    return TokenEncoder(_as_tokens, as_token)


def collect_spellings(encoder: TokenEncoder) -> tuple[Spellings, Integers]:
    """The words that an encoder has met, and how often."""
    text, offsets, counts = encoder.words.contents()
    return Spellings(text, offsets, encoder.suffix_lengths()), counts


def refuse_text(place: str, text: object) -> NoReturn:
    raise TypeError(
        f"{place} is {checks.describe(text)}, but documents must be lists of tokens. "
        "For text use Corpus.from_texts; for a file, fc.read"
    )


def _as_tokens(document: object, index: int) -> Iterable[object]:
    if isinstance(document, str | bytes | bytearray) or not isinstance(document, Iterable):
        refuse_text(f"document {index:,}", document)
    return document.tolist() if isinstance(document, np.ndarray) else document
