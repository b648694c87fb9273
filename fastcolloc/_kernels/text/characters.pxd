# What each character is to the tokenizers.

from libc.stdint cimport uint8_t, uint32_t

from .utf8 cimport N_CHARACTERS


# The order matters: the code compares roles with < and >=.
cdef enum Role:
    UNCLASSIFIED = 0
    SPACE               # white space, as for str.split
    BREAK               # a line feed, or a byte that ends a cell or a document
    ZERO_WIDTH_SPACE
    SYMBOL
    JOINER              # inside a word if a word goes on after it: don't, drawing-room
    DIGIT_JOINER        # inside a word between digits: 3.14
    LETTER_JOINER       # inside a word between letters of an alphabet: col·lecció
    FORMAT              # invisible, such as a soft hyphen: it neither starts nor ends a token
    MARK                # this role and those below make up words
    LETTER
    DIGIT


cdef enum:
    ZERO_WIDTH_JOINER = 0x200D


cdef uint8_t ROLES[N_CHARACTERS + 1]

cdef uint8_t classify(uint32_t code) noexcept with gil

# Whether UTF-8 text has a letter, a digit or an underscore, as \w in a regular expression.
cdef bint has_word_character(const uint8_t* text, Py_ssize_t size) noexcept nogil


cdef inline uint8_t role_of(uint32_t code) noexcept nogil:
    cdef uint8_t role = ROLES[code]
    return role if role != UNCLASSIFIED else classify(code)


cdef inline bint is_pictograph(uint32_t code) noexcept nogil:
    """Whether a symbol is in the blocks that hold emoji."""
    return 0x2190 <= code < 0x2C00 or 0x1F000 <= code < 0x1FB00


cdef inline bint is_skin_tone(uint32_t code) noexcept nogil:
    return 0x1F3FB <= code <= 0x1F3FF


cdef inline bint is_flag_letter(uint32_t code) noexcept nogil:
    return 0x1F1E6 <= code <= 0x1F1FF


cdef inline bint continues_syllable(uint32_t code) noexcept nogil:
    """Letters that act as marks: decomposed Hangul's vowels and finals, and half-width voicing."""
    return 0x1160 <= code < 0x1200 or 0xD7B0 <= code < 0xD800 or 0xFF9E <= code <= 0xFF9F
