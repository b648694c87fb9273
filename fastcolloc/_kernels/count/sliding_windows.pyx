"""Counts the sliding windows that hold chosen words, alone and together.

A window is known by where it starts. Each occurrence of a word puts it in a run of windows that
did not hold it yet; another word is in those of them that start at or before its last occurrence.
So the work is done at the chosen words only, however wide the window is.
"""

cimport cython
from libc.stdint cimport int32_t

from ..intrinsics cimport is_set
from ..typedefs cimport count_t, flag_t, position_t, slot_t, word_t

import numpy as np


cdef enum:
    MOST_IN_A_SET = 5
    GROUP = 1024
    # About what a binary search among a word's partners costs, in looks at a partner.
    SEARCH_COST = 8


cdef struct Tally:
    position_t* last_seen
    count_t* singles
    count_t* joint


@cython.final
cdef class WindowCounter:
    """Counts for targets, which are numbered from 0. Threads may share a counter.

    `targets` holds each word's target, or -1. Target t's partners are
    partners[bounds[t]:bounds[t + 1]], rising. Without `partners`, every subset is counted.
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

    cdef inline int32_t target_of(self, slot_t word) noexcept nogil:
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
        # A word in very many topics has fewer neighbours than partners.
        for i in range(first, place):
            other = self.target_of(ids[i])
            if other >= 0 and tally.last_seen[other] == i:
                at, size = low, high - low
                while size > 1:
                    at += size // 2 * (self.partners[at + size // 2] <= other)
                    size -= size // 2
                if self.partners[at] == other:
                    tally.joint[at] += min(i, last) - first + 1

    cdef void sweep(self, Tally* tally, const word_t* ids, position_t first_window,
                    position_t last_window, position_t end, const flag_t* stop) noexcept nogil:
        """Count some windows of a document, whose tokens stop before `end`."""
        cdef position_t places[GROUP]
        cdef int32_t found[GROUP]
        cdef position_t start = first_window, place, first, last
        cdef Py_ssize_t i, n_found
        cdef int32_t target
        while start < end and not is_set(stop):
            n_found = 0
            for place in range(start, min(start + GROUP, end)):
                places[n_found], found[n_found] = place, self.target_of(ids[place])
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
            start += GROUP

    def count(self, const word_t[::1] ids not None, const position_t[::1] offsets not None,
              position_t low, position_t high, const flag_t[::1] stop not None):
        """Of the windows that start from `low` to before `high`: how many there are, how many
        hold each target, and the joint counts.

        Those are by subset, as a bit mask, or by partner. A pair's count is the sum of its two
        entries: each window counts under whichever of the two comes later in it.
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
                    self.sweep(&tally, &ids[0], first, last, min(last + self.width, end), &stop[0])
        return n_windows, singles[:self.n_targets], joint[:len(joint) - 1]
