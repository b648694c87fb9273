# A hash table from 64-bit keys to values that are not 0, with linear probing.
#
#     init_table(&table, ...)                 once; free(table.entries) releases it
#     reserve_entries(&table, n)              before up to n new keys are set
#     entry = find_entry(&table, key)         entry.value is 0 if the key is absent
#     set_entry(&table, entry, key, value)    adds the key, or replaces its value
#
# Keys are never removed. Any number of threads may find while none sets or reserves. A pointer
# to an entry is valid until the next reserve.

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from ..intrinsics cimport fold_multiply, prefetch, scramble, zeroed_table


cdef struct Entry:
    uint64_t key
    int64_t value       # 0 in an empty slot


cdef struct HashTable:
    Entry* entries
    uint64_t mask       # the number of slots, a power of two, minus one
    int shift           # 64 minus the number of bits in `mask`
    size_t size         # the number of keys
    size_t most_percent_full
    # Random for each table, so that no input can be made of keys that collide.
    uint64_t secret[2]


cdef inline int init_table(HashTable* table, size_t most_percent_full) except -1:
    """Make an empty table. A fuller one is smaller, but slower to say that a key is absent."""
    import os
    cdef bytes secret = os.urandom(sizeof(table.secret))
    memcpy(table.secret, <const char*>secret, sizeof(table.secret))
    table.entries, table.mask, table.shift, table.size = NULL, 0, 64, 0
    table.most_percent_full = most_percent_full
    if not reserve_entries(table, 8):
        raise MemoryError("no memory for a hash table")
    return 0


cdef inline uint64_t first_slot(const HashTable* table, uint64_t key) noexcept nogil:
    """Where the search for a key begins."""
    # The hash's top bits, so that growing reads and writes both tables in order.
    return scramble(fold_multiply(key ^ table.secret[0], table.secret[1])) >> table.shift


cdef inline void prefetch_entry(const HashTable* table, uint64_t key) noexcept nogil:
    """Start loading the memory that find_entry will read for this key."""
    prefetch(table.entries + first_slot(table, key))


cdef inline Entry* find_entry(const HashTable* table, uint64_t key) noexcept nogil:
    """The key's entry, or the empty slot where it belongs."""
    cdef uint64_t slot = first_slot(table, key)
    while table.entries[slot].value and table.entries[slot].key != key:
        slot = (slot + 1) & table.mask
    return table.entries + slot


cdef inline void set_entry(HashTable* table, Entry* entry, uint64_t key,
                           int64_t value) noexcept nogil:
    """Give a value other than 0 to the key for which find_entry returned `entry`."""
    table.size += entry.value == 0
    entry[0] = Entry(key, value)


cdef inline bint has_room(const HashTable* table, size_t n_new) noexcept nogil:
    """Whether this many new keys fit without growing."""
    return 100 * <uint64_t>(table.size + n_new) <= table.most_percent_full * table.mask


cdef inline bint reserve_entries(HashTable* table, size_t n_new) noexcept nogil:
    """Grow until this many new keys fit. False, with the table unchanged, without memory."""
    cdef HashTable larger
    if has_room(table, n_new):
        return True
    if not copy_table(table, n_new, &larger):
        return False
    free(table.entries)
    table[0] = larger
    return True


cdef inline bint copy_table(const HashTable* table, size_t n_new, HashTable* copy) noexcept nogil:
    """Make a copy with room for this many new keys. False without memory."""
    cdef uint64_t slot
    copy[0] = table[0]
    while not has_room(copy, n_new):
        copy.mask, copy.shift = 2 * copy.mask + 1, copy.shift - 1
    copy.entries = <Entry*>zeroed_table(copy.mask + 1, sizeof(Entry))
    if copy.entries == NULL:
        return False
    if table.size:
        for slot in range(table.mask + 1):
            if table.entries[slot].value:
                find_entry(copy, table.entries[slot].key)[0] = table.entries[slot]
    return True
