"""Copies groups of documents, and gives each group word ids of its own."""

cimport cython

from ..intrinsics cimport is_set
from ..typedefs cimport count_t, flag_t, position_t, slot_t, word_t

import numpy as np


cdef enum:
    # Ids between two looks at `stop`.
    STRIDE = 1 << 16


@cython.final
cdef class GroupSeparator:
    """Renumbers with tables of its own, so each thread needs one.

    A word that occurs fewer than `min_count` times in a group becomes a gap there.
    """

    cdef const word_t[::1] ids
    cdef const position_t[::1] offsets
    cdef count_t min_count
    cdef const flag_t[::1] stop
    # For each word and, last, for gaps: first its count in the group, and then its new id.
    cdef count_t[::1] table
    cdef slot_t[::1] used

    def __init__(self, const word_t[::1] ids not None, const position_t[::1] offsets not None,
                 slot_t n_words, count_t min_count, const flag_t[::1] stop not None):
        self.ids, self.offsets, self.min_count, self.stop = ids, offsets, min_count, stop
        self.table = np.zeros(n_words + 1, np.int64)
        self.used = np.empty(n_words + 2, np.uint32)

    def separate(self, const position_t[::1] documents not None,
                 const position_t[::1] bounds not None, word_t[::1] out not None,
                 word_t[::1] words not None, count_t[::1] counts not None,
                 position_t[::1] word_bounds not None):
        """Number the words of each group as they are met, going on from those of the group before.

        bounds : (n_groups + 1,) group i has documents[bounds[i]:bounds[i + 1]]
        out : (n_ids,), written: the documents, end to end
        words, counts : (room,), written: the word that each new id stands for, and its count
        word_bounds : (n_groups + 1,), written: the first new id of each group
        """
        cdef slot_t word, n_words = <slot_t>self.table.shape[0] - 1
        cdef position_t start = 0, end = 0, n_new = 0
        cdef Py_ssize_t group, n_used, i
        word_bounds[0] = 0
        with nogil:
            for group in range(bounds.shape[0] - 1):
                self.table[n_words], n_used = 1, 0
                for i in range(bounds[group], bounds[group + 1]):
                    end = self.copy_document(documents[i], out, end, &n_used)
                self.table[n_words] = -1
                for i in range(n_used):
                    word = self.used[i]
                    if self.table[word] >= self.min_count and n_new < words.shape[0]:
                        words[n_new], counts[n_new] = word, self.table[word]
                        self.table[word] = n_new
                        n_new += 1
                    else:
                        self.table[word] = -1
                while start < end and not is_set(&self.stop[0]):
                    for i in range(start, min(start + STRIDE, end)):
                        out[i] = <word_t>self.table[out[i]]
                    start = min(start + STRIDE, end)
                for i in range(n_used):
                    self.table[self.used[i]] = 0
                word_bounds[group + 1] = n_new

    cdef inline position_t copy_document(self, Py_ssize_t document, word_t[::1] out,
                                         position_t place, Py_ssize_t* n_used) noexcept nogil:
        """Copy and count a document's words, and return where it ends in `out`."""
        cdef count_t* table = &self.table[0]
        cdef slot_t* used = &self.used[0]
        cdef slot_t word, n_words = <slot_t>self.table.shape[0] - 1
        cdef position_t start = max(self.offsets[document], 0), i
        cdef position_t end = min(self.offsets[document + 1], self.ids.shape[0],
                                  start + out.shape[0] - place)
        cdef Py_ssize_t size = n_used[0]
        while start < end and not is_set(&self.stop[0]):
            for i in range(start, min(start + STRIDE, end)):
                word = min(<slot_t>self.ids[i], n_words)
                out[place] = word
                place += 1
                used[size] = word
                size += table[word] == 0
                table[word] += 1
            start += STRIDE
        n_used[0] = size
        return place


def shift_ids(word_t[::1] ids not None, word_t amount):
    """Add to each of `ids`, of shape (n_ids,), unless it is a gap."""
    cdef position_t i
    with nogil:
        for i in range(ids.shape[0]):
            ids[i] += amount if ids[i] >= 0 else 0
