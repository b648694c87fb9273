"""Turns a stream of words and breaks into a corpus's ids and document ends."""

cimport cython
from libc.stdlib cimport free

from ..containers.buffer cimport Buffer, extend, to_array
from ..typedefs cimport position_t, word_t

import numpy as np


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
    state.after_line_break = True
    if item == LINE_BREAK:
        state.owes_gap |= blank_line
        return False
    if item == PARAGRAPH_LINE_BREAK and not blank_line:
        return False
    if item == DOCUMENT_END_UNLESS_EMPTY and not state.has_text:
        return False
    state[0] = State(False, False, False, False)
    return True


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
                 word_t[::1] out not None):
        """Write the ids to `out`. Returns their number, and the places where documents end.

        `final_ids` holds the breaks in rising order, then each word's final id or break. `out`
        needs one place more than the stream, or after a word may be the stream itself.
        """
        cdef Py_ssize_t size = stream.shape[0], i = 0, n_ids = 0
        cdef State state = self.state
        cdef Buffer ends = Buffer(NULL, 0, 0)
        cdef position_t* end
        cdef const word_t* table = &final_ids[0]
        cdef word_t item
        cdef bint after_gap, is_skipped, drops_punctuation = not self.punctuation_is_gap
        if out.shape[0] < size + state.owes_gap:
            raise ValueError("no room for the ids")
        with nogil:
            while i < size:
                item = final_item(stream[i], table)
                if item < PUNCTUATION:
                    i += 1
                    if apply_break(&state, item):
                        end = <position_t*>extend(&ends, sizeof(position_t))
                        if end == NULL:
                            i = -1
                            break
                        end[0] = n_ids
                    continue
                if state.owes_gap and not state.after_gap:
                    out[n_ids] = GAP
                    n_ids += 1
                after_gap = state.after_gap or state.owes_gap
                # Words and punctuation alternate unpredictably, so this loop has no branch on it.
                while item >= PUNCTUATION:
                    is_skipped = (item == PUNCTUATION) & (after_gap | drops_punctuation)
                    out[n_ids] = max(item, <word_t>GAP)
                    n_ids += 1 - is_skipped
                    after_gap = (item < 0) & (after_gap | (1 - is_skipped))
                    i += 1
                    if i == size:
                        break
                    item = final_item(stream[i], table)
                state = State(True, after_gap, False, False)
        self.state = state
        try:
            if i < 0:
                raise MemoryError("no memory for more documents")
            return n_ids, to_array(&ends, np.int64)
        finally:
            free(ends.data)


def find_first_word(const word_t[::1] stream not None, const word_t[::1] final_ids not None):
    """The place of the first item that is a word in the end, or the stream's length."""
    cdef Py_ssize_t place = 0
    while place < stream.shape[0] and final_item(stream[place], &final_ids[0]) < 0:
        place += 1
    return place
