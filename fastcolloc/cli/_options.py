"""The options, in groups. Each has the name of the library's argument that it stands for."""

import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Collection
from typing import Any

from .._util.errors import Option
from ..analysis import POLICIES
from ..encoding import CLEANER_NAMES
from ..readers import FORMATS

READING = (
    "format",
    "document",
    "encoding",
    "column",
    "header",
    "cells",
    "sheet",
    "separator",
    "joiner",
    "quoted",
    "token",
    "tag",
    "tokenizer",
    "lowercase",
    "punctuation",
    "clean",
    "keep_text",
)
RUNNING = ("workers", "progress")
COUNTING = (*RUNNING, "memory")
GROUPING = ("by", "every")


def given(args: Namespace, *names: str, **defaults: Any) -> dict[str, Any]:
    """Those of these options that were given, as keyword arguments, over any defaults."""
    return defaults | {name: getattr(args, name) for name in names if name in args}


def flag(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"


def spell_as_flag(known: Collection[str], option: Option) -> str:
    """An argument of the library as it is typed in a shell, if this subcommand has it."""
    if option.name not in known:
        return str(option)
    match option.value:
        case False:
            return flag(f"no_{option.name}")
        case None:
            return f"{flag(option.name)} none"
        case (low, high):
            return f"{flag(option.name)} {low}{'-' if option.name == 'n' else ','}{high}"
        case value if value is not ... and value is not True:
            return f"{flag(option.name)} {value!r}"
    return flag(option.name)


def reading(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        default=[],
        metavar="FILES",
        help="files, folders, globs or URLs, or one saved corpus; standard input by default",
    )
    add = parser.add_argument_group("reading").add_argument
    add("--format", choices=FORMATS, help="by default, the extension tells")
    add(
        "--document",
        choices=("line", "sentence", "paragraph", "file"),
        help="what a document of text is (line); hard-wrapped books want paragraph or file",
    )
    add("--encoding", metavar="NAME", help="such as cp949 or utf-16 (utf-8)")
    add(
        "--column",
        type=_name_or_number,
        action="append",
        metavar="NAME",
        help="the column that holds the text, or its number from 1; may be repeated",
    )
    add(
        "--header",
        type=_name_number_or_none,
        metavar="LINE",
        help="of a table, from 1, or none (infer)",
    )
    add("--cells", choices=("infer", "text", "tokens"), help="what a table's cells hold (infer)")
    add("--sheet", metavar="NAME", help="of a workbook, or its number from 1 (the first)")
    add("--separator", type=_character, metavar="CHAR", help="between form and tag, or cells")
    add("--joiner", metavar="CHAR", help="between the morphemes of a tagged token, such as +")
    add("--no-quoted", dest="quoted", action="store_false", help="a table's quotes are only text")
    add("--token", type=_name_or_number, metavar="FIELD", help="form, lemma or a number (form)")
    add(
        "--tag",
        type=_name_number_or_none,
        metavar="FIELD",
        help="upos, xpos, none or a number (upos)",
    )
    add(
        "--tokenizer",
        choices=("words", "whitespace", "characters", "kiwi"),
        help="kiwi is for Korean, characters for Chinese (words)",
    )
    add("--lowercase", action=BooleanOptionalAction, help="on for the tokenizer words")
    add("--punctuation", choices=("gap", "drop", "keep"), help="what it becomes (gap)")
    add(
        "--clean",
        type=_words,
        action="extend",
        metavar="A,B",
        help=f"cleaners to apply in turn: {', '.join(CLEANER_NAMES)}",
    )
    add("--keep-text", action="store_true", help="to show phrases and lines as they were written")
    add("--workers", type=int, metavar="N", help="threads (all cores)")
    add("--progress", action=BooleanOptionalAction, help="on for long work on a terminal")


def memory(parser: ArgumentParser) -> None:
    parser.add_argument("--memory", metavar="SIZE", help="working memory of a count, such as 2GB")


def scheduler(parser: ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="read and count on a Dask cluster")


def ngrams(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("n-grams").add_argument
    add("-n", type=parse_lengths, help="a length or a range of them, such as 2-5 (2)")
    add("--min-count", type=int, metavar="N", help="the fewest occurrences (5)")
    add("--min-df", type=int, metavar="N", help="the fewest documents (1)")
    scoring(add)
    filters(parser)


def filters(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("filters").add_argument
    word_filters(add)
    add("--pattern", metavar="QUERY", help="keep the rows that this CQL query matches whole")
    add("--maximal", action="store_true", help="leave out fragments of longer rows")


def scoring(add: Callable[..., object]) -> None:
    add("--measure", metavar="NAME", help="such as pmi or log_likelihood (npmi)")
    add("--base", type=float, help="of the measure's logarithm (2)")
    add("--min-score", type=float, metavar="X", help="the lowest score")
    add("--top", type=int, metavar="N", help="keep only the best N")


def word_filters(add: Callable[..., object]) -> None:
    add("--stopwords", metavar="FILE", help="UTF-8 list of words that may not start or end a row")
    word_list(add, "--include", "keep the rows that hold any of these words")
    word_list(add, "--exclude", "leave out the rows that hold any of these words")
    add("--tags", action="append", metavar="PATTERN", help="such as 'ADJ NOUN'; may be repeated")


def word_list(add: Callable[..., object], name: str, description: str) -> None:
    add(name, type=_words, action="extend", metavar="A,B", help=description)


def pair_window(add: Callable[..., object]) -> None:
    add("--window", type=_window, help="tokens on each side, LEFT,RIGHT or document (5)")
    add("--weights", type=_weights, help="flat, harmonic, linear or such as 1,0.5 (flat)")


def groups(*, required: bool = False) -> Callable[[ArgumentParser], None]:
    def declare(parser: ArgumentParser) -> None:
        add = parser.add_argument_group("groups").add_argument
        add("--by", required=required, metavar="NAME", help="a metadata column, source or document")
        add(
            "--every",
            type=_number_or_period,
            metavar="BIN",
            help="a number, such as 10 for decades; or day, week, month, quarter or year",
        )

    return declare


def node(parser: ArgumentParser) -> None:
    parser.add_argument("node", metavar="WORD", help="a word, or a phrase in quotes")
    parser.add_argument("--window", type=_window, help="tokens on each side, or LEFT,RIGHT (5)")
    parser.add_argument("--top", type=int, metavar="N", help="keep only the first N")


def collocates(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--measure", metavar="NAME", help="such as pmi or log_likelihood (log_dice)")
    add("--base", type=float, help="of the measure's logarithm (2)")
    add("--min-count", type=int, metavar="N", help="the fewest occurrences near WORD (3)")


def pairs(*, min_count: int, smoothing: float) -> Callable[[ArgumentParser], None]:
    def declare(parser: ArgumentParser) -> None:
        add = parser.add_argument_group("pairs").add_argument
        pair_window(add)
        add(
            "--min-count",
            type=int,
            default=min_count,
            metavar="N",
            help=f"drop words seen fewer times ({min_count})",
        )
        add("--max-vocabulary", type=int, metavar="N", help="keep only the N commonest words")
        add("--smoothing", type=float, metavar="X", help=f"of context counts ({smoothing})")
        add("--shift", type=float, metavar="K", help="take log(K) from each score (1)")

    return declare


def ppmi(parser: ArgumentParser) -> None:
    parser.add_argument("--base", type=float, help="of the logarithm (2)")


def vectors(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("vectors").add_argument
    add("--dim", type=int, metavar="N", help="the length of a vector (300)")
    add("--power", type=float, metavar="X", help="of the singular values, from 0 to 1 (0)")
    add("--seed", type=int, metavar="N", help="of the SVD's random start (0)")


def merging(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("merging").add_argument
    add(
        "--phrases",
        metavar="FILE",
        help="UTF-8 list with one phrase a line, the best first; by default they are learnt",
    )
    add("--policy", choices=POLICIES, help="which of two overlapping phrases wins (best)")
    add("--delimiter", metavar="TEXT", help="between a phrase's words (_)")
    add("--merged-tag", metavar="TAG", help="last, first, or a tag for every merged word (last)")


def output(description: str, *, required: bool = False) -> Callable[[ArgumentParser], object]:
    return lambda parser: parser.add_argument(
        "-o", "--output", default=None, required=required, metavar="PATH", help=description
    )


def picture(parser: ArgumentParser) -> None:
    parser.add_argument("--plot", choices=("bars", "network"), help="the kind of picture (bars)")
    parser.add_argument("--hide-tags", action="store_true", help="leave them out of a picture")


def _name_or_number(text: str) -> str | int:
    return int(text) if text.isdecimal() else text


def _name_number_or_none(text: str) -> str | int | None:
    return None if text.lower() == "none" else _name_or_number(text)


def _number_or_period(text: str) -> int | float | str:
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        return text


def _character(text: str) -> str:
    return "\t" if text.lower() in ("\\t", "tab") else text


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split() or [text]


def parse_lengths(text: str) -> int | tuple[int, int]:
    if match := re.fullmatch(r"\s*(\d+)\s*(?:[-–]\s*(\d+)\s*)?", text):
        return (int(match[1]), int(match[2])) if match[2] else int(match[1])
    raise ArgumentTypeError(f"must be like 2 or 2-5; found {text!r}")


def _window(text: str) -> int | tuple[int, int] | str:
    if match := re.fullmatch(r"\s*(\d+)\s*(?:,\s*(\d+)\s*)?", text):
        return (int(match[1]), int(match[2])) if match[2] else int(match[1])
    if text == "document":
        return text
    raise ArgumentTypeError(f"must be like 5 or 0,3; found {text!r}")


def _weights(text: str) -> str | list[float]:
    try:
        return [float(weight) for weight in text.split(",")]
    except ValueError:
        return text
