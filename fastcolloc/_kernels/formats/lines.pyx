"""Finding and measuring the lines of a block."""

from libc.stdint cimport uint8_t
from libc.stdlib cimport free

from ..containers.buffer cimport Buffer, to_array
from ..typedefs cimport position_t
from .scanning cimport Field, add_row, cursor_t, find_byte, first_byte, strip

import numpy as np


def find_filled_lines(const uint8_t[::1] text not None):
    """The spans (n, 2) of the lines that are not blank, without the white space around them."""
    cdef cursor_t base = first_byte(text), at = base, end = base + text.shape[0], line_end
    cdef Buffer spans = Buffer(NULL, 0, 0)
    cdef position_t* span
    cdef Field line
    try:
        with nogil:
            while at < end:
                line_end = find_byte(at, end, c"\n")
                line = strip(Field(at, line_end))
                if line.start < line.end:
                    span = add_row(&spans, 2)
                    span[0], span[1] = line.start - base, line.end - base
                at = line_end + (line_end < end)
        return to_array(&spans, np.int64).reshape(-1, 2)
    finally:
        free(spans.data)


def find_outer_line_ends(const uint8_t[::1] text not None):
    """The offsets of the first and of the last line feed, or -1 for both."""
    cdef cursor_t base = first_byte(text), first, last = base + text.shape[0]
    with nogil:
        first = find_byte(base, last, c"\n")
    if first == last:
        return -1, -1
    last -= 1
    while last[0] != c"\n":
        last -= 1
    return first - base, last - base


def count_characters(const uint8_t[::1] text not None):
    """The length that this UTF-8 has as a str."""
    cdef Py_ssize_t i, count = 0
    with nogil:
        for i in range(text.shape[0]):
            count += text[i] & 0xC0 != 0x80
    return count
