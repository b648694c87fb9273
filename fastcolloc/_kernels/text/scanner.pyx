"""The built-in tokenizers: strings to a stream of word ids and breaks, without the GIL."""

cimport cython
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_GET_LENGTH, PyUnicode_KIND
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memmove, memset

from .breaks cimport PUNCTUATION
from ..containers.buffer cimport Buffer, extend, reserve
from ..typedefs cimport word_t
from .utf8 cimport character_t, put_all, put_utf8
from ..containers.word_table cimport PADDING, Span, WordTable

import unicodedata

import numpy as np


cdef extern from "Python.h":
    # A look-up in a constant table, so it needs no GIL.
    bint Py_UNICODE_ISDECIMAL(uint32_t character) noexcept nogil


cdef enum:
    N_CHARACTERS = 0x110000
    # Characters scanned between look-ups: their bytes and spans stay in the first-level cache.
    SLICE = 2048
    # Characters taken together where all are ASCII letters or spaces.
    STEP = 4


# The lowest bit says "part of a word". Roles from NEWLINE on leave the scanner's fast path.
cdef enum Role:
    SPACE = 0
    LETTER = 1
    MARK = 3
    NEWLINE = 4
    SYMBOL = 6
    JOINER = 8
    DIGIT_JOINER = 10
    UNCLASSIFIED = 12


# Filled in as characters turn up, since classifying all of Unicode takes a noticeable moment.
cdef uint8_t WORD_ROLES[N_CHARACTERS]
cdef uint8_t WHITESPACE_ROLES[N_CHARACTERS]
memset(WORD_ROLES, UNCLASSIFIED, N_CHARACTERS)
memset(WHITESPACE_ROLES, UNCLASSIFIED, N_CHARACTERS)


cdef void classify(uint32_t code) noexcept with gil:
    cdef Py_UCS4 character = code
    cdef Role role = SYMBOL
    if character.isspace():
        WORD_ROLES[code] = WHITESPACE_ROLES[code] = NEWLINE if character == "\n" else SPACE
        return
    if character.isalnum() or character == "_":
        role = LETTER
    elif character in "'\u2019-\u2010\u2011":
        role = JOINER
    elif character in ".,":
        role = DIGIT_JOINER
    elif unicodedata.category(character).startswith("M"):
        role = MARK
    WORD_ROLES[code] = role
    WHITESPACE_ROLES[code] = LETTER


cdef inline uint8_t role_of(const uint8_t* roles, uint32_t character) noexcept nogil:
    if roles[character] == UNCLASSIFIED:
        classify(character)
    return roles[character]


cdef inline bint is_digit(uint32_t character) noexcept nogil:
    return character - 0x30U < 10 if character < 0x80 else Py_UNICODE_ISDECIMAL(character)


cdef inline bint joins(uint8_t role, uint32_t before, uint32_t after) noexcept nogil:
    """Whether a character of this role, met after a word, is inside that word."""
    if role == JOINER:
        return role_of(WORD_ROLES, after) & 1
    return role == DIGIT_JOINER and is_digit(before) and is_digit(after)


def last_cut(str text not None, *, bint whitespace_only):
    """The last place where `text` can be cut, whatever follows, with no token changed; or 0."""
    cdef const uint8_t* roles = &WHITESPACE_ROLES[0] if whitespace_only else &WORD_ROLES[0]
    cdef Py_ssize_t i
    cdef uint8_t role, next_role = MARK
    for i in reversed(range(len(text))):
        role = role_of(roles, <Py_UCS4>text[i])
        if role == SPACE or role == NEWLINE:
            return i + 1
        if role == SYMBOL or (role >= JOINER and next_role >= NEWLINE):
            if next_role != MARK:
                return i + 1
        next_role = role
    return 0


cdef struct Item:
    const void* characters  # NULL for a break
    Py_ssize_t length       # or the break
    int width


@cython.final
cdef class Tokenizer:
    """One thread's tokenizer. Its ids are those of its own `words`."""

    cdef readonly WordTable words
    cdef const uint8_t* roles
    cdef bint keep_punctuation
    cdef word_t newline
    cdef Buffer items
    cdef Buffer text
    # Starts and ends of words by turns, which makes them Spans; an odd number while in a word.
    cdef Buffer bounds
    cdef word_t* out

    def __init__(self, bint whitespace_only, bint keep_punctuation):
        self.words = WordTable()
        self.roles = &WHITESPACE_ROLES[0] if whitespace_only else &WORD_ROLES[0]
        self.keep_punctuation = keep_punctuation

    def __dealloc__(self):
        free(self.items.data)
        free(self.text.data)
        free(self.bounds.data)

    def encode(self, tuple items not None, word_t newline):
        """Encode strings and breaks. A line feed becomes the break `newline`; 0 is a space."""
        cdef Py_ssize_t i, longest = 1
        cdef Item* item
        cdef bint ok = True
        self.items.size = self.text.size = self.bounds.size = 0
        for source in items:
            item = <Item*>extend(&self.items, sizeof(Item))
            if item == NULL:
                raise MemoryError("no memory to tokenize")
            if isinstance(source, str):
                item[0] = Item(PyUnicode_DATA(source), PyUnicode_GET_LENGTH(source),
                               PyUnicode_KIND(source))
                longest += item.length
            elif isinstance(source, int) and source < 0:
                item[0] = Item(NULL, source, 0)
                longest += 1
            else:
                raise TypeError(
                    f"a text must be a str; found {type(source).__name__}. Use str(text)")
        stream = np.empty(longest, np.int32)
        cdef word_t[::1] out = stream
        self.out, self.newline = &out[0], newline
        with nogil:
            for i in range(<Py_ssize_t>(self.items.size // sizeof(Item))):
                ok = ok and self.scan_item(<Item*>self.items.data + i)
            ok = ok and self.flush()
        if not ok:
            raise MemoryError("no memory for more distinct words")
        return stream[:self.out - &out[0]]

    cdef bint scan_item(self, const Item* item) noexcept nogil:
        cdef Span* span
        if item.width == 1:
            return scan(self, <const uint8_t*>item.characters, item.length)
        if item.width == 2:
            return scan(self, <const uint16_t*>item.characters, item.length)
        if item.width == 4:
            return scan(self, <const uint32_t*>item.characters, item.length)
        span = <Span*>extend(&self.bounds, sizeof(Span))
        if span != NULL:
            span[0] = Span(0, item.length)
        return span != NULL

    cdef bint flush(self) noexcept nogil:
        """Look up the finished words, and move an unfinished one to the front."""
        cdef Span* spans = <Span*>self.bounds.data
        cdef Py_ssize_t n_spans = self.bounds.size // sizeof(Span)
        cdef Py_ssize_t unfinished
        if not self.words.add(self.text.data, spans, n_spans, self.out):
            return False
        self.out += n_spans
        self.bounds.size %= sizeof(Span)
        unfinished = spans[n_spans].start if self.bounds.size else self.text.size
        self.text.size -= unfinished
        if self.bounds.size and unfinished:
            memmove(self.text.data, self.text.data + unfinished, self.text.size)
        if self.bounds.size:
            spans[0].start = 0
        return True


cdef inline bint read_plain(const character_t* characters, const uint8_t* roles,
                            size_t* out) noexcept nogil:
    """Look up a step's roles, and say whether all are ASCII letters or spaces."""
    cdef size_t unusual = 0
    cdef Py_ssize_t k
    for k in range(STEP):
        unusual |= characters[k]
    if unusual >= 0x80:
        return False
    unusual = 0
    for k in range(STEP):
        out[k] = roles[characters[k]]
        unusual |= out[k]
    return unusual <= LETTER


cdef bint scan(Tokenizer self, const character_t* characters, Py_ssize_t length) noexcept nogil:
    """Copy the text as UTF-8, and note where its words start and end.

    A branch at each word's end would be mispredicted once a word. So every place is written to
    `bounds`, and the pointer moves on only where "in a word" changes.
    """
    cdef const uint8_t* roles = self.roles
    cdef Py_ssize_t i = 0, k, stop, symbol_start
    cdef size_t plain[STEP]
    cdef Py_ssize_t* bounds
    cdef uint8_t* text
    cdef uint8_t* end
    cdef uint32_t character
    cdef size_t role, in_word = 0

    while i < length:
        stop = min(length, i + SLICE)
        if not (reserve(&self.text, 4 * SLICE + PADDING)
                and reserve(&self.bounds, (SLICE + 2) * sizeof(Span))):
            return False
        text = self.text.data
        end = text + self.text.size
        bounds = <Py_ssize_t*>(self.bounds.data + self.bounds.size)
        while i < stop:
            if i + STEP <= stop and read_plain(characters + i, roles, plain):
                for k in range(STEP):
                    end[k] = <uint8_t>characters[i + k]
                for k in range(STEP):
                    bounds[0] = end - text + k
                    bounds += plain[k] ^ in_word
                    in_word = plain[k]
                i += STEP
                end += STEP
                continue
            character = characters[i]
            role = roles[character]
            if role >= NEWLINE:
                role = role_of(roles, character)
                if in_word and i + 1 < length and joins(role, characters[i - 1], characters[i + 1]):
                    role = LETTER
                if role >= NEWLINE:
                    bounds[0] = end - text
                    bounds += in_word
                    in_word = 0
                    i += 1
                    if role == NEWLINE:
                        bounds[0], bounds[1] = 0, self.newline
                        bounds += 2 * (self.newline < 0)
                        continue
                    # A symbol owns the marks after it, such as the selector of an emoji.
                    symbol_start = i - 1
                    while i < length and role_of(roles, characters[i]) == MARK:
                        i += 1
                    if not self.keep_punctuation:
                        bounds[0], bounds[1] = 0, PUNCTUATION
                        bounds += 2
                        continue
                    self.text.size = end - text
                    if not reserve(&self.text, 4 * (i - symbol_start + SLICE) + PADDING):
                        return False
                    text = self.text.data
                    end = put_all(text + self.text.size, characters + symbol_start,
                                  i - symbol_start)
                    bounds[0], bounds[1] = self.text.size, end - text
                    bounds += 2
                    continue
            bounds[0] = end - text
            bounds += (role & 1) ^ in_word
            in_word = role & 1
            end = put_utf8(end, character)
            i += 1
        if i == length:
            bounds[0] = end - text
            bounds += in_word
        self.text.size = end - text
        self.bounds.size = <uint8_t*>bounds - self.bounds.data
        if self.text.size >= SLICE // 2 and not self.flush():
            return False
    return True
