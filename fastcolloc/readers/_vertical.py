"""Vertical files, as CWB, Sketch Engine and TreeTagger have them: one token a line."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from .. import encoding as _encoding
from .._kernels.text.breaks import Break
from .._util.aliases import Token
from .._util.errors import Message, Option
from ..encoding import Tokens, is_punctuation
from ._blocks import read_lines
from ._options import ReadOptions
from ._sources import File

# The customary order: word, tag, lemma.
_COLUMNS: dict[str | int | None, int] = {"form": 1, "upos": 2, "xpos": 2, "lemma": 3}
_MARKUP = re.compile(r"<(?:[!?].*|/?([^\W\d][\w.:-]*)(?:[^\S\t].*|/)?)>")
_SENTENCES = {"s", "sentence"}
# What ends a document in the text outside sentences.
_BLOCKS = {"p", "paragraph", "head", "u", "text", "doc"}
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});")


def read_piece(file: File, options: ReadOptions) -> Tokens:
    return Tokens(_documents(_items(file, options)), file.name, verbatim=False)


def _documents(items: Iterator[Token | Break]) -> Iterator[Iterable[Token | Break]]:
    # Lazily, since a file without markup is one document.
    for first in items:
        if first is not Break.DOCUMENT_END:
            yield chain([first], iter(items.__next__, Break.DOCUMENT_END))


def _items(file: File, options: ReadOptions) -> Iterator[Token | Break]:
    token = _COLUMNS.get(options.token) or int(options.token)
    tag = _COLUMNS.get(options.tag) or int(options.tag or 0)
    marks_punctuation = options.text.punctuation != "keep"
    in_sentence = False
    n_columns = 0
    for number, line in enumerate(read_lines(file, options.codec, _encoding.LONGEST_TOKEN), 1):
        stripped = line.strip()
        if not stripped:
            if not in_sentence:
                yield Break.DOCUMENT_END
            continue
        if stripped[0] == "<" and (markup := _MARKUP.fullmatch(stripped)):
            name = (markup[1] or "").lower()
            if name in _SENTENCES or (name in _BLOCKS and not in_sentence):
                in_sentence = name in _SENTENCES and stripped[1] != "/" != stripped[-2]
                yield Break.DOCUMENT_END
            continue
        fields = line.split("\t")
        if not n_columns:
            n_columns = stripped.count("\t") + 1
            if n_columns == 1 and " " in stripped:
                raise file.error(number, "a vertical file has tabs between columns; found spaces")
            if n_columns == 1 and options.tag == "upos":
                tag = 0
        if len(fields) < max(token, tag) or not fields[token - 1].strip():
            missing = tag if token <= len(fields) < tag else token
            raise file.error(
                number,
                Message(
                    f"{stripped[:60]!r} has no column {missing}. Give the columns' numbers with ",
                    Option("token", ...),
                    " and ",
                    Option("tag", ...),
                    ", or ",
                    Option("tag", None),
                    " for no tags",
                ),
            )
        word = _unescaped(fields[token - 1])
        if marks_punctuation and is_punctuation(word):
            yield Break.PUNCTUATION
        elif tag and (label := _unescaped(fields[tag - 1])):
            yield word, label
        else:
            yield word


def _unescaped(field: str) -> str:
    field = field.strip()
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), field) if "&" in field else field
