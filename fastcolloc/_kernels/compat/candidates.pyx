"""Counts candidate phrases from a stream, in a table to which more can be added at any time."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport INT32_MAX, int64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from ..containers.buffer cimport extend, reserve, to_array
from ..intrinsics cimport prefetch
from ..text.python_strings cimport append_text
from ..typedefs cimport position_t
from ..containers.word_table cimport Span

import os

import numpy as np


cdef enum:
    # Keys that are prefetched together, so that their cache misses overlap.
    GROUP = 64
    SLOTS_BETWEEN_SIGNALS = 1 << 20


@cython.final
cdef class KeyTable:
    """From 64-bit keys to positive values."""

    def __cinit__(self):
        cdef bytes secret = os.urandom(sizeof(self.entries.secret))
        memcpy(self.entries.secret, <const char*>secret, sizeof(self.entries.secret))
        self.entries.shift = 64
        self.make_room(GROUP)

    cdef int make_room(self, size_t extra) except -1:
        cdef Entries old = self.entries, grown = old
        cdef size_t i
        while 4 * (self.size + extra) > 3 * grown.mask:
            grown.mask, grown.shift = 2 * grown.mask + 1, grown.shift - 1
        if grown.mask == old.mask:
            return 0
        # NumPy asks for huge pages, which makes random access much quicker.
        cdef int64_t[:, ::1] memory = np.zeros((grown.mask + 1, 2), np.int64)
        grown.slots = <Entry*>&memory[0, 0]
        if self.size:
            with nogil:
                for i in range(old.mask + 1):
                    if old.slots[i].value:
                        find_entry(&grown, old.slots[i].key)[0] = old.slots[i]
        self.entries, self.memory = grown, memory
        return 0


@cython.final
cdef class Candidates:
    """One thread at a time may add. Others may read meanwhile, except during `count`."""

    def __cinit__(self, WordTable words not None):
        self.words, self.heads, self.pairs = words, KeyTable(), KeyTable()

    def __dealloc__(self):
        free(self.word_counts.data)
        free(self.head_keys.data)

    def __len__(self):
        """The distinct words that are no connectors, and the distinct candidates."""
        return self.n_counted_words + self.pairs.size

    cdef count_t word_count(self, word_t word) noexcept nogil:
        if <size_t>word >= self.word_counts.size // sizeof(count_t):
            return 0
        return (<count_t*>self.word_counts.data)[word]

    cdef count_t first_word_count(self, head_t head) noexcept nogil:
        while head < 0:
            head = <head_t>((<uint64_t*>self.head_keys.data)[-1 - head] >> 32)
        return self.word_count(head)

    cdef int make_room_for_heads(self, size_t extra) except -1:
        self.heads.make_room(extra)
        if self.heads.size + extra >= INT32_MAX or not reserve(&self.head_keys, 8 * extra):
            raise MemoryError("no memory for more runs of connector words")
        return 0

    cdef head_t longer_head(self, head_t head, word_t connector) noexcept nogil:
        """Adds it if it is new, for which there must be room."""
        cdef uint64_t key = key_of(head, connector)
        cdef Entry* entry = find_entry(&self.heads.entries, key)
        if not entry.value:
            (<uint64_t*>extend(&self.head_keys, sizeof(key)))[0] = key
            self.heads.size += 1
            entry[0] = Entry(key, self.heads.size)
        return <head_t>-entry.value

    cdef void add_keys(self, const uint64_t* keys, const count_t* counts,
                       Py_ssize_t size) noexcept nogil:
        """Without counts, each adds 1. There must be room."""
        cdef Entry* entry
        cdef Py_ssize_t i
        for i in range(size):
            entry = find_entry(&self.pairs.entries, keys[i])
            self.pairs.size += entry.value == 0
            entry[0] = Entry(keys[i], entry.value + (1 if counts == NULL else counts[i]))

    def count(self, const word_t[::1] stream not None, word_t n_connectors):
        """Count the candidates in the next part of a stream, whose lowest ids are connectors."""
        cdef uint64_t keys[GROUP]
        cdef Py_ssize_t i, n_keys = 0
        cdef word_t word
        self.pairs.make_room(stream.shape[0])
        self.make_room_for_heads(stream.shape[0] if n_connectors > 0 else 0)
        with nogil:
            for i in range(stream.shape[0]):
                word = stream[i]
                if word < 0:
                    self.holding = False
                elif word >= n_connectors:
                    if self.holding:
                        keys[n_keys] = key_of(self.held, word)
                        prefetch(home(&self.pairs.entries, keys[n_keys]))
                        n_keys += 1
                    self.held, self.holding = word, True
                elif self.holding:
                    self.held = self.longer_head(self.held, word)
                if n_keys == GROUP or i == stream.shape[0] - 1:
                    self.add_keys(keys, NULL, n_keys)
                    n_keys = 0

    def add_words(self, list words not None):
        """The ids of these strings, which are added if they are new."""
        ids = np.empty(len(words), np.int32)
        cdef word_t[::1] out = ids
        cdef Buffer text = Buffer(NULL, 0, 0)
        cdef Span span
        cdef Py_ssize_t i
        try:
            for i in range(out.shape[0]):
                text.size = 0
                append_text(&text, <str?>words[i])
                span = Span(0, text.size)
                if not self.words.add(text.data, &span, 1, &out[i]):
                    raise MemoryError("no memory for more distinct words")
        finally:
            free(text.data)
        return ids

    def add_word_counts(self, const word_t[::1] ids not None, const count_t[::1] counts not None):
        cdef size_t missing = self.words.n_words * sizeof(count_t) - self.word_counts.size
        cdef count_t* place
        cdef Py_ssize_t i
        if missing:
            place = <count_t*>extend(&self.word_counts, missing)
            if place == NULL:
                raise MemoryError("no memory for more distinct words")
            memset(place, 0, missing)
        for i in range(ids.shape[0]):
            place = <count_t*>self.word_counts.data + ids[i]
            self.n_counted_words += place[0] == 0 and counts[i] > 0
            place[0] += counts[i]

    def add_heads(self, const int32_t[:, ::1] heads not None, const word_t[::1] ids not None):
        """What another table's longer heads are here, where its words have these ids."""
        found = np.empty(heads.shape[0], np.int32)
        cdef head_t[::1] out = found
        cdef Py_ssize_t i
        cdef head_t head
        self.make_room_for_heads(heads.shape[0])
        for i in range(heads.shape[0]):
            head = heads[i, 0]
            out[i] = self.longer_head(ids[head] if head >= 0 else out[-1 - head], ids[heads[i, 1]])
        return found

    def add_pairs(self, const int32_t[:, ::1] pairs not None, const count_t[::1] counts not None):
        """Add positive counts to rows of a head and a last word."""
        cdef uint64_t keys[GROUP]
        cdef Py_ssize_t first = 0, size, i
        self.pairs.make_room(pairs.shape[0])
        while first < pairs.shape[0]:
            size = min(<Py_ssize_t>GROUP, pairs.shape[0] - first)
            for i in range(size):
                keys[i] = key_of(pairs[first + i, 0], pairs[first + i, 1])
                prefetch(home(&self.pairs.entries, keys[i]))
            self.add_keys(keys, &counts[first], size)
            first += size

    def contents(self):
        """The words' counts, and the keys of the longer heads."""
        return to_array(&self.word_counts, np.int64), to_array(&self.head_keys, np.uint64)

    def entries(self):
        """Each candidate's key and count, in no order."""
        slots = np.asarray(self.pairs.memory)
        taken = slots[:, 1] > 0
        return slots[:, 0][taken].view(np.uint64), slots[:, 1][taken]

    def scoring_above(self, bint npmi, double min_count, double n_tokens, double threshold):
        """The keys and scores of the candidates that pass, in no order."""
        cdef Formula formula = Formula(npmi, min_count, len(self), n_tokens)
        cdef Buffer keys = Buffer(NULL, 0, 0), scores = Buffer(NULL, 0, 0)
        cdef Entry entry
        cdef double score
        cdef size_t i
        # Most candidates are rare, and need not have their words looked up.
        cdef double least = min_count if npmi or threshold >= 0 else 1
        try:
            for i in range(self.pairs.entries.mask + 1):
                if i % SLOTS_BETWEEN_SIGNALS == 0:
                    PyErr_CheckSignals()
                entry = self.pairs.entries.slots[i]
                if entry.value < least:
                    continue
                score = score_of(&formula, self.first_word_count(<head_t>(entry.key >> 32)),
                                 self.word_count(<word_t>entry.key), entry.value)
                if score > threshold:
                    if not (reserve(&keys, 8) and reserve(&scores, 8)):
                        raise MemoryError("no memory for more phrases")
                    (<uint64_t*>extend(&keys, 8))[0] = entry.key
                    (<double*>extend(&scores, 8))[0] = score
            return to_array(&keys, np.uint64), to_array(&scores, np.float64)
        finally:
            free(keys.data)
            free(scores.data)

    def counts_of(self, list words not None):
        """The counts of the first and last of two or more strings, and of them as a candidate."""
        cdef list ids = [self.words.get(word.encode("utf-8", "surrogatepass")) for word in words]
        cdef word_t first = ids[0], last = ids.pop(), connector
        cdef head_t head = first
        cdef bint seen = first >= 0
        for connector in ids[1:]:
            head = <head_t>-find_entry(&self.heads.entries, key_of(head, connector)).value
            seen &= head < 0
        return (self.word_count(first), self.word_count(last),
                find_entry(&self.pairs.entries, key_of(head, last)).value if seen else 0)

    def end_counts(self, const uint64_t[::1] keys not None):
        """The counts of the first and last words of some of this table's candidates."""
        counts = np.empty((2, keys.shape[0]), np.int64)
        cdef count_t[:, ::1] out = counts
        cdef Py_ssize_t i
        for i in range(keys.shape[0]):
            out[0, i] = self.first_word_count(<head_t>(keys[i] >> 32))
            out[1, i] = self.word_count(<word_t>keys[i])
        return counts

    def spell(self, const uint64_t[::1] keys not None, delimiter):
        """Some of this table's candidates, as their words joined."""
        cdef list spelt = [], words
        cdef Py_ssize_t i
        cdef head_t head
        cdef uint64_t key
        for i in range(keys.shape[0]):
            PyErr_CheckSignals()
            words, head = [word_at(self.words, <word_t>keys[i])], <head_t>(keys[i] >> 32)
            while head < 0:
                key = (<uint64_t*>self.head_keys.data)[-1 - head]
                words.append(word_at(self.words, <word_t>key))
                head = <head_t>(key >> 32)
            words.append(word_at(self.words, head))
            words.reverse()
            spelt.append(delimiter.join(words))
        return spelt


cdef inline str word_at(WordTable words, word_t word):
    cdef const position_t* bounds = <position_t*>words.offsets.data + word
    return PyUnicode_DecodeUTF8(<const char*>words.text.data + bounds[0], bounds[1] - bounds[0],
                                "surrogatepass")
