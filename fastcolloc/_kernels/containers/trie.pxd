# Rows of word ids as a trie, whose edges lie in one hash table. The root is node 0.

from libc.stdint cimport int32_t, uint64_t

from ..typedefs cimport word_t
from .hash_table cimport HashTable

ctypedef int32_t node_t


cdef enum:
    MOST_FREE_SLOTS = 3


cdef class Trie:
    cdef HashTable edges    # from an edge_key to the child node
    cdef readonly Py_ssize_t n_nodes


cdef inline uint64_t edge_key(node_t parent, int free_slots, word_t word) noexcept nogil:
    """The key of the edge from `parent`, over up to three free slots, to `word` (not a gap)."""
    return <uint64_t>parent << 33 | <uint64_t>free_slots << 31 | <uint64_t>word
