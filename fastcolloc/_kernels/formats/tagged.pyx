"""Morphemes that tagged text joins into one token, as in 나/NP+는/JX."""

from libc.stdint cimport uint8_t
from libc.string cimport memcmp


cdef inline bint is_letter(uint8_t byte) noexcept nogil:
    return c"a" <= byte | 0x20 <= c"z"


cdef inline Py_ssize_t find_tag_end(const uint8_t* text, Py_ssize_t place, Py_ssize_t size,
                                    uint8_t joiner, uint8_t separator) noexcept nogil:
    """The end of a tag such as NNG, jxt or VV-I at `place`, or `place` if none starts there."""
    if place < size and is_letter(text[place]):
        while place < size and text[place] != joiner and text[place] != separator and (
                is_letter(text[place]) or c"0" <= text[place] <= c"9" or text[place] in b"-_"):
            place += 1
    return place


def split_morphemes(uint8_t[::1] text not None, bytes separator not None, uint8_t joiner):
    """Write a space over each joiner that has a form and a tag before it, and a form after it.

    `text` is UTF-8 that is cut between tokens. A joiner between two tags, as in 했/VV+EP, stays.
    """
    cdef const uint8_t* mark = separator
    cdef Py_ssize_t size = text.shape[0], mark_size = len(separator), place = 1, end, following
    with nogil:
        while mark_size and place + mark_size < size:
            if (text[place] != mark[0] or text[place - 1] <= c" "
                    or memcmp(&text[place], mark, mark_size) != 0):
                place += 1
                continue
            place += mark_size
            end = find_tag_end(&text[0], place, size, joiner, mark[0])
            while place < end < size - 1 and text[end] == joiner and text[end + 1] > c" ":
                following = find_tag_end(&text[0], end + 1, size, joiner, mark[0])
                if following == end + 1 or not (
                        following == size or text[following] == joiner or text[following] <= c" "):
                    text[end] = c" "
                    break
                end = following
            place = end
