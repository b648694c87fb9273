"""How the two tables lie in a saved file, and what must hold before they are used."""

from typing import Any

import numpy as np

from .._array_file import ArrayFile, Writer
from .._util.aliases import Array, Ids
from .._util.arrays import blocks
from ..corpus._saved import read_vocabulary, write_vocabulary
from ..counts import NgramCounts, PairCounts
from ..counts._pair_table import csr
from ..counts._rows import Rows, parse_lengths
from ..counts._table import largest_total
from ..counts._windows import parse_window
from ..measures._cells import subpatterns


def write_ngrams(writer: Writer, table: NgramCounts) -> dict[str, Any]:
    attributes = write_vocabulary(writer, table.vocabulary)
    for n, rows in table._rows.items():
        writer.append(f"ids_{n}", rows.ids)
        writer.append(f"counts_{n}", rows.counts)
        if rows.df is not None:
            writer.append(f"df_{n}", rows.df)
        for slots, counts in (rows.subcounts or {}).items():
            writer.append(_subcounts_name(n, slots), counts)
    return attributes | {"n": [table._lengths[0], table._lengths[-1]], "whole": table._whole}


def read_ngrams(file: ArrayFile) -> NgramCounts:
    file.verify()
    vocabulary = read_vocabulary(file)
    with file.parsing():
        lengths, whole = parse_lengths(file.attributes["n"]), file.attributes["whole"] is True
    n_tokens = int(vocabulary.counts.sum())
    has_subcounts = any(_subcounts_name(n, (0, 1)) in file for n in lengths)

    def counts(name: str, size: int) -> Array:
        found = file.array(name, np.int64, [size])
        possible = found.min(initial=1) > 0 and found.max(initial=0) <= n_tokens
        file.require(possible, "a count is absurd")
        return found

    rows = {}
    for n in lengths:
        ids = file.array(f"ids_{n}", np.int32, [None, n])
        _check_ids(file, ids, len(vocabulary))
        file.require(_rows_rise(ids), "its rows are not in order")
        df = counts(f"df_{n}", len(ids)) if f"df_{lengths[0]}" in file else None
        subcounts = None
        if has_subcounts and n > 2:
            subcounts = {s: counts(_subcounts_name(n, s), len(ids)) for s in subpatterns(n)}
        rows[n] = Rows(ids, counts(f"counts_{n}", len(ids)), df, subcounts)
    return NgramCounts._of(vocabulary, rows, whole=whole)


def write_pairs(writer: Writer, table: PairCounts) -> dict[str, Any]:
    attributes = write_vocabulary(writer, table.vocabulary) | {"whole": table._whole}
    writer.append("row_offsets", table._row_offsets.astype(np.int64))
    writer.append("columns", table._columns.astype(np.int32, copy=False))
    writer.append("counts", table._counts)
    if table._window is not None:
        attributes["window"] = table._window.sides or "document"
        attributes["weights"] = table._window.weights
    if table._given_marginals is not None:
        focus, context, attributes["total"] = table._given_marginals
        writer.append("focus_marginals", focus)
        writer.append("context_marginals", context)
    return attributes


def read_pairs(file: ArrayFile) -> PairCounts:
    file.verify()
    vocabulary = read_vocabulary(file)
    columns = file.array("columns", np.int32)
    row_offsets = file.offsets("row_offsets", len(columns), len(vocabulary))
    _check_ids(file, columns, len(vocabulary))
    for block in blocks(max(len(columns) - 1, 0)):
        falls = np.flatnonzero(columns[1:][block] <= columns[block]) + block.start + 1
        in_order = row_offsets[np.searchsorted(row_offsets, falls)] == falls
        file.require(in_order.all(), "its rows are not in order")
    counts = _counts(file, "counts", len(columns), [np.int64, np.float64])
    window = marginals = None
    with file.parsing():
        whole = file.attributes["whole"] is True
        if "window" in file.attributes:
            window = parse_window(file.attributes["window"], file.attributes["weights"])
        if "total" in file.attributes:
            total, most = file.attributes["total"], largest_total(counts.dtype)
            file.require(type(total) in (int, float) and 0 <= total < most, "N is absurd")
            focus, context = (
                _counts(file, f"{side}_marginals", len(vocabulary), [counts.dtype])
                for side in ("focus", "context")
            )
            # With room for the rounding of weighted sums.
            largest = max(part.max(initial=0) for part in (counts, focus, context))
            file.require(largest / 2 <= total, "N is absurd")
            marginals = focus, context, total
    matrix = csr(row_offsets, columns, counts)
    return PairCounts._of(vocabulary, matrix, window, marginals, whole=whole)


def _subcounts_name(n: int, slots: tuple[int, ...]) -> str:
    return f"subcounts_{n}_{''.join(map(str, slots))}"


def _counts(file: ArrayFile, name: str, size: int, dtypes: list[Any]) -> Array:
    counts = file.array(name, dtypes, [size])
    with np.errstate(all="ignore"):
        sum_fits = counts.sum(dtype=float) < largest_total(counts.dtype)
    smallest = counts.min(initial=1, where=counts != 0)
    file.require(smallest >= 1 / largest_total(counts.dtype) and sum_fits, "a count is absurd")
    return counts


def _check_ids(file: ArrayFile, ids: Ids, n_words: int) -> None:
    file.require(ids.min(initial=0) >= 0 and ids.max(initial=-1) < n_words, "an id has no word")


def _rows_rise(ids: Ids) -> bool:
    for block in blocks(max(len(ids) - 1, 0)):
        rises = np.zeros(block.stop - block.start, np.bool_)
        for before, after in zip(ids[block].T[::-1], ids[1:][block].T[::-1], strict=True):
            rises = (before < after) | ((before == after) & rises)
        if not rises.all():
            return False
    return True
