"""Pieces of text to word ids.

Each thread numbers the words that it meets in a table of its own. Once all is read, the tables
are merged, each distinct word is respelt once, and the ids are rewritten in their final order.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .._kernels.containers.word_table import WordTable
from .._kernels.text.breaks import Assembler, Break
from .._kernels.text.scanner import Tokenizer
from .._kernels.text.token_encoder import TokenEncoder
from .._util.aliases import Ids, Integers
from .._util.arrays import blocks
from .._util.workers import Workers, once_per_thread
from ._pieces import Job, Piece, RunningText, Tokens, analysed, split_into_jobs
from ._sinks import Sink
from ._spellings import Spellings, merge_spellings, number_by_count
from ._tokenizers import TextOptions
from ._tokens import collect_spellings, make_token_encoder

TOKENS_AT_A_TIME = 1 << 18
_WORDS_AT_A_TIME = 1 << 14

_Encoder = Tokenizer | TokenEncoder


class _Block(NamedTuple):
    """A stream of breaks and of ids that only its encoder knows."""

    stream: Ids
    encoder: _Encoder
    piece: int


class Encoded(NamedTuple):
    """What encoding gives beside the ids, which go to a sink."""

    words: Spellings
    counts: Integers
    # For each piece, its file or None, and its number of documents.
    sources: list[str | None]
    n_documents: Integers


def encode(pieces: Iterable[Piece], options: TextOptions, workers: Workers, sink: Sink) -> Encoded:
    names: list[str | None] = []
    by_paragraph = False
    verbatim, respelt = make_token_encoder(), make_token_encoder()
    own_tokenizer = once_per_thread(
        lambda: Tokenizer(
            whitespace_only=options.whitespace_only, keep_punctuation=options.punctuation == "keep"
        )
    )

    def tasks() -> Iterator[_Block | tuple[Job, int]]:
        # Runs in the calling thread, as the caller's iterators may need to.
        nonlocal by_paragraph
        for index, piece in enumerate(pieces):
            names.append(piece.source)
            by_paragraph |= isinstance(piece, RunningText) and piece.document == "paragraph"
            if isinstance(piece, Tokens):
                encoder = verbatim if piece.verbatim else respelt
                yield from _blocks_of(iter(piece.documents), encoder, index)
            elif options.analyser is not None:
                yield from _blocks_of(analysed(piece, options), respelt, index)
            else:
                yield from ((job, index) for job in split_into_jobs(piece, options))

    def run(task: _Block | tuple[Job, int]) -> _Block:
        if isinstance(task, _Block):
            return task
        job, index = task
        return _Block(own_tokenizer().encode(job.items, job.newline), own_tokenizer(), index)

    workers.begin("Encoding", None)
    origins: list[tuple[_Encoder, int]] = []
    n_items = 0
    for block in workers.map(run, tasks()):
        sink.spool(block.stream)
        origins.append((block.encoder, block.piece))
        n_items += len(block.stream)
        workers.advance(len(block.stream))

    encoders = list(dict.fromkeys(encoder for encoder, _ in origins))
    words, counts, final_ids = _final_words(encoders, verbatim, options.respell)
    assembler = Assembler(
        punctuation_is_gap=options.punctuation == "gap", blank_line_ends_document=by_paragraph
    )
    n_documents = np.zeros(len(names), np.int64)
    workers.begin("Numbering", n_items)
    sink.start(n_items)
    for stream, (encoder, index) in zip(sink.unspool(), origins, strict=True):
        for part in blocks(len(stream), TOKENS_AT_A_TIME):
            ids, ends = assembler.assemble(stream[part], final_ids[encoder])
            sink.append(ids, ends)
            n_documents[index] += len(ends)
        workers.advance(len(stream))
    return Encoded(words, counts, names, n_documents)


def _blocks_of(
    documents: Iterator[Iterable[object]], encoder: TokenEncoder, piece: int
) -> Iterator[_Block]:
    while len(stream := encoder.encode_documents(documents, TOKENS_AT_A_TIME)):
        yield _Block(stream, encoder, piece)


def _final_words(
    encoders: list[_Encoder], verbatim: _Encoder, respell: Callable[..., Sequence[object]]
) -> tuple[Spellings, Integers, dict[_Encoder, Ids]]:
    """The words, their counts, and what each encoder's ids become: final ids or breaks."""
    met = {encoder: _words_of(encoder) for encoder in encoders or [verbatim]}
    table = next(iter(met)).words
    words, merged = merge_spellings([spellings for spellings, _ in met.values()], table)
    places = dict(zip(met, merged, strict=True))
    if raw := [encoder for encoder in met if encoder is not verbatim]:
        words, respelt = _respelt(words, table, respell)
        places |= {encoder: respelt[places[encoder]] for encoder in raw}

    # Break codes are negative, so they index four extra slots at the end, where each is itself.
    breaks = np.arange(min(Break), 0, dtype=np.int32)
    counts = np.zeros(len(words) + len(breaks), np.int64)
    for encoder, ids in places.items():
        np.add.at(counts, ids, met[encoder][1])
    counts = counts[: len(words)]
    words, counts, new_ids = number_by_count(words, counts, counts > 0)
    final = np.append(new_ids, breaks)
    return words, counts, {encoder: final[ids] for encoder, ids in places.items()}


def _words_of(encoder: _Encoder) -> tuple[Spellings, Integers]:
    if isinstance(encoder, TokenEncoder):
        return collect_spellings(encoder)
    text, offsets, counts = encoder.words.contents()
    return Spellings(text, offsets), counts


def _respelt(
    words: Spellings, table: WordTable, respell: Callable[..., Sequence[object]]
) -> tuple[Spellings, Ids]:
    """The words with their new spellings added, and each one's place among them, or its break."""
    encoder = make_token_encoder()
    places = np.arange(len(words), dtype=np.int32)
    changed = np.zeros(len(words), np.bool_)
    for block in blocks(len(words), _WORDS_AT_A_TIME):
        given = words.tokens(block)
        if (respelt := respell(given)) != given:
            places[block] = encoder.encode(respelt)
            changed[block] = places[block] >= 0
    if changed.any():
        words, (_, added) = merge_spellings([words, collect_spellings(encoder)[0]], table)
        places[changed] = added[places[changed]]
    return words, places
