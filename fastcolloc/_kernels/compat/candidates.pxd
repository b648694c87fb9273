# The counts of words, and of candidate phrases: a word, any connector words, and another word.
#
# A candidate's key is its head, which is all of it but the last word, and that last word. A head
# of one word is that word's id. A longer head is numbered -1, -2 and so on, and has a key of the
# same kind: a shorter head and a connector.

from libc.math cimport INFINITY, log
from libc.stdint cimport int32_t, uint32_t, uint64_t

from ..containers.buffer cimport Buffer
from ..containers.hash_table cimport HashTable
from ..containers.word_table cimport WordTable
from ..typedefs cimport count_t, word_t

ctypedef int32_t head_t


cdef class Candidates:
    cdef readonly WordTable words
    cdef Buffer word_counts     # for each word; a connector's is 0
    cdef size_t n_counted_words
    cdef HashTable heads        # from the key of the longer head -i to i
    cdef Buffer head_keys       # those keys, in order
    cdef HashTable pairs        # from a candidate's key to its count
    # The head at which the stream has arrived, unless a break came after it.
    cdef head_t open_head
    cdef bint has_open_head

    cdef count_t word_count(self, word_t word) noexcept nogil
    cdef count_t first_word_count(self, head_t head) noexcept nogil
    cdef head_t extend_head(self, head_t head, word_t connector) noexcept nogil
    cdef int reserve_heads(self, size_t extra) except -1
    cdef void add_keys(self, const uint64_t* keys, const count_t* counts,
                       Py_ssize_t size) noexcept nogil


cdef struct Formula:
    bint npmi
    double min_count
    double len_vocab
    double n_tokens


cdef inline uint64_t pack_key(head_t head, word_t word) noexcept nogil:
    return <uint64_t><uint32_t>head << 32 | <uint32_t>word


cdef inline double score_candidate(const Formula* formula, double a, double b,
                                   double both) noexcept nogil:
    """The score from the counts of the first word, the last word and the candidate.

    The operations and their order are those of compat/_scorers.py, because rounding decides
    whether a score that lies on the threshold passes.
    """
    cdef double n = formula.n_tokens
    if both == 0 or (formula.npmi and both < formula.min_count):
        return -INFINITY
    if formula.npmi:
        return log((both / n) / ((a / n) * (b / n))) / -log(both / n)
    return (both - formula.min_count) / (a * b) * formula.len_vocab
