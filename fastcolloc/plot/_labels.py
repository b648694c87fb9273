"""Users' words as Matplotlib text: never maths, and Hangul in a font that has it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from .._util import checks, display
from .._util.aliases import Floats
from .._util.errors import warn

_WIDEST_LABEL = 40
_HANGUL = re.compile("[\u3131-\u318e\uac00-\ud7a3]")
_JAMO = re.compile("[\u1100-\u11ff]")
_PREFERRED_FONTS = (
    "Noto Sans CJK KR",
    "Noto Sans KR",
    "Apple SD Gothic Neo",
    "Malgun Gothic",
    "NanumGothic",
    "AppleGothic",
)


def prepare_labels(texts: Iterable[str]) -> tuple[list[str], dict[str, Any]]:
    """What to draw for these texts, and the text properties to draw it with."""
    matplotlib = checks.import_extra("matplotlib", "plot")
    labels = [display.shorten(_readable(text), _WIDEST_LABEL) for text in texts]
    style: dict[str, Any] = {"parse_math": False, "usetex": False}
    if hangul := set(_HANGUL.findall("".join(labels))):
        if font := _font_with(hangul):
            style["fontfamily"] = [*matplotlib.rcParams["font.family"], font]
        else:
            warn(
                "no installed font has Hangul, so it is drawn as boxes. Install Noto Sans KR or "
                "NanumGothic (on Debian, Ubuntu and Colab: apt install fonts-nanum)",
            )
            # Or Matplotlib would warn again for each syllable.
            labels = [_HANGUL.sub("□", label) for label in labels]
    return labels, style


def measure_widths(labels: Iterable[str], style: dict[str, Any]) -> Floats:
    """How wide each label is when drawn in this style, in font sizes."""
    fonts = checks.import_extra("matplotlib.font_manager", "plot")
    font = fonts.FontProperties(family=style.get("fontfamily"), size=1)
    outlines = checks.import_extra("matplotlib.textpath", "plot").text_to_path
    sizes = (outlines.get_text_width_height_descent(label, font, False) for label in labels)
    return np.array([size[0] for size in sizes], np.float64)


def _readable(text: str) -> str:
    return _JAMO.sub(_as_letter, unicodedata.normalize("NFC", display.printable(text)))


def _as_letter(jamo: re.Match[str]) -> str:
    """Kiwi spells the ending ㄴ as the final of a syllable, which few fonts can draw alone."""
    with suppress(KeyError):
        return unicodedata.lookup(f"HANGUL LETTER {unicodedata.name(jamo[0]).split()[-1]}")
    return jamo[0]


def _font_with(characters: set[str]) -> str | None:
    fonts = checks.import_extra("matplotlib.font_manager", "plot")
    for entry in _installed(fonts):
        # The "last resort" fonts have a box for every character.
        if "lastresort" not in entry.name.replace(" ", "").lower():
            with suppress(OSError, RuntimeError):
                font = fonts.get_font(entry.fname)
                if all(font.get_char_index(ord(character)) for character in characters):
                    return str(entry.name)
    return None


def _installed(fonts: Any) -> Iterator[Any]:
    """The fonts that Matplotlib has listed, the best first, and then any installed since."""
    listed = fonts.fontManager.ttflist
    ranks = {name: rank for rank, name in enumerate(_PREFERRED_FONTS)}

    def best_first(entries: list[Any]) -> list[Any]:
        return sorted(entries, key=lambda entry: (ranks.get(entry.name, len(ranks)), entry.name))

    yield from best_first(listed)
    n_listed = len(listed)
    for path in set(fonts.findSystemFonts()) - {entry.fname for entry in listed}:
        with suppress(OSError, RuntimeError, ValueError):
            fonts.fontManager.addfont(path)
    yield from best_first(listed[n_listed:])
