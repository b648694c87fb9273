"""The words in the text of a stop list, in the forms in which such lists are published."""

import csv
import json
import re
from contextlib import suppress

# Snowball's lists have comments after a bar. A hashtag is a word, and so is either mark in a
# list of punctuation, where no letter follows it.
_COMMENT_MARK = re.compile(r"(?<!\S)(?:#+\s|##|\|)")
_LETTER = re.compile(r"[^\W_]")
_QUOTED_CELLS = {
    quote: re.compile(rf"(?:{quote}(?:[^{quote}]|{quote}{quote})*+{quote}(?:, *+|$))++")
    for quote in "\"'"
}


def parse_stop_list(text: str) -> list[str]:
    """Words with line breaks, spaces or commas between them, perhaps in quotes; or a JSON array."""
    text = text.replace("\ufeff", "")
    with suppress(ValueError, RecursionError):
        listed = json.loads(text)
        if isinstance(listed, list) and all(isinstance(word, str) for word in listed):
            return listed
    return [word for line in text.splitlines() for word in _split_line(line)]


def _split_line(line: str) -> list[str]:
    if (cells := _split_quoted(line.strip())) is not None:
        return cells
    if (mark := _COMMENT_MARK.search(line)) and _LETTER.search(line, mark.end()):
        line = line[: mark.start()]
    if (cells := _split_quoted(line.strip())) is not None:
        return cells
    # "the, of, and" is a list too, and "," and "1,000" may be words.
    words = line.split()
    return words + [part for word in words if "," in word for part in word.split(",") if part]


def _split_quoted(line: str) -> list[str] | None:
    quote = line[:1]
    if quote not in _QUOTED_CELLS or not _QUOTED_CELLS[quote].fullmatch(line):
        return None
    cells = list(filter(None, next(csv.reader([line], quotechar=quote, skipinitialspace=True))))
    # A word alone on its line may also have quotes in it, such as 'n' or a treebank's ''.
    return [*cells, line] if len(cells) <= 1 and "," not in line else cells
