"""Turns the counts of bigrams into links, which the phrase sweep looks up."""

cimport cython
from libc.math cimport log
from libc.stdint cimport uint32_t

from ..typedefs cimport count_t, slot_t, word_t

import os

import numpy as np


@cython.final
cdef class Links:
    """An empty table, with room for the bigrams that start with each word.

    n_bigrams : (n_words,)
    """

    def __init__(self, n_bigrams):
        # Each word has at least one empty slot, at which a search ends.
        bounds = np.append(0, np.cumsum(n_bigrams + n_bigrams // 2 + 1, dtype=np.int64))
        self.bounds, self.slots = bounds, np.zeros((max(bounds[len(n_bigrams)], 1), 2), np.uint32)
        self.table = LinkTable(&self.bounds[0], <Link*>&self.slots[0, 0],
                               int.from_bytes(os.urandom(8), "little"))

    def add(self, const word_t[:, ::1] bigrams not None, const count_t[::1] counts not None,
            const count_t[::1] word_counts not None, const count_t[::1] totals not None,
            double scale):
        """Add each bigram's NPMI without one of its occurrences, times `scale`, if it is positive.

        Threads may add at the same time, if their bigrams start with different words.

        bigrams : (n_bigrams, 2)
        counts : (n_bigrams,), each 2 or more
        word_counts, totals : (n_words,). A word's total is the N of its corpus.
        """
        cdef slot_t first, second
        cdef double others, rarity, ratio
        cdef Link* link
        cdef Py_ssize_t i
        with nogil:
            for i in range(bigrams.shape[0]):
                first, second, others = bigrams[i, 0], bigrams[i, 1], counts[i] - 1
                rarity = totals[first] / others
                ratio = others * totals[first] / word_counts[first] / word_counts[second]
                if ratio > 1:
                    link = find_link(&self.table, first_link(&self.table, first, second), first,
                                     second)
                    link[0] = Link(second, <uint32_t>(scale * log(ratio) / log(rarity) + 0.5))
