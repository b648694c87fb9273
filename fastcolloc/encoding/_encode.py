"""Pieces of text to word ids.

Each thread numbers the words that it meets in a table of its own, and spools those provisional ids.
Once all is read, the tables become one vocabulary, and the ids are rewritten in its order.
"""

import threading
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .._kernels.text.scanner import Scanner
from .._kernels.text.text_buffers import join_spans
from .._kernels.text.token_encoder import TokenEncoder
from .._util.aliases import Ids, Integers
from .._util.workers import Workers
from ._advice import warn_of_poor_tokens
from ._analysing import analyse
from ._batches import Batches, TextBatch, TokenBatch
from ._merge_words import BREAKS, MetWords, merge_words
from ._numbering import Stream, number_streams
from ._pieces import (
    JoinedText,
    Piece,
    RunningText,
    Texts,
    Tokens,
    find_closing_break,
    split_running_text,
    split_texts,
)
from ._schedule import run_feeds
from ._sinks import Sink
from ._spellings import Spellings
from ._spools import Spool
from ._tokenizers import TextOptions
from ._tokens import make_token_encoder

TOKENS_AT_A_TIME = 1 << 18
# The note of a stream that came from no batch.
_NO_NOTE = object()

# A thread, and whether the encoder's words stay as they are; None there stands for its scanner.
_EncoderKey: TypeAlias = tuple[int, bool | None]


class Encoded(NamedTuple):
    """What encoding gives beside the ids, which go to a sink."""

    words: Spellings
    counts: Integers
    # For each piece, its file or None, and its number of documents.
    sources: list[str | None]
    n_documents: Integers


class _Result(NamedTuple):
    stream: Stream
    note: Any = None


def encode(pieces: Iterable[Piece], options: TextOptions, workers: Workers, sink: Sink) -> Encoded:
    reading = _Reading(options, workers, sink.open_spool())
    workers.begin("Encoding", None)
    streams = reading.read(pieces)
    keys, met = reading.give_up_words()
    words, counts, final_ids = merge_words(met, workers)
    n_documents = np.zeros(len(reading.sources), np.int64)
    tables: dict[Hashable, Ids] = {None: BREAKS}
    tables.update(zip(keys, final_ids, strict=True))
    number_streams(streams, tables, options.punctuation == "gap", n_documents, sink, workers)
    warn_of_poor_tokens(words, options)
    return Encoded(words, counts, reading.sources, n_documents)


class _Reading:
    """The first phase: every piece becomes streams of provisional ids."""

    def __init__(self, options: TextOptions, workers: Workers, spool: Spool) -> None:
        self._options, self._workers, self._spool = options, workers, spool
        self._scanners: dict[_EncoderKey, Scanner] = {}
        self._token_encoders: dict[_EncoderKey, TokenEncoder] = {}
        self.sources: list[str | None] = []

    def read(self, pieces: Iterable[Piece]) -> deque[Stream]:
        streams: deque[Stream] = deque()
        for on_workers, run in groupby(pieces, self._is_for_workers):
            first = len(self.sources)
            taken: list[Piece] = []
            feeds = (
                self._make_tasks(section, index)
                for piece, index in ((piece, self._take(piece, taken)) for piece in run)
                for section in (piece.split() if isinstance(piece, Batches) else [piece])
            )
            if on_workers:
                results = run_feeds(feeds, lambda result: result.stream.size, self._workers)
            else:
                results = self._run_from_calling_thread(feeds)
            by_piece: list[list[_Result]] = [[] for _ in taken]
            for result in results:
                by_piece[result.stream.piece - first].append(result)
            for index, (piece, own) in enumerate(zip(taken, by_piece, strict=True), first):
                streams.extend(result.stream for result in own)
                streams.extend(self._finish(piece, index, own))
        return streams

    def give_up_words(self) -> tuple[list[_EncoderKey], list[MetWords]]:
        """The encoders' keys and words. Nothing else refers to the words after this."""
        keys = [*self._scanners, *self._token_encoders]
        respeller = (
            None if all(verbatim for _, verbatim in keys) else self._options.make_respeller()
        )
        met = [MetWords(scanner.words, None, respeller) for scanner in self._scanners.values()]
        met += [
            MetWords(encoder.words, encoder.suffix_lengths(), None if verbatim else respeller)
            for (_, verbatim), encoder in self._token_encoders.items()
        ]
        self._scanners.clear()
        self._token_encoders.clear()
        return keys, met

    def _is_for_workers(self, piece: Piece) -> bool:
        is_free = isinstance(piece, Batches | RunningText) and piece.on_workers
        return is_free and self._options.analyser is None

    def _take(self, piece: Piece, taken: list[Piece]) -> int:
        taken.append(piece)
        self.sources.append(piece.source)
        return len(self.sources) - 1

    def _run_from_calling_thread(
        self, feeds: Iterable[Iterator[Callable[[], _Result]]]
    ) -> list[_Result]:
        """The caller's own iterators may need its thread, and a read from a pipe needs Ctrl-C."""

        def list_tasks() -> Iterator[Callable[[], _Result]]:
            try:
                for tasks in feeds:
                    yield from tasks
            except Exception as error:
                # In its turn, so that an error in an earlier block comes first.
                yield partial(_raise, error)

        results = []
        for result in self._workers.map(lambda task: task(), list_tasks()):
            results.append(result)
            self._workers.advance(result.stream.size)
        return results

    def _make_tasks(self, piece: Piece, index: int) -> Iterator[Callable[[], _Result]]:
        analyser = self._options.analyser
        if isinstance(piece, Tokens):
            yield from self._encode_documents(iter(piece.documents), piece.verbatim, index)
        elif analyser is None:
            for task in self._split(piece):
                yield partial(self._run_task, task, index)
        elif not isinstance(piece, Batches):
            yield from self._encode_documents(analyse(piece, analyser), False, index)
        else:
            for batch in (task() for task in piece.tasks):
                if isinstance(batch, TextBatch):
                    yield from self._encode_documents(analyse(batch, analyser), False, index)
                    yield partial(_Result, _make_stream_of_breaks([], index), batch.note)
                else:
                    yield partial(self._encode_batch, batch, index)

    def _split(
        self, piece: Texts | RunningText | Batches
    ) -> Iterable[Callable[[], JoinedText | TextBatch | TokenBatch]]:
        if isinstance(piece, Texts):
            return split_texts(piece, self._options)
        return split_running_text(piece) if isinstance(piece, RunningText) else piece.tasks

    def _finish(self, piece: Piece, index: int, results: list[_Result]) -> list[Stream]:
        """Let a piece check its notes, and return what must follow its streams."""
        notes = [result.note for result in results if result.note is not _NO_NOTE]
        if isinstance(piece, Batches) and piece.finish is not None:
            piece.finish(notes)
        if isinstance(piece, RunningText) and self._options.analyser is None:
            closing = find_closing_break(piece, notes)
            return [] if closing is None else [_make_stream_of_breaks([closing], index)]
        return []

    def _encode_documents(
        self, documents: Iterator[Iterable[Any]], verbatim: bool, piece: int
    ) -> Iterator[Callable[[], _Result]]:
        """Python's tokens need the GIL, so they are encoded here, and the tasks have no work."""
        key, encoder = self._get_token_encoder(verbatim)
        while len(items := encoder.encode_documents(documents, TOKENS_AT_A_TIME)):
            yield partial(_Result, Stream(*self._store(items.data), key, piece), _NO_NOTE)

    def _run_task(
        self, task: Callable[[], JoinedText | TextBatch | TokenBatch], piece: int
    ) -> _Result:
        return self._encode_batch(task(), piece)

    def _encode_batch(self, batch: JoinedText | TextBatch | TokenBatch, piece: int) -> _Result:
        if isinstance(batch, TokenBatch):
            key, encoder = self._get_token_encoder(batch.verbatim)
            items = encoder.encode_spans(batch.text, batch.starts, batch.ends, batch.tag_lengths)
            return _Result(Stream(*self._store(items.data), key, piece), batch.note)
        if isinstance(batch, TextBatch):
            joined = join_spans(batch.text, batch.starts, batch.ends, batch.cells)
            batch = JoinedText(joined, note=batch.note)
        key, scanner = self._get_scanner()
        stored = scanner.scan(batch.padded, batch.line_feed, self._workers.stop, self._store)
        return _Result(Stream(*stored, key, piece), batch.note)

    def _store(self, items: memoryview) -> tuple[Callable[[], Ids], int]:
        return self._spool.store(items), items.nbytes // 4

    def _get_scanner(self) -> tuple[_EncoderKey, Scanner]:
        if (key := (threading.get_ident(), None)) not in self._scanners:
            keeps_punctuation = self._options.punctuation == "keep"
            self._scanners[key] = Scanner(self._options.tokenizer, keeps_punctuation)
        return key, self._scanners[key]

    def _get_token_encoder(self, verbatim: bool) -> tuple[_EncoderKey, TokenEncoder]:
        if (key := (threading.get_ident(), verbatim)) not in self._token_encoders:
            self._token_encoders[key] = make_token_encoder()
        return key, self._token_encoders[key]


def _make_stream_of_breaks(breaks: list[int], piece: int) -> Stream:
    return Stream(partial(np.array, breaks, np.int32), len(breaks), None, piece)


def _raise(error: Exception) -> _Result:
    raise error
