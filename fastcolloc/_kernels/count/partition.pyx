"""Sweeps over a corpus that size and fill one partition for each word.

A sweep takes a block of tokens through several short loops. One long loop does the same work at
half the speed, because each store's address would wait for the loads before it.
"""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from ..intrinsics cimport is_set, prefetch
from ..typedefs cimport count_t, flag_t, position_t, slot_t, word_t

LARGEST_WINDOW = (1 << SIZE_BITS) - 1
# A cursor that lies past any records, so that its word is skipped.
cdef position_t SKIPPED = 1LL << 62
SKIPPED_CURSOR = SKIPPED


cdef enum:
    BLOCK = 256
    WIDEST_RECORD = 16


# The tokens of a block that a sweep wants: their places in it, their words and their records.
cdef struct Hits:
    Py_ssize_t size
    slot_t places[BLOCK]
    slot_t words[BLOCK]
    word_t* records[BLOCK]
    word_t skipped[WIDEST_RECORD]  # takes the writes for tokens whose word is skipped


cdef struct Document:
    Py_ssize_t index
    position_t start
    position_t end


def count_words(const word_t[::1] ids not None, count_t[::1] counts not None,
                const flag_t[::1] stop not None):
    """Count the occurrences of each word. Ids outside the vocabulary are left out.

    ids : (n_ids,)
    counts : (n_words,), added to
    """
    cdef slot_t word, n_words = counts.shape[0]
    cdef position_t start = 0, i
    with nogil:
        while start < ids.shape[0] and not is_set(&stop[0]):
            for i in range(start, min(start + 64 * BLOCK, ids.shape[0])):
                word = ids[i]
                if word < n_words:
                    counts[word] += 1
            start += 64 * BLOCK


def write_cursors(const count_t[:, :] tallies not None, const count_t[:] sizes not None,
                  position_t first_row, position_t[:] ends not None,
                  position_t[:, :] cursors not None):
    """Give each stripe of the corpus its place in the partitions of a range of words.

    tallies : (n_stripes, n_range_words) each word's count in each stripe
    sizes : (n_range_words,) each word's count in all, or 0 to skip the word
    first_row : the record at which the first word's partition starts
    ends : (n_range_words,), written: where each partition ends
    cursors : (n_stripes, n_range_words), written
    """
    cdef Py_ssize_t word, stripe
    cdef position_t row
    with nogil:
        for word in range(sizes.shape[0]):
            row = first_row if sizes[word] else SKIPPED
            for stripe in range(cursors.shape[0]):
                cursors[stripe, word] = row
                row += tallies[stripe, word]
            first_row += sizes[word]
            ends[word] = first_row


@cython.final
cdef class PartitionSweep:
    """Visits the tokens that directly follow `prefix` in their document: all, if it is empty.

    ids : (n_ids,)
    offsets : (n_documents + 1,)
    prefix : (prefix_length,)

    Both scatter methods write a record for each token at positions [start, end), and take:

    cursors : (n_range_words + 1,), advanced. For each word from `first_word` on, the row of
        its next record. The last cursor serves all other tokens. A word whose cursor lies
        past the records is skipped.
    records : (n_records, width), written
    """

    cdef const word_t[::1] ids
    cdef const position_t[::1] offsets
    cdef const word_t[::1] prefix
    cdef const flag_t[::1] stop

    def __init__(self, const word_t[::1] ids not None, const position_t[::1] offsets not None,
                 const word_t[::1] prefix not None, const flag_t[::1] stop not None):
        self.ids, self.offsets, self.prefix, self.stop = ids, offsets, prefix, stop

    def tally(self, position_t start, position_t end, count_t[::1] counts not None,
              count_t[:, ::1] documents=None):
        """Count the words at positions [start, end).

        counts : (n_words,), added to
        documents : (n_words, 2), updated. For each word: the number of documents that hold it,
            and the index of the last of them plus one.
        """
        cdef Hits hits
        cdef Document document = self.find_document(start)
        cdef Py_ssize_t i
        cdef bint count_documents = documents is not None
        with nogil:
            while start < end and not is_set(&self.stop[0]):
                self.select_hits(start, end, 0, counts.shape[0], &document, &hits)
                for i in range(hits.size):
                    counts[hits.words[i]] += 1
                if count_documents:
                    for i in range(hits.size):
                        self.advance_document(&document, start + hits.places[i])
                        documents[hits.words[i], 0] += (
                            documents[hits.words[i], 1] != document.index + 1)
                        documents[hits.words[i], 1] = document.index + 1
                start += BLOCK

    def scatter_following(self, position_t start, position_t end, word_t first_word,
                          position_t[::1] cursors not None, word_t[:, ::1] records not None,
                          Py_ssize_t n_following):
        """Write the `n_following` ids after each token, with gaps past the end of its document.

        If `records` has a further column, it gets the low 32 bits of the document's index.
        """
        cdef Hits hits
        cdef Document document = self.find_document(start)
        cdef Py_ssize_t first, last, i, k
        cdef position_t left
        cdef bint with_document = records.shape[1] > n_following
        if records.shape[0] == 0:
            return
        with nogil:
            while start < end and not is_set(&self.stop[0]):
                self.assign_records(start, end, first_word, cursors, records, &document, &hits)
                # Copy with no regard for documents, and then cut the records at their ends.
                copy_following(&hits, &self.ids[start] + 1, self.ids.shape[0] - start - 1,
                               n_following)
                first = 0
                while first < hits.size:
                    self.advance_document(&document, start + hits.places[first])
                    last = max(find_hit(&hits, first, document.end - start), first + 1)
                    for i in reversed(range(first, last)):
                        left = max(document.end - start - hits.places[i] - 1, 0)
                        if left >= n_following:
                            break
                        # The loop becomes a call of memset, which bigrams are spared.
                        hits.records[i][left] = -1
                        for k in range(left + 1, n_following):
                            hits.records[i][k] = -1
                    if with_document:
                        for i in range(first, last):
                            hits.records[i][n_following] = <word_t>document.index
                    first = last
                start += BLOCK

    def scatter_windows(self, position_t start, position_t end, word_t first_word,
                        position_t[::1] cursors not None, word_t[:, ::1] records not None,
                        position_t left, position_t right):
        """Write a WindowRecord (width 2) for each token: its window, cut to its document."""
        cdef Hits hits
        cdef Document document = self.find_document(start)
        cdef Py_ssize_t i
        cdef position_t focus, first, last
        if records.shape[0] == 0:
            return
        with nogil:
            while start < end and not is_set(&self.stop[0]):
                self.assign_records(start, end, first_word, cursors, records, &document, &hits)
                for i in range(hits.size):
                    focus = start + hits.places[i]
                    if focus >= document.end:
                        self.advance_document(&document, focus)
                    first = max(focus - left, document.start)
                    last = min(focus + right + 1, document.end)
                    (<WindowRecord*>hits.records[i])[0] = WindowRecord(
                        <uint32_t>first,
                        <uint32_t>(focus - first) << SIZE_BITS | <uint32_t>(last - first))
                start += BLOCK

    cdef inline void assign_records(self, position_t start, position_t end, slot_t first_word,
                                    position_t[::1] cursors, word_t[:, ::1] records,
                                    Document* document, Hits* hits) noexcept nogil:
        """Find a block's hits, give each the next record of its word, and prefetch that."""
        cdef slot_t n_words = <slot_t>cursors.shape[0] - 1
        cdef const word_t* ids = &self.ids[start]
        cdef word_t* first_record = &records[0, 0]
        cdef uint64_t row, n_records = records.shape[0], width = records.shape[1]
        cdef Py_ssize_t i, size = min(end - start, <position_t>BLOCK)
        if self.prefix.shape[0] or 2 * records.shape[0] < self.ids.shape[0]:
            self.select_hits(start, end, first_word, n_words, document, hits)
            size = hits.size
        else:
            # Most tokens are wanted, so it is quicker to send the rest to the last cursor.
            hits.size = size
            for i in range(size):
                hits.places[i] = <slot_t>i
                hits.words[i] = min(<slot_t>ids[i] - first_word, n_words)
        for i in range(size):
            row = cursors[hits.words[i]]
            cursors[hits.words[i]] = row + 1
            hits.records[i] = first_record + row * width if row < n_records else &hits.skipped[0]
            prefetch(hits.records[i])

    cdef inline void select_hits(self, position_t start, position_t end, slot_t first_word,
                                 slot_t n_words, Document* document, Hits* hits) noexcept nogil:
        """Find a block's hits without a branch, which would be mispredicted once a hit."""
        cdef const word_t* ids = &self.ids[start]
        cdef Py_ssize_t depth = self.prefix.shape[0], n_hits = 0, i
        cdef Py_ssize_t size = min(end - start, <position_t>BLOCK)
        cdef slot_t words[BLOCK]
        cdef word_t before
        for i in range(size):
            words[i] = <slot_t>ids[i] - first_word
        if depth:
            before = self.prefix[depth - 1]
            if start == 0:
                words[0] = n_words
            for i in range(start == 0, size):
                words[i] = words[i] if ids[i - 1] == before else n_words
        for i in range(size):
            hits.places[n_hits] = <slot_t>i
            n_hits += words[i] < n_words
        hits.size = self.keep_after_prefix(start, n_hits, document, hits) if depth else n_hits
        for i in range(hits.size):
            hits.words[i] = words[hits.places[i]]

    cdef inline Py_ssize_t keep_after_prefix(self, position_t start, Py_ssize_t n_hits,
                                             Document* current, Hits* hits) noexcept nogil:
        """Keep the hits that follow the whole prefix, and return how many they are."""
        cdef Py_ssize_t depth = self.prefix.shape[0], n_kept = 0, i, k
        cdef position_t first
        cdef word_t difference
        self.advance_document(current, start)
        cdef Document document = current[0]
        for i in range(n_hits):
            first = start + hits.places[i] - depth
            self.advance_document(&document, first + depth)
            if first >= document.start:
                difference = 0
                for k in range(depth - 1):
                    difference |= self.ids[first + k] ^ self.prefix[k]
                hits.places[n_kept] = hits.places[i]
                n_kept += difference == 0
        return n_kept

    cdef inline void advance_document(self, Document* document, position_t position) noexcept nogil:
        while position >= document.end and document.index + 2 < self.offsets.shape[0]:
            document[0] = self.get_document(document.index + 1)

    cdef inline Document get_document(self, Py_ssize_t index) noexcept nogil:
        return Document(index, max(self.offsets[index], 0),
                        min(self.offsets[index + 1], self.ids.shape[0]))

    cdef Document find_document(self, position_t position) noexcept nogil:
        cdef Py_ssize_t low = 0, high = self.offsets.shape[0] - 1, middle
        if high < 1:
            return Document(0, 0, 0)
        while high - low > 1:
            middle = (low + high) // 2
            if self.offsets[middle] <= position:
                low = middle
            else:
                high = middle
        return self.get_document(low)


cdef inline Py_ssize_t find_hit(const Hits* hits, Py_ssize_t i, position_t place) noexcept nogil:
    """The first hit from i on that lies at `place` or later; hits.size if there is none."""
    if i == hits.size or hits.places[i] >= place:
        return i
    # Places rise by at least one, and by just one where every token is a hit.
    cdef Py_ssize_t latest = min(i + place - hits.places[i], hits.size)
    if hits.places[latest - 1] < place:
        return latest
    while hits.places[i] < place:
        i += 1
    return i


cdef inline void copy_following(const Hits* hits, const word_t* ids, position_t n_ids,
                                Py_ssize_t size) noexcept nogil:
    """Copy `size` ids from each hit's place to its record, or as many as there are."""
    cdef Py_ssize_t n_whole = find_hit(hits, 0, n_ids - size + 1), i
    # A copy of constant size is one instruction; one of variable size is a call.
    if size == 1:
        for i in range(n_whole):
            hits.records[i][0] = ids[hits.places[i]]
    elif 2 <= size <= 4:
        for i in range(n_whole):
            memcpy(hits.records[i], ids + hits.places[i], 2 * sizeof(word_t))
            memcpy(hits.records[i] + size - 2, ids + hits.places[i] + size - 2, 2 * sizeof(word_t))
    else:
        for i in range(n_whole):
            memcpy(hits.records[i], ids + hits.places[i], size * sizeof(word_t))
    for i in range(n_whole, hits.size):
        memcpy(hits.records[i], ids + hits.places[i], (n_ids - hits.places[i]) * sizeof(word_t))
