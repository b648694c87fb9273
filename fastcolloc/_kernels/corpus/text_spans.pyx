"""Finds the original text of runs of tokens."""

cimport cython

from ..search.documents cimport find_document

import numpy as np

LENGTH_TO_NEXT = TO_NEXT


@cython.final
cdef class TextSpans:
    """The kept text of a corpus. Threads may share it.

    Parameters
    ----------
    data : (n_bytes,)
    bounds : (n_documents, 2)
        Where each document's text starts and ends. All lie inside `data`.
    starts, lengths : (n_positions,)
    offsets : (n_documents + 1,)
        Where each document's positions start.
    """

    def __init__(self, const uint8_t[::1] data not None, const position_t[:, ::1] bounds not None,
                 const uint32_t[::1] starts not None, const uint16_t[::1] lengths not None,
                 const position_t[::1] offsets not None):
        self.data, self.bounds, self.starts = data, bounds, starts
        self.lengths, self.offsets = lengths, offsets

    @cython.boundscheck(False)  # for the address of an array that is empty
    cdef DocumentText open_document(self, Py_ssize_t document) noexcept nogil:
        return DocumentText(&self.data[0], &self.starts[0], &self.lengths[0],
                            self.bounds[document, 0], self.bounds[document, 1],
                            self.offsets[document + 1])

    def locate(self, const position_t[:] firsts not None, const position_t[:] lasts not None):
        """The bytes at which runs of positions start and end: two arrays (n_runs,).

        Run i is from firsts[i] to before lasts[i], inside one document. An empty one has no bytes.
        """
        found = np.zeros((2, firsts.shape[0]), np.int64)
        cdef position_t[:, ::1] out = found
        cdef Py_ssize_t i, document = 0, n_documents = self.bounds.shape[0]
        cdef position_t first, last
        cdef DocumentText text
        with nogil:
            for i in range(firsts.shape[0]):
                first, last = max(firsts[i], 0), min(lasts[i], self.starts.shape[0])
                if first >= last:
                    continue
                if first < self.offsets[document]:
                    document = 0
                document = find_document(&self.offsets[0], n_documents, document, first)
                text = self.open_document(document)
                out[0, i] = find_start(&text, first)
                out[1, i] = find_run_end(&text, first, min(last, text.end))
        return found[0], found[1]

    def is_valid(self, Py_ssize_t first_document, Py_ssize_t last_document):
        """Whether these documents are UTF-8, and their positions cover whole characters of them."""
        cdef Py_ssize_t document
        cdef position_t position, start, end
        cdef DocumentText text
        cdef bint valid = True
        with nogil:
            for document in range(first_document, last_document):
                text = self.open_document(document)
                valid &= is_utf8(text.data + text.text_start, text.text_end - text.text_start)
                for position in range(self.offsets[document], text.end):
                    start = end = text.text_start + <uint32_t>(
                        text.starts[position] - <uint32_t>text.text_start)
                    if text.lengths[position] != TO_NEXT:
                        end += text.lengths[position]
                    valid &= is_boundary(&text, start) and is_boundary(&text, end)
        return valid


cdef inline bint is_boundary(const DocumentText* text, position_t place) noexcept nogil:
    return place == text.text_end or (place < text.text_end and text.data[place] & 0xC0 != 0x80)


cdef bint is_utf8(const uint8_t* text, position_t size) noexcept nogil:
    """As Python's "surrogatepass" has it: the three bytes of a lone surrogate are allowed."""
    cdef position_t i = 0, k, length
    cdef uint8_t lead
    while i < size:
        lead = text[i]
        if lead < 0x80:
            i += 1
            continue
        length = 2 + (lead >= 0xE0) + (lead >= 0xF0)
        if not 0xC2 <= lead <= 0xF4 or i + length > size:
            return False
        for k in range(1, length):
            if text[i + k] & 0xC0 != 0x80:
                return False
        # Longer than need be, or past the last character.
        if ((lead == 0xE0 and text[i + 1] < 0xA0) or (lead == 0xF0 and text[i + 1] < 0x90)
                or (lead == 0xF4 and text[i + 1] >= 0x90)):
            return False
        i += length
    return True


def gather_with_single_spaces(const uint8_t[::1] data not None, const position_t[:] starts not None,
                              const position_t[:] ends not None):
    """The texts data[starts[i]:ends[i]], stripped, with one space for each run of white space.

    `starts` and `ends` have the shape (n_texts,). Returns the bytes and offsets (n_texts + 1,).
    """
    gathered = np.empty(np.subtract(ends, starts).clip(0).sum() + 1, np.uint8)
    offsets = np.zeros(starts.shape[0] + 1, np.int64)
    cdef uint8_t[::1] out = gathered
    cdef position_t[::1] offsets_out = offsets
    cdef position_t size = 0
    cdef Py_ssize_t i
    with nogil:
        for i in range(starts.shape[0]):
            if ends[i] > starts[i]:
                size += copy_with_single_spaces(&data[starts[i]], ends[i] - starts[i], &out[size])
            offsets_out[i + 1] = size
    return gathered[:size], offsets
