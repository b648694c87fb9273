"""The three shapes in which text reaches the encoder, and their division into jobs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby
from typing import Any, NamedTuple, TypeAlias

from .._kernels.text.breaks import Break
from .._kernels.text.scanner import last_cut
from .._util import checks
from ._inputs import is_missing
from ._tokenizers import TextOptions

# Characters in one job of the compiled tokenizer.
JOB_SIZE = 1 << 20
LONGEST_TOKEN = 1 << 24
# Of what must be held whole: a line, a row of a table, or a paragraph for an analyser.
LONGEST_LINE = 1 << 27
_NO_BREAK = 0
# In characters. It stands for the cost of a document, so that empty ones fill a job too.
_COST_OF_BREAK = 32


@dataclass
class Texts:
    """One string a document. A missing value is an empty one."""

    texts: Iterable[Any]
    source: str | None = None


@dataclass
class RunningText:
    """A text in chunks cut anywhere, with "\\n" for a line break.

    `document` is "line", "paragraph" or "file".
    """

    chunks: Iterable[str]
    document: str
    source: str | None = None


@dataclass
class Tokens:
    """One list of tokens a document. Unless verbatim, they are respelt as those of text are."""

    documents: Iterable[Iterable[Any]]
    source: str | None = None
    verbatim: bool = True


Piece: TypeAlias = Texts | RunningText | Tokens


class Job(NamedTuple):
    """Strings and breaks to tokenize, and the break that a line feed in them stands for."""

    items: tuple[str | Break, ...]
    newline: int


def split_into_jobs(piece: Texts | RunningText, options: TextOptions) -> Iterator[Job]:
    """Divide a piece for the compiled tokenizer."""
    if isinstance(piece, Texts):
        return _split_texts_into_jobs(piece, options)
    newline = Break.DOCUMENT_END if piece.document == "line" else Break.LINE_BREAK
    return _batches(_items_of_running_text(piece, options), newline)


def analysed(piece: Texts | RunningText, options: TextOptions) -> Iterator[Iterable[Any]]:
    """The documents of a piece, tokenized by the options' analyser."""
    assert options.analyser is not None
    if isinstance(piece, Texts):
        return options.analyser(_text(text, index) for index, text in enumerate(piece.texts))
    lines = chain.from_iterable(line_batches(piece.chunks, piece.source, LONGEST_LINE))
    if piece.document == "line":
        return options.analyser(lines)
    runs = groupby(lines, key=lambda line: bool(line.strip()))
    paragraphs = options.analyser(_paragraph(run, piece.source) for filled, run in runs if filled)
    return paragraphs if piece.document == "paragraph" else iter([_one_document(paragraphs)])


def line_batches(chunks: Iterable[str], source: str | None, longest: int) -> Iterator[list[str]]:
    """The lines of a text in chunks, without their ends, some at a time."""
    unfinished: list[str] = []
    size, number = 0, 1
    for chunk in chunks:
        *finished, rest = chunk.split("\n")
        size += len(finished[0] if finished else rest)
        if size > longest:
            raise ValueError(
                f"{source or 'a text'}, line {number}: the line has more than {longest:,} "
                "characters. If it is text in this format, divide it into shorter lines"
            )
        if finished:
            finished[0] = "".join([*unfinished, finished[0]])
            unfinished, size, number = [], len(rest), number + len(finished)
            yield finished
        unfinished.append(rest)
    if any(unfinished):
        yield ["".join(unfinished)]


def _paragraph(lines: Iterable[str], source: str | None) -> str:
    held, size = [], -1
    for line in lines:
        held.append(line)
        size += len(line) + 1
        if size > LONGEST_LINE:
            raise ValueError(
                f"{source or 'a text'} has a paragraph of more than {LONGEST_LINE:,} characters, "
                "which this tokenizer would need whole. Read it with document='line'"
            )
    return " ".join(held)


def _text(value: object, index: int) -> str:
    if isinstance(value, str):
        return value
    if is_missing(value):
        return ""
    hint = "Decode it first" if isinstance(value, bytes) else "Convert it with str()"
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        hint = "For tokens use Corpus.from_tokens"
    raise TypeError(
        f"texts must hold one str a document, but document {index:,} is "
        f"{checks.describe(value)}. {hint}"
    )


def _split_texts_into_jobs(piece: Texts, options: TextOptions) -> Iterator[Job]:
    batch: list[str] = []
    size = 0
    for index, text in enumerate(piece.texts):
        if type(text) is not str:
            text = _text(text, index)
        size += len(text) + _COST_OF_BREAK
        batch.append(text)
        if 2 * size >= JOB_SIZE:
            yield from _split_batch_into_jobs(batch, options, piece.source)
            batch, size = [], 0
    if batch:
        yield from _split_batch_into_jobs(batch, options, piece.source)


def _split_batch_into_jobs(
    texts: list[str], options: TextOptions, source: str | None
) -> Iterator[Job]:
    """Only the last of the texts can be too long for one job."""
    items: list[str | Break] = [Break.DOCUMENT_END] * (2 * len(texts))
    items[::2] = texts
    if len(last := texts[-1]) <= JOB_SIZE:
        return iter([Job(tuple(items), _NO_BREAK)])
    chunks = (last[start : start + JOB_SIZE] for start in range(0, len(last), JOB_SIZE))
    return _batches(chain(items[:-2], _recut(chunks, options, source), items[-1:]), _NO_BREAK)


def _items_of_running_text(piece: RunningText, options: TextOptions) -> Iterator[str | Break]:
    last = "\n"
    for last in _recut(piece.chunks, options, piece.source):
        yield last
    if piece.document == "file":
        yield Break.DOCUMENT_END
    elif piece.document == "paragraph":
        yield "\n\n"
    elif not last.endswith("\n"):
        yield "\n"


def _recut(chunks: Iterable[str], options: TextOptions, source: str | None) -> Iterator[str]:
    """The same text in parts, none empty, that can be tokenized apart."""
    unfinished: list[str] = []
    size = 0
    for chunk in chunks:
        cut = last_cut(chunk, whitespace_only=options.whitespace_only)
        if cut:
            yield "".join([*unfinished, chunk[:cut]])
            unfinished, size = [], 0
        unfinished.append(chunk[cut:])
        size += len(chunk) - cut
        if size > LONGEST_TOKEN:
            raise ValueError(
                f"{source or 'a text'} has a token of more than {LONGEST_TOKEN:,} characters, "
                f"which starts {''.join(unfinished[:30])[:30]!r}. Is it text?"
            )
    if size:
        yield "".join(unfinished)


def _batches(items: Iterable[str | Break], newline: int) -> Iterator[Job]:
    batch: list[str | Break] = []
    size = 0
    for item in items:
        batch.append(item)
        size += len(item) if isinstance(item, str) else _COST_OF_BREAK
        if 2 * size >= JOB_SIZE:
            yield Job(tuple(batch), newline)
            batch, size = [], 0
    if batch:
        yield Job(tuple(batch), newline)


def _one_document(paragraphs: Iterable[Iterable[Any]]) -> Iterator[Any]:
    for tokens in paragraphs:
        yield from tokens
        yield from (Break.LINE_BREAK, Break.LINE_BREAK)
