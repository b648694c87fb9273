"""Turns a stream of words and breaks into a corpus's ids and document ends."""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, uint32_t
from libc.stdlib cimport free

from ..containers.buffer cimport Buffer, extend, to_array
from ..intrinsics cimport prefetch
from ..typedefs cimport position_t, word_t

import numpy as np


cdef enum:
    LOOK_AHEAD = 24


# What the items so far mean for the next one.
cdef struct State:
    bint has_text       # the document has had a word, a gap or punctuation
    bint after_gap
    bint owes_gap       # a gap comes first, if the document goes on
    bint after_line_break


cdef inline word_t final_item(word_t item, const word_t* final_ids) noexcept nogil:
    """Breaks are negative, so they index the slots before the words', which hold themselves."""
    return final_ids[item - SEPARATOR]


cdef inline bint apply_break(State* state, word_t item) noexcept nogil:
    """Note a break that leaves no id of its own, and say whether it ends a document."""
    cdef bint blank_line = state.after_line_break and state.has_text
    if item == SEPARATOR:
        state.owes_gap = state.has_text
        return False
    if (item == DOCUMENT_END_UNLESS_EMPTY or item == PART_END_UNLESS_EMPTY) and not state.has_text:
        return False
    state.after_line_break = True
    if item == LINE_BREAK:
        state.owes_gap |= blank_line
        return False
    if item == PARAGRAPH_LINE_BREAK and not blank_line:
        return False
    state[0] = State(False, False, False, False)
    return True


cdef inline Py_ssize_t copy_run(const word_t* stream, Py_ssize_t i, Py_ssize_t size,
                                const word_t* final_ids, bint drops_punctuation, bint* after_gap,
                                word_t* out, int32_t* origins, Py_ssize_t* n_ids) noexcept nogil:
    """Take words, gaps and punctuation from item i up to any other break, and return its place.

    Words and punctuation alternate unpredictably, so this is arithmetic without a branch.
    """
    cdef Py_ssize_t n_written = n_ids[0]
    cdef size_t is_break, is_kept, was_gap = after_gap[0]
    cdef word_t item
    while i < size:
        # Among a million words, most are not in the cache.
        if i + LOOK_AHEAD < size:
            prefetch(final_ids + (stream[i + LOOK_AHEAD] - SEPARATOR))
        item = final_item(stream[i], final_ids)
        if item < PUNCTUATION:
            break
        is_break = <uint32_t>item >> 31
        # Of the two breaks, GAP is odd and PUNCTUATION is even.
        is_kept = 1 ^ is_break & ~<size_t>item & (was_gap | drops_punctuation)
        out[n_written] = item | -<word_t>is_break
        if origins != NULL:
            origins[n_written] = <int32_t>i
        n_written += is_kept
        was_gap = is_break & (was_gap | item | 1 ^ drops_punctuation)
        i += 1
    after_gap[0], n_ids[0] = was_gap, n_written
    return i


@cython.final
cdef class Assembler:
    """Takes a stream part by part, so a run of punctuation or blank lines may span parts.

    What follows a word does not depend on what came before that word. So a thread can assemble a
    block from its first word on, with `after_word=True`, before the earlier blocks are done.
    """

    cdef bint punctuation_is_gap
    cdef State state

    def __init__(self, bint punctuation_is_gap, bint after_word):
        self.punctuation_is_gap = punctuation_is_gap
        self.state.has_text = after_word

    def assemble(self, const word_t[::1] stream not None, const word_t[::1] final_ids not None,
                 word_t[::1] out not None, int32_t[::1] origins):
        """Write the ids to `out`. Returns their number, and a row for each document that ends.

        `final_ids` holds the breaks in rising order, then each word's final id or break. `out`
        needs one place more than the stream, or after a word may be the stream itself. `origins`,
        if given, is as long, and gets the item that each id came from.

        A row has the number of ids so far, the item that ended the document, and 1 if that also
        ended its row or paragraph.
        """
        cdef Py_ssize_t size = stream.shape[0], i = 0, n_ids = 0
        cdef State state = self.state
        cdef Buffer ends = Buffer(NULL, 0, 0)
        cdef position_t* end
        cdef const word_t* table = &final_ids[0]
        cdef word_t item
        cdef bint after_gap, drops_punctuation = not self.punctuation_is_gap
        cdef int32_t* origin = &origins[0] if origins is not None and origins.shape[0] else NULL
        if out.shape[0] < size + state.owes_gap or (
                origins is not None and not out.shape[0] <= origins.shape[0] <= INT32_MAX):
            raise ValueError("no room for the ids")
        with nogil:
            while i < size:
                item = final_item(stream[i], table)
                if item < PUNCTUATION:
                    i += 1
                    if apply_break(&state, item):
                        end = <position_t*>extend(&ends, 3 * sizeof(position_t))
                        if end == NULL:
                            i = -1
                            break
                        end[0], end[1], end[2] = n_ids, i - 1, item > PART_END
                    continue
                if state.owes_gap and not state.after_gap:
                    out[n_ids] = GAP
                    if origin != NULL:
                        origin[n_ids] = <int32_t>i
                    n_ids += 1
                after_gap = state.after_gap or state.owes_gap
                i = copy_run(&stream[0], i, size, table, drops_punctuation, &after_gap, &out[0],
                             origin, &n_ids)
                state = State(True, after_gap, False, False)
        self.state = state
        try:
            if i < 0:
                raise MemoryError("no memory for more documents")
            return n_ids, to_array(&ends, np.int64).reshape(-1, 3)
        finally:
            free(ends.data)


def find_first_word(const word_t[::1] stream not None, const word_t[::1] final_ids not None):
    """The place of the first item that is a word in the end, or the stream's length."""
    cdef Py_ssize_t place = 0
    while place < stream.shape[0] and final_item(stream[place], &final_ids[0]) < 0:
        place += 1
    return place
