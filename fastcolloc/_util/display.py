"""Users' words on a terminal: aligned by their width, and never a control sequence."""

import re
import unicodedata
from collections.abc import Sequence

GAP = "·"
_PICTOGRAPH = "[\u2190-\u2bff\U0001f000-\U0001faff]"
# Several characters that are drawn as one emoji: a flag, or one with a selector, a skin tone, or
# others joined to it.
_EMOJI_SEQUENCE = re.compile(
    f"[\U0001f1e6-\U0001f1ff]{{2}}"
    f"|{_PICTOGRAPH}(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d{_PICTOGRAPH})+"
)
# What a terminal would act on, or what would make a file invalid.
UNSAFE = [
    *range(0x20),  # controls
    *range(0x7F, 0xA0),
    0x061C,  # marks that change the direction of a line, and line separators
    0x200E,
    0x200F,
    *range(0x2028, 0x202F),
    *range(0x2066, 0x2070),
    *range(0xD800, 0xE000),  # lone surrogates, which UTF-8 cannot hold
    *range(0xFFF9, 0xFFFC),  # marks that hide the text between them
    *range(0xFDD0, 0xFDF0),  # noncharacters, of which XML forbids some
    *(plane + last for plane in range(0, 0x110000, 0x10000) for last in (0xFFFE, 0xFFFF)),
]
_ESCAPES = {code: chr(code).encode("unicode_escape").decode() for code in UNSAFE}


def printable(text: str) -> str:
    """The text with whatever a terminal would act on spelt as a Python escape."""
    return text if text.isprintable() else text.translate(_ESCAPES)


def width(text: str) -> int:
    """Terminal columns: two for Hangul and other wide characters, none for marks."""
    if text.isascii():
        return len(text)
    return sum(map(_character_width, _EMOJI_SEQUENCE.sub("😀", text)))


def shorten(text: str, columns: int) -> str:
    if width(text) <= columns:
        return text
    text = text[:columns]
    while width(text) >= columns:
        text = text[:-1]
    return text + "…"


def align_columns(rows: Sequence[Sequence[str]], to_right: Sequence[bool]) -> list[str]:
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
