"""Results to a terminal, a pipe or a file; and messages to standard error."""

import importlib
import os
import re
import sys
from argparse import Namespace
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import BinaryIO

import numpy as np

from .. import plot
from .._util import checks, display
from .._util.arrays import blocks
from .._util.files import COMPRESSIONS, replacing
from ..analysis._concordance import Concordance
from ..corpus import Corpus
from ..counts import Ranking, _export
from ..readers._sources import list_files

TABLES = {
    ".csv": _export.write_csv,
    ".tsv": _export.write_tsv,
    ".jsonl": _export.write_jsonl,
    ".parquet": _export.write_parquet,
}
PICTURES = (".png", ".svg", ".pdf")

_LINES_AT_A_TIME = 4096
_SPACE = re.compile(r"\s")


def say(message: str) -> None:
    print(f"fastcolloc: {display.printable(message)}", file=sys.stderr)


def find_extension(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def check(args: Namespace, extensions: Collection[str] | None = None) -> None:
    """Refuse, before the long part, an output that could not or should not be written."""
    extension = find_extension(args.output or "")
    if "plot" in args and extension not in PICTURES:
        raise ValueError(f"--plot needs -o with a name that ends with {', '.join(PICTURES)}")
    if args.output is None:
        return
    if extensions is not None and extension not in extensions:
        raise ValueError(f"-o must end with one of {', '.join(extensions)}; found {args.output!r}")
    if extension in PICTURES:
        checks.import_extra("matplotlib", "plot")
    if extension == ".parquet":
        checks.import_extra("pyarrow.parquet", "frames")
    check_writable(args, args.output)


def check_writable(args: Namespace, path: str) -> None:
    path = os.path.expanduser(path)
    if os.path.isdir(path):
        raise ValueError(f"cannot write {path}: it is a folder. Name a file")
    if not os.path.isdir(folder := os.path.dirname(path) or "."):
        raise ValueError(f"cannot write {path}: there is no folder {folder}. Make it first")
    if os.path.isfile(path):
        lists = [getattr(args, name) for name in ("stopwords", "phrases") if name in args]
        names = (file.name for source in [*args.files, *lists] for file in list_files(source))
        if any(os.path.isfile(name) and os.path.samefile(name, path) for name in names):
            raise ValueError(f"cannot write {path}: it is among the files to read. Name another")


def write_ranking(ranking: Ranking, args: Namespace) -> None:
    if find_extension(args.output or "") not in PICTURES:
        _write_table(ranking, ranking._parts(), args)
    elif not len(ranking):
        raise ValueError(f"there is nothing to draw, so {args.output} was not written")
    else:
        checks.import_extra("matplotlib", "plot").use("agg")
        draw = getattr(plot, getattr(args, "plot", "bars"))
        figure = (draw(ranking, top=None) if "top" in args else draw(ranking)).figure
        with replacing(args.output) as file:
            figure.savefig(file, format=find_extension(args.output)[1:], dpi=150)
        checks.import_extra("matplotlib.pyplot", "plot").close(figure)


def write_concordance(lines: Concordance, corpus: Corpus, args: Namespace) -> None:
    def columns(some: Concordance) -> _export.Columns:
        listed = list(some)
        documents = np.array([line.document for line in listed], np.int64)
        found = {
            "document": documents,
            "position": np.array([line.position for line in listed], np.int64),
        }
        for side in ("left", "node", "right"):
            texts = [
                " ".join(word or display.GAP for word in getattr(line, side)) for line in listed
            ]
            found[side] = np.array(texts, object)
        return found if corpus.sources is None else found | {"source": corpus.sources[documents]}

    parts = (columns(lines[block]) for block in blocks(max(len(lines), 1), _LINES_AT_A_TIME))
    _write_table(lines, parts, args)


def write_documents(corpus: Corpus, args: Namespace) -> None:
    """One a line, with spaces between the tokens and nothing for a gap."""
    documents: Iterable[Iterable[str]] = (filter(None, document) for document in corpus)
    if _SPACE.search("".join(corpus.vocabulary)):
        documents = ((_SPACE.sub("_", word) for word in words) for words in documents)
    lines: Iterator[str] = map(" ".join, documents)
    if args.output is None and sys.stdout.isatty():
        _print(map(display.printable, lines))
        return
    with _opened(args.output) as file:
        write_lines(lines, file)


def write_lines(lines: Iterator[str], file: BinaryIO) -> None:
    while some := list(islice(lines, _LINES_AT_A_TIME)):
        file.write("\n".join([*some, ""]).encode("utf-8", "backslashreplace"))


def _write_table(
    result: Ranking | Concordance, parts: Iterable[_export.Columns], args: Namespace
) -> None:
    if args.output is None and sys.stdout.isatty():
        _print(result._aligned() if "top" in args else [repr(result)])
        return
    with _opened(args.output) as file:
        TABLES[find_extension(args.output) if args.output else ".tsv"](parts, file)


def _print(lines: Iterable[str]) -> None:
    encoding = sys.stdout.encoding
    for line in lines:
        print(line.encode(encoding, "backslashreplace").decode(encoding))


@contextmanager
def _opened(path: str | None) -> Iterator[BinaryIO]:
    if path is None:
        yield sys.stdout.buffer
        return
    with replacing(path) as file:
        if (compression := COMPRESSIONS.get(find_extension(path))) is None:
            yield file
        else:
            with importlib.import_module(compression).open(file, "wb") as compressed:
                yield compressed
