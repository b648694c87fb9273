"""Passes the documents of a piece through the functions of `clean`.

They run on the calling thread and in order, so they need not be safe for threads. The workers
tokenize one block while the next is cleaned.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, count

import numpy as np

from .._kernels.text.text_buffers import PADDING, join_strings
from .._util.aliases import Bytes
from .._util.arrays import blocks
from .._util.errors import Message, Option
from . import _cutting
from ._analysing import list_lines, list_paragraphs
from ._batches import Batches, Task, TextBatch, TokenBatch
from ._cleaners import join_broken_words
from ._inputs import check_text
from ._pieces import Piece, RunningText, Texts, Tokens
from ._tokenizers import TextOptions


def clean_piece(piece: Piece, options: TextOptions) -> Piece:
    if not options.cleaners:
        return piece
    if isinstance(piece, Tokens):
        raise _tokens_error(piece.source)
    if isinstance(piece, Texts):
        return replace(piece, texts=_clean(map(check_text, piece.texts, count()), options))
    if isinstance(piece, Batches):
        tasks = chain(piece.tasks, *piece.later_tasks)
        cleaned = (_clean_batch(task(), options, piece.source) for task in tasks)
        return replace(piece, tasks=cleaned, later_tasks=(), on_workers=False)
    if piece.document == "file":
        return replace(piece, blocks=_clean_whole_file(piece, options), on_workers=False)
    if piece.document != "line":
        paragraphs = _clean(list_paragraphs(piece, "\n"), options)
        if options.analyser is not None:
            # In a file's paragraph a line break is a space, as it is when nothing is cleaned.
            paragraphs = (text.replace("\n", " ") for text in paragraphs)
        return Texts(paragraphs, piece.source)
    if join_broken_words in options.cleaners:
        raise ValueError(
            Message(
                Option("clean", "hyphens"),
                f" joins words across lines, but each line of {piece.source} is a document. Give ",
                Option("document", "paragraph"),
                ", 'sentence' or 'file'",
            )
        )
    return Texts(_clean(list_lines(piece), options), piece.source)


def _clean(texts: Iterable[str], options: TextOptions) -> Iterable[str]:
    for cleaner in options.cleaners:
        texts = map(cleaner, texts)
    return texts


def _clean_batch(batch: TextBatch | TokenBatch, options: TextOptions, source: str | None) -> Task:
    if isinstance(batch, TokenBatch):
        if len(batch.ends):
            raise _tokens_error(source)
        return lambda: batch
    text = join_strings(tuple(_clean(batch.decode(), options)))
    # A byte that UTF-8 never has follows each string.
    ends = np.flatnonzero(text[:-PADDING] == 0xFF)
    return partial(batch._replace, text=text, starts=np.append(0, ends + 1)[:-1], ends=ends)


def _clean_whole_file(piece: RunningText, options: TextOptions) -> Iterator[Callable[[], Bytes]]:
    parts, size = [], 0
    for read in piece.blocks:
        parts.append(str(read()[:-PADDING].data, "utf-8"))
        size += len(parts[-1])
        if size > _cutting.LONGEST_LINE:
            raise ValueError(
                Message(
                    f"{piece.source} has more than {_cutting.LONGEST_LINE:,} characters, and ",
                    Option("clean"),
                    " would need them all at once. Read it with ",
                    Option("document", "paragraph"),
                )
            )
    (text,) = _clean(["".join(parts)], options)
    chunks = (
        text[part].encode(errors="replace") for part in blocks(len(text), _cutting.BLOCK_SIZE)
    )
    yield from (padded.view for padded in _cutting.cut_text(chunks, options, piece.source))


def _tokens_error(source: str | None) -> ValueError:
    advice = f" needs texts, but {source or 'the input'} holds tokens. Leave it out"
    return ValueError(Message(Option("clean", ...), advice))
