"""Gives the spooled streams their final ids, and turns breaks into gaps and document ends."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from .._kernels.text.breaks import Assembler, find_first_word
from .._util.aliases import Ids, Integers
from .._util.workers import Workers
from ._sinks import Sink
from ._spools import Stored

ITEMS_IN_TASK = 1 << 19
_COST_OF_STREAM = 1 << 10


class Stream(NamedTuple):
    """Breaks, and ids that only one encoder knows, from one block of one piece."""

    load: Stored
    size: int
    encoder: Hashable
    piece: int


class _Assembled(NamedTuple):
    """A stream that is done but for its `head`: the items up to and including its first word."""

    piece: int
    size: int
    head: Ids
    final_ids: Ids
    ids: Ids
    ends: Integers
    # As the stream leaves it; None if the stream has no word.
    assembler: Assembler | None


def number_streams(
    streams: deque[Stream],
    final_ids: Mapping[Hashable, Ids],
    punctuation_is_gap: bool,
    n_documents: Integers,
    sink: Sink,
    workers: Workers,
) -> None:
    """Empty `streams` into the sink, and add each piece's documents to `n_documents`.

    The threads assemble streams in place. The calling thread does their heads, which depend on what
    came before, and so learns where each goes. The threads then copy them there.
    """

    def assemble(stream: Stream) -> _Assembled:
        items, table = stream.load(), final_ids[stream.encoder]
        first = find_first_word(items, table)
        head, body = items[: first + 1], items[first + 1 :]
        assembler = Assembler(punctuation_is_gap, after_word=True)
        n_ids, ends = assembler.assemble(body, table, body)
        at_end = assembler if first < len(items) else None
        return _Assembled(stream.piece, stream.size, head, table, body[:n_ids], ends, at_end)

    def plan_copies() -> Iterator[list[Callable[[], None]]]:
        assembler, n_written = Assembler(punctuation_is_gap, after_word=False), 0
        for group in workers.map(lambda some: list(map(assemble, some)), _take_groups(streams)):
            copies = []
            for done in group:
                head = np.empty(len(done.head) + 1, np.int32)
                n_head, head_ends = assembler.assemble(done.head, done.final_ids, head)
                for ids, ends in (head[:n_head], head_ends), (done.ids, done.ends):
                    copies.append(sink.append_later(ids, ends + n_written))
                    n_written += len(ids)
                    n_documents[done.piece] += len(ends)
                assembler = done.assembler or assembler
                workers.advance(done.size)
            yield copies

    n_items = sum(stream.size for stream in streams)
    workers.begin("Numbering", n_items)
    sink.start(n_items)
    for _ in workers.map(_call_all, plan_copies()):
        pass


def _take_groups(streams: deque[Stream]) -> Iterator[list[Stream]]:
    while streams:
        group, size = [], 0
        while streams and size < ITEMS_IN_TASK:
            group.append(streams.popleft())
            size += group[-1].size + _COST_OF_STREAM
        yield group


def _call_all(functions: list[Callable[[], None]]) -> None:
    while functions:
        functions.pop()()
