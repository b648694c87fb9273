# The counts of words, and of candidate phrases: a word, any connector words, and another word.
#
# A candidate is a head and its last word. A head is a word's id or, as -1 - i, the i-th longer
# head, which is itself a head and a connector.

from libc.math cimport INFINITY, log
from libc.stdint cimport int32_t, uint32_t, uint64_t

from ..containers.buffer cimport Buffer
from ..intrinsics cimport fold_multiply, scramble
from ..typedefs cimport count_t, word_t
from ..containers.word_table cimport WordTable

ctypedef int32_t head_t


cdef struct Entry:
    uint64_t key
    count_t value   # 0 in an empty slot


cdef struct Entries:
    Entry* slots
    uint64_t mask
    int shift
    uint64_t secret[2]


cdef class KeyTable:
    cdef Entries entries
    cdef object memory
    cdef size_t size

    cdef int make_room(self, size_t extra) except -1


cdef class Candidates:
    cdef readonly WordTable words
    cdef Buffer word_counts     # for each word; a connector's is 0
    cdef size_t n_counted_words
    cdef KeyTable heads         # to i + 1
    cdef Buffer head_keys
    cdef KeyTable pairs         # to counts
    cdef head_t held
    cdef bint holding

    cdef count_t word_count(self, word_t word) noexcept nogil
    cdef count_t first_word_count(self, head_t head) noexcept nogil
    cdef head_t longer_head(self, head_t head, word_t connector) noexcept nogil
    cdef int make_room_for_heads(self, size_t extra) except -1
    cdef void add_keys(self, const uint64_t* keys, const count_t* counts,
                       Py_ssize_t size) noexcept nogil


cdef struct Formula:
    bint npmi
    double min_count
    double len_vocab
    double n_tokens


cdef inline uint64_t key_of(head_t head, word_t word) noexcept nogil:
    return <uint64_t><uint32_t>head << 32 | <uint32_t>word


cdef inline Entry* home(const Entries* entries, uint64_t key) noexcept nogil:
    """By the hash's top bits, so that a table that grows is read and written in order."""
    cdef uint64_t mixed = scramble(fold_multiply(key ^ entries.secret[0], entries.secret[1]))
    return entries.slots + (mixed >> entries.shift)


cdef inline Entry* find_entry(const Entries* entries, uint64_t key) noexcept nogil:
    """The entry, or the empty slot where it belongs."""
    cdef uint64_t at = home(entries, key) - entries.slots
    while entries.slots[at].value and entries.slots[at].key != key:
        at = (at + 1) & entries.mask
    return entries.slots + at


cdef inline double score_of(const Formula* formula, double a, double b,
                            double both) noexcept nogil:
    """Step for step as in compat/_scorers.py: rounding decides a score on the threshold."""
    cdef double n = formula.n_tokens
    if both == 0 or (formula.npmi and both < formula.min_count):
        return -INFINITY
    if formula.npmi:
        return log((both / n) / ((a / n) * (b / n))) / -log(both / n)
    return (both - formula.min_count) / (a * b) * formula.len_vocab
