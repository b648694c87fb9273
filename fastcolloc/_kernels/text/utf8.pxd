from libc.stdint cimport uint8_t, uint16_t, uint32_t
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_GET_LENGTH, PyUnicode_KIND

# The three ways in which CPython stores a str.
ctypedef fused character_t:
    uint8_t
    uint16_t
    uint32_t


cdef inline uint8_t* put_utf8(uint8_t* out, uint32_t character) noexcept nogil:
    """Write one character, a lone surrogate as "surrogatepass" does, and return its end."""
    if character < 0x80:
        out[0] = <uint8_t>character
        return out + 1
    if character < 0x800:
        out[0] = <uint8_t>(0xC0 | character >> 6)
        out[1] = 0x80 | character & 0x3F
        return out + 2
    if character < 0x10000:
        out[0] = <uint8_t>(0xE0 | character >> 12)
        out[1] = 0x80 | character >> 6 & 0x3F
        out[2] = 0x80 | character & 0x3F
        return out + 3
    out[0] = <uint8_t>(0xF0 | character >> 18)
    out[1] = 0x80 | character >> 12 & 0x3F
    out[2] = 0x80 | character >> 6 & 0x3F
    out[3] = 0x80 | character & 0x3F
    return out + 4


cdef inline uint8_t* put_all(uint8_t* out, const character_t* characters,
                             Py_ssize_t length) noexcept nogil:
    """Write characters, at most four bytes each, and return their end."""
    cdef Py_ssize_t i
    for i in range(length):
        out = put_utf8(out, characters[i])
    return out


cdef inline uint8_t* put_string(uint8_t* out, string) noexcept:
    """Write a str, at most four bytes a character, and return its end."""
    cdef const void* characters = PyUnicode_DATA(string)
    cdef Py_ssize_t length = PyUnicode_GET_LENGTH(string)
    if PyUnicode_KIND(string) == 1:
        return put_all(out, <const uint8_t*>characters, length)
    if PyUnicode_KIND(string) == 2:
        return put_all(out, <const uint16_t*>characters, length)
    return put_all(out, <const uint32_t*>characters, length)


cdef enum:
    N_CHARACTERS = 0x110000
    # Stands for bytes that are no character, such as the two markers below.
    NO_CHARACTER = N_CHARACTERS
    # Bytes that UTF-8 never uses. In joined texts they follow a cell and a document.
    CELL_END_BYTE = 0xFE
    DOCUMENT_END_BYTE = 0xFF


cdef struct Character:
    uint32_t code
    uint32_t size   # in bytes


cdef inline Character read_character(const uint8_t* text) noexcept nogil:
    """Decode one character, reading up to four bytes. Bad UTF-8 gives some code that is safe."""
    cdef uint32_t lead = text[0], code
    if lead < 0x80:
        return Character(lead, 1)
    if lead < 0xC0 or lead >= 0xF8:
        return Character(NO_CHARACTER, 1)
    if lead < 0xE0:
        return Character((lead & 0x1F) << 6 | text[1] & 0x3F, 2)
    if lead < 0xF0:
        return Character((lead & 0x0F) << 12 | (text[1] & 0x3F) << 6 | text[2] & 0x3F, 3)
    code = (lead & 0x07) << 18 | (text[1] & 0x3F) << 12 | (text[2] & 0x3F) << 6 | text[3] & 0x3F
    return Character(min(code, <uint32_t>NO_CHARACTER), 4)


cdef inline Py_ssize_t previous_start(const uint8_t* text, Py_ssize_t place) noexcept nogil:
    """Where the character before `place` > 0 starts."""
    cdef Py_ssize_t start = place - 1
    while start > 0 and place - start < 4 and text[start] & 0xC0 == 0x80:
        start -= 1
    return start
