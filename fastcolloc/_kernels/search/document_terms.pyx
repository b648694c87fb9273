"""Counts the rows of a trie in each document, straight into the arrays of a CSR matrix.

Each occurrence becomes one number, made of its document and its column. Sorting those puts the
matrix in order and equal ones together. Nothing is kept for each column, so a short text costs the
same whatever the size of the trie.
"""

from libc.stdint cimport INT32_MAX, int32_t, uint64_t

from ..containers.hash_table cimport HashTable, find_entry, prefetch_entry
from ..containers.sort_ids cimport LONGEST_RANK_SORT, sort_ids
from ..containers.trie cimport Trie, edge_key, node_t
from ..intrinsics cimport is_set
from ..typedefs cimport count_t, flag_t, position_t, slot_t, word_t

import numpy as np


cdef enum:
    # Positions that go down the trie together, so that their cache misses overlap.
    BLOCK = 256
    # Documents are sorted together until they have this many keys, which stay in the cache.
    KEYS_IN_A_BATCH = 4096


cdef struct Lookup:
    HashTable edges
    const word_t* ids
    const word_t* symbols
    const node_t* first_nodes
    const int32_t* columns
    slot_t n_words
    int longest


cdef inline Py_ssize_t list_keys(const Lookup* lookup, position_t start, position_t end,
                                 slot_t base, slot_t* keys) noexcept nogil:
    """Write base + column for the rows that start in the BLOCK from `start` and end by `end`.

    Returns their number. One more place of `keys` may be written.
    """
    cdef int places[BLOCK + 1]
    cdef node_t nodes[BLOCK + 1]
    cdef uint64_t edges[BLOCK]
    cdef Py_ssize_t n_live = 0, n_keys = 0, n_before, i
    cdef position_t position
    cdef slot_t word
    cdef int32_t column
    cdef int depth
    for i in range(min(end - start, <position_t>BLOCK)):
        word = min(<slot_t>lookup.ids[start + i], lookup.n_words)
        places[n_live], nodes[n_live] = <int>i, lookup.first_nodes[word]
        n_live += nodes[n_live] > 0
    for depth in range(1, lookup.longest + 1):
        for i in range(n_live):
            column = lookup.columns[nodes[i]]
            keys[n_keys] = base + <slot_t>column
            n_keys += column >= 0
        if depth == lookup.longest:
            break
        for i in range(n_live):
            position = start + places[i] + depth
            word = <slot_t>lookup.ids[position] if position < end else lookup.n_words
            edges[i] = edge_key(nodes[i], lookup.symbols[min(word, lookup.n_words)])
            prefetch_entry(&lookup.edges, edges[i])
        n_before, n_live = n_live, 0
        for i in range(n_before):
            places[n_live] = places[i]
            nodes[n_live] = <node_t>find_entry(&lookup.edges, edges[i]).value
            n_live += nodes[n_live] > 0
    return n_keys


cdef inline Py_ssize_t count_keys(const slot_t* keys, Py_ssize_t size, slot_t base,
                                  int32_t* columns, count_t* counts) noexcept nogil:
    """Write the column and count of each run of one document's sorted keys. Returns the runs."""
    cdef Py_ssize_t n_runs = 0, i
    cdef count_t count = 0
    cdef bint is_last
    for i in range(size):
        count += 1
        columns[n_runs], counts[n_runs] = <int32_t>(keys[i] - base), count
        is_last = (i + 1 == size) | (keys[min(i + 1, size - 1)] != keys[i])
        n_runs += is_last
        count *= not is_last
    return n_runs


def count_terms(Trie trie not None, const int32_t[::1] columns_of_nodes not None,
                slot_t n_columns, int longest, const word_t[::1] symbols not None,
                const node_t[::1] first_nodes not None, const word_t[::1] ids not None,
                const position_t[::1] offsets not None, const flag_t[::1] stop not None):
    """Count the rows, of up to `longest` symbols, that have a column.

    columns_of_nodes : (n_nodes,) below `n_columns`, or -1
    symbols : (n_words + 1,) what the trie calls each word and, last, a gap; -1 for what it lacks
    first_nodes : (n_words + 1,) the node of each word alone; 0 or less if there is none
    offsets : (n_documents + 1,) rising within `ids`. A document has under 2**32 / longest ids.

    Returns each document's number of cells, and the cells' columns and counts.
    """
    cdef Py_ssize_t n_documents = offsets.shape[0] - 1, first = 0, last, n_keys, n_cells = 0, i
    cdef Py_ssize_t room = (offsets[n_documents] - offsets[0]) * longest + 1
    cdef Py_ssize_t most_documents = INT32_MAX // n_columns
    cdef Py_ssize_t most_keys = KEYS_IN_A_BATCH + np.diff(offsets).max(initial=0) * longest + 1
    cdef position_t start
    cdef const slot_t* in_order
    cdef const word_t* first_id = &ids[0] if ids.shape[0] else NULL
    cdef Lookup lookup = Lookup(trie.edges, first_id, &symbols[0], &first_nodes[0],
                                &columns_of_nodes[0], symbols.shape[0] - 1, longest)
    result = np.zeros(n_documents, np.int64), np.empty(room, np.int32), np.empty(room, np.int64)
    cdef count_t[::1] sizes = result[0], counts = result[2]
    cdef int32_t[::1] columns = result[1]
    cdef slot_t[:, ::1] keys = np.empty((2, most_keys), np.uint32)
    with nogil:
        while first < n_documents and not is_set(&stop[0]):
            last, n_keys = first, 0
            while last < min(n_documents, first + most_documents) and n_keys < KEYS_IN_A_BATCH:
                start = offsets[last]
                while start < offsets[last + 1] and not is_set(&stop[0]):
                    sizes[last] += list_keys(&lookup, start, offsets[last + 1],
                                             (last - first) * n_columns,
                                             &keys[0, n_keys + sizes[last]])
                    start += BLOCK
                n_keys += sizes[last]
                last += 1
            # A short array must have no repeats, so it is filled up with the highest key.
            while n_keys <= LONGEST_RANK_SORT:
                keys[0, n_keys] = (last - first) * n_columns - 1
                n_keys += 1
            in_order = sort_ids(&keys[0, 0], &keys[1, 0], n_keys, (last - first) * n_columns)
            for i in range(first, last):
                n_keys = sizes[i]
                sizes[i] = count_keys(in_order, n_keys, (i - first) * n_columns,
                                      &columns[n_cells], &counts[n_cells])
                in_order += n_keys
                n_cells += sizes[i]
            first = last
    return result[0], result[1][:n_cells], result[2][:n_cells]
