# What the parsers share: finding bytes, and Python's own idea of white space, over UTF-8.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memchr, memcmp, strlen

from ..containers.buffer cimport Buffer, extend
from ..intrinsics cimport lowest_bit
from ..text.byte_vectors cimport WINDOW, either, equal, load_window, to_bits
from ..typedefs cimport position_t

ctypedef const uint8_t* cursor_t


cdef enum:
    # Spare bytes after copied text, because the word table loads whole machine words.
    SPARE = 16


cdef struct Field:
    cursor_t start
    cursor_t end


cdef extern from "Python.h":
    # These only look in constant tables.
    bint is_space "Py_UNICODE_ISSPACE"(uint32_t character) noexcept nogil
    bint is_decimal "Py_UNICODE_ISDECIMAL"(uint32_t character) noexcept nogil
    bint is_alphanumeric "Py_UNICODE_ISALNUM"(uint32_t character) noexcept nogil


cdef inline cursor_t first_byte(const uint8_t[::1] text) noexcept:
    """An address that is valid for an empty text too."""
    return &text[0] if text.shape[0] else <cursor_t><const char*>b""


cdef inline uint8_t byte_before(cursor_t at) noexcept nogil:
    return (at - 1)[0]


cdef inline cursor_t find_byte(cursor_t at, cursor_t end, uint8_t byte) noexcept nogil:
    """The first such byte, or else `end`."""
    cdef cursor_t found = <cursor_t>memchr(at, byte, end - at)
    return end if found == NULL else found


cdef inline cursor_t find_either(cursor_t at, cursor_t end, uint8_t a, uint8_t b) noexcept nogil:
    """The first byte that is `a` or `b`, or else `end`."""
    cdef uint64_t found
    while end - at >= WINDOW:
        found = to_bits(either(equal(load_window(at), a), equal(load_window(at), b)))
        if found:
            return at + lowest_bit(found)
        at += WINDOW
    while at < end and at[0] != a and at[0] != b:
        at += 1
    return at


cdef inline bint starts_with(cursor_t at, cursor_t end, const char* prefix) noexcept nogil:
    cdef Py_ssize_t size = strlen(prefix)
    return end - at >= size and memcmp(at, prefix, size) == 0


cdef inline bint is_spelt(Field field, const char* spelling) noexcept nogil:
    cdef Py_ssize_t size = strlen(spelling)
    return field.end - field.start == size and memcmp(field.start, spelling, size) == 0


cdef inline cursor_t read_character(cursor_t at, cursor_t end, uint32_t* out) noexcept nogil:
    """Write the character at `at`, or 0 at `end`, and return where the next one starts."""
    if at == end:
        out[0] = 0
        return end
    cdef uint32_t character = at[0]
    cdef int n_more = (character >= 0xC0) + (character >= 0xE0) + (character >= 0xF0)
    at += 1
    if n_more:
        character &= 0x3F >> n_more
    while n_more and at < end:
        character = character << 6 | at[0] & 0x3F
        at += 1
        n_more -= 1
    out[0] = character
    return at


cdef inline cursor_t skip_spaces(cursor_t at, cursor_t end) noexcept nogil:
    """The first character that `str.strip` would keep, or else `end`."""
    cdef uint32_t character
    cdef cursor_t after
    while at < end:
        after = read_character(at, end, &character)
        if not is_space(character):
            break
        at = after
    return at


cdef inline Field strip(Field field) noexcept nogil:
    """As `str.strip`."""
    cdef uint32_t character
    cdef cursor_t last
    field.start = skip_spaces(field.start, field.end)
    while field.end > field.start:
        last = field.end - 1
        while last > field.start and last[0] & 0xC0 == 0x80:
            last -= 1
        read_character(last, field.end, &character)
        if not is_space(character):
            break
        field.end = last
    return field


cdef inline int hex_digit(uint8_t byte) noexcept nogil:
    """Its value, or -1."""
    if c"0" <= byte <= c"9":
        return byte - c"0"
    return (byte | 0x20) - c"a" + 10 if c"a" <= byte | 0x20 <= c"f" else -1


cdef inline position_t read_hex(cursor_t at, cursor_t end, int n_digits) noexcept nogil:
    """The value of so many hexadecimal digits, or -1 if they are not there."""
    cdef position_t value = 0
    cdef int i
    if end - at < n_digits:
        return -1
    for i in range(n_digits):
        if hex_digit(at[i]) < 0:
            return -1
        value = value << 4 | hex_digit(at[i])
    return value


cdef inline position_t* add_row(Buffer* table, Py_ssize_t width) except NULL nogil:
    """Add a row of `width` > 0 numbers, for the caller to fill."""
    cdef position_t* row = <position_t*>extend(table, width * sizeof(position_t))
    if row == NULL:
        with gil:
            raise MemoryError("no memory to parse a block of the file")
    return row


cdef inline Py_ssize_t measure_spans(const position_t[:, ::1] spans, Py_ssize_t limit) except -1:
    """The bytes that spans (n, 2) cover in all. Each must lie in a text of `limit` bytes."""
    cdef Py_ssize_t i, size = 0
    cdef bint inside = spans.shape[1] == 2
    with nogil:
        for i in range(spans.shape[0] if inside else 0):
            inside &= 0 <= spans[i, 0] <= spans[i, 1] <= limit
            size += spans[i, 1] - spans[i, 0]
    if not inside:
        raise ValueError("a span lies outside its text")
    return size
