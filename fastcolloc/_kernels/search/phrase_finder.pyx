"""Finds listed phrases among ids or Python tokens, and settles which of two that overlap wins."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from ..containers.buffer cimport Buffer, extend, reserve, to_array
from ..intrinsics cimport is_set
from ..containers.sieve cimport Sieve, admit, new_sieve, passes
from ..text.python_strings cimport append_text, move_down
from ..containers.trie cimport Trie, edge_key, find_edge, node_t, prefetch_edge
from ..typedefs cimport flag_t, position_t, slot_t, word_t
from ..containers.word_table cimport Span, WordTable

import numpy as np


cdef enum:
    LONGEST = 256
    # Positions whose phrases are looked for together, so that their cache misses overlap.
    GROUP = 512

LONGEST_PHRASE = LONGEST


cdef packed struct Match:
    position_t start
    int32_t length
    int32_t phrase

MATCH = np.dtype([("start", np.int64), ("length", np.int32), ("phrase", np.int32)])


# A token among the words of the phrases, -1 where it is none: whole, and without its tag.
cdef struct Word:
    word_t whole
    word_t form


cdef struct Search:
    Buffer chosen       # matches, in order
    Buffer rivals       # matches that overlap in a chain, and are not yet settled
    position_t reach    # where the last of the rivals ends
    Buffer places       # scratch, for settling
    const flag_t* stop


cdef flag_t NEVER = 0


cdef Search new_search(const flag_t* stop) noexcept nogil:
    cdef Search search
    memset(&search, 0, sizeof(search))
    search.stop = stop
    return search


cdef void end_search(Search* search) noexcept nogil:
    free(search.chosen.data)
    free(search.rivals.data)
    free(search.places.data)


cdef inline bint push(Buffer* matches, Match match) noexcept nogil:
    cdef Match* place = <Match*>extend(matches, sizeof(Match))
    if place != NULL:
        place[0] = match
    return place != NULL


cdef inline uint64_t opening(slot_t first, slot_t second) noexcept nogil:
    return <uint64_t>first << 32 | second


cdef inline bint beats(const Match* a, const Match* b) noexcept nogil:
    return a.phrase < b.phrase or (a.phrase == b.phrase and a.start < b.start)


cdef inline void sift(Match* heap, Py_ssize_t size, Py_ssize_t at) noexcept nogil:
    cdef Match moving = heap[at]
    cdef Py_ssize_t child = 2 * at + 1
    while child < size:
        child += child + 1 < size and beats(heap + child + 1, heap + child)
        if not beats(heap + child, &moving):
            break
        heap[at] = heap[child]
        at, child = child, 2 * child + 1
    heap[at] = moving


cdef bint settle(Search* search) noexcept nogil:
    """Take the rivals from best to worst, each if its tokens are still free."""
    cdef Match* heap = <Match*>search.rivals.data
    cdef Py_ssize_t size = search.rivals.size // sizeof(Match), i, at
    cdef Match best
    search.rivals.size = 0
    if size <= 1:
        return size == 0 or push(&search.chosen, heap[0])
    cdef position_t origin = heap[0].start, extent = search.reach - origin
    if not reserve(&search.places, 2 * extent * sizeof(int32_t)):
        return False
    # For each place, the length of the match that covers it, and the phrase that starts there.
    cdef int32_t* lengths = <int32_t*>search.places.data
    cdef int32_t* phrases = lengths + extent
    memset(lengths, 0, extent * sizeof(int32_t))
    for i in range(size // 2 - 1, -1, -1):
        if is_set(search.stop):
            return True
        sift(heap, size, i)
    while size and not is_set(search.stop):
        best = heap[0]
        size -= 1
        heap[0] = heap[size]
        sift(heap, size, 0)
        at = best.start - origin
        for i in range(at, at + best.length):
            if lengths[i]:
                break
        else:
            phrases[at] = best.phrase
            for i in range(at, at + best.length):
                lengths[i] = best.length
    at = 0
    while at < extent and not is_set(search.stop):
        if lengths[at] and not push(&search.chosen, Match(origin + at, lengths[at], phrases[at])):
            return False
        at += max(lengths[at], 1)
    return True


cdef inline void keep_best(Search* search) noexcept nogil:
    """Of rivals that start together, leave one."""
    cdef Match* rivals = <Match*>search.rivals.data
    cdef size_t i
    for i in range(1, search.rivals.size // sizeof(Match)):
        if beats(rivals + i, rivals):
            rivals[0] = rivals[i]
    search.rivals.size = sizeof(Match)
    search.reach = rivals.start + rivals.length


@cython.final
cdef class PhraseFinder:
    """Phrases are rows of ids in `words`, padded with -1. Threads may share a finder.

    Of two matches that overlap the earlier row wins, and then the one on the left. With
    `leftmost`, the one on the left wins, and then the earlier row.

    `as_token(token)` is given each token that is no str, None or tuple of two str, and returns
    such a tuple. `join(tokens)` makes the token that replaces a match.
    """

    cdef WordTable words
    cdef Trie trie
    cdef bint leftmost
    cdef Py_ssize_t longest
    cdef node_t[::1] first_nodes    # by word, after a first entry for -1; 0 if it starts nothing
    cdef int32_t[::1] phrases       # by node; -1 if none ends there
    cdef uint8_t[::1] continues     # by node
    cdef Sieve openings             # the first two words of each phrase
    cdef object opening_bits
    cdef list joined                # by row, once it has been met as plain strings
    cdef object as_token
    cdef object join

    def __init__(self, WordTable words not None, rows, bint leftmost, as_token, join):
        if not 2 <= rows.shape[1] <= LONGEST:
            raise ValueError(f"rows must have 2 to {LONGEST} columns")
        self.words, self.leftmost, self.as_token, self.join = words, leftmost, as_token, join
        self.trie, self.longest, self.joined = Trie(), rows.shape[1], [None] * len(rows)
        nodes, firsts = np.unique(self.trie.nodes(rows, add=True), return_index=True)
        phrases = np.full(self.trie.n_nodes, -1, np.int32)
        phrases[nodes] = firsts
        continues = np.zeros(self.trie.n_nodes, np.uint8)
        for length in range(1, self.longest):
            continues[self.trie.nodes(rows[rows[:, length] >= 0, :length], add=False)] = True
        every_word = np.arange(-1, len(words), dtype=np.int32).reshape(-1, 1)
        self.first_nodes = self.trie.nodes(every_word, add=False).clip(0)
        self.phrases, self.continues = phrases, continues
        self.opening_bits = new_sieve(&self.openings, len(rows))
        cdef const word_t[:, :] view = rows
        cdef Py_ssize_t i
        for i in range(view.shape[0]):
            admit(&self.openings, opening(view[i, 0], view[i, 1]))

    cdef inline node_t child(self, node_t node, word_t word) noexcept nogil:
        return find_edge(&self.trie.edges, edge_key(node, 0, word)).child if word >= 0 else 0

    cdef bint follow(self, Search* search, node_t node, const Word* words, Py_ssize_t n_words,
                     position_t start, int32_t length) noexcept nogil:
        """Add to the rivals the phrases at and below `node`, which is `length` words in."""
        cdef node_t by_form
        while node:
            if self.phrases[node] >= 0:
                if not push(&search.rivals, Match(start, length, self.phrases[node])):
                    return False
                search.reach = max(search.reach, start + length)
            if length == n_words or not self.continues[node]:
                break
            by_form = self.child(node, words[length].form)
            if by_form and not self.follow(search, by_form, words, n_words, start, length + 1):
                return False
            node = self.child(node, words[length].whole)
            length += 1
        return True

    cdef bint scan(self, Search* search, const Word* words, Py_ssize_t n_words,
                   position_t origin) noexcept nogil:
        """Look for the phrases that start at the first GROUP of these words."""
        cdef Py_ssize_t i, k, n_starts = 0
        cdef int starts[GROUP]
        cdef node_t nodes[GROUP]
        for i in range(min(n_words - 1, <Py_ssize_t>GROUP)):
            starts[n_starts] = <int>i
            n_starts += (passes(&self.openings, opening(words[i].whole, words[i + 1].whole))
                         | (max(words[i].form, words[i + 1].form) >= 0))
        for k in range(n_starts):
            i = starts[k]
            nodes[i] = self.first_nodes[words[i].whole + 1]
            prefetch_edge(&self.trie.edges, edge_key(nodes[i], 0, words[i + 1].whole))
        for k in range(n_starts):
            i = starts[k]
            if origin + i >= search.reach:
                if search.rivals.size and not settle(search):
                    return False
            elif self.leftmost:
                continue
            if not self.follow(search, nodes[i], words + i, n_words - i, origin + i, 1):
                return False
            if words[i].form >= 0 and not self.follow(
                    search, self.first_nodes[words[i].form + 1], words + i, n_words - i,
                    origin + i, 1):
                return False
            if self.leftmost and search.rivals.size:
                keep_best(search)
        return True

    def find_in_ids(self, const word_t[::1] ids not None, const position_t[::1] offsets not None,
                    const word_t[:, ::1] translation not None, const flag_t[::1] stop not None):
        """The matches in some documents. `translation` holds each id's word, and its form's."""
        cdef Search search = new_search(&stop[0])
        cdef Word words[GROUP + LONGEST]
        cdef Py_ssize_t document, i, size
        cdef position_t start, end
        cdef slot_t slot
        cdef bint ok = True
        with nogil:
            for document in range(offsets.shape[0] - 1):
                start, end = max(offsets[document], 0), min(offsets[document + 1], ids.shape[0])
                while ok and start < end and not is_set(search.stop):
                    size = min(end - start, GROUP + self.longest)
                    for i in range(size):
                        slot = ids[start + i]
                        words[i] = Word(-1, -1)
                        if slot < <size_t>translation.shape[0]:
                            words[i] = Word(translation[slot, 0], translation[slot, 1])
                    ok = self.scan(&search, words, size, start)
                    start += GROUP
            ok = ok and settle(&search)
        try:
            if not ok:
                raise MemoryError("no memory for more matches of phrases")
            return to_array(&search.chosen, MATCH)
        finally:
            end_search(&search)

    cdef int look_up(self, list tokens, Py_ssize_t first, Py_ssize_t size, Buffer* text,
                     Word* words) except -1:
        """Find some tokens' words. True if any has a tag."""
        cdef Span wholes[GROUP + LONGEST]
        cdef Span forms[GROUP + LONGEST]
        cdef word_t found[GROUP + LONGEST]
        cdef Py_ssize_t i
        cdef bint tagged = False
        if size <= 0:
            return False
        text.size = 0
        for i in range(size):
            token = tokens[first + i]
            wholes[i] = forms[i] = Span(text.size, -1)
            if token is None:
                continue
            if isinstance(token, str):
                append_text(text, token)
            else:
                if not is_pair(token):
                    token = self.as_token(token)
                form, tag = token
                append_text(text, form)
                forms[i].end = text.size
                append_text(text, "/")
                append_text(text, tag)
                tagged = True
            wholes[i].end = text.size
        self.words.find(text.data, wholes, size, found)
        for i in range(size):
            words[i] = Word(found[i], -1)
        if tagged:
            self.words.find(text.data, forms, size, found)
            for i in range(size):
                words[i].form = found[i]
        return tagged

    cdef int search_tokens(self, Search* search, list tokens) except -1:
        """True if any token has a tag."""
        cdef Buffer text = Buffer(NULL, 0, 0)
        cdef Word words[GROUP + LONGEST]
        cdef Py_ssize_t start = 0, size
        cdef bint tagged = False, ok = reserve(&text, GROUP)
        try:
            while ok and start < len(tokens):
                size = min(len(tokens) - start, GROUP + self.longest)
                tagged |= self.look_up(tokens, start, size, &text, words)
                ok = self.scan(search, words, size, start)
                start += GROUP
                PyErr_CheckSignals()
        finally:
            free(text.data)
        if not (ok and settle(search)):
            raise MemoryError("no memory for more matches of phrases")
        return tagged

    def spans(self, tokens):
        """The start and end of each match."""
        cdef Search search = new_search(&NEVER)
        cdef const Match* matches
        cdef size_t i
        try:
            self.search_tokens(&search, list(tokens))
            matches = <Match*>search.chosen.data
            return [(matches[i].start, matches[i].start + matches[i].length)
                    for i in range(search.chosen.size // sizeof(Match))]
        finally:
            end_search(&search)

    def merge(self, tokens):
        """A new list, with one token for each match."""
        cdef list merged = list(tokens)
        cdef Search search = new_search(&NEVER)
        cdef Match match
        cdef Py_ssize_t read = 0, written = 0
        cdef size_t i
        cdef bint tagged
        try:
            tagged = self.search_tokens(&search, merged)
            for i in range(search.chosen.size // sizeof(Match)):
                match = (<Match*>search.chosen.data)[i]
                token = None if tagged else self.joined[match.phrase]
                if token is None:
                    token = self.join(merged[match.start:match.start + match.length])
                    if not tagged:
                        self.joined[match.phrase] = token
                move_down(merged, written, read, match.start)
                written += match.start - read
                merged[written] = token
                read = match.start + match.length
                written += 1
        finally:
            end_search(&search)
        del merged[written:read]
        return merged


cdef inline bint is_pair(token) noexcept:
    return (type(token) is tuple and len(<tuple>token) == 2
            and isinstance((<tuple>token)[0], str) and isinstance((<tuple>token)[1], str))


def replace_matches(const word_t[::1] ids not None, position_t origin,
                    const Match[::1] matches not None, const word_t[::1] replacements not None,
                    const word_t[::1] renumber not None, word_t[::1] out not None,
                    const flag_t[::1] stop not None):
    """Renumber ids that begin at `origin` into `out`, with one replacement for each match."""
    cdef Py_ssize_t read = 0, written = 0, i = 0
    cdef slot_t slot
    with nogil:
        while read < ids.shape[0] and written < out.shape[0] and not is_set(&stop[0]):
            if i < matches.shape[0] and matches[i].start == origin + read:
                out[written] = replacements[i]
                read += matches[i].length
                i += 1
            else:
                slot = ids[read]
                out[written] = renumber[slot] if slot < <size_t>renumber.shape[0] else -1
                read += 1
            written += 1
