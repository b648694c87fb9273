"""CoNLL-U, the format of Universal Dependencies: https://universaldependencies.org/format.html"""

import re
from collections.abc import Iterator

from .. import encoding as _encoding
from .._kernels.text.breaks import Break
from .._util.aliases import Token
from .._util.errors import Message, Option
from ..encoding import Tokens, is_punctuation
from ._blocks import read_lines
from ._options import ReadOptions
from ._sources import File

_PLACES = {"form": 1, "lemma": 2, "upos": 3, "xpos": 4}
_N_FIELDS = 10
_UNSPECIFIED = "_"
# A multiword token, whose words follow it, or an empty node, which is not in the text.
_NO_WORD = re.compile(r"\d+[-.]\d+")


def read_piece(file: File, options: ReadOptions) -> Tokens:
    if isinstance(options.token, int) or isinstance(options.tag, int):
        raise file.error(
            None,
            Message(
                "CoNLL-U's columns go by name: ",
                Option("token", "form"),
                " or 'lemma', and ",
                Option("tag", "upos"),
                ", 'xpos' or None",
            ),
        )
    sentences = _sentences(file, options, options.token, options.tag)
    return Tokens(sentences, file.name, verbatim=False)


def _sentences(
    file: File, options: ReadOptions, token: str, tag: str | None
) -> Iterator[list[Token | Break]]:
    token_place, tag_place = _PLACES[token], _PLACES[tag] if tag else None
    marks_punctuation = options.text.punctuation != "keep"
    sentence: list[Token | Break] = []
    any_specified = any_unspecified = False
    for number, line in enumerate(read_lines(file, options.codec, _encoding.LONGEST_TOKEN), 1):
        line = line.strip()
        if line.startswith("#"):
            continue
        fields = line.split("\t")
        if sentence and (not line or fields[0] == "1"):
            yield sentence
            sentence = []
        if not line:
            continue
        if len(fields) != _N_FIELDS or "" in fields[1:5]:
            raise file.error(
                number,
                Message(
                    f"a word of CoNLL-U has {_N_FIELDS} fields with tabs between them, none "
                    f"empty; found {sum(map(bool, fields))}. For other columns, use ",
                    Option("format", "vertical"),
                ),
            )
        if not fields[0].isdecimal():
            if _NO_WORD.fullmatch(fields[0]):
                continue
            raise file.error(number, f"an ID is like 3, 3-4 or 3.1; found {fields[0][:30]!r}")
        form, upos, word = fields[1], fields[3], fields[token_place]
        if word == _UNSPECIFIED != form:
            word, any_unspecified = form, True
        else:
            any_specified = True
        if marks_punctuation and (
            is_punctuation(form) if upos == _UNSPECIFIED else upos == "PUNCT"
        ):
            sentence.append(Break.PUNCTUATION)
        elif tag_place is None or fields[tag_place] == _UNSPECIFIED:
            sentence.append(word)
        else:
            sentence.append((word, fields[tag_place]))
    if any_unspecified and not any_specified:
        raise file.error(None, Message("it has no lemmas. Read it with ", Option("token", "form")))
    if sentence:
        yield sentence
