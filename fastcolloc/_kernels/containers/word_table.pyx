"""The hash table that turns the UTF-8 bytes of words into dense ids."""

cimport cython
from libc.stdint cimport INT32_MAX, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy, memset

from .buffer cimport extend, reserve, to_array
from ..intrinsics cimport fold_multiply, prefetch, scramble, zeroed_table
from ..typedefs cimport count_t, position_t, word_t

import os

import numpy as np


cdef enum:
    INLINE_BYTES = 11
    # Words hashed and prefetched together, so that their cache misses overlap.
    GROUP = 128
    # The bits of a long word's `head` that hold its length, capped. The others hold its offset.
    LENGTH_BITS = 16
    LENGTH_MASK = (1 << LENGTH_BITS) - 1


cdef struct Key:
    uint64_t head
    uint32_t tail
    uint64_t hash


# What to keep of a word's first twelve bytes, and what to put in the last of them.
cdef struct Shape:
    uint64_t head
    uint32_t tail
    uint32_t length


cdef inline uint64_t load64(const uint8_t* source) noexcept nogil:
    cdef uint64_t value
    memcpy(&value, source, 8)
    return value


cdef inline uint32_t load32(const uint8_t* source) noexcept nogil:
    cdef uint32_t value
    memcpy(&value, source, 4)
    return value


cdef void fill_shapes(Shape* shapes) noexcept:
    """Byte by byte, so that they hold in either byte order."""
    cdef int length
    memset(shapes, 0, (INLINE_BYTES + 2) * sizeof(Shape))
    for length in range(INLINE_BYTES + 2):
        memset(shapes + length, 0xFF, min(length, <int>INLINE_BYTES))
        (<uint8_t*>&shapes[length].length)[3] = length + 1


# By length. The last is for all words that are too long for a slot.
cdef Shape SHAPES[INLINE_BYTES + 2]
fill_shapes(SHAPES)
# Read in place of a break, which has no bytes.
cdef uint8_t NO_WORD[PADDING]


cdef inline Key make_short_key(const uint64_t* secret, const uint8_t* word,
                               size_t length) noexcept nogil:
    """The key of a word that fits a slot. For a longer word, `lengthen_key` goes on from it."""
    cdef Key key
    cdef const Shape* shape = SHAPES + min(length, <size_t>INLINE_BYTES + 1)
    key.head = load64(word) & shape.head
    key.tail = load32(word + 8) & shape.tail | shape.length
    key.hash = scramble(fold_multiply(key.head ^ secret[0], key.tail ^ secret[1]))
    return key


cdef inline void lengthen_key(Key* key, const uint64_t* secret, const uint8_t* word,
                              Py_ssize_t length) noexcept nogil:
    """Hash the rest of a long word, sixteen bytes at a time. The last sixteen may overlap."""
    cdef const Shape* shape = SHAPES + INLINE_BYTES + 1
    cdef uint64_t hash = key.hash + length
    cdef Py_ssize_t done = INLINE_BYTES
    while done + 16 < length:
        hash = fold_multiply(load64(word + done) ^ secret[0], load64(word + done + 8) ^ hash)
        done += 16
    hash = fold_multiply(load64(word + max(length - 16, 0)) ^ secret[0],
                         load64(word + length - 8) ^ hash)
    key.hash = scramble(hash)
    key.head = min(length, <Py_ssize_t>LENGTH_MASK)
    key.tail = <uint32_t>(key.hash >> 32) & shape.tail | shape.length


cdef inline void make_keys(WordTable table, const uint8_t* text, const Span* spans,
                           Py_ssize_t n_spans, Key* keys) noexcept nogil:
    """Make the keys of up to GROUP spans, and prefetch what finding them will read.

    In Korean a third of the words are long. A branch on that would often be mispredicted, so those
    are listed, and get loops of their own. A break gets the key of the empty word.
    """
    cdef const Slot* slots = table.slots
    cdef const Slot* slot
    cdef size_t mask = table.n_slots - 1
    cdef uint64_t secret[2]
    cdef int long_words[GROUP]
    cdef Py_ssize_t i, k, length, n_long = 0
    cdef bint is_word
    memcpy(secret, table.secret, sizeof(secret))
    for i in range(n_spans):
        is_word = spans[i].end >= 0
        length = spans[i].end - spans[i].start if is_word else 0
        keys[i] = make_short_key(
            secret, text + spans[i].start if is_word else &NO_WORD[0], length)
        prefetch(slots + (keys[i].hash & mask & -<size_t>(length <= INLINE_BYTES)))
        long_words[n_long] = <int>i
        n_long += length > INLINE_BYTES
    for k in range(n_long):
        i = long_words[k]
        lengthen_key(keys + i, secret, text + spans[i].start, spans[i].end - spans[i].start)
        prefetch(slots + (keys[i].hash & mask))
    for k in range(n_long):
        slot = slots + (keys[long_words[k]].hash & mask)
        prefetch(table.text.data + (
            slot.head >> LENGTH_BITS & -<uint64_t>(slot.tail == keys[long_words[k]].tail)))


cdef inline bint holds_long_word(WordTable table, const Slot* slot, const uint8_t* word,
                                 Py_ssize_t length) noexcept nogil:
    cdef const position_t* bounds = <position_t*>table.offsets.data + slot.word
    cdef const uint8_t* stored = table.text.data + (slot.head >> LENGTH_BITS) - 1
    if length >= LENGTH_MASK and bounds[1] - bounds[0] != length:
        return False
    return memcmp(stored, word, length) == 0


cdef inline Slot* probe(WordTable table, const Key* key, const uint8_t* word,
                        Py_ssize_t length) noexcept nogil:
    """The word's slot, or the empty one where it belongs."""
    cdef size_t at = key.hash
    cdef uint64_t compared = ~<uint64_t>0 if length <= INLINE_BYTES else <uint64_t>LENGTH_MASK
    cdef Slot* slot
    while True:
        slot = table.slots + (at & (table.n_slots - 1))
        if slot.tail == key.tail and slot.head & compared == key.head:
            if length <= INLINE_BYTES or holds_long_word(table, slot, word, length):
                return slot
        elif slot.tail == 0:
            return slot
        at += 1


cdef inline Slot make_slot(const Key* key, Span span, size_t word) noexcept nogil:
    """`span` is where the word lies in the table's own text. The offset is kept plus one, not 0."""
    cdef uint64_t offset = (span.start + 1) * (span.end - span.start > INLINE_BYTES)
    return Slot(key.head | offset << LENGTH_BITS, key.tail, <word_t>word)


cdef bint insert(WordTable table, Slot* slot, const Key* key, const uint8_t* word,
                 Py_ssize_t length) noexcept nogil:
    if not (table.n_words < INT32_MAX
            and reserve(&table.text, length + PADDING)
            and reserve(&table.offsets, sizeof(position_t))
            and reserve(&table.counts, sizeof(count_t))):
        return False
    memcpy(table.text.data + table.text.size, word, length)
    slot[0] = make_slot(key, Span(table.text.size, table.text.size + length), table.n_words)
    table.text.size += length
    (<position_t*>extend(&table.offsets, sizeof(position_t)))[0] = table.text.size
    (<count_t*>extend(&table.counts, sizeof(count_t)))[0] = 0
    table.n_words += 1
    return True


cdef bint resize(WordTable table, size_t n_slots) noexcept nogil:
    """Re-insert words in the order met: common ones come early, and so get their own slots."""
    cdef Slot* slots = <Slot*>zeroed_table(n_slots, sizeof(Slot))
    cdef const position_t* offsets = <position_t*>table.offsets.data
    cdef Key keys[GROUP]
    cdef Span spans[GROUP]
    cdef size_t first = 0, size, i, at
    if slots == NULL:
        return False
    free(table.slots)
    table.slots, table.n_slots = slots, n_slots
    while first < table.n_words:
        size = min(<size_t>GROUP, table.n_words - first)
        for i in range(size):
            spans[i] = Span(offsets[first + i], offsets[first + i + 1])
        make_keys(table, table.text.data, spans, size, keys)
        for i in range(size):
            at = keys[i].hash & (n_slots - 1)
            while slots[at].tail:
                at = (at + 1) & (n_slots - 1)
            slots[at] = make_slot(keys + i, spans[i], first + i)
        first += size
    return True


@cython.final
cdef class WordTable:
    """Numbers words in the order met, and counts them. Threads may share it only to find."""

    def __cinit__(self):
        # A secret for each table: words chosen to collide in one do not collide in the next.
        cdef bytes secret = os.urandom(sizeof(self.secret))
        memcpy(self.secret, <const char*>secret, sizeof(self.secret))
        if (extend(&self.offsets, sizeof(position_t)) == NULL or not reserve(&self.text, PADDING)
                or not reserve(&self.counts, sizeof(count_t)) or not resize(self, 2 * GROUP)):
            raise MemoryError("no memory for a table of words")
        (<position_t*>self.offsets.data)[0] = 0

    def __dealloc__(self):
        free(self.slots)
        free(self.text.data)
        free(self.offsets.data)
        free(self.counts.data)

    def __len__(self):
        return self.n_words

    cdef bint add(self, const uint8_t* text, const Span* spans, Py_ssize_t n_spans,
                  word_t* out) noexcept nogil:
        cdef Key keys[GROUP]
        cdef int missed[GROUP]
        cdef Slot* slot
        cdef count_t* counts
        cdef Py_ssize_t size, i, k, length, n_missed
        cdef size_t mask
        while n_spans > 0:
            size = min(<Py_ssize_t>GROUP, n_spans)
            if 2 * (self.n_words + size) > self.n_slots and not resize(self, 2 * self.n_slots):
                return False
            make_keys(self, text, spans, size, keys)
            # Most words are short, known, and in their first slot. This loop settles them without a
            # branch, and lists the others. A long word never matches: its slot holds an offset too.
            n_missed, mask = 0, self.n_slots - 1
            for i in range(size):
                slot = self.slots + (keys[i].hash & mask)
                out[i] = slot.word
                prefetch(<count_t*>self.counts.data + slot.word)
                missed[n_missed] = <int>i
                n_missed += ((slot.head ^ keys[i].head) | (slot.tail ^ keys[i].tail)
                             | <uint64_t>(spans[i].end < 0)) != 0
            for k in range(n_missed):
                i = missed[k]
                if spans[i].end < 0:
                    out[i] = <word_t>spans[i].end
                    continue
                length = spans[i].end - spans[i].start
                slot = probe(self, keys + i, text + spans[i].start, length)
                if slot.tail == 0:
                    if not insert(self, slot, keys + i, text + spans[i].start, length):
                        return False
                out[i] = slot.word
            # Apart from the probes, each of which would wait for the address of the last count.
            counts = <count_t*>self.counts.data
            for i in range(size):
                if out[i] >= 0:
                    counts[out[i]] += 1
            spans += size
            out += size
            n_spans -= size
        return True

    cdef void find(self, const uint8_t* text, const Span* spans, Py_ssize_t n_spans,
                   word_t* out) noexcept nogil:
        cdef Key keys[GROUP]
        cdef const Slot* slot
        cdef Py_ssize_t size, i
        while n_spans > 0:
            size = min(<Py_ssize_t>GROUP, n_spans)
            make_keys(self, text, spans, size, keys)
            for i in range(size):
                if spans[i].end < 0:
                    out[i] = <word_t>spans[i].end
                    continue
                slot = probe(self, keys + i, text + spans[i].start, spans[i].end - spans[i].start)
                out[i] = slot.word if slot.tail else -1
            spans += size
            out += size
            n_spans -= size

    def encode(self, const uint8_t[::1] text not None, const position_t[::1] offsets not None,
               *, bint add):
        """The ids of the words text[offsets[i]:offsets[i + 1]]; -1 if unknown and not added."""
        cdef Py_ssize_t n_words = offsets.shape[0] - 1
        if n_words == 0:
            return np.empty(0, np.int32)
        bounds = np.asarray(offsets) - offsets[0]
        cdef Py_ssize_t[:, ::1] spans = np.column_stack([bounds[:n_words], bounds[1:]]).astype(
            np.intp, copy=False)
        cdef uint8_t[::1] padded = np.concatenate(
            [np.asarray(text)[offsets[0]:offsets[n_words]], np.zeros(PADDING, np.uint8)])
        ids = np.empty(n_words, np.int32)
        cdef word_t[::1] out = ids
        cdef bint ok = True
        with nogil:
            if add:
                ok = self.add(&padded[0], <Span*>&spans[0, 0], n_words, &out[0])
            else:
                self.find(&padded[0], <Span*>&spans[0, 0], n_words, &out[0])
        if not ok:
            raise MemoryError("no memory for more distinct words")
        return ids

    def get(self, bytes word not None):
        """One word's id, or -1."""
        cdef bytes padded = word + bytes(PADDING)
        cdef Span span = Span(0, len(word))
        cdef word_t found
        self.find(padded, &span, 1, &found)
        return found

    def free_slots(self):
        """Keep only the words and their counts. Nothing may be added or found after this."""
        cdef Slot* slots = self.slots
        self.slots = NULL
        with nogil:
            free(slots)

    def contents(self):
        """The words' bytes, the offsets into them, and how often each word was added."""
        return (to_array(&self.text, np.uint8), to_array(&self.offsets, np.int64),
                to_array(&self.counts, np.int64))
