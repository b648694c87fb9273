"""Counts candidate phrases from a stream, in a table to which more can be added at any time."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport INT32_MAX
from libc.stdlib cimport free
from libc.string cimport memset

from ..containers.buffer cimport extend, reserve, to_array
from ..containers.hash_table cimport (
    Entry,
    copy_table,
    find_entry,
    has_room,
    init_table,
    prefetch_entry,
    set_entry,
)
from ..containers.word_table cimport Span
from ..text.python_strings cimport append_text
from ..typedefs cimport position_t

import numpy as np


cdef enum:
    # Keys that are prefetched together, so that their cache misses overlap.
    BATCH = 64
    SLOTS_BETWEEN_SIGNALS = 1 << 20
    # The table of candidates is most of a model's memory.
    MOST_PERCENT_FULL = 75


cdef int reserve_while_readable(HashTable* table, size_t n_new) except -1:
    """As reserve_entries, but other threads may run, and read the table, while it is copied."""
    cdef HashTable larger
    if has_room(table, n_new):
        return 0
    with nogil:
        if not copy_table(table, n_new, &larger):
            raise MemoryError("no memory for more candidate phrases")
    free(table.entries)
    table[0] = larger
    return 0


@cython.final
cdef class Candidates:
    """The counts of words and candidates; candidates.pxd explains keys and heads.

    One thread at a time may add. Others may read meanwhile, except during `count`.
    """

    def __cinit__(self, WordTable words not None):
        self.words = words
        init_table(&self.heads, MOST_PERCENT_FULL)
        init_table(&self.pairs, MOST_PERCENT_FULL)

    def __dealloc__(self):
        free(self.word_counts.data)
        free(self.head_keys.data)
        free(self.heads.entries)
        free(self.pairs.entries)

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

    cdef int reserve_heads(self, size_t extra) except -1:
        reserve_while_readable(&self.heads, extra)
        if self.heads.size + extra >= INT32_MAX or not reserve(&self.head_keys, 8 * extra):
            raise MemoryError("no memory for more runs of connector words")
        return 0

    cdef head_t extend_head(self, head_t head, word_t connector) noexcept nogil:
        """The head that is one connector longer. A new one is added: call reserve_heads first."""
        cdef uint64_t key = pack_key(head, connector)
        cdef Entry* entry = find_entry(&self.heads, key)
        if not entry.value:
            (<uint64_t*>extend(&self.head_keys, sizeof(key)))[0] = key
            set_entry(&self.heads, entry, key, self.heads.size + 1)
        return <head_t>-entry.value

    cdef void add_keys(self, const uint64_t* keys, const count_t* counts,
                       Py_ssize_t size) noexcept nogil:
        """Add to the candidates' counts; 1 each if `counts` is NULL. Reserve their room first."""
        cdef Entry* entry
        cdef Py_ssize_t i
        for i in range(size):
            entry = find_entry(&self.pairs, keys[i])
            set_entry(&self.pairs, entry, keys[i],
                      entry.value + (1 if counts == NULL else counts[i]))

    def count(self, const word_t[::1] stream not None, word_t n_connectors):
        """Count the candidates in the next part of a stream.

        stream : (n_tokens,) word ids. Those below `n_connectors` are connectors, and a negative
            one is a break. A candidate may have begun in the part before.
        """
        cdef uint64_t keys[BATCH]
        cdef Py_ssize_t i, n_keys = 0
        cdef word_t word
        reserve_while_readable(&self.pairs, stream.shape[0])
        self.reserve_heads(stream.shape[0] if n_connectors > 0 else 0)
        with nogil:
            for i in range(stream.shape[0]):
                word = stream[i]
                if word < 0:
                    self.has_open_head = False
                elif word >= n_connectors:
                    if self.has_open_head:
                        keys[n_keys] = pack_key(self.open_head, word)
                        prefetch_entry(&self.pairs, keys[n_keys])
                        n_keys += 1
                    self.open_head, self.has_open_head = word, True
                elif self.has_open_head:
                    self.open_head = self.extend_head(self.open_head, word)
                if n_keys == BATCH or i == stream.shape[0] - 1:
                    self.add_keys(keys, NULL, n_keys)
                    n_keys = 0

    def add_words(self, list words not None):
        """Add the strings that are new, and return the ids of all, of shape (len(words),)."""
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
        """Add counts[i] to the count of the word ids[i]. Both have the shape (n,)."""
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
        """Add another table's longer heads.

        heads : (n_heads, 2) each one's shorter head and connector, in the other table's numbers
        ids : (n_other_words,) this table's id for each of the other table's words

        Returns their numbers in this table, of shape (n_heads,).
        """
        found = np.empty(heads.shape[0], np.int32)
        cdef head_t[::1] out = found
        cdef Py_ssize_t i
        cdef head_t head
        self.reserve_heads(heads.shape[0])
        for i in range(heads.shape[0]):
            head = heads[i, 0]
            out[i] = self.extend_head(ids[head] if head >= 0 else out[-1 - head], ids[heads[i, 1]])
        return found

    def add_pairs(self, const int32_t[:, ::1] pairs not None, const count_t[::1] counts not None):
        """Add to the counts of candidates.

        pairs : (n, 2) each one's head and last word
        counts : (n,) positive
        """
        cdef uint64_t keys[BATCH]
        cdef Py_ssize_t first = 0, size, i
        reserve_while_readable(&self.pairs, pairs.shape[0])
        while first < pairs.shape[0]:
            size = min(<Py_ssize_t>BATCH, pairs.shape[0] - first)
            for i in range(size):
                keys[i] = pack_key(pairs[first + i, 0], pairs[first + i, 1])
                prefetch_entry(&self.pairs, keys[i])
            self.add_keys(keys, &counts[first], size)
            first += size

    def copy_contents(self):
        """Copies of the words' counts (n_words,) and of the longer heads' keys (n_heads,)."""
        return to_array(&self.word_counts, np.int64), to_array(&self.head_keys, np.uint64)

    def copy_entries(self):
        """The keys and counts of all candidates, each of shape (n_candidates,), in no order."""
        # One spare place, so that the loop can write empty slots too, and needs no branch.
        keys = np.empty(self.pairs.size + 1, np.uint64)
        counts = np.empty(self.pairs.size + 1, np.int64)
        cdef uint64_t[::1] keys_out = keys
        cdef count_t[::1] counts_out = counts
        cdef size_t slot, n_found = 0
        for slot in range(self.pairs.mask + 1):
            keys_out[n_found] = self.pairs.entries[slot].key
            counts_out[n_found] = self.pairs.entries[slot].value
            n_found += counts_out[n_found] != 0 and n_found + 1 < <size_t>keys_out.shape[0]
        return keys[:n_found], counts[:n_found]

    def find_above(self, bint npmi, double min_count, double n_tokens, double threshold):
        """The keys (n,) and scores (n,) of the candidates above the threshold, in no order."""
        cdef Formula formula = Formula(npmi, min_count, len(self), n_tokens)
        cdef Buffer keys = Buffer(NULL, 0, 0), scores = Buffer(NULL, 0, 0)
        cdef Entry entry
        cdef double score
        cdef size_t i
        # Most candidates are rare, and need not have their words looked up.
        cdef double least_count = min_count if npmi or threshold >= 0 else 1
        try:
            for i in range(self.pairs.mask + 1):
                if i % SLOTS_BETWEEN_SIGNALS == 0:
                    PyErr_CheckSignals()
                entry = self.pairs.entries[i]
                if entry.value < least_count:
                    continue
                score = score_candidate(&formula, self.first_word_count(<head_t>(entry.key >> 32)),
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

    def look_up_counts(self, list words not None):
        """The counts of the first and last of two or more strings, and of them as a candidate."""
        cdef list ids = [self.words.get(word.encode("utf-8", "surrogatepass")) for word in words]
        cdef word_t first = ids[0], last = ids.pop(), connector
        cdef head_t head = first
        cdef bint seen = first >= 0
        for connector in ids[1:]:
            head = <head_t>-find_entry(&self.heads, pack_key(head, connector)).value
            seen &= head < 0
        return (self.word_count(first), self.word_count(last),
                find_entry(&self.pairs, pack_key(head, last)).value if seen else 0)

    def gather_end_counts(self, const uint64_t[::1] keys not None):
        """Look up the counts of the first and last words of some candidates.

        keys : (n,) keys from this table

        Returns an array of shape (2, n).
        """
        counts = np.empty((2, keys.shape[0]), np.int64)
        cdef count_t[:, ::1] out = counts
        cdef Py_ssize_t i
        for i in range(keys.shape[0]):
            out[0, i] = self.first_word_count(<head_t>(keys[i] >> 32))
            out[1, i] = self.word_count(<word_t>keys[i])
        return counts

    def spell(self, const uint64_t[::1] keys not None, delimiter):
        """A list with the joined words of each of `keys` (n,), which are from this table."""
        cdef list spelt = [], words
        cdef Py_ssize_t i
        cdef head_t head
        cdef uint64_t key
        for i in range(keys.shape[0]):
            PyErr_CheckSignals()
            words, head = [decode_word(self.words, <word_t>keys[i])], <head_t>(keys[i] >> 32)
            while head < 0:
                key = (<uint64_t*>self.head_keys.data)[-1 - head]
                words.append(decode_word(self.words, <word_t>key))
                head = <head_t>(key >> 32)
            words.append(decode_word(self.words, head))
            words.reverse()
            spelt.append(delimiter.join(words))
        return spelt


cdef inline str decode_word(WordTable words, word_t word):
    cdef const position_t* bounds = <position_t*>words.offsets.data + word
    return PyUnicode_DecodeUTF8(<const char*>words.text.data + bounds[0], bounds[1] - bounds[0],
                                "surrogatepass")
