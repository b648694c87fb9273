"""Sorts and gathers words that are stored as UTF-8 bytes and offsets."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp, memcpy

from .typedefs cimport position_t

import numpy as np


# Most comparisons are settled by the first eight bytes, without a look at the text.
cdef struct Entry:
    uint64_t prefix
    position_t index


cdef struct Words:
    const uint8_t* text
    const position_t* offsets


cdef inline bint precedes(Words words, const Entry* a, const Entry* b) noexcept nogil:
    if a.prefix != b.prefix:
        return a.prefix < b.prefix
    cdef const position_t* left = words.offsets + a.index
    cdef const position_t* right = words.offsets + b.index
    cdef position_t shared = min(left[1] - left[0], right[1] - right[0])
    cdef int order = memcmp(words.text + left[0], words.text + right[0], shared) if shared else 0
    return order < 0 if order else left[1] - left[0] < right[1] - right[0]


cdef void merge_runs(Words words, const Entry* source, Py_ssize_t size, Py_ssize_t run,
                     Entry* out) noexcept nogil:
    cdef Py_ssize_t left = 0, middle, right, end
    cdef bint take_right
    while left < size:
        middle = right = min(left + run, size)
        end = min(middle + run, size)
        while left < middle and right < end:
            take_right = precedes(words, source + right, source + left)
            out[0] = source[left + (right - left) * take_right]
            out += 1
            right += take_right
            left += 1 - take_right
        memcpy(out, source + left, (middle - left) * sizeof(Entry))
        out += middle - left
        memcpy(out, source + right, (end - right) * sizeof(Entry))
        out += end - right
        left = end


def argsort(const uint8_t[::1] text not None, const position_t[::1] offsets not None):
    """The order of the words by code point, which is that of their bytes."""
    cdef Py_ssize_t size = offsets.shape[0] - 1, run = 1, i, k
    if size == 0:
        return np.empty(0, np.int64)
    cdef Words words = Words(NULL, &offsets[0])
    if text.shape[0]:
        words.text = &text[0]
    cdef position_t[:, :, ::1] halves = np.empty((2, size, 2), np.int64)
    cdef Entry* entries = <Entry*>&halves[0, 0, 0]
    cdef int current = 0
    with nogil:
        for i in range(size):
            entries[i] = Entry(0, i)
            for k in range(min(8, offsets[i + 1] - offsets[i])):
                entries[i].prefix |= <uint64_t>text[offsets[i] + k] << (56 - 8 * k)
    while run < size:
        with nogil:
            merge_runs(words, entries + current * size, size, run, entries + (1 - current) * size)
        PyErr_CheckSignals()
        current = 1 - current
        run *= 2
    return np.array(halves[current, :, 1])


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
