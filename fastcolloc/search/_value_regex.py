"""The regular expressions between a query's quotes, which match whole words, tags or lemmas."""

import re
import unicodedata
import warnings
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from .._util.aliases import Mask
from .._util.arrays import blocks
from .._util.workers import Workers
from ..encoding import Spellings, spell_tokens

_VALUES_A_TASK = 1 << 15
_PLAIN_CHOICES = re.compile(r"(?:[^\\.^$*+?{}\[\]()]|\\[^0-9A-Za-z|\\])*")
_PIECES = re.compile(r"\\.|\[:\^?[a-z]+:\]|\[\^?\]?|\{,(?=[0-9]+\})|.", re.DOTALL)
# RE2's own shorthands know only ASCII. These are Python's.
_UNICODE_CLASSES = {r"\w": r"\pL\pN_", r"\d": r"\p{Nd}", r"\s": r"\pZ\t-\r\x1c-\x1f\x85"}


@dataclass(frozen=True)
class ValueRegex:
    """A regular expression, and the quickest safe way to match it.

    Plain words are looked up. Anything else goes to RE2, inside pyarrow, which takes linear time
    and no GIL. Python's `re` is only for what RE2 has no syntax for, such as a back-reference.
    """

    # As it stands in the query, for messages.
    typed: str
    engine: Literal["lookup", "re2", "re"]
    # For "lookup" the words. Else the expression as typed, and in NFC if that is different.
    expressions: tuple[str, ...]

    def select(self, values: Spellings, workers: Workers, *, are_indexed: bool = False) -> Mask:
        """Which values match. `are_indexed` says that they are distinct, and keep their `table`."""
        selected = np.zeros(len(values), np.bool_)
        if self.engine == "lookup":
            words = spell_tokens(self.expressions)[0]
            if not are_indexed:
                return values.encode(words.table) >= 0
            ids = words.encode(values.table)
            selected[ids[ids >= 0]] = True
            return selected
        parts = list(blocks(len(values), _VALUES_A_TASK))
        for expression in self.expressions:
            if self.engine == "re2":
                found = workers.map(partial(_match_with_re2, expression, values), parts)
            else:
                # In this thread, where Ctrl-C can end a match that backtracks.
                found = map(partial(_match_with_re, expression, values), parts)
            for part, matches in zip(parts, found, strict=True):
                selected[part] |= matches
        return selected


def compile_value_regex(typed: str, *, ignore_case: bool, is_literal: bool) -> ValueRegex:
    """Raises `re.error` for a bad expression."""
    # Text is put in NFC when it is read, but some keyboards and files give another form.
    spellings = dict.fromkeys([typed, unicodedata.normalize("NFC", typed)])
    sources = [re.escape(text) if is_literal else text for text in spellings]
    if not ignore_case and is_literal:
        return ValueRegex(typed, "lookup", tuple(spellings))
    if not ignore_case and all(map(_PLAIN_CHOICES.fullmatch, sources)):
        words = "|".join(sources).replace("\\", "").split("|")
        return ValueRegex(typed, "lookup", tuple(words))
    flags = "(?si)" if ignore_case else "(?s)"
    if all(translated := list(map(_translate_for_re2, sources))):
        anchored = [f"{flags}^(?:{source})$" for source in translated]
        # Unanchored too, or "a)(b" would pass.
        if all(map(_is_valid_in_re2, [*translated, *anchored])):
            return ValueRegex(typed, "re2", tuple(anchored))
    try:
        for source in sources:
            _compile_with_re(source)
    except (OverflowError, RecursionError, ValueError, Warning) as error:
        reason = "its brackets lie too deep" if isinstance(error, RecursionError) else str(error)
        raise re.error(reason) from error
    return ValueRegex(typed, "re", tuple(flags + source for source in sources))


def _compile_with_re(source: str) -> re.Pattern[str]:
    with warnings.catch_warnings():
        # Python only warns of [[:alpha:]], and then takes it for something else.
        warnings.simplefilter("error")
        return re.compile(source)


def _translate_for_re2(source: str) -> str:
    """The expression with Python's meaning in RE2's syntax; empty where RE2 cannot give it."""
    pieces, in_class = [], False
    for piece in _PIECES.findall(source):
        if piece in (r"\b", r"\B", r"\C") or (in_class and piece in (r"\W", r"\D", r"\S")):
            return ""
        if members := _UNICODE_CLASSES.get(piece.lower()):
            piece = members if in_class else f"[{'^' * piece[1].isupper()}{members}]"
        elif piece == "{," and not in_class:
            piece = "{0,"
        elif in_class:
            in_class = piece not in ("]", "[]", "[^]")
        elif piece.startswith("[") and not piece.startswith("[:"):
            in_class = True
        elif piece[0] == "\\" and not piece.isascii():
            piece = piece[1]
        pieces.append(piece)
    return "".join(pieces)


def _is_valid_in_re2(expression: str) -> bool:
    try:
        _match_with_re2(expression, spell_tokens(["a"])[0], slice(0, 1))
    except ValueError:
        return False
    return True


def _match_with_re2(expression: str, values: Spellings, part: slice) -> Mask:
    import pyarrow as pa
    import pyarrow.compute as pc

    size = part.stop - part.start
    buffers = [None, pa.py_buffer(values.offsets[part.start :]), pa.py_buffer(values.text)]
    strings = pa.Array.from_buffers(pa.large_string(), size, buffers)
    bits = pc.match_substring_regex(strings, expression).buffers()[1]
    return np.unpackbits(np.frombuffer(bits, np.uint8), count=size, bitorder="little").view(bool)


def _match_with_re(expression: str, values: Spellings, part: slice) -> Mask:
    matches = map(re.compile(expression).fullmatch, values.strings(part))
    return np.fromiter(map(bool, matches), np.bool_)
