"""A caller's integer ids to the contents of a corpus."""

from typing import Any

import numpy as np

from .._kernels.count.partition import count_words
from .._util import checks
from .._util.aliases import Array, Integers
from .._util.arrays import blocks, cumulative_offsets
from ..encoding import MemorySink, NumberSpellings, Sink, is_missing
from ._contents import Contents, finish_contents
from ._select import count_ids
from ._vocabulary import make_vocabulary, parse_word_list

LARGEST_ID = 2**31 - 2
# Tables are sized by the largest id. Up to this one they are small, however few the ids.
_LARGEST_SPARSE_ID = 2**24
_NEVER_STOP = np.zeros(1, np.int32)
_NO_ENDS = np.empty(0, np.int64)


def adopt_ids(ids: Any, offsets: Any, separator: Any, vocabulary: Any, sink: Sink) -> Contents:
    """Ids that the kernels can read as they are stay where they are, unless bound for a file."""
    if (documents := _list_documents(ids)) is not None:
        if offsets is not None or separator is not None:
            raise ValueError(
                "ids has a list for each document, so leave out offsets and separator, which are "
                "for one flat array"
            )
        ids, offsets = _join_documents(documents)
    ids = _check_integers("ids", ids)
    if separator is not None:
        separator = checks.integer("separator", separator, -(2**62))
        if offsets is not None:
            raise ValueError("offsets and separator both say where documents end; give only one")
    else:
        offsets = _check_offsets(offsets, len(ids))
    spellings = None if vocabulary is None else parse_word_list(vocabulary, "vocabulary")
    largest = _check_range_of_ids(ids, separator, None if spellings is None else len(spellings))
    if spellings is None:
        spellings = NumberSpellings(largest + 1)

    in_place = ids.dtype == np.int32 and ids.flags.c_contiguous and ids.flags.aligned
    if isinstance(sink, MemorySink) and separator is None and in_place:
        counts = count_ids(ids, len(spellings))
        return Contents(ids, offsets, make_vocabulary(spellings, counts, fixed=True))

    sink.start(len(ids))
    counts = np.zeros(len(spellings), np.int64)
    n_kept = 0
    for block in blocks(len(ids)):
        kept, ends = ids[block], _NO_ENDS
        if separator is not None:
            is_end = kept == separator
            ends = np.flatnonzero(is_end)
            kept, ends = kept[~is_end], n_kept + ends - np.arange(len(ends))
        kept = kept.astype(np.int32)
        count_words(kept, counts, _NEVER_STOP)
        sink.append(kept, ends)
        n_kept += len(kept)
    if separator is None:
        sink.append(np.empty(0, np.int32), offsets[1:])
    elif len(ids) and ids[-1] != separator:
        sink.append(np.empty(0, np.int32), np.array([n_kept]))
    return finish_contents(sink, make_vocabulary(spellings, counts, fixed=True))


def _list_documents(ids: Any) -> list[Any] | None:
    """The lists of ids, if `ids` holds such. A matrix is refused later: it may be padded."""
    if isinstance(ids, list | tuple):
        is_nested = len(ids) and np.iterable(ids[0]) and not isinstance(ids[0], str | bytes)
    else:
        # A column of pandas, Polars or Arrow, or an array of arrays.
        ids = np.asarray(ids)
        is_nested = ids.dtype == object and ids.ndim == 1 and len(ids) and np.ndim(ids[0]) != 0
    return list(ids) if is_nested else None


def _join_documents(documents: list[Any]) -> tuple[Array, Integers]:
    arrays = [
        _check_integers(f"document {index:,} of ids", () if is_missing(ids) else ids)
        for index, ids in enumerate(documents)
    ]
    # An unsigned id too large for this would wrap around, and might become a gap.
    for array in arrays:
        if array.dtype == np.uint64:
            _check_range_of_ids(array, None, LARGEST_ID + 1)
    joined = np.concatenate(arrays, dtype=np.int64, casting="unsafe")
    return joined, cumulative_offsets(list(map(len, arrays)))


def _check_integers(name: str, values: Any) -> Array:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(
            f"{name} must be one flat array of integers; found lists of different lengths. "
            "Join them, and say where documents end with offsets"
        ) from error
    if array.ndim != 1:
        raise (TypeError if array.ndim == 0 else ValueError)(
            f"{name} must be one flat array of integers; found {checks.describe(values)} with "
            f"shape {array.shape}. Flatten it, and say where documents end with offsets"
        )
    if array.size == 0:
        return np.empty(0, np.int32)
    if array.dtype.kind not in "iu":
        raise TypeError(
            f"{name} must be integers of at most 64 bits; found {array.dtype}, such as "
            f"{array[:1].tolist()[0]!r}. Convert them, or for words use Corpus.from_tokens"
        )
    return array


def _check_offsets(given: Any, n_ids: int) -> Integers:
    if given is None:
        return np.array([0, n_ids], np.int64)
    offsets = _check_integers("offsets", given)
    advice = "Give 0, then the place where each document ends"
    if len(offsets) == 0 or offsets[0] != 0:
        found = offsets[0] if len(offsets) else "none at all"
        raise ValueError(f"offsets must start at 0; found {found}. {advice}")
    if (falls := offsets[1:] < offsets[:-1]).any():
        at = int(falls.argmax())
        raise ValueError(
            f"offsets must never fall; found {offsets[at]} then {offsets[at + 1]} at place "
            f"{at:,}. {advice}"
        )
    if offsets[-1] != n_ids:
        raise ValueError(
            f"offsets must end at the number of ids, {n_ids:,}; found {offsets[-1]:,}. {advice}"
        )
    return offsets.astype(np.int64)


def _check_range_of_ids(ids: Array, separator: int | None, n_words: int | None) -> int:
    """Returns the largest id."""
    smallest, largest = 0, -1
    for block in blocks(len(ids)):
        some = ids[block] if separator is None else ids[block][ids[block] != separator]
        if len(some):
            smallest, largest = min(smallest, int(some.min())), max(largest, int(some.max()))
    if smallest < -1:
        raise ValueError(f"ids must be 0 or more, or -1 for a gap; found {smallest}")
    if n_words is not None and largest >= n_words:
        raise ValueError(
            f"ids must be below the size of the vocabulary, {n_words:,}; found {largest:,}. "
            "Give a vocabulary with a word for every id"
        )
    if n_words is None and largest > min(max(_LARGEST_SPARSE_ID, len(ids)), LARGEST_ID):
        raise ValueError(
            f"ids must be dense, and fit 32 bits; found {largest:,} among {len(ids):,} ids. "
            "Renumber them with np.unique(ids, return_inverse=True)"
        )
    return largest
