"""CSV and TSV."""

import ast
import csv
import json
import operator
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, repeat
from typing import Any, NamedTuple

from .. import encoding as _encoding
from .._util import checks
from .._util.errors import Message, Option
from ..encoding import Texts, Tokens
from ._blocks import read_chunks
from ._cells import cells_to_piece, find_column, folded, is_token_list, no_such_column
from ._options import ReadOptions
from ._sources import File

_LINES_SEARCHED = 50
# The largest that the csv module takes on every platform.
_FIELD_SIZE_LIMIT = 2**31 - 1
# The separator of a table with one column, in which no one need have quoted a comma.
_NO_SEPARATOR = "\ufeff"
_CLOSE_QUOTES = Message(
    "Double the quotes inside a cell or, if this file quotes no cells, read it with ",
    Option("quoted", False),
)
_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_NUMPY_ARRAY = re.compile(rf"\[(?:{_STRING})(?:\s+(?:{_STRING}))+\]")


class _Header(NamedTuple):
    last_line: int
    cells: list[str]
    separator: str


def read_piece(file: File, options: ReadOptions) -> Texts | Tokens:
    if options.separator is not None and (
        len(options.separator) > 1 or options.separator in '"\r\n'
    ):
        raise ValueError(
            Message(
                Option("separator"),
                f" must be one character, and no quote or line break; found {options.separator!r}",
            )
        )
    # The limit belongs to the process. It is not put back, since another thread may be reading.
    csv.field_size_limit(max(csv.field_size_limit(), _FIELD_SIZE_LIMIT))
    return cells_to_piece(_cells(file, options), file)


def _cells(file: File, options: ReadOptions) -> Iterator[Any]:
    # Lines before the current row, and where and how long the last short row was.
    before, short = 0, (-1, 0)
    header = None

    def error(cause: str, advice: str = "") -> ValueError:
        return file.error((header.last_line if header else 0) + before + 1, cause, advice)

    def batches() -> Iterator[list[str]]:
        """Watches for a row that never ends. Doing so line by line would slow every file."""
        size, longest = 0, _encoding.LONGEST_LINE
        for batch in _encoding.line_batches(read_chunks(file, options.codec), file.name, longest):
            start = before
            yield batch
            in_one_row = header is not None and before == start
            size = size + sum(map(len, batch)) + len(batch) if in_one_row else 0
            if size > longest + 1:
                raise error(f"the row has more than {longest:,} characters", _CLOSE_QUOTES)

    lines = map(operator.add, chain.from_iterable(batches()), repeat("\n"))
    head: list[str] = []
    for line in lines:
        head.append(line)
        if line.strip():
            break
    else:
        return
    head += islice(lines, _LINES_SEARCHED)
    header, place = _layout(head, file, options)
    width = len(header.cells)
    rows = _reader(chain(head[header.last_line :], lines), header.separator, options, strict=True)
    holds_lists = None
    try:
        for row in rows:
            if len(row) != width or not row[place].strip():
                if not "".join(row).strip() and not (width == 1 and row == [""]):
                    before = rows.line_num
                    continue
                # Two short rows that add up to a whole one are a cell with a bare line break.
                halves = short == (before, width + 1 - len(row))
                if len(row) <= place or halves or "".join(row[width:]).strip():
                    raise error(_uneven(len(row), width, header.separator))
                short = (rows.line_num, len(row)) if len(row) < width else short
            cell = row[place]
            if holds_lists is None and cell.strip():
                holds_lists = _token_list(cell) is not None
            if holds_lists is not False:
                cell = _token_list(cell) if cell.strip() else ""
                if cell is None:
                    raise error(
                        f"{checks.describe(row[place])} is no token list, as those above are"
                    )
            # Joined files repeat their header.
            if row != header.cells or width == 1:
                yield cell
            before = rows.line_num
    except csv.Error as cause:
        raise error(
            f"a quote opens a cell and is not closed at the cell's end ({cause})", _CLOSE_QUOTES
        ) from cause


def _uneven(found: int, width: int, separator: str) -> str:
    return (
        f"the row has {found} cell{'s' * (found != 1)}, but the table has {width} columns. "
        f"A cell that holds {separator!r} or a line break must be in double quotes"
    )


def _reader(lines: Iterable[str], separator: str, options: ReadOptions, *, strict: bool) -> Any:
    quoting = csv.QUOTE_MINIMAL if options.quoted else csv.QUOTE_NONE
    return csv.reader(
        lines,
        delimiter=separator,
        quoting=quoting,  # type: ignore[arg-type]
        skipinitialspace=separator != " ",
        strict=strict,
    )


def _layout(head: list[str], file: File, options: ReadOptions) -> tuple[_Header, int]:
    """The header among the first lines, and the place of the column in it."""
    column = options.column
    separators = options.separator or ("\t,;" if options.find_format(file) == "tsv" else ",\t;")
    tables = [_rows_of(head, separator, options) for separator in separators]
    if isinstance(column, str):
        headers = [header for rows in tables if (header := _header_among(rows, column))]
        if headers:
            header = min(headers, key=lambda header: (header.last_line, -len(header.cells)))
            place = find_column(column, header.cells, file, header.last_line)
            assert place is not None
            if len(header.cells) == 1:
                header = header._replace(separator=_NO_SEPARATOR)
            return header, place
    likely = _first_full_row(tables)
    if not isinstance(column, int):
        hint = ". If it has no header, give the column's number, from 1"
        raise no_such_column(column, [cell.strip() for cell in likely.cells], file, hint)
    if column > len(likely.cells):
        raise file.error(None, f"no column {column}: its rows have {len(likely.cells)}")
    separator = likely.separator if len(likely.cells) > 1 else _NO_SEPARATOR
    return _Header(0, [""] * len(likely.cells), separator), column - 1


def _rows_of(head: list[str], separator: str, options: ReadOptions) -> list[_Header]:
    rows = _reader(head, separator, options, strict=False)
    return [_Header(rows.line_num, cells, separator) for cells in rows]


def _header_among(rows: list[_Header], column: str) -> _Header | None:
    wanted = folded(column)
    named = [i for i, row in enumerate(rows) if row.cells and wanted in map(folded, row.cells)]
    if not named:
        return None
    index = named[0]
    filled = [_n_filled(row) for row in rows]
    # A title may be the column's name and nothing else.
    if (
        named[1:]
        and filled[index] == 1 < filled[named[1]]
        and not any(filled[index + 1 : named[1]])
    ):
        index = named[1]
    # Below two rows as full as itself, it is a record that happens to hold the name.
    if index > 1 and min(filled[index - 2 : index]) >= len(rows[index].cells):
        return None
    return rows[index]


def _n_filled(row: _Header) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _first_full_row(tables: list[list[_Header]]) -> _Header:
    """Under the separator that cuts most rows alike, the first row of the usual width."""

    def evenness(rows: list[_Header]) -> tuple[int, int]:
        widths = [len(row.cells) for row in rows if _n_filled(row)] or [1]
        usual = max(widths, key=widths.count)
        return (widths.count(usual) if usual > 1 else 0), usual

    rows = max(tables, key=lambda rows: evenness(rows)[0])
    usual = [row for row in rows if len(row.cells) == evenness(rows)[1]] or rows
    return next((row for row in usual if 2 * _n_filled(row) > len(row.cells)), usual[0])


def _token_list(cell: str) -> list[Any] | None:
    """The tokens, if the cell is a list of them as JSON, Python or NumPy writes it."""
    cell = cell.strip()
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    # Python would join NumPy's ['a' 'b'] into one string.
    if _NUMPY_ARRAY.fullmatch(cell):
        cell = f"[{','.join(re.findall(_STRING, cell))}]"
    for parse in (json.loads, _python_literal):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            if is_token_list(tokens := parse(cell)):
                return tokens  # type: ignore[no-any-return]
    return None


def _python_literal(cell: str) -> Any:
    # Text such as "[1st]" makes the compiler warn.
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(cell)
