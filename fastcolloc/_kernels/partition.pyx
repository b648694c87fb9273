"""Sweeps over a corpus that size and fill one partition for each word."""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from .intrinsics cimport is_set, prefetch
from .typedefs cimport count_t, flag_t, position_t, slot_t, word_t


cdef enum:
    BLOCK = 2048
    LOOK_AHEAD = 16


# The places of a block that hold one of the words asked for, and those words less the first.
cdef struct Hits:
    slot_t places[BLOCK]
    slot_t words[BLOCK + 2 * LOOK_AHEAD]


def count_words(const word_t[::1] ids not None, count_t[::1] counts not None,
                const flag_t[::1] stop not None):
    """Add the occurrences of each id to `counts`."""
    cdef slot_t word, n_words = counts.shape[0]
    cdef position_t start = 0, i
    with nogil:
        while start < ids.shape[0] and not is_set(&stop[0]):
            for i in range(start, min(start + BLOCK, ids.shape[0])):
                word = ids[i]
                if word < n_words:
                    counts[word] += 1
            start += BLOCK


@cython.final
cdef class Sweep:
    """Visits the tokens that directly follow `prefix` in their document: all, if it is empty."""

    cdef const word_t[::1] ids
    cdef const position_t[::1] offsets
    cdef const word_t[::1] prefix
    cdef const flag_t[::1] stop

    def __init__(self, const word_t[::1] ids not None, const position_t[::1] offsets not None,
                 const word_t[::1] prefix not None, const flag_t[::1] stop not None):
        self.ids, self.offsets, self.prefix, self.stop = ids, offsets, prefix, stop

    def tally(self, position_t start, position_t end, count_t[::1] counts not None,
              count_t[:, ::1] documents=None):
        """Add the words in [start, end) to `counts`.

        `documents` has a row for each word: how many documents hold it, and the last of them
        plus one.
        """
        cdef Hits hits
        cdef Py_ssize_t i, n_hits, document = self.document_at(start)
        cdef slot_t word
        cdef bint count_documents = documents is not None
        with nogil:
            while start < end and not is_set(&self.stop[0]):
                n_hits = self.select(start, end, 0, counts.shape[0], &hits)
                for i in range(n_hits):
                    document = self.advance(document, start + hits.places[i])
                    if not self.follows_prefix(start + hits.places[i], document):
                        continue
                    word = hits.words[i]
                    counts[word] += 1
                    if count_documents:
                        documents[word, 0] += documents[word, 1] != document + 1
                        documents[word, 1] = document + 1
                start += BLOCK

    def scatter(self, position_t start, position_t end, word_t first_word,
                position_t[::1] cursors not None, word_t[:, ::1] records not None,
                Py_ssize_t n_following, bint with_position):
        """Write a record for each token in [start, end) that has a cursor, and advance that.

        A word's cursor is cursors[word - first_word]; one that is past `records` skips the word.
        A record holds the next `n_following` ids, with a gap where the document ends; then, as
        far as it is wide, the low 32 bits of the position if asked for, and of the document.
        """
        cdef Hits hits
        cdef Py_ssize_t i, n_hits, document = self.document_at(start)
        cdef Py_ssize_t width = records.shape[1]
        cdef bint with_document = width > n_following + with_position
        cdef uint64_t row, n_records = records.shape[0]
        cdef position_t position
        cdef word_t* record
        if n_records == 0:
            return
        cdef word_t* first_record = &records[0, 0]
        with nogil:
            while start < end and not is_set(&self.stop[0]):
                n_hits = self.select(start, end, first_word, cursors.shape[0], &hits)
                for i in range(n_hits):
                    prefetch(&cursors[hits.words[i + 2 * LOOK_AHEAD]])
                    row = cursors[hits.words[i + LOOK_AHEAD]]
                    prefetch(first_record + min(row + 1, n_records) * width)
                    position = start + hits.places[i]
                    document = self.advance(document, position)
                    row = cursors[hits.words[i]]
                    if row >= n_records or not self.follows_prefix(position, document):
                        continue
                    cursors[hits.words[i]] = row + 1
                    record = first_record + row * width
                    if with_position:
                        record[n_following] = <word_t>position
                    if with_document:
                        record[width - 1] = <word_t>document
                    if n_following:
                        self.copy_following(position + 1, document, n_following, record)
                start += BLOCK

    cdef inline Py_ssize_t select(self, position_t start, position_t end, slot_t first_word,
                                  slot_t n_words, Hits* hits) noexcept nogil:
        """Find a block's hits without a branch, which would be mispredicted once a hit."""
        cdef const word_t* ids = &self.ids[start]
        cdef Py_ssize_t depth = self.prefix.shape[0], n_hits = 0, i
        cdef Py_ssize_t size = min(end - start, <position_t>BLOCK)
        cdef slot_t word
        cdef word_t before
        if depth == 0:
            for i in range(size):
                word = <slot_t>ids[i] - first_word
                hits.places[n_hits], hits.words[n_hits] = <slot_t>i, word
                n_hits += word < n_words
        else:
            before = self.prefix[depth - 1]
            for i in range(start == 0, size):
                word = <slot_t>ids[i] - first_word
                hits.places[n_hits], hits.words[n_hits] = <slot_t>i, word
                n_hits += (word < n_words) & (ids[i - 1] == before)
        for i in range(2 * LOOK_AHEAD):
            hits.words[n_hits + i] = 0
        return n_hits

    cdef inline bint follows_prefix(self, position_t position, Py_ssize_t document) noexcept nogil:
        cdef Py_ssize_t depth = self.prefix.shape[0], k
        cdef word_t difference = 0
        if depth == 0:
            return True
        if position - depth < max(self.offsets[document], 0):
            return False
        for k in range(depth - 1):
            difference |= self.ids[position - depth + k] ^ self.prefix[k]
        return difference == 0

    cdef inline void copy_following(self, position_t start, Py_ssize_t document,
                                    Py_ssize_t size, word_t* out) noexcept nogil:
        cdef position_t left = min(self.offsets[document + 1], self.ids.shape[0]) - start
        cdef Py_ssize_t k
        if left < size:
            for k in range(size):
                out[k] = self.ids[start + k] if k < left else -1
        # A copy of constant size is one instruction; one of variable size is a call.
        elif size == 1:
            out[0] = self.ids[start]
        elif size <= 4:
            memcpy(out, &self.ids[start], 2 * sizeof(word_t))
            memcpy(out + size - 2, &self.ids[start + size - 2], 2 * sizeof(word_t))
        else:
            memcpy(out, &self.ids[start], size * sizeof(word_t))

    cdef inline Py_ssize_t advance(self, Py_ssize_t document, position_t position) noexcept nogil:
        while self.offsets[document + 1] <= position and document + 2 < self.offsets.shape[0]:
            document += 1
        return document

    cdef Py_ssize_t document_at(self, position_t position) noexcept nogil:
        cdef Py_ssize_t low = 0, high = self.offsets.shape[0] - 1, middle
        while high - low > 1:
            middle = (low + high) // 2
            if self.offsets[middle] <= position:
                low = middle
            else:
                high = middle
        return low
