"""Gives each distinct row of word ids a number, and finds it again."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport INT32_MAX, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from ..intrinsics cimport zeroed_table
from ..typedefs cimport word_t

import os

import numpy as np


cdef enum:
    # Rows that take each step together, so that their cache misses overlap.
    GROUP = 256


cdef bint make_room(Edges* edges, uint64_t n_edges) noexcept nogil:
    cdef Edges grown = edges[0]
    cdef uint64_t i
    if edges.slots != NULL and 2 * n_edges <= edges.mask:
        return True
    while 2 * n_edges > grown.mask:
        grown.mask = 2 * grown.mask + 1
    grown.slots = <Edge*>zeroed_table(grown.mask + 1, sizeof(Edge))
    if grown.slots == NULL:
        return False
    if edges.slots != NULL:
        for i in range(edges.mask + 1):
            if edges.slots[i].child:
                find_edge(&grown, edges.slots[i].key)[0] = edges.slots[i]
    free(edges.slots)
    edges[0] = grown
    return True


cdef bint walk(Trie trie, const word_t[:, :] rows, Py_ssize_t first, Py_ssize_t size, bint add,
               node_t* nodes) noexcept nogil:
    cdef uint64_t keys[GROUP]
    cdef int free_slots[GROUP]
    cdef Py_ssize_t column, i
    cdef word_t word
    cdef Edge* edge
    for i in range(size):
        nodes[i] = free_slots[i] = 0
    for column in range(rows.shape[1]):
        if add and not (trie.n_nodes + size < INT32_MAX
                        and make_room(&trie.edges, trie.n_nodes + size)):
            return False
        for i in range(size):
            word = rows[first + i, column]
            free_slots[i] += word < 0
            keys[i] = <uint64_t>-1
            if word >= 0 and free_slots[i] > MOST_FREE_SLOTS:
                nodes[i] = -1
            if word >= 0 and nodes[i] >= 0:
                keys[i] = edge_key(nodes[i], free_slots[i], word)
                free_slots[i] = 0
                prefetch_edge(&trie.edges, keys[i])
        for i in range(size):
            if keys[i] != <uint64_t>-1:
                edge = find_edge(&trie.edges, keys[i])
                if add and not edge.child:
                    edge[0] = Edge(keys[i], <node_t>trie.n_nodes)
                    trie.n_nodes += 1
                nodes[i] = edge.child if edge.child else -1
    return True


@cython.final
cdef class Trie:
    """Nodes are numbered from 1 to n_nodes - 1; every prefix of a row has one.

    In a row, -1 between words is a free slot, of which there may be three together, and -1 at
    the end is padding. Threads may share a trie only to find.
    """

    def __cinit__(self):
        cdef bytes secret = os.urandom(sizeof(self.edges.secret))
        memcpy(self.edges.secret, <const char*>secret, sizeof(self.edges.secret))
        self.n_nodes = 1
        if not make_room(&self.edges, 8):
            raise MemoryError("no memory for a table of patterns")

    def __dealloc__(self):
        free(self.edges.slots)

    def nodes(self, const word_t[:, :] rows not None, *, bint add):
        """Each row's node; -1 for a row that is not there and is not added."""
        nodes = np.empty(rows.shape[0], np.int32)
        cdef node_t[::1] out = nodes
        cdef Py_ssize_t first = 0, stop
        cdef bint ok = True
        while first < rows.shape[0]:
            stop = min(first + 256 * GROUP, rows.shape[0])
            with nogil:
                while ok and first < stop:
                    ok = walk(self, rows, first, min(<Py_ssize_t>GROUP, stop - first), add,
                              &out[first])
                    first += GROUP
            if not ok:
                raise MemoryError("no memory for more patterns")
            PyErr_CheckSignals()
        return nodes
