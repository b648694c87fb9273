"""Counts the words in the windows around each word, one row of the matrix at a time."""

cimport cython
from libc.stdlib cimport free

from .buffer cimport Buffer, extend, to_array
from .intrinsics cimport is_set, prefetch
from .partition cimport SIZE_BITS, WindowRecord
from .sort cimport sort_ids
from .typedefs cimport count_t, flag_t, position_t, slot_t, word_t

import numpy as np


cdef enum:
    # Windows lie all over the corpus: ask for them this many occurrences ahead.
    LOOK_AHEAD = 16


@cython.final
cdef class PairKernel:
    """One thread's table: the sums of one row, addressed by the context word's id.

    `weights` has an integer for each place from `left` before the focus to the window's end, 0
    for the focus itself. With None, every other token weighs 1. The slot past the last word
    collects the gaps.
    """

    cdef slot_t n_words
    cdef position_t left
    cdef const count_t[::1] weights
    cdef const flag_t[::1] stop
    cdef count_t[::1] table
    cdef slot_t[:, ::1] used
    cdef Buffer columns
    cdef Buffer sums

    def __init__(self, slot_t n_words, position_t left, const count_t[::1] weights,
                 const flag_t[::1] stop not None):
        self.n_words, self.left, self.weights, self.stop = n_words, left, weights, stop
        self.table = np.zeros(n_words + 1, np.int64)
        self.used = np.empty((2, n_words + 2), np.uint32)

    def __dealloc__(self):
        free(self.columns.data)
        free(self.sums.data)

    def count(self, const word_t[::1] ids not None, const word_t[:, ::1] records not None,
              const position_t[::1] bounds not None, slot_t first_word, tuple earlier not None):
        """Add the windows records[bounds[i]:bounds[i + 1]] of first_word + i to its earlier row.

        Rows go in and come out as (row offsets, sorted columns, sums).
        """
        cdef const position_t[::1] old_offsets = earlier[0]
        cdef const word_t[::1] old_columns = earlier[1]
        cdef const count_t[::1] old_sums = earlier[2]
        row_offsets = np.zeros(bounds.shape[0], np.int64)
        cdef position_t[::1] new_offsets = row_offsets
        cdef Py_ssize_t row, n_used, k
        cdef bint ok = True
        self.columns.size = self.sums.size = 0
        with nogil:
            for row in range(bounds.shape[0] - 1):
                n_used = old_offsets[row + 1] - old_offsets[row]
                for k in range(n_used):
                    self.used[0, k] = old_columns[old_offsets[row] + k]
                    self.table[self.used[0, k]] = old_sums[old_offsets[row] + k]
                if bounds[row] < bounds[row + 1]:
                    n_used = self.add_windows(ids, records, bounds[row], bounds[row + 1],
                                              <slot_t>(first_word + row), n_used)
                ok = self.emit(n_used)
                if not ok:
                    break
                new_offsets[row + 1] = self.sums.size // sizeof(count_t)
        if not ok:
            raise MemoryError("no memory for the rows of the matrix")
        return row_offsets, to_array(&self.columns, np.int32), to_array(&self.sums, np.int64)

    cdef Py_ssize_t add_windows(self, const word_t[::1] ids, const word_t[:, ::1] records,
                                Py_ssize_t first, Py_ssize_t last, slot_t focus_word,
                                Py_ssize_t n_used) noexcept nogil:
        """Add to the table, list the slots that this fills in `used`, and return their number."""
        cdef const WindowRecord* windows = <const WindowRecord*>&records[0, 0]
        cdef const word_t* corpus = &ids[0]
        cdef count_t* table = &self.table[0]
        cdef slot_t* used = &self.used[0, 0]
        cdef slot_t word, n_words = self.n_words
        cdef position_t n_ids = ids.shape[0], final = records.shape[0] - 1, start, size, skipped
        cdef Py_ssize_t i, k
        cdef count_t seen, weight
        cdef bint flat = self.weights is None, focus_is_listed = table[focus_word] > 0
        cdef WindowRecord window
        # A slot that is not empty is never listed. Unweighted, it is quicker to count the focus
        # with the rest of its window and take it off afterwards.
        table[n_words] = 1
        table[focus_word] += 1
        for i in range(first, last):
            if is_set(&self.stop[0]):
                break
            window = windows[min(i + LOOK_AHEAD, final)]
            prefetch(corpus + min(<position_t>window.start, n_ids))
            prefetch(corpus + min(window.start + min(size_of(window), 16), n_ids) - 1)
            # Clamped, since a record is rubbish if the ids changed while they were scattered.
            window = windows[i]
            start = window.start
            size = min(size_of(window), n_ids - start)
            if flat:
                for k in range(size):
                    word = min(<slot_t>corpus[start + k], n_words)
                    seen = table[word]
                    table[word] = seen + 1
                    used[n_used] = word
                    n_used += seen == 0
            else:
                skipped = max(self.left - (window.focus_and_size >> SIZE_BITS), 0)
                for k in range(min(size, self.weights.shape[0] - skipped)):
                    word = min(<slot_t>corpus[start + k], n_words)
                    weight = self.weights[skipped + k]
                    seen = table[word]
                    table[word] = seen + weight
                    used[n_used] = word
                    n_used += (seen == 0) & (weight != 0)
        seen = table[focus_word] - 1 - (last - first if flat else 0)
        table[focus_word] = max(seen, <count_t>focus_is_listed)
        used[n_used] = focus_word
        return n_used + (table[focus_word] > 0 and not focus_is_listed)

    cdef inline bint emit(self, Py_ssize_t n_used) noexcept nogil:
        """Move the table's row to the output."""
        cdef count_t* table = &self.table[0]
        cdef Py_ssize_t i
        if n_used == 0:
            return True
        cdef word_t* columns = <word_t*>extend(&self.columns, n_used * sizeof(word_t))
        cdef count_t* sums = <count_t*>extend(&self.sums, n_used * sizeof(count_t))
        if columns == NULL or sums == NULL:
            return False
        cdef const slot_t* words = sort_ids(&self.used[0, 0], &self.used[1, 0], n_used,
                                            self.n_words)
        for i in range(n_used):
            columns[i] = words[i]
            sums[i] = table[words[i]]
            table[words[i]] = 0
        return True


cdef inline position_t size_of(WindowRecord window) noexcept nogil:
    return window.focus_and_size & ((1 << SIZE_BITS) - 1)


def distinct_words(const word_t[::1] ids not None, const position_t[::1] offsets not None,
                   position_t first_document, position_t[::1] last_seen not None,
                   const flag_t[::1] stop not None):
    """The ids and offsets of these documents with each word once, and without gaps.

    `last_seen` holds, for each word, the last document that had it, plus one.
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
