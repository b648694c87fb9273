"""JSON Lines: one object a line."""

import json
from collections.abc import Iterator
from typing import Any

from .. import encoding as _encoding
from .._util import checks
from ..encoding import Texts, Tokens
from ._blocks import read_lines
from ._cells import cells_to_piece, find_column, is_token_list, no_such_column
from ._options import ReadOptions
from ._sources import File

_ONE_A_LINE = "JSON Lines has one whole {...} a line, with no [ ] around them and no commas between"
_MOST_KEYS_REMEMBERED = 1000


def read_piece(file: File, options: ReadOptions) -> Texts | Tokens:
    return cells_to_piece(_cells(file, options), file)


def _cells(file: File, options: ReadOptions) -> Iterator[Any]:
    # `decode` is slower: it skips the spaces around each line with a regex.
    decode = json.JSONDecoder(strict=False, parse_constant=lambda _: None).raw_decode
    column = key = options.column
    kind: type | None = None
    found = False
    other_keys: dict[str, None] | None = None
    lines = map(str.strip, read_lines(file, options.codec, _encoding.LONGEST_LINE))
    for number, line in enumerate(lines, 1):
        try:
            record, end = decode(line)
        except (ValueError, RecursionError) as error:
            if not line:
                continue
            cause = getattr(error, "msg", str(error)).removesuffix(" at")
            raise file.error(number, f"it is not JSON ({cause}). {_ONE_A_LINE}") from error
        if end < len(line):
            raise file.error(number, f"it is not JSON (more follows a value). {_ONE_A_LINE}")
        if type(record) is not dict:
            raise file.error(number, f"found {checks.describe(record)}. {_ONE_A_LINE}")
        if column in record:
            key = column
        elif key not in record:
            if not isinstance(column, str):
                raise no_such_column(column, list(record), file)
            place = find_column(column, list(record), file, number)
            if place is None:
                # Some writers leave out a key whose value is missing.
                if len(other_keys := other_keys or {}) < _MOST_KEYS_REMEMBERED:
                    other_keys |= dict.fromkeys(record)
                yield ""
                continue
            key = list(record)[place]
        found = True
        cell = record[key]
        if type(cell) is not str or kind is not str:
            cell = _checked(cell, kind, file, number)
            kind = kind if cell == "" else type(cell)
        yield cell
    if other_keys is not None and not found:
        raise no_such_column(column, list(other_keys), file)


def _checked(cell: Any, kind: type | None, file: File, number: int) -> Any:
    if cell is None or cell == "" or cell == []:
        return ""
    # A review that reads 10 may have been exported as a number.
    if type(cell) in (int, float):
        cell = str(cell)
    if not (isinstance(cell, str) or is_token_list(cell)):
        raise file.error(
            number, f"the column holds {checks.describe(cell)}, which is no text or token list"
        )
    if kind not in (None, type(cell)):
        above = "texts" if kind is str else "token lists"
        raise file.error(number, f"the column holds {checks.describe(cell)}, but {above} above")
    return cell
