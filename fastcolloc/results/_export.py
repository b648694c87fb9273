"""Named columns to data frames, files and HTML, with users' words kept as text.

Words are object arrays, with None for no word. Numbers may be masked arrays.
"""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable
from typing import Any, BinaryIO, TypeAlias

import numpy as np

from .._util import checks, display
from .._util.aliases import Array
from . import _columns

Columns: TypeAlias = dict[str, Array]

# A sign that starts a formula, with all the white space and apostrophes before it. Apostrophes
# count too, so that adding one can be undone.
_FORMULA = re.compile(r"(?<!['\s])['\s]*+[-+=@－＋＝＠]")
_AFTER_LINE_BREAK = re.compile(r"(?<=[\r\n])")


def unpack(columns: _columns.Columns) -> Columns:
    def convert(column: _columns.Column) -> Array:
        if not isinstance(column, _columns.Texts):
            if column.dtype.kind != "M":
                return column
            column = _columns.spell_dates(column)
        return np.array(column.tolist(), object)

    return {name: convert(column) for name, column in columns.items()}


def to_pandas(columns: Columns) -> Any:
    pandas = checks.import_extra("pandas", "frames")

    def converted(column: Array) -> Any:
        if column.dtype == object:
            return _escape_surrogates(column)
        if not np.ma.is_masked(column):
            return np.asarray(column)
        kind = (
            pandas.arrays.FloatingArray if column.dtype.kind == "f" else pandas.arrays.IntegerArray
        )
        return kind(np.asarray(column), np.ma.getmaskarray(column))

    return pandas.DataFrame({name: converted(column) for name, column in columns.items()})


def to_arrow(columns: Columns) -> Any:
    arrow = checks.import_extra("pyarrow", "frames")

    def converted(column: Array) -> Any:
        if column.dtype == object:
            return arrow.array(_escape_surrogates(column), arrow.string())
        return arrow.array(np.array(column), mask=np.ma.getmaskarray(column).copy())

    return arrow.table({name: converted(column) for name, column in columns.items()})


def write_csv(parts: Iterable[Columns], file: BinaryIO) -> None:
    """The byte-order mark is what tells Excel that the file is UTF-8."""
    file.write("\ufeff".encode())
    _write_delimited(parts, file, _guard_formulas)


def write_tsv(parts: Iterable[Columns], file: BinaryIO) -> None:
    """One row a line, fit for a pipe that ends on a terminal as well as for a spreadsheet."""

    def escaped(word: str) -> str:
        return _guard_formulas(display.printable(word))

    _write_delimited(parts, file, escaped, delimiter="\t", lineterminator="\n")


def write_jsonl(parts: Iterable[Columns], file: BinaryIO) -> None:
    """JSON has no NaN or infinity: they become null."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for part in parts:
        finite = {
            name: np.ma.masked_invalid(column) if column.dtype.kind == "f" else column
            for name, column in part.items()
        }
        rows = zip(*(column.tolist() for column in finite.values()), strict=True)
        lines = "".join(encode(dict(zip(part, row, strict=True))) + "\n" for row in rows)
        file.write(display.escape_for_json(lines).encode())


def write_parquet(parts: Iterable[Columns], file: BinaryIO) -> None:
    parquet = checks.import_extra("pyarrow.parquet", "frames")
    tables = map(to_arrow, parts)
    first = next(tables)
    with parquet.ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


TABLE_FORMATS: dict[str, Callable[[Iterable[Columns], BinaryIO], None]] = {
    ".csv": write_csv,
    ".tsv": write_tsv,
    ".jsonl": write_jsonl,
    ".parquet": write_parquet,
}


def _guard_formulas(word: str) -> str:
    """Put an apostrophe wherever a spreadsheet would see a formula start.

    That is at the start of the cell or, where the separator is the semicolon, also after a
    semicolon or a line break inside it.
    """

    def guard(found: re.Match[str]) -> str:
        starts_cell = found.start() == 0 or word[found.start() - 1] == ";"
        return "'" * starts_cell + _AFTER_LINE_BREAK.sub("'", found[0])

    return _FORMULA.sub(guard, word)


def _write_delimited(
    parts: Iterable[Columns], file: BinaryIO, escaped: Callable[[str], str], **dialect: Any
) -> None:
    def cells(column: Array) -> Iterable[Any]:
        values = column.tolist()
        if column.dtype != object:
            return values  # type: ignore[no-any-return]
        return map({word: escaped(word) for word in set(values) if word}.get, values)

    for index, part in enumerate(parts):
        text = io.StringIO()
        rows = csv.writer(text, **dialect)
        if index == 0:
            rows.writerow(part)
        rows.writerows(zip(*map(cells, part.values()), strict=True))
        file.write(text.getvalue().encode("utf-8", "backslashreplace"))


def _escape_surrogates(column: Array) -> Array:
    """Arrow, which also holds pandas' strings, takes no lone surrogate: it becomes an escape."""
    try:
        "".join(filter(None, column)).encode()
    except UnicodeEncodeError:
        words = [word and word.encode("utf-8", "backslashreplace").decode() for word in column]
        return np.array(words, object)
    return column
