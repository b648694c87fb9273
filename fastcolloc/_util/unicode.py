"""Unicode normalisation that takes linear time on any text."""

import re
import unicodedata
from itertools import groupby

# Combining marks are no word characters. Real text has a handful in a row.
_LONG_RUN = re.compile(r"(?<![^\w\s])[^\w\s]{100,}")


def nfc(text: str) -> str:
    """`unicodedata` orders marks by an insertion sort, whose time is quadratic in a run."""
    if unicodedata.is_normalized("NFC", text):
        return text
    return unicodedata.normalize("NFC", _LONG_RUN.sub(_in_order, text))


def _in_order(run: re.Match[str]) -> str:
    decomposed = "".join(unicodedata.normalize("NFD", character) for character in run[0])
    groups = groupby(decomposed, lambda character: unicodedata.combining(character) > 0)
    return "".join("".join(sorted(group, key=unicodedata.combining)) for _, group in groups)
