"""Copies a block's text, and its tokens' places in it, to their places in a corpus."""

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from ..typedefs cimport position_t, word_t
from .characters cimport BREAK, role_of
from .token_rules cimport PART_END_BYTE
from .utf8 cimport Character, previous_start, read_character


def copy_text(const uint8_t[::1] text not None, uint8_t[::1] out not None):
    """Write the text to `out`, with a line feed for each marker byte."""
    cdef Py_ssize_t i, size = min(text.shape[0], out.shape[0])
    if size == 0:
        return
    cdef const uint8_t* source = &text[0]
    cdef uint8_t* target = &out[0]
    with nogil:
        for i in range(size):
            target[i] = source[i] if source[i] < <uint8_t>PART_END_BYTE else <uint8_t>10


def copy_places(const uint32_t[::1] starts not None, const uint16_t[::1] lengths not None,
                const int32_t[::1] origins not None, const word_t[::1] ids not None, uint32_t base,
                uint32_t[::1] out_starts not None, uint16_t[::1] out_lengths not None):
    """Write the place of each id, which came from item origins[i] of its stream.

    `base` is added to the starts, modulo 2**32. A gap gets the length 0xFFFF: up to what follows.
    """
    cdef Py_ssize_t i
    with nogil:
        for i in range(ids.shape[0]):
            out_starts[i] = starts[origins[i]] + base
            out_lengths[i] = lengths[origins[i]] | <uint16_t>-<int>(ids[i] < 0)


cdef inline bint is_space(const uint8_t* text, Py_ssize_t size,
                          Character* character) noexcept nogil:
    cdef uint8_t padded[4]
    padded[:] = [text[0], 0, 0, 0]
    if text[0] >= 0x80:
        memcpy(padded, text, min(size, 4))
    character[0] = read_character(padded)
    return role_of(character.code) <= BREAK


def trim_bounds(const uint8_t[::1] text not None, position_t[:, ::1] bounds not None):
    """Move the start and the end in each row of `bounds` inwards, past any white space."""
    cdef Py_ssize_t i, start, end, last
    cdef Character character
    with nogil:
        for i in range(bounds.shape[0]):
            start, end = bounds[i, 0], bounds[i, 1]
            while start < end and is_space(&text[start], end - start, &character):
                start = min(start + character.size, end)
            while start < end:
                last = max(previous_start(&text[0], end), start)
                if not is_space(&text[last], end - last, &character):
                    break
                end = last
            bounds[i, 0], bounds[i, 1] = start, end
