"""Finds all the n-grams of a trie in one sweep over a corpus."""

cimport cython
from libc.math cimport NAN, log
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport free, malloc

from ..containers.hash_table cimport HashTable, first_slot
from ..containers.trie cimport Trie, edge_key, node_t
from ..intrinsics cimport is_set, prefetch
from ..typedefs cimport count_t, flag_t, position_t, slot_t, word_t
from .documents cimport find_document

import numpy as np


cdef enum:
    # Positions that take each step together, so that their cache misses overlap.
    BLOCK = 512
    LONGEST = 16


# The places of a block at which n-grams of one length start, and their nodes.
cdef struct Matches:
    Py_ssize_t size
    int places[BLOCK]
    node_t nodes[BLOCK]


cdef struct Block:
    position_t start
    # For each place: the ids left in its document, up to LONGEST + 1, and whether it is the first.
    uint8_t room[BLOCK]
    uint8_t opens[BLOCK]
    # For each match: the edge that would extend it, where to look next, and what was found.
    uint64_t keys[BLOCK]
    uint64_t slots[BLOCK]
    node_t children[BLOCK]
    int pending[BLOCK]
    Matches matches
    count_t* cursors
    word_t* neighbours
    uint64_t n_neighbours


@cython.final
cdef class TrieMatcher:
    """Matches a trie against a corpus. Threads may share it, but the trie must not grow meanwhile.

    first_nodes : (n_words,) each word's own node, or -1
    longest : the length of the trie's longest n-gram
    ids : (n_ids,)
    offsets : (n_documents + 1,)
    """

    cdef Trie trie
    cdef const node_t[::1] first_nodes
    cdef int longest
    cdef const word_t[::1] ids
    cdef const position_t[::1] offsets

    def __init__(self, Trie trie not None, const node_t[::1] first_nodes not None, int longest,
                 const word_t[::1] ids not None, const position_t[::1] offsets not None):
        self.trie, self.first_nodes, self.longest = trie, first_nodes, min(longest, <int>LONGEST)
        self.ids, self.offsets = ids, offsets

    def match(self, position_t start, position_t end, count_t[::1] cursors not None,
              word_t[:, ::1] neighbours=None):
        """Add one to a node's cursor for each of its matches that starts in [start, end).

        cursors : (n_nodes,), advanced
        neighbours : (n_rows, 2), written at each match's cursor: the ids before and after the
            match, with a gap at the edge of a document. A cursor past its end stays as it is.
        """
        cdef Py_ssize_t document = 0
        cdef Block* block = <Block*>malloc(sizeof(Block))
        if block == NULL:
            raise MemoryError("no memory to match patterns")
        block.cursors = &cursors[0]
        block.n_neighbours = 0 if neighbours is None else neighbours.shape[0]
        block.neighbours = &neighbours[0, 0] if block.n_neighbours else NULL
        block.start = start
        with nogil:
            while block.start < end:
                document = self.match_words(block, min(end - block.start, <position_t>BLOCK),
                                            document)
                self.match_all_lengths(block)
                block.start += BLOCK
        free(block)

    def list_matches(self, position_t start, position_t end, const word_t[::1] labels not None,
                     const uint8_t[::1] too_short=None):
        """The matches that start in [start, end), which is under 2**31 long, of some nodes.

        labels : (n_nodes,), -1 for a node that is not wanted
        too_short : (end - start,) at each position, the greatest length that is not wanted

        Returns int32 (n_matches, 2): each match's label, and its position counted from `start`.
        """
        listed = np.empty((max(end - start, 0) * self.longest + 1, 2), np.int32)
        cdef word_t[:, ::1] out = listed
        cdef Py_ssize_t document = 0, n_listed = 0, n_kept, i
        cdef int length, place
        if too_short is None:
            too_short = np.zeros(max(end - start, 0), np.uint8)
        cdef const uint8_t* skipped
        cdef Block* block = <Block*>malloc(sizeof(Block))
        if block == NULL:
            raise MemoryError("no memory to match patterns")
        cdef Matches* matches = &block.matches
        block.cursors, block.start = NULL, start
        with nogil:
            while block.start < end:
                document = self.match_words(block, min(end - block.start, <position_t>BLOCK),
                                            document)
                skipped, n_kept = &too_short[block.start - start], 0
                for i in range(matches.size):
                    place = matches.places[i]
                    matches.places[n_kept], matches.nodes[n_kept] = place, matches.nodes[i]
                    n_kept += skipped[place] < self.longest
                matches.size = n_kept
                for length in range(1, self.longest + 1):
                    if length > 1:
                        self.extend_matches(block, matches, length - 1)
                    for i in range(matches.size):
                        place = matches.places[i]
                        out[n_listed, 0] = labels[matches.nodes[i]]
                        out[n_listed, 1] = <word_t>(block.start - start + place)
                        n_listed += (out[n_listed, 0] >= 0) & (length > skipped[place])
                block.start += BLOCK
        free(block)
        return listed[:n_listed]

    cdef Py_ssize_t match_words(self, Block* block, Py_ssize_t size,
                                Py_ssize_t document) noexcept nogil:
        """Match single words. Returns the document that the block ends in."""
        cdef Matches* matches = &block.matches
        cdef slot_t word, n_words = self.first_nodes.shape[0]
        cdef position_t position, low = 0, high = 0
        cdef Py_ssize_t n_matches = 0, i
        cdef node_t node
        for i in range(size):
            position = block.start + i
            if position >= high:
                document = find_document(&self.offsets[0], self.offsets.shape[0] - 1, document,
                                         position)
                low = max(self.offsets[document], 0)
                high = max(min(self.offsets[document + 1], self.ids.shape[0]), position + 1)
            block.room[i] = <uint8_t>min(high - position, <position_t>LONGEST + 1)
            block.opens[i] = position <= low
            word = self.ids[position]
            node = self.first_nodes[word] if word < n_words else -1
            matches.places[n_matches], matches.nodes[n_matches] = <int>i, node
            n_matches += node > 0
        matches.size = n_matches
        return document

    cdef void match_all_lengths(self, Block* block) noexcept nogil:
        """Record the block's matches of one word, and of each greater length in turn."""
        cdef Matches* matches = &block.matches
        cdef int length
        cdef Py_ssize_t i
        for length in range(1, self.longest + 1):
            if length > 1:
                self.extend_matches(block, matches, length - 1)
            if block.neighbours != NULL:
                self.write_neighbours(block, matches, length)
            else:
                for i in range(matches.size):
                    block.cursors[matches.nodes[i]] += 1

    cdef inline void extend_matches(self, Block* block, Matches* matches,
                                    int offset) noexcept nogil:
        """Keep the matches that the trie continues with the word `offset` places after them."""
        cdef HashTable edges = self.trie.edges
        cdef const word_t* ids = &self.ids[block.start]
        cdef slot_t word, n_words = self.first_nodes.shape[0]
        cdef Py_ssize_t size = matches.size, n_pending = 0, n_matches = 0, n_again, i, k
        cdef uint64_t key, slot
        cdef node_t child
        cdef bint inside
        for i in range(size):
            inside = offset < block.room[matches.places[i]]
            word = ids[matches.places[i] + offset * inside]
            key = edge_key(matches.nodes[i], word)
            slot = first_slot(&edges, key)
            prefetch(edges.entries + slot)
            block.keys[i], block.slots[i], block.children[i] = key, slot, 0
            block.pending[n_pending] = <int>i
            n_pending += inside & (word < n_words)
        # This is find_entry for all keys at once, one slot each in every round. A loop for each
        # key would end at a branch that the processor cannot predict.
        while n_pending:
            n_again = 0
            for k in range(n_pending):
                i = block.pending[k]
                slot = block.slots[i]
                child = <node_t>edges.entries[slot].value
                block.slots[i], block.children[i] = (slot + 1) & edges.mask, child
                prefetch(edges.entries + block.slots[i])
                block.pending[n_again] = <int>i
                n_again += (edges.entries[slot].key != block.keys[i]) & (child != 0)
            n_pending = n_again
        for i in range(size):
            child = block.children[i]
            if block.cursors != NULL:
                prefetch(block.cursors + child)
            matches.places[n_matches], matches.nodes[n_matches] = matches.places[i], child
            n_matches += child != 0
        matches.size = n_matches

    cdef inline void write_neighbours(self, Block* block, const Matches* matches,
                                      int length) noexcept nogil:
        cdef const word_t* ids = &self.ids[block.start]
        cdef uint64_t row
        cdef Py_ssize_t i
        cdef int place
        for i in range(matches.size):
            row, place = block.cursors[matches.nodes[i]], matches.places[i]
            if row < block.n_neighbours:
                block.cursors[matches.nodes[i]] = row + 1
                block.neighbours[2 * row] = -1 if block.opens[place] else ids[place - 1]
                block.neighbours[2 * row + 1] = (
                    ids[place + length] if length < block.room[place] else -1)


def compute_entropies(const word_t[:] words not None, const position_t[::1] bounds not None,
                      count_t[::1] tally not None, double[:] out not None,
                      const flag_t[::1] stop not None):
    """Compute the entropy of each run of words, in nats; NaN for an empty run.

    words : (n_tokens,) each gap counts as a word that occurs nowhere else
    bounds : (n_runs + 1,) run i is words[bounds[i]:bounds[i + 1]]
    tally : (n_words,) scratch space, all 0 before and after
    out : (n_runs,), written
    """
    cdef slot_t word, n_words = tally.shape[0]
    cdef count_t n_single, count
    cdef double size, total
    cdef position_t i, k
    with nogil:
        for i in range(bounds.shape[0] - 1):
            if is_set(&stop[0]):
                break
            size, total, n_single = bounds[i + 1] - bounds[i], 0, 0
            for k in range(bounds[i], bounds[i + 1]):
                word = words[k]
                if word < n_words:
                    tally[word] += 1
            for k in range(bounds[i], bounds[i + 1]):
                word, count = words[k], 1
                if word < n_words:
                    count, tally[word] = tally[word], 0
                n_single += count == 1
                if count > 1:
                    total += count * log(size / count)
            out[i] = (total + n_single * log(size)) / size if size else NAN
