"""Users' words on a terminal: aligned by their width, and never a control sequence."""

import re
import unicodedata
from collections.abc import Sequence

GAP = "·"
# Controls, lone surrogates, line separators, and the marks that reorder a line.
_UNSAFE = [
    *range(0x20),
    *range(0x7F, 0xA0),
    *range(0x2028, 0x202F),
    *range(0x2066, 0x206A),
    *range(0xD800, 0xE000),
]
_ESCAPES = {code: chr(code).encode("unicode_escape").decode() for code in _UNSAFE}
_UNSAFE_IN_JSON = re.compile(f"[{''.join(chr(code) for code in _UNSAFE if code >= 0x20)}]")


def printable(text: str) -> str:
    """The text with whatever a terminal would act on spelt as a Python escape."""
    return text if text.isprintable() else text.translate(_ESCAPES)


def for_json(lines: str) -> str:
    """Lines of JSON with those characters as JSON escapes, which lose nothing."""
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", lines)


def width(text: str) -> int:
    """Terminal columns: two for Hangul and other wide characters, none for marks."""
    return len(text) if text.isascii() else sum(map(_character_width, text))


def shortened(text: str, columns: int) -> str:
    if width(text) <= columns:
        return text
    text = text[:columns]
    while width(text) >= columns:
        text = text[:-1]
    return text + "…"


def aligned(rows: Sequence[Sequence[str]], to_right: Sequence[bool]) -> list[str]:
    """Lines in which the cells of each column line up."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, columns: int, right: bool) -> str:
        padding = " " * (columns - width(cell))
        return padding + cell if right else cell + padding

    return ["  ".join(map(padded, row, widths, to_right)).rstrip() for row in rows]


def _character_width(character: str) -> int:
    # Vowels and finals of decomposed Hangul are drawn inside the syllable's first letter.
    if unicodedata.category(character) in ("Mn", "Me", "Cf") or "\u1160" <= character <= "\u11ff":
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
