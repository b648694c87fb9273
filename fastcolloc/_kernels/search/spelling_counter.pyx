"""Counts the ways in which n-grams are written in a corpus's text, and picks the commonest.

Most occurrences of an n-gram are written just as its first one is. Those only add to a count beside
that first spelling. The rest go into a hash table, which is consulted only for an n-gram whose
first spelling turns out to have no majority.
"""

cimport cython
from libc.stdint cimport UINT32_MAX, uint8_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy

from ..containers.buffer cimport Buffer, extend, reserve, to_array
from ..containers.word_table cimport PADDING, Span, WordTable
from ..corpus.text_spans cimport (DocumentText, TextSpans, copy_with_single_spaces, find_run_end,
                                  find_start)
from ..intrinsics cimport prefetch
from ..typedefs cimport count_t, position_t, word_t
from .documents cimport find_document

import numpy as np


cdef enum:
    HEAD_BYTES = 16
    LOOK_AHEAD = 16
    LABEL_BYTES = 4
    # Winners that are no entry of the table.
    LEADER = -1
    PLAIN = -2


# An n-gram's first spelling, with its first bytes at hand: the text itself is out of the cache.
cdef struct FirstSpelling:
    position_t start
    uint32_t size
    uint32_t count
    uint8_t head[HEAD_BYTES]


# An entry of the table of other spellings.
cdef struct Other:
    word_t label
    const uint8_t* text
    position_t size
    count_t count


@cython.final
cdef class SpellingCounter:
    """One thread's counts, for n-grams that are labelled from 0.

    lengths : (n_labels,) the number of tokens of each
    """

    cdef TextSpans spans
    cdef const word_t[::1] lengths
    cdef object memory
    cdef FirstSpelling* firsts
    # Each key is a label's four bytes and then a spelling.
    cdef WordTable others
    cdef Buffer other_counts
    cdef Buffer key

    def __init__(self, TextSpans spans not None, const word_t[::1] lengths not None):
        cdef position_t[:, ::1] memory = np.zeros(
            (lengths.shape[0] + 1, sizeof(FirstSpelling) // sizeof(position_t)), np.int64)
        self.spans, self.lengths, self.others = spans, lengths, WordTable()
        self.memory, self.firsts = memory, <FirstSpelling*>&memory[0, 0]

    def __dealloc__(self):
        free(self.other_counts.data)
        free(self.key.data)

    def add(self, const word_t[:, ::1] matches not None, position_t origin):
        """Count matches (n_matches, 2): a label, and a position counted from `origin`."""
        cdef const position_t* offsets = &self.spans.offsets[0]
        cdef Py_ssize_t n_documents = self.spans.offsets.shape[0] - 1, n_matches = matches.shape[0]
        cdef Py_ssize_t first_document, document, i
        cdef position_t position, start, size
        cdef DocumentText text
        cdef FirstSpelling* first
        cdef bint ok = True
        if n_matches == 0:
            return
        with nogil:
            document = first_document = find_document(offsets, n_documents, 0, origin)
            text = self.spans.open_document(document)
            for i in range(n_matches):
                prefetch(self.firsts + matches[min(i + LOOK_AHEAD, n_matches - 1), 0])
                position = origin + matches[i, 1]
                if not offsets[document] <= position < text.end:
                    document = find_document(
                        offsets, n_documents,
                        document if position >= text.end else first_document, position)
                    text = self.spans.open_document(document)
                start = find_start(&text, position)
                size = find_run_end(
                    &text, position, min(position + self.lengths[matches[i, 0]], text.end)) - start
                first = self.firsts + matches[i, 0]
                if first.count == 0:
                    first.start, first.size, first.count = start, <uint32_t>size, 1
                    memcpy(first.head, text.data + start, min(size, <position_t>HEAD_BYTES))
                elif first.count < UINT32_MAX and is_spelt(first, text.data, start, size):
                    first.count += 1
                else:
                    ok &= self.add_other(matches[i, 0], text.data + start, size, 1)
        if not ok:
            raise MemoryError("no memory for more spellings")

    cdef bint add_other(self, word_t label, const uint8_t* text, position_t size,
                        count_t count) noexcept nogil:
        cdef word_t entry
        if not (reserve(&self.key, LABEL_BYTES + size + PADDING)
                and reserve(&self.other_counts, sizeof(count_t))):
            return False
        memcpy(self.key.data, &label, LABEL_BYTES)
        size = copy_with_single_spaces(text, size, self.key.data + LABEL_BYTES)
        cdef Span span = Span(0, LABEL_BYTES + size)
        if not self.others.add(self.key.data, &span, 1, &entry):
            return False
        if entry * sizeof(count_t) == self.other_counts.size:
            (<count_t*>extend(&self.other_counts, sizeof(count_t)))[0] = 0
        (<count_t*>self.other_counts.data)[entry] += count
        return True

    cdef inline Other get_other(self, Py_ssize_t entry) noexcept nogil:
        cdef const position_t* offsets = <position_t*>self.others.offsets.data + entry
        cdef const uint8_t* key = self.others.text.data + offsets[0]
        cdef Other other = Other(0, key + LABEL_BYTES, offsets[1] - offsets[0] - LABEL_BYTES,
                                 (<count_t*>self.other_counts.data)[entry])
        memcpy(&other.label, key, LABEL_BYTES)
        return other


cdef inline bint is_spelt(const FirstSpelling* first, const uint8_t* data, position_t start,
                          position_t size) noexcept nogil:
    if size != first.size:
        return False
    if size <= HEAD_BYTES:
        return memcmp(first.head, data + start, size) == 0
    return memcmp(data + first.start, data + start, size) == 0


cdef inline bint are_alike(const FirstSpelling* a, const FirstSpelling* b,
                           const uint8_t* data) noexcept nogil:
    if b.size <= HEAD_BYTES:
        return a.size == b.size and memcmp(a.head, b.head, b.size) == 0
    return is_spelt(a, data, b.start, b.size)


cdef inline bint beats(Other a, Other b) noexcept nogil:
    """By count, and then by code point, which is the order of UTF-8's bytes."""
    if a.count != b.count:
        return a.count > b.count
    cdef int order = memcmp(a.text, b.text, min(a.size, b.size))
    return order < 0 or (order == 0 and a.size < b.size)


def pick_commonest(list counters not None, const count_t[::1] counts not None,
                   const uint8_t[::1] plain not None, const position_t[::1] plain_offsets not None):
    """Each label's commonest spelling over one or more counters, which this uses up.

    counts : (n_labels,) if a label occurs more often than the counters saw, the rest is plain
    plain, plain_offsets : (n_bytes,), (n_labels + 1,) each label's plain spelling

    Returns their bytes, and their offsets (n_labels + 1,). One that never occurred is empty.
    """
    cdef SpellingCounter main = counters[0], counter
    cdef Py_ssize_t n_labels = main.lengths.shape[0], label, entry
    cdef const uint8_t* data = main.spans.open_document(0).data if n_labels else NULL
    cdef count_t[::1] totals = np.zeros(n_labels + 1, np.int64)
    cdef count_t[::1] votes = np.zeros(n_labels + 1, np.int64)
    cdef uint8_t[::1] is_open = np.zeros(n_labels + 1, np.uint8)
    cdef count_t n_plain
    cdef const uint8_t* plain_data = &plain[0] if plain.shape[0] else <const uint8_t*>b""
    cdef position_t[::1] best = np.full(n_labels + 1, LEADER, np.int64)
    offsets = np.zeros(n_labels + 1, np.int64)
    cdef position_t[::1] offsets_out = offsets
    cdef FirstSpelling* leader
    cdef FirstSpelling* first
    cdef Other other
    cdef Buffer out = Buffer(NULL, 0, 0)
    cdef bint ok = True

    # The leader is the first counter's first spelling; where that has none, the next one's.
    for counter in counters:
        with nogil:
            for label in range(n_labels):
                leader, first = main.firsts + label, counter.firsts + label
                if leader.count == 0:
                    leader[0] = first[0]
                if leader == first or are_alike(leader, first, data):
                    votes[label] += first.count
                    totals[label] += first.count
                elif first.count:
                    ok &= counter.add_other(<word_t>label, data + first.start, first.size,
                                            first.count)
            for entry in range(<Py_ssize_t>counter.others.n_words):
                other = counter.get_other(entry)
                totals[other.label] += other.count

    # Where neither the leader nor the plain spelling has a majority, all meet in one table.
    with nogil:
        for label in range(n_labels):
            leader, n_plain = main.firsts + label, max(counts[label] - totals[label], 0)
            if n_plain > totals[label]:
                best[label] = PLAIN
            elif 0 < 2 * votes[label] <= totals[label] + n_plain:
                is_open[label] = True
                ok &= main.add_other(<word_t>label, data + leader.start, leader.size, votes[label])
                if n_plain:
                    ok &= main.add_other(<word_t>label, plain_data + plain_offsets[label],
                                         plain_offsets[label + 1] - plain_offsets[label], n_plain)
    for counter in counters[1:]:
        with nogil:
            for entry in range(<Py_ssize_t>counter.others.n_words):
                other = counter.get_other(entry)
                if is_open[other.label]:
                    ok &= main.add_other(other.label, other.text, other.size, other.count)
    with nogil:
        for entry in range(<Py_ssize_t>main.others.n_words):
            other = main.get_other(entry)
            if is_open[other.label] and (
                    best[other.label] < 0 or beats(other, main.get_other(best[other.label]))):
                best[other.label] = entry
        for label in range(n_labels):
            leader = main.firsts + label
            other = Other(0, &leader.head[0], leader.size, 0)
            if best[label] >= 0:
                other = main.get_other(best[label])
            elif best[label] == PLAIN:
                other.text = plain_data + plain_offsets[label]
                other.size = plain_offsets[label + 1] - plain_offsets[label]
            elif leader.size > HEAD_BYTES:
                other.text = data + leader.start
            ok = ok and reserve(&out, other.size + 1)
            if ok:
                out.size += copy_with_single_spaces(other.text, other.size, out.data + out.size)
            offsets_out[label + 1] = out.size
    try:
        if not ok:
            raise MemoryError("no memory for more spellings")
        return to_array(&out, np.uint8), offsets
    finally:
        free(out.data)
