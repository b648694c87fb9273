"""Merges, sorts and numbers the words of one range of the alphabet."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from ..containers.buffer cimport Buffer, extend, raise_no_memory, to_array
from ..intrinsics cimport prefetch
from ..typedefs cimport count_t, position_t, word_t
from .word_records cimport (
    KEY_BYTES, RECORD_PADDING, Record, WordRecords, record_size, sort_key, spelling)

import numpy as np


cdef enum:
    # Words seen fewer times than this are ordered by a counting sort. The others are few.
    COMMON_COUNT = 256
    LONGEST_INSERTION_SORT = 48
    LOOK_AHEAD = 16


cdef struct Entry:
    uint64_t key
    Record* record


# Entries that agree in their first `depth` bytes, and are yet to be sorted by the rest.
cdef struct Run:
    Py_ssize_t start
    Py_ssize_t size
    size_t depth


cdef void insertion_sort(Entry* entries, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t i, place
    cdef Entry entry
    for i in range(1, size):
        entry, place = entries[i], i
        while place and entries[place - 1].key > entry.key:
            entries[place] = entries[place - 1]
            place -= 1
        entries[place] = entry


cdef void radix_sort(Entry* entries, Entry* spare, Py_ssize_t size) noexcept nogil:
    """Sort by key, lowest byte first, passing over the bytes in which all keys agree."""
    cdef Py_ssize_t starts[8][256]
    cdef Py_ssize_t* cursors
    cdef Entry* source = entries
    cdef Py_ssize_t i, byte, total
    cdef uint8_t digit
    memset(starts, 0, sizeof(starts))
    for i in range(size):
        for byte in range(8):
            starts[byte][entries[i].key >> 8 * byte & 0xFF] += 1
    for byte in range(8):
        cursors = starts[byte]
        if cursors[source[0].key >> 8 * byte & 0xFF] == size:
            continue
        total = 0
        for i in range(256):
            cursors[i], total = total, total + cursors[i]
        for i in range(size):
            digit = source[i].key >> 8 * byte & 0xFF
            spare[cursors[digit]] = source[i]
            cursors[digit] += 1
        source, spare = spare, source
    if source != entries:
        memcpy(entries, source, size * sizeof(Entry))


cdef inline void merge_equal_words(Entry* entries, Py_ssize_t size) noexcept nogil:
    """Give the first record the whole count, and the others a count of 0."""
    cdef Record* first = entries[0].record
    cdef Py_ssize_t i
    for i in range(1, size):
        first.count += entries[i].record.count
        # One spelling is one word. The longest tag wins, so order does not matter.
        first.tag_size = max(first.tag_size, entries[i].record.tag_size)
        entries[i].record.count = 0


cdef void sort_and_merge(Entry* entries, Entry* spare, Run* runs, Py_ssize_t size) noexcept nogil:
    """Sort by a key of seven bytes, and each run of ties by the next seven."""
    cdef Py_ssize_t n_runs = 1, first, i
    cdef Entry* tied
    cdef Run run
    runs[0] = Run(0, size, 0)
    while n_runs:
        n_runs -= 1
        run = runs[n_runs]
        tied = entries + run.start
        for i in range(run.size):
            tied[i].key = sort_key(tied[i].record, run.depth)
        if run.size <= LONGEST_INSERTION_SORT:
            insertion_sort(tied, run.size)
        else:
            radix_sort(tied, spare, run.size)
        first = 0
        for i in range(1, run.size + 1):
            if i < run.size and tied[i].key == tied[first].key:
                continue
            if i - first > 1 and tied[first].key & 0xFF > KEY_BYTES:
                runs[n_runs] = Run(run.start + first, i - first, run.depth + KEY_BYTES)
                n_runs += 1
            elif i - first > 1:
                merge_equal_words(tied + first, i - first)
            first = i


@cython.final
cdef class WordRange:
    """The words of one range, from all threads, in the order of their code points.

    rare : int64 (256, 2)
        Row i has the number of words that occur 255 - i times, and the number of their bytes.
    common : int64 (words, 2)
        The count and the size of each word that occurs more often, in order.
    """

    cdef list sources
    cdef Record** records
    cdef Py_ssize_t n_records
    cdef uint8_t[::1] memory
    cdef readonly object rare
    cdef readonly object common

    def __init__(self, list sources not None, Py_ssize_t index, allocate):
        """Take range `index` of each WordRecords, and write to it. `allocate(n)` gives n bytes."""
        cdef WordRecords source
        cdef Py_ssize_t size = 0, i, place
        self.sources = sources
        for source in sources:
            size += source.n_records[index]
        self.memory = allocate((size + 1) * sizeof(Record*))
        self.records, self.n_records = <Record**>&self.memory[0], size
        cdef uint8_t[::1] scratch = np.empty(
            2 * size * sizeof(Entry) + (size // 2 + 1 + len(sources)) * sizeof(Run), np.uint8)
        cdef Entry* entries = <Entry*>&scratch[0]
        cdef Run* runs = <Run*>(entries + 2 * size)
        cdef Py_ssize_t n_sources = len(sources)
        cdef uint8_t* record
        # Until the sort needs them, the runs list where each source's records lie.
        for i in range(n_sources):
            source = sources[i]
            runs[i] = Run(<Py_ssize_t>&source.data[source.bounds[index]],
                          source.n_records[index], 0)
        with nogil:
            place = 0
            for i in range(n_sources):
                record = <uint8_t*>runs[i].start
                for _ in range(runs[i].size):
                    prefetch(record + 512)
                    entries[place].record = <Record*>record
                    record += record_size((<Record*>record).size)
                    place += 1
            sort_and_merge(entries, entries + size, runs, size)
            for i in range(size):
                self.records[i] = entries[i].record
        self.tally()

    cdef tally(self):
        self.rare = np.zeros((COMMON_COUNT, 2), np.int64)
        cdef position_t[:, ::1] rare = self.rare
        cdef Buffer common = Buffer(NULL, 0, 0)
        cdef const Record* record
        cdef position_t* row
        cdef Py_ssize_t i
        try:
            with nogil:
                for i in range(self.n_records):
                    record = self.records[i]
                    if record.count < COMMON_COUNT:
                        row = &rare[COMMON_COUNT - 1 - record.count, 0]
                        row[0] += 1
                        row[1] += record.size
                        continue
                    row = <position_t*>extend(&common, 2 * sizeof(position_t))
                    if row == NULL:
                        raise_no_memory()
                    row[0], row[1] = record.count, record.size
                # Records with a count of 0 are repeats of the word before them.
                rare[COMMON_COUNT - 1, 0] = rare[COMMON_COUNT - 1, 1] = 0
            self.common = to_array(&common, np.int64).reshape(-1, 2)
        finally:
            free(common.data)

    def pick_dividers(self, Py_ssize_t n_ranges):
        """Padded records that divide these words into equal ranges, and the number of ranges."""
        cdef const Record* record
        cdef Py_ssize_t i
        cdef list picked = []
        for i in range(1, n_ranges if self.n_records else 0):
            record = self.records[i * self.n_records // n_ranges]
            picked.append((<const char*>record)[:record_size(record.size)])
        dividers = np.frombuffer(b"".join([*picked, bytes(RECORD_PADDING)]), np.uint8)
        return dividers.copy(), len(picked) + 1

    def write(self, position_t[:, ::1] rare_places not None,
              const position_t[:, ::1] common_places not None, uint8_t[::1] text not None,
              position_t[::1] offsets not None, count_t[::1] counts not None,
              position_t[::1] tag_sizes, word_t[::1] final_ids not None):
        """Write these words into the vocabulary's arrays, and their ids into `final_ids`.

        The places match `rare` and `common` row by row. Each is an id and an offset in `text`:
        those of the first word with that count, and those of that word. `rare_places` is used up.
        `tag_sizes` may be None.
        """
        cdef const Record* record
        cdef position_t* row
        cdef position_t word = 0, offset
        cdef Py_ssize_t i, n_common = 0
        cdef bint has_tags = tag_sizes is not None
        with nogil:
            for i in range(self.n_records):
                record = self.records[i]
                if i + 2 * LOOK_AHEAD < self.n_records:
                    prefetch(self.records[i + 2 * LOOK_AHEAD])
                    prefetch(&final_ids[self.records[i + LOOK_AHEAD].origin])
                if record.count:
                    if record.count < COMMON_COUNT:
                        row = &rare_places[COMMON_COUNT - 1 - record.count, 0]
                        word, offset = row[0], row[1]
                        row[0] += 1
                        row[1] += record.size
                    else:
                        word, offset = common_places[n_common, 0], common_places[n_common, 1]
                        n_common += 1
                    if record.size:
                        memcpy(&text[offset], spelling(record), record.size)
                    offsets[word], counts[word] = offset, record.count
                    if has_tags:
                        tag_sizes[word] = record.tag_size
                final_ids[record.origin] = <word_t>word
