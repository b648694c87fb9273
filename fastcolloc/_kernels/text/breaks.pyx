"""Turns a stream of words and breaks into a corpus's ids and document ends."""

cimport cython

from ..typedefs cimport position_t, word_t

import numpy as np


cdef inline Py_ssize_t copy_words(const word_t* stream, Py_ssize_t size,
                                  const word_t[::1] renumber, word_t* out) noexcept nogil:
    """Renumber up to the first break, and return how many words that was."""
    cdef Py_ssize_t i
    for i in range(size):
        if stream[i] < 0 or renumber[stream[i]] < 0:
            return i
        out[i] = renumber[stream[i]]
    return size


@cython.final
cdef class Assembler:
    """Takes the stream block by block, so a run of punctuation or blank lines may span blocks."""

    cdef bint punctuation_is_gap
    cdef bint blank_line_ends_document
    cdef position_t n_ids
    cdef bint after_gap
    cdef bint has_text
    cdef int line_breaks

    def __init__(self, bint punctuation_is_gap, bint blank_line_ends_document):
        self.punctuation_is_gap = punctuation_is_gap
        self.blank_line_ends_document = blank_line_ends_document

    def assemble(self, const word_t[::1] stream not None, const word_t[::1] renumber not None):
        """The block's ids, and the places in the whole corpus where its documents end.

        `renumber` gives each word of the stream its final id, or makes it a break.
        """
        ids = np.empty(stream.shape[0] + 1, np.int32)
        ends = np.empty(stream.shape[0], np.int64)
        cdef word_t[::1] ids_out = ids
        cdef position_t[::1] ends_out = ends
        cdef Py_ssize_t i = 0, run, n_ids = 0, n_ends = 0
        cdef word_t item
        cdef bint after_gap = self.after_gap, has_text = self.has_text
        cdef int line_breaks = self.line_breaks
        with nogil:
            while i < stream.shape[0]:
                if line_breaks == 0:
                    run = copy_words(&stream[i], stream.shape[0] - i, renumber, &ids_out[n_ids])
                    i += run
                    n_ids += run
                    if run:
                        has_text, after_gap = True, False
                    if i == stream.shape[0]:
                        break
                item = stream[i] if stream[i] < 0 else renumber[stream[i]]
                i += 1
                if item == LINE_BREAK:
                    line_breaks = min(line_breaks + has_text, 2)
                    if line_breaks < 2 or not self.blank_line_ends_document:
                        continue
                    item = DOCUMENT_END
                if item == DOCUMENT_END:
                    ends_out[n_ends] = self.n_ids + n_ids
                    n_ends += 1
                    after_gap, has_text, line_breaks = False, False, 0
                    continue
                if line_breaks == 2 and not after_gap:
                    ids_out[n_ids] = GAP
                    n_ids += 1
                    after_gap = True
                has_text, line_breaks = True, 0
                if item != PUNCTUATION or (self.punctuation_is_gap and not after_gap):
                    ids_out[n_ids] = max(item, <word_t>GAP)
                    n_ids += 1
                    after_gap = item < 0
        self.n_ids += n_ids
        self.after_gap, self.has_text, self.line_breaks = after_gap, has_text, line_breaks
        return ids[:n_ids], ends[:n_ends]
