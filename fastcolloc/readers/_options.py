"""The options of `read`, checked, and the format that each file has."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from .._util import checks
from .._util.errors import Message, Option
from ..encoding import TextOptions, Tokenizer, parse_text_options
from ._decode import find_compression, parse_encoding
from ._sources import File

# Each format, and the options that mean something for it.
FORMATS = {
    "text": ("document", "tokenizer"),
    "tagged": ("document", "separator"),
    "csv": ("column", "header", "cells", "separator", "quoted", "tokenizer"),
    "tsv": ("column", "header", "cells", "separator", "quoted", "tokenizer"),
    "jsonl": ("column", "cells", "tokenizer"),
    "parquet": ("column", "cells", "tokenizer"),
    "conllu": ("token", "tag"),
    "vertical": ("token", "tag", "separator"),
}
_EXTENSIONS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".conllu": "conllu",
    ".conllup": "conllu",
    ".cupt": "conllu",
    ".conll": "conllu",
    ".conllx": "conllu",
    ".vrt": "vertical",
    ".vert": "vertical",
}


@dataclass(frozen=True)
class ReadOptions:
    """They pickle, provided that the tokenizer does. `text` is for the encoder."""

    text: TextOptions
    format: str | None
    document: str
    codec: str
    columns: tuple[str | int, ...]
    header: int | str | None
    cells: str
    separator: str | None
    quoted: bool
    token: str | int
    tag: str | int | None

    def find_format(self, file: File) -> str:
        return self.format or _infer_format(file, self.columns)


def parse_read_options(
    files: Sequence[File],
    *,
    format: str | None = None,
    document: str = "line",
    encoding: str = "utf-8-sig",
    column: str | int | Sequence[str] | Sequence[int] | None = None,
    header: int | str | None = "infer",
    cells: str = "infer",
    separator: str | None = None,
    quoted: bool = True,
    token: str | int = "form",
    tag: str | int | None = "upos",
    tokenizer: Tokenizer = "words",
    lowercase: bool | None = None,
    punctuation: str = "gap",
    keep_text: bool = False,
    workers: int | None = None,
) -> ReadOptions:
    """Check the options for these files. `workers` is the number of Kiwi's threads."""
    if format is not None:
        checks.choice("format", format, FORMATS)
    checks.choice("document", document, ("line", "sentence", "paragraph", "file"))
    columns = _parse_columns(column)
    header = _parse_header(header, columns)
    checks.choice("cells", cells, ("infer", "text", "tokens"))
    if not (separator is None or (isinstance(separator, str) and separator)):
        raise TypeError(f"separator must be a character; found {checks.describe(separator)}")
    token = _field("token", token, ("form", "lemma"))
    tag = None if tag is None else _field("tag", tag, ("upos", "xpos"))

    formats = {format or _infer_format(file, columns): file for file in reversed(files)}
    usable = {option for name in formats for option in FORMATS[name]}
    given = {
        "document": document not in ("line", "sentence"),
        "column": bool(columns),
        "header": header != "infer",
        "cells": cells != "infer",
        "separator": separator is not None,
        "quoted": not checks.flag("quoted", quoted),
        "token": token != "form",
        "tag": tag != "upos",
        "tokenizer": tokenizer not in ("words", "whitespace"),
    }
    for option, is_given in given.items():
        if is_given and option not in usable and formats:
            name, file = formats.popitem()
            served = [repr(other) for other, options in FORMATS.items() if option in options]
            raise ValueError(
                Message(
                    Option(option, ...),
                    f" is for the formats {', '.join(served)}, but {file.name} is read as "
                    f"{name!r}. Leave it out, or name the format with ",
                    Option("format", ...),
                )
            )

    separated = {name for name in formats if "separator" in FORMATS[name]}
    if separated == {"vertical"} and separator not in (None, " ", "\t"):
        advice = f" must be a space or a tab in a vertical file; found {separator!r}"
        raise ValueError(Message(Option("separator"), advice))

    if document == "sentence" and "tagged" in formats:
        advice = " cannot split tagged text. Put a sentence on each line, and leave it out"
        raise ValueError(Message(Option("document", document), advice))
    split = document if document == "sentence" else None
    if formats and "tokenizer" not in usable:
        text = TextOptions(
            tokenizer="whitespace",
            lowercase=lowercase is not None and checks.flag("lowercase", lowercase),
            punctuation=checks.choice("punctuation", punctuation, ("gap", "drop", "keep")),
            tag_separator=_tag_separator(separator) if format == "tagged" else None,
            keep_text=checks.flag("keep_text", keep_text),
            split=split,
        )
    else:
        text = parse_text_options(
            tokenizer, lowercase, punctuation, workers, keep_text=keep_text, split=split
        )
    codec = parse_encoding(encoding)
    return ReadOptions(
        text, format, document, codec, columns, header, cells, separator, quoted, token, tag
    )


def _parse_columns(column: object) -> tuple[str | int, ...]:
    if column is None:
        return ()
    is_one = isinstance(column, str | bytes | Set) or not isinstance(column, Iterable)
    columns = tuple(
        str(one) if isinstance(one, str) else _column_number("column", one, "a column's name")
        for one in ([column] if is_one else column)  # type: ignore[attr-defined]
    )
    if not columns:
        raise ValueError(Message(Option("column"), " is an empty list; name at least one"))
    if len(set(map(type, columns))) > 1:
        advice = f" must be all names or all numbers; found {list(columns)}"
        raise TypeError(Message(Option("column"), advice))
    return columns


def _parse_header(header: object, columns: tuple[str | int, ...]) -> int | str | None:
    if header is None:
        if not (columns and isinstance(columns[0], int)):
            advice = " needs the column's number, from 1, as in "
            raise ValueError(Message(Option("header", None), advice, Option("column", 2)))
        return None
    if isinstance(header, str) and header == "infer":
        return header
    if not checks.is_integer(header):
        advice = f" must be a line's number, None or 'infer'; found {checks.describe(header)}"
        raise TypeError(Message(Option("header"), advice))
    return checks.integer("header", header, 1)


def _infer_format(file: File, columns: tuple[str | int, ...]) -> str:
    extensions = file.extensions[:-1] if find_compression(file) else file.extensions
    # Spreadsheets save tab-separated tables as .txt, and standard input has no name.
    return _EXTENSIONS.get("".join(extensions[-1:]), "csv" if columns else "text")


def _field(name: str, value: object, known: Sequence[str]) -> str | int:
    if isinstance(value, str):
        return checks.choice(name, value, known)
    return _column_number(name, value, " or ".join(map(repr, known)))


def _column_number(name: str, value: object, other: str) -> int:
    if not checks.is_integer(value):
        raise TypeError(
            f"{name} must be {other}, or a column's number; found {checks.describe(value)}"
        )
    return checks.integer(name, value, 1)


def _tag_separator(separator: str | None) -> str:
    if separator is not None and separator.split() != [separator]:
        raise ValueError(
            Message(
                Option("separator"),
                f" must hold no white space, which divides tokens; found {separator!r}. For one "
                "token a line, use ",
                Option("format", "vertical"),
            )
        )
    return separator or "/"
