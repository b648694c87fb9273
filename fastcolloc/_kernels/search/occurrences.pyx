"""Finds one word or phrase in a corpus, and counts the words around it."""

from libc.stdint cimport uint8_t
from libc.stdlib cimport free

from ..containers.buffer cimport Buffer, extend, to_array
from .documents cimport find_document
from ..intrinsics cimport is_set, prefetch
from ..typedefs cimport count_t, flag_t, position_t, slot_t, word_t

import numpy as np


cdef enum:
    # This many ids are tested together, in vector instructions, and most such runs are skipped.
    STRIDE = 32
    BLOCK = 64 * STRIDE
    LOOK_AHEAD = 8

# Where a token lies with respect to the occurrences: the rows of `tallies`.
cpdef enum Place:
    LEFT_ONLY
    RIGHT_ONLY
    BOTH_SIDES
    IN_NODE


cdef inline Py_ssize_t select_in_range(const word_t* ids, Py_ssize_t size, slot_t lowest,
                                       slot_t n_ids, slot_t* places) noexcept nogil:
    """List the places of the ids from `lowest` to before `lowest + n_ids`."""
    cdef Py_ssize_t n_places = 0, start = 0, i
    cdef slot_t any_hit
    while start < size:
        any_hit = size - start < STRIDE
        if not any_hit:
            for i in range(STRIDE):
                any_hit |= <slot_t>ids[start + i] - lowest < n_ids
        if any_hit:
            for i in range(start, min(start + STRIDE, size)):
                places[n_places] = <slot_t>i
                n_places += <slot_t>ids[i] - lowest < n_ids
        start += STRIDE
    return n_places


def find_occurrences(const word_t[::1] ids not None, const position_t[::1] offsets not None,
                     position_t start, position_t end, const uint8_t[:, ::1] allowed not None,
                     Py_ssize_t anchor, slot_t lowest, slot_t n_ids):
    """Find the occurrences of a phrase whose slot `anchor` lies at positions [start, end).

    ids : (n_ids,)
    offsets : (n_documents + 1,)
    allowed : (length, n_words) which words may fill each slot of the phrase
    lowest, n_ids : the words allowed at the anchor have ids in [lowest, lowest + n_ids)

    Returns each occurrence's start and document, of shape (n_found, 2).
    """
    cdef slot_t places[BLOCK]
    cdef Py_ssize_t length = allowed.shape[0], document = 0, i, slot
    cdef slot_t word, n_words = allowed.shape[1]
    cdef position_t first
    cdef position_t* row
    cdef Buffer found = Buffer(NULL, 0, 0)
    # So that every slot lies inside the ids.
    start, end = max(start, anchor), min(end, ids.shape[0] - (length - anchor - 1))
    try:
        with nogil:
            while start < end:
                for i in range(select_in_range(&ids[start], min(end - start, <position_t>BLOCK),
                                               lowest, n_ids, places)):
                    first = start + places[i] - anchor
                    for slot in range(length):
                        word = ids[first + slot]
                        if word >= n_words or not allowed[slot, word]:
                            break
                    else:
                        document = find_document(&offsets[0], offsets.shape[0] - 1, document, first)
                        if first + length <= offsets[document + 1]:
                            row = <position_t*>extend(&found, 2 * sizeof(position_t))
                            if row == NULL:
                                raise MemoryError("no memory for more occurrences")
                            row[0], row[1] = first, document
                start += BLOCK
        return to_array(&found, np.int64).reshape(-1, 2)
    finally:
        free(found.data)


cdef inline void tally_span(const word_t* ids, position_t start, position_t end, count_t* tally,
                            slot_t n_words) noexcept nogil:
    cdef position_t i
    for i in range(start, end):
        tally[min(<slot_t>ids[i], n_words)] += 1


def tally_windows(const word_t[::1] ids not None, const position_t[::1] offsets not None,
                  const position_t[:, ::1] found not None, Py_ssize_t first, Py_ssize_t last,
                  Py_ssize_t length, Py_ssize_t left, Py_ssize_t right,
                  count_t[:, ::1] tallies not None, const flag_t[::1] stop not None):
    """Count the tokens in and around the occurrences found[first:last], each token only once.

    ids : (n_ids,)
    offsets : (n_documents + 1,)
    found : (n_found, 2) the start and document of all occurrences, in order
    tallies : (4, n_words + 1), added to. A row for each Place; the last column takes the gaps.
    """
    cdef slot_t n_words = tallies.shape[1] - 1
    cdef Py_ssize_t n_found = found.shape[0], i
    cdef position_t start, end, low, high, shared, taken
    with nogil:
        for i in range(first, last):
            if is_set(&stop[0]):
                break
            prefetch(&ids[found[min(i + LOOK_AHEAD, n_found - 1), 0]])
            start = found[i, 0]
            end = start + length
            low = max(start - left, offsets[found[i, 1]], 0)
            high = min(end + right, offsets[found[i, 1] + 1], ids.shape[0])
            shared = low
            # What lies in two windows is counted by the later occurrence.
            if i > 0 and found[i - 1, 1] == found[i, 1]:
                taken = found[i - 1, 0] + length
                low = max(low, taken)
                start = max(start, taken)
                shared = max(min(taken + right, start), low)
            if i + 1 < n_found and found[i + 1, 1] == found[i, 1]:
                high = min(high, found[i + 1, 0] - left)
            tally_span(&ids[0], low, shared, &tallies[<int>BOTH_SIDES, 0], n_words)
            tally_span(&ids[0], shared, start, &tallies[<int>LEFT_ONLY, 0], n_words)
            tally_span(&ids[0], start, end, &tallies[<int>IN_NODE, 0], n_words)
            tally_span(&ids[0], end, high, &tallies[<int>RIGHT_ONLY, 0], n_words)
