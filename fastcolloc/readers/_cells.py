"""What CSV, JSON Lines and Parquet share: finding a column, and reading its cells."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any

from .._util.errors import Message, Option
from ..encoding import Texts, Tokens
from ._sources import File

_MOST_COLUMNS_LISTED = 40
# A longer cell is no name, and could take quadratic time to normalise.
_LONGEST_NAME = 1000
_PLAIN_TOKENS = {str, type(None)}


def folded(name: str) -> str:
    """A column's name without its case and spaces."""
    if len(name) > _LONGEST_NAME:
        return name
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def find_column(column: str, names: Sequence[str], file: File, line: int | None) -> int | None:
    """Where the column is among these. Its exact spelling wins over others."""
    wanted = folded(column)
    alike = [place for place, name in enumerate(names) if folded(name) == wanted]
    places = [place for place in alike if names[place] == column] or alike
    if len(places) > 1:
        found = " and ".join(f"{names[place]!r} (number {place + 1})" for place in places)
        raise file.error(
            line,
            Message(
                Option("column", column), f" could be {found}. Spell one exactly, or rename it"
            ),
        )
    return places[0] if places else None


def no_such_column(column: object, names: Sequence[str], file: File, hint: str = "") -> ValueError:
    shown = [repr(name if len(name) <= 60 else f"{name[:60]}…") for name in names]
    if len(shown) > _MOST_COLUMNS_LISTED:
        shown[_MOST_COLUMNS_LISTED:] = [f"and {len(names) - _MOST_COLUMNS_LISTED:,} more"]
    problem = (
        Message("name the text's column with ", Option("column", ...))
        if column is None
        else f"no column {column!r}"
    )
    return file.error(
        None, Message(problem, f"; its columns are {', '.join(shown) or 'none'}{hint}")
    )


def is_token_list(cell: object) -> bool:
    return isinstance(cell, list) and (
        _PLAIN_TOKENS.issuperset(map(type, cell)) or all(map(_is_token, cell))
    )


def _is_token(token: object) -> bool:
    match token:
        case None | str() | [str(), str()]:
            return True
    return False


def cells_to_piece(cells: Iterator[Any], file: File) -> Texts | Tokens:
    """Cells are all texts or all token lists, but for "", which is a missing value in both."""
    n_missing = 0
    for first in cells:
        if first != "":
            rest: Iterable[Any] = chain(repeat("", n_missing), [first], cells)
            if isinstance(first, str):
                return Texts(rest, file.name)
            return Tokens((cell or [] for cell in rest), file.name)
        n_missing += 1
    return Texts(repeat("", n_missing), file.name)
