"""Sorts and gathers words that are stored as UTF-8 bytes and offsets."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from ..typedefs cimport position_t

import numpy as np


cdef enum:
    KEY_BYTES = 7
    # Sorted without the GIL, which the main thread needs to notice Ctrl-C.
    LONG_RUN = 1 << 16


# Seven bytes of a word, then how many it has from there on, capped at eight.
cdef struct Entry:
    uint64_t key
    position_t index


# Entries that agree in their first `depth` bytes, and are yet to be sorted by the rest.
cdef struct Run:
    position_t start
    position_t size
    position_t depth


cdef void merge_runs(const Entry* source, Py_ssize_t size, Py_ssize_t run,
                     Entry* out) noexcept nogil:
    cdef Py_ssize_t left = 0, middle, right, end
    cdef bint take_right
    while left < size:
        middle = right = min(left + run, size)
        end = min(middle + run, size)
        while left < middle and right < end:
            take_right = source[right].key < source[left].key
            out[0] = source[left + (right - left) * take_right]
            out += 1
            right += take_right
            left += 1 - take_right
        memcpy(out, source + left, (middle - left) * sizeof(Entry))
        out += middle - left
        memcpy(out, source + right, (end - right) * sizeof(Entry))
        out += end - right
        left = end


cdef inline uint64_t key_at(const uint8_t[::1] text, position_t start,
                            position_t end) noexcept nogil:
    cdef uint64_t key = min(end - start, KEY_BYTES + 1)
    cdef position_t k
    for k in range(min(end - start, <position_t>KEY_BYTES)):
        key |= <uint64_t>text[start + k] << (56 - 8 * k)
    return key


def argsort(const uint8_t[::1] text not None, const position_t[::1] offsets not None):
    """The order of the words by code point, which is that of their bytes.

    It sorts by a key of a few bytes, and each run of ties by the next few. So comparisons never
    look at the text, which is too large for the cache.
    """
    cdef Py_ssize_t size = offsets.shape[0] - 1, n_runs = 1, width, first, i
    if size == 0:
        return np.empty(0, np.int64)
    cdef position_t[:, :, ::1] halves = np.empty((2, size, 2), np.int64)
    cdef position_t[:, ::1] stack = np.empty((size // 2 + 1, 3), np.int64)
    cdef Entry* entries = <Entry*>&halves[0, 0, 0]
    cdef Run* runs = <Run*>&stack[0, 0]
    cdef Entry* source
    cdef Entry* spare
    cdef Run run
    for i in range(size):
        entries[i].index = i
    runs[0] = Run(0, size, 0)
    while n_runs:
        n_runs -= 1
        run = runs[n_runs]
        source, spare = entries + run.start, entries + size + run.start
        for i in range(run.size):
            source[i].key = key_at(text, offsets[source[i].index] + run.depth,
                                   offsets[source[i].index + 1])
        width = 1
        while width < run.size:
            PyErr_CheckSignals()
            if run.size < LONG_RUN:
                merge_runs(source, run.size, width, spare)
            else:
                with nogil:
                    merge_runs(source, run.size, width, spare)
            source, spare = spare, source
            width *= 2
        if source != entries + run.start:
            memcpy(spare, source, run.size * sizeof(Entry))
        first = 0
        for i in range(1, run.size + 1):
            if i == run.size or source[i].key != source[first].key:
                if i - first > 1 and source[first].key & 0xFF > KEY_BYTES:
                    runs[n_runs] = Run(run.start + first, i - first, run.depth + KEY_BYTES)
                    n_runs += 1
                first = i
    return np.array(halves[0, :, 1])


def gather(const uint8_t[::1] text not None, const position_t[::1] starts not None,
           const position_t[::1] ends not None):
    """The bytes and offsets of the words text[starts[i]:ends[i]]."""
    offsets = np.zeros(starts.shape[0] + 1, np.int64)
    np.cumsum(np.subtract(ends, starts), out=offsets[1:])
    gathered = np.empty(offsets[starts.shape[0]], np.uint8)
    cdef uint8_t[::1] out = gathered
    cdef const position_t[::1] places = offsets
    cdef Py_ssize_t i
    with nogil:
        for i in range(starts.shape[0]):
            if ends[i] > starts[i]:
                memcpy(&out[places[i]], &text[starts[i]], ends[i] - starts[i])
    return gathered, offsets
