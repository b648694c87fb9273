"""Rewrites the few rows of a column of text that a file cannot hold as they are.

Row i is the UTF-8 text[offsets[i]:offsets[i + 1]], which may hold surrogates. Each function
returns new bytes and offsets, or the given ones if no row needs a change.
"""

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from ..typedefs cimport position_t
from .copy_bytes cimport get_start

import numpy as np


cdef inline position_t find_marked(const uint8_t* text, position_t place, position_t end,
                                   const uint8_t* is_marked) noexcept nogil:
    """The place of the next byte that is marked in a table of 256, or `end`."""
    while place + 8 <= end and not (
        is_marked[text[place]] | is_marked[text[place + 1]] | is_marked[text[place + 2]]
        | is_marked[text[place + 3]] | is_marked[text[place + 4]] | is_marked[text[place + 5]]
        | is_marked[text[place + 6]] | is_marked[text[place + 7]]
    ):
        place += 8
    while place < end and not is_marked[text[place]]:
        place += 1
    return place


cdef inline uint32_t read_character(const uint8_t* text, position_t* place,
                                    position_t end) noexcept nogil:
    """The code point at `place`, which is moved past it."""
    cdef uint32_t code = text[place[0]]
    cdef int n_more = <int>(code >= 0xC0) + <int>(code >= 0xE0) + <int>(code >= 0xF0)
    place[0] += 1
    if n_more:
        code &= 0x3F >> n_more
    while n_more and place[0] < end:
        code = code << 6 | text[place[0]] & 0x3F
        place[0] += 1
        n_more -= 1
    return code


@cython.final
cdef class Replacer:
    """Replaces single characters, as `str.translate` does with a mapping of code points."""

    cdef const uint8_t[::1] is_first_byte
    # For each code point up to the last that is replaced, its number from 1, or 0.
    cdef const uint16_t[::1] numbers
    cdef const uint8_t[::1] replacements
    cdef const position_t[::1] bounds

    def __init__(self, dict replacements not None):
        is_first_byte, numbers = np.zeros(256, np.uint8), np.zeros(max(replacements) + 1, np.uint16)
        is_first_byte[[chr(code).encode("utf-8", "surrogatepass")[0] for code in replacements]] = 1
        numbers[list(replacements)] = np.arange(1, len(replacements) + 1)
        spellings = [spelling.encode() for spelling in replacements.values()]
        self.is_first_byte, self.numbers = is_first_byte, numbers
        self.replacements = b"".join(spellings)
        self.bounds = np.cumsum([0, *map(len, spellings)], dtype=np.int64)

    cdef inline int find_next(self, const uint8_t* text, position_t* start, position_t* after,
                              position_t end) noexcept nogil:
        """The number of the next character to replace from `after` on, or 0 at the end.

        That character then lies from `start` to before `after`.
        """
        cdef uint32_t code
        while True:
            start[0] = after[0] = find_marked(text, after[0], end, &self.is_first_byte[0])
            if start[0] == end:
                return 0
            code = read_character(text, after, end)
            if code < self.numbers.shape[0] and self.numbers[code]:
                return self.numbers[code]

    def replace(self, text, offsets):
        cdef const uint8_t[::1] text_view = text
        cdef const position_t[::1] old = offsets
        cdef const uint8_t* source = get_start(text_view)
        cdef Py_ssize_t n_rows = old.shape[0] - 1, row = 0
        cdef position_t end = old[n_rows], start, after = old[0], growth = 0, copied, size
        cdef int number
        cdef bint is_changed = False
        with nogil:
            while number := self.find_next(source, &start, &after, end):
                growth += self.bounds[number] - self.bounds[number - 1] - (after - start)
                is_changed = True
        if not is_changed:
            return text, offsets

        replaced = np.empty(end - old[0] + growth + 1, np.uint8)
        new_offsets = np.empty_like(offsets)
        cdef uint8_t[::1] out = replaced
        cdef position_t[::1] new = new_offsets
        after = copied = old[0]
        growth = -old[0]
        with nogil:
            while True:
                number = self.find_next(source, &start, &after, end)
                memcpy(&out[copied + growth], source + copied, start - copied)
                while row <= n_rows and old[row] <= start:
                    new[row] = old[row] + growth
                    row += 1
                if number == 0:
                    break
                size = self.bounds[number] - self.bounds[number - 1]
                memcpy(&out[start + growth], &self.replacements[self.bounds[number - 1]], size)
                growth += size - (after - start)
                copied = after
        return replaced[:end + growth], new_offsets


cdef inline bint starts_formula(uint32_t code) noexcept nogil:
    """Whether it is one of + - = @, in ASCII or at full width."""
    return code in (0x2B, 0x2D, 0x3D, 0x40, 0xFF0B, 0xFF0D, 0xFF1D, 0xFF20)


cdef inline bint may_precede_formula(uint32_t code) noexcept nogil:
    """Whether it is white space, as Python defines that, or an apostrophe."""
    if code < 0x80:
        return 9 <= code <= 13 or 28 <= code <= 32 or code == 0x27
    return 0x2000 <= code <= 0x200A or code in (0x85, 0xA0, 0x1680, 0x2028, 0x2029, 0x202F,
                                                0x205F, 0x3000)


cdef uint8_t* put_cell(uint8_t* out, const uint8_t* text, position_t start, position_t end,
                       uint8_t separator) noexcept nogil:
    cdef position_t place, run_start, i
    cdef uint32_t code
    cdef bint is_quoted = False, is_formula
    for i in range(start, end):
        is_quoted |= text[i] == separator or text[i] in b'"\r\n'
    if is_quoted:
        out[0] = c'"'
        out += 1
    place = start
    while place < end:
        # A run is any white space and apostrophes, and the one character after them.
        run_start = place
        code = read_character(text, &place, end)
        while place < end and may_precede_formula(code):
            code = read_character(text, &place, end)
        is_formula = starts_formula(code)
        if is_formula and (run_start == start or text[run_start - 1] == c";"):
            out[0] = c"'"
            out += 1
        for i in range(run_start, place):
            out[0] = text[i]
            out += 1
            if text[i] == c'"' or (is_formula and text[i] in b"\r\n"):
                out[0] = c'"' if text[i] == c'"' else c"'"
                out += 1
    if is_quoted:
        out[0] = c'"'
        out += 1
    return out


def guard_cells(text, offsets, uint8_t separator):
    """Quote each row as CSV needs, and put an apostrophe wherever a formula could start.

    That is at the start of a cell or, for a spreadsheet that splits at semicolons, also after a
    semicolon or a line break in it. Apostrophes before a sign count as white space does, so that
    adding one can be undone.
    """
    cdef const uint8_t[::1] text_view = text
    cdef const position_t[::1] old = offsets
    cdef const uint8_t* source = get_start(text_view)
    cdef Py_ssize_t n_rows = old.shape[0] - 1, row = 0
    cdef position_t end = old[n_rows], copied = old[0], found
    cdef uint8_t[256] is_marked
    cdef int byte
    for byte in range(256):
        # 0xEF is the first byte of the signs at full width.
        is_marked[byte] = byte == separator or byte == 0xEF or <char>byte in b'"\r\n+-=@'
    with nogil:
        found = find_marked(source, copied, end, is_marked)
    if found == end:
        return text, offsets

    guarded = np.empty(2 * (end - copied) + 3 * n_rows, np.uint8)
    new_offsets = np.empty_like(offsets)
    cdef uint8_t[::1] room = guarded
    cdef position_t[::1] new = new_offsets
    cdef uint8_t* first = &room[0]
    cdef uint8_t* out = first
    with nogil:
        while True:
            # The rows up to the one with the marked byte are copied in one piece.
            while row <= n_rows and old[row] <= found:
                new[row] = (out - first) + (old[row] - copied)
                row += 1
            memcpy(out, source + copied, old[row - 1] - copied)
            out += old[row - 1] - copied
            if row > n_rows:
                break
            out = put_cell(out, source, old[row - 1], old[row], separator)
            copied = old[row]
            found = find_marked(source, copied, end, is_marked)
    return guarded[:out - first], new_offsets
