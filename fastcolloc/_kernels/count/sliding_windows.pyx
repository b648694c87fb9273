"""Counts the sliding windows that hold chosen words, alone and together.

The chosen words are called targets, and a window is identified by the position where it starts.
Each occurrence of a target adds it to a range of windows that did not hold it yet. Another target
is in those of them that start at or before its own latest occurrence. So work is done only where
targets occur, however wide the window is.
"""

cimport cython
from libc.stdint cimport int32_t

from ..intrinsics cimport is_set
from ..typedefs cimport count_t, flag_t, position_t, slot_t, word_t

import numpy as np


cdef enum:
    MOST_IN_A_SET = 5
    BATCH = 1024
    # A binary search among a target's partners costs about as much as visiting this many.
    SEARCH_COST = 8


cdef struct Tally:
    position_t* last_seen   # for each target: the position of its latest occurrence
    count_t* singles        # for each target: the windows that hold it
    count_t* joint          # for each subset or partner: the windows that hold them all


@cython.final
cdef class WindowCounter:
    """Counts the windows of `width` tokens that hold targets. Threads may share a counter.

    targets : (n_words,) each word's number among the targets, or -1
    bounds : (n_targets + 1,) target t is paired with partners[bounds[t]:bounds[t + 1]]
    partners : (n_partners,) rising for each target. With None, every subset of the targets is
        counted instead of pairs.
    """

    cdef const int32_t[::1] targets
    cdef const position_t[::1] bounds
    cdef const int32_t[::1] partners
    cdef Py_ssize_t n_targets
    cdef position_t width
    cdef bint subsets

    def __init__(self, const int32_t[::1] targets not None, Py_ssize_t n_targets,
                 position_t width, bounds, partners):
        self.targets, self.n_targets, self.width = targets, n_targets, width
        self.subsets = partners is None
        if not self.subsets:
            self.bounds, self.partners = bounds, partners
        elif n_targets > MOST_IN_A_SET:
            raise ValueError(f"a set has at most {MOST_IN_A_SET} words")

    cdef inline int32_t get_target(self, slot_t word) noexcept nogil:
        return self.targets[word] if word < <size_t>self.targets.shape[0] else -1

    cdef inline void add_subsets(self, Tally* tally, int32_t target, position_t first,
                                 position_t last) noexcept nogil:
        # For each subset of the others, the last of the new windows that holds it.
        cdef position_t until[1 << MOST_IN_A_SET]
        cdef position_t seen
        cdef int other, subset
        until[0] = last
        for other in range(self.n_targets):
            seen = last if other == target else tally.last_seen[other]
            for subset in range(1 << other):
                until[subset | 1 << other] = min(until[subset], seen)
        for subset in range(1 << self.n_targets):
            if subset >> target & 1:
                tally.joint[subset] += max(until[subset] - first + 1, 0)

    cdef inline void add_pairs(self, Tally* tally, const word_t* ids, position_t place,
                               int32_t target, position_t first, position_t last) noexcept nogil:
        cdef position_t low = self.bounds[target], high = self.bounds[target + 1], i, at, size
        cdef int32_t other
        if high - low <= SEARCH_COST * (place - first):
            for i in range(low, high):
                tally.joint[i] += max(min(tally.last_seen[self.partners[i]], last) - first + 1, 0)
            return
        # This target has more partners than the window has tokens, so visit the tokens instead.
        for i in range(first, place):
            other = self.get_target(ids[i])
            if other >= 0 and tally.last_seen[other] == i:
                at, size = low, high - low
                while size > 1:
                    at += size // 2 * (self.partners[at + size // 2] <= other)
                    size -= size // 2
                if self.partners[at] == other:
                    tally.joint[at] += min(i, last) - first + 1

    cdef void count_in_document(self, Tally* tally, const word_t* ids, position_t first_window,
                                position_t last_window, position_t end,
                                const flag_t* stop) noexcept nogil:
        """Count some windows of a document, whose tokens stop before `end`."""
        cdef position_t places[BATCH]
        cdef int32_t found[BATCH]
        cdef position_t start = first_window, place, first, last
        cdef Py_ssize_t i, n_found
        cdef int32_t target
        while start < end and not is_set(stop):
            n_found = 0
            for place in range(start, min(start + BATCH, end)):
                places[n_found], found[n_found] = place, self.get_target(ids[place])
                n_found += found[n_found] >= 0
            for i in range(n_found):
                place, target = places[i], found[i]
                first = max(first_window, place - self.width + 1, tally.last_seen[target] + 1)
                last = min(place, last_window)
                if first <= last:
                    tally.singles[target] += last - first + 1
                    if self.subsets:
                        self.add_subsets(tally, target, first, last)
                    else:
                        self.add_pairs(tally, ids, place, target, first, last)
                tally.last_seen[target] = place
            start += BATCH

    def count(self, const word_t[::1] ids not None, const position_t[::1] offsets not None,
              position_t low, position_t high, const flag_t[::1] stop not None):
        """Count the windows that start at positions [low, high).

        ids : (n_ids,)
        offsets : (n_documents + 1,) of the documents that hold those positions

        Returns the number of windows, how many hold each target (n_targets,), and the joint
        counts: (2 ** n_targets,) indexed by a subset's bit mask, or (n_partners,). A pair's count
        is the sum of its two entries, because a window is counted under only one of the two.
        """
        singles = np.zeros(self.n_targets + 1, np.int64)
        joint = np.zeros(1 + (1 << self.n_targets if self.subsets else self.partners.shape[0]),
                         np.int64)
        cdef position_t[::1] last_seen = np.full(self.n_targets + 1, -1, np.int64)
        cdef count_t[::1] singles_view = singles, joint_view = joint
        cdef Tally tally = Tally(&last_seen[0], &singles_view[0], &joint_view[0])
        cdef position_t start, end, first, last
        cdef count_t n_windows = 0
        cdef Py_ssize_t document
        with nogil:
            for document in range(offsets.shape[0] - 1):
                start, end = max(offsets[document], 0), min(offsets[document + 1], ids.shape[0])
                first, last = max(start, low), min(max(start, end - self.width), high - 1)
                if start < end and first <= last:
                    n_windows += last - first + 1
                    self.count_in_document(&tally, &ids[0], first, last,
                                           min(last + self.width, end), &stop[0])
        return n_windows, singles[:self.n_targets], joint[:len(joint) - 1]
