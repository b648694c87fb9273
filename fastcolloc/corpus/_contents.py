"""What a corpus holds, and the two ways to make one from another.

`select_documents` and `rewrite_tokens` are the only code that moves a corpus's ids. So whatever
lies beside the ids has to be kept in line with them in these two places, and nowhere else.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._kernels.corpus.rewrite import rewrite_block
from .._kernels.count.partition import count_words
from .._util import arrays
from .._util.aliases import Ids, Integers
from .._util.arrays import blocks, concatenate_ranges, cumulative_offsets, split_evenly
from .._util.files import PathLike
from .._util.workers import Workers
from ..encoding import MemorySink, Sink, open_sink
from ..storage import Record
from ._vocabulary import (
    Vocabulary,
    WordsInUse,
    get_spellings,
    has_fixed_ids,
    make_vocabulary,
    vocabulary_to_record,
)

KIND = "corpus"
# A part with fewer tokens than this share of the vocabulary counts only the words that it has.
SMALL_PART = 1 / 4
_NO_MERGES = np.empty((0, 3), np.int64)


class Sources(NamedTuple):
    """Documents offsets[i] to offsets[i + 1] come from the file names[i]."""

    names: tuple[str, ...]
    offsets: Integers

    def select(self, documents: Integers) -> "Sources":
        files = np.searchsorted(self.offsets, documents, "right") - 1
        firsts = np.flatnonzero(np.diff(files, prepend=-1))
        names = tuple(map(self.names.__getitem__, files[firsts].tolist()))
        return Sources(names, np.append(firsts, len(files)))


@dataclass(frozen=True)
class Contents:
    """All that a corpus consists of. Document i is ids[offsets[i]:offsets[i + 1]]."""

    ids: Ids
    offsets: Integers
    vocabulary: Vocabulary
    sources: Sources | None = None

    def to_record(self) -> Record:
        tokens = Record({"ids": self.ids, "offsets": self.offsets})
        return tokens | _describe(self.vocabulary, self.sources)


def finish_contents(sink: Sink, vocabulary: Vocabulary, sources: Sources | None = None) -> Contents:
    """The corpus whose ids have gone to a sink."""
    if isinstance(sink, MemorySink):
        return Contents(*sink.finish(), vocabulary, sources)
    written = sink.finish(KIND, _describe(vocabulary, sources)).arrays
    return Contents(written["ids"], written["offsets"], vocabulary, sources)


def select_documents(contents: Contents, documents: Integers) -> Contents:
    """Some documents, in any order. The words keep their ids, and are counted afresh."""
    starts = contents.offsets[documents]
    sizes = contents.offsets[documents + 1] - starts
    offsets = cumulative_offsets(sizes)
    if len(documents) and (np.diff(documents) == 1).all():
        ids = contents.ids[starts[0] : starts[0] + offsets[-1]]
    else:
        ids = np.empty(offsets[-1], np.int32)
        for first, last in split_evenly(offsets, arrays.BLOCK):
            ids[offsets[first] : offsets[last]] = contents.ids[
                slice(starts[first], starts[first] + sizes[first])
                if last - first == 1
                else concatenate_ranges(starts[first:last], sizes[first:last])
            ]
    sources = contents.sources and contents.sources.select(documents)
    return Contents(ids, offsets, _recount(contents.vocabulary, ids), sources)


def rewrite_tokens(
    contents: Contents,
    vocabulary: Vocabulary,
    new_ids: Ids,
    workers: Workers,
    *,
    merges: Integers = _NO_MERGES,
    out: PathLike | None = None,
) -> Contents:
    """The same documents in the words of another vocabulary.

    `new_ids` holds each old word's new id, or a `NewId`. `merges` has a row for each run of tokens
    that becomes one token: its start, its end and its new id.
    """
    with open_sink(out) as sink:
        sink.start(len(contents.ids))
        rewrite_into(sink, contents.ids, contents.offsets, new_ids, workers, merges)
        return finish_contents(sink, vocabulary, contents.sources)


def rewrite_into(
    sink: Sink,
    ids: Ids,
    offsets: Integers,
    new_ids: Ids,
    workers: Workers,
    merges: Integers = _NO_MERGES,
    n_written: int = 0,
) -> None:
    """Rewrite ids as `rewrite_tokens` does, into a sink that has `n_written` ids already."""
    ends, merge_starts = offsets[1:], np.ascontiguousarray(merges[:, 0])

    def rewrite(block: slice) -> tuple[Ids, Integers]:
        first_end, last_end = np.searchsorted(ends, [block.start or -1, block.stop], "right")
        first, last = np.searchsorted(merge_starts, [block.start, block.stop])
        # A merge belongs to the block in which it starts, and may reach into this one.
        start = max(block.start, merges[first - 1, 1] if first else 0)
        stop = min(block.stop, len(ids))
        return rewrite_block(
            ids, start, stop, ends[first_end:last_end], new_ids, merges[first:last]
        )

    # At least one block, for a corpus of empty documents.
    for rewritten, new_ends in workers.map(rewrite, blocks(max(len(ids), 1))):
        sink.append(rewritten, n_written + new_ends)
        n_written += len(rewritten)


def count_ids(ids: Ids, n_words: int) -> Integers:
    """How often each id occurs."""
    counts = np.zeros(n_words, np.int64)
    with Workers(1, size=len(ids)) as workers:
        workers.run(lambda part: count_words(part, counts, workers.stop), [ids])
    return counts


def _recount(vocabulary: Vocabulary, ids: Ids) -> Vocabulary:
    spellings, fixed = get_spellings(vocabulary), has_fixed_ids(vocabulary)
    if len(ids) >= SMALL_PART * len(vocabulary):
        return make_vocabulary(spellings, count_ids(ids, len(vocabulary)), fixed=fixed)
    used, counts = np.unique(ids, return_counts=True)
    is_word = (used >= 0) & (used < len(vocabulary))
    in_use = make_vocabulary(spellings.take(used[is_word]), counts[is_word], fixed=fixed)
    return make_vocabulary(spellings, WordsInUse(in_use, used[is_word]), fixed=fixed)


def _describe(vocabulary: Vocabulary, sources: Sources | None) -> Record:
    """All of a corpus's record but its ids and offsets."""
    record = vocabulary_to_record(vocabulary)
    if sources is None:
        return record
    return record | Record({"source_offsets": sources.offsets}, {"sources": list(sources.names)})
