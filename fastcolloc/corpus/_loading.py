"""Reads a corpus from a record, and checks what must hold before a kernel sees it."""

import numpy as np

from .._kernels.count.partition import count_words
from .._util.aliases import Ids, Integers
from .._util.arrays import blocks
from .._util.workers import Workers
from ..storage import Record
from ._contents import Contents, Sources
from ._vocabulary import Vocabulary, read_vocabulary


def read_contents(record: Record) -> Contents:
    record.verify_checksums()
    ids, vocabulary = record.get_array("ids", np.int32), read_vocabulary(record)
    if not record.is_trusted:
        _check_ids(record, ids, vocabulary)
    offsets = record.get_offsets("offsets", len(ids))
    return Contents(ids, offsets, vocabulary, _read_sources(record, len(offsets) - 1))


def _read_sources(record: Record, n_documents: int) -> Sources | None:
    if (names := record.attributes.get("sources")) is None:
        return None
    all_text = isinstance(names, list) and all(isinstance(name, str) for name in names)
    record.require(all_text, "its sources are not names")
    return Sources(tuple(names), record.get_offsets("source_offsets", n_documents, len(names)))


def _check_ids(record: Record, ids: Ids, vocabulary: Vocabulary) -> None:
    with Workers(size=len(ids)) as workers:

        def count_words_and_gaps(stripe: Ids) -> tuple[Integers, int]:
            counts, n_gaps = np.zeros(len(vocabulary), np.int64), 0
            for block in blocks(len(stripe)):
                if not workers.stop[0]:
                    count_words(stripe[block], counts, workers.stop)
                    n_gaps += int(np.count_nonzero(stripe[block] == -1))
            return counts, n_gaps

        tallies = workers.map(count_words_and_gaps, np.array_split(ids, workers.count))
        counts, n_gaps = map(sum, zip(*tallies, strict=True))
    agree = np.array_equal(counts, vocabulary.counts) and np.sum(counts) + n_gaps == len(ids)
    record.require(agree, "its ids do not match its vocabulary")
