"""Makes columns of text, as UTF-8 bytes and offsets, from word ids or from Python strings.

In every function, word i is text[offsets[i]:offsets[i + 1]], and so is row i of the result.
"""

from libc.stdint cimport uint8_t

from ..typedefs cimport position_t, word_t
from .copy_bytes cimport SPARE_BYTES, copy_bytes, get_start

import numpy as np


cdef enum:
    SPACE = 32


def join_rows(const uint8_t[::1] text not None, const position_t[::1] offsets not None,
              const word_t[:, :] ids not None):
    """The bytes and offsets of each row's words, with spaces between them.

    `ids` has the shape (n_rows, width). An id that is no word's is padding. The loops do not
    branch on that, because the lengths of the rows are unpredictable.
    """
    cdef Py_ssize_t n_rows = ids.shape[0], row, slot
    cdef size_t n_words = offsets.shape[0] - 1, word, is_word
    cdef position_t size = 0
    row_offsets = np.empty(n_rows + 1, np.int64)
    cdef position_t[::1] places = row_offsets
    with nogil:
        places[0] = 0
        for row in range(n_rows):
            for slot in range(ids.shape[1]):
                word = <size_t>ids[row, slot]
                is_word = word < n_words
                word *= is_word
                size += offsets[word + is_word] - offsets[word] + (is_word & (slot > 0))
            places[row + 1] = size
    joined = np.empty(size + SPARE_BYTES, np.uint8)
    cdef uint8_t[::1] view = joined
    cdef uint8_t* out = &view[0]
    cdef const uint8_t* source = get_start(text)
    cdef const uint8_t* source_end = source + text.shape[0]
    with nogil:
        for row in range(n_rows):
            for slot in range(ids.shape[1]):
                word = <size_t>ids[row, slot]
                is_word = word < n_words
                word *= is_word
                out[0] = SPACE
                out = copy_bytes(out + (is_word & (slot > 0)), source + offsets[word],
                                 offsets[word + is_word] - offsets[word], source_end)
    return joined[:size], row_offsets


def join_runs(const uint8_t[::1] text not None, const position_t[::1] offsets not None,
              const word_t[::1] ids not None, const position_t[::1] bounds not None,
              const uint8_t[::1] gap not None, const uint8_t[::1] ending not None):
    """The bytes and offsets of the words ids[bounds[i]:bounds[i + 1]], with spaces between them.

    An empty word, or an id that is no word's, is spelt as `gap`, or left out if that is empty.
    Each row ends with `ending`. No other thread may change `ids`.
    """
    cdef Py_ssize_t n_rows = bounds.shape[0] - 1, row
    cdef size_t n_words = offsets.shape[0] - 1, word
    cdef position_t most = n_rows * ending.shape[0], size, i
    with nogil:
        for i in range(bounds[0], bounds[n_rows]):
            word = <size_t>ids[i]
            size = offsets[word + 1] - offsets[word] if word < n_words else 0
            most += 1 + (size if size else gap.shape[0])
    joined, row_offsets = np.empty(most + SPARE_BYTES, np.uint8), np.zeros(n_rows + 1, np.int64)
    cdef position_t[::1] places = row_offsets
    cdef uint8_t[::1] view = joined
    cdef uint8_t* first = &view[0]
    cdef uint8_t* out = first
    cdef const uint8_t* source = get_start(text)
    cdef const uint8_t* source_end = source + text.shape[0]
    with nogil:
        for row in range(n_rows):
            for i in range(bounds[row], bounds[row + 1]):
                word = <size_t>ids[i]
                size = offsets[word + 1] - offsets[word] if word < n_words else 0
                if size:
                    out = copy_bytes(out, source + offsets[word], size, source_end)
                elif gap.shape[0]:
                    out = copy_bytes(out, &gap[0], gap.shape[0], &gap[0])
                else:
                    continue
                out[0] = SPACE
                out += 1
            out -= out - first > places[row]
            for i in range(ending.shape[0]):
                out[i] = ending[i]
            out += ending.shape[0]
            places[row + 1] = out - first
    return joined[:out - first], row_offsets


def pack_strings(list strings not None):
    """The bytes and offsets of some strings. Lone surrogates are kept."""
    row_offsets = np.zeros(len(strings) + 1, np.int64)
    cdef position_t[::1] places = row_offsets
    cdef bytearray packed = bytearray()
    cdef Py_ssize_t i
    for i in range(len(strings)):
        packed += str.encode(strings[i], "utf-8", "surrogatepass")
        places[i + 1] = len(packed)
    return np.frombuffer(packed, np.uint8), row_offsets
