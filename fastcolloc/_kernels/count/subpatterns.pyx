"""Counts the sub-patterns of given n-grams, such as `x _ z`, one first word at a time.

Each suffix of an n-gram is a query. It asks about all sub-patterns that begin with its first word,
so only that word's partition of the corpus can answer it. The partition's records and the queries
are then grouped together by each later slot in turn, as in a join. The word in a slot indexes a
table directly, so nothing is hashed, and a record that no query wants is dropped at once.
"""

cimport cython
from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from ..containers.buffer cimport Buffer, reserve
from ..intrinsics cimport is_set
from ..typedefs cimport count_t, flag_t, position_t, slot_t, word_t

import numpy as np


cdef enum:
    LONGEST = 5
    # Loops load this many words before they touch the table; see UNROLL in ngrams.pyx.
    UNROLL = 8


cdef struct Query:
    slot_t words[LONGEST - 1]   # those after the first; n_words past the n-gram's end
    uint32_t row                # among the n-grams of its length
    uint8_t length              # of the n-gram
    uint8_t start               # the slot of the n-gram at which this suffix begins


# The queries and records that agree in the slots chosen so far.
cdef struct Group:
    const Query* queries
    const word_t* records       # only the columns after the last chosen slot
    uint32_t n_queries
    uint32_t n_records
    slot_t word                 # in the last chosen slot


@cython.final
cdef class SubpatternKernel:
    """Counts sub-patterns with tables of its own, so each thread needs one.

    subcounts : for each length, in the order of the queries' rows, a dict from a tuple of slots
        to that sub-pattern's counts, of shape (n_rows,). They are added to.
    """

    cdef slot_t n_words
    cdef const flag_t[::1] stop
    cdef dict subcounts                     # keeps `outputs` alive
    # By length, and by the slots as a bit mask. NULL for what is not wanted.
    cdef count_t* outputs[LONGEST + 1][1 << LONGEST]
    cdef position_t n_rows[LONGEST + 1]
    cdef int width                          # of a record
    # Both are indexed by word, with an extra slot for gaps, and are all 0 between uses.
    cdef uint32_t[::1] record_table
    cdef uint32_t[::1] query_table
    # Scratch space for each slot after the first; first_queries serves the first.
    cdef Buffer first_queries
    cdef Buffer groups[LONGEST]
    cdef Buffer queries[LONGEST]
    cdef Buffer records[LONGEST]

    def __init__(self, slot_t n_words, dict subcounts not None, const flag_t[::1] stop not None):
        cdef count_t[::1] counts
        self.n_words, self.subcounts, self.stop = n_words, subcounts, stop
        self.record_table = np.zeros(n_words + 1, np.uint32)
        self.query_table = np.zeros(n_words + 1, np.uint32)
        if list(subcounts) != sorted(subcounts) or max(subcounts) > LONGEST:
            raise ValueError(f"lengths must rise, and be at most {LONGEST}")
        for length, by_slots in subcounts.items():
            for slots, counts in by_slots.items():
                self.n_rows[length] = counts.shape[0]
                self.outputs[length][sum([1 << slot for slot in slots])] = &counts[0]

    def __dealloc__(self):
        free(self.first_queries.data)
        for column in range(LONGEST):
            free(self.groups[column].data)
            free(self.queries[column].data)
            free(self.records[column].data)

    def count(self, const word_t[:, ::1] records not None,
              const position_t[::1] record_bounds not None,
              const word_t[:, ::1] suffixes not None,
              const position_t[::1] suffix_bounds not None):
        """Answer the queries of a range of first words. After an error the kernel is unusable.

        records : (n_records, longest - 1) the ids after each token of the corpus
        suffixes : (n_suffixes, longest) the ids after each word of the n-grams, and then the
            n-gram's row, counted through all lengths
        record_bounds, suffix_bounds : (n_range_words + 1,) where each word's lie in those two
        """
        cdef Py_ssize_t i
        cdef Group group
        cdef bint ok = True
        self.width = records.shape[1]
        with nogil:
            for i in range(record_bounds.shape[0] - 1):
                group.n_records = <uint32_t>(record_bounds[i + 1] - record_bounds[i])
                if not group.n_records or suffix_bounds[i] == suffix_bounds[i + 1]:
                    continue
                group.records = &records[record_bounds[i], 0]
                ok = (self.read_queries(&suffixes[suffix_bounds[i], 0],
                                        suffix_bounds[i + 1] - suffix_bounds[i], &group)
                      and self.count_group(group, 0, 1))
                if not ok:
                    break
        if not ok:
            raise MemoryError("no memory to count sub-patterns")

    cdef bint read_queries(self, const word_t* suffix, Py_ssize_t n_suffixes,
                           Group* group) noexcept nogil:
        """Give the group a Query for each suffix of two or more words. False without memory."""
        if not reserve(&self.first_queries, n_suffixes * sizeof(Query)):
            return False
        cdef Query* query = <Query*>self.first_queries.data
        cdef int k, n_following
        group.queries, group.n_queries = query, 0
        for _ in range(n_suffixes):
            n_following = 0
            for k in range(self.width):
                query.words[k] = min(<slot_t>suffix[k], self.n_words)
                n_following += suffix[k] >= 0
            query.row, query.length = suffix[self.width], 0
            while query.row >= self.n_rows[query.length]:
                query.row -= <uint32_t>self.n_rows[query.length]
                query.length += 1
            query.start = query.length - 1 - n_following
            query += n_following > 0
            group.n_queries += n_following > 0
            suffix += self.width + 1
        return True

    cdef bint count_group(self, Group group, int first_column, int slots) noexcept nogil:
        """Count the sub-patterns that add later slots to `slots`, a bit mask of the chosen ones.

        The group's records start at `first_column`. False without memory.
        """
        cdef uint32_t* table = &self.record_table[0]
        cdef const Query* query
        cdef count_t* output
        cdef int column, longer, stride = self.width - first_column
        cdef Py_ssize_t i, n_groups
        cdef bint is_wanted
        for column in range(first_column, self.width):
            # A wanted word's slot holds its count plus one. All other slots stay 0.
            is_wanted = False
            for i in range(group.n_queries):
                table[group.queries[i].words[column]] = 1
                is_wanted |= group.queries[i].words[column] < self.n_words
            table[self.n_words] = 0
            if not is_wanted or is_set(&self.stop[0]):
                self.clear_tables(&group, column)
                break
            tally_wanted(table, self.n_words, group.records + column - first_column, stride,
                         group.n_records)
            longer = slots | 2 << column
            for i in range(group.n_queries):
                query = group.queries + i
                if query.words[column] < self.n_words:
                    output = self.outputs[query.length][longer << query.start]
                    if output != NULL:
                        output[query.row] += table[query.words[column]] - 1
            n_groups = self.split_group(&group, first_column, column)
            self.clear_tables(&group, column)
            if n_groups < 0:
                return False
            for i in range(n_groups):
                if not self.count_group((<Group*>self.groups[column].data)[i], column + 1, longer):
                    return False
        return True

    cdef inline void clear_tables(self, const Group* group, int column) noexcept nogil:
        cdef Py_ssize_t i
        for i in range(group.n_queries):
            self.record_table[group.queries[i].words[column]] = 0
            self.query_table[group.queries[i].words[column]] = 0

    cdef Py_ssize_t split_group(self, const Group* group, int first_column,
                                int column) noexcept nogil:
        """Make a Group for each word of a tallied column after which some query goes on.

        Returns how many there are in groups[column], or -1 without memory.
        """
        cdef int n_kept_columns = self.width - column - 1, stride = self.width - first_column
        if n_kept_columns == 0:
            return 0
        if not (reserve(&self.groups[column], group.n_queries * sizeof(Group))
                and reserve(&self.queries[column], group.n_queries * sizeof(Query))
                and reserve(&self.records[column],
                            (<size_t>group.n_records + 1) * n_kept_columns * sizeof(word_t))):
            return -1
        cdef Group* groups = <Group*>self.groups[column].data
        cdef Query* queries = <Query*>self.queries[column].data
        cdef word_t* records = <word_t*>self.records[column].data
        cdef uint32_t* record_table = &self.record_table[0]
        cdef uint32_t* query_table = &self.query_table[0]
        cdef Py_ssize_t i, n_groups = 0
        cdef slot_t word
        # Row 0 of `records` takes those that no query wants, which avoids a branch.
        cdef size_t next_record = 1, next_query = 0
        for i in range(group.n_queries):
            word = group.queries[i].words[column]
            if group.queries[i].words[column + 1] < self.n_words:
                groups[n_groups].word = word
                n_groups += query_table[word] == 0
                query_table[word] += 1
        if n_groups == 0:
            return 0
        for i in range(group.n_queries):
            word = group.queries[i].words[column]
            record_table[word] *= query_table[word] != 0
        # The two tables' counts become cursors.
        for i in range(n_groups):
            word = groups[i].word
            groups[i] = Group(queries + next_query, records + next_record * n_kept_columns,
                              query_table[word], record_table[word] - 1, word)
            query_table[word], record_table[word] = <uint32_t>next_query, <uint32_t>next_record
            next_query += groups[i].n_queries
            next_record += groups[i].n_records
        for i in range(group.n_queries):
            word = group.queries[i].words[column]
            if group.queries[i].words[column + 1] < self.n_words:
                queries[query_table[word]] = group.queries[i]
                query_table[word] += 1
        cdef const word_t* words = group.records + column - first_column
        # With a constant width, each copy is a few instructions instead of a call.
        if n_kept_columns == 1:
            move_wanted(record_table, self.n_words, words, stride, group.n_records, records, 1)
        elif n_kept_columns == 2:
            move_wanted(record_table, self.n_words, words, stride, group.n_records, records, 2)
        else:
            move_wanted(record_table, self.n_words, words, stride, group.n_records, records, 3)
        return n_groups


cdef inline void tally_wanted(uint32_t* table, slot_t n_words, const word_t* words,
                              Py_ssize_t stride, Py_ssize_t size) noexcept nogil:
    """Count the words whose slots are not 0."""
    cdef slot_t batch[UNROLL]
    cdef Py_ssize_t k
    for _ in range(size // UNROLL):
        for k in range(UNROLL):
            batch[k] = min(<slot_t>words[k * stride], n_words)
        for k in range(UNROLL):
            table[batch[k]] += table[batch[k]] != 0
        words += UNROLL * stride
    for k in range(size % UNROLL):
        batch[0] = min(<slot_t>words[k * stride], n_words)
        table[batch[0]] += table[batch[0]] != 0


cdef inline void move_wanted(uint32_t* cursors, slot_t n_words, const word_t* words,
                             Py_ssize_t stride, Py_ssize_t size, word_t* out,
                             size_t width) noexcept nogil:
    """Copy the `width` ids after each word to the row at its cursor. A cursor of 0 stays 0."""
    for _ in range(size // UNROLL):
        move_batch(cursors, n_words, words, stride, UNROLL, out, width)
        words += UNROLL * stride
    move_batch(cursors, n_words, words, stride, size % UNROLL, out, width)


cdef inline void move_batch(uint32_t* cursors, slot_t n_words, const word_t* words,
                            Py_ssize_t stride, Py_ssize_t size, word_t* out,
                            size_t width) noexcept nogil:
    cdef slot_t batch[UNROLL]
    cdef uint32_t rows[UNROLL]
    cdef Py_ssize_t k
    for k in range(size):
        batch[k] = min(<slot_t>words[k * stride], n_words)
    for k in range(size):
        rows[k] = cursors[batch[k]]
        cursors[batch[k]] = rows[k] + (rows[k] != 0)
    for k in range(size):
        memcpy(out + rows[k] * width, words + k * stride + 1, width * sizeof(word_t))
