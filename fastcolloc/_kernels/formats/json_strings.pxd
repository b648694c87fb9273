# JSON's strings, as Python's `json` reads them with strict=False.

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy

from ..text.utf8 cimport put_utf8
from ..typedefs cimport position_t
from .scanning cimport cursor_t, find_byte, find_either, read_hex, starts_with


cdef inline uint8_t unescape_letter(uint8_t letter) noexcept nogil:
    """What a backslash and this letter stand for, or 0."""
    if letter in b'"\\/':
        return letter
    if letter == c"n":
        return c"\n"
    if letter == c"t":
        return c"\t"
    if letter == c"r":
        return c"\r"
    if letter == c"b":
        return c"\b"
    return c"\f" if letter == c"f" else 0


cdef inline cursor_t skip_json_spaces(cursor_t at, cursor_t end) noexcept nogil:
    while at < end and at[0] in b" \n\t\r":
        at += 1
    return at


cdef inline cursor_t skip_json_string(cursor_t at, cursor_t end) noexcept nogil:
    """The end of the string whose opening quote is at `at`, or NULL if it is malformed."""
    at += 1
    while True:
        at = find_either(at, end, c'"', c"\\")
        # Text in another script is often nothing but escapes.
        while end - at >= 2 and at[0] == c"\\":
            if at[1] == c"u" and read_hex(at + 2, end, 4) >= 0:
                at += 6
            elif unescape_letter(at[1]):
                at += 2
            else:
                return NULL
        if at == end or at[0] == c"\\":
            return NULL
        if at[0] == c'"':
            return at + 1


cdef inline uint8_t* copy_json_string(cursor_t at, cursor_t end, uint8_t* out) noexcept nogil:
    """Write the text of what lies between a string's quotes, never longer, and return its end."""
    cdef cursor_t escape
    cdef position_t character, low
    while True:
        escape = find_byte(at, end, c"\\")
        memcpy(out, at, escape - at)
        out += escape - at
        at = escape
        if end - at < 2:
            return out
        while end - at >= 2 and at[0] == c"\\":
            character = read_hex(at + 2, end, 4) if at[1] == c"u" else -1
            if character < 0:
                out[0] = unescape_letter(at[1])
                out += 1
                at += 2
                continue
            at += 6
            if 0xD800 <= character < 0xDC00 and starts_with(at, end, b"\\u"):
                low = read_hex(at + 2, end, 4)
                if 0xDC00 <= low < 0xE000:
                    character = 0x10000 + ((character - 0xD800) << 10) + (low - 0xDC00)
                    at += 6
            out = put_utf8(out, <uint32_t>character)
