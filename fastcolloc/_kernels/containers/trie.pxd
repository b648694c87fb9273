# Rows of word ids as a trie, whose edges lie in one hash table. The root is node 0.

from libc.stdint cimport int32_t, uint64_t

from ..intrinsics cimport fold_multiply, prefetch, scramble
from ..typedefs cimport word_t

ctypedef int32_t node_t


cdef enum:
    MOST_FREE_SLOTS = 3


cdef struct Edge:
    uint64_t key
    node_t child    # 0 in an empty slot


cdef struct Edges:
    Edge* slots
    uint64_t mask
    uint64_t secret[2]


cdef class Trie:
    cdef Edges edges
    cdef readonly Py_ssize_t n_nodes


cdef inline uint64_t edge_key(node_t parent, int free_slots, word_t word) noexcept nogil:
    """The step from `parent`, over up to three free slots, to `word`, which is no gap."""
    return <uint64_t>parent << 33 | <uint64_t>free_slots << 31 | <uint64_t>word


cdef inline uint64_t edge_hash(const Edges* edges, uint64_t key) noexcept nogil:
    return scramble(fold_multiply(key ^ edges.secret[0], edges.secret[1]))


cdef inline void prefetch_edge(const Edges* edges, uint64_t key) noexcept nogil:
    prefetch(edges.slots + (edge_hash(edges, key) & edges.mask))


cdef inline Edge* find_edge(const Edges* edges, uint64_t key) noexcept nogil:
    """The edge, or the empty slot where it belongs."""
    cdef uint64_t at = edge_hash(edges, key) & edges.mask
    while edges.slots[at].child and edges.slots[at].key != key:
        at = (at + 1) & edges.mask
    return edges.slots + at
