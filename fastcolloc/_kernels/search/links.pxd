# How strongly each word is linked to each word that follows it.
#
# Every first word has a small hash table of its own, and these lie end to end. So a slot needs
# only the second word as its key, and the whole is smaller than the bigram table it is made from.

from libc.stdint cimport uint32_t, uint64_t

from ..intrinsics cimport scramble
from ..typedefs cimport position_t, slot_t


cdef struct Link:
    slot_t second_word
    uint32_t strength       # 0 in an empty slot


cdef struct LinkTable:
    const position_t* bounds    # a word's slots are [bounds[word], bounds[word + 1])
    Link* slots
    uint64_t secret             # random, so that no input can be made of words that collide


cdef class Links:
    cdef LinkTable table
    cdef const position_t[::1] bounds
    cdef uint32_t[:, ::1] slots


cdef inline Link* first_link(const LinkTable* table, slot_t first, slot_t second) noexcept nogil:
    """Where the search for a pair of words begins."""
    cdef uint64_t n_slots = table.bounds[first + 1] - table.bounds[first]
    cdef uint64_t fraction = scramble(second ^ table.secret) >> 32
    return table.slots + table.bounds[first] + (fraction * n_slots >> 32)


cdef inline Link* find_link(const LinkTable* table, Link* link, slot_t first,
                            slot_t second) noexcept nogil:
    """From `first_link`'s slot, find the pair's link, or the empty slot where it belongs."""
    cdef Link* end = table.slots + table.bounds[first + 1]
    while link.strength and link.second_word != second:
        link = link + 1 if link + 1 < end else table.slots + table.bounds[first]
    return link
