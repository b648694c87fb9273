from libc.stdint cimport uint8_t, uint32_t, uint64_t

from .buffer cimport Buffer
from ..typedefs cimport word_t


cdef enum:
    # Words are loaded eight bytes at a time, so this many past a text's end must be readable.
    PADDING = 16


# The bytes [start, end) of a text. A negative `end` is a break, which stands for itself.
cdef struct Span:
    Py_ssize_t start
    Py_ssize_t end


# A word of up to eleven bytes lies whole in its slot, so finding it costs one cache line. A longer
# one's slot says where its bytes are, which costs one more.
cdef struct Slot:
    uint64_t head   # bytes 0 to 7; or the word's offset in the table's text, and its length
    uint32_t tail   # bytes 8 to 10, or some of the hash; then the length plus one, capped. 0: empty
    word_t word


cdef class WordTable:
    cdef Slot* slots
    cdef size_t n_slots
    cdef size_t n_words
    cdef uint64_t secret[2]
    cdef Buffer text
    cdef Buffer offsets
    cdef Buffer counts

    # Both write one id a span. `add` numbers and counts words, and is False without memory.
    cdef bint add(self, const uint8_t* text, const Span* spans, Py_ssize_t n_spans,
                  word_t* out) noexcept nogil
    # A word that is not in the table is -1.
    cdef void find(self, const uint8_t* text, const Span* spans, Py_ssize_t n_spans,
                   word_t* out) noexcept nogil
