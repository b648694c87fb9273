# What CoNLL-U and vertical files share: one token a line, and marks between the tokens.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from ..containers.buffer cimport Buffer
from ..intrinsics cimport lowest_bit
from ..text.byte_vectors cimport WINDOW, equal, load_window, to_bits
from ..text.characters cimport has_word_character
from ..typedefs cimport position_t
from .scanning cimport Field, add_row, cursor_t, is_spelt


# The kinds of line that are no token. A table of marks (n, 4) has the kind, the number of tokens
# before the line, and the line's span.
cpdef enum Mark:
    BLANK = 0
    SENTENCE_START = 1
    SENTENCE_END = 2
    BLOCK = 3           # a tag that ends a document outside sentences, such as <p>
    TAG = 4             # any other tag, <g/> too
    COMMENT = 5
    COLUMNS = 6         # a comment that declares the columns
    MULTIWORD = 7       # CoNLL-U's line for a range of words, such as 3-4


cdef inline int add_mark(Buffer* marks, Mark kind, position_t n_tokens, cursor_t base,
                         Field line) except -1 nogil:
    cdef position_t* mark = add_row(marks, 4)
    mark[0], mark[1], mark[2], mark[3] = kind, n_tokens, line.start - base, line.end - base
    return 0


cdef inline Py_ssize_t split_at_tabs(Field line, cursor_t limit, Field* fields,
                                     Py_ssize_t most) noexcept nogil:
    """Write the line's first `most` fields, and count them, up to one more than that.

    `fields` has room for at least one. Bytes up to `limit` may be read.
    """
    cdef cursor_t at = line.start, start = at, tab
    cdef Py_ssize_t n_fields = 0
    cdef uint64_t tabs
    cdef int step
    while at < line.end:
        if limit - at >= WINDOW:
            tabs, step = to_bits(equal(load_window(at), c"\t")), WINDOW
            if line.end - at < WINDOW:
                tabs &= (<uint64_t>1 << (line.end - at)) - 1
        else:
            tabs, step = at[0] == c"\t", 1
        while tabs:
            tab = at + lowest_bit(tabs)
            tabs &= tabs - 1
            fields[n_fields] = Field(start, tab)
            n_fields, start = n_fields + 1, tab + 1
            if n_fields >= most:
                return n_fields + 1
        at += step
    fields[n_fields] = Field(start, line.end)
    return n_fields + 1


cdef inline int add_fields(Buffer* spans, cursor_t base, const Field* fields, Py_ssize_t n_fields,
                           const position_t* places, Py_ssize_t n_places) except -1 nogil:
    """Add the spans of the fields at these places. One that is not there is empty."""
    cdef position_t* span = add_row(spans, 2 * n_places)
    cdef Py_ssize_t i
    for i in range(n_places):
        if 0 <= places[i] < n_fields:
            span[2 * i] = fields[places[i]].start - base
            span[2 * i + 1] = fields[places[i]].end - base
        else:
            span[2 * i] = span[2 * i + 1] = 0
    return 0


cdef inline bint is_punctuation(Field form) noexcept nogil:
    """Whether it has no letter, digit or underscore, or is one of the Penn Treebank's brackets."""
    cdef cursor_t at = form.start
    return not has_word_character(at, form.end - at) or (
        form.end - at == 5 and at[0] == c"-" and at[1] in b"LR" and at[2] in b"RSC"
        and is_spelt(Field(at + 3, form.end), b"B-")
    )


cdef inline uint8_t* copy_field(Field field, uint8_t* out) noexcept nogil:
    memcpy(out, field.start, field.end - field.start)
    return out + (field.end - field.start)
