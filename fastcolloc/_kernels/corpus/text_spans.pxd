# Where tokens lie in a corpus's kept text. corpus/_text.py describes the four arrays.

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from ..typedefs cimport position_t


cdef enum:
    # As a length: up to the next position or the document's end, less any white space.
    TO_NEXT = 0xFFFF


# One document's text is data[text_start:text_end]. Its last position is before `end`.
cdef struct DocumentText:
    const uint8_t* data
    const uint32_t* starts
    const uint16_t* lengths
    position_t text_start
    position_t text_end
    position_t end


cdef inline Py_ssize_t measure_space(const uint8_t* text, position_t size) noexcept nogil:
    """The bytes of the white space character that starts these `size` > 0 bytes, or 0."""
    cdef uint32_t code = text[0]
    if code < 0x80:
        return 9 <= code <= 13 or 28 <= code <= 32
    if code == 0xC2 and size >= 2:
        return 2 * (text[1] == 0x85 or text[1] == 0xA0)
    if not (0xE1 <= code <= 0xE3 and size >= 3):
        return 0
    code = (code & 0x0F) << 12 | (text[1] & 0x3F) << 6 | text[2] & 0x3F
    return 3 * (0x2000 <= code <= 0x200A
                or code in (0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000))


cdef inline position_t find_start(const DocumentText* text, position_t position) noexcept nogil:
    """The byte at which a position starts. It is always inside the document."""
    cdef uint32_t inside = text.starts[position] - <uint32_t>text.text_start
    return min(text.text_start + inside, text.text_end)


cdef inline position_t find_end(const DocumentText* text, position_t position) noexcept nogil:
    """The byte before which a position ends. It is always inside the document."""
    cdef position_t start = find_start(text, position), end = text.text_end, last
    if text.lengths[position] != TO_NEXT:
        return min(start + text.lengths[position], end)
    if position + 1 < text.end:
        end = max(find_start(text, position + 1), start)
    while end > start:
        last = end - 1
        while last > start and text.data[last] & 0xC0 == 0x80:
            last -= 1
        if not measure_space(text.data + last, end - last):
            break
        end = last
    return end


cdef inline position_t find_run_end(const DocumentText* text, position_t first,
                                    position_t last) noexcept nogil:
    """Where the positions from `first` to before `last` end. Morphemes may overlap."""
    cdef position_t end = find_end(text, last - 1), position
    for position in range(first, last - 1):
        if text.lengths[position] != TO_NEXT:
            end = max(end, find_end(text, position))
    return max(end, find_start(text, first))


cdef inline Py_ssize_t copy_with_single_spaces(const uint8_t* text, position_t size,
                                               uint8_t* out) noexcept nogil:
    """Copy text with one space for each run of white space inside it, and return its new size."""
    cdef position_t i = 0, n_out = 0, n_space
    cdef bint space_is_due = False
    while i < size:
        n_space = measure_space(text + i, size - i)
        if n_space:
            space_is_due = n_out > 0
            i += n_space
            continue
        if space_is_due:
            out[n_out] = 32
            n_out += 1
            space_is_due = False
        out[n_out] = text[i]
        n_out += 1
        i += 1
    return n_out


cdef class TextSpans:
    cdef const uint8_t[::1] data
    cdef const position_t[:, ::1] bounds
    cdef const uint32_t[::1] starts
    cdef const uint16_t[::1] lengths
    cdef const position_t[::1] offsets

    cdef DocumentText open_document(self, Py_ssize_t document) noexcept nogil
