"""Counts the words in the windows around each word, one row of the matrix at a time."""

cimport cython
from libc.stdint cimport uint32_t
from libc.stdlib cimport free

from .buffer cimport Buffer, extend, to_array
from .intrinsics cimport is_set, prefetch
from .sort cimport sort_ids
from .typedefs cimport count_t, flag_t, position_t, slot_t, word_t

import numpy as np


cdef enum:
    # Windows lie all over the corpus: ask for them this many occurrences ahead.
    LOOK_AHEAD = 12


# The low 32 bits of a token's position and of its document's index.
cdef struct Occurrence:
    uint32_t position
    uint32_t document


@cython.final
cdef class PairKernel:
    """One thread's table: the sums of one row, addressed by the context word's id.

    `weights` has an integer for each place from `left` before the focus to `right` after it, 0
    for the focus itself. With None, every other token within reach weighs 1. The slot past the
    last word collects the gaps.
    """

    cdef slot_t n_words
    cdef position_t left, right
    cdef const count_t[::1] weights
    cdef const flag_t[::1] stop
    cdef count_t[::1] table
    cdef slot_t[:, ::1] used
    cdef Buffer columns
    cdef Buffer sums

    def __init__(self, slot_t n_words, position_t left, position_t right,
                 const count_t[::1] weights, const flag_t[::1] stop not None):
        self.n_words, self.left, self.right = n_words, left, right
        self.weights, self.stop = weights, stop
        self.table = np.zeros(n_words + 1, np.int64)
        self.used = np.empty((2, n_words + 2), np.uint32)

    def __dealloc__(self):
        free(self.columns.data)
        free(self.sums.data)

    def count(self, const word_t[::1] ids not None, const position_t[::1] offsets not None,
              const word_t[:, ::1] records not None, const position_t[::1] bounds not None,
              tuple earlier not None):
        """Add the windows of records[bounds[i]:bounds[i + 1]] to row i of some earlier rows.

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
                    n_used = self.add_windows(ids, offsets, records, bounds[row], bounds[row + 1],
                                              n_used)
                ok = self.emit(n_used)
                if not ok:
                    break
                new_offsets[row + 1] = self.sums.size // sizeof(count_t)
        if not ok:
            raise MemoryError("no memory for the rows of the matrix")
        return row_offsets, to_array(&self.columns, np.int32), to_array(&self.sums, np.int64)

    cdef inline Py_ssize_t add_windows(self, const word_t[::1] ids, const position_t[::1] offsets,
                                       const word_t[:, ::1] records, Py_ssize_t first,
                                       Py_ssize_t last, Py_ssize_t n_used) noexcept nogil:
        cdef const Occurrence* occurrences = <const Occurrence*>&records[0, 0]
        cdef const Occurrence* ahead
        cdef count_t* table = &self.table[0]
        cdef slot_t* used = &self.used[0, 0]
        cdef slot_t word, n_words = self.n_words
        cdef position_t left = self.left, right = self.right, size = ids.shape[0]
        cdef position_t focus, start, end, place
        cdef Py_ssize_t i, document, last_document = offsets.shape[0] - 2
        cdef const count_t* weights = NULL
        cdef count_t seen, weight
        if self.weights is not None:
            weights = &self.weights[left]
        # A gap's slot is never empty, so it is never listed.
        table[n_words] = 1
        for i in range(first, last):
            if is_set(&self.stop[0]):
                break
            ahead = occurrences + min(i + LOOK_AHEAD, records.shape[0] - 1)
            prefetch(&ids[0] + max(<position_t>ahead.position - min(left, 8), 0))
            prefetch(&ids[0] + min(<position_t>ahead.position + min(right, 8), size))
            prefetch(&offsets[0] + min(<Py_ssize_t>ahead.document, last_document))
            # Clamped, since a record is rubbish if the ids changed while they were scattered.
            focus = min(<position_t>occurrences[i].position, size - 1)
            document = min(<Py_ssize_t>occurrences[i].document, last_document)
            start = max(focus - left, offsets[document], 0)
            end = min(focus + right + 1, offsets[document + 1], size)
            for place in range(start, end):
                word = min(<slot_t>ids[place], n_words)
                weight = place != focus if weights == NULL else weights[place - focus]
                seen = table[word]
                table[word] = seen + weight
                used[n_used] = word
                n_used += (seen == 0) & (weight != 0)
        return n_used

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
