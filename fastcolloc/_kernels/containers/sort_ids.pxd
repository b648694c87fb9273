# Sorts ids without a comparison sort, which would mispredict a branch at every step.

from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memset

from ..typedefs cimport slot_t


cdef enum:
    LONGEST_RANK_SORT = 96
    LANES = 16
    WIDEST_DIGIT = 11


cdef inline void count_smaller(const slot_t* ids, Py_ssize_t size, int32_t* ranks) noexcept nogil:
    """For each of up to LONGEST_RANK_SORT ids, count the smaller ones.

    That is quadratic, but the loop vectorises. `ranks` needs LANES spare places at its end.
    """
    cdef int32_t padded[LONGEST_RANK_SORT + LANES]
    cdef int32_t lanes[LANES]
    cdef Py_ssize_t first = 0, i, k
    for i in range(size):
        padded[i] = ids[i]
    for k in range(LANES):
        padded[size + k] = 0
    while first < size:
        for k in range(LANES):
            lanes[k] = 0
        for i in range(size):
            for k in range(LANES):
                lanes[k] += padded[i] < padded[first + k]
        for k in range(LANES):
            ranks[first + k] = lanes[k]
        first += LANES


cdef inline void rank_sort(const slot_t* ids, Py_ssize_t size, slot_t* out) noexcept nogil:
    """Sort a few distinct ids: each one's place is the number of smaller ones."""
    cdef int32_t ranks[LONGEST_RANK_SORT + LANES]
    cdef Py_ssize_t i
    count_smaller(ids, size, ranks)
    for i in range(size):
        out[ranks[i]] = ids[i]


cdef inline bint bucket_sort(const slot_t* ids, Py_ssize_t size, int bits, int digit,
                             slot_t* out) noexcept nogil:
    """Distribute the ids by their top `digit` bits of `bits`, and finish by insertion sort.

    Returns False early, with nothing written, if too many ids share buckets.
    """
    cdef uint32_t starts[(1 << WIDEST_DIGIT) + 1]
    cdef int shift = max(bits - digit, 0)
    cdef Py_ssize_t i, k, n_collisions = 0
    cdef slot_t word
    memset(starts, 0, ((1 << digit) + 1) * sizeof(uint32_t))
    for i in range(size):
        n_collisions += starts[(ids[i] >> shift) + 1]
        starts[(ids[i] >> shift) + 1] += 1
        if n_collisions > 2 * size:
            return False
    for i in range(1 << digit):
        starts[i + 1] += starts[i]
    for i in range(size):
        word = ids[i]
        out[starts[word >> shift]] = word
        starts[word >> shift] += 1
    for i in range(1, size):
        word, k = out[i], i
        while k and out[k - 1] > word:
            out[k] = out[k - 1]
            k -= 1
        out[k] = word
    return True


cdef inline slot_t* sort_ids(slot_t* ids, slot_t* spare, Py_ssize_t size,
                             slot_t n_words) noexcept nogil:
    """Sort ids below `n_words`, and return whichever of the two arrays then holds them.

    If there are LONGEST_RANK_SORT ids or fewer, they must be distinct. Longer arrays may hold
    repeats. `spare` has room for `size` ids.
    """
    cdef uint32_t starts[1 << WIDEST_DIGIT]
    cdef uint32_t mask, total, here
    cdef int bits = 1, digit = 6, shift = 0, passes
    cdef Py_ssize_t i
    if size <= 1:
        return ids
    if size <= LONGEST_RANK_SORT:
        rank_sort(ids, size, spare)
        return spare
    while (n_words - 1) >> bits:
        bits += 1
    # Use about as many buckets as ids: clearing more would cost more than another pass does.
    while digit < WIDEST_DIGIT and size >> digit:
        digit += 1
    if bucket_sort(ids, size, bits, min(digit + 1, WIDEST_DIGIT), spare):
        return spare
    passes = (bits + digit - 1) // digit
    digit = (bits + passes - 1) // passes
    mask = (1 << digit) - 1
    while shift < bits:
        memset(starts, 0, (mask + 1) * sizeof(uint32_t))
        for i in range(size):
            starts[ids[i] >> shift & mask] += 1
        total = 0
        for i in range(mask + 1):
            here = starts[i]
            starts[i] = total
            total += here
        for i in range(size):
            here = ids[i] >> shift & mask
            spare[starts[here]] = ids[i]
            starts[here] += 1
        ids, spare = spare, ids
        shift += digit
    return ids
