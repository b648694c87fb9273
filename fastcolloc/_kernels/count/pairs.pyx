"""Counts the words in the windows around each word, one row of the matrix at a time."""

cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.stdlib cimport free

from ..containers.buffer cimport Buffer, reserve, to_array
from ..intrinsics cimport is_set, lowest_bit, prefetch, prefetch_once
from .partition cimport SIZE_BITS, WindowRecord
from ..containers.sort_ids cimport LANES, LONGEST_RANK_SORT, count_smaller, sort_ids
from ..typedefs cimport count_t, flag_t, position_t, slot_t, word_t

import numpy as np


cdef enum:
    # A word's windows lie all over the corpus, so they are prefetched this many ahead.
    LOOK_AHEAD = 16
    # A table for more words than this does not fit the cache, so its slots are prefetched too.
    MOST_CACHED_WORDS = 1 << 18
    # Use the bitmap once a row has at least vocabulary / 256 pairs; below that, sorting is faster.
    MARKED_SHARE = 256


# How the slots that a row has filled are found again. A row with more pairs does less work for
# each pair, and more at its end.
cdef enum Density:
    LISTED   # each is appended to `used`, which is then sorted
    MARKED   # each sets a bit in `bits`, which is then scanned
    FULL     # the whole table is scanned


# A table of 32-bit sums takes half as much of the cache, which saves a quarter of the time.
ctypedef fused sum_t:
    uint32_t
    count_t


# Which slots of the table the current row has filled.
cdef struct Row:
    uint64_t* bits
    slot_t* used
    Py_ssize_t n_used


# What one row is made from.
cdef struct RowInput:
    slot_t focus
    const word_t* ids
    position_t n_ids
    const WindowRecord* windows
    Py_ssize_t n_windows
    Py_ssize_t n_readable       # with those of later rows, which may be prefetched
    const word_t* old_columns   # the row as earlier chunks left it
    const count_t* old_sums
    Py_ssize_t n_old


cdef inline void add_pair(sum_t* table, Row* row, Density density, slot_t word,
                          count_t weight) noexcept nogil:
    cdef sum_t seen = table[word]
    table[word] = seen + <sum_t>weight
    if density == MARKED:
        row.bits[word >> 6] |= 1ULL << (word & 63)
    elif density == LISTED:
        row.used[row.n_used] = word
        row.n_used += seen == 0


cdef inline void add_window(sum_t* table, Row* row, Density density, const word_t* context,
                            Py_ssize_t size, slot_t n_words) noexcept nogil:
    """Called with a constant density, so that each gets a loop of its own."""
    cdef Py_ssize_t k
    for k in range(size):
        add_pair(table, row, density, min(<slot_t>context[k], n_words), 1)


@cython.final
cdef class PairKernel:
    """Sums one row at a time in a table indexed by the context word, so each thread needs one.

    weights : (window_size,) an integer for each place from `left` before the focus to the
        window's end, with 0 for the focus itself. With None, every other token weighs 1.
    narrow : whether every sum is sure to stay below 2 ** 32

    Gaps go to the extra slot after the last word.
    """

    cdef slot_t n_words
    cdef position_t left
    cdef const count_t[::1] weights
    cdef const flag_t[::1] stop
    cdef uint32_t[::1] narrow_table     # one of the two is None
    cdef count_t[::1] wide_table
    cdef uint64_t[::1] bits
    cdef slot_t[:, ::1] used
    cdef Buffer columns
    cdef Buffer sums

    def __init__(self, slot_t n_words, position_t left, const count_t[::1] weights,
                 const flag_t[::1] stop not None, bint narrow):
        self.n_words, self.left, self.weights, self.stop = n_words, left, weights, stop
        self.narrow_table = np.zeros(n_words + 1, np.uint32) if narrow else None
        self.wide_table = None if narrow else np.zeros(n_words + 1, np.int64)
        self.bits = np.zeros(n_words // 64 + 1, np.uint64)
        self.used = np.empty((2, n_words + 2), np.uint32)

    def __dealloc__(self):
        free(self.columns.data)
        free(self.sums.data)

    def count(self, const word_t[::1] ids not None, const word_t[:, ::1] records not None,
              const position_t[::1] bounds not None, slot_t first_word, tuple earlier not None):
        """Add the windows of a range of focus words to their rows so far.

        ids : (n_ids,)
        records : (n_records, 2) from scatter_windows
        bounds : (n_rows + 1,) word first_word + i has records[bounds[i]:bounds[i + 1]]
        earlier : row offsets (n_rows + 1,), sorted columns (n_entries,) and sums (n_entries,)

        Returns the new rows, in the same form as `earlier`.
        """
        cdef const position_t[::1] old_offsets = earlier[0]
        cdef const word_t[::1] old_columns = earlier[1]
        cdef const count_t[::1] old_sums = earlier[2]
        row_offsets = np.zeros(bounds.shape[0], np.int64)
        cdef position_t[::1] new_offsets = row_offsets
        cdef const WindowRecord* windows = <const WindowRecord*>&records[0, 0]
        cdef Py_ssize_t i
        cdef RowInput given
        cdef bint ok = True
        self.columns.size = self.sums.size = 0
        with nogil:
            for i in range(bounds.shape[0] - 1):
                given = RowInput(<slot_t>(first_word + i), &ids[0], ids.shape[0],
                                 windows + bounds[i], bounds[i + 1] - bounds[i],
                                 records.shape[0] - bounds[i], NULL, NULL,
                                 old_offsets[i + 1] - old_offsets[i])
                if given.n_old:
                    given.old_columns = &old_columns[old_offsets[i]]
                    given.old_sums = &old_sums[old_offsets[i]]
                ok = self.count_row(&given)
                if not ok:
                    break
                new_offsets[i + 1] = self.sums.size // sizeof(count_t)
        if not ok:
            raise MemoryError("no memory for the rows of the matrix")
        return row_offsets, to_array(&self.columns, np.int32), to_array(&self.sums, np.int64)

    cdef inline bint count_row(self, const RowInput* given) noexcept nogil:
        """Append a row to the output, in the way that suits its size. False without memory."""
        cdef Py_ssize_t n_pairs = given.n_old, n_gathered = 0
        if given.n_windows:
            n_pairs += given.n_windows * window_size(given.windows[0])
        if n_pairs == 0:
            return True
        # Sorting a sparse row's words is quicker than a table that is out of the cache.
        if self.weights is None and given.n_old == 0 and (
                n_pairs <= LONGEST_RANK_SORT
                or (self.n_words > MOST_CACHED_WORDS and n_pairs * MARKED_SHARE <= self.n_words)):
            n_gathered = self.gather_windows(given)
        if n_gathered > LONGEST_RANK_SORT:
            return self.write_runs(n_gathered, given.focus, given.n_windows)
        if n_gathered:
            return self.write_by_rank(n_gathered, given.focus, given.n_windows)
        cdef Density density = (FULL if n_pairs > self.n_words else
                                MARKED if n_pairs * MARKED_SHARE > self.n_words else LISTED)
        if self.narrow_table is not None:
            return self.count_in_table(&self.narrow_table[0], density, given)
        return self.count_in_table(&self.wide_table[0], density, given)

    cdef bint count_in_table(self, sum_t* table, Density density,
                             const RowInput* given) noexcept nogil:
        cdef Row row = Row(&self.bits[0], &self.used[0, 0], 0)
        cdef Py_ssize_t k
        for k in range(given.n_old):
            add_pair(table, &row, density, given.old_columns[k], given.old_sums[k])
        row.n_used = self.add_windows(table, row, density, given)
        if self.weights is None:
            # It is quicker to count the focus with its window than to skip it.
            table[given.focus] -= <sum_t>min(<count_t>given.n_windows, <count_t>table[given.focus])
        return self.write_row(table, &row, density)

    cdef Py_ssize_t add_windows(self, sum_t* table, Row row, Density density,
                                const RowInput* given) noexcept nogil:
        """Returns the row's new `n_used`."""
        cdef const word_t* corpus = given.ids
        cdef const WindowRecord* windows = given.windows
        cdef Py_ssize_t n_windows = given.n_windows, n_readable = given.n_readable
        cdef const word_t* context
        cdef const flag_t* stop = &self.stop[0]
        cdef slot_t n_words = self.n_words
        cdef position_t n_ids = given.n_ids, size, skipped
        cdef Py_ssize_t i, k
        cdef bint weighted = self.weights is not None
        cdef count_t weight
        cdef WindowRecord window
        for i in range(n_windows):
            if is_set(stop):
                break
            if i + LOOK_AHEAD < n_readable:
                prefetch_window(corpus, windows[i + LOOK_AHEAD])
                if n_words > MOST_CACHED_WORDS:
                    window = windows[i + LOOK_AHEAD // 4]
                    for k in range(min(window_size(window), n_ids - window.start, 16)):
                        prefetch(table + min(<slot_t>corpus[window.start + k], n_words))
            window = windows[i]
            context, size = corpus + window.start, window_size(window)
            # A record may never have been written, if the ids changed while they were scattered.
            if window.start + size > n_ids:
                continue
            if weighted:
                skipped = max(self.left - (window.focus_and_size >> SIZE_BITS), 0)
                for k in range(min(size, self.weights.shape[0] - skipped)):
                    weight = self.weights[skipped + k]
                    # Adding 0 would leave an empty slot listed, and then list it again.
                    if weight:
                        add_pair(table, &row, density, min(<slot_t>context[k], n_words), weight)
            elif density == FULL:
                add_window(table, &row, FULL, context, size, n_words)
            elif density == MARKED:
                add_window(table, &row, MARKED, context, size, n_words)
            else:
                add_window(table, &row, LISTED, context, size, n_words)
        return row.n_used

    cdef Py_ssize_t gather_windows(self, const RowInput* given) noexcept nogil:
        """Copy the windows to `used`, and return how many words that was: 0 if too many."""
        cdef const word_t* corpus = given.ids
        cdef const WindowRecord* windows = given.windows
        cdef Py_ssize_t n_windows = given.n_windows, n_readable = given.n_readable
        cdef slot_t* used = &self.used[0, 0]
        cdef slot_t n_words = self.n_words
        cdef Py_ssize_t i, k, size, n_used = 0
        cdef WindowRecord window
        for i in range(n_windows):
            if i + LOOK_AHEAD < n_readable:
                prefetch_window(corpus, windows[i + LOOK_AHEAD])
            window = windows[i]
            size = window_size(window)
            if window.start + size > given.n_ids or n_used + size > n_words:
                return 0
            for k in range(size):
                used[n_used + k] = min(<slot_t>corpus[window.start + k], n_words)
            n_used += size
        return n_used

    cdef bint write_by_rank(self, Py_ssize_t n_used, slot_t focus,
                            count_t n_windows) noexcept nogil:
        """Output a few gathered words. Equal words have equal ranks, so each rank is an entry."""
        cdef int32_t ranks[LONGEST_RANK_SORT + LANES]
        cdef const slot_t* words = &self.used[0, 0]
        cdef slot_t n_words = self.n_words
        cdef Py_ssize_t i, size = 0
        cdef slot_t word
        cdef count_t total
        if not self.reserve_output(n_used):
            return False
        cdef word_t* columns = <word_t*>(self.columns.data + self.columns.size)
        cdef count_t* sums = <count_t*>(self.sums.data + self.sums.size)
        count_smaller(words, n_used, ranks)
        for i in range(n_used):
            columns[i], sums[i] = 0, 0
        for i in range(n_used):
            columns[ranks[i]] = words[i]
            sums[ranks[i]] += 1
        for i in range(n_used):
            word = columns[i]
            total = sums[i] - n_windows * (word == focus)
            columns[size], sums[size] = word, total
            size += (total > 0) & (word < n_words)
        self.columns.size += size * sizeof(word_t)
        self.sums.size += size * sizeof(count_t)
        return True

    cdef bint write_runs(self, Py_ssize_t n_used, slot_t focus, count_t n_windows) noexcept nogil:
        """Sort the gathered words, and output the length of each run of equal ones."""
        cdef const slot_t* words = sort_ids(&self.used[0, 0], &self.used[1, 0], n_used,
                                            self.n_words + 1)
        cdef Py_ssize_t i = 0, first, size = 0
        cdef count_t total
        if not self.reserve_output(n_used):
            return False
        cdef word_t* columns = <word_t*>(self.columns.data + self.columns.size)
        cdef count_t* sums = <count_t*>(self.sums.data + self.sums.size)
        while i < n_used and words[i] < self.n_words:
            first = i
            i += 1
            while i < n_used and words[i] == words[first]:
                i += 1
            total = i - first - (n_windows if words[first] == focus else 0)
            if total > 0:
                columns[size], sums[size] = words[first], total
                size += 1
        self.columns.size += size * sizeof(word_t)
        self.sums.size += size * sizeof(count_t)
        return True

    cdef bint write_row(self, sum_t* table, Row* row, Density density) noexcept nogil:
        """Move the row to the output, which leaves the table empty."""
        cdef const slot_t* words = row.used
        cdef Py_ssize_t i, n_used = row.n_used, size = 0
        cdef uint64_t bits
        cdef count_t total
        if density == FULL:
            for i in range(self.n_words):
                row.used[n_used] = <slot_t>i
                n_used += table[i] != 0
        elif density == MARKED:
            for i in range(self.bits.shape[0]):
                bits = row.bits[i]
                row.bits[i] = 0
                while bits:
                    row.used[n_used] = <slot_t>(64 * i + lowest_bit(bits))
                    n_used += 1
                    bits &= bits - 1
        else:
            words = sort_ids(row.used, &self.used[1, 0], n_used, self.n_words + 1)
        table[self.n_words] = 0
        if n_used == 0:
            return True
        if not self.reserve_output(n_used):
            return False
        cdef word_t* columns = <word_t*>(self.columns.data + self.columns.size)
        cdef count_t* sums = <count_t*>(self.sums.data + self.sums.size)
        for i in range(n_used):
            total = table[words[i]]
            table[words[i]] = 0
            if total:
                columns[size], sums[size] = words[i], total
                size += 1
        self.columns.size += size * sizeof(word_t)
        self.sums.size += size * sizeof(count_t)
        return True

    cdef inline bint reserve_output(self, Py_ssize_t n_entries) noexcept nogil:
        return (reserve(&self.columns, n_entries * sizeof(word_t))
                and reserve(&self.sums, n_entries * sizeof(count_t)))


cdef inline void prefetch_window(const word_t* corpus, WindowRecord window) noexcept nogil:
    prefetch_once(corpus + window.start)
    prefetch_once(corpus + window.start + window_size(window) - 1)


cdef inline position_t window_size(WindowRecord window) noexcept nogil:
    return window.focus_and_size & ((1 << SIZE_BITS) - 1)


def keep_distinct_words(const word_t[::1] ids not None, const position_t[::1] offsets not None,
                        position_t first_document, position_t[::1] last_seen not None,
                        const flag_t[::1] stop not None):
    """Reduce each document to its distinct words, without gaps.

    ids : (n_ids,)
    offsets : (n_documents + 1,) of the documents from `first_document` on
    last_seen : (n_words,), updated. The index of the last document that held each word, plus one.

    Returns the new ids (n_distinct,) and offsets (n_documents + 1,).
    """
    cdef Py_ssize_t n_documents = offsets.shape[0] - 1, document
    cdef slot_t word, n_words = last_seen.shape[0]
    cdef position_t size = 0, place
    distinct = np.empty(np.minimum(np.diff(offsets).clip(0), n_words).sum() + 1, np.int32)
    new_offsets = np.zeros(n_documents + 1, np.int64)
    cdef word_t[::1] out = distinct
    cdef position_t[::1] ends = new_offsets
    with nogil:
        for document in range(n_documents):
            for place in range(max(offsets[document], 0), min(offsets[document + 1], ids.shape[0])):
                word = ids[place]
                if is_set(&stop[0]):
                    break
                if word < n_words:
                    out[size] = word
                    size += last_seen[word] != first_document + document + 1
                    last_seen[word] = first_document + document + 1
            ends[document + 1] = size
    return distinct[:size], new_offsets
